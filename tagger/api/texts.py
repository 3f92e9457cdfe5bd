"""From running text to tokens: long texts are tagged in parts, and short ones many at a time."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from tagger.api.results import Token
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

Tag = Callable[[Sentences], list[list[Token]]]

_MOST_RECORDS = 1024
_MOST_CHARACTERS = 200_000
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*+\n")


def tag_text(tokenizer: Tokenizer, text: str, tag: Tag) -> list[list[Token]]:
    if not isinstance(text, str):
        raise TypeError(not_text("tag_text takes one string", text))
    # Tokens are no garbage, but the collector would go over them again and again as they pile up,
    # which for a long text takes longer than tagging it.
    if pauses := len(text) > _MOST_CHARACTERS and gc.isenabled():
        gc.disable()
    try:
        return [sentence for split in split_in_parts(tokenizer, text) for sentence in tag(split)]
    finally:
        if pauses:
            gc.enable()


def split_in_parts(tokenizer: Tokenizer, text: str) -> Iterator[Sentences]:
    """Some paragraphs at a time, which bounds the memory used. Offsets count in the whole text."""
    start = 0
    while start < len(text):
        match = _PARAGRAPH_END.search(text, start + _MOST_CHARACTERS)
        end = match.end() if match else len(text)
        part = tokenizer.split(text[start:end])
        if start:
            part = part._replace(starts=np.add(part.starts, start), ends=np.add(part.ends, start))
        yield part
        start = end


def tag_texts(
    tokenizer: Tokenizer, records: Iterable[str], tag: Tag
) -> Iterator[tuple[str, list[list[Token]]]]:
    """Lazily, each record with its sentences."""
    if isinstance(records, str):
        raise TypeError("tag_texts takes many strings; for one string use tag_text")
    return chain.from_iterable(_tag_group(tokenizer, group, tag) for group in groups_of(records))


def _tag_group(
    tokenizer: Tokenizer, records: list[str], tag: Tag
) -> list[tuple[str, list[list[Token]]]]:
    if len(records) == 1:
        return [(records[0], tag_text(tokenizer, records[0], tag))]
    split, counts = tokenizer.split_records(records)
    sentences = iter(tag(split))
    return [(text, list(islice(sentences, n))) for text, n in zip(records, counts, strict=True)]


def groups_of(records: Iterable[str]) -> Iterator[list[str]]:
    """Short records are quickest in groups. Those start with one record and double in size, so that
    the first results come at once. A long record is a group of its own.
    """
    group: list[str] = []
    size, most = 0, 1
    for record in records:
        if not isinstance(record, str):
            raise TypeError(not_text("a record must be a string", record))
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


def not_text(rule: str, value: object) -> str:
    message = f"{rule}, not {type(value).__name__}"
    if isinstance(value, list | tuple):
        return f"{message}; for a list of words use tag, and for many texts tag_texts"
    if isinstance(value, bytes):
        return f"{message}; decode it first"
    if value is None or isinstance(value, float) or type(value).__name__ == "NAType":
        return f'{message}; give "" for a missing text, as fillna("") does in pandas'
    return message
