"""A typed expression as a dependency graph: worked forward and back, laid out and drawn."""

from collections.abc import Mapping
from itertools import accumulate, count, pairwise
from statistics import fmean
from typing import TypeAlias

from ilab.draw import HALF, WIDE, Node, Sheet, is_narrow, number
from ilab.draw.svg import Point
from ilab.draw.text import text_width
from ilab.models.autodiff import Value, trace
from ilab.models.formula import ARITHMETIC, Formula, definitions, variables

MOST_NODES = 24
MOST_ABREAST = 5
MOST_IN_VIEW = 8  # columns
BOX = 46  # the height of a node
SIGNS = {"*": "×", "-": "−", "neg": "−", "sigmoid": "σ", "sqrt": "√", "log": "ln"}

# A place in the layout: a value, or a bend in the long edge from one value to another.
Stop: TypeAlias = Value | tuple[Value, Value, int]


def build(formulas: Mapping[str, Formula], inputs: Mapping[str, float]) -> Value:
    """The last formula's value, with every node of its graph named."""
    known = {name: Value(value, name) for name, value in inputs.items()}
    for name, formula in formulas.items():
        known[name] = result = trace(formula, known)
        result.name = result.name or name
    spare = (name for k in count(1) if (name := f"u{k}") not in known)
    for node in result.graph():
        node.name = node.name or next(spare)
    return result


def inputs_of(formulas: Mapping[str, Formula]) -> list[str]:
    return [name for name in variables(*formulas.values()) if name not in formulas]


def read_inputs(text: str) -> dict[str, float]:
    """The values in text such as "x = 2; y = pi/3"."""
    try:
        settings = definitions(text, ARITHMETIC, "") if text.strip() else {}
        if "" in settings:
            raise ValueError("Name each one, as in x = 2; y = 3.")
        return {name: trace(formula).value for name, formula in settings.items()}
    except ValueError as error:
        raise ValueError(f"In the inputs: {error}") from None


def symbol(node: Value) -> str:
    """A node's name with its digits lowered, or a constant's value."""
    if node.constant:
        return number(node.value)
    stem = node.name.rstrip("0123456789")
    digits, stem = node.name[len(stem) :][:3], stem.rstrip("_")
    return (stem if len(stem) < 6 else stem[:4] + "…") + (f"_{{{digits}}}" if digits else "")


def bracketed(value: float, places: int | None = None) -> str:
    """A number that is to follow an operator."""
    text = number(value, places)
    return f"({text})" if text.startswith("−") or "×" in text else text


def spelt(node: Value, numbers: bool = False) -> str:
    """A node's operation, on the names or on the values of its arguments."""
    sign, arguments = SIGNS.get(node.operation, node.operation), node.arguments
    if node.operation.isalpha() and node.operation != "neg":
        return f"{sign}({', '.join(number(a.value) if numbers else symbol(a) for a in arguments)})"
    parts = [bracketed(a.value) if numbers or a.constant else symbol(a) for a in arguments]
    if sign == "^" and arguments[1].constant and "^" not in parts[1]:
        return f"{parts[0]}^{{{parts[1].strip('()')}}}"
    return f" {sign} ".join(parts) if len(parts) == 2 else sign + parts[0]


def ranks(result: Value) -> list[dict[Stop, float]]:
    """The stops in each column, with their lanes. A value is as near the result as it can be."""
    columns: list[dict[Stop, float]] = [{result: 0}]
    depth = {result: 0}
    for node in reversed(result.graph()):
        for argument in _varying(node):
            depth[argument] = max(depth.get(argument, 0), depth[node] + 1)
    for level in range(1, max(depth.values()) + 1):
        users: dict[Stop, list[float]] = {}
        for stop, lane in columns[-1].items():
            ends = [(a, stop) for a in _varying(stop)] if isinstance(stop, Value) else [stop[:2]]
            for source, target in ends:
                behind: Stop = source if depth[source] == level else (source, target, level)
                users.setdefault(behind, []).append(lane)
        # Standing level with the mean of one's users keeps edges straight, and from crossing.
        columns.append(_spread({stop: fmean(lanes) for stop, lanes in users.items()}))
    return columns[::-1]


def _spread(wanted: dict[Stop, float]) -> dict[Stop, float]:
    """Lanes near those that are wanted, at least 1 apart, and within the width of a phone."""
    order, edge = sorted(wanted, key=wanted.__getitem__), (MOST_ABREAST - 1) / 2
    lanes = list(accumulate(map(wanted.__getitem__, order), lambda last, x: max(x, last + 1)))
    shift = fmean(lanes) - fmean(wanted.values())
    return {
        stop: min(max(lane - shift, k - edge), edge - (len(order) - 1 - k))
        for k, (stop, lane) in enumerate(zip(order, lanes, strict=True))
    }


def fits(result: Value) -> bool:
    return len(result.graph()) <= MOST_NODES and max(map(len, ranks(result))) <= MOST_ABREAST


def frame() -> Point:
    """The width and height that hold as many columns and lanes as are ever in view."""
    return (HALF, 70 * MOST_IN_VIEW - 20) if is_narrow() else (WIDE, (BOX + 2) * MOST_ABREAST)


