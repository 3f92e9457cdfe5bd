"""Our own output reads as its format, and a user's input does not."""

import gzip

import pytest

from tagger.formats.earlier_output import reads_as
from tests.formats.samples import SENTENCES
from tests.formats.test_properties import READ_BACK, written

FORMATS = [*READ_BACK, "jsonl", "tokens"]


@pytest.fixture
def reads(tmp_path):
    def reads(content, format_, *more, name="a"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return reads_as(tmp_path / name, format_, *more)

    return reads


@pytest.mark.parametrize("format_", FORMATS)
def test_our_own_output(reads, format_):
    assert reads(gzip.compress(written(format_, SENTENCES * 9).encode()), format_, name="a.gz")
    assert reads(written(format_, [[("Hi", "int"), ("!", "end")]]), format_, None, ["int", "end"])


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize(
    "content",
    [
        "Goats eat roses, and hats.\n",
        "今天下雨，很冷。\n",
        "goat\nrose\nhat\n",
        "notes/monday\nnotes/tuesday\n",
        "id,text\n1,Fine\n",
        "Jan,100\nFeb,200\n",
        "ann\tF\nbob\tM\n",
        "Dates:/- 1/2 3/4\n",
        "ann\tFine\nbob\tBad\n",
        "1\tA fine film.\tPOS\n2\tToo long for me.\tNEG\n",
        '{"text": "Fine", "tokens": ["Fine"]}\n',
        "<p>\nHi\n</p>\n",
        b"caf\xe9/NN",
    ],
)
def test_a_users_file(reads, format_, content):
    assert not reads(content, format_)


def test_records_with_our_columns(reads):
    assert reads("id;text;tokens;tags_2\n", "csv")
    assert not reads("id;text;tags\n", "csv")
