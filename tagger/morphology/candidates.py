"""The lemmas that a word may have: those of the lexicon, or what the learnt edits make of it.

An edit swaps an ending, a beginning or letters in the stem: -ies to -y, ge- to nothing, ä to a.
"""

import numpy as np

from tagger.jit import int64, stage
from tagger.morphology.forms import (
    CAPITALS,
    FORM,
    LONGEST_LEMMA,
    LOWER,
    NUMBER,
    Record,
    append_letters,
    capitalise,
    hash_letters,
    read_form,
    rehash,
)
from tagger.morphology.stored import (
    BEGINNING,
    DOUBLED_ENDING,
    ENDING,
    INFIX,
    NO_LEMMA,
    OPEN_ENDING,
)
from tagger.morphology.tables import (
    END,
    PROPN,
    Tables,
    bucket,
    edit_key,
)
from tagger.morphology.weights import FEATURES, both
from tagger.words.hashing import SEED

MOST_LEMMAS = 64
LONGEST_BEGINNING = 4  # that an edit cuts
LONGEST_INFIX = 2
INFIX_REACH = 3  # letters of the stem after it; one, if it cuts nothing
OPEN_CUT = 2  # An open edit cuts any longer ending that starts with its two letters.
_FEW = 4
MOST_RELATIVES = 24  # entries that are read for one lemma

# How a candidate came about.
_LOWERED, _CASE_KEPT, _KNOWN_SPELLING, OWN_LEMMA = range(4)

CANDIDATE = np.dtype(
    [
        ("form", FORM),
        ("source", "i4"),
        ("stem_end", "i4"),  # in the word
        ("support", "i4"),  # lemmas that took this edit of the ending; -1 if there is none
        ("open_support", "i4"),  # and that took the open one
        ("inner", "i8"),  # hashes of the edit before the ending, and of the letters added after it
        ("added", "i8"),
    ],
    align=True,
)
WORK = np.dtype(
    [
        ("word", FORM),
        ("state", "i4"),
        ("is_initial", "i4"),  # capitalised, and first in its sentence
        ("is_known", "i8"),  # whether the candidates are from the lexicon
        ("part", FORM),
        ("count", "i8"),
        ("candidates", CANDIDATE, MOST_LEMMAS + 1),
        ("probabilities", "f4", MOST_LEMMAS),
        ("features", FEATURES),
    ],
    align=True,
)


@stage
def read_string(tables: Tables, string: int, form: Record) -> None:
    span = tables.strings[string]
    read_form(tables.text, span.start, span.stop, tables.lower, form)


@stage
def known_lemmas(tables: Tables, work: Record, hidden: int) -> None:
    """Those that the corpus gave the word in this state, but for one use of the entry `hidden`."""
    work.count, total = 0, 0.0
    e = bucket(tables.buckets, work.word.folded).word if work.word.shape < NUMBER else END
    while e != END:
        entry = tables.entries[e]
        uses, e = entry.count - (e == hidden), entry.next_by_word
        is_same = entry.state == work.state and tables.strings[entry.word].exact == work.word.exact
        if is_same and entry.lemma != NO_LEMMA and uses:
            read_string(tables, entry.lemma, work.candidates[work.count].form)
            work.probabilities[_keep(work, OWN_LEMMA)] += uses
            total += uses
    for c in range(work.count):
        work.probabilities[c] /= total
    work.is_known = work.count > 0


@stage
def _keep(work: Record, source: int) -> int:
    """Keep the candidate after the last, unless it is a repeat, and return where it is."""
    new = work.candidates[work.count]
    for c in range(work.count):
        if work.candidates[c].form.exact == new.form.exact:
            work.candidates[c].open_support = max(work.candidates[c].open_support, new.open_support)
            return c
    if work.count < MOST_LEMMAS:
        new.source, work.probabilities[work.count] = source, 0
        work.count += 1
    return int64(work.count - 1)


