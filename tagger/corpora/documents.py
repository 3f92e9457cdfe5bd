"""Reading a corpus file in whichever format it has, and choosing the files of a folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tagger.formats.compression import plain_name
from tagger.formats.conllu import Conllu
from tagger.formats.encodings import read_text, split_lines
from tagger.formats.format import ColumnChoice
from tagger.formats.kinds import open_corpus
from tagger.formats.parsed import ParsedSentence, error_at
from tagger.formats.table import Table
from tagger.system.errors import TaggerError, message_of, raise_all
from tagger.system.walking import Folder

_BEST_FIRST = (".conllu", ".vrt", ".mrg", ".tsv", ".csv", ".pos", ".prd", ".txt", "")
_LONGEST_SENTENCE = 300
_FULL_STOPS = frozenset(".。")


class Document(NamedTuple):
    name: str
    format: str
    sentences: list[ParsedSentence]


def read_file(path: Path, encoding: str, choice: ColumnChoice, *, allow_untagged: bool) -> Document:
    text, name = read_text(path, encoding), str(path)
    reader = open_corpus(name, text, choice, allow_untagged=allow_untagged)
    first_line = len(split_lines(reader.header)) + 1
    sentences = list(reader.parse(text.removeprefix(reader.header), first_line))
    if isinstance(reader, Table):
        _check_sentence_ends(sentences, name)
        return Document(name, "table", sentences)
    if isinstance(reader, Conllu) and reader.columns[reader.tag_column] not in ("upos", "xpos"):
        # The model is for another layer, such as entities, and UD's columns do not follow from it.
        return Document(name, "table", [s._replace(columns=None) for s in sentences])
    if isinstance(reader, Conllu) and choice.tag_column:
        return Document(name, "table", sentences)
    return Document(name, reader.name, sentences)


def read_files(
    paths: Sequence[Path], folder: Folder, read: Callable[[Path], Document]
) -> list[Document]:
    """These files of the folder, each in its best format. Every one that fails is named."""
    paths = _best_formats(paths, folder)
    folder.report()
    documents, problems = [], []
    for path in paths:
        try:
            documents.append(read(path))
        except (TaggerError, OSError) as error:
            problems.append(message_of(error))
    raise_all(problems)
    return [document for document in documents if document.sentences]


def _best_formats(paths: Sequence[Path], folder: Folder) -> list[Path]:
    """A corpus often comes in several formats, with one stem for each document."""
    names = {path: plain_name(path) for path in paths}
    ranks = {
        path: _BEST_FIRST.index(name.suffix.lower())
        for path, name in names.items()
        if name.suffix.lower() in _BEST_FIRST
    }
    best = {names[path].stem: path for path in sorted(ranks, key=ranks.__getitem__, reverse=True)}
    worse = {path for path, rank in ranks.items() if rank > ranks[best[names[path].stem]]}
    # A file beside its own compressed copy is read once, too.
    worse |= {path for path, name in names.items() if name != path and name in names}
    for path in sorted(worse):
        folder.skip(path, "a file of that name is read in a better format")
    return [path for path in paths if path not in worse]


def _check_sentence_ends(sentences: Sequence[ParsedSentence], name: str) -> None:
    """Tables lose their blank rows, or gain one after every row, on the way through editors."""
    words = [word for sentence in sentences for word in sentence.words]
    if _FULL_STOPS.isdisjoint(words[:-1]):
        return
    if len(words) == len(sentences) > 10:
        problem = "every row is followed by a blank one; leave those only between sentences"
        raise error_at(name, sentences[0].lines[0] + 1, problem)
    if len(sentences) == 1 and len(words) > _LONGEST_SENTENCE:
        cure = "put a blank row after each, or number them in a column headed `sentence`"
        raise error_at(name, sentences[0].lines[0], f"no sentence ends are marked; {cure}")
