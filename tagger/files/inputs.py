"""Which files to tag or to learn from, and what kind of text each holds."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tagger.corpora.corpus import is_corpus_name
from tagger.errors import TaggerError
from tagger.formats.decoding import check_encoding
from tagger.formats.folders import Folder, raise_all

KINDS = ("text", "lines", "tokens", "tsv", "conllu")
STANDARD_INPUT = "-"

_KIND_BY_SUFFIX = {".conllu": "conllu", ".tsv": "tsv"}
_DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/")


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
            chosen = _files_of_kind(folder, kind)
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


def _files_of_kind(folder: Folder, kind: str | None) -> list[Path]:
    """With --input, a folder that has files named as that kind gives only those."""
    kinds = {path: _KIND_BY_SUFFIX.get(path.suffix.lower(), "text") for path in folder.files}
    wanted = kind if kind in kinds.values() else "text"
    others = [p for p in kinds if kind and wanted in kinds.values() and kinds[p] != wanted]
    for path in others:
        folder.skip(path, f"not --input {kind}")
        del kinds[path]
    folder.report()
    return list(kinds)
