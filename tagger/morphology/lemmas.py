"""P(lemma | word, state).

A word that the corpus had in this state gets the lemmas that it had there. For any other, a
log-linear model ranks the candidates: by the letters around the edit, by what the dictionary says,
and by whether the result is a lemma or a word that the lexicon has.
"""

from typing import Any

import numpy as np

from tagger.jit import inlined, int64, stage
from tagger.jit.hashing import SEED
from tagger.morphology.candidates import known_lemmas, propose_lemmas
from tagger.morphology.dictionary import FITTING, FITTING_BUT_FOR_ACCENTS, FITTING_PART, UNLISTED
from tagger.morphology.forms import LOWER, Struct, hash_ending, hash_letters
from tagger.morphology.tables import END, LONGEST_ENDING, PROPN, Tables, bucket, ending_slot
from tagger.morphology.weights import add, hash_pair, magnitude, total_weight
from tagger.morphology.work import MOST_RELATIVES, is_own_entry
from tagger.words.loglinear import softmax

# The prior's log-odds for a lemma of a fitting row, and for one of a row that only nearly fits.
_TRUST, _TRUST_IN_A_LIKENESS = 2.5, 2.0
_USES_WEIGHT, _RARITY_WEIGHT = 0.6, 0.3
_LIKENESSES = (FITTING_PART, FITTING_BUT_FOR_ACCENTS)
_HOPELESS = 0.002  # No bundle can rescue a lemma that is less likely.

_ANY_STATE = -99
# The templates. EVIDENCE is how many lemmas took the edit, and RELATIVES are the lemma's entries.
_EDIT, _LETTERS_CUT, _LEMMA_LENGTH, _INNER_EDIT, _EDIT_AND_STEM, _LEMMA_ENDING = range(1, 7)
_ADDED_AND_CUT, _ADDED_AND_JOIN, _WORD_ENDING, _CASING, _GROUP_CASING = range(7, 12)
_CASING_AND_ENDING, _RELATIVE_GROUP, _RELATIVES, _RELATIVES_AND_CHANGE = range(12, 16)
_RELATIVES_AND_LENGTH, _OWN_LEMMA, _OWN_LEMMA_AND_CHANGE, _STATE_AS_WORD = range(16, 20)
_USES_AS_WORD, _SUPPORT, _EVIDENCE_AND_STEM, _EVIDENCE_AND_RELATIVES = range(20, 24)
_CASING_AND_RELATIVES, _EVIDENCE, _SHARED_ENDING, _LONGEST_SHARED_ENDING = range(24, 28)
_SHARED_ENDING_AND_ADDED, _EVIDENCE_AND_USES = range(28, 30)
_LISTING, _STANDING, _LISTING_AND_CASING, _REWRITE, _REWRITE_ROWS = range(30, 35)
_USES_IN_GROUP, _PART_LENGTH, _LONG_CUT, _LISTED_SPELLING, _BUNDLE_AND_CHANGE = range(35, 40)
_BUNDLE_AND_EDIT, _ATTRIBUTE_AND_CHANGE, _ATTRIBUTE_AND_EDIT, _ATTRIBUTE_AND_ENDING = range(40, 44)


@inlined
def find_lemmas(tables: Tables, weights: Any, work: Struct) -> None:
    """Fill in the candidates for `work.word`, at least one, and their probabilities."""
    known_lemmas(tables, work, END)
    if not work.count:
        propose_lemmas(tables, work)
        rank_lemmas(tables, weights, work)


@inlined
def rank_lemmas(tables: Tables, weights: Any, work: Struct) -> None:
    work.probabilities[0] = 0
    for c in range(work.count if work.count > 1 else 0):
        describe_lemma(tables, work, work.candidates[c])
        learnt = total_weight(weights, work.features, 0)
        work.probabilities[c] = learnt + _prior(tables, work, work.candidates[c])
    softmax(work.probabilities[:], work.count)


