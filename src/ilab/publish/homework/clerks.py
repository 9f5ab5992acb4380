"""Share a large class's paperwork among processes. It is plain Python, so threads would not do."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from typing import Any

Clerks = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

FEWEST_SHEETS_A_CLERK = 50  # which repay the start of a process
MOST_CLERKS = 16


@contextmanager
def clerks_for(sheets: int) -> Iterator[Clerks]:
    """A `map` that suits so many sheets."""
    count = min(os.cpu_count() or 1, sheets // FEWEST_SHEETS_A_CLERK, MOST_CLERKS)
    if count < 2:
        yield map
        return
    deaf_to_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(count, get_context("spawn"), deaf_to_interrupts)
    try:
        yield partial(pool.map, chunksize=10)
    finally:
        pool.shutdown(cancel_futures=True)
