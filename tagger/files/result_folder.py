"""Tagging into a folder that mirrors the input. A rerun skips the files that are finished."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from tagger.api import Tagger
from tagger.files.destinations import Output, Problems, Results
from tagger.files.inputs import CORPUS, STANDARD_INPUT, Input
from tagger.files.job import Job, Options, Result
from tagger.formats.compression import compressed, compression_of, plain_name
from tagger.formats.kinds import WRITERS
from tagger.jit import source_digest
from tagger.system.atomic import atomic_write
from tagger.system.errors import TaggerError
from tagger.system.journal import Entry, Journal
from tagger.system.replacing import digest, may_replace_result
from tagger.system.walking import identity

logger = logging.getLogger(__name__)

_SUFFIXES = {suffix for writer in WRITERS.values() for suffix in writer.suffixes}


@dataclass(frozen=True)
class ResultFolder:
    """A file of results for each input, compressed if that is."""

    path: Path
    overwrite: bool = False
    is_live = False

    def job_for(self, model: Tagger, options: Options, inputs: Sequence[Input]) -> Job:
        if options.least_sure:
            raise TaggerError("--least-sure writes one file; give -o the name of a file")
        return Job(model, options, prefixes_ids=True)

    def fill(self, job: Job, inputs: Sequence[Input], tag: Results, problems: Problems) -> None:
        names = _output_names(inputs, job.options, self.path)
        journal = Journal(self.path)
        settings = (job.model.fingerprint, job.options, source_digest())
        with journal.locked():
            due = dict(_unfinished(journal, names, settings, problems, self.overwrite))
            for input_, results in groupby(tag(due), lambda result: result.input):
                path = self.path / due[input_].name
                path.parent.mkdir(parents=True, exist_ok=True)
                with suppress(_Unfinished), atomic_write(path) as draft:
                    with compressed(draft, path) as file:
                        _write(Output(file, job, [input_]), results)
                    draft.flush()
                    # The user may have corrected the old result while we worked.
                    if not may_replace_result(path, due[input_].digest, overwrite=self.overwrite):
                        problems[input_] = _kept(path, input_)
                        raise _Unfinished
                    journal.add(due[input_]._replace(digest=digest(Path(draft.name))))


def _write(output: Output, results: Iterable[Result]) -> None:
    for result in results:
        output.add(result)
        if result.is_last:
            output.finish()
            return
    raise _Unfinished


class _Unfinished(Exception):
    """Drops the draft of a result."""


def _unfinished(
    journal: Journal,
    names: dict[Input, str],
    settings: object,
    problems: Problems,
    overwrite: bool,
) -> Iterator[tuple[Input, Entry]]:
    """The inputs to tag, each with the entry for its result. The digest is still the old one's."""
    entries, skipped, other_encodings = journal.entries(), 0, set()
    for input_, name in names.items():
        path = journal.folder / name
        # What came through a pipe is never the same input as in another run.
        source, source_digest = input_.source if input_.kind == CORPUS else STANDARD_INPUT, ""
        if input_.is_file:
            source = journal.path_to(Path(input_.source))
            with suppress(OSError):  # Reading it in earnest will say what is wrong.
                source_digest = digest(Path(input_.source))
        of_this_input = (
            entry
            for entry in entries.get(name, ())
            if entry.source == source != STANDARD_INPUT
            or entry.source_digest == source_digest != ""
        )
        old = next((e for e in of_this_input if may_replace_result(path, e.digest)), None)
        if not (old or may_replace_result(path, None, overwrite=overwrite)):
            problems[input_] = _kept(path, input_)
            continue
        is_same = old and path.exists() and old.source_digest == source_digest != ""
        if old and is_same and old.encoding != input_.encoding and not overwrite:
            # The new --encoding is meant for the files that failed, and would garble this one.
            other_encodings.add(old.encoding)
            input_ = input_._replace(encoding=old.encoding)
        how = _short_hash((settings, input_.kind, input_.choice))
        new = Entry(name, old.digest if old else "", source, source_digest, input_.encoding, how)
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
