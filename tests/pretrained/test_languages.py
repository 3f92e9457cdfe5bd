"""The bundled models: their size, their credits, what they hold, and their accuracy."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

import tagger
from scripts.build.languages import read_languages
from scripts.build.masking import stand_ins
from tagger.api import LANGUAGES, model_path
from tagger.evaluation.from_text import evaluate_from_text
from tagger.text.privacy import looks_private

# F1 from running text: words, UPOS and lemmas.
FLOORS = {
    "de": (99.7, 96.4, 97.0),
    "es": (99.6, 96.3, 96.9),
    "fr": (99.2, 97.2, 97.8),
    "it": (99.2, 97.7, 97.3),
    "nl": (99.6, 96.8, 96.8),
    "pt": (99.5, 97.1, 98.0),
    "ru": (99.2, 96.4, 95.7),
    "zh": (95.3, 90.8, 95.0),
}


@pytest.fixture(scope="module")
def data():
    if not (path := Path(os.environ.get("LANGUAGE_DATA", "")) / "SOURCES.tsv").is_file():
        pytest.skip("needs the data of the bundled models: set LANGUAGE_DATA")
    return path.parent


def test_they_are_small_and_all_in_the_table():
    assert tuple(read_languages()) == LANGUAGES
    assert sum(model_path(language).stat().st_size for language in LANGUAGES) <= 80 * 10**6
    assert model_path("en").stat().st_size <= 16 * 10**6


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_says_what_it_is_and_has_its_fact_sheet(language):
    model = tagger.load(language)
    facts, sheet = model.describe(), model_path(language).with_suffix(".md").read_text("utf-8")
    assert (facts["language"], facts["licence"]) == (language, "CC BY-SA 4.0")
    assert "noun_phrase" in model.parameters.patterns
    assert "/" not in "".join(facts["silver"] + facts["trained_on"])
    assert f"{facts['silver_tokens']:,} tokens of silver text" in sheet
    texts = [name for name in facts["silver"] if name.endswith(".bz2")]
    assert len(re.findall(r"^\|[^|]*\| [\d,]+ \|", sheet, re.MULTILINE)) == len(texts)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_silver_word_is_stored_that_was_met_once_or_looks_private(language):
    model = tagger.load(language)
    counts = zip(model.parameters.lexicon.words, model.parameters.silver_frequencies, strict=True)
    silver = {word: n for word, n in counts if word not in model.vocabulary}
    assert len(silver) > 20_000
    assert min(silver.values()) >= 2
    assert not any(map(looks_private, silver))


@pytest.mark.parametrize("language", ["en", "ru"])
def test_no_array_holds_an_address_or_a_code_of_the_gold_corpus(language, data):
    corpus = tagger.read_corpus(read_languages()[language].gold_path(data))
    plainly = re.compile(r"@\w+.\w|https?://\w|\b\d{3}[-.]\d{3,4}$|^\d{4,}[1-9]$")
    private = {word for words, _ in corpus for word in words if plainly.search(word)}
    assert len(private) > 50
    assert private <= stand_ins(corpus).keys()
    with np.load(model_path(language)) as arrays:
        content = b"\0".join(array.tobytes() for array in arrays.values()).decode(
            "utf-8", "replace"
        )
    stored = set(re.split(r'[\0"\n]', content.lower()))
    assert {"the" if language == "en" else "что"} <= stored
    assert {word.lower() for word in private} & stored == set()


@pytest.mark.parametrize("language", FLOORS)
def test_accuracy_from_running_text(language, data):
    corpus = tagger.read_corpus(data / language / "test.conllu.bz2")
    scores = evaluate_from_text(tagger.load(language), corpus)
    found = [100 * score.f1 for score in (scores.words, scores.tags, scores.lemmas)]
    assert all(np.greater_equal(found, FLOORS[language])), found


@pytest.mark.parametrize(
    ("language", "text", "word", "features"),
    [
        ("ru", "Когда ты вернёшься?", "ты", "Case=Nom|Number=Sing|Person=2"),
        ("ru", "Он позвонил мне утром.", "мне", "Case=Dat|Number=Sing|Person=1"),
        ("ru", "Я пришлю вам письмо.", "вам", "Case=Dat|Number=Plur|Person=2"),
        ("it", "Questo regalo è per voi.", "voi", "Number=Plur|Person=2|PronType=Prs"),
    ],
)
def test_pronouns_that_the_main_treebank_lacks_have_their_features(language, text, word, features):
    [tokens] = tagger.load(language).tag_text(text)
    assert {token.text: token.feats for token in tokens}[word] == features


@pytest.mark.parametrize("words", ["我 爱 北京", "明天 下雨"])
def test_everyday_chinese_is_cut_into_its_words(words):
    [tokens] = tagger.load("zh").tag_text(words.replace(" ", ""))
    assert [token.text for token in tokens] == words.split()


def test_a_lexicon_gives_a_word_that_the_silver_text_cuts_in_two():
    [tokens] = tagger.load("zh").with_lexicon({"性价比": None}).tag_text("性价比高")
    assert [token.text for token in tokens] == ["性价比", "高"]
