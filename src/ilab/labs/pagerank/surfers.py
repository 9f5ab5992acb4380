"""Random surfers, whose visits add up to the ranks."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Array, Vector
from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.draw.graph import GraphPanel, NodeStyle
from ilab.interaction import Choice, Lab, Slider
from ilab.labs.pagerank import webs
from ilab.models.pagerank import pagerank, surf

FRAMES_A_MOVE = 8
MOST_VISITS = 1_000_000
MOST_SHOWN = 200
LAYERS = 8
RIM = 14


class SurfersLab(Lab):
    """Set surfers loose on a web, and count where they go."""

    pace = 20
    still_steps = 60 * FRAMES_A_MOVE + 3
    random = True

    surfers = Choice(1, 10, 100, 1000, default=100, restarts=True)
    damping = Slider(0.0, 0.99, default=0.85, step=0.01, label="Damping c", restarts=True)
    example = Choice(*webs.WEBS, default="eleven pages", label="Web", restarts=True)

    def start(self, rng: Generator) -> None:
        self.rng, self.sketch = rng, webs.WEBS[self.example]
        self.graph = self.sketch.graph
        self.ranks = pagerank(self.graph, self.damping, method="solve").vector
        self.at = rng.integers(len(self.graph), size=self.surfers, dtype=np.int64)
        self.seats = np.exp(2j * np.pi * rng.random(self.surfers))  # places on a page's rim
        self.visits = np.zeros(len(self.graph), np.int64)
        self.errors: list[tuple[int, float]] = []
        self._arrive()

    def advance(self) -> None:
        if (self.steps + 1) % FRAMES_A_MOVE == 0:
            self.at = self.bound_for
            self._arrive()
        if self.visits.sum() >= MOST_VISITS:
            self.finish("The run ends here.")

    def _arrive(self) -> None:
        self.visits += np.bincount(self.at, minlength=len(self.graph))
        total = int(self.visits.sum())
        if not self.errors or total > 1.03 * self.errors[-1][0]:
            self.errors.append((total, self.error))
        self.bound_for, self.jumping = surf(self.graph, self.at, self.damping, self.rng)

    @property
    def shares(self) -> Vector:
        return np.asarray(self.visits / self.visits.sum())

    @property
    def error(self) -> float:
        return float(np.abs(self.shares - self.ranks).sum())

    def draw(self) -> Picture:
        names, rows = list(self.sketch.places), np.arange(len(self.graph))
        top = max(self.ranks.max() + 0.05, self.shares.max())
        bars = webs.rank_bars("Where they have been", names, top, "share of all visits", 284)
        bars.bars(rows, self.shares, horizontal=True, opacity=0.6, label="visits so far")
        bars.points(self.ranks, rows, "ink", shape="diamond", size=4, label="PageRank")
        webs.write_values(bars, self.shares, in_a_column=True)
        sentence = (
            f"After {plural(int(self.visits.sum()), 'visit')}, the shares differ from the ranks "
            f"by {number(self.error, 3)} in all."
        )
        return Picture(self._web(), bars, self._progress(), sentence=sentence)

    def _web(self) -> GraphPanel:
        pages = dict.fromkeys(range(len(self.graph)), NodeStyle("grey"))
        sites = list(self.sketch.places.values())
        web = GraphPanel("The surfers", self.graph, sites, radii=12, nodes=pages, height=260)
        seats = self.seats[:MOST_SHOWN]
        # Some set off before others, so that a crowd strings out along its link.
        clock = self.steps % FRAMES_A_MOVE / FRAMES_A_MOVE
        shares = np.clip(1.5 * clock - 0.25 * (1 + (seats**7).real), 0, 1)
        seats = seats * (2 + 16 * np.abs(1 - 2 * shares) ** 3)
        shown = slice(len(seats))
        places = web.along(self.at[shown], self.bound_for[shown], shares)
        spots = _off_the_names(places @ [1, 1j] + seats, web.places @ [1, 1j])
        places = np.column_stack([spots.real, spots.imag])
        size = 3 if self.surfers > 10 else 5.5
        for layer in range(LAYERS):  # the outlines of markers in one layer would hide each other
            jumps, (x, y) = self.jumping[shown][layer::LAYERS], places[layer::LAYERS].T
            web.points(x[~jumps], y[~jumps], "blue", size=size, label="following a link")
            web.points(x[jumps], y[jumps], "orange", shape="triangle", size=size, label="jumping")
        return web

    def _progress(self) -> Plot:
        visits = Axis(1, MOST_VISITS, "visits N", log=True)
        error = Axis(0.0005, 3, "total error", log=True)
        plot = Plot("Counting converges slowly", visits, error, width=WIDE, height=180)
        plot.curve(lambda n: 2 / np.sqrt(n), "muted", width=1.2, dash="dashed", label="2 / √N")
        counts, errors = np.transpose([*self.errors, (self.visits.sum(), self.error)])
        errors = np.maximum(errors, error.low)
        plot.line(counts, errors, "red", label="error of the shares")
        plot.points(counts[-1], errors[-1], "red")
        return plot


def _off_the_names(surfers: Array, pages: Array) -> Array:
    """Move any surfer that is over a page out to its rim. Places are complex numbers."""
    nearest = pages[np.abs(surfers[:, None] - pages).argmin(axis=1)]
    away = surfers - nearest
    return np.where(np.abs(away) < RIM, nearest + RIM * np.exp(1j * np.angle(away)), surfers)
