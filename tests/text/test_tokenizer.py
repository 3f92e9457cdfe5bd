import pickle
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product, repeat
from pathlib import Path

import pytest

from tagger.text import scanner
from tagger.text import tokenizer as tokenizer_module
from tagger.text.tokenizer import LONGEST_SENTENCE, Tokenizer
from tests.text.helpers import grouped

FRAGMENTS = [
    *"Dear Bo We It The cat cannot isn't it’s well-fed etc. Dr. B. U.S. 7 3.5 $ kg İ ß ﬁ".split(),  # noqa: SIM905
    *".,!?\"'“”()-—…/:@。小猫\u0301\u200d\u200b\ufeff\ufe0f\x00\ud800👍🇳",
    *["http://", "a@b.c", "''", ". ", ", ", "\r\n", "\n\n", *"\n\r\t\u00a0\u2028\x1c"],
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


def random_cuts(rng, text):
    cuts = sorted(rng.choices(range(len(text) + 1), k=rng.choice([1, 5, len(text)])))
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def flat(*batches):
    return [[item for batch in batches for item in batch[field]] for field in range(5)]


@pytest.fixture(params=["plain", "splitting", "classifying", "chinese"])
def any_tokenizer(request):
    return request.getfixturevalue(request.param)


def test_tokens_and_gaps_rebuild_any_text(any_tokenizer):
    rng = random.Random(1)
    for make in [random_text, random_text, random_notes] * 130:
        text = make(rng)
        batch = any_tokenizer.split(text)
        end = 0
        for word, key, start, stop in zip(*batch[:4], strict=True):
            assert start >= end and not text[end:start].strip()
            assert key and [word] == [text[start:stop]] == word.split()
            end = stop
        assert not text[end:].strip()
        assert sum(batch.lengths) == len(batch.words) and all(batch.lengths)


@pytest.mark.parametrize("lines", [False, True])
@pytest.mark.parametrize("low_limits", [False, True])
def test_cuts_in_the_stream_change_nothing(any_tokenizer, lines, low_limits, monkeypatch):
    if low_limits:
        for name in ("LONGEST_SENTENCE", "LONGEST_LINE", "LONGEST_CHUNK"):
            monkeypatch.setattr(tokenizer_module, name, 7)
    split = any_tokenizer.split_lines if lines else any_tokenizer.split
    rng = random.Random(2)
    for make in [random_text, random_notes] * 12:
        text = make(rng)
        assert flat(*any_tokenizer.stream(random_cuts(rng, text), lines=lines)) == flat(split(text))


def test_paragraphs_do_not_affect_each_other(any_tokenizer):
    rng = random.Random(3)
    for make in [random_text, random_notes] * 50:
        paragraphs = [make(rng) for _ in range(3)]
        apart = flat(*map(any_tokenizer.split, paragraphs))
        together = flat(any_tokenizer.split(" \n\n".join(paragraphs)))
        assert [together[i] for i in (0, 1, 4)] == [apart[i] for i in (0, 1, 4)]


def test_the_scanners_short_cuts_change_nothing(any_tokenizer):
    cache = scanner.Scanner(any_tokenizer.conventions, any_tokenizer.vocabulary)
    words = [
        "cat",
        "Cannot",
        "etc",
        "Dr",
        "b",
        "www",
        "mailto",
        "Zorb",
        "小猫",
        "Işık",
        "ﬁx",
        "aʼs",
    ]
    tails = ["".join(marks) for marks in product(["", *'.,;:?!)"”'], repeat=2)]
    for chunk in map("".join, product(["", '"', "(“", '""'], words, tails)):
        assert cache[chunk] == cache._entries(chunk)


@pytest.mark.parametrize("text", ["", " \t\n", "\n\n\r\n"])
def test_empty_in_empty_out(plain, text):
    assert flat(plain.split(text)) == [[]] * 5
    assert list(plain.stream([text])) == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_keep_their_rows(plain, end):
    text = end.join(["", "One. Two.", " ", "", "Three"])
    rows = ["", "One . Two .", "", "", "Three"]
    assert grouped(plain.split_lines(text)) == grouped(plain.split_lines(text + end)) == rows
    assert grouped(plain.split_lines(text + end + end)) == [*rows, ""]
    assert grouped(plain.split_lines("")) == []


@pytest.mark.parametrize(
    ("chunk", "lines"), [("a b\n\n", False), ("a b\r\r", False), ("a b\n", True)]
)
def test_what_is_finished_is_yielded_before_more_is_read(plain, chunk, lines):
    def chunks():
        yield chunk
        pytest.fail("read on")

    assert grouped(next(plain.stream(chunks(), lines=lines))) == ["a b"]


def test_a_sentence_with_no_end_is_cut(plain):
    lengths = plain.split("word " * (2 * LONGEST_SENTENCE + 1)).lengths
    assert lengths == [LONGEST_SENTENCE, LONGEST_SENTENCE, 1]


def test_cutting_a_line_gives_a_notice(plain, monkeypatch, caplog):
    monkeypatch.setattr(tokenizer_module, "LONGEST_LINE", 3)
    assert plain.split_lines("a b c\n").lengths == [3]
    assert not caplog.text
    assert plain.split_lines("a b c d\n").lengths == [3, 1]
    assert "over 3 tokens" in caplog.text


@pytest.mark.parametrize("unit", ["7.", "a", "a-", "a@", "'", "www.", "\u0301\u0323", "小", "🇳"])
def test_long_runs_lose_nothing(splitting, unit):
    text = unit * 20_000
    assert "".join(splitting.split(text).words) == text


def test_a_very_long_word_is_one_token(plain):
    assert plain.split("a" * 200_000).words == ["a" * 200_000]


@pytest.mark.parametrize("kind", ["one line", "no spaces", "only spaces", "new words"])
def test_memory_does_not_grow_with_the_text(plain, kind, monkeypatch):
    monkeypatch.setattr(scanner, "_CACHED_TOKENS", 500)
    monkeypatch.setattr(tokenizer_module, "LONGEST_CHUNK", 4000)
    monkeypatch.setattr(tokenizer_module, "LONGEST_WORD", 1000)

    def peak(count):
        if kind == "new words":
            chunks = (" ".join(f"{i}{j:03} " for j in range(200)) for i in range(count))
        else:
            chunks = repeat({"one line": "ab ", "no spaces": "abc"}.get(kind, "   ") * 2000, count)
        tracemalloc.start()
        try:
            for _ in Tokenizer(plain.conventions, {}).stream(chunks):
                pass
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(60) < 1.5 * peak(15)


def test_threads_and_copies_agree(classifying, monkeypatch):
    monkeypatch.setattr(scanner, "_CACHED_TOKENS", 20)
    rng = random.Random(4)
    texts = [random_text(rng) for _ in range(200)]
    copy = pickle.loads(pickle.dumps(classifying))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(copy.split, texts)) == list(map(classifying.split, texts))


def test_the_example_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "text.md").read_text(encoding="utf-8")
    exec(page.split("```python\n")[1].split("```")[0], {})
