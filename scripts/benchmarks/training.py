"""`tagger train brown`, with its hundreds of tags and with twelve."""

import sys
import tempfile
from pathlib import Path

from scripts.benchmarks.long_text import measure
from scripts.benchmarks.timing import print_table

TAGSETS = {"Brown's own": (), "universal": ("--tagset", "universal")}


def run(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        train = (sys.executable, "-m", "tagger", "train", "-o", model)
        measure(*train, "treebank:dev")  # Compile first.
        rows = []
        for name, options in TAGSETS.items():
            usage = measure(*train, "brown:dev" if quick else "brown", *options)
            size = model.stat().st_size / 1e6
            rows.append([name, f"{usage.seconds:.0f}", f"{usage.megabytes:.0f}", f"{size:.1f}"])
    print_table("Training `accurate` on Brown", ["tags", "seconds", "peak MB", "model MB"], rows)
