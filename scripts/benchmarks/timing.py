"""Timing that survives a noisy machine: contestants take turns, and the median counts."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(
    contestants: Mapping[str, Callable[[], object]], rounds: int
) -> dict[str, float]:
    laps = [{name: seconds(work) for name, work in contestants.items()} for _ in range(rounds)]
    return {name: statistics.median(lap[name] for lap in laps) for name in contestants}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
