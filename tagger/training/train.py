"""Training: an HMM, a tokeniser and a morphology, each from the sources that may teach it."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from tagger.api import Tagger
from tagger.api.spans import marks_spans
from tagger.corpora.corpus import as_corpus
from tagger.corpora.dictionary import DictionaryRow, as_dictionary
from tagger.model.parameters import Parameters
from tagger.model.seen import SentenceHashes, lowest_hashes, sentence_hashes
from tagger.model.settings import (
    CORRECTED,
    LARGE,
    QUICK,
    QUICK_CORRECTED,
    TEXTBOOK,
    VANISHING_K,
    DecoderSettings,
    Smoothing,
)
from tagger.morphology.training import learn_morphology
from tagger.system.errors import TaggerError
from tagger.text.conventions import Conventions
from tagger.text.learning import learn_conventions
from tagger.text.lists import WordLists
from tagger.text.privacy import without_secrets
from tagger.training.correction import LEAST_TOKENS
from tagger.training.counts import UNTAGGED
from tagger.training.estimation import Plan, estimate
from tagger.training.features import OF_WORDS
from tagger.training.mending import EVERY_WORD, mended
from tagger.training.mixture import Mixture
from tagger.training.partial import best_states
from tagger.training.segmenter import learn_segmenter
from tagger.training.sources import Source, Teaches, joined, sources_of, teaching

MEMBERS = {"counts": 0, "fast": 1, "accurate": 8}  # with sub-states
CORRECTED_MEMBERS = 6  # Beside a correction, more add nothing on development data.
# With silver text, members × tokens stays under this. Past it, a member adds little but its cost.
MEMBER_TOKENS = 4_000_000
MANY_TOKENS = 2_000_000  # from which the decoder takes its boldest short cuts
MANY_TAGS = 100  # from which it takes none
SMOOTHINGS = ("spelling", "add-k", "none")


@dataclass(frozen=True)
class TrainingOptions:
    preset: str = "accurate"
    seed: int = 0
    smoothing: str = "spelling"
    k: float = 1.0
    progress: bool = False

    def __post_init__(self) -> None:
        preset, seed, smoothing, k = self.preset, self.seed, self.smoothing, self.k
        if preset not in MEMBERS:
            raise TaggerError(f"unknown preset {preset!r}; choose from {', '.join(MEMBERS)}")
        if smoothing not in SMOOTHINGS:
            choices = ", ".join(SMOOTHINGS)
            raise TaggerError(f"unknown smoothing {smoothing!r}; choose from {choices}")
        if not (isinstance(k, Real) and VANISHING_K <= k <= 1 / VANISHING_K):
            cure = "give a value from 1e-9 to 1e9, or the smoothing `none` for 0"
            raise TaggerError(f"k is {k}; {cure}")
        if not isinstance(seed, Integral) or seed < 0:
            raise TaggerError(f"the seed is {seed!r}; give a whole number from 0 up")


def train(
    sentences: Iterable[Any],
    *,
    silver: Iterable[Any] | None = None,
    dictionary: Any = None,
    preset: str = "accurate",
    seed: int = 0,
    smoothing: str = "spelling",
    k: float = 1.0,
    progress: bool = False,
) -> Tagger:
    """A tagger from (words, tags) pairs or lists of (word, tag). A tag of None is left open.

    `silver` is more of the same, tagged by another model. It weighs less, and has no say in the
    tagset, the lemmas or which words are known. `dictionary` gives lemmas: it is a path, or a list
    of paths or of (word, lemma, tag).

    The smoothings "add-k" and "none" give the textbook's model, which has no sub-states.
    """
    options = TrainingOptions(preset, seed, smoothing, k, progress)
    corpus = as_corpus(sentences)
    sources = sources_of(corpus, None if silver is None else as_corpus(silver))
    return Tagger(train_on(sources, options, as_dictionary(dictionary, corpus)))


def train_on(
    sources: Sequence[Source],
    options: TrainingOptions,
    dictionary: Sequence[DictionaryRow] = (),
    lists: WordLists | None = None,
) -> Parameters:
    """The first source is the gold one. `lists` are the language's own, for the tokeniser."""
    gold, seed = sources[0].corpus, int(options.seed)
    segmented = teaching(sources, Teaches.WORD_BOUNDARIES)
    if len(teaching(sources, Teaches.TAGS)) > 1:
        # These conventions are never stored, so they may know every word.
        draft = _conventions(segmented, dictionary, lists, EVERY_WORD)
        others = [replace(each, corpus=mended(each.corpus, gold, draft)) for each in sources[1:]]
        sources = [sources[0], *others]
    tagged = teaching(sources, Teaches.TAGS)
    mixture = Mixture.of(tagged)
    parameters = estimate(mixture, _plan(mixture, options), seed, options.progress)
    history, gold_tokens = _history(sources, mixture, options), mixture.gold
    del mixture  # With much silver text, the next stages need the room.

    # The privacy rule has chosen the lexicon's words, and the other parts may keep only those.
    storable = frozenset(parameters.lexicon.words)
    conventions = _conventions(segmented, dictionary, lists, storable)
    segmenter = None
    if conventions.is_unspaced:
        segmenter = learn_segmenter(segmented, seed, options.progress)

    morphology = learn_morphology(
        gold,
        parameters.labels.columns,
        joined(tagged[1:]),
        dictionary=dictionary,
        storable=storable,
        states=best_states(gold_tokens, parameters) if UNTAGGED in gold_tokens.states else None,
        seed=seed,
    )
    return replace(
        parameters,
        tagset=gold.tagset,
        conventions=conventions,
        segmenter=segmenter,
        morphology=morphology,
        history=history,
        met=_sentences_met(sources, storable),
    )


