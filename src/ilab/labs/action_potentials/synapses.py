"""Synapses add up: in time on an integrate-and-fire neuron, and in space along a dendrite."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector
from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.interaction import Lab, Pointer, Slider
from ilab.models.dendrite import Contact, steady_voltage
from ilab.models.integrate_and_fire import IntegrateAndFire, Response, Synapse

REST = -70.0
DURATION = 150  # ms
LENGTH = 2.0  # of the dendrite that is shown, in length constants
LOOKS = {"excitatory": ("blue", "triangle"), "inhibitory": ("orange", "square")}


class IntegrateAndFireLab(Lab):
    """Inputs nudge the voltage, the leak undoes their work, and a threshold decides."""

    instructions = "Drag an input to change when it arrives."
    longest_caption = 85

    threshold = Slider(-68.0, -40.0, default=-55.0, step=0.5, unit="mV")
    tau = Slider(2, 40, default=10, label="τ", unit="ms")
    excitation = Slider(0.0, 2.0, default=0.6, step=0.05)
    inhibition = Slider(0.0, 6.0, default=3.0, step=0.1)
    reversal = Slider(-90, -40, default=-80, label="Inh. reversal", unit="mV")
    current = Slider(0.0, 3.0, default=0.0, step=0.05, unit="nA")

    def arrange(self, rng: Generator) -> None:
        self.inputs = {
            "excitatory": [10.0, 45.0, 49.0, 53.0, 110.0, 114.0, 118.0],
            "inhibitory": [82.0, 112.0],
        }

    def drag(self, pointer: Pointer) -> None:
        self.inputs[pointer.target][pointer.index] = pointer.x

    def respond(self) -> Response:
        synapses = [
            Synapse(self.inputs["excitatory"], self.excitation),
            Synapse(self.inputs["inhibitory"], self.inhibition, self.reversal),
        ]
        neuron = IntegrateAndFire(self.threshold, REST, tau=self.tau, dt=0.1)
        return neuron.simulate(self.current, DURATION, synapses)

    def draw(self) -> Picture:
        response, time = self.respond(), Axis(0, DURATION, "time (ms)")
        plot = Plot("Voltage", time, Axis(-86, -28, "V (mV)"), width=WIDE, height=250)
        # A train of spikes leaves no room for names beside the rules.
        plot.line([0, DURATION], REST, "muted", width=1.2, dash="dotted", label="rest")
        plot.line([0, DURATION], self.threshold, "red", width=1.2, dash="dashed", label="threshold")
        plot.line(response.t[::2], response.v[::2], "ink")
        spikes = response.spike_times
        feet, tips = (np.column_stack([spikes, 0 * spikes + v]) for v in (self.threshold, -30))
        plot.segments(feet, tips, "purple", width=2.5, label="output spike")

        rows = Axis(-0.6, 1.6, "input", ticks={1: "exc.", 0: "inh."})
        inputs = Plot("", Axis(0, DURATION), rows, width=WIDE, height=86)
        for row, (kind, (colour, shape)) in zip((1, 0), LOOKS.items(), strict=True):
            inputs.points(self.inputs[kind], row, colour, shape=shape, size=6, label=kind)
            inputs.handles(kind, self.inputs[kind], row, f"{kind} input", size=9)

        if len(spikes):
            count, when = plural(len(spikes), "spike"), "the first at" if len(spikes) > 1 else "at"
            sentence = f"The inputs set off {count}, {when} {number(spikes[0], 1)} ms."
        else:
            gap = number(self.threshold - response.v.max(), 1)
            sentence = f"No spike: the voltage stays {gap} mV short of the threshold."
        return Picture(inputs, plot, sentence=sentence)


class DendriteLab(Lab):
    """Move two open synapses along a dendrite, and see how much reaches the soma."""

    instructions = "Drag a synapse along the dendrite."

    excitation = Slider(0.0, 5.0, default=2.0, step=0.1)
    inhibition = Slider(0.0, 20.0, default=6.0, step=0.5)
    reversal = Slider(-90, -60, default=-70, label="Inh. reversal", unit="mV")

    def arrange(self, rng: Generator) -> None:
        self.places = {"excitatory": 1.0, "inhibitory": 1.8}

    def drag(self, pointer: Pointer) -> None:
        self.places[pointer.target] = min(max(pointer.x, 0), LENGTH)

    def voltage(self, x: Vector, *, inhibited: bool = True) -> Vector:
        return steady_voltage(
            x,
            Contact(self.places["excitatory"], self.excitation, 0),
            Contact(self.places["inhibitory"], self.inhibition * inhibited, self.reversal),
            rest=REST,
        )

    def draw(self) -> Picture:
        label = "distance from the soma (length constants)"
        along = Axis(-0.2, LENGTH + 0.05, label, ticks=(0, 0.5, 1, 1.5, 2))
        rows = Axis(-1.5, 1.5, "synapse", ticks={1: "exc.", 0: "soma", -1: "inh."})
        cell = Plot("", replace(along, label="", ticks=()), rows, width=WIDE, height=120)
        cell.line([-0.05, along.high], 0, "grey", width=9)
        cell.points(-0.06, 0, "grey", size=16)
        for side, (kind, (colour, shape)) in zip((1, -1), LOOKS.items(), strict=True):
            place = self.places[kind]
            cell.line(place, [side, 0.2 * side], colour, width=3)
            cell.points(place, side, colour, shape=shape, size=8)
            cell.handles(kind, place, side, f"{kind} synapse", size=14)

        x = np.sort([*np.linspace(0, along.high, 80), *self.places.values()])
        alone, both = self.voltage(x, inhibited=False), self.voltage(x)
        plot = Plot(
            "",
            along,
            Axis(-90, -10, "V (mV)", ticks=(-90, -70, -50, -30, -10)),
            width=WIDE,
            height=220,
        )
        plot.level(REST, "rest", dash="dotted")
        plot.line(x, alone, "blue", dash="dashed", label="excitation alone")
        plot.line(x, both, "ink", label="with inhibition")
        plot.points(0, both[0], "purple", size=5.5, label="at the soma")
        sentence = (
            f"Excitation alone moves the soma by {number(alone[0] - REST, 1)} mV. With the "
            f"inhibitory synapse open too, it moves by {number(both[0] - REST, 1)} mV."
        )
        return Picture(cell, plot, sentence=sentence)
