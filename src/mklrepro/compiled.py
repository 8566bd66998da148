"""How the loops are compiled, and where their machine code is kept."""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import event

_ANY_ORDER = {"reassoc", "contract"}


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on the first call, and keep the result on disk if any folder can be written."""
    # Numba watches a loop's own file alone, but compiles its neighbours' code into it. It names
    # the cached files after the function, so this name outdates them on any edit in the folder.
    function.__qualname__ += f"_{_digest(Path(inspect.getfile(function)).parent)}"
    try:
        return njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:
        return njit(nogil=True, **options)(function)


def vectorised(function: Callable[..., Any]) -> Any:
    """For loops whose sums may be taken in any order."""
    return compiled(function, fastmath=_ANY_ORDER)


def tight_loop(function: Callable[..., Any]) -> Any:
    """For those that also allocate nothing. Counting references would cost more than their sums."""
    return compiled(function, fastmath=_ANY_ORDER, _nrt=False)


@cache
def _digest(folder: Path) -> str:
    sources = [Path(__file__), *sorted(folder.glob("[!.]*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]


class _Notice(event.Listener):
    """Says once why a first fit is slow."""

    given = False

    def on_start(self, event: Any) -> None:
        loop = event.data["dispatcher"]
        if self.given or not loop.py_func.__module__.startswith("mklrepro."):
            return
        self.given = True
        outlook = "Later runs reuse the result."
        if loop.stats.cache_path is None:
            outlook = "To keep the result, set NUMBA_CACHE_DIR to a folder that you can write."
        message = "mklrepro is compiling its loops, which takes some seconds. %s"
        logging.getLogger("mklrepro").warning(message, outlook)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Notice())
