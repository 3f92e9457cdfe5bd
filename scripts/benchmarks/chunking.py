"""Chunking on CoNLL-2000's official parts, from the words alone."""

import tagger
from scripts.benchmarks.corpora import QUICK_SENTENCES
from scripts.benchmarks.timing import print_table


def run(quick: bool) -> None:
    train = tagger.read_corpus("conll2000:train", tag_column="chunk")
    test = tagger.read_corpus("conll2000:test", tag_column="chunk")

    def row(preset: str) -> list[str]:
        model = tagger.train(train[:QUICK_SENTENCES] if quick else train, preset=preset)
        scores = tagger.evaluate(model, test)
        shares = scores.span_precision, scores.span_recall, scores.span_f1, scores.accuracy
        return [preset, *(f"{100 * (share or 0):.2f}" for share in shares)]

    header = ["preset", "span precision", "span recall", "span F1", "accuracy by token"]
    print_table("Chunking, CoNLL-2000", header, map(row, ("counts", "fast", "accurate")))
