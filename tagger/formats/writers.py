"""Tagged sentences as slash, TSV, CoNLL-U and JSON Lines.

Each writer lays whole columns into one list and joins it, so no Python code runs per token.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from json.encoder import encode_basestring

from tagger.errors import TaggerError
from tagger.formats.conllu import MISC, TAG_COLUMN
from tagger.formats.parsed import NO_TAG, excerpt
from tagger.formats.table import quote
from tagger.text.sentences import Sentences

# Stands for a sentence's number until the blocks are in order. No input can hold it.
SENTENCE_NUMBER = "\0"

Ranking = Sequence[tuple[str, float]]

_BREAKS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def slash(sentences: Sentences, tags: Sequence[str]) -> str:
    words = sentences.words
    joined = "".join(words)
    if joined and joined.split(maxsplit=1) != [joined]:
        spaced = next(word for word in words if word.split() != [word])
        raise TaggerError(
            f"the word {excerpt(spaced)} holds a space, so word/TAG could not be read back; "
            "use --format tsv"
        )
    if "\\/" in joined:  # Readers take this for the Penn Treebank's escape, so escape it in turn.
        words = [word.replace("\\/", "\\\\/") for word in words]
    return _lay_out([words, "/", tags], sentences.lengths, between=" ", closing="\n")


def refuse_unfit_for_slash(tags: Iterable[str]) -> None:
    for tag in tags:
        if "/" in tag or tag.split() != [tag]:
            raise TaggerError(
                f"the tag {tag!r} could not be read back from word/TAG; use --format tsv"
            )


def tsv(sentences: Sentences, tags: Sequence[str], confidence: Sequence[float] | None) -> str:
    words = _on_one_line(sentences.words)
    if '"' in "".join(words):
        words = [quote(word) if word[0] == '"' else word for word in words]
    sure = [] if confidence is None else ["\t", _decimals(confidence)]
    return _lay_out([words, "\t", tags, *sure, "\n"], sentences.lengths, closing="\n")


def jsonl(
    sentences: Sentences,
    tags: Sequence[str],
    confidence: Sequence[float] | None = None,
    alternatives: Sequence[Ranking] = (),
    *,
    offset: int = 0,
    file: str | None = None,
) -> str:
    """`alternatives` goes with `confidence`, and has each token's other likely tags."""
    quoted = {tag: f', "tag": {encode_basestring(tag)}, "start": ' for tag in set(tags)}
    columns: list[str | Iterable[str]] = [
        '{"text": ', map(encode_basestring, sentences.words), map(quoted.__getitem__, tags),
        [f'{start + offset}, "end": {end + offset}'
         for start, end in zip(sentences.starts, sentences.ends, strict=True)],
    ]  # fmt: skip
    if confidence is not None:
        others = [_ranked(ranking) if ranking else "[]" for ranking in alternatives]
        columns += [', "confidence": ', _decimals(confidence), ', "alternatives": ', others]
    named = f'"file": {encode_basestring(file)}, ' if file else ""
    openings = [f'{{{named}"tokens": ['] * len(sentences.lengths)
    text = _lay_out([*columns, "}"], sentences.lengths, openings, between=", ", closing="]}\n")
    for character in "\x85\u2028\u2029":  # JSON allows them, but some readers end a line there.
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def conllu(
    sentences: Sentences,
    tags: Sequence[str],
    confidence: Sequence[float] | None,
    *,
    tagset: str,
    text: str | None,
) -> str:
    """`text` is the running text that the offsets point into, if there is one."""
    words, _, starts, ends, lengths, _ = sentences
    words, lengths = _on_one_line(words), [length for length in lengths if length]
    bounds = list(pairwise(accumulate(lengths, initial=0)))
    if text is None:
        written = [" ".join(words[first:last]) for first, last in bounds]
        misc = [NO_TAG] * len(words)
    else:
        written = [" ".join(text[starts[a] : ends[b - 1]].split()) for a, b in bounds]
        text += " "
        misc = [NO_TAG if text[end].isspace() else "SpaceAfter=No" for end in ends]
    if confidence is not None:
        misc = list(map(_with_confidence, misc, _decimals(confidence)))

    numbers = list(map(str, range(1, max(lengths, default=0) + 1)))
    ids = chain.from_iterable(numbers[:length] for length in lengths)
    column = TAG_COLUMN[tagset]
    before, after = "\t_" * (column - 2) + "\t", "\t_" * (MISC - column - 1) + "\t"
    openings = [f"# sent_id = {SENTENCE_NUMBER}\n# text = {line}\n" for line in written]
    columns = [ids, "\t", words, before, tags, after, misc, "\n"]
    return _lay_out(columns, lengths, openings, closing="\n")


def conllu_comment(key: str, value: str) -> str:
    return f"# {key} = {_BREAKS.sub(' ', value)}\n"


def retag_conllu(
    lines: list[str],
    indices: Iterable[int],
    tags: Sequence[str],
    confidence: Sequence[float] | None,
    *,
    tagset: str,
) -> None:
    """Put the tags into these lines, and touch nothing else."""
    column = TAG_COLUMN[tagset]
    decimals = [""] * len(tags) if confidence is None else _decimals(confidence)
    for index, tag, sure in zip(indices, tags, decimals, strict=True):
        cells = lines[index].split("\t")
        if cells[column].strip() != tag:
            cells[column] = tag
        if sure:
            misc = cells[MISC].rstrip()
            cells[MISC] = _with_confidence(misc, sure) + cells[MISC][len(misc) :]
        lines[index] = "\t".join(cells)


def _lay_out(
    columns: Sequence[str | Iterable[str]],
    lengths: Sequence[int],
    openings: Sequence[str] | None = None,
    *,
    between: str = "",
    closing: str,
) -> str:
    """Each token is its entry in every column. A plain string is the same for all tokens."""
    tokens, width = sum(lengths), len(columns) + 1
    # The slot before each token takes what stands between tokens, or between sentences.
    parts = [between, *(column if isinstance(column, str) else "" for column in columns)] * tokens
    for index, column in enumerate(columns, 1):
        if not isinstance(column, str):
            parts[index::width] = column
    parts.append("")
    position, gap = 0, []
    for length, opening in zip(lengths, openings or [""] * len(lengths), strict=True):
        gap.append(opening)
        if length:
            parts[position] = "".join(gap)
            position, gap = position + length * width, []
        gap.append(closing)
    parts[position] = "".join(gap)
    return "".join(parts)


def _on_one_line(words: Sequence[str]) -> Sequence[str]:
    if "".join(words).isprintable():
        return words
    return [word if word.isprintable() else _BREAKS.sub(" ", word) for word in words]


@cache
def _thousandths() -> list[str]:
    return [f"{count / 1000:.3f}" for count in range(1001)]


def _decimals(probabilities: Sequence[float]) -> list[str]:
    table = _thousandths()
    return [table[int(1000 * probability + 0.5)] for probability in probabilities]


def _ranked(ranking: Ranking) -> str:
    objects = [f'{{"tag": {encode_basestring(tag)}, "confidence": {p:.3f}}}' for tag, p in ranking]
    return f"[{', '.join(objects)}]"


def _with_confidence(misc: str, sure: str) -> str:
    kept = [f for f in misc.split("|") if f not in (NO_TAG, "") and not f.startswith("Confidence=")]
    return "|".join([f"Confidence={sure}", *kept])
