import random
from functools import partial

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.corpora.corpus import as_corpus
from tagger.corpora.held_out import set_aside
from tagger.files.shards import spooled_shards
from tagger.files.workers import LocalWorkers
from tagger.text.privacy import storable_words
from tagger.training.refine import census, methods
from tagger.training.refine.steps import Step, refine_shards
from tagger.training.refine.trial import train_and_refine
from tests import language

TEXT = language.untagged(language.sentences(6000, seed=2))
DEV, TEST = as_corpus(language.sentences(500, seed=3)), language.sentences(2000, seed=99)


def refinement(model, text, dev=None, **options):
    with spooled_shards(text) as shards:
        return refine_shards(model, shards, dev, LocalWorkers(), **options)


def errors(model):
    return 1 - language.accuracy(model, TEST)


@pytest.fixture(scope="module")
def refined(invented):
    return tagger.refine(invented, iter(TEXT))


def test_one_sentence_does_not_undo_the_labels(toy):
    for sentence in ("a bird jumped .", "a cat jumped ."):
        better = tagger.refine(toy, [sentence.split()])
        assert [tag for _, tag in better.tag(["the", "cat", "sleeps", "."])] == [
            "DT",
            "NN",
            "VBZ",
            ".",
        ]


@pytest.mark.parametrize("preset", ["counts", "fast", "accurate"])
def test_unlabelled_text_removes_errors(preset):
    model = tagger.train(language.sentences(400, seed=1), preset=preset)
    before = model.fingerprint
    assert errors(tagger.refine(model, TEXT)) < 0.6 * errors(model)
    assert tagger.Tagger(model.parameters).fingerprint == before


def test_a_refined_model_keeps_its_labelled_counts_and_tells_what_it_met(invented, refined):
    assert refined.vocabulary == invented.vocabulary
    (record,) = refined.describe()["refined"]
    assert (record["method"], record["tokens"]) == ("anchored", sum(map(len, TEXT)))
    assert refined.has_seen([TEXT[0], ["never", "met"]]).unlabeled.tolist() == [True, False]
    new = min(storable_words(TEXT) - set(invented.vocabulary))
    assert refined.evidence(new).source == "unlabelled text"


def test_a_saved_refined_model_can_be_refined_again(invented, refined, tmp_path):
    refined.save(tmp_path / "once")
    more = language.untagged(language.sentences(500, seed=4))
    twice = tagger.refine(tagger.load(tmp_path / "once"), more)
    assert len(twice.describe()["refined"]) == 2
    assert errors(twice) <= errors(refined) + 0.001 < errors(invented)


def test_the_best_step_on_held_out_data_is_kept(invented):
    model, steps, kept, _ = refinement(invented, TEXT, DEV)
    accuracies = [step.accuracy for step in steps]
    assert kept == np.argmax(accuracies) > 0
    assert tagger.evaluate(model, DEV).accuracy == accuracies[kept]


def test_the_starting_model_is_kept_if_no_step_beats_it(invented):
    its_own_tags = as_corpus(invented.tag_sents(language.untagged(TEST)))
    model, steps, kept, _ = refinement(invented, TEXT, its_own_tags)
    assert (kept, steps[0].accuracy) == (0, 1)
    assert steps[-1].accuracy < 1
    assert tagger.evaluate(model, its_own_tags).accuracy == 1


def test_every_textbook_step_raises_the_likelihood(invented):
    steps = refinement(invented, TEXT[:1000], method="textbook", steps=6).steps
    assert len(steps) == 7
    assert (np.diff([step.log_likelihood for step in steps]) > 0).all()


def test_the_textbook_step_is_the_general_hmms():
    chance = random.Random(0)
    corpus = [[(chance.choice("abc"), chance.choice("XY")) for _ in range(3)] for _ in range(9)]
    text = [chance.choices("abc", k=chance.randint(1, 5)) for _ in range(20)]
    model = tagger.train(corpus, smoothing="add-k")

    def dense(model):
        lexicon, pairs = model.parameters.lexicon, model.decoder.tables.first.between
        b = np.ones((3, 5))  # X, Y and the end; a, b, c, any other word and the end
        b[lexicon.states, lexicon.word_of] += lexicon.labeled + lexicon.expected
        b[:, 4], b[2] = 0, np.eye(5)[4]
        a = pairs / pairs.sum(axis=1, keepdims=True, dtype=float)
        return tagger.HMM(a[2], a, b / b.sum(axis=1, keepdims=True), symbols=list("abc?#"))

    expected = dense(model).baum_welch([[*words, "#"] for words in text], iterations=1).model
    found = dense(tagger.refine(model, text, method="textbook", steps=1))
    np.testing.assert_allclose(found.start, expected.start, atol=1e-4)
    np.testing.assert_allclose(found.transitions[:2], expected.transitions[:2], atol=1e-4)
    np.testing.assert_allclose(found.emissions, expected.emissions, atol=1e-4)


