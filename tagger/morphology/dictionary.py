"""Looking words and lemmas up in the dictionary, whatever their case or accents."""

from tagger.jit import helper, int64, stage
from tagger.jit.hashing import find
from tagger.morphology.forms import (
    Struct,
    append_letters,
    hash_letters,
    hash_without_accents,
    read_form,
    rehash,
)
from tagger.morphology.tables import END, Tables, read_string

# How well the dictionary supports a lemma, from least to most. It may have the word's last part
# (Ketten, for Fahrradketten), the word with other accents, or the word. A row *fits* if its tag
# fits the word's state.
UNLISTED, OTHER_ACCENTS, FITTING_PART, OTHER_TAG, FITTING_BUT_FOR_ACCENTS, FITTING = range(6)

_SHORTEST_FIRST_PART = 2
_SHORTEST_LAST_PART = 4


@stage
def first_row(tables: Tables, form: Struct, start: int) -> int:
    """The first in the list of rows for the form's letters from `start` on, or END."""
    return int64(find(tables.dictionary_table, hash_without_accents(form, start, tables.bases)))


@stage
def listing_of(tables: Tables, work: Struct, row: Struct, folded: int) -> int:
    """How well a row from its list matches the word that has this hash, in the `work`'s state."""
    fits = tables.dictionary_tags[tables.rewrites[row.rewrite].tag, work.state]
    if row.folded == folded:
        return FITTING if fits else OTHER_TAG
    return FITTING_BUT_FOR_ACCENTS if fits else OTHER_ACCENTS


@stage
def best_listing(tables: Tables, work: Struct, form: Struct, start: int, as_lemma: bool) -> int:
    """The best among the rows for the form's letters from `start` on, as a word or as a lemma."""
    best, r = UNLISTED, first_row(tables, form, start)
    folded = hash_letters(form, start, form.length) if r != END else 0
    while r != END:
        row = tables.dictionary_rows[r]
        if not as_lemma or _is_own_lemma(tables.rewrites[row.rewrite]):
            best = max(best, listing_of(tables, work, row, folded))
        r = row.next
    return best


@stage
def last_part(tables: Tables, work: Struct) -> int:
    """Where the longest ending starts that is a fitting word of the dictionary, or else 0."""
    for start in range(_SHORTEST_FIRST_PART, work.word.length - _SHORTEST_LAST_PART + 1):
        if best_listing(tables, work, work.word, start, False) == FITTING:
            return start
    return 0


@stage
def read_lemma(tables: Tables, row: Struct, lemma: Struct, scratch: Struct) -> None:
    """A row's lemma, as the dictionary spells it."""
    rewrite = tables.rewrites[row.rewrite]
    read_form(tables.dictionary_text, int64(row.start), int64(row.stop), tables.lower, lemma)
    lemma.length = max(lemma.length - rewrite.cut, 0)
    read_string(tables, rewrite.added, scratch)
    append_letters(lemma, scratch, 0, scratch.length, True)
    rehash(lemma)


@helper
def _is_own_lemma(rewrite: Struct) -> bool:
    return bool(rewrite.cut == 0 and rewrite.added == 0)
