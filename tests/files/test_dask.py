"""Tagging on a real cluster of worker processes, on loopback."""

import os
import signal
import socket
import sys
from importlib import import_module

import pytest

from tagger import TaggerError
from tagger.cli import main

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


def test_the_command_gives_the_files_of_one_machine(cluster, texts, monkeypatch, caplog):
    monkeypatch.chdir(texts.parent)  # The workers stay in another folder.
    on_cluster = ["tag", "texts", "-o", "many/", "--scheduler", cluster.scheduler_address]
    assert main(["tag", "texts", "-o", "one/"]) == main(on_cluster) == 0
    for name in ("dog.txt", "cat.txt"):
        assert (texts / "../many" / name).read_bytes() == (texts / "../one" / name).read_bytes()
    assert main(on_cluster) == 0
    assert "skipped 2 files" in caplog.text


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
