"""Share the parts of a large job among the processor's cores.

Kernels and NumPy let go of the interpreter's lock, so plain threads will do. A job is cut into the
same parts on every machine, and so its result does not depend on how many cores there are.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from ilab.compute.kernels import is_compiling

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Part = TypeVar("Part")
Result = TypeVar("Result")

WORTH_SHARING = 1_000_000
"""The least cost that repays waking a thread. One unit is a nanosecond's work, or so."""

_sharing = ContextVar("sharing", default=False)


def share_out(work: Callable[[Part], Result], parts: Sequence[Part], cost: float) -> list[Result]:
    """`[work(part) for part in parts]`. No part may write what another reads or writes."""
    if not _is_shared(cost):
        return [work(part) for part in parts]
    waiting, results = deque(enumerate(parts)), {}

    def take_parts() -> None:
        _sharing.set(True)
        try:
            while True:
                try:
                    place, part = waiting.popleft()
                except IndexError:
                    return
                results[place] = work(part)
        finally:
            waiting.clear()  # so that an error or an interrupt stops the other threads too

    pool, cores = _team(os.getpid())
    with blas_asleep():
        others = [
            pool.submit(copy_context().run, take_parts) for _ in range(min(cores, len(parts)) - 1)
        ]
        try:
            copy_context().run(take_parts)
        finally:
            for other in others:
                if not other.cancel():
                    other.result()
    return [results[place] for place in range(len(parts))]


@contextmanager
def blas_asleep() -> Iterator[None]:
    """Keep BLAS to one thread. Once woken the others spin for a while, on cores that are needed."""
    with _blas("scipy.linalg" in sys.modules).limit(limits=1):
        yield


def one_blas_thread(cost: float) -> AbstractContextManager[None]:
    """`blas_asleep`, if jobs of this cost are shared out."""
    return blas_asleep() if _is_shared(cost) else nullcontext()


def has_spare_core() -> bool:
    """Whether a large job would have more than one thread."""
    return _is_shared(WORTH_SHARING) and _team(os.getpid())[1] > 1


def _is_shared(cost: float) -> bool:
    return cost >= WORTH_SHARING and is_compiling() and not _sharing.get()


def stretches(length: int, longest: int) -> list[slice]:
    """Cut a range into equal stretches: one, or else an even number, to suit two cores."""
    count = 1 if length <= longest else 2 * -(-length // (2 * longest))
    return [slice(length * k // count, length * (k + 1) // count) for k in range(count)]


@cache
def _team(_process: int) -> tuple["ThreadPoolExecutor", int]:
    """One for each process, because threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    import numba
    import scipy.linalg  # noqa: F401 (loads the BLAS that kernels call, so that it can be found)

    cores = numba.config.NUMBA_NUM_THREADS
    return ThreadPoolExecutor(cores, "ilab"), cores


@cache
def _blas(_with_scipy: bool) -> Any:
    """NumPy has one copy of BLAS, and SciPy brings another."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
