"""English from file to file in other ways: as records, with `find`, with NLTK, and hard cases."""

import csv
import json
import random
import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from nltk.tag.perceptron import PerceptronTagger
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

from scripts.benchmarks import long_text
from scripts.benchmarks.long_text import MEGABYTE, TAG, Usage, measure, tokens_in, write
from scripts.benchmarks.peers import yardstick_rate
from scripts.benchmarks.silver_text import Text, silver_text
from scripts.benchmarks.timing import print_table, seconds
from tagger import read_corpus


class NltkPipeline:
    """What `pos_tag(word_tokenize(text))` runs, trained here so that it needs no download."""

    def __init__(self) -> None:
        corpus = read_corpus("treebank:train")
        self.sentences = PunktSentenceTokenizer("\n".join(" ".join(s.words) for s in corpus))
        self.words = NLTKWordTokenizer()
        self.perceptron = PerceptronTagger(load=False)
        random.seed(0)
        self.perceptron.train([list(zip(*s, strict=True)) for s in corpus], nr_iter=1)

    def tag_file(self, source: Path, output: Path) -> None:
        with output.open("w", encoding="utf-8") as file:
            for paragraph in source.read_text("utf-8").split("\n\n"):
                for sentence in self.sentences.tokenize(paragraph):
                    pairs = self.perceptron.tag(self.words.tokenize(sentence))
                    print(*map("/".join, pairs), file=file)


def paragraphs(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8") as file:
        yield from (line + "\n" for line in file if line.strip())


def write_records(text: Path, folder: Path) -> tuple[Path, Path]:
    """The same text with a record for each paragraph, as CSV and as JSON Lines."""
    table, lines = folder / "records.csv", folder / "records.jsonl"
    records = [{"id": n, "text": each.strip()} for n, each in enumerate(paragraphs(text))]
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "text"])
        writer.writeheader()
        writer.writerows(records)
    lines.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return table, lines


def speed_rows(text: Text, folder: Path, quick: bool) -> Iterator[list[str]]:
    table, lines = write_records(text.path, folder)
    ways: dict[str, tuple[str | Path, ...]] = {
        "text to `slash`": (*TAG, text.path),
        "CSV records": (*TAG, table, "--format", "csv"),
        "JSON Lines records": (*TAG, lines, "--format", "jsonl"),
        "text with lemmas": (*TAG, text.path, "--fields", "lemma"),
        "`find noun_phrase`": (*TAG[:-1], "find", "noun_phrase", text.path),
    }
    output, peer_rates = folder / "output", []
    usages: dict[str, list[Usage]] = {name: [] for name in ways}
    for _ in range(1 if quick else 3):
        peer_rates.append(yardstick_rate(quick))
        for name, command in ways.items():
            usages[name].append(measure(*command, "-o", output))
            output.unlink()

    def row(name: str, rate: float, peak: str) -> list[str]:
        return [
            name,
            f"{round(rate, -3):,.0f}",
            f"{rate / statistics.median(peer_rates):.1f}",
            peak,
        ]

    nltk, part = NltkPipeline(), write(folder / "part.txt", paragraphs(text.path), 0.5)
    time = seconds(lambda: nltk.tag_file(part, output))
    yield row("NLTK's tokeniser and perceptron, on 0.5 MB", tokens_in(output) / time, "")
    for name, each in usages.items():
        rate = text.size / statistics.median(usage.seconds for usage in each)
        yield row(name, rate, f"{max(usage.megabytes for usage in each):.0f}")


def memory_rows(text: Path, folder: Path) -> Iterator[list[str]]:
    megabytes = text.stat().st_size / MEGABYTE
    texts = {
        "one line, no full stops": (long_text.one_line(paragraphs(text)), megabytes),
        "every word new": (long_text.new_words(), megabytes),
    }
    for name, (pieces, size) in texts.items():
        source = write(folder / "odd.txt", pieces, size)
        time, peak = measure(*TAG, source, "-o", folder / f"{name}.txt")
        yield [name, f"{size:.3g}", f"{time:.1f}", f"{peak:.0f}"]
    no_kernels = f"NUMBA_CACHE_DIR={folder / 'kernels'}"
    time, peak = measure("env", no_kernels, *TAG, text, "-o", folder / "first.txt")
    yield ["a first run, which compiles", f"{megabytes:.3g}", f"{time:.1f}", f"{peak:.0f}"]


def run(quick: bool) -> None:
    text = silver_text("en", 50_000 if quick else 2_000_000)
    with TemporaryDirectory() as name:
        print_table(
            f"{text.size:,} tokens of English from file to file, one core, start-up included",
            ["job", "tokens a second", "× CRFsuite", "peak MB"],
            speed_rows(text, Path(name), quick),
        )
        header = ["case", "MB", "seconds", "peak MB"]
        print_table("Hard cases", header, memory_rows(text.path, Path(name)))
