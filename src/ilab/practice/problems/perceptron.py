"""Problems on the perceptron."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ilab.draw import Axis, Plot
from ilab.draw.prose import factor, products, tex
from ilab.models.perceptron import Perceptron
from ilab.practice.calculation import Problem
from ilab.practice.givens import Convention, Number, Numbers


class PerceptronUpdates(Problem):
    """Perceptron updates."""

    w = Numbers(r"weights $\mathbf{w}$", "inputs")
    offset = Number("offset")
    eta = Number(r"learning rate $\eta$", above=0)
    X = Numbers("samples, one to a row, $X$", "samples", "inputs")
    y = Numbers(r"labels $\mathbf{y}$", "samples")

    form = Convention(
        "Offset",
        {
            "bias": r"The offset is a bias: $z = \mathbf{w}\cdot\mathbf{x} + b$.",
            "threshold": r"The offset is a threshold: $z = \mathbf{w}\cdot\mathbf{x} - \theta$.",
        },
    )
    labels = Convention(
        "Labels", {"±1": "Labels are $+1$ and $-1$.", "0/1": "Labels are 1 (fires) and 0 (silent)."}
    )
    size = Convention(
        "Step",
        {
            "η": r"A mistake moves $\mathbf{w}$ by $\eta$ times the sample.",
            "2η": r"A mistake moves $\mathbf{w}$ by $2\eta$ times the sample.",
        },
    )
    zero = Convention(
        "A score of zero",
        {
            "is a mistake": "A score of zero is always a mistake.",
            "fires": "The unit fires at a score of zero.",
            "is silent": "The unit is silent at a score of zero.",
        },
    )

    def invent(self, rng: Generator) -> dict[str, Any]:
        return {
            "w": rng.choice([-2, -1, 1, 2], 2),
            "offset": rng.choice([-2, -1, 1, 2]),
            "eta": rng.choice([0.1, 0.25, 0.5]),
            "X": rng.choice([-3, -2, -1, 1, 2, 3], (3, 2)),
            "y": rng.permutation([1, 1, -1 if self.labels == "±1" else 0]),
        }

    def ask(self) -> str:
        return (
            "Show a perceptron these samples once each, in order. For each, find its score $z$, "
            f"and then the weights and the {self.form} that result."
        )

    def work(self) -> None:
        if not np.isin(self.y, [1, -1 if self.labels == "±1" else 0]).all():
            raise ValueError(f"y must hold the labels {self.labels}. Mend y, or change Labels.")
        # A threshold is a bias with the opposite sign.
        sign, plus, symbol = (1, "+", "b") if self.form == "bias" else (-1, "-", r"\theta")
        rate, eta = (self.eta, r"\eta") if self.size == "η" else (2 * self.eta, r"2\eta")
        w, offset, mistakes = self.w, self.offset, 0
        self.fair_if(len(np.unique(self.X, axis=0)) == len(self.X))
        for n, (x, label) in enumerate(zip(self.X, self.y, strict=True), 1):
            y = 1 if label > 0 else -1
            z = self.step(
                f"Score of sample {n}",
                round(w @ x + sign * offset, 12),
                rf"\mathbf{{w}}\cdot\mathbf{{x}} {plus} {symbol}",
                f"{products(w, x)} {plus} {factor(offset)}",
                slips={
                    f"The {self.form} has the wrong sign.": w @ x - sign * offset,
                    f"The {self.form} is left out.": w @ x,
                    "This uses the first weights, not the newest.": self.w @ x + sign * self.offset,
                },
            )
            self.fair_if(z != 0)
            forgiven = {"is a mistake": 0, "fires": 1, "is silent": -1}[self.zero]
            wrong = y * z < 0 or (z == 0 and y != forgiven)
            mistakes += wrong
            # Zero weights get every sample wrong, so the model's step from there is the change.
            dw, db = Perceptron.step(np.zeros_like(w), 0, x, y, rate)
            old, change = np.append(w, offset), np.append(dw, sign * db)
            way, pair = "+" if y > 0 else "-", rf"(\mathbf{{w}}, {symbol})"
            new = self.step(
                f"${pair}$ after sample {n}",
                old + wrong * change,
                rf"{pair} {way} {eta}\,(\mathbf{{x}}, {sign})" if wrong else pair,
                rf"{tex(old)} {way} {tex(rate)}\,{tex([*x, sign])}" if wrong else "",
                note="A mistake." if wrong else "No mistake, so no change.",
                slips={
                    "This sample is a mistake, so the weights must change.": old,
                    "The update goes the wrong way.": old - change,
                    f"The {self.form} moves the wrong way.": old + np.append(dw, -sign * db),
                    f"The {self.form} must change too.": old + np.append(dw, 0),
                    f"The step is {self.size} here.": old
                    + change * (2 if self.size == "η" else 0.5),
                }
                if wrong
                else {"This sample is already right, so nothing changes.": old + change},
            )
            w, offset = new[:-1], new[-1]
        self.fair_if(mistakes == 2)

    def draw(self, solved: bool) -> list[Plot]:
        if len(self.w) != 2:
            return []
        reach, sign = np.abs(self.X).max() + 1, 1 if self.form == "bias" else -1
        across, up = (Axis(-reach, reach, f"x_{{{i}}}") for i in (1, 2))
        plot = Plot("", across, up, height=230, equal=True)
        plot.boundary(self.w, sign * self.offset, "muted", dash="dashed", label="first line")
        if solved:
            *w, offset = self.steps[-1].value
            plot.half_plane(w, sign * offset, "blue")
            plot.boundary(w, sign * offset, label="last line")
        fire = self.y > 0
        plot.points(self.X[fire, 0], self.X[fire, 1], "blue", size=5, label="should fire")
        plot.points(
            self.X[~fire, 0],
            self.X[~fire, 1],
            "orange",
            shape="triangle",
            size=5,
            label="should not",
        )
        for n, x in enumerate(self.X, 1):
            plot.text(tuple(x), str(n), offset=(10, -8), halo=True)
        return [plot]
