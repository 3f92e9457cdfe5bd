"""Lemmas of the bundled models, in plain sentences. The expected ones are model-labelled."""

import csv
from pathlib import Path

import pytest

import tagger


def with_dictionary(name):
    model = tagger.load(name)
    assert model.parameters.morphology.dictionary_size
    return model


@pytest.fixture(scope="module")
def english():
    return with_dictionary("en")


def token_of(model, sentence, word):
    return next(token for part in model.tag_text(sentence) for token in part if token.text == word)


def test_irregular_and_tricky_forms(english):
    with (Path(__file__).parents[2] / "data/irregular.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    wrong = [row for row in rows if token_of(english, *row[:2]).lemma != row[2]]
    assert len(rows) == 200
    assert len(wrong) <= 4, wrong


@pytest.mark.parametrize(
    ("sentence", "word", "lemma"),
    [
        # Words that the corpus has only as typos for others.
        ("She leaned on the gate.", "leaned", "lean"),
        ("They were wandering about.", "wandering", "wander"),
        ("The boarder paid his rent.", "boarder", "boarder"),
        # A rule would reach another real word.
        ("The leaves are brown.", "leaves", "leaf"),
        ("The dog bit him.", "bit", "bite"),
        ("His nose bled for an hour.", "bled", "bleed"),
        ("The cat curled up.", "curled", "curl"),
        ("The children had lice.", "lice", "louse"),
        # A rule would reach no word at all.
        ("They fled the city.", "fled", "flee"),
        ("The snake shed its skin.", "shed", "shed"),
        ("He owed me money.", "owed", "owe"),
        ("She undid the knot.", "undid", "undo"),
        ("Two crises followed.", "crises", "crisis"),
        ("The lenses are dirty.", "lenses", "lens"),
        ("He panicked at once.", "panicked", "panic"),
        # No rule applies.
        ("The lake froze.", "froze", "freeze"),
        ("She knelt down.", "knelt", "kneel"),
        ("The geese are loud.", "geese", "goose"),
        ("She co-wrote the book.", "co-wrote", "co-write"),
        # Contractions and marks.
        ("I shan't go.", "sha", "shall"),
        ("Who's taken my pen?", "'s", "have"),
        ("It's made of wood.", "'s", "be"),
        ("She said “no” to me.", "”", "”"),
        ("He left — for good.", "—", "—"),
    ],
)
def test_each_kind_of_english_fault(english, sentence, word, lemma):
    assert token_of(english, sentence, word).lemma == lemma


def test_a_russian_word_has_one_analysis_with_or_without_its_dots():
    model = with_dictionary("ru")
    tokens = [token_of(model, f"Он {word} лето в деревне.", word) for word in ("провел", "провёл")]
    assert len({(token.lemma, token.upos, token.feats) for token in tokens}) == 1
    assert tokens[0].lemma == "провести"
