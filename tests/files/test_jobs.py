"""Several processes, and runs that are interrupted."""

import logging
import os
from itertools import count, islice
from threading import Thread

import pytest

from tagger import TaggerError
from tagger.files.inputs import find_inputs
from tagger.files.result_folder import ResultFolder
from tagger.files.tagging import tag_files
from tagger.files.workers import LocalWorkers

TEXT = "".join(f"The cat walked {n} times. A bird jumped.\n\n" for n in range(100))


@pytest.mark.parametrize("may_fork", [False, True])
def test_two_jobs_give_the_bytes_of_one(tagged, block_size, tmp_path, may_fork):
    block_size(300)
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "b.txt").write_text(TEXT.replace("\n", " "))
    options = {"format": "conllu", "confidence": True}
    workers = LocalWorkers(2, may_fork=may_fork)
    assert tagged(tmp_path, workers=workers, **options) == tagged(tmp_path, **options)


def multiply(factor, number):
    if number == 3:
        logging.getLogger("tagger.text").warning("three")
    return factor * number


@pytest.mark.parametrize("may_fork", [False, True])
def test_results_and_notices_come_in_order_with_few_items_in_flight(caplog, may_fork):
    numbers = count()
    results = LocalWorkers(2, may_fork=may_fork).map(multiply, 10, numbers)
    assert list(islice(results, 50)) == list(range(0, 500, 10))
    results.close()
    assert next(numbers) <= 55
    assert caplog.messages == ["three"]


def die(status, _):
    os._exit(status)


def test_a_dead_worker_is_an_error_and_not_a_hang():
    with pytest.raises(TaggerError, match="a worker process died"):
        list(LocalWorkers(2).map(die, 1, range(9)))


def test_an_interrupted_run_goes_on_from_the_finished_files(toy, block_size, tmp_path, caplog):
    def interrupt(_):
        if (out / "a.txt").exists():
            raise KeyboardInterrupt

    block_size(300)
    out = tmp_path / "out"
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(TEXT)
    inputs = find_inputs([str(tmp_path)], kind=None, encoding="utf-8")
    with pytest.raises(KeyboardInterrupt):
        tag_files(toy, inputs, ResultFolder(out), progress=interrupt)
    assert sorted(path.name for path in out.iterdir()) == [".tagger", "a.txt"]
    tag_files(toy, inputs, ResultFolder(out))
    assert "skipped 1 file" in caplog.text
    assert (out / "b.txt").read_bytes() == (out / "a.txt").read_bytes()


def test_the_drafts_of_a_killed_run_are_removed_by_the_next(toy, tmp_path):
    (source := tmp_path / "a.txt").write_text("the cat")
    (draft := tmp_path / "out/.tagger/drafts/killed/.a.txt.tmp").parent.mkdir(parents=True)
    draft.write_text("the/DT")
    tag_files(toy, find_inputs([str(source)]), ResultFolder(tmp_path / "out"))
    assert not draft.exists()


def test_a_result_that_is_corrected_during_a_run_is_kept(toy, tmp_path):
    (source := tmp_path / "a.txt").write_text("the cat")
    inputs, out = find_inputs([str(source)]), tmp_path / "out"
    tag_files(toy, inputs, ResultFolder(out))
    source.write_text("the dog")
    with pytest.raises(TaggerError, match="was changed"):
        tag_files(
            toy, inputs, ResultFolder(out), progress=lambda _: (out / "a.txt").write_text("mine")
        )
    assert (out / "a.txt").read_text() == "mine"


def test_a_second_run_into_a_folder_waits_for_the_first(toy, tagged, block_size, tmp_path, caplog):
    def start_another(_):
        if next(blocks_done) == 4:
            second.start()
            while second.is_alive() and "waiting for another run" not in caplog.text:
                second.join(0.01)

    block_size(300)
    source, out, blocks_done = tmp_path / "a.txt", tmp_path / "out", count()
    source.write_text(TEXT)
    inputs = find_inputs([str(source)], kind=None, encoding="utf-8")
    second = Thread(target=tag_files, args=(toy, inputs, ResultFolder(out)))
    tag_files(toy, inputs, ResultFolder(out), progress=start_another)
    second.join()
    assert (out / "a.txt").read_bytes() == tagged(source)
    assert "waiting for another run" in caplog.text
