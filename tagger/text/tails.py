"""Tails: small words that are written onto the end of a host, as in "comprarlo" and "levantou-se".

The host may take an accent for it, as in "dámelo". Each way to read a word as a host and a tail is
scored by a logistic regression, which tail_learning.py fits. The words that it is known to get
wrong are listed in the conventions, and are looked up before it is asked.
"""

import unicodedata
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from tagger.text.conventions import LONGEST_ENTRY
from tagger.text.fitting import score
from tagger.text.keys import fold_case

SHORTEST_HOST = 2
LONGEST_TAIL = 12
ACUTE = "\u0301"

Words = tuple[str, ...]


class Analysis(NamedTuple):
    words: Words  # the host, then the words of the tail
    features: list[str]


def best_analysis(
    key: str, tails: Mapping[str, str], weights: Mapping[str, int], vocabulary: Container[str]
) -> Words:
    """The host and the words of its tail, or nothing if the key is likelier to be one word."""
    scored = [
        (score(weights, each.features), each.words) for each in analyses(key, tails, vocabulary)
    ]
    best, words = max(scored, default=(0, ()))
    return words if best > 0 else ()


def analyses(key: str, tails: Mapping[str, str], vocabulary: Container[str]) -> Iterator[Analysis]:
    """`tails` maps each to any end of the host and its words: "-lo" to "+lo", "-se-á" to "á+se"."""
    if not tails or len(key) > LONGEST_ENTRY:
        return
    folded = fold_case(key)
    for start in range(max(len(key) - LONGEST_TAIL, SHORTEST_HOST), len(key)):
        tail = folded[start:]
        if tail in tails and key[start - 1].isalpha():
            rest, *words = (tails[tail].upper() if key.isupper() else tails[tail]).split("+")
            written, plain = key[:start] + rest, without_acute(key[:start]) + rest
            for host in dict.fromkeys([written, plain]):
                features = _features(
                    fold_case(host), tail, host != written, host != plain, vocabulary
                )
                case = f"capital {key[0].isupper():d}"
                yield Analysis((host, *words), [*features, f"words {len(words)}", case])


def _features(
    host: str, tail: str, lost_accent: bool, has_accent: bool, vocabulary: Container[str]
) -> list[str]:
    link = ("´" if lost_accent else "") + ("-" if tail[0] == "-" else "+")
    return [
        link,
        f"{link} known {host in vocabulary:d}",
        f"{link} size {min(len(host), 6)}",
        f"{link} accents {has_accent:d}",
        *[host[-size:] + link for size in (1, 2, 3, 4) if size <= len(host)],
        *[ending + link + tail for ending in ("", host[-1], host[-2:])],
    ]


def without_acute(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace(ACUTE, ""))
