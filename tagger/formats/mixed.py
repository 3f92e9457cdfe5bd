"""A block of records in several languages, each tagged by its own model."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from tagger.formats.parsed import NO_TAG
from tagger.formats.passage import Block, Passage, Tagged
from tagger.formats.records import RecordFormat, joined_texts
from tagger.jit import Ints
from tagger.text.packed import pack
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

Read = Callable[[Tokenizer], Passage]


def tag_by_language(
    reader: RecordFormat,
    block: Block,
    languages: Sequence[str],
    tag: Callable[[str, Read], Tagged],
    *,
    fields: Sequence[str] = (),
    confidence: bool = False,
) -> Tagged:
    """`languages` has a code for each record, or "" for one that is to get no tokens.

    `tag(code, read)` tags the passage that `read` gives, which has only that language's sentences.
    The result has the `fields` and `confidence` that were asked for even if nothing is tagged, so
    that every block of a table has the same columns.
    """
    records = list(reader.records(block.text, block.line))

    def read(language: str, tokenizer: Tokenizer) -> Passage:
        # Spaces stand in for the other texts, so that the offsets of all languages agree.
        pairs = zip(records, languages, strict=True)
        text = joined_texts(
            [r.text if code == language else " " * len(r.text) for r, code in pairs]
        )
        return reader.passage(block, records, text, tokenizer.split(text))

    parts = [tag(code, partial(read, code)) for code in dict.fromkeys(languages) if code]
    text = joined_texts([record.text for record in records])
    sentences, order = _merged_sentences([part.passage.sentences for part in parts], text)
    passage = reader.passage(block, records, text, sentences)
    return _merged(parts, passage, order, fields, confidence)._replace(language=languages)


def _merged_sentences(parts: Sequence[Sentences], text: str) -> tuple[Sentences, Ints]:
    """In the order of the text. Also gives each word's index among the parts laid end to end."""
    starts, ends = _chained([p.starts for p in parts]), _chained([p.ends for p in parts])
    order = np.argsort(starts, kind="stable")
    lengths = _chained([part.lengths for part in parts])
    lengths = lengths[np.argsort(starts[np.cumsum(lengths) - lengths])]
    starts, ends = starts[order], ends[order]

    pairs = [np.asarray(part.multiwords, np.int64).reshape(-1, 2) for part in parts]
    firsts = _shifted([each[:, 0] for each in pairs], [len(part.words) for part in parts])
    firsts = np.argsort(order)[firsts]
    counts = _chained([each[:, 1] for each in pairs])
    multiwords = np.column_stack([firsts, counts])[np.argsort(firsts)]
    contractions = [
        text[starts[i] : ends[i]] for i in multiwords[:, 0] if starts[i] == starts[i + 1]
    ]
    words = pack(list(chain.from_iterable(part.words for part in parts))).take(order)
    keys = pack(list(chain.from_iterable(part.keys for part in parts))).take(order)
    return Sentences(words, keys, starts, ends, lengths, multiwords, contractions), order


def _merged(
    parts: Sequence[Tagged], passage: Passage, order: Ints, fields: Sequence[str], confidence: bool
) -> Tagged:
    sizes, tag_counts = [len(p.tag_ids) for p in parts], [len(p.tag_names) for p in parts]
    tag_ids = _shifted([part.tag_ids for part in parts], tag_counts)[order]
    names = [name for part in parts for name in part.tag_names]
    values = {}
    for name in dict.fromkeys(chain(fields, *(part.fields for part in parts))):
        columns = (part.fields.get(name, [NO_TAG] * len(part.tag_ids)) for part in parts)
        values[name] = pack(list(chain.from_iterable(columns))).take(order)
    tagged = Tagged(passage, names, tag_ids, "upos", fields=values)

    sure = [part.confidence for part in parts if part.confidence is not None]
    if not (confidence or sure):
        return tagged
    found = [part.alternatives or ((), (), ()) for part in parts]
    alternatives = (
        np.argsort(order)[_shifted([words for words, _, _ in found], sizes)],
        _shifted([ids for _, ids, _ in found], tag_counts),
        np.concatenate([[], *(probabilities for _, _, probabilities in found)]),
    )
    return tagged._replace(confidence=np.concatenate([[], *sure])[order], alternatives=alternatives)


def _chained(arrays: Sequence[Sequence[int] | Ints]) -> Ints:
    return np.concatenate([[], *arrays]).astype(np.int64)


def _shifted(indices: Sequence[Sequence[int] | Ints], sizes: Sequence[int]) -> Ints:
    """Indices into several lists of these sizes, as indices into those lists laid end to end."""
    origins = np.cumsum([0, *sizes])[:-1]
    return _chained([np.add(each, origin) for each, origin in zip(indices, origins, strict=True)])
