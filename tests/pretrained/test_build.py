"""What the build script does to a corpus before training."""

from pathlib import Path

import pytest

import tagger
from scripts.build.masking import could_be_code, masked
from scripts.build.posts import with_posts
from scripts.build.treebanks import MISFIT, MainTreebank

EVERYDAY = Path(__file__).parents[2] / "data" / "everyday.conllu"


def corpus_of(tmp_path, sentences):
    """From each sentence's id to its rows of word, lemma, UPOS and features."""
    lines = []
    for name, rows in sentences.items():
        lines += f"# sent_id = {name}", f"# text = {' '.join(row[0] for row in rows)}"
        for i, (word, lemma, tag, feats) in enumerate(rows, 1):
            lines.append(f"{i}\t{word}\t{lemma}\t{tag}\t_\t{feats}\t_\t_\t_\t_")
        lines.append("")
    (tmp_path / "gold.conllu").write_text("\n".join(lines) + "\n", "utf-8")
    return tagger.read_corpus(tmp_path / "gold.conllu")


@pytest.mark.parametrize("word", ["4821", "738291", "555-0142", "x31907", "12.10.2016", "７３８２"])
def test_numbers_that_could_be_codes(word):
    assert could_be_code(word)


@pytest.mark.parametrize("word", ["1987", "1990s", "1914-1918", "25,000", "3.14", "21st", "cat"])
def test_numbers_that_could_not(word):
    assert not could_be_code(word)


def test_masking_reaches_words_lemmas_and_running_text(tmp_path):
    secrets = ["738291", "ann@example.org", "@кошка7"]
    rows = [(word, word, "X", "_") for word in ["Call", *secrets]]
    corpus = masked(corpus_of(tmp_path, {"1": [*rows, ("Ann", secrets[1], "X", "_")]}))
    words = corpus[0].words
    assert (words[0], words[-1]) == ("Call", "Ann")
    assert list(map(len, words[1:-1])) == list(map(len, secrets))
    assert set(words).isdisjoint(secrets)
    assert corpus.column("lemma") == [[*words[:-1], None]]
    assert corpus.written[0].text == " ".join(words)


def test_the_main_treebank_overrules_the_others(tmp_path):
    main = [("geese", "goose", "NOUN", "Number=Plur")]
    other = [
        ("Geese", "geese", "NOUN", "Animacy=Anim"),
        ("flew", "fly", "VERB", "Tense=Past"),
        ("hone", "home", "ADV", "Typo=Yes"),
    ]
    gold = corpus_of(tmp_path, {"main-1": main, "other-1": other})
    corpus = MainTreebank("main", gold).gold(converts_features=False)
    assert list(map(list, corpus.column("lemma"))) == [["goose"], [None, "fly", None]]
    assert list(map(list, corpus.column("feats"))) == [["Number=Plur"], [None] * 3]


def test_features_are_converted_to_those_of_the_main_treebank(tmp_path):
    sentences = {
        "main-1": [("I", "I", "PRON", "Number=Sing|Person=1"), ("so", "so", "ADV", "Degree=Pos")],
        "other-1": [
            ("thou", "thou", "PRON", "Number=Sing|Person=2|PronType=Prs"),  # one attribute too many
            ("so", "so", "ADV", "_"),  # one too few, on a word that the main treebank has
        ],
        "other-2": [("we", "we", "PRON", "Number=Plur|Person=1"), ("ye", "ye", "PRON", "Person=2")],
    }
    corpus = corpus_of(tmp_path, sentences)
    main, converted = MainTreebank("main", corpus), ["Number=Sing|Person=2", "Degree=Pos"]
    gold, silver = main.gold(converts_features=True), main.silver(corpus)
    assert list(map(list, gold.column("feats")[1:])) == [converted, [None, None]]
    assert list(map(list, silver.column("feats")[1:])) == [
        converted,
        ["Number=Plur|Person=1", MISFIT],
    ]


def test_made_up_posts_label_every_mention_and_hashtag_alike():
    corpus = tagger.read_corpus(EVERYDAY, tagset="xpos")
    silver = with_posts(corpus, 100)
    marked = {
        (word[0], tag, upos)
        for (words, tags), column in zip(silver, silver.column("upos"), strict=True)
        for word, tag, upos in zip(words, tags, column, strict=True)
        if word[0] in "@#"
    }
    assert marked == {("@", "NNP", "PROPN"), ("#", "NNP", "PROPN")}
    assert len(silver) <= len(corpus)
