"""Rojas's symbol for a unit, and circuits laid out in columns by depth."""

import numpy as np

from ilab.draw import Node, Sheet, number
from ilab.draw.svg import Point
from ilab.models.mcculloch_pitts import Circuit

Signals = dict[str, int] | None
"""The bit on each wire, or None for a drawing at rest."""


def unit(sheet: Sheet, at: Point, threshold: int, fires: int | None, radius: float = 18) -> Node:
    """A circle with the threshold in its left half. The right half is dark, or lit if it fires."""
    colour = "ink" if fires is None else "blue" if fires else "grey"
    node = sheet.node(at, colour=colour, radius=radius, tint=0, width=2.5 if fires else 1.5)
    turn = np.linspace(-np.pi / 2, np.pi / 2, 13)
    half = at[0] + radius * np.cos(turn), at[1] + radius * np.sin(turn)
    sheet.polygon(*half, colour, opacity=0.25 if fires == 0 else 1, stroke=colour)
    size = min(max(0.62 * radius, 12), 22)
    sheet.text((at[0] - 0.45 * radius, at[1]), number(threshold), size=size, bold=True)
    return node


def lamp(sheet: Sheet, at: Point, name: str, bit: int | None) -> Node:
    """An input or an output: its bit in a box under its name, or at rest just its name."""
    if bit is None:
        sheet.text(at, name, size=13, italic=True)
        return Node(at, 9)
    sheet.text(at, name if len(name) < 9 else name[:6] + "…", offset=(0, -23))
    return sheet.box(at, (26, 24), str(bit), "blue" if bit else "grey", tint=bit or 0.08, size=13)


def wire(
    sheet: Sheet,
    source: Node | Point,
    target: Node | Point,
    bit: int | None,
    *,
    veto: bool = False,
    head: bool = True,
    words: str = "",
) -> None:
    """A wire that carries 1 is thick. A veto ends in a ring."""
    colour = "grey" if bit == 0 else "orange" if veto else "blue" if bit else "muted"
    ending = None if not head else "ring" if veto else "arrow"
    sheet.link(source, target, words, colour, width=2.6 if bit else 1.3, head=ending, size=13)


def _columns(circuit: Circuit) -> list[list[str]]:
    """Wires that skip a column get a lane of their own in it, so that none crosses a unit."""
    depth = circuit.depths()
    last = max(depth.values()) + 1
    needed_until = dict(depth) | dict.fromkeys(circuit.outputs.values(), last)
    for name, gate in circuit.units.items():
        for source in gate.excitatory + gate.inhibitory:
            needed_until[source] = max(needed_until[source], depth[name])
    return [
        [w for w in depth if depth[w] == column or depth[w] < column < needed_until[w]]
        for column in range(last)
    ]


def widest(circuit: Circuit) -> int:
    """The most units and wires that lie in one column."""
    return max(map(len, _columns(circuit)))


def circuit_sheet(
    title: str, circuit: Circuit, signals: Signals, width: float, height: float
) -> Sheet:
    """Inputs on the left and outputs on the right. The units of a crowded circuit are smaller."""
    depth, columns = circuit.depths(), _columns(circuit)
    feeds = {name: u.excitatory + u.inhibitory for name, u in circuit.units.items()}
    sheet = Sheet(title, width=width, height=height)
    margin = 16 if signals is None else 30
    across = np.linspace(margin, width - margin, len(columns) + 1).tolist()
    radius = min(18, 0.31 * (across[1] - across[0]), 0.47 * (height - 16) / (widest(circuit) or 1))
    bit = (signals or {}).get

    def spread(count: int) -> list[float]:
        return [12 + (height - 16) * (row + 0.5) / count for row in range(count)]

    previous: dict[str, Node] = {}
    for column, wires in enumerate(columns):
        sources_of = {w: feeds.get(w, ()) if depth[w] == column else (w,) for w in wires}
        wanted = {w: np.mean([previous[s].at[1] for s in f] or [0]) for w, f in sources_of.items()}
        here: dict[str, Node] = {}
        for name, y in zip(sorted(wires, key=wanted.__getitem__), spread(len(wires)), strict=True):
            at = across[column], y
            if column == 0:
                here[name] = lamp(sheet, at, name, bit(name))
            elif depth[name] < column:
                here[name] = Node((at[0] + radius, y))
                wire(sheet, previous[name], (at[0] - radius, y), bit(name), head=False)
                wire(sheet, (at[0] - radius, y), here[name], bit(name), head=False)
            else:
                gate = circuit.units[name]
                body = unit(sheet, at, gate.threshold, bit(name), radius)
                here[name] = Node((at[0] + radius, y))
                for source in gate.excitatory:
                    wire(sheet, previous[source], body, bit(source))
                for source in gate.inhibitory:
                    wire(sheet, previous[source], body, bit(source), veto=True)
        if column == 0 and signals and wires:
            sheet.handles("input", across[0], spread(len(wires)), "Flip input", size=16)
        previous = here
    outputs = sorted(circuit.outputs.items(), key=lambda output: previous[output[1]].at[1])
    heights = [previous[source].at[1] for _, source in outputs]
    if min(np.diff(heights), default=height) < 48:
        heights = spread(len(outputs))
    for (name, source), y in zip(outputs, heights, strict=True):
        wire(sheet, previous[source], lamp(sheet, (across[-1], y), name, bit(source)), bit(source))
    return sheet
