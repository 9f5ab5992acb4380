"""The error of power iteration, beside its bound and the eigenvalues that explain it."""

from functools import cache

import numpy as np

from ilab import data
from ilab.compute import Vector
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Slider
from ilab.labs.pagerank import webs
from ilab.models import pagerank
from ilab.models.graph import Graph

STEPS_SHOWN = 100
FLOOR = 1e-9
GOAL = 1e-6
REAL = "Python's imports"


class RankErrorLab(Lab):
    """Compare the error after each step with the bound 2cᵏ."""

    damping = Slider(0.05, 0.95, default=0.85, step=0.01, label="Damping c")
    example = Choice(*webs.WEBS, REAL, default="eleven pages", label="Web")
    first_guess = Choice("equal ranks", "all on one page")

    def errors(self) -> list[float]:
        """The error at each step, until it is below the floor of the picture or off its edge."""
        graph, c = _graph(self.example), self.damping
        method = "power" if self.example == REAL else "solve"
        exact = pagerank.pagerank(graph, c, method=method, tolerance=FLOOR / 100).vector
        equal = self.first_guess == "equal ranks"
        p = np.full(len(graph), 1 / len(graph)) if equal else np.eye(1, len(graph))[0]
        errors = [float(np.abs(p - exact).sum())]
        while errors[-1] > FLOOR and len(errors) <= STEPS_SHOWN:
            p = pagerank.step(graph, p, c)
            errors.append(float(np.abs(p - exact).sum()))
        return errors

    def steps_taken(self, errors: list[float]) -> int | None:
        return next((k for k, error in enumerate(errors) if error <= GOAL), None)

    def draw(self) -> Picture:
        c, errors = self.damping, self.errors()
        up = Axis(FLOOR, 4, "total error", log=True)
        plot = Plot("Error at each step", Axis(0, STEPS_SHOWN, "step k"), up, height=300)
        plot.level(GOAL, "goal", dash="dotted")
        plot.curve(lambda k: 2 * c**k, "ink", width=1.5, dash="dashed", label="bound 2c^{k}")
        plot.line(np.arange(len(errors)), np.maximum(errors, FLOOR / 2), "red", label="true error")
        plot.points(0, max(errors[0], FLOOR), "red")

        taken, enough = self.steps_taken(errors), pagerank.steps_that_suffice(c, GOAL)
        took = f"more than {STEPS_SHOWN}" if taken is None else str(taken)
        sentence = (
            f"The bound promises an error of 10^{{−6}} within {plural(enough, 'step')}. This run "
            f"takes {took}. The second-largest eigenvalue has size "
            f"{number(c * np.abs(_spectrum(self.example)).max(), 2)}."
        )
        return Picture(plot, self._eigenvalues(), sentence=sentence)

    def _eigenvalues(self) -> Plot:
        ticks = (-1, 0, 1)
        real, imaginary = (
            Axis(-1.15, 1.15, f"{part} part", ticks=ticks) for part in ("real", "imaginary")
        )
        plot = Plot("Eigenvalues of G", real, imaginary, height=300, equal=True)
        plot.ellipse((0, 0), 1, stroke="grey", width=0.8)
        plot.ellipse((0, 0), self.damping, "blue", opacity=0.07, dash="dashed", label="size c")
        others = self.damping * _spectrum(self.example)
        size = 2 if len(others) > 20 else 4
        plot.points(others.real, others.imag, size=size, hollow=True, label="the others")
        plot.points(1, 0, "orange", shape="diamond", size=6, label="1, for the ranks")
        return plot


@cache
def _graph(example: str) -> Graph:
    return data.imports() if example == REAL else webs.WEBS[example].graph


@cache
def _spectrum(example: str) -> Vector:
    """The eigenvalues of W without one of its ones. Times c, they are those of G."""
    values = np.linalg.eigvals(pagerank.link_matrix(_graph(example)))
    return np.delete(values, values.real.argmax())
