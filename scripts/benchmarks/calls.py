"""The default model from Python, a sentence, a short text or a corpus a call, against CRFsuite."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat

import tagger
from scripts.benchmarks.corpora import split, words_of
from scripts.benchmarks.long_text import as_text
from scripts.benchmarks.peers import TagSents, yardstick
from scripts.benchmarks.timing import print_table, seconds

Sentences = list[list[str]]

ROUNDS = 7
PEER_SHARE = 4  # CRFsuite is timed on every fourth sentence.


def run(quick: bool) -> None:
    """Of Brown, each round has text that no call has met. Of EWT, it has the same text again."""
    peer = yardstick()
    brown, count = words_of(split("brown", "train", quick)), (ROUNDS + 1) * 4
    new = rates_on((brown[first::count] for first in range(count)), peer)
    again = rates_on(repeat(words_of(split("ewt_xpos", "test", quick))), peer)
    rows = (
        [name, *(cell for rates in (new, again) for cell in _cells(rates[name], rates["CRFsuite"]))]
        for name in new
    )
    header = [
        "call",
        "new text, tokens a second",
        "× CRFsuite",
        "EWT again",
        "× CRFsuite",
    ]
    print_table("Calls from Python, one core", header, rows)


def rates_on(parts: Iterator[Sentences], peer: TagSents) -> dict[str, float]:
    """Each way's median, in tokens a second, after a round to warm up."""
    model = tagger.load()
    ways: dict[str, Callable[[Sentences], Callable[[], object]]] = {
        "`tag`, a sentence a call": lambda part: lambda: list(map(model.tag, part)),
        "`pos_tag`, a sentence a call": lambda part: lambda: list(map(tagger.pos_tag, part)),
        "`tag_text`, a sentence a call": lambda part: partial(
            lambda texts: list(map(model.tag_text, texts)), list(map(as_text, part))
        ),
        "`tag_sents`": lambda part: partial(model.tag_sents, part),
    }
    rates: dict[str, list[float]] = {name: [] for name in ("CRFsuite", *ways)}
    for _ in range(ROUNDS + 1):
        for (name, prepare), part in zip(ways.items(), parts, strict=False):
            some = part[::PEER_SHARE]
            rates["CRFsuite"].append(sum(map(len, some)) / seconds(partial(peer, some)))
            rates[name].append(sum(map(len, part)) / seconds(prepare(part)))
    return {name: statistics.median(each[1:]) for name, each in rates.items()}


def _cells(rate: float, peer_rate: float) -> tuple[str, str]:
    return f"{round(rate, -3):,.0f}", f"{rate / peer_rate:.1f}"
