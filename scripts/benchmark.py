"""Measure the tagger and its peers, and print the manual's tables as Markdown.

    python -m scripts.benchmark [--quick] [PART...]

NLTK_DATA points to Brown and the Treebank sample, UD_DATA to a folder of UD treebanks, and
LANGUAGE_DATA to the data of the bundled models. The parts that measure speed on text that does not
repeat take about six minutes together:

    python -m scripts.benchmark files calls own_model chinese
"""

import argparse
import os
from importlib import import_module
from tempfile import TemporaryDirectory

PARTS = (
    "accuracy",
    "peer_accuracy",
    "speed",
    "files",
    "calls",
    "own_model",
    "chinese",
    "training",
    "from_text",
    "english",
    "languages",
    "lemmas",
    "chunking",
    "noun_phrases",
    "updating",
    "correction",
    "refinement",
    "startup",
    "records",
    "scaling",
    "general_hmm",
)
NEEDS_ALL_CORES = {"scaling"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="small inputs, to see that it runs")
    parser.add_argument("--data", metavar="FOLDER", help="in place of LANGUAGE_DATA")
    parser.add_argument("--texts", metavar="FOLDER", help="keep the texts here for the next run")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part {min(unknown)}; choose from {', '.join(PARTS)}")
    # Before NumPy and rustling start their threads.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[name] = "1"

    from scripts.benchmarks.timing import cores

    if arguments.data:
        os.environ["LANGUAGE_DATA"] = arguments.data
    with TemporaryDirectory() as texts:
        os.environ["BENCHMARK_TEXTS"] = arguments.texts or texts
        for part in arguments.parts or PARTS:
            with cores(None if part in NEEDS_ALL_CORES else 1):
                import_module(f"scripts.benchmarks.{part}").run(arguments.quick)


if __name__ == "__main__":
    main()
