"""One network too large for its data, trained at six strengths of a penalty."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Array, Vector
from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.models.network import Network, Optimiser, Penalty, Training

STRENGTHS = (0.0, 1e-4, 1e-3, 3e-3, 1e-2, 1e-1)
NAMES = ("0", "0.0001", "0.001", "0.003", "0.01", "0.1")
UNITS, EPOCHS, EPOCHS_A_STEP = 30, 1200, 8
SMALL = 0.01
SHOWN = np.linspace(-1, 1, 161)


def truth(x: Vector) -> Vector:
    return 0.8 * np.sin(np.pi * x)


class OverfittingPenaltyLab(Lab):
    """Train six copies of one large network on a few noisy points, each with its own penalty."""

    instructions = "Click a held-out cost to see that copy."
    pace = 30
    still_steps = 75
    random = True

    strength = Choice(*NAMES, label="Show the copy with λ")
    penalty = Choice("L2", "L1", restarts=True)
    samples = Slider(8, 100, default=16, label="Training points", restarts=True)
    noise = Slider(0.0, 0.5, default=0.3, step=0.05, restarts=True)

    def start(self, rng: Generator) -> None:
        self.train, self.held_out = self._measure(rng, self.samples), self._measure(rng, 150)
        model = Network((1, UNITS, 1), "tanh").initialise(rng)
        hidden, output = model.layers
        output.W[...] *= 0.1  # a nearly flat start, so that every wiggle is learned
        # Steep units, spread along x, can bend anywhere from the first update.
        hidden.W[...] = rng.normal(0, 8, hidden.W.shape)
        hidden.b[...] = -hidden.W * np.linspace(-1, 1, UNITS)[:, None]
        self.networks = [Network(model.widths, "tanh") for _ in STRENGTHS]
        self.trainings = []
        for network, strength in zip(self.networks, STRENGTHS, strict=True):
            network.parameters[...] = model.parameters
            descent = Optimiser("adam", 0.05, fade_over=EPOCHS)
            penalty = Penalty(**{self.penalty.lower(): strength})
            self.trainings.append(
                Training(
                    network,
                    *self.train,
                    descent,
                    rng,
                    batch_size=self.samples,
                    penalty=penalty,
                    shuffle=False,
                )
            )

    def _measure(self, rng: Generator, n: int) -> tuple[Array, Vector]:
        x = 2 * (np.arange(n) + rng.uniform(0.1, 0.9, n)) / n - 1
        errors = rng.standard_normal(n)
        errors = (errors - errors.mean()) / errors.std()  # so that the slider's value is exact
        return x[:, None], truth(x) + self.noise * errors

    def advance(self) -> None:
        for training in self.trainings:
            if not training.run(EPOCHS_A_STEP) or training.epoch >= EPOCHS:
                self.finish(
                    "Training diverged." if training.diverged else "Compare the six copies."
                )

    def tap(self, pointer: Pointer) -> None:
        self.strength = NAMES[pointer.index]

    def costs(self, data: tuple[Array, Vector]) -> Vector:
        """The mean loss of each copy, without its penalty."""
        return np.array([network.mean_loss(*data) for network in self.networks])

    @property
    def weights(self) -> Vector:
        network = self.networks[NAMES.index(self.strength)]
        return np.sort(np.abs(network.parameters[network.penalised == 1]))[::-1]

    def draw(self) -> Picture:
        chosen, weights = NAMES.index(self.strength), self.weights
        fit = Plot(
            f"The fit with λ = {self.strength}", Axis(-1, 1, "x"), Axis(-1.8, 1.8, "y", whole=True)
        )
        (x, y), (new_x, new_y) = self.train, self.held_out
        fit.points(
            new_x[:, 0], new_y, "orange", shape="triangle", size=2.5, opacity=0.7, label="held out"
        )
        fit.line(SHOWN, truth(SHOWN), "muted", width=1.2, dash="dashed", label="truth")
        fit.line(SHOWN, self.networks[chosen].predict(SHOWN[:, None])[:, 0], "ink", label="fit")
        fit.points(x[:, 0], y, "blue", size=4.5 if self.samples < 40 else 3, label="training")

        costs = Plot(
            "Cost against the penalty", Axis.of(NAMES, "strength λ"), Axis(0, 0.25, "mean L2 loss")
        )
        costs.band([chosen - 0.3, chosen + 0.3], 0, 1, "grey")
        costs.line(
            [-1, 6], self.noise**2 / 2, "muted", width=1.2, dash="dashed", label="noise alone"
        )
        seen, unseen = self.costs(self.train), self.costs(self.held_out)
        for values, colour, shape, name in (
            (seen, "blue", "circle", "training"),
            (unseen, "orange", "triangle", "held out"),
        ):
            costs.line(range(len(NAMES)), values, colour)
            costs.points(
                range(len(NAMES)),
                np.minimum(values, 0.25),
                colour,
                shape=shape,
                size=4.5,
                label=name,
            )

        costs.handles("copy", range(len(NAMES)), np.minimum(unseen, 0.25), "Copy")

        sizes = Plot(
            "Its 60 weights, largest first",
            Axis(0, len(weights) + 1, ticks=(1, 20, 40, 60)),
            Axis(SMALL, 30, "size", log=True),
            width=WIDE,
            height=130,
        )
        sizes.bars(np.arange(len(weights)) + 1, np.maximum(weights, SMALL), "purple")
        large = plural(int((weights > SMALL).sum()), "weight")
        return Picture(
            fit,
            costs,
            sizes,
            sentence=f"Epoch {self.trainings[0].epoch:,}: this copy costs "
            f"{number(seen[chosen], 3)} on the training points and {number(unseen[chosen], 3)} on "
            f"the held-out ones, and has {large} larger than {SMALL}.",
        )
