"""A `Morphology` laid out for kernels: structs in linked lists, which hash tables lead to."""

from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Ints, helper, int64, kernel, stage
from tagger.jit.hashing import empty_table, find, insert, mix, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.jit.pinned import Pinned
from tagger.jit.vectors import LANES
from tagger.lattice.arrays import offsets_of
from tagger.morphology.forms import (
    FORM,
    Struct,
    Structs,
    base_letters,
    hash_ending,
    hash_without_accents,
    lower_case,
    read_form,
    struct,
)
from tagger.morphology.stored import BUNDLE, GROUPS, NO_BUNDLE, NO_LEMMA, Morphology
from tagger.morphology.weights import MOST_ATTRIBUTES
from tagger.text.packed import Packed

END = -1  # of a list
LONGEST_ENDING = 5
LARGEST_BUNDLE = 20  # attributes that are scored
ADP, AUX, CCONJ, DET, NOUN, PRON, PROPN, PUNCT, SCONJ, VERB = map(
    GROUPS.index, ("ADP", "AUX", "CCONJ", "DET", "NOUN", "PRON", "PROPN", "PUNCT", "SCONJ", "VERB")
)

_STRING = struct(exact="i8", folded="i8", start="i4", stop="i4")
_STATE = struct(group="i8", start="i8", stop="i8")  # of its bundles in `by_state`
_BUNDLE = struct(
    parts="u8",  # a bit for each run of 16 attributes in which it has some
    prior="f4",  # the logarithm of how many words have it
    size="i4",
    attributes=("u2", LARGEST_BUNDLE),
    names=("u2", LARGEST_BUNDLE),  # of the attributes, such as Case; in rising order
)
_ENTRY = struct(
    folded="i8",  # the word's hash
    word="i4",
    state="i4",
    bundle="i4",
    lemma="i4",
    count="f4",
    next_by_word="i4",
    next_by_lemma="i4",
)
_EDIT = struct(key="i8", group="i4", kind="i4", cut="i4", added="i4", support="i4", next="i4")
_BUCKET = struct(word="i4", lemma="i4", edit="i4")  # the first of each list
_ROW = struct(folded="i8", start="i4", stop="i4", rewrite="i4", next="i4")
_REWRITE = struct(tag="i8", cut="i8", added="i8", rows="i8")


class Tables(NamedTuple):
    uses_real_words: bool  # whether the model has these sets of features
    uses_phrases: bool
    lower: Ints
    bases: Ints
    text: Ints
    strings: Structs
    states: Structs
    bundles: Structs
    by_state: Ints
    entries: Structs
    edits: Structs
    endings: Ints  # by hash: how many of a group's lemmas end so, up to 255
    buckets: Structs  # by hash, so a list may also hold entries or edits of other keys
    dictionary_text: Ints
    dictionary_rows: Structs
    dictionary_table: Ints  # from a word without its case or accents to its first row
    dictionary_tags: Ints
    rewrites: Structs


def pinned(value: Any) -> Any:
    """For a kernel, which then passes it on by address rather than array by array."""
    return Pinned(value)


@helper
def bucket(tables: Tables, key: Any) -> Struct:
    return tables.buckets[key & (len(tables.buckets) - 1)]


@stage
def prefetch_form(tables: Tables, form: Struct) -> None:
    """Start loading what leads to a word or a lemma, in the lexicon and in the dictionary."""
    prefetch(tables.buckets, form.folded & (len(tables.buckets) - 1))
    prefetch_slot(tables.dictionary_table, hash_without_accents(form, int64(0), tables.bases))


@helper
def edit_key(group: int, kind: int, cut: Any) -> Any:
    return mix(cut, 8 * group + kind)


@stage
def read_string(tables: Tables, string: int, form: Struct) -> None:
    span = tables.strings[string]
    read_form(tables.text, int64(span.start), int64(span.stop), tables.lower, form)


@stage
def ending_slot(tables: Tables, group: int, lemma: Struct, letters: int) -> Any:
    """Where `endings` counts this ending. More letters than it has stand for the whole lemma."""
    key = mix(hash_ending(lemma, letters), 2 * group + (letters > lemma.length))
    return key & (len(tables.endings) - 1)


def has_dotless_i(text: Ints) -> bool:
    """Whether the language is like Turkish, and does not just quote a few words of it."""
    data = text.tobytes()
    return 10 * data.count("ı".encode()) > data.count(b"i")


