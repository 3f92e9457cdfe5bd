"""A corpus's train, dev and test parts: the files so named, or else a cut by tenths."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from tagger.corpora.documents import Document, read_files
from tagger.system.errors import TaggerError
from tagger.system.walking import Folder

logger = logging.getLogger(__name__)
Item = TypeVar("Item")

PARTS = ("train", "dev", "test", "all")

_HELD_OUT = {8: "dev", 9: "test"}  # of every ten documents, counting from 0
_BLOCK_SENTENCES = 100
_PART_CALLED = (
    dict.fromkeys(("train", "training"), "train")
    | dict.fromkeys(("dev", "devel", "development", "valid", "validation", "testa"), "dev")
    | dict.fromkeys(("test", "testb"), "test")
)
_NAME = f"({'|'.join(_PART_CALLED)})"
# test.tsv, test/a.tsv, en_ewt-ud-test.conllu, cs_pdt-ud-train-l.conllu
_SURELY_A_PART = re.compile(rf"(?:^|/){_NAME}(?:[./]|$)|-ud-{_NAME}[-.]")
# mine_test.tsv, esp.testb, test-2.tsv, but also driving-test.txt
_PERHAPS_A_PART = re.compile(rf"(?:^|[-_./ ]){_NAME}[-_\d]*(?:[./]|$)")


def official_parts(names: Sequence[str]) -> list[str] | None:
    """The part of each file, if their relative paths name parts. The unnamed are for training."""
    lowered = [name.lower() for name in names]
    sure = [_SURELY_A_PART.search(name) for name in lowered]
    matches = [m or _PERHAPS_A_PART.search(name) for m, name in zip(sure, lowered, strict=True)]
    parts = [_PART_CALLED[m[m.lastindex or 0]] if m else None for m in matches]
    if any(sure) or (parts and all(parts)) or len({*parts} - {None}) > 1:
        return [part or "train" for part in parts]
    return None


def files_of_part(
    files: Sequence[Item], parts: Sequence[str], wanted: str, place: str
) -> list[Item]:
    if wanted not in (*parts, "all"):
        present = ", ".join(f"{place}:{part}" for part in PARTS if part in (*parts, "all"))
        raise TaggerError(f"{place} has no {wanted} part; choose from {present}")
    return [file for file, part in zip(files, parts, strict=True) if wanted in (part, "all")]


def read_part_of_folder(
    root: Path, read: Callable[[Path], Document], asked: str | None, default: str
) -> tuple[list[Document], str | None]:
    """The documents, and the name of the part that they are.

    `asked` is the part in FOLDER:PART. `default` applies only if the files' names give parts.
    """
    folder, wanted = Folder(root), asked or default
    parts = official_parts([folder.name_of(path) for path in folder.files])
    if parts is None or wanted == "all":
        return cut_part(read_files(folder.files, folder, read), asked or "all"), asked
    chosen = files_of_part(folder.files, parts, wanted, str(root))
    if asked is None and len(chosen) < len(parts):
        logger.warning(
            f"{root}: read only its {wanted} part, {len(chosen):,} of {len(parts):,} files; "
            f"{root}:all is the whole"
        )
    return read_files(chosen, folder, read), wanted


def cut_part(documents: list[Document], part: str) -> list[Document]:
    """Cut by document or, with under ten of those, by blocks of sentences."""
    if len(documents) >= 10 or part == "all":
        return tenths(documents, part)
    total = sum(len(document.sentences) for document in documents)
    rounds = max(1, -(-total // (10 * _BLOCK_SENTENCES)))
    chosen = set(tenths(range(total), part, max(1, total // (10 * rounds))))
    indices = iter(range(total))
    return [
        document._replace(sentences=[s for s in document.sentences if next(indices) in chosen])
        for document in documents
    ]


def tenths(items: Sequence[Item], part: str, block: int = 1) -> list[Item]:
    return [
        item
        for index, item in enumerate(items)
        if part in ("all", _HELD_OUT.get(index // block % 10, "train"))
    ]
