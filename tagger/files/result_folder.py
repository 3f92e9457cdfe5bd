"""Tagging into a folder that mirrors the input. A rerun skips the files that are finished.

Each result is first written as a draft in the folder's `.tagger/`. The workers of a cluster do that
themselves if they can see the files. The command alone enters results in the journal and puts them
in place, so a task that is done twice, or that outlives its run, does no harm.
"""

import hashlib
import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tagger.files.blocks import FILE_CHARACTERS, in_groups
from tagger.files.inputs import CORPUS, STANDARD_INPUT, Input
from tagger.files.job import Job, Options
from tagger.files.run import Run
from tagger.files.tally import Tally
from tagger.files.workers import LocalWorkers
from tagger.formats.compression import compressed, compression_of, plain_name
from tagger.formats.kinds import WRITERS
from tagger.jit import source_digest
from tagger.system.atomic import new_draft, put_in_place, sync
from tagger.system.errors import TaggerError, counted
from tagger.system.journal import Entry, Journal
from tagger.system.replacing import digest, may_replace_result
from tagger.system.walking import identity

logger = logging.getLogger(__name__)

TASK_BYTES = 4_000_000  # of whole files for a worker; enough to hide the cost of a task
_LEAST_TASKS = 64  # so that the workers of a small job finish together
_SUFFIXES = {suffix for writer in WRITERS.values() for suffix in writer.suffixes}


class _Stamp(NamedTuple):
    """Changes when its file does, and is the same on all machines that share the file."""

    size: int = 0
    modified: int = 0


class _File(NamedTuple):
    """An input, and what the command knows of its result before the work."""

    input: Input
    stamp: _Stamp
    name: str  # of the result, within the folder
    result: Path  # absolute
    result_stamp: _Stamp
    source: str  # the input as the journal names it
    earlier: Sequence[Entry]  # under this name, newest first


class _Plan(NamedTuple):
    """What is the same for all files."""

    job: Job
    folder: Path
    drafts: Path
    settings: object  # all that could change a result, besides its input
    overwrite: bool


class _Outcome(NamedTuple):
    entry: Entry
    draft: Path | None  # None if an earlier run had finished the result


@dataclass(frozen=True)
class ResultFolder:
    """A file of results for each input, compressed if that is."""

    path: Path
    overwrite: bool = False

    def fill(self, run: Run, inputs: Sequence[Input]) -> None:
        if run.job.options.least_sure:
            raise TaggerError("--least-sure writes one file; give -o the name of a file")
        names = _output_names(inputs, run.job.options, self.path)
        journal, skipped, kept_encodings = Journal(self.path), 0, set()
        settings = (run.job.fingerprint, run.job.options, source_digest())
        with journal.locked(), _folder_for_drafts(journal) as drafts:
            plan = _Plan(run.job, self.path, drafts, settings, self.overwrite)
            entries = journal.entries()
            files = {
                name: _file(journal, each, name, entries[name]) for each, name in names.items()
            }
            for entry, draft in _outcomes(plan, list(files.values()), run):
                file, path = files[entry.name], self.path / entry.name
                if entry.encoding != file.input.encoding:
                    kept_encodings.add(entry.encoding)
                if draft is None:
                    skipped += 1
                elif self.overwrite or _stamp(path) in (file.result_stamp, _Stamp()):
                    journal.add(entry)
                    put_in_place(draft, path)
                else:  # The user corrected the old result while we worked.
                    run.problems[file.input.source] = _kept(path, file.input)
        if skipped:
            what = counted(skipped, "file")
            logger.warning(f"{self.path}: skipped {what} that an earlier run had finished")
        for encoding in sorted(kept_encodings):
            logger.warning(
                f"{self.path}: files that an earlier run read as {encoding} stay so; "
                "--overwrite reads them anew"
            )


@contextmanager
def _folder_for_drafts(journal: Journal) -> Iterator[Path]:
    """Its name is new, so a worker that can see it shares our storage."""
    of_all_runs = journal.hidden_folder / "drafts"
    shutil.rmtree(of_all_runs, ignore_errors=True)  # We hold the lock, so those runs were killed.
    drafts = of_all_runs / os.urandom(8).hex()
    drafts.mkdir(parents=True)
    try:
        yield drafts.absolute()
    finally:
        shutil.rmtree(of_all_runs, ignore_errors=True)


def _file(journal: Journal, input_: Input, name: str, earlier: Sequence[Entry]) -> _File:
    stamp, source = _Stamp(), input_.source if input_.kind == CORPUS else STANDARD_INPUT
    if input_.is_file:
        stamp, source = _stamp(input_.path), journal.path_to(input_.path)
    result = journal.folder.absolute() / name
    return _File(input_, stamp, name, result, _stamp(result), source, earlier)


