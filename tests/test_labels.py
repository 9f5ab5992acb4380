"""Labels keep off the marks and off one another, and discs and regions do not overlap."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from ilab.draw import Axis, Plot, Sheet, layout
from ilab.draw.labels import half_size

SEEDS = pytest.mark.parametrize("seed", range(10))


def boxes(panel):
    """The box round each haloed word, read back from the SVG."""
    found = {}
    for text in ElementTree.fromstring(panel.to_svg()).findall(".//{*}text[@stroke]"):
        size = float(text.get("font-size", 12))
        centre = np.array([float(text.get("x")), float(text.get("y")) - 0.35 * size])
        half = np.subtract(half_size(text.text, size), 0.1)  # the SVG is rounded
        found[text.text] = Bbox([centre - half, centre + half])
    return found


@SEEDS
def test_a_label_takes_the_first_place_that_no_line_crosses(seed):
    rng, sheet = np.random.default_rng(seed), Sheet(height=300)
    corners, places = rng.uniform(0, 300, (12, 2)), rng.uniform(40, 260, (30, 2))
    sheet.label(places, "a word")  # before the line, which it must still avoid
    sheet.line(*corners.T, width=0.01)
    half = np.array(half_size("a word", 12))
    crossed = [Path(corners).intersects_bbox(Bbox([p - half, p + half]), False) for p in places]
    chosen = boxes(sheet)["a word"].get_points().mean(axis=0)
    assert chosen == pytest.approx(places[crossed.index(False)], abs=0.1)


@SEEDS
def test_names_in_a_crowd_cover_no_point_and_no_other_name(seed):
    places, sheet = np.random.default_rng(seed).normal(150, 45, (40, 2)), Sheet(height=300)
    sheet.points(*places.T)
    for k, place in enumerate(places):
        sheet.name(place, f"name {k}", optional=True)
    named = boxes(sheet).values()
    assert len(named) >= 15
    assert not any(box.count_contains(places) for box in named)
    assert not any(a.fully_overlaps(b) for a, b in combinations(named, 2))
    assert sheet.to_svg() == sheet.to_svg()


def test_a_rule_is_named_at_its_right_end_unless_a_curve_is_there():
    def place(crowded):
        plot = Plot("", Axis(0, 1), Axis(-1, 1))
        plot.level(0, "goal")
        plot.curve(lambda x: np.where(crowded & (x > 0.5), np.sin(99 * x), -0.9))
        assert "goal" in plot.description()
        return plot.from_pixels(*boxes(plot)["goal"].p0)[0]

    assert place(crowded=False) > 0.8
    assert place(crowded=True) < 0.4


def test_a_rule_beyond_the_axes_has_no_name():
    plot = Plot("", Axis(0, 1), Axis(0, 1))
    plot.level(2, "goal")
    assert boxes(plot) == {}


@SEEDS
def test_discs_that_are_dropped_on_one_another_part(seed):
    places = np.random.default_rng(seed).uniform(32, 230, (8, 2))
    places[1:3] = places[0]
    parted = layout.parted(places, np.full(8, 20.0), np.array([360, 260]))
    assert pdist(parted).min() >= 39
    assert (parted >= 20).all()
    assert (parted <= [340, 240]).all()
    assert (layout.parted(parted, np.full(8, 20.0), np.array([360, 260])) == parted).all()


@SEEDS
def test_territories_are_the_cells_of_the_nearest_centres(seed):
    rng = np.random.default_rng(seed)
    centres, probes = rng.uniform(-0.3, 1.3, (6, 2)), rng.uniform(0, 1, (300, 2))
    plot = Plot("", Axis(0, 1), Axis(0, 1))
    regions = plot.territories(lambda X: X @ centres.T - (centres**2).sum(axis=1) / 2)
    nearest = KDTree(centres).query(probes)[1]
    for k, region in enumerate(regions):
        assert (Path(region).contains_points(probes) == (nearest == k)).all()
