"""Growing a Turkish tagger by correction: the sentences of `--least-sure` beside random ones.

The treebank's own tags stand in for the user's corrections. Every token of a chosen sentence
counts as corrected, since the user has to read it.
"""

import random
from collections.abc import Callable

import numpy as np

import tagger
from scripts.benchmarks.corpora import percent_right, split, words_of
from scripts.benchmarks.timing import print_table
from tagger.api import Tagger
from tagger.corpora.corpus import Corpus
from tagger.files.least_sure import LeastSure, doubts_of
from tagger.jit import Floats

FIRST_SENTENCES = 200
SENTENCES_A_ROUND = 100

Choice = Callable[[Tagger, Corpus], list[int]]


def least_sure(model: Tagger, pool: Corpus) -> list[int]:
    keys = [word for sentence in pool for word in sentence.words]
    lengths = [len(sentence.words) for sentence in pool]
    doubts = doubts_of(keys, lengths, model.decode(keys, lengths, confidence=True))
    choice = LeastSure[int](model, SENTENCES_A_ROUND)
    choice.add(doubts, range(len(pool)))
    return choice.chosen()


def at_random(model: Tagger, pool: Corpus) -> list[int]:
    return list(range(SENTENCES_A_ROUND))  # The pool is shuffled.


def accuracy_after(tokens: Floats, choose: Choice, seed: int) -> Floats:
    """Accuracy on the test part after so many tokens, interpolated between rounds."""
    corpus, test = split("turkish", "train"), split("turkish", "test")
    order = random.Random(seed).sample(range(len(corpus)), len(corpus))
    pool = order[FIRST_SENTENCES:]
    model = tagger.train(corpus.select(order[:FIRST_SENTENCES]))
    corrected, accuracy = [0], [percent_right(model.tag_sents(words_of(test)), test)]
    while corrected[-1] < tokens[-1]:
        chosen = [pool[index] for index in choose(model, corpus.select(pool))]
        pool = [number for number in pool if number not in chosen]
        model = tagger.update(model, corpus.select(chosen))
        corrected.append(corrected[-1] + sum(len(corpus[number].words) for number in chosen))
        accuracy.append(percent_right(model.tag_sents(words_of(test)), test))
    return np.interp(tokens, corrected, accuracy)


def run(quick: bool) -> None:
    seeds, marks = ([0], [0, 1000]) if quick else ([0, 1, 2], [0, 1000, 2000, 4000, 6000, 8000])
    tokens = np.arange(0.0, 3 * marks[-1], 50)
    ours = np.mean([accuracy_after(np.array(marks), least_sure, seed) for seed in seeds], axis=0)
    chance = np.mean([accuracy_after(tokens, at_random, seed) for seed in seeds], axis=0)

    def row(mark: int, accuracy: float) -> list[str]:
        figures = [f"{mark:,}", f"{accuracy:.1f}", f"{np.interp(mark, tokens, chance):.1f}"]
        if not mark or chance.max() < accuracy:
            return [*figures, "", ""]
        needed = tokens[np.argmax(chance >= accuracy)]
        return [*figures, f"{needed:,.0f}", f"{1 - mark / needed:.0%}"]

    print_table(
        f"Turkish from {FIRST_SENTENCES} sentences: accuracy, mean of {len(seeds)} starts",
        ["tokens corrected", "least sure", "random", "random needs", "tokens saved"],
        map(row, marks, ours),
    )