def _conventions(
    sources: Sequence[Source],
    dictionary: Sequence[DictionaryRow],
    lists: WordLists | None,
    storable: Container[str],
) -> Conventions:
    gold, more = sources[0].corpus, joined(sources[1:])
    return learn_conventions(
        [sentence.words for sentence in gold],
        gold.written,
        tags=[sentence.tags for sentence in gold],
        silver=[sentence.words for sentence in more or ()],
        silver_written=more.written if more else None,
        silver_tags=[sentence.tags for sentence in more or ()],
        storable=storable,
        dictionary=[(row.word, row.tag) for row in dictionary],
        lists=lists,
    )


def _plan(mixture: Mixture, options: TrainingOptions) -> Plan:
    if options.smoothing != "spelling":
        k = float(options.k) if options.smoothing == "add-k" else VANISHING_K
        return Plan(Smoothing(add_k=k), TEXTBOOK, 0, ())
    tagged = mixture.tagged_tokens
    members = MEMBERS[options.preset]
    if mixture.silver_tokens:
        members = min(members, max(1, MEMBER_TOKENS // tagged))
    if options.preset == "counts" or tagged < LEAST_TOKENS:
        return Plan(Smoothing(), DecoderSettings(), members, ())
    # A word says little about its chunk, and its counts are spread thin over a large tagset. In
    # both cases, short cuts cost more accuracy than they usually do.
    tags = mixture.tokens.labels.tags
    is_hard = marks_spans(tags) or len(tags) >= MANY_TAGS
    if options.preset == "fast":
        return Plan(Smoothing(), DecoderSettings() if is_hard else QUICK, members, ())
    if is_hard:
        return Plan(Smoothing(), CORRECTED, members, OF_WORDS)
    settings = LARGE if tagged >= MANY_TOKENS else QUICK_CORRECTED
    return Plan(Smoothing(), settings, min(members, CORRECTED_MEMBERS), OF_WORDS)


def _history(
    sources: Sequence[Source], mixture: Mixture, options: TrainingOptions
) -> dict[str, Any]:
    gold, *silver = teaching(sources, Teaches.TAGS)
    smoothing = options.smoothing
    history = {
        "preset": options.preset if smoothing == "spelling" else "counts",
        "smoothing": f"add-k, k = {options.k:g}" if smoothing == "add-k" else smoothing,
        "seed": int(options.seed),
        "trained_on": list(gold.corpus.sources),
        "sentences": mixture.gold_sentences,
        "tokens": len(mixture.gold.words),
        "refined": [],
    }
    if silver:
        names = [name for source in silver for name in source.corpus.sources]
        history |= {"silver": names, "silver_tokens": mixture.silver_tokens}
    return history


def _sentences_met(sources: Sequence[Source], stored: frozenset[str]) -> SentenceHashes:
    """No person labelled any but the gold sentences, so `update` may still correct the others."""
    gold = (sentence.words for sentence in sources[0].corpus)
    others = (sentence.words for source in sources[1:] for sentence in source.corpus)
    return SentenceHashes(
        labeled=np.unique(sentence_hashes(without_secrets(gold, stored))),
        unlabeled=lowest_hashes(sentence_hashes(without_secrets(others))),
    )
