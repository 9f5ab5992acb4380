"""Pavlov's dog as a Rescorla–Wagner unit."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ilab.draw import Axis, Picture, Plot, Sheet, number
from ilab.interaction import Choice, Lab, Slider, button
from ilab.models.conditioning import trial

CUES = {"bell": ("blue", "solid"), "light": ("orange", "dashed")}
PHASE = 15
MOST_TRIALS = 200


class Trial(NamedTuple):
    bell: int
    light: int
    food: int

    @property
    def words(self) -> str:
        cues = "both" if self.bell and self.light else "bell" if self.bell else "light"
        return f"{cues}, {'food' if self.food else 'no food'}"


BELL, LIGHT, BOTH, LET_DOWN = Trial(1, 0, 1), Trial(0, 1, 1), Trial(1, 1, 1), Trial(1, 0, 0)
EXPERIMENTS = {
    "learn, then unlearn": (BELL, LET_DOWN),
    "both from the start": (BOTH, BOTH),
    "bell first, then both": (BELL, BOTH),
    "each alone, then both": (BELL, LIGHT, BOTH),
}


class PavlovLab(Lab):
    """Teach a dog what a bell and a light mean. Play an experiment, or run trials of your own."""

    pace = 3
    still_steps = 22

    learning_rate = Slider(0.05, 1.0, default=0.25, step=0.05, label="Learning rate η")
    experiment = Choice(*EXPERIMENTS, restarts=True)

    def start(self, rng: Generator) -> None:
        self.plan = [kind for kind in EXPERIMENTS[self.experiment] for _ in range(PHASE)]
        self.strengths = [np.zeros(2)]
        self.trials: list[Trial] = []

    def advance(self) -> None:
        self._run(self.plan[self.steps])
        if self.steps + 1 == len(self.plan):
            self.finish("The experiment is over, but the buttons add more trials.")

    @button("Bell, food")
    def bell_and_food(self) -> None:
        self._run(BELL)

    @button("Light, food")
    def light_and_food(self) -> None:
        self._run(LIGHT)

    @button("Bell, no food")
    def bell_alone(self) -> None:
        self._run(LET_DOWN)

    @button("Both, no food")
    def both_alone(self) -> None:
        self._run(Trial(1, 1, 0))

    def _run(self, kind: Trial) -> None:
        after = trial(self.strengths[-1], np.array(kind[:2]), kind.food, self.learning_rate)
        self.strengths = [*self.strengths[-MOST_TRIALS:], after]
        self.trials = [*self.trials, kind][-MOST_TRIALS:]

    def draw(self) -> Picture:
        if not self.trials:
            sentence = "So far the bell and the light mean nothing: both weights are 0."
            return Picture(self._dog(Trial(0, 0, 0), 0), self._chart(), sentence=sentence)
        last = self.trials[-1]
        expected = float(self.strengths[-2] @ last[:2])
        bell, light = (number(w, 2) for w in self.strengths[-1])
        return Picture(
            self._dog(last, expected),
            self._chart(),
            sentence=f"{last.words.capitalize()}. The dog expected {number(expected, 2)} and got "
            f"{last.food}, a surprise of {number(last.food - expected, 2)}. The bell now weighs "
            f"{bell} and the light {light}.",
        )

    def _dog(self, last: Trial, expected: float) -> Sheet:
        sheet = Sheet("The latest trial, before learning from it", height=246)
        head = sheet.node((196, 96), colour="gold", radius=42, tint=0.2)
        before = self.strengths[-2:][0]
        for row, (cue, (colour, _)) in enumerate(CUES.items()):
            on, w = last[row], before[row]
            source = sheet.box(
                (36, 44 + 104 * row), (56, 34), cue, colour if on else "grey", tint=on or 0.05
            )
            reach = head._replace(radius=58)
            sheet.link(
                source, reach, number(w, 2), colour, width=1 + 3 * min(abs(w), 1.5), along=0.45
            )
        for side in (-1, 1):
            x, y = np.array([[24, 47, 58, 50, 38], [58, 62, 104, 124, 96]])
            sheet.polygon(196 + side * x, y, "gold", opacity=0.85, smooth=True)
            sheet.points(196 + side * 15, 84, "ink", size=4.5)
            sheet.line(
                196 + side * np.array([0, 7, 17]), [109, 118, 114], "ink", width=1.5, smooth=True
            )
        drool = 34 * min(max(expected, 0), 1.5)
        sheet.polygon(
            [190, 202, 203, 196, 189],
            119 + drool * np.array([0, 0, 0.75, 1, 0.75]),
            "red",
            opacity=0.75,
            smooth=True,
        )
        sheet.ellipse((196, 104), (8, 6), "ink", opacity=1)
        if last.food:
            sheet.points([301, 312, 323, 306, 318], [131, 131, 131, 123, 123], "gold", size=6.5)
        sheet.polygon(
            [290, 334, 342, 282], [134, 134, 156, 156], "grey", opacity=0.5, stroke="muted"
        )
        sheet.text((312, 170), "food" if last.food else "no food", "muted")
        for y, name, amount in [(204, "expected", expected), (228, "got", last.food)]:
            sheet.text((108, y), name, anchor="end")
            sheet.line([122, 222], y, "grid", width=12)
            sheet.line(
                [122, 122 + 100 * min(max(amount, 0), 2)], y, "green", width=12 * (amount > 0.005)
            )
            sheet.text(
                (238 + 100 * min(max(amount - 1, 0), 0.9), y), number(amount, 2), anchor="start"
            )
        return sheet

    def _chart(self) -> Plot:
        history = np.array(self.strengths)
        trials = Axis(0, max(len(self.plan), len(self.trials)), "trial", whole=True)
        low, top = min(0, history.min()) - 0.1, max(1.05, history.max())
        weights = Axis(low, top + 0.17 * (top - low), "weight")  # with room to name the phases
        plot = Plot("How much food each cue promises", trials, weights, height=252)
        script = self.trials + self.plan[self.steps :]
        starts = [t for t, kind in enumerate(script) if not t or kind != script[t - 1]]
        for first, end in zip(starts, [*starts[1:], len(script)], strict=True):
            end_shown = min(end, trials.high)
            if script[first].food:
                plot.band([first, end], weights.low, weights.high, "green", opacity=0.08)
            if end_shown - first > 0.28 * trials.high:
                plot.moment(first, dash="dotted")
                plot.text(
                    ((first + end_shown) / 2, weights.high),
                    script[first].words,
                    "muted",
                    offset=(0, 10),
                )
        for column, (cue, (colour, dash)) in zip(history.T, CUES.items(), strict=True):
            plot.line(np.arange(len(column)), column, colour, width=2.5, dash=dash, label=cue)
            plot.points(len(column) - 1, column[-1], colour)
        return plot
