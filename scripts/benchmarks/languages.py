"""The bundled models on their test parts, from running text, and spaCy's small German model."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import tagger
from scripts.benchmarks.from_text import percentages
from scripts.benchmarks.timing import print_table
from tagger.api import LANGUAGES, model_path
from tagger.corpora.corpus import Corpus
from tagger.evaluation.from_text import Word, evaluate_from_text, score_pipeline

SPACY_MODEL = "de_core_news_sm"
COLUMNS = ["words", "sentences", "UPOS", "lemmas", "features"]
LEAST_WORDS = 8  # of a sentence whose language is to be told


def part_to_test(language: str, quick: bool) -> Corpus:
    path = Path(os.environ["LANGUAGE_DATA"], language, "test.conllu.bz2")
    if language == "en":
        path = Path(os.environ["UD_DATA"], "en_ewt-ud-test.conllu")
    return tagger.read_corpus(path)[: 50 if quick else None]


def run(quick: bool) -> None:
    print_table(
        "The bundled models: F1 from running text, and accuracy from gold tokens",
        ["model", *COLUMNS, "UPOS, gold tokens", "features, gold tokens", "language told", "MB"],
        (_row(language, part_to_test(language, quick)) for language in LANGUAGES),
    )
    if not find_spec(SPACY_MODEL):
        print(f"\nThe comparison with spaCy needs its model {SPACY_MODEL}.")
        return
    print_table(
        f"German, beside spaCy's {SPACY_MODEL}, which was trained on other data (TIGER)",
        ["tagger", *COLUMNS, "UPOS, gold tokens"],
        _beside_spacy(part_to_test("de", quick)),
    )


def _row(language: str, corpus: Corpus) -> list[str]:
    model = tagger.load(language)
    scores = tagger.evaluate(model, corpus)
    long = [
        written.text
        for sentence, written in zip(corpus, corpus.written or (), strict=True)
        if written and sum(any(map(str.isalpha, word)) for word in sentence.words) >= LEAST_WORDS
    ]
    told = sum(tagger.detect_language(text) == language for text in long) / len(long)
    return [
        f"`{language}`",
        *percentages(evaluate_from_text(model, corpus)),
        *(f"{100 * x:.2f}" if x else "" for x in (scores.accuracy, scores.feats_accuracy, told)),
        f"{model_path(language).stat().st_size / 1e6:.1f}",
    ]


def _beside_spacy(corpus: Corpus) -> Iterator[list[str]]:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(SPACY_MODEL, exclude=["ner"])

    def pipeline(text: str) -> Iterator[list[Word]]:
        for sentence in nlp(text).sents:
            words = [
                Word(t.text, (t.idx, t.idx + len(t)), t.pos_, t.lemma_, str(t.morph) or "_")
                for t in sentence
                if not t.is_space
            ]
            yield from filter(None, [words])

    docs = nlp.pipe(Doc(nlp.vocab, list(sentence.words)) for sentence in corpus)
    right = [
        token.pos_ == tag
        for doc, sentence in zip(docs, corpus, strict=True)
        for token, tag in zip(doc, sentence.tags, strict=True)
    ]
    yield ["hmm-tagger", *_row("de", corpus)[1:7]]
    theirs = percentages(score_pipeline(pipeline, corpus, ["lemma", "feats"]))
    yield ["spaCy", *theirs, f"{100 * sum(right) / len(right):.2f}"]
