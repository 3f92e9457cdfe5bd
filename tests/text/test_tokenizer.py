import multiprocessing
import os
import pickle
import random
import re
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from tagger.text import cache
from tagger.text import tokenizer as tokenizer_module
from tagger.text.chunks import ChunkAnalyser
from tagger.text.conventions import Conventions
from tagger.text.keys import MARKUP, fold_case, key_of
from tagger.text.lists import WordLists
from tagger.text.plain_tables import plain_words
from tagger.text.shortcuts import QuickAnalyser
from tagger.text.tokenizer import LONGEST_SENTENCE, Tokenizer
from tests.text.helpers import grouped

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


@pytest.fixture(params=["plain", "splitting", "classifying", "chinese", "old_chinese", "french"])
def any_tokenizer(request):
    return request.getfixturevalue(request.param)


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


WORDS = """cat Cannot etc Dr b e l s il mail du Zorb ZORB zorbing zOrb Mfg temp xiv 小猫 Işık ﬁx aʼs
    ёжик Ёж жук comprarlo dámelo la se dell anch io nº US km 3 19 1990 1.2 4,000 goin
    Town NASA Bzy Mfß B12 x2y3 eb9 E5 iv IX Mo St $4.50 €7 12% $1% 3:40 1/2""".split()  # noqa: SIM905


def test_shortcuts_change_nothing(any_tokenizer):
    rng = random.Random(5)
    chunks = []
    links = ["", "", "-", "--", "—", "'", "’"]
    for first, link in product(WORDS, links * 8 + ["'s", "’S", "'d", "n't", "'t", "'s's"] * 2):
        head = rng.choice(["", "", "", '"', "(", "(“", '""', "«", "¿", "„"])
        tail = "".join(rng.choices([*"....,;:?!)\"”“»…'’"], k=rng.randrange(4)))
        second = rng.choice(WORDS) if link and link in links else ""
        chunks.append(head + first + link + second + tail)
    chunks += ["-".join(rng.choices(WORDS, k=3)) + rng.choice(["", "."]) for _ in range(300)]
    text = " ".join(chunks)
    assert all_about(any_tokenizer, text) == without_shortcuts(any_tokenizer, text)


def test_shortcuts_change_nothing_under_any_rules_for_compounds_and_clitics():
    rng = random.Random(9)

    def word():
        return "".join(rng.choices("aabbéAB", k=rng.choice([1, 2, 2, 3, 3, 12, 13])))

    def compound():
        return word() + "".join(rng.choice("--'’") + word() for _ in range(rng.choice([1, 1, 2])))

    def some(*choices):
        return tuple(each for each in choices if rng.random() < 0.25)

    for _ in range(60):
        inner = [compound() for _ in range(150)]
        keys = [fold_case(key_of(each)) for each in inner[:12]]
        runs = [run for key in keys for run in re.findall(r"\w+", key)]
        contexts = ["A-A", "A-A", "A-A", "…a-A", "…é-A", "^a-a", "^Aa-a", "^a-Aa", "^Aa-Aa"]
        contexts += *(f"{run[-12:]}-A" for run in runs[:5]), *(f"A-{r[:12]}" for r in runs[5:10])
        corrections = {context: rng.random() < 0.5 for context in some(*some("A|'", "'|A"))}
        conventions = Conventions(
            WordLists(elided=frozenset(some(keys[0]))),
            has_later_rules=rng.random() < 0.5,
            enclitics=some("'b", "-ab", "a-b", "b'a") + some(*some("ba")),
            proclitics=some("b'", "ab'") + some(*some("a-", "a'b")),
            joints={context: rng.random() < 0.6 for context in some(*contexts)},
            corrections=corrections,
            unsplit=some("ab", "aab") if corrections else some("ab", "aab", *keys[1:4]),
            elision_before=rng.choice(["", "a", "ae"]),
            respellings=dict(some(("é", "e"))),
            fused=dict(some(("ab", ("a", "b")), ("aab", ("a", "ab")))),
            tails=dict(some(("ba", "+ba"), ("-bb", "+bb"), ("-b-a", "a+b"))),
            tail_weights={"+": 1, "-": 1},
            junctions=some("A|A", "A|'A") + some(*some("-|A", "'|A")),
            contractions=dict(some(("bb", ("a", "b")), ("b'", ("a", "a'")), (keys[4], ("a", "b")))),
        )
        vocabulary = dict.fromkeys([*map(key_of, inner[5:9]), "a", "Ab"], 3)
        tokenizer = Tokenizer(conventions, vocabulary, whole_words=some(*some(*inner[9:11])))
        marks = [("", ""), ("", ""), ("", ","), ("", "."), ('"', '"'), ("(", ").")]
        text = " ".join(each.join(rng.choice(marks)) for each in inner)
        assert all_about(tokenizer, text) == without_shortcuts(tokenizer, text), conventions


