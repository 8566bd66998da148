"""Run a job on one thread, with its output in its log."""

import gc
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from mklrepro.errors import PREFIX, InputError, message


@contextmanager
def quick_imports() -> Iterator[None]:
    """The garbage collector takes a third of the time that scikit-learn needs to load."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def logged(path: str) -> Iterator[None]:
    """On a fault the log gets the traceback, and the terminal one line."""
    try:
        with (
            Path(path).open("w", buffering=1, encoding="utf-8") as log,
            redirect_stdout(log),
            redirect_stderr(log),
            threadpool_limits(1),
        ):
            yield
            print("Done.")
    except Exception as error:
        is_plain = isinstance(error, InputError | MemoryError | OSError)
        kind = "" if is_plain else f"{type(error).__name__}: "
        print(f"{PREFIX}{kind}{message(error)}", *getattr(error, "__notes__", []), file=sys.stderr)
        # The fault may be a full disk.
        with suppress(OSError), Path(path).open("a", encoding="utf-8") as log:
            traceback.print_exc(file=log)
        raise SystemExit(1) from None
