"""Models trained on ewt_xpos, on Brown's test text, none of whose words is in their caches yet."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import tagger
from scripts.benchmarks.corpora import split, words_of
from scripts.benchmarks.peers import yardstick_rate
from scripts.benchmarks.timing import print_table, seconds


def rows(quick: bool) -> Iterator[list[str]]:
    text = words_of(split("brown", "test", quick))
    for preset in ("accurate", "fast"):
        parameters = tagger.train(split("ewt_xpos", "train", quick), preset=preset).parameters
        rates, peer_rates = [], []
        for _ in range(1 if quick else 21):
            model = tagger.Tagger(parameters)
            model.tag(["."])  # Derives the decoder's tables, which is part of starting.
            rates.append(sum(map(len, text)) / seconds(partial(model.tag_sents, text)))
            peer_rates.append(yardstick_rate(quick))
        rate = median(rates)
        yield [f"`{preset}`", f"{round(rate, -3):,.0f}", f"{rate / median(peer_rates):.1f}"]


def run(quick: bool) -> None:
    title = "`tag_sents` of a model trained on ewt_xpos, on Brown with cold caches, one core"
    print_table(title, ["preset", "tokens a second", "× CRFsuite"], rows(quick))
