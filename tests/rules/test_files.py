"""Writing is all or nothing; reading is tolerant of encodings and strict about the rest."""

import errno
import os

import pytest

from fivetowers._storage.files import read_json, write_bytes, write_json


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_is_read(path, encoding):
    path.write_bytes('{\r\n"name": "Věra"\r\n}\r\n'.encode(encoding))
    assert read_json(path) == {"name": "Věra"}


@pytest.mark.posix
def test_a_tilde_is_the_home_folder_or_else_part_of_the_name(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    write_json("~/data.json", 1)
    write_json("~draft.json", 2)
    assert (tmp_path / "home" / "data.json").read_text() == "1\n"
    assert (tmp_path / "~draft.json").read_text() == "2\n"
    assert (read_json("~/data.json"), read_json("~draft.json")) == (1, 2)


FAULTS = {
    "is empty": b" \n",
    "line 2, column 1: .*not JSON": b"[1,\nx]",
    "another encoding: save it as UTF-8": b'["\xff"]',
    "'a' appears twice": b'{"a": 1, "a": 2}',
    "4300 digits": b"9" * 5000,
    "larger than the limit of 2 MB": b" " * 2**21 + b"1",
    "nests too deeply": b"[" * 500_000,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_with_its_file(path, message):
    path.write_bytes(FAULTS[message])
    with pytest.raises(ValueError, match=f"data.json: .*{message}"):
        read_json(path)


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    write_json(path, ["old"])
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_json(path, ["new"])
    assert read_json(path) == ["old"]
    assert list(path.parent.iterdir()) == [path]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"game\.json"):
        write_bytes(tmp_path / "nowhere" / "game.json", b"")
    with pytest.raises(IsADirectoryError, match=tmp_path.name):
        write_bytes(tmp_path, b"")


@pytest.mark.posix
def test_a_link_and_a_mode_are_kept(path):
    path.write_bytes(b"old")
    path.chmod(0o600)
    link = path.with_name("link.json")
    link.symlink_to(path)
    write_bytes(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.posix
def test_only_a_regular_file_is_replaced(path):
    os.mkfifo(path)
    with pytest.raises(OSError, match="Not a regular file"):
        write_bytes(path, b"new")
    assert path.is_fifo()
