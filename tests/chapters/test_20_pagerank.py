"""What the PageRank chapter says will happen, happens."""

import networkx as nx
import numpy as np
import pytest
from scipy.stats import spearmanr

from ilab import Graph, data, pagerank
from ilab.interaction import Pointer
from ilab.labs.pagerank import DampingLab, ImportRankLab, RankErrorLab, RankFlowLab, SurfersLab
from ilab.labs.pagerank.surfers import FRAMES_A_MOVE
from ilab.labs.pagerank.webs import WEBS
from ilab.models.pagerank import google_matrix, link_matrix, step, steps_that_suffice


def flowed(example, *links):
    lab = RankFlowLab(example=example)
    for link in links:
        lab.toggle(*link)
    lab.step(200)
    return lab


def test_three_pages_settle():
    lab = flowed("three pages")
    assert lab.history[1] == pytest.approx([1 / 3, 1 / 6, 1 / 2])
    assert lab.history[-1] == pytest.approx([0.4, 0.2, 0.4], abs=5e-4)
    assert "settled" in lab.finished


def test_a_dead_end_drains_and_a_trap_hoards():
    drained, trapped = flowed("dead end"), flowed("trap").history[-1]
    assert "The total is 0.000." in drained.draw().sentence
    assert "leaked" in drained.finished
    assert (trapped[:3].sum(), trapped[3:].sum()) == pytest.approx((0, 1), abs=5e-4)


def test_the_see_saw_swings_until_its_rhythm_is_broken():
    lab = flowed("see-saw")
    np.testing.assert_allclose(lab.history[-2:], [[2 / 3, 1 / 3, 0], [1 / 3, 2 / 3, 0]])
    assert "still changing" in lab.finished
    assert "settled" in flowed("see-saw", "BC").finished


def test_the_eleven_pages_are_the_published_ones(published):
    graph = WEBS["eleven pages"].graph
    assert graph == Graph(published["pagerank_wikipedia"]["inputs"]["edges"])
    assert (len(graph.in_neighbours("E")), graph.in_neighbours("C")) == (6, ["B"])


@pytest.mark.parametrize("seed", range(3))
def test_surfers_find_the_ranks_slowly(seed):
    crowd, alone = SurfersLab(seed, surfers=1000), SurfersLab(seed, surfers=1)
    crowd.step(1000 * FRAMES_A_MOVE)
    alone.step(3000 * FRAMES_A_MOVE)
    assert crowd.finished
    assert crowd.shares[2] / crowd.shares[4] == pytest.approx(4, abs=0.5)
    assert 0.001 < crowd.error < 0.01
    assert alone.error < 0.15


def test_the_worked_steps():
    graph = WEBS["dead end"].graph
    first = step(graph, [0.25] * 4, 0.8)
    assert first == pytest.approx([0.2, 0.2, 0.4, 0.2])
    assert step(graph, first, 0.8) == pytest.approx([0.25, 0.17, 0.33, 0.25])


def test_sliding_the_damping():
    assert DampingLab(damping=0).ranks.vector == pytest.approx(1 / 11)
    assert 0.975 < DampingLab(damping=0.99).ranks.vector[1:3].sum() < 0.98
    below, above = (DampingLab(damping=c).ranks for c in (0.45, 0.47))
    assert below["C"] < below["E"]
    assert above["C"] > above["E"]


def test_one_link_from_the_top():
    lab = DampingLab()
    before = lab.ranks
    lab.toggle("B", "K")
    assert round(lab.ranks["K"] / before["K"]) == 8
    assert lab.ranks["C"] < before["C"] / 2


@pytest.mark.parametrize(
    ("example", "guess", "steps"),
    [
        ("eleven pages", "equal ranks", 76),
        ("Python's imports", "equal ranks", 13),
        ("ring", "equal ranks", 0),
        ("ring", "all on one page", 89),
    ],
)
def test_steps_taken_against_the_bound(example, guess, steps):
    lab = RankErrorLab(example=example, first_guess=guess)
    errors = lab.errors()
    assert lab.steps_taken(errors) == steps <= steps_that_suffice(0.85, 1e-6) == 90
    assert (errors <= 2 * 0.85 ** np.arange(len(errors))).all()


@pytest.mark.parametrize("example", WEBS)
def test_the_eigenvalues_shown_are_those_of_g(example):
    values = np.linalg.eigvals(google_matrix(WEBS[example].graph, 0.7))
    second = np.sort(np.abs(values))[-2]
    assert second <= 0.7 + 1e-9
    assert f"size {second:.2f}." in RankErrorLab(example=example, damping=0.7).draw().sentence
    assert example != "eleven pages" or values.real.min() == pytest.approx(-0.7)


def test_who_imports_counts_for_more_than_how_many():
    graph, ranks = data.imports(), ImportRankLab().ranks
    assert len(graph) == 203
    assert [len(graph.in_neighbours(name)) for name in ("io", "abc")] == [53, 12]
    assert {"functools", "os", "io"} <= set(graph.in_neighbours("abc"))
    assert ranks["abc"] > ranks["io"] >= ranks.top(15)[-1][1]
    impatient = ImportRankLab(damping=0.05).ranks
    assert impatient["io"] > impatient["abc"]
    assert spearmanr(impatient.vector, graph.in_degrees()).statistic > 0.9


def test_personal_views():
    assert {"math", "decimal", "random"}.isdisjoint(dict(ImportRankLab().ranks.top(15)))
    lab = ImportRankLab(home=" Statistics")
    assert {"math", "decimal", "random"} <= dict(lab.ranks.top(15)).keys()
    click = Pointer("module", data.imports().index("sys"), 0, 0)
    lab.tap(click)
    assert lab.ranks["sys"] == pytest.approx(1)
    lab.tap(click)
    assert lab.favourite is None
    assert "no module “numpy”" in ImportRankLab(home="numpy").draw().sentence


def test_an_unrepaired_dangling_page():
    web, p = [("A", "B")], [0.5, 0.5]
    for k in range(1, 9):
        p = step(web, p, 0.8, repair=False)
        assert np.abs(p - [0.1, 0.18]).sum() <= 2 * 0.8**k
    assert p == pytest.approx([0.1, 0.18])
    assert p / p.sum() == pytest.approx(pagerank(web, 0.8).vector)
    assert p / p.sum() == pytest.approx([0.357, 0.643], abs=5e-4)
    values, vectors = np.linalg.eig(0.8 * link_matrix(web, repair=False) + 0.1)
    top = vectors[:, values.argmax()]
    assert (values.max(), *top / top.sum()) == pytest.approx((0.4, 0.25, 0.75))


def test_a_link_farm_pays_unless_jumps_avoid_it():
    web = nx.union(nx.star_graph(1000), nx.cycle_graph("abc"))
    gain = pagerank(web)[0] * len(web)
    assert gain == pytest.approx((1 + 0.85 * 1000) / 1.85) == 460
    assert pagerank(web, personalization={"a": 1})[0] == 0


def test_a_ring_ties_and_an_unlinked_page_has_the_least():
    assert pagerank(WEBS["ring"].graph).vector == pytest.approx(1 / 6)
    assert pagerank([(k, 1 + k % 99) for k in range(100)])[0] == pytest.approx(0.0015)
