"""The five panels of the playground."""

from collections.abc import Sequence

import numpy as np

from ilab.compute import Array, Matrix, Vector, uncompiled
from ilab.draw import HALF, Axis, Node, Panel, Plot, is_narrow, number, plural
from ilab.draw.axis import round_up
from ilab.draw.network import NetworkSheet
from ilab.draw.svg import Point
from ilab.interaction.own_tables import Samples, clipped
from ilab.models.network import Network

REACH = 2.0  # the data lie within this of the origin, which gives x₁ and x₂ a spread near 1
OWN_REACH = 1.85
MOST_LAYERS, MOST_UNITS = 6, 8
FEATURES = {
    "x1": "x_{1}",
    "x2": "x_{2}",
    "x1_squared": "x_{1}^{2}",
    "x2_squared": "x_{2}^{2}",
    "x1_x2": "x_{1}x_{2}",
    "sin_x1": "sin πx_{1}",
    "sin_x2": "sin πx_{2}",
}
SHORT_NAMES = ("x₁", "x₂", "x₁²", "x₂²", "x₁x₂", "s₁", "s₂")
CELLS = 42
HEIGHT, LOWER_HEIGHT, THIRD = 286, 158, 236


def features(X: Matrix) -> Matrix:
    """All seven inputs, a column each."""
    return np.column_stack([X, X**2, X[:, 0] * X[:, 1], np.sin(np.pi * X)])


def bounded(size: float) -> float:
    """A size that can be drawn, even on the brink of divergence."""
    return float(size) if size < 1e30 else 1e30


_SIDE = REACH * ((2 * np.arange(CELLS) + 1) / CELLS - 1)
_GRID = features(np.column_stack([np.tile(_SIDE, CELLS), np.repeat(-_SIDE, CELLS)])).T.astype("f4")


class Maps:
    """The z and a of every unit over the whole square: `a[layer][unit]` is a picture."""

    def __init__(self, network: Network, used: list[int]) -> None:
        with uncompiled():
            network.forward(_GRID[used])
        self.used, self.layers = used, network.layers
        self.z = [_pictures(layer.z) for layer in self.layers]
        self.a = [_pictures(layer.a) for layer in self.layers]
        self.classifies = network.output == "sigmoid"
        if self.classifies:
            self.a[-1] = 2 * self.a[-1] - 1  # so that an even chance is clear


def _pictures(values: Matrix) -> Array:
    # fmin and fmax pass over NaN, which the last finite weights may still give in a corner.
    return np.asarray(np.fmax(np.fmin(values, 1e15), -1e15).reshape(-1, CELLS, CELLS))


def diagram(maps: Maps, selected: tuple[int, int]) -> Panel:
    """Each unit as a small map of its activation, with the links and the buttons between."""
    widths = [len(FEATURES), *(len(a) for a in maps.a)]
    width = HALF if is_narrow() else 440
    margins = 62, 66, 20, 16
    sheet = NetworkSheet(
        "", widths, width=width, height=HEIGHT + 24, margins=margins, radius=15, spacing=38
    )
    first = np.zeros((widths[1], len(FEATURES)))
    first[:, maps.used] = maps.layers[0].W
    for depth, W in enumerate([first, *(layer.W for layer in maps.layers[1:])], 1):
        sheet.links(depth, W, limit=4, thickest=2.8, curved=True, key=True)

    for k, (node, name) in enumerate(zip(sheet.nodes[0], FEATURES.values(), strict=True)):
        on, away = k in maps.used, (-node.radius - 4, 0)
        _tile(
            sheet,
            node,
            _GRID[k].reshape(CELLS, CELLS),
            "muted" if on else "grey",
            0.9 if on else 0.25,
        )
        sheet.text(node.at, name, "ink" if on else "muted", size=11, anchor="end", offset=away)
    for depth, layer in enumerate(maps.a):
        for unit, picture in enumerate(layer):
            frame = "purple" if (depth, unit) == selected else "muted"
            _tile(sheet, sheet.nodes[depth + 1][unit], picture, frame, 0.9)
    inputs, *layers = sheet.nodes
    switches = {f"Switch input {name}": n.at for name, n in zip(FEATURES, inputs, strict=True)}
    units = {
        f"Inspect layer {depth}, unit {unit}": node.at
        for depth, layer in enumerate(layers, 1)
        for unit, node in enumerate(layer, 1)
    }
    _grips(sheet, "input", switches, sheet.radius)
    _grips(sheet, "unit", units, sheet.radius)
    sheet.text((inputs[0].at[0], 35), "inputs", "muted", size=11, anchor="end", offset=(14, 0))
    sheet.text(layers[-1][0].at, "ŷ", size=13, offset=(0, -26))
    _shape_buttons(sheet)
    return sheet


