"""Undo the cuts in silver text that this model's tokeniser would not make.

Silver text was cut by an earlier tokeniser. If it has only "bzw" and ".", the tagger never learns
the token "bzw." that it will be given.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress

from tagger.corpora.corpus import Corpus, TaggedSentence
from tagger.text.conventions import Conventions
from tagger.text.keys import fold_case, key_of
from tagger.text.sentences import WrittenSentence
from tagger.text.whole_words import WholeWords
from tagger.text.words import WordSplitter


class _EveryWord:
    def __contains__(self, word: object) -> bool:
        return True


EVERY_WORD = _EveryWord()  # as `storable`, for the conventions that mend and are never stored


def mended(silver: Corpus, gold: Corpus, conventions: Conventions) -> Corpus:
    """A joined word keeps the labels of its first part. The result has no running text."""
    vocabulary = Counter(map(key_of, chain.from_iterable(each.words for each in gold)))
    splitter = WordSplitter(conventions, vocabulary, WholeWords())
    unsplit = frozenset(conventions.unsplit)

    @cache
    def takes_stop(word: str) -> bool:
        return word.isalpha() and splitter.is_abbreviation(word + ".")

    def joined_on(words: Sequence[str], written: WrittenSentence | None) -> set[int]:
        """The words that belong to the one before. A sentence keeps its last stop."""
        found = {
            i for i in range(1, len(words) - 1) if words[i] == "." and takes_stop(words[i - 1])
        }
        for first, count in written.multiwords if written else ():
            if fold_case("".join(words[first : first + count])) in unsplit:
                found.update(range(first + 1, first + count))
        return found

    sentences, columns = list(silver), list(silver.columns or [None] * len(silver))
    for number, written in enumerate(silver.written or [None] * len(silver)):
        words, tags = sentences[number]
        if found := joined_on(words, written):
            words, is_kept = list(words), [i not in found for i in range(len(words))]
            for i in sorted(found, reverse=True):
                words[i - 1 : i + 1] = [words[i - 1] + words[i]]
            sentences[number] = TaggedSentence(words, list(compress(tags, is_kept)))
            labels = (columns[number] or {}).items()
            columns[number] = {name: tuple(compress(values, is_kept)) for name, values in labels}
    return Corpus(sentences, silver.tagset, silver.sources, columns=silver.columns and columns)
