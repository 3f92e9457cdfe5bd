"""Tagging on a real cluster of worker processes, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import pytest

from tagger import TaggerError
from tagger.cli import main
from tagger.files import result_folder, run
from tagger.files.inputs import find_inputs
from tagger.files.tagging import tag_files

distributed = pytest.importorskip("distributed")
dask = import_module("tagger.files.dask")


@pytest.fixture
def texts(tmp_path, block_size):
    """A folder of two files, each of many shards."""
    block_size(500)
    (tmp_path / "texts").mkdir()
    for animal in ("dog", "cat"):
        text = "".join(f"The {animal} walked {n} miles. It slept.\n\n" for n in range(300))
        (tmp_path / "texts" / f"{animal}.txt").write_text(text)
    return tmp_path / "texts"


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def forbid_reading_here(monkeypatch):
    def fail(*_, **__):
        pytest.fail("the command read a file that its workers should have read")

    monkeypatch.setattr(run, "read_blocks", fail)
    monkeypatch.setattr(result_folder, "digest", fail)


@pytest.mark.parametrize("options", [[], ["-m", "auto", "--format", "conllu"]])
def test_workers_read_and_write_a_folder_themselves(cluster, texts, monkeypatch, capsys, options):
    monkeypatch.chdir(texts.parent)  # The workers stay in another folder.
    (texts / "paper.pdf").write_bytes(b"%PDF-1.7")
    command = ["tag", "texts", *options]
    assert main([*command, "-o", "one/"]) == 1
    forbid_reading_here(monkeypatch)
    on_cluster = [*command, "-o", "many/", "--scheduler", cluster.scheduler_address]
    capsys.readouterr()
    assert main(on_cluster) == 1
    assert "tagger: texts/paper.pdf: this is a PDF" in capsys.readouterr().err
    assert contents("many") == contents("one")
    assert len(contents("many")) == 2

    [corrected] = Path("many").glob("cat.*")
    corrected.write_text("mine")
    assert main(on_cluster) == 1
    messages = capsys.readouterr().err
    assert "skipped 1 file" in messages
    assert f"{corrected} was changed" in messages
    assert corrected.read_text() == "mine"


def test_with_auto_workers_must_have_our_bundled_models(cluster, texts, monkeypatch, capsys):
    monkeypatch.setattr("tagger.files.job.checksum_of", lambda _: "of another release")
    assert main(["tag", str(texts), "-m", "auto", "--scheduler", cluster.scheduler_address]) == 1
    out, err = capsys.readouterr()
    assert (out, "install the same release" in err) == ("", True)


def test_workers_that_cannot_see_the_files_are_sent_the_text(
    cluster, toy, texts, monkeypatch, caplog
):
    monkeypatch.chdir(texts.parent)
    inputs = find_inputs(["texts"])
    tag_files(toy, inputs, result_folder.ResultFolder(Path("one")))
    with dask.connect(cluster.scheduler_address) as workers:
        send = workers.map

        def to_another_machine(function, shared, items):
            if hasattr(shared, "drafts"):
                shared = shared._replace(drafts=texts / "not mounted")
            return send(function, shared, items)

        workers.map = to_another_machine
        tag_files(toy, inputs, result_folder.ResultFolder(Path("many")), workers=workers)
    assert "so they are sent the text" in caplog.text
    assert contents("many") == contents("one")


def test_a_worker_killed_while_it_writes_a_folder_loses_nothing(cluster, toy, texts, monkeypatch):
    def kill_one(_):
        if victims:
            os.kill(victims.pop(), signal.SIGKILL)

    for number in range(30):
        (texts / f"{number}.txt").write_text(f"The cat walked {number} miles.\n\n" * 300)
    inputs, one, many = find_inputs([str(texts)]), texts.parent / "one", texts.parent / "many"
    tag_files(toy, inputs, result_folder.ResultFolder(one))
    forbid_reading_here(monkeypatch)
    with dask.connect(cluster.scheduler_address) as workers:
        victims = [min(workers.client.run(os.getpid).values())]
        tag_files(toy, inputs, result_folder.ResultFolder(many), workers=workers, progress=kill_one)
        workers.client.wait_for_workers(2)
    assert not victims
    assert contents(many) == contents(one)
    assert not list(many.rglob("*.tmp"))


def test_a_worker_killed_in_mid_run_changes_nothing(cluster, texts, tagged):
    done = []

    def kill_one(characters):
        done.append(characters)
        if len(done) == 5:
            os.kill(victim, signal.SIGKILL)

    expected = tagged(texts)
    with dask.connect(cluster.scheduler_address) as workers:
        victim, survivor = workers.client.run(os.getpid).values()
        assert tagged(texts, workers=workers, progress=kill_one) == expected
        assert len(done) > 40
        workers.client.wait_for_workers(2)
        assert {victim, survivor} & set(workers.client.run(os.getpid).values()) == {survivor}


def count_calls(calls, item):
    calls.append(item)
    return os.getpid(), len(calls)


def test_what_is_shared_travels_once_to_each_worker_and_is_then_dropped(cluster):
    with dask.connect(cluster.scheduler_address) as workers:
        answers = list(workers.map(count_calls, [], range(40)))
        plugins = workers.client.run(lambda dask_worker: list(dask_worker.plugins))
    assert len(set(answers)) == 40  # A second copy would start counting again.
    assert "tagger" not in str(plugins)


KILLED_CLIENT = """
import os, signal, sys
from tagger.files.dask import connect
with connect(sys.argv[1]) as workers:
    for _ in workers.map(max, 0, range(99)):
        os.kill(os.getpid(), signal.SIGKILL)
"""


def test_what_a_killed_client_shared_is_dropped(cluster):
    command = [sys.executable, "-c", KILLED_CLIENT, cluster.scheduler_address]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    deadline = time.monotonic() + 20
    with dask.connect(cluster.scheduler_address) as workers:
        while "tagger" in str(workers.client.run(lambda dask_worker: list(dask_worker.plugins))):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert "tagger" not in str([*cluster.scheduler.plugins, *cluster.scheduler.worker_plugins])


def test_a_scheduler_that_cannot_be_reached(monkeypatch):
    monkeypatch.setattr(dask, "CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(TaggerError, match="start one with `dask scheduler`"):
            dask.connect(address).__enter__()


def test_a_scheduler_that_goes_away(texts, tagged):
    def close(_):
        own.close()

    with (
        distributed.LocalCluster(
            n_workers=1,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as own,
        dask.connect(own.scheduler_address) as workers,
        pytest.raises(TaggerError, match="the Dask scheduler went away"),
    ):
        tagged(texts, workers=workers, progress=close)


def test_a_missing_extra(texts, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, dask.__name__)
    assert main(["tag", str(texts), "--scheduler", "unused"]) == 1
    assert "pip install '.[dask]'" in capsys.readouterr().err
