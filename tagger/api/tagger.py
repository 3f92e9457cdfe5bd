"""The tagger: a trained model and the ways to ask it."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, chain, islice, pairwise
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.api.description import describe, evidence, most_frequent_tags
from tagger.api.results import Decoding, Evidence, TaggedText, Token, tokens_of
from tagger.api.texts import groups_of, split_together
from tagger.compiled import Floats, Ints
from tagger.errors import TaggerError
from tagger.formats.tagsets import conllu_tagset
from tagger.lattice.arrays import Lattice
from tagger.lattice.viterbi import n_best, viterbi
from tagger.model.decoder import Allowed, Batch, Decoder
from tagger.model.parameters import Parameters
from tagger.model.seen import Seen, seen_among
from tagger.model.settings import Pruning
from tagger.model.words import Words
from tagger.modelfile import archive
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, key_of
from tagger.text.packed import Packed, pack
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer
from tagger.words.hashing import FOLDED, find_all, number_distinct

Constraint = str | Collection[str]
BATCH_TOKENS = 150_000


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    """A trained model. It never changes, so threads can share it."""

    parameters: Parameters
    name: str = "unsaved"
    pruning: Pruning = field(default_factory=Pruning)
    user_lexicon: Mapping[str, Allowed] = field(default_factory=dict)

    def tag(
        self, words: Iterable[str], fixed: Sequence[Constraint | None] | None = None
    ) -> list[tuple[str, str]]:
        """(word, tag) pairs for one sentence. `fixed` has each word's allowed tags, or None."""
        words = _as_sentence(words)
        tags = self.decode(words, [len(words)], fixed=_by_place(fixed, words)).tags
        return list(zip(words, tags, strict=True))

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        """Like `tag` for each sentence, and many times faster."""
        tagged: list[list[tuple[str, str]]] = []
        # The more tags a word may take, the more memory a token needs.
        size = max(BATCH_TOKENS * Pruning.most // self.decoder.pruning.most, BATCH_TOKENS // 100)
        for tokens, lengths in _batches(sentences, size):
            batch = self._prepare(tokens, lengths, None)
            steps = self.decoder.weigh(batch, with_gamma=False).steps
            tags = batch.lattice.tags[_best_nodes(batch.lattice, steps)]
            pairs = self._pairs(batch.words, tags)
            tagged += [pairs[a:b].tolist() for a, b in pairwise(accumulate(lengths, initial=0))]
        return tagged

    def tag_tokens(
        self, words: Iterable[str], fixed: Sequence[Constraint | None] | None = None
    ) -> list[Token]:
        """One sentence with confidences and alternatives. Offsets count as if joined by spaces."""
        words = _as_sentence(words)
        decoding = self.decode(words, [len(words)], fixed=_by_place(fixed, words), confidence=True)
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))
        ends = [start - 1 for start in starts[1:]]
        return tokens_of(Sentences(words, words, starts[:-1], ends, [len(words)]), decoding)[0]

    def tag_text(self, text: str, *, confidence: bool = False) -> TaggedText:
        """Split running text as the model's corpus does, and tag it."""
        if not isinstance(text, str):
            raise TypeError("tag_text takes one string; for a list of words use tag")
        tagged = TaggedText()
        step = 2 * BATCH_TOKENS
        chunks = (text[start : start + step] for start in range(0, len(text), step))
        for split in (
            self.tokenizer.stream(chunks) if len(text) > step else [self.tokenizer.split(text)]
        ):
            decoding = self.decode(split.keys, split.lengths, confidence=confidence)
            tagged += tokens_of(split, decoding)
        return tagged

    def tag_texts(
        self, records: Iterable[str], *, confidence: bool = False
    ) -> Iterator[TaggedText]:
        """Lazily, one result of `tag_text` for each record. It reads ahead to tag many at once."""
        if isinstance(records, str):
            raise TypeError("tag_texts takes many strings; for one string use tag_text")
        return chain.from_iterable(self._tag_together(g, confidence) for g in groups_of(records))

    def decode(
        self,
        keys: Sequence[str],
        lengths: Sequence[int],
        *,
        fixed: Mapping[int, Constraint] | None = None,
        confidence: bool = False,
    ) -> Decoding:
        """Tag sentences laid end to end. `fixed` gives the allowed tags of tokens, by place.

        Forward-backward sums out each member's sub-states; Viterbi then runs over tags alone.
        """
        batch = self._prepare(keys, lengths, fixed)
        lattice, words, lexicon = batch.lattice, batch.words, self.parameters.lexicon
        gamma, steps = self.decoder.weigh(batch, with_gamma=confidence)
        path = _best_nodes(lattice, steps)
        if confidence:
            gamma = self.decoder.calibrated(gamma, lattice)

        met = batch.places >= 0
        known = met & (lexicon.frequencies[batch.places] > 0)
        met |= find_all(lexicon.by_folded.table, words.spellings.classes[:, FOLDED]) >= 0
        return Decoding(
            self._tag_objects[lattice.tags[path]].tolist(),
            lattice.tags[path],
            known[words.written],
            met[words.ids],
            gamma[path] if confidence else None,
            self.tags,
            lattice,
            gamma,
        )

    def annotate(
        self, sentences: Sentences, decoding: Decoding, names: Iterable[str]
    ) -> dict[str, Packed]:
        """A value for each decoded word under each of these `columns`."""
        if missing := set(names) - set(self.columns):
            raise TaggerError(
                f"the model {self.name} has no {min(missing)}, only {', '.join(self.columns)}; "
                "train one on a corpus that has that column"
            )
        return dict.fromkeys(names, pack(decoding.tags))

    def n_best(
        self, words: Iterable[str], n: int, fixed: Sequence[Constraint | None] | None = None
    ) -> list[tuple[list[str], float]]:
        """Up to n tag sequences for one sentence, best first, with their probabilities."""
        if n < 1:
            raise TaggerError(f"cannot list {n} best sequences: ask for at least 1")
        words = _as_sentence(words)
        batch = self._prepare(words, [len(words)], _by_place(fixed, words))
        lattice, steps = batch.lattice, self.decoder.tempered(self.decoder.weigh(batch).steps)
        return [
            (self._tag_objects[lattice.tags[nodes[1:-1]]].tolist(), probability)
            for nodes, probability in n_best(lattice, steps, n)
        ]

    def with_lexicon(self, entries: Mapping[str, Constraint]) -> "Tagger":
        """The same model, but each of these words takes one of its listed tags."""
        added = {key_of(word): self._allowed(tags) for word, tags in entries.items()}
        if QUOTE in added:
            added = dict.fromkeys([OPENING_QUOTE, CLOSING_QUOTE], added[QUOTE]) | added
        steered = replace(self, user_lexicon={**self.user_lexicon, **added})
        vars(steered)["decoder"] = self.decoder  # It is slow to build, and the same.
        return steered

    def evidence(self, word: str) -> Evidence:
        key = key_of(word)
        return evidence(self.parameters, self.decoder, key, self.user_lexicon.get(key))

    def most_frequent_tags(self, words: Sequence[str]) -> list[str]:
        """The baseline: each word's commonest tag, or the commonest of all if it is unknown."""
        return most_frequent_tags(self.parameters, words)

    def has_seen(self, sentences: Iterable[Sequence[str]]) -> Seen:
        parameters = self.parameters
        return seen_among(sentences, parameters.labeled_sentences, parameters.unlabeled_sentences)

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, **describe(self.parameters)}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, atomically. A user's lexicon is not part of it."""
        archive.write(self.parameters, path)

    @property
    def tags(self) -> tuple[str, ...]:
        return self.parameters.tags

    @property
    def tagset(self) -> str | None:
        return self.parameters.tagset

    @property
    def tag_column(self) -> str:
        """Which of CoNLL-U's columns `tag` is: "upos" or "xpos"."""
        return conllu_tagset(self.tagset, self.tags)

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of "lemma", "upos", "xpos" and "feats" that it can fill."""
        return (self.tag_column,)

    @cached_property
    def vocabulary(self) -> Mapping[str, int]:
        """How often each word was labelled."""
        lexicon = self.parameters.lexicon
        counts = zip(lexicon.words, lexicon.frequencies.astype(int).tolist(), strict=True)
        return MappingProxyType({word: count for word, count in counts if count})

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.parameters.conventions, self.vocabulary)

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.parameters, self.pruning)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two taggers only if they tag alike."""
        digest = sha256(repr((self.pruning, sorted(self.user_lexicon.items()))).encode())
        for array in archive.arrays_of(self.parameters).values():
            digest.update(array.tobytes())
        return digest.hexdigest()

    @cached_property
    def _tag_objects(self) -> NDArray[np.object_]:
        return np.array(self.tags, dtype=object)

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        return {tag: number for number, tag in enumerate(self.tags)}

    def _prepare(
        self, keys: Sequence[str], lengths: Sequence[int], fixed: Mapping[int, Constraint] | None
    ) -> Batch:
        allowed = {place: self._allowed(tags) for place, tags in (fixed or {}).items()}
        return self.decoder.prepare(keys, np.array(lengths, np.int64), allowed, self.user_lexicon)

    def _tag_together(self, records: list[str], confidence: bool) -> list[TaggedText]:
        if len(records) == 1:
            return [self.tag_text(records[0], confidence=confidence)]
        split, counts = split_together(self.tokenizer, records)
        decoding = self.decode(split.keys, split.lengths, confidence=confidence)
        sentences = iter(tokens_of(split, decoding))
        return [TaggedText(islice(sentences, count)) for count in counts]

    def _pairs(self, words: Words, tags: Ints) -> NDArray[np.object_]:
        """Equal pairs are one tuple: making one for each token takes as long as tagging it."""
        numbers, firsts = number_distinct(words.spelling_ids * len(self.tags) + tags)
        spelled = map(words.spelled.__getitem__, words.spelling_ids[firsts].tolist())
        distinct = zip(spelled, self._tag_objects[tags[firsts]].tolist(), strict=True)
        return np.fromiter(distinct, object, len(firsts)).take(numbers)

    def _allowed(self, constraint: Constraint) -> Allowed:
        tags = {constraint} if isinstance(constraint, str) else set(constraint)
        if not tags:
            raise TaggerError("a word needs at least one allowed tag; give None to leave it free")
        if unknown := tags - self._tag_ids.keys():
            raise TaggerError(
                f"the model {self.name} has no tag {min(map(repr, unknown))}; "
                "`tagger info` or its `tags` lists those it has"
            )
        return tuple(sorted(map(self._tag_ids.__getitem__, tags)))

    def __getstate__(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def __repr__(self) -> str:
        return f"<Tagger {self.name}: {len(self.tags)} tags, {len(self.vocabulary):,} words>"


def _as_sentence(words: Iterable[str]) -> list[str]:
    if isinstance(words, str | bytes):
        raise TypeError("a sentence is a list of words; for a string use tag_text")
    return words if type(words) is list else list(words)


def _batches(
    sentences: Iterable[Iterable[str]], size: int
) -> Iterator[tuple[list[str], list[int]]]:
    """Tokens laid end to end, and the length of each sentence."""
    tokens: list[str] = []
    lengths = []
    for sentence in sentences:
        words = sentence if type(sentence) is list else _as_sentence(sentence)
        tokens += words
        lengths.append(len(words))
        if len(tokens) >= size:
            yield tokens, lengths
            tokens, lengths = [], []
    if lengths:
        yield tokens, lengths


def _best_nodes(lattice: Lattice, steps: Floats) -> Ints:
    return np.delete(viterbi(lattice, steps), lattice.boundaries)


def _by_place(fixed: Sequence[Constraint | None] | None, words: list[str]) -> dict[int, Constraint]:
    if fixed is None:
        return {}
    if isinstance(fixed, str | Mapping) or len(fixed) != len(words):
        raise TaggerError(f"`fixed` must list a tag, tags or None for each of {len(words)} words")
    return {place: tags for place, tags in enumerate(fixed) if tags is not None}
