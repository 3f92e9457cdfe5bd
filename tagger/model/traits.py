"""What the correction sees of each token: some numbers for its word, and some for its sentence.

Nothing here knows one language from another. Model files hold weights for hashes of these traits,
so what a name means never changes. A new trait gets a new name.
"""

from typing import Any

from tagger.jit import Bools, Floats, Ints, helper, int64, stage
from tagger.lattice.arrays import Candidates
from tagger.words.spellings import (
    CASELESS,
    DIGIT,
    ENDING,
    EXACT,
    FOLDED,
    LOWER,
    SHAPE,
    UPPER,
    Spellings,
)

NAMED: dict[str, int] = {}  # each trait's column, by the name that features call it


def _trait(name: str) -> int:
    return NAMED.setdefault(name, len(NAMED))


# Of a word. The sentence's boundary has 0 for all.
WORD = _trait("word")  # in any casing; all words outside the lexicon are one
CASED_WORD = _trait("cased_word")
WORD_SHAPE = _trait("shape")
SHAPE_AND_ENDING = _trait("shape_and_ending")  # its last two letters
PREFIX = _trait("prefix")  # three letters
SUFFIX = _trait("suffix")  # three letters
LONG_SUFFIX = _trait("long_suffix")  # five letters
INITIAL = _trait("initial")  # the kind of the first character
USUAL_STATE = _trait("usual_state")  # the likeliest by P(t | w)
USUAL_STATES = _trait("usual_states")  # that and the next, if it is common too
FREQUENCY = _trait("frequency")
LOWER_SHARE = _trait("lower_share")  # of its uses, in any casing, that start with no capital
WORD_TRAITS = len(NAMED)

# Of a token in its sentence. States and verbs are as the HMM finds them.
STATE = _trait("state")
SECOND_STATE = _trait("second_state")
POSITION = _trait("position")  # from both ends, up to four
VERB_BEFORE = _trait("verb_before")  # the nearest one's word
VERB_STATE_BEFORE = _trait("verb_state_before")
VERB_STATE_AFTER = _trait("verb_state_after")
OTHER_VERBS = _trait("other_verbs")  # 0, 1 or more
FIRST_WORD = _trait("first_word")
FIRST_STATE = _trait("first_state")
LAST_MARK = _trait("last_mark")  # the last token, if it is no word
CASING = _trait("casing")  # how many words start with a capital, and whether the first does
RAISED = _trait("raised")  # how many of those are usually in lower case

# Of a token in its clause, which here is only the stretch between two punctuation marks.
CLAUSE_FIRST_WORD = _trait("clause_first_word")
CLAUSE_LAST_STATE = _trait("clause_last_state")
CLAUSE_VERBS = _trait("clause_verbs")  # the states of the nearest verb on each side

NOTHING = len(NAMED)  # always 0, for a feature with fewer than four traits
TRAITS = NOTHING + 1

REACH = 3  # Traits are read up to this many tokens away, so token i has row i + REACH.

_UNKNOWN_WORD = 1
_COMMON_STATE = 0.05  # of the likeliest one's probability
_FREQUENCIES = (1.0, 3.0, 6.0, 15.0, 60.0, 500.0)
_LOWER_SHARES = (0.0, 0.02, 0.2, 0.5, 0.8, 0.97)
_USUALLY_LOWER = 5  # a rank among those shares
_PAIR = 2**16  # more than any state, so that first · _PAIR + second tells two states


@helper
def _rank(value: float, bounds: tuple[float, ...]) -> int:
    """How many of the bounds the value reaches."""
    rank = 0
    for bound in bounds:
        rank += 1 if value >= bound else 0
    return rank


@helper
def _at_most(value: Any, most: int) -> Any:
    """`min`, which takes Numba far longer to compile."""
    return value if value < most else most


