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
_FORMATS = ("conllu", "trees", "table", "slash")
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
    lines, name = read_lines(path, encoding), str(path)
    sample = [line[:2000] for line in islice(filter(str.strip, lines), 200)]
    separator = table.find_separator(sample)
    format_ = _format_of(sample, separator, path)
    if format_ == "conllu":
        sentences = read_conllu(lines, name, "xpos" if tagset == "xpos" else "upos")
    elif format_ == "trees":
        sentences = read_trees(lines, name)
    elif format_ == "slash":
        sentences = read_slash(lines, name)
    else:
        layout = table.find_layout(lines, name, separator or "\t")
        sentences = _with_sentence_ends(list(table.read_table(lines, name, layout)), name)
    return Document(name, format_, list(sentences))


def read_folder(root: Path, tagset: str | None, encoding: str) -> list[Document]:
    """Every corpus file under `root`, each text once."""
    folder = Folder(root)
    documents, problems = [], {}
    for path in folder.files:
        try:
            if (document := read_file(path, tagset, encoding)).sentences:
                documents.append(document)
            else:
                folder.skip(path, "empty")
        except (NotTextError, UntaggedError):
            folder.skip(path, "not a tagged corpus")
        except (TaggerError, OSError) as error:
            problems[path] = describe(error)

    # A corpus often has each document's raw text beside it, under the bare name.
    stems = {Path(document.name).stem for document in documents}
    repeats = {*_repeats(documents), *(str(path) for path in problems if path.name in stems)}
    for name in sorted(repeats):
        folder.skip(Path(name), "the same text as another file")
    folder.report()
    raise_all([problem for path, problem in problems.items() if str(path) not in repeats])
    return [document for document in documents if document.name not in repeats]


def _format_of(sample: Sequence[str], separator: str | None, path: Path) -> str:
    by_suffix = _BY_SUFFIX.get(path.suffix.lower())
    if by_suffix == "conllu" or looks_like_conllu(sample):
        return "conllu"
    if by_suffix == "trees" or looks_like_trees(sample):
        return "trees"
    if looks_like_slash(sample) and not (by_suffix and separator == "\t"):
        return "slash"
    if by_suffix or separator or not sample:
        return "table"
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
        words, tags, lines, *_ = sentences[0]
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
    return len(one & other) > 0.85 * min(len(one), len(other))
