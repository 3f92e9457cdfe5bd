"""Tagging into one stream."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from typing import BinaryIO

from tagger.api import Tagger
from tagger.files.blocks import read_blocks
from tagger.files.inputs import Input
from tagger.files.results import Progress, check_job, tag_blocks
from tagger.files.tagging import Job, Options
from tagger.files.workers import LocalWorkers, Workers
from tagger.formats import html
from tagger.formats.folders import raise_all
from tagger.formats.writers import SENTENCE_NUMBER, conllu_comment


def tag_to_stream(
    model: Tagger,
    inputs: Sequence[Input],
    file: BinaryIO,
    options: Options | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Write each block as soon as it is tagged. Several files, or a folder's, are named.

    Returns the problems of the files that failed, or raises them if all did.
    """
    options = options or Options()
    format_ = options.format_for(inputs)
    names_files = len(inputs) > 1 or any(each.is_in_folder for each in inputs)
    job = Job(model, replace(options, format=format_), names_files)
    check_job(job, inputs)
    blocks = chain.from_iterable(map(read_blocks, inputs))
    named = None
    problems: dict[Input, str] = {}
    with open_output(file, format_) as output:
        for tagged in tag_blocks(job, blocks, workers or LocalWorkers(), progress, problems):
            if names_files and tagged.output.strip() and tagged.input != named:
                output.name_file(named := tagged.input)
            output.write(tagged.output)
        if len(problems) == len(inputs):
            raise_all(list(problems.values()))
    return list(problems.values())


class Output:
    """Adds what no single block can know: headings and sentence numbers."""

    def __init__(self, file: BinaryIO, format_: str) -> None:
        self._file, self._format = file, format_
        self._numbers = count(1)

    def name_file(self, input_: Input) -> None:
        if self._format == "html":
            self._file.write(html.file_heading(input_.name).encode())
        elif self._format == "conllu":
            key = "source_file" if input_.kind == "conllu" else "newdoc id"
            self._file.write(conllu_comment(key, input_.name).encode())

    def write(self, data: bytes) -> None:
        if self._format == "conllu":
            data, *sentences = data.split(SENTENCE_NUMBER.encode())
            data += b"".join(b"%d%b" % (next(self._numbers), rest) for rest in sentences)
        rest = memoryview(data)
        while rest:  # Unbuffered standard output takes what fits, and complains only next time.
            rest = rest[self._file.write(rest) :]
        self._file.flush()


@contextmanager
def open_output(file: BinaryIO, format_: str) -> Iterator[Output]:
    if format_ == "html":
        file.write(html.page_start().encode())
    yield Output(file, format_)
    if format_ == "html":
        file.write(html.page_end().encode())
    file.flush()
