"""P(bundle | word, state, lemma): the lexicon's counts, smoothed by a guess from the spelling."""

from typing import Any

import numpy as np

from tagger.jit import Floats, Ints, stage
from tagger.morphology.forms import Record, hash_ending, hash_letters
from tagger.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.morphology.tables import END, Tables, bucket
from tagger.morphology.weights import add, add_scores, both, softmax

MOST_ANALYSES = 8  # of one word, for the chain to choose from
_LEAST_LEMMA_SHARE = 0.02  # of the best lemma's probability
_LEAST_SHARE = 0.01  # of the best analysis's probability
GUESS_WEIGHT = 1.5  # the guess counts as this many uses of the word
_MOST_RELATIVES = 12

# A word in one state, with its likeliest analyses, best first.
TOKEN = np.dtype(
    [
        ("key", "i8"),  # in the cache
        ("word", "i4"),  # hashes, for its neighbours' features
        ("ending", "i4"),
        ("state", "i4"),
        ("group", "i2"),
        ("count", "i2"),
        ("bundles", "i4", MOST_ANALYSES),
        ("scores", "f4", MOST_ANALYSES),  # log-probabilities
        ("lemmas", "i4", MOST_ANALYSES),
        ("homographs", "i4", MOST_ANALYSES),  # hashes of lemmas, if the lexicon has several
    ],
    align=True,
)


@stage
def choose_analyses(
    tables: Tables,
    weights: Any,
    work: Record,
    hidden: int,
    ids: Ints,
    probabilities: Floats,
    token: Record,
) -> None:
    """The best by P(lemma | word, state) · P(bundle | word, state, lemma).

    `work` has the lemmas. In training, one use of the entry `hidden` is left out.
    """
    _start_token(tables, work, token)
    is_single = hidden != END and tables.entries[hidden].count < 2
    best = 0.0
    for c in range(work.count):
        best = max(best, work.probabilities[c])
    for c in range(work.count):
        if work.probabilities[c] >= _LEAST_LEMMA_SHARE * best:
            lemma = work.candidates[c].form
            absent = hidden if is_single else END
            count = guess_bundles(tables, weights, work, lemma, absent, ids, probabilities)
            _add_counts(tables, work, lemma, hidden, ids, probabilities, count)
            homograph: Any = np.int32(lemma.folded) if work.is_known and work.count > 1 else 0
            for k in range(count):
                if probabilities[k] >= min(_LEAST_SHARE, 0.5 / count):
                    _offer(token, ids[k], c, homograph, work.probabilities[c] * probabilities[k])
    while token.count > 1 and token.scores[token.count - 1] < _LEAST_SHARE * token.scores[0]:
        token.count -= 1
    for k in range(token.count):
        token.scores[k] = np.log(token.scores[k])


