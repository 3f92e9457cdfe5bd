"""Whether an existing file reads as a format that we write, so that a new result may replace it.

In doubt the answer is no: a refusal costs the user an option, and a mistake costs them a file.
"""

import json
import re
from collections.abc import Collection
from pathlib import Path

from tagger.formats.compression import decompressed
from tagger.formats.conllu import Conllu
from tagger.formats.encodings import BYTE_ORDER_MARK, decode_stream, split_lines
from tagger.formats.format import ColumnChoice
from tagger.formats.kinds import HEAD_CHARACTERS, READERS
from tagger.formats.tagsets import FAMILIAR_TAGS
from tagger.formats.vertical import Vertical
from tagger.system.errors import TaggerError
from tagger.system.replacing import is_our_page

_TOKENS_KEY = re.compile(r'"tokens(_\d+)?": \[(\]|\{"text": ".*?", "tag": )')
_ADDED_HEADINGS = re.compile(r"(\W)tokens(_\d+)?\1tags|^file,sentence,word,tag,")
_HEADER_LINES = 10  # A heading may have line breaks.
_LEAST_KNOWN_TAGS = 0.1  # Another model's tagset shares some names with ours; figures share none.
_MARK_ALONE = re.compile(r"(?<!\S)[,.;:!?。，、！？](?!\S)")
_MARK_ON_A_WORD = re.compile(r"\w(?:[,;:!?](?!\S)|\.$|[。，、！？])", re.MULTILINE)
_LISTING_HEADINGS = re.compile(
    r"file (record )?sentence (language )?left match right"
    r"|(language )?(word|lemma) count per_million"
)
_ALIGNED_MATCH = re.compile(r"[^:]++:.* │ .+ │( .*)?")


def reads_as(
    path: Path, format_name: str, choice: ColumnChoice | None = None, tags: Collection[str] = ()
) -> bool:
    """`choice` names the input's columns, which a result keeps. `tags` are the model's."""
    if format_name == "html":
        return is_our_page(path)
    try:
        head = _head(path)
        return not head.strip() or _is_output(head, format_name, choice or ColumnChoice(), tags)
    except (TaggerError, OSError):
        return False


def is_listing(path: Path) -> bool:
    """Whether `tagger find` wrote this file. One to which the user has added a column is theirs."""
    try:
        head = _head(path)
        line = head.partition("\n")[0]
        names = json.loads(line) if line.startswith('{"') else re.split(r"[,\s]+", line)
    except (ValueError, OSError):  # A TaggerError is a ValueError too.
        return False
    is_ours = _LISTING_HEADINGS.fullmatch(" ".join(names)) or _ALIGNED_MATCH.fullmatch(line)
    return bool(is_ours) or not head or is_our_page(path)


def _head(path: Path) -> str:
    """The file's first lines."""
    text = ""
    with path.open("rb") as raw, decompressed(raw, str(path)) as file:
        for chunk in decode_stream(file, str(path), "utf-8"):
            text += chunk
            if len(text) > HEAD_CHARACTERS and "\n" in chunk:
                text = text[: text.rindex("\n") + 1]
                break
    return text.removeprefix(BYTE_ORDER_MARK)


def _is_output(head: str, name: str, choice: ColumnChoice, model_tags: Collection[str]) -> bool:
    lines = [line for line in split_lines(head) if line.strip()]
    if name == "conllu":
        return Conllu.looks_like(lines)
    if name == "jsonl":
        return all(line.startswith("{") and _TOKENS_KEY.search(line) for line in lines)
    if name == "tokens":  # Any text is words between spaces, but in ours the marks stand alone.
        return len(_MARK_ALONE.findall(head)) > len(_MARK_ON_A_WORD.findall(head))
    if name in ("tsv", "csv") and any(map(_ADDED_HEADINGS.search, lines[:_HEADER_LINES])):
        return True
    # A vertical file that came in as .tsv is re-tagged as one.
    kind = Vertical if name == "tsv" and Vertical.looks_like(lines) else READERS[name]
    reader = kind(name, head, choice._replace(needs_tags=True))
    sentences = reader.parse(head.removeprefix(reader.header))
    tags = [tag for sentence in sentences for tag in sentence.tags if tag]
    known = FAMILIAR_TAGS.union(model_tags)
    return sum(tag in known for tag in tags) > _LEAST_KNOWN_TAGS * len(tags)
