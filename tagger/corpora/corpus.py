"""Tagged corpora: from files and folders, from NLTK by name, or from Python lists."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, overload

from tagger.corpora import named
from tagger.corpora.checks import check_tags
from tagger.corpora.documents import Document, read_file
from tagger.corpora.forms import TaggedSentence as TaggedSentence
from tagger.corpora.forms import tagged_sentences
from tagger.corpora.other_tagset import count_tags, refuse_mixed_tagsets
from tagger.corpora.parts import PARTS, cut_part, read_part_of_folder
from tagger.corpora.universal import universal_map
from tagger.formats.format import ColumnChoice
from tagger.formats.parsed import Columns, ParsedSentence
from tagger.formats.tagsets import TAGSETS, UNIVERSAL, is_lower_case_brown
from tagger.model.labels import MAX_STATES, UPOS
from tagger.system.errors import TaggerError
from tagger.text.sentences import WrittenSentence

MAX_TAGS = MAX_STATES

_PARALLEL_FIELDS = ("written", "columns", "origins")  # with an item for each sentence

Item = TypeVar("Item")


class Origin(NamedTuple):
    """Where in its file a sentence is."""

    file: str
    lines: Sequence[int]  # of each word
    sent_id: str | None


@dataclass(frozen=True)
class Corpus(Sequence[TaggedSentence]):
    """Tagged sentences, with what a model records about them."""

    sentences: Sequence[TaggedSentence] = field(repr=False)
    tagset: str | None = None  # "upos", "xpos", "universal", or None for the corpus's own tags
    sources: tuple[str, ...] = ()  # file names or corpus names, never full paths
    written: Sequence[WrittenSentence | None] | None = field(default=None, repr=False)
    columns: Sequence[Columns | None] | None = field(default=None, repr=False)
    origins: Sequence[Origin | None] | None = field(default=None, repr=False)

    def column(self, name: str) -> list[Sequence[str | None]] | None:
        """Each sentence's "lemma", "upos", "xpos" or "feats", if any word has one. `_` is None."""
        values = [
            (columns or {}).get(name) or [None] * len(sentence.words)
            for sentence, columns in zip(self, self.columns or (), strict=False)
        ]
        return values if any(map(any, values)) else None

    def __len__(self) -> int:
        return len(self.sentences)

    def __iter__(self) -> Iterator[TaggedSentence]:
        return iter(self.sentences)

    @overload
    def __getitem__(self, index: int) -> TaggedSentence: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "TaggedSentence | Corpus":
        if isinstance(index, slice):
            return self.select(range(len(self))[index])
        return self.sentences[index]

    def select(self, indices: Iterable[int]) -> "Corpus":
        indices = list(indices)
        lists = {name: getattr(self, name) for name in ("sentences", *_PARALLEL_FIELDS)}
        chosen: dict[str, Any] = {
            name: items and [items[i] for i in indices] for name, items in lists.items()
        }
        return replace(self, **chosen)

    @staticmethod
    def join(corpora: Iterable["Corpus"]) -> "Corpus":
        corpora = list(corpora)
        sources = tuple(source for corpus in corpora for source in corpus.sources)
        tagsets = sorted({corpus.tagset for corpus in corpora if corpus.tagset})
        if len(tagsets) > 1:
            raise TaggerError(
                f"{', '.join(sources)}: the tagsets differ ({' and '.join(tagsets)}); "
                "choose one with --tagset"
            )
        sentences = [sentence for corpus in corpora for sentence in corpus]
        _refuse_too_many(count_tags(sentences), ", ".join(sources))
        names = (", ".join(c.sources) or f"corpus {n}" for n, c in enumerate(corpora, 1))
        refuse_mixed_tagsets(dict(zip(names, corpora, strict=True)))
        beside = (
            _unless_empty([each for c in corpora for each in getattr(c, name) or [None] * len(c)])
            for name in _PARALLEL_FIELDS
        )
        return Corpus(sentences, next(iter(tagsets), None), sources, *beside)


