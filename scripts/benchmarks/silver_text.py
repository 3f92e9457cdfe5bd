"""Running text that does not repeat: a language's silver corpus with its tags removed."""

import bz2
import os
import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

PARAGRAPH = 5  # sentences

# English silver text does not say where its spaces were.
_ENGLISH_SPACE = re.compile(r" (?=[.,;:?!%)\]”]|(?:n['’]t|['’](?:s|d|m|re|ve|ll))\b)|(?<=[(\[$“]) ")


class Text(NamedTuple):
    path: Path
    size: int  # in the corpus's tokens, or in characters


class _Sentence(NamedTuple):
    text: str
    words: int


def silver_text(language: str, size: int) -> Text:
    """So many tokens, or of Chinese so many characters, or else all that there is."""
    path = Path(os.environ["BENCHMARK_TEXTS"], f"{language}-{size}.txt")
    count = path.with_suffix(".count")
    if not count.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        written, space = 0, "" if language == "zh" else " "
        with path.open("w", encoding="utf-8") as file:
            for paragraph in _paragraphs(language):
                file.write(space.join(text for text, _ in paragraph) + "\n\n")
                written += sum(words if space else len(text) for text, words in paragraph)
                if written >= size:
                    break
        count.write_text(str(written))
    return Text(path, int(count.read_text()))


def _paragraphs(language: str) -> Iterator[list[_Sentence]]:
    """A paragraph from each source in turn, until all are used up. No sentence comes twice."""
    folder = Path(os.environ.get("LANGUAGE_DATA", ""), language, "silver")
    met: set[str] = set()
    sources = [_new_sentences(path, language, met) for path in sorted(folder.glob("*.conllu.bz2"))]
    if not sources:
        raise SystemExit(f"no silver text in {folder}; set LANGUAGE_DATA or --data")
    while sources:
        for source in sources.copy():
            if paragraph := list(islice(source, PARAGRAPH)):
                yield paragraph
            else:
                sources.remove(source)


def _new_sentences(path: Path, language: str, met: set[str]) -> Iterator[_Sentence]:
    with bz2.open(path, "rt", encoding="utf-8") as file:
        for has_words, lines in groupby(file, lambda line: line[0].isdigit()):
            if has_words and (sentence := _sentence(lines, language)).text not in met:
                met.add(sentence.text)
                yield sentence


def _sentence(lines: Iterator[str], language: str) -> _Sentence:
    pieces, words, covered = [], 0, 0
    for line in lines:
        number, word, rest = line.split("\t", 2)
        first, _, last = number.partition("-")
        if not last:
            words += 1
        if int(first) > covered:  # The words of a contraction are not in the text.
            covered = int(last or first)
            pieces.append(word if language == "zh" or "SpaceAfter=No" in rest else word + " ")
    text = "".join(pieces).rstrip()
    return _Sentence(_ENGLISH_SPACE.sub("", text) if language == "en" else text, words)
