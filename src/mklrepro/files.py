"""Write files so that a reader sees all of one or none of it."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from operator import methodcaller
from pathlib import Path
from typing import Any


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path, and move it onto `path` once it is whole and on disk.

    A link is followed, and a file keeps its permissions. A pipe or a device is written into.
    """
    path = Path(path)
    # These lead to whatever the shell has opened, which may be a file.
    is_stream = str(path).startswith(("/dev/fd/", "/dev/stdout", "/dev/stderr"))
    writing = _copied_into if is_stream or (path.exists() and not path.is_file()) else _moved_onto
    try:
        with writing(path) as scratch:
            yield scratch
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(".part")):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


@contextmanager
def _moved_onto(path: Path) -> Iterator[Path]:
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        if path.exists():  # First, so that a private file's new content is never open to others.
            scratch.touch(0o600)
            shutil.copymode(path, scratch)
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _copied_into(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield (scratch := Path(folder, "output.part"))
        with path.open("ab") as stream:
            stream.write(scratch.read_bytes())


def write_bytes(path: str | Path, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: str | Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: str | Path, content: Any, indent: int | None = None) -> None:
    """Arrays become lists."""
    text = json.dumps(content, indent=indent, ensure_ascii=False, default=methodcaller("tolist"))
    write_text(path, text + "\n")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))
