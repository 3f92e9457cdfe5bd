"""Decide after which tokens a sentence ends.

A rule on punctuation decides alone unless the corpus had running text. Then a logistic regression
takes the rule's verdict as one feature among others, and can also find ends with no punctuation.
Both see a fixed window inside the paragraph, which is what lets text be streamed.
"""

import numpy as np

from tagger.compiled import Bools, Ints
from tagger.text.conventions import WEIGHT_SCALE, Conventions
from tagger.text.scanner import Tokens
from tagger.text.shapes import Shape

LOOK_BACK, LOOK_AHEAD = 16, 3  # tokens, beside the one that may end a sentence
_HASH_BITS = 21
# To overrule the rule takes log-odds of 1, so that a corpus's oddities spare other text.
_MARGIN = WEIGHT_SCALE


def _any_of(*shapes: Shape) -> Bools:
    return np.isin(np.arange(len(Shape)), shapes)


_STOPS = (Shape.FULL_STOP, Shape.OTHER_STOP, Shape.WIDE_STOP)
_SHORT_FORMS = (Shape.INITIAL, Shape.ABBREVIATION, Shape.DOTTED, Shape.TITLE)
_IS_STOP = _any_of(*_STOPS)
_IS_SHORT_FORM = _any_of(*_SHORT_FORMS)
_IS_LOWER = _any_of(Shape.LOWER, Shape.UNKNOWN_LOWER)
_IS_QUOTE_OR_CLOSER = _any_of(Shape.CLOSER, Shape.LONE_QUOTE)
_CANNOT_START = _any_of(*_STOPS, Shape.COMMA, Shape.COLON)
_MAY_END = _any_of(
    *_STOPS, Shape.ELLIPSIS, Shape.CLOSER, Shape.COLON, Shape.EMOTICON, Shape.ADDRESS, Shape.RULE
)
_MAY_START = ~(_IS_LOWER | _CANNOT_START | _any_of(Shape.NOTHING, Shape.CASELESS))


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
        self._shapes, self._cues, self._spaces = (np.zeros(size, np.int64) for _ in range(3))
        self._shapes[places] = tokens.shapes
        self._cues[places] = tokens.cues
        self._spaces[places[1:]] = (tokens.starts[1:] > tokens.ends[:-1]) & (steps[1:] == 1)

        possible = _MAY_END[tokens.shapes[:-1]] | _MAY_START[tokens.shapes[1:]]
        self.after = np.flatnonzero(possible & (steps[1:] == 1))  # the token before each gap
        self._places: Ints = places[self.after]

    def shape(self, step: int) -> Ints:
        """Step 0 is the token before the gap, and step 1 the token after it."""
        return self._shapes[self._places + step]

    def cue(self, step: int) -> Ints:
        return self._cues[self._places + step]

    def spaced(self, step: int) -> Ints:
        """1 if there is a space before that token."""
        return self._spaces[self._places + step]

    def learnable(self) -> Bools:
        """Corpora show no sentences that touch, and few that end in an abbreviation."""
        learnable: Bools = (self.spaced(1) == 1) & ~_IS_SHORT_FORM[self.shape(0)]
        return learnable

    def since_stop(self) -> Ints:
        """Roughly how long the sentence is so far: the bit length of a count of tokens."""
        stops = np.flatnonzero(_IS_STOP[self._shapes] | (self._shapes == Shape.NOTHING))
        distance = self._places - stops[np.searchsorted(stops, self._places) - 1]
        bits: Ints = np.frexp(np.minimum(distance, LOOK_BACK))[1]
        return bits


def by_rule(gaps: Gaps) -> Bools:
    last, following, spaced = gaps.shape(0), gaps.shape(1), gaps.spaced(1) == 1
    # Look back through closing quotes and brackets for the mark, and on through an opening one.
    mark = last
    for step in (-1, -2):
        mark = np.where(_IS_QUOTE_OR_CLOSER[mark], gaps.shape(step), mark)
    opens = (following == Shape.OPENER) | ((following == Shape.CLOSER) & (gaps.spaced(2) == 0))
    first = np.where(opens, gaps.shape(2), following)

    # Lower case may follow a stop in chat, but not after `"Why?"` or an unknown "temp.".
    surely_stop = (last == mark) & (
        (gaps.shape(-1) != Shape.UNKNOWN_LOWER) | (mark != Shape.FULL_STOP)
    )
    stops = _IS_STOP[mark] & (~_IS_LOWER[first] | surely_stop)
    trails_off = (mark == Shape.ELLIPSIS) & np.isin(first, (Shape.STARTER, Shape.CAPITALISED))
    shares_stop = _IS_SHORT_FORM[mark] & (mark != Shape.TITLE) & (first == Shape.STARTER)
    # A paragraph does not open with a sentence that is only "..." or a list's "1.".
    before = gaps.shape(-1)
    too_soon = np.where(before == Shape.NUMBER, gaps.shape(-2), before) == Shape.NOTHING
    is_reference = (before == Shape.STARTER) & (last == Shape.FULL_STOP) & (first == Shape.NUMBER)
    closes = _IS_QUOTE_OR_CLOSER[following] & ~(opens & spaced)
    apart = spaced | (mark == Shape.WIDE_STOP) | ((last == mark) & (following == Shape.STARTER))
    goes_on = _CANNOT_START[following] | closes | too_soon | is_reference  # "No. 5"
    ends: Bools = (stops | trails_off | shares_stop) & apart & ~goes_on
    return ends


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
        verdicts = by_rule(gaps)
        if self._weights is not None:
            scores = self._weights[features(gaps, verdicts)].sum(axis=0)
            learnt = scores > np.where(verdicts, -_MARGIN, _MARGIN)
            verdicts = np.where(gaps.learnable(), learnt, verdicts)
        ends = np.zeros(len(tokens.words) - 1, bool)
        ends[gaps.after] = verdicts
        ends[gaps.paragraph_ends] = True
        return ends
