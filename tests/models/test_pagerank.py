import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import spsolve

from ilab import Graph, data, pagerank
from ilab.compute import cores
from ilab.models import pushes
from ilab.models.pagerank import METHODS, google_matrix, step, steps_that_suffice, surf

NAMES = st.sampled_from([0, 1, 7, "1", "a", (2, 3)])
EDGES = st.lists(st.tuples(NAMES, NAMES, st.sampled_from([1, 2, 0.25])), min_size=1, max_size=12)
every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_the_published_example(method, published):
    entry = published["pagerank_wikipedia"]
    ranks = pagerank(entry["inputs"]["edges"], entry["inputs"]["c"], method=method)
    found = [ranks[node] for node in entry["inputs"]["nodes"]]
    assert found == pytest.approx(entry["expected"]["p"], abs=entry["atol"])
    assert np.abs(np.subtract(found, entry["computed"]["p"])).sum() <= 1e-8


@given(EDGES, st.booleans(), st.sampled_from([0, 0.3, 0.85, 0.97]), st.booleans())
def test_agrees_with_networkx_on_awkward_graphs(edges, directed, damping, personal):
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_weighted_edges_from(edges)
    graph.add_node("lone")
    favourites = {edges[0][0]: 3, "lone": 0.5} if personal else None
    wanted = nx.pagerank(graph, damping, favourites, tol=1e-14, max_iter=5000)
    for method in METHODS:
        ranks = pagerank(graph, damping, favourites, method=method)
        assert list(ranks) == list(graph)
        error = sum(abs(ranks[node] - wanted[node]) for node in graph)
        assert error - 1e-11 <= ranks.error_bound <= 1e-8
        assert sum(ranks.values()) == pytest.approx(1, abs=1e-12)


@every_method
def test_agrees_with_networkx_on_the_real_graph(method):
    graph = data.imports()
    wanted = nx.pagerank(graph.to_networkx(), tol=1e-14)
    assert dict(pagerank(graph, method=method)) == pytest.approx(wanted, abs=1e-8)


@pytest.mark.parametrize("method", ["push", "power"])
@pytest.mark.parametrize("tolerance", [1e-4, 1e-8])
@pytest.mark.parametrize("way", [1, -1])
def test_the_tolerance_holds_with_many_isolated_nodes(method, tolerance, way, path):
    size, chain = 200_000 if path == "numba" else 1_000, np.arange(30)[::way]
    links = sparse.csr_array((np.ones(29), (chain[:-1], chain[1:])), shape=(size, size))
    exact = spsolve((sparse.eye_array(size) - 0.85 * links.T).tocsc(), np.ones(size))
    ranks = pagerank(links, method=method, tolerance=tolerance)
    assert np.abs(ranks.vector - exact / exact.sum()).sum() <= tolerance


@pytest.mark.parametrize("size", [3, 97, 2_001])
@pytest.mark.parametrize("skew", [1, 30])  # which leaves some runs of nodes with no links
def test_two_lanes_of_pushes_agree_with_the_solved_equations(monkeypatch, size, skew):
    monkeypatch.setattr(pushes, "MANY_LINKS", 0)
    monkeypatch.setattr(pushes, "MANY_LINKS_A_NODE", 0)
    monkeypatch.setattr(pushes, "has_spare_core", lambda: True)
    monkeypatch.setattr(pushes, "_push", None)
    monkeypatch.setattr(cores, "WORTH_SHARING", 0)
    rng = np.random.default_rng(0)
    sources, targets = (size * rng.random((2, 6 * size)) ** [[skew], [1]]).astype(int)
    graph = Graph.from_coo(sources, targets, rng.uniform(1, 3, 6 * size), range(size))
    for favourites in None, rng.random(size) ** 8:
        ranks = pagerank(graph, 0.9, favourites)
        exact = pagerank(graph, 0.9, favourites, method="solve").vector
        assert np.abs(ranks.vector - exact).sum() - 1e-13 <= ranks.error_bound <= 1e-8
        assert (pagerank(graph, 0.9, favourites).vector == ranks.vector).all()


