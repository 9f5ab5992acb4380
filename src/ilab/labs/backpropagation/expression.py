"""A typed expression, differentiated one operation at a time."""

from numpy.random import Generator

from ilab.draw import WIDE, MatrixPanel, Picture, Sheet, is_narrow, number
from ilab.interaction import Choice, Lab, Text
from ilab.labs.backpropagation import graphs
from ilab.labs.backpropagation.graphs import GraphSheet, bracketed, spelt, symbol
from ilab.models.autodiff import Value
from ilab.models.formula import ARITHMETIC, definitions

EXAMPLES = {
    "three paths": ("u = x*y; v = x + u; L = u*v", "x = 3; y = 2"),
    "a reused value": ("b = a + a; c = b + b", "a = 5"),
    "one neuron": ("z = w*x + b; a = sigmoid(z); L = (a - 1)^2", "w = 0.5; x = 2; b = -1"),
    "two neurons": (
        "z1 = w1*x; a = sigmoid(z1); z2 = w2*a; ŷ = sigmoid(z2); L = (ŷ - 1)^2 / 2",
        "x = 1; w1 = 0.5; w2 = -1",
    ),
    "a ReLU": ("z = w*x + b; L = 3*relu(z)", "w = 1; x = 2; b = -3"),
}
NUDGE = 1e-5


class ExpressionLab(Lab):
    """Type any expression, and step forward for its value and back for its derivatives."""

    pace = 0.7
    still_steps = 7

    example = Choice(*EXAMPLES)
    formula = Text(EXAMPLES["three paths"][0], label="Expression", limit=2000, restarts=True)
    inputs = Text(EXAMPLES["three paths"][1], label="At these inputs", limit=2000, restarts=True)

    def changed(self, name: str) -> None:
        if name == "example":
            formula, inputs = EXAMPLES[self.example]
            self.set(formula=formula, inputs=inputs)

    def start(self, rng: Generator) -> None:
        self.trouble, self.operations = "", list[Value]()
        try:
            self._work_out()
        except ValueError as error:
            self.trouble = str(error)

    def _work_out(self) -> None:
        self.formulas = definitions(self.formula, ARITHMETIC, "L")
        given = graphs.read_inputs(self.inputs)
        self.unset = [name for name in graphs.inputs_of(self.formulas) if name not in given]
        self.point = {name: given.get(name, 1.0) for name in graphs.inputs_of(self.formulas)}
        self.result = graphs.build(self.formulas, self.point)
        if self.result.constant:
            value = number(self.result.value)
            raise ValueError(f"That is the constant {value}. Use a letter to have a derivative.")
        self.nodes = self.result.graph()
        self.operations = [node for node in self.nodes if node.arguments]
        # The derivatives as they stand after each operation of the backward pass.
        self.stages = [{self.result: 1.0}]
        for node in self.result.backward_steps():
            if node.arguments:
                self.stages.append(self.stages[-1] | {a: a.gradient for a, _ in node.slopes()})
        self.drawable = graphs.fits(self.result)

    def advance(self) -> None:
        if self.trouble:
            self.finish("Mend it, and press Enter.")
        elif self.steps >= 2 * len(self.operations):
            self.finish("One pass back gave every derivative.")

    def estimate(self, name: str) -> float | None:
        """The derivative by central differences, if the expression has values on both sides."""
        h = NUDGE * max(1, abs(self.point[name]))
        try:
            above, below = (
                graphs.build(self.formulas, self.point | {name: self.point[name] + shift}).value
                for shift in (h, -h)
            )
        except ValueError:
            return None
        slope = (above - below) / (2 * h)
        return slope if abs(slope) < 1e300 else None

    def draw(self) -> Picture:
        if self.trouble:
            blank = _table("∂L/∂(input)", ["?"], [["?"], ["?"]])
            return Picture(_note("No graph yet."), blank, sentence=self.trouble, tone="bad")
        count = len(self.operations)
        ahead, back = min(self.steps, count), min(max(self.steps - count, 0), count)
        ended = self.steps > 2 * count
        active = None if ended or not self.steps else self.operations[-back if back else ahead - 1]
        graph = self._graph(ahead, back, active) if self.drawable else _note("Too large to draw.")
        return Picture(graph, self._derivatives(ended), sentence=self._sentence(back, active))

    def _graph(self, ahead: int, back: int, active: Value | None) -> Sheet:
        sheet, colour = GraphSheet(self.result, active or self.nodes[0]), "red" if back else "blue"
        passed = self.operations[len(self.operations) - back :]
        gradients = self.stages[back] if back or self.finished else {}
        for node in self.operations:
            now = node is active
            sheet.edges(node, node in passed, colour if now else "grey", back=now and back > 0)
        for node in self.nodes:
            known = node not in self.operations[ahead:]
            sheet.value(node, known, gradients.get(node), colour if node is active else "grey")
        graphs.add_key(sheet, symbol(self.result))
        return sheet

    def _derivatives(self, ended: bool) -> MatrixPanel:
        inputs = sorted((n for n in self.nodes if not n.arguments), key=symbol)
        listed = inputs[: 4 if is_narrow() else 8]
        words = [["?"] * len(listed)] * 2
        if ended:
            rows = [n.gradient for n in listed], [self.estimate(n.name) for n in listed]
            words = [["none" if x is None else _digits(x) for x in row] for row in rows]
        some = f", for {len(listed)} of the {len(inputs)}" * (listed != inputs)
        title = f"∂{symbol(self.result)}/∂(input){some}"
        return _table(title, [*map(symbol, listed)], words)

    def _sentence(self, back: int, node: Value | None) -> str:
        top = symbol(self.result)
        if not self.steps:
            unset = f" No value is given for {', '.join(self.unset)}, so 1 is used." * bool(
                self.unset
            )
            return f"Only the inputs are known. Press Step to work forward to {top}.{unset}"
        if node is None:
            return (
                f"{top} = {number(self.result.value)}. To check the derivatives, each input was "
                "nudged up and down, and the whole expression worked out again."
            )
        if not back:
            working = f"{spelt(node)} = {spelt(node, numbers=True)} = {number(node.value)}"
            return f"Forward: {symbol(node)} = {working}."
        totals, parts = dict(self.stages[back - 1]), []
        for argument, slope in node.slopes():
            earlier = f"{number(totals[argument])} + " if argument in totals else ""
            totals[argument] = totals.get(argument, 0) + node.gradient * slope
            parts.append(
                f"∂{top}/∂{symbol(argument)} = {earlier}{bracketed(node.gradient)} × "
                f"{bracketed(slope)} = {number(totals[argument])}"
            )
        return f"Back through {symbol(node)} = {spelt(node)}: so far {' and '.join(parts)}."


def _note(words: str) -> Sheet:
    """What stands in for a graph, and takes as much room."""
    width, height = graphs.frame()
    sheet = Sheet("The graph", width=width, height=height)
    sheet.text((width / 2, height / 2), words, "muted")
    graphs.add_key(sheet, "L")
    return sheet


def _table(title: str, inputs: list[str], words: list[list[str]]) -> MatrixPanel:
    return MatrixPanel(
        "",
        [[0] * len(inputs)] * 2,
        ["backward pass", "by nudging"],
        inputs,
        column_title=title,
        words=words,
        cell=(96, 22),
        width=WIDE,
        height=88,
    )


def _digits(value: float) -> str:
    return number(value, 6) if 1e-3 <= abs(value) < 1e4 else number(value)
