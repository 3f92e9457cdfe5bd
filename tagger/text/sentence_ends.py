"""Decide after which tokens a sentence ends.

A rule on punctuation decides alone unless the corpus had running text. Then a logistic regression
takes the rule's verdict as one feature among others, and can also find ends with no punctuation.
Both see a fixed window inside the paragraph, which is what lets text be streamed.
"""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Bools, Ints
from tagger.text.conventions import WEIGHT_SCALE, Conventions
from tagger.text.layout import REACH, layout_of
from tagger.text.roles import Role
from tagger.text.scanner import Tokens
from tagger.text.shapes import IS_LOWER, IS_STOP, Shape, any_of

LOOK_BACK, LOOK_AHEAD = REACH + 8, 3  # tokens, beside the one that may end a sentence
_LONG_SENTENCE = 16  # tokens; the classifier tells no greater lengths apart
_MOST_CLOSERS = 16  # '."[1][2]'
_HASH_BITS = 21
# To overrule the rule takes log-odds of 1, so that a corpus's oddities spare other text.
_MARGIN = WEIGHT_SCALE

_IS_SHORT_FORM = any_of(Shape.INITIAL, Shape.ABBREVIATION, Shape.DOTTED, Shape.TITLE)
_IS_NAME = any_of(Shape.CAPITALISED, Shape.NAME, Shape.UNKNOWN_NAME)
_IS_TITLE_CASE = _IS_NAME | any_of(Shape.STARTER)
_IS_SPEAKER = _IS_NAME | any_of(Shape.TITLE)
_IS_QUOTE_OR_CLOSER = any_of(Shape.CLOSER, Shape.LONE_QUOTE)
_IS_SIGN = any_of(Shape.SYMBOL, Shape.DASH, Shape.OPENER)
_BEFORE_DOUBTFUL_STOP = any_of(Shape.UNKNOWN_LOWER, Shape.FULL_STOP)
_CANNOT_START = IS_STOP | any_of(Shape.COMMA, Shape.COLON)
_MAY_END = IS_STOP | any_of(
    Shape.ELLIPSIS, Shape.CLOSER, Shape.COLON, Shape.EMOTICON, Shape.ADDRESS, Shape.RULE
)
_MAY_START = ~(IS_LOWER | _CANNOT_START | any_of(Shape.NOTHING, Shape.CASELESS))


class Gaps:
    """The gaps between tokens at which a sentence might end, and what surrounds each."""

    def __init__(self, tokens: Tokens) -> None:
        # Lay the paragraphs out with padding between them, so that no window sees two.
        count = len(tokens.words)
        self.paragraph_ends = np.flatnonzero(np.diff(tokens.lines) > 1)
        steps = np.ones(count, np.int64)
        steps[self.paragraph_ends + 1] += LOOK_AHEAD
        places = np.cumsum(steps) + LOOK_AHEAD
        size = int(places[-1]) + LOOK_AHEAD + 1
        self._shapes, self._cues, self._roles, self._spaces = np.zeros((4, size), np.int64)
        self._shapes[places] = tokens.shapes
        self._cues[places] = tokens.cues
        self._roles[places] = tokens.roles
        self._spaces[places[1:]] = (tokens.starts[1:] > tokens.ends[:-1]) & (steps[1:] == 1)

        possible = _MAY_END[tokens.shapes[:-1]] | _MAY_START[tokens.shapes[1:]]
        self.after = np.flatnonzero(possible & (steps[1:] == 1))  # the token before each gap
        self._places: Ints = places[self.after]

    def shape(self, step: int | Ints) -> Ints:
        """Step 0 is the token before the gap, and step 1 the token after it."""
        return self._shapes.take(self._places + step)

    def cue(self, step: int) -> Ints:
        return self._cues[self._places + step]

    def role(self, step: int | Ints) -> Ints:
        return self._roles.take(self._places + step)

    def spaced(self, step: int) -> Ints:
        """1 if there is a space before that token."""
        return self._spaces[self._places + step]

    def step_to_mark(self) -> Ints:
        """The step back, through closing quotes and brackets, to what may end the sentence."""
        steps = np.zeros(len(self._places), np.int64)
        closing = np.flatnonzero(_IS_QUOTE_OR_CLOSER[self.shape(0)])
        for _ in range(_MOST_CLOSERS):
            if not len(closing):
                break
            steps[closing] -= 1
            shapes = self._shapes[self._places[closing] + steps[closing]]
            closing = closing[_IS_QUOTE_OR_CLOSER[shapes]]
        return steps

    def since_stop(self) -> Ints:
        """Roughly how long the sentence is so far: the bit length of a count of tokens."""
        stops = np.flatnonzero(IS_STOP[self._shapes] | (self._shapes == Shape.NOTHING))
        distance = self._places - stops[np.searchsorted(stops, self._places) - 1]
        bits: Ints = np.frexp(np.minimum(distance, _LONG_SENTENCE))[1]
        return bits


class Ruling(NamedTuple):
    ends: Bools
    learnable: Bools  # where the classifier may overrule it


