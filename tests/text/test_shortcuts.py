"""The quick ways to cut a new chunk give what the full rules give."""

import pickle
import random
import re
from dataclasses import replace
from itertools import product

import pytest

from tagger.text import cache
from tagger.text import tokenizer as tokenizer_module
from tagger.text.chunks import ChunkAnalyser
from tagger.text.conventions import Conventions
from tagger.text.keys import fold_case, key_of
from tagger.text.lists import WordLists
from tagger.text.plain_tables import plain_words
from tagger.text.shortcuts import QuickAnalyser
from tagger.text.tokenizer import Tokenizer
from tests.text.helpers import WORDS, grouped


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
            # With marks round an unsplit word, only the full rules let a correction cut it.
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
