"""An invented language, so that training can be tested without a corpus.

Its open classes have a long tail of rare words. Adverbs end in -ix; nouns, verbs and adjectives
look alike, so only counts and context tell them apart. `la` is an article or a pronoun.
"""

import itertools
import random

_chance = random.Random(0)
_SYLLABLES = [c + v for c in "bdgkmnprstvz" for v in "aeiou"]
_STEMS = _chance.sample(["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)], 1800)
WORDS = {
    "NOUN": _STEMS[:700],
    "VERB": _STEMS[700:1200],
    "ADJ": _STEMS[1200:1600],
    "ADV": [stem + "ix" for stem in _STEMS[1600:]],
    "DET": ["la", "un"],
    "PRON": ["mi", "la"],
    "ADP": ["po", "su", "en"],
    "PUNCT": ["."],
}
_WEIGHTS = list(itertools.accumulate(1 / rank**0.8 for rank in range(1, 701)))


def sentences(count, seed):
    chance = random.Random(seed)

    def some(*tags):
        return list(tags) * chance.choice([0, 0, 1, 1, 2])

    def phrase():
        if chance.random() < 0.2:
            return ["PRON"]
        return chance.choice([["DET"], []]) + some("ADJ") + ["NOUN"]

    def word(tag):
        return chance.choices(WORDS[tag], cum_weights=_WEIGHTS[: len(WORDS[tag])])[0]

    def sentence():
        tags = [*phrase(), *some("ADV"), "VERB", *phrase(), *some("ADP", *phrase()), "PUNCT"]
        return [(word(tag), tag) for tag in tags]

    return [sentence() for _ in range(count)]


def untagged(tagged):
    return [[word for word, _ in sentence] for sentence in tagged]


def accuracy(model, tagged):
    pairs = zip(
        *map(itertools.chain.from_iterable, (model.tag_sents(untagged(tagged)), tagged)),
        strict=True,
    )
    right = [found == gold for found, gold in pairs]
    return sum(right) / len(right)
