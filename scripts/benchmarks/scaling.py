"""`tagger tag` on one core, on several, and on a Dask cluster of as many workers."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scripts.benchmarks.long_text import TAG, measure, prose, write
from scripts.benchmarks.timing import print_table


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    from distributed import LocalCluster

    os.environ["MALLOC_TRIM_THRESHOLD_"] = "100000000"  # as the manual starts its workers
    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def rows(folder: Path, megabytes: int, rounds: int) -> Iterator[list[str]]:
    measure(*TAG, write(folder / "text.txt", prose(), 0.01))  # Compiles.
    text = write(folder / "text.txt", prose(), megabytes)
    most = max(2, os.cpu_count() or 1)
    times: dict[str, list[float]] = defaultdict(list)
    outputs: dict[str, Path] = {}

    def time(name: str, *options: str) -> None:
        output = outputs.setdefault(name, folder / f"{len(outputs)}.txt")
        times[name].append(measure(*TAG, text, "-o", output, *options).seconds)

    for _ in range(rounds):
        for jobs in sorted({1, 2, most}):
            time(f"`--jobs {jobs}`", "--jobs", str(jobs))
        if find_spec("distributed"):
            with local_cluster(most) as address:  # Even idle, it would take from the others.
                time(f"Dask, {most} workers", "--scheduler", address)

    one_job = next(iter(times))
    for name, seconds in times.items():
        yield [
            name,
            f"{median(times[one_job]) / median(seconds):.2f}×",
            "yes" if filecmp.cmp(outputs[one_job], outputs[name], shallow=False) else "NO",
        ]


def run(quick: bool) -> None:
    megabytes, rounds = (20, 1) if quick else (100, 3)
    with TemporaryDirectory() as folder:
        print_table(
            f"From text file to output file, {megabytes} MB, start-up included",
            ["workers", "speed-up", "same bytes"],
            rows(Path(folder), megabytes, rounds),
        )
