import io

import pytest

from tagger.files import blocks
from tagger.files.destinations import Stream
from tagger.files.inputs import find_inputs
from tagger.files.job import Options
from tagger.files.tagging import tag_files


@pytest.fixture
def block_size(monkeypatch):
    """block_size(100) cuts and hands out a small text as if it were a large one."""
    return lambda characters: monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", characters)


@pytest.fixture
def tagged(toy):
    def tagged(
        source, kind=None, *, encoding="utf-8", model=toy, workers=None, progress=None, **options
    ):
        inputs = find_inputs([str(source)], kind=kind, encoding=encoding)
        stream = Stream(io.BytesIO())
        tag_files(model, inputs, stream, Options(**options), workers=workers, progress=progress)
        return stream.file.getvalue()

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
