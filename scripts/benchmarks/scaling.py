"""`tagger tag` on one core, on several, and on a Dask cluster of as many workers."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmarks.long_text import TAG, measure, prose, write
from scripts.benchmarks.timing import median_seconds, print_table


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
    ways = {f"`--jobs {jobs}`": ["--jobs", str(jobs)] for jobs in sorted({1, 2, most})}
    with ExitStack() as stack:
        if find_spec("distributed"):
            ways[f"Dask, {most} workers"] = [
                "--scheduler",
                stack.enter_context(local_cluster(most)),
            ]
        outputs = {name: folder / f"{number}.txt" for number, name in enumerate(ways)}
        runs = {
            name: partial(measure, *TAG, text, "-o", outputs[name], *ways[name]) for name in ways
        }
        times = median_seconds(runs, rounds)

    one_job = next(iter(ways))
    for name, seconds in times.items():
        yield [
            name,
            f"{times[one_job] / seconds:.2f}×",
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
