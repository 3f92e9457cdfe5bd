import multiprocessing
import os
import pickle
import random
import re
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from tagger.text import cache
from tagger.text import tokenizer as tokenizer_module
from tagger.text.chunks import ChunkAnalyser
from tagger.text.keys import MARKUP
from tagger.text.tokenizer import LONGEST_SENTENCE, Tokenizer
from tests.text.helpers import WORDS, grouped

FRAGMENTS = [
    *"Dear Bo We It The cat cannot isn't it’s well-fed etc. Dr. B. U.S. 7 3.5 $ kg İ ß ﬁ".split(),  # noqa: SIM905
    *".,!?\"'“”()-—…/:@。小猫\u0301\u200d\u200b\ufeff\ufe0f\x00\ud800👍🇳",
    *["http://", "a@b.c", "''", ". ", ", ", "\r\n", "\n\n", *"\n\r\t\u00a0\u2028\x1c"],
    *[
        "<i>",
        "</i>",
        '<p id="1">',
        "<a\nb=c>",
        "<",
        ">",
        "&amp;",
        "&nbsp;",
        "&#39;",
        "&#10;",
        "_",
        "*",
    ],
    *["-\n", "\u00ad\r\n", "du", "des", "’", "#"],
    *" " * 25,
]


def random_text(rng):
    def fragment():
        return rng.choice(FRAGMENTS) if rng.random() < 0.95 else chr(rng.randrange(0x1FB00))

    return "".join(fragment() for _ in range(rng.randrange(120)))


def random_notes(rng):
    """Thick with the marks that are read together with their neighbours."""
    pieces = [
        *["No. ", "no. ", "5 ", "3 in. ", "I. ", "M. ", "2. ", "(b) ", "- ", "## ", "==== ", "ab "],
        *["Ann ", "We ", "said ", '"Why?" ', "so.[1][2] ", "list: ", "etc. ", ":) ", "Oh! "],
        *["word " * 20, "\n", "\n", "\n", "\n- ", "\n# "],
    ]
    return "".join(rng.choices(pieces, k=rng.randrange(80)))


def flat(*batches):
    return [[item for batch in batches for item in batch[field]] for field in range(5)]


@pytest.mark.parametrize("lines", [False, True])
def test_tokens_and_gaps_rebuild_any_text(any_tokenizer, lines):
    rng = random.Random(1 + lines)
    for make in [random_text, random_text, random_notes] * 60:
        text = make(rng)
        split = any_tokenizer.split_lines(text) if lines else any_tokenizer.split(text)
        batch, _ = split.as_written()
        end = 0
        for word, key, start, stop in zip(*batch[:4], strict=True):
            assert start >= end and not text[end:start].strip()
            assert key and word and word == text[start:stop] == word.strip()
            end = stop
        assert not text[end:].strip()
        assert sum(batch.lengths) == len(batch.words) and sum(split.lengths) == len(split.keys)
        if lines:
            rows = re.split(r"\r\n?|\n", text)
            rows = rows if rows[-1].strip() else rows[:-1]
            assert [n > 0 for n in batch.lengths] == [bool(row.strip()) for row in rows]
        else:
            assert all(batch.lengths)


def test_records_are_split_as_if_one_at_a_time(any_tokenizer):
    rng = random.Random(2)
    records = [rng.choice([random_text, random_notes])(rng) for _ in range(60)] + ["", "a-", "b"]
    together, counts = any_tokenizer.split_records(records)
    apart = list(map(any_tokenizer.split, records))
    assert flat(together) == flat(*apart)
    assert counts == [len(each.lengths) for each in apart]


def test_paragraphs_do_not_affect_each_other(any_tokenizer):
    rng = random.Random(3)
    for make in [random_text, random_notes] * 50:
        paragraphs = [make(rng) for _ in range(3)]
        apart = flat(*map(any_tokenizer.split, paragraphs))
        together = flat(any_tokenizer.split(" \n\n".join(paragraphs)))
        assert [together[i] for i in (0, 1, 4)] == [apart[i] for i in (0, 1, 4)]


def test_a_table_of_known_words_changes_nothing_and_spares_python(any_tokenizer, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 300)  # so that it often goes back to that table
    make = partial(Tokenizer, any_tokenizer.conventions, any_tokenizer.vocabulary)
    primed, bare = make(tables=pickle.loads(pickle.dumps(make().tables_for(WORDS)))), make()
    rng, known = random.Random(8), " ".join(WORDS)
    for text in (f"{random_text(rng)} {known}" for _ in range(40)):
        assert flat(primed.split(text)) == flat(bare.split(text))
    expected = flat(bare.split(known))
    primed.split(" ".join(map(str, range(300))))
    monkeypatch.delattr(cache.ChunkCache, "_analyse")
    assert flat(primed.split(known)) == expected


