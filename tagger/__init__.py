"""A part-of-speech tagger built on hidden Markov models.

Names load on first use, so that tagging never waits for NLTK or scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tagger.errors import TaggerError as TaggerError
    from tagger.evaluation import evaluate as evaluate
    from tagger.formats.corpus import read_corpus as read_corpus
    from tagger.hmm import HMM as HMM
    from tagger.integrations.pos_tag import pos_tag as pos_tag
    from tagger.integrations.pos_tag import pos_tag_sents as pos_tag_sents
    from tagger.model import Tagger as Tagger
    from tagger.model import Token as Token
    from tagger.model import load as load
    from tagger.training import refine as refine
    from tagger.training import train as train

_HOMES = {
    "HMM": "tagger.hmm",
    "Tagger": "tagger.model",
    "TaggerError": "tagger.errors",
    "Token": "tagger.model",
    "evaluate": "tagger.evaluation",
    "load": "tagger.model",
    "pos_tag": "tagger.integrations.pos_tag",
    "pos_tag_sents": "tagger.integrations.pos_tag",
    "read_corpus": "tagger.formats.corpus",
    "refine": "tagger.training",
    "train": "tagger.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagger' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
