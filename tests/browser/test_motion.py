"""Nothing moves unless the reader asks, and what they ask for does not flash."""

from functools import partial
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image

from ilab.draw import Picture, Sheet
from ilab.interaction import Lab
from ilab.interaction.transport import Transport
from tools.browser import still_page, wake
from tools.stage import LABS

# WCAG 2.2, 2.3.1: at most three flashes a second, or else over at most a quarter of this window.
MOST_SWINGS = 6
LARGEST_AREA = 341 * 256 / 4
SCALE = 1 / 4
FRAME = '<div class="ilab-view" style="height:1000px"><div class="ilab-panels">{}</div></div>'
# A slower lab cannot change often enough.
FAST = {name: lab for name, lab in LABS.items() if lab.runs() and lab.pace > MOST_SWINGS}

STYLED_TO_MOVE = """() => [...document.querySelectorAll("*:not(svg *)")].flatMap((element) =>
    [null, "::before", "::after"]
        .map((pseudo) => getComputedStyle(element, pseudo))
        .filter((style) => /[1-9]/.test(style.transitionDuration) ||
                           style.animationName !== "none" || style.scrollBehavior !== "auto")
        .map(() => element.cloneNode().outerHTML))"""


@pytest.mark.xdist_group("book")
@pytest.mark.parametrize("name", ["book/welcome.html", "nbs/04-perceptron.html"])
def test_with_reduced_motion_nothing_slides_or_plays(page, address, name):
    page.emulate_media(reduced_motion="reduce")
    page.goto(address + name)
    root = wake(page.locator('[data-ilab-lab="perceptron"]'))
    for width in 1300, 360:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(STYLED_TO_MOVE) == []
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("link", name="Glossary").first.wait_for()
    assert page.evaluate("document.getAnimations().length") == 0
    assert root.get_attribute("data-playing") == "false"
    assert root.get_attribute("data-steps") == "0"


@pytest.fixture(scope="module")
def camera(browser):
    with browser.new_context(device_scale_factor=SCALE, viewport={"width": 800, "height": 8}) as c:
        yield c.new_page()


def film(camera, lab, speed=1):
    """The relative luminance of each pixel, in each frame of the first second of play."""
    stride = int(speed * lab.pace / 30) | 1  # odd, or a swing at every step would be missed
    player, frames = Transport(lab), []
    player.playing = True
    for number in range(int(speed * lab.pace / stride) + 1):
        clock = SimpleNamespace(perf_counter=partial(float, number * stride / (speed * lab.pace)))
        with patch("ilab.interaction.transport.time", clock):
            frames.append(FRAME.format("".join(player.frame()["panels"])))
        if lab.finished:
            break
        lab.step(stride)
    camera.set_content(still_page("".join(frames)))
    colours = np.asarray(Image.open(BytesIO(camera.screenshot(full_page=True))).convert("RGB"))
    linear = (np.arange(256, dtype=np.float32) / 255) ** 2.2
    return np.stack(np.split(linear[colours] @ [0.2126, 0.7152, 0.0722], len(frames)))


def flashing_area(frames):
    """The CSS pixels that swing too often, by a tenth of full brightness, from below 0.8."""
    swings, heading = np.zeros((2, *frames[0].shape))
    turn = frames[0]  # the brightness at the far end of the last swing
    for frame in frames[1:]:
        way = np.sign(frame - turn)
        swung = (way != heading) & (abs(frame - turn) >= 0.1) & (np.minimum(frame, turn) < 0.8)
        swings += swung
        heading = np.where(swung, way, heading)
        turn = np.where(way == heading, frame, turn)
    return (swings > MOST_SWINGS).sum() / SCALE**2


@pytest.mark.xdist_group("flashes")
@pytest.mark.parametrize("name", FAST)
def test_no_lab_flashes(camera, name):
    assert flashing_area(film(camera, FAST[name]())) <= LARGEST_AREA


@pytest.mark.xdist_group("flashes")
@pytest.mark.parametrize(
    ("name", "values", "speed"),
    [
        ("unfolding", {}, 4),
        ("unfolding", {"rows": 14, "columns": 30}, 4),
        ("colour-map", {}, 4),
        ("data-map", {"dataset": "penguins, unscaled"}, 4),
        ("playground", {"learning_rate": 10}, 4),
        ("playground", {"dataset": "plane", "learning_rate": 6, "train_share": 10}, 50),
        ("dying-relu", {"activation": "prelu"}, 4),
        ("descent-and-newton", {"judged": "descent"}, 1),
        ("rewriting", {"rule": "double each a"}, 1),
        ("embedding", {"corpus": "this book"}, 4),
        ("backpropagation", {}, 100),
    ],
)
def test_a_wild_run_does_not_flash(camera, name, values, speed):
    assert flashing_area(film(camera, LABS[name](**values), speed)) <= LARGEST_AREA


@pytest.mark.xdist_group("flashes")
@pytest.mark.parametrize("name", [name for name, lab in LABS.items() if lab.runs()])
def test_no_lab_flashes_at_sixteen_times_its_pace(camera, name):
    assert flashing_area(film(camera, LABS[name](), speed=16)) <= LARGEST_AREA


@pytest.mark.xdist_group("flashes")
def test_a_strobe_would_be_caught(camera):
    class Strobe(Lab):
        pace = 8

        def draw(self):
            sheet = Sheet()
            sheet.box((180, 120), (160, 160), colour="ink", tint=self.steps % 2)
            return Picture(sheet, sentence="")

    assert flashing_area(film(camera, Strobe())) > LARGEST_AREA
