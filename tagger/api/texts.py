"""Many short texts handled as one, since a call costs as much as tagging a thousand words."""

from collections.abc import Iterable, Iterator

import numpy as np

from tagger.lattice.arrays import offsets_of
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

_GAP = "\n\n"  # No sentence goes on past a blank line.
_MOST_RECORDS = 1024
_MOST_CHARACTERS = 200_000


def groups_of(records: Iterable[str]) -> Iterator[list[str]]:
    """Groups start at one record and double, so that the first results come at once."""
    group: list[str] = []
    size, most = 0, 1
    for record in records:
        if not isinstance(record, str):
            raise TypeError(f"a record must be a string, not {type(record).__name__}")
        if group and size + len(record) > _MOST_CHARACTERS:
            yield group
            group, size = [], 0
        group.append(record)
        size += len(record)
        if len(group) == most:
            yield group
            group, size, most = [], 0, min(2 * most, _MOST_RECORDS)
    if group:
        yield group


def split_together(tokenizer: Tokenizer, records: list[str]) -> tuple[Sentences, list[int]]:
    """All their sentences, with offsets within each record, and how many each record has."""
    split = tokenizer.split(_GAP.join(records))
    origins = offsets_of(np.array([len(record) + len(_GAP) for record in records]))
    starts, ends = np.array(split.starts, np.int64), np.array(split.ends, np.int64)
    owners = np.searchsorted(origins, starts, "right") - 1
    firsts = offsets_of(np.array(split.lengths, np.int64))[:-1]
    counts = np.bincount(owners[firsts], minlength=len(records))
    shift = origins[owners]
    split = split._replace(starts=(starts - shift).tolist(), ends=(ends - shift).tolist())
    return split, counts.tolist()
