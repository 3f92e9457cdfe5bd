"""Which files of a folder are a corpus, and compressed ones."""

import bz2
import gzip
import lzma

import pytest

from tagger import TaggerError, read_corpus
from tests.formats.samples import FILES, SENTENCES, as_conllu, as_table


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files(read, refusal, suffix, module):
    content = module.compress(as_conllu().encode())
    assert read(f"a.conllu.{suffix}", content) == SENTENCES
    assert "not a whole" in refusal(f"a.conllu.{suffix}", content[:-20])
    assert "not a whole" in refusal(f"a.conllu.{suffix}", as_conllu())


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_every_stream_is_read_or_none(read, refusal, suffix, module):
    name, stream = f"a.conllu.{suffix}", module.compress(as_conllu().encode())
    for padding in 0, 4, 200_000:
        assert read(name, 2 * (stream + bytes(padding))) == 2 * SENTENCES
    for rest in b"?" + stream[1:], stream[:12] + b"????" + stream[16:], stream[:3]:
        assert "not a whole" in refusal(name, stream + rest)
    assert "not a whole" in refusal(name, b"")


def test_of_files_with_one_stem_only_the_best_format_is_read(tmp_path, caplog):
    (tmp_path / "raw").mkdir()
    for name, content in (FILES | {"raw/a": "The café opens.", "README": "Hi"}).items():
        (tmp_path / name).write_bytes(content.encode())
    (tmp_path / "a.conllu.gz").write_bytes(gzip.compress(as_conllu().encode()))
    assert {origin.file for origin in read_corpus(tmp_path).origins} == {str(tmp_path / "a.conllu")}
    for name in ("a.txt", "a.tsv", "a.mrg", "raw/a", "README", "a.conllu.gz"):
        assert name in caplog.text


def test_no_file_is_skipped_for_what_it_holds(tmp_path):
    for name in ("a.tsv", "a-copy.tsv", "license-plates.tsv"):
        (tmp_path / name).write_bytes(as_table().encode())
    assert len(read_corpus(tmp_path)) == 3 * len(SENTENCES)
    (tmp_path / "notes.txt").write_text("These were checked twice.")
    with pytest.raises(TaggerError, match=r"notes\.txt, line 1: no tags found"):
        read_corpus(tmp_path)
