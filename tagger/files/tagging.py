"""From files to files: cut, read, decode, write. This is what `tagger tag` runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, pairwise, takewhile

import numpy as np

from tagger.api import Decoding, Tagger
from tagger.api.spans import find_spans, marks_spans
from tagger.files.blocks import InputBlock, in_shards, read_blocks
from tagger.files.destinations import Destination
from tagger.files.inputs import Input
from tagger.files.job import Job, Options, Result, Tally
from tagger.files.least_sure import Doubts, LeastSure, doubts_of
from tagger.files.workers import LocalWorkers, Workers
from tagger.formats.format import Written
from tagger.formats.passage import Block, Passage, Tagged
from tagger.system.errors import TaggerError, raise_all

Progress = Callable[[int], object]  # called with the characters just done

_SAMPLED_TOKENS = 500  # of each block, to see how many words the model knows
_ENOUGH_WORDS, _FEWEST_WORDS = 200, 3  # to say that most are unknown: on the way, and at the end


def tag_files(
    model: Tagger,
    inputs: Sequence[Input],
    destination: Destination,
    options: Options | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> None:
    """A file that fails stops no other. All that failed are named at the end, in one error."""
    job = destination.job_for(model, options or Options(), inputs)
    job.check(inputs)
    workers, progress = workers or LocalWorkers(), progress or (lambda _: None)
    problems: dict[Input, str] = {}
    total = Tally()

    def blocks_of(input_: Input) -> Iterator[InputBlock]:
        eager = destination.is_live and not job.options.least_sure
        blocks = read_blocks(input_, model.tag_column, eager=eager)
        return takewhile(lambda _: input_ not in problems, blocks)

    def results(due: Iterable[Input]) -> Iterator[Result]:
        shards = in_shards(chain.from_iterable(map(blocks_of, due)), workers.blocks_per_task)
        if job.options.least_sure:
            tagged = _least_sure(job, workers.map(_weigh_shard, job, shards), progress)
        else:
            tagged = (result for shard in workers.map(_tag_shard, job, shards) for result in shard)
        has_judged = False
        for result in tagged:
            if result.problem:
                if len(inputs) == 1:  # At once, as more may never come through a pipe.
                    raise TaggerError(result.problem)
                problems.setdefault(result.input, result.problem)
            if result.input not in problems:
                total.add(result.tally)
                has_judged = has_judged or total.warn_if_foreign(model, _ENOUGH_WORDS)
                progress(result.tally.characters)
                yield result
        if not has_judged:
            total.warn_if_foreign(model, _FEWEST_WORDS)

    destination.fill(job, inputs, results, problems)
    total.report_given_tags()
    raise_all(list(problems.values()))


def _tag_shard(job: Job, shard: Sequence[InputBlock]) -> list[Result]:
    """A worker's share."""
    return [_tag_block(job, each) for each in shard]


def _tag_block(job: Job, each: InputBlock, passage: Passage | None = None) -> Result:
    model, options = job.model, job.options
    writer = options.writer_for([each.input])
    tally = Tally(characters=len(each.block.text))
    try:
        passage = passage or _read(job, each)
        decoding = _decode(job, passage, confidence=options.confidence or writer.needs_confidence)
        wanted = writer.fields(options.fields, model.columns, each.reader)
        tagged = Tagged(
            passage,
            model.tags,
            decoding.tag_ids,
            model.tag_column,
            decoding.confidence,
            model.annotate(passage.sentences, decoding, wanted) if wanted else {},
        )
        if options.keep_tags:
            tagged = _with_foreign_tags(tagged, tally)
        if writer.is_nested and options.confidence:
            tagged = tagged._replace(alternatives=decoding.all_alternatives())
        if writer.is_nested and marks_spans(tagged.tag_names):
            tagged = tagged._replace(spans=_spans(tagged))
        written = writer.write(tagged, job.style_for(each.input), each.reader)
    except TaggerError as error:
        return Result(each.input, True, Written(b""), tally, str(error))
    are_words = list(map(str.isalpha, passage.sentences.keys[:_SAMPLED_TOKENS]))
    tally.words = sum(are_words)
    tally.familiar = sum(compress(decoding.familiar[:_SAMPLED_TOKENS].tolist(), are_words))
    tally.replaced.update(written.replaced)
    return Result(each.input, each.block.is_last, written, tally)


def _read(job: Job, each: InputBlock) -> Passage:
    if each.problem:
        raise TaggerError(each.problem)
    offsets = job.options.writer_for([each.input]).needs_offsets
    return each.reader.read(each.block, job.model.tokenizer, offsets=offsets)


def _decode(job: Job, passage: Passage, *, confidence: bool) -> Decoding:
    model, sentences, fixed = job.model, passage.sentences, None
    if job.options.keep_tags:
        known = set(model.tags)
        fixed = {index: tag for index, tag in enumerate(passage.given) if tag and tag in known}
    return model.decode(sentences.keys, sentences.lengths, fixed=fixed, confidence=confidence)


def _with_foreign_tags(tagged: Tagged, tally: Tally) -> Tagged:
    """A given tag that the model lacks is kept all the same, but cannot guide its neighbours."""
    given = tagged.passage.given
    tally.foreign_tags = set(filter(None, given)) - set(tagged.tag_names)
    if not tally.foreign_tags:
        return tagged
    names = [*tagged.tag_names, *sorted(tally.foreign_tags)]
    ids = {name: index for index, name in enumerate(names) if name in tally.foreign_tags}
    foreign = np.array([ids.get(tag or "", -1) for tag in given])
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


_Weighed = tuple[InputBlock, int, Doubts | None, list[Passage]]


def _weigh_shard(job: Job, shard: Sequence[InputBlock]) -> list[_Weighed]:
    """For --least-sure: each block's size and doubts, and its sentences, each by itself."""
    weighed: list[_Weighed] = []
    for each in shard:
        emptied, size = each._replace(block=Block("", is_last=False)), len(each.block.text)
        try:
            passage = _read(job, each)
        except TaggerError as error:
            weighed.append((emptied._replace(problem=str(error)), size, None, []))
            continue
        keys, lengths = passage.sentences.keys, passage.lengths.tolist()
        doubts = doubts_of(keys, lengths, _decode(job, passage, confidence=True))
        weighed.append((emptied, size, doubts, each.reader.apart(passage)))
    return weighed


def _least_sure(job: Job, shards: Iterable[list[_Weighed]], progress: Progress) -> Iterator[Result]:
    choice = LeastSure[tuple[InputBlock, Passage]](job.model, job.options.least_sure or 0)
    for each, size, doubts, sentences in (weighed for shard in shards for weighed in shard):
        if doubts is None:
            yield _tag_block(job, each)
        else:
            choice.add(doubts, [(each, sentence) for sentence in sentences])
            progress(size)
    for each, sentence in choice.chosen():
        # They are chosen for their strange words, which say nothing of the text's language.
        result = _tag_block(job, each, sentence)
        result.tally.words = result.tally.familiar = 0
        yield result
