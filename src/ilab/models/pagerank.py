"""PageRank (Brin and Page, 1998): the share of time that a random surfer spends at each node.

With probability c, the damping, the surfer follows a link, chosen in proportion to its weight.
Otherwise, and always at a dangling node (one with no links out), the surfer jumps to a node drawn
from the distribution v. So the ranks p solve p = c W p + (1 − c) v, where column j of W says where
the links of j lead, and is v if it has none.
"""

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from ilab.compute import Indices, Matrix, Vector, kernel
from ilab.compute.sparse import CSR, l1_norm, mix_rows, row_scales
from ilab.models import checks
from ilab.models.graph import Graph
from ilab.models.pushes import push

METHODS = ("push", "power", "solve", "eigenvector")
MOST_DAMPING = 0.9999
FINEST_TOLERANCE = 1e-12
MOST_DENSE_NODES = {"solve": 10_000, "eigenvector": 3_000}


class Ranks(Mapping[Hashable, float]):
    """A mapping from node to rank.

    Attributes:
        vector: The ranks in the order of the graph's nodes. They add up to 1.
        steps: The passes over the links that were made; 0 for a direct method.
        error_bound: The most by which the ranks can be wrong, summed over all nodes.
    """

    def __init__(self, graph: Graph, vector: Vector, steps: int, error_bound: float) -> None:
        self._graph, self.vector, self.steps, self.error_bound = graph, vector, steps, error_bound

    def __getitem__(self, node: Hashable) -> float:
        return float(self.vector[self._graph.index(node)])

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._graph.nodes)

    def __len__(self) -> int:
        return len(self.vector)

    def top(self, count: int = 10) -> list[tuple[Hashable, float]]:
        """The highest nodes with their ranks, best first."""
        best = np.argsort(-self.vector, kind="stable")[: checks.count("count", count)]
        return [(self._graph.nodes[i], float(self.vector[i])) for i in best]

    def __repr__(self) -> str:
        shown = ", ".join(f"{node!r}: {rank:.4g}" for node, rank in self.top(12))
        return f"Ranks({{{shown}{', ...' if len(self) > 12 else ''}}})"


def pagerank(
    graph: Any,
    damping: float = 0.85,
    personalization: Any = None,
    *,
    method: str = "push",
    tolerance: float = 1e-8,
) -> Ranks:
    """The rank of every node.

    Args:
        graph: Anything that `Graph` accepts. A self-loop is a link like any other, a repeated link
            counts again, and an undirected edge is a link each way.
        damping: The probability c of following a link, from 0 to 0.9999.
        personalization: Where jumps land, from dangling nodes too: a mapping from node to weight
            (0 for nodes left out), or one weight for each node in order. By default, anywhere.
        method: "power" repeats `step`. "push" does the same for a band of nodes at a time, which
            usually takes fewer passes. "solve" (up to 10,000 nodes) and "eigenvector" (up to 3,000)
            work on dense matrices and are exact but for rounding.
        tolerance: A bound on the true error, summed over all nodes. At least 1e-12.
    """
    web = Graph.of(graph)
    c = checks.number("damping", damping, at_least=0, at_most=MOST_DAMPING)
    tolerance = checks.number("tolerance", tolerance, at_least=FINEST_TOLERANCE)
    checks.one_of("method", method, METHODS)
    v = _landing(web, personalization)
    if method == "push":
        jumps = v[:1] if personalization is None else v  # one number is quicker to read than many
        return Ranks(web, *push(web.csr, jumps, c, tolerance))
    if method == "power":
        return Ranks(web, *_power(web.csr, v, c, tolerance))

    if len(web) > MOST_DENSE_NODES[method]:
        raise ValueError(
            f"method={method!r} takes at most {MOST_DENSE_NODES[method]:,} nodes, and the graph "
            f"has {len(web):,}. The default method has no such limit."
        )
    if method == "solve":
        p = np.linalg.solve(np.eye(len(web)) - c * link_matrix(web, v), (1 - c) * v)
    else:
        values, vectors = np.linalg.eig(google_matrix(web, c, v))
        p = vectors[:, values.real.argmax()].real
    p = np.abs(p) / l1_norm(p)  # an eigenvector has no particular length or sign
    return Ranks(web, p, 0, l1_norm(step(web, p, c, v) - p) / (1 - c))


