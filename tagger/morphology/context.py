"""The chain's features: the words around a token, and how two bundles in a row agree.

Tokens lie in a window, with blank ones at both ends. Index 0, which is blank, stands for "none".
"""

from tagger.jit import helper, int64, stage
from tagger.morphology.forms import Struct, Structs
from tagger.morphology.tables import ADP, AUX, CCONJ, DET, NOUN, PRON, PROPN, PUNCT, SCONJ, VERB
from tagger.morphology.weights import add, hash_pair

MARGIN = 2  # blank tokens on each side of the window
GROUP_LIMIT = 32  # above the number of any group
_BLANK_GROUP = GROUP_LIMIT - 1
_REACH = 16  # how far to look for a subject, a verb or a preposition
# Sets of groups, with a bit for each.
_NOMINAL = 1 << NOUN | 1 << PROPN | 1 << PRON
_VERBAL = 1 << VERB | 1 << AUX
_LINKS = _NOMINAL | _VERBAL | 1 << ADP | 1 << CCONJ
_CLAUSE_EDGES = 1 << PUNCT | 1 << SCONJ | 1 << CCONJ

_ANY_STATE = -1
# The templates. NOUN and VERB are the nearest on the left, and a BUNDLE is a token's likeliest.
_LEFT_STATE, _RIGHT_STATE, _WORD, _LEFT_STATES, _RIGHT_STATES, _BOTH_STATES = range(1, 7)
_LEFT_WORD, _RIGHT_WORD, _FAR_LEFT_WORD, _FAR_RIGHT_WORD, _LEFT_ENDING, _RIGHT_ENDING = range(7, 13)
_WORD_LEFT_WORD, _WORD_RIGHT_WORD, _WORD_LEFT_STATE, _WORD_RIGHT_STATE = range(13, 17)
_BUNDLE_LEFT_STATE, _BUNDLE_RIGHT_STATE, _NOUN_BUNDLE, _NOUN_WORD, _VERB_WORD = range(17, 22)
_VERB_BUNDLE, _ADPOSITION, _NEXT_NOUN_BUNDLE, _NEXT_VERB_BUNDLE, _NEXT_VERB_WORD = range(22, 27)
_SUBJECT, _SUBJECT_LEFT_STATE, _TWO_NOUNS, _LINKED_NOUN, _NOUN_AND_LINK, _PRONOUN = range(27, 33)
_AUXILIARY, _FIRST_STATE, _LEFT_WORDS, _LEFT_WORD_AND_VERB, _WORD_RIGHT_WORDS = range(33, 38)
_ENDING_RIGHT_WORD, _ENDING_LEFT_WORD, _BUNDLE_PAIR, _AGREES, _VALUE_PAIR, _CLASHES = range(38, 44)
_HEAD_AND_LINK, _HEAD_LEFT_STATE, _TWIN_CUE_STATE, _TWIN_CUE_WORD = range(44, 48)
_GOVERNOR, _CLAUSE_VERB, _CLAUSE_EDGE, _OTHER_ARGUMENT, _WITH_VERB, _AFTER_VERB = range(48, 54)


@helper
def blank(token: Struct) -> None:
    token.word = token.ending = token.state = -1
    token.group, token.count, token.bundles[0], token.scores[0] = _BLANK_GROUP, 1, 0, 0


@helper
def _is_among(token: Struct, groups: int) -> bool:
    return bool(groups >> token.group & 1)


@stage
def _nearest(tokens: Structs, i: int, step: int, groups: int) -> int:
    """The nearest token in one of these groups, to the left of i (-1) or to its right (1)."""
    for _ in range(_REACH if i else 0):
        i += step
        if tokens[i].state < 0:
            break
        if _is_among(tokens[i], groups):
            return i
    return 0


