"""NLTK's tagged corpora by name. A name is one language, with its official parts if it has any."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from tagger.corpora.documents import Document
from tagger.corpora.nltk_data import fetching
from tagger.corpora.parts import cut_part, files_of_part, official_parts, tenths
from tagger.formats.layout import column_of
from tagger.formats.parsed import NO_TAG, TRACE, ParsedSentence, error_at
from tagger.formats.slash import Slash, unescape
from tagger.formats.trees import Trees
from tagger.system.errors import TaggerError


class _Source(NamedTuple):
    reader: str  # in nltk.corpus
    files: str = ".*"  # a pattern for those of its files that belong to this name
    headings: tuple[str, ...] = ()  # of a shared task's tables, whose files are named by part


_WHOLE = (
    "alpino", "brown", "cess_cat", "cess_esp", "dependency_treebank", "floresta", "mac_morpho",
    "masc_tagged", "nps_chat", "sinica_treebank", "timit_tagged", "treebank",
)  # fmt: skip
_CONLL_X = ("id", "word", "lemma", "cpos", "pos", "feats", "head", "deprel")
_TREEBANK_LANGUAGES = ("de", "es", "fr", "id", "it", "ja", "ko", "pt-br", "sv")
_PACKAGES = {"timit_tagged": "timit", "universal_treebanks": "universal_treebanks_v20"}

CORPORA = {
    **{name: _Source(name) for name in _WHOLE},
    "conll2000": _Source("conll2000", ".*", ("word", "pos", "chunk")),
    **{
        f"conll2002_{language}": _Source("conll2002", f"{language}.*", ("word", "pos", "entity"))
        for language in ("esp", "ned")
    },
    **{
        f"conll2007_{language}": _Source("conll2007", f"{language}.*", _CONLL_X)
        for language in ("esp", "eus")
    },
    **{
        f"indian_{language}": _Source("indian", f"{language}.pos")
        for language in ("bangla", "hindi", "marathi", "telugu")
    },
    **{
        f"universal_treebanks_{language}": _Source(
            "universal_treebanks", f"std/{language}/.*", _CONLL_X
        )
        for language in _TREEBANK_LANGUAGES
    },
    "universal_treebanks_fi": _Source(
        "universal_treebanks", r"ch/fi/.*(train|dev|test)\.conll", _CONLL_X
    ),
}


def languages_of(name: str) -> list[str]:
    """The names of the corpora in an NLTK package that holds several."""
    return sorted(each for each, source in CORPORA.items() if source.reader == name != each)


def read_named(
    name: str, part: str, word_column: str | None = None, tag_column: str | None = None
) -> list[Document]:
    source = CORPORA[name]
    if not source.headings and (word_column or tag_column):
        raise TaggerError(f"{name} is not a table; leave out --word-column and --tag-column")

    def read(files: list[str]) -> list[Document]:
        return [
            Document(f"{name}/{f}", "nltk", list(read_document(name, f, word_column, tag_column)))
            for f in files
        ]

    def read_part() -> list[Document]:
        files = documents(name)
        if source.headings and (parts := official_parts(files)):
            return read(files_of_part(files, parts, part, name))
        return read(tenths(files, part)) if len(files) >= 10 else cut_part(read(files), part)

    return fetching(f"corpora/{_PACKAGES.get(source.reader, source.reader)}", read_part)


def documents(name: str) -> list[str]:
    return sorted(f for f in _reader(name).fileids() if re.fullmatch(CORPORA[name].files, f))


def read_document(
    name: str, document: str, word_column: str | None = None, tag_column: str | None = None
) -> Iterator[ParsedSentence]:
    reader, file, headings = _reader(name), f"{name}/{document}", CORPORA[name].headings
    if headings:
        chosen = word_column or "word", tag_column or "pos"
        word, tag = (column_of(each, headings, file, 1, len(headings)) for each in chosen)
        return _read_table(reader.raw(document), file, word, tag)
    # Our own readers are several times faster, and give the same by name as by path.
    if format_ := {"brown": Slash, "treebank": Trees}.get(name):
        text = reader.raw(document)
        return format_(file, text).parse(text)
    return _from_nltk(
        (reader.tagged_posts if name == "nps_chat" else reader.tagged_sents)(document)
    )


def _read_table(text: str, file: str, word: int, tag: int) -> Iterator[ParsedSentence]:
    lines = enumerate(text.split("\n"), 1)
    for is_sentence, run in groupby(lines, lambda each: _is_token(each[1])):
        if is_sentence:
            rows = {n: line.strip().split("\t" if "\t" in line else None) for n, line in run}
            if short := [number for number, row in rows.items() if len(row) <= max(word, tag)]:
                raise error_at(file, short[0], "a cell is missing; download the corpus again")
            words = [unescape(row[word]) for row in rows.values()]
            tags = [None if row[tag] == NO_TAG else row[tag] for row in rows.values()]
            yield ParsedSentence(words, tags, list(rows))


def _is_token(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("-DOCSTART-")


def _from_nltk(sentences: Any) -> Iterator[ParsedSentence]:
    """NLTK's readers give no line numbers, so a sentence is known by its number."""
    for number, sentence in enumerate(sentences, 1):
        if pairs := [(word, tag) for word, tag in sentence if word.strip() and tag != TRACE]:
            words = [unescape(word) for word, _ in pairs]
            tags = ["_".join((tag or "").split()) or None for _, tag in pairs]
            yield ParsedSentence(words, tags, [0] * len(pairs), sent_id=str(number))


def _reader(name: str) -> Any:
    import nltk.corpus

    return getattr(nltk.corpus, CORPORA[name].reader)
