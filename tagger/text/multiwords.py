"""Multiword tokens, as Universal Dependencies has them.

Some spell their words out, as "don't" does. They are cut like any other text, and the kind of
junction says that the pieces belong together. A contraction, such as French "du", cannot be cut:
its words take its place. Where the form may also be one word, as "des" may, its neighbours decide.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex

from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.fitting import fit_weights
from tagger.text.keys import MARKUP, fold_case, key_of
from tagger.text.packed import pack
from tagger.text.sentences import Sentences, WrittenSentence

Shown = Sequence[tuple[Sequence[str], WrittenSentence]]  # sentences as keys, and as running text

_CLITIC = regex.compile(r"(\p{L}*+['`-])?\p{L}[\p{L}\p{M}]*+")
_WORD = regex.compile(r"[\p{L}\p{M}'-]{1,20}")  # no numbers, and no `_` for a word left unsaid
_MOST_CONTRACTIONS = 5_000
_MOST_WEIGHTS = 10_000
_FEWEST_EXAMPLES = 10  # of each answer, for a classifier to be worth fitting


def junction(left: str, right: str) -> str | None:
    """The kind of place where two keys touch: "A|A'A" in "don't". A is any letters, 9 a digit."""
    if right == "'":
        return f"{left[-1].lower()}|'"
    if not (clitic := _CLITIC.fullmatch(right)):
        return None
    last = "A" if left[-1].isalpha() else "9" if left[-1].isdigit() else left[-1]
    lead = (clitic[1] or "").replace("`", "'")
    return f"{last}|{'A' * (len(lead) > 1)}{lead[-1:]}A"


def expand_contractions(sentences: Sentences, conventions: Conventions) -> Sentences:
    """Put their words in place of the multiword tokens that are listed with only one."""
    multiwords = np.asarray(sentences.multiwords)
    candidates = np.flatnonzero(multiwords[:, 1] == 1)
    if not len(candidates):
        return sentences
    words, keys = pack(sentences.words), pack(sentences.keys)
    weights = conventions.contraction_weights
    bounds = np.cumsum(sentences.lengths)
    indices = multiwords[candidates, 0]
    numbers = bounds.searchsorted(indices, "right")  # of their sentences
    stops = bounds[numbers]
    starts = stops - np.asarray(sentences.lengths)[numbers]

    written, expansions, sizes = [], [], []
    for i, start, stop in zip(indices.tolist(), starts.tolist(), stops.tolist(), strict=True):
        key = keys[i]
        form, score = fold_case(key), 0
        if form in weights:
            before = _first_seen(keys, range(i - 1, start - 1, -1))
            after = _first_seen(keys, range(i + 1, stop))
            score = sum(weights.get(name, 0) for name in _features(key, before, after))
        # Portuguese "no" is no longer listed once it has taken the stop of "no. 5".
        parts = conventions.contractions.get(form, ()) if score >= 0 else ()
        sizes.append(len(parts) or 1)
        if parts:
            written.append(words[i])
            expansions.append(_cased_like(key, parts))

    multiwords[candidates, 1] = sizes
    repeats = np.ones(len(words), np.int64)
    repeats[indices] = sizes
    moved = np.concatenate([[0], np.cumsum(repeats)])  # each token's first word
    multiwords[:, 0] = moved[multiwords[:, 0]]
    expanded = indices[repeats[indices] > 1]
    return Sentences(
        words.replaced(expanded, expansions),
        keys.replaced(expanded, expansions),
        np.repeat(sentences.starts, repeats),
        np.repeat(sentences.ends, repeats),
        np.diff(moved[bounds], prepend=0),
        multiwords[multiwords[:, 1] > 1],
        written,
    )


def _first_seen(keys: Sequence[str], indices: range) -> str:
    return next((key for key in map(keys.__getitem__, indices) if key != MARKUP), "")


def _cased_like(key: str, parts: Sequence[str]) -> Sequence[str]:
    if key.isupper():
        return [part.upper() for part in parts]
    return [parts[0].capitalize(), *parts[1:]] if key[0].isupper() else parts


def _features(key: str, before: str, after: str) -> list[str]:
    form, is_name = fold_case(key), f"{key[0].isupper():d}{before[:1].isupper():d}"
    before, after = fold_case(before), fold_case(after)
    endings = [f"{form} -{before[-size:]}" for size in (1, 2, 3) if len(before) > size]
    return [form, f"{form} ^{is_name}", f"{form} <{before}", f"{form} >{after}", *endings]


def learn_junctions(shown: Shown) -> tuple[str, ...]:
    """The kinds of junction that are more often inside a multiword token than between two."""
    votes: Counter[str | None] = Counter()
    for keys, written in shown:
        inside = {i for first, count in written.multiwords for i in range(first + 1, first + count)}
        for i, (left, right) in enumerate(pairwise(written.spans), 1):
            if left[1] == right[0] and keys[i - 1]:
                votes[junction(keys[i - 1], keys[i])] += 1 if i in inside else -1
    return tuple(sorted(kind for kind, vote in votes.items() if kind and vote > 0))


def learn_contractions(shown: Shown) -> tuple[dict[str, tuple[str, ...]], dict[str, int]]:
    """Each contraction's words, and weights for the forms that are often one word instead."""
    expansions: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for key, parts, _, _ in _tokens(shown, None):
        if all(map(_WORD.fullmatch, [key, *parts])):
            expansions[fold_case(key)][tuple(part.lower() for part in parts)] += 1
    examples: defaultdict[str, list[tuple[list[str], bool]]] = defaultdict(list)
    for key, parts, before, after in _tokens(shown, set(expansions)) if expansions else ():
        examples[fold_case(key)].append((_features(key, before, after), len(parts) > 1))

    contractions, doubtful = {}, []
    for form in sorted(examples, key=lambda form: -len(examples[form]))[:_MOST_CONTRACTIONS]:
        split = sum(is_split for _, is_split in examples[form])
        whole = len(examples[form]) - split
        if min(split, whole) >= _FEWEST_EXAMPLES:
            doubtful += examples[form]
        elif split <= whole:
            continue
        contractions[form] = expansions[form].most_common(1)[0][0]
    return contractions, _fitted(doubtful) if doubtful else {}