@stage
def describe_context(tokens: Structs, i: int, uses_phrases: bool, features: Struct) -> None:
    token, left, right = tokens[i], tokens[i - 1], tokens[i + 1]
    far_left, far_right, state = tokens[i - 2], tokens[i + 2], int64(token.state)
    features.count, features.whole = 0, 3
    add(features, state, _LEFT_STATE, left.state)
    add(features, state, _RIGHT_STATE, right.state)
    add(features, state, _WORD, token.word)
    add(features, state, _LEFT_STATES, hash_pair(left.state, far_left.state))
    add(features, state, _RIGHT_STATES, hash_pair(right.state, far_right.state))
    add(features, state, _BOTH_STATES, hash_pair(left.state, right.state))
    add(features, state, _LEFT_WORD, left.word)
    add(features, _ANY_STATE, _LEFT_WORD, left.word)
    add(features, state, _RIGHT_WORD, right.word)
    add(features, state, _FAR_LEFT_WORD, far_left.word)
    add(features, state, _FAR_RIGHT_WORD, far_right.word)
    add(features, state, _LEFT_ENDING, hash_pair(left.state, left.ending))
    add(features, state, _RIGHT_ENDING, hash_pair(right.state, right.ending))
    add(features, state, _WORD_LEFT_WORD, hash_pair(token.word, left.word))
    add(features, state, _WORD_RIGHT_WORD, hash_pair(token.word, right.word))
    add(features, state, _WORD_LEFT_STATE, hash_pair(token.word, left.state))
    add(features, state, _WORD_RIGHT_STATE, hash_pair(token.word, right.state))
    add(features, state, _BUNDLE_LEFT_STATE, hash_pair(token.bundles[0], left.state))
    add(features, state, _BUNDLE_RIGHT_STATE, hash_pair(token.bundles[0], right.state))
    right_words = hash_pair(right.word, far_right.word)
    add(features, state, _WORD_RIGHT_WORDS, hash_pair(token.word, right_words))
    add(features, state, _ENDING_RIGHT_WORD, hash_pair(token.ending, right.word))
    add(features, state, _ENDING_LEFT_WORD, hash_pair(token.ending, left.word))

    # Words that govern it, or that it agrees with, may be further off.
    noun, verb = _nearest(tokens, i, -1, _NOMINAL), _nearest(tokens, i, -1, _VERBAL)
    next_noun, next_verb = _nearest(tokens, i, 1, _NOMINAL), _nearest(tokens, i, 1, _VERBAL)
    adposition = _nearest(tokens, i, -1, 1 << ADP)
    conjunction = _nearest(tokens, i, -1, 1 << CCONJ)
    after_verb, after_adposition = verb > noun, adposition > max(noun, verb)
    order = 4 * after_verb + 2 * after_adposition + (conjunction > noun)
    distance, verb_is_next = min(next_noun - i, 3), next_verb < next_noun
    add(features, state, _NOUN_BUNDLE, hash_pair(order, tokens[noun].bundles[0]))
    add(features, state, _NOUN_WORD, hash_pair(after_verb, tokens[noun].word))
    add(features, state, _VERB_WORD, hash_pair(after_verb, tokens[verb].word))
    add(features, state, _VERB_BUNDLE, hash_pair(order, tokens[verb].bundles[0]))
    add(features, _ANY_STATE, _ADPOSITION, hash_pair(2 * after_adposition, tokens[adposition].word))
    add(features, state, _NEXT_NOUN_BUNDLE, hash_pair(distance, tokens[next_noun].bundles[0]))
    add(features, state, _NEXT_VERB_BUNDLE, hash_pair(verb_is_next, tokens[next_verb].bundles[0]))
    add(features, state, _NEXT_VERB_WORD, hash_pair(verb_is_next, tokens[next_verb].word))
    if _is_among(token, _VERBAL):
        _describe_subject(tokens, i, noun, verb, order, features)
    if uses_phrases:
        _describe_phrase(tokens, i, adposition if after_adposition else 0, next_verb, features)


@stage
def _describe_subject(
    tokens: Structs, i: int, noun: int, verb: int, order: int, features: Struct
) -> None:
    """For a verb: the nouns that may be its subject, and the verbs that it may follow."""
    state, left = int64(tokens[i].state), tokens[i - 1]
    subject = tokens[_nearest(tokens, verb, -1, _NOMINAL)]  # the last verb's, which it may share
    before = tokens[_nearest(tokens, noun, -1, _NOMINAL)]  # the nearest noun's head or conjunct
    link = tokens[_nearest(tokens, noun, -1, _LINKS)]
    pronoun, auxiliary = _nearest(tokens, i, -1, 1 << PRON), _nearest(tokens, i, -1, 1 << AUX)
    nearness = 2 * (auxiliary == verb) + (auxiliary > noun)
    add(features, state, _SUBJECT, hash_pair(order, subject.bundles[0]))
    add(features, state, _SUBJECT_LEFT_STATE, hash_pair(left.state, subject.bundles[0]))
    add(features, state, _TWO_NOUNS, hash_pair(tokens[noun].bundles[0], before.bundles[0]))
    add(features, state, _LINKED_NOUN, hash_pair(link.group, before.bundles[0]))
    add(features, state, _NOUN_AND_LINK, hash_pair(link.group, tokens[noun].bundles[0]))
    add(features, state, _PRONOUN, hash_pair(order, tokens[pronoun].word))
    add(features, state, _AUXILIARY, hash_pair(nearness, tokens[auxiliary].word))
    add(features, state, _FIRST_STATE, hash_pair(min(i - MARGIN, 4), tokens[MARGIN].state))
    add(features, state, _LEFT_WORDS, hash_pair(left.word, tokens[i - 2].word))
    add(features, state, _LEFT_WORD_AND_VERB, hash_pair(left.word, tokens[verb].bundles[0]))

    head, head_link = _head(tokens, noun)
    add(features, state, _HEAD_AND_LINK, hash_pair(head_link.group, head.bundles[0]))
    add(features, state, _HEAD_LEFT_STATE, hash_pair(left.state, head.bundles[0]))
    # A verb after "and" has the form of its twin, an earlier verb in the same state. The word
    # before the twin, such as "to" or "has", is the cue to that form.
    twin = verb
    for _ in range(3):
        if tokens[twin].state != state:
            twin = _nearest(tokens, twin, -1, _VERBAL)
    cue, no_cue = tokens[max(twin - 1, 0)], -2
    add(features, state, _TWIN_CUE_STATE, hash_pair(left.state, cue.state if twin else no_cue))
    add(features, state, _TWIN_CUE_WORD, hash_pair(order, cue.word if twin else no_cue))


