"""What holds for every lab and diagram in the catalogue, now and later."""

import json
import re
from xml.etree import ElementTree

import pytest

from ilab import labs, practice
from ilab.compute import uncompiled
from ilab.draw import HALF, WIDE, narrow
from ilab.draw.text import as_plain
from ilab.hosts import page, widgets
from ilab.interaction import Lab
from ilab.interaction.transport import Transport
from tools.extremes import HOSTILE_TEXT, extremes

LABS = labs.catalogue()
NUMBER = re.compile(r"-?\d+\.?\d*")
FIRST_STEPS = 3

# With and without Numba, every coordinate in the picture agrees to this many pixels.
PIXELS = 0.25


def every(classes):
    return pytest.mark.parametrize("lab_class", classes.values(), ids=classes.keys())


def shown(lab):
    picture = lab.draw()
    return [panel.to_svg() for panel in picture.panels], picture.sentence, lab.finished


def without_bitmaps(text):
    return re.sub(r'href="[^"]*"', "", text)


def assert_sound(lab):
    panels, sentence, finished = shown(lab)
    assert panels
    assert sentence.strip()
    for svg in panels:
        ElementTree.fromstring(svg)
    everything = without_bitmaps(" ".join([*panels, sentence, finished]))
    assert not re.search(r"(?<![a-z])(nan|inf)(?![a-gi-uw-y])", everything), lab.values
    assert "<script" not in "".join(panels)


@every(LABS)
def test_each_control_at_each_extreme(lab_class):
    for values in extremes(lab_class):
        lab = lab_class()
        lab.step()
        lab.set(**values)  # mid-run, as a reader would
        lab.step(2)
        assert_sound(lab)
        json.dumps(lab.values)
        if lab.genre == "lab" and HOSTILE_TEXT[:8] not in str(values):
            caption = as_plain(f"{lab.draw().sentence} {lab.finished}".strip())
            assert len(caption) <= lab.longest_caption, caption


@every(LABS)
def test_reset_repeats_the_run(lab_class):
    lab, runs = lab_class(seed=3), []
    for _ in range(2):
        opening = shown(lab)
        lab.step(FIRST_STEPS)
        runs.append((opening, shown(lab)))
        lab.reset()
    assert runs[0] == runs[1]
    assert (runs[0][0] != runs[0][1]) == lab_class.runs()
    for _ in range(FIRST_STEPS):
        lab.step()
    assert shown(lab) == runs[0][1], "drawing, or the grouping of steps, has changed the run"


@every(LABS)
def test_first_steps_agree_with_and_without_numba(lab_class):
    def coordinates():
        lab = lab_class()
        lab.step(FIRST_STEPS)
        places = re.findall(r' (?:d|x|y|cx|cy)="([^"]*)"', "".join(shown(lab)[0]))
        return [float(number) for number in NUMBER.findall(" ".join(places))]

    compiled = coordinates()
    with uncompiled():
        assert coordinates() == pytest.approx(compiled, abs=PIXELS)


@every(LABS)
def test_every_button_and_grip_works_and_a_link_restores_it(lab_class):
    transport = Transport(lab_class())
    messages = [{"do": "press", "name": name} for name in lab_class.buttons]
    grips = {
        (panel, target)
        for panel, svg in enumerate(transport.frame()["panels"])
        for target in re.findall(r'data-target="([^"]*)"', svg)
    }
    listens = lab_class.drag is not Lab.drag or lab_class.tap is not Lab.tap
    assert listens or not grips
    assert bool(lab_class.instructions) or not listens
    for panel, target in sorted(grips):
        at = {"panel": panel, "target": target, "index": 0}
        messages += [
            {"do": "drag", "x": 150, "y": 120, **at},
            {"do": "drag", "x": -999, "y": 999, "first": False, **at},
            {"do": "tap", "x": 150, "y": 120, **at},
        ]

    def send(*messages):
        for message in messages:
            transport.handle(message)
            frame = transport.frame()
            assert frame["error"] == "", message
        return frame

    def parcel(what):
        return send({"do": "share", "what": what, "hide": []})["parcel"]["text"]

    send({"do": "reseed"}, {"do": "step"}, *messages, {"do": "reset"})
    assert shown(labs.restore(f"lab.html#{parcel('link')}")) == shown(transport.lab)
    ElementTree.fromstring(parcel("svg"))
    assert "settings,,,,seed,1" in parcel("csv")
    send({"do": "step"}, {"do": "restore"})
    assert shown(transport.lab) == shown(lab_class())


@every(LABS | practice.catalogue())
def test_every_control_has_a_widget_that_holds_its_value(lab_class):
    for name, control in lab_class.controls.items():
        widget = widgets.widget_for(control, control.default)
        assert widget.value == widgets.to_widget(control, control.default)
        assert f'data-control="{name}"' in page.control_html(control, control.default)
        widgets.close(widget)


@every(LABS | labs.diagrams())
def test_fits_a_page_and_a_phone(lab_class):
    lab = lab_class()
    assert_sound(lab)
    assert max(panel.width for panel in lab.draw().panels) <= WIDE
    with narrow():
        assert max(panel.width for panel in lab.draw().panels) <= HALF
    assert lab.genre == "diagram" or lab_class.__doc__
