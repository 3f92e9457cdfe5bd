"""Models that a release saved, with what that release made of a text. Never remake them.

Their corpora came from small invented grammars. A name starts with its format version.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import tagger

RELEASED = sorted(Path(__file__).with_name("released").glob("*.tagger"))


def assert_as_recorded(model, recorded):
    tagged = model.tag_text(recorded["text"], confidence=True)
    assert [" ".join(f"{t.text}/{t.tag}" for t in s) for s in tagged] == recorded["sentences"]
    confidence = [token.confidence for sentence in tagged for token in sentence]
    assert confidence == pytest.approx(recorded["confidence"], abs=0.01)
    for name, values in recorded.get("columns", {}).items():
        assert " ".join(getattr(token, name) for s in tagged for token in s) == values


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_model_opens_whole_and_can_be_saved_again(path, tmp_path):
    recorded = json.loads(path.with_suffix(".json").read_text("utf-8"))
    tagger.load(path).save(tmp_path / path.name)
    for model in map(tagger.load, [path, tmp_path / path.name]):
        assert model.describe().items() >= recorded["description"].items()
        assert_as_recorded(model, recorded)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_model_can_be_refined(path, tmp_path):
    recorded = json.loads(path.with_suffix(".json").read_text("utf-8"))
    model = tagger.load(path)
    text = [[token.text for token in sentence] for sentence in model.tag_text(recorded["text"])]
    tagger.refine(model, text).save(tmp_path / "refined")
    history = tagger.load(tmp_path / "refined").describe()["refined"]
    assert history[:-1] == recorded["description"]["refined"]
    assert history[-1]["tokens"] == sum(map(len, text))


@pytest.mark.parametrize("version", [2, 3])
def test_the_fixtures_of_a_version_use_all_of_it(version):
    used = {}
    for path in RELEASED[0].parent.glob(f"{version}-*.tagger"):
        with np.load(path) as arrays:
            metadata = json.loads(arrays["metadata"].tobytes())
            values = metadata | metadata["conventions"] | metadata["smoothing"]
            values |= {name: np.any(each) for name, each in arrays.items()}
        for name, value in values.items():
            name = name.removeprefix("segmenter.")  # which is a model within the model
            used[name] = used.get(name) or bool(value)
    assert len(used) > 60
    assert [name for name in used if not used[name]] == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("2-silver-corrected-refined-updated", "O", "N"),
        ("3-silver-dictionary-corrected-refined-updated", "ADV", "NOUN"),
    ],
)
def test_a_released_update_can_be_taken_back(name, old, new):
    path = RELEASED[0].with_name(f"{name}.tagger")
    earlier = json.loads(path.with_suffix(".json").read_text("utf-8"))["update"]
    model = tagger.load(path)
    later = [(word, new if tag == old else tag) for word, tag in earlier]
    corrected = tagger.update(model, [later])
    assert corrected.vocabulary == model.vocabulary
    assert [each.evidence("hoho").prior[0][0] for each in (model, corrected)] == [old, new]
