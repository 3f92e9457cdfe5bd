import codecs

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.system import replacing


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize("content", [b"the\tDT\n", b"PK\x03\x04 a Word file", b"\x80\x04pickle"])
def test_a_model_never_replaces_what_is_not_one(toy, path, content):
    path.write_bytes(content)
    with pytest.raises(TaggerError, match=r"not a model.*overwrite"):
        toy.save(path)
    assert path.read_bytes() == content
    toy.save(path, overwrite=True)
    assert tagger.load(path).tags == toy.tags


def test_anothers_numpy_archive_is_no_model(toy, tmp_path):
    np.savez(tmp_path / "mine.npz", metadata=np.arange(3))
    with pytest.raises(TaggerError, match="not a model"):
        toy.save(tmp_path / "mine.npz")


@pytest.mark.parametrize("size", [0, 500, None], ids=["empty", "cut short", "whole"])
def test_a_model_replaces_a_model(toy, path, size):
    toy.save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[:size])
    toy.save(path)
    assert path.read_bytes() == whole


def test_nothing_else_replaces_a_model(toy, path):
    toy.save(path)
    with pytest.raises(TaggerError, match="would be lost"):
        replacing.check_report_output(path)
    replacing.check_report_output(path, overwrite=True)


def test_a_page_replaces_only_one_with_our_mark(path):
    path.write_bytes(codecs.BOM_UTF8 + f"<!DOCTYPE html>{replacing.PAGE_MARK}".encode())
    replacing.check_report_output(path)
    with pytest.raises(TaggerError, match="not an earlier report"):
        replacing.check_report_output(path, begins=b"file,line,")
    path.write_text('<!DOCTYPE html><meta name="generator" content="Hugo"><title>hmm-tagger')
    with pytest.raises(TaggerError, match="not a page that hmm-tagger wrote"):
        replacing.check_report_output(path)


def test_a_page_from_before_the_mark_is_ours(path):
    path.write_bytes(b"""<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tagged text</title>""")
    assert replacing.is_our_page(path)


@pytest.mark.parametrize("check", [replacing.check_model_output, replacing.check_report_output])
def test_an_input_is_never_replaced_under_any_name(path, tmp_path, check):
    path.write_text("text")
    (tmp_path / "link").symlink_to(path)
    with pytest.raises(TaggerError, match="is an input"):
        check(tmp_path / "link", [None, "missing", path], overwrite=True)


def test_a_folders_result_is_replaced_only_if_it_is_ours_and_untouched(path):
    assert replacing.may_replace_result(path, None)
    path.write_text("the/DT")
    recorded = replacing.digest(path)
    assert replacing.may_replace_result(path, recorded)
    assert not replacing.may_replace_result(path, None)
    path.write_text("the/IN")
    assert not replacing.may_replace_result(path, recorded)
    assert replacing.may_replace_result(path, recorded, overwrite=True)
