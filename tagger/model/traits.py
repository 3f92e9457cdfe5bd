"""What the correction sees of each token: some numbers for its word, and some for its sentence.

Nothing here knows one language from another. Model files hold weights for hashes of these traits,
so their meanings never change.
"""

from typing import Any

from tagger.jit import Bools, Floats, Ints, helper, int64, stage
from tagger.lattice.arrays import Candidates, Lattice
from tagger.words.spellings import ENDING, EXACT, FOLDED, LOWER, SHAPE, UPPER, Spellings

# Of a word. The boundary has 0 for all.
WORD = 0  # in any casing; all words outside the lexicon are one
CASED_WORD = 1
WORD_SHAPE = 2
SHAPE_AND_ENDING = 3
SUFFIX = 4  # three letters
INITIAL = 5  # the kind of the first character
USUAL_STATE = 6  # by P(t | w)
USUAL_STATES = 7  # that and the next, if it is common too
FREQUENCY = 8
LOWER_SHARE = 9  # how many of its uses, in any casing, do not start with a capital
WORD_TRAITS = 10

# Of a token in its sentence. States and verbs are as the HMM finds them.
STATE = 10
SECOND_STATE = 11
POSITION = 12  # from both ends, up to four
VERB_BEFORE = 13  # the nearest one's word
VERB_STATE_BEFORE = 14
VERB_STATE_AFTER = 15
OTHER_VERBS = 16  # 0, 1 or more
FIRST_WORD = 17
FIRST_STATE = 18
LAST_MARK = 19  # the last token, if it is no word
CASING = 20  # how many words start with a capital, and whether the first does
RAISED = 21  # how many of those are usually in lower case
NOTHING = 22  # always 0
TRAITS = 23

# How features, and so model files, name them.
NAMED = {
    "word": WORD,
    "cased_word": CASED_WORD,
    "shape": WORD_SHAPE,
    "shape_and_ending": SHAPE_AND_ENDING,
    "suffix": SUFFIX,
    "initial": INITIAL,
    "usual_state": USUAL_STATE,
    "usual_states": USUAL_STATES,
    "frequency": FREQUENCY,
    "lower_share": LOWER_SHARE,
    "state": STATE,
    "second_state": SECOND_STATE,
    "position": POSITION,
    "verb_before": VERB_BEFORE,
    "verb_state_before": VERB_STATE_BEFORE,
    "verb_state_after": VERB_STATE_AFTER,
    "other_verbs": OTHER_VERBS,
    "first_word": FIRST_WORD,
    "first_state": FIRST_STATE,
    "last_mark": LAST_MARK,
    "casing": CASING,
    "raised": RAISED,
}

REACH = 3  # Traits are read up to this many tokens away, so token i has row i + REACH.

_COMMON_STATE = 0.05  # of the likeliest one's probability
_FREQUENCIES = (1.0, 3.0, 6.0, 15.0, 60.0, 500.0)
_LOWER_SHARES = (0.0, 0.02, 0.2, 0.5, 0.8, 0.97)
_USUALLY_LOWER = 5  # a rank among those shares


@helper
def _rank(value: float, bounds: tuple[float, ...]) -> int:
    rank = 0
    for bound in bounds:
        rank += value >= bound
    return rank


@helper
def _at_most(value: Any, most: int) -> Any:
    return value if value < most else most


@stage
def describe_word(
    spelling: Spellings,
    frequency: float,
    lower_share: float,
    probabilities: Floats,
    candidates: Candidates,
    word: int,
    traits: Ints,
) -> None:
    """Fill in traits[word]. `lower_share` is -1 if no casing of the word has been labelled."""
    classes, size = spelling.classes, spelling.offsets[1]
    traits[word, WORD] = classes[0, FOLDED] if lower_share >= 0 else 1
    traits[word, CASED_WORD] = classes[0, EXACT] if frequency else 1
    traits[word, WORD_SHAPE], traits[word, SHAPE_AND_ENDING] = classes[0, SHAPE], classes[0, ENDING]
    traits[word, SUFFIX] = spelling.endings[size - _at_most(size, 3)] if size else 0
    traits[word, INITIAL] = spelling.kinds[0] if size else 0

    first, stop = int64(candidates.offsets[word]), int64(candidates.offsets[word + 1])
    usual, second = candidates.states[first], candidates.states[_at_most(first + 1, stop - 1)]
    is_common = probabilities[second] > _COMMON_STATE * probabilities[usual]
    traits[word, USUAL_STATE] = usual + 1
    traits[word, USUAL_STATES] = (usual + 1 << 16) + (second if is_common else usual)
    traits[word, FREQUENCY] = _rank(frequency, _FREQUENCIES)
    traits[word, LOWER_SHARE] = _rank(lower_share, _LOWER_SHARES)


@stage
def describe_sentence(
    lattice: Lattice, last: int, gamma: Floats, words: Ints, of_words: Ints, verbs: Bools, out: Ints
) -> None:
    """Fill in a row of `out` for each token, and for those beyond the sentence's ends."""
    end = last + REACH  # the row of the closing boundary
    for trait in range(TRAITS):
        for row in range(REACH + 1):
            out[row, trait] = out[end + row, trait] = 0

    upper = lower = raised = verb_count = verb = verb_state = 0
    for i in range(1, last):
        row = i + REACH
        for trait in range(WORD_TRAITS):
            out[row, trait] = of_words[words[i], trait]
        best = second = lattice.nodes[i]
        for node in range(lattice.nodes[i] + 1, lattice.nodes[i + 1]):
            if gamma[node] > gamma[best]:
                best, second = node, best
            elif second == best or gamma[node] > gamma[second]:
                second = node
        state = int64(lattice.states[best])
        out[row, STATE], out[row, SECOND_STATE] = state + 1, lattice.states[second]
        out[row, VERB_BEFORE], out[row, VERB_STATE_BEFORE] = verb, verb_state
        if verbs[state]:
            verb, verb_state, verb_count = out[row, WORD], state + 1, verb_count + 1
        is_upper = i > 1 and out[row, INITIAL] == UPPER
        upper, lower = upper + is_upper, lower + (i > 1 and out[row, INITIAL] == LOWER)
        raised += is_upper and out[row, LOWER_SHARE] >= _USUALLY_LOWER

    first, opening, closing = 1 + REACH, out[1 + REACH, INITIAL], out[end - 1, INITIAL]
    capitals = (upper > 0) * (1 + (3 * upper >= lower) + (upper >= lower) + (lower == 0))
    casing = 3 * capitals + (opening == UPPER) + 2 * (opening == LOWER)
    mark = out[end - 1, WORD] * (closing != UPPER) * (closing != LOWER)
    verb_state = 0
    for i in range(last - 1, 0, -1):
        row = i + REACH
        is_verb = verbs[out[row, STATE] - 1]
        out[row, VERB_STATE_AFTER] = verb_state
        verb_state = out[row, STATE] if is_verb else verb_state
        out[row, OTHER_VERBS] = _at_most(verb_count - is_verb, 2)
        out[row, POSITION] = 8 * _at_most(i, 4) + _at_most(last - i, 4)
        out[row, FIRST_WORD], out[row, FIRST_STATE] = out[first, WORD], out[first, STATE]
        out[row, LAST_MARK], out[row, CASING] = mark, casing
        out[row, RAISED], out[row, NOTHING] = _at_most(raised, 3), 0
