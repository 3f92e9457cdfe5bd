import pytest

import tagger
from tagger import TaggerError
from tagger.cli import main
from tests import language
from tests.modelfile.test_released import RELEASED

FIRST, SECOND = language.sentences(400, seed=1), language.sentences(400, seed=2)
TEST = language.sentences(1500, seed=99)


def counts_of(model):
    lexicon, tags = model.parameters.lexicon, model.parameters.labels.state_tags
    entries = zip(lexicon.word_of, lexicon.states, lexicon.labeled, strict=True)
    return {(lexicon.words[word], tags[state]): count for word, state, count in entries}


def tags_of(model, sentence):
    return [tag for _, tag in model.tag([word for word, _ in sentence])]


@pytest.fixture(scope="module")
def updated(invented):
    return tagger.update(invented, SECOND)


def test_half_and_half_is_like_training_on_all(invented, updated):
    whole = tagger.train(FIRST + SECOND)
    assert counts_of(updated) == counts_of(whole)
    assert (updated.parameters.transitions.pairs == whole.parameters.transitions.pairs).all()
    before, after, best = (1 - language.accuracy(m, TEST) for m in (invented, updated, whole))
    assert after - best < (before - best) / 3


def test_a_textbook_model_becomes_exactly_that_of_all_the_sentences():
    parts = tagger.update(tagger.train(FIRST, smoothing="add-k"), SECOND).to_hmm()
    assert parts == tagger.train(FIRST + SECOND, smoothing="add-k").to_hmm()


def test_the_same_sentences_count_once(invented, updated, caplog):
    assert tagger.update(invented, SECOND + SECOND[:50]).vocabulary == updated.vocabulary
    assert tagger.update(updated, SECOND).fingerprint == updated.fingerprint
    assert "400 of the sentences came with these tags before" in caplog.text


def test_a_sentence_given_again_is_corrected(invented, tmp_path):
    wrong = [("un", "DET"), ("zzyzx", "VERB"), ("bada", "NOUM"), (".", "PUNCT")]
    right = [("un", "DET"), ("zzyzx", "ADJ"), ("bada", "NOUN"), (".", "PUNCT")]
    tagger.update(invented, [wrong]).save(tmp_path / "model")
    once = tagger.load(tmp_path / "model")
    assert tags_of(once, wrong) == [tag for _, tag in wrong]
    tagger.update(once, [right]).save(tmp_path / "model")
    twice = tagger.load(tmp_path / "model")
    assert tags_of(twice, right) == [tag for _, tag in right]
    assert counts_of(twice) == counts_of(tagger.update(invented, [right]))
    assert [step["replaced"] for step in twice.describe()["updated"]] == [0, 1]


def test_a_word_left_open_keeps_the_tag_that_it_was_given_before(invented):
    first, second = [("xa", "ADP"), ("xb", None)], [("xa", None), ("xb", "DET")]
    twice = tagger.update(tagger.update(invented, [first]), [second])
    assert counts_of(twice) == counts_of(invented) | {("xa", "ADP"): 1, ("xb", "DET"): 1}


def test_a_training_sentence_cannot_be_corrected_and_it_says_so(invented, caplog):
    changed = [(word, "ADV") for word, _ in FIRST[0]]
    assert counts_of(tagger.update(invented, [changed])) == counts_of(invented)
    assert "cannot correct those" in caplog.text


@pytest.mark.parametrize("tag", ["ADP", "ADV", "NAME"])
@pytest.mark.parametrize("uses", [0, 1, 4])
def test_one_correction_of_a_new_or_rare_word_sticks(invented, uses, tag):
    word = next(w for w in language.WORDS["NOUN"] if invented.vocabulary.get(w, 0) == uses)
    sentence = [
        ("un", None),
        (word, tag),
        (language.WORDS["VERB"][0], None),
        ("mi", None),
        (".", None),
    ]
    model = tagger.update(invented, [sentence])
    assert tags_of(model, sentence)[1] == tag
    assert tags_of(model, [("la", None), *sentence[1:3], ("mi", None), (".", None)])[1] == tag
    assert sum(model.vocabulary.values()) == sum(invented.vocabulary.values()) + 1
    assert language.accuracy(model, TEST[:300]) > language.accuracy(invented, TEST[:300]) - 0.01


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_model_can_be_updated(path, tmp_path):
    model = tagger.load(path)
    sentence = [(word, model.tags[-1]) for word in ("quux", "quuxes")]
    tagger.update(model, [sentence]).save(tmp_path / "new")
    new = tagger.load(tmp_path / "new")
    assert dict(new.vocabulary) == {**model.vocabulary, "quux": 1, "quuxes": 1}
    assert new.evidence("quux").prior[0][0] == model.tags[-1] or model.parameters.smoothing.add_k
    assert new.describe()["refined"] == model.describe()["refined"]


def test_what_cannot_be_learnt_from_is_refused(invented):
    with pytest.raises(TaggerError, match="no word has a tag"):
        tagger.update(invented, [[("la", None)]])
    with pytest.raises(TaggerError, match="another tagset"):
        tagger.update(invented, [[(word, tag.lower()) for word, tag in s] for s in SECOND[:20]])


def test_the_command_teaches_a_bundled_model_a_word_with_its_lemma(tmp_path, capsys):
    rows = ["We _ _ _", "zorped zorpe VERB VBD", "flumes flumen NOUN NNS", ". _ _ _"]
    cells = (f"{i} {row} _ _ _ _ _".replace(" ", "\t") for i, row in enumerate(rows, 1))
    (tmp_path / "fixed.conllu").write_text("\n".join(cells) + "\n")
    new = str(tmp_path / "new.tagger")
    assert main(["update", str(tmp_path / "fixed.conllu"), "-o", new]) == 0
    assert "learnt from 1 sentence" in capsys.readouterr().out
    tokens = tagger.load(new).tag_tokens(["They", "zorped", "two", "flumes", "."])
    assert [(token.tag, token.lemma) for token in tokens[1::2]] == [
        ("VBD", "zorpe"),
        ("NNS", "flumen"),
    ]
    assert main(["info", "-m", new]) == 0
    assert "with fixed.conllu (2 tagged tokens in 1 sentence)" in capsys.readouterr().out
    assert main(["update", str(tmp_path / "fixed.conllu"), "-m", new, "-o", new]) == 1
