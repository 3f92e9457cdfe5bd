import random

import pytest

from tagger.text.privacy import Sightings, looks_private, storable_words


@pytest.mark.parametrize(
    "word",
    [
        *("4111111111111111", "4111-1111-1111-1111", "4111", "hunter2", "٤١١١", "10.0.0.7"),
        *("ann@example.org", "ann@host", "@ann", "example.org", "https://example.org/a?b=c"),
        *("/home/ann/notes", r"C:\Users", "fe::ab", "x" * 51),
    ],
)
def test_addresses_and_long_runs_with_digits_are_never_stored(word):
    assert storable_words([["a", word], ["b", word], ["a"]]) == {"a"}


@pytest.mark.parametrize(
    "word", ["cat", "well-known", "U.S.", "e.g.", "n't", "and/or", "2nd", "20", "@", ":", "çığ"]
)
def test_ordinary_words_do_not_look_private(word):
    assert not looks_private(word)


def test_a_word_needs_two_different_sentences():
    secret = ["it", "is", "swordfish", "yes", "swordfish"]
    assert storable_words([secret, secret, ["it", "rains"]]) == {"it"}


def test_a_text_in_parts_gives_the_same_words():
    chance = random.Random(0)
    text = [[chance.choice("abcdefgh") * chance.randint(1, 9)] * 2 for _ in range(40)]
    text += [[*words, "."] for words in text[:15]]
    chance.shuffle(text)
    whole = Sightings()
    for start in range(0, len(text), 4):
        part = Sightings()
        for words in text[start : start + 4]:
            part.add(words, hash(tuple(words)))
        whole.update(part)
    sentences = set(map(tuple, text))
    expected = {w for words in text for w in words if sum(w in s for s in sentences) > 1}
    assert whole.storable() == expected
