"""`tagger tag` from file to file in each language with spaces, on text that does not repeat."""

from collections.abc import Iterator
from statistics import median

from scripts.benchmarks.long_text import measure_tagging
from scripts.benchmarks.peers import yardstick_rate
from scripts.benchmarks.silver_text import silver_text
from scripts.benchmarks.timing import print_table

MODELS = ("en-penn", "de", "es", "fr", "it", "nl", "pt", "ru")
FORMATS = ("slash", "conllu")  # tags alone, and all four columns


def rows(quick: bool) -> Iterator[list[str]]:
    """CRFsuite and the commands take turns, and the medians count."""
    for model in MODELS:
        # The first run compiles, and unpacks the model.
        measure_tagging(silver_text(model[:2], 1000).path, "-m", model, "--format", "conllu")
        text = silver_text(model[:2], 50_000 if quick else 2_000_000)
        peer_rates, laps = [], []
        for _ in range(1 if quick else 7):
            peer_rates.append(yardstick_rate(quick))
            laps.append([measure_tagging(text.path, "-m", model, "--format", f) for f in FORMATS])
        row = [f"`{model}`", f"{text.size:,}", f"{round(median(peer_rates), -3):,.0f}"]
        for usages in zip(*laps, strict=True):
            rate = text.size / median(usage.seconds for usage in usages)
            peak = max(usage.megabytes for usage in usages)
            row += f"{round(rate, -3):,.0f}", f"{rate / median(peer_rates):.1f}", f"{peak:.0f}"
        yield row


def run(quick: bool) -> None:
    print_table(
        "From file to file on one core, with our start-up included",
        [
            *("model", "tokens", "CRFsuite on English, tokens a second"),
            *("tags, tokens a second", "× CRFsuite", "peak MB"),
            *("CoNLL-U, tokens a second", "× CRFsuite", "peak MB"),
        ],
        rows(quick),
    )
