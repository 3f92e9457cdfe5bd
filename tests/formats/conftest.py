import pytest

from tagger import TaggerError, read_corpus


@pytest.fixture
def read(tmp_path):
    """read("a.tsv", content) is that corpus file as lists of (word, tag)."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [list(zip(*sentence, strict=True)) for sentence in read_corpus(path, **options)]

    return read


@pytest.fixture
def refusal(read):
    """The message that such a file gets, which is one line that names it."""

    def refusal(name, content, **options):
        with pytest.raises(TaggerError) as caught:
            read(name, content, **options)
        message = str(caught.value)
        assert name in message
        assert "\n" not in message
        return message

    return refusal
