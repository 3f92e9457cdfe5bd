"""Tagged blocks in order, with what the user should be told about them."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from tagger.errors import TaggerError
from tagger.files.blocks import BLOCK_CHARACTERS, Block
from tagger.files.inputs import Input
from tagger.files.shards import pack
from tagger.files.tagging import Job, Tagged, tag_shard
from tagger.files.workers import Workers
from tagger.formats.writers import refuse_unfit_for_slash

logger = logging.getLogger(__name__)

Progress = Callable[[int], object]  # called with the characters just done

_ENOUGH_WORDS, _FEWEST_WORDS = 200, 3  # to say that most are unknown: on the way, and at the end


def check_job(job: Job, inputs: Sequence[Input]) -> None:
    """Refuse what cannot work, before anything is written."""
    if any(job.options.format_for([each]) == "slash" for each in inputs):
        refuse_unfit_for_slash(job.model.tags)
    if job.options.keep_tags and all(each.kind in ("text", "lines", "tokens") for each in inputs):
        raise TaggerError("--keep-tags needs input with tags; give it CoNLL-U or a .tsv file")


def tag_blocks(
    job: Job,
    blocks: Iterable[Block],
    workers: Workers,
    progress: Progress | None,
    problems: dict[Input, str],
) -> Iterator[Tagged]:
    """A file that fails does not stop the others. It is entered in `problems`."""
    counts: Counter[str] = Counter()
    has_warned = False
    wanted = (block for block in blocks if block.input not in problems)
    for results in workers.map(tag_shard, job, pack(wanted, BLOCK_CHARACTERS)):
        for tagged in results:
            if tagged.problem:
                problems.setdefault(tagged.input, tagged.problem)
            if tagged.input not in problems:
                counts.update(tagged.counts)
                has_warned = has_warned or _warn_if_foreign(job, counts, _ENOUGH_WORDS)
                if progress:
                    progress(tagged.counts["characters"])
                yield tagged
    if not has_warned:
        _warn_if_foreign(job, counts, _FEWEST_WORDS)
    _report_given_tags(counts)


def _warn_if_foreign(job: Job, counts: Counter[str], least_words: int) -> bool:
    is_foreign = counts["words"] >= least_words and 2 * counts["familiar"] < counts["words"]
    if is_foreign:
        # Good-Turing: in its own language a model meets new words as often as it met words once.
        uses = [count for word, count in job.model.vocabulary.items() if word.isalpha()]
        expected = uses.count(1) / max(sum(uses), 1)
        unknown = counts["words"] - counts["familiar"]
        is_foreign = unknown / counts["words"] > (1 + expected) / 2 and expected**unknown < 0.01
    if is_foreign:
        logger.warning(
            f"most words ({1 - counts['familiar'] / counts['words']:.0%}) are unknown to the model "
            f"{job.model.name}; for another language, train a model and give it with -m"
        )
    return is_foreign


def _report_given_tags(counts: Counter[str]) -> None:
    for tagset in ("upos", "xpos"):
        if replaced := counts[f"replaced {tagset}"]:
            logger.warning(
                f"replaced {replaced:,} {tagset.upper()} tag{'s' * (replaced > 1)}; "
                "--keep-tags fills only those that are _"
            )
    if foreign := sorted(key.partition(" ")[2] for key in counts if key.startswith("foreign ")):
        logger.warning(f"kept tags that the model lacks: {', '.join(foreign[:20])}")
