"""What `tagger find` learns of its inputs before it starts."""

from collections.abc import Iterator, Sequence

from tagger.api import Tagger, load
from tagger.files.blocks import InputBlock, read_blocks
from tagger.files.inputs import CORPUS, Input
from tagger.files.search import given_columns
from tagger.formats.kinds import READERS
from tagger.formats.records import RecordFormat
from tagger.model.labels import UPOS
from tagger.patterns.pattern import Inventory, Pattern, impossible

_OF_EVERY_LANGUAGE: Inventory = dict.fromkeys(["word", "lemma", "feats"]) | {
    "tag": UPOS,
    "upos": UPOS,
}


def check_pattern(text: str, model: Tagger | None, inputs: Sequence[Input]) -> None:
    """Refuse a tag or a column that neither the model nor any tagged input has.

    Inputs are read only for what the model lacks, and only until that is found.
    """
    pattern = Pattern(text, model.parameters.patterns if model else {})
    inventory = model.finder.inventory if model else _OF_EVERY_LANGUAGE
    tagged = [each for each in inputs if _may_have_tags(each)]
    if model and len(tagged) < len(inputs):
        model.finder.warn_of_cut_words(pattern)
    mistakes = impossible(pattern.comparisons, inventory)
    if not mistakes or not all(map(_can_be_read_twice, tagged)):
        return
    for each in _blocks(tagged, model):
        if each.reader.has_tags:
            passage = each.reader.read(each.block, (model or load()).tokenizer)
            own = {name: set(filter(None, v)) for name, v in given_columns(passage).items()}
            if not (mistakes := impossible(mistakes, own)):
                return
    owner = f"the model {model.name}" if model else "-m auto"
    raise pattern.refusal(mistakes[0], inventory, f"{owner}, like the input," if tagged else owner)


def has_records(inputs: Sequence[Input], model: Tagger | None) -> bool:
    """A CSV or TSV file has either records or a row for each word, and only its start tells."""
    tables = [each for each in inputs if each.kind in ("csv", "tsv", "jsonl")]
    if not all(map(_can_be_read_twice, tables)):
        return True
    return any(isinstance(next(_blocks([each], model)).reader, RecordFormat) for each in tables)


def _may_have_tags(each: Input) -> bool:
    if each.choice.text_column:
        return False
    return each.kind == CORPUS or READERS[each.kind or "text"].has_tags


def _can_be_read_twice(each: Input) -> bool:
    return each.is_file or each.kind == CORPUS


def _blocks(inputs: Sequence[Input], model: Tagger | None) -> Iterator[InputBlock]:
    """Of a file without tags, only the first."""
    for each in inputs:
        for block in read_blocks(each, model.tag_column if model else "upos", eager=False):
            yield block
            if not block.reader.has_tags:
                break
