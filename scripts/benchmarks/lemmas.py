"""Lemmas and features on the test parts, from gold tokens, and what they add to training."""

from dataclasses import replace
from functools import partial

import tagger
from scripts.benchmarks.corpora import QUICK_SENTENCES
from scripts.benchmarks.from_text import path_of
from scripts.benchmarks.timing import median_seconds, print_table
from tagger.api import Tagger
from tagger.corpora.corpus import Corpus

# French and Russian are trained on their dev parts, which shows what a small corpus gives.
LANGUAGES = {
    "English-EWT": ("en_ewt", "train"),
    "Turkish-IMST": ("tr_imst", "train"),
    "French-GSD": ("fr_gsd", "dev"),
    "Russian-GSD": ("ru_gsd", "dev"),
}


def run(quick: bool) -> None:
    def read(treebank: str, part: str) -> Corpus:
        corpus = tagger.read_corpus(path_of(f"{treebank}-ud-{part}"))
        return corpus[:QUICK_SENTENCES] if quick else corpus

    def cells(model: Tagger, treebank: str) -> list[str]:
        scores = tagger.evaluate(model, read(treebank, "test"))
        shares = scores.accuracy, scores.lemma_accuracy, scores.feats_accuracy
        return [f"{100 * (share or 0):.2f}" for share in shares]

    rows = [["English-EWT", "`en-upos`", *cells(tagger.load("en-upos"), "en_ewt")]]
    for name, (treebank, part) in LANGUAGES.items():
        model = tagger.train(read(treebank, part))
        rows.append([name, f"trained on its {part} part", *cells(model, treebank)])
    print_table("Lemmas and features, %", ["test part", "model", "UPOS", "lemma", "FEATS"], rows)

    turkish = read("tr_imst", "train")
    corpora = {"tags alone": replace(turkish, columns=None), "all four columns": turkish}
    contestants = {name: partial(tagger.train, corpus) for name, corpus in corpora.items()}
    medians = median_seconds(contestants, rounds=1 if quick else 3)
    times = ([name, f"{seconds:.1f}"] for name, seconds in medians.items())
    print_table("Training on Turkish-IMST", ["columns", "seconds"], times)
