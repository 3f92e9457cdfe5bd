"""Worker processes: whatever becomes of them or of their parent, nobody waits for ever."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tagger import TaggerError, processes
from tagger.processes import ProcessPool

WORKING = """
import signal, sys, time
from tagger.files.workers import LocalWorkers
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    for _ in LocalWorkers(2).map(max, b"x" * 10**6, iter(bytes, None)):
        print("working", flush=True)
        time.sleep(60)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(tmp_path, name):
    (tmp_path / "script.py").write_text(WORKING)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, tmp_path / "script.py"]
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


def test_a_worker_that_dies_while_it_answers():
    with (
        closing(ProcessPool(1, die_in_mid_answer)) as pool,
        pytest.raises(TaggerError, match="died"),
    ):
        pool.submit(0).result(60)


def test_a_worker_that_dies_before_it_reads(monkeypatch):
    monkeypatch.setattr(processes, "_PROGRAM", "pass")
    with closing(ProcessPool(1, len)) as pool, pytest.raises(TaggerError, match="died"):
        pool.submit(bytes(10**7)).result(60)


def test_errors_come_back_and_printing_does_no_harm():
    with closing(ProcessPool(1, eval)) as pool:
        with pytest.raises(ZeroDivisionError):
            pool.submit("1 / 0").result(60)
        assert pool.submit("print('x', flush=True) or 7").result(60) == 7


def test_closing_does_not_wait_for_the_work():
    pool = ProcessPool(1, time.sleep)
    pool.submit(0).result(60)
    unfinished = pool.submit(3600)
    pool.close()
    assert unfinished.done()


def test_jobs_may_pass_the_61_that_windows_allows_its_own_pool():
    with closing(ProcessPool(100, abs)) as pool:
        assert pool.submit(-1).result(60) == 1