@stage
def propose_lemmas(tables: Tables, work: Record) -> None:
    word, group = work.word, tables.states[work.state].group
    work.count = 0
    _apply(tables, work, END, 0, 0, word.length, END)
    if word.shape >= NUMBER:
        return
    _edit_endings(tables, work, END, 0, 0, word.length)
    for at in range(word.length - 1):
        kind, longest = (INFIX, LONGEST_INFIX) if at else (BEGINNING, LONGEST_BEGINNING)
        for start in range(at, min(at + longest + 1, word.length - (0 if at else 2))):
            key = edit_key(group, kind, hash_letters(word, at, start))
            e = bucket(tables.buckets, key).edit
            while e != END:
                if tables.edits[e].key == key:
                    reach = (INFIX_REACH if start > at else 1) if at else word.length
                    _edit_endings(tables, work, e, at, start, min(start + reach, word.length))
                e = tables.edits[e].next

    # The word's lemmas in other states and casings, which may be irregular.
    uses, recased = 0.0, 0
    e = bucket(tables.buckets, word.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        is_same = entry.state == work.state and tables.strings[entry.word].exact == word.exact
        is_allowed = _may_take(tables, work, entry)
        if entry.folded == word.folded and entry.lemma != NO_LEMMA and is_allowed and not is_same:
            new = work.candidates[work.count]
            read_string(tables, entry.lemma, new.form)
            new.stem_end, new.inner, new.added = word.length, 1, 1
            new.support, new.open_support = -1, 0
            c = _keep(work, OWN_LEMMA)
            if entry.state == work.state and entry.count > uses:
                uses, recased = entry.count, work.candidates[c].form.folded

    # Where only its casing is new, only the lemma's casing is left to choose.
    if uses:
        count, work.count = work.count, 0
        for c in range(count):
            if work.candidates[c].form.folded == recased:
                work.candidates[work.count] = work.candidates[c]
                work.count += 1


@stage
def _edit_endings(tables: Tables, work: Record, inner: int, at: int, start: int, last: int) -> None:
    """Try each edit of an ending that leaves a stem from `start` to at most `last`."""
    word, group = work.word, tables.states[work.state].group
    if inner != END and last == word.length:
        _apply(tables, work, inner, at, start, last, END)
    for stop in range(last, start, -1):
        is_doubled = stop < word.length and word.lower[stop] == word.lower[stop - 1]
        for kind in range(BEGINNING):
            if kind == OPEN_ENDING and word.length - stop > OPEN_CUT:
                cut = hash_letters(word, stop, stop + OPEN_CUT)
            elif kind == ENDING or (kind == DOUBLED_ENDING and is_doubled):
                cut = hash_letters(word, stop + (kind == DOUBLED_ENDING), word.length)
            else:
                continue
            key = edit_key(group, kind, cut)
            e = bucket(tables.buckets, key).edit
            while e != END:
                if tables.edits[e].key == key:
                    _apply(tables, work, inner, at, start, stop, e)
                e = tables.edits[e].next


@stage
def _apply(
    tables: Tables, work: Record, inner: int, at: int, start: int, stop: int, ending: int
) -> None:
    """Propose the word with `inner` in place of [at:start] and `ending` in place of [stop:].

    A name, a number or an address keeps its casing, though a name may take that of a known name.
    No other word gains a capital.
    """
    word, part = work.word, work.part
    is_name = tables.states[work.state].group == PROPN
    first = _CASE_KEPT if is_name or word.shape >= NUMBER else _LOWERED
    last = first if word.shape == LOWER else _CASE_KEPT
    before = after = folded = SEED
    support, open_support = -1, 0
    if ending != END and tables.edits[ending].kind == OPEN_ENDING:
        support, open_support = 0, tables.edits[ending].support
    elif ending != END:
        support = tables.edits[ending].support
    # Infixes fit too many words, and so do the letters that a few slips or short forms lacked.
    needs_proof = at > 0 or (stop == word.length and 0 < support <= _FEW)
    for source in range(first, last + 1):
        new = work.candidates[work.count]
        new.form.length = 0
        if inner != END:
            append_letters(new.form, word, 0, at, source == _CASE_KEPT)
            read_string(tables, tables.edits[inner].added, part)
            append_letters(new.form, part, 0, min(part.length, LONGEST_BEGINNING), False)
            before = both(tables.edits[inner].key, part.folded)
        append_letters(new.form, word, start, stop, source == _CASE_KEPT)
        if ending != END:
            read_string(tables, tables.edits[ending].added, part)
            append_letters(new.form, part, 0, min(part.length, LONGEST_LEMMA - stop), False)
            after = part.folded
            if source == _CASE_KEPT and word.shape == CAPITALS:
                capitalise(new.form, new.form.length - part.length, tables.lower)
        rehash(new.form)
        if needs_proof and not _is_known(tables, new.form.folded):
            return
        new.stem_end, new.inner, new.added, folded = stop, before, after, new.form.folded
        new.support, new.open_support = support, open_support
        _keep(work, source)

    e, spelling = bucket(tables.buckets, folded).lemma, NO_LEMMA
    for _ in range(MOST_RELATIVES if word.shape < NUMBER else 0):
        if e == END:
            break
        entry = tables.entries[e]
        e = entry.next_by_lemma
        is_allowed = _may_take(tables, work, entry)
        is_new = entry.lemma != spelling and not is_hidden(tables, work, entry)
        if tables.strings[entry.lemma].folded == folded and is_allowed and is_new:
            new, spelling = work.candidates[work.count], entry.lemma
            read_string(tables, spelling, new.form)
            new.stem_end, new.inner, new.added = stop, before, after
            new.support, new.open_support = support, open_support
            _keep(work, _KNOWN_SPELLING)


@stage
def _is_known(tables: Tables, folded: int) -> bool:
    """As a lemma or as a word."""
    first = bucket(tables.buckets, folded)
    e = first.lemma
    while e != END and tables.strings[tables.entries[e].lemma].folded != folded:
        e = tables.entries[e].next_by_lemma
    if e == END:
        e = first.word
        while e != END and tables.entries[e].folded != folded:
            e = tables.entries[e].next_by_word
    return bool(e != END)


@stage
def _may_take(tables: Tables, work: Record, entry: Record) -> bool:
    """Whether the word may have this entry's lemma as it is spelt."""
    if tables.states[work.state].group == PROPN:
        return bool(tables.states[entry.state].group == PROPN)
    lemma = tables.strings[entry.lemma]
    return bool(work.word.shape != LOWER or lemma.exact == lemma.folded)


@stage
def is_hidden(tables: Tables, work: Record, entry: Record) -> bool:
    """Only a word in training has such entries, and it has to look like a new one."""
    is_same = entry.state == work.state and tables.strings[entry.word].exact == work.word.exact
    return bool(is_same and entry.lemma != NO_LEMMA)
