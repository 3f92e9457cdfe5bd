"""Running text of any size, and the `tagger tag` command measured on it."""

import os
import random
import re
import string
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

MEGABYTE = 10**6
TAG = (sys.executable, "-m", "tagger", "tag")
# Taken now, because starting a Dask cluster sets MALLOC_TRIM_THRESHOLD_ in this process. A command
# that inherits it gives every large array back to the system, and pays to get the pages again.
_ENVIRONMENT = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # An install has its bytecode.

# A child's peak memory counts what it had before exec, so a small process must be its parent.
_WITH_PEAK = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def measure(*command: str | Path) -> Usage:
    done = subprocess.run(
        [sys.executable, "-S", "-c", _WITH_PEAK, *command],
        env=_ENVIRONMENT,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    unit = 1 if sys.platform == "darwin" else 1024
    seconds, peak = map(float, done.stdout.split())
    return Usage(seconds, peak * unit / MEGABYTE)


def measure_tagging(text: Path, *options: str) -> Usage:
    """`tagger tag` from that file to a new one."""
    with TemporaryDirectory() as folder:
        return measure(*TAG, text, *options, "-o", Path(folder, "output"))


def tokens_in(slash_file: Path) -> int:
    with slash_file.open("rb") as file:
        return sum(len(line.split()) for line in file)


def write(path: Path, pieces: Iterable[str], megabytes: float) -> Path:
    with path.open("wb") as file:
        for piece in pieces:
            if file.tell() >= megabytes * MEGABYTE:
                break
            file.write(piece.encode())
    return path


def prose() -> Iterator[str]:
    """Brown's paragraphs for ever. Real text never runs out of new words, so each round after
    the first gives a new start to the words that Brown has only once."""
    paragraphs = _brown_paragraphs()
    counts = Counter(word for paragraph in paragraphs for word in paragraph)
    for round_ in count():
        start = chr(ord("a") + round_ % 26) * (round_ > 0) + "e" * (round_ // 26)
        for words in paragraphs:
            respelt = (w[0] + start + w[1:] if counts[w] == 1 and w.isalpha() else w for w in words)
            yield as_text(respelt) + "\n\n"


def as_text(words: Iterable[str]) -> str:
    """Brown's tokens as they would be typed."""
    text = " ".join(words).replace("`` ", '"').replace(" ''", '"').replace("( ", "(")
    return re.sub(r" ([.,;:?!)])(?: \1)?", r"\1", text)


def one_line(paragraphs: Iterable[str]) -> Iterator[str]:
    return (paragraph.replace(".", "").replace("\n\n", " ") for paragraph in paragraphs)


def new_words() -> Iterator[str]:
    rng = random.Random(0)
    while True:
        letters = "".join(rng.choices(string.ascii_lowercase, k=8 * 20))
        yield " ".join(letters[i : i + 8] for i in range(0, len(letters), 8)) + ".\n\n"


@cache
def _brown_paragraphs() -> Sequence[list[str]]:
    from tagger import read_corpus

    sentences = [sentence.words for sentence in read_corpus("brown")]
    groups = (sentences[first : first + 4] for first in range(0, len(sentences), 4))
    return [[word for words in group for word in words] for group in groups]
