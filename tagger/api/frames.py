"""Tokens as a pandas DataFrame. pandas is optional, so only `tag_frame` imports this module."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from tagger.api.texts import groups_of, split_in_parts
from tagger.jit import Ints
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

try:
    import pandas as pd
except ImportError as error:
    raise ImportError("tag_frame needs pandas; install it with `pip install pandas`") from error

Annotate = Callable[[Sentences], Mapping[str, Any]]  # gives columns with a value for each word

_TYPES = {"start": np.int64, "end": np.int64, "confidence": np.float64}  # The rest are strings.


def frame_of(texts: Any, tokenizer: Tokenizer, annotate: Annotate, split_contractions: bool) -> Any:
    """It is built a column at a time, which is several times quicker than from Tokens."""
    if isinstance(texts, str | pd.DataFrame):
        raise TypeError('tag_frame takes many texts, such as ["A text."] or frame["review"]')
    if not isinstance(texts, pd.Series):
        texts = pd.Series(dict(texts) if isinstance(texts, Mapping) else list(texts), dtype=object)
    present = texts.dropna()
    frames, owners, lengths = [], [], []
    for split, texts_of_sentences in _parts(tokenizer, present):
        columns = annotate(split)
        tokens, kept = (split, None) if split_contractions else split.as_written()
        values = pd.DataFrame(columns)
        frame = values if kept is None else values.take(kept)
        frame.insert(0, "word", list(tokens.words))
        frame.insert(2, "start", tokens.starts)
        frame.insert(3, "end", tokens.ends)
        frames.append(frame.astype({name: _TYPES.get(name, str) for name in frame}))
        owners.append(texts_of_sentences)
        lengths.append(np.asarray(tokens.lengths, np.int64))
    frame, owner, length = pd.concat(frames), np.concatenate(owners), np.concatenate(lengths)
    numbers = np.arange(len(owner)) - owner.searchsorted(owner) + 1  # from 1 in each text
    frame.insert(0, "sentence", numbers.repeat(length))
    return frame.set_axis(present.index.take(owner.repeat(length)))


def _parts(tokenizer: Tokenizer, texts: Iterable[str]) -> Iterator[tuple[Sentences, Ints]]:
    """Some sentences at a time, with the position of each one's text."""
    yield tokenizer.split(""), np.empty(0, np.int64)  # so that even an empty frame has its columns
    done = 0
    for group in groups_of(texts):
        if len(group) == 1:  # which may be very long
            for split in split_in_parts(tokenizer, group[0]):
                yield split, np.full(len(split.lengths), done)
        else:
            split, counts = tokenizer.split_records(group)
            yield split, done + np.arange(len(group)).repeat(counts)
        done += len(group)