@stage
def _prior(tables: Tables, work: Struct, candidate: Struct) -> Any:
    """Log-odds for the dictionary's lemmas, which hold however small the corpus is.

    Of two lemmas, it favours the commoner word, and the rarer rewrite: a dictionary lists "leaves"
    under "leaf" on purpose, but under "leave" as it would any regular plural.
    """
    if candidate.listing != FITTING:
        return _TRUST_IN_A_LIKENESS if candidate.listing in _LIKENESSES else 0.0
    if work.group == PROPN:  # Many names look like a form of another, by chance.
        return _TRUST_IN_A_LIKENESS
    uses = _uses_in_group(tables, work, candidate.form)
    rarity = len(tables.dictionary_rows) / tables.rewrites[candidate.rewrite].rows
    odds = _USES_WEIGHT * np.log(uses + 0.5) + _RARITY_WEIGHT * np.log(rarity)
    return _TRUST + candidate.has_listed_spelling + odds


@inlined
def describe_lemma(tables: Tables, work: Struct, candidate: Struct) -> None:
    word, lemma, features = work.word, candidate.form, work.features
    is_cased = lemma.exact != lemma.folded
    casing = hash_pair(4 * word.shape + 2 * work.is_initial + is_cased, candidate.source)
    capitals = 2 * (word.shape != LOWER) + is_cased
    features.count = 0
    add(features, work.state, _CASING, casing)
    add(features, _given_group(work), _GROUP_CASING, casing)
    add(features, work.state, _CASING_AND_ENDING, hash_pair(capitals, hash_ending(lemma, 3)))
    if tables.uses_real_words:
        _describe_listing(tables, work, candidate, casing)
    if work.listing != FITTING:  # The letters say nothing about which of two true rows is meant.
        evidence = _describe_edit(work, candidate)
        _describe_ending(tables, work, candidate)
        _describe_relatives(tables, work, lemma, 2 * word.shape + is_cased, evidence)


@stage
def _describe_edit(work: Struct, candidate: Struct) -> int:
    """The edit and the letters around it. Give a number for how well the corpus supports it."""
    word, lemma, features, stem = work.word, candidate.form, work.features, candidate.stem_end
    state, group = work.state, _given_group(work)
    is_doubled = 0 < stem < word.length and word.lower[stem] == word.lower[stem - 1]
    cut, added = hash_letters(word, stem + is_doubled, word.length), candidate.added
    edit = hash_pair(hash_pair(cut + is_doubled, added), candidate.inner)
    support = magnitude(candidate.support)
    # As digits of one number: the edit's support, or else the open edit's, and any inner edit.
    evidence = 8 * min(support, 3) + (0 if support else min(magnitude(candidate.open_support), 5))
    evidence += 64 * (candidate.inner != SEED)
    is_unchanged = lemma.folded == word.folded

    add(features, state, _EDIT, edit)
    add(features, _ANY_STATE, _EDIT, edit)
    add(features, _ANY_STATE, _SUPPORT, support)
    add(features, _ANY_STATE, _EVIDENCE_AND_STEM, hash_pair(evidence, min(stem, 5)))
    add(features, group, _EVIDENCE, evidence)
    add(features, state, _LETTERS_CUT, word.length - stem)
    add(features, group, _LEMMA_LENGTH, hash_pair(min(lemma.length, 9), is_unchanged))
    add(features, group, _INNER_EDIT, candidate.inner)
    for n in range(1, 5):
        before, after = hash_letters(word, stem - n, stem), hash_letters(word, stem, stem + n)
        add(features, state if n < 3 else group, _EDIT_AND_STEM, hash_pair(edit, before))
        add(features, group, _LEMMA_ENDING, hash_ending(lemma, n))
        add(features, group, _ADDED_AND_CUT, hash_pair(added, after))
    for n in range(1, 3):
        join = hash_pair(n, hash_letters(word, stem - n, stem + n))
        add(features, group, _ADDED_AND_JOIN, hash_pair(added, join))
    add(features, state, _WORD_ENDING, hash_pair(is_unchanged, hash_ending(word, 3)))
    return int64(evidence)


@stage
def _given_group(work: Struct) -> int:
    """A number for the word's group that no state has."""
    return int64(-1 - work.group)


