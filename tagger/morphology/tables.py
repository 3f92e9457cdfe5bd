"""A `Morphology` laid out for kernels: records, each of which names the next one of its kind."""

from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Ints, helper, kernel, stage
from tagger.morphology.forms import FORM, Record, Records, hash_ending, lower_case, read_form
from tagger.morphology.stored import GROUPS, NO_BUNDLE, NO_LEMMA, Morphology
from tagger.morphology.weights import MOST_ATTRIBUTES
from tagger.words.hashing import mix

END = -1  # of a list
LONGEST_ENDING = 5
LARGEST_BUNDLE = 20  # attributes that are scored
ADP, AUX, CCONJ, NOUN, PRON, PROPN, VERB = (
    GROUPS.index(name) for name in ("ADP", "AUX", "CCONJ", "NOUN", "PRON", "PROPN", "VERB")
)


def _record(**fields: Any) -> Any:
    return np.dtype(list(fields.items()), align=True)


STRING = _record(exact="i8", folded="i8", start="i4", stop="i4")
STATE = _record(group="i4", first_bundle="i4")
BUNDLE = _record(
    next="i4",
    prior="f4",  # the logarithm of how many words have it
    size="i4",
    attributes=("i2", LARGEST_BUNDLE),
    names=("i2", LARGEST_BUNDLE),  # of the attributes, such as Case; in rising order
)
ENTRY = _record(
    folded="i8",
    word="i4",
    state="i4",
    bundle="i4",
    lemma="i4",
    count="f4",
    next_by_word="i4",
    next_by_lemma="i4",
)
EDIT = _record(key="i8", group="i4", kind="i4", cut="i4", added="i4", support="i4", next="i4")
BUCKET = _record(word="i4", lemma="i4", edit="i4")  # the first of each list


class Tables(NamedTuple):
    text: Ints
    lower: Ints
    strings: Records
    states: Records
    bundles: Records
    entries: Records
    edits: Records
    endings: Ints  # by hash: how many of a group's lemmas end so, up to 255
    buckets: Records  # a hash table, so a list may also hold records of other keys


@helper
def bucket(buckets: Records, key: Any) -> Any:
    return buckets[key & (len(buckets) - 1)]


@helper
def edit_key(group: int, kind: int, cut: Any) -> Any:
    return mix(cut, 8 * group + kind)


@stage
def ending_slot(endings: Ints, group: int, lemma: Record, letters: int) -> Any:
    """More letters than it has stand for the lemma as a whole."""
    key = mix(hash_ending(lemma, letters), 2 * group + (letters > lemma.length))
    return key & (len(endings) - 1)


def has_dotless_i(text: Ints) -> bool:
    """Whether the language is like Turkish, and does not just quote a few words of it."""
    data = text.tobytes()
    return 10 * data.count("ı".encode()) > data.count(b"i")


def tables_of(morphology: Morphology) -> Tables:
    text, offsets = morphology.strings.data, morphology.strings.offsets
    strings = np.zeros(len(offsets) - 1, STRING)
    strings["start"], strings["stop"] = offsets[:-1], offsets[1:] - 1
    entries = np.zeros(len(morphology.counts), ENTRY)
    entries["word"], entries["state"], entries["bundle"], entries["lemma"] = morphology.entries
    entries["count"] = morphology.counts
    edits = np.zeros(morphology.edits.shape[1], EDIT)
    edits["group"], edits["kind"], edits["cut"], edits["added"], edits["support"] = morphology.edits
    # Letters that one word alone lacked are a slip, and would be tried on every word.
    edits = edits[(edits["support"] > 1) | (edits["cut"] != 0)]
    buckets = np.full(3 << (len(entries) + 16 * len(edits)).bit_length(), END, "i4").view(BUCKET)
    lower = lower_case(has_dotless_i(text))
    endings = np.zeros(32 << int(np.count_nonzero(entries["lemma"])).bit_length(), np.uint8)
    tables = Tables(text, lower, strings, *_bundles(morphology), entries, edits, endings, buckets)
    _link(tables, np.zeros(1, FORM))
    return tables


def _bundles(morphology: Morphology) -> tuple[Records, Records]:
    """The states, and the bundles. A state that the corpus gave no bundle has the blank one."""
    firsts = [END] * len(morphology.groups)
    attribute_ids: dict[str, int] = {}
    name_ids: dict[str, int] = {}
    count = morphology.bundles.shape[1]
    bundles = np.zeros(count, BUNDLE)
    bundles["prior"] = np.log(np.bincount(morphology.entries[2], minlength=count) + 0.5)
    bundles["next"] = END
    text = {i: morphology.strings[i] for i in np.unique(morphology.bundles[1:]).tolist()}
    for b, (state, upos, xpos, feats) in enumerate(morphology.bundles.T.tolist()[1:], 1):
        attributes = [f"upos={text[upos]}"] * bool(upos) + [f"xpos={text[xpos]}"] * bool(xpos)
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
        bundles["next"][b], firsts[state] = firsts[state], b
    states = np.zeros(len(firsts), STATE)
    states["group"], states["first_bundle"] = morphology.groups, np.maximum(firsts, NO_BUNDLE)
    return states, bundles


@stage
def _count_endings(endings: Ints, group: int, lemma: Record) -> None:
    whole = ending_slot(endings, group, lemma, lemma.length + 1)
    if not endings[whole]:
        endings[whole] = 1
        for letters in range(1, min(lemma.length, LONGEST_ENDING) + 1):
            slot = ending_slot(endings, group, lemma, letters)
            endings[slot] += endings[slot] < 255


@kernel
def _link(tables: Tables, forms: Records) -> None:
    """Hash the strings, and list the entries by word and by lemma, and the edits by their cut."""
    strings, buckets, form = tables.strings, tables.buckets, forms[0]
    for string in strings:
        read_form(tables.text, string.start, string.stop, tables.lower, form)
        string.exact, string.folded = form.exact, form.folded
    for e in range(len(tables.entries)):
        entry = tables.entries[e]
        entry.folded = strings[entry.word].folded
        first = bucket(buckets, entry.folded)
        entry.next_by_word, first.word = first.word, e
        if entry.lemma != NO_LEMMA:
            first = bucket(buckets, strings[entry.lemma].folded)
            entry.next_by_lemma, first.lemma = first.lemma, e
            string = strings[entry.lemma]
            read_form(tables.text, string.start, string.stop, tables.lower, form)
            _count_endings(tables.endings, tables.states[entry.state].group, form)
    for e in range(len(tables.edits)):
        edit = tables.edits[e]
        edit.key = edit_key(edit.group, edit.kind, strings[edit.cut].folded)
        first = bucket(buckets, edit.key)
        edit.next, first.edit = first.edit, e
