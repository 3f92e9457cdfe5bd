"""Learn a corpus's conventions from its tokens and, where it has it, its running text."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import regex

from tagger.text import word_learning
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.fitting import fit_weights
from tagger.text.keys import OPENING_QUOTE, QUOTE, fold_case, key_of
from tagger.text.lists import WordLists, lists_that_fit
from tagger.text.multiwords import learn_contractions, learn_junctions
from tagger.text.sentences import WrittenSentence, running_text
from tagger.text.tokenizer import Tokenizer
from tagger.text.unspaced import learn_segmenter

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
    silver: Sequence[Sequence[str]] = (),
    silver_written: Sequence[WrittenSentence | None] | None = None,
    storable: Container[str] = (),
    dictionary: Iterable[tuple[str, str]] = (),
    lists: WordLists | None = None,
) -> Conventions:
    """`written`, if given, has the running text of each sentence, or None where there is none."""
    key = {word: key_of(word) for word in set(chain.from_iterable(sentences))}
    keyed = [[key[word] for word in sentence] for sentence in sentences]
    counts = Counter(chain.from_iterable(keyed))
    pairs = Counter(chain.from_iterable(map(pairwise, keyed)))
    shown = [(keys, text) for keys, text in zip(keyed, written or (), strict=False) if text]
    lists = lists or lists_that_fit(counts)

    chunks = word_learning.written_chunks(each for each in shown if each[1].has_spacing)
    enclitics, proclitics = word_learning.clitics(counts, pairs, chunks)
    abbreviations = word_learning.abbreviations(counts, pairs, lists)
    unshown = [s for i, s in enumerate(keyed) if not (written and written[i])]
    # A corpus that splits a clitic such as "n't" off a word splits the listed words too.
    fused = lists.fused if any(clitic[0].isalpha() for clitic in enclitics) else ()
    chunks.update(word_learning.guessed_chunks(unshown, pairs, fused))
    segmenter = learn_segmenter(keyed, counts)
    endings = {} if segmenter else word_learning.endings(chunks, counts)
    contractions, contraction_weights = learn_contractions(shown)
    conventions = Conventions(
        lists=lists,
        enclitics=enclitics,
        proclitics=proclitics,
        abbreviations=abbreviations,
        splits_final_stop=word_learning.splits_final_stop(keyed, abbreviations),
        has_straight_quotes=counts[QUOTE] > counts[OPENING_QUOTE],
        joints=word_learning.joints(chunks),
        fused={} if segmenter else word_learning.fused(chunks, counts, habitual=bool(endings)),
        endings=endings,
        is_unspaced=bool(segmenter),
        segmenter=segmenter,
        junctions=learn_junctions(shown),
        contractions=contractions,
        contraction_weights=contraction_weights,
        starters=_starters(keyed, counts),
    )
    texts = [text for _, text in shown[:_MOST_WRITTEN_SENTENCES] if text.has_spacing]
    return (
        _with_end_classifier(conventions, texts, counts) if texts and not segmenter else conventions
    )


def _starters(sentences: Sequence[Sequence[str]], counts: Counter[str]) -> tuple[str, ...]:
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
