"""Seeded random tests: where the input is cut changes nothing, and memory does not follow size."""

import io
import json
import os
import random
import tracemalloc
from contextlib import suppress

import pytest

from tagger import TaggerError
from tagger.files import blocks, decisions
from tagger.files.inputs import find_inputs
from tagger.files.shards import spooled_shards, unlabeled_shards
from tagger.files.stream import tag_to_stream
from tagger.files.tagging import FORMATS
from tagger.formats import decoding
from tests.formats.samples import as_conllu, as_table
from tests.formats.test_properties import mutated

PIPE, _ = os.pipe()
WORDS = ["the", "cat", "The", "dog.", "walked!", "e.g.", '"a', 'bird"', "café", "語", "🐐", "3.5"]


def random_text(rng, kind):
    if kind in ("tsv", "conllu"):
        sentences = [
            [(w, "NN") for w in rng.choices(WORDS, k=rng.randint(1, 3))] for _ in range(20)
        ]
        text = as_conllu(sentences) if kind == "conllu" else as_table(sentences=sentences)
        text = "word\ttag\n" * (kind == "tsv") + text
    else:
        text = "".join(
            "".join(word + rng.choice("   \n") for word in rng.choices(WORDS, k=rng.randint(0, 9)))
            + rng.choice(["\n\n", "\n \n", "\n\n\n"])
            for _ in range(20)
        )
    text = rng.choice(["", "\ufeff"]) + text[: len(text) - rng.randrange(3)]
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


@pytest.mark.parametrize("kind", ["text", "lines", "tokens", "tsv", "conllu"])
@pytest.mark.parametrize("seed", range(10))
def test_cuts_change_nothing(tagged, block_size, tmp_path, monkeypatch, kind, seed):
    rng = random.Random(seed)
    options = {"format": FORMATS[seed % 5], "encoding": rng.choice(["utf-8", "utf-16", "gb18030"])}
    content = random_text(rng, kind).encode(options["encoding"])
    (tmp_path / "a").write_bytes(content)
    whole = tagged(tmp_path / "a", kind, **options)
    assert "🐐".encode() in whole

    block_size(rng.randint(100, 200))
    monkeypatch.setattr(decoding, "CHUNK_BYTES", rng.randint(5, 60))
    assert tagged(tmp_path / "a", kind, **options) == whole
    monkeypatch.setattr(blocks, "_open", lambda _: Trickle(content, rng))
    assert tagged("-", kind, **options) == whole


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


@pytest.mark.parametrize("kind", ["tokens", "tsv"])
def test_windows_of_a_long_sentence_agree_with_the_whole(tagged, tmp_path, monkeypatch, kind):
    def posteriors():
        """Unlike the tags, these do not hang on how rounding breaks the toy model's ties."""
        out = tagged(tmp_path / "a", kind, format="jsonl", confidence=True, keep_tags=kind == "tsv")
        return {
            (number, token["start"], each["tag"]): each["confidence"]
            for number, line in enumerate(out.splitlines())
            for token in json.loads(line)["tokens"]
            for each in [token, *token["alternatives"]]
        }

    rng = random.Random(0)
    words = ["the", "cat", "wombat", "walks", "."]
    sentences = [rng.choices(words, k=n) for n in (0, 3, 250, 0, 50, 50, 1, 30, 30, 101, 0)]
    text = "".join(" ".join(sentence) + "\n" for sentence in sentences)
    if kind == "tsv":
        text = text.replace("\n", "\n\n").replace("cat ", "cat\tVBD\n").replace(" ", "\n")
    (tmp_path / "a").write_text(text)
    whole = posteriors()
    monkeypatch.setattr(decisions, "WINDOW_TOKENS", 50)
    monkeypatch.setattr(decisions, "OVERLAP_TOKENS", 20)
    assert posteriors() == pytest.approx(whole, abs=0.0015)


@pytest.mark.parametrize("kind", ["text", "tokens", "tsv", "conllu"])
def test_mutated_input_gives_output_or_our_error(tagged, tmp_path, kind):
    rng = random.Random(0)
    content = (as_conllu() if kind == "conllu" else as_table()).encode()
    results = 0
    for _ in range(200):
        (tmp_path / "a").write_bytes(mutated(content, rng))
        keep_tags = kind in ("tsv", "conllu") and rng.random() < 0.5
        with suppress(TaggerError):
            tagged(tmp_path / "a", kind, format=rng.choice(FORMATS), keep_tags=keep_tags)
            results += 1
    assert 0 < results < 200


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_memory_does_not_follow_the_length(toy, block_size, tmp_path, gap):
    def peak(sentences):
        (tmp_path / "a").write_text(f"The cat walked to the dog.{gap}" * sentences)
        inputs = find_inputs([str(tmp_path / "a")], kind=None, encoding="utf-8")
        with (tmp_path / "out").open("wb") as file:
            tracemalloc.start()
            tag_to_stream(toy, inputs, file)
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return peak

    block_size(10_000)
    peak(10)
    assert peak(40_000) < 1.2 * peak(8_000)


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
    assert not next(blocks.read_blocks(*find_inputs(["-"], kind=None, encoding="utf-8"))).is_last


def test_shards_leave_out_a_file_that_cannot_be_read_and_name_it_afterwards(toy, tmp_path):
    (tmp_path / "a.txt").write_text("the cat")
    (tmp_path / "b.pdf").write_text("%PDF-1.7")
    words = []
    with pytest.raises(TaggerError, match=r"b\.pdf"), unlabeled_shards([str(tmp_path)]) as shards:
        words += words_of(shards, toy)
    assert words == ["the", "cat"]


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
