"""The tagger: a trained model and the ways to ask it."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from hashlib import sha256
from itertools import accumulate, pairwise, starmap
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from tagger.api import texts
from tagger.api.batches import as_sentence, in_batches
from tagger.api.columns import Annotator, FindTables
from tagger.api.description import commonest_tags, describe, evidence
from tagger.api.results import Evidence, TaggedText, Token, tokens_of
from tagger.jit import Ints
from tagger.model.constraints import Allowed
from tagger.model.decode import Decoder
from tagger.model.keys import keys_for
from tagger.model.parameters import Parameters
from tagger.model.record import Detail
from tagger.model.result import Decoding
from tagger.model.seen import SeenFlags
from tagger.model.segmenter import Segmenter
from tagger.model.settings import Pruning
from tagger.modelfile import archive, version3
from tagger.system.errors import TaggerError
from tagger.system.replacing import check_model_output
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, key_of
from tagger.text.packed import Packed, pack
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer, TokenizerTables

if TYPE_CHECKING:
    from pandas import DataFrame

    from tagger.api.finding import Finder, Match
    from tagger.hmm import HMM
    from tagger.model.plain import PlainModel

Constraint = str | Collection[str]  # the tag or tags that a word may have
Lemma = str | Mapping[str, str]  # a word's lemma, or its lemma under each of some tags


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    """A trained model. It never changes, so threads can share it."""

    parameters: Parameters
    name: str = "unsaved"
    pruning: Pruning | None = None  # in place of the model's own
    # These three are set by `with_lexicon`.
    user_lexicon: Mapping[str, Allowed] = field(default_factory=dict)  # by look-up key
    user_lemmas: Mapping[tuple[str, int], str] = field(default_factory=dict)  # by key and state
    whole_words: tuple[str, ...] = ()  # which the tokeniser must not cut

    def tag(
        self, words: Iterable[str], fixed: Sequence[Constraint | None] | None = None
    ) -> list[tuple[str, str]]:
        """(word, tag) pairs for one sentence. `fixed` has each word's allowed tags, or None."""
        words = as_sentence(words)
        return list(zip(words, self._decode_one(words, fixed).tags, strict=True))

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        """Like `tag` for each sentence, and faster."""
        tagged = []
        for words, lengths in in_batches(sentences):
            pairs = list(zip(words, self.decode(words, lengths).tags, strict=True))
            tagged += [pairs[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        return tagged

    def tag_tokens(
        self, words: Iterable[str], fixed: Sequence[Constraint | None] | None = None
    ) -> list[Token]:
        """One sentence with confidences and all columns. Offsets count as if joined by spaces."""
        words = as_sentence(words)
        decoding = self._decode_one(words, fixed, Detail.POSTERIORS)
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))
        ends = [start - 1 for start in starts[1:]]
        sentence = Sentences(pack(words), decoding.written_keys, starts[:-1], ends, [len(words)])
        return tokens_of(sentence, decoding, self._annotator)[0]

    def tag_text(self, text: str, *, confidence: bool = False) -> TaggedText:
        """Split running text as the model's corpus does, and tag it."""
        tag = partial(self._tag_split, confidence=confidence)
        return self._tagged_text(text, texts.tag_text(self.tokenizer, text, tag))

    def tag_texts(
        self, records: Iterable[str], *, confidence: bool = False
    ) -> Iterator[TaggedText]:
        """Lazily, one result of `tag_text` for each record. It reads ahead to tag many at once."""
        tag = partial(self._tag_split, confidence=confidence)
        return starmap(self._tagged_text, texts.tag_texts(self.tokenizer, records, tag))

    def tag_frame(
        self,
        texts: Iterable[str | None],
        *,
        confidence: bool = False,
        split_contractions: bool = False,
    ) -> "DataFrame":
        """A row for each token, under the index of its text. A missing text gives no rows.

        With `split_contractions`, "du" has a row for "de" and one for "le".
        """
        from tagger.api.frames import frame_of

        def annotate(split: Sentences) -> dict[str, Any]:
            decoding = self.decode(split.keys, split.lengths, confidence=confidence)
            sure = {"confidence": decoding.confidence} if confidence else {}
            columns = self.annotate(split, decoding, self.columns)
            return {"tag": decoding.tags, **sure, **{n: v.strings for n, v in columns.items()}}

        return frame_of(texts, self.tokenizer, annotate, split_contractions)

    def find(self, pattern: str, text: str) -> list["Match"]:
        """The spans of a text that fit a pattern, such as `ADJ* NOUN+` or `[lemma="run"] ADP`.

        They are the longest from the left, do not overlap, and stay in their sentence.
        """
        return self.finder.find(pattern, text, partial(self._tag_split, confidence=False))

    def decode(
        self,
        keys: Sequence[str],
        lengths: Sequence[int] | Ints,
        *,
        fixed: Mapping[int, Constraint] | None = None,
        confidence: bool = False,
    ) -> Decoding:
        """Tag sentences laid end to end: all their words in `keys`, and how many each has.

        `fixed` gives the allowed tags of some words, by their index in `keys`.
        """
        allowed = {i: self._allowed(tags) for i, tags in fixed.items()} if fixed else None
        detail = Detail.POSTERIORS if confidence else Detail.PATH
        return self.decoder.decode(keys, lengths, allowed, self.user_lexicon, detail)

    def annotate(
        self, sentences: Sentences, decoding: Decoding, names: Iterable[str]
    ) -> dict[str, Packed]:
        """Some of `columns`, such as "lemma", each with a value for every decoded word."""
        names = list(names)
        self.require_columns(names)
        return self._annotator.annotate(sentences, decoding.states, names)

    def require_columns(self, names: Iterable[str]) -> None:
        """Refuse a name that is not among `columns`."""
        if missing := set(names).difference(self.columns):
            raise TaggerError(
                f"the model {self.name} has no {min(missing)}, only {', '.join(self.columns)}; "
                "train one on a corpus that has that column"
            )

    def n_best(
        self, words: Iterable[str], n: int, fixed: Sequence[Constraint | None] | None = None
    ) -> list[tuple[list[str], float]]:
        """Up to n tag sequences for one sentence, best first, with their probabilities."""
        if n < 1:
            raise TaggerError(f"cannot list {n} best sequences: ask for at least 1")
        return self._decode_one(as_sentence(words), fixed, Detail.STEPS).n_best(n)

    def to_hmm(self) -> "HMM":
        """The textbook's A, B and π. Its states are the tags, and one that ends a sentence.

        With the smoothing "add-k" or "none" it is the whole model. Otherwise it has the counts by
        tag, without sub-states, the guesser or the correction, and so it tags less well.
        """
        return self._plain.hmm

    def observations(self, words: Iterable[str]) -> list[str]:
        """A sentence as symbols of `to_hmm()`, with one for any unknown word and one at the end."""
        return [self._plain.symbols[i] for i in self._plain.observed(as_sentence(words))]

    def log_likelihood(self, words: Iterable[str]) -> float:
        """log P(sentence) under `to_hmm()`, summed over all tag sequences."""
        return self._plain.log_likelihood(as_sentence(words))

    def with_lexicon(
        self, entries: Mapping[str, Constraint | None], lemmas: Mapping[str, Lemma] | None = None
    ) -> "Tagger":
        """The same model, but each of these words is one token, and takes one of its listed tags.

        None leaves a word's tag to the model. `lemmas` take the place of the model's own.
        """
        allowed = {
            key_of(w): self._allowed(tags) for w, tags in entries.items() if tags is not None
        }
        if QUOTE in allowed:  # A straight quote is looked up as an opening or a closing one.
            allowed = dict.fromkeys([OPENING_QUOTE, CLOSING_QUOTE], allowed[QUOTE]) | allowed
        steered = replace(
            self,
            user_lexicon={**self.user_lexicon, **allowed},
            user_lemmas={**self.user_lemmas, **self._lemmas_by_state(lemmas or {})},
            whole_words=tuple(sorted({*self.whole_words, *entries})),
        )
        # These are slow to build, so the copy starts with ours.
        annotator = self._annotator.with_lemmas(steered.user_lemmas)
        vars(steered).update(decoder=self.decoder, _annotator=annotator, _segmenter=self._segmenter)
        return steered

    def evidence(self, word: str) -> Evidence:
        """What the model knows of a word before it looks at any sentence."""
        key = key_of(word)
        return evidence(self.decoder, key, self.user_lexicon.get(key))

    def most_frequent_tags(self, words: Sequence[str]) -> list[str]:
        """The baseline for one sentence: each word's commonest tag, or the commonest of all."""
        of_words, of_all = self._commonest_tags
        return [of_words.get(key, of_all) for key in keys_for(words, [len(words)]).packed]

    def has_seen(self, sentences: Iterable[Sequence[str]]) -> SeenFlags:
        """Which of these sentences the model learnt from, so that a score can warn of them."""
        return self.parameters.met.among(sentences)

    def describe(self) -> dict[str, Any]:
        """The facts that `tagger info` prints."""
        return {"name": self.name, "columns": list(self.columns), **describe(self.parameters)}

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write one file, atomically. A user's lexicon is not part of it.

        Without `overwrite`, it replaces no file but another model.
        """
        check_model_output(path, overwrite=overwrite)
        archive.write(self.parameters, path)

    @property
    def tags(self) -> tuple[str, ...]:
        return self.parameters.labels.tags

    @property
    def tagset(self) -> str | None:
        return self.parameters.tagset

    @property
    def tag_column(self) -> str:
        """Which of CoNLL-U's columns `tag` is: "upos" or "xpos"."""
        return self.parameters.labels.tag_column

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of "lemma", "upos", "xpos" and "feats" that it can fill."""
        return self._annotator.columns

    @cached_property
    def vocabulary(self) -> Mapping[str, int]:
        """How often each word was labelled in the gold corpus."""
        counts = self.parameters.gold_frequencies.astype(int)
        known = counts.nonzero()[0]
        words = pack(self.parameters.lexicon.words).take(known)
        return MappingProxyType(dict(zip(words, counts[known].tolist(), strict=True)))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return self._new_tokenizer()

    def _new_tokenizer(self, tables: TokenizerTables | None = None) -> Tokenizer:
        return Tokenizer(
            self.parameters.conventions,
            self.vocabulary,
            segment=self._segmenter,
            whole_words=self.whole_words,
            tables=tables,
        )

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.parameters, self.pruning)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two taggers only if they tag alike."""
        metadata, arrays = version3.contents(self.parameters)
        added = sorted(self.user_lexicon.items()), sorted(self.user_lemmas.items())
        digest = sha256(repr((metadata, self.pruning, added, self.whole_words)).encode())
        for array in arrays.values():
            digest.update(array.data)
        return digest.hexdigest()

    @cached_property
    def _annotator(self) -> Annotator:
        return self._new_annotator()

    def _new_annotator(self, tables: FindTables | None = None) -> Annotator:
        annotator = Annotator(self.parameters.labels.columns, self.parameters.morphology, tables)
        return annotator.with_lemmas(self.user_lemmas)

    @cached_property
    def finder(self) -> "Finder":
        from tagger.api.finding import Finder  # Tagging need not load the parser of patterns.

        return Finder(self.parameters, self.columns, self.tokenizer, self.name)

    @cached_property
    def _segmenter(self) -> Segmenter | None:
        return Segmenter(self.parameters.segmenter) if self.parameters.segmenter else None

    @cached_property
    def _plain(self) -> "PlainModel":
        from tagger.model.plain import PlainModel  # Tagging need not load the general HMM.

        return PlainModel(self.parameters)

    @cached_property
    def _commonest_tags(self) -> tuple[dict[str, str], str]:
        return commonest_tags(self.parameters)

    def _decode_one(
        self,
        words: list[str],
        fixed: Sequence[Constraint | None] | None,
        detail: Detail = Detail.PATH,
    ) -> Decoding:
        allowed = None
        if fixed is not None:
            if isinstance(fixed, str | Mapping) or len(fixed) != len(words):
                problem = f"`fixed` must list a tag, tags or None for each of {len(words)} words"
                raise TaggerError(problem)
            allowed = {i: self._allowed(tags) for i, tags in enumerate(fixed) if tags is not None}
        return self.decoder.decode(words, (len(words),), allowed, self.user_lexicon, detail)

    def _tag_split(self, split: Sentences, confidence: bool) -> list[list[Token]]:
        decoding = self.decode(split.keys, split.lengths, confidence=confidence)
        return tokens_of(split, decoding, self._annotator)

    def _tagged_text(self, text: str, sentences: list[list[Token]]) -> TaggedText:
        tagged = TaggedText(sentences)
        tagged.text = text
        tagged.language, tagged.vocabulary = self.parameters.language, self.vocabulary
        return tagged

    def _lemmas_by_state(self, lemmas: Mapping[str, Lemma]) -> dict[tuple[str, int], str]:
        if lemmas:
            self.require_columns(["lemma"])
        by_state: dict[tuple[str, int], str] = {}
        for word, entry in lemmas.items():
            by_tag = dict.fromkeys(self.tags, entry) if isinstance(entry, str) else entry
            for tag, lemma in by_tag.items():
                by_state |= {(key_of(word), state): lemma for state in self._allowed(tag)}
        return by_state

    def _allowed(self, constraint: Constraint) -> Allowed:
        tags = {constraint} if isinstance(constraint, str) else set(constraint)
        if not tags:
            raise TaggerError("a word needs at least one allowed tag; give None to leave it free")
        if unknown := tags.difference(self.tags):
            raise TaggerError(
                f"the model {self.name} has no tag {min(map(repr, unknown))}; "
                "`tagger info` or its `tags` lists those it has"
            )
        return self.parameters.labels.states_of(tags)

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached properties, which another process derives for itself."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def __repr__(self) -> str:
        return f"<Tagger {self.name}: {len(self.tags)} tags, {len(self.vocabulary):,} words>"
