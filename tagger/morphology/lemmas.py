"""P(lemma | word, state).

A word that the corpus had in this state gets the lemmas that it had there. For any other, edits
learnt from the corpus propose lemmas (-ies to -y, ge- to nothing), and a log-linear model ranks
them: by the letters around the edit, and by whether the result is a lemma or a word that it knows.
"""

from typing import Any

from tagger.jit import Floats, int64, stage
from tagger.morphology.candidates import (
    MOST_RELATIVES,
    is_hidden,
    known_lemmas,
    propose_lemmas,
)
from tagger.morphology.forms import (
    LOWER,
    Record,
    hash_ending,
    hash_letters,
)
from tagger.morphology.tables import (
    END,
    LONGEST_ENDING,
    Tables,
    bucket,
    ending_slot,
)
from tagger.morphology.weights import add, both, softmax, total_weight
from tagger.words.hashing import SEED


@stage
def find_lemmas(tables: Tables, weights: Any, work: Record) -> None:
    """Fill in the candidates for `work.word`, at least one, and their probabilities."""
    known_lemmas(tables, work, END)
    if not work.count:
        propose_lemmas(tables, work)
        rank_lemmas(tables, weights, work, work.probabilities)


@stage
def rank_lemmas(tables: Tables, weights: Any, work: Record, probabilities: Floats) -> None:
    probabilities[0] = 0
    for c in range(work.count if work.count > 1 else 0):
        describe_lemma(tables, work, work.candidates[c])
        probabilities[c] = total_weight(weights, work.features, 0)
    softmax(probabilities, work.count)


@stage
def _magnitude(count: int) -> int:
    """0, 1, 2, 2, 3, 3, 3, 3, 4 and so on; -1 stays."""
    bits = 0
    while count >> bits > 0:
        bits += 1
    return bits if count >= 0 else -1


@stage
def describe_lemma(tables: Tables, work: Record, candidate: Record) -> None:
    word, lemma, features, stop = work.word, candidate.form, work.features, candidate.stem_end
    state, group = work.state, -1 - tables.states[work.state].group
    is_doubled = 0 < stop < word.length and word.lower[stop] == word.lower[stop - 1]
    cut, added = hash_letters(word, stop + is_doubled, word.length), candidate.added
    edit = both(both(cut + is_doubled, added), candidate.inner)
    support = _magnitude(candidate.support)
    evidence = 8 * min(support, 3) + (0 if support else min(_magnitude(candidate.open_support), 5))
    evidence += 64 * (candidate.inner != SEED)
    is_unchanged = lemma.folded == word.folded
    features.count = 0

    add(features, state, 1, edit)
    add(features, -99, 1, edit)
    add(features, -99, 21, support)
    add(features, -99, 22, both(evidence, min(stop, 5)))
    add(features, group, 25, evidence)
    add(features, state, 2, word.length - stop)
    add(features, group, 3, both(min(lemma.length, 9), is_unchanged))
    add(features, group, 4, candidate.inner)
    for n in range(1, 5):
        add(features, state if n < 3 else group, 5, both(edit, hash_letters(word, stop - n, stop)))
        add(features, group, 6, hash_ending(lemma, n))
        add(features, group, 7, both(added, hash_letters(word, stop, stop + n)))
    for n in range(1, 3):
        add(features, group, 8, both(added, both(n, hash_letters(word, stop - n, stop + n))))
    add(features, state, 9, both(is_unchanged, hash_ending(word, 3)))

    # Whether it ends as other lemmas do.
    endings, longest = tables.endings, 0
    itself = endings[ending_slot(endings, -1 - group, lemma, lemma.length + 1)] > 0
    for n in range(1, LONGEST_ENDING + 1):
        others = endings[ending_slot(endings, -1 - group, lemma, n)] - int64(itself)
        if n <= lemma.length and others > 0 and longest == n - 1:
            longest = n
        add(features, -99, 26, 16 * n + (_magnitude(others) if longest == n else 0))
    add(features, group, 27, 2 * longest + is_unchanged)
    add(features, -99, 28, both(longest, lemma.length - stop))

    is_cased = lemma.exact != lemma.folded
    casing = both(4 * word.shape + 2 * work.is_initial + is_cased, candidate.source)
    add(features, state, 10, casing)
    add(features, group, 11, casing)
    add(features, state, 12, both(2 * (word.shape != LOWER) + is_cased, hash_ending(lemma, 3)))
    _describe_relatives(tables, work, lemma, 2 * word.shape + is_cased, evidence)


@stage
def _describe_relatives(
    tables: Tables, work: Record, lemma: Record, casing: int, evidence: int
) -> None:
    """What the lexicon has with this lemma, and what it has for the lemma as a word."""
    features, group = work.features, tables.states[work.state].group
    is_unchanged = lemma.folded == work.word.folded
    alike = others = own = own_state = 0
    e = bucket(tables.buckets, lemma.folded).lemma
    for _ in range(MOST_RELATIVES):
        if e == END:
            break
        entry = tables.entries[e]
        e = entry.next_by_lemma
        string, its_group = tables.strings[entry.lemma], tables.states[entry.state].group
        if string.folded == lemma.folded and not is_hidden(tables, work, entry):
            is_exact = string.exact == lemma.exact
            if entry.folded == work.word.folded:
                own |= 1 << (2 * is_exact + (its_group == group))
                own_state |= entry.state == work.state
            elif its_group == group and is_exact:
                alike += 1
            elif not others >> its_group & 1:
                others |= 1 << its_group
                add(features, group, 13, 4 * its_group + 2 * is_exact + is_unchanged)
    known = min(alike, 3) + (alike > 7) if alike else -1 if others else -2
    add(features, -99, 14, known)
    add(features, group, 15, 2 * known + is_unchanged)
    add(features, -99, 16, both(min(known, 1), min(lemma.length, 7)))
    add(features, -99, 17, 2 * own + own_state)
    add(features, -99, 23, both(min(known, 1), evidence))
    add(features, group, 24, both(casing, 4 * own + 2 * own_state + (known > 0)))
    add(features, work.state, 18, 2 * own + is_unchanged)

    uses, last = 0.0, END
    e = bucket(tables.buckets, lemma.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        is_exact = tables.strings[entry.word].exact == lemma.exact
        if entry.folded == lemma.folded and is_exact and not is_hidden(tables, work, entry):
            uses += entry.count
            if entry.state != last:
                last = entry.state
                add(features, work.state, 19, 2 * entry.state + is_unchanged)
    add(features, -99, 29, both(evidence, 2 * (uses > 0) + (known > -2)))
    add(features, group, 20, 2 * ((_magnitude(int64(uses)) + 1) // 2) + is_unchanged)
