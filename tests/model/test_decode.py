"""What the one decode adds to the kernels: its cache, pieces, paired states and spans."""

import itertools
import random
import subprocess
import sys
from dataclasses import replace

import pytest

import tagger
from tagger.model.labels import Labels
from tagger.model.settings import NO_PRUNING
from tagger.text.keys import MARKUP
from tagger.text.packed import pack
from tests import language

SENTENCES = language.untagged(language.sentences(40, seed=7))


@pytest.mark.parametrize("words", [160_000, 270_000])  # more than its rows, and than its words
def test_a_full_cache_of_words_changes_no_result(invented, words):
    fresh = replace(invented)
    before = [fresh.tag_tokens(sentence) for sentence in SENTENCES]
    flood = [f"w{number}" for number in range(words)]
    flooded = fresh.decode(flood, [100] * (words // 100)).tags
    assert [fresh.tag_tokens(sentence) for sentence in SENTENCES] == before
    assert flooded[-100:] == replace(invented).decode(flood[-100:], [100]).tags


def test_a_constraint_on_a_word_does_not_linger(invented):
    free = invented.tag_tokens(["la"])
    assert invented.tag(["la"], fixed=["VERB"]) == [("la", "VERB")]
    assert invented.tag_tokens(["la"]) == free


@pytest.mark.parametrize("lengths", [[1], [3], [3, -1], [-1, 3], []])
def test_lengths_must_fit_the_tokens(toy, lengths):
    with pytest.raises(ValueError, match="add up to 2 tokens"):
        toy.decode(["the", "cat"], lengths)


def test_packed_tokens_are_normalised_like_any_others():
    model = tagger.train(
        [[("café", "A"), ("(", "B"), ("'s", "C"), ("x", "D")]] * 3, preset="counts"
    )
    for word in ("cafe\u0301", "-LRB-", "’s"):
        assert model.decode(pack([word]), [1]).known.all()


@pytest.mark.parametrize("seed", range(10))
def test_markup_is_unseen_by_its_neighbours(invented, seed):
    chance, marked = random.Random(seed), [[MARKUP], *map(list, SENTENCES[:4]), []]
    for sentence in marked[1:-1]:
        sentence.insert(chance.randint(0, len(sentence)), MARKUP)
    words = list(itertools.chain(*marked))
    found = invented.decode(words, list(map(len, marked)), confidence=True)
    kept = [i for i, word in enumerate(words) if word != MARKUP]
    plain = [token for sentence in SENTENCES[:4] for token in invented.tag_tokens(sentence)]
    assert [(found.tags[i], found.confidence[i], found.alternatives(i)) for i in kept] == [
        (token.tag, token.confidence, token.alternatives) for token in plain
    ]
    assert invented.n_best(marked[1], 2)[0][0] == [tag for _, tag in invented.tag(marked[1])]


def test_n_best_takes_a_sentence_longer_than_a_window(invented):
    words = list(itertools.chain(*SENTENCES)) * 4
    assert len(words) > 1200
    assert invented.n_best(words, 2)[0][0] == [tag for _, tag in invented.tag(words)]


def test_states_that_share_a_tag_are_summed_out():
    chance = random.Random(0)
    corpus = [[(chance.choice("abc"), chance.choice("WXYZ")) for _ in range(3)] for _ in range(30)]
    fine = replace(tagger.train(corpus, smoothing="add-k"), pruning=NO_PRUNING)
    labels = Labels({"xpos": fine.tags, "upos": ["P", "Q", "P", "Q"]}, "upos")
    coarse = replace(fine, parameters=replace(fine.parameters, labels=labels))
    assert coarse.tags == ("P", "Q")
    for words in itertools.product("abc", repeat=2):
        expected = dict.fromkeys(itertools.product("PQ", repeat=2), 0)
        for tags, probability in fine.n_best(words, 16):
            expected[tuple("P" if tag in "WY" else "Q" for tag in tags)] += probability
        assert {tuple(t): p for t, p in coarse.n_best(words, 16)} == pytest.approx(expected, 1e-4)
        first, _ = tokens = coarse.tag_tokens(words)
        assert tuple(token.tag for token in tokens) == max(expected, key=expected.get)
        assert first.confidence == pytest.approx(
            sum(p for t, p in expected.items() if t[0] == first.tag), 1e-4
        )
        assert all(t.xpos in {"P": "WY", "Q": "XZ"}[t.upos] for t in tokens)


def chunked(count, opener):
    chance = random.Random(0)
    phrases = [
        [("the", f"{opener}-NP"), ("cat", "I-NP")],
        [("has", f"{opener}-VP"), ("gone", "I-VP")],
        [("and", "O")],
    ]
    return [list(itertools.chain(*chance.choices(phrases, k=4))) for _ in range(count)]


@pytest.mark.parametrize("options", [{}, {"preset": "counts"}, {"smoothing": "none"}])
def test_no_span_opens_with_an_inside_tag(options):
    model = tagger.train(chunked(2000, "B"), **options)
    for words in itertools.product(["cat", "gone", "and", "the", "new"], repeat=3):
        for tags in [
            [tag for _, tag in model.tag(words)],
            *dict(map(reversed, model.n_best(words, 9))).values(),
        ]:
            pairs = itertools.pairwise(["O", *tags])
            assert all(a[2:] == b[2:] for a, b in pairs if b.startswith("I-")), (words, tags)
    assert model.tag(["cat"], fixed=["I-VP"]) == [("cat", "I-VP")]


def test_a_corpus_that_opens_spans_with_inside_tags_is_followed():
    model = tagger.train([*chunked(200, "I"), [("a", "I-NP"), ("b", "B-NP")]], preset="counts")
    assert model.tag(["the", "cat"]) == [("the", "I-NP"), ("cat", "I-NP")]


@pytest.mark.skipif(sys.platform != "linux", reason="it is about glibc's allocator")
def test_tagging_leaves_the_hosts_allocator_alone():
    # The model is small, since glibc changes its own threshold whenever a large block is freed.
    script = """
import numpy, tagger
def megabytes():
    return int(open("/proc/self/statm").read().split()[1]) // 256
tagger.train([[("Hi", "UH")]]).tag(["Hi"])
before = megabytes()
blocks, last = [numpy.ones(28_000_000, "u1") for _ in range(10)], numpy.ones(28_000_000, "u1")
del blocks
print(megabytes() - before)
"""
    kept = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert int(kept) < 100


def test_a_textbook_model_lists_the_same_candidates_after_it_has_tagged(toy_corpus):
    fresh, used = (tagger.train(toy_corpus, smoothing="add-k", k=1e-4) for _ in range(2))
    used.tag(["the", "cat"])
    assert len(used.decoder.candidates(["the"]).states) == len(fresh.tags)
    assert used.evidence("the") == fresh.evidence("the")
