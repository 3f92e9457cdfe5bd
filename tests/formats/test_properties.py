"""Seeded random tests: what is written is read back, and no damage gives a foreign error."""

import json
import random
from contextlib import suppress

import pytest

from tagger import TaggerError
from tagger.corpora.lexicon import read_lexicon
from tagger.formats import writers
from tagger.formats.conllu import read_conllu
from tagger.formats.decoding import split_lines
from tagger.formats.slash import read_slash
from tagger.formats.table import Layout, read_table
from tagger.text.sentences import Sentences
from tests.formats.samples import FILES, SENTENCES

PIECES = [*'""\'/\\#_[]()=,;|-.1aé語🐐', "\u0301", "\u200d", "word", "<script>", "\\/", "1-2"]
TAGS = ["NN", "DT", "PRP$", ",", "''", "#", "-LRB-", '"']


def random_sentences(rng, pieces=PIECES):
    def token():
        return "".join(rng.choices(pieces, k=rng.randint(1, 4))), rng.choice(TAGS)

    return [[token() for _ in range(rng.randint(1, 6))] for _ in range(rng.randint(1, 4))]


def columns(sentences):
    words, tags = zip(*(pair for sentence in sentences for pair in sentence), strict=True)
    places = range(len(words))
    return Sentences(words, words, places, places, list(map(len, sentences))), tags


def conllu(sentences, tags, confidence):
    text = writers.conllu(sentences, tags, confidence, tagset="xpos", text=None)
    return text.replace(writers.SENTENCE_NUMBER, "1")


ROUND_TRIPS = {
    "slash": (lambda *given: writers.slash(*given[:2]), read_slash),
    "tsv": (writers.tsv, lambda lines, name: read_table(lines, name, Layout())),
    "conllu": (conllu, lambda lines, name: read_conllu(lines, name, "xpos")),
}


@pytest.mark.parametrize("format_", ROUND_TRIPS)
def test_any_words_come_back(format_):
    write, read = ROUND_TRIPS[format_]
    rng = random.Random(0)
    for _ in range(2000):
        sentences = random_sentences(rng)
        batch, tags = columns(sentences)
        text = write(batch, tags, rng.choice([None, [0.5] * len(tags)]))
        found = read(split_lines(text), "output")
        assert [list(zip(s.words, s.tags, strict=True)) for s in found] == sentences


@pytest.mark.parametrize("format_", ROUND_TRIPS)
def test_output_is_recognised_as_a_corpus(read, format_):
    rng = random.Random(1)
    for _ in range(100):
        sentences = rng.sample(SENTENCES * 2 + random_sentences(rng)[:2], 9)
        batch, tags = columns(sentences)
        text = ROUND_TRIPS[format_][0](batch, tags, rng.choice([None, [0.5] * len(tags)]))
        assert read("output", text, tagset="xpos") == sentences


def test_no_character_breaks_a_row_or_a_column():
    rng = random.Random(2)
    for _ in range(300):
        sentences = random_sentences(rng, [*PIECES, *"\t\n\r\v\x85\u2028"])
        batch, tags = columns(sentences)
        for write, width in (writers.tsv, 2), (conllu, 10):
            lines = write(batch, tags, None).splitlines()
            rows = [line for line in lines if line and not line.startswith(("# s", "# t"))]
            assert [len(row.split("\t")) for row in rows] == [width] * len(tags)
        records = map(json.loads, writers.jsonl(batch, tags).splitlines())
        assert [[(t["text"], t["tag"]) for t in r["tokens"]] for r in records] == sentences


def test_slash_refuses_what_could_not_be_read_back():
    with pytest.raises(TaggerError, match=r"'12 000' holds a space.*--format tsv"):
        writers.slash(*columns([[("12 000", "CD")]]))
    with pytest.raises(TaggerError, match=r"'N/A'.*--format tsv"):
        writers.refuse_unfit_for_slash(["NN", "N/A"])


def mutated(content, rng):
    content = bytearray(content)
    marks = [b"\t", b"\n", b"\r", b" ", b'"', b"(", b")", b"/", b"#", b"_", b",", b"1-9", b"\n\n"]
    marks += ["²".encode(), "\ufeff".encode(), "\xa0".encode(), b"word\ttag\n", b"", b"", b""]
    for _ in range(rng.randint(1, 8)):
        start = rng.randrange(len(content) + 1)
        new = rng.randbytes(1) if rng.random() < 0.05 else rng.choice(marks)
        content[start : start + rng.choice([0, 0, 1, 3, 30, 500])] = new
    return bytes(content)


@pytest.mark.parametrize("name", FILES)
def test_a_mutated_corpus_gives_sentences_or_our_error(read, name):
    rng = random.Random(3)
    results = 0
    for _ in range(500):
        with suppress(TaggerError):
            sentences = read(rng.choice([name, "corpus"]), mutated(FILES[name].encode(), rng))
            assert all(s and all(word and tag != "" for word, tag in s) for s in sentences)
            results += 1
    assert 0 < results < 500


def test_a_mutated_lexicon_gives_entries_or_our_error(tmp_path):
    rng = random.Random(4)
    results = 0
    for _ in range(500):
        (tmp_path / "a").write_bytes(mutated(b'word,tag\ncan NN DT\n"a b"\tNN\n, ,\n', rng))
        with suppress(TaggerError):
            entries = read_lexicon(tmp_path / "a", TAGS)
            assert all(word and tags and set(tags) <= set(TAGS) for word, tags in entries.items())
            results += 1
    assert 0 < results < 500
