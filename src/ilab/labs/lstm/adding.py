"""An Elman network and an LSTM, with about as many weights, on the adding problem."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector, uncompiled
from ilab.data.series import adding_problem
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Lab, Slider
from ilab.models.network import Optimiser, Training
from ilab.models.recurrent import RecurrentNetwork
from ilab.models.recurrent.layers import FEEDBACK_GAIN, LSTM

# The Elman network is unsteady at the LSTM's rate, so each has its own.
UNITS, RATES = {"Elman": 16, "LSTM": 8}, {"Elman": 0.005, "LSTM": 0.02}
LOOKS = {"Elman": ("orange", "dashed"), "LSTM": ("blue", "solid")}
TRAINING, TESTING, BATCH = 3200, 100, 16
UPDATES, TEST_EVERY = 1500, 20
FAINTEST = 1e-12


class AddingLab(Lab):
    """Race an Elman network against an LSTM to add up the two marked numbers in a sequence."""

    pace = 60
    still_steps = 300
    random = True

    length = Slider(10, 100, default=50, step=5, label="Sequence length", rearranges=True)
    forget_bias = Slider(-2.0, 6.0, default=4.0, step=0.5, label="LSTM forget bias", restarts=True)
    gain = Slider(0.2, 3.0, default=FEEDBACK_GAIN, step=0.1, label="Elman gain", restarts=True)

    def arrange(self, rng: Generator) -> None:
        self.X, self.y = adding_problem(rng, TESTING + TRAINING, self.length)

    def start(self, rng: Generator) -> None:
        self.networks = {
            name: RecurrentNetwork(2, units, 1, name.lower(), clip=1).initialise(
                rng, self.forget_bias
            )
            for name, units in UNITS.items()
        }
        self.networks["Elman"].w["layer 1"][:, : UNITS["Elman"]] *= self.gain / FEEDBACK_GAIN
        X, y = self.X[TESTING:], self.y[TESTING:]
        self.trainings = [
            Training(network, X, y, Optimiser("adam", RATES[name]), rng, batch_size=BATCH)
            for name, network in self.networks.items()
        ]
        self.errors: dict[str, list[float]] = {name: [] for name in UNITS}
        with uncompiled():
            for network in self.networks.values():
                network.backpropagate(X[:BATCH], y[:BATCH])
            self._read_gradients()
            self._test(BATCH)  # enough to judge an untrained network, and quick

    def advance(self) -> None:
        for training in self.trainings:
            training.step()
        self._read_gradients()
        if (self.steps + 1) % TEST_EVERY == 0:
            self._test()
        if self.steps + 1 >= UPDATES:
            self.finish("Training has ended.")

    def _read_gradients(self) -> None:
        """The length of the gradient of each step's state, as a share of the last step's."""
        self.gradients: dict[str, Vector] = {}
        for name, network in self.networks.items():
            parts = network.layers[0].state_gradients()
            squares = sum(np.square(part[1:], dtype=float).sum(axis=(1, 2)) for part in parts)
            lengths = np.sqrt(squares)
            self.gradients[name] = lengths / (lengths[-1] or 1)

    def _test(self, count: int = TESTING) -> None:
        self.answers = {}
        for name, network in self.networks.items():
            y_hat = network.predict(self.X[:count])[:, 0]
            self.errors[name].append(float(np.mean((y_hat - self.y[:count]) ** 2)))
            self.answers[name] = float(y_hat[0])
        self.networks["LSTM"].predict(self.X[:1])  # leaves the gates of the example in the layer
        cells = self.networks["LSTM"].layers[0]
        assert isinstance(cells, LSTM)
        self.input_gates = np.split(cells.gates[:, :, 0].T, 4)[1].copy()

    def draw(self) -> Picture:
        errors = {name: number(errors[-1]) for name, errors in self.errors.items()}
        sentence = (
            f"After {plural(self.steps, 'update')} the latest mean squared error on new "
            f"sequences is {errors['Elman']} for the Elman network and {errors['LSTM']} for the "
            "LSTM."
        )
        panels = self._progress(), self._reach(), self._example(), self._gates()
        return Picture(*panels, sentence=sentence)

    def _progress(self) -> Plot:
        across = Axis(0, 500 if self.steps <= 500 else UPDATES, "updates")
        up = Axis(1e-4, 3, "mean squared error", log=True)
        plot = Plot("Error on new sequences", across, up, height=230)
        plot.line([0, across.high], 1 / 6, "muted", width=1.2, dash="dotted", label="guessing 1")
        for name, (colour, dash) in LOOKS.items():
            errors = np.clip(self.errors[name], up.low, up.high)
            updates = TEST_EVERY * np.arange(len(errors))
            plot.line(updates, errors, colour, dash=dash, label=name)
            plot.points(updates[-1], errors[-1], colour)
        return plot

    def _reach(self) -> Plot:
        up = Axis(FAINTEST, 1e8, "size (last step = 1)", log=True)
        plot = Plot("The gradient that reaches each step", self._time(), up, height=230)
        corners = [(x, y) for y in (up.high, up.low) for x in (self.length, 1)]
        rows = [(x, y) for y in (1, 3, -3, -1) for x in (-1, 1)]
        for name, (colour, dash) in LOOKS.items():
            words = f"{name}: {number(self.gradients[name][0])} at step 1"
            plot.label(corners, words, colour, offsets=rows)
            sizes = np.maximum(self.gradients[name], FAINTEST / 10)
            plot.line(np.arange(self.length) + 1, sizes, colour, dash=dash, label=name)
        return plot

    def _example(self) -> Plot:
        values, marked = self.X[0, :, 0], self.X[0, :, 1] > 0
        steps, up = np.arange(self.length) + 1, Axis(0, 1.3, "value", ticks=(0, 0.5, 1))
        first, second = values[marked].tolist()
        title = f"One test: {first:.2f} + {second:.2f} = {self.y[0]:.2f}"
        plot = Plot(title, self._time(), up, height=180)
        plot.bars(steps[~marked], values[~marked], "grey", opacity=0.5)
        plot.bars(steps[marked], values[marked], "green", opacity=1)
        plot.points(steps[marked], values[marked], "green", shape="diamond", label="marked")
        for share, name in (0.27, "Elman"), (0.73, "LSTM"):
            words = f"{name} says {number(self.answers[name], 2)}"
            plot.text((share * self.length, 1.17), words, LOOKS[name][0], bold=True, halo=True)
        return plot

    def _gates(self) -> Plot:
        cells = len(self.input_gates)
        up = Axis(cells + 0.5, 0.5, "cell", ticks=range(1, cells + 1))
        plot = Plot("The LSTM's input gates in that test", self._time(), up, height=180)
        plot.field(self.input_gates, "green", 0, 1, smooth=False, label="gate i")
        return plot

    def _time(self) -> Axis:
        return Axis(0.5, self.length + 0.5, "step", whole=True)
