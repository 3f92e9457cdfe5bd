"""The lemmas that a word may have: the lexicon's, the dictionary's, or what edits make of it.

An edit swaps an ending, a beginning or letters in the stem: -ies to -y, ge- to nothing, ä to a.
"""

from tagger.jit import int64, stage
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
from tagger.morphology.forms import (
    CAPITALS,
    FORM,
    LONGEST_READ,
    LOWER,
    NUMBER,
    SYMBOL,
    Struct,
    append_letters,
    capitalise,
    hash_letters,
    rehash,
    struct,
)
from tagger.morphology.stored import (
    BEGINNING,
    DOUBLED_ENDING,
    ENDING,
    INFIX,
    NO_LEMMA,
    OPEN_ENDING,
)
from tagger.morphology.tables import END, PROPN, Tables, bucket, edit_key, read_string
from tagger.morphology.weights import FEATURES, hash_pair
from tagger.words.hashing import SEED

MOST_LEMMAS = 64
LONGEST_BEGINNING = 4  # that an edit cuts
LONGEST_INFIX = 2
INFIX_REACH = 3  # letters of the stem after an infix; one, if the infix cuts nothing
OPEN_CUT = 2  # An open edit cuts any longer ending that starts with its two letters.
FEW_LEMMAS = 4  # An edit that no more lemmas took is rare.
MOST_RELATIVES = 24  # entries that are read for one lemma
NO_EDIT = -1  # as a candidate's `support`

# Where a candidate's spelling comes from: the word in lower case, the word as it is, another
# word's lemma, a lemma that this word has in the lexicon, or the dictionary.
_LOWERED, _CASE_KEPT, _KNOWN_SPELLING, OWN_LEMMA, _DICTIONARY = range(5)

