"""A typed formula, built from McCulloch–Pitts units."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ilab.draw import HALF, MatrixPanel, Picture, is_narrow, plural
from ilab.draw.panel import TITLE_HEIGHT
from ilab.interaction import Lab, Pointer, Slider, Text, button
from ilab.labs.gates.wiring import circuit_sheet, widest
from ilab.models.formula import MAX_LENGTH
from ilab.models.mcculloch_pitts import Circuit, corners

HALF_ADDER = "sum = a XOR b; carry = a AND b"
FULL_ADDER = "sum = a XOR b XOR c; carry = (a AND b) OR (c AND (a XOR b))"
SWITCH = "y = (s AND a) OR (NOT s AND b)"
MOST = {"inputs": 4, "outputs": 4, "units": 20, "layers": 6, "wires abreast": 12}
HEIGHT = 276


class GateCircuitLab(Lab):
    """Type a formula with AND, OR, NOT, XOR, NAND, NOR or IMPLY, and get units that compute it."""

    instructions = "Click an input to flip it."

    formula = Text(HALF_ADDER, limit=10 * MAX_LENGTH)
    ticks = Slider(0, MOST["layers"], default=MOST["layers"], label="Ticks since flip")

    @button("Half adder")
    def half_adder(self) -> None:
        self.set(formula=HALF_ADDER)

    @button("Full adder")
    def full_adder(self) -> None:
        self.set(formula=FULL_ADDER)

    @button("Switch")
    def switch(self) -> None:
        self.set(formula=SWITCH)

    def arrange(self, rng: Generator) -> None:
        self._install(Circuit.from_formula(HALF_ADDER))
        self.changed("formula")

    def changed(self, name: str) -> None:
        if name == "formula":
            try:
                self._install(Circuit.from_formula(self.formula))
            except ValueError as error:
                self.trouble = str(error)

    def _install(self, circuit: Circuit) -> None:
        parts = circuit.inputs, circuit.outputs, circuit.units
        sizes = *map(len, parts), max(circuit.depths().values()), widest(circuit)
        for (what, most), size in zip(MOST.items(), sizes, strict=True):
            if size > most:
                raise ValueError(f"That needs {size} {what}, and there is room to draw {most}.")
        self.circuit, self.trouble = circuit, ""
        self.inputs = dict.fromkeys(circuit.inputs, 1)
        self.earlier = self.inputs | dict.fromkeys(circuit.inputs[-1:], 0)

    def tap(self, pointer: Pointer) -> None:
        name = self.circuit.inputs[pointer.index]
        self.earlier, self.inputs = self.inputs, self.inputs | {name: 1 - self.inputs[name]}

    def signals(self, ticks: int) -> dict[str, int]:
        """The bit on every wire, some ticks after the last flip."""
        signals: dict[str, Any] = {**self.circuit.settle(self.earlier), **self.inputs}
        for _ in range(ticks):
            signals = self.circuit.tick(signals)
        return {wire: int(bit) for wire, bit in signals.items()}

    def draw(self) -> Picture:
        circuit, signals = self.circuit, self.signals(self.ticks)
        title = "The last circuit that could be built" if self.trouble else "The circuit"
        sheet = circuit_sheet(title, circuit, signals, HALF if is_narrow() else 500, HEIGHT)
        if self.trouble:
            return Picture(sheet, self._table(), sentence=self.trouble, tone="bad")
        layers = plural(max(circuit.depths().values()), "layer")
        said = ", ".join(f"{name} = {signals[wire]}" for name, wire in circuit.outputs.items())
        settled = signals == circuit.settle(self.inputs)
        state = "It has settled at" if settled else "The change is still on its way, and for now"
        sentence = f"{plural(len(circuit.units), 'unit')} in {layers}. {state} {said}."
        return Picture(sheet, self._table(), sentence=sentence)

    def _table(self) -> MatrixPanel:
        rows, outputs = corners(len(self.inputs)), self.circuit.truth_table()
        table = MatrixPanel(
            "Its truth table",
            np.column_stack([0.25 * rows, *outputs.values()]),
            columns=[name[:8] for name in (*self.inputs, *outputs)],
            words=np.column_stack([rows, *outputs.values()]).astype(str).tolist(),
            limit=1,
            cell=(56, 50),
            width=HALF if is_narrow() else 220,
            height=TITLE_HEIGHT + HEIGHT,
        )
        table.outline(rows.tolist().index([*self.inputs.values()]))
        return table
