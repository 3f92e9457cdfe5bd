"""How long `echo Hi | tagger tag` takes, on its first run and on later ones."""

import os
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory

from scripts.benchmarks.long_text import TAG
from scripts.benchmarks.timing import median_seconds, print_table, seconds

PEER = '`python -c "import nltk"`'


def run(quick: bool) -> None:
    with TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        call = partial(subprocess.run, env=environment, capture_output=True, check=True)
        tag = partial(call, TAG, input=b"Hi\n")
        first = seconds(tag)
        peer = partial(call, [sys.executable, "-c", "import nltk"])
        times = median_seconds({PEER: peer, "`tagger tag`": tag}, rounds=1 if quick else 9)
    times["its first run, which compiles"] = first
    rows = ([name, f"{time:.2f}", f"{time / times[PEER]:.2f}"] for name, time in times.items())
    print_table("Start-up", ["command", "seconds", "ratio"], rows)