def step(
    graph: Any, ranks: Any, damping: float = 0.85, personalization: Any = None, repair: bool = True
) -> Vector:
    """One step, p ← c W p + (1 − c) v. The ranks are a mapping, or a vector in node order.

    Without `repair`, dangling nodes lose their rank. With damping 1 as well, this is a step of
    simplified PageRank.
    """
    web = Graph.of(graph)
    c = checks.number("damping", damping, at_least=0, at_most=1)
    p, v = _by_node("ranks", ranks, web), _landing(web, personalization)
    return _step(web.csr, row_scales(web.csr), p, v, c, bool(repair))


def link_matrix(graph: Any, personalization: Any = None, repair: bool = True) -> Matrix:
    """W, whose entry (i, j) is the chance that a link followed from j leads to i."""
    web = Graph.of(graph)
    W, shares = web.to_matrix().T, row_scales(web.csr)
    W *= shares
    if repair:
        W[:, shares == 0] = _landing(web, personalization)[:, None]
    return W


def google_matrix(graph: Any, damping: float = 0.85, personalization: Any = None) -> Matrix:
    """G = c W + (1 − c) v 1ᵀ, whose entry (i, j) is the chance of a move from j to i."""
    web = Graph.of(graph)
    c = checks.number("damping", damping, at_least=0, at_most=1)
    v = _landing(web, personalization)
    return c * link_matrix(web, v) + (1 - c) * v[:, None]


def steps_that_suffice(damping: float, tolerance: float) -> int:
    """The first k with 2cᵏ ≤ tolerance. Most graphs need fewer steps."""
    c = checks.number("damping", damping, at_least=0, below=1)
    half = checks.number("tolerance", tolerance, above=0, below=2) / 2
    return math.ceil(math.log(half, c)) if c else 1


def surf(
    graph: Any, places: Indices, damping: float, rng: np.random.Generator
) -> tuple[Indices, Vector]:
    """Move surfers, given by the rows of their nodes, once. Returns where to, and who jumped."""
    web = Graph.of(graph)
    c = checks.number("damping", damping, at_least=0, at_most=1)
    coin, choice = rng.random((2, len(places)))
    jumped = (coin >= c) | (web.out_degrees()[places] == 0)
    moved = (choice * len(web)).astype(np.int64)
    # Laid end to end, the chances of each node's links cover one unit of length.
    rows, targets, weights = web.coo
    ends = np.cumsum(np.append(0, weights * row_scales(web.csr)[rows]))
    first, last = web.csr.indptr[places[~jumped]], web.csr.indptr[places[~jumped] + 1] - 1
    links = np.searchsorted(ends, ends[first] + choice[~jumped], side="right") - 1
    moved[~jumped] = targets[np.minimum(links, last)]
    return moved, jumped


@kernel
def _step(links: CSR, shares: Vector, p: Vector, v: Vector, c: float, repair: bool) -> Vector:
    """A link of weight 1 carries its `shares` of a node's rank, which is zero if it dangles."""
    stranded = l1_norm(p * (shares == 0)) if repair else 0.0
    return c * mix_rows(p * shares, links) + (c * stranded + 1 - c) * v


@kernel
def _power(links: CSR, v: Vector, c: float, tolerance: float) -> tuple[Vector, int, float]:
    """Each step shrinks the error by c, so it is also within c / (1 − c) of the last change."""
    shares, p, steps, bound = row_scales(links), v, 0, 2.0
    while bound > tolerance:
        before, p = p, _step(links, shares, p, v, c, True)
        steps, bound = steps + 1, min(c * bound, c / (1 - c) * l1_norm(p - before))
    return p, steps, bound


def _landing(web: Graph, personalization: Any) -> Vector:
    """The distribution v."""
    if personalization is None:
        return np.full(len(web), 1 / len(web))
    weights = _by_node("personalization", personalization, web)
    if not weights.any():
        raise ValueError("personalization is zero for every node, so a jump has nowhere to land.")
    weights = weights / weights.max()
    return np.asarray(weights / weights.sum())


def _by_node(name: str, given: Any, web: Graph) -> Vector:
    """One number for each node, none of them negative."""
    if hasattr(given, "items"):
        values = np.zeros(len(web))
        for node, value in given.items():
            if node not in web:
                raise ValueError(f"{name} names {node!r}, which is not a node of the graph.")
            values[web.index(node)] = checks.number(f"{name}[{node!r}]", value)
    else:
        values = checks.array(name, given, "nodes")
    if len(values) != len(web):
        raise ValueError(f"{name} has {len(values)} values, but the graph has {len(web)} nodes.")
    if values.min() < 0:
        raise ValueError(f"{name} is negative for node {web.nodes[int(values.argmin())]!r}.")
    return values
