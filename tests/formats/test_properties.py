"""Seeded random tests: what is written is read back, and no damage gives a foreign error."""

import csv
import json
import random
from contextlib import suppress
from unicodedata import normalize
from xml.etree import ElementTree

import numpy as np
import pytest

from tagger import TaggerError, train
from tagger.corpora.lexicon import read_user_lexicon
from tagger.formats.cells import as_strings
from tagger.formats.delimited import csv_cells
from tagger.formats.encodings import split_lines
from tagger.formats.format import ColumnChoice, Style
from tagger.formats.kinds import READERS, WRITERS
from tagger.formats.passage import Block, Tagged
from tagger.formats.text import Listed, Text
from tagger.text.packed import Chosen, pack
from tests.formats.samples import FILES, MORE_FILES, SENTENCES

PIECES = [
    *'""\'/\\#_[]()=,;|-+@&<>.1aé語🐐',
    "\u0301",
    "\u200d",
    "word",
    "<s>",
    "&lt;",
    "\\/",
    "1-2",
]
TAGS = ["NN", "DT", "PRP$", ",", "''", "#", "-LRB-", '"']
READ_BACK = ["slash", "underscore", "tsv", "csv", "conllu", "vertical"]


def random_sentences(rng, pieces=PIECES):
    def token():
        return normalize("NFC", "".join(rng.choices(pieces, k=rng.randint(1, 4)))), rng.choice(TAGS)

    return [[token() for _ in range(rng.randint(1, 6))] for _ in range(rng.randint(1, 4))]


def written(format_, sentences, *, confidence=False, source=Listed):
    """The text that this format gives for sentences of (word, tag)."""
    listed = [tuple(zip(*sentence, strict=True)) for sentence in sentences]
    passage = Listed("a").read(Block(json.dumps(listed)), None)
    ids = np.arange(len(passage.given_tags))
    sure = np.full(len(ids), 0.5) if confidence and format_ not in READ_BACK[:2] else None
    writer, style = WRITERS[format_], Style("a")
    block = writer.write(Tagged(passage, passage.given_tags, ids, "xpos", sure), style, source("a"))
    joiner = writer.joiner("")
    return block.header + (joiner.heading(style, block) + joiner.add(block) + joiner.end()).decode()


@pytest.mark.parametrize("format_", READ_BACK)
def test_any_words_come_back(format_):
    rng = random.Random(0)
    sentences = SENTENCES + [each for _ in range(1500) for each in random_sentences(rng)]
    text = written(format_, sentences, confidence=True)
    reader = READERS[format_](
        "a", written(format_, SENTENCES, confidence=True), ColumnChoice(tagset="xpos")
    )
    found = reader.parse(text.removeprefix(reader.header))
    assert [list(zip(s.words, s.tags, strict=True)) for s in found] == sentences


@pytest.mark.parametrize("format_", READ_BACK)
def test_output_is_recognised_as_a_corpus(read, format_):
    rng = random.Random(1)
    for _ in range(50):
        sentences = rng.sample(SENTENCES * 2 + random_sentences(rng)[:2], 9)
        text = written(format_, sentences, confidence=rng.random() < 0.5)
        assert read("output", text, tagset="xpos") == sentences


def test_no_character_breaks_a_row_or_a_column():
    rng = random.Random(2)
    pieces = [*PIECES, *"\t\n\r\v\x85\u2028 \x01"]
    sentences = [each for _ in range(300) for each in random_sentences(rng, pieces)]
    size = sum(map(len, sentences))
    for format_, width in ("tsv", 2), ("conllu", 10), ("vertical", 3):
        lines = written(format_, sentences).splitlines()
        assert [line.count("\t") + 1 for line in lines if "\t" in line] == [width] * size
    ElementTree.fromstring(written("vertical", sentences))
    assert [len(row) for row in csv.reader(split_lines(written("csv", sentences)))] == [6] * (
        size + 1
    )
    lines = written("slash", sentences, source=Text).splitlines()
    assert [len(line.split()) for line in lines] == list(map(len, sentences))
    records = map(json.loads, written("jsonl", sentences).splitlines())
    assert [[(t["text"], t["tag"]) for t in r["tokens"]] for r in records] == sentences


def test_slash_refuses_what_could_not_be_read_back():
    with pytest.raises(TaggerError, match=r"'12 000' holds a space.*--format tsv"):
        written("slash", [[("12 000", "CD")]])
    for format_, tag in ("slash", "N/A"), ("underscore", "N_A"):
        with pytest.raises(TaggerError, match=f"'{tag}'.*--format tsv"):
            WRITERS[format_].check(["NN", tag], False, ())


def mutated(content, rng):
    content = bytearray(content)
    marks = [b"\t", b"\n", b"\r", b" ", b'"', b"(", b")", b"/", b"#", b"_", b",", b"1-9", b"\n\n"]
    marks += ["²".encode(), "\ufeff".encode(), "\xa0".encode(), b"word\ttag\n", b"", b"", b""]
    for _ in range(rng.randint(1, 8)):
        start = rng.randrange(len(content) + 1)
        new = rng.randbytes(1) if rng.random() < 0.05 else rng.choice(marks)
        content[start : start + rng.choice([0, 0, 1, 3, 30, 500])] = new
    return bytes(content)


@pytest.mark.parametrize("name", FILES | MORE_FILES)
def test_a_mutated_corpus_gives_sentences_or_our_error(read, name):
    rng = random.Random(3)
    results = 0
    for _ in range(200):
        with suppress(TaggerError):
            sentences = read(
                rng.choice([name, "corpus"]), mutated((FILES | MORE_FILES)[name].encode(), rng)
            )
            assert all(s and all(word and tag != "" for word, tag in s) for s in sentences)
            results += 1
    assert 0 < results < 200


def test_a_mutated_lexicon_gives_entries_or_our_error(tmp_path):
    rng = random.Random(4)
    parameters = train([[("a", tag) for tag in TAGS]], smoothing="add-k").parameters
    results = 0
    for _ in range(200):
        (tmp_path / "a").write_bytes(mutated(b'word,tag\ncan NN DT\n"a b"\tNN\n, ,\n', rng))
        with suppress(TaggerError):
            entries = read_user_lexicon(tmp_path / "a", parameters).tags
            assert all(word and set(tags or ()) <= set(TAGS) for word, tags in entries.items())
            results += 1
    assert 0 < results < 200


@pytest.mark.parametrize("size", [0, 3, 200])
def test_a_column_of_few_values_is_written_like_any_other(size):
    column = Chosen(pack(PIECES), np.random.default_rng(0).integers(len(PIECES), size=size))
    assert as_strings(csv_cells(column)) == as_strings(csv_cells(list(column)))
