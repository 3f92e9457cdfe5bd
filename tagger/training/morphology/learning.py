"""From a corpus to a `Morphology`: count its entries, then fit the weights."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from tagger.corpora.corpus import Corpus
from tagger.corpora.dictionary import DictionaryRow
from tagger.jit import Bools, Ints
from tagger.morphology.analyser import Analyser, opens_sentence
from tagger.morphology.stored import (
    COLUMNS,
    NO_BUNDLE,
    NO_LEMMA,
    Morphology,
    empty_morphology,
)
from tagger.morphology.tables import has_dotless_i, tables_of
from tagger.text.keys import keys_of
from tagger.text.packed import pack
from tagger.text.privacy import storable_words
from tagger.training.morphology import fitting
from tagger.training.morphology.edits import learn_edits
from tagger.training.morphology.examples import (
    BUNDLE,
    LEMMA,
    NO_STATE,
    STATE,
    WORD,
    Examples,
    Numbering,
    StateColumns,
    distinct,
)

_GROWTH = 1.05  # An update that leaves the lexicon smaller than this, by ratio, refits nothing.
_ROUNDS = 8
_RARE = 20  # A correction overrules a word that had up to so many uses in its state.


def learn_morphology(
    corpus: Corpus,
    state_columns: StateColumns,
    silver: Corpus | None = None,
    *,
    dictionary: Sequence[DictionaryRow] = (),
    storable: Container[str] | None = None,
    states: Ints | None = None,
    seed: int = 0,
) -> Morphology | None:
    """None if the corpus has no column but those of the states.

    `state_columns` has each state's "upos", its "xpos" or both. A token's state is found from
    those, unless `states` gives each one's. Silver text teaches features, and which words exist.
    """
    columns = _columns_of(corpus, state_columns)
    if not columns:
        return None
    rng = np.random.default_rng(seed)
    old = empty_morphology()
    numbering = Numbering(old, columns, state_columns)
    gold = examples = numbering.examples(corpus, states)
    if silver:
        more = numbering.examples(silver, is_silver=True)
        examples = Examples(*(np.concatenate(pair, -1) for pair in zip(gold, more, strict=True)))
    morphology, entries = _counted(old, numbering, examples)

    tables = tables_of(morphology)
    bundle_weights, analysed = fitting.fit_bundles(tables, rng)
    chain_weights = fitting.fit_chain(
        tables, analysed, entries, examples.lengths, len(corpus), rng, old.chain_weights, 0
    )
    morphology = replace(morphology, bundle_weights=bundle_weights, chain_weights=chain_weights)
    are_initial = _are_initial(morphology, examples, entries)
    if storable is None:
        storable = storable_words(keys_of(list(each.words)) for each in silver or ())
        storable |= {key for each in corpus for key in keys_of(list(each.words))}
    kept = _among(morphology.strings.strings, storable)[morphology.entries[WORD]]
    morphology = replace(
        morphology,
        entries=morphology.entries[:, kept],
        counts=morphology.counts[kept],
        fitted=np.array([kept.sum(), len(entries)]),
    )
    return _compact(_with_lemma_weights(morphology, are_initial[kept], rng))


def update_morphology(
    morphology: Morphology | None,
    corpus: Corpus,
    state_columns: StateColumns,
    *,
    storable: Container[str] | None = None,
    states: Ints | None = None,
    seed: int = 0,
) -> Morphology | None:
    """Add a corpus, without the old one. The states must be the old ones, and then any new."""
    if morphology is None:
        return learn_morphology(corpus, state_columns, storable=storable, states=states, seed=seed)
    old, rng = morphology, np.random.default_rng(seed)
    numbering = Numbering(old, _columns_of(corpus, state_columns), state_columns)
    examples = numbering.examples(corpus, states)
    if storable is not None:
        is_private = ~_among(list(numbering.strings), storable)[examples.tokens[WORD]]
        examples.tokens[STATE, is_private] = NO_STATE  # so that it gets no entry
    new, entries = _counted(old, numbering, examples)

    tables = tables_of(new)
    analysed = fitting.analyse(tables, old.bundle_weights, np.unique(entries[entries >= 0]))
    fitted, tokens = old.fitted.tolist()
    chain_weights = fitting.fit_chain(
        tables, analysed, entries, examples.lengths, len(corpus), rng, old.chain_weights, tokens
    )
    new = replace(
        new, chain_weights=chain_weights, fitted=np.array([fitted, tokens + len(entries)])
    )
    if len(new.counts) > _GROWTH * fitted or new.columns != old.columns:
        new = replace(new, bundle_weights=fitting.fit_bundles(tables, rng)[0])
        new.fitted[0] = len(new.counts)
        new = _with_lemma_weights(new, _are_initial(new, examples, entries), rng)
    return _compact(_made_to_stick(new, examples, entries))


def _made_to_stick(morphology: Morphology, examples: Examples, entries: Ints) -> Morphology:
    """Where a rare word still comes out wrong in its own sentence, count that use more heavily."""
    strings, tokens = morphology.strings.strings, examples.tokens
    words = pack([strings[word] for word in tokens[WORD].tolist()])
    states, lemmas = np.maximum(tokens[STATE], 0), np.array(strings, object)[tokens[LEMMA]]
    _, pairs, _ = distinct(morphology.entries[: STATE + 1])
    counts, has_lemma = morphology.counts.copy(), morphology.entries[LEMMA] != NO_LEMMA
    # A word that these sentences themselves label in two ways is ambiguous, not corrected.
    labellings = np.bincount(pairs[np.unique(entries[entries >= 0])], minlength=len(pairs))
    is_rare, has_rare_lemma = (
        np.append((np.bincount(pairs, uses)[pairs] <= _RARE) & (labellings[pairs] == 1), False)
        for uses in (counts, counts * has_lemma)
    )
    checks_bundle = is_rare[entries] & (tokens[BUNDLE] != NO_BUNDLE)
    checks_lemma = has_rare_lemma[entries] & (tokens[LEMMA] != NO_LEMMA)
    for _ in range(_ROUNDS):
        analyser = Analyser(replace(morphology, counts=counts))
        given_lemmas, bundles = analyser.analyse(words, words, states, examples.lengths)
        is_wrong = checks_bundle & (tokens[BUNDLE] != bundles)
        is_wrong |= checks_lemma & (lemmas != np.array(given_lemmas.strings, object))
        if not is_wrong.any():
            break
        counts[np.unique(entries[is_wrong])] *= 3
    return replace(morphology, counts=counts)


def _columns_of(corpus: Corpus, state_columns: StateColumns) -> list[str]:
    return [name for name in COLUMNS if name not in state_columns and corpus.column(name)]


def _counted(old: Morphology, numbering: Numbering, examples: Examples) -> tuple[Morphology, Ints]:
    """The old morphology with these tokens in its lexicon, and each token's entry or -1."""
    has_state = examples.tokens[STATE] != NO_STATE
    table = np.concatenate([old.entries, examples.tokens[:, has_state]], axis=1)
    firsts, ids, _ = distinct(table)
    counts = np.bincount(ids, np.concatenate([old.counts, np.ones(has_state.sum())]), len(firsts))
    entries = np.full(len(has_state), -1, np.int32)
    entries[has_state] = ids[len(old.counts) :]
    morphology = replace(
        old,
        columns=numbering.columns,
        strings=pack(list(numbering.strings)),
        groups=numbering.groups(),
        bundles=np.array(numbering.bundles, np.int32).T,
        entries=table[:, firsts],
        counts=counts.astype(np.float32),
    )
    return morphology, entries