def all_about(tokenizer, text):
    split = tokenizer.split(text)
    features = tokenizer.end_examples(text)[0].tolist()
    tokens = list(zip(*split[:4], strict=True))
    return tokens, split.multiwords.tolist(), list(split.lengths), features


def without_shortcuts(tokenizer, text):
    def no_plain_words(*arguments):
        tables = plain_words(*arguments)
        tables.characters[:] = tables.characters[-1]
        return tables

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenizer_module, "plain_words", no_plain_words)
        patch.setattr(QuickAnalyser, "analyse", ChunkAnalyser.analyse)
        return all_about(pickle.loads(pickle.dumps(tokenizer)), text)


@pytest.mark.parametrize(
    ("change", "met", "new", "keys"),
    [
        ({"joints": {"A-A": True}}, "Zorb-Grub", "Quux-Frob-Zap", "Quux - Frob - Zap"),
        ({"joints": {"A-A": False}}, "", "Quux-Frob", "Quux-Frob"),
        ({"joints": {"^Aa-a": True}}, "Zorb-grub", "Quux-frob frob-Zap", "Quux - frob frob-Zap"),
        ({"elision_before": "ae"}, "l’azorb", "l’équux", "l' équux"),
    ],
)
def test_a_compound_or_an_elision_of_new_words_needs_no_python(monkeypatch, change, met, new, keys):
    tokenizer = Tokenizer(Conventions(**change), {})
    tokenizer.split(met)
    monkeypatch.delattr(cache.ChunkCache, "_analyse")
    assert grouped(tokenizer.split(new), "keys") == [keys]


def test_a_possessive_of_a_new_word_needs_no_python(splitting, monkeypatch):
    splitting.split("Zorb's (Zorb’s),")
    monkeypatch.delattr(cache.ChunkCache, "_analyse")
    assert grouped(splitting.split("Quux's (frobber’s),"), "keys") == ["Quux 's ( frobber 's ) ,"]


@pytest.mark.parametrize(
    ("change", "keys"),
    [
        ({"corrections": {"A|'": False}}, "Quux's"),
        ({"corrections": {"'|A": True}}, "Quux ' s"),
        ({"enclitics": ("x's", "'s")}, "Quu x's"),
        ({"proclitics": ("quux'",)}, "Quux' s"),
        ({"unsplit": ("quux's",)}, "Quux's"),
    ],
)
def test_conventions_overrule_the_quick_cut_of_a_possessive(splitting, change, keys):
    tokenizer = Tokenizer(replace(splitting.conventions, **change), splitting.vocabulary)
    assert grouped(tokenizer.split("Quux's"), "keys") == [keys]


@pytest.mark.parametrize(
    ("change", "vocabulary", "keys"),
    [
        ({}, {}, "$ 4.50 12 %"),
        ({"joints": {"$9": False}}, {}, "$4.50 12 %"),
        ({"joints": {"9%": False}}, {}, "$ 4.50 12%"),
        ({"corrections": {"9|%": False}}, {}, "$ 4.50 12%"),
        ({"unsplit": ("12%",)}, {}, "$ 4.50 12%"),
        ({}, {"$4.50": 9}, "$4.50 12 %"),
    ],
)
def test_the_corpus_overrules_the_quick_cut_of_an_amount(plain, change, vocabulary, keys):
    tokenizer = Tokenizer(replace(plain.conventions, **change), vocabulary)
    assert grouped(tokenizer.split("$4.50 12%"), "keys") == [keys]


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