def read_corpus(
    source: str | os.PathLike[str],
    *,
    tagset: str | None = None,
    encoding: str = "utf-8",
    default_part: str = "all",
    word_column: str | int | None = None,
    tag_column: str | int | None = None,
    allow_untagged: bool = False,
) -> Corpus:
    """Read a file, a folder or an NLTK corpus, or its :train, :dev or :test part.

    `tagset` is "upos" (the default) or "xpos" for CoNLL-U, and "universal" maps Penn or Brown
    tags to twelve. `default_part` is what a bare corpus name means, or a folder whose files are
    named train, dev and test; any other bare path is read whole. A table's `word_column` and
    `tag_column` are each a heading, or a number from 1. With `allow_untagged`, a file of words
    between spaces is read too, as sentences whose tags are all None.
    """
    if tagset not in (None, *TAGSETS):
        raise TaggerError(f"unknown tagset {tagset!r}; choose from {', '.join(TAGSETS)}")
    place, part = _place_and_part(os.fspath(source))
    path = Path(place)
    word, tag = (None if column is None else str(column) for column in (word_column, tag_column))
    choice = ColumnChoice(word, tag, None, tagset, needs_tags=True)
    read = partial(read_file, encoding=encoding, choice=choice, allow_untagged=allow_untagged)
    if is_corpus_name(place):
        label, part = place, part or default_part
        documents = named.read_named(place, part, word, tag)
    elif place and path.is_dir():
        label = path.resolve().name
        documents, part = read_part_of_folder(path, read, part, default_part)
    elif place and path.exists():
        label, documents = path.name, cut_part([read(path)], part or "all")
    elif languages := named.languages_of(place):
        raise TaggerError(f"{place} holds several languages; choose from {', '.join(languages)}")
    else:
        raise TaggerError(
            f"{place}: no such file, folder or corpus; corpora by name include brown and treebank, "
            "and their parts are :train, :dev, :test and :all"
        )
    return _assemble(documents, tagset, os.fspath(source), f"{label}:{part}" if part else label)


def is_corpus_name(source: str) -> bool:
    """Whether this names an NLTK corpus. A file of the same name comes first."""
    place, _ = _place_and_part(source)
    return place in named.CORPORA and not Path(place).exists()


def as_corpus(sentences: Iterable[Any]) -> Corpus:
    """Check and wrap (words, tags) pairs, or NLTK's lists of (word, tag). Traces are dropped."""
    if isinstance(sentences, Corpus):
        return sentences
    if isinstance(sentences, str | os.PathLike):
        raise TypeError(
            f"expected tagged sentences; to read a corpus, call read_corpus({sentences!r})"
        )
    checked = list(tagged_sentences(sentences))
    _refuse_too_many(count_tags(checked), "the corpus")
    return Corpus([sentence for sentence in checked if sentence.words])


def _place_and_part(source: str) -> tuple[str, str | None]:
    place, _, part = source.rpartition(":")
    return (
        (place, part) if place and part in PARTS and not Path(source).exists() else (source, None)
    )


def _assemble(documents: list[Document], tagset: str | None, name: str, label: str) -> Corpus:
    parsed = [sentence for document in documents for sentence in document.sentences]
    formats = {document.format for document in documents}
    tags = count_tags(parsed)
    if not parsed:
        raise TaggerError(f"{name}: no tagged sentences here; give a corpus with some")
    if not tags and formats != {"tokens"}:
        other = "upos" if tagset == "xpos" else "xpos"
        cure = f"try --tagset {other}" if "conllu" in formats else "tag some of the words"
        raise TaggerError(f"{name}: every tag is _; {cure}")
    _refuse_too_many(tags, name)
    if formats != {"nltk"}:
        check_tags(documents, tags)

    if formats <= {"slash", "nltk"} and is_lower_case_brown(tags):
        tags = _rename_tags(parsed, {tag: tag.upper() for tag in tags})
    if tagset == "universal":
        if not tags.keys() <= UNIVERSAL:
            _rename_tags(parsed, universal_map(tags, name))
    elif "conllu" in formats:
        tagset = tagset or "upos"
    elif tagset == "upos" and 2 * sum(tags[tag] for tag in UPOS) < tags.total():
        examples = ", ".join(tag for tag, _ in tags.most_common(8))
        raise TaggerError(
            f"{name}: its tags ({examples}) are not in the tagset upos; use a CoNLL-U corpus, "
            "or the corpus's own tagset"
        )
    written = _unless_empty([sentence.written for sentence in parsed])
    columns = _unless_empty([sentence.columns for sentence in parsed])
    origins = [Origin(d.name, s.lines, s.sent_id) for d in documents for s in d.sentences]
    sentences = [TaggedSentence(sentence.words, sentence.tags) for sentence in parsed]
    return Corpus(sentences, tagset, (label,), written, columns, origins)


def _unless_empty(items: list[Item]) -> list[Item] | None:
    return items if any(items) else None


def _rename_tags(sentences: Sequence[ParsedSentence], names: Mapping[str, str]) -> Counter[str]:
    for sentence in sentences:
        sentence.tags[:] = [tag and names[tag] for tag in sentence.tags]
    return count_tags(sentences)


def _refuse_too_many(tags: Counter[str], name: str) -> None:
    if len(tags) > MAX_TAGS:
        raise TaggerError(
            f"{name}: {len(tags):,} different tags, and the limit is {MAX_TAGS:,}; "
            "the likely cause is swapped columns, or lemmas in place of tags"
        )
