import re
from itertools import pairwise
from pathlib import Path

import pytest

from ilab.draw import Picture, Sheet
from ilab.draw.text import as_html
from ilab.interaction import Choice, Lab, Slider, Text, transport
from ilab.interaction.steadying import Steadier
from ilab.interaction.transport import Transport


class Counter(Lab):
    """Counts in strides."""

    stride = Slider(1, 5, default=2)
    origin = Choice(0, 100, restarts=True)
    title = Text("count")

    def start(self, rng):
        self.total, self.luck = self.origin, rng.random()

    def advance(self):
        self.total += self.stride
        if self.total == 104:
            raise ZeroDivisionError("unlucky")
        if self.total == 40:
            self.finish("Forty.")

    def draw(self):
        return Picture(Sheet(self.title), sentence=f"{self.title} {self.total}")


def test_a_rate_acts_mid_run_and_a_structural_control_restarts():
    lab = Counter()
    lab.step(2)
    lab.stride = 5
    lab.step()
    assert (lab.total, lab.steps) == (9, 3)
    lab.set(origin=100)
    assert (lab.total, lab.steps, lab.stride) == (100, 0, 5)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"stride": 6}, "at least 1 and at most 5"),
        ({"stride": 2.5}, "whole number"),
        ({"stride": float("nan")}, "finite"),
        ({"origin": 7}, "one of 0, 100"),
        ({"strid": 3}, "one of 'stride'"),
        ({"title": "x" * 30_000}, "limit is 20,000"),
    ],
)
def test_a_bad_value_is_named_and_moves_nothing(values, cause):
    lab = Counter()
    with pytest.raises(ValueError, match=cause):
        lab.set(**{"title": "new"} | values)
    assert lab.values == Counter().values


def test_only_a_new_seed_changes_the_luck():
    player = Transport(Counter())
    luck = player.lab.luck
    player.handle({"do": "reset"})
    assert player.lab.luck == luck
    player.handle({"do": "reseed"})
    assert player.lab.luck != luck


def test_play_keeps_pace_with_the_clock_and_ends_with_the_run(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(transport.time, "perf_counter", lambda: now[0])
    player = Transport(Counter())
    player.handle({"do": "play"})
    for _ in range(8):
        now[0] += 0.125
        player.tick()
    assert player.lab.steps == 1 + Counter.pace
    player.handle({"do": "speed", "value": "Top"})
    now[0] += 0.01
    assert player.tick()
    assert not player.playing
    assert player.frame()["sentence"] == "count 40 <strong>Forty.</strong>"


def test_an_exception_stops_the_run_and_shows_in_the_lab():
    player = Transport(Counter(origin=100, stride=4))
    player.handle({"do": "play"})
    assert player.tick()
    frame = player.frame()
    assert (frame["playing"], frame["error"]) == (False, "ZeroDivisionError: unlucky")


def test_only_declared_buttons_can_be_pressed():
    player = Transport(Counter())
    player.handle({"do": "press", "name": "advance"})
    assert "A button must be" in player.frame()["error"]


def test_a_readers_text_stays_text():
    lab = Counter(title='"><img src=x onerror=alert(1)>')
    frame = Transport(lab).frame()
    assert "<img" not in "".join([lab.html(), frame["sentence"], *frame["panels"]])


def test_the_lab_in_the_authoring_guide_works():
    guide = (Path(__file__).parents[1] / "docs/authoring.md").read_text("utf-8")
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", guide)[1], names)
    assert f"{0.9**20:.3f} is left" in names["DecayLab"]().html()


def test_prose_stays_up_long_enough_to_read_unless_the_reader_acts(monkeypatch):
    class Writer(Lab):
        pace = 64

        def advance(self):
            pass

        def draw(self):
            page, chart = Sheet(f"{self.steps}"), Sheet(f"{self.steps}")
            page.restless = True
            return Picture(page, chart, sentence="")

    now = [0.0]
    monkeypatch.setattr(transport.time, "perf_counter", lambda: now[0])
    player, shown = Transport(Writer()), []
    player.handle({"do": "play"})
    for _ in range(32):
        now[0] += 1 / 32
        player.tick()
        shown.append(player.frame()["panels"])
    assert [len(set(panel)) for panel in zip(*shown, strict=True)] == [4, 32]
    for message in {"do": "speed", "value": "4×"}, {"do": "step"}:
        player.handle(message)
        page, chart = player.frame()["panels"]
        assert page == chart


def test_a_caption_does_not_break_between_a_number_and_its_name_or_unit():
    sentence = "At t = 3 ms, 2 msgs say w_{1} = −7. In 5 ms, <b> = 1 and a = b."
    said = transport.caption(Counter(), Picture(sentence=sentence))
    kept = re.findall('<span class="ilab-whole">(.*?)</span>', said)
    assert kept == ["t = 3 ms", "w<sub>1</sub> = −7.", "5 ms", "&lt;b&gt; = 1"]
    assert re.sub("</?span.*?>", "", said) == as_html(sentence)


@pytest.mark.parametrize(
    ("shade", "redraws"),
    [
        (lambda k: k / 16 - 1, [32]),
        (lambda k: 0.03 * (-1) ** k, [32]),
        (lambda k: k % 2, range(3, 8)),
    ],
    ids=["fading", "trembling", "flashing"],
)
def test_a_field_is_held_only_if_it_would_flash(shade, redraws):
    steadier, shown = Steadier(), []
    for k in range(32):
        sheet = Sheet(f"frame {k}")
        sheet.field([[shade(k)]])
        svg = steadier.show(sheet, now=k / 32)
        shown.append(svg if redraws == [32] else re.search('href="(.*?)"', svg)[1])
    assert 1 + sum(a != b for a, b in pairwise(shown)) in redraws
