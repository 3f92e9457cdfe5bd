"""Decide after which tokens a sentence ends.

A rule on punctuation decides alone unless the corpus had running text. Then a logistic regression
takes the rule's verdict as one feature among others, and can also find ends with no punctuation.

Each `bit` is a token's shape as a set of one, so `bit & SET` asks whether the shape is in the set.
"""

from typing import Any

import numpy as np

from tagger.jit import Ints, helper, kernel, stage
from tagger.text.conventions import WEIGHT_SCALE, Conventions
from tagger.text.roles import Role
from tagger.text.shapes import FULL_STOP, LOWER_CASE, NOTHING, NUMBER, STOPS, Shape, any_of
from tagger.text.tokens import PADDING

_MOST_CLOSERS = 16  # '."[1][2]'
# To overrule the rule takes log-odds of 1, so that a corpus's oddities spare other text.
_MARGIN = WEIGHT_SCALE

# Model files hold weights by the hashes that these numbers make, so none may ever change.
TEMPLATES = 17
_SHAPES = 28
_BASE = 4099
_HASH_BITS = 21
_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)
_LONG_SENTENCE = 16  # tokens; the classifier tells no greater lengths apart
_LENGTH_CLASSES = np.array([length.bit_length() for length in range(_LONG_SENTENCE + 1)])

_STARTER = any_of(Shape.STARTER)
_OPENER = any_of(Shape.OPENER)
_CLOSER = any_of(Shape.CLOSER)
_DASH = any_of(Shape.DASH)
_ELLIPSIS = any_of(Shape.ELLIPSIS)
_EMOTICON = any_of(Shape.EMOTICON)
_WIDE_STOP = any_of(Shape.WIDE_STOP)
_ABBREVIATION = any_of(Shape.ABBREVIATION)
_TITLE = any_of(Shape.TITLE)
_MAY_SHARE_STOP = any_of(Shape.INITIAL, Shape.ABBREVIATION, Shape.DOTTED)
_NAMES = any_of(Shape.NAME, Shape.UNKNOWN_NAME, Shape.CAPITALISED)
_TITLE_CASE = _NAMES | _STARTER
_USUALLY_LOWER = any_of(Shape.STARTER, Shape.CAPITALISED)
_CLOSERS = any_of(Shape.CLOSER, Shape.LONE_QUOTE)
_SIGNS = any_of(Shape.SYMBOL, Shape.DASH, Shape.OPENER)
_BEFORE_DOUBTFUL_STOP = any_of(Shape.UNKNOWN_LOWER, Shape.FULL_STOP)
_CLAUSE_ENDS = STOPS | any_of(Shape.COMMA, Shape.COLON)
_MAY_END = STOPS | any_of(
    Shape.ELLIPSIS, Shape.CLOSER, Shape.COLON, Shape.EMOTICON, Shape.ADDRESS, Shape.RULE
)
_CANNOT_START = LOWER_CASE | _CLAUSE_ENDS | any_of(Shape.CASELESS)
_UNIT, _ET_CETERA = int(Role.UNIT), int(Role.ET_CETERA)
_EXCLAMATION, _PRONOUN = int(Role.EXCLAMATION), int(Role.PRONOUN)
_SPEECH_DASH, _DASH_OR_BULLET = int(Role.DASH), int(Role.DASH_OR_BULLET)


def weight_table(conventions: Conventions) -> Ints:
    """The classifier's weights by hash; empty if there is no classifier."""
    weights = np.zeros(2**_HASH_BITS if conventions.end_weights else 0, np.int8)
    weights.put(conventions.end_features, conventions.end_weights, mode="wrap")
    return weights