@stage
def _start_token(tables: Tables, work: Record, token: Record) -> None:
    word, uses = work.word, 0.0
    e = bucket(tables.buckets, word.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        uses += entry.count * (entry.folded == word.folded)
    token.word = word.folded if uses >= 2 else word.shape
    token.ending = hash_ending(word, 2)
    token.state, token.group, token.count = work.state, tables.states[work.state].group, 0


@stage
def guess_bundles(
    tables: Tables,
    weights: Any,
    work: Record,
    lemma: Record,
    hidden: int,
    ids: Ints,
    probabilities: Floats,
) -> int:
    """List the state's bundles with their probabilities for a new word, and return how many."""
    count, b = 0, tables.states[work.state].first_bundle
    while b != END:
        ids[count], probabilities[count] = b, tables.bundles[b].prior
        count, b = count + 1, tables.bundles[b].next
    if count > 1:
        _describe(tables, work, lemma, hidden)
        add_scores(weights, tables.bundles, ids, probabilities, count, work.features)
    softmax(probabilities, count)
    return count


@stage
def _describe(tables: Tables, work: Record, lemma: Record, hidden: int) -> None:
    """In training, the entry `hidden` is the answer. A lemma of no letters is not known."""
    word, state, features = work.word, work.state, work.features
    stem = 0
    while stem < min(word.length, lemma.length) and word.lower[stem] == lemma.lower[stem]:
        stem += 1
    suffix = hash_letters(word, stem, word.length)
    edit = both(suffix, hash_letters(lemma, stem, lemma.length))

    features.count, features.whole = 0, 4
    add(features, state, 1, word.shape)
    add(features, state, 2, hash_ending(word, 2))
    add(features, state, 2, hash_ending(word, 3))
    add(features, state, 3, edit if lemma.length else 0)
    add(features, state, 4, min(word.length, 12))
    for n in range(1, min(word.length, 6) + 1):
        add(features, state, 5, hash_ending(word, n))
        add(features, -1, 5, hash_ending(word, n))
    for n in range(1, min(word.length, 4) + 1):
        add(features, state, 6, hash_letters(word, 0, n))
    if not lemma.length:
        return

    add(features, -1, 7, edit)
    add(features, state, 8, word.length - stem)
    for n in range(1, 5):
        add(features, state, 9, hash_ending(lemma, n))
        add(features, state, 10, hash_letters(word, stem, stem + n))
    add(features, state, 11, both(edit, hash_letters(word, stem - 1, stem)))
    for start in range(max(stem, word.length - 12), word.length - 1):
        for n in range(2, min(4, word.length - start) + 1):
            add(features, -1, 12, hash_letters(word, start, start + n))
        # Vowel harmony gives a suffix many spellings, which mostly share their consonants.
        if start + 2 < word.length:
            add(features, state, 14, both(word.lower[start], word.lower[start + 2]))

    # The lemma's other forms tell its gender or aspect, and this form's other uses tell more.
    first = features.count
    e = bucket(tables.buckets, lemma.folded).lemma
    for _ in range(_MOST_RELATIVES):
        if e == END:
            break
        entry = tables.entries[e]
        if e != hidden and tables.strings[entry.lemma].folded == lemma.folded:
            relation = 2 * (entry.folded == word.folded) + (entry.state == state)
            bundle = tables.bundles[entry.bundle]
            for j in range(bundle.size):
                add(features, -1 - relation, 13, bundle.attributes[j])
                _drop_repeat(features, first)
        e = entry.next_by_lemma


@stage
def _drop_repeat(features: Record, first: int) -> None:
    last = features.count - 1
    for f in range(first, last):
        if features.hashes[f] == features.hashes[last]:
            features.count = last


@stage
def _add_counts(
    tables: Tables, work: Record, lemma: Record, hidden: int, ids: Ints, guess: Floats, count: int
) -> None:
    """Turn the guess into (uses with the bundle + α · guess) / (uses + α), less one of `hidden`."""
    word, total = work.word, GUESS_WEIGHT
    e = bucket(tables.buckets, word.folded).word
    while e != END:
        entry = tables.entries[e]
        uses, e = entry.count - (e == hidden), entry.next_by_word
        if entry.folded != word.folded or entry.state != work.state or entry.bundle == NO_BUNDLE:
            continue
        is_open = entry.lemma == NO_LEMMA or not lemma.length
        if is_open or tables.strings[entry.lemma].folded == lemma.folded:
            total += uses
            for k in range(count):
                if ids[k] == entry.bundle:
                    guess[k] += uses / GUESS_WEIGHT
    for k in range(count):
        guess[k] *= GUESS_WEIGHT / total


@stage
def _offer(token: Record, bundle: int, lemma: int, homograph: int, probability: float) -> None:
    """Keep the analysis if it is among the best. Of those alike to the chain, one is kept."""
    k = 0
    while k < token.count and (token.bundles[k] != bundle or token.homographs[k] != homograph):
        k += 1
    if k == token.count and k < MOST_ANALYSES:
        token.count += 1
    else:
        k = min(k, MOST_ANALYSES - 1)
        if probability <= token.scores[k]:
            return
    while k and token.scores[k - 1] < probability:
        token.bundles[k], token.scores[k] = token.bundles[k - 1], token.scores[k - 1]
        token.lemmas[k], token.homographs[k] = token.lemmas[k - 1], token.homographs[k - 1]
        k -= 1
    token.bundles[k], token.scores[k] = bundle, probability
    token.lemmas[k], token.homographs[k] = lemma, homograph
