"""Which language a text is in, by py3langid, a naive Bayes classifier of 140 languages.

It takes 0.4 s and 100 MB to load, so it is loaded only when a text is first asked about.
"""

import re
from functools import cache
from typing import Any, NamedTuple

from tagger.api.bundled import LANGUAGES
from tagger.api.texts import not_text

# Priors, as multiples of any other language's. They decide only where the text says little.
_PRIORS = dict.fromkeys(LANGUAGES, 3) | {"en": 5}
_USUAL_PRIOR = 5
# Standard Chinese is often taken for Wu or Cantonese, which share its script.
_SAME_AS = {"wuu": "zh", "yue": "zh"}
_NO_LANGUAGE = "zxx"

_PIECE_CHARACTERS, _MOST_PIECES = 400, 12
_PLAIN_PROBABILITY, _PLAIN_BYTES = 0.8, 40
# Markup, web addresses, e-mail addresses and mentions.
_NOT_PROSE = re.compile(r"</?\w[^<>]*>|(?:\b\w+://|\bwww\.|(?:\b[\w.]+)?@)[!-~]+", re.ASCII)


class Guess(NamedTuple):
    code: str | None  # of ISO 639, bundled or not; None for a text without letters
    probability: float  # of a long text, about the share of it that is in this language
    is_plain: bool  # there is enough text, and it leaves no real doubt

    @property
    def name(self) -> str:
        return language_name(self.code) if self.code else "no language"


def detect_language(text: str) -> str | None:
    """The code of a bundled model, or None for a text in another language or without letters."""
    code = guess_language(text).code
    return code if code in LANGUAGES else None


def guess_language(text: str, usual: str | None = None) -> Guess:
    """`usual` is the language of the texts around this one, which settles a doubtful case."""
    if not isinstance(text, str):
        raise TypeError(not_text("a text must be a string", text))
    pieces = [_NOT_PROSE.sub(" ", piece) for piece in _sample(text)]
    pieces = [piece for piece in pieces if any(map(str.isalpha, piece))]
    if not pieces:
        return Guess(None, 0.0, False)
    shares: dict[str, float] = {}
    for piece in pieces:
        for code, probability in _posteriors(piece, usual).items():
            shares[code] = shares.get(code, 0) + probability / len(pieces)
    code = max(shares, key=shares.__getitem__)
    if shares[code] < 0.5:  # Too little to leave a text untagged for.
        code = max(LANGUAGES, key=shares.__getitem__)
    letters = "".join(filter(str.isalpha, "".join(pieces)))
    is_plain = shares[code] >= _PLAIN_PROBABILITY and len(letters.encode()) >= _PLAIN_BYTES
    return Guess(code, shares[code], is_plain)


def language_name(code: str) -> str:
    """In English: "Catalan" for "ca"."""
    from iso639 import Lang

    return str(Lang(code).name).partition(" (")[0]


def _sample(text: str) -> list[str]:
    """Pieces from all through the text, so that a preface in another language cannot decide."""
    count = min(max(len(text) // _PIECE_CHARACTERS, 1), _MOST_PIECES)
    step = max(len(text) // count, 1)
    size = min(step, 2 * _PIECE_CHARACTERS)
    return [text[i * step : i * step + size] for i in range(count)]


def _posteriors(piece: str, usual: str | None) -> dict[str, float]:
    odds = dict(_identifier().rank(piece))
    del odds[_NO_LANGUAGE]
    for code, same in _SAME_AS.items():
        odds[same] = max(odds[same], odds.pop(code))
    for code, prior in _PRIORS.items():
        odds[code] *= prior
    if usual in odds:
        odds[usual] *= _USUAL_PRIOR
    total = sum(odds.values()) or 1.0
    return {code: each / total for code, each in odds.items()}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
