"""English `noun_phrase` against CoNLL-2000's noun chunks, from the corpus's words alone.

The definitions differ. CoNLL-2000 cuts "the bank's shares" into "the bank" and "'s shares", keeps
"stocks and bonds" and "about 5%" whole, and counts "that" or "some" when they stand alone.
"""

from itertools import accumulate

import tagger
from scripts.benchmarks.corpora import QUICK_SENTENCES
from scripts.benchmarks.timing import print_table
from tagger.api.spans import find_spans
from tagger.corpora.corpus import Corpus
from tagger.text.sentences import Sentences

Spans = set[tuple[int, int]]


def found_and_gold(model: tagger.Tagger, pattern: str, corpus: Corpus) -> tuple[Spans, Spans]:
    words = [word for sentence in corpus for word in sentence.words]
    lengths = [len(sentence.words) for sentence in corpus]
    sentences = Sentences(words, words, (), (), lengths)
    columns = model.annotate(sentences, model.decode(words, lengths), model.columns)
    found = model.finder.checked(pattern).matches(sentences, {"word": words, **columns})
    gold = {
        (offset + first, offset + stop)
        for offset, sentence in zip(accumulate(lengths, initial=0), corpus, strict=False)
        for kind, first, stop in find_spans(map(str, sentence.tags))
        if kind == "NP"
    }
    return {(first, stop) for first, stop in found.tolist()}, gold


def row(label: str, found: Spans | set[int], gold: Spans | set[int]) -> list[str]:
    right = len(found.intersection(gold))
    shares = right / len(found), right / len(gold), 2 * right / (len(found) + len(gold))
    return [label, *(f"{100 * share:.1f}" for share in shares)]


def run(quick: bool) -> None:
    corpus = tagger.read_corpus("conll2000:test", tag_column="chunk")
    corpus = corpus[:QUICK_SENTENCES] if quick else corpus
    found, gold = found_and_gold(tagger.load("en"), "noun_phrase", corpus)
    last_words = ({stop for _, stop in spans} for spans in (found, gold))
    rows = [row("both ends", found, gold), row("the last word", *last_words)]
    print_table("noun_phrase, CoNLL-2000", ["right in", "precision", "recall", "F1"], rows)
