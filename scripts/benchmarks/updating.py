"""`update` against training on everything, and what it costs a bundled model."""

import time
from collections.abc import Iterator

import tagger
from scripts.benchmarks.corpora import percent_right, split, words_of
from scripts.benchmarks.timing import print_table
from tagger.api import Tagger
from tagger.corpora.corpus import Corpus

SENTENCES = 1000


def accuracy(model: Tagger, test: Corpus) -> str:
    return f"{percent_right(model.tag_sents(words_of(test)), test):.2f}"


def run(quick: bool, part: str = "test") -> None:
    def halves() -> Iterator[list[str]]:
        for name in ("turkish", "ewt_upos"):
            train, test = split(name, "train", quick), split(name, part, quick)
            half = tagger.train(train[: len(train) // 2])
            models = half, tagger.update(half, train[len(train) // 2 :]), tagger.train(train)
            yield [name, *(accuracy(model, test) for model in models)]

    header = ["corpus", "first half", "updated with the second", "trained on all"]
    print_table("Accuracy after an update, %", header, halves())

    model, test = tagger.load("en-penn"), split("ewt_xpos", part, quick)
    news = split("treebank", "train", quick)[:SENTENCES]
    tagger.update(model, news[:2])  # Compile first.
    start = time.perf_counter()
    updated = tagger.update(model, news)
    cells = [f"{time.perf_counter() - start:.1f}"]
    for corpus in (test, split("treebank", part, quick)):
        cells += [accuracy(model, corpus), accuracy(updated, corpus)]
    header = ["seconds", "EWT before", "after", "Treebank before", "after"]
    print_table(f"en-penn updated with {len(news):,} sentences of the Treebank", header, [cells])
