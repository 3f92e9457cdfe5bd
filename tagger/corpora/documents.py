"""Reading a corpus file in whichever format it has, and choosing the files of a folder."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.formats import table
from tagger.formats.compression import plain_name
from tagger.formats.conllu import looks_like_conllu, read_conllu
from tagger.formats.decoding import read_lines
from tagger.formats.folders import Folder, describe, raise_all
from tagger.formats.parsed import ParsedSentence, error_at
from tagger.formats.slash import looks_like_slash, read_slash
from tagger.formats.trees import looks_like_trees, read_trees

logger = logging.getLogger(__name__)

_BEST_FIRST = (".conllu", ".vrt", ".mrg", ".tsv", ".csv", ".pos", ".prd", ".txt", "")
_BY_SUFFIX = {".conllu": "conllu", ".mrg": "trees", ".tsv": "table", ".csv": "table"}
_LONGEST_SENTENCE = 300


class Document(NamedTuple):
    name: str
    format: str
    sentences: list[ParsedSentence]


def read_file(
    path: Path,
    tagset: str | None,
    encoding: str,
    *,
    word_column: str | None = None,
    tag_column: str | None = None,
) -> Document:
    lines, name = read_lines(path, encoding), str(path)
    sample = [line[:2000] for line in islice(filter(str.strip, lines), 200)]
    separator = table.find_separator(sample)
    format_ = _format_of(sample, separator, path)
    if word_column or tag_column:
        format_ = "table"
        layout = table.given_layout(lines, name, separator or " ", word_column, tag_column)
        sentences = table.read_table(lines, name, layout)
    elif format_ == "conllu":
        sentences = read_conllu(lines, name, "xpos" if tagset == "xpos" else "upos")
    elif format_ == "trees":
        sentences = read_trees(lines, name)
    elif format_ == "slash":
        sentences = read_slash(lines, name)
    else:
        layout = table.find_layout(lines, name, separator or "\t")
        sentences = _with_sentence_ends(list(table.read_table(lines, name, layout)), name)
    return Document(name, format_, list(sentences))


def read_folder(
    root: Path,
    tagset: str | None,
    encoding: str,
    *,
    word_column: str | None = None,
    tag_column: str | None = None,
    choose: Callable[[list[Path]], list[Path]] | None = None,
) -> list[Document]:
    """Every corpus file under `root`, or those of them that `choose` keeps."""
    folder = Folder(root)
    paths = _best_formats(folder)
    folder.report()
    documents, problems = [], []
    for path in choose(paths) if choose else paths:
        try:
            documents.append(
                read_file(path, tagset, encoding, word_column=word_column, tag_column=tag_column)
            )
        except (TaggerError, OSError) as error:
            problems.append(describe(error))
    raise_all(problems)
    return [document for document in documents if document.sentences]


def _best_formats(folder: Folder) -> list[Path]:
    """A corpus often comes in several formats, with one stem for each document."""
    names = {path: plain_name(path) for path in folder.files}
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
    return [path for path in folder.files if path not in worse]


def _format_of(sample: Sequence[str], separator: str | None, path: Path) -> str:
    by_suffix = _BY_SUFFIX.get(plain_name(path).suffix.lower())
    if by_suffix == "conllu" or looks_like_conllu(sample):
        return "conllu"
    if by_suffix == "trees" or looks_like_trees(sample):
        return "trees"
    if looks_like_slash(sample) and not (by_suffix and separator == "\t"):
        return "slash"
    if by_suffix or separator or not sample:
        return "table"
    raise TaggerError(
        f"{path}, line 1: no tags found; a corpus is CoNLL-U, word<TAB>tag lines, "
        "word/tag text or bracketed trees"
    )


def _with_sentence_ends(sentences: list[ParsedSentence], name: str) -> Iterator[ParsedSentence]:
    """Tables lose their blank rows, or gain one after every row, on the way through editors."""
    if len(sentences) > 10 and all(len(sentence.words) == 1 for sentence in sentences):
        if any(sentence.words == ["."] for sentence in sentences):
            problem = "every row is followed by a blank one; leave those only between sentences"
            raise error_at(name, sentences[0].lines[0] + 1, problem)
    elif len(sentences) == 1:
        words, tags, lines, *_ = sentences[0]
        ends = [i for i, word in enumerate(words[:-1], 1) if word in (".", "!", "?", "。")]
        if ends and len(words) > _LONGEST_SENTENCE:
            logger.warning(f"{name}: no blank lines, so sentences are taken to end at . ! and ?")
            cuts = map(slice, [0, *ends], [*ends, None])
            sentences = [ParsedSentence(words[cut], tags[cut], lines[cut]) for cut in cuts]
    return iter(sentences)
