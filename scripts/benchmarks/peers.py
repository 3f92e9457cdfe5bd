"""Other taggers, each trained on a corpus and giving a function like our `tag_sents`."""

import random
import re
import string
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import pycrfsuite
from nltk.tag import HiddenMarkovModelTagger, PerceptronTagger, TnT
from rustling.perceptron_pos_tagger import AveragedPerceptron

from scripts.benchmarks.corpora import split, words_of
from scripts.benchmarks.timing import seconds
from tagger.corpora.corpus import Corpus

Tagged = list[list[tuple[str, str]]]
TagSents = Callable[[list[list[str]]], Tagged]

_KINDS = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "0" * 10)
_REPEATED = re.compile(r"(.)(?=\1)")


def _pairs(corpus: Corpus) -> Tagged:
    return [list(zip(words, map(str, tags), strict=True)) for words, tags in corpus]


def nltk_hmm(corpus: Corpus) -> TagSents:
    model = HiddenMarkovModelTagger.train(_pairs(corpus))

    def tag_sents(sentences: list[list[str]]) -> Tagged:
        with warnings.catch_warnings(action="ignore"):  # It overflows when it casts log 0.
            return list(model.tag_sents(sentences))

    return tag_sents


def nltk_tnt(corpus: Corpus) -> TagSents:
    model = TnT(C=True)
    model.train(_pairs(corpus))
    return lambda sentences: list(model.tag_sents(sentences))


def nltk_perceptron(corpus: Corpus) -> TagSents:
    random.seed(0)  # It shuffles with this.
    model = PerceptronTagger(load=False)
    model.train(_pairs(corpus), nr_iter=5)
    return lambda sentences: list(model.tag_sents(sentences))


def rustling_perceptron(corpus: Corpus) -> TagSents:
    model = AveragedPerceptron(random_seed=0)
    model.fit(words_of(corpus), [list(map(str, sentence.tags)) for sentence in corpus])
    return lambda sentences: [
        list(zip(words, tags, strict=True))
        for words, tags in zip(sentences, model.predict(sentences), strict=True)
    ]


def _crf_features(words: list[str]) -> list[list[str]]:
    """The word, its shape and affixes, words at ±2, the neighbours' suffixes, and word bigrams."""
    lower = ["<2", "<1", *(word.lower() for word in words), ">1", ">2"]
    features = []
    for i, word in enumerate(words):
        far_left, left, this, right, far_right = lower[i : i + 5]
        features.append([
            "bias", "w=" + word, "l=" + this, "shape=" + _REPEATED.sub("", word.translate(_KINDS)),
            "s1=" + this[-1:], "s2=" + this[-2:], "s3=" + this[-3:], "s4=" + this[-4:],
            "p1=" + this[:1], "p2=" + this[:2], "p3=" + this[:3],
            "-2=" + far_left, "-1=" + left, "+1=" + right, "+2=" + far_right,
            "-1s=" + left[-3:], "+1s=" + right[-3:], f"-1b={left} {this}", f"+1b={this} {right}",
        ])  # fmt: skip
    return features


def crfsuite(corpus: Corpus, iterations: int = 100) -> TagSents:
    settings = {"c1": 0.05, "c2": 0.02, "max_iterations": iterations}
    trainer = pycrfsuite.Trainer("lbfgs", settings, False)
    for words, tags in corpus:
        trainer.append(_crf_features(list(words)), tags)
    model = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder, "model")))
        model.open(path)
    return lambda sentences: [
        list(zip(words, model.tag(_crf_features(words)), strict=True)) for words in sentences
    ]


@cache
def yardstick() -> TagSents:
    """CRFsuite, learnt from a tenth of EWT, which is quick and if anything makes it tag faster."""
    return crfsuite(split("ewt_xpos", "train", False)[::10], iterations=20)


def yardstick_rate(quick: bool) -> float:
    """Its tokens a second on lists of words, with no start-up, tokenising, reading or writing."""
    peer, sentences = yardstick(), words_of(split("brown", "test", quick))[::2]
    return sum(map(len, sentences)) / seconds(lambda: peer(sentences))


PEERS: dict[str, Callable[[Corpus], TagSents]] = {
    "NLTK HMM": nltk_hmm,
    "NLTK TnT": nltk_tnt,
    "NLTK perceptron": nltk_perceptron,
    "rustling": rustling_perceptron,
    "CRFsuite": crfsuite,
}
