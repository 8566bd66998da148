"""A job that cannot finish says why in one line, and loses nothing."""

import errno
import os
from pathlib import Path

import pytest

from mklrepro.files import atomic, write_text
from mklrepro.protocol.logs import logged


def test_a_write_that_fails_keeps_the_old_file(tmp_path):
    (path := tmp_path / "scores.csv").write_text("old")
    with pytest.raises(OSError, match="No space"), atomic(path) as scratch:
        scratch.write_text("hal")
        raise OSError("No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_keeps_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "scores.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*/scores\.csv'"):
        write_text(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_fault_is_one_line_with_its_traceback_in_the_log(tmp_path, capsys):
    with pytest.raises(SystemExit), logged(tmp_path / "log"):
        print("so far")
        raise KeyError("C")
    assert capsys.readouterr().err == "mklrepro: error: KeyError: 'C'\n"
    assert (tmp_path / "log").read_text().startswith("so far\nTraceback")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_log_on_a_full_disk_is_one_line_too(capsys):
    with pytest.raises(SystemExit), logged("/dev/full"):
        print("so far")
    assert capsys.readouterr().err == "mklrepro: error: [Errno 28] No space left on device\n"
