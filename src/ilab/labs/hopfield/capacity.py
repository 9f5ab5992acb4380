"""Recall of random patterns as the network fills up."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Slider
from ilab.models.hopfield import RULES
from ilab.models.hopfield_capacity import retrieval_curve, trial

LOADS = np.arange(1, 19) / 50
ROUNDS = 20
RECALLED = 0.9


class MemoryCapacityLab(Lab):
    """Store more and more random patterns, and test whether they come back."""

    pace = 30
    still_steps = ROUNDS * len(LOADS) // 2
    random = True

    units = Choice(50, 100, 200, 400, default=200, label="Units n", restarts=True)
    rule = Choice(*RULES, restarts=True)
    noise = Slider(0, 40, default=0, label="Damage", unit="%", restarts=True)

    def start(self, rng: Generator) -> None:
        self.rng = rng
        self.overlaps: list[list[float]] = [[] for _ in LOADS]

    def advance(self) -> None:
        k = self.steps % len(LOADS)
        (found,) = trial(
            self.rng, self.units, LOADS[k], rule=self.rule, noise=self.noise / 100, cues=1
        )
        self.overlaps[k].append(found)
        if self.steps + 1 == ROUNDS * len(LOADS):
            self.finish(f"Every load has had {ROUNDS} trials.")

    def draw(self) -> Picture:
        tried = [np.array(found) for found in self.overlaps if found]
        loads, (theory, expected) = LOADS[: len(tried)], retrieval_curve()
        across = Axis(0, 0.38, "load N / n, patterns for each unit")
        floor = -0.1 - self.noise / 100  # a damaged cue can end nearer to the negative
        overlap = Axis(floor, 1.05, "overlap with the pattern")
        ends = Plot("Where recall ends", across, overlap, height=300)
        every = np.repeat(loads, [*map(len, tried)]), [m for found in tried for m in found]
        ends.points(*every, "blue", size=2.5, opacity=0.55, label="trial")
        ends.line(loads, [found.mean() for found in tried], "blue", label="mean")
        cliff = [*theory[::40], theory[-1], theory[-1]], [*expected[::40], expected[-1], floor]
        ends.line(*cliff, "orange", dash="dashed", label="theory for Hebb's rule")

        up = Axis(0, 1.12, f"share with overlap ≥ {RECALLED}")
        success = Plot("How often it succeeds", across, up, height=300)
        shares = [np.mean(found >= RECALLED) for found in tried]
        success.bars(loads, shares, thickness=0.015, opacity=0.6, label="recalled")
        success.moment(theory[-1], number(theory[-1]), "orange")
        return Picture(ends, success, sentence=self._sentence(np.array(shares)))

    def _sentence(self, shares: Vector) -> str:
        if not self.steps:
            return "Each step stores fresh patterns at one load, and tries to recall one of them."
        failing, trials = LOADS[np.flatnonzero(shares < 0.5)], plural(self.steps, "trial")
        if not len(failing):
            return f"After {trials}, recall succeeds at least half of the time at every load tried."
        return (
            f"After {trials}, recall first fails more often than not at a load of "
            f"{number(failing[0])}, which is {plural(round(failing[0] * self.units), 'pattern')}."
        )