def _are_initial(morphology: Morphology, examples: Examples, entries: Ints) -> Bools:
    """Whether most of each entry's uses began a sentence."""
    strings = morphology.strings
    opens = np.array([opens_sentence(byte) for byte in range(256)])[
        strings.data[strings.offsets[:-1]]
    ]
    before = np.concatenate([[0], np.cumsum(opens[examples.tokens[WORD]])])
    starts = np.cumsum(examples.lengths) - examples.lengths
    is_initial = before[:-1] == np.repeat(before[starts], examples.lengths)
    uses = np.bincount(entries + 1, is_initial, len(morphology.counts) + 1)[1:]
    are_initial: Bools = 2 * uses > morphology.counts
    return are_initial


def _among(strings: list[str], container: Container[str]) -> Bools:
    return np.fromiter(map(container.__contains__, strings), np.bool_, len(strings))


def _with_lemma_weights(
    morphology: Morphology, are_initial: Bools, rng: np.random.Generator
) -> Morphology:
    strings = morphology.strings.strings
    capital_i = "ı" if has_dotless_i(morphology.strings.data) else "i"
    lower = [string.replace("İ", "i").replace("I", capital_i).lower() for string in strings]
    words, states, _, lemmas = morphology.entries[:, morphology.entries[LEMMA] != NO_LEMMA].tolist()
    groups = morphology.groups.tolist()
    edits = learn_edits(
        (groups[state], lower[word], lower[lemma])
        for word, state, lemma in zip(words, states, lemmas, strict=True)
    )
    ids = {string: i for i, string in enumerate(strings)}
    table = [
        (group, kind, ids.setdefault(cut, len(ids)), ids.setdefault(added, len(ids)), support)
        for (group, kind, cut, added), support in edits.items()
    ]
    morphology = replace(
        morphology, strings=pack(list(ids)), edits=np.array(table, np.int32).reshape(-1, 5).T
    )
    weights = fitting.fit_lemmas(tables_of(morphology), are_initial, rng)
    return replace(morphology, lemma_weights=weights)


def _compact(morphology: Morphology) -> Morphology:
    """Drop the strings that nothing uses, and sort the rest and the entries, to compress well."""
    bundles, entries, edits = (
        getattr(morphology, n).copy() for n in ("bundles", "entries", "edits")
    )
    references = [bundles[1:], entries[WORD], entries[LEMMA], edits[2:4]]
    strings = morphology.strings.strings
    used = np.unique(np.concatenate([[0], *(array.ravel() for array in references)])).tolist()
    used.sort(key=strings.__getitem__)
    numbers = np.zeros(len(strings), np.int32)
    numbers[used] = np.arange(len(used))
    for array in references:
        array[...] = numbers[array]
    order = np.lexsort(entries[::-1])
    return replace(
        morphology,
        strings=pack([strings[i] for i in used]),
        bundles=bundles,
        entries=entries[:, order],
        counts=morphology.counts[order],
        edits=edits,
    )