def _outcomes(plan: _Plan, files: Sequence[_File], run: Run) -> Iterator[_Outcome]:
    """Whole files go to the workers of a cluster. The rest are read here, and sent as blocks."""
    done: set[str] = set()
    if tasks := [] if isinstance(run.workers, LocalWorkers) else _tasks(files):
        for task, answer in zip(tasks, run.workers.map(_do_task, plan, tasks), strict=True):
            if answer is None:
                logger.warning(
                    f"some workers cannot read the input or write to {plan.folder}, so they are "
                    "sent the text; shared storage, with the same paths, is faster"
                )
                continue
            outcomes, problems, tally = answer
            done.update(file.name for file in task)
            run.problems.update(problems)
            yield from outcomes
            run.count(tally)
    yield from _write_drafts(plan, [file for file in files if file.name not in done], run)


def _tasks(files: Sequence[_File]) -> list[list[_File]]:
    """Largest first. A file that is most of the job is left out, for all workers to share."""
    total = sum(file.stamp.size for file in files)
    limit = max(TASK_BYTES, 2 * total // 3)
    whole = [file for file in files if file.input.is_file and file.stamp.size <= limit]
    whole.sort(key=lambda file: -file.stamp.size)
    size = min(TASK_BYTES, total // _LEAST_TASKS)
    return list(in_groups(whole, lambda file: file.stamp.size + FILE_CHARACTERS, size))


def _do_task(
    plan: _Plan, files: Sequence[_File]
) -> tuple[list[_Outcome], dict[str, str], Tally] | None:
    """In a worker: the outcomes, problems and counts, or None if it does not see what we do."""
    sees_inputs = all(_stamp(file.input.path) == file.stamp for file in files)
    may_read = all(os.access(file.input.path, os.R_OK) for file in files)
    if not (sees_inputs and may_read and os.access(plan.drafts, os.W_OK)):
        return None
    tally = Tally()
    run = Run(plan.job, LocalWorkers(), tally.add)
    return list(_write_drafts(plan, files, run)), run.problems, tally


def _write_drafts(plan: _Plan, files: Iterable[_File], run: Run) -> Iterator[_Outcome]:
    due: dict[Input, tuple[Path, Entry]] = {}
    for file in files:
        try:
            entry = _entry_for(plan, file)
        except TaggerError as error:
            run.problems[file.input.source] = str(error)
            continue
        if entry.digest:
            yield _Outcome(entry, None)
        else:
            due[file.input._replace(encoding=entry.encoding)] = file.result, entry
    if not due:
        return
    for input_, results in groupby(run.results(due), lambda result: result.input):
        path, entry = due[input_]
        with new_draft(path, plan.drafts) as draft:
            with compressed(draft, path) as plain:
                plain.writelines(run.output([input_], results))
            sync(draft)
        if input_.source not in run.problems:
            yield _Outcome(entry._replace(digest=digest(Path(draft.name))), Path(draft.name))


def _entry_for(plan: _Plan, file: _File) -> Entry:
    """The entry of a finished result, or else that of the one to be written, with no digest."""
    input_, path = file.input, file.result
    source_digest = ""
    if input_.is_file:
        with suppress(OSError):  # Its reader will say what is wrong.
            source_digest = digest(input_.path)

    def has_same_bytes(entry: Entry) -> bool:
        return bool(source_digest) and entry.source_digest == source_digest

    def has_same_name(entry: Entry) -> bool:  # Standard input is never the same twice.
        return entry.source == file.source and file.source != STANDARD_INPUT

    of_this_input = (e for e in file.earlier if has_same_name(e) or has_same_bytes(e))
    old = next((entry for entry in of_this_input if may_replace_result(path, entry.digest)), None)
    if not (old or may_replace_result(path, None, overwrite=plan.overwrite)):
        raise TaggerError(_kept(plan.folder / file.name, input_))
    settings = _short_hash((plan.settings, input_.kind, input_.choice))
    new = Entry(file.name, "", file.source, source_digest, input_.encoding, settings)
    if not (old and path.exists() and has_same_bytes(old)):
        return new
    if not plan.overwrite:
        # A new --encoding is meant for the files that failed, and would garble this one.
        new = new._replace(encoding=old.encoding)
    return old if (old.encoding, old.settings) == (new.encoding, new.settings) else new


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return _Stamp()
    return _Stamp(status.st_size, status.st_mtime_ns)


def _kept(path: Path, input_: Input) -> str:
    problem = f"{path} was changed, or is not our result for {input_.name}, so it is kept"
    return f"{problem}; choose another -o, or add --overwrite"


def _output_names(inputs: Sequence[Input], options: Options, folder: Path) -> dict[Input, str]:
    """notes.txt becomes notes.tsv, or notes.txt.tsv if another file would get that name too."""

    def name(input_: Input, *, keep_suffix: bool) -> str:
        plain = plain_name(input_.relative)
        stem = (
            plain if keep_suffix or plain.suffix.lower() not in _SUFFIXES else plain.with_suffix("")
        )
        suffix = options.writer_for([input_]).suffixes[0]
        return stem.as_posix() + suffix + compression_of(input_.relative)

    short = {each: name(each, keep_suffix=False) for each in inputs}
    uses = Counter(short.values())
    names = {each: name(each, keep_suffix=uses[short[each]] > 1) for each in inputs}
    sources = {identity(each.path) for each in inputs if each.is_file}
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
