import io

import pytest

from tagger.files import blocks, results
from tagger.files.inputs import find_inputs
from tagger.files.stream import tag_to_stream
from tagger.files.tagging import Options


@pytest.fixture
def block_size(monkeypatch):
    """block_size(100) cuts and hands out a small text as if it were a large one."""

    def block_size(characters):
        for module in blocks, results:
            monkeypatch.setattr(module, "BLOCK_CHARACTERS", characters)

    return block_size


@pytest.fixture
def tagged(toy):
    def tagged(source, kind=None, *, encoding="utf-8", workers=None, **options):
        inputs = find_inputs([str(source)], kind=kind, encoding=encoding)
        tag_to_stream(toy, inputs, file := io.BytesIO(), Options(**options), workers=workers)
        return file.getvalue()

    return tagged


@pytest.fixture(scope="module")
def cluster():
    """A Dask cluster of two worker processes, on loopback. Dead workers are restarted."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster
