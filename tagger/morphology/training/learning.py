"""From a corpus to a `Morphology`: count its entries, then fit the weights."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tagger.jit import Bools, Ints
from tagger.lattice.arrays import are_in, offsets_of, row_indices
from tagger.morphology.analyser import opens_sentence
from tagger.morphology.stored import (
    BUNDLE,
    COLUMNS,
    LEMMA,
    NO_BUNDLE,
    NO_LEMMA,
    STATE,
    WORD,
    Morphology,
    empty_morphology,
    states_by_label,
)
from tagger.morphology.tables import PROPN, has_dotless_i, tables_of
from tagger.morphology.training import fitting
from tagger.morphology.training.corrections import with_corrections_heeded, with_lemmas_replaced
from tagger.morphology.training.descent import NO_ENTRY
from tagger.morphology.training.dictionary import Proofreader, Row, normalised, with_dictionary
from tagger.morphology.training.edits import learn_edits
from tagger.morphology.training.examples import (
    NO_STATE,
    Corpus,
    Examples,
    Numbering,
    StateColumns,
    distinct,
)
from tagger.text.packed import pack

_COMMON = 10  # uses that show a second lemma to be no slip
_GROWTH = 1.05  # An update that leaves the lexicon smaller than this, by ratio, refits nothing.


def learn_morphology(
    corpus: Corpus,
    state_columns: StateColumns,
    silver: Corpus | None = None,
    *,
    dictionary: Sequence[Any] = (),
    storable: Container[str],
    states: Ints | None = None,
    seed: int = 0,
) -> Morphology | None:
    """None if there is no dictionary, and the corpus has no column but those of the states.

    `state_columns` has each state's "upos", its "xpos" or both. A token's state is found from
    those, unless `states` gives each one's. Silver text teaches features, and which words exist.
    `dictionary` has the rows that `as_dictionary` gives. Of the corpus and the silver text, only
    the words whose keys are `storable` leave an entry, a lemma or an edit.
    """
    columns = _columns_of(corpus, state_columns)
    if not columns and not dictionary:
        return None
    rng = np.random.default_rng(seed)
    old = empty_morphology(len(next(iter(state_columns.values()))))
    numbering = Numbering(old, [*columns, "lemma"] if dictionary else columns, state_columns)
    examples = numbering.examples(corpus, states)

    rows = _rows_by_state(dictionary, _counted(old, numbering, examples)[0], state_columns, corpus)
    proofreader = Proofreader(examples, numbering, rows)
    if "lemma" in columns:
        proofreader.settle_spellings()
    elif dictionary:
        proofreader.supply_lemmas((numbering.groups() == PROPN).tolist())
    proofreader.forget_typos(numbering.are_typos(examples))
    if silver:
        more = numbering.examples(silver, is_silver=True)
        examples = Examples(*(np.concatenate(two, -1) for two in zip(examples, more, strict=True)))
    morphology, entries = _counted(old, numbering, examples)

    tables = tables_of(morphology)
    bundle_weights, analysed = fitting.fit_bundles(tables, rng)
    copies, copy_lengths = _with_homographs_put_in(morphology, entries, examples.lengths)
    sentences = np.concatenate([copies, entries]), np.concatenate([copy_lengths, examples.lengths])
    gold = len(copy_lengths) + len(corpus)
    chain_weights = fitting.fit_chain(tables, analysed, *sentences, gold, rng, old.chain_weights, 0)
    are_initial = _are_initial(morphology, examples, entries)
    kept = are_in(morphology.strings, storable)[morphology.entries[WORD]]
    morphology = replace(
        with_dictionary(morphology, rows),
        entries=morphology.entries[:, kept],
        counts=morphology.counts[kept],
        bundle_weights=bundle_weights,
        chain_weights=chain_weights,
        fitted=np.array([kept.sum(), len(entries)]),
    )
    return _compact(_with_lemma_weights(morphology, are_initial[kept], rng))


def update_morphology(
    old: Morphology | None,
    corpus: Corpus,
    state_columns: StateColumns,
    *,
    storable: Container[str],
    states: Ints | None = None,
    seed: int = 0,
) -> Morphology | None:
    """Add a corpus, without the old one. The states must be the old ones, and then any new."""
    if old is None:
        return learn_morphology(corpus, state_columns, storable=storable, states=states, seed=seed)
    rng = np.random.default_rng(seed)
    numbering = Numbering(old, _columns_of(corpus, state_columns), state_columns)
    examples = numbering.examples(corpus, states)
    is_typo = numbering.are_typos(examples)  # Its spelling may also be that of a real word.
    examples.tokens[BUNDLE, is_typo], examples.tokens[LEMMA, is_typo] = NO_BUNDLE, NO_LEMMA
    is_private = ~are_in(numbering.strings, storable)[examples.tokens[WORD]]
    examples.tokens[STATE, is_private] = NO_STATE  # so that it gets no entry
    new, entries = _counted(with_lemmas_replaced(old, examples), numbering, examples)

    tables = tables_of(new)
    analysed = fitting.analyse(tables, old.bundle_weights, np.unique(entries[entries != NO_ENTRY]))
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
    return _compact(with_corrections_heeded(new, examples, entries))


def _columns_of(corpus: Corpus, state_columns: StateColumns) -> list[str]:
    return [name for name in COLUMNS if name not in state_columns and corpus.column(name)]


def _rows_by_state(
    dictionary: Sequence[Any], counted: Morphology, state_columns: StateColumns, corpus: Corpus
) -> set[Row]:
    """The dictionary's rows, with the states that each tag fits in place of the tag."""
    tag_column = corpus.tagset if corpus.tagset in state_columns else next(iter(state_columns))
    fitting_states = {}
    for heading in {row.column for row in dictionary}:
        column = heading if heading in (*state_columns, *counted.columns) else str(tag_column)
        for tag, states in states_by_label(state_columns, counted, column).items():
            fitting_states[heading, tag] = tuple(states)
    return normalised(
        (row.word, row.lemma, fitting_states.get((row.column, row.tag), ())) for row in dictionary
    )


