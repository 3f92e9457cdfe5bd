"""The word that is being analysed, and its candidates for a lemma."""

from tagger.jit import int64, stage
from tagger.morphology.dictionary import UNLISTED
from tagger.morphology.forms import FORM, LOWER, Struct, struct
from tagger.morphology.stored import NO_LEMMA
from tagger.morphology.tables import PROPN, Tables
from tagger.morphology.weights import FEATURES

MOST_LEMMAS = 64
MOST_RELATIVES = 24  # entries that are read for one lemma
NOTHING = 0  # the index of the empty string, as the letters that an edit adds
NO_EDIT = -1  # as a candidate's `support`

# Where a candidate's spelling comes from: the word in lower case, the word as it is, another
# word's lemma, a lemma that this word has in the lexicon, or the dictionary.
LOWERED, CASE_KEPT, KNOWN_SPELLING, OWN_LEMMA, DICTIONARY = range(5)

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
    has_listed_spelling="i8",  # whether its casing is that row's too
    standing="i8",  # how well the dictionary supports it as a lemma of any word
)
# All that is known of the one word that is being analysed.
WORK = struct(
    word=FORM,
    state="i8",
    group="i8",
    is_initial="i8",  # capitalised, and first in its sentence
    is_known="i8",  # whether the candidates are from the lexicon
    part_start="i8",  # where the word's longest ending starts that the dictionary has, or 0
    listing="i8",  # the word's best in the dictionary
    inner="i8",  # the edit of word[inner_start:inner_stop] that is being tried, or END
    inner_start="i8",
    inner_stop="i8",
    count="i8",
    candidates=(CANDIDATE, MOST_LEMMAS + 1),  # A new one is built after the last.
    probabilities=("f4", MOST_LEMMAS),
    given_bundle=("f4", MOST_LEMMAS),  # the probabilities, once the bundle is known
    scratch=FORM,
    features=FEATURES,
)


@stage
def set_edit(
    new: Struct, stem_end: int, inner: int, added: int, support: int, open_support: int
) -> None:
    new.stem_end, new.inner, new.added = stem_end, inner, added
    new.support, new.open_support = support, open_support
    new.listing = new.standing = UNLISTED
    new.has_listed_spelling = False


@stage
def keep(work: Struct, source: int) -> int:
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
def is_own_entry(tables: Tables, work: Struct, entry: Struct) -> bool:
    """Whether it gives this very word a lemma in this state.

    Lemmas are proposed for such a word only in training, where it has to look like a new one.
    """
    is_same = entry.state == work.state and tables.strings[entry.word].exact == work.word.exact
    return bool(is_same and entry.lemma != NO_LEMMA)


@stage
def may_take(tables: Tables, work: Struct, entry: Struct) -> bool:
    """Whether the word may have this entry's lemma as it is spelt."""
    if work.group == PROPN:
        return bool(tables.states[entry.state].group == PROPN)
    lemma = tables.strings[entry.lemma]
    return bool(work.word.shape != LOWER or lemma.exact == lemma.folded)
