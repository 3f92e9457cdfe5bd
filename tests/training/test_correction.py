import random
import sys
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest

import tagger
from tagger.corpora.corpus import as_corpus
from tagger.model.correction import NO_CORRECTION
from tagger.model.settings import NEVER, Pruning
from tagger.modelfile.checks import check
from tagger.training.copies import with_copies
from tagger.training.counts import Tokens

# So many tags stand between "fish" and the mark that no sub-state can carry one to the other.
MIDDLE = [(f"{letter}word", letter.upper()) for letter in "abcdefgh"]


def sentence(chance):
    mark, tag = chance.choice([("?", "VERB"), (";", "NOUN")])
    return [("fish", tag), *chance.choices(MIDDLE, k=chance.randint(6, 9)), (mark, "MARK")]


def train(sentences, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys.modules[tagger.train.__module__], "LEAST_TOKENS", 1000)
        return tagger.train(sentences, **options)


@pytest.fixture(scope="module")
def model():
    chance = random.Random(0)
    return train([sentence(chance) for _ in range(1000)])


def accuracy_on_fish(model):
    chance = random.Random(1)
    gold = [sentence(chance) for _ in range(100)]
    tagged = model.tag_sents([word for word, _ in each] for each in gold)
    return np.mean([found[0] == right[0] for found, right in zip(tagged, gold, strict=True)])


def with_correction(model, correction):
    return replace(model, parameters=replace(model.parameters, correction=correction))


def test_the_correction_weighs_evidence_that_the_chain_cannot_carry(model):
    assert accuracy_on_fish(model) == 1
    assert accuracy_on_fish(with_correction(model, NO_CORRECTION)) < 0.8


def test_confidence_and_the_best_sequences_are_the_corrected_ones(model):
    words = ["fish", *[word for word, _ in MIDDLE], "?"]
    best = model.n_best(words, 50)
    first = model.tag_tokens(words)[0]
    assert best[0][0] == [tag for _, tag in model.tag(words)]
    assert first.tag == "VERB"
    assert first.confidence > 0.9
    assert sum(share for tags, share in best if tags[0] == "VERB") == pytest.approx(
        first.confidence, abs=1e-3
    )
    assert model.tag(words, ["NOUN", *[None] * 9])[0] == ("fish", "NOUN")


def test_the_correction_is_saved(model, tmp_path):
    model.save(tmp_path / "fish.tagger")
    assert accuracy_on_fish(tagger.load(tmp_path / "fish.tagger")) == 1


def test_weights_that_a_slot_could_run_past_are_refused(model):
    correction = model.parameters.correction
    for size, fault in ((-1, "correction weights"), (4, "correction.ranks")):
        damaged = replace(correction, weights=correction.weights[:size])
        with pytest.raises(tagger.TaggerError, match=fault):
            check(with_correction(model, damaged).parameters)


def test_a_small_corpus_gets_no_correction():
    chance = random.Random(0)
    assert tagger.train([sentence(chance) for _ in range(30)]).describe()["correction_weights"] == 0


@pytest.mark.parametrize("preset", ["fast", "accurate"])
@pytest.mark.parametrize(
    ("tags", "takes_short_cuts"),
    [(["N", "V"], True), (["B-NP", "I-NP", "O"], False), ([f"T{n}" for n in range(100)], False)],
)
def test_spans_and_large_tagsets_get_no_short_cuts(preset, tags, takes_short_cuts):
    chance = random.Random(0)
    corpus = [[(tag.lower(), tag) for tag in chance.choices(tags, k=10)] for _ in range(110)]
    settings = train(corpus, preset=preset).parameters.settings
    assert (settings.pruning != Pruning()) == takes_short_cuts
    assert (settings.well_known != NEVER) == takes_short_cuts


def test_a_corpus_of_one_long_partly_tagged_sentence_is_corrected_too():
    chance = random.Random(0)
    tokens = [token for _ in range(400) for token in sentence(chance)]
    tokens[2500:] = [(word, None) for word, _ in tokens[2500:]]
    model = train([tokens])
    assert model.describe()["correction_weights"] > 0
    assert model.describe()["sentences"] == 1
    assert model.tag(["aword", "bword"]) == MIDDLE[:2]


def update(model, sentences):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tagger.training.update.correction.LEAST_TOKENS", 1000)
        return tagger.update(model, sentences)