CANDIDATE = struct(
    form=FORM,
    source="i8",
    stem_end="i8",  # in the word
    support="i8",  # how many lemmas took this edit of the ending
    open_support="i8",  # and how many took the open one
    inner="i8",  # a hash of the edit before the ending
    added="i8",  # and one of the letters added at the end
    listing="i8",  # how well the dictionary supports it as this word's lemma
    rewrite="i8",  # that of the row which does
    standing="i8",  # and how well as a lemma at all
)
# All that is known of the one word that is being analysed.
WORK = struct(
    word=FORM,
    state="i8",
    group="i8",
    is_initial="i8",  # capitalised, and first in its sentence
    is_known="i8",  # whether the candidates are from the lexicon
    ignores_dictionary="i8",  # in training, to learn about words that the dictionary lacks
    listing="i8",  # the word's best in the dictionary
    inner="i8",  # the edit of word[inner_start:inner_stop] that is being tried, or END
    inner_start="i8",
    inner_stop="i8",
    count="i8",
    candidates=(CANDIDATE, MOST_LEMMAS + 1),  # A new one is built after the last.
    probabilities=("f4", MOST_LEMMAS),
    scratch=FORM,
    features=FEATURES,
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
            read_string(tables, entry.lemma, work.candidates[work.count].form)
            work.probabilities[_keep(work, OWN_LEMMA)] += uses
            total += uses
    for c in range(work.count):
        work.probabilities[c] /= total
    work.is_known = work.count > 0


@stage
def is_own_entry(tables: Tables, work: Struct, entry: Struct) -> bool:
    """Whether it gives this very word a lemma in this state.

    Lemmas are proposed for such a word only in training, where it has to look like a new one.
    """
    is_same = entry.state == work.state and tables.strings[entry.word].exact == work.word.exact
    return bool(is_same and entry.lemma != NO_LEMMA)


@stage
def propose_lemmas(tables: Tables, work: Struct) -> None:
    """The candidates for a word that has no lemma in the lexicon. The first is the word itself."""
    word = work.word
    work.count, work.listing = 0, UNLISTED
    work.inner, work.inner_start, work.inner_stop = END, 0, 0
    _propose(tables, work, word.length, 0, NO_EDIT, 0)
    if word.shape >= (SYMBOL if tables.uses_real_words else NUMBER):
        return
    has_dictionary = len(tables.dictionary_rows) > 0 and not work.ignores_dictionary
    if has_dictionary:
        work.listing = best_listing(tables, word, 0, work.state, False)
    if work.listing != FITTING:
        _try_edits(tables, work)
    recased = _add_own_lemmas(tables, work)
    if has_dictionary:
        _add_listed_lemmas(tables, work, 0)
        start = last_part(tables, word, work.state) if work.listing < OTHER_TAG else 0
        if start:
            _add_listed_lemmas(tables, work, start)
        for c in range(work.count):
            candidate = work.candidates[c]
            candidate.standing = best_listing(tables, candidate.form, 0, work.state, True)
    _drop_ruled_out(tables, work, recased)


@stage
def _try_edits(tables: Tables, work: Struct) -> None:
    """Try the edits of the ending: alone, and after each edit of the beginning or an infix."""
    word = work.word
    _edit_endings(tables, work, word.length)
    for start in range(word.length - 1):
        kind, longest = (INFIX, LONGEST_INFIX) if start else (BEGINNING, LONGEST_BEGINNING)
        for stop in range(start, min(start + longest + 1, word.length - (0 if start else 2))):
            key = edit_key(work.group, kind, hash_letters(word, start, stop))
            reach = (INFIX_REACH if stop > start else 1) if start else word.length
            e = bucket(tables, key).edit
            while e != END:
                if tables.edits[e].key == key:
                    work.inner, work.inner_start, work.inner_stop = e, start, stop
                    if stop + reach >= word.length:
                        _propose(tables, work, word.length, 0, NO_EDIT, 0)
                    _edit_endings(tables, work, min(stop + reach, word.length))
                e = tables.edits[e].next
    work.inner, work.inner_start, work.inner_stop = END, 0, 0


@stage
def _edit_endings(tables: Tables, work: Struct, last: int) -> None:
    """Try each edit of an ending that starts after the inner edit, and no later than `last`."""
    word = work.word
    for stem_end in range(last, work.inner_stop, -1):
        is_doubled = stem_end < word.length and word.lower[stem_end] == word.lower[stem_end - 1]
        for kind in range(ENDING, DOUBLED_ENDING + 1):
            if kind == OPEN_ENDING and word.length - stem_end > OPEN_CUT:
                cut = hash_letters(word, stem_end, stem_end + OPEN_CUT)
            elif kind == ENDING or (kind == DOUBLED_ENDING and is_doubled):
                cut = hash_letters(word, stem_end + (kind == DOUBLED_ENDING), word.length)
            else:
                continue
            key = edit_key(work.group, kind, cut)
            e = bucket(tables, key).edit
            while e != END:
                edit = tables.edits[e]
                if edit.key == key:
                    added, lemmas = int64(edit.added), int64(edit.support)
                    support, open_support = (0, lemmas) if kind == OPEN_ENDING else (lemmas, 0)
                    _propose(tables, work, stem_end, added, support, open_support)
                e = edit.next


@stage
def _propose(
    tables: Tables, work: Struct, stem_end: int, added: int, support: int, open_support: int
) -> None:
    """Propose the word after the inner edit, with the string `added` in place of its ending.

    A name, a number or an address keeps its casing, though a name may take that of a known name.
    No other word gains a capital.
    """
    word = work.word
    first = _CASE_KEPT if work.group == PROPN or word.shape >= NUMBER else _LOWERED
    last = first if word.shape == LOWER else _CASE_KEPT
    # Infixes fit too many words, and so do the letters that a few slips or short forms lacked.
    must_be_known = work.inner_start > 0 or (stem_end == word.length and 0 < support <= FEW_LEMMAS)
    inner = ending = folded = SEED
    for source in range(first, last + 1):
        new = work.candidates[work.count]
        inner, ending = _spell(tables, work, stem_end, added, source == _CASE_KEPT, new.form)
        folded = new.form.folded
        if must_be_known and not _is_known(tables, work, new.form):
            return
        _set_edit(new, stem_end, inner, ending, support, open_support)
        _keep(work, source)

    e, spelling = bucket(tables, folded).lemma, NO_LEMMA
    for _ in range(MOST_RELATIVES if word.shape < NUMBER else 0):
        if e == END:
            break
        entry = tables.entries[e]
        e = entry.next_by_lemma
        is_new = entry.lemma != spelling and tables.strings[entry.lemma].folded == folded
        if is_new and _may_take(tables, work, entry) and not is_own_entry(tables, work, entry):
            new, spelling = work.candidates[work.count], entry.lemma
            read_string(tables, entry.lemma, new.form)
            _set_edit(new, stem_end, inner, ending, support, open_support)
            _keep(work, _KNOWN_SPELLING)


@stage
def _spell(
    tables: Tables, work: Struct, stem_end: int, added: int, keep_case: bool, lemma: Struct
) -> tuple[int, int]:
    """Write the edited word into `lemma`. Give hashes of the inner edit and the added letters."""
    word, part, inner = work.word, work.scratch, SEED
    lemma.length = 0
    if work.inner != END:
        append_letters(lemma, word, 0, work.inner_start, keep_case)
        read_string(tables, tables.edits[work.inner].added, part)
        append_letters(lemma, part, 0, min(part.length, LONGEST_BEGINNING), False)
        inner = hash_pair(tables.edits[work.inner].key, part.folded)
    append_letters(lemma, word, work.inner_stop, stem_end, keep_case)
    read_string(tables, added, part)
    append_letters(lemma, part, 0, min(part.length, LONGEST_READ - stem_end), False)
    if keep_case and word.shape == CAPITALS:
        capitalise(lemma, lemma.length - part.length, tables.lower)
    rehash(lemma)
    return inner, part.folded


@stage
def _set_edit(
    new: Struct, stem_end: int, inner: int, added: int, support: int, open_support: int
) -> None:
    new.stem_end, new.inner, new.added = stem_end, inner, added
    new.support, new.open_support = support, open_support
    new.listing = new.standing = UNLISTED


@stage
def _keep(work: Struct, source: int) -> int:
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
        if has_lemma and _may_take(tables, work, entry) and not is_own_entry(tables, work, entry):
            new = work.candidates[work.count]
            read_string(tables, entry.lemma, new.form)
            _set_edit(new, work.word.length, 1, 1, NO_EDIT, 0)  # 1 stands for an unknown edit.
            c = _keep(work, OWN_LEMMA)
            if entry.state == work.state and entry.count > uses:
                uses, recased = entry.count, work.candidates[c].form.folded
    return recased


@stage
def _add_listed_lemmas(tables: Tables, work: Struct, start: int) -> None:
    """Add the dictionary's lemmas for the word, or for its last part if `start` is not 0."""
    word = work.word
    r, folded = first_row(tables, word, start), hash_letters(word, start, word.length)
    while r != END:
        row = tables.dictionary_rows[r]
        r, rewrite = row.next, tables.rewrites[row.rewrite]
        listing = listing_of(tables, row, folded, work.state)
        if listing < (FITTING if start else work.listing):
            continue
        stem_end = max(word.length - rewrite.cut, 0)
        if row.folded == folded:
            _propose(tables, work, stem_end, rewrite.added, NO_EDIT, 0)
        new = work.candidates[work.count]
        if start:
            _spell(tables, work, stem_end, rewrite.added, False, new.form)
            listing = FITTING_PART
        else:
            read_lemma(tables, row, new.form, work.scratch)
        lemma = new.form.folded
        if not start and (listing > OTHER_TAG or work.group != PROPN):
            _set_edit(new, stem_end, SEED, tables.strings[rewrite.added].folded, NO_EDIT, 0)
            _keep(work, _DICTIONARY)
        for c in range(work.count):
            candidate = work.candidates[c]
            if candidate.form.folded == lemma and candidate.listing < listing:
                candidate.listing, candidate.rewrite = listing, row.rewrite


@stage
def _drop_ruled_out(tables: Tables, work: Struct, recased: int) -> None:
    """If only the word's casing is new, only its lemma's casing is left to choose.

    And if the dictionary offers a real lemma, no edit may make the word into a non-word.
    """
    has_real_lemma = False
    for c in range(work.count):
        candidate = work.candidates[c]
        has_real_lemma |= candidate.listing >= OTHER_TAG or candidate.standing == FITTING
    count, work.count = work.count, 0
    for c in range(count):
        candidate = work.candidates[c]
        if recased:
            is_kept = candidate.form.folded == recased
        elif has_real_lemma and work.group != PROPN:
            is_real = candidate.standing >= OTHER_TAG or _is_lemma(tables, candidate.form)
            is_unchanged = candidate.form.folded == work.word.folded
            is_kept = is_real or is_unchanged or candidate.listing != UNLISTED
        else:
            is_kept = True
        if is_kept:
            if c != work.count:
                work.candidates[work.count] = candidate
            work.count += 1


@stage
def _is_lemma(tables: Tables, form: Struct) -> bool:
    """Whether the lexicon has it as a lemma."""
    e = bucket(tables, form.folded).lemma
    while e != END and tables.strings[tables.entries[e].lemma].folded != form.folded:
        e = tables.entries[e].next_by_lemma
    return bool(e != END)


@stage
def _is_known(tables: Tables, work: Struct, form: Struct) -> bool:
    """Whether the lexicon or the dictionary has it, as a lemma or as a word."""
    e = bucket(tables, form.folded).word
    while e != END and tables.entries[e].folded != form.folded:
        e = tables.entries[e].next_by_word
    if e != END or _is_lemma(tables, form):
        return True
    return not work.ignores_dictionary and first_row(tables, form, 0) != END


@stage
def _may_take(tables: Tables, work: Struct, entry: Struct) -> bool:
    """Whether the word may have this entry's lemma as it is spelt."""
    if work.group == PROPN:
        return bool(tables.states[entry.state].group == PROPN)
    lemma = tables.strings[entry.lemma]
    return bool(work.word.shape != LOWER or lemma.exact == lemma.folded)
