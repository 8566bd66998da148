"""Refuse an allocation that cannot succeed, before trying it."""

import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_TOO_SMALL_TO_CHECK = 2**26
_SMALLER = "Use fewer rows, or fewer or wider kernels, as RandomKernelMKL does."


def available_bytes() -> float:
    """Free memory, within `ulimit -v` and the limits of a container or a cluster's job."""
    used = psutil.Process().memory_info()
    free = [psutil.virtual_memory().available, *(limit - used.rss for limit in _cgroup_limits())]
    if (addresses := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        free.append(addresses - used.vms)
    return max(0, min(free))


def require_memory(n_bytes: float, purpose: str, way_out: str = _SMALLER) -> None:
    """Raise `MemoryError` with the size needed and the way out, unless `n_bytes` are free."""
    if n_bytes > _TOO_SMALL_TO_CHECK and n_bytes > (free := available_bytes()):
        raise MemoryError(
            f"{purpose} would need {n_bytes / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {way_out}"
        )


def _cgroup_limits() -> Iterator[int]:
    """Those of this process's group and of all above it, in version 1 or 2."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name, own = "memory.limit_in_bytes" if controllers else "memory.max", Path(f".{group}")
        for folder in [own, *own.parents]:
            with suppress(OSError, ValueError):  # No limit is a missing file, or "max".
                yield int((_CGROUPS / controllers / folder / name).read_text())
