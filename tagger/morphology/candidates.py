"""The lemmas that a word may have: the lexicon's, the dictionary's, or what edits make of it."""

from tagger.jit import inlined, int64, stage
from tagger.jit.hashing import SEED
from tagger.morphology.dictionary import (
    FITTING,
    FITTING_PART,
    OTHER_TAG,
    UNLISTED,
    best_listing,
    first_row,
    last_part,
    listing_of,
    read_lemma,
)
from tagger.morphology.edits import FEW_LEMMAS, is_real_word, propose, try_edits, write_lemma
from tagger.morphology.forms import LOWER, NUMBER, SYMBOL, Struct, hash_letters
from tagger.morphology.stored import NO_LEMMA
from tagger.morphology.tables import END, PROPN, Tables, bucket, read_string
from tagger.morphology.work import (
    DICTIONARY,
    NO_EDIT,
    NOTHING,
    OWN_LEMMA,
    is_own_entry,
    keep,
    may_take,
    set_edit,
)


@stage
def known_lemmas(tables: Tables, work: Struct, left_out: int) -> None:
    """Those that the corpus gave the word in this state, less one use of the entry `left_out`."""
    work.count, total = 0, 0.0
    e = bucket(tables, work.word.folded).word if work.word.shape < NUMBER else END
    while e != END:
        entry = tables.entries[e]
        uses, e = entry.count - (e == left_out), entry.next_by_word
        if is_own_entry(tables, work, entry) and uses:
            read_string(tables, int64(entry.lemma), work.candidates[work.count].form)
            work.probabilities[keep(work, OWN_LEMMA)] += uses
            total += uses
    for c in range(work.count):
        work.probabilities[c] /= total
    work.is_known = work.count > 0


@inlined
def propose_lemmas(tables: Tables, work: Struct) -> None:
    """The candidates for a word that has no lemma in the lexicon. There is always at least one."""
    word = work.word
    work.count, work.listing = 0, UNLISTED
    work.inner, work.inner_start, work.inner_stop = END, 0, 0
    propose(tables, work, word.length, NOTHING, NO_EDIT, 0)  # the word itself
    if word.shape >= (SYMBOL if tables.uses_real_words else NUMBER):
        return
    work.listing = best_listing(tables, work, word, 0, False)
    work.part_start = last_part(tables, work) if work.listing < OTHER_TAG else 0
    if work.listing != FITTING:
        try_edits(tables, work)
    recased = _add_own_lemmas(tables, work)
    _add_listed_lemmas(tables, work, 0)
    if work.part_start:
        _add_listed_lemmas(tables, work, work.part_start)
    for c in range(work.count if work.listing != FITTING else 0):
        candidate = work.candidates[c]
        candidate.standing = best_listing(tables, work, candidate.form, 0, True)
    _drop_ruled_out(tables, work, recased)


@stage
def _add_own_lemmas(tables: Tables, work: Struct) -> int:
    """Add the word's lemmas in other states and casings, which may be irregular.

    Give the hash of its commonest lemma in this state under another casing, or 0 if it has none.
    """
    uses, recased = 0.0, 0
    e = bucket(tables, work.word.folded).word
    while e != END:
        entry = tables.entries[e]
        e = entry.next_by_word
        has_lemma = entry.folded == work.word.folded and entry.lemma != NO_LEMMA
        if has_lemma and may_take(tables, work, entry) and not is_own_entry(tables, work, entry):
            new = work.candidates[work.count]
            read_string(tables, int64(entry.lemma), new.form)
            set_edit(new, work.word.length, 1, 1, NO_EDIT, 0)  # 1 stands for an unknown edit.
            c = keep(work, OWN_LEMMA)
            if entry.state == work.state and entry.count > uses:
                uses, recased = entry.count, work.candidates[c].form.folded
    return recased


@stage
def _add_listed_lemmas(tables: Tables, work: Struct, start: int) -> None:
    """Add the dictionary's lemmas for the word, or for its last part if `start` is not 0.

    Only the rows that match best are used. Each lemma is added in the word's casing and in the
    dictionary's, and then all candidates with its letters are marked as listed.
    """
    word = work.word
    r, folded = first_row(tables, word, start), hash_letters(word, start, word.length)
    while r != END:
        row = tables.dictionary_rows[r]
        r, rewrite = row.next, tables.rewrites[row.rewrite]
        listing = listing_of(tables, work, row, folded)
        if listing < (FITTING if start else work.listing):
            continue
        stem_end = max(word.length - rewrite.cut, 0)
        if row.folded == folded:
            propose(tables, work, stem_end, rewrite.added, NO_EDIT, 0)
        new = work.candidates[work.count]
        if start:
            write_lemma(tables, work, stem_end, rewrite.added, False, new.form)
            listing = FITTING_PART
        else:
            read_lemma(tables, row, new.form, work.scratch)
        lemma = new.form.folded
        is_word_for_a_name = work.group == PROPN and listing <= OTHER_TAG
        if not start and not is_word_for_a_name:
            set_edit(new, stem_end, SEED, tables.strings[rewrite.added].folded, NO_EDIT, 0)
            work.candidates[keep(work, DICTIONARY)].has_listed_spelling = True
        for c in range(work.count):
            candidate = work.candidates[c]
            if candidate.form.folded == lemma and candidate.listing < listing:
                candidate.listing, candidate.rewrite = listing, row.rewrite


@stage
def _drop_ruled_out(tables: Tables, work: Struct, recased: int) -> None:
    """Drop the candidates that no ranking may choose. `recased` is from `_add_own_lemmas`."""
    word, is_name = work.word, work.group == PROPN
    has_real_lemma = False
    for c in range(work.count):
        candidate = work.candidates[c]
        has_real_lemma |= candidate.listing >= OTHER_TAG
        has_real_lemma |= candidate.standing == FITTING and candidate.support > FEW_LEMMAS
    count, work.count = work.count, 0
    for c in range(count):
        candidate, is_kept = work.candidates[c], True
        if recased and not (work.listing == FITTING and word.shape == LOWER):
            # Only the word's casing is new, so only its lemma's casing is left to choose.
            is_kept = candidate.form.folded == recased
        elif work.listing == FITTING and not is_name:
            is_kept = candidate.listing == FITTING or candidate.source == OWN_LEMMA
        elif has_real_lemma and not is_name:
            # The word may stay as it is, but no edit may turn it into a non-word.
            is_unchanged = candidate.form.folded == word.folded
            is_listed = candidate.listing != UNLISTED
            is_kept = is_unchanged or is_listed or is_real_word(tables, work, candidate.form)
        if is_kept:
            if c != work.count:
                work.candidates[work.count] = candidate
            work.count += 1
