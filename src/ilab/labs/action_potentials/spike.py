"""One action potential, with its gates, its conductances and its channels."""

import numpy as np

from ilab.compute import Vector
from ilab.draw import HALF, Axis, Picture, Plot, Sheet, is_narrow, number, plural
from ilab.interaction import Slider
from ilab.labs.action_potentials import parts
from ilab.labs.action_potentials.parts import POTASSIUM, SODIUM
from ilab.labs.action_potentials.replay import Replay
from ilab.models.hodgkin_huxley import HodgkinHuxley

ONSET = 10.0  # ms
DT = 0.025
RECOVERED = -30.0  # mV, below which V must fall between two spikes
SHOWN = slice(None, None, 3)  # more points than this would share a pixel
REST = HodgkinHuxley().equilibrium()


class HodgkinHuxleyLab(Replay):
    """Give a squid's membrane a pulse of current, and watch its gates make a spike."""

    duration, stride, opening = 40, 0.05, 9
    pace = 40
    still_steps = 67
    instructions = "Drag across the voltage plot to choose the moment."

    current = Slider(-10.0, 50.0, default=10.0, step=0.1, unit="µA/cm²")
    length = Slider(0.5, 30.0, default=1.0, step=0.5, label="Pulse length", unit="ms")
    gap = Slider(0, 25, default=0, label="Repeat after", unit="ms")
    celsius = Slider(0.0, 25.0, default=6.3, step=0.1, label="Temperature", unit="°C")
    sodium_block = Slider(0, 100, default=0, label="Na⁺ block", unit="%")
    potassium_block = Slider(0, 100, default=0, label="K⁺ block", unit="%")

    def record(self) -> None:
        self.model = HodgkinHuxley(
            celsius=self.celsius,
            sodium_block=self.sodium_block / 100,
            potassium_block=self.potassium_block / 100,
            dt=DT,
        )
        current, length, second = self.current, self.length, ONSET + self.gap

        def pulses(t: float) -> float:
            return current if 0 <= t - ONSET < length or 0 <= t - second < length else 0

        self.run = self.model.simulate(pulses, self.duration, start=REST)

    @property
    def sample(self) -> int:
        return round(self.now / DT)

    @property
    def spikes(self) -> Vector:
        """A blocked membrane can pass zero by the current alone, or hover there. Neither fires."""
        run, times = self.run, self.run.spike_times
        troughs = np.minimum.reduceat(run.v, [0, *np.searchsorted(run.t, times)])[:-1]
        return times[(np.interp(times, run.t, run.g_na) > 0) & (troughs < RECOVERED)]

    def draw(self) -> Picture:
        run, k, count = self.run, self.sample, len(self.spikes)
        sentence = (
            f"{plural(count, 'spike') if count else 'No spike'}; the highest voltage is "
            f"{number(run.v.max(), 1)} mV. At {number(self.now, 1)} ms it is "
            f"{number(run.v[k], 0)} mV: {self._phase()}."
        )
        panels = self._voltage(), self._channels(), self._gates(), self._conductances()
        return Picture(*panels, sentence=sentence)

    def _phase(self) -> str:
        run, k = self.run, max(self.sample, 1)
        v, rising = run.v[k], run.v[k] > run.v[k - 1]
        if rising and run.g_na[k] > run.g_k[k]:
            return "sodium is rushing in"
        if not rising and v > REST.v and run.g_k[k] > 2:
            return "more potassium is leaving than sodium is entering"
        if abs(v - REST.v) < 1:
            return "close to rest"
        return "depolarised" if v > REST.v else "hyperpolarised"

    def _voltage(self) -> Plot:
        run = self.run
        voltage = Axis(-105, max(70, 1.05 * float(run.v.max())), "V (mV)")
        plot = Plot("Voltage", self.time_axis(), voltage, width=484, height=260)
        for start in {ONSET, ONSET + self.gap}:
            span = [start, start + self.length]
            plot.band(span, voltage.low, voltage.high, "grey", opacity=0.2, label="current on")
        plot.level(self.model.e_na, "E_{Na}", "orange")
        plot.level(self.model.e_k, "E_{K}", "blue")
        plot.line(run.t[SHOWN], run.v[SHOWN], "ink")
        self._name_phases(plot)
        plot.points(self.now, run.v[self.sample], "purple", size=5, label="the moment shown")
        self.cursor(plot)
        return plot

    def _name_phases(self, plot: Plot) -> None:
        t, v = self.run.t, self.run.v
        # The names need a lone spike, with room on both sides.
        if len(self.spikes) != 1 or not ONSET <= self.spikes[0] <= 0.55 * plot.x.high:
            return
        peak = int(v.argmax())
        up, down = int((v > -25).argmax()), peak + int((v[peak:] < -5).argmax())
        low = peak + int(v[peak:].argmin())
        plot.annotate((4, v[round(4 / DT)]), "rest", (0, -20))
        rise = "depolar-\nisation" if is_narrow() else "depolarisation"
        plot.annotate((t[up], v[up]), rise, (-12, 0))
        if down > peak:
            plot.annotate((t[down], v[down]), "repolarisation", (16, -12))
        if v[low] < REST.v - 1:
            plot.annotate((t[low], v[low]), "undershoot", (24, 20))

    def _channels(self) -> Sheet:
        run, k, width = self.run, self.sample, HALF if is_narrow() else 236
        sheet = Sheet(f"Channels at {number(self.now, 1)} ms", width=width, height=236)
        left, right, y = 0.29 * width, 0.73 * width, 112
        parts.bilayer(sheet, y, [left, right])
        currents = {
            SODIUM: (left, run.g_na[k] * (run.v[k] - self.model.e_na), self.sodium_block),
            POTASSIUM: (right, run.g_k[k] * (run.v[k] - self.model.e_k), self.potassium_block),
        }
        for ion, (x, outward, block) in currents.items():
            colour, way = parts.COLOURS[ion], "out" if outward > 0 else "in"
            parts.channel(sheet, (x, y), colour)
            parts.flow(sheet, (x, y), ion, outward / 800 * (abs(outward) > 10), reach=58)
            sheet.text((x, 38), f"{ion} channel", colour, bold=True)
            current = f"{number(abs(outward), 0)} µA/cm² {way}"
            sheet.text((x, 190), current if round(outward) else "under 1 µA/cm²", colour)
            if block:
                sheet.points(x, y, "red", shape="cross", size=3 + 0.06 * block)
                sheet.text((x, 206), f"{block}% blocked", "red")
        gates = [("m", run.m, left, -1), ("h", run.h, left, 1), ("n", run.n, right, 1)]
        for name, opening, x, side in gates:
            parts.gate(sheet, (x - 9, y + 26 * side), opening[k], side)
            sheet.text((x - 27, y + 35 * side), name, size=14, italic=True)
        sheet.text((4, 12), "outside", "muted", anchor="start")
        sheet.text((4, 224), "inside", "muted", anchor="start")
        return sheet

    def _gates(self) -> Plot:
        run = self.run
        plot = Plot("Gates", self.time_axis(), Axis(0, 1.03, "share open"), height=190)
        plot.line(run.t[SHOWN], run.m[SHOWN], "orange", label="m")
        plot.line(run.t[SHOWN], run.h[SHOWN], "gold", dash="dotted", width=2.5, label="h")
        plot.line(run.t[SHOWN], run.n[SHOWN], "blue", dash="dashed", label="n")
        plot.moment(self.now, colour="ink", dash="dotted")
        return plot

    def _conductances(self) -> Plot:
        run = self.run
        top = max(40, 1.05 * float(np.max(run.g_na)))
        plot = Plot("Open conductance", self.time_axis(), Axis(0, top, "mS/cm²"), height=190)
        plot.line(run.t[SHOWN], run.g_na[SHOWN], "orange", label="sodium")
        plot.line(run.t[SHOWN], run.g_k[SHOWN], "blue", dash="dashed", label="potassium")
        plot.moment(self.now, colour="ink", dash="dotted")
        return plot
