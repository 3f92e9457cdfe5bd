"""P(bundle | word, state, lemma): the lexicon's counts, smoothed by a guess from the spelling.

In training, one use of the entry `left_out` is hidden from all of this. Otherwise that is END.
"""

from typing import Any

import numpy as np

from tagger.jit import Floats, Ints, inlined, int64, stage, uint32
from tagger.morphology.forms import Struct, hash_ending, hash_letters, struct
from tagger.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.morphology.tables import END, Tables, bucket
from tagger.morphology.weights import add, add_scores, hash_pair
from tagger.words.loglinear import softmax

MOST_ANALYSES = 8  # of one word, for the chain to choose from
_LEAST_LEMMA_SHARE, _CLOSE_SHARE = 0.02, 0.3  # of the best lemma's probability
_LEAST_SHARE = 0.01  # of the best analysis's probability
_GUESS_WEIGHT = 1.5  # α: the guess counts as this many uses of the word
_MOST_RELATIVES = 12

_ANY_STATE = -1
_SHAPE, _SHORT_ENDING, _EDIT, _LENGTH, _ENDING, _BEGINNING, _SHARED_EDIT = range(1, 8)  # templates
_SUFFIX_LENGTH, _LEMMA_ENDING, _SUFFIX_START, _EDIT_AND_STEM, _SUFFIX_PIECE = range(8, 13)
_RELATIVE_ATTRIBUTE, _SUFFIX_CONSONANTS = range(13, 15)

# A word in one state, with its likeliest analyses, best first.
TOKEN = struct(
    word="i4",  # hashes, for its neighbours' features
    ending="i4",
    state="i4",
    group="i2",
    count="i2",
    bundles=("i4", MOST_ANALYSES),
    scores=("f4", MOST_ANALYSES),  # log-probabilities
    lemmas=("i4", MOST_ANALYSES),
    homographs=("i4", MOST_ANALYSES),  # hashes of the lemmas, if the lexicon has several; else 0
)


@inlined
def choose_analyses(
    tables: Tables,
    weights: Any,
    work: Struct,
    left_out: int,
    ids: Ints,
    probabilities: Floats,
    token: Struct,
) -> None:
    """Give `token` the best by P(lemma | word, state) · P(bundle | word, state, lemma).

    `work` has the lemmas. `ids` and `probabilities` are scratch, with room for every bundle.
    """
    _start_token(tables, work, token)
    is_only_use = left_out != END and tables.entries[left_out].count < 2
    absent = left_out if is_only_use else END
    # Where `rank_for_bundle` will choose the lemma afresh, only close rivals need a guess here.
    is_reranked = tables.uses_real_words and not work.is_known
    least_share = _CLOSE_SHARE if is_reranked else _LEAST_LEMMA_SHARE
    best = 0.0
    for c in range(work.count):
        best = max(best, work.probabilities[c])
    for c in range(work.count):
        if work.probabilities[c] >= least_share * best:
            lemma = work.candidates[c].form
            count = guess_bundles(tables, weights, work, lemma, absent, ids, probabilities)
            _add_counts(tables, work, lemma, left_out, ids, probabilities, count)
            homograph = int64(np.int32(lemma.folded)) if work.is_known and work.count > 1 else 0
            for k in range(count):
                if probabilities[k] >= min(_LEAST_SHARE, 0.5 / count):
                    _offer(token, ids[k], c, homograph, work.probabilities[c] * probabilities[k])
    while token.count > 1 and token.scores[token.count - 1] < _LEAST_SHARE * token.scores[0]:
        token.count -= 1
    for k in range(token.count):
        token.scores[k] = np.log(token.scores[k])


