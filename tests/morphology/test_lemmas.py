"""Lemmas from a dictionary, from a user's lexicon and from corrections, in an invented language."""

import gzip
import random
from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.corpora.lexicon import read_user_lexicon
from tagger.modelfile.morphology import arrays_of, read_morphology
from tests.morphology import inflected

OLD_VERB = inflected.OLD[31]
ROWS = [
    ("mizek", "moz", "NOUN"),  # an irregular plural
    ("tulek", "tulek", "NOUN"),  # a singular that looks like a plural
    ("wëxek", "wex", "NOUN"),
    ("kyryx", "kyrar", "VERB"),
    ("hynek", "hyn", "NOUN"),
    ("tyzmenk", "tyzman", "NOUN"),
    ("cutr", "cutr", "VERB"),
]


def sentence(noun, lemma, number="Plur", *, typo=False):
    agrees = f"Number={number}"
    return [
        ("ta", "ta", "DET", "D", "_"),
        (noun, lemma, "NOUN", f"N{number[0]}", agrees + "|Typo=Yes" * typo),
        (OLD_VERB + ("nt" if number == "Plur" else "x"), OLD_VERB + "r", "VERB", "VF", agrees),
    ]


def corpus_with(*sentences):
    chance = random.Random(1)
    usual = [inflected.rows(chance, inflected.OLD) for _ in range(400)]
    singulars = [sentence(stem + "tek", stem + "tek", "Sing") for stem in inflected.OLD[:60]]
    return inflected.corpus_of([*usual, *singulars, *sentences])


CORPUS = corpus_with(
    sentence("hynek", "hyrn", typo=True),  # a slip for hyrnek that is a word too
    sentence("qqalek", "qal", typo=True),
    *[sentence("opulek", "opul")] * 30,
    [("…", "...", "PUNCT", ".", "_"), ("&", "und", "CCONJ", "C", "_")],
)


@pytest.fixture(scope="module")
def model():
    return tagger.train(CORPUS, dictionary=ROWS, preset="counts")


def lemma_of(model, word, tag="NOUN", number="Plur"):
    words = [row[0] for row in sentence(word, "", number)]
    return model.tag_tokens(words, ["DET", tag, "VERB"])[1].lemma


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("mizek", "NOUN", "moz"),
        ("tulek", "NOUN", "tulek"),
        ("kyryx", "VERB", "kyrar"),
        ("kyryx", "AUX", "kyrar"),  # under a tag that the dictionary does not give it
        ("wexek", "NOUN", "wex"),  # without its accent
        ("wëxek", "NOUN", "wex"),
        ("balotyzmenk", "NOUN", "balotyzman"),  # a compound
        ("cutx", "VERB", "cutr"),  # a form that is not listed, of a lemma that is
        (inflected.NEW[0] + "ek", "NOUN", inflected.NEW[0]),  # by rule, as without a dictionary
    ],
)
def test_a_word_that_the_corpus_lacks(model, word, tag, lemma):
    assert lemma_of(model, word, tag) == lemma


def test_the_rules_alone_would_be_wrong():
    model = tagger.train(CORPUS, preset="counts")
    assert [lemma_of(model, word) for word in ("mizek", "tulek")] == ["miz", "tul"]


def test_context_chooses_between_two_lemmas():
    # A word in -tek is one noun's singular or another's plural, and only its verb shows which.
    plurals = [sentence(stem + "tek", stem + "t") for stem in inflected.OLD[60:120]]
    stems = [*inflected.OLD[:120], "zo"]
    rows = [(stem + "tek", stem + ending, "NOUN") for stem in stems for ending in ("tek", "t")]
    model = tagger.train(corpus_with(*plurals), dictionary=rows, preset="counts")
    assert lemma_of(model, "zotek", number="Sing") == "zotek"
    assert lemma_of(model, "zotek", number="Plur") == "zot"


def test_a_typo_teaches_nothing_about_a_rightly_spelt_word(model):
    token = model.tag_tokens([row[0] for row in sentence("hynek", "")])[1]
    assert (token.lemma, token.feats) == ("hyn", "Number=Plur")
    assert lemma_of(model, "qqalek") == "qal"
    assert lemma_of(tagger.train(CORPUS, preset="counts"), "hynek") == "hyn"
    slip = inflected.corpus_of([sentence("mizek", "mirz", typo=True)])
    assert lemma_of(tagger.update(model, slip), "mizek") == "moz"


@pytest.mark.parametrize("word", ["…", "...", "—", "”", "1.000", "-----"])
@pytest.mark.parametrize("tag", ["PUNCT", "VERB"])
def test_a_mark_or_a_number_keeps_its_spelling(model, word, tag):
    assert lemma_of(model, word, tag) == word


def test_an_ordinal_or_a_unit_keeps_its_raised_sign(model):
    assert [lemma_of(model, word, "ADJ") for word in ("1º", "km²")] == ["1º", "km²"]


def test_a_mark_may_stand_for_a_word(model):
    assert lemma_of(model, "&", "CCONJ") == "und"


