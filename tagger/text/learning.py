"""Learn a corpus's conventions from its tokens and, where it has it, its running text."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import regex

from tagger.text import word_learning
from tagger.text.abbreviations import before_stops, find_abbreviations
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.corpus_view import CorpusView, Tag
from tagger.text.fitting import fit_weights
from tagger.text.gaps import learn_corrections
from tagger.text.keys import OPENING_QUOTE, QUOTE, fold_case, key_of
from tagger.text.lists import WordLists, lists_that_fit
from tagger.text.multiwords import learn_contractions, learn_junctions
from tagger.text.patterns import UNSPACED
from tagger.text.sentences import WrittenSentence, running_text
from tagger.text.tail_learning import learn_tails
from tagger.text.tokenizer import Tokenizer
from tagger.text.whole_words import WholeWords
from tagger.text.words import WordSplitter

_MOST_SILVER_TOKENS = 3_000_000
_COMMON = 4  # uses in the silver text
_MOST_STARTERS = 500
_MOST_CUES = 400
_CUE = regex.compile(r"[\p{L}\p{M}']{1,20}|\W{1,3}")  # no addresses or numbers in a shared model
_MOST_END_WEIGHTS = 8_000
# With fewer examples of either answer the rule does better than a classifier.
_FEWEST_END_EXAMPLES = 500
_MOST_WRITTEN_SENTENCES = 30_000


def learn_conventions(
    sentences: Sequence[Sequence[str]],
    written: Sequence[WrittenSentence | None] | None = None,
    *,
    tags: Sequence[Sequence[Tag]] | None = None,
    silver: Sequence[Sequence[str]] = (),
    silver_written: Sequence[WrittenSentence | None] | None = None,
    silver_tags: Sequence[Sequence[Tag]] | None = None,
    storable: Container[str] = (),
    dictionary: Iterable[tuple[str, str]] = (),
    lists: WordLists | None = None,
) -> Conventions:
    """`written`, if given, has the running text of each sentence, or None where there is none.

    Silver text and the dictionary's (word, tag) pairs show abbreviations, and which words have a
    tail. No word of the silver text is stored unless its key is in `storable`.
    """
    gold = CorpusView.of(sentences, tags, written)
    step = 1 + sum(map(len, silver)) // _MOST_SILVER_TOKENS
    sample = CorpusView.of(
        silver[::step],
        silver_tags and silver_tags[::step],
        silver_written and silver_written[::step],
    )
    tags_of: defaultdict[str, set[str]] = defaultdict(set)
    for word, tag in dictionary:
        tags_of[fold_case(key_of(word))].add(tag)

    conventions = _from_gold(gold, lists or lists_that_fit(gold.counts))
    if conventions.is_unspaced:
        return conventions
    conventions = _with_multiwords(conventions, gold, sample, tags_of, storable)
    found = find_abbreviations(before_stops(sample.sentences), sample.counts)
    found = [key for key in found if key in storable or key[:-1] in storable]
    conventions = with_abbreviations(conventions, found, gold.counts, tags_of)
    starters = {*conventions.starters, *(key for key in _starters(sample) if key in storable)}
    conventions = replace(conventions, starters=tuple(sorted(starters)))
    common = [key for key, count in sample.counts.items() if count >= _COMMON and key in storable]
    conventions = _with_corrections(conventions, gold, tags_of, common)
    texts = [text for _, text in gold.shown[:_MOST_WRITTEN_SENTENCES] if text.has_spacing]
    return _with_end_classifier(conventions, texts, gold.counts) if texts else conventions


def with_abbreviations(
    conventions: Conventions,
    found: Iterable[str],
    vocabulary: Mapping[str, int],
    words: Container[str] = (),
) -> Conventions:
    """Add those that are not words of the corpus, or among `words`, without their stop."""
    new = {
        key
        for key in found
        if not vocabulary.get(key[:-1]) and (len(key) <= 3 or fold_case(key[:-1]) not in words)
    }
    return replace(conventions, abbreviations=tuple(sorted({*conventions.abbreviations, *new})))


def _from_gold(gold: CorpusView, lists: WordLists) -> Conventions:
    counts, pairs = gold.counts, gold.pairs
    chunks = word_learning.written_chunks(each for each in gold.shown if each[1].has_spacing)
    enclitics, proclitics = word_learning.clitics(counts, pairs, chunks, lists.clitics)
    abbreviations = word_learning.abbreviations(counts, pairs, lists)
    unshown = [keys for keys, text in zip(gold.sentences, gold.written, strict=True) if not text]
    # A corpus that splits a clitic such as "n't" off a word splits the listed words too.
    fused = lists.fused if any(clitic[0].isalpha() for clitic in enclitics) else ()
    chunks.update(word_learning.guessed_chunks(unshown, pairs, fused))
    unspaced = sum(n for key, n in counts.items() if not key.isascii() and UNSPACED.search(key))
    is_unspaced = 10 * unspaced > counts.total()
    return Conventions(
        lists=lists,
        has_later_rules=True,
        enclitics=enclitics,
        proclitics=proclitics,
        abbreviations=abbreviations,
        splits_final_stop=word_learning.splits_final_stop(gold.sentences, abbreviations),
        has_straight_quotes=counts[QUOTE] > counts[OPENING_QUOTE],
        joints=word_learning.split_rules(chunks),
        unsplit=tuple(sorted(lists.unsplit)),
        elision_before=word_learning.elision_before(counts, pairs),
        digit_spaces=word_learning.digit_spaces(counts, pairs),
        respellings=word_learning.respellings(counts, lists.respellings),
        fused={} if is_unspaced else word_learning.fused(chunks, counts),
        is_unspaced=is_unspaced,
        junctions=learn_junctions(gold),
        starters=_starters(gold),
    )


def _with_multiwords(
    conventions: Conventions,
    gold: CorpusView,
    silver: CorpusView,
    dictionary: Mapping[str, set[str]],
    storable: Container[str],
) -> Conventions:
    contractions, weights = learn_contractions(
        gold, silver, storable, conventions.lists.contractions
    )
    tails, tail_weights, exceptions = learn_tails(
        gold, silver, dictionary, storable, conventions.lists
    )
    fused, unsplit = dict(conventions.fused), set(conventions.unsplit)
    for key, words in exceptions.items():
        if not words:
            unsplit.add(key)
        elif key not in unsplit:
            (fused if "".join(words) == key else contractions).setdefault(key, words)
    # An elided contraction, such as "dell'", leans on the next word as "l'" does.
    proclitics = {*conventions.proclitics, *(key for key in contractions if key[-1] == "'")}
    return replace(
        conventions,
        proclitics=tuple(sorted(proclitics, key=lambda key: (-len(key), key))),
        unsplit=tuple(sorted(unsplit | proclitics)),
        fused=fused,
        tails=tails,
        tail_weights=tail_weights,
        contractions=contractions,
        contraction_weights=weights,
    )


def _with_corrections(
    conventions: Conventions, gold: CorpusView, dictionary: Iterable[str], common: list[str]
) -> Conventions:
    """Try the rules so far on the corpus, and note where they fail."""
    split = WordSplitter(conventions, gold.counts, WholeWords()).split_plain
    unsplit = word_learning.unsplit(gold.counts, gold.pairs, split)
    unsplit |= word_learning.compounds([*common, *dictionary], gold, split)
    conventions = replace(conventions, unsplit=tuple(sorted({*conventions.unsplit, *unsplit})))

    split = WordSplitter(conventions, gold.counts, WholeWords()).split_plain
    texts = (text for _, text in gold.shown if text.has_spacing)
    return replace(conventions, corrections=learn_corrections(texts, split))


def _starters(source: CorpusView) -> tuple[str, ...]:
    counts, sentences = source.counts, source.sentences
    first = Counter(next((key for key in keys if key[:1].isalnum()), "") for keys in sentences)
    starters = [
        key
        for key, count in first.most_common()
        if key.istitle()
        and key.isalpha()
        and len(key) <= LONGEST_ENTRY
        and count >= 0.6 * counts[key] + 0.5
        and 4 * counts[key.lower()] >= counts[key]
    ]
    return tuple(sorted(starters[:_MOST_STARTERS]))


def _with_end_classifier(
    conventions: Conventions, written: Sequence[WrittenSentence], counts: Counter[str]
) -> Conventions:
    folded: Counter[str] = Counter()
    for key, count in counts.items():
        folded[fold_case(key)] += count
    common = (key for key, count in folded.most_common(_MOST_CUES) if count >= 10)
    cued = replace(conventions, cues=tuple(filter(_CUE.fullmatch, common)))

    text, starts = running_text(written)
    features, next_starts = Tokenizer(cued, counts).end_examples(text)
    answers = np.isin(next_starts, starts)
    if min(answers.sum(), (~answers).sum()) < _FEWEST_END_EXAMPLES:
        return conventions
    kept, weights = fit_weights(features, answers, c=1.5, most=_MOST_END_WEIGHTS)
    return replace(cued, end_features=tuple(kept.tolist()), end_weights=tuple(weights.tolist()))