def shuffled(sentences):
    chance = random.Random(0)
    return [chance.sample(words, len(words)) for words in sentences]


@pytest.mark.parametrize(
    "text",
    [
        shuffled(TEXT[:900]),
        [[word.upper() for word in words] for words in TEXT[:900]],
        [[word[::-1] + "q" for word in words] for words in TEXT[:900]],
        [[word] for words in TEXT[:900] for word in words],
        language.untagged(language.sentences(400, seed=1)),
    ],
    ids=["shuffled", "capitals", "another language", "word list", "training text"],
)
def test_nothing_is_learnt_from_unfit_text(invented, text, caplog):
    model, _, kept, _ = refinement(invented, text)
    assert kept == 0
    assert model.parameters.lexicon is invented.parameters.lexicon
    assert "only 0 tokens of the text are fit" in caplog.text


@pytest.mark.parametrize("method", ["anchored", "textbook"])
@pytest.mark.parametrize("word", ['"', "", "z" * 100])
def test_text_with_no_word_that_could_be_stored(invented, method, word):
    model = tagger.refine(invented, [[word]], method=method, steps=1)
    assert model.parameters.lexicon.words == invented.parameters.lexicon.words


@pytest.mark.parametrize("method", ["anchored", "textbook"])
def test_no_secret_of_the_text_is_stored(invented, method, monkeypatch):
    monkeypatch.setattr("tagger.files.shards.SHARD_BLOCKS", 0)
    monkeypatch.setattr("tagger.files.blocks.BLOCK_CHARACTERS", 5000)
    text = [list(words) for words in TEXT[:400]]
    text[3][1] = "swordfish"  # Its sentence comes again, as in a copied file.
    text.append(text[3])
    for number, word in enumerate(["4111111111111111", "ann@example.org", "zorbly"]):
        for words in text[10 + number :: 150]:
            words[1] = word
    stored = tagger.refine(invented, text, method=method, steps=2).parameters.lexicon.words
    assert "zorbly" in stored
    assert not {"swordfish", "4111111111111111", "ann@example.org"} & set(stored)


def test_no_hash_of_a_sentence_depends_on_a_secret_in_it(invented):
    texts = [[*TEXT[:99], [*TEXT[99], pin]] for pin in ("4821", "9035")]
    one, other = (tagger.refine(invented, text, steps=1) for text in texts)
    np.testing.assert_array_equal(one.parameters.met.unlabeled, other.parameters.met.unlabeled)
    assert one.has_seen(texts[0]).unlabeled.all()


def test_good_text_is_found_among_bad(invented):
    mixed = [*shuffled(TEXT), *TEXT, *[TEXT[0]] * 5000]
    assert errors(tagger.refine(invented, mixed)) < 0.6 * errors(invented)


def test_a_repeated_line_counts_once_in_a_batch(invented):
    once, often = (tagger.refine(invented, [TEXT[0]] * n).parameters for n in (1, 1000))
    np.testing.assert_allclose(often.transitions.pairs, once.transitions.pairs)
    assert once.transitions.pairs.sum() > invented.parameters.transitions.pairs.sum()


def test_the_statistics_of_shards_add_up(invented, monkeypatch):
    def counts():
        return tagger.refine(invented, TEXT, method="textbook", steps=1).parameters

    whole = counts()
    monkeypatch.setattr("tagger.files.blocks.BLOCK_CHARACTERS", 20_000)
    monkeypatch.setattr("tagger.files.shards.SHARD_BLOCKS", 1)
    with spooled_shards(TEXT) as shards:
        assert len(shards) > 10
    parts = counts()
    np.testing.assert_allclose(parts.lexicon.expected, whole.lexicon.expected, rtol=1e-3)
    np.testing.assert_allclose(parts.transitions.pairs, whole.transitions.pairs, rtol=1e-6)


