"""A spike travels down an axon: a bare one, and one in myelin."""

import numpy as np

from ilab.compute import Vector
from ilab.draw import WIDE, Axis, Picture, Plot, number
from ilab.interaction import Slider
from ilab.labs.action_potentials.replay import Replay
from ilab.models.axon import Axon, Journey

NODES = 41
AXON_LEVEL = -102  # where the axon itself is drawn, below the voltages


class _Conduction(Replay):
    pace = 30
    longest_caption = 85
    instructions = "Drag across the electrodes' plot to choose the moment."
    journey: Journey

    def draw_axon(self, plot: Plot, v: Vector) -> None:
        """Draw the fibre along the foot of the plot."""
        raise NotImplementedError

    def picture(self, sentence: str, room: float) -> Picture:
        """`room` is the length of the distance axis."""
        t, x, v = self.journey.t, self.journey.x, self.journey.v
        distance = Axis(-0.01 * room, 1.01 * room, "distance (mm)")
        present = v[round(self.now / t[1])]
        title = f"The axon at {number(self.now, 2)} ms"
        voltage = Axis(-118, 55, "V (mV)", ticks=(-80, -40, 0, 40))
        snapshot = Plot(title, distance, voltage, width=WIDE, height=230)
        snapshot.line(x, present, "ink")
        self.draw_axon(snapshot, present)

        traces = Plot("Two electrodes", self.time_axis(), Axis(-85, 55, "V (mV)"), height=220)
        for name, i, colour, dash in [
            ("A", len(x) // 4, "blue", "solid"),
            ("B", 3 * len(x) // 4, "green", "dashed"),
        ]:
            traces.line(t, v[:, i], colour, dash=dash, label=name)
            snapshot.line(x[i], [AXON_LEVEL + 9, 38], colour, width=1.2, dash=dash)
            snapshot.text((x[i], 47), name, colour, bold=True)
        self.cursor(traces)

        course = Plot("The whole journey", self.time_axis(), distance, height=220)
        extent = 0, self.duration, 0, x[-1]
        course.field(v[::2].T[::-1], "orange", -65, 30, extent=extent, label="V (mV)")
        course.moment(self.now, colour="ink", dash="dotted")
        return Picture(snapshot, traces, course, sentence=sentence)


class BareAxonLab(_Conduction):
    """Shock one end of a bare axon. Each patch of membrane sets off the next."""

    duration, stride, opening = 5, 0.025, 0.9

    diameter = Slider(60, 1000, default=476, unit="µm")

    def record(self) -> None:
        axon = Axon.bare(self.diameter, length=30, compartments=60)
        self.journey = axon.simulate(self.duration, dt=0.025)

    def draw_axon(self, plot: Plot, v: Vector) -> None:
        half, end = 2 + self.diameter / 100, self.journey.x[-1]
        bottom, top = AXON_LEVEL - half, AXON_LEVEL + half
        plot.field(v[None], "orange", -65, 30, extent=(0, end, bottom, top))
        plot.polygon([0, end, end, 0], [bottom, bottom, top, top], None, stroke="muted")

    def draw(self) -> Picture:
        speed = number(self.journey.speed, 1)
        return self.picture(
            f"In an axon {self.diameter} µm thick, the spike moves at {speed} m/s.", 30
        )


class MyelinLab(_Conduction):
    """Wrap a thin axon in myelin, then strip some of it away."""

    duration, stride, opening = 4, 0.02, 0.6

    diameter = Slider(5.0, 15.0, default=10.0, step=0.5, unit="µm")
    myelin = Slider(1.0, 100.0, default=100.0, log=True, label="Myelin left", unit="%")
    lesion = Slider(1, 10, default=6, label="Sheaths damaged")

    @property
    def damaged(self) -> slice:
        first = (NODES - self.lesion) // 2
        return slice(first, first + self.lesion)

    @property
    def sheath(self) -> Vector:
        """The share of its myelin that each internode has."""
        shares = np.ones(NODES - 1)
        shares[self.damaged] = self.myelin / 100
        return shares

    def record(self) -> None:
        axon = Axon.myelinated(self.diameter, NODES, self.sheath)
        self.journey = axon.simulate(self.duration, dt=0.02)

    def draw_axon(self, plot: Plot, v: Vector) -> None:
        x, sheath = self.journey.x, self.sheath
        patch = x[[self.damaged.start, self.damaged.stop]]
        plot.band(patch, plot.y.low, plot.y.high, "red", opacity=0.1, label="patch to damage")
        plot.line(x[[0, -1]], AXON_LEVEL, "muted")
        for share in sorted(set(sheath)):
            half = 1.5 + 7 * share
            for start in x[:-1][sheath == share]:
                span = [start + 0.14 * x[1], start + 0.86 * x[1]]
                plot.band(
                    span, AXON_LEVEL - half, AXON_LEVEL + half, "gold", opacity=0.6, label="myelin"
                )
        plot.points(x, v, "ink", size=2.5, label="node")
        plot.points(x[v > -20], AXON_LEVEL, "orange", size=4, label="firing")

    def draw(self) -> Picture:
        arrivals, x = self.journey.arrivals, self.journey.x
        if speed := self.journey.speed:
            delay = arrivals[3 * NODES // 4] - arrivals[NODES // 4]
            sentence = (
                f"The spike takes {number(delay, 2)} ms from A to B: on average "
                f"{number(speed, 1)} m/s."
            )
        elif self.journey.v[-1].max() > -50:
            sentence = f"After {self.duration} ms the spike has still not reached B."
        else:
            sentence = "The spike dies in the damaged stretch, and never reaches B."
        return self.picture(sentence, max(40, x[-1]))