def test_a_particle_elsewhere_in_the_sentence_is_no_part_of_the_lemma():
    separated = [("kyryx", "opkyrar", "VERB", "VF", "Number=Sing"), ("op", "op", "DET", "D", "_")]
    model = tagger.train(corpus_with(separated), dictionary=ROWS, preset="counts")
    assert lemma_of(model, "kyryx", "VERB") == "kyrar"


def test_a_corpus_without_lemmas_gets_them_from_the_dictionary():
    stems = inflected.OLD
    rows = ROWS[:1] + [(stem + "ek", stem, "NOUN") for stem in stems]
    model = tagger.train(replace(CORPUS, columns=None), dictionary=rows, preset="counts")
    assert model.columns == ("lemma", "upos")
    new = inflected.NEW[0]
    words = ["Ta", "mizek", stems[0] + "ek", new + "ek"]
    tokens = model.tag_tokens(words, ["DET", "NOUN", "NOUN", "NOUN"])
    assert [token.lemma for token in tokens] == ["ta", "moz", stems[0], new]


def test_universal_tags_serve_a_model_of_the_other_column(tmp_path):
    path = tmp_path / "words.tsv.gz"
    path.write_bytes(gzip.compress(b"word\tlemma\tupos\nmizek\tmoz\tNOUN\n"))
    sentences = [s._replace(tags=c["xpos"]) for s, c in zip(CORPUS, CORPUS.columns, strict=True)]
    corpus = replace(CORPUS, sentences=sentences, tagset="xpos")
    model = tagger.train(corpus, dictionary=path, preset="counts")
    assert model.tag_tokens(["mizek"], ["NP"])[0].lemma == "moz"
    assert read_user_lexicon(path, model.parameters) == (
        {"mizek": ["NP", "NS"]},
        {"mizek": {"NP": "moz", "NS": "moz"}},
    )


def test_a_lexicon_fixes_a_lemma_at_once(model, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("word,lemma,upos\nmizek,muz,NOUN\nmizek,mizar,VERB\nopulek,opal,\n")
    steered = model.with_lexicon(*read_user_lexicon(path, model.parameters))
    assert [lemma_of(steered, "mizek", tag) for tag in ("NOUN", "VERB")] == ["muz", "mizar"]
    assert [lemma_of(steered, "opulek", tag) for tag in ("NOUN", "ADJ")] == ["opal", "opal"]
    assert lemma_of(model, "mizek") == "moz"


@pytest.mark.parametrize("word", ["mizek", "opulek"])  # the dictionary's, and a common one
def test_one_sentence_fixes_a_lemma_for_good(model, tmp_path, word):
    tagger.update(model, inflected.corpus_of([sentence(word, "xyz")])).save(tmp_path / "model")
    later = tagger.update(tagger.load(tmp_path / "model"), inflected.corpus(100, 5, inflected.NEW))
    for number in ("Sing", "Plur"):
        assert lemma_of(later, word, number=number) == "xyz"
    assert lemma_of(later, "tyzmenk") == "tyzman"


def test_an_update_may_bring_a_new_tag(model):
    updated = tagger.update(model, inflected.corpus_of([[("oho", "oho", "INTJ", "I", "_")]]))
    assert [lemma_of(updated, "mizek"), lemma_of(updated, "oho", "INTJ")] == ["moz", "oho"]


@pytest.mark.parametrize(
    ("name", "change", "problem"),
    [
        ("dictionary_rewrites", lambda a: a + 1000, "index out of range"),
        ("dictionary_rewrites", lambda a: a[1:], "has the wrong size"),
        ("dictionary_words", lambda a: a[:-1], "is not text"),
        ("dictionary_tags", lambda a: a[:, 1:], "has the wrong type or shape"),
        ("dictionary_tags", lambda a: a[:0], "index out of range"),
        ("rewrites", lambda a: a - 1, "index out of range"),
        ("feature_sets", lambda a: np.append(a, np.uint8([122, 0])), "has z, which needs a later"),
    ],
)
def test_damaged_arrays_are_refused(model, name, change, problem):
    arrays, name = arrays_of(model.parameters.morphology), f"morphology.{name}"
    with pytest.raises(TaggerError, match=problem):
        read_morphology(arrays | {name: change(arrays[name])}, len(model.tags))


def test_any_word_and_any_row_give_a_lemma():
    chance = random.Random(6)

    def odd_word():
        return "".join(chance.choices("aAekéİß🐐-'1", k=chance.choice([1, 2, 3, 6, 47, 49, 200])))

    rows = [(odd_word(), odd_word(), chance.choice(["NOUN", "VERB"])) for _ in range(2000)]
    model = tagger.train(CORPUS, dictionary=rows, preset="counts")
    words = [chance.choice(["", "xy", odd_word()]) + row[0] for row in rows]
    tokens = model.tag_tokens(words, chance.choices(model.tags, k=len(words)))
    assert all(token.lemma for token in tokens)
