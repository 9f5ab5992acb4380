"""A graph, and the forms in which it can be written down."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ilab.compute import Array, Indices, Matrix
from ilab.compute.sparse import COO, CSR, densify, expand, transpose
from ilab.models import checks, graph_sources
from ilab.models.graph_sources import Parts

GIGABYTES = 4.0
"""The most memory that a table with an entry for every pair of nodes may take, by default."""

Names = Iterable[Hashable] | None


class Graph:
    """Nodes and the edges between them. Entry (i, j) of the adjacency matrix is the edge i → j.

    Args:
        source: A networkx graph, a SciPy sparse matrix, an adjacency list (a mapping from each
            node to its targets), or edges as (source, target) or (source, target, weight).
        nodes: Names to put first, which is how to add isolated nodes; for a matrix, the names of
            its rows. Other nodes follow in order of appearance. Any hashable value is a name,
            except None and NaN.
        directed: False makes each edge run both ways; a matrix or an adjacency list must then be
            symmetric. By default a networkx graph keeps its kind, and all else is directed.

    An edge weighs 1 unless a weight is given (in networkx, as the attribute "weight"). Repeated
    edges become one whose weight is their sum. A weight of 0 is no edge, and a negative one is
    refused. A self-loop is one entry on the diagonal; if undirected, it adds 2 to the degree.

    Attributes:
        nodes: The names, in the order of the rows of every matrix.
        csr: The adjacency matrix in compressed-row form, with sorted columns.
    """

    nodes: Sequence[Hashable]
    csr: CSR
    directed: bool

    def __init__(self, source: Any = (), nodes: Names = None, directed: bool | None = None) -> None:
        if not isinstance(source, Graph):
            parts = graph_sources.read(source, nodes, directed)
        elif nodes is None and directed in (None, source.directed):
            parts = Parts(source.nodes, source.csr, source.directed)
        else:
            directed = source.directed if directed is None else directed
            parts = graph_sources.read(source.adjacency_list(weights=True), nodes, directed)
        self.nodes, csr, self.directed = parts
        self.csr = CSR(*(part.copy() for part in csr))  # the caller may change a matrix later

    @classmethod
    def of(cls, source: Any) -> "Graph":
        """The argument of an algorithm as a graph: nothing is copied, and it may not be empty."""
        if not isinstance(source, Graph):
            source = cls.from_parts(graph_sources.read(source, None, None))
        graph: Graph = source
        if not graph.nodes:
            raise ValueError("The graph is empty: it has no nodes.")
        return graph

    @classmethod
    def from_matrix(cls, matrix: Any, nodes: Names = None, directed: bool = True) -> Self:
        """The graph with this dense adjacency matrix."""
        full = checks.array("matrix", matrix, "nodes", "nodes")
        if full.shape[0] != full.shape[1]:
            raise ValueError(f"An adjacency matrix must be square, but its shape is {full.shape}.")
        rows, columns = np.nonzero(full)
        entries = COO(rows, columns, full[rows, columns])
        return cls.from_parts(graph_sources.from_entries(entries, len(full), nodes, directed))

    @classmethod
    def from_coo(
        cls, rows: Any, columns: Any, data: Any = None, nodes: Names = None, directed: bool = True
    ) -> Self:
        """The graph with these entries. Without `nodes`, the last node is the last one used."""
        starts, ends = _positions("rows", rows), _positions("columns", columns)
        weights = np.ones(len(starts)) if data is None else np.ravel(np.asarray(data, np.float64))
        if not len(starts) == len(ends) == len(weights):
            raise ValueError(
                f"There are {len(starts)} rows, {len(ends)} columns and {len(weights)} values. "
                "Each entry needs one of each."
            )
        used = int(np.append(starts, ends).max(initial=-1)) + 1
        names = range(used) if nodes is None else tuple(nodes)
        if used > len(names):
            raise ValueError(f"An entry names node {used - 1}, but there are {len(names)} nodes.")
        entries = COO(starts, ends, weights)
        return cls.from_parts(graph_sources.from_entries(entries, len(names), names, directed))

    @classmethod
    def from_csr(
        cls, indptr: Any, indices: Any, data: Any = None, nodes: Names = None, directed: bool = True
    ) -> Self:
        """The graph with these compressed rows."""
        starts, columns = _positions("indptr", indptr), _positions("indices", indices)
        if not len(starts) or starts[0] or starts[-1] != len(columns) or any(np.diff(starts) < 0):
            raise ValueError(f"indptr must climb from 0 to the number of entries, {len(columns)}.")
        size = len(starts) - 1
        names = range(size) if nodes is None else tuple(nodes)
        if len(names) != size:
            raise ValueError(f"indptr describes {size} rows, but nodes has {len(names)} names.")
        return cls.from_coo(expand(CSR(starts, columns, data)).rows, columns, data, names, directed)

    @classmethod
    def from_parts(cls, parts: Parts) -> Self:
        graph = cls.__new__(cls)
        graph.nodes, graph.csr, graph.directed = parts
        return graph

    # The same graph in other forms.

    @property
    def coo(self) -> COO:
        """The row, column and weight of each entry of the adjacency matrix."""
        return expand(self.csr)

    def edges(self, weights: bool = False) -> list[tuple[Any, ...]]:
        """Each edge once, as (source, target) or (source, target, weight)."""
        return [
            (self.nodes[i], self.nodes[j], weight)[: 3 if weights else 2]
            for i, j, weight in zip(*(part.tolist() for part in self.coo), strict=True)
            if self.directed or i <= j
        ]

    def adjacency_list(self, weights: bool = False) -> dict[Hashable, Any]:
        """Each node's targets: a list, or a mapping to their weights."""
        lists: dict[Hashable, dict[Hashable, float]] = {node: {} for node in self.nodes}
        for i, j, weight in zip(*(part.tolist() for part in self.coo), strict=True):
            lists[self.nodes[i]][self.nodes[j]] = weight
        return {node: targets if weights else list(targets) for node, targets in lists.items()}

    def to_matrix(self) -> Matrix:
        """The dense adjacency matrix A."""
        check_room("A dense matrix", len(self), copies=1)
        return densify(self.csr)

    def to_scipy(self) -> Any:
        """The adjacency matrix as a SciPy `csr_array`."""
        from scipy.sparse import csr_array

        return csr_array(self.csr[::-1], shape=(len(self), len(self)), copy=True)

    def to_networkx(self) -> Any:
        """A networkx `DiGraph` or `Graph`, with weights."""
        import networkx as nx

        graph = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.nodes)
        graph.add_weighted_edges_from(self.edges(weights=True))
        return graph

    def storage(self) -> dict[str, int]:
        """The bytes that each form takes, at 8 for a weight and 4 for an index."""
        return storage(len(self), len(self.csr.data))

    # Nodes and their neighbours.

    def index(self, node: Hashable) -> int:
        """A node's row in the adjacency matrix."""
        if node not in self._places:
            raise KeyError(f"The graph has no node {node!r}.")
        return self._places[node]

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {node: place for place, node in enumerate(self.nodes)}

    @cached_property
    def reverse(self) -> "Graph":
        """The graph with every edge turned round."""
        return self.from_parts(Parts(self.nodes, transpose(self.csr), self.directed))

    def out_neighbours(self, node: Hashable) -> list[Hashable]:
        """The nodes that this one points to."""
        return [self.nodes[j] for j in self._targets(self.index(node))]

    def in_neighbours(self, node: Hashable) -> list[Hashable]:
        """The nodes that point to this one."""
        return [self.nodes[j] for j in self.reverse._targets(self.index(node))]

    def _targets(self, row: int) -> list[int]:
        indptr, indices, _ = self.csr
        return list(indices[indptr[row] : indptr[row + 1]].tolist())

    def out_degrees(self) -> Indices:
        """How many nodes each node points to. Degrees take no notice of weights."""
        return np.diff(self.csr.indptr).astype(np.int64)

    def in_degrees(self) -> Indices:
        """How many nodes point to each node."""
        return np.bincount(self.csr.indices, minlength=len(self)).astype(np.int64)

    def degrees(self) -> Indices:
        """How many ends of edges meet at each node. They add up to twice the number of edges."""
        rows, columns, _ = self.coo
        arriving = columns if self.directed else columns[rows == columns]
        return self.out_degrees() + np.bincount(arriving, minlength=len(self))

    def reachable(self, *nodes: Hashable) -> list[Hashable]:
        """These nodes, and all to which a walk leads from them, nearest first."""
        found = list(dict.fromkeys(map(self.index, nodes)))
        seen = set(found)
        for row in found:
            fresh = [j for j in self._targets(row) if j not in seen]
            seen.update(fresh)
            found += fresh
        return [self.nodes[row] for row in found]

    def subgraph(self, nodes: Iterable[Hashable]) -> "Graph":
        """These nodes, in the order given, and the edges among them."""
        names = list(dict.fromkeys(nodes))
        places = np.full(len(self), -1, np.int64)
        places[[self.index(name) for name in names]] = np.arange(len(names))
        rows, columns, data = self.coo
        kept = (places[rows] >= 0) & (places[columns] >= 0)
        return self.from_coo(
            places[rows[kept]], places[columns[kept]], data[kept], names, self.directed
        )

    # The graph as a whole.

    @property
    def edge_count(self) -> int:
        """The number of edges."""
        return int(self.degrees().sum()) // 2

    def density(self) -> float:
        """The share of the possible edges between different nodes that are present."""
        rows, columns, _ = self.coo
        return int(np.count_nonzero(rows != columns)) / max(len(self) * (len(self) - 1), 1)

    def components(self) -> list[list[Hashable]]:
        """The pieces into which the graph falls, if directions are ignored."""
        both_ways = Graph(self.edges(), self.nodes, directed=False)
        pieces: list[list[Hashable]] = []
        seen: set[Hashable] = set()
        for node in self.nodes:
            if node not in seen:
                pieces.append(both_ways.reachable(node))
                seen.update(pieces[-1])
        return pieces

    def is_tree(self) -> bool:
        """Whether the graph is in one piece and has no cycle, if directions are ignored."""
        return self.edge_count == len(self) - 1 and len(self.components()) == 1

    def is_complete(self) -> bool:
        """Whether every node points to every other."""
        return len(self) == 1 or self.density() == 1

    def laplacian(self) -> Matrix:
        """L = D − A, where the diagonal matrix D holds the row sums of A."""
        matrix = self.to_matrix()
        totals = matrix.sum(axis=1)
        np.subtract(0, matrix, out=matrix)
        matrix[np.diag_indices(len(self))] += totals
        return matrix

    def walks(self, length: int) -> Matrix:
        """Aᵏ: the number of walks of this length from i to j, exact up to 2⁵³.

        An edge of weight w counts as w edges side by side.
        """
        length = checks.count("length", length, at_least=0)
        check_room("Counting walks", len(self), copies=4)
        with np.errstate(over="ignore", invalid="ignore"):
            counts: Matrix = np.linalg.matrix_power(self.to_matrix(), length)
        if not np.isfinite(counts).all():
            raise ValueError(f"There are too many walks of length {length:,} to count: over 1e308.")
        return counts

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, node: Hashable) -> bool:
        return node in self._places

    def __eq__(self, other: object) -> bool:
        """Graphs are equal if they have the same nodes, edges and weights, in any order."""
        return (
            isinstance(other, Graph)
            and self.directed == other.directed
            and self.adjacency_list(weights=True) == other.adjacency_list(weights=True)
        )

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"Graph({kind}, nodes: {len(self):,}, edges: {self.edge_count:,})"


def storage(nodes: int, entries: int) -> dict[str, int]:
    """The bytes that each form takes, at 8 for a weight and 4 for an index."""
    return {"dense": 8 * nodes**2, "COO": 16 * entries, "CSR": 12 * entries + 4 * (nodes + 1)}


def check_room(job: str, nodes: int, copies: int, gigabytes: float = GIGABYTES) -> None:
    """Refuse a job whose tables, of one number for each pair of nodes, would pass the limit."""
    needed = copies * 8 * nodes**2 / 1e9
    if needed > checks.number("gigabytes", gigabytes, above=0):
        raise ValueError(
            f"{job} on {nodes:,} nodes would need {needed:,.1f} GB of memory, and the limit is "
            f"{gigabytes:g} GB."
        )


def _positions(name: str, values: Any) -> Indices:
    given: Array = np.asarray(values)
    if given.ndim != 1 or (given.size and (given.dtype.kind not in "iu" or given.min() < 0)):
        raise ValueError(f"{name} must be a flat list of whole numbers, none of them negative.")
    return given.astype(np.int64)
