"""A part-of-speech tagger built on hidden Markov models.

Names load on first use, so that tagging never waits for NLTK or scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tagger.api import Tagger as Tagger
    from tagger.api import Token as Token
    from tagger.api import load as load
    from tagger.api.detection import detect_language as detect_language
    from tagger.api.finding import Match as Match
    from tagger.api.pos_tag import pos_tag as pos_tag
    from tagger.api.pos_tag import pos_tag_sents as pos_tag_sents
    from tagger.api.spans import Span as Span
    from tagger.api.spans import spans as spans
    from tagger.corpora.corpus import read_corpus as read_corpus
    from tagger.evaluation import evaluate as evaluate
    from tagger.hmm import HMM as HMM
    from tagger.system.errors import TaggerError as TaggerError
    from tagger.training.refine.steps import refine as refine
    from tagger.training.train import train as train
    from tagger.training.update.steps import update as update

_HOMES = {
    "HMM": "tagger.hmm",
    "Match": "tagger.api.finding",
    "Tagger": "tagger.api",
    "TaggerError": "tagger.system.errors",
    "Token": "tagger.api",
    "detect_language": "tagger.api.detection",
    "evaluate": "tagger.evaluation",
    "load": "tagger.api",
    "pos_tag": "tagger.api.pos_tag",
    "pos_tag_sents": "tagger.api.pos_tag",
    "read_corpus": "tagger.corpora.corpus",
    "spans": "tagger.api.spans",
    "Span": "tagger.api.spans",
    "update": "tagger.training.update.steps",
    "refine": "tagger.training.refine.steps",
    "train": "tagger.training.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagger' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
