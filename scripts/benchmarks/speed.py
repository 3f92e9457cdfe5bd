"""Training on ewt_xpos, and tagging Brown's test text from lists of strings to lists of pairs."""

import time
from functools import partial

import tagger
from scripts.benchmarks.charts import draw_speed
from scripts.benchmarks.corpora import percent_right, split, words_of
from scripts.benchmarks.peers import PEERS, TagSents
from scripts.benchmarks.timing import median_seconds, print_table
from tagger.corpora.corpus import Corpus

PRESETS = ("counts", "fast", "accurate")
SLOW_PEER, SLOW_SHARE = "NLTK HMM", 20  # It is timed on every twentieth sentence.


def ours(preset: str, corpus: Corpus) -> TagSents:
    """After the first round its cache has every word, as in a long job. `calls` has new text."""
    return tagger.train(corpus, preset=preset).tag_sents


def run(quick: bool) -> None:
    train, test = split("ewt_xpos", "train", quick), split("ewt_xpos", "test", quick)
    text = words_of(split("brown", "test", quick))
    ours("accurate", train[:300])(words_of(test))  # Compile first.

    taggers, training, accuracy = {}, {}, {}
    for name, learn in (PEERS | {preset: partial(ours, preset) for preset in PRESETS}).items():
        start = time.perf_counter()
        taggers[name] = learn(train)
        training[name] = time.perf_counter() - start
        accuracy[name] = percent_right(taggers[name](words_of(test)), test)

    texts = {name: text[::SLOW_SHARE] if name == SLOW_PEER else text for name in taggers}
    contestants = {name: partial(taggers[name], texts[name]) for name in taggers}
    medians = median_seconds(contestants, rounds=1 if quick else 7)
    speed = {name: sum(map(len, texts[name])) / medians[name] for name in taggers}
    header = ["tagger", "accuracy, %", "tokens a second", "× CRFsuite", "training, s", "× CRFsuite"]
    rows = (
        [
            name,
            f"{accuracy[name]:.2f}",
            f"{round(speed[name], -3):,.0f}",
            f"{speed[name] / speed['CRFsuite']:.2f}",
            f"{training[name]:.1f}",
            f"{training['CRFsuite'] / training[name]:.1f}",
        ]
        for name in taggers
    )
    print_table("Speed with ewt_xpos models, one core", header, rows)
    draw_speed({name: (speed[name], accuracy[name]) for name in taggers}, PRESETS)