def by_rule(gaps: Gaps) -> Ruling:
    before, last, following = gaps.shape(-1), gaps.shape(0), gaps.shape(1)
    second, spaced = gaps.shape(2), gaps.spaced(1) == 1
    # Look back through closing quotes and brackets for the mark, and on through an opening one.
    back = gaps.step_to_mark()
    mark, mark_role, is_bare = gaps.shape(back), gaps.role(back), back == 0
    opens = (following == Shape.OPENER) | ((following == Shape.CLOSER) & (gaps.spaced(2) == 0))
    first = np.where(opens, second, following)
    is_lower, is_starter = IS_LOWER[first], first == Shape.STARTER

    # Lower case may follow a stop in chat, but not after `"Why?"` or ". . ." or an unknown "temp.".
    surely_stop = is_bare & ~(_BEFORE_DOUBTFUL_STOP[before] & (mark == Shape.FULL_STOP))
    stops = IS_STOP[mark] & (~is_lower | surely_stop)
    trails_off = (mark == Shape.ELLIPSIS) & (is_starter | (first == Shape.CAPITALISED))
    breaks_off = (mark == Shape.DASH) & ~is_bare & (is_starter | opens)  # '"But I--" "No."'
    smiles = (last == Shape.EMOTICON) & (is_starter | IS_STOP[before]) & ~is_lower
    shares_stop = _IS_SHORT_FORM[mark] & (mark != Shape.TITLE) & is_starter
    is_measure = (mark_role == Role.UNIT) & (before == Shape.NUMBER)
    is_complete = (last == Shape.ABBREVIATION) & (is_measure | (mark_role == Role.ET_CETERA))
    shares_stop |= is_complete & _IS_NAME[following]  # "6 ft. Tom", unlike "U.S. Army"
    apart = spaced | (mark == Shape.WIDE_STOP) | (is_bare & (following == Shape.STARTER))

    # A paragraph does not open with a sentence that is only "..." or a list's "1.".
    too_soon = np.where(before == Shape.NUMBER, gaps.shape(-2), before) == Shape.NOTHING
    closes = _IS_QUOTE_OR_CLOSER[following] & ~(opens & spaced)
    goes_on = _CANNOT_START[following] | (following == Shape.EMOTICON) | closes | too_soon

    # '"Why?" Ann asked', "Alas! it was" and "> Quoted" go on in any text.
    says = (gaps.role(2) == Role.SAYING) | (_IS_NAME[second] & (gaps.role(3) == Role.SAYING))
    is_speaker = _IS_SPEAKER[following] & (gaps.role(1) != Role.PRONOUN)
    is_attributed = ~is_bare & (mark != Shape.FULL_STOP) & is_speaker & says
    exclaims = (mark_role == Role.EXCLAMATION) & _IS_TITLE_CASE[before] & IS_LOWER[following]
    surely_goes_on = is_attributed | exclaims | (_IS_SIGN[last] & (before == Shape.NOTHING))

    ends = (stops | trails_off | breaks_off | smiles | shares_stop) & apart
    # Corpora show no sentences that touch, and few that end in an abbreviation or a footnote.
    is_unusual = ~spaced | _IS_SHORT_FORM[last] | breaks_off | (ends & (back < -2))
    return Ruling(ends & ~(goes_on | surely_goes_on), ~(is_unusual | surely_goes_on))


def features(gaps: Gaps, rule: Bools) -> Ints:
    """Hashed features, one row a template and one column a gap.

    Models store weights by these hashes: after a change here or to `Shape`, train them again.
    """
    s = {step: gaps.shape(step) for step in range(-2, 4)}
    w = {step: gaps.cue(step) for step in range(-1, 3)}
    space, length = gaps.spaced(1), gaps.since_stop()
    pair = (s[0] * len(Shape) + s[1]) * 2 + space
    templates = [
        (rule,),
        (rule, s[0], space),
        (rule, s[1], space),
        (pair,),
        (pair, s[-1]),
        (pair, s[2]),
        (pair, gaps.spaced(0), gaps.spaced(2)),
        (s[-2], s[-1], s[0]),
        (s[1], s[2], s[3]),
        (length, s[0]),
        (length, s[1], rule),
        (w[0], rule),
        (w[0], s[1]),
        (w[1], s[1], rule),
        (w[1], s[1], s[0]),
        (w[-1], s[0]),
        (w[2], s[1], rule),
    ]
    hashes = np.empty((len(templates), len(rule)), np.int64)
    for number, template in enumerate(templates):
        value: Ints | int = number
        for part in template:
            value = value * 4099 + part
        hashes[number] = value
    mixed = hashes.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
    return (mixed >> np.uint64(64 - _HASH_BITS)).view(np.int64)


class EndFinder:
    def __init__(self, conventions: Conventions) -> None:
        self._weights = None
        if conventions.end_weights:
            self._weights = np.zeros(2**_HASH_BITS, np.int8)
            self._weights.put(conventions.end_features, conventions.end_weights, mode="wrap")

    def ends(self, tokens: Tokens) -> Bools:
        """For each token but the last, whether a sentence ends after it."""
        gaps = Gaps(tokens)
        verdicts, learnable = by_rule(gaps)
        if self._weights is not None:
            scores = self._weights[features(gaps, verdicts)].sum(axis=0)
            learnt = scores > np.where(verdicts, -_MARGIN, _MARGIN)
            verdicts = np.where(learnable, learnt, verdicts)
        ends = np.zeros(len(tokens.words) - 1, bool)
        ends[gaps.after] = verdicts
        layout = layout_of(tokens)
        ends[layout.markers] = False
        ends[layout.ends] = ends[gaps.paragraph_ends] = True
        return ends
