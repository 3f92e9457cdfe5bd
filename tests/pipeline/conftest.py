import io

import pytest

from tagger.formats import blocks
from tagger.formats.inputs import find_inputs
from tagger.pipeline import Options, results, tag_to_stream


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
