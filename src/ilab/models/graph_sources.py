"""Turn each form in which a graph may arrive into node names and a sparse adjacency matrix."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ilab.compute import Indices, Vector
from ilab.compute.sparse import COO, CSR, compress, expand, transpose

MOST_NODES = 100_000_000
LIGHTEST, HEAVIEST = 1e-100, 1e100


class Parts(NamedTuple):
    """All that there is to a graph."""

    nodes: Sequence[Hashable]
    csr: CSR
    directed: bool


def read(source: Any, nodes: Iterable[Hashable] | None, directed: bool | None) -> Parts:
    """Recognise a form by what it can do, so that neither SciPy nor networkx need be loaded."""
    if hasattr(source, "tocsr"):
        return _from_scipy(source, nodes, directed is not False)
    named = [] if nodes is None else list(nodes)
    if hasattr(source, "is_multigraph"):
        if directed not in (None, source.is_directed()):
            raise ValueError(
                f"directed={directed} contradicts this {type(source).__name__}. Leave it out, or "
                "call to_directed() or to_undirected() on the networkx graph first."
            )
        edges = [*source.edges(data="weight", default=1)]
        return _from_edges(edges, [*named, *source], source.is_directed())
    if isinstance(source, Mapping):
        names, csr, _ = _from_edges(_listed_edges(source), [*named, *source], True)
        return from_entries(expand(csr), len(names), names, directed is not False)
    return _from_edges(_rows(source), named, directed is not False)


def from_entries(
    entries: COO, size: int, nodes: Iterable[Hashable] | None, directed: bool
) -> Parts:
    """The graph whose adjacency matrix has these entries."""
    names = _row_names(nodes, size)
    _check_weights(entries, names)
    return _check_symmetry(Parts(names, compress(entries, size), directed))


def _from_scipy(matrix: Any, nodes: Iterable[Hashable] | None, directed: bool) -> Parts:
    shape = matrix.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"An adjacency matrix must be square, but its shape is {shape}.")
    if matrix.dtype.kind == "c":
        raise TypeError("The weights of edges must be real numbers, but these are complex.")
    names = _row_names(nodes, shape[0])
    matrix = matrix.tocsr()
    csr = CSR(
        matrix.indptr.astype(np.int32, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float64, copy=False),
    )
    if matrix.has_canonical_format and _are_in_range(csr.data):
        return _check_symmetry(Parts(names, csr, directed))
    return from_entries(expand(csr), len(names), names, directed)


def _from_edges(edges: list[Any], named: list[Hashable], directed: bool) -> Parts:
    ends = [end for edge in edges for end in (edge[0], edge[1])]
    try:
        names = tuple(dict.fromkeys(chain(named, ends)))
    except TypeError as error:
        raise TypeError(
            f"A node's name must be hashable, like text, a number or a tuple ({error})."
        ) from None
    if any(name is None or (isinstance(name, float) and name != name) for name in names):
        raise ValueError("A node's name is missing (None or NaN). Drop or fill that edge first.")
    places = {name: place for place, name in enumerate(names)}
    numbered = np.fromiter(map(places.__getitem__, ends), np.int64, len(ends))
    return from_ends(numbered, _weights(edges), names, directed)


def from_ends(ends: Indices, data: Vector, names: Sequence[Hashable], directed: bool) -> Parts:
    """The graph of edges that are given by the places of their nodes: source, target, source…"""
    rows, columns = ends[::2], ends[1::2]
    _check_weights(COO(rows, columns, data), names)
    if not directed:
        back = rows != columns
        rows, columns = np.append(rows, columns[back]), np.append(columns, rows[back])
        data = np.append(data, data[back])
    return Parts(names, compress(COO(rows, columns, data), len(names)), directed)


def _rows(source: Any) -> list[Any]:
    """The edges in a list, a generator, an array or a table."""
    if isinstance(source, str | bytes) or not isinstance(source, Iterable):
        raise TypeError(
            "A graph must be a networkx graph, a SciPy sparse matrix, an adjacency list or "
            f"(source, target) pairs, but it is {source!r}."
        )
    edges = np.asarray(source, object).tolist() if hasattr(source, "__array__") else list(source)
    # Two rows of two are taken as pairs unless they come as an array.
    may_be_matrix = len(edges) > 2 or (len(edges) == 2 and isinstance(source, np.ndarray))
    if may_be_matrix and all(
        isinstance(row, list) and len(row) == len(edges) and all(isinstance(x, Real) for x in row)
        for row in edges
    ):
        raise ValueError(
            "A square table of numbers could be an adjacency matrix or a list of edges. Use "
            "Graph.from_matrix for a matrix, and a list of tuples for edges."
        )
    for place, edge in enumerate(edges):
        if not isinstance(edge, tuple | list | np.ndarray) or len(edge) not in (2, 3):
            raise ValueError(
                f"An edge is (source, target) or (source, target, weight), but edge {place} is "
                f"{edge!r}."
            )
    return edges


def _listed_edges(lists: Mapping[Hashable, Any]) -> list[Any]:
    edges: list[Any] = []
    for node, targets in lists.items():
        if isinstance(targets, Mapping):
            edges += [(node, target, weight) for target, weight in targets.items()]
        elif isinstance(targets, Iterable) and not isinstance(targets, str):
            edges += [(node, target) for target in targets]
        else:
            raise TypeError(f"The neighbours of {node!r} must be a list, but they are {targets!r}.")
    return edges


def _weights(edges: list[Any]) -> Vector:
    weights = [edge[2] if len(edge) == 3 else 1 for edge in edges]
    for kind in set(map(type, weights)):
        if not issubclass(kind, Real):
            source, target, weight = edges[[*map(type, weights)].index(kind)]
            raise TypeError(
                f"The edge from {source!r} to {target!r} has weight {weight!r}, which is not a "
                "number."
            )
    return np.array(weights, np.float64)


def _row_names(nodes: Iterable[Hashable] | None, size: int) -> Sequence[Hashable]:
    if size > MOST_NODES:
        raise ValueError(f"The graph has {size:,} nodes, and the limit is {MOST_NODES:,}.")
    if nodes is None or isinstance(nodes, range):
        names: Sequence[Hashable] = range(size) if nodes is None else nodes
    elif len(set(names := tuple(nodes))) < len(names):
        raise ValueError("Two rows of the matrix have the same name in nodes.")
    if len(names) != size:
        raise ValueError(f"The matrix has {size} rows, but nodes has {len(names)} names.")
    return names


def _are_in_range(weights: Vector) -> bool:
    parts = (weights[i : i + 2**16] for i in range(0, len(weights), 2**16))  # to read memory once
    return all(part.min() >= LIGHTEST and part.max() <= HEAVIEST for part in parts)


def _check_weights(entries: COO, names: Sequence[Hashable]) -> None:
    rows, columns, data = entries
    for k in np.flatnonzero((data != 0) & ~((data >= LIGHTEST) & (data <= HEAVIEST)))[:1]:
        fault = "negative" if data[k] < 0 else "missing" if np.isnan(data[k]) else "out of range"
        raise ValueError(
            f"The weight of the edge from {names[rows[k]]!r} to {names[columns[k]]!r} is {fault} "
            f"({data[k]}). A weight must be 0, or from {LIGHTEST} to {HEAVIEST}."
        )


def _check_symmetry(parts: Parts) -> Parts:
    if not parts.directed and not all(map(np.array_equal, parts.csr, transpose(parts.csr))):
        raise ValueError(
            "An undirected graph has each edge both ways, with one weight, but this matrix or "
            "adjacency list is not symmetric."
        )
    return parts
