"""How `read_table` compares with pandas on large files."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from mklrepro import make_lymph_nodes, read_table
from mklrepro.protocol.probes import probe


def measure() -> Iterator[dict]:
    """Synthetic CSV files of 100 MB: CPU seconds on all threads, and peak MB above idle."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 20, (4000, 30))).add_prefix("x")
    tables = {
        "numbers and text": make_lymph_nodes(10_000, 0)[0],
        "rounded numbers, with gaps": numbers.round(4).mask(rng.random(numbers.shape) < 0.02),
        "unrounded numbers": numbers,
    }
    for name, table in tables.items():
        with tempfile.TemporaryDirectory() as folder:
            header, _, rows = table.to_csv(index=False).partition("\n")
            (path := Path(folder, "t.csv")).write_text(f"{header}\n{rows * (10**8 // len(rows))}")
            readers = partial(read_table, path, verbose=False), partial(pd.read_csv, path)
            ours, theirs = (probe(partial(_seconds, read)) for read in readers)
        yield {
            "file": name,
            "seconds": ours.result,
            "× pandas' time": ours.result / theirs.result,
            "MB": ours.megabytes,
            "× pandas' memory": ours.megabytes / theirs.megabytes,
        }


def _seconds(read: Callable) -> float:
    """A probe times one thread, and pandas may read on several."""
    start = time.process_time()
    read()
    return time.process_time() - start