def _shape_buttons(sheet: NetworkSheet) -> None:
    """Plus and minus, first for the number of layers and then for the units in each."""
    first, *hidden, last = (column[0].at[0] for column in sheet.nodes)
    middle = (first + last) / 2
    sheet.text((middle, 11), plural(len(hidden), "hidden layer"), size=13, bold=True)
    for target, sign, side in [("fewer", "−", -1), ("more", "+", 1)]:
        places = {f"{target} layers": (middle + 66 * side, 11.0)}
        for depth, x in enumerate(hidden, 1):
            places[f"{target} units in layer {depth}"] = x + 9.3 * side, 35
        for at in places.values():
            sheet.node(at, sign, "grey", radius=8.5, width=1, size=13)
        _grips(sheet, target, places, 9.3)


def _grips(sheet: NetworkSheet, target: str, places: dict[str, Point], size: float) -> None:
    x, y = np.transpose(list(places.values()))
    sheet.handles(target, x, y, list(places), size)


def _tile(sheet: NetworkSheet, node: Node, picture: Matrix, frame: str, opacity: float) -> None:
    (x, y), r = node.at, node.radius
    values = picture[1::3, 1::3]
    reach = max(1.0, float(np.abs(values).max()))
    width = 3 if frame == "purple" else 1.2
    sheet.box(node.at, (2 * r + width, 2 * r + width), "", frame, corner=2, tint=0, width=width)
    sheet.field(
        values, low=-reach, high=reach, extent=(x - r, x + r, y + r, y - r), opacity=opacity
    )


def output(maps: Maps, selected: tuple[int, int], samples: Samples | None = None) -> Panel:
    """The network's answer everywhere, and the line along which the chosen unit's z is 0."""
    width, side = (HALF, 300) if is_narrow() else (280, 256)
    area = (width - side) / 2 + 9, 26, side, side
    axis = Axis(-REACH, REACH)
    panel = Panel("The output ŷ", axis, axis, width, side + 46, area)
    if samples:
        across, up = samples.axes(samples.fitted(OWN_REACH), REACH)
        panel = Plot("The output ŷ", across, up, width=width, height=side + 46)
    panel.field(maps.a[-1][0], opacity=0.5)
    panel.polygon(
        [-REACH, REACH, REACH, -REACH], [-REACH, -REACH, REACH, REACH], None, stroke="grey", width=1
    )
    panel.contour(maps.z[-1][0], 0, width=1.3)
    if selected[0] < len(maps.z) - 1:
        panel.contour(maps.z[selected[0]][selected[1]], 0, "purple", width=2.5)
    if samples and samples.classes:
        negative, positive = (clipped(name, 12) for name in samples.classes)
    elif samples:
        middle = number((samples.y.min() + samples.y.max()) / 2)
        negative, positive = f"y < {middle}", f"y > {middle}"
    else:
        negative, positive = ("class 0", "class 1") if maps.classifies else ("y < 0", "y > 0")
        _name_the_sides(panel)
    panel.points([], [], "blue", label=positive)
    panel.points([], [], "orange", shape="triangle", label=negative)
    return panel


