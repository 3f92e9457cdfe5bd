"""What every corpus reader gives, and how it complains."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tagger.system.errors import TaggerError
from tagger.text.sentences import WrittenSentence

NO_TAG = "_"
TRACE = "-NONE-"
ANNOTATIONS = ("lemma", "upos", "xpos", "feats")
# A further column: the token "du" at the word "de", "" at "le", and None at any ordinary word.
CONTRACTION = "contraction"

# A value for each word under any of those names; None where it is not given.
Columns = Mapping[str, Sequence[str | None]]


class ParsedSentence(NamedTuple):
    words: list[str]
    tags: list[str | None]
    lines: Sequence[int]  # where each word stands in its file
    written: WrittenSentence | None = None
    columns: Columns | None = None
    sent_id: str | None = None
    joined: Sequence[bool] = ()  # for each word, if the file says: no space follows it


def error_at(name: str, line: int, problem: str) -> TaggerError:
    return TaggerError(f"{name}, line {line}: {problem}")


def excerpt(text: str) -> str:
    """Users' text made short and printable, for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")
