import json
import pickle
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger.modelfile import archive
from tagger.system.errors import ModelFileError
from tests import language

SENTENCES = language.untagged(language.sentences(20, seed=5))


@pytest.fixture(scope="module")
def small():
    return tagger.train(language.sentences(60, seed=1), preset="fast")


@pytest.fixture
def saved(small, tmp_path):
    small.save(tmp_path / "small.tagger")
    return tmp_path / "small.tagger"


def rewrite(path, change):
    with np.load(path) as saved:
        arrays = dict(saved)
    metadata = json.loads(arrays["metadata"].tobytes())
    change(arrays, metadata)
    arrays["metadata"] = np.frombuffer(json.dumps(metadata).encode(), np.uint8)
    with path.open("wb") as file:
        np.savez(file, **arrays)


@pytest.mark.parametrize(
    "options", [{}, {"preset": "counts"}, {"smoothing": "add-k"}, {"smoothing": "none"}]
)
@pytest.mark.parametrize("method", [None, "anchored", "textbook"])
def test_a_model_comes_back_whole(tmp_path, options, method):
    model = tagger.train(language.sentences(150, seed=1), **options)
    if method:
        text = language.untagged(language.sentences(200, seed=2))
        model = tagger.refine(model, text, method=method)
    model.save(tmp_path / "model")
    loaded = tagger.load(tmp_path / "model")
    assert loaded.describe() == model.describe() | {"name": "model"}
    assert list(map(loaded.tag_tokens, SENTENCES)) == list(map(model.tag_tokens, SENTENCES))


def flip(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[: len(content) // 2], "is cut short"),
        (lambda content: b"", "is cut short"),
        (flip, "is damaged"),
        (lambda content: pickle.dumps({"tags": []}), "is a Python pickle"),
        (lambda content: b"the\tDT\n", "is not an hmm-tagger model"),
    ],
)
def test_each_kind_of_bad_file_has_its_own_error(saved, damage, message):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ModelFileError, match=f"small.tagger {message}"):
        tagger.load(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda arrays, _: arrays["lexicon.states"].put(0, 99), "index out of range"),
        (lambda arrays, _: arrays["lexicon.sizes"].put(1, 0), "index out of range"),
        (lambda arrays, _: arrays["transitions.pairs"].put(0, np.nan), "a bad value"),
        (lambda arrays, _: arrays.pop("guesser.bias"), "guesser.bias is missing"),
        (lambda arrays, _: arrays.update(extra=np.array([{}])), "pickled objects"),
        (lambda _, metadata: metadata.update(version=4), "version 4.*upgrade"),
        (lambda _, metadata: metadata["settings"]["pruning"].update(most=0), "most is out of"),
        (lambda _, metadata: metadata["guesser_features"].append("x"), "not know the feature 'x'"),
        (lambda _, metadata: metadata["columns"]["upos"].pop(), "wrong type or shape"),
    ],
)
def test_contents_are_checked_before_a_kernel_sees_them(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(ModelFileError, match=message):
        tagger.load(saved)


def test_arrays_in_fortran_order_are_read_right(saved, small):
    rewrite(
        saved, lambda arrays, _: arrays.update({k: np.asfortranarray(v) for k, v in arrays.items()})
    )
    assert tagger.load(saved).fingerprint == small.fingerprint


@pytest.mark.parametrize("step", [None, {}, {"text": [], "tokens": "x", "method": "", "steps": 1}])
def test_an_odd_history_is_one_clear_error(saved, step):
    rewrite(saved, lambda _, metadata: metadata["history"].update(refined=[step]))
    with pytest.raises(ModelFileError, match="bad history"):
        tagger.load(saved)


def test_a_model_replaces_no_other_kind_of_file(small, tmp_path):
    (path := tmp_path / "gold.tsv").write_text("cat\tNN\n")
    with pytest.raises(tagger.TaggerError, match="is not a model"):
        small.save(path)
    assert path.read_text() == "cat\tNN\n"
    small.save(path, overwrite=True)
    assert tagger.load(path).tags == small.tags


def test_a_file_past_the_size_limit_is_not_unpacked(saved, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    monkeypatch.setattr(archive, "_array", None)
    with pytest.raises(ModelFileError, match="past the limit"):
        tagger.load(saved)


def test_a_missing_file_names_the_bundled_models(tmp_path):
    with pytest.raises(ModelFileError, match=r"no such model file.*en-penn, en-upos"):
        tagger.load(tmp_path / "en")


def tables_in(value):
    if isinstance(value, dict) and value:
        yield value
        for each in value.values():
            yield from tables_in(each)


def mutate_contents(chance, arrays, metadata):
    odd = [None, -1, 0, 1e300, "x", [], {}, [None], [{}], True]
    if chance.random() < 0.4:
        holder = chance.choice(list(tables_in(metadata)))
        holder[chance.choice(sorted(holder))] = chance.choice(odd)
        return
    name = chance.choice(sorted(name for name, each in arrays.items() if each.size and each.ndim))
    array = arrays[name]
    match chance.randrange(5):
        case 0:
            arrays[name] = array[:-1]
        case 1:
            arrays[name] = array.astype(chance.choice(["i1", "f8", "U1", "?"]))
        case 2:
            array[chance.randrange(len(array))] = 0
        case 3:
            array[...] = chance.choice([0, 1])
        case 4:
            data = array.reshape(-1).view(np.uint8)
            data[chance.randrange(len(data))] = chance.randrange(256)


@pytest.mark.parametrize("seed", range(8))
def test_no_mutation_gives_anything_but_a_result_or_our_error(saved, seed, capsys):
    from tagger.cli import main

    chance, content, outcomes = random.Random(seed), saved.read_bytes(), set()
    for _ in range(60):
        if chance.random() < 0.3:
            place = chance.choice([chance.randrange(200), -chance.randrange(2, 1000)])
            saved.write_bytes(content[:place] + chance.randbytes(1) + content[place + 1 :])
        else:
            saved.write_bytes(content)
            rewrite(saved, lambda *contents: mutate_contents(chance, *contents))
        try:
            model = tagger.load(saved)
        except ModelFileError:
            outcomes.add("refused")
            continue
        tagged = model.tag_text(" ".join(SENTENCES[0] + SENTENCES[1]), confidence=True)
        assert all(token.tag in model.tags for sentence in tagged for token in sentence)
        assert main(["info", "-m", str(saved)]) == 0
        outcomes.add("tagged")
    assert outcomes == {"refused", "tagged"}


def test_models_made_from_one_keep_its_language_and_licence(small, tmp_path, capsys):
    from tagger.cli import main

    facts = {"language": "xx", "licence": "CC BY-SA 4.0", "patterns": {"thing": "NOUN+"}}
    model = tagger.Tagger(replace(small.parameters, **facts))
    tagger.update(tagger.refine(model, SENTENCES), language.sentences(3, 9)).save(tmp_path / "made")
    made = tagger.load(tmp_path / "made").parameters
    assert {name: getattr(made, name) for name in facts} == facts
    assert main(["info", "-m", str(tmp_path / "made")]) == 0
    assert re.search(r"^licence +CC BY-SA 4.0$", capsys.readouterr().out, re.MULTILINE)
