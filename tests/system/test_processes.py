"""Worker processes: whatever becomes of them or of their parent, nobody waits for ever."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest

from tagger import TaggerError
from tagger.system.processes import process_pool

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
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, start_new_session=True, env=environment, **pipes) as script:
        assert script.stdout.readline() == b"working\n"
        if name == "SIGINT":
            os.killpg(script.pid, signal.SIGINT)  # as a terminal does for Ctrl-C
        else:
            script.kill()
        # The workers share its standard error, which therefore ends only when they have.
        assert b"Traceback" not in script.communicate(timeout=60)[1]
    assert not list(tmp_path.glob("tagger-*"))


LATE_RESULT = """
import os, signal, threading, time
from tagger.system.processes import process_pool
emptied, remove_folder = threading.Event(), os.rmdir

def remove_folder_late(path, **options):
    emptied.set()
    time.sleep(0.5)
    remove_folder(path, **options)

def outlive(parent):
    os.kill(parent, signal.SIGKILL)
    emptied.wait()
    return "the user's text"

os.rmdir = remove_folder_late
with process_pool(1, outlive, forks=True) as submit:
    submit(os.getpid()).result()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the worker must inherit the patch")
def test_a_result_that_comes_during_the_clean_up_is_not_left_behind(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", LATE_RESULT]
    script = subprocess.run(command, env=environment, capture_output=True, timeout=60)
    assert (script.returncode, script.stderr) == (-signal.SIGKILL, b"")
    assert not list(tmp_path.glob("tagger-*"))


@pytest.mark.skipif(os.name != "posix", reason="it is about signal masks")
def test_even_the_first_worker_starts_with_ctrl_c_blocked():
    script = """if True:
        from tagger.system.processes import process_pool
        with process_pool(1, eval) as submit:
            print(submit("2 in __import__('signal').pthread_sigmask(0, [])").result())"""
    assert subprocess.check_output([sys.executable, "-c", script]) == b"True\n"


def die_soon(seconds):
    threading.Timer(seconds, os._exit, [1]).start()
    return bytes(3 * 10**6)


@either_start
def test_a_worker_that_dies_at_any_moment(forks):
    for seconds in (0, 0.001, 0.003, 0.01)[: 4 if forks else 1]:
        with (
            pytest.raises(TaggerError, match="died"),
            process_pool(2, die_soon, forks=forks) as submit,
        ):
            while True:
                submit(seconds).result()


@either_start
def test_errors_come_back_and_leaving_does_not_wait_for_the_work(forks):
    with process_pool(1, eval, forks=forks) as submit:
        with pytest.raises(ZeroDivisionError):
            submit("1 / 0").result()
        assert submit("6 * 7").result() == 42
        unfinished = submit("__import__('time').sleep(3600)")
    assert unfinished.future.done()


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process")
def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting():
    with process_pool(1, abs) as submit:
        others = set(multiprocessing.active_children())
        call = submit(-1)
        [worker] = set(multiprocessing.active_children()) - others
        os.kill(worker.pid, signal.SIGINT)
        assert call.result() == 1
