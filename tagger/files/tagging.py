"""From files to files. This is what `tagger tag` runs.

blocks.py cuts each input, block_tagging.py tags a block, run.py shares the blocks among workers and
joins their results, and destinations.py or result_folder.py writes those.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tagger.api import Tagger
from tagger.files.destinations import OneFile, Stream
from tagger.files.inputs import Input
from tagger.files.job import Job, Options
from tagger.files.result_folder import ResultFolder
from tagger.files.run import Run
from tagger.files.tally import Tally
from tagger.files.workers import LocalWorkers, Workers

Destination = Stream | OneFile | ResultFolder
Progress = Callable[[int], object]  # called with the characters just done

# To say that most words are unknown takes this many during the run, and this many at its end.
_ENOUGH_WORDS, _FEWEST_WORDS = 200, 3


def tag_files(
    model: Tagger | None,
    inputs: Sequence[Input],
    destination: Destination,
    options: Options | None = None,
    *,
    is_default_model: bool = False,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> None:
    """With no `model`, each file or record gets the bundled one for its language.

    A file that fails stops no other. All that failed are named at the end, in one error.
    """
    options = options or Options()
    if isinstance(destination, ResultFolder):
        job = Job(model, options, is_default_model, prefixes_ids=True)
    else:
        if not options.writer:  # Inputs of several kinds get one format.
            options = replace(options, format=options.writer_for(inputs).name)
        names_files = len(inputs) > 1 or inputs[0].is_in_folder
        job = Job(model, options, is_default_model, names_files=names_files)
    job.check(inputs)
    total, has_warned = Tally(), False

    def count(tally: Tally) -> None:
        nonlocal has_warned
        total.add(tally)
        if model and not has_warned:
            has_warned = total.warn_of_unknown_words(model, _ENOUGH_WORDS)
        if progress:
            progress(tally.characters)

    # A lone input's problem is raised at once, since a pipe may stay open and send no more.
    run = Run(job, workers or LocalWorkers(), count, stops_at_problem=len(inputs) == 1)
    destination.fill(run, inputs)
    if model and not has_warned:
        total.warn_of_unknown_words(model, _FEWEST_WORDS)
    total.report(is_auto=model is None)
    run.raise_problems(inputs)
