"""A forecast of next year's sunspots, judged on later years against two simpler ones."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from ilab import data
from ilab.compute import Vector, uncompiled
from ilab.data.series import windows
from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Slider
from ilab.interaction.own_tables import Series, TakesSeries, clipped, real_axis
from ilab.models.linear_regression import LinearRegression
from ilab.models.network import Optimiser, Training
from ilab.models.recurrent import RecurrentNetwork, Sequences

EPOCHS = 500
MOST_SHOWN = 400


@dataclass(frozen=True)
class Record:
    """A series, where its training part ends, and how to scale and to draw it."""

    times: Vector
    values: Vector
    last_training_time: float
    centre: float
    spread: float  # with the centre, it brings the values within the range of tanh
    across: Axis
    up: Axis
    worst_error: float
    step: str


@cache
def sunspots() -> Record:
    table = data.sunspots()
    ticks = {float(year): str(year) for year in range(1900, 2001, 20)}
    across, up = Axis(1890, 2008, "year", ticks=ticks), Axis(-15, 225, "sunspot number")
    return Record(table["year"], table["sunspots"], 1920, 50, 100, across, up, 50, "year")


def of_series(series: Series) -> Record:
    times, values = series.times, series.values
    known, cut = values[~np.isnan(values)], series.cut
    seen = known[: 3 * len(known) // 4]
    centre, spread = float(seen.mean()), float(2.5 * (seen.std() or known.std()))
    across = real_axis(times[-MOST_SHOWN:][0], times[-1], series.clock)
    up = Axis.around(known, clipped(series.name, 26))
    return Record(times, values, times[cut], centre, spread, across, up, 2 * known.std(), "step")


class SunspotLab(Lab):
    """Forecast each year's sunspots from the years before, learning only from 1700 to 1920."""

    pace = 20
    still_steps = 100
    random = True

    cell = Choice("Elman", "Jordan", restarts=True)
    units = Slider(1, 32, default=6, label="Hidden units", restarts=True)
    window = Slider(1, 16, default=9, label="Years read", rearranges=True)
    learning_rate = Slider(0.0003, 0.03, default=0.003, log=True, label="Learning rate η")
    yours = TakesSeries(fewest=40, most=1000, run=17)

    def arrange(self, rng: Generator) -> None:
        self.record = record = of_series(self.yours) if self.yours else sunspots()
        gaps = np.isnan(record.values)
        whole = ~sliding_window_view(gaps, self.window + 1).any(axis=1)
        X, truth = windows(np.where(gaps, 0, record.values), self.window)
        X, self.truth, self.years = X[whole], truth[whole], record.times[self.window :][whole]
        self.later = self.years > record.last_training_time
        self.X = Sequences.of_numbers((X - record.centre) / record.spread)
        line = LinearRegression().fit(X[~self.later, :, 0], self.truth[~self.later])
        self.rivals = {"persistence": X[:, -1, 0], "linear": line.predict(X[..., 0])}

    def start(self, rng: Generator) -> None:
        self.network = RecurrentNetwork(1, self.units, 1, self.cell.lower(), clip=1).initialise(rng)
        X = self.X[~self.later]
        y = (self.truth[~self.later] - self.record.centre) / self.record.spread
        self.training = Training(self.network, X, y, Optimiser("adam"), rng)
        self.errors: list[tuple[float, float]] = []
        with uncompiled():
            self._forecast()

    def advance(self) -> None:
        self.training.optimiser.learning_rate = self.learning_rate
        self.training.run()
        self._forecast()
        if self.training.diverged or self.training.epoch >= EPOCHS:
            self.finish("Training diverged." if self.training.diverged else "Training has ended.")

    def _forecast(self) -> None:
        self.forecast = self.record.centre + self.record.spread * self.network.predict(self.X)[:, 0]
        self.errors.append((self.error(self.forecast, later=False), self.error(self.forecast)))

    def error(self, forecast: Vector, later: bool = True) -> float:
        """The root mean square error on the test years, or on the training years."""
        return float(np.sqrt(np.mean((forecast - self.truth)[self.later == later] ** 2)))

    def draw(self) -> Picture:
        scores = {name: self.error(forecast) for name, forecast in self.rivals.items()}
        scores["network"] = self.errors[-1][1]
        said = {name: self._spell(score) for name, score in scores.items()}
        sentence = (
            f"After {plural(self.training.epoch, 'epoch')} the network's error is "
            f"{self._spell(self.errors[-1][0])} in training and {said['network']} on the test "
            f"{self.record.step}s, where persistence has {said['persistence']} and the linear "
            f"model {said['linear']}."
        )
        panels = self._series(), self._progress(scores["linear"]), self._bars(scores)
        return Picture(*panels, sentence=sentence)

    def _spell(self, error: float) -> str:
        return number(error, None if self.yours else 1)

    def _series(self) -> Plot:
        record = self.record
        plot = Plot(f"One {record.step} ahead", record.across, record.up, width=WIDE, height=240)
        shown = np.flatnonzero(self.years >= record.across.low)
        jumps = np.diff(np.searchsorted(record.times, self.years[shown])) > 1
        for run in np.split(shown, np.flatnonzero(jumps) + 1):  # so that no line bridges a gap
            years, floor = self.years[run], max(0, record.up.low)
            plot.band(years, floor, self.truth[run], "grey", opacity=0.35, label="observed")
            late = self.rivals["persistence"][run]
            plot.line(years, late, "orange", width=1.6, dash="dotted", label="persistence")
            plot.line(years, self.forecast[run], "blue", label="network")
        turn = (record.last_training_time + self.years[self.later][0]) / 2
        plot.moment(turn, f"test {record.step}s →")
        return plot

    def _progress(self, linear: float) -> Plot:
        across, step = Axis.growing(self.training.epoch, "epochs", 50), self.record.step
        up = Axis(0, self.record.worst_error, "RMS error")
        plot = Plot("The network's error", across, up, height=210)
        seen, unseen = np.transpose(self.errors)
        plot.line(
            range(len(seen)), seen, "muted", width=1.5, dash="dashed", label=f"training {step}s"
        )
        plot.line(range(len(seen)), unseen, "blue", width=1.5, label=f"test {step}s")
        plot.line([0, across.high], linear, "green", width=1.5, dash="dotted", label="linear")
        return plot

    def _bars(self, scores: dict[str, float]) -> Plot:
        names = Axis.of(list(scores), downwards=True)
        errors = Axis(0, self.record.worst_error, "RMS error")
        plot = Plot(f"Error on the test {self.record.step}s", errors, names, height=210)
        for row, colour in enumerate(("orange", "green", "blue")):
            score = list(scores.values())[row]
            plot.bars(row, score, colour, horizontal=True, thickness=0.6)
            long = score > 0.8 * errors.high
            ink, anchor, shift = ("paper", "end", -5) if long else ("ink", "start", 5)
            end = min(score, errors.high), row
            plot.text(end, self._spell(score), ink, anchor=anchor, offset=(shift, 0), bold=long)
        return plot