def _tokens(shown: Shown, forms: set[str] | None) -> Iterator[tuple[str, Sequence[str], str, str]]:
    """Each contraction, or each token of these forms: its key, its words and its neighbours."""
    for keys, written in shown:
        spans = written.spans
        firsts = [i for i in range(len(spans)) if not i or spans[i] != spans[i - 1]]
        for first, stop in pairwise([*firsts, len(spans)]):
            if forms is None and stop - first == 1:
                continue
            key = key_of(written.text[slice(*spans[first])])
            if forms is None or fold_case(key) in forms:
                after = keys[stop] if stop < len(keys) else ""
                yield key, keys[first:stop], keys[first - 1] if first else "", after


def _fitted(examples: list[tuple[list[str], bool]]) -> dict[str, int]:
    # A word that was met only once is no evidence, and has no place in a model that is shared.
    counts = Counter(name for names, _ in examples for name in names)
    kept = [name for name, count in counts.items() if count > 1 and len(name) <= LONGEST_ENTRY]
    numbers = {name: number for number, name in enumerate(kept)}
    features = np.full((len(examples), max(len(names) for names, _ in examples)), -1)
    for row, (names, _) in zip(features, examples, strict=True):
        row[: len(names)] = [numbers.get(name, -1) for name in names]
    answers = np.array([is_split for _, is_split in examples])
    found, weights = fit_weights(features, answers, c=1.0, most=_MOST_WEIGHTS)
    biases = dict.fromkeys((names[0] for names, _ in examples), 0)  # which mark a form as doubtful
    return biases | dict(zip(map(kept.__getitem__, found), weights.tolist(), strict=True))
