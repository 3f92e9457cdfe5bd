import pytest

import tagger
from tagger.evaluation.explanation import explain
from tagger.evaluation.tables import table
from tagger.pages.labels import probability


def test_posteriors_are_the_sums_of_the_paths_through_them(counts):
    [sentence] = explain(counts, "Zorbs water blicks", n_best=100_000)
    assert len(sentence.paths) > 3
    assert sentence.paths[0][0] == [word.tag for word in sentence.words]
    for i, word in enumerate(sentence.words):
        for tag, posterior in word.posteriors:
            through = sum(p for tags, p in sentence.paths if tags[i] == tag)
            assert posterior == pytest.approx(through, abs=1e-4)


def test_the_tags_are_those_of_tagging():
    model, text = tagger.load(), "“They can’t fish,” she said. Time flies.\n\nDOG BITES MAN"
    explained = [[(word.text, word.tag) for word in s.words] for s in explain(model, text)]
    assert explained == [[token[:2] for token in sentence] for sentence in model.tag_text(text)]


def test_each_kind_of_evidence_is_named(toy):
    [sentence] = explain(toy.with_lexicon({"purrs": "VBZ"}), "the Cat wombat purrs")
    evidence = [word.evidence for word in sentence.words]
    assert evidence == ["counts (2×)", "another casing", "spelling", "your lexicon"]
    assert sentence.words[3].posteriors == (("VBZ", pytest.approx(1)),)


def test_a_word_met_in_refinement_says_so(toy):
    text = [["the", "wombat", "sleeps"], ["a", "wombat", "jumped"]]
    [sentence] = explain(tagger.refine(toy, text, method="textbook", steps=1), "the wombat")
    assert sentence.words[1].evidence == "unlabelled text"


def test_a_headline_shows_the_evidence_that_the_model_used(toy):
    [plain] = explain(toy, "the cat sleeps")
    # The lexicon is matched against the word as written, so "cat" has no say here.
    [headline] = explain(toy.with_lexicon({"cat": "DT", "SLEEPS": "VBD"}), "THE CAT SLEEPS")
    assert headline.words[1].prior == plain.words[1].prior
    assert [word.evidence for word in headline.words[1:]] == ["another casing (1×)", "your lexicon"]


def test_what_has_no_casing_keeps_its_own_evidence_in_a_headline(toy):
    [headline] = explain(toy, "THE CAT WALKED 25 .")
    assert [word.source for word in headline.words[2:]] == ["another casing", "spelling", "counts"]


def test_lemmas_and_features_follow_the_paths(pets, toy):
    [sentence] = explain(pets, "The cats slept.")
    rows = [row.split() for row in sentence.to_text().split("\n\n")[2].splitlines()]
    assert rows[0] == ["word", "lemma", "UPOS", "XPOS", "features"]
    assert rows[3] == ["slept", "sleep", "VERB", "VBD", "Tense=Past"]
    assert "lemma" not in explain(toy, "the cat")[0].to_text()


def test_rounding_never_shows_a_possible_tag_as_impossible():
    assert list(map(probability, [1e-9, 0.0123, 0.9994, 1])) == ["<0.1%", "1.2%", "99.9%", "100%"]


def test_columns_line_up_with_wide_letters_and_combining_accents():
    rows = [["字字", "1"], ["e\u0301", "22"]]
    assert table(rows).splitlines() == ["字字   1", "e\u0301     22"]
