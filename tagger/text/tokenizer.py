"""Running text to sentences of tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping

from tagger.text.conventions import Conventions
from tagger.text.keys import key_of
from tagger.text.sentences import Sentences


class Tokenizer:
    def __init__(self, conventions: Conventions, vocabulary: Mapping[str, int]) -> None:
        self.conventions = conventions
        self.vocabulary = vocabulary
        clitic = "(?:" + ("|".join(map(re.escape, conventions.clitics)) or "(?!)") + r")\b"
        self._token = re.compile(rf"{clitic}|\w+?(?={clitic})|\w+(?:['.]\w+)*|\S")

    def split(self, text: str) -> Sentences:
        return self._split(text, 0, lines=False)

    def split_lines(self, text: str) -> Sentences:
        return self._split(text, 0, lines=True)

    def stream(self, chunks: Iterable[str], *, lines: bool = False) -> Iterator[Sentences]:
        held, offset, end = "", 0, "\n" if lines else "\n\n"
        for chunk in chunks:
            done, found, held = (held + chunk).rpartition(end)
            if found:
                yield self._split(done + found, offset, lines)
                offset += len(done + found)
        if held:
            yield self._split(held, offset, lines)

    def _split(self, text: str, offset: int, lines: bool) -> Sentences:
        words, starts, ends, lengths = [], [], [], []
        end = "\n" if lines else "\n\n"
        for part in text.removesuffix(end).split(end) if text else ():
            length = 0
            for match in self._token.finditer(part):
                words.append(match[0])
                starts.append(offset + match.start())
                ends.append(offset + match.end())
                length += 1
                if match[0] in ".?!" and not lines:
                    lengths.append(length)
                    length = 0
            if length or lines:
                lengths.append(length)
            offset += len(part + end)
        return Sentences(words, [key_of(word) for word in words], starts, ends, lengths)