@stage
def _head(tokens: Structs, noun: int) -> tuple[Struct, Struct]:
    """Go back over prepositional phrases: from "books" to "box" in "and the box of books".

    Give that noun, and the link before it ("and").
    """
    head = link = noun
    for _ in range(6):
        last, link = link, _nearest(tokens, link, -1, _LINKS)
        if tokens[link].group == ADP:
            head = link = _nearest(tokens, link, -1, _NOMINAL)
        elif link != last - 1 or not _is_among(tokens[link], _NOMINAL):
            break
    return tokens[head], tokens[link]


@stage
def _describe_phrase(
    tokens: Structs, i: int, governor: int, next_verb: int, features: Struct
) -> None:
    """What shows a word's case: its preposition (the `governor`), or the rest of its clause."""
    token = tokens[i]
    if _is_among(token, _VERBAL):
        # "'s taken the bus" is "has", and "'s taken by" is "is".
        ahead = hash_pair(tokens[next_verb].state, tokens[next_verb + 1].group)
        add(features, int64(token.state), _AFTER_VERB, ahead if next_verb else 0)
        return
    if governor:
        add(features, _ANY_STATE, _GOVERNOR, hash_pair(tokens[governor].word, token.bundles[0]))
        return
    # A clause has one subject, which agrees with the verb. So look both ways, as far as the
    # clause's edge, for a verb and for the start of another noun phrase with no preposition.
    for step in range(-1, 2, 2):
        verb = argument = 0
        j, is_past_own_phrase = i + step, False
        while tokens[j].state >= 0 and step * (j - i) < _REACH:
            if _is_among(tokens[j], _CLAUSE_EDGES):
                break
            if _is_among(tokens[j], _VERBAL):
                verb, is_past_own_phrase = verb or j, True
            elif _is_among(tokens[j], _NOMINAL | 1 << DET):
                opens_phrase = not _is_among(tokens[j - 1], 1 << ADP | 1 << DET)
                if is_past_own_phrase and opens_phrase and not argument:
                    argument = j
                is_past_own_phrase |= tokens[j].group != DET
            j += step
        found = 4 * step + 2 * (verb > 0) + (argument > 0)
        add(features, _ANY_STATE, _CLAUSE_EDGE, hash_pair(found, tokens[j].group))
        add(features, _ANY_STATE, _OTHER_ARGUMENT, hash_pair(found, tokens[argument].bundles[0]))
        add(features, _ANY_STATE, _CLAUSE_VERB, hash_pair(found, tokens[verb].word))
        add(features, step, _WITH_VERB, hash_pair(tokens[verb].bundles[0], token.bundles[0]))


@stage
def describe_pair(
    bundles: Structs, before: Struct, j: int, after: Struct, k: int, features: Struct
) -> None:
    """Features of analysis j of one token with analysis k of the next."""
    first, second = bundles[before.bundles[j]], bundles[after.bundles[k]]
    groups = GROUP_LIMIT * before.group + after.group
    features.count = 0
    add(features, int64(before.bundles[j]), _BUNDLE_PAIR, after.bundles[k])
    a = b = clashes = 0
    while a < first.size and b < second.size:  # Find the names, such as Case, that both have.
        if first.names[a] == second.names[b]:
            agrees = first.attributes[a] == second.attributes[b]
            clashes += not agrees
            add(features, groups, _AGREES, 2 * first.names[a] + agrees)
            add(features, groups, _VALUE_PAIR, hash_pair(first.attributes[a], second.attributes[b]))
        a, b = a + (first.names[a] <= second.names[b]), b + (first.names[a] >= second.names[b])
    add(features, groups, _CLASHES, clashes)
