"""Whether an existing file reads as a format that we write, so that a new result may replace it.

In doubt the answer is no: a refusal costs the user an option, and a mistake costs them a file.
"""

import re
from collections.abc import Callable
from pathlib import Path

from tagger.formats.compression import decompressed
from tagger.formats.conllu import Conllu
from tagger.formats.csv import CsvRecords
from tagger.formats.decoding import BYTE_ORDER_MARK, decode_stream, split_lines
from tagger.formats.format import Choice, Format
from tagger.formats.kinds import HEAD_CHARACTERS, READERS
from tagger.formats.tsv import TsvRecords
from tagger.formats.vertical import Vertical
from tagger.system.errors import TaggerError

_TOKENS_KEY = re.compile(r'"tokens(_\d+)?": \[(\]|\{"text": ".*?", "tag": )')
_MARK_ALONE = re.compile(r"(?<!\S)[,.;:!?。，、！？](?!\S)")
_MARK_ON_A_WORD = re.compile(r"\w(?:[,.;:!?](?!\S)|[。，、！？])")


def reads_as(path: Path, format_name: str, choice: Choice | None = None) -> bool:
    """`choice` is what the user has said of the input's columns, which a result keeps."""
    try:
        head = _head(path)
        return not head.strip() or _TESTS[format_name](format_name, head, choice or Choice())
    except (TaggerError, OSError):
        return False


def _head(path: Path) -> str:
    """The file's first lines."""
    text = ""
    with path.open("rb") as packed, decompressed(packed, str(path)) as file:
        for chunk in decode_stream(file, str(path), "utf-8"):
            text += chunk
            if len(text) > HEAD_CHARACTERS and "\n" in chunk:
                text = text[: text.rindex("\n") + 1]
                break
    return text.removeprefix(BYTE_ORDER_MARK)


def _has_tags(name: str, head: str, choice: Choice) -> bool:
    reader: Format = READERS[name](name, head, choice._replace(needs_tags=True))
    sentences = list(reader.parse(head.removeprefix(reader.header)))
    return any(any(sentence.tags) for sentence in sentences)


def _is_table(name: str, head: str, choice: Choice) -> bool:
    """Records count only if they have our columns, since those without are someone's input."""
    records = TsvRecords if name == "tsv" else CsvRecords
    if choice.text_column and choice.text_column.isdecimal():  # There is no header.
        rows = records(name, head, choice).records(head, 1)
        sizes = [[len(str(cell).split()) for cell in row.fields] for row in rows]
        columns = list(zip(*sizes, strict=True))[int(choice.text_column) :]
        if any(columns[i] == columns[i + 1] for i in range(len(columns) - 1)):
            return True
    if re.search(rf"[{records.separators}]tokens(_\d+)?[{records.separators}]tags", head):
        return True
    return _has_tags(name, head, choice._replace(text_column=None))


def _is_conllu(name: str, head: str, choice: Choice) -> bool:
    return Conllu.looks_like([line for line in split_lines(head) if line.strip()])


def _is_vertical(name: str, head: str, choice: Choice) -> bool:
    lines = [line for line in split_lines(head) if line.strip()]
    return (Vertical.looks_like(lines) and "\t" in head) or _has_tags(name, head, choice)


def _is_jsonl(name: str, head: str, choice: Choice) -> bool:
    lines = filter(str.strip, split_lines(head))
    return all(line.startswith("{") and _TOKENS_KEY.search(line) for line in lines)


def _is_tokens(name: str, head: str, choice: Choice) -> bool:
    """Any text is words between spaces, but only in ours does punctuation stand alone."""
    return len(_MARK_ALONE.findall(head)) > len(_MARK_ON_A_WORD.findall(head))


def _is_page(name: str, head: str, choice: Choice) -> bool:
    return head.startswith("<!DOCTYPE html>") and '<main class="hmm-tagger"' in head


_TESTS: dict[str, Callable[[str, str, Choice], bool]] = {
    "slash": _has_tags,
    "underscore": _has_tags,
    "tsv": _is_table,
    "csv": _is_table,
    "conllu": _is_conllu,
    "vertical": _is_vertical,
    "jsonl": _is_jsonl,
    "tokens": _is_tokens,
    "html": _is_page,
}
