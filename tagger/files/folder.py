"""Tagging into a folder that mirrors the input. A rerun skips the files that are finished."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from tagger.api import Tagger
from tagger.atomic import atomic_write
from tagger.errors import TaggerError
from tagger.files.blocks import read_blocks
from tagger.files.inputs import Input
from tagger.files.results import Progress, check_job, tag_blocks
from tagger.files.stream import open_output
from tagger.files.tagging import Job, Options
from tagger.files.workers import LocalWorkers, Workers
from tagger.formats.folders import identity, raise_all
from tagger.formats.journal import Entry, Journal
from tagger.output import digest, may_replace_result

logger = logging.getLogger(__name__)

SUFFIXES = {"slash": ".txt", "tsv": ".tsv", "conllu": ".conllu", "jsonl": ".jsonl", "html": ".html"}


def tag_to_folder(
    model: Tagger,
    inputs: Sequence[Input],
    folder: Path,
    options: Options | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress | None = None,
    overwrite: bool = False,
) -> None:
    """One file of results for each input. What an earlier run has finished is skipped."""
    job = Job(model, options or Options())
    check_job(job, inputs)
    names = _output_names(inputs, job.options, folder)
    journal = Journal(folder)
    settings = _short_hash((model.fingerprint, job.options, version("hmm-tagger")))
    problems: dict[Input, str] = {}
    with journal.locked():
        due = dict(_unfinished(journal, names, settings, problems, overwrite))
        blocks = (block for each in due for block in read_blocks(each, eager=False))
        results = tag_blocks(job, blocks, workers or LocalWorkers(), progress, problems)
        for input_, parts in groupby(results, lambda tagged: tagged.input):
            path = folder / due[input_].name
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(_Unfinished), atomic_write(path) as file:
                with open_output(file, job.options.format_for([input_])) as output:
                    for tagged in parts:
                        output.write(tagged.output)
                        if tagged.is_last:
                            break
                    else:
                        raise _Unfinished
                journal.add(due[input_]._replace(digest=digest(Path(file.name))))
    raise_all(list(problems.values()))


class _Unfinished(Exception):
    """The input failed part of the way through, so its draft is dropped."""


def _unfinished(
    journal: Journal,
    names: dict[Input, str],
    settings: str,
    problems: dict[Input, str],
    overwrite: bool,
) -> Iterator[tuple[Input, Entry]]:
    """The inputs to tag, each with the entry that its result will get."""
    entries, skipped, other_encodings = journal.entries(), 0, set()
    for input_, name in names.items():
        path = journal.folder / name
        source, source_digest = input_.source, ""  # What cannot be read twice matches no other run.
        if input_.is_file:
            source = journal.path_to(Path(input_.source))
            with suppress(OSError):  # Reading it in earnest will say what is wrong.
                source_digest = digest(Path(input_.source))
        of_this_input = (
            entry
            for entry in entries.get(name, ())
            if entry.source == source != "-" or entry.source_digest == source_digest != ""
        )
        old = next((e for e in of_this_input if may_replace_result(path, e.digest)), None)
        if not (old or may_replace_result(path, None, overwrite=overwrite)):
            problems[input_] = (
                f"{path} was changed, or is not our result for {input_.name}, so it is kept; "
                "choose another -o, or add --overwrite"
            )
            continue
        is_same = old and path.exists() and old.source_digest == source_digest != ""
        if old and is_same and old.encoding != input_.encoding and not overwrite:
            # The new --encoding is meant for the files that failed, and would garble this one.
            other_encodings.add(old.encoding)
            input_ = input_._replace(encoding=old.encoding)
        new = Entry(name, "", source, source_digest, input_.encoding, f"{settings} {input_.kind}")
        if old and is_same and (old.encoding, old.settings) == (new.encoding, new.settings):
            skipped += 1
        else:
            yield input_, new
    if skipped:
        files = f"{skipped:,} file{'s' * (skipped > 1)}"
        logger.warning(f"{journal.folder}: skipped {files} that an earlier run had finished")
    for encoding in sorted(other_encodings):
        logger.warning(
            f"{journal.folder}: files that an earlier run read as {encoding} stay so; "
            "--overwrite reads them anew"
        )


def _output_names(inputs: Sequence[Input], options: Options, folder: Path) -> dict[Input, str]:
    """notes.txt becomes notes.tsv, or notes.txt.tsv if another file would get that name too."""

    def name(input_: Input, *, keep_suffix: bool) -> str:
        stem, dot, suffix = input_.relative.rpartition(".")
        keep_suffix = keep_suffix or dot + suffix.lower() not in SUFFIXES.values()
        return (input_.relative if keep_suffix else stem) + SUFFIXES[options.format_for([input_])]

    short = {each: name(each, keep_suffix=False) for each in inputs}
    uses = Counter(short.values())
    names = {each: name(each, keep_suffix=uses[short[each]] > 1) for each in inputs}
    sources = {identity(Path(each.source)) for each in inputs if each.is_file}
    first_use: dict[str, Input] = {}
    for each, output in names.items():
        path = folder / output
        if (other := first_use.setdefault(output, each)) != each:
            problem = f"{other.name} and {each.name} would both be written to {path}"
            raise TaggerError(f"{problem}; give the folder that holds them both")
        if path.exists() and identity(path) in sources:
            raise TaggerError(f"{path} is an input and would be overwritten; choose another -o")
    return names


def _short_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]
