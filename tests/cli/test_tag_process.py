"""`tagger tag` as a real process: pipes, signals, locales and full disks."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from subprocess import PIPE

import pytest

from tagger.jit import COMPILING

resource = pytest.importorskip("resource", reason="needs a POSIX system")

TAG = [sys.executable, "-m", "tagger", "tag"]
PARAGRAPH, TAGGED = b"The dog slept.\n\n", b"The/DT dog/NN slept/VBD ./.\n"


@contextmanager
def started(*arguments, **options):
    """A process that hangs is killed, so that the test fails instead of waiting for ever."""
    streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "bufsize": 0}
    with subprocess.Popen([*TAG, *arguments], **streams | options) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def ending(process):
    messages = process.stderr.read().decode().replace(f"tagger: {COMPILING}\n", "")
    return process.wait(), messages


@pytest.mark.parametrize(
    ("options", "piece"),
    [([], PARAGRAPH), (["--jobs", "2"], PARAGRAPH), (["--input", "lines"], b"The dog slept.\r\n")],
)
def test_a_pipe_is_answered_while_it_is_still_open(options, piece):
    with started(*options) as process:
        for _ in range(2):
            process.stdin.write(piece)
            assert process.stdout.readline() == TAGGED
        process.stdin.close()
        assert ending(process) == (0, "")


def test_a_reader_that_leaves_causes_no_traceback(tmp_path):
    (tmp_path / "big.txt").write_bytes(PARAGRAPH * 20_000)
    with started(tmp_path / "big.txt") as process:
        assert process.stdout.readline() == TAGGED
        process.stdout.close()
        assert ending(process) == (1, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_writing_leaves_the_old_file(tmp_path, run, number):
    def obey_ctrl_c():  # A shell's background jobs inherit SIG_IGN.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    (tmp_path / "out.txt").write_text("old/JJ")
    with started("-o", tmp_path / "out.txt", preexec_fn=obey_ctrl_c) as process:
        process.stdin.write(PARAGRAPH * 20_000)
        while not any(path.stat().st_size for path in tmp_path.glob(".*.tmp")):
            assert process.poll() is None
            time.sleep(0.02)
        run("tag", "-o", tmp_path / "other.txt", stdin="Hi")
        assert len(list(tmp_path.glob(".*.tmp"))) == 1  # The draft of a live run stays.
        process.send_signal(number)
        assert ending(process) == (-number if number == signal.SIGKILL else 128 + number, "")
    assert (tmp_path / "out.txt").read_text() == "old/JJ"
    assert any(tmp_path.glob(".*")) == (number == signal.SIGKILL)
    run("tag", "-o", tmp_path / "out.txt", stdin="Hi")
    assert not any(tmp_path.glob(".*"))


@pytest.mark.parametrize("options", [["-o", "out.txt"], []])
def test_a_full_disk_is_an_error(tmp_path, run, options):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    run("tag", stdin=PARAGRAPH)  # The limit would also hit Numba's cache, so fill that first.
    (tmp_path / "a.txt").write_bytes(PARAGRAPH * 100)
    (tmp_path / "out.txt").write_text("old/JJ")
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    settings = {"cwd": tmp_path, "env": environment, "preexec_fn": limit}
    with (
        (tmp_path / "stdout").open("wb") as stdout,
        started("a.txt", *options, stdout=stdout, **settings) as process,
    ):
        status, message = ending(process)
    assert (status, message) == (1, f"tagger: {'out.txt: ' * bool(options)}File too large\n")
    assert (tmp_path / "out.txt").read_text() == "old/JJ"


@pytest.mark.parametrize(("descriptor", "name"), [(0, "input"), (1, "output")])
def test_a_closed_stream_gets_one_line(descriptor, name):
    with started(preexec_fn=lambda: os.close(descriptor)) as process:
        process.stdin.close()
        status, message = ending(process)
    assert (status, message.count("\n")) == (1, 1)
    assert f"standard {name} is closed" in message


def test_an_ascii_locale(tmp_path):
    (tmp_path / "Öl.txt").write_bytes("The café".encode())
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with started(".", "--format", "conllu", cwd=tmp_path, env=environment) as process:
        out = process.stdout.read().decode()
        assert ending(process) == (0, "")
    assert out.startswith("# newdoc id = Öl.txt\n# newpar\n# sent_id = 1\n# text = The café\n")


def test_redirected_output_is_never_read_back(tmp_path):
    (tmp_path / "a.txt").write_bytes(PARAGRAPH)
    with (tmp_path / "all.txt").open("wb") as out, started(tmp_path, stdout=out) as process:
        assert "all.txt (the output goes there)" in ending(process)[1]
    assert (tmp_path / "all.txt").read_bytes() == TAGGED
    with (tmp_path / "a.txt").open("ab") as out, started(out.name, stdout=out) as process:
        assert "both input and output" in ending(process)[1]
    assert (tmp_path / "a.txt").read_bytes() == PARAGRAPH
