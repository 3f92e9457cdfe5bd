import errno
import os

import pytest

from tagger.system.atomic import atomic_write


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    return tmp_path / "out"


def test_the_old_file_stands_until_the_end_and_keeps_its_mode_and_links(old, tmp_path):
    old.chmod(0o600)
    (tmp_path / "link").symlink_to(old)
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert old.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "out"]


def test_an_interruption_leaves_nothing_behind(old, tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_write(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_full_disk_names_the_file(old, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space") as caught, atomic_write(old) as file:
        file.write(b"new")
    assert caught.value.filename == str(old)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
