"""Simplified PageRank, and the ways in which it fails."""

import numpy as np
from numpy.random import Generator

from ilab.draw import SERIES, Axis, Picture, Plot, number
from ilab.draw.graph import NodeStyle
from ilab.interaction import Choice
from ilab.labs.graph_editor import GraphEditor
from ilab.labs.pagerank import webs
from ilab.models import pagerank

MOST_STEPS = 50
SETTLED = 1e-4


class RankFlowLab(GraphEditor):
    """Let every page pass its rank down its links, again and again."""

    pace = 3
    still_steps = 14
    sketches = webs.WEBS
    most_nodes = len(SERIES)

    example = Choice("three pages", "dead end", "trap", "see-saw", label="Web", rearranges=True)

    def start(self, rng: Generator) -> None:
        self.history = [np.full(len(self.graph), 1 / len(self.graph))]

    def advance(self) -> None:
        before = self.history[-1]
        ranks = pagerank.step(self.graph, before, damping=1, repair=False)
        self.history.append(ranks)
        if ranks.sum() < SETTLED:
            self.finish("The rank has leaked away.")
        elif np.abs(ranks - before).sum() < SETTLED * ranks.sum():
            self.finish("The ranks have settled.")
        elif len(self.history) > MOST_STEPS:
            self.finish(f"The ranks are still changing after {MOST_STEPS} steps.")

    def draw(self) -> Picture:
        ranks = self.history[-1]
        web = self.graph_panel(
            "Bigger pages hold more rank",
            radii=webs.radii(ranks),
            nodes={i: NodeStyle(colour, 0.3) for i, colour in enumerate(SERIES)},
            edges=webs.flows(self.graph, ranks),
        )
        listed = ", ".join(f"{n} {number(p, 3)}" for n, p in zip(self.names, ranks, strict=True))
        sentence = f"Step {self.steps}: {listed}. The total is {number(ranks.sum(), 3)}."
        return Picture(web, self._shares(), sentence=sentence)

    def _shares(self) -> Plot:
        """The ranks stacked one on another, each step a column, with the names at its end."""
        ticks = Axis.growing(self.steps, at_least=10).marks(5)
        span = max(ticks)
        steps = Axis(-0.5, 1.1 * span + 0.5, "step", ticks=ticks)
        plot = Plot("Who holds the rank", steps, Axis(0, 1, "rank, stacked"), height=304)
        edges = np.repeat(np.arange(len(self.history) + 1) - 0.5, 2)[1:-1]
        tops = np.repeat(np.cumsum(self.history, axis=1), 2, axis=0)
        floors = tops - np.repeat(self.history, 2, axis=0)
        heights = webs.spaced((tops[-1] + floors[-1]) / 2, 0.06)
        for i, name in enumerate(self.names):
            plot.band(edges, floors[:, i], tops[:, i], SERIES[i], opacity=0.4)
            plot.line(edges, tops[:, i], SERIES[i], width=1.2)
            plot.text((edges[-1], heights[i]), name, SERIES[i], offset=(10, 0), bold=True)
        return plot
