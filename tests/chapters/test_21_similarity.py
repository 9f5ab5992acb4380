"""What the chapter on similarity says will happen, happens."""

import numpy as np
import pytest

from ilab import Graph, data, jaccard, simrank
from ilab.labs.similarity import NodeSimilarityLab, ShinglesLab, SimrankStepsLab
from ilab.labs.similarity.examples import EXAMPLES, short
from ilab.models.jaccard import of_sets, of_strings
from ilab.models.simrank import parent_matrix


def both(example, a, b, **values):
    lab = NodeSimilarityLab(example=example, **values)
    lab.pair = a, b
    return pytest.approx(tuple(scores[lab.rows] for scores in lab.scores()), abs=5e-4)


def test_sets_and_texts():
    assert (of_sets({1, 2, 3}, {2, 3, 4, 5}), of_strings("night", "light")) == (0.4, 0.6)
    for settings, score in [
        ({"first": "listen", "second": "silent", "length": 1}, "1.00"),
        ({"first": "listen", "second": "silent"}, "0.11"),
        ({"length": 1}, "0.92"),
        ({"length": 4}, "0.50"),
        ({"first": "car", "second": "automobile"}, "0.00"),
        ({"first": "car", "second": "bus", "length": 4}, "0.00"),
    ]:
        assert ShinglesLab(**settings).draw().sentence.endswith(f"score {score}.")


def test_the_family():
    assert both("family", "A", "B") == (1, 0.8)
    assert both("family", "D", "E") == (0, 0.64)
    assert both("family", "A", "C") == (0, 0)
    assert both("family", "R", "R") == (1, 1)


def test_more_shared_parents_lower_simrank():
    assert both("three parents", "A", "B") == (1, 0.267)
    for k in (1, 2, 5):
        scores = simrank([(parent, child) for parent in range(k) for child in "ab"], 0.6)
        assert scores["a", "b"] == pytest.approx(0.6 / k)


@pytest.mark.parametrize("c", [0.3, 0.8])
def test_two_lines(c):
    for depth, pair in enumerate(["AB", "CD", "EF"], 1):
        assert both("two lines", *pair, decay=c) == (float(depth == 1), c**depth)


def test_similarity_is_not_transitive():
    for pair, scores in {"AB": (0.5, 0.4), "BC": (0.5, 0.4), "AC": (0, 0)}.items():
        assert both("half-siblings", *pair) == scores


def test_the_university_fills_in_within_the_bound(published):
    lab = SimrankStepsLab()
    given = Graph(published["simrank_university"]["inputs"]["edges"], range(5))
    assert (lab.graph.to_matrix() == given.to_matrix()).all()
    lab.step(100)
    history, limit = np.array(lab.history), simrank(lab.graph, tolerance=1e-12).matrix
    assert history[1:7, 1, 2] == pytest.approx(0.4)
    assert history[7, 1, 2] > 0.41
    assert history[2, 3, 4] == pytest.approx(0.32)
    assert history[-1][[1, 3, 0], [2, 4, 4]] == pytest.approx([0.414, 0.331, 0.034], abs=5e-4)
    assert np.argwhere(np.triu(history[-1] == 0)).tolist() == [[0, 1], [0, 3], [1, 3]]
    for k, scores in enumerate(history):
        assert -1e-12 <= (limit - scores).min() <= (limit - scores).max() <= 0.8 ** (k + 1)
    lab.set(decay=0.4)
    assert lab.history[-1][1, 2] == pytest.approx(0.2, abs=5e-4)
    assert short(lab.history[-1][0, 4]) == "<0.001"
    assert [*map(short, lab.history[-1].flat)].count("0") == 2 * 3


@pytest.mark.parametrize("first", ["neural network", "car", "the quick brown fox jumps over a dog"])
def test_the_length_of_a_shingle_does_not_resize_the_picture(first):
    pictures = [ShinglesLab(first=first, length=length).draw() for length in (1, 2, 3, 4)]
    assert len({picture.panels[0].height for picture in pictures}) == 1


def test_simrank_is_the_mean_award_of_two_surfers():
    graph, rng = EXAMPLES["university"].graph, np.random.default_rng(0)
    ladder, award = parent_matrix(graph).T.cumsum(axis=1), np.zeros(20_000)
    surfers = np.array([[1], [2]]).repeat(len(award), axis=1)
    for steps in range(1, 40):
        surfers = (rng.random((*surfers.shape, 1)) > ladder[surfers]).sum(axis=2)
        award[(surfers[0] == surfers[1]) & (award == 0)] = 0.8**steps
    assert award.mean() == pytest.approx(simrank(graph)["ProfA", "ProfB"], abs=0.01)


def test_similar_modules():
    graph = data.imports()
    overlaps, scores = jaccard(graph), simrank(graph)
    for measure in (overlaps, scores):
        assert measure.most_like("bz2", 1)[0][0] == "lzma"
        assert dict(measure.most_like("fractions", 2)).keys() == {"numbers", "decimal"}
    assert np.mean(scores.matrix > 0) > 2 * np.mean(overlaps.matrix > 0)
    assert overlaps.most_like("socket", 1)[0][0] == "ssl"
    for module, _ in scores.most_like("socket", 3):
        assert len(graph.in_neighbours(module)) < len(graph.in_neighbours("ssl"))


def test_nodes_with_no_parents():
    graph = EXAMPLES["three parents"].graph
    for scores in (jaccard(graph), simrank(graph)):
        assert (scores["P", "P"], scores["P", "Q"]) == (1, 0)
