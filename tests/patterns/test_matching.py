"""Seeded random patterns, against trying every span with Python's own regular expressions."""

import random
import re

import pytest

from tagger.patterns.pattern import Pattern
from tagger.text.sentences import Sentences

# A word is one letter, so a sentence is a string and a condition is a class of characters.
TAGS = {"a": "ADJ", "A": "ADJ", "b": "NOUN", "c": "NOUN", "d": "VERB"}
CONDITIONS = {
    "ADJ": "[aA]",
    "NOUN": "[bc]",
    "[]": ".",
    '"a"': "a",
    "'a'%c": "[aA]",
    '[word="b|d"]': "[bd]",
    '[upos!="VERB"]': "[^d]",
    '[upos="N.*" & word!="b"]': "c",
    '[word="d" | upos="ADJ" & word="A"]': "[dA]",
    '[!(word="a" %c | pos="VERB")]': "[bc]",
}
QUANTIFIERS = ["?", "*", "+", "{2}", "{1,3}", "{0,2}", "{2,}", "{,2}"]


def random_pattern(chance, depth):
    """In our syntax, and in Python's."""
    if depth == 0:
        ours, theirs = chance.choice(list(CONDITIONS.items()))
    else:
        parts = [random_pattern(chance, chance.randrange(depth)) for _ in range(2)]
        joint = chance.choice([" ", " ", "|"])
        ours = f"({joint.join(part for part, _ in parts)})"
        theirs = f"(?:{joint.strip().join(part for _, part in parts)})"
    quantifier = chance.choice(QUANTIFIERS) if chance.random() < 0.4 else ""
    return ours + quantifier, theirs + quantifier


def found(pattern, sentences):
    words = list("".join(sentences))
    tags = [TAGS[word] for word in words]
    split = Sentences(words, words, (), (), list(map(len, sentences)))
    return Pattern(pattern, {}).matches(split, {"word": words, "tag": tags, "upos": tags}).tolist()


def by_brute_force(expression, sentences):
    matches, offset = [], 0
    for sentence in sentences:
        start = 0
        while start < len(sentence):
            ends = range(start + 1, len(sentence) + 1)
            fitting = [end for end in ends if re.fullmatch(expression, sentence[start:end])]
            if fitting:
                matches.append([offset + start, offset + max(fitting)])
            start = max(fitting, default=start + 1)
        offset += len(sentence)
    return matches


@pytest.mark.parametrize("seed", range(4))
def test_matches_are_the_longest_from_the_left(seed):
    chance, count = random.Random(seed), 0
    for _ in range(100):
        ours, theirs = random_pattern(chance, chance.randrange(4))
        sentences = ["".join(chance.choices("aAbcd", k=chance.randrange(8))) for _ in range(6)]
        expected = by_brute_force(theirs, sentences)
        assert found(ours, sentences) == expected, (ours, sentences)
        count += len(expected)
    assert count > 300


@pytest.mark.parametrize(
    ("pattern", "count"), [("ADJ | ADJ []* VERB", 200_000), ("(ADJ* ADJ*)* VERB", 0)]
)
def test_patterns_that_make_other_matchers_quadratic_or_exponential(pattern, count):
    assert len(found(pattern, ["a" * 200_000])) == count
