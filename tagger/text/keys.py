"""Look-up keys: the one spelling under which a model files all variants of a word.

Only keys are normalised. Tokens keep the user's characters.
"""

import re
import unicodedata

QUOTE, OPENING_QUOTE, CLOSING_QUOTE = '"', "``", "''"
MARKUP = "\x01markup"  # the key of a token such as <i>, which its neighbours do not see

INVISIBLE = "\u00ad\u200b\u2060\ufeff\ufe0e\ufe0f"
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´", "'")
    | dict.fromkeys("“”„‟", QUOTE)
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("—―", "--")
    | dict.fromkeys(INVISIBLE, "")
)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_RESPELT = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_LONGEST_NORMALISED = 1000  # sorting a run of accents takes quadratic time


def key_of(word: str) -> str:
    """Plain quotes, dashes, spaces and brackets, and composed accents."""
    if not word.isascii() and len(word) <= _LONGEST_NORMALISED:
        word = unicodedata.normalize("NFKC", word.translate(_PLAIN)) or word
    return _BRACKETS.get(word, word)


def keys_of(words: list[str]) -> list[str]:
    joined = "".join(words)
    if joined.isascii() and "B-" not in joined:  # as every bracket's name has
        return words
    return [w if w.isascii() and w not in _BRACKETS else key_of(w) for w in words]


def are_keys(data: bytes) -> bool:
    """A quick test that `key_of` would change none of the words in this `Packed` data."""
    if b"B-" in data and b"B-\0" in data:  # as every bracket's name ends; the first test is faster
        return False
    if data.isascii():
        return True
    text = data.decode(errors="replace")
    return not _RESPELT.search(text) and unicodedata.is_normalized("NFKC", text)


def plain_spelling(text: str) -> str:
    """What the tokeniser's rules read: like a key, but "™" and "，" stay what they are."""
    text = text.translate(_PLAIN).replace("…", "...")
    return unicodedata.normalize("NFC", text) if len(text) <= _LONGEST_NORMALISED else text


def fold_case(key: str) -> str:
    """The spelling that all casings of a word share. All four Turkish i's fold to one."""
    if key.isascii():
        return key.lower()
    return key.replace("İ", "i").lower().replace("ı", "i").replace("ς", "σ")
