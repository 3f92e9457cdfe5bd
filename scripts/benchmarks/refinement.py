"""What unlabelled text gains, what awkward text costs, and the memory that refining takes."""

import logging
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import tagger
from scripts.benchmarks.corpora import percent_right, split, words_of
from scripts.benchmarks.long_text import measure
from scripts.benchmarks.timing import print_table
from tagger.api import Tagger
from tagger.corpora import named
from tagger.corpora.corpus import Corpus
from tagger.files.shards import spooled_shards
from tagger.files.workers import LocalWorkers
from tagger.training.refine.steps import refine_shards

Text = list[list[str]]


class Split(NamedTuple):
    labeled: Corpus
    text: Text
    scored: Corpus


def few_labels(part: str) -> Split:
    """Every tenth sentence of EWT is labelled. The text is the rest, and Brown."""
    ewt = split("ewt_upos", "train")
    text = [words for number, words in enumerate(words_of(ewt)) if number % 10]
    return Split(ewt[::10], text + words_of(split("brown", "train")), split("ewt_upos", part))


def new_domain(part: str) -> Split:
    """Brown's news is labelled. The text, and what is scored, come from its other genres."""

    def cut(part: str) -> tuple[Corpus, Corpus]:
        tenths = {"train": range(8), "dev": [8], "test": [9]}[part]
        files = [name for i, name in enumerate(named.documents("brown")) if i % 10 in tenths]
        news = sum(len(list(named.read_document("brown", f))) for f in files if f[:2] == "ca")
        corpus = split("brown_universal", part)
        return corpus[:news], corpus[news:]

    labeled, others = cut("train")
    return Split(labeled, words_of(others), cut(part)[1])


SPLITS: dict[str, Callable[[str], Split]] = {"few_labels": few_labels, "new_domain": new_domain}


def awkward_texts(repeats: int) -> Iterator[tuple[str, Text]]:
    prose, chance = words_of(split("brown", "dev")), random.Random(0)
    line = ["We", "walked", "to", "the", "old", "mill", "before", "it", "rained", "."]
    yield "another genre (Brown)", prose
    yield "another language (Turkish)", words_of(split("turkish", "train"))
    yield "shuffled words", [chance.sample(words, len(words)) for words in prose]
    yield "capitals only", [[word.upper() for word in words] for words in prose]
    yield "lower case only", [[word.lower() for word in words] for words in prose]
    yield "ten words", [line]
    yield f"one line {repeats:,} times", [line] * repeats


def score(model: Tagger, test: Corpus) -> float:
    return percent_right(model.tag_sents(words_of(test)), test)


def gain_rows(quick: bool) -> Iterator[list[str]]:
    for name, make in SPLITS.items():
        labeled, text, test = make("test")
        for preset in ["counts"] if quick else ["counts", "fast", "accurate"]:
            model = tagger.train(labeled, preset=preset)
            better = tagger.refine(model, text[:3000] if quick else text)
            before, after = score(model, test), score(better, test)
            removed = f"{(after - before) / (100 - before):.1%}"
            yield [name, preset, f"{before:.2f}", f"{after:.2f}", removed]


def safety_rows(quick: bool) -> Iterator[list[str]]:
    models = {"ewt_upos": tagger.load("en-upos"), "ewt_xpos": tagger.load("en-penn")}
    models["treebank"] = tagger.train(split("treebank", "train", quick))
    before = {name: score(model, split(name, "test")) for name, model in models.items()}
    for kind, text in awkward_texts(1000 if quick else 10**6):
        refined = ((name, tagger.refine(model, text)) for name, model in models.items())
        yield [kind, *(f"{score(m, split(n, 'test')) - before[n]:+.2f}" for n, m in refined)]


def memory_rows(quick: bool) -> Iterator[list[str]]:
    """Brown over and over: the vocabulary stays as it is while the text grows."""
    lines = [" ".join(words) + "\n" for words in words_of(split("brown", "train"))]
    per_line = sum(line.count(" ") + 1 for line in lines) / len(lines)
    with tempfile.TemporaryDirectory() as folder:
        text, model = Path(folder, "text"), Path(folder, "model")
        for tokens in (10**4, 10**5) if quick else (10**6, 3 * 10**6, 10**7):
            with text.open("w") as file:
                file.writelines(islice(cycle(lines), round(tokens / per_line)))
            command = (sys.executable, "-m", "tagger", "refine", "--input", "tokens")
            usage = measure(*command, text, "-m", "en-upos", "-o", model)
            size = model.stat().st_size / 1e6
            yield [f"{tokens:,}", f"{usage.seconds:.0f}", f"{usage.megabytes:.0f}", f"{size:.1f}"]


def accuracy_by_step(quick: bool) -> dict[str, list[float]]:
    labeled, text, dev = few_labels("dev")
    model, curves = tagger.train(labeled), {}
    with spooled_shards(text[:3000] if quick else text) as shards:
        for method in ("anchored", "textbook"):
            steps = refine_shards(model, shards, dev, LocalWorkers(), method=method).steps
            curves[method] = [100 * (step.accuracy or 0) for step in steps]
    return curves


def run(quick: bool) -> None:
    from scripts.benchmarks.charts import draw_steps

    logging.getLogger("tagger").setLevel(logging.ERROR)
    header = ["split", "preset", "before", "after", "errors removed"]
    print_table("Refinement, accuracy on the test parts", header, gain_rows(quick))
    header = ["text", "en-upos", "en-penn", "Treebank model"]
    print_table("Change on a model's own test part, in points", header, safety_rows(quick))
    header = ["tokens", "seconds", "peak MB", "model MB"]
    print_table("Refining en-upos", header, memory_rows(quick))
    curves = accuracy_by_step(quick)
    rows = ([method, " ".join(f"{a:.2f}" for a in curve)] for method, curve in curves.items())
    print_table("Held-out accuracy per step, few_labels", ["method", "from step 0"], rows)
    draw_steps(curves)