def tables_of(morphology: Morphology) -> Tables:
    entries = np.zeros(len(morphology.counts), _ENTRY)
    entries["word"], entries["state"], entries["bundle"], entries["lemma"] = morphology.entries
    entries["count"] = morphology.counts
    edits = np.zeros(morphology.edits.shape[1], _EDIT)
    edits["group"], edits["kind"], edits["cut"], edits["added"], edits["support"] = morphology.edits
    # An edit that only adds letters is tried on every word, so one slip must not teach it.
    edits = edits[(edits["support"] > 1) | (edits["cut"] != 0)]
    rows = _spans(morphology.dictionary_words, _ROW)
    rows["rewrite"] = morphology.dictionary_rewrites
    rewrites = np.zeros(morphology.rewrites.shape[1], _REWRITE)
    rewrites["tag"], rewrites["cut"], rewrites["added"] = morphology.rewrites
    rewrites["rows"] = np.bincount(morphology.dictionary_rewrites, minlength=len(rewrites))
    # Saved weights were fitted with the collisions of tables of these sizes.
    buckets = np.full(3 << (len(entries) + 16 * len(edits)).bit_length(), END, "i4").view(_BUCKET)
    endings = np.zeros(32 << int(np.count_nonzero(entries["lemma"])).bit_length(), np.uint8)
    tables = Tables(
        "real_words" in morphology.feature_sets,
        "phrases" in morphology.feature_sets,
        lower_case(has_dotless_i(morphology.strings.data)),
        base_letters(),
        morphology.strings.data,
        _spans(morphology.strings, _STRING),
        *_states_and_bundles(morphology),
        entries,
        edits,
        endings,
        buckets,
        morphology.dictionary_words.data,
        rows,
        empty_table(len(rows)),
        np.ascontiguousarray(morphology.dictionary_tags, np.uint8),
        rewrites,
    )
    _link(pinned(tables), np.zeros(1, FORM))
    return tables


def _spans(text: Packed, dtype: Any) -> Structs:
    spans = np.zeros(len(text), dtype)
    spans["start"], spans["stop"] = text.offsets[:-1], text.offsets[1:] - 1
    return spans


def _states_and_bundles(morphology: Morphology) -> tuple[Structs, Structs, Ints]:
    """A state that the corpus gave no bundle has the blank one."""
    of_states: list[list[int]] = [[] for _ in morphology.groups]
    attribute_ids: dict[str, int] = {}
    name_ids: dict[str, int] = {}
    count = morphology.bundles.shape[1]
    bundles = np.zeros(count, _BUNDLE)
    bundles["prior"] = np.log(np.bincount(morphology.entries[BUNDLE], minlength=count) + 0.5)
    text = {i: morphology.strings[i] for i in np.unique(morphology.bundles[1:]).tolist()}
    for b, (state, upos, xpos, feats) in enumerate(morphology.bundles.T.tolist()[1:], 1):
        attributes = [f"{name}={text[i]}" for name, i in (("upos", upos), ("xpos", xpos)) if i]
        attributes += text[feats].split("|") if feats else []
        numbered = sorted(
            (
                name_ids.setdefault(attribute.partition("=")[0], len(name_ids)) % MOST_ATTRIBUTES,
                attribute_ids.setdefault(attribute, len(attribute_ids)) % MOST_ATTRIBUTES,
            )
            for attribute in attributes[:LARGEST_BUNDLE]
        )
        bundles["size"][b] = size = len(numbered)
        bundles["names"][b, :size] = [name for name, _ in numbered]
        bundles["attributes"][b, :size] = [attribute for _, attribute in numbered]
        bundles["parts"][b] = sum({1 << attribute // LANES for _, attribute in numbered})
        of_states[state].append(b)
    of_states = [own[::-1] or [NO_BUNDLE] for own in of_states]  # The newest wins a tie.
    states, offsets = np.zeros(len(of_states), _STATE), offsets_of(np.array([*map(len, of_states)]))
    states["group"], states["start"], states["stop"] = morphology.groups, offsets[:-1], offsets[1:]
    return states, bundles, np.concatenate(of_states, dtype=np.uint32, casting="unsafe")


@kernel
def _link(tables: Tables, forms: Structs) -> None:
    """Hash the strings, and make the lists: of entries by word and by lemma, edits, and rows."""
    strings, form = tables.strings, forms[0]
    for string in strings:
        read_form(tables.text, int64(string.start), int64(string.stop), tables.lower, form)
        string.exact, string.folded = form.exact, form.folded
    for e in range(len(tables.entries)):
        entry = tables.entries[e]
        entry.folded = strings[entry.word].folded
        first = bucket(tables, entry.folded)
        entry.next_by_word, first.word = first.word, e
        if entry.lemma != NO_LEMMA:
            first = bucket(tables, strings[entry.lemma].folded)
            entry.next_by_lemma, first.lemma = first.lemma, e
            read_string(tables, int64(entry.lemma), form)
            _count_endings(tables, tables.states[entry.state].group, form)
    for e in range(len(tables.edits)):
        edit = tables.edits[e]
        edit.key = edit_key(edit.group, edit.kind, strings[edit.cut].folded)
        first = bucket(tables, edit.key)
        edit.next, first.edit = first.edit, e
    for r in range(len(tables.dictionary_rows)):
        row = tables.dictionary_rows[r]
        read_form(tables.dictionary_text, int64(row.start), int64(row.stop), tables.lower, form)
        key = hash_without_accents(form, int64(0), tables.bases)
        row.folded, row.next = form.folded, find(tables.dictionary_table, key)
        insert(tables.dictionary_table, key, r)


@stage
def _count_endings(tables: Tables, group: int, lemma: Struct) -> None:
    """Each lemma counts once, however many entries have it."""
    endings, whole = tables.endings, ending_slot(tables, group, lemma, lemma.length + 1)
    if not endings[whole]:
        endings[whole] = 1
        for letters in range(1, min(lemma.length, LONGEST_ENDING) + 1):
            slot = ending_slot(tables, group, lemma, letters)
            endings[slot] += endings[slot] < 255
