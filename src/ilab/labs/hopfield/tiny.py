"""Every state of a network of up to four units."""

import re
from itertools import combinations, product

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector
from ilab.draw import HALF, Node, Picture, Sheet, is_narrow, number, plural
from ilab.interaction import Choice, Lab, Pointer, Text
from ilab.models.hopfield import TIES, Hopfield

EXAMPLE = "++--"
ADVICE = "Type patterns of + and −, all of one length from 2 to 4, with spaces between them."
HEIGHT = 320


def spell(state: Vector) -> str:
    return "".join("+" if s > 0 else "−" for s in state)


class AllStatesLab(Lab):
    """See every state of a tiny network, ranked by energy, and every move between them."""

    instructions = "Click a state to see its fields and where it can go."

    patterns = Text(EXAMPLE, label="Stored patterns", limit=60, restarts=True)
    updates = Choice("one at a time", "all at once", restarts=True)
    tie = Choice(*TIES, label="At a field of zero", restarts=True)

    def arrange(self, rng: Generator) -> None:
        self.chosen = 1

    def start(self, rng: Generator) -> None:
        words = re.findall(r"[^\s,;]+", re.sub("[−–]", "-", self.patterns))
        self.understood = len({*map(len, words)}) == 1 and all(
            re.fullmatch("[+-]{2,4}", word) for word in words
        )
        words = words if self.understood else [EXAMPLE]
        self.stored = [[1 if sign == "+" else -1 for sign in word] for word in words]
        self.network = Hopfield(scaling="none", tie=self.tie).fit(self.stored)
        states = list(product((1, -1), repeat=len(words[0])))
        self.states, self.chosen = np.array(states), self.chosen % len(states)
        self.energies = np.array([*map(self.network.energy, states)])
        units = range(len(words[0])) if self.updates == "one at a time" else [None]
        self.moves = [
            sorted({states.index(tuple(self.network.step(s, unit))) for unit in units} - {i})
            for i, s in enumerate(states)
        ]

    def tap(self, pointer: Pointer) -> None:
        self.chosen = pointer.index

    def draw(self) -> Picture:
        panels = self._landscape(), self._units()
        if not self.understood:
            return Picture(*panels, sentence=f"{ADVICE} This is ++−−.", tone="bad")
        cycles = sum(self.moves[j] == [i] for i, to in enumerate(self.moves) for j in to) // 2
        ways = " or ".join(
            f"{spell(self.states[j])} (E = {number(self.energies[j])})"
            for j in self.moves[self.chosen]
        )
        fate = f"goes to {ways}" if ways else "stays"
        return Picture(
            *panels,
            sentence=f"{plural(self.moves.count([]), 'fixed point')} and "
            f"{plural(cycles, 'two-cycle')}. {spell(self.states[self.chosen])} has "
            f"E = {number(self.energies[self.chosen])} and {fate}.",
        )

    def _places(self, sheet: Sheet) -> list[Node]:
        """A band for each energy, highest first. Opposite states mirror each other."""
        places, levels = {}, np.unique(self.energies)[::-1]
        last, pairs_a_row = len(self.states) - 1, int(sheet.width - 50) // 100
        bands = [np.flatnonzero(self.energies[: last // 2 + 1] == level) for level in levels]
        bands_in_rows = [np.array_split(band, -(-len(band) // pairs_a_row)) for band in bands]
        pitch, top = HEIGHT / sum(map(len, bands_in_rows)), 0.0
        middle, half = (sheet.width + 50) / 2, (sheet.width - 50) / 2
        for level, rows in zip(levels, bands_in_rows, strict=True):
            depth = pitch * len(rows)
            sheet.box(
                (sheet.width / 2, top + depth / 2),
                (sheet.width, depth - 3),
                colour="wash",
                tint=1,
                width=0,
            )
            sheet.text((5, top + depth / 2), f"E = {number(level)}", "muted", anchor="start")
            for row in rows:
                for k, i in enumerate(row):
                    out, y = half * (k + 0.5) / len(row), top + pitch / 2
                    # Put each state on the side of the first pattern, or of its opposite.
                    out *= 1 if self.states[i] @ self.stored[0] >= 0 else -1
                    places[i], places[last - i] = (middle - out, y), (middle + out, y)
                top += pitch
        return [Node(places[i], 22, 10) for i in range(last + 1)]

    def _landscape(self) -> Sheet:
        sheet = Sheet("All the states", width=HALF if is_narrow() else 490, height=HEIGHT)
        nodes = self._places(sheet)
        for i in sorted(range(len(nodes)), key=lambda i: i == self.chosen):
            colour, width = ("orange", 2.2) if i == self.chosen else ("grey", 1)
            for j in self.moves[i]:
                across, down = np.abs(np.subtract(nodes[i].at, nodes[j].at))
                bend = 0 if down else 13 + across / 12  # longer arcs clear the shorter ones
                sheet.link(nodes[i], nodes[j], colour=colour, width=width, bend=bend)
        for i, (node, state) in enumerate(zip(nodes, self.states, strict=True)):
            colour = "orange" if i == self.chosen else "grey" if self.moves[i] else "blue"
            tint = 0.08 if self.moves[i] else 0.9
            sheet.box(
                node.at, (44, 20), "\N{HAIR SPACE}".join(spell(state)), colour, tint=tint, size=13
            )
        x, y = np.transpose([node.at for node in nodes])
        kept = [state in self.stored for state in self.states.tolist()]
        sheet.points([], [], "blue", shape="square", size=6, label="fixed point")
        sheet.points(x[kept] + 21, y[kept] - 10, "gold", shape="diamond", size=6, label="stored")
        sheet.handles("state", x, y, "State", size=20)
        return sheet

    def _units(self) -> Sheet:
        state = self.states[self.chosen]
        sheet = Sheet(f"The network in state {spell(state)}", width=230, height=HEIGHT)
        corners = [(45, 85), (185, 85), (185, 225), (45, 225)][: len(state)]
        nodes, W = [Node(at, 20) for at in corners], self.network.weights_
        for i, j in combinations(range(len(state)), 2):
            colour = "blue" if W[i, j] > 0 else "orange" if W[i, j] < 0 else "grey"
            along, width = 0.3 if j - i == 2 else 0.5, min(1 + abs(W[i, j]) / 2, 4)
            sheet.link(
                nodes[i], nodes[j], number(W[i, j]), colour, width=width, head=None, along=along
            )
        for i, (at, h) in enumerate(zip(corners, self.network.fields(state), strict=True)):
            tint = 0.9 if state[i] > 0 else 0.05
            sheet.node(at, spell(state[i : i + 1]), "muted", radius=20, tint=tint, size=20)
            sheet.text(
                at, f"h_{{{i + 1}}} = {number(h)}", size=13, offset=(0, -34 if i < 2 else 34)
            )
        return sheet
