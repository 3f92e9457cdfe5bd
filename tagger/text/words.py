"""Cut a chunk, a run of text with no whitespace in it, into tokens as the corpus would."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import accumulate, pairwise

import regex

from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.gaps import Corrections
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, fold_case, key_of, plain_spelling
from tagger.text.patterns import CHARACTER, CONSONANTS, DIGIT, DOTTED, PIECE, UNSPACED
from tagger.text.split_points import split_points
from tagger.text.tails import LONGEST_TAIL, best_analysis
from tagger.text.unspaced import word_ends
from tagger.text.whole_words import WholeWords

_LONGEST_ENDING = 8
_SHORTEST_STEM = 2

# What to look up in place of a mark that the corpus never uses.
_STAND_INS = {"[": "(", "{": "(", "]": ")", "}": ")", "–": "--", "«": QUOTE, "»": QUOTE}
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_BY_CURVE = dict.fromkeys("“‘", OPENING_QUOTE) | dict.fromkeys("”’", CLOSING_QUOTE)
_QUOTES = frozenset([QUOTE, CLOSING_QUOTE, "'"])
_CONSONANTS = regex.compile(f"[{CONSONANTS.upper()}][{CONSONANTS}]{{1,3}}")
_SHORT_WORD = regex.compile(r"\p{L}{1,5}")
_ELIDED = regex.compile(r"\p{L}+'(\p{L})")
_TWO_STOPS = regex.compile(r"\.\.(?!\.)")
_MISSING_SPACE = regex.compile(r"(\p{L}{2,})\.(\p{Lu}\p{Ll}*|\p{Ll}{3,})(?:'\p{L}+)?")


class WordSplitter:
    def __init__(
        self, conventions: Conventions, vocabulary: Mapping[str, int], whole_words: WholeWords
    ) -> None:
        self._conventions = conventions
        self._vocabulary = vocabulary
        self._whole_words = whole_words
        self._lists = lists = conventions.lists
        self._listed = lists.links | lists.abbreviations
        self._listed_with_capital = lists.titles | lists.capitalised
        self._before_names = lists.links | lists.titles
        self._compound_ends = tuple(lists.compound_ends)
        self._abbreviations = frozenset(conventions.abbreviations)
        self._folded_abbreviations = frozenset(map(fold_case, conventions.abbreviations))
        self._unsplit = frozenset(conventions.unsplit)
        self._tails = tuple(conventions.tails)
        self.corrections = Corrections(conventions.corrections)
        # Several steps in turn ask about the same word.
        self.host_and_tail = lru_cache(64)(self._host_and_tail)
        # The segmenter of formats 1 and 2 was fitted to full-width characters as they are.
        self._plain = partial(plain_spelling, keeps_width=bool(conventions.segmenter))
        self._single_quotes = ("'", "'")  # the keys of an opening and a closing one
        if 20 * self.count("`") > self.count("'"):
            self._single_quotes = ("`", "'")
        elif conventions.has_straight_quotes:
            self._single_quotes = (OPENING_QUOTE, CLOSING_QUOTE)

    def split(self, chunk: str) -> list[tuple[str, str]]:
        """Each token with its key. The tokens spell the chunk exactly."""
        if chunk.isascii() or self._plain(chunk) == chunk:
            words = self.split_plain(chunk)
        elif (straight := chunk.translate(_STRAIGHT)).isascii():  # a quicker way for curly quotes
            words = _cut(chunk, list(accumulate(map(len, self.split_plain(straight)))))
        else:
            words = self._split_by_plain_spelling(chunk)
        words = self._whole_words.rejoin(words)
        return list(zip(words, self._keys(words), strict=True))

    def count(self, word: str) -> int:
        """How often the corpus has this word as it is written, or else in lower case."""
        return self._vocabulary.get(word) or self._vocabulary.get(word.lower(), 0)

    def _host_and_tail(self, key: str) -> tuple[str, ...]:
        """The words of "dámelo", or nothing if the rule for tails finds none."""
        conventions, folded = self._conventions, fold_case(key) if self._tails else ""
        if not folded.endswith(self._tails) or folded in self._unsplit:
            return ()
        return best_analysis(key, conventions.tails, conventions.tail_weights, self._vocabulary)

    def is_abbreviation(self, word: str) -> bool:
        """Whether the final stop of this word belongs to it."""
        stem = word[:-1]
        folded = fold_case(stem)
        if word in self._abbreviations:
            return folded not in self._lists.also_words  # Their neighbours tell; see tokens.py.
        if "." in stem and DOTTED.fullmatch(word):
            return True
        if stem.isdigit():
            return DIGIT.sub("0", word) in self._abbreviations
        if len(stem) == 1:
            if stem.isupper():  # an initial, unless it is a word like "I"
                return self.count(stem) <= max(self.count(stem.lower()), 50)
            return stem in self._listed and self.count(stem) < 20
        if folded + "." in self._folded_abbreviations and not self.count(stem):
            return True  # "DR." after "Dr.", but not "sat." after "Sat."
        if folded.endswith(self._compound_ends) and not self.count(stem):
            return True
        if folded in self._listed or (folded in self._listed_with_capital and stem[0].isupper()):
            return self.count(stem) < 10
        return len(stem) <= 4 and not self.count(stem) and bool(_CONSONANTS.fullmatch(stem))

    def _split_by_plain_spelling(self, chunk: str) -> list[str]:
        """Split the plain spelling, and make the same cuts in the user's characters."""
        characters = CHARACTER.findall(chunk)
        plain = list(map(self._plain, characters))
        written_end = dict(
            zip(accumulate(map(len, plain)), accumulate(map(len, characters)), strict=True)
        )
        ends = accumulate(map(len, self.split_plain("".join(plain))))
        return _cut(chunk, [written_end[end] for end in ends if end in written_end])

    def split_plain(self, chunk: str) -> list[str]:
        """The tokens of a chunk that is in its plain spelling."""
        if fold_case(chunk) in self._unsplit:
            return [chunk]
        words = list(self._split_by_rules(chunk))
        if not self.corrections.may_apply(chunk):
            return words
        cuts = set(accumulate(map(len, words)))
        return _cut(chunk, list(self.corrections.apply(chunk, cuts)))

    def _split_by_rules(self, chunk: str) -> Iterator[str]:
        end = 0
        while end < len(chunk) and (match := PIECE.match(chunk, end)):
            piece, end = match[0], match.end()
            if match.lastgroup == "handle":
                yield from self._split_clitics(piece)
            elif match.lastgroup != "word":
                yield piece
            elif self._conventions.segmenter and UNSPACED.search(piece):
                ends = word_ends(piece, self._conventions.segmenter, self._vocabulary)
                for part in _cut(piece, ends):
                    yield from [part] if part.isalpha() else self._split_word(part)
            elif self._conventions.is_unspaced and UNSPACED.search(piece):
                yield from _cut(piece, [len(piece.removesuffix("."))])  # The segmenter has cut it.
            elif piece[-1] == "." and chunk.startswith((",", ";"), end):
                *tokens, last = self._split_word(piece)
                if last == "." and tokens and _SHORT_WORD.fullmatch(tokens[-1]):
                    last = tokens.pop() + last  # no sentence ends in "Mass.,"
                yield from (*tokens, last)
            elif _TWO_STOPS.match(chunk, end) and self.is_abbreviation(piece + "."):
                end += 1  # "Inc.." has its own stop, then the sentence's
                yield piece + "."
            else:
                yield from self._split_word(piece)

    def _split_word(self, word: str) -> list[str]:
        """Cut at the split points first, then within each part."""
        if word.isalpha():
            return self._split_letters(word)
        if word[-1] == "." and word[:-1].isalpha():
            return self._split_part(word)
        if self._keeps_its_edges(word):
            return [word]
        bare = word.removesuffix(".")
        folded = fold_case(bare)
        if folded in self._unsplit or folded in self._lists.elided:  # "rendez-vous", "'twas"
            return _cut(word, [len(bare)])
        if word[0] == "'" and folded.partition("-")[0] in self._unsplit:
            return _cut(word, [len(bare)])  # "'s-Gravenhage"
        cuts: list[int] = []
        for point in split_points(word):
            host = self._start_of_host(bare, point.start, cuts[-1] if cuts else 0)
            if host is not None:  # The hyphen of "levantou-se" stays.
                before = self._split_parts(_cut(word[:host], cuts)) if host else []
                return before + _cut(word[host:], [len(bare) - host])
            if point.is_split(self._conventions.joints):
                cuts += point.start, point.end
        parts = _cut(word, cuts)
        if len(parts) > 1 and self._is_known_whole(bare, parts):
            return [word] if bare == word or word in self._abbreviations else [bare, "."]
        return self._split_parts(parts)

    def _start_of_host(self, word: str, point: int, last_cut: int) -> int | None:
        """If the word has a tail that starts at this split point, where its host starts."""
        if (
            len(word) - point > LONGEST_TAIL
            or fold_case(word[point:]) not in self._conventions.tails
        ):
            return None
        start = last_cut + self._end_of_proclitic(fold_case(word[last_cut:]))
        return start if self.host_and_tail(word[start:]) else None

    def _split_parts(self, parts: list[str]) -> list[str]:
        return [token for part in parts for token in self._split_part(part)]

    def _keeps_its_edges(self, word: str) -> bool:
        """True for ".NET" and "goin'", whose marks are no punctuation."""
        if word[0] == ".":
            return word[1:].isalpha() and not word.istitle() and self.count(word[1:].lower()) < 50
        return self._unclipped(word) != word

    def _unclipped(self, word: str) -> str:
        """Gives "going" for "goin'", and any other word as it is."""
        if word[-1] != "'":
            return word
        for ending in self._lists.clipped_endings:
            if word.endswith(ending[:-1] + "'"):
                full = word[:-1] + ending[-1]
                if self.count(full) > self.count(word[:-1]):
                    return full
        return word

    def _split_part(self, part: str) -> list[str]:
        if part[-1] != "." or len(part) == 1:
            return self._split_clitics(part)
        is_listed_compound = "-" in part and fold_case(part[:-1]) in self._listed  # "c.-à-d."
        if is_listed_compound or self.is_abbreviation(part.rpartition("-")[2]):
            return [part]
        if "'" in part and self._conventions.has_later_rules:
            start = self._end_of_proclitic(fold_case(part))
            rest = part[start:]
            if start and (rest[:-1] in self._lists.links or self.is_abbreviation(rest)):
                return [part[:start], rest]  # "l'ing."
        return [*self._split_clitics(part[:-1]), "."]

    def _split_clitics(self, word: str) -> list[str]:
        if word.isalpha():
            return self._split_letters(word)
        if len(word) == 1:
            return [word]
        if "." in word and (match := _MISSING_SPACE.fullmatch(word)):
            left, right = match.groups()
            if left.lower() in self._before_names and right[0].isupper():  # "Mr.Smith"
                return [left + ".", *self._split_clitics(word[len(left) + 1 :])]
            uses = max(self.count(right), self.count(right.lower()))
            if self.count(left) and uses >= (2 if right[0].isupper() else 50):
                return [left, ".", *self._split_clitics(word[len(left) + 1 :])]
        folded = fold_case(word).replace("`", "'")
        if "'" not in folded and "-" not in folded:
            return [word]
        start, end = self._end_of_proclitic(folded), len(word)
        cuts = [start]
        if start and folded[start:] in self._unsplit:  # "d'aujourd'hui"
            return _cut(word, cuts)
        enclitics = self._conventions.enclitics
        for _ in range(2):  # shouldn't've
            if folded.endswith(enclitics, start + 1, end):
                clitic = next(each for each in enclitics if folded.endswith(each, start + 1, end))
                cuts.append(end := end - len(clitic))
        parts = _cut(word, cuts)
        if len(parts) > 1 and self._is_known_whole(word, parts):
            return [word]
        if start and word[start:].isalpha() and end == len(word):  # "d'averlo"
            return [word[:start], *self._split_letters(word[start:])]
        return parts

    def _end_of_proclitic(self, folded: str) -> int:
        """Or 0, if the word starts with none."""
        for clitic in self._conventions.proclitics:
            if folded.startswith(clitic) and len(clitic) < len(folded):
                return len(clitic)
        elided = _ELIDED.match(folded)
        if elided and first_letter(elided[1]) in self._conventions.elision_before:
            return elided.start(1)
        return 0

    def _split_letters(self, word: str) -> list[str]:
        folded = fold_case(word)
        if folded in self._unsplit:
            return [word]
        if parts := self._conventions.fused.get(folded):
            if "".join(parts) == folded and (word[1:].islower() or len(word) > 3):
                return _cut(word, list(accumulate(map(len, parts))))
        elif (parts := self.host_and_tail(word)) and fold_case("".join(parts)) == folded:
            return _cut(word, list(accumulate(map(len, parts))))
        elif self._conventions.endings and not self.count(word):
            for size in range(min(_LONGEST_ENDING, len(word)), 1, -1):
                cut = self._conventions.endings.get(folded[-size:])
                if cut is not None:
                    return _cut(
                        word, [len(word) - cut] if len(word) - cut >= _SHORTEST_STEM else []
                    )
        return [word]

    def _is_known_whole(self, word: str, parts: list[str]) -> bool:
        """True for "e-mail", but not for an "it's" that the corpus once forgot to split."""
        count = self.count(word) if len(word) <= LONGEST_ENTRY else 0
        return count > 0 and 10 * count > min(self.count(part.lower()) for part in parts)

    def key(self, word: str) -> str:
        """What to look up for a token that is no quote."""
        key = key_of(word)
        if key in self._vocabulary:
            return key
        for written, usual in self._conventions.respellings.items():
            key = key.replace(written, usual).replace(written.upper(), usual.upper()) or key
        if key[0] == "-" and fold_case(key) in self._conventions.enclitics:
            return key.rpartition("-")[2] or key  # A listed "-toi" is looked up as "toi".
        # Models of format version 1 list French "du" here, to be looked up as "de".
        if parts := self._conventions.fused.get(fold_case(key)):
            return key if "".join(parts) == fold_case(key) else parts[0]
        return _STAND_INS.get(key) or self._unclipped(key)

    def _keys(self, words: list[str]) -> list[str]:
        """Keys, with quotes told apart by the side on which they touch a word."""
        keys = [self.key(word) for word in words]
        if _QUOTES.isdisjoint(keys):
            return keys
        if self._conventions.is_unspaced:  # A quote touches a word on both sides.
            return [_BY_CURVE.get(word, key) for word, key in zip(words, keys, strict=True)]
        if len(keys) == 1:
            return keys
        has_letters = [key[-1].isalnum() or key[0].isalnum() for key in keys]
        first = has_letters.index(True) if any(has_letters) else 1
        for i, key in enumerate(keys):
            if key not in _QUOTES:
                continue
            before_word = i + 1 < len(keys) and has_letters[i + 1]
            if i >= first and before_word and words[i] in "“”":  # as in Chinese, with no spaces
                opens = words[i] == "“"
            else:
                opens = i < first or (before_word and not has_letters[i - 1])
            if key != "'":
                keys[i] = OPENING_QUOTE if opens else CLOSING_QUOTE
            elif not opens and self._may_take_possessive(keys[i - 1]) and key_of(words[0]) != "'":
                continue
            elif not (opens and words[i] == "’"):  # which stands for lost letters: "’cause"
                keys[i] = self._single_quotes[not opens]
        return keys

    def _may_take_possessive(self, key: str) -> bool:
        return key[-1].lower() in self._lists.before_possessive


def first_letter(word: str) -> str:
    """In lower case and with no accent."""
    return unicodedata.normalize("NFD", word[0].lower())[0]


def _cut(text: str, cuts: list[int]) -> list[str]:
    if not cuts:
        return [text]
    return [text[start:end] for start, end in pairwise(sorted({0, *cuts, len(text)}))]
