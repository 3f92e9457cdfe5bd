"""Seeded random tests: where the input is cut changes nothing, and memory does not follow size."""

import csv
import gzip
import io
import json
import os
import random
import re
import tracemalloc
from contextlib import suppress

import pytest

from tagger import TaggerError, read_corpus
from tagger.files import blocks
from tagger.files.destinations import Stream
from tagger.files.inputs import Input, find_inputs
from tagger.files.shards import spooled_shards, unlabeled_shards
from tagger.files.tagging import tag_files
from tagger.formats import encodings
from tagger.formats.kinds import WRITERS
from tests.formats.samples import as_conllu, as_slash, as_table, as_vertical
from tests.formats.test_properties import mutated

PIPE, _ = os.pipe()
WORDS = ["the", "cat", "The", "dog.", "walked!", "e.g.", '"a', 'bird"', "café", "語", "🐐", "3.5"]


FORMATS = list(WRITERS)
KINDS = [
    "text",
    "lines",
    "tokens",
    "tsv",
    "conllu",
    "vertical",
    "slash",
    "csv",
    "jsonl",
    "records.tsv",
]


def random_text(rng, kind):
    def paragraph():
        return "".join(w + rng.choice("   \n") for w in rng.choices(WORDS, k=rng.randint(0, 9)))

    sentences = [[(w, "NN") for w in rng.choices(WORDS, k=rng.randint(1, 3))] for _ in range(20)]
    if kind == "jsonl":
        text = "".join(json.dumps({"id": n, "text": paragraph()}) + "\n" for n in range(20))
    elif kind in ("csv", "records.tsv"):
        rows = csv.writer(file := io.StringIO(), "excel" if kind == "csv" else "excel-tab")
        rows.writerows([["id", "text"], *([n, paragraph()] for n in range(20))])
        text = file.getvalue().replace("\r", "")
    elif kind in ("text", "lines", "tokens"):
        text = "".join(paragraph() + rng.choice(["\n\n", "\n \n", "\n\n\n"]) for _ in range(20))
    else:
        write = {"tsv": as_table, "conllu": as_conllu, "vertical": as_vertical, "slash": as_slash}
        text = "word\ttag\n" * (kind == "tsv") + write[kind](sentences=sentences)
    text = rng.choice(["", "\ufeff"]) + rng.choice([text, text.rstrip()])
    return text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))


class Trickle(io.BytesIO):
    """A pipe that gives a few bytes at a time."""

    def __init__(self, content, rng):
        super().__init__(content)
        self.rng = rng

    def read(self, size):
        return super().read(self.rng.randint(1, 30))

    def fileno(self):
        """Like a pipe on Windows, it claims to be seekable and only its descriptor tells."""
        return PIPE


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("format_", FORMATS)
def test_cuts_change_nothing(tagged, block_size, tmp_path, monkeypatch, kind, format_):
    def alike(output):
        """A page may break a run of blank lines into paragraphs at another place."""
        return re.sub(rb"</?p>|\s", b"", output) if format_ == "html" else output

    rng = random.Random(kind + format_)
    options = {"format": format_, "encoding": rng.choice(["utf-8", "utf-16", "gb18030"])}
    content = random_text(rng, kind).encode(options["encoding"])
    (tmp_path / "a").write_bytes(content)
    kind = kind.removeprefix("records.")
    monkeypatch.setattr(Input, "name", "a")
    monkeypatch.setattr(Input, "is_file", False)
    whole = tagged(tmp_path / "a", kind, **options)
    assert b"cat" in whole or b"dog" in whole

    block_size(rng.randint(100, 200))
    monkeypatch.setattr(encodings, "CHUNK_BYTES", rng.randint(5, 60))
    assert alike(tagged(tmp_path / "a", kind, **options)) == alike(whole)
    monkeypatch.setattr(blocks, "_open", lambda _: Trickle(content, rng))
    assert alike(tagged("-", kind, **options)) == alike(whole)


@pytest.mark.parametrize("seed", range(10))
def test_a_paragraph_longer_than_a_block_loses_nothing(
    tagged, block_size, tmp_path, monkeypatch, seed
):
    rng = random.Random(seed)
    words = [*WORDS, "x" * 150, "\n\n", "\n\n\n"]
    text = rng.choice([" ", "\n", ""]).join(rng.choices(words, [9] * len(WORDS) + [1] * 3, k=400))
    (tmp_path / "a").write_bytes(text.encode())
    block_size(100)
    output = tagged(tmp_path / "a", format="jsonl")
    tokens = [token for line in output.splitlines() for token in json.loads(line)["tokens"]]
    assert "".join(text[t["start"] : t["end"]] for t in tokens) == "".join(text.split())
    monkeypatch.setattr(blocks, "_open", lambda _: Trickle(text.encode(), rng))
    assert tagged("-", format="jsonl") == output


