"""Chinese from file to file against jieba, which cuts words by other conventions than UD's."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmarks.long_text import Usage, measure, measure_tagging
from scripts.benchmarks.silver_text import silver_text
from scripts.benchmarks.timing import print_table

_JIEBA = """
import sys, {module} as peer
with open(sys.argv[1], encoding="utf-8") as text, open(sys.argv[2], "w", encoding="utf-8") as out:
    for line in text:
        out.write(" ".join(map(str, peer.cut(line.strip()))) + "\\n")
"""


def jieba(module: str, text: Path) -> Usage:
    with TemporaryDirectory() as folder:
        return measure(
            sys.executable, "-c", _JIEBA.format(module=module), text, Path(folder, "out")
        )


def run(quick: bool) -> None:
    text, start = silver_text("zh", 50_000 if quick else 3_000_000), silver_text("zh", 1000)
    ways: dict[str, Callable[[Path], Usage]] = {
        "`jieba.posseg`, words and tags": partial(jieba, "jieba.posseg"),
        "`jieba.cut`, words alone": partial(jieba, "jieba"),
        "`tagger tag -m zh`, words and tags": lambda path: measure_tagging(path, "-m", "zh"),
    }
    usages = {}
    for name, way in ways.items():
        way(start.path)  # We compile, and jieba caches its dictionary.
        usages[name] = way(text.path)
    posseg, cut, _ = (usage.seconds for usage in usages.values())
    print_table(
        f"{text.size:,} characters of Chinese from file to file, one core, start-up included",
        ["job", "characters a second", "× `jieba.posseg`", "× `jieba.cut`", "peak MB"],
        (
            [
                name,
                f"{round(text.size / time, -3):,.0f}",
                f"{posseg / time:.1f}",
                f"{cut / time:.2f}",
                f"{peak:.0f}",
            ]
            for name, (time, peak) in usages.items()
        ),
    )