def test_the_vocabulary_is_capped_at_the_commonest_new_words(invented, monkeypatch):
    monkeypatch.setattr(census, "MOST_NEW_WORDS", 20)
    model = tagger.refine(invented, TEXT)
    words, uses = np.unique([word for words in TEXT for word in words], return_counts=True)
    new = {w: n for w, n in zip(words, uses, strict=True) if w not in invented.vocabulary}
    added = set(model.parameters.lexicon.words) & set(new)
    assert sorted(map(new.get, added)) == sorted(new.values())[-20:]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ([[], []], {}, "text is empty"),
        (["la bada ."], {}, "a list of words"),
        (TEXT[:9], {"method": "em"}, "anchored, textbook"),
        (TEXT[:9], {"steps": 4}, "has 1 to 3"),
        (TEXT[:9], {"dev": [[("the", "DT")]]}, "another tagset"),
        (TEXT[:9], {"dev": []}, "no tagged words"),
        (TEXT[:9], {"dev": language.sentences(99, seed=1)}, "in the model's training data"),
    ],
)
def test_bad_requests_are_refused(invented, text, options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.refine(invented, text, **options)


def test_sentences_set_aside_are_a_tenth_and_have_no_twin_in_the_rest():
    sentences = language.sentences(900, seed=1)
    rest, aside = set_aside(as_corpus(sentences + sentences[:100][::-1]))
    assert len(rest) + len(aside) == 1000
    assert 70 <= len(aside) <= 90
    assert not {tuple(s.words) for s in rest} & {tuple(s.words) for s in aside}


def test_training_with_text_is_scored_on_a_tenth_and_then_uses_every_label(invented):
    corpus = as_corpus(language.sentences(400, seed=1))
    with spooled_shards(TEXT) as shards:
        model, steps, kept, _ = train_and_refine(tagger.train, corpus, shards, None, LocalWorkers())
    assert steps[kept].accuracy > steps[0].accuracy
    assert model.vocabulary == invented.vocabulary
    assert model.describe()["refined"][0]["steps"] == kept
    assert errors(model) < errors(invented)


def test_the_steps_of_the_trial_are_the_steps_of_the_model(monkeypatch):
    """With all the labels, the text adds too few words to call for the last step."""
    corpus, refits = as_corpus(language.sentences(400, seed=1)), []

    def train(labeled):
        monkeypatch.setattr(methods, "_MUCH_GROWTH", 99 if len(labeled) == len(corpus) else 0)
        return tagger.train(labeled, preset="counts")

    def refit(*arguments, refit=methods.refit_guesser):
        refits.append(refit(*arguments))
        return refits[-1]

    rising = iter(range(99))
    monkeypatch.setattr(methods, "refit_guesser", refit)
    monkeypatch.setattr(
        "tagger.training.refine.steps._score",
        lambda name, model, dev, _: Step(name, 0, dev and next(rising)),
    )
    with spooled_shards(TEXT[:500]) as shards:
        model, _, kept, _ = train_and_refine(train, corpus, shards, None, LocalWorkers())
    assert kept == model.describe()["refined"][0]["steps"] == 3
    assert model.parameters.guesser is refits[1]


def test_a_trial_whose_text_was_its_own_tenth_claims_no_gain():
    corpus = as_corpus(language.sentences(400, seed=1))
    with spooled_shards(sentence.words for sentence in corpus) as shards:
        train = partial(tagger.train, preset="counts")
        model, _, kept, _ = train_and_refine(train, corpus, shards, None, LocalWorkers())
    assert kept == 0
    assert not model.describe()["unlabeled_words"]


def test_untagged_text_shows_which_words_are_abbreviations(invented):
    text = language.untagged(language.sentences(600, seed=7))
    text = [
        [*words[:2], "zq", ".", *words[2:]] if i % 8 == 0 else words for i, words in enumerate(text)
    ]
    before, after = (
        [token.text for sentence in model.tag_text("La zq. Mi la.") for token in sentence]
        for model in (invented, tagger.refine(invented, text))
    )
    assert (before[1], after[1]) == ("zq", "zq.")