@stage
def apply_rule(rows: Any, count: int) -> None:
    """Set `ends`, and what the classifier needs, in each row."""
    length = 0
    is_speech = False  # whether a dash has opened a sentence in this paragraph
    for r in range(PADDING, count - PADDING):
        row, after = rows[r], rows[r + 1]
        length = min(length + 1, _LONG_SENTENCE)
        row.length = length
        last, following = row.bit, after.bit
        if last & (STOPS | NOTHING):
            length = 0
        opens_speech = (row.role == _SPEECH_DASH) & (rows[r - 1].ends | (row.breaks > 0))
        is_speech = (is_speech | opens_speech) & (last != NOTHING)
        may_end = last & _MAY_END != 0 or following & _CANNOT_START == 0
        if (last | following) & NOTHING or not may_end:
            continue

        # Look back through closing quotes and brackets for the mark, and on through an opening one.
        back = 0
        while rows[r - back].bit & _CLOSERS and back < _MOST_CLOSERS:
            back += 1
        mark, role, is_bare = rows[r - back].bit, rows[r - back].role, back == 0
        # `first` will be the shape of the first word of the next sentence, if one starts here.
        before, spaced, second = rows[r - 1].bit, after.spaced == 1, rows[r + 2]
        touches_word = (second.spaced == 0) & (second.bit & (_CLAUSE_ENDS | NOTHING) == 0)
        opens = (following == _OPENER) | ((following == _CLOSER) & touches_word)
        first = second.bit if opens else following
        is_lower, is_starter = first & LOWER_CASE != 0, first == _STARTER

        # Lower case may follow a stop in chat, but not `"Why?"`, ". . ." or an unknown "temp.".
        is_sure = is_bare & ((before & _BEFORE_DOUBTFUL_STOP == 0) | (mark != FULL_STOP))
        ends = (mark & STOPS != 0) & (~is_lower | is_sure)
        ends |= (mark == _ELLIPSIS) & (first & _USUALLY_LOWER != 0)
        breaks_off = (mark == _DASH) & ~is_bare & (is_starter | opens)  # '"But I--" "No."'
        ends |= breaks_off | (last == _EMOTICON) & (is_starter | (before & STOPS != 0)) & ~is_lower
        ends |= (mark & _MAY_SHARE_STOP != 0) & is_starter
        is_complete = ((role == _UNIT) & (before == NUMBER)) | (role == _ET_CETERA)
        # "6 ft. Tom", unlike "U.S. Army"
        ends |= is_complete & (last == _ABBREVIATION) & (following & _NAMES != 0)
        # "broke!Nobody" lacks a space, unlike "Yahoo!Mail".
        lacks_space = following & (_TITLE_CASE if before & LOWER_CASE else _STARTER) != 0
        ends &= spaced | (mark == _WIDE_STOP) | (is_bare & lacks_space)

        # '"Why?" Ann asked', "Alas! it was" and "> Quoted" go on in any text.
        exclaims = (role == _EXCLAMATION) & (before & _TITLE_CASE != 0)
        goes_on = exclaims & (following & LOWER_CASE != 0)
        goes_on |= (last & _SIGNS != 0) & (before == NOTHING)
        if back and mark != FULL_STOP:
            goes_on |= _names_the_speaker(rows, r + 1)
        if (mark != FULL_STOP) & (last & _MAY_END != 0):
            # So do '"Why?" — she asked' and "— Why? she asked".
            is_dash = (after.role == _SPEECH_DASH) | (after.role == _DASH_OR_BULLET)
            goes_on |= is_dash & (after.breaks == 0) & (second.bit & LOWER_CASE != 0)
            goes_on |= is_speech & (following & LOWER_CASE != 0)
        # Corpora show no sentences that touch, and few that end in an abbreviation or a footnote.
        is_unusual = (last & (_MAY_SHARE_STOP | _TITLE) != 0) | breaks_off | (ends & (back > 2))
        row.learnable = spaced & ~(is_unusual | goes_on)

        # A paragraph does not open with a sentence that is only "..." or a list's "1.".
        too_soon = rows[r - 1 - (before == NUMBER)].bit == NOTHING
        closes = (following & _CLOSERS != 0) & ~(opens & spaced)
        goes_on |= (following & (_CLAUSE_ENDS | _EMOTICON) != 0) | closes | too_soon
        row.ends = row.by_rule = ends & ~goes_on


@stage
def _names_the_speaker(rows: Any, start: int) -> bool:
    """Whether a clause as short as "Ann sighed." or "Mr. Vole said softly," starts in this row."""
    if not rows[start].bit & (_NAMES | _TITLE) or rows[start].role == _PRONOUN:
        return False
    verb = start + 1 + (rows[start + 1].bit & _NAMES != 0)
    if not rows[verb].bit & LOWER_CASE:
        return False
    # Then may come who is spoken to, or a word long enough to be "softly" and not "out".
    after = rows[verb + 1]
    has_more = (after.bit & _NAMES != 0) | (after.role == _PRONOUN) | (after.size > 4)
    return bool(rows[verb + 1 + has_more].bit & (_CLAUSE_ENDS | NOTHING))


@helper
def _find_features(rows: Any, r: int, features: Ints) -> None:
    """A hash for each template: of its own number and then its parts, as digits in `_BASE`."""
    before, last, following, second = rows[r - 1], rows[r], rows[r + 1], rows[r + 2]
    rule, space, length = int(last.by_rule), int(following.spaced), _LENGTH_CLASSES[last.length]
    s_1, s0, s1, s2 = int(before.shape), int(last.shape), int(following.shape), int(second.shape)
    pair = (s0 * _SHAPES + s1) * 2 + space
    b = _BASE
    features[0] = _hashed(rule)
    features[1] = _hashed(((1 * b + rule) * b + s0) * b + space)
    features[2] = _hashed(((2 * b + rule) * b + s1) * b + space)
    features[3] = _hashed(3 * b + pair)
    features[4] = _hashed((4 * b + pair) * b + s_1)
    features[5] = _hashed((5 * b + pair) * b + s2)
    features[6] = _hashed(((6 * b + pair) * b + last.spaced) * b + second.spaced)
    features[7] = _hashed(((7 * b + rows[r - 2].shape) * b + s_1) * b + s0)
    features[8] = _hashed(((8 * b + s1) * b + s2) * b + rows[r + 3].shape)
    features[9] = _hashed((9 * b + length) * b + s0)
    features[10] = _hashed(((10 * b + length) * b + s1) * b + rule)
    features[11] = _hashed((11 * b + last.cue) * b + rule)
    features[12] = _hashed((12 * b + last.cue) * b + s1)
    features[13] = _hashed(((13 * b + following.cue) * b + s1) * b + rule)
    features[14] = _hashed(((14 * b + following.cue) * b + s1) * b + s0)
    features[15] = _hashed((15 * b + before.cue) * b + s0)
    features[16] = _hashed(((16 * b + second.cue) * b + s1) * b + rule)


@helper
def _hashed(feature: int) -> Any:
    """Unsigned, since the compiler assumes that a signed product never overflows."""
    return np.uint64(feature) * _FIBONACCI >> np.uint64(64 - _HASH_BITS)


@stage
def apply_classifier(rows: Any, count: int, weights: Ints, features: Ints) -> None:
    """`features` is room for those of one row."""
    for r in range(count):
        row = rows[r]
        if row.learnable:
            score = _MARGIN if row.ends else -_MARGIN
            _find_features(rows, r, features)
            for template in range(TEMPLATES):
                score += weights[features[template]]
            row.ends = score > 0


@kernel
def fill_features(rows: Any, chosen: Ints, features: Ints) -> None:
    """For training: the hashed features of each chosen row."""
    for i in range(len(chosen)):
        _find_features(rows, chosen[i], features[i])
