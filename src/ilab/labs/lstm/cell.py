"""The LSTM cell: its diagram, and its gates under the reader's control."""

from collections.abc import Mapping

import numpy as np

from ilab.draw import Axis, Node, Picture, Plot, Sheet, number
from ilab.interaction import Diagram, Lab, Slider, button
from ilab.labs.recurrent.unroll import factor
from ilab.models.recurrent.steps import lstm_cell

HEIGHT, MEMORY, GATES, BUS = 272, 40, 182, 228  # the sheet, and the heights of its three rows
STEPS = 20


def _frame(title: str) -> Sheet:
    sheet = Sheet(title, height=HEIGHT)
    sheet.box((180, 128), (268, 236), colour="grey", corner=16, tint=0.07, width=1)
    return sheet


def _inputs(sheet: Sheet, reach: float, colour: str = "blue") -> None:
    """The old state and the new input, joined on one line."""
    sheet.line([6, reach], BUS, colour)
    sheet.line(62, [BUS, 256], colour)
    sheet.text((22, BUS - 14), "h_{t−1}", colour, size=14)
    sheet.text((62, 263), "x_{t}", colour, size=14)


def _operator(sheet: Sheet, x: float, y: float, sign: str) -> Node:
    return sheet.node((x, y), sign, "ink", radius=11, tint=0, size=16)


def cell_sheet(
    title: str, values: Mapping[str, float] | None = None, gate: str = "σ", squashed: bool = True
) -> Sheet:
    """The cell with its layers named or, given values, with its numbers."""
    sheet = _frame(title)
    forget, add = _operator(sheet, 86, MEMORY, "×"), _operator(sheet, 188, MEMORY, "+")
    write, show = _operator(sheet, 188, 110, "×"), _operator(sheet, 288, 136, "×")
    for source, target in ((6, MEMORY), forget), (forget, add), (add, (354, MEMORY)):
        sheet.link(source, target, colour="green", width=3.5)
    if squashed:
        squash = sheet.box((288, 86), (38, 22), "tanh", "ink", corner=11, tint=0)
        sheet.link(squash, show)
    sheet.link((288, MEMORY), squash if squashed else show, colour="green")
    sheet.link(write, add)
    sheet.line(288, [148, BUS], "blue")
    sheet.link((288, BUS), (354, BUS), colour="blue", width=2)
    _inputs(sheet, 239, "blue" if values is None else "grey")

    for name, x, target in (
        ("f", 86, forget),
        ("i", 137, write),
        ("a", 188, write),
        ("o", 239, show),
    ):
        words = ("tanh" if name == "a" else gate) if values is None else number(values[name], 2)
        colour = "muted" if name == "a" else "orange"
        layer = sheet.box((x, GATES), (42, 26), words, colour, tint=0.15, size=13)
        sheet.link((x, BUS), layer, colour="blue" if values is None else "grey")
        width = 1.5 if values is None else 0.7 + 2.5 * abs(values[name])
        if x == target.at[0]:
            sheet.link(layer, target, colour=colour, width=width)
        else:
            sheet.line(x, [GATES - 14, target.at[1]], colour, width=width)
            sheet.link((x, target.at[1]), target, colour=colour, width=width)
        sheet.text((x - 10, 155), name, colour, size=15, italic=True, bold=True)

    sheet.text((22, MEMORY - 17), "c_{t−1}", "green", size=14)
    sheet.text((336, MEMORY - 17), "c_{t}", "green", size=14)
    sheet.text((336, BUS - 16), "h_{t}", "blue", size=14)
    if values is None:
        for x, y, words in (116, 66, "forget"), (156, 94, "input"), (250, 121, "output"):
            sheet.text((x, y), words, "orange")
        return sheet
    for x, y, value, colour in [
        (23, MEMORY + 18, values["c_old"], "green"),
        (137, MEMORY - 14, values["f"] * values["c_old"], "green"),
        (211, 78, values["i"] * values["a"], "ink"),
        (337, MEMORY + 18, values["c"], "green"),
        (337, BUS + 17, values["h"], "blue"),
    ]:
        sheet.text((x, y), number(value, 2), colour, size=13, bold=True)
    return sheet


class LstmCell(Diagram):
    def draw(self) -> Picture:
        plain = _frame("An Elman cell")
        layer = plain.box((180, 128), (42, 26), "tanh", "muted", tint=0.15, size=13)
        _inputs(plain, 180)
        plain.link((180, BUS), layer, colour="blue")
        plain.line([180, 180, 288, 288], [114, 70, 70, BUS], "blue")
        plain.link((288, BUS), (354, BUS), colour="blue", width=2)
        plain.text((336, BUS - 16), "h_{t}", "blue", size=14)
        sentence = (
            "Each shaded box is a layer with weights. All that an Elman cell remembers must pass "
            "through one. The LSTM's thick upper line, the cell state, passes through none."
        )
        return Picture(plain, cell_sheet("An LSTM cell"), sentence=sentence)


class LstmGatesLab(Lab):
    """Be the three gates of one cell, and decide what it keeps, writes and shows."""

    f = Slider(0.0, 1.0, default=0.9, step=0.01, label="Forget gate f")
    i = Slider(0.0, 1.0, default=0.2, step=0.01, label="Input gate i")
    o = Slider(0.0, 1.0, default=0.5, step=0.01, label="Output gate o")
    a = Slider(-1.0, 1.0, default=0.5, step=0.05, label="Candidate a")
    c_old = Slider(-3.0, 3.0, default=2.0, step=0.1, label="Old cell state")

    @button("Keep")
    def keep(self) -> None:
        self.set(f=1, i=0)

    @button("Erase")
    def erase(self) -> None:
        self.set(f=0, i=0)

    @button("Overwrite")
    def overwrite(self) -> None:
        self.set(f=0, i=1)

    @button("Add")
    def add(self) -> None:
        self.set(f=1, i=1)

    def states(self) -> tuple[list[float], list[float]]:
        """c from step 0, and h from step 1, while the gates stay as they are."""
        c, h = [self.c_old], []
        for _ in range(STEPS):
            memory, shown = lstm_cell(self.f, self.i, self.o, self.a, c[-1])
            c.append(memory)
            h.append(float(shown))
        return c, h

    def draw(self) -> Picture:
        c, h = self.states()
        parts = {"c": c[1], "h": h[0]}
        across, t = Axis(0, STEPS, "step"), np.arange(STEPS + 1)
        plot = Plot("If the gates stay like this", across, Axis(-4, 4, "value"), height=278)
        plot.level(0, dash="solid", colour="grey")
        plot.line(t, c, "green", width=1.2)
        plot.points(t, c, "green", size=3.5, label="cell state c")
        plot.points(t[1:], h, "blue", shape="triangle", size=3.5, label="hidden state h")
        if abs(c[-1]) > 4:
            words = f"c reaches {number(c[-1])}"
            plot.text((STEPS, 3.4 * np.sign(c[-1])), words, "green", anchor="end", halo=True)
        f, i, o, a, old = (factor(value, None) for value in self.values.values())
        sentence = (
            f"c = {f} × {old} + {i} × {a} = {number(c[1])}, and "
            f"h = {o} × tanh({number(c[1])}) = {number(h[0])}. "
            f"After {STEPS} steps c is {number(c[-1])}, and the old state has been multiplied by "
            f"{number(self.f**STEPS)}."
        )
        return Picture(cell_sheet("One step", self.values | parts), plot, sentence=sentence)
