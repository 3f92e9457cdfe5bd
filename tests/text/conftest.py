import random

import pytest

import tagger
from tagger.text.conventions import Conventions
from tagger.text.learning import learn_conventions
from tagger.text.lists import default_lists
from tagger.text.tokenizer import Tokenizer
from tests.text.helpers import (
    CHINESE_WORDS,
    as_written,
    from_tokens,
    from_written,
    longest_match,
    tokenizer_for,
)


@pytest.fixture(scope="session")
def plain():
    return Tokenizer(Conventions(default_lists()), {})


@pytest.fixture(scope="session")
def splitting():
    """From a corpus that splits clitics, hyphens and currency signs."""
    return from_tokens(
        "The well - fed cat does n't purr , so it 's a long - term worry .",
        "The vet , Dr. Vole , sent an e-mail about e-books , e-cash and e-mail .",
        "Then the two - year bill was $ 40 for pills , combs , etc .",
        "Then Zorbco Ltd. sold full - size combs , etc. to the cats ' half - owners for the vet .",
        "She can not say if the good cat is the end , and then she sighs .",
    )


@pytest.fixture(scope="session")
def classifying():
    """From running text in which a greeting is a sentence, though it ends in a comma."""
    choose = random.Random(0).choice
    names, things = ["Ada", "Bo", "Cy", "Di"], ["tea", "jam", "ink", "rye"]
    sentences = []
    for _ in range(400):
        sentences += [
            as_written(f"Dear {choose(names)}|,", starts_paragraph=True),
            as_written(f"We sent {choose(things)} to {choose(names)}|, {choose(names)} and you|."),
            as_written(f"It is|n't what we owe {choose(names)}|."),
        ]
    return tokenizer_for(*zip(*sentences, strict=True))


@pytest.fixture(scope="session")
def ewt():
    """From the training part of English-EWT."""
    return tagger.load().tokenizer


@pytest.fixture(scope="session")
def french():
    """From a corpus in which "des" is two words after a noun, and one after a verb."""
    lines = [
        "le prix du=de+le pain monte|-t-il au=à+le marché|.",
        "la couleur des=de+les murs change|.",
        "l'|enfant mange des pommes|.",
    ]
    return from_written(*lines * 12)


@pytest.fixture(scope="session")
def chinese():
    conventions = learn_conventions([CHINESE_WORDS])
    return Tokenizer(conventions, dict.fromkeys(CHINESE_WORDS, 1), segment=longest_match)


@pytest.fixture(scope="session")
def old_chinese():
    """With a segmenter as formats 1 and 2 store it, which cuts everywhere but in a known word."""
    conventions = Conventions(segmenter={"bias": 1, "in2": -2})
    return Tokenizer(conventions, dict.fromkeys(CHINESE_WORDS, 1))


@pytest.fixture(params=["plain", "splitting", "classifying", "chinese", "old_chinese", "french"])
def any_tokenizer(request):
    return request.getfixturevalue(request.param)