@pytest.mark.parametrize(("preset", "is_corrected"), [("accurate", True), ("fast", False)])
def test_a_large_update_starts_a_correction(preset, is_corrected):
    chance = random.Random(2)
    small = tagger.train([sentence(chance) for _ in range(30)], preset=preset)
    updated = update(small, [sentence(chance) for _ in range(300)])
    assert (accuracy_on_fish(updated) == 1) == is_corrected


def test_a_large_update_teaches_the_correction_new_tags_and_keeps_the_old(model, tmp_path):
    def duck():
        mark, tag = chance.choice([("?", "DIVE"), (";", "BIRD")])
        middle = [(word, chance.choice([tag, tag, None])) for word, tag in sentence(chance)[1:-1]]
        return [("duck", tag), *middle, (mark, "MARK")]

    chance = random.Random(3)
    update(model, [duck() for _ in range(300)]).save(tmp_path / "duck.tagger")
    updated, gold = tagger.load(tmp_path / "duck.tagger"), [duck() for _ in range(50)]
    assert [updated.tag([word for word, _ in each])[0] for each in gold] == [g[0] for g in gold]
    assert accuracy_on_fish(updated) == 1


def test_a_small_update_leaves_the_correction_alone(model):
    updated = update(model, [[("fish", "VERB"), ("now", "A")]])
    assert updated.parameters.correction is model.parameters.correction


def test_copies_change_only_the_casing_and_the_final_stop():
    original = [("The", "D"), ("engine", "N"), ("ran", "V"), (".", "P")]
    tokens = with_copies(Tokens.of(as_corpus([original] * 200)), 1, np.random.default_rng(0))
    words = np.split(np.array(tokens.keys)[tokens.words], tokens.lengths.cumsum()[:-1])
    texts = [" ".join(each) for each in words]
    casings = [
        "The engine ran",
        "the engine ran",
        "THE ENGINE RAN",
        "The Engine Ran",
        "The Engine ran",
    ]
    assert set(texts) == {text + stop for text in casings for stop in ("", " .")}
    assert texts.count("The engine ran .") == 200
    tags = "".join(tokens.labels.state_tags[state] for state in tokens.states)
    assert tags.replace("P", "") == "DNV" * 400


def test_a_saved_model_keeps_its_own_features(tmp_path, monkeypatch):
    monkeypatch.setattr(sys.modules[tagger.train.__module__], "OF_WORDS", ("word last_mark",))
    chance = random.Random(0)
    train([sentence(chance) for _ in range(300)]).save(tmp_path / "fish.tagger")
    monkeypatch.undo()
    loaded = tagger.load(tmp_path / "fish.tagger")
    assert list(loaded.parameters.correction.features) == ["word last_mark"]
    assert accuracy_on_fish(loaded) == 1


@pytest.mark.parametrize("feature", ["rhyme", "word[-4]", "word word word word word"])
def test_a_feature_that_this_release_lacks_is_refused(model, feature):
    unknown = replace(model.parameters.correction, features=["word", feature])
    with pytest.raises(tagger.TaggerError, match="does not know the feature"):
        check(with_correction(model, unknown).parameters)


def test_the_decoder_keeps_its_settings_however_the_counts_grow(model, tmp_path):
    chance = random.Random(4)
    text = [[word for word, _ in sentence(chance)] for _ in range(50)]
    tagger.refine(model, text, method="textbook", steps=1).save(tmp_path / "refined.tagger")
    refined = tagger.load(tmp_path / "refined.tagger")
    assert refined.parameters.transitions.pairs.sum() > 10**7
    for each in (refined, tagger.update(refined, [sentence(chance)])):
        assert each.parameters.settings == model.parameters.settings


def test_the_forms_of_be_have_and_do_in_brown_are_verbs():
    verbs = ["BE", "BEDZ*", "BEZ-HL", "DO", "DOD*", "HV", "HVG", "MD", "PPS+BEZ", "VBD"]
    tags = [*verbs, "AT", "DT", "DOLLAR", "NN"]
    chance = random.Random(0)
    parameters = train(
        [[("a", tag) for tag in chance.sample(tags, 10)] for _ in range(110)]
    ).parameters
    assert list(compress(parameters.labels.state_tags, parameters.correction.verbs)) == verbs
