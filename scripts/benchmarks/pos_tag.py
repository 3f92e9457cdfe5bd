"""`tagger.pos_tag` on newspaper text, and how well the bundled models know when they are right."""

import os
from pathlib import Path

import tagger
from scripts.benchmarks.timing import print_table
from tagger.api import BUNDLED


def run(quick: bool) -> None:
    """Both tables take seconds, so `quick` changes nothing."""
    print_table(
        "pos_tag on the Treebank's test part",
        ["tags", "tokens", "accuracy"],
        map(_pos_tag_row, [None, "universal"]),
    )
    path = Path(os.environ.get("UD_DATA", "")) / "en_ewt-ud-test.conllu"
    if not path.is_file():
        print(f"\nCalibration needs {path.name}: set UD_DATA to its folder.")
        return
    print_table(
        "Calibration on the test part of English-EWT",
        ["model", "calibration error", "tokens at least 90% sure", "accuracy on those"],
        (_calibration_row(name, path) for name in BUNDLED),
    )


def _pos_tag_row(tagset: str | None) -> list[str]:
    corpus = tagger.read_corpus("treebank:test", tagset=tagset)
    tagged = tagger.pos_tag_sents((sentence.words for sentence in corpus), tagset)
    right = [
        tag == gold
        for found, sentence in zip(tagged, corpus, strict=True)
        for (_, tag), gold in zip(found, sentence.tags, strict=True)
    ]
    return [tagset or "Penn", f"{len(right):,}", f"{sum(right) / len(right):.1%}"]


def _calibration_row(name: str, path: Path) -> list[str]:
    model = tagger.load(name)
    scores = tagger.evaluate(model, tagger.read_corpus(path, tagset=model.tagset))
    surest = scores.calibration[-1]
    shares = scores.calibration_error, surest.tokens / scores.tokens, surest.accuracy
    return [name, *(f"{share:.1%}" for share in shares)]


if __name__ == "__main__":
    run(quick=False)
