"""Choosing a perceptron's weights by hand."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Array, Vector
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.labs.perceptron import scenes
from ilab.models.perceptron import margin, misclassified

REACH = 3.0


class LineLab(Lab):
    """Set three numbers by hand until a line parts the two classes."""

    instructions = "Use the sliders, or drag the tip of the arrow."
    longest_caption = 85

    w1 = Slider(-REACH, REACH, default=1.0, step=0.05, label="Weight w_{1}")
    w2 = Slider(-REACH, REACH, default=-0.5, step=0.05, label="Weight w_{2}")
    b = Slider(-REACH, REACH, default=0.0, step=0.05, label="Bias b")
    dataset = Choice(*scenes.NAMES, label="Data", rearranges=True)

    def arrange(self, rng: Generator) -> None:
        self.scene = scenes.scene(self.dataset, rng)

    @property
    def w(self) -> Vector:
        return np.array([self.w1, self.w2])

    @property
    def wrong(self) -> Array:
        return misclassified(self.w, self.b, self.scene.X, self.scene.y)

    def drag(self, pointer: Pointer) -> None:
        """Swing the line about the foot of the arrow."""
        if pointer.first:
            self._pivot = self.scene.foot(self.w, self.b)
            return
        w = (np.array([pointer.x, pointer.y]) - self._pivot).clip(-REACH, REACH)
        w1, w2, b = np.append(w, -w @ self._pivot).clip(-REACH, REACH).round(2)
        self.set(w1=w1, w2=w2, b=b)

    def draw(self) -> Picture:
        scene, w, wrong = self.scene, self.w, self.wrong
        plane = scene.plot("The inputs, and the line z = 0", w, self.b)
        x, y = scene.X[wrong].T
        scene.ring(plane, x, y, "mistake")
        foot = scene.foot(w, self.b)
        tip = (foot + w).clip(scene.across.low, scene.across.high)
        plane.points(tip[0], tip[1], "purple", size=7, opacity=0.25)
        plane.arrow(tuple(foot), tuple(foot + w), "purple", width=2.5, label="w")
        plane.handles("weights", tip[0], tip[1], "Tip of the weight vector")

        sentence = f"{plural(int(wrong.sum()), 'mistake')} among {len(wrong)} points."
        if not w.any():
            sentence += " With zero weights there is no line: all scores are equal."
        elif not wrong.any():
            gap = number(margin(w, self.b, scene.X, scene.y), 2)
            sentence = (
                f"No mistakes. The nearest point is {gap} from the line: that is your margin."
            )
        return Picture(plane, self._scores(), sentence=sentence)

    def _scores(self) -> Plot:
        scene, wrong = self.scene, self.wrong
        z = scene.X @ self.w + self.b
        reach = 2 * np.ceil(np.abs(z).max() / 2 + 0.1)
        rows = Axis(-1.8, 1.8, "true label y", ticks={-1: "−1", 1: "+1"})
        plot = Plot(
            "The same points, by their score",
            Axis(-reach, reach, "score z = w·x + b", ticks=np.linspace(-reach, reach, 5).tolist()),
            rows,
            height=340,
        )
        plot.half_plane([1, 0], 0, "blue")
        plot.half_plane([-1, 0], 0, "orange")
        plot.boundary([1, 0], 0)
        plot.text((0, 1.68), "fires", "blue", anchor="start", offset=(7, 0))
        plot.text((0, 1.68), "silent", "orange", anchor="end", offset=(-7, 0))
        # Multiples of the golden ratio spread a crowd evenly, and the same way every time.
        height = scene.y + 0.9 * ((0.618034 * np.arange(len(z))) % 1 - 0.5)
        scene.scatter(plot, z, height)
        scene.ring(plot, z[wrong], height[wrong])
        return plot
