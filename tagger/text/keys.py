"""Look-up keys: the one spelling under which a model files all variants of a word.

Only keys are normalised. Tokens keep the user's characters.
"""

import re
import string
import unicodedata

import numpy as np

from tagger.text.packed import Packed, decoded, encoded

QUOTE, OPENING_QUOTE, CLOSING_QUOTE = '"', "``", "''"
MARKUP = "\x01markup"  # the key of a token such as <i>, which its neighbours do not see

INVISIBLE = "\u00ad\u200b\u2060\ufeff\ufe0e\ufe0f"
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´", "'")
    | dict.fromkeys("“”„‟", QUOTE)
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("—―", "--")
    | dict.fromkeys(INVISIBLE, "")
    | {"\uf0b7": "•"}  # Word's bullet, in its Symbol font
)
# Full-width letters, digits and the signs that join them. Other punctuation is a script's own.
_WIDE = string.ascii_letters + string.digits + "#$%&+-./:@_"
_PLAIN_AND_NARROW = _PLAIN | {ord(narrow) + 0xFEE0: narrow for narrow in _WIDE}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_RESPELT = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
# In UTF-8 these bytes start only letters that are their own keys: é, я, 中.
LETTER_LEADS = frozenset([0xC3, 0xD0, 0xD1, *range(0xE4, 0xEA)])
_ONE_MARK = bytes(0x80 if byte >= 0xC0 and byte not in LETTER_LEADS else 0 for byte in range(256))
_LONGEST_NORMALISED = 1000  # sorting a run of accents takes quadratic time


def key_of(word: str) -> str:
    """Plain quotes, dashes, spaces and brackets, and composed accents."""
    if not word.isascii() and len(word) <= _LONGEST_NORMALISED:
        plain = word.translate(_PLAIN) if _RESPELT.search(word) else word
        word = unicodedata.normalize("NFKC", plain) or word
    return _BRACKETS.get(word, word)


def keys_of(words: list[str]) -> list[str]:
    joined = "".join(words)
    if joined.isascii() and "B-" not in joined:  # as every bracket's name has
        return words
    return [w if w.isascii() and w not in _BRACKETS else key_of(w) for w in words]


def packed_keys(words: Packed) -> Packed:
    """`key_of` each word. Python sees only those that might change."""
    if words.are_keys:
        return words
    data = marked = words.data.tobytes()
    if data.find(b"B-") >= 0:  # as every bracket's name ends
        marked = data.replace(b"B-\0", b"B\xff\0")
    elif data.isascii():
        return words
    marked = marked.translate(_ONE_MARK)
    marks = marked.count(0x80)
    if not marks or (marks > len(data) // 100 and _are_keys(data)):
        return words
    keys, done = bytearray(), 0
    while (mark := marked.find(0x80, done)) >= 0:
        start = data.rfind(0, 0, mark) + 1
        keys += data[done:start]
        done = data.find(0, mark) + 1
        keys += encoded(key_of(decoded(data[start : done - 1])))
    return Packed(np.frombuffer(keys + data[done:], np.uint8))


def _are_keys(data: bytes) -> bool:
    """One test for all the words, which pays where many are not ASCII."""
    text = data.decode(errors="replace")
    return not (_RESPELT.search(text) or "B-\0" in text) and unicodedata.is_normalized("NFKC", text)


def plain_spelling(text: str, *, keeps_width: bool = False) -> str:
    """What the tokeniser's rules read: like a key, but "™" and "，" stay what they are."""
    text = text.translate(_PLAIN if keeps_width else _PLAIN_AND_NARROW).replace("…", "...")
    return unicodedata.normalize("NFC", text) if len(text) <= _LONGEST_NORMALISED else text


def is_raised(word: str) -> bool:
    """Whether it ends in a raised letter, so that "nº" is not the word that its key "no" spells."""
    return unicodedata.decomposition(word[-1]).startswith("<super>")


def fold_case(key: str) -> str:
    """The spelling that all casings of a word share. All four Turkish i's fold to one."""
    if key.isascii():
        return key.lower()
    return key.replace("İ", "i").lower().replace("ı", "i").replace("ς", "σ")
