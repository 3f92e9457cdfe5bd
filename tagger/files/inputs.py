"""Which files to tag or to learn from, and what kind of text each holds."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tagger.corpora.corpus import is_corpus_name
from tagger.errors import TaggerError
from tagger.formats.decoding import BYTE_ORDER_MARK, check_encoding, split_lines
from tagger.formats.folders import Folder, raise_all
from tagger.formats.slash import looks_like_slash
from tagger.formats.trees import looks_like_trees

KINDS = ("text", "lines", "tokens", "tsv", "conllu")
STANDARD_INPUT = "-"

_KIND_BY_SUFFIX = {".conllu": "conllu", ".tsv": "tsv"}
_DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/")
_HEAD_BYTES, _OPENING_CHARACTERS, _TELLING_CHARACTERS = 1 << 14, 200, 16


class Input(NamedTuple):
    source: str  # a path, a corpus name or "-"
    kind: str
    encoding: str
    relative: str  # its place in a folder of results
    kind_is_default: bool = False
    is_in_folder: bool = False

    @property
    def name(self) -> str:
        """What messages and output call it."""
        if self.source == STANDARD_INPUT:
            return "standard input"
        return os.fsencode(self.source).decode("utf-8", "replace")

    @property
    def is_file(self) -> bool:
        """Whether another process can read it again. /dev/stdin may lead to a file, but is not."""
        is_special = self.source == STANDARD_INPUT or self.source.startswith(_DESCRIPTORS)
        return not is_special and Path(self.source).is_file()


def find_inputs(sources: Sequence[str], *, kind: str | None, encoding: str) -> list[Input]:
    """Files, the files in folders, corpus names and "-", each once. No source means "-"."""
    if kind not in (None, *KINDS):
        raise TaggerError(f"unknown kind of input {kind!r}; choose from {', '.join(KINDS)}")
    check_encoding(encoding)

    def file(path: Path, relative: Path, *, is_in_folder: bool) -> Input:
        known = kind or _KIND_BY_SUFFIX.get(path.suffix.lower())
        source = f"./{path}" if str(path) == STANDARD_INPUT else str(path)
        return Input(source, known or "text", encoding, str(relative), not known, is_in_folder)

    inputs: dict[str, Input] = {}
    problems = []
    for source in map(os.fspath, sources or [STANDARD_INPUT]):
        path = Path(source)
        if source == STANDARD_INPUT:
            found = [Input(source, kind or "text", encoding, "stdin", kind_is_default=not kind)]
        elif is_corpus_name(source):
            found = [Input(source, "corpus", encoding, source.replace(":", "."))]
        elif source and path.is_dir():
            folder = Folder(path)
            prefix = Path(path.resolve().name if len(sources) > 1 else "")
            chosen = _untagged_files(folder, kind, encoding)
            found = [
                file(each, prefix / folder.name_of(each), is_in_folder=True) for each in chosen
            ]
            problems += [f"{source}: no text files here; give a folder with some"] * (not found)
        elif source and path.exists():
            found = [file(path, Path(path.name), is_in_folder=False)]
        else:
            found = []
            problems.append(f"{source}: no such file or folder; to give text itself, pipe it in")
        for each in found:
            inputs.setdefault(os.path.realpath(each.source) if each.is_file else each.source, each)
    raise_all(problems)
    return list(inputs.values())


def _untagged_files(folder: Folder, kind: str | None, encoding: str) -> list[Path]:
    """Leave out earlier output, and a text's other formats."""
    kinds = {path: _KIND_BY_SUFFIX.get(path.suffix.lower(), "text") for path in folder.files}
    wanted = kind if kind in kinds.values() else "text"
    first_kind: dict[str, str] = {}  # by the opening words
    chosen = set()
    for path in sorted(kinds, key=lambda path: (kinds[path] != "text", kinds[path])):
        lines = _head(path, encoding)
        opening = _opening(lines, kinds[path])
        if kind and wanted in kinds.values() and kinds[path] != wanted:
            folder.skip(path, f"not --input {kind}")
        elif kinds[path] == "text" and kind != "tsv" and _is_tagged(lines):
            folder.skip(path, "already tagged")
        elif _repeats(opening, kinds[path], first_kind):
            folder.skip(path, "the same text as another file")
        else:
            chosen.add(path)
            first_kind.setdefault(opening, kinds[path])
    folder.report()
    return [path for path in folder.files if path in chosen]


def _repeats(opening: str, kind: str, first_kind: dict[str, str]) -> bool:
    """Whether a file of another kind opens alike. One stream of output may go on to other texts."""
    if kind == "text" or not opening:
        return False
    starts = [opening, *(opening[:length] for length in range(_TELLING_CHARACTERS, len(opening)))]
    return any(first_kind.get(start, kind) != kind for start in starts)


def _head(path: Path, encoding: str) -> list[str]:
    try:
        with path.open("rb") as file:
            text = file.read(_HEAD_BYTES).decode(encoding, "replace")
    except (OSError, UnicodeError):  # Reading it in earnest will say what is wrong.
        return []
    return split_lines(text.removeprefix(BYTE_ORDER_MARK))


def _is_tagged(lines: Sequence[str]) -> bool:
    sample = [line[:400] for line in lines[:10]]
    tokens = "".join(sample).split()
    # Dates and fractions have slashes too, but no tag is a number.
    are_numbers = 2 * sum(token[-1].isdigit() for token in tokens) > len(tokens)
    return (looks_like_slash(sample) and not are_numbers) or looks_like_trees(sample)


def _opening(lines: Sequence[str], kind: str) -> str:
    """The first characters of the words, which are the same in every format of a text."""
    words = lines[:_OPENING_CHARACTERS] if kind == "text" else []
    if kind != "text":
        rows = [line.split("\t") for line in lines]
        words = [row[0] for row in rows]
        if kind == "conllu":
            words = [row[1] for row in rows if len(row) > 1 and row[0].isdecimal()]
    return "".join("".join(words)[: 8 * _OPENING_CHARACTERS].split())[:_OPENING_CHARACTERS]
