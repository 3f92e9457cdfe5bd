"""Making lemmas by the edits that were learnt from the corpus.

An edit swaps an ending, a beginning or letters in the stem: -ies to -y, ge- to nothing, ä to a.
One of the last two kinds, an *inner* edit, can be combined with one of the ending.
"""

from tagger.jit import inlined, int64, stage
from tagger.jit.hashing import SEED
from tagger.morphology.dictionary import UNLISTED, best_listing
from tagger.morphology.forms import (
    CAPITALS,
    LONGEST_READ,
    LOWER,
    NUMBER,
    Struct,
    append_letters,
    capitalise,
    hash_letters,
    rehash,
)
from tagger.morphology.stored import BEGINNING, DOUBLED_ENDING, ENDING, INFIX, NO_LEMMA, OPEN_ENDING
from tagger.morphology.tables import (
    END,
    PROPN,
    Tables,
    bucket,
    edit_key,
    prefetch_form,
    read_string,
)
from tagger.morphology.weights import hash_pair
from tagger.morphology.work import (
    CASE_KEPT,
    KNOWN_SPELLING,
    LOWERED,
    MOST_RELATIVES,
    NO_EDIT,
    NOTHING,
    is_own_entry,
    keep,
    may_take,
    set_edit,
)

LONGEST_BEGINNING = 4  # that an edit cuts
LONGEST_INFIX = 2
INFIX_REACH = 3  # letters of the stem after an infix; one, if the infix cuts nothing
OPEN_CUT = 2  # An open edit cuts any longer ending that starts with its two letters.
FEW_LEMMAS = 4  # An edit that no more lemmas took is rare.


@inlined
def try_edits(tables: Tables, work: Struct) -> None:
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
                        propose(tables, work, word.length, NOTHING, NO_EDIT, 0)
                    _edit_endings(tables, work, min(stop + reach, word.length))
                e = tables.edits[e].next
    work.inner, work.inner_start, work.inner_stop = END, 0, 0


@stage
def _edit_endings(tables: Tables, work: Struct, last: int) -> None:
    """Try each edit of an ending that starts after the inner edit, and no later than `last`."""
    word = work.word
    # Open edits are the last resort: they cut so much that they often reach a word by chance.
    tries_open = work.listing == UNLISTED and not work.part_start
    for stem_end in range(last, work.inner_stop, -1):
        is_doubled = stem_end < word.length and word.lower[stem_end] == word.lower[stem_end - 1]
        for kind in range(ENDING, DOUBLED_ENDING + 1):
            if kind == OPEN_ENDING and tries_open and word.length - stem_end > OPEN_CUT:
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
                    propose(tables, work, stem_end, added, support, open_support)
                e = edit.next


@stage
def propose(
    tables: Tables, work: Struct, stem_end: int, added: int, support: int, open_support: int
) -> None:
    """Propose the word after the inner edit, with the string `added` in place of its ending.

    A name, a number or an address keeps its casing, though a name may take that of a known name.
    No other word gains a capital.
    """
    word = work.word
    first = CASE_KEPT if work.group == PROPN or word.shape >= NUMBER else LOWERED
    last = first if word.shape == LOWER else CASE_KEPT
    # Infixes fit too many words, and so do the letters that a few slips or short forms lacked.
    must_be_real = work.inner_start > 0 or (stem_end == word.length and 0 < support <= FEW_LEMMAS)
    inner = ending = folded = SEED
    for source in range(first, last + 1):
        new = work.candidates[work.count]
        inner, ending = write_lemma(tables, work, stem_end, added, source == CASE_KEPT, new.form)
        folded = new.form.folded
        prefetch_form(tables, new.form)
        if must_be_real and not is_real_word(tables, work, new.form):
            return
        set_edit(new, stem_end, inner, ending, support, open_support)
        keep(work, source)

    e, spelling = bucket(tables, folded).lemma, NO_LEMMA
    for _ in range(MOST_RELATIVES if word.shape < NUMBER else 0):
        if e == END:
            break
        entry = tables.entries[e]
        e = entry.next_by_lemma
        is_new = entry.lemma != spelling and tables.strings[entry.lemma].folded == folded
        if is_new and may_take(tables, work, entry) and not is_own_entry(tables, work, entry):
            new, spelling = work.candidates[work.count], entry.lemma
            read_string(tables, int64(entry.lemma), new.form)
            set_edit(new, stem_end, inner, ending, support, open_support)
            keep(work, KNOWN_SPELLING)


@stage
def write_lemma(
    tables: Tables, work: Struct, stem_end: int, added: int, keep_case: bool, lemma: Struct
) -> tuple[int, int]:
    """Write the edited word into `lemma`. Give hashes of the inner edit and the added letters."""
    word, part, inner = work.word, work.scratch, SEED
    lemma.length = 0
    if work.inner != END:
        append_letters(lemma, word, 0, work.inner_start, keep_case)
        read_string(tables, int64(tables.edits[work.inner].added), part)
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
def is_real_word(tables: Tables, work: Struct, form: Struct) -> bool:
    """Whether the lexicon or the dictionary has it, as a word or as a lemma."""
    e = bucket(tables, form.folded).word
    while e != END and tables.entries[e].folded != form.folded:
        e = tables.entries[e].next_by_word
    if e == END:
        e = bucket(tables, form.folded).lemma
        while e != END and tables.strings[tables.entries[e].lemma].folded != form.folded:
            e = tables.entries[e].next_by_lemma
    return bool(e != END or best_listing(tables, work, form, 0, False) != UNLISTED)
