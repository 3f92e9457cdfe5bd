"""Worker processes: whatever becomes of them or of their parent, nobody waits for ever."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tagger import TaggerError
from tagger.system import processes
from tagger.system.processes import ProcessPool

either_start = pytest.mark.parametrize("forks", [False, True][: 1 + (sys.platform == "linux")])

WORKING = """
import signal, sys, time
from tagger.files.workers import LocalWorkers
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    workers = LocalWorkers(2, may_fork=sys.argv[1] == "True")
    results = workers.map(max, b"x" * 10**6, iter(bytes, None))
    next(results)
    for _ in results:
        print("working", flush=True)
        time.sleep(60)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
@either_start
def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(tmp_path, name, forks):
    (tmp_path / "script.py").write_text(WORKING)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, tmp_path / "script.py", str(forks)]
    with subprocess.Popen(command, start_new_session=True, **pipes) as script:
        assert script.stdout.readline() == b"working\n"
        os.killpg(script.pid, getattr(signal, name))  # as a terminal does for Ctrl-C
        # The workers share its standard error, which therefore ends only when they have.
        assert script.communicate(timeout=60) == (b"", b"")


def die_in_mid_answer(_):
    def send_half(pipe, message):
        pipe.write(processes.pickle.dumps(message)[: len(message) // 2])
        pipe.flush()
        os._exit(1)

    processes._send = send_half
    return bytes(10**6)


@either_start
def test_a_worker_that_dies_while_it_answers(forks):
    with (
        closing(ProcessPool(1, die_in_mid_answer, forks=forks)) as pool,
        pytest.raises(TaggerError, match="died"),
    ):
        pool.submit(0).result(60)


def test_a_worker_that_dies_before_it_reads(monkeypatch):
    monkeypatch.setattr(processes, "_PROGRAM", "pass")
    with closing(ProcessPool(1, len)) as pool, pytest.raises(TaggerError, match="died"):
        pool.submit(bytes(10**7)).result(60)


@either_start
def test_errors_come_back_and_printing_does_no_harm(forks):
    with closing(ProcessPool(1, eval, forks=forks)) as pool:
        with pytest.raises(ZeroDivisionError):
            pool.submit("1 / 0").result(60)
        assert pool.submit("__import__('os').write(1, b'printed')").result(60) == 7


@either_start
def test_closing_does_not_wait_for_the_work(forks):
    pool = ProcessPool(1, time.sleep, forks=forks)
    pool.submit(0).result(60)
    unfinished = pool.submit(3600)
    pool.close()
    assert unfinished.done()


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_fork_keeps_none_of_its_parents_files_open():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with closing(ProcessPool(1, abs, forks=True)) as pool, os.fdopen(reading, "rb") as pipe:
        pool.submit(0).result(60)
        os.close(writing)
        assert pipe.read() == b""  # and not None, as it would be while anyone could still write


def test_jobs_may_pass_the_61_that_windows_allows_its_own_pool():
    with closing(ProcessPool(100, abs)) as pool:
        assert pool.submit(-1).result(60) == 1