def _counted(old: Morphology, numbering: Numbering, examples: Examples) -> tuple[Morphology, Ints]:
    """The old morphology with these tokens in its lexicon, and each token's entry or NO_ENTRY."""
    has_state = examples.tokens[STATE] != NO_STATE
    table = np.concatenate([old.entries, examples.tokens[:, has_state]], axis=1)
    firsts, ids, _ = distinct(table)
    counts = np.bincount(ids, np.concatenate([old.counts, np.ones(has_state.sum())]), len(firsts))
    entries = np.full(len(has_state), NO_ENTRY, np.int32)
    entries[has_state] = ids[len(old.counts) :]
    new_states = numbering.states - len(old.groups)
    morphology = replace(
        old,
        columns=numbering.columns,
        strings=pack(list(numbering.strings)),
        groups=numbering.groups(),
        bundles=np.array(numbering.bundles, np.int32).T,
        entries=table[:, firsts],
        counts=counts.astype(np.float32),
        dictionary_tags=np.pad(old.dictionary_tags, [(0, 0), (0, new_states)]),
    )
    return morphology, entries


def _with_homographs_put_in(
    morphology: Morphology, entries: Ints, lengths: Ints
) -> tuple[Ints, Ints]:
    """Copies of sentences, as entries and lengths, with "'s" in place of "is" or "has".

    A word with two lemmas has few examples of its own to tell them apart by. Other words with the
    same state, bundle and lemma supply more.
    """
    table = morphology.entries
    common = np.flatnonzero((table[LEMMA] != NO_LEMMA) & (morphology.counts >= _COMMON))
    _, spellings, lemmas = distinct(table[[WORD, STATE, BUNDLE]][:, common])
    homographs = common[lemmas[spellings] > 1]
    _, analyses, _ = distinct(table[[STATE, BUNDLE, LEMMA]])
    stand_ins = np.full(len(analyses), NO_ENTRY, np.int32)
    stand_ins[analyses[homographs]] = homographs
    replaced = np.append(stand_ins[analyses], NO_ENTRY)[entries]
    sentences = row_indices(offsets_of(lengths))
    is_copied = np.bincount(sentences[replaced != NO_ENTRY], minlength=len(lengths)) > 0
    copies = np.where(replaced != NO_ENTRY, replaced, entries)
    return copies[is_copied[sentences]], lengths[is_copied]


def _are_initial(morphology: Morphology, examples: Examples, entries: Ints) -> Bools:
    """Whether most of each entry's uses began a sentence."""
    first_bytes = morphology.strings.data[morphology.strings.offsets[:-1]]
    opens = np.array([opens_sentence(byte) for byte in range(256)])[first_bytes]
    openers_before = np.concatenate([[0], np.cumsum(opens[examples.tokens[WORD]])])
    starts = np.cumsum(examples.lengths) - examples.lengths
    is_initial = openers_before[:-1] == np.repeat(openers_before[starts], examples.lengths)
    uses = np.bincount(entries - NO_ENTRY, is_initial, len(morphology.counts) + 1)[1:]
    are_initial: Bools = 2 * uses > morphology.counts
    return are_initial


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
    bundles, entries, edits, rewrites = (
        getattr(morphology, name).copy() for name in ("bundles", "entries", "edits", "rewrites")
    )
    references = [bundles[1:], entries[WORD], entries[LEMMA], edits[2:4], rewrites[2]]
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
        rewrites=rewrites,
    )
