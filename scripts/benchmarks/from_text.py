"""From running text to tags, as UD's scorer counts, and the tokeniser's speed. Needs UD_DATA."""

import os
import random
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from nltk.tag import PerceptronTagger
from nltk.tokenize import NLTKWordTokenizer
from nltk.tokenize.punkt import PunktSentenceTokenizer

import tagger
from scripts.benchmarks.timing import median_seconds, print_table
from tagger.corpora.corpus import Corpus
from tagger.evaluation.from_text import TextScores, Word, evaluate_from_text, score_pipeline
from tagger.text.sentences import running_text
from tagger.text.tokenizer import Tokenizer

QUICK_SENTENCES = 500
# French and Chinese are trained on their dev parts, which shows what a small corpus gives.
OTHER_LANGUAGES = {
    "Turkish-IMST": ("tr_imst-ud-train", "tr_imst-ud-test"),
    "French-GSD": ("fr_gsd-ud-dev", "fr_gsd-ud-test"),
    "Chinese-GSDSimp": ("zh_gsdsimp-ud-dev", "zh_gsdsimp-ud-test"),
}


def path_of(name: str) -> Path:
    return Path(os.environ.get("UD_DATA", "")) / f"{name}.conllu"


def text_of(corpus: Corpus) -> str:
    return running_text(filter(None, corpus.written or ()))[0]


class NltkPipeline:
    """Punkt, NLTK's word tokeniser and its perceptron, trained on the same corpus as our model.

    Like ours, it ends a sentence at every blank line.
    """

    def __init__(self, corpus: Corpus, quick: bool) -> None:
        self.punkt = PunktSentenceTokenizer(text_of(corpus))
        self.splitter = NLTKWordTokenizer()
        self.perceptron = PerceptronTagger(load=False)
        sentences = [list(zip(words, tags, strict=True)) for words, tags in corpus]
        random.seed(0)  # the perceptron shuffles with it
        self.perceptron.train(sentences[:QUICK_SENTENCES] if quick else sentences, nr_iter=5)

    def tag_text(self, text: str) -> Iterator[list[Word]]:
        offset = 0
        for paragraph in text.split("\n\n"):
            for first, last in self.punkt.span_tokenize(paragraph):
                sentence, at = paragraph[first:last], offset + first
                spans = list(self.splitter.span_tokenize(sentence))
                # Quotes as they were written, which is how the perceptron met them.
                tagged = self.perceptron.tag([sentence[start:end] for start, end in spans])
                yield [
                    Word(word, (at + start, at + end), tag)
                    for (word, tag), (start, end) in zip(tagged, spans, strict=True)
                ]
            offset += len(paragraph) + 2


def percentages(scores: TextScores) -> list[str]:
    columns = scores.words, scores.sentences, scores.tags, scores.lemmas, scores.feats
    return [f"{100 * score.f1:.2f}" if score else "" for score in columns]


def accuracy_rows(train: Corpus, quick: bool) -> Iterator[list[str]]:
    test = tagger.read_corpus(path_of("en_ewt-ud-test"))
    ours = evaluate_from_text(tagger.load("en-upos"), test)
    yield ["English-EWT", "`en-upos`", *percentages(ours)]
    theirs = score_pipeline(NltkPipeline(train, quick).tag_text, test)
    name = f"NLTK, perceptron on {QUICK_SENTENCES} sentences" if quick else "NLTK"
    yield ["English-EWT", name, *percentages(theirs)]
    preset = "counts" if quick else "accurate"
    for language, parts in OTHER_LANGUAGES.items():
        if all(path_of(part).is_file() for part in parts):
            learnt, scored = (tagger.read_corpus(path_of(part)) for part in parts)
            scores = evaluate_from_text(tagger.train(learnt, preset=preset), scored)
            yield [language, f"`{preset}`", *percentages(scores)]


def speed_rows(text: str, quick: bool) -> Iterator[list[str]]:
    used = tagger.load("en-upos").tokenizer
    tokens = len(used.split(text).words)
    paragraphs = text.split("\n\n")
    punkt, splitter = PunktSentenceTokenizer(), NLTKWordTokenizer()
    medians = median_seconds(
        {
            "ours, first text": lambda: Tokenizer(used.conventions, used.vocabulary).split(text),
            "ours, words met before": lambda: used.split(text),
            "ours, the same a paragraph a call": lambda: deque(map(used.split, paragraphs), 0),
            "NLTK": lambda: [splitter.tokenize(sentence) for sentence in punkt.tokenize(text)],
        },
        rounds=1 if quick else 5,
    )
    for name, seconds in medians.items():
        yield [name, f"{1e6 * seconds / tokens:.2f}"]


def run(quick: bool) -> None:
    if not all(path_of(f"en_ewt-ud-{part}").is_file() for part in ("train", "test")):
        print("\nFrom text: skipped. Set UD_DATA to the folder of en_ewt-ud-train.conllu.")
        return
    train = tagger.read_corpus(path_of("en_ewt-ud-train"))
    header = ["test part", "pipeline", "words", "sentences", "UPOS tags", "lemmas", "features"]
    print_table("From running text, F1", header, accuracy_rows(train, quick))
    rows = speed_rows(text_of(train), quick)
    print_table("Splitting the text of EWT's training part", ["tokeniser", "µs a token"], rows)
