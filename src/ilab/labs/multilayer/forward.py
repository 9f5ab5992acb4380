"""A forward pass, one unit at a time, as a network and as matrices."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, uncompiled
from ilab.draw import Picture, Sheet, number
from ilab.draw.network import NetworkSheet
from ilab.interaction import Choice, Lab, Slider, Toggle
from ilab.models.network import Network
from ilab.models.network.passes import Layer

OTHER_SAMPLES = [(0, 1), (-1, 2)]
ORDER = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]  # (layer, unit)
ROW, WEIGHT, VALUE = 24, 34, 46  # the height of a cell, and its two widths


def small_network(activation: str = "relu") -> Network:
    """The 2-3-2 network of the worked example."""
    network = Network((2, 3, 2), activation, dtype=np.float64)
    hidden, output = network.layers
    hidden.W[...], hidden.b[:, 0] = [[1, -1], [0.5, 2], [-2, 1]], [0.5, -1, 1]
    output.W[...], output.b[:, 0] = [[2, 1, 3], [-2, 0.5, 1]], [-1, 0.5]
    return network


def _short(value: float) -> str:
    return number(value, 3).rstrip("0").rstrip(".")


class ForwardPassLab(Lab):
    """Carry an input through a network one unit at a time, with every number shown."""

    pace = 0.7
    still_steps = 3

    x1 = Slider(-3.0, 3.0, default=2.0, step=0.5, label="Input x_{1}")
    x2 = Slider(-3.0, 3.0, default=1.0, step=0.5, label="Input x_{2}")
    activation = Choice("relu", "sigmoid", "step", label="Hidden activation f")
    batch = Toggle(label="A batch of three")

    def start(self, rng: Generator) -> None:
        self.at = ORDER[0]

    def advance(self) -> None:
        self.at = ORDER[ORDER.index(self.at) + 1]
        if self.at == ORDER[-1]:
            self.finish("The pass is complete. Move an input, and every number follows.")

    @property
    def layers(self) -> list[Layer]:
        network = small_network(self.activation)
        with uncompiled():
            network.forward(np.transpose([(self.x1, self.x2), *OTHER_SAMPLES * self.batch]))
        return network.layers

    def draw(self) -> Picture:
        layers, (depth, unit) = self.layers, self.at
        layer = layers[depth]
        terms = [
            f"({_short(w)})({_short(a)})" for w, a in zip(layer.W[unit], layer.x[:, 0], strict=True)
        ]
        b = layer.b[unit, 0]
        total = f"{' + '.join(terms)} {'−' if b < 0 else '+'} {_short(abs(b))}"
        result = (
            "The output is linear, so ŷ = z."
            if depth
            else f"Then a = f(z) = {_short(layer.a[unit, 0])}."
        )
        name = "Output" if depth else "Hidden unit"
        sentence = f"{name} {unit + 1}: z = {total} = {_short(layer.z[unit, 0])}. {result}"
        return Picture(self._network(layers), self._matrices(layers), sentence=sentence)

    def _known(self, depth: int) -> int:
        """How many units of a layer have had their turn."""
        return sum(place <= self.at for place in ORDER if place[0] == depth)

    def _network(self, layers: list[Layer]) -> NetworkSheet:
        sheet = NetworkSheet(
            "Unit by unit", (2, 3, 2), height=354, margins=(32, 54, 32, 50), radius=29, spacing=130
        )
        sheet.links(1)
        sheet.links(2)
        for depth, layer in enumerate(layers):
            for unit, node in enumerate(sheet.nodes[depth + 1]):
                now, known = (depth, unit) == self.at, unit < self._known(depth)
                for source in sheet.nodes[depth] * now:
                    sheet.link(source, node, colour="purple", width=3, head=None)
                z, a = (_short(v[unit, 0]) if known else "?" for v in (layer.z, layer.a))
                words = f"ŷ_{{{unit + 1}}}\n{a}" if depth else f"z = {z}\na = {a}"
                colour = "purple" if now else "blue" if known else "grey"
                sheet.node(node.at, words, colour, radius=29, width=3 if now else 1.5, size=11)
                sheet.text(node.at, f"b = {_short(layer.b[unit, 0])}", "purple", offset=(0, 39))
        sheet.label_links(1, layers[0].W, "purple", share=0.66, size=12)
        sheet.label_links(2, layers[1].W, "purple", share=0.34, size=12)
        for i, (node, x) in enumerate(zip(sheet.nodes[0], layers[0].x[:, 0], strict=True), 1):
            sheet.node(node.at, f"x_{{{i}}}\n{_short(x)}", "blue", radius=29)
        for depth, heading in enumerate(("inputs", "hidden layer", "outputs")):
            sheet.heading(depth, heading)
        return sheet

    def _matrices(self, layers: list[Layer]) -> Sheet:
        """Each score stands level with its row of weights, and under its column of inputs."""
        sheet = Sheet("Row times column", height=354)
        z, a = ("Z", "A") if self.batch else ("z", "a")
        left, tops = 190, (26, 102, 202, 302)
        for depth, layer in enumerate(layers):
            above, level = tops[2 * depth : 2 * depth + 2]
            known, row = self._known(depth), self.at[1] if depth == self.at[0] else None
            up, below = f"^{{({depth + 1})}}", f"{a}^{{({depth})}}"
            name = f"{below} = f({z}^{{(1)}})" if depth else f"{below}, the input"
            shown = self._known(0) if depth else 2
            _table(sheet, name, layer.x, (left, above), shown, column=None if row is None else 0)
            name = f"{z}{up} = W{up}{below} + b{up}"
            _table(sheet, name, layer.z, (left, level), known, row, None if row is None else 0)
            corner = left - 66 - WEIGHT * layer.W.shape[1], level
            _table(sheet, f"W{up}", layer.W, corner, row=row, colour="purple")
            _table(sheet, f"b{up}", layer.b, (left - 54, level), row=row, colour="purple")
        return sheet


def _table(
    sheet: Sheet,
    name: str,
    values: Matrix,
    corner: tuple[float, float],
    known: int = 3,
    row: int | None = None,
    column: int | None = None,
    colour: str = "blue",
) -> None:
    """Cells with the first `known` rows filled in, and a row, a column or one cell picked out."""
    across = WEIGHT if colour == "purple" else VALUE
    sheet.text(corner, name, anchor="start", offset=(0, -11))
    for (i, j), value in np.ndenumerate(values):
        picked = (row, column) != (None, None) and row in (None, i) and column in (None, j)
        at = corner[0] + across * (j + 0.5), corner[1] + ROW * (i + 0.5)
        words, hue = (_short(value), colour) if i < known else ("?", "grey")
        tint, width = (0.25, 2) if picked else (0.05, 0.6)
        sheet.box(at, (across - 2, ROW - 2), words, hue, corner=2, tint=tint, width=width)
