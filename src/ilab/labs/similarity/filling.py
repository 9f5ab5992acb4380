"""The SimRank matrix, step by step."""

import numpy as np
from numpy.random import Generator

from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Slider
from ilab.labs.similarity.examples import EXAMPLES, ScoresEditor
from ilab.models import simrank

SETTLED = 1e-5


class SimrankStepsLab(ScoresEditor):
    """Start from the identity matrix, and watch similarity spread down the edges."""

    pace = 1.5
    still_steps = 5

    decay = Slider(0.05, 0.95, default=0.8, step=0.01, label="Decay c")
    example = Choice(*EXAMPLES, default="university", label="Graph", rearranges=True)

    def start(self, rng: Generator) -> None:
        self.history = [np.eye(len(self.graph))]

    def advance(self) -> None:
        before = self.history[-1]
        self.history.append(simrank.step(self.graph, before, self.decay, method="matrix"))
        if np.abs(self.history[-1] - before).max() < SETTLED:
            self.finish("The scores have settled.")

    def changed(self, name: str) -> None:
        if name == "decay":  # show the same step as it would have been with this decay
            steps = self.steps
            self.reset()
            self.step(steps)

    def draw(self) -> Picture:
        scores, (a, b) = self.history[-1], self.pair
        matrix = self.scores_panel(f"S after {plural(self.steps, 'step')}", scores, "purple")
        fresh = np.argwhere((scores > 0) & (self.history[-2:][0] == 0))
        matrix.points(fresh[:, 1] + 0.38, fresh[:, 0] - 0.3, "orange", label="new in this step")

        steps, up = Axis.growing(self.steps, "step k"), Axis(0, 1.02, "score")
        plot = Plot("Scores only rise", steps, up, width=WIDE, height=210)
        at, history = np.arange(len(self.history)), np.array(self.history)
        chosen = history[:, *self.rows]
        ceiling = np.minimum.accumulate(np.minimum(chosen + self.decay ** (at + 1), 1))
        plot.band(at, chosen, ceiling, "purple", label="where its limit must lie")
        for i, j in zip(*np.triu_indices(len(scores), 1), strict=True):
            plot.line(at, history[:, i, j], "grey", width=1, label="other pairs")
        plot.line(at, chosen, "purple", width=2.5, label="the chosen pair")
        plot.points(self.steps, chosen[-1], "purple")
        sentence = f"Step {self.steps}: s({a}, {b}) = {number(chosen[-1])}."
        if not self.finished:
            bound = f"c^{{{self.steps + 1}}} = {number(self.decay ** (self.steps + 1))}"
            sentence += f" No score can rise by more than {bound} from here."
        drawing = self.graph_panel("The graph", nodes=self.pair_styles())
        return Picture(drawing, matrix, plot, sentence=sentence)
