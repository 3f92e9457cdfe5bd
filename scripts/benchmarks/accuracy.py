"""Our accuracy on the test parts, from gold tokens, and what pruning costs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import tagger
from scripts.benchmarks.corpora import NAMES, percent_right, split, words_of
from scripts.benchmarks.timing import print_table, seconds
from tagger.api import Tagger
from tagger.model.settings import NO_PRUNING

PRESETS = ("counts", "fast", "accurate")
PRUNING_SHOWN = ("treebank", "ewt_upos", "ewt_xpos", "turkish")


def run(quick: bool) -> None:
    kept: dict[str, Tagger] = {}

    def accuracy_rows() -> Iterator[list[str]]:
        for name in NAMES:
            models = [tagger.train(split(name, "train", quick), preset=p) for p in PRESETS]
            scores = [tagger.evaluate(model, split(name, "test", quick)) for model in models]
            shares = [*(each.accuracy for each in scores), scores[-1].unknown_accuracy or 0]
            kept[name] = models[-1]
            yield [f"{name} ({len(models[0].tags)})", *(f"{100 * share:.2f}" for share in shares)]

    def pruning_rows() -> Iterator[list[str]]:
        for name in PRUNING_SHOWN:
            test, cells, times = split(name, "test", quick), [name], []
            for model in (kept[name], replace(kept[name], pruning=NO_PRUNING)):
                tag = partial(model.tag_sents, words_of(test))
                cells.append(f"{percent_right(tag(), test):.2f}")
                times.append(seconds(tag))
            yield [*cells, f"{times[1] / times[0]:.0f}×"]

    header = ["corpus (tags)", *PRESETS, "accurate, unknown words"]
    print_table("Accuracy on the test parts, %", header, accuracy_rows())
    header = ["corpus", "default", "all tags, all members", "time taken"]
    print_table("What pruning costs `accurate`", header, pruning_rows())