@stage
def _start_token(tables: Tables, work: Struct, token: Struct) -> None:
    """To its neighbours, a word that the lexicon has once or never is just its shape."""
    word, uses = work.word, 0.0
    e = bucket(tables, word.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        if entry.folded == word.folded:
            uses += entry.count
    token.word = word.folded if uses >= 2 else word.shape
    token.ending = hash_ending(word, 2)
    token.state, token.group, token.count = work.state, work.group, 0


@inlined
def guess_bundles(
    tables: Tables,
    weights: Any,
    work: Struct,
    lemma: Struct,
    absent: int,
    ids: Ints,
    probabilities: Floats,
) -> int:
    """List the state's bundles with their probabilities for a new word, and return how many.

    The entry `absent` is not used as evidence. A lemma of no letters is one that is not known.
    """
    state = tables.states[work.state]
    count: int = state.stop - state.start
    for k in range(count):
        ids[k] = bundle = tables.by_state[uint32(state.start + k)]
        probabilities[k] = tables.bundles[bundle].prior
    if count > 1:
        _describe_spelling(work, lemma)
        if lemma.length:
            _describe_relatives(tables, work, lemma, absent)
        add_scores(weights, tables.bundles, ids, probabilities, count, work.features)
    softmax(probabilities, count)
    return count


@stage
def _describe_spelling(work: Struct, lemma: Struct) -> None:
    """The stem is the beginning that the word shares with its lemma, and the suffix the rest."""
    word, state, features = work.word, work.state, work.features
    stem = 0
    while stem < min(word.length, lemma.length) and word.lower[stem] == lemma.lower[stem]:
        stem += 1
    suffix = hash_letters(word, stem, word.length)
    edit = hash_pair(suffix, hash_letters(lemma, stem, lemma.length))

    features.count, features.whole = 0, 4
    add(features, state, _SHAPE, word.shape)
    add(features, state, _SHORT_ENDING, hash_ending(word, 2))
    add(features, state, _SHORT_ENDING, hash_ending(word, 3))
    add(features, state, _EDIT, edit if lemma.length else 0)
    add(features, state, _LENGTH, min(word.length, 12))
    for n in range(1, min(word.length, 6) + 1):
        ending = hash_ending(word, n)
        add(features, state, _ENDING, ending)
        add(features, _ANY_STATE, _ENDING, ending)
    for n in range(1, min(word.length, 4) + 1):
        add(features, state, _BEGINNING, hash_letters(word, 0, n))
    if not lemma.length:
        return

    add(features, _ANY_STATE, _SHARED_EDIT, edit)
    add(features, state, _SUFFIX_LENGTH, word.length - stem)
    for n in range(1, 5):
        add(features, state, _LEMMA_ENDING, hash_ending(lemma, n))
        add(features, state, _SUFFIX_START, hash_letters(word, stem, stem + n))
    add(features, state, _EDIT_AND_STEM, hash_pair(edit, hash_letters(word, stem - 1, stem)))
    for start in range(max(stem, word.length - 12), word.length - 1):
        for n in range(2, min(4, word.length - start) + 1):
            add(features, _ANY_STATE, _SUFFIX_PIECE, hash_letters(word, start, start + n))
        # Vowel harmony gives a suffix many spellings, which mostly share their consonants.
        if start + 2 < word.length:
            consonants = hash_pair(word.lower[start], word.lower[start + 2])
            add(features, state, _SUFFIX_CONSONANTS, consonants)


@stage
def _describe_relatives(tables: Tables, work: Struct, lemma: Struct, absent: int) -> None:
    """The lemma's other forms tell its gender or aspect, and this form's other uses tell more."""
    features, first = work.features, work.features.count
    e = bucket(tables, lemma.folded).lemma
    for _ in range(_MOST_RELATIVES):
        if e == END:
            break
        entry = tables.entries[e]
        if e != absent and tables.strings[entry.lemma].folded == lemma.folded:
            relation = 2 * (entry.folded == work.word.folded) + (entry.state == work.state)
            bundle = tables.bundles[entry.bundle]
            for j in range(bundle.size):
                add(features, _ANY_STATE - relation, _RELATIVE_ATTRIBUTE, bundle.attributes[j])
                _drop_last_if_repeated(features, first)
        e = entry.next_by_lemma


@stage
def _drop_last_if_repeated(features: Struct, first: int) -> None:
    last = features.count - 1
    for f in range(first, last):
        if features.hashes[f] == features.hashes[last]:
            features.count = last


@stage
def _add_counts(
    tables: Tables, work: Struct, lemma: Struct, left_out: int, ids: Ints, guess: Floats, count: int
) -> None:
    """Turn the guess into (the word's uses with the bundle + α · guess) / (its uses + α)."""
    word, total = work.word, _GUESS_WEIGHT
    e = bucket(tables, word.folded).word
    while e != END:
        entry = tables.entries[e]
        uses, e = entry.count - (e == left_out), entry.next_by_word
        if entry.folded != word.folded or entry.state != work.state or entry.bundle == NO_BUNDLE:
            continue
        fits_any_lemma = entry.lemma == NO_LEMMA or not lemma.length
        if fits_any_lemma or tables.strings[entry.lemma].folded == lemma.folded:
            total += uses
            for k in range(count):
                if ids[k] == entry.bundle:
                    guess[k] += uses / _GUESS_WEIGHT
    for k in range(count):
        guess[k] *= _GUESS_WEIGHT / total


@stage
def _offer(token: Struct, bundle: int, lemma: int, homograph: int, probability: float) -> None:
    """Insert the analysis among the token's best, in order.

    Of analyses with the same bundle and homograph, which the chain cannot tell apart, keep the
    likeliest.
    """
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
