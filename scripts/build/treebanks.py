"""A gold corpus that joins several treebanks follows the conventions of its main one.

The main treebank is too small to be used alone: an encyclopaedia has no "you". But the others mark
other attributes, and so does the silver text, whose labelling model learnt from them all.
"""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from tagger.corpora.corpus import Corpus

# Features that no treebank has. Training ignores those of a silver token if no gold one has them.
MISFIT = "Misfit=Yes"


class MainTreebank:
    def __init__(self, main_ids: str, gold: Corpus) -> None:
        """`main_ids` matches the start of each `sent_id` of the main treebank."""
        self._gold = gold
        self._is_main = [
            bool(o and re.match(main_ids, o.sent_id or "")) for o in gold.origins or ()
        ]
        main = gold.select(i for i, each in enumerate(self._is_main) if each)
        self._by_word: dict[tuple[str, str | None], set[str | None]] = defaultdict(set)
        self._by_tag: dict[str | None, set[frozenset[str]]] = defaultdict(set)
        for sentence, column in zip(main, main.column("feats") or (), strict=True):
            for word, tag, feats in zip(*sentence, column, strict=True):
                self._by_word[word.lower(), tag].add(feats)
                self._by_tag[tag].add(_attributes(feats))
        self._converted = cache(self._convert)

    def gold(self, converts_features: bool) -> Corpus:
        """The other treebanks keep their lemmas only for words that the main one lacks.

        Their features are converted or else dropped. A sentence loses all of them if one word's do
        not fit, since a single blank would mean that the word has none.
        """
        gold, all_columns = self._gold, []
        beside = gold.columns or (), gold.column("lemma") or (), gold.column("feats") or ()
        rows = zip(gold, self._is_main, *beside, strict=True)
        for sentence, is_main, columns, lemmas, feats in rows:
            if not is_main:
                # A misspelt word's lemma would teach a wrong edit.
                lemmas = [
                    None if (w.lower(), tag) in self._by_word or "Typo=Yes" in (f or "") else lemma
                    for w, tag, lemma, f in zip(*sentence, lemmas, feats, strict=True)
                ]
                feats = list(map(self._converted, *sentence, feats))
                if MISFIT in feats or not converts_features:
                    feats = [None] * len(feats)
                columns = {**(columns or {}), "lemma": lemmas, "feats": feats}
            all_columns.append(columns)
        return replace(gold, columns=all_columns)

    def silver(self, corpus: Corpus) -> Corpus:
        """With its features converted."""
        beside = corpus.columns or (), corpus.column("feats") or ()
        all_columns = [
            {**(columns or {}), "feats": tuple(map(self._converted, *sentence, feats))}
            for sentence, columns, feats in zip(corpus, *beside, strict=True)
        ]
        return replace(corpus, columns=all_columns)

    def _convert(self, word: str, tag: str | None, feats: str | None) -> str | None:
        """Without the attributes that the main treebank never marks on this tag, or else MISFIT.

        What is left fits if the main treebank marks just those attributes together: on this word,
        or on this tag if it lacks the word.
        """
        marked = frozenset().union(*self._by_tag[tag])
        kept = "|".join(each for each in (feats or "").split("|") if _attributes(each) <= marked)
        own = self._by_word.get((word.lower(), tag), set())
        if _attributes(kept) in (set(map(_attributes, own)) or self._by_tag[tag]):
            return kept or None
        return next(iter(own)) if len(own) == 1 else MISFIT


def _attributes(feats: str | None) -> frozenset[str]:
    return frozenset(each.partition("=")[0] for each in feats.split("|")) if feats else frozenset()
