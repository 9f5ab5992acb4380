"""A lab opens on a twin that has run ahead, and is itself none the worse for it."""

import gc
import inspect
import json
import re
from contextvars import ContextVar
from functools import cache
from types import SimpleNamespace

import pytest

from ilab import labs
from ilab.compute import kernels
from ilab.hosts import worker
from ilab.hosts.snapshot import snapshot
from ilab.interaction import Pointer, links
from ilab.interaction.preview import Preview
from ilab.interaction.transport import Transport
from ilab.labs.perceptron import PerceptronLab

PREVIEWED = {name: lab for name, lab in labs.catalogue().items() if lab.still_steps}
POINT = {"panel": 0, "target": "point", "index": 0, "x": 150, "y": 120}


def opened(lab, seconds=float("inf")):
    transport = Transport(lab)
    transport.begin_preview()
    transport.rehearse(seconds)
    return transport


def grips(picture):
    pattern = r'data-target="([^"]*)"(?: data-index="(\d+)")?'
    panels = enumerate(picture.panels)
    return {(i, grip) for i, panel in panels for grip in re.findall(pattern, panel.to_svg())}


def test_the_preview_is_marked_and_leaves_the_lab_at_its_start():
    lab, ahead = PerceptronLab(seed=2, dataset="xor"), PerceptronLab(seed=2, dataset="xor")
    ahead.step(ahead.still_steps)
    transport = opened(lab)
    transport.handle({"do": "fit", "narrow": False})
    frame = transport.frame()
    assert frame["sentence"] == Transport(ahead).frame()["sentence"]
    assert frame["marker"].startswith("Preview")
    assert (frame["steps"], lab.steps, lab.journal.events) == (0, 0, [])
    for still in lab.html(), snapshot(transport.shown)["text/html"]:
        assert ">Preview of a run.</p>" in still


@pytest.mark.parametrize("seconds", [0, float("inf")], ids=["unfinished", "shown"])
@pytest.mark.parametrize(
    "message",
    [
        {"do": "step"},
        {"do": "restore"},
        {"do": "set", "name": "learning_rate", "value": 2},
        {"do": "tap", **POINT},
        {"do": "share", "what": "svg", "hide": []},
    ],
    ids=lambda message: message["do"],
)
def test_the_first_action_does_what_it_would_have_done_without_a_preview(message, seconds):
    frames = []
    for transport in opened(PerceptronLab(), seconds), Transport(PerceptronLab()):
        transport.frame()
        transport.handle(message)
        transport.rehearse(1)
        frames.append(transport.frame())
    assert frames[0] == frames[1]
    assert frames[0]["error"] == ""


def test_a_lab_that_has_run_or_been_edited_opens_as_it_is():
    run, edited = PerceptronLab(), PerceptronLab()
    run.step()
    edited.touch("tap", Pointer("point", 0, 0, 0))
    for lab in run, edited:
        assert opened(lab).shown is lab
        assert "Preview" not in lab.html()


def test_a_run_that_fails_has_no_preview(monkeypatch):
    monkeypatch.setattr(PerceptronLab, "advance", lambda self: 1 / 0)
    frame = opened(PerceptronLab()).frame()
    assert (frame["previewing"], frame["error"]) == (False, "")


@pytest.fixture(scope="module")
def caches():
    found = (thing for thing in gc.get_objects() if type(thing) is type(cache(id)))
    return [f for f in found if f.__module__.startswith(("ilab.labs", "ilab.models"))]


@pytest.mark.parametrize("lab_class", PREVIEWED.values(), ids=PREVIEWED.keys())
def test_a_preview_compiles_nothing_caches_no_kernel_and_has_only_real_grips(
    lab_class, caches, monkeypatch
):
    for function in caches:
        function.cache_clear()
    cached = {getattr(function.__wrapped__, "__code__", None) for function in caches}
    lab, compiling = lab_class(), ContextVar("compiling", default=True)
    at_start = grips(lab.draw())

    def asked_by_a_kernel():
        frame = inspect.currentframe()
        while frame := frame.f_back:
            assert frame.f_code not in cached
        assert not compiling.get()

    spy = SimpleNamespace(get=asked_by_a_kernel, set=compiling.set, reset=compiling.reset)
    monkeypatch.setattr(kernels, "_compiling", spy)
    lab.still_steps = min(lab.still_steps, 40)
    preview = Preview(lab)
    preview.rehearse()
    assert grips(preview.draw()) <= at_start


def test_a_page_finishes_a_slow_preview_tick_by_tick(monkeypatch):
    monkeypatch.setattr(worker, "SECONDS_TO_REHEARSE", 0)
    monkeypatch.setattr(worker, "SECONDS_A_TICK", 0)
    lab = PerceptronLab(dataset="xor")
    opening = {"do": "open", "lab": "ilab.labs.perceptron:PerceptronLab", "seed": 0, "values": {}}
    opening |= {"preview": True, "link": f"#{links.write(lab)}"}

    def answer(message):
        return json.loads(worker.answer(json.dumps([0, [message]])))

    first, *waits, last = map(answer, [opening, *[{"do": "tick"}] * (lab.still_steps - 1)])
    assert (first["rehearsing"], first["still"]) == (True, False)
    assert set(waits) == {None}
    assert (last["rehearsing"], last["still"], last["steps"]) == (False, False, 0)
    lab.step(lab.still_steps)
    assert last["panels"] == Transport(lab).frame()["panels"]
