"""PageRank by pushing the residual down the links, which takes fewer passes than repeated steps."""

from itertools import pairwise

import numpy as np

from ilab.compute import Vector, kernel
from ilab.compute.bands import Bands, bits_for, cut, scatter_band, transfer
from ilab.compute.cores import has_spare_core, share_out
from ilab.compute.sparse import CSR, cancel_sum, l1_norm

FEWEST_BANDS = 12
RUNS = 4
# Two lanes need a pass or two more, and must add up their residuals. Only many links repay that.
MANY_LINKS, MANY_LINKS_A_NODE = 1_000_000, 5


def push(links: CSR, v: Vector, c: float, tolerance: float) -> tuple[Vector, int, float]:
    """The ranks, the number of passes, and a bound on the error."""
    size = len(links.indptr) - 1
    is_large = len(links.data) >= max(MANY_LINKS, MANY_LINKS_A_NODE * size)
    method = _push_in_lanes if is_large and has_spare_core() else _push
    return method(links, v, c, tolerance, bits_for(size, FEWEST_BANDS))


@kernel
def _push(
    links: CSR, v: Vector, c: float, tolerance: float, bits: int
) -> tuple[Vector, int, float]:
    """Keep the residual Gp − p. Each band of nodes in turn banks its own and passes it on.

    Later nodes hear of a change within the same pass, as in the Gauss–Seidel method. A pass shrinks
    the residual by c or better, and p + residual is wrong by at most c / (1 − c) times its size.
    """
    bands, size = _bands(links, bits, c), len(links.indptr) - 1
    p, residual = np.zeros(size), np.zeros(size) + v  # the first pass sets out from v
    total, steps, bound = 0.0, 0, np.inf
    while bound > tolerance:
        total += _pass_on(links, bands, residual, p, 0, size)
        steps, bound = steps + 1, _jump(residual, v, c) / total
    return _bank(residual, p), steps, bound


def _push_in_lanes(
    links: CSR, v: Vector, c: float, tolerance: float, bits: int
) -> tuple[Vector, int, float]:
    """`_push` on two cores. Each lane has its own residual, and hears of the other's late."""
    bands, size = _bands(links, bits, c), len(links.indptr) - 1
    p, residuals = np.zeros(size), [np.zeros(size) + v, np.zeros(size)]
    # Runs of whole bands, with about as many links in each. The lanes take them by turns.
    ends = np.searchsorted(links.indptr[:: 2**bits], np.arange(RUNS) * len(links.data) // RUNS)
    runs = [slice(*run) for run in pairwise([*np.minimum(ends << bits, size).tolist(), size])]

    def hand_over(lane: int, nodes: slice) -> None:
        residuals[lane][nodes] += residuals[1 - lane][nodes]
        residuals[1 - lane][nodes] = 0

    def pass_on(turn: tuple[int, slice]) -> float:
        lane, nodes = turn
        return _pass_on(links, bands, residuals[lane], p, nodes.start, nodes.stop)

    total, steps, bound = 0.0, 0, np.inf
    while bound > tolerance:
        for first in range(0, RUNS, 2):
            turns = list(enumerate(runs[first : first + 2]))
            for turn in turns:
                hand_over(*turn)
            total += sum(share_out(pass_on, turns, len(links.data)))
        hand_over(0, slice(size))
        steps, bound = steps + 1, _jump(residuals[0], v, c) / total
    return _bank(residuals[0], p), steps, bound


@kernel
def _bands(links: CSR, bits: int, c: float) -> Bands:
    return cut(links, bits, c)


@kernel
def _pass_on(links: CSR, bands: Bands, residual: Vector, p: Vector, start: int, stop: int) -> float:
    """Bank the residual of these nodes, and send it down their links. Returns how much."""
    sent, total = np.empty(2**bands.bits), 0.0
    for first in range(start, stop, len(sent)):
        total += transfer(residual, p, first, bands.scales, sent)
        scatter_band(residual, sent, links, bands, first)
    return total


@kernel
def _jump(residual: Vector, v: Vector, c: float) -> float:
    """What went down no link has jumped. Returns the most by which p + residual is wrong."""
    return c / (1 - c) * cancel_sum(residual, v)


@kernel
def _bank(residual: Vector, p: Vector) -> Vector:
    np.abs(np.add(p, residual, p), p)
    return np.divide(p, l1_norm(p), p)
