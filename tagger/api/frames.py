"""Tokens as a pandas DataFrame. pandas is optional, so only `tag_frame` imports this module."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from tagger.api.results import TaggedText

try:
    import pandas as pd
except ImportError as error:
    raise ImportError("tag_frame needs pandas; install it with `pip install pandas`") from error

_NUMBERS = {"sentence": "int64", "start": "int64", "end": "int64", "confidence": "float64"}


def frame_of(
    texts: Any,
    tag_texts: Callable[[Iterable[str]], Iterator[TaggedText]],
    fields: Sequence[str],
    split_contractions: bool,
) -> Any:
    """`fields` are the attributes of a Token that become columns, after its sentence and word."""
    if isinstance(texts, str | pd.DataFrame):
        raise TypeError('tag_frame takes many texts, such as ["A text."] or frame["review"]')
    if not isinstance(texts, pd.Series):
        texts = pd.Series(dict(texts) if isinstance(texts, Mapping) else list(texts), dtype=object)
    present = texts.dropna()
    values_of = attrgetter("text", *fields)
    rows, positions = [], []
    for position, sentences in enumerate(tag_texts(present)):
        for number, tokens in enumerate(sentences, 1):
            if split_contractions:
                tokens = [word for token in tokens for word in token.words]
            rows += [(number, *values_of(token)) for token in tokens]
            positions += [position] * len(tokens)
    names = ["sentence", "word", *fields]
    frame = pd.DataFrame(rows, present.index.take(positions), names)
    return frame.astype({name: _NUMBERS.get(name, str) for name in names})
