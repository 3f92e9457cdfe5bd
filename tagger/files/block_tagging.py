"""What a worker does with a block: read it into sentences, decode them, and write them out."""

from collections.abc import Callable, Sequence
from itertools import accumulate, compress, pairwise

import numpy as np

from tagger.api import Decoding, Tagger, load
from tagger.api.bundled import LANGUAGES
from tagger.api.spans import find_spans, marks_spans
from tagger.files.blocks import InputBlock
from tagger.files.job import BlockResult, Job
from tagger.files.languages import check_english, languages_of_records
from tagger.files.least_sure import BatchUncertainty, doubts_of
from tagger.files.tally import Tally
from tagger.formats.mixed import tag_by_language
from tagger.formats.parsed import NO_TAG
from tagger.formats.passage import Block, Passage, Tagged
from tagger.formats.records import RecordFormat
from tagger.system.errors import TaggerError
from tagger.text.packed import pack
from tagger.text.tokenizer import Tokenizer

_SAMPLED_TOKENS = 500  # of each block, to see how many words the model knows


def tag_blocks(job: Job, blocks: Sequence[InputBlock]) -> list[BlockResult]:
    return [_tag_block(job, each) for each in blocks]


def _tag_block(job: Job, each: InputBlock) -> BlockResult:
    tally = Tally(characters=len(each.block.text))
    try:
        if each.problem:
            raise TaggerError(each.problem)
        if job.options.least_sure and not each.sentence:
            return BlockResult(each.input, tally, candidates=_candidates(job, each, tally))
        if job.model is None and isinstance(each.reader, RecordFormat):
            tagged = _tag_each_record_in_its_language(job, each, each.reader, tally)
        else:
            model = job.model or load(each.language)
            passage = each.sentence or _read(job, model, each)
            tagged = _tag_passage(job, model, each, passage, tally)
            tagged = tagged._replace(language=each.language or None)
        writer = job.options.writer_for([each.input])
        written = writer.write(tagged, job.style_for(each.input), each.reader)
    except TaggerError as error:
        return BlockResult(each.input, tally, problem=str(error))
    tally.replaced.update(written.replaced)
    return BlockResult(each.input, tally, written)


def _read(job: Job, model: Tagger, each: InputBlock) -> Passage:
    offsets = job.options.writer_for([each.input]).needs_offsets
    return each.reader.read(each.block, model.tokenizer, offsets=offsets)


def _decode(job: Job, model: Tagger, passage: Passage, *, confidence: bool) -> Decoding:
    sentences, fixed = passage.sentences, None
    if job.options.keep_tags:
        known = set(model.tags)
        fixed = {index: tag for index, tag in enumerate(passage.given_tags) if tag and tag in known}
    return model.decode(sentences.keys, sentences.lengths, fixed=fixed, confidence=confidence)


def _candidates(
    job: Job, each: InputBlock, tally: Tally
) -> tuple[BatchUncertainty, list[InputBlock]]:
    """Each sentence as a block of its own, which does not keep this one's text in memory."""
    assert job.model
    passage = _read(job, job.model, each)
    decoding = _decode(job, job.model, passage, confidence=True)
    if job.is_default_model:
        foreign = check_english(job.model, each, passage, decoding.familiar)
        tally.add_foreign_records(each.input.name, foreign)
    emptied = InputBlock(each.input, each.reader, Block(""))
    sentences = [
        emptied._replace(sentence=alone) for alone in each.reader.single_sentences(passage)
    ]
    return doubts_of(passage.sentences.keys, passage.lengths.tolist(), decoding), sentences


def _tag_each_record_in_its_language(
    job: Job, each: InputBlock, reader: RecordFormat, tally: Tally
) -> Tagged:
    def tag(language: str, read: Callable[[Tokenizer], Passage]) -> Tagged:
        model = load(language)
        return _tag_passage(job, model, each, read(model.tokenizer), tally)

    codes = languages_of_records(reader.texts(each.block))
    numbered = enumerate(codes, each.block.record)
    foreign = {number: code for number, code in numbered if code and code not in LANGUAGES}
    tally.add_foreign_records(each.input.name, foreign)
    bundled = [code if code in LANGUAGES else "" for code in codes]
    fields, confidence = job.fields_for(each), job.needs_confidence(each)
    return tag_by_language(reader, each.block, bundled, tag, fields=fields, confidence=confidence)


