import errno
import os

import numba
import numpy as np
import pytest

import tagger
from tagger.api import bundled, model_path
from tagger.jit import cache
from tagger.jit.table_cache import cached_tables, optional_tables
from tagger.model.decode import Decoder
from tagger.modelfile import archive


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for module in ("cache", "table_cache"):
        monkeypatch.setattr(f"tagger.jit.{module}.folders", lambda: [tmp_path])
    return tmp_path


def tables():
    return {"odd": np.arange(3, dtype="u1"), "none": np.empty((0, 2)), "grid": np.eye(5), "n": 7}


def never():
    raise AssertionError("they were made again")


def test_tables_come_back_equal_aligned_and_of_the_same_type_to_kernels(folder):
    made, found = cached_tables("t", tables), cached_tables("t", never)
    np.testing.assert_equal(found, made)
    assert list(map(numba.typeof, found.values())) == list(map(numba.typeof, made.values()))
    assert found["grid"].ctypes.data % 64 == 0


def test_writing_to_a_table_changes_no_file(folder):
    cached_tables("t", tables)
    cached_tables("t", never)["grid"][:] = 9
    np.testing.assert_equal(cached_tables("t", never), tables())


@pytest.mark.parametrize("kept", [0, 20, -8, -200])
def test_a_file_that_is_cut_short_is_made_again(folder, kept):
    cached_tables("t", tables)
    [file] = folder.iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    np.testing.assert_equal(cached_tables("t", tables), tables())
    np.testing.assert_equal(cached_tables("t", never), tables())


def test_a_full_disk_leaves_nothing_behind(folder, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", fail)
    np.testing.assert_equal(cached_tables("t", tables), tables())
    assert not list(folder.iterdir())


def test_optional_tables_are_read_but_not_made_where_they_cannot_be_kept(folder, monkeypatch):
    optional_tables("t", tables)
    monkeypatch.setattr(os, "access", lambda *_: False)
    np.testing.assert_equal(optional_tables("t", never), tables())
    assert optional_tables("other", never) is None


def test_the_tables_of_another_release_are_deleted(folder):
    (folder / "0123-0.1-t.tables").touch()
    cached_tables("t", tables)
    assert [path.name for path in folder.iterdir()] == [f"{cache.release()}-t.tables"]


@pytest.mark.parametrize("name", ["en-penn", "en-upos"])
def test_a_bundled_model_from_the_cache_decodes_as_its_file_does(name, monkeypatch):
    model = bundled.BUNDLED[name]
    tagger.load(name).tag([])
    monkeypatch.setattr(archive, "read", never_read := lambda _: never())
    monkeypatch.setattr(bundled, "derive", never_read)
    parameters = bundled._unpacked.__wrapped__(model.path).with_tag_column(model.tag_column)
    cached = Decoder(parameters, derived=bundled._derived.__wrapped__(model.path))
    monkeypatch.undo()
    fresh = Decoder(archive.read(model.path).with_tag_column(model.tag_column))
    words = ["Glorping", "Wolves", "Circle", "The", "Barn", "They", "blurfed", "it", "up", "."]
    first, second = (each.decode(words, [5, 5], detail=1) for each in (cached, fresh))
    assert (first.tags, first.confidence.tolist()) == (second.tags, second.confidence.tolist())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_bundled_model_with_its_tables_tags_text_as_its_file_does(language):
    text = "The wolves weren't there. Wolves ate B12, O'Hara's figs. Волки ели её пирог в 9-м доме."
    models = tagger.load(language), tagger.load(model_path(language))
    first, second = (
        [(t.text, t.lemma, t.upos, t.feats) for each in model.tag_text(text) for t in each]
        for model in models
    )
    assert first == second


def test_a_users_own_model_is_not_copied_to_the_cache(toy, tmp_path, monkeypatch):
    monkeypatch.setattr("tagger.jit.table_cache.save", lambda *_: never())
    toy.save(tmp_path / "en.tagger")
    assert tagger.load(tmp_path / "en.tagger").tag_text("cat")[0][0].tag == "NN"