class GraphSheet(Sheet):
    """Inputs on the left, or on a phone at the top."""

    clips = True

    def __init__(self, result: Value, focus: Value | None = None) -> None:
        """Given a `focus`, every graph takes the same room, and a long one shows only that part."""
        columns, self.across = ranks(result), not is_narrow()
        lanes = [lane for column in columns for lane in column.values()]
        long, abreast = len(columns), max(lanes) - min(lanes) + 1
        width, height = frame() if focus else (frame()[0], 78 * long - 20)
        title, in_view = "The graph" * bool(focus), range(long)
        if focus and long > MOST_IN_VIEW:
            # One column fewer leaves room for the edges that lead out of view.
            long, shown = MOST_IN_VIEW, MOST_IN_VIEW - 1
            at = next(i for i, column in enumerate(columns) if focus in column)
            first = min(max(at - shown // 2, 0), len(columns) - shown)
            in_view = range(first, first + shown)
            title += f": stages {first + 1} to {first + shown} of {len(columns)}"
        if self.across:
            self.box_width, lane = 58 if long > 6 else 84, min(92, height / abreast)
            step = min(170, (width - self.box_width - 4) / max(long - 1, 1))
        else:
            step, lane = min(140, (height - BOX - 4) / max(long - 1, 1)), min(130, width / abreast)
            self.box_width = min(84, int(lane) - 6)
        super().__init__(title, width=width, height=height)
        self.places, self.unseen = dict[Stop, Point](), set[Stop]()
        for i, column in enumerate(columns):
            self.unseen.update(() if i in in_view else column)
            for stop, j in column.items():
                along = step * (i - fmean(in_view))
                aside = lane * (j - (max(lanes) + min(lanes)) / 2)
                x, y = (along, aside) if self.across else (aside, along)
                self.places[stop] = width / 2 + x, height / 2 + y

    def edges(self, node: Value, slopes: bool, colour: str = "grey", back: bool = False) -> None:
        """The edges into a node, with its slopes if wanted. `back` turns their arrows round."""
        pairs = node.slopes() if slopes else [(a, 0.0) for a in node.arguments if not a.constant]
        twice = len(pairs) == 2 and pairs[0][0] is pairs[1][0]
        for side, (argument, slope) in enumerate(pairs):
            bends = [s for s in self.places if isinstance(s, tuple) and s[:2] == (argument, node)]
            route = [self._node(argument), *map(self._node, bends), self._node(node)]
            labelled = slopes and self.unseen.isdisjoint([node, [argument, *bends][-1]])
            bow = (13 - 26 * side) * twice * (-1 if back else 1)
            legs = list(pairwise(route[::-1] if back else route))
            for leg, (start, end) in enumerate(legs):
                head, width = "arrow" if leg == len(legs) - 1 else None, 1.5 + (colour != "grey")
                at = self.link(start, end, colour=colour, width=width, bend=bow, head=head)
                if labelled and leg == (0 if back else len(legs) - 1):
                    self._slope(at, slope, side if twice else None, route[-2].at, route[-1].at)

    def value(self, node: Value, known: bool, gradient: float | None, colour: str = "grey") -> None:
        """A node's box: what it is, its value, and the derivative that has reached it."""
        if node in self.unseen:
            return
        x, y = self.places[node]
        active = colour != "grey"
        self.box((x, y), (self.box_width, BOX), "", colour, tint=0.1, width=1 + active)
        name = symbol(node)
        heading = f"{name} = {spelt(node)}" if node.arguments else name
        if text_width(heading, 11) > self.box_width - 2:
            heading = heading.replace(" ", "")
        if text_width(heading, 10) > self.box_width:
            heading = f"{name}: {SIGNS.get(node.operation, node.operation)}"
        size = min(12, int(self.box_width / text_width(heading, 1)))
        self.text((x, y - 14), heading, size=size)
        self.text((x, y + 1), number(node.value) if known else "?", "blue", size=11, bold=known)
        if gradient is not None:
            self.text((x, y + 14), number(gradient), "red", size=11, italic=True)

    def _node(self, stop: Stop) -> Node:
        at = self.places[stop]
        return Node(at, self.box_width / 2, BOX / 2) if isinstance(stop, Value) else Node(at)

    def _slope(self, at: Point, slope: float, side: int | None, start: Point, end: Point) -> None:
        words = number(slope)
        if self.across:
            below = start[1] > end[1] if side is None else side == 1
            shift: Point = 0, 10 if below else -10
        else:
            left = start[0] < end[0] if side is None else side == 1
            shift = (text_width(words, 11) / 2 + 7) * (-1 if left else 1), 2
        self.text(at, words, "purple", size=11, offset=shift, halo=True, bold=True)


def add_key(sheet: Sheet, result: str) -> None:
    sheet.points([], [], "blue", shape="square", label="middle: value")
    sheet.points([], [], "red", shape="square", label=f"bottom: ∂{result}/∂(box)")
    sheet.points([], [], "purple", shape="square", label="on an arrow: local slope")


def _varying(node: Value) -> list[Value]:
    return [argument for argument in node.arguments if not argument.constant]