def _tag_passage(
    job: Job, model: Tagger, each: InputBlock, passage: Passage, tally: Tally
) -> Tagged:
    options = job.options
    writer = options.writer_for([each.input])
    decoding = _decode(job, model, passage, confidence=job.needs_confidence(each))
    # A search in a file that has all its tags owes nothing to the model, so neither need fit.
    relies_on_model = not (options.writer and _has_all_tags(passage))
    if relies_on_model and job.model and not options.least_sure:
        _judge_language(job, model, each, passage, decoding, tally)

    fields = _annotate(model, passage, decoding, job.fields_for(each))
    tagged = Tagged(
        passage,
        model.tags,
        decoding.tag_ids,
        model.tag_column,
        decoding.confidence,
        fields,
        model_language=model.parameters.language,
        vocabulary=model.vocabulary,
    )
    if options.keep_tags and (foreign := set(filter(None, passage.given_tags)) - set(model.tags)):
        tagged = _with_foreign_tags(tagged, foreign)
        if relies_on_model:
            tally.foreign_tags = foreign
    if writer.is_nested and options.confidence:
        tagged = tagged._replace(alternatives=decoding.all_alternatives())
    if writer.is_nested and marks_spans(tagged.tag_names):
        tagged = tagged._replace(spans=_spans(tagged))
    return tagged


def _has_all_tags(passage: Passage) -> bool:
    """In the model's column, or else as UPOS."""
    return any(
        tags and all(tags) for tags in (passage.given_tags, (passage.columns or {}).get("upos"))
    )


def _judge_language(
    job: Job, model: Tagger, each: InputBlock, passage: Passage, decoding: Decoding, tally: Tally
) -> None:
    """Refuse or count what the default model is not for, and sample how much any model knows."""
    if job.is_default_model and (foreign := check_english(model, each, passage, decoding.familiar)):
        tally.add_foreign_records(each.input.name, foreign)
        return
    are_words = list(map(str.isalpha, passage.sentences.keys[:_SAMPLED_TOKENS]))
    tally.words = sum(are_words)
    tally.familiar = sum(compress(decoding.familiar[:_SAMPLED_TOKENS].tolist(), are_words))


def _annotate(
    model: Tagger, passage: Passage, decoding: Decoding, names: Sequence[str]
) -> dict[str, Sequence[str]]:
    """With -m auto, a column that only other languages have is filled with "_"."""
    own = model.annotate(passage.sentences, decoding, set(names) & set(model.columns))
    size = len(decoding.states)
    return {name: own[name] if name in own else pack([NO_TAG] * size) for name in names}


def _with_foreign_tags(tagged: Tagged, foreign_tags: set[str]) -> Tagged:
    """A given tag that the model lacks is kept all the same, but cannot guide its neighbours."""
    names = [*tagged.tag_names, *sorted(foreign_tags)]
    ids = {name: index for index, name in enumerate(names) if name in foreign_tags}
    foreign = np.array([ids.get(tag or "", -1) for tag in tagged.passage.given_tags])
    tagged = tagged._replace(tag_names=names, tag_ids=np.maximum(foreign, tagged.tag_ids))
    if tagged.confidence is None:
        return tagged
    return tagged._replace(confidence=np.where(foreign < 0, tagged.confidence, 1))


def _spans(tagged: Tagged) -> list[tuple[str, int, int]]:
    tags = tagged.tag_list()
    return [
        (kind, start + first, start + stop)
        for start, end in pairwise(accumulate(tagged.passage.lengths.tolist(), initial=0))
        for kind, first, stop in find_spans(tags[start:end])
    ]
