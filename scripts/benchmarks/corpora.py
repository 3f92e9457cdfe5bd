"""The reference splits, on which the manual's figures are measured."""

import os
from functools import cache
from pathlib import Path

import tagger
from tagger.corpora.corpus import Corpus

# The source, with a gap for the part, and the tagset.
_SPLITS = {
    "treebank": ("treebank:{}", None),
    "brown": ("brown:{}", None),
    "brown_universal": ("brown:{}", "universal"),
    "ewt_upos": ("en_ewt-ud-{}.conllu", "upos"),
    "ewt_xpos": ("en_ewt-ud-{}.conllu", "xpos"),
    "turkish": ("tr_imst-ud-{}.conllu", "upos"),
}
NAMES = tuple(_SPLITS)
QUICK_SENTENCES = 300


def source(name: str, part: str) -> str:
    place = _SPLITS[name][0].format(part)
    return str(Path(os.environ.get("UD_DATA", ""), place)) if place.endswith(".conllu") else place


@cache
def split(name: str, part: str, quick: bool = False) -> Corpus:
    corpus = tagger.read_corpus(source(name, part), tagset=_SPLITS[name][1])
    return corpus[:QUICK_SENTENCES] if quick else corpus


def words_of(corpus: Corpus) -> list[list[str]]:
    return [list(sentence.words) for sentence in corpus]


def percent_right(tagged: list[list[tuple[str, str]]], gold: Corpus) -> float:
    right = [
        tag == gold_tag
        for sentence, (_, gold_tags) in zip(tagged, gold, strict=True)
        for (_, tag), gold_tag in zip(sentence, gold_tags, strict=True)
    ]
    return 100 * sum(right) / len(right)
