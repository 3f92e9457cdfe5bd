"""A model keeps every word of its gold corpus, so contact details and codes are replaced first."""

import random
import re
import string
from dataclasses import replace

from tagger.corpora.corpus import Corpus, TaggedSentence

_CONTACT = re.compile(
    r"""  .@ | @\w | :// | www\. | \w\.(com|org|net|edu|gov|mil|info|biz|html?|aspx?|php)\b
        | \w\.co\.\w\w | \w\w\.(ru|de|fr|es|it|nl|pt|br|cn)\b | ^\+\d""",
    re.VERBOSE | re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20[0-4]\d)(?!\d)")
_SHORTEST_CODE = 4  # digits
_ADDRESS_TAG = "ADD"  # in the XPOS column of English-EWT

# These say what kind of thing a word is, not whose.
_KEPT = re.compile(
    r"(^https?://(?:www\.)?|^www\.|^mailto:|\.(?:com|org|net|edu|gov|html?)\b)", re.I
)
_ALPHABETS = (
    string.digits,
    string.ascii_lowercase,
    string.ascii_uppercase,
    *("".join(map(chr, range(ord(first), ord(last) + 1))) for first, last in ("ая", "АЯ")),
)


def could_be_code(word: str) -> bool:
    """Whether it has as many digits as a PIN, and is neither a year nor a round number."""
    digits, not_of_years = (re.sub(r"\D", "", each) for each in (word, _YEAR.sub("", word)))
    return len(digits) >= _SHORTEST_CODE and bool(not_of_years) and len(digits.rstrip("0")) > 2


def is_sensitive(word: str) -> bool:
    return bool(_CONTACT.search(word)) or could_be_code(word)


def stand_ins(corpus: Corpus) -> dict[str, str]:
    """For each address, user's handle, phone number and code: a made-up word of the same shape."""
    xpos = corpus.column("xpos") or [sentence.tags for sentence in corpus]
    # In order of first use, which the model does not keep, so a stand-in says nothing of its word.
    found = {
        word: tag == _ADDRESS_TAG or bool(_CONTACT.search(word))
        for sentence, tags in zip(corpus, xpos, strict=True)
        for word, tag in zip(sentence.words, tags, strict=True)
        if tag == _ADDRESS_TAG or is_sensitive(word)
    }
    chance, result = random.Random(0), {}
    for word, is_address in found.items():
        tries = (_made_up(word, is_address, chance) for _ in range(100))
        result[word] = next((each for each in tries if each not in found), word)
    return result


def _made_up(word: str, is_address: bool, chance: random.Random) -> str:
    """With other digits and, in an address, other letters too."""
    alphabets = _ALPHABETS if is_address else _ALPHABETS[:1]

    def another(character: str) -> str:
        alphabet = string.digits if character.isdigit() else character
        return chance.choice(next((each for each in alphabets if character in each), alphabet))

    parts = _KEPT.split(word)
    parts[::2] = ["".join(map(another, part)) for part in parts[::2]]
    return "".join(parts)


def masked(corpus: Corpus) -> Corpus:
    """With the stand-ins among its words, in its lemmas and in its running text."""
    masks, sentences, texts, all_columns = stand_ins(corpus), [], [], []
    beside = corpus.written or (), corpus.columns or (), corpus.column("lemma") or ()
    for (words, tags), written, columns, lemmas in zip(corpus, *beside, strict=True):
        sentences.append(TaggedSentence([masks.get(word, word) for word in words], tags))
        lemmas = [_masked_lemma(*pair, masks) for pair in zip(words, lemmas, strict=True)]
        all_columns.append({**(columns or {}), "lemma": lemmas})
        if written:
            text = written.text
            for word, (start, end) in zip(words, written.spans, strict=True):
                if word in masks:
                    text = text[:start] + text[start:end].replace(word, masks[word]) + text[end:]
            written = written._replace(text=text)
        texts.append(written)
    return replace(corpus, sentences=sentences, written=texts, columns=all_columns)


def _masked_lemma(word: str, lemma: str | None, masks: dict[str, str]) -> str | None:
    """An address is its own lemma, and where one was typed in pieces, that of its first piece."""
    if lemma == word:
        return masks.get(word, word)
    return None if word in masks or (lemma and is_sensitive(lemma)) else lemma
