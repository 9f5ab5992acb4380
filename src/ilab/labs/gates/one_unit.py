"""One unit with three inputs, seen as a wiring diagram, a truth table and a cube."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, Vector
from ilab.draw import MatrixPanel, Node, Picture, Sheet, is_narrow, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.labs.gates import wiring
from ilab.models.mcculloch_pitts import Unit, corners

NAMES = ("x_{1}", "x_{2}", "x_{3}")
ROWS = corners(3)
EDGES = [(i, j) for i, j in combinations(range(8), 2) if (i ^ j).bit_count() == 1]
X1, X2, X3 = ROWS.T
GOALS = {
    "at least two": X1 + X2 + X3 >= 2,
    "x₁ and not x₃": X1 > X3,
    "none of them": X1 + X2 + X3 == 0,
    "not all three": X1 + X2 + X3 < 3,
    "x₁, or both the others": X1 | X2 & X3,
    "exactly one": X1 + X2 + X3 == 1,
}
BESIDE = [(0, 21), (-23, 17), (23, 17), (-25, -14), (25, -14)]  # where a corner's name may stand
ROLES = ("excites", "vetoes", "is not wired")


class _UnitLab(Lab):
    """What the original unit and the weighted one share: both cut the cube with a plane."""

    instructions = "Click an input to flip it, or click a corner of the cube."

    threshold: Slider[int]
    goal: Choice[str]

    @property
    def w(self) -> Vector:
        raise NotImplementedError

    def _connect(self, sheet: Sheet, i: int, source: Node, body: Node) -> None:
        raise NotImplementedError

    def _reason(self) -> str:
        raise NotImplementedError

    def arrange(self, rng: Generator) -> None:
        self.row = 0b110

    def tap(self, pointer: Pointer) -> None:
        self.row = pointer.index if pointer.target == "corner" else self.row ^ 4 >> pointer.index

    @property
    def outputs(self) -> Vector:
        return np.asarray(ROWS @ self.w >= self.threshold, np.int64)

    @property
    def misses(self) -> int:
        return int((self.outputs != GOALS[self.goal]).sum())

    def draw(self) -> Picture:
        width = 360 if is_narrow() else 236
        result = "fires" if self.outputs[self.row] else "is silent"
        verdict = (
            f"The goal differs in {plural(self.misses, 'row')}." if self.misses else "Goal met."
        )
        return Picture(
            self._unit(width),
            self._table(width),
            self._cube(width),
            sentence=f"{self._reason()}, so the unit {result}. {verdict}",
        )

    def _unit(self, width: float) -> Sheet:
        sheet, fires = Sheet("The unit", width=width, height=236), int(self.outputs[self.row])
        left, heights = width / 2 - 96, [44, 122, 200]
        body = wiring.unit(sheet, (left + 118, 122), self.threshold, fires, radius=28)
        for i, y in enumerate(heights):
            source = wiring.lamp(sheet, (left, y), NAMES[i], int(ROWS[self.row, i]))
            self._connect(sheet, i, source, body)
        wiring.wire(sheet, body, wiring.lamp(sheet, (left + 194, 122), "ŷ", fires), fires)
        sheet.handles("input", left, heights, "Flip input", size=16)
        return sheet

    def _table(self, width: float) -> MatrixPanel:
        cells = np.column_stack([ROWS, self.outputs, GOALS[self.goal]])
        words = cells.astype(str).tolist()
        for row in np.flatnonzero(cells[:, 3] != cells[:, 4]):
            words[row][4] += " ≠"
        shades = cells * [0.25, 0.25, 0.25, 1, 0]
        shades[cells[:, 3] != cells[:, 4], 4] = -0.7
        columns = [*NAMES, "ŷ", "goal"]
        table = MatrixPanel(
            "Its truth table", shades, (), columns, words=words, limit=1, cell=(42, 26), width=width
        )
        table.outline(self.row)
        return table

    def _cube(self, width: float) -> Sheet:
        sheet = Sheet("The same table as a cube", width=width, height=236)

        def flat(points: Matrix) -> Matrix:
            origin = [width / 2 - 36, 200]
            return np.asarray(origin + points @ np.array([[125, 0], [0, -125], [-55, -46]]))

        at = flat(ROWS)
        sheet.segments(at[EDGES][:, 0], at[EDGES][:, 1], "grey", width=1.2)
        # Sums are whole numbers, so the plane can pass midway between θ − 1 and θ.
        z = ROWS @ self.w - self.threshold + 0.5
        cuts = [
            ROWS[i] + (ROWS[j] - ROWS[i]) * z[i] / (z[i] - z[j])
            for i, j in EDGES
            if z[i] * z[j] < 0
        ]
        if cuts:
            rim = flat(np.array(cuts))
            x, y = rim[np.argsort(np.arctan2(*(rim - rim.mean(axis=0)).T))].T
            sheet.polygon(x, y, "purple", opacity=0.22, stroke="purple")
        fires, wanted = self.outputs == 1, GOALS[self.goal] == 1
        x, y = at[wanted].T
        sheet.points(x, y, "green", shape="square", size=13, opacity=0.4, label="goal")
        sheet.points(at[:, 0], at[:, 1], "paper", size=7)
        sheet.points(at[fires, 0], at[fires, 1], "blue", size=8, label="fires")
        sheet.points(at[~fires, 0], at[~fires, 1], "muted", size=6, hollow=True, label="silent")
        sheet.points(at[self.row, 0], at[self.row, 1], "ink", size=11, hollow=True)
        for bits, (x, y) in zip(ROWS, at, strict=True):
            out = -1 if bits[1] else 1
            places = [(x + u, y + out * v) for u, v in BESIDE]
            sheet.label(places, "".join(map(str, bits)), "muted", size=11)
        sheet.handles("corner", at[:, 0], at[:, 1], "Corner", size=14)
        return sheet


class McCullochPittsLab(_UnitLab):
    """Wire one unit, and see which rows of its truth table light up."""

    first = Choice(*ROLES, label="x_{1}")
    second = Choice(*ROLES, label="x_{2}")
    third = Choice(*ROLES, label="x_{3}")
    threshold = Slider(0, 4, default=1, label="Threshold θ")
    goal = Choice(*GOALS, label="Goal: fire for")

    @property
    def unit(self) -> Unit:
        roles = dict(zip(NAMES, (self.first, self.second, self.third), strict=True))
        excite, veto = (tuple(x for x in NAMES if roles[x] == role) for role in ROLES[:2])
        return Unit(self.threshold, excite, veto)

    @property
    def w(self) -> Vector:
        return self.unit.weights(NAMES)

    def _connect(self, sheet: Sheet, i: int, source: Node, body: Node) -> None:
        if self.w[i]:
            wiring.wire(sheet, source, body, int(ROWS[self.row, i]), veto=self.w[i] < 0)

    def _reason(self) -> str:
        x = ROWS[self.row]
        if len(vetoes := np.flatnonzero(x * self.w < 0)):
            return f"{NAMES[vetoes[0]]} is on and has a veto"
        count = int(x @ self.w)
        reaches = "reaches" if count >= self.threshold else "falls short of"
        return f"Nothing vetoes. The excitation, {count}, {reaches} θ = {self.threshold}"


class WeightedUnitLab(_UnitLab):
    """Give each wire a weight, and tilt the plane through the cube."""

    w1 = Slider(-3, 3, default=1, label="Weight w_{1}")
    w2 = Slider(-3, 3, default=1, label="Weight w_{2}")
    w3 = Slider(-3, 3, default=1, label="Weight w_{3}")
    threshold = Slider(-5, 5, default=2, label="Threshold θ")
    goal = Choice(*GOALS, default="x₁, or both the others", label="Goal: fire for")

    @property
    def w(self) -> Vector:
        return np.array([self.w1, self.w2, self.w3])

    def _connect(self, sheet: Sheet, i: int, source: Node, body: Node) -> None:
        wiring.wire(sheet, source, body, int(ROWS[self.row, i]), words=number(self.w[i]))

    def _reason(self) -> str:
        total = ROWS[self.row] @ self.w
        reaches = "reaches" if total >= self.threshold else "falls short of"
        return f"The weighted sum, {number(total)}, {reaches} θ = {number(self.threshold)}"
