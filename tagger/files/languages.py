"""The language of each file or record: to choose its model, or to see that English will not do."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress

import numpy as np

from tagger.api import Tagger
from tagger.api.bundled import LANGUAGES
from tagger.api.detection import guess_language
from tagger.files.blocks import InputBlock
from tagger.formats.passage import Passage
from tagger.formats.records import RecordFormat
from tagger.jit import Bools, Ints
from tagger.system.errors import TaggerError
from tagger.text.packed import pack

# Words that the English model does not know are under a tenth of English text, counted in bytes,
# and over a half of text in the other bundled languages. Text is suspect above both of these.
_SUSPECT_SHARE = 1 / 3
_SUSPECT_BYTES = 15
_FOREIGN_PROBABILITY = 0.8  # for a record to be counted as foreign
_FOREIGN_RECORDS = 0.8  # the share of them for which a whole file is refused
_FEWEST_PIPED_RECORDS = 20  # from which to judge a pipe that has not ended


def with_language(blocks: Iterator[InputBlock]) -> Iterator[InputBlock]:
    """The blocks of one input, all with the language of the first. Records each have their own."""
    first = next(blocks)
    if first.problem or isinstance(first.reader, RecordFormat):
        yield from chain([first], blocks)
        return
    try:
        guess = guess_language(_text_of(first))
    except TaggerError as error:
        yield first._replace(problem=str(error))
        return
    language = guess.code or "en"  # Any model can tag numbers and marks.
    if language not in LANGUAGES:
        problem = f"this is {guess.name}, for which no model is bundled, so it is left untagged"
        yield first._replace(problem=f"{first.input.name}: {problem}; give a model with -m")
        return
    for each in chain([first], blocks):
        yield each._replace(language=language)


def languages_of_records(texts: Sequence[str]) -> list[str]:
    """A code for each, bundled or not, and "" for a blank one."""
    prevailing = guess_language("\n".join(texts))
    usual = prevailing.code if prevailing.is_plain and prevailing.code in LANGUAGES else None
    return [
        (guess_language(text, usual).code or usual or "en") if text.strip() else ""
        for text in texts
    ]


def check_english(
    model: Tagger, each: InputBlock, passage: Passage, familiar: Bools
) -> dict[int, str]:
    """Refuse a file that is plainly in another bundled language.

    Returns the language of each foreign record, by its number.
    `familiar` tells which words the English `model` knows. The detector is slow to load, so it is
    asked only about text with many that it does not know.
    """
    if isinstance(each.reader, RecordFormat):
        return _foreign_records(each, each.reader, passage, familiar)
    if each.sample is None:
        return {}
    sentences = passage.sentences
    if not each.reader.has_tags and 2 * len(each.block.text) < len(each.sample):
        # The block is no more than a title, say, so it is judged with what follows it.
        sentences = model.tokenizer.split(each.sample)
        familiar = model.decode(sentences.keys, sentences.lengths).familiar
    if _suspects(sentences.keys, familiar, np.array([len(familiar)])):
        _refuse_if_foreign(each.input.name, _text_of(each))
    return {}


def _foreign_records(
    each: InputBlock, reader: RecordFormat, passage: Passage, familiar: Bools
) -> dict[int, str]:
    sizes = passage.words_in_rows()
    if not (suspects := _suspects(passage.sentences.keys, familiar, sizes)):
        return {}
    texts = reader.texts(each.block)
    are_enough = not each.is_urgent or len(texts) >= _FEWEST_PIPED_RECORDS
    are_most = len(suspects) >= _FOREIGN_RECORDS * np.count_nonzero(sizes)
    if each.sample is not None and are_enough and are_most:
        _refuse_if_foreign(each.input.name, "\n".join(texts))
    guesses = {each.block.record + index: guess_language(texts[index]) for index in suspects}
    return {
        number: guess.code
        for number, guess in guesses.items()
        if guess.code and guess.code != "en" and guess.probability >= _FOREIGN_PROBABILITY
    }


def _refuse_if_foreign(name: str, text: str) -> None:
    guess = guess_language(text)
    if guess.is_plain and guess.code in LANGUAGES and guess.code != "en":
        raise TaggerError(
            f"{name}: this is {guess.name}, and the default model is English; "
            f"add -m {guess.code} or -m auto, or -m en-penn to insist"
        )


def _suspects(words: Sequence[str], familiar: Bools, sizes: Ints) -> list[int]:
    """The indices of the texts in which much is unknown. Text i has the next `sizes[i]` words."""
    keys = pack(words)
    widths = np.diff(keys.offsets) - 1
    text_of = np.repeat(np.arange(len(sizes)), sizes)
    unknown = np.bincount(text_of, widths * ~familiar, len(sizes))
    is_suspect = unknown > _SUSPECT_SHARE * np.bincount(text_of, widths, len(sizes))
    ends = np.cumsum(sizes)
    spans = ((i, slice(ends[i] - sizes[i], ends[i])) for i in np.flatnonzero(is_suspect).tolist())
    return [i for i, span in spans if _has_unknown_prose(keys[span], familiar[span])]


def _has_unknown_prose(words: Sequence[str], familiar: Bools) -> bool:
    """Names, numbers and addresses do not count, since they are unknown in English too."""
    widths = [len(word.encode()) if word.isalpha() and not word.istitle() else 0 for word in words]
    unknown = sum(compress(widths, ~familiar))
    return unknown >= _SUSPECT_BYTES and unknown > _SUSPECT_SHARE * sum(widths)


def _text_of(each: InputBlock) -> str:
    """The start of an input, from its first block, without tags or other columns."""
    if not each.reader.has_tags:
        return each.sample or ""
    sentences = each.reader.parse(each.block.text, each.block.line)
    return "\n".join(" ".join(sentence.words) for sentence in sentences)