@stage
def _describe_ending(tables: Tables, work: Struct, candidate: Struct) -> None:
    """Whether it ends as other lemmas of the group do."""
    lemma, features, longest = candidate.form, work.features, 0
    itself = int64(tables.endings[ending_slot(tables, work.group, lemma, lemma.length + 1)] > 0)
    for n in range(1, LONGEST_ENDING + 1):
        others = tables.endings[ending_slot(tables, work.group, lemma, n)] - itself
        if n <= lemma.length and others > 0 and longest == n - 1:
            longest = n
        sharing = magnitude(others) if longest == n else 0
        add(features, _ANY_STATE, _SHARED_ENDING, 16 * n + sharing)
    is_unchanged, added = lemma.folded == work.word.folded, lemma.length - candidate.stem_end
    add(features, _given_group(work), _LONGEST_SHARED_ENDING, 2 * longest + is_unchanged)
    add(features, _ANY_STATE, _SHARED_ENDING_AND_ADDED, hash_pair(longest, added))


@stage
def _describe_relatives(
    tables: Tables, work: Struct, lemma: Struct, casing: int, evidence: int
) -> None:
    """What the lexicon has with this lemma, and what it has for the lemma as a word."""
    features, is_unchanged = work.features, lemma.folded == work.word.folded
    in_group = 0  # other words of this group that have the lemma
    other_groups = 0  # a bit for each group in which other words have it
    own = 0  # a bit for each way in which this word has it: in this casing, in this group, or not
    own_state = 0
    e = bucket(tables, lemma.folded).lemma
    for _ in range(MOST_RELATIVES):
        if e == END:
            break
        entry = tables.entries[e]
        e = entry.next_by_lemma
        string, its_group = tables.strings[entry.lemma], tables.states[entry.state].group
        if string.folded == lemma.folded and not is_own_entry(tables, work, entry):
            is_exact = string.exact == lemma.exact
            if entry.folded == work.word.folded:
                own |= 1 << (2 * is_exact + (its_group == work.group))
                own_state |= entry.state == work.state
            elif its_group == work.group and is_exact:
                in_group += 1
            elif not other_groups >> its_group & 1:
                other_groups |= 1 << its_group
                relative = 4 * its_group + 2 * is_exact + is_unchanged
                add(features, work.group, _RELATIVE_GROUP, relative)
    # From -2, for a lemma that no other word has, to 4, for one that many of this group have.
    known = min(in_group, 3) + (in_group > 7) if in_group else -1 if other_groups else -2
    add(features, _ANY_STATE, _RELATIVES, known)
    add(features, work.group, _RELATIVES_AND_CHANGE, 2 * known + is_unchanged)
    add(features, _ANY_STATE, _RELATIVES_AND_LENGTH, hash_pair(min(known, 1), min(lemma.length, 7)))
    add(features, _ANY_STATE, _OWN_LEMMA, 2 * own + own_state)
    add(features, _ANY_STATE, _EVIDENCE_AND_RELATIVES, hash_pair(min(known, 1), evidence))
    relatives = 4 * own + 2 * own_state + (known > 0)
    add(features, work.group, _CASING_AND_RELATIVES, hash_pair(casing, relatives))
    add(features, work.state, _OWN_LEMMA_AND_CHANGE, 2 * own + is_unchanged)

    uses, last_state = 0.0, END
    e = bucket(tables, lemma.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        is_exact = entry.folded == lemma.folded and tables.strings[entry.word].exact == lemma.exact
        if is_exact and not is_own_entry(tables, work, entry):
            uses += entry.count
            if entry.state != last_state:
                last_state = entry.state
                add(features, work.state, _STATE_AS_WORD, 2 * entry.state + is_unchanged)
    existence = 2 * (uses > 0) + (known > -2)
    add(features, _ANY_STATE, _EVIDENCE_AND_USES, hash_pair(evidence, existence))
    add(features, work.group, _USES_AS_WORD, 2 * ((magnitude(int64(uses)) + 1) // 2) + is_unchanged)


@stage
def _describe_listing(tables: Tables, work: Struct, candidate: Struct, casing: int) -> None:
    """Whether the lemma is a real word: one that the text uses, or that the dictionary has."""
    features, group = work.features, _given_group(work)
    is_unchanged = candidate.form.folded == work.word.folded
    frequency = 2 * magnitude(_uses_in_group(tables, work, candidate.form)) + is_unchanged
    add(features, _ANY_STATE, _USES_IN_GROUP, hash_pair(frequency, int64(work.listing == FITTING)))
    if work.listing != FITTING:  # A long cut can reach a real word by chance.
        for n in range(3, min(work.word.length - candidate.stem_end, 10) + 1):
            add(features, _ANY_STATE, _LONG_CUT, 2 * n + (candidate.support == 0))
    listing = hash_pair(work.listing, candidate.listing)
    standing = hash_pair(listing, 2 * candidate.standing + is_unchanged)
    add(features, _ANY_STATE, _LISTING, listing)
    add(features, group, _LISTING, listing)
    add(features, _ANY_STATE, _STANDING, standing)
    add(features, work.state, _STANDING, standing)
    add(features, group, _LISTING_AND_CASING, hash_pair(candidate.listing, casing))
    if candidate.listing == FITTING_PART:
        length = min(work.word.length - work.part_start, 8)
        add(features, _ANY_STATE, _PART_LENGTH, 2 * length + is_unchanged)
    if candidate.listing != UNLISTED:
        rewrite = tables.rewrites[candidate.rewrite]
        spelling = 2 * work.word.shape + candidate.has_listed_spelling
        add(features, group, _LISTED_SPELLING, hash_pair(spelling, candidate.listing))
        add(features, group, _LISTING, hash_pair(listing, rewrite.tag))
        add(features, work.state, _REWRITE, candidate.rewrite)
        add(features, _ANY_STATE, _REWRITE_ROWS, hash_pair(listing, magnitude(rewrite.rows) // 3))


@stage
def _uses_in_group(tables: Tables, work: Struct, lemma: Struct) -> int:
    """How often the lexicon has the lemma as a word of this group."""
    uses, e = 0.0, bucket(tables, lemma.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        is_alike = entry.folded == lemma.folded and tables.states[entry.state].group == work.group
        if is_alike and not is_own_entry(tables, work, entry):
            uses += entry.count
    return int64(uses)


@stage
def describe_fit(tables: Tables, work: Struct, candidate: Struct, bundle: int) -> None:
    """How well a lemma suits one of the word's bundles: a plural is seldom its own lemma."""
    word, lemma, features, group = work.word, candidate.form, work.features, _given_group(work)
    has_no_edit = candidate.stem_end == word.length and candidate.added == candidate.inner == SEED
    is_unchanged = has_no_edit or lemma.folded == word.folded  # but perhaps for its accents
    edit = hash_pair(hash_letters(word, candidate.stem_end, word.length), candidate.added)
    features.count = 0
    add(features, bundle, _BUNDLE_AND_CHANGE, is_unchanged)
    add(features, bundle, _BUNDLE_AND_EDIT, edit)
    for j in range(tables.bundles[bundle].size):
        attribute = int64(tables.bundles[bundle].attributes[j])
        add(features, _ANY_STATE, _ATTRIBUTE_AND_CHANGE, 2 * attribute + is_unchanged)
        add(features, group, _ATTRIBUTE_AND_CHANGE, 2 * attribute + is_unchanged)
        add(features, group, _ATTRIBUTE_AND_EDIT, hash_pair(attribute, edit))
        add(features, group, _ATTRIBUTE_AND_ENDING, hash_pair(attribute, hash_ending(lemma, 1)))


@inlined
def rank_for_bundle(tables: Tables, weights: Any, work: Struct, bundle: int) -> int:
    """After `rank_lemmas`, put P(lemma | word, state, bundle) in `work.given_bundle`.

    Give the likeliest candidate.
    """
    scores, best = work.given_bundle[:], 0
    for c in range(work.count):
        scores[c] = np.log(work.probabilities[c])
        if work.probabilities[c] > _HOPELESS:
            describe_fit(tables, work, work.candidates[c], bundle)
            scores[c] += total_weight(weights, work.features, 0)
        best = c if scores[c] > scores[best] else best
    softmax(scores, work.count)
    return best
