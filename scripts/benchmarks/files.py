"""`tagger tag` from file to file against CRFsuite and NLTK, and its peak memory."""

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
from scripts.benchmarks.corpora import split, words_of
from scripts.benchmarks.long_text import MEGABYTE, TAG, Usage, measure, tokens_in, write
from scripts.benchmarks.peers import crfsuite
from scripts.benchmarks.timing import print_table, seconds
from tagger import load, read_corpus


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


def write_records(text: Path) -> tuple[Path, Path]:
    """The same text with a record for each paragraph, as CSV and as JSON Lines."""
    table, lines = text.with_suffix(".csv"), text.with_suffix(".jsonl")
    records = [{"id": n, "text": each.strip()} for n, each in enumerate(paragraphs(text))]
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "text"])
        writer.writeheader()
        writer.writerows(records)
    lines.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return table, lines


def speed_rows(text: Path, quick: bool) -> Iterator[list[str]]:
    """CRFsuite is timed on lists of words, with no start-up, tokenising, reading or writing.

    Its model is learnt from a tenth of EWT, which is quick and if anything makes it tag faster.
    """
    folder, output = text.parent, text.with_name("out.txt")
    peer = crfsuite(split("ewt_xpos", "train", False)[::10], iterations=20)
    sentences = words_of(split("brown", "test", quick))
    part = write(folder / "part.txt", paragraphs(text), text.stat().st_size / MEGABYTE / 4)
    table, lines = write_records(part)
    columns = f"text to CoNLL-U with {', '.join(load().columns)}"
    ways = {
        "text to `slash`": (text, output),
        columns: (text, folder / "out.conllu"),
        "a quarter of the text to `slash`": (part, output),
        "CSV records": (table, folder / "out.csv"),
        "JSON Lines records": (lines, folder / "out.jsonl"),
    }
    peer_times: list[float] = []
    usages: dict[str, list[Usage]] = {name: [] for name in ways}
    tokens: dict[Path, int] = {}
    for _ in range(1 if quick else 3):
        peer_times.append(seconds(lambda: peer(sentences)))
        for name, (source, result) in ways.items():
            usages[name].append(measure(*TAG, source, "-o", result))
            if result == output and source not in tokens:
                tokens[source] = tokens_in(output)
            result.unlink()

    peer_rate = sum(map(len, sentences)) / statistics.median(peer_times)

    def row(name: str, source: Path | None, rate: float, peak: float | None) -> list[str]:
        size = f"{source.stat().st_size / MEGABYTE:.3g}" if source else ""
        ratio = f"{rate / peer_rate:.1f}"
        return [name, size, f"{round(rate, -3):,.0f}", ratio, f"{peak:.0f}" if peak else ""]

    nltk, start = (
        NltkPipeline(),
        write(folder / "start.txt", paragraphs(text), 0.1 if quick else 0.5),
    )
    time = seconds(lambda: nltk.tag_file(start, output))
    yield row("NLTK's tokeniser and perceptron", start, tokens_in(output) / time, None)
    yield row("CRFsuite, on lists of words", None, peer_rate, None)
    for name, (source, _) in ways.items():
        rate = tokens.get(source, tokens[part]) / statistics.median(u.seconds for u in usages[name])
        yield row(name, source, rate, max(usage.megabytes for usage in usages[name]))


def memory_rows(text: Path, quick: bool) -> Iterator[list[str]]:
    megabytes = text.stat().st_size / MEGABYTE
    texts = {
        "one line, no full stops": (long_text.one_line(paragraphs(text)), megabytes),
        "every word new": (long_text.new_words(), megabytes / 4),
    }
    for name, (pieces, size) in texts.items():
        source = write(text.with_name("odd.txt"), pieces, size)
        time, peak = measure(*TAG, source, "-o", text.with_name("out.txt"))
        yield [name, f"{size:.3g}", f"{time:.1f}", f"{peak:.0f}"]
    no_kernels = f"NUMBA_CACHE_DIR={text.with_name('kernels')}"
    time, peak = measure("env", no_kernels, *TAG, text, "-o", text.with_name("first.txt"))
    yield ["a first run, which compiles", f"{megabytes:.3g}", f"{time:.1f}", f"{peak:.0f}"]


def run(quick: bool) -> None:
    with TemporaryDirectory() as name:
        text = write(Path(name, "text.txt"), long_text.prose(), 0.01)
        measure(*TAG, text, "--format", "conllu")  # Compiles.
        write(text, long_text.prose(), 4 if quick else 100)
        print_table(
            "From file to file on one core, with our start-up included",
            ["job", "MB", "tokens a second", "× CRFsuite", "peak MB"],
            speed_rows(text, quick),
        )
        print_table("Hard cases", ["case", "MB", "seconds", "peak MB"], memory_rows(text, quick))
