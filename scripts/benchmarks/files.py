"""`tagger tag` from text file to output file, against NLTK, and its peak memory."""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from nltk.tag.perceptron import PerceptronTagger
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

from scripts.benchmarks import long_text
from scripts.benchmarks.long_text import MEGABYTE, TAG, measure, tokens_in, write
from scripts.benchmarks.timing import median_seconds, print_table
from tagger import read_corpus


class NltkPipeline:
    """What `pos_tag(word_tokenize(text))` runs, trained here so that it needs no download."""

    def __init__(self, passes: int) -> None:
        corpus = read_corpus("treebank:train")
        self.sentences = PunktSentenceTokenizer("\n".join(" ".join(s.words) for s in corpus))
        self.words = NLTKWordTokenizer()
        self.perceptron = PerceptronTagger(load=False)
        random.seed(0)
        self.perceptron.train([list(zip(*s, strict=True)) for s in corpus], nr_iter=passes)

    def tag_file(self, source: Path, output: Path) -> None:
        with output.open("w", encoding="utf-8") as file:
            for paragraph in source.read_text("utf-8").split("\n\n"):
                for sentence in self.sentences.tokenize(paragraph):
                    pairs = self.perceptron.tag(self.words.tokenize(sentence))
                    print(*map("/".join, pairs), file=file)


def speed_rows(folder: Path, quick: bool) -> Iterator[list[str]]:
    """NLTK's time is linear, so it gets the start of the text. Its start-up is not counted."""
    text = write(folder / "text.txt", long_text.prose(), 5 if quick else 100)
    start = write(folder / "start.txt", long_text.prose(), 0.2 if quick else 2)
    ours, theirs = folder / "ours.txt", folder / "theirs.txt"
    nltk = NltkPipeline(passes=1 if quick else 5)
    contestants = {
        "NLTK's tokeniser and perceptron": lambda: nltk.tag_file(start, theirs),
        "`tagger tag`": lambda: measure(*TAG, text, "-o", ours),
    }
    times = median_seconds(contestants, rounds=1 if quick else 3)
    rates = []
    for name, source, output in zip(times, (start, text), (theirs, ours), strict=True):
        size = source.stat().st_size / MEGABYTE
        rates.append(size / times[name])
        speed = f"{tokens_in(output) / times[name]:,.0f}"
        yield [name, f"{size:.3g}", speed, f"{rates[-1]:.2f}", f"{rates[-1] / rates[0]:.1f}×"]


def memory_rows(folder: Path, quick: bool) -> Iterator[list[str]]:
    texts = {
        "prose": long_text.prose,
        "one line, no full stops": long_text.one_line,
        "every word new": long_text.new_words,
    }
    for name, pieces in texts.items():
        for size in (1, 3) if quick else (10, 100):
            text = write(folder / "text.txt", pieces(), size)
            seconds, megabytes = measure(*TAG, text, "-o", folder / "ours.txt")
            yield [name, str(size), f"{seconds:.1f}", f"{megabytes:.0f}"]


def run(quick: bool) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        measure(*TAG, write(folder / "text.txt", long_text.prose(), 0.01))  # Compiles.
        print_table(
            "From text file to output file, one core",
            ["pipeline", "MB of text", "tokens a second", "MB a second", "speed-up"],
            speed_rows(folder, quick),
        )
        print_table(
            "Time and peak memory of `tagger tag`",
            ["text", "MB of text", "seconds", "peak MB"],
            memory_rows(folder, quick),
        )