@pytest.mark.parametrize(
    "table",
    [
        as_table("{word}", gap=None) * 3,
        as_table('{quoted}\t""', gap='""\t""'),
        "sent_id\tword\n" + as_table("{sentence}\t{word}", gap=None),
    ],
)
def test_a_table_without_blank_lines_gains_none(tagged, block_size, tmp_path, table):
    def words():
        return [row.split(b"\t")[0] for row in tagged(tmp_path / "a.tsv").splitlines()]

    (tmp_path / "a.tsv").write_bytes(table.encode())
    whole = words()
    for size in range(121, 141):
        block_size(size)
        assert words() == whole


@pytest.mark.parametrize("kind", KINDS)
def test_mutated_input_gives_output_or_our_error(tagged, tmp_path, kind):
    rng = random.Random(0)
    content = random_text(rng, kind).encode()
    results = 0
    for _ in range(60):
        (tmp_path / "a").write_bytes(mutated(content, rng))
        options = {"keep_tags": kind in KINDS[3:7] and rng.random() < 0.5}
        options["least_sure"] = rng.choice([None, None, None, 2])
        with suppress(TaggerError):
            tagged(tmp_path / "a", kind.split(".")[-1], format=rng.choice(FORMATS), **options)
            results += 1
    assert results


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_memory_does_not_follow_the_length(toy, block_size, tmp_path, gap):
    def peak(sentences):
        (tmp_path / "a").write_text(f"The {'cat' * 60} walked.{gap}" * sentences)
        inputs = find_inputs([str(tmp_path / "a")], kind=None, encoding="utf-8")
        with (tmp_path / "out").open("wb") as file:
            tracemalloc.start()
            tag_files(toy, inputs, Stream(file))
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return peak

    block_size(50_000)
    peak(3000)  # The buffers of the model grow to fit a block.
    assert peak(50_000) < (tmp_path / "a").stat().st_size / 2


def words_of(shards, toy):
    batches = (batch for shard in shards for batch in shard.sentences(toy.tokenizer))
    return [word for batch in batches for word in batch.words]


def test_shards_of_a_pipe_can_be_read_again(toy, block_size, monkeypatch):
    block_size(100)
    monkeypatch.setattr(blocks, "_open", lambda _: Trickle(b"the cat\n" * 99, random.Random(0)))
    with unlabeled_shards(["-"], kind="tokens") as shards:
        assert words_of(shards, toy) == words_of(shards, toy) == ["the", "cat"] * 99


def test_a_pipe_that_claims_to_be_seekable_is_answered_at_once(monkeypatch):
    pipe = Trickle(b"the cat\n\n" * 99, random.Random(0))
    monkeypatch.setattr(blocks, "_open", lambda _: pipe)
    assert not next(blocks.read_blocks(*find_inputs(["-"]), None, eager=True)).block.is_last


def test_shards_leave_out_a_file_that_cannot_be_read_and_name_it_afterwards(toy, tmp_path):
    (tmp_path / "a.txt").write_text("the cat")
    (tmp_path / "b.pdf").write_text("%PDF-1.7")
    words = []
    with pytest.raises(TaggerError, match=r"b\.pdf"), unlabeled_shards([str(tmp_path)]) as shards:
        words += words_of(shards, toy)
    assert words == ["the", "cat"]


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "utf-16.csv"])
def test_shards_of_records_have_only_their_texts(toy, block_size, tmp_path, name):
    block_size(100)
    content = ("\ufeffid,note\r\n" + '7,"the\ncafé"\r\n' * 50).encode(
        "utf-16-be" if "16" in name else "utf-8"
    )
    (tmp_path / name).write_bytes(gzip.compress(content) if "gz" in name else content)
    with unlabeled_shards([str(tmp_path)], text_column="note") as shards:
        assert words_of(shards, toy) == ["the", "café"] * 50


def test_spooled_sentences_come_back_exactly(toy):
    words = ["12 000", "\n", "%PDF-", "\0"]
    with spooled_shards(iter([words, [], words])) as shards:
        assert words_of(shards, toy) == 2 * words


def test_a_file_that_shrinks_under_its_shards(toy, tmp_path):
    (tmp_path / "a").write_text("the cat")
    with unlabeled_shards([str(tmp_path / "a")]) as shards:
        (tmp_path / "a").write_text("the")
        with pytest.raises(TaggerError, match="changed while it was read"):
            words_of(shards, toy)


def test_shards_of_a_corpus_by_name(toy, nltk_corpora):
    with unlabeled_shards(["treebank:test"]) as shards:
        words = [word for sentence in read_corpus("treebank:test") for word in sentence.words]
        assert words_of(shards, toy) == words