def _name_the_sides(panel: Panel) -> None:
    for value, anchor in [(-REACH, "start"), (REACH, "end")]:
        panel.text((value, -REACH), number(value), "muted", size=11, anchor=anchor, offset=(0, 10))
        down = 6 if value > 0 else -6
        panel.text(
            (-REACH, value), number(value), "muted", size=11, anchor="end", offset=(-2, down)
        )
    panel.text((0, -REACH), "x_{1}", offset=(0, 10))
    panel.text((-REACH, 0), "x_{2}", anchor="end", offset=(-3, 0))


def scatter(panel: Panel, X: Matrix, y: Vector, classifies: bool, hollow: bool) -> None:
    """Points by class. For regression, a larger marker means a target further from zero."""
    grades = np.ones(len(y)) if classifies else np.minimum(np.floor(3 * np.abs(y)), 2)
    for colour, shape, side in [("blue", "circle", y > 0), ("orange", "triangle", y <= 0)]:
        for grade, size in enumerate((1.8, 2.8, 3.8)):
            x1, x2 = X[side & (grades == grade)].T
            panel.points(x1, x2, colour, shape=shape, size=size, hollow=hollow)


def _small_plot(title: str, x: Axis, y: Axis) -> Plot:
    return Plot(title, x, y, width=HALF if is_narrow() else THIRD, height=LOWER_HEIGHT)


def loss_curves(history: Sequence[tuple[int, float, float]]) -> Panel:
    # A logarithmic axis has no epoch 0, so that is shown only until there is an epoch 1.
    epochs, train, test = np.transpose(history[1:] if history[-1][0] else history)
    last = 10 ** max(2, np.ceil(np.log10(epochs[-1] + 1)))
    losses = Axis(7e-4, 3, log=True, ticks=(0.001, 0.01, 0.1, 1))
    plot = _small_plot("Loss", Axis(1, last, "epoch", log=True), losses)
    for curve, colour, dash, name, end, anchor in [
        (train, "ink", "solid", "— training", 1, "start"),
        (test, "red", "dashed", "- - test", last, "end"),
    ]:
        x, heights = np.maximum(epochs, 1), curve.clip(losses.low, losses.high)
        plot.line(x, heights, colour, dash=dash, width=1.8)
        # The key flanks the title, since this row has no height to spare.
        shift = -28 if anchor == "start" else 0
        plot.text((end, losses.high), name, colour, size=11, anchor=anchor, offset=(shift, -15))
        plot.points(x[-1], heights[-1], colour, size=3)
    return plot


def gradients(sizes: list[float]) -> Panel:
    names = [*(str(k) for k in range(1, len(sizes))), "ŷ"]
    axis = Axis(1e-8, 10, log=True, ticks={1e-8: "10^{−8}", 1e-4: "10^{−4}", 1: "1"})
    plot = _small_plot("Gradient size (r.m.s.)", Axis.of(names, "layer"), axis)
    plot.bars(range(len(sizes)), np.maximum(sizes, axis.low), "red", opacity=0.7)
    return plot


def reach_for(values: Vector) -> float:
    return round_up(max(2, 1.05 * float(np.abs(values).max())))


def weights(owner: str, values: Vector, sources: list[str], reach: float) -> Panel:
    """A bar to drag for each weight, for the bias and for a PReLU's leak."""
    names = [*sources, "b", "α"][: len(values)]
    axis = Axis(-1.1 * reach, 1.1 * reach, ticks=(-reach, 0, reach))
    plot = _small_plot(f"Weights into {owner}", Axis.of(names, "from (drag to edit)"), axis)
    at = np.arange(len(values))
    plot.bars(at, np.maximum(values, 0), "blue", thickness=0.5)
    plot.bars(at, np.minimum(values, 0), "orange", thickness=0.5)
    plot.points(at, values, "purple", size=4.5)
    plot.handles("weight", at, values, [f"Weight from {name}" for name in names], size=9)
    return plot
