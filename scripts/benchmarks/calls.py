"""The default model from Python, a sentence, a short text or a corpus a call, against CRFsuite."""

import statistics
from collections.abc import Callable
from functools import partial

import tagger
from scripts.benchmarks.corpora import split, words_of
from scripts.benchmarks.long_text import as_text
from scripts.benchmarks.peers import crfsuite
from scripts.benchmarks.timing import print_table, seconds

Sentences = list[list[str]]

ROUNDS = 7
PEER_SHARE = 4  # CRFsuite is timed on every fourth sentence.


def run(quick: bool) -> None:
    """Each round has text that no call has met, so no cache knows more than it would in use."""
    peer = crfsuite(split("ewt_xpos", "train", False)[::10], iterations=20)
    sentences, model = words_of(split("brown", "train", quick)), tagger.load()
    ways: dict[str, Callable[[Sentences], Callable[[], object]]] = {
        "`tag`, a sentence a call": lambda part: lambda: list(map(model.tag, part)),
        "`pos_tag`, a sentence a call": lambda part: lambda: list(map(tagger.pos_tag, part)),
        "`tag_text`, a sentence a call": lambda part: partial(
            lambda texts: list(map(model.tag_text, texts)), list(map(as_text, part))
        ),
        "`tag_sents`": lambda part: partial(model.tag_sents, part),
    }
    count = (ROUNDS + 1) * len(ways)
    parts = (sentences[first::count] for first in range(count))
    rates: dict[str, list[float]] = {name: [] for name in ("CRFsuite", *ways)}
    for _ in range(ROUNDS + 1):
        for (name, prepare), part in zip(ways.items(), parts, strict=False):
            some = part[::PEER_SHARE]
            rates["CRFsuite"].append(sum(map(len, some)) / seconds(partial(peer, some)))
            rates[name].append(sum(map(len, part)) / seconds(prepare(part)))

    medians = {name: statistics.median(each[1:]) for name, each in rates.items()}  # after warm-up
    rows = (
        [name, f"{round(rate, -3):,.0f}", f"{rate / medians['CRFsuite']:.1f}"]
        for name, rate in medians.items()
    )
    print_table("Calls from Python, one core", ["call", "tokens a second", "× CRFsuite"], rows)
