"""Paint pictures, store them, damage one, and watch it return."""

import numpy as np
from numpy.random import Generator, default_rng

from ilab.compute import Matrix, Vector
from ilab.draw import HALF, WIDE, Axis, Panel, Picture, Plot, Sheet, is_narrow, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider, button
from ilab.interaction.own_data import TakesImages, stencil
from ilab.labs.brush import Brush
from ilab.labs.hopfield.pictures import SIDE, drawings, frame, show
from ilab.models.hopfield import RULES, Hopfield, overlap
from ilab.models.hopfield_capacity import damage, random_patterns

UNITS = SIDE**2
SLOTS = 10
THIRD, CELL, MARGIN = 236, 22, 8


class RecallLab(Lab):
    """Store pictures in 100 units, then give the network a damaged one."""

    instructions = "Paint on the state. Click a stored picture to start from a damaged copy of it."
    pace = 8
    still_steps = 12
    random = True

    pictures = Choice("shapes", "letters", "random", "none", label="Stored", rearranges=True)
    rule = Choice(*RULES, restarts=True)
    updates = Choice("one at a time", "all at once", restarts=True)
    noise = Slider(0, 100, default=20, label="Pixels flipped")
    yours = TakesImages(SLOTS, replaces=("pictures",))

    def arrange(self, rng: Generator) -> None:
        self.stored: Matrix = random_patterns(rng, SLOTS * (self.pictures == "random"), UNITS)
        if self.pictures in ("shapes", "letters"):
            self.stored = drawings(self.pictures)
        self.chosen, self.brush = 0, Brush(blank=-1)
        if self.yours:
            inked = np.array([stencil(ink, SIDE).ravel() for ink in self.yours])
            self.stored, self.chosen = np.where(inked, 1, -1), len(inked) - 1
        self.cue = self._damaged()

    def _damaged(self) -> Vector:
        if not len(self.stored):
            return np.full(UNITS, -1)
        return damage(default_rng([self.seed, 2]), self.stored[self.chosen], self.noise / UNITS)

    def start(self, rng: Generator) -> None:
        if len(self.stored):
            self.network = Hopfield(self.rule, beta=0.2).fit(self.stored)
        else:
            self.network = Hopfield(tie="keep")
            self.network.weights_ = np.zeros((UNITS, UNITS))
        self.rng, self.state = rng, self.cue.copy()
        self.before = self.state
        self.energies = [self.network.energy(self.state)]

    def advance(self) -> None:
        wanted, older = self.network.step(self.state), self.before
        restless = np.flatnonzero(wanted != self.state)
        if len(restless):
            if self.updates == "one at a time":
                # Visits to contented units change nothing, so go straight to a restless one.
                unit = restless[int(self.rng.random() * len(restless))]
                wanted = self.network.step(self.state, int(unit))
            self.before, self.state = self.state, wanted
            self.energies.append(self.network.energy(wanted))
        if self.network.is_stable(self.state):
            self.before = self.state
            self.finish(f"A fixed point: {self.verdict()}.")
        elif np.array_equal(self.state, older):
            self.finish("A two-cycle: the network would swap between two states for ever.")

    def verdict(self) -> str:
        matches = overlap(self.state, self.stored)
        if not len(matches):
            return "with nothing stored, no unit has a reason to change"
        for sign, words in (1, "stored picture"), (-1, "the negative of picture"):
            if sign in matches:
                return f"{words} {np.argmax(sign * matches) + 1}"
        return "a spurious state, which was never stored"

    def changed(self, name: str) -> None:
        if name == "noise" and len(self.stored):
            self._begin_at(self._damaged())

    def _begin_at(self, cue: Vector) -> None:
        self.cue = cue
        self.reset()

    def tap(self, pointer: Pointer) -> None:
        if pointer.target == "stored":
            self.chosen = pointer.index
            self._begin_at(self._damaged())
        else:
            self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        if pointer.target == "state":
            row, column = np.clip([pointer.y // CELL, (pointer.x - MARGIN) // CELL], 0, SIDE - 1)
            cue = self.state.reshape(SIDE, SIDE).copy()
            self.brush.paint(cue, (int(row), int(column)), pointer.first)
            self._begin_at(cue.ravel())

    @button("Store")
    def store(self) -> None:
        """Add the state to the memory. On a full shelf it takes the chosen picture's place."""
        if len(self.stored) < SLOTS:
            self.stored, self.chosen = np.vstack((self.stored, self.state)), len(self.stored)
        else:
            self.stored[self.chosen] = self.state
        self._begin_at(self.state)

    @button("Forget")
    def forget(self) -> None:
        self.stored, self.chosen = self.stored[np.arange(len(self.stored)) != self.chosen], 0
        self._begin_at(self.state)

    @button("Erase half")
    def erase_half(self) -> None:
        self._begin_at(np.where(np.arange(UNITS) < UNITS // 2, self.state, -1))

    @button("Clear")
    def clear(self) -> None:
        self._begin_at(np.full(UNITS, -1))

    def draw(self) -> Picture:
        matches = overlap(self.state, self.stored)
        restless = self.network.step(self.state) != self.state
        sentence = f"The energy is {number(self.energies[-1], 1)}."
        if len(matches):
            apart = round(UNITS * (1 - matches[self.chosen]) / 2)
            sentence += f" The state is {plural(apart, 'pixel')} from picture {self.chosen + 1}."
        if len(matches) == SLOTS:
            sentence += " The shelf is full, so Store replaces that picture."
        panels = self._canvas(restless), self._energy(), self._memory(), self._shelf(matches)
        return Picture(*panels, sentence=sentence)

    def _canvas(self, restless: Vector) -> Sheet:
        sheet, size = Sheet("The state", width=THIRD, height=224), SIDE * CELL
        show(sheet, self.state, MARGIN, 0, size)
        ends, lines = np.full(SIDE - 1, size), CELL * np.arange(1, SIDE)
        for starts, stops in (
            (np.c_[lines, 0 * ends], np.c_[lines, ends]),
            (np.c_[0 * ends, lines], np.c_[ends, lines]),
        ):
            sheet.segments(
                np.add(starts, (MARGIN, 0)), np.add(stops, (MARGIN, 0)), "grey", width=0.4
            )
        rows, columns = np.divmod(np.flatnonzero(restless), SIDE)
        x, y = MARGIN + CELL * (columns + 0.5), CELL * (rows + 0.5)
        sheet.points(x, y, "orange", size=4.5, label="wants to flip")
        sheet.surface(
            "state", "Pixels of the state", (SIDE, SIDE), (MARGIN, MARGIN + size, size, 0)
        )
        return sheet

    def _energy(self) -> Plot:
        steps, floors = np.arange(len(self.energies)), [*map(self.network.energy, self.stored)]
        up = Axis.around([0, *floors, *self.energies], "energy E")
        plot = Plot(
            "The energy", Axis.growing(steps[-1], "changes of state"), up, width=THIRD, height=248
        )
        level = floors[self.chosen : self.chosen + 1] * 2
        plot.line(
            [0, plot.x.high][: len(level)],
            level,
            "blue",
            width=1.2,
            dash="dashed",
            label="the chosen picture's",
        )
        plot.line(steps, self.energies, "ink")
        plot.points(steps[-1], self.energies[-1], "ink")
        return plot

    def _memory(self) -> Panel:
        if self.network.rule == "modern":
            shares = self.network.attention(self.state)
            across = Axis.of([str(k + 1) for k in range(len(shares))], "stored picture")
            plot = Plot("The attention", across, Axis(0, 1, "share"), width=THIRD, height=266)
            plot.bars(np.arange(len(shares)), shares, "purple")
            return plot
        sheet, W = Sheet("The 100 × 100 weights", width=THIRD, height=224), self.network.weights_
        size, limit = SIDE * CELL, round(float(np.abs(W).max()), 2) or 0.01
        extent = MARGIN, MARGIN + size, size, 0
        sheet.field(W, low=-limit, high=limit, extent=extent, smooth=False, label="w")
        frame(sheet, MARGIN, 0, size, "grey", 1)
        return sheet

    def _shelf(self, matches: Vector) -> Sheet:
        width, per_row = (HALF, SLOTS // 2) if is_narrow() else (WIDE, SLOTS)
        title = "Stored pictures, and the state's overlap with each"
        sheet = Sheet(title, width=width, height=88 * SLOTS // per_row)
        rows, columns = np.divmod(np.arange(SLOTS), per_row)
        lefts, tops = (columns + 0.5) * width / per_row - 30, 88 * rows + 5
        for k, (left, top) in enumerate(zip(lefts, tops, strict=True)):
            if k >= len(matches):
                frame(sheet, left, top, 60, "grid", 1)
                continue
            show(sheet, self.stored[k], left, top, 60)
            words = f"{k + 1}:\N{EN SPACE}{number(matches[k], 2)}"
            sheet.text((left + 30, top + 73), words, bold=k == self.chosen)
            if k == self.chosen:
                frame(sheet, left - 3, top - 3, 66, "ink", 2)
        used = slice(len(matches))
        sheet.handles("stored", lefts[used] + 30, tops[used] + 30, "Stored picture", size=32)
        return sheet
