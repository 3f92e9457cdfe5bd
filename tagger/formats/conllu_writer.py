"""New CoNLL-U, from input in any other format."""

import re
import unicodedata
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from tagger.formats.cells import (
    Cells,
    cells,
    decimals,
    group,
    join,
    numbers,
    scatter,
    to_bytes,
    where,
)
from tagger.formats.format import SENTENCE_NUMBER, Style, Written, on_one_line
from tagger.formats.parsed import ANNOTATIONS, NO_TAG
from tagger.formats.passage import Passage, Tagged
from tagger.jit import Bools, Ints

_LONGEST_COMPOSED = 1000  # characters of a word; sorting a run of accents takes quadratic time


class _Ranges(NamedTuple):
    """The multiword tokens, each of which is a range of words."""

    firsts: Ints
    lasts: Ints
    forms: Cells
    is_inside: Bools  # for each word: it is in a range
    ends_token: Bools  # for each word: it is in no range, or is the last of one


def write_conllu(tagged: Tagged, style: Style) -> Written:
    passage, lengths = tagged.passage, tagged.passage.filled_lengths()
    size = len(tagged.tag_ids)
    ids = np.arange(1, size + 1) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    words, ranges, is_joined = tagged.words(_valid), _ranges(passage), passage.is_joined()

    range_ids = numbers(ids[ranges.firsts]), "-", numbers(ids[ranges.lasts])
    range_misc = _either(NO_TAG, "SpaceAfter=No", is_joined[ranges.lasts])
    range_rows = join(*range_ids, "\t", ranges.forms, "\t_" * 7 + "\t", range_misc, "\n")
    columns: list[Cells | str] = [
        scatter(range_rows, ranges.firsts, size),
        numbers(ids),
        "\t",
        words,
    ]
    for name in ANNOTATIONS:
        if name == tagged.tag_column:
            columns.append(tagged.tags(lambda tag: f"\t{_valid(tag)}"))
        else:
            values = tagged.fields.get(name)
            columns += ["\t_"] if values is None else ["\t", cells(values, _valid)]
    marks_no_space = is_joined & ~ranges.is_inside
    if tagged.confidence is None:
        columns.append(_either("\t_\t_\t_\t_\n", "\t_\t_\t_\tSpaceAfter=No\n", marks_no_space))
    else:
        columns += "\t_\t_\t_\tConfidence=", decimals(tagged.confidence)
        columns.append(_either("\n", "|SpaceAfter=No\n", marks_no_space))
    rows = group(join(*columns), lengths)

    is_spaced = ~is_joined & ranges.ends_token
    is_spaced[np.cumsum(lengths) - 1] = False
    tokens = scatter(ranges.forms, ranges.firsts, size), where(~ranges.is_inside, words)
    text = group(join(*tokens, where(is_spaced, " ")), lengths)
    # An id may hold neither a space nor a slash.
    prefix = re.sub(r"[\s%]", lambda m: quote(m[0]), style.id_prefix).replace("/", ":")
    sent_id = f"# sent_id = {_valid(prefix)}{SENTENCE_NUMBER}\n# text = "
    body = to_bytes(*_comments(tagged, style), sent_id, text, "\n", rows, "\n")
    is_named = (style.names_files or style.id_prefix) and not passage.records
    opening = f"# newdoc id = {_valid(style.file)}\n" if is_named else ""
    return Written(body, sentences=len(lengths), numbered=np.arange(len(lengths)), opening=opening)


def _ranges(passage: Passage) -> _Ranges:
    sentences = passage.sentences
    firsts, counts = np.asarray(sentences.multiwords, np.int64).reshape(-1, 2).T
    lasts, forms = firsts + counts - 1, []
    if passage.text and len(firsts):
        starts, ends = np.asarray(sentences.starts), np.asarray(sentences.ends)
        spans = zip(starts[firsts].tolist(), ends[lasts].tolist(), strict=True)
        forms = [passage.text[start:end] for start, end in spans]
        # UD allows no space in a range, so a word that was broken at a line end gets none.
        kept = [i for i, form in enumerate(forms) if len(form.split()) == 1]
        firsts, lasts, forms = firsts[kept], lasts[kept], [forms[i] for i in kept]
    edges = np.zeros(len(sentences.words), np.int64)
    edges[firsts] += 1
    edges[lasts] -= 1
    ends_token = np.cumsum(edges) == 0
    is_inside = ~ends_token
    is_inside[lasts] = True
    return _Ranges(firsts, lasts, cells(forms, _valid), is_inside, ends_token)


def _comments(tagged: Tagged, style: Style) -> list[Cells | str]:
    """Those that say where each sentence stands."""
    passage = tagged.passage
    comments: list[Cells | str] = [where(passage.opens_paragraph(), "# newpar\n")]
    rows: Ints = np.flatnonzero(passage.lengths)
    if records := passage.records:
        rows = records.of_sentences()
        number = numbers(records.numbers).take(rows)
        document = join(f"# newdoc id = {_valid(style.file)}:", number, "\n")
        comments.insert(0, where(np.diff(rows, prepend=-1) > 0, document))
        comments += "# record = ", number, "\n"
        if records.ids is not None:
            ids = cells(records.ids, _valid).take(rows)
            comments.append(where(ids.ends > ids.starts, join("# record_id = ", ids, "\n")))
    if tagged.language is not None:
        comments += "# language = ", cells(tagged.languages()).take(rows), "\n"
    return comments


def _either(if_false: str, if_true: str, mask: Bools) -> Cells:
    return cells([if_false, if_true]).take(mask.astype(np.int64))


def _valid(text: str) -> str:
    """On one line and with composed accents (NFC), as UD requires. It may be a whole column."""
    text = on_one_line(text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return "\0".join(
        unicodedata.normalize("NFC", cell) if len(cell) <= _LONGEST_COMPOSED else cell
        for cell in text.split("\0")
    )
