import os
import signal

import pytest

from tagger.files.shards import spooled_shards
from tagger.files.workers import LocalWorkers
from tagger.training.refine.steps import refine_shards
from tests import language

dask = pytest.importorskip("tagger.files.dask", exc_type=ImportError)


@pytest.fixture(scope="module")
def shards():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tagger.files.blocks.BLOCK_CHARACTERS", 10_000)
        patch.setattr("tagger.files.shards.SHARD_BLOCKS", 1)
        with spooled_shards(language.untagged(language.sentences(4000, seed=2))) as shards:
            assert len(shards) > 20
            yield shards


@pytest.fixture(scope="module")
def on_one_core(invented, shards):
    model = refine_shards(invented, shards, None, LocalWorkers()).model
    assert model.describe()["unlabeled_words"] > 100
    return model.fingerprint


def test_two_jobs_give_the_same_model(invented, shards, on_one_core):
    assert refine_shards(invented, shards, None, LocalWorkers(2)).model.fingerprint == on_one_core


class KillingOne:
    """Workers of which one dies early in the last pass, the E-step."""

    def __init__(self, workers):
        self.workers, self.passes = workers, 0
        self.victim = min(workers.client.run(os.getpid).values())

    def map(self, function, shared, items):
        self.passes += 1
        for number, result in enumerate(self.workers.map(function, shared, items)):
            if (self.passes, number) == (3, 2):
                os.kill(self.victim, signal.SIGKILL)
            yield result


def test_a_cluster_that_loses_a_worker_gives_the_same_model(cluster, invented, shards, on_one_core):
    with dask.connect(cluster.scheduler_address) as workers:
        killing = KillingOne(workers)
        assert refine_shards(invented, shards, None, killing).model.fingerprint == on_one_core
        workers.client.wait_for_workers(2)
        assert killing.victim not in workers.client.run(os.getpid).values()