@pytest.mark.parametrize("size", [23, 24, 97, 3_001])
def test_bands_of_plain_and_of_weighted_links_with_hubs(size):
    rng = np.random.default_rng(size)
    ends = (size * rng.random((2, 6 * size)) ** 3).astype(int)
    links = sparse.csr_array((np.ones(6 * size), tuple(ends)), shape=(size, size))
    links.data[len(links.data) // 2 :] = 1
    wanted = nx.pagerank(nx.DiGraph(links), tol=1e-15, max_iter=500)
    assert np.abs(pagerank(links).vector - [*wanted.values()]).sum() <= 1e-8


def test_one_heavy_link_in_the_middle_of_a_long_row():
    graph = nx.DiGraph((0, leaf) for leaf in range(1, 7_000))
    graph.add_edge(0, 3_500, weight=5_000)
    wanted = nx.pagerank(graph, tol=1e-15)
    assert np.abs(pagerank(graph).vector - [*wanted.values()]).sum() <= 1e-8


@pytest.mark.compiled
@every_method
def test_the_hardest_settings_finish(method):
    trap = [("A", "B"), ("B", "A"), ("C", "A")]
    c = 0.9999
    a = (1 + 2 * c) / (3 * (1 + c))
    ranks = pagerank(trap, c, method=method, tolerance=1e-12)
    assert ranks["A"] == pytest.approx(a, abs=1e-12)


@given(EDGES, st.sampled_from([0.5, 0.85]))
def test_steps_multiply_by_the_google_matrix_and_keep_within_the_bound(edges, damping):
    graph = Graph(edges)
    G = google_matrix(graph, damping)
    np.testing.assert_allclose(G, nx.google_matrix(graph.to_networkx(), damping).T, atol=1e-15)
    exact, p = pagerank(graph, damping, method="solve").vector, np.eye(len(graph))[0]
    for k in range(1, 12):
        before, p = p, step(graph, p, damping)
        np.testing.assert_allclose(p, G @ before, atol=1e-14)
        assert np.abs(p - exact).sum() <= 2 * damping**k


def test_surfers_move_as_the_google_matrix_says():
    graph = Graph([(0, 1, 3), (0, 2, 1), (2, 0, 5), (2, 2, 2)], nodes=range(4))
    places = np.repeat(np.arange(4), 20_000)
    moved, jumped = surf(graph, places, 0.7, np.random.default_rng(0))
    seen = np.histogram2d(moved, places, 4)[0] / 20_000
    np.testing.assert_allclose(seen, google_matrix(graph, 0.7), atol=0.02)
    assert jumped[places == 1].all()


def test_steps_that_suffice():
    assert steps_that_suffice(0.85, 1e-6) == 90
    assert steps_that_suffice(0, 1e-6) == 1


def test_the_result_is_a_mapping():
    ranks = pagerank([("a", "b")], personalization=[1, 1])
    assert [node for node, _ in ranks.top()] == ["b", "a"]
    assert ranks.get("z") is None
    assert step([("a", "b")], ranks) == pytest.approx(ranks.vector)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"graph": []}, "empty"),
        ({"graph": nx.DiGraph()}, "empty"),
        ({"damping": 1}, "damping must be at least 0 and at most 0.9999"),
        ({"damping": -0.1}, "damping"),
        ({"damping": np.nan}, "damping"),
        ({"tolerance": 0}, "tolerance"),
        ({"method": "guess"}, "method"),
        ({"personalization": {"z": 1}}, "'z', which is not a node"),
        ({"personalization": {"a": 0}}, "zero for every node"),
        ({"personalization": {"a": -1, "b": 2}}, "negative for node 'a'"),
        ({"personalization": [1, 2, 3]}, "3 values"),
        ({"graph": sparse.eye_array(50_000), "method": "solve"}, "at most 10,000 nodes"),
    ],
)
def test_bad_input_names_its_cause(settings, words):
    with pytest.raises(ValueError, match=words):
        pagerank(**{"graph": [("a", "b")]} | settings)