@stage
def describe_word(
    spellings: Spellings,
    w: int,
    frequency: float,
    lower_share: float,
    probabilities: Floats,
    candidates: Candidates,
    word: int,
    traits: Ints,
) -> None:
    """Fill in traits[word], for word `w` of `spellings`.

    `lower_share` is -1 if no casing of the word has been labelled.
    """
    offsets, _, kinds, beginnings, endings, classes = spellings
    start, end, size = offsets[w], offsets[w + 1], offsets[w + 1] - offsets[w]
    traits[word, WORD] = classes[w, FOLDED] if lower_share >= 0 else _UNKNOWN_WORD
    traits[word, CASED_WORD] = classes[w, EXACT] if frequency else _UNKNOWN_WORD
    traits[word, WORD_SHAPE], traits[word, SHAPE_AND_ENDING] = classes[w, SHAPE], classes[w, ENDING]
    traits[word, PREFIX] = beginnings[start + _at_most(size, 3) - 1] if size else 0
    traits[word, SUFFIX] = endings[end - _at_most(size, 3)] if size else 0
    traits[word, LONG_SUFFIX] = endings[end - _at_most(size, 5)] if size else 0
    traits[word, INITIAL] = kinds[start] if size else 0

    first, stop = int64(candidates.offsets[word]), int64(candidates.offsets[word + 1])
    usual, second = candidates.states[first], candidates.states[_at_most(first + 1, stop - 1)]
    is_common = probabilities[second] > _COMMON_STATE * probabilities[usual]
    traits[word, USUAL_STATE] = usual + 1
    traits[word, USUAL_STATES] = (usual + 1) * _PAIR + (second if is_common else usual)
    traits[word, FREQUENCY] = _rank(frequency, _FREQUENCIES)
    traits[word, LOWER_SHARE] = _rank(lower_share, _LOWER_SHARES)


@helper
def _ends_clause(initial: int) -> bool:
    """Whether a token that begins so is a mark or the boundary."""
    return initial != UPPER and initial != LOWER and initial != CASELESS and initial != DIGIT


@stage
def describe_sentence(
    states: Ints, ranked: Ints, last: int, words: Ints, of_words: Ints, verbs: Bools, out: Ints
) -> None:
    """Fill in a row of `out` for each token, and for those beyond the sentence's ends.

    `ranked` has each token's two likeliest nodes, and `states` each node's state.
    States are numbered from 1 here, so that 0 can mean that there is none.
    """
    first, end = 1 + REACH, last + REACH  # the rows of the first token and the closing boundary
    for row in range(REACH + 1):
        for trait in range(TRAITS):
            out[row, trait] = out[end + row, trait] = 0

    # From left to right: each token's own traits, and what stands before it.
    upper = lower = raised = verb_count = verb = verb_state = clause_verb = 0
    for i in range(1, last):
        row = i + REACH
        for trait in range(WORD_TRAITS):
            out[row, trait] = of_words[words[i], trait]
        state = int64(states[ranked[i, 0]])
        out[row, STATE], out[row, SECOND_STATE] = state + 1, states[ranked[i, 1]]
        out[row, VERB_BEFORE], out[row, VERB_STATE_BEFORE] = verb, verb_state

        out[row, CLAUSE_FIRST_WORD] = out[row - 1, CLAUSE_FIRST_WORD]
        if _ends_clause(out[row - 1, INITIAL]):
            out[row, CLAUSE_FIRST_WORD], clause_verb = out[row, WORD], 0
        out[row, CLAUSE_VERBS] = clause_verb

        if verbs[state]:
            verb, verb_count = out[row, WORD], verb_count + 1
            verb_state = clause_verb = state + 1
        if i > 1 and out[row, INITIAL] == UPPER:
            upper += 1
            raised += 1 if out[row, LOWER_SHARE] >= _USUALLY_LOWER else 0
        lower += 1 if i > 1 and out[row, INITIAL] == LOWER else 0

    # Capitals after the first word: none (0), few, a quarter, half, or all (4).
    if upper == 0:
        capitals = 0
    else:
        capitals = 4 if lower == 0 else 3 if upper >= lower else 2 if 3 * upper >= lower else 1
    opening, closing = out[first, INITIAL], out[end - 1, INITIAL]
    casing = 3 * capitals + (1 if opening == UPPER else 2 if opening == LOWER else 0)
    mark = out[end - 1, WORD] if closing != UPPER and closing != LOWER else 0

    # From right to left: what stands after each token, and what the whole sentence has.
    verb_state = clause_verb = 0
    for i in range(last - 1, 0, -1):
        row = i + REACH
        out[row, VERB_STATE_AFTER] = verb_state
        out[row, CLAUSE_LAST_STATE] = out[row + 1, CLAUSE_LAST_STATE]
        if _ends_clause(out[row + 1, INITIAL]):
            out[row, CLAUSE_LAST_STATE], clause_verb = out[row, STATE], 0
        out[row, CLAUSE_VERBS] += clause_verb * _PAIR

        is_verb = verbs[out[row, STATE] - 1]
        if is_verb:
            verb_state = clause_verb = out[row, STATE]
        out[row, OTHER_VERBS] = _at_most(verb_count - 1 if is_verb else verb_count, 2)
        out[row, POSITION] = 8 * _at_most(i, 4) + _at_most(last - i, 4)
        out[row, FIRST_WORD], out[row, FIRST_STATE] = out[first, WORD], out[first, STATE]
        out[row, LAST_MARK], out[row, CASING] = mark, casing
        out[row, RAISED], out[row, NOTHING] = _at_most(raised, 3), 0
