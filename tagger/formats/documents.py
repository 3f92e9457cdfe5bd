"""Reading a corpus file in whichever format it has, and choosing the files of a folder."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.formats import table
from tagger.formats.conllu import looks_like_conllu, read_conllu
from tagger.formats.decoding import NotTextError, read_lines
from tagger.formats.folders import Folder, describe, raise_all
from tagger.formats.parsed import ParsedSentence, error_at
from tagger.formats.slash import looks_like_slash, read_slash
from tagger.formats.trees import looks_like_trees, read_trees

logger = logging.getLogger(__name__)

# Of two files with the same text, the one whose format comes first is read.
_FORMATS = ("conllu", "trees", "table", "slash", "loose table")
_BY_SUFFIX = {".conllu": "conllu", ".mrg": "trees", ".tsv": "table", ".csv": "table"}
_OUTPUT_NAME = re.compile(r"(?<![a-z])(out|output|tagged|pred|predicted|results?|copy)(?![a-z])")
_LONGEST_SENTENCE = 300


class Document(NamedTuple):
    name: str
    format: str
    sentences: list[ParsedSentence]


class UntaggedError(TaggerError):
    """A file in none of the corpus formats."""


def read_file(path: Path, tagset: str | None, encoding: str) -> Document:
    lines = read_lines(path, encoding)
    return _parse(lines, str(path), _format_of(lines, path), tagset)


def read_folder(root: Path, tagset: str | None, encoding: str) -> list[Document]:
    """Every corpus file under `root`, each text once."""
    folder = Folder(root)
    documents: list[Document] = []
    problems: list[str] = []

    def read(path: Path, *, allow_loose: bool) -> bool:
        """False if the file is no corpus."""
        try:
            lines = read_lines(path, encoding)
            format_ = _format_of(lines, path)
            if format_ == "loose table" and not allow_loose:
                return False
            document = _parse(lines, str(path), format_, tagset)
            documents.extend([document] if document.sentences else [])
            return bool(document.sentences)
        except (NotTextError, UntaggedError):
            return False
        except (TaggerError, OSError) as error:
            problems.append(describe(error))
            return True

    others = [path for path in folder.files if not read(path, allow_loose=False)]
    # Beside a corpus, columns with spaces between are more likely a list of its files' genres.
    if not documents and not problems:
        others = [path for path in others if not read(path, allow_loose=True)]
    for path in others:
        folder.skip(path, "not a tagged corpus")
    repeats = set(_repeats(documents))
    for name in sorted(repeats):
        folder.skip(Path(name), "the same text as another file")
    folder.report()
    raise_all(problems)
    return [document for document in documents if document.name not in repeats]


def _parse(lines: Sequence[str], name: str, format_: str, tagset: str | None) -> Document:
    if format_ == "conllu":
        sentences = read_conllu(lines, name, "xpos" if tagset == "xpos" else "upos")
    elif format_ == "trees":
        sentences = read_trees(lines, name)
    elif format_ == "slash":
        sentences = read_slash(lines, name)
    else:
        layout = table.find_layout(lines, name, table.find_separator(_sample(lines)) or "\t")
        sentences = _with_sentence_ends(list(table.read_table(lines, name, layout)), name)
    return Document(name, format_, list(sentences))


def _sample(lines: Sequence[str]) -> list[str]:
    return [line[:2000] for line in islice(filter(str.strip, lines), 200)]


def _format_of(lines: Sequence[str], path: Path) -> str:
    sample = _sample(lines)
    by_suffix = _BY_SUFFIX.get(path.suffix.lower())
    separator = table.find_separator(sample)
    if by_suffix == "conllu" or looks_like_conllu(sample):
        return "conllu"
    if by_suffix == "trees" or looks_like_trees(sample):
        return "trees"
    if looks_like_slash(sample) and not (by_suffix and separator == "\t"):
        return "slash"
    if by_suffix or separator == "\t" or not sample:
        return "table"
    if separator:
        return "loose table"
    raise UntaggedError(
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
        words, tags, lines, _ = sentences[0]
        ends = [i for i, word in enumerate(words[:-1], 1) if word in (".", "!", "?", "。")]
        if ends and len(words) > _LONGEST_SENTENCE:
            logger.warning(f"{name}: no blank lines, so sentences are taken to end at . ! and ?")
            cuts = map(slice, [0, *ends], [*ends, None])
            sentences = [ParsedSentence(words[cut], tags[cut], lines[cut]) for cut in cuts]
    return iter(sentences)


def _repeats(documents: Sequence[Document]) -> Iterator[str]:
    """Copies, earlier output, other formats of a file, and files made by joining others."""

    def preference(document: Document) -> tuple[bool, int, int, int]:
        is_output = bool(_OUTPUT_NAME.search(Path(document.name).name.lower()))
        size = len(document.sentences)
        return is_output, _FORMATS.index(document.format), -size, len(document.name)

    seen: set[int] = set()
    whole_texts: set[int] = set()
    by_stem: dict[str, dict[str, Document]] = defaultdict(dict)
    for document in sorted(documents, key=preference):
        hashes = [hash("".join(sentence.words)) for sentence in document.sentences]
        namesakes = by_stem[Path(document.name).stem]
        twins = (other for other in namesakes.values() if other.format != document.format)
        if (
            hash(tuple(hashes)) in whole_texts
            or (len(hashes) > 2 and sum(map(seen.__contains__, hashes)) > 0.9 * len(hashes))
            or any(_share_most_words(document, twin) for twin in twins)
        ):
            yield document.name
        else:
            seen.update(hashes)
            whole_texts.add(hash(tuple(hashes)))
            namesakes[document.format] = document


def _share_most_words(*documents: Document) -> bool:
    one, other = ({word for s in d.sentences for word in s.words} for d in documents)
    return len(one & other) > 0.7 * len(one | other)
