"""Whatever a reader does, a lab keeps to its room, and so the page does not move."""

import re

import pytest

from ilab import labs
from ilab.draw import narrow
from ilab.draw.text import as_plain
from ilab.labs.similarity import shingles
from tools.extremes import extremes
from tools.wander import wander

LABS = labs.catalogue()
STRIDES = (0, 1, 1, 1, 2, 5, 10, 30, 50, 200, 500)  # to the end of nearly every run that has one
DEEP = "sin(cos(tanh(sin(cos(sin(cos(sin(cos(x*y)))))+x))))"
BROAD = "a XOR b XOR c XOR d; y2 = a AND b OR c AND d OR a AND c OR b AND d OR a AND d OR b AND c"
PANGRAM = "the quick brown fox jumps over a lazy do"

every_lab = pytest.mark.parametrize("lab_class", LABS.values(), ids=LABS.keys())


def sizes(lab):
    """The size of each panel with its key, in a page and on a phone."""
    with narrow():
        slim = lab.draw().panels
    svgs = (panel.to_svg() for panel in (*lab.draw().panels, *slim))
    return [re.search('viewBox="(.*?)"', svg)[1] for svg in svgs]


def assert_caption_fits(lab):
    caption = as_plain(f"{lab.draw().sentence} {lab.finished}".strip())
    assert len(caption) <= lab.longest_caption, caption


@every_lab
def test_no_caption_outgrows_its_room(lab_class):
    lab = lab_class()
    for stride in STRIDES if lab.runs() else [0]:
        lab.step(stride)
        assert_caption_fits(lab)


@every_lab
def test_no_setting_or_gesture_changes_the_size_of_a_panel(lab_class):
    lab = lab_class()
    opening = sizes(lab)
    for values in extremes(lab_class):
        assert sizes(lab_class(**values)) == opening, values
    for move in wander(lab, 16):
        assert sizes(lab) == opening, move
        assert_caption_fits(lab)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("expression", {"formula": DEEP}),
        ("expression", {"formula": "a*b + c*d + w1*g"}),
        ("expression", {"formula": "+".join(f"x{k}" for k in range(30))}),
        ("gate-circuit", {"formula": f"parity = {BROAD}"}),
        ("gate-circuit", {"formula": "a"}),
        ("shingles", {"first": PANGRAM, "second": PANGRAM.upper(), "length": 4}),
    ],
)
def test_nor_does_a_long_entry(name, values):
    lab = LABS[name]()
    opening = sizes(lab)
    lab.set(**values)
    assert lab.draw().tone == "plain"
    for _ in range(25):
        assert sizes(lab) == opening
        lab.step(int(lab.runs()))


def test_a_long_graph_always_shows_the_operation_in_hand():
    lab = LABS["expression"](formula=DEEP)
    for node in [*lab.operations, *reversed(lab.operations)]:
        lab.step()
        graph = lab.draw().panels[0]
        assert graph.unseen
        assert all(0 < side < 730 for side in graph.places[node])
        assert node not in graph.unseen


@pytest.mark.parametrize("phone", [False, True])
def test_a_long_array_shows_the_traced_row_and_counts_the_rest(phone):
    lab = LABS["graph-forms"](example="complete")
    for _ in range(2):
        lab.press("add_node")
    lab.joined[:] = True
    lab.reset()
    for name in lab.names:
        lab.traced = name
        with narrow(phone):
            svg = lab.draw().panels[-1].to_svg()
        hidden = sum(map(int, re.findall(r">(\d+) more<", svg)))
        assert len(re.findall(r">\d+<", svg)) + hidden == 5 * 49 + 8
        assert svg.count('stroke-width="1.8"') == 5 * 7 + 2


def test_every_shingle_of_the_longest_texts_is_inside_its_box():
    for shared in range(0, 41, 4):
        second = PANGRAM[:shared] + PANGRAM[shared:].upper()
        for length in range(1, 5):
            lab = LABS["shingles"](first=PANGRAM, second=second, length=length)
            scale, lines = lab._packing()
            assert scale * shingles.LINE * lines.sum() <= shingles.ROOM
