"""Which files to tag or to learn from, and what kind of text each holds."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tagger.corpora.corpus import is_corpus_name
from tagger.formats.encodings import check_encoding
from tagger.formats.format import ColumnChoice
from tagger.formats.kinds import READERS, kind_by_suffix
from tagger.system.errors import TaggerError, raise_all
from tagger.system.walking import Folder

STANDARD_INPUT = "-"
CORPUS = "corpus"  # the kind of a corpus that is given by name

_DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/")


class Input(NamedTuple):
    source: str  # a path, a corpus name or "-"
    kind: str | None  # None if neither the user nor the file's name says
    encoding: str = "utf-8"
    choice: ColumnChoice = ColumnChoice()
    relative: str = ""  # its place in a folder of results
    is_in_folder: bool = False
    path: Path = Path()  # absolute, since a worker of a cluster runs in another folder

    @property
    def name(self) -> str:
        """What messages and output call it."""
        if self.source == STANDARD_INPUT:
            return "standard input"
        return os.fsencode(self.source).decode("utf-8", "replace")

    @property
    def is_file(self) -> bool:
        """Whether another process can read it too. /dev/stdin does not count, even for a file."""
        is_special = self.source == STANDARD_INPUT or self.source.startswith(_DESCRIPTORS)
        return not is_special and self.path.is_file()


def find_inputs(
    sources: Sequence[str],
    *,
    kind: str | None = None,
    encoding: str = "utf-8",
    word_column: str | None = None,
    tag_column: str | None = None,
    text_column: str | None = None,
) -> list[Input]:
    """Files, the files in folders, corpus names and "-", each once. No source means "-"."""
    if kind not in (None, *READERS):
        raise TaggerError(f"unknown kind of input {kind!r}; choose from {', '.join(READERS)}")
    if text_column and (word_column or tag_column):
        raise TaggerError(
            "--text-column is for records, and the other columns for tokens; give one"
        )
    check_encoding(encoding)
    choice = ColumnChoice(word_column, tag_column, text_column)
    default = "tsv" if word_column or tag_column else None

    def file(path: Path, relative: Path, *, is_in_folder: bool) -> Input:
        source = f"./{path}" if str(path) == STANDARD_INPUT else str(path)
        known = kind or kind_by_suffix(path) or default
        return Input(
            source, known, encoding, choice, relative.as_posix(), is_in_folder, path.absolute()
        )

    inputs: dict[str, Input] = {}
    problems = []
    for source in map(os.fspath, sources or [STANDARD_INPUT]):
        path = Path(source)
        if source == STANDARD_INPUT:
            found = [Input(source, kind or default, encoding, choice, "stdin")]
        elif is_corpus_name(source):
            found = [Input(source, CORPUS, relative=source.replace(":", "."))]
        elif source and path.is_dir():
            folder = Folder(path)
            prefix = Path(path.resolve().name if len(sources) > 1 else "")
            found = [
                file(each, prefix / folder.name_of(each), is_in_folder=True)
                for each in _files_of_kind(folder, kind)
            ]
            if not found:
                problems.append(f"{source}: no text files here; give a folder with some")
        elif source and path.exists():
            found = [file(path, Path(path.name), is_in_folder=False)]
        else:
            found = []
            problems.append(f"{source}: no such file or folder; to give text itself, pipe it in")
        for each in found:
            inputs.setdefault(os.path.realpath(each.path) if each.is_file else each.source, each)
    raise_all(problems)
    if text_column and not any(each.kind in ("csv", "tsv", "jsonl") for each in inputs.values()):
        raise TaggerError("--text-column is for records; add --input csv, tsv or jsonl")
    return list(inputs.values())


def _files_of_kind(folder: Folder, kind: str | None) -> list[Path]:
    """With --input, files whose suffix names another kind are left out, unless all do."""
    kinds = {path: kind_by_suffix(path) for path in folder.files}
    wanted = kind if kind in kinds.values() else None  # None is any suffix that names no kind.
    if kind and wanted in kinds.values():
        for path in [path for path in kinds if kinds[path] != wanted]:
            folder.skip(path, f"not --input {kind}")
            del kinds[path]
    folder.report()
    return list(kinds)