def test_a_table_of_known_words_gives_away_no_hash_seed(plain):
    """Whoever knew the seed could write a chunk that takes the place of another's word."""
    make = partial(Tokenizer, plain.conventions, plain.vocabulary)
    tables = make().tables_for(WORDS)
    assert pickle.dumps(tables) == pickle.dumps(make().tables_for(WORDS))
    assert make(tables=tables)._cache._seed != make(tables=tables)._cache._seed


def test_markup_changes_no_word_or_sentence(any_tokenizer):
    rng = random.Random(6)
    for _ in range(60):
        text = random_notes(rng)
        marked = "".join(
            rng.choice(["<i>{}</i> ", '<a href="x y">{} </a>', "{} ", "{}<br/> "]).format(chunk)
            for chunk in text.split(" ")
        )
        found = (
            each.replace(MARKUP, "").split()
            for each in grouped(any_tokenizer.split(marked), "keys")
        )
        assert [" ".join(keys) for keys in found if keys] == grouped(
            any_tokenizer.split(text), "keys"
        )


@pytest.mark.parametrize("text", ["", " \t\n", "\n\n\r\n"])
def test_empty_in_empty_out(plain, text):
    assert flat(plain.split(text)) == [[]] * 5


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_keep_their_rows(plain, end):
    text = end.join(["", "One. Two.", " ", "", "Three"])
    rows = ["", "One . Two .", "", "", "Three"]
    assert grouped(plain.split_lines(text)) == grouped(plain.split_lines(text + end)) == rows
    assert grouped(plain.split_lines(text + end + end)) == [*rows, ""]
    assert grouped(plain.split_lines("")) == []


def test_a_sentence_with_no_end_is_cut(plain):
    lengths = list(plain.split("word " * (2 * LONGEST_SENTENCE + 1)).lengths)
    assert lengths == [LONGEST_SENTENCE, LONGEST_SENTENCE, 1]


def test_cutting_a_line_gives_a_notice(plain, monkeypatch, caplog):
    monkeypatch.setattr(tokenizer_module, "LONGEST_LINE", 3)
    assert list(plain.split_lines("a b c\n").lengths) == [3]
    assert not caplog.text
    assert list(plain.split_lines("a b c d\n").lengths) == [3, 1]
    assert "over 3 tokens" in caplog.text


@pytest.mark.parametrize(
    "unit", ["7.", "a", "a-", "a@", "'", "www.", "\u0301\u0323", "小", "🇳", "<a", "&a", "_a*"]
)
def test_long_runs_lose_nothing(splitting, unit):
    text = unit * 5_000
    assert "".join(splitting.split(text).words) == text


def test_a_very_long_word_is_one_token(plain):
    assert plain.split("a" * 200_000).words == ["a" * 200_000]


def test_a_run_with_no_space_is_cut_at_the_limit(plain):
    text = "a" * (cache.LONGEST_CHUNK + 5)
    assert list(map(len, plain.split(text).words)) == [cache.LONGEST_CHUNK, 5]


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "MOST_BYTES"])
def test_memory_does_not_grow_with_the_new_words(plain, limit, monkeypatch):
    monkeypatch.setattr(cache, limit, 512)

    def growth(texts):
        tokenizer = Tokenizer(plain.conventions, {})
        tracemalloc.start()
        try:
            for i in range(texts):
                tokenizer.split(" ".join(f"{i}{j:03}" for j in range(200)))
            return tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()

    plain.split("compiled")
    assert growth(60) < growth(15) + 50_000


def test_threads_and_copies_agree_however_small_the_cache(classifying, monkeypatch):
    rng = random.Random(4)
    texts = [random_text(rng) for _ in range(100)]
    expected = [flat(classifying.split(text)) for text in texts]
    monkeypatch.setattr(cache, "MOST_ENTRIES", 16)
    copy = pickle.loads(pickle.dumps(classifying))
    with ThreadPoolExecutor(4) as pool:
        assert list(map(flat, pool.map(copy.split, texts))) == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_a_thread_is_cutting_can_cut(plain):
    has_started, may_finish = threading.Event(), threading.Event()

    def segment(text):
        if text == "slow":
            has_started.set()
            may_finish.wait()
        return np.empty(0, np.int64)

    tokenizer = Tokenizer(plain.conventions, {}, segment=segment)
    tokenizer.split("compiled")
    thread = threading.Thread(target=tokenizer.split, args=["slow"])
    thread.start()
    has_started.wait()
    child = multiprocessing.get_context("fork").Process(target=tokenizer.split, args=["a b"])
    child.start()
    child.join(10)
    exit_code = child.exitcode
    child.kill()
    may_finish.set()
    thread.join()
    assert exit_code == 0


def test_an_interrupted_call_leaves_the_cache_sound(plain, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    tokenizer = Tokenizer(plain.conventions, {})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ChunkAnalyser, "analyse", interrupt)
        tokenizer.split("one t/w/o three")
    assert tokenizer.split("three one").words == ["three", "one"]
