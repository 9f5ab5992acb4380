"""What the chapter on graphs says will happen, happens."""

from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

from ilab import Graph, data
from ilab.interaction import Pointer
from ilab.labs.graphs import DegreesLab, GraphFormsLab, GraphHeatLab, GraphStorageLab, WalksLab
from ilab.models.graph import storage


def test_odd_degrees_come_in_pairs():
    lab = DegreesLab()
    assert lab.graph.degrees().tolist() == [2, 3, 3, 3, 1]
    lab.toggle("E", "E")
    assert lab.graph.degrees()[-1] == 3
    for a, b in np.random.default_rng(0).choice(lab.names, (40, 2)).tolist():
        lab.toggle(a, b)
        assert lab.graph.degrees().sum() == 2 * len(lab.graph.edges())
        assert (lab.graph.degrees() % 2).sum() % 2 == 0


def test_a_tree_has_no_edge_to_spare_and_no_room_for_one():
    lab = DegreesLab(example="tree")
    edges = lab.graph.edges()
    for a, b in combinations(lab.names, 2):
        assert "a tree" in lab.draw().sentence
        lab.toggle(b, a)
        assert ("2 separate pieces" if (a, b) in edges else "a cycle") in lab.draw().sentence
        lab.toggle(a, b)


def test_complete_graphs():
    graphs = [DegreesLab(example="complete", directed=way).graph for way in (False, True)]
    assert [(graph.edge_count, graph.density()) for graph in graphs] == [(10, 1), (20, 1)]


def test_the_forms_of_the_kite_follow_an_edit():
    lab = GraphFormsLab()
    assert lab.graph.coo.rows.tolist() == [0, 0, 1, 2, 3, 3]
    assert lab.graph.csr.indices.tolist() == [1, 2, 2, 3, 1, 4]
    assert lab.graph.csr.indptr.tolist() == [0, 2, 3, 4, 6, 6]
    lab.tap(Pointer("cell", 0, x=3.2, y=-0.3))
    assert lab.graph.csr.indptr.tolist() == [0, 3, 4, 5, 7, 7]
    assert "indices[0:3], which holds 1, 2, 3" in lab.draw().sentence
    lab.tap(Pointer("row", 4, 0, 0))
    assert "indices[7:7], which holds nothing" in lab.draw().sentence
    assert len(GraphFormsLab(directed=False).graph.csr.data) == 12


def test_memory():
    assert "dense 8 TB, COO 160 MB, CSR 124 MB" in GraphStorageLab(nodes=1e6).draw().sentence
    assert (
        "density 1: dense 8 MB, COO 16 MB, CSR 12 MB"
        in GraphStorageLab(degree=1000).draw().sentence
    )
    below, above = storage(1000, 660_000), storage(1000, 670_000)
    assert below["CSR"] < below["dense"] < above["CSR"]


def test_the_import_graph_is_sparse_and_uneven_and_its_powers_fill_in():
    graph = data.imports()
    assert np.median(graph.in_degrees()) < 5
    assert np.count_nonzero(graph.in_degrees() > 100) == 1
    assert round(100 * np.mean(graph.walks(1) > 0)) == 3
    assert round(100 * np.mean(graph.walks(4) > 0)) == 28


def test_walks_in_the_kite():
    lab = WalksLab()
    assert lab.graph.walks(2)[0, 3] == 2
    assert (lab.graph.walks(2).diagonal() == lab.graph.degrees()).all()
    assert lab.graph.walks(3).trace() == 6 * 2
    assert sorted(len(set(walk)) == 4 for walk in lab.walks()) == [False] * 4 + [True]
    lab.tap(Pointer("cell", 0, x=4, y=0))
    assert [lab.graph.walks(k)[lab.rows] > 0 for k in range(4)] == [False, False, False, True]


@pytest.mark.parametrize("directed", [False, True])
def test_the_list_holds_every_walk(directed):
    lab = WalksLab(length=5, directed=directed)
    A = lab.graph.to_matrix()
    routes = ([0, *middle, 2] for middle in product(range(5), repeat=4))
    assert [*lab.walks()] == [route for route in routes if all(A[e] for e in pairwise(route))]


def test_walks_in_a_directed_tree_run_out():
    graph = WalksLab(example="tree", directed=True).graph
    assert graph.walks(2).any()
    assert not graph.walks(3).any()


def test_the_laplacian_of_a_line():
    L, x = Graph(nx.path_graph(3)).laplacian(), np.array([4, 1, 0])
    assert (*L @ x, x @ L @ x) == (3, -2, -1, 10)


def test_heat_evens_out_in_each_component():
    runs = []
    for edits in ([], ["AE"], ["CD"]):
        runs.append(lab := GraphHeatLab())
        for edge in edits:
            lab.toggle(*edge)
        lab.step(500)
        assert lab.finished
        assert np.linalg.matrix_rank(lab.laplacian) == 6 - len(lab.graph.components())
    one_bridge, two_bridges, no_bridge = runs
    assert one_bridge.history[-1] == pytest.approx(1 / 6, abs=0.001)
    assert two_bridges.steps / one_bridge.steps == pytest.approx(0.5, abs=0.1)
    assert no_bridge.history[-1] == pytest.approx([1 / 3] * 3 + [0] * 3, abs=0.005)


def test_the_counterexamples():
    triangle = Graph(combinations("abc", 2), directed=False)
    assert (triangle.degrees().mean(), triangle.edge_count) == (2, 3)
    loner = DegreesLab(example="triangle and loner").graph
    assert loner.edge_count == len(loner) - 1
    assert not loner.is_tree()
    crowd = Graph(combinations("abcd", 2), "abcde", directed=False)
    assert (crowd.edge_count, len(crowd.components())) == (6, 2)
    assert Graph([("a", "b")], directed=False).walks(3)[0, 1] == 1
