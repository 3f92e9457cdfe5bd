"""Running text that does not repeat: a language's silver corpus with its tags removed."""

import bz2
import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

PARAGRAPH = 5  # sentences

# English silver text does not say where its spaces were.
_ENGLISH_SPACE = re.compile(r" (?=[.,;:?!%)\]”]|(?:n['’]t|['’](?:s|d|m|re|ve|ll))\b)|(?<=[(\[$“]) ")


class Sentence(NamedTuple):
    text: str
    words: list[str]


def paragraphs(data: Path, language: str) -> Iterator[list[Sentence]]:
    """A paragraph from each source in turn, until all are used up. No sentence comes twice."""
    paths = sorted(Path(data, language, "silver").glob("*.conllu.bz2"))
    if not paths:
        raise SystemExit(f"no silver text in {data / language}; set LANGUAGE_DATA or --data")
    met: set[str] = set()
    sources = [_new_sentences(path, language, met) for path in paths]
    while sources:
        for source in sources.copy():
            if paragraph := list(islice(source, PARAGRAPH)):
                yield paragraph
            else:
                sources.remove(source)


def write(path: Path, data: Path, language: str, size: int) -> int:
    """Write so many tokens, or of Chinese so many characters, or all there is. Say how many."""
    written, space = 0, "" if language == "zh" else " "
    with path.open("w", encoding="utf-8") as file:
        for paragraph in paragraphs(data, language):
            file.write(space.join(sentence.text for sentence in paragraph) + "\n\n")
            written += sum(len(words if space else text) for text, words in paragraph)
            if written >= size:
                break
    return written


def _new_sentences(path: Path, language: str, met: set[str]) -> Iterator[Sentence]:
    with bz2.open(path, "rt", encoding="utf-8") as file:
        for has_words, lines in groupby(file, lambda line: line[0].isdigit()):
            if has_words and (sentence := _sentence(lines, language)).text not in met:
                met.add(sentence.text)
                yield sentence


def _sentence(lines: Iterator[str], language: str) -> Sentence:
    words, pieces, covered = [], [], 0
    for line in lines:
        number, word, rest = line.split("\t", 2)
        first, _, last = number.partition("-")
        if not last:
            words.append(word)
        if int(first) > covered:  # The words of a contraction are not in the text.
            covered = int(last or first)
            pieces.append(word if language == "zh" or "SpaceAfter=No" in rest else word + " ")
    text = "".join(pieces).rstrip()
    return Sentence(_ENGLISH_SPACE.sub("", text) if language == "en" else text, words)
