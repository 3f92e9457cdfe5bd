import io
import sys
import tempfile
from typing import NamedTuple

import pytest

from tagger.cli import main
from tagger.jit import COMPILING


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run():
    """run("tag", "-m", path, stdin="Hi") runs the command line in this process."""

    def run(*arguments, stdin=None):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="") for _ in range(2))
        with tempfile.TemporaryFile("w+") as given, pytest.MonkeyPatch.context() as patch:
            given.buffer.write(stdin.encode() if isinstance(stdin, str) else stdin or b"")
            given.seek(0)
            for name, stream in {"stdin": given, "stdout": out, "stderr": err}.items():
                patch.setattr(sys, name, stream)
            status = main([str(argument) for argument in arguments])
        out, err = (stream.detach().getvalue().decode() for stream in (out, err))
        # Whether kernels compile depends on which tests ran before.
        return Outcome(status, out, err.replace(f"tagger: {COMPILING}\n", ""))

    return run
