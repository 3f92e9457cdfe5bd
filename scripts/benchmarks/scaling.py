"""`tagger tag` from folder to folder: on one core, on several, and on a Dask cluster."""

import filecmp
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from distributed import Client, LocalCluster

from scripts.benchmarks.long_text import TAG, measure, prose, write
from scripts.benchmarks.timing import print_table

FILES = 100


@contextmanager
def local_cluster(workers: int) -> Iterator[Any]:
    """A client of it."""
    # As the manual starts its workers, so that they keep their large arrays for the next block.
    os.environ.update(MALLOC_TRIM_THRESHOLD_="100000000", MALLOC_MMAP_THRESHOLD_="32000000")
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def processor_seconds(client: Any) -> tuple[float, float]:
    """So far: of the commands that have ended, and of the cluster's workers."""
    times = os.times()
    return times.children_user + times.children_system, sum(client.run(time.process_time).values())


def rows(folder: Path, megabytes: int, rounds: int) -> Iterator[list[str]]:
    measure(*TAG, write(folder / "short.txt", prose(), 0.01))  # Compiles.
    (texts := folder / "texts").mkdir()
    paragraphs = prose()
    names = [write(texts / f"{n}.txt", paragraphs, megabytes / FILES).name for n in range(FILES)]
    most = max(2, os.cpu_count() or 1)
    times: dict[str, list[float]] = defaultdict(list)
    shares: dict[str, list[float]] = defaultdict(list)
    outputs: dict[str, Path] = {}

    def tag(name: str, *options: str) -> None:
        output = outputs.setdefault(name, folder / str(len(outputs)))
        shutil.rmtree(output, ignore_errors=True)  # or the run would skip every file
        times[name].append(measure(*TAG, texts, "-o", output, *options).seconds)

    for _ in range(rounds):
        for jobs in sorted({1, 2, most}):
            tag(f"`--jobs {jobs}`", "--jobs", str(jobs))
        with local_cluster(most) as client:  # Even idle, it would take from the others.
            before = processor_seconds(client)
            tag(name := f"Dask, {most} workers", "--scheduler", client.scheduler.address)
            after = processor_seconds(client)
        shares[name].append((after[0] - before[0]) / (after[1] - before[1]))

    one_job = next(iter(times))
    for name, seconds in times.items():
        same, _, _ = filecmp.cmpfiles(outputs[one_job], outputs[name], names, shallow=False)
        yield [
            name,
            f"{median(times[one_job]) / median(seconds):.2f}×",
            f"{median(shares[name]):.1%}" if name in shares else "",
            "yes" if same == names else "NO",
        ]


def run(quick: bool) -> None:
    megabytes, rounds = (20, 1) if quick else (200, 3)
    with TemporaryDirectory() as folder:
        print_table(
            f"From a folder of {FILES} text files to another, {megabytes} MB, start-up included",
            ["workers", "speed-up", "the command's processor time, of its workers'", "same bytes"],
            rows(Path(folder), megabytes, rounds),
        )
