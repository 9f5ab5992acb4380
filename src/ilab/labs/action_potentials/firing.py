"""The firing-rate curve, measured on many membranes at once."""

import numpy as np
from numpy.random import Generator

from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.interaction import Lab, Slider
from ilab.models.hodgkin_huxley import HodgkinHuxley

CURRENTS = np.arange(31.0)
DURATION, STRIDE = 120, 1  # ms
PATIENCE = 40  # ms, before a silent membrane is given a rate of zero


class FiringRateLab(Lab):
    """Give 31 membranes a steady current each, and count how fast they fire."""

    pace = 40
    still_steps = DURATION // STRIDE

    current = Slider(0.0, 30.0, default=10.0, step=0.1, unit="µA/cm²")
    celsius = Slider(
        0.0, 15.0, default=6.3, step=0.1, label="Temperature", unit="°C", restarts=True
    )

    def start(self, rng: Generator) -> None:
        self.model = HodgkinHuxley(celsius=self.celsius, dt=0.05)
        self.sweep = self.model.sweep(CURRENTS, STRIDE)
        self.trace = self.model.simulate(self.current, DURATION)

    def changed(self, name: str) -> None:
        if name == "current":
            self.trace = self.model.simulate(self.current, DURATION)

    def advance(self) -> None:
        self.sweep = self.sweep.then(self.model.sweep(CURRENTS, STRIDE, start=self.sweep.end))
        if self.sweep.duration >= DURATION:
            weakest = CURRENTS[self.sweep.rates > 0].min()
            self.finish(f"Of the 31, those given {number(weakest)} µA/cm² or more keep firing.")

    def draw(self) -> Picture:
        time, current = Axis(0, DURATION, "time (ms)"), Axis(-1, 31, "current (µA/cm²)")
        title, voltage = f"Your membrane, at {number(self.current)} µA/cm²", Axis(-85, 55, "V (mV)")
        trace = Plot(title, time, voltage, width=WIDE, height=170)
        trace.line(self.trace.t[::3], self.trace.v[::3], "purple", width=1.6)

        raster = Plot("Every spike of every membrane", time, current, height=250)
        spikes = np.column_stack([self.sweep.times, CURRENTS[self.sweep.which]])
        raster.segments(
            spikes - (0, 0.3), spikes + np.array([0, 0.3]), "ink", width=1.6, label="the 31"
        )
        raster.band([self.sweep.duration, DURATION], -1, 31, "grey", opacity=0.1)
        raster.level(self.current, colour="purple")
        raster.points(self.trace.spike_times, self.current, "purple", size=3.5, label="yours")

        curve = Plot("The firing-rate curve", current, Axis(-8, 230, "rate (Hz)"), height=250)
        rates = self.sweep.rates
        known = (rates > 0) | (self.sweep.duration > PATIENCE)
        curve.points(CURRENTS[known], rates[known], "blue", size=3.5, label="the 31")
        curve.moment(self.current, colour="purple")
        if not self.steps:
            curve.text((21, 175), "Press Play to measure", "muted", halo=True)
        curve.points(
            self.current, self.trace.rate, "purple", shape="diamond", size=6, label="yours"
        )

        count, rate = len(self.trace.spike_times), self.trace.rate
        peak = self.trace.v[self.trace.t > DURATION / 2].max()
        settled = f"and settles at {number(rate, 0)} Hz with peaks of {number(peak, 0)} mV"
        ending = settled if rate else "and is then silent"
        does = f"fires {plural(count, 'spike')}, {ending}" if count else "never fires"
        sentence = f"In {DURATION} ms your membrane {does}."
        return Picture(trace, raster, curve, sentence=sentence)
