"""Problems on backpropagation."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ilab.compute import Array
from ilab.draw import Sheet, narrow
from ilab.draw.network import NetworkSheet
from ilab.draw.prose import factor, products, tex
from ilab.labs.backpropagation import graphs
from ilab.models.autodiff import Value, apply
from ilab.models.formula import ARITHMETIC, definitions
from ilab.models.network import activations, losses, optimisers
from ilab.practice.calculation import Problem
from ilab.practice.givens import Convention, Number, Numbers, Words

FIRST = ("x*y", "x + y", "x - y", "x/y")
SECOND = ("u*x", "u*y", "u + x", "u - y", "u^2", "max(u, y)")
LAST = (
    "L = u*v",
    "s = v^2; L = u + s",
    "s = v^2; L = s - u",
    "s = u + v; L = s^2",
    "s = u*v; L = s + x",
)
FUNCTIONS = {"sigmoid": r"\sigma", "log": r"\ln"}


class ChainRule(Problem):
    """The chain rule on a graph."""

    expression = Words("operations")
    inputs = Words("inputs")

    def invent(self, rng: Generator) -> dict[str, Any]:
        u, v, result = (rng.choice(options) for options in (FIRST, SECOND, LAST))
        x, y = rng.choice([-4, -3, -2, 2, 3, 4], 2, replace=False)
        return {"expression": f"u = {u}; v = {v}; {result}", "inputs": f"x = {x}; y = {y}"}

    def ask(self) -> str:
        return (
            "Work forward to find every value in the graph. Then work back, to find the "
            "derivative of the last value with respect to each of the others."
        )

    def _graph(self) -> Value:
        formulas = definitions(self.expression, ARITHMETIC, "L")
        result = graphs.build(formulas, graphs.read_inputs(self.inputs))
        if result.constant or not result.arguments:
            raise ValueError("The expression needs an operation on at least one input.")
        return result

    def work(self) -> None:
        *_, result = nodes = self._graph().graph()
        values = {node: node.value for node in nodes}
        users: dict[Value, list[tuple[Value, float]]] = {node: [] for node in nodes}
        for node in nodes:
            if not node.arguments:
                continue
            # The operation is done afresh, on the values that have been carried this far.
            now = [a if a.constant else Value(values[a]) for a in node.arguments]
            done = apply(node.operation, *now)
            values[node] = self.step(
                f"${_name(node)}$",
                done.value,
                _operation(node, [*map(_name, node.arguments)]),
                _operation(node, [factor(a.value) for a in now]),
            )
            self.fair_if(len({a.value for a in now}) == len(now))
            self.fair_if(0 < abs(done.value) < 200 and (2 * done.value).is_integer())
            varying = [a for a in node.arguments if not a.constant]
            for argument, (_, slope) in zip(varying, done.slopes(), strict=True):
                users[argument].append((node, slope))

        found = {result: 1.0}
        for node in reversed(nodes[:-1]):
            above = [found[user] for user, _ in users[node]]
            slopes = [slope for _, slope in users[node]]
            paths = np.multiply(above, slopes)
            found[node] = self.step(
                f"${_by(result, node)}$",
                paths.sum(),
                " + ".join(
                    rf"{_by(result, user)}\,\text{{slope}}({_name(node)} \to {_name(user)})"
                    for user, _ in users[node]
                ),
                products(above, slopes),
                slips={
                    "These are only the local slopes. Multiply each by the derivative at the far "
                    "end of its arrow.": sum(slopes),
                    "Only the first path is counted. Add them all.": paths[0],
                    "Only the last path is counted. Add them all.": paths[-1],
                    "Separate paths add; they do not multiply.": paths.prod(),
                },
            )
            self.fair_if(0 < abs(found[node]) < 500)

    def draw(self, solved: bool) -> list[Sheet]:
        result = self._graph()
        if not graphs.fits(result):
            return []
        result.backward()
        with narrow():
            sheet = graphs.GraphSheet(result)
        for node in result.graph():
            sheet.edges(node, slopes=solved)
            sheet.value(node, solved or not node.arguments, node.gradient if solved else None)
        if solved:
            graphs.add_key(sheet, graphs.symbol(result))
        return [sheet]


def _name(node: Value) -> str:
    return (
        factor(node.value)
        if node.constant
        else graphs.symbol(node).replace("_", "").replace("{", "_{")
    )


def _by(above: Value, below: Value) -> str:
    return rf"\frac{{\partial {_name(above)}}}{{\partial {_name(below)}}}"


def _operation(node: Value, parts: list[str]) -> str:
    match node.operation:
        case "neg":
            return f"-{parts[0]}"
        case "^":
            return f"{{{parts[0]}}}^{{{parts[1]}}}"
        case "+" | "-" | "*" | "/" as sign:
            return f" {sign} ".replace("*", r"\times").join(parts)
        case name:
            return FUNCTIONS.get(name, rf"\mathrm{{{name}}}") + f"({', '.join(parts)})"


class BackpropagationStep(Problem):
    """A backpropagation step."""

    x = Numbers(r"input $\mathbf{x}$", "inputs")
    y = Numbers(r"target $\mathbf{y}$", "outputs")
    W1 = Numbers("$W^{(1)}$", "hidden units", "inputs")
    b1 = Numbers(r"$\mathbf{b}^{(1)}$", "hidden units")
    W2 = Numbers("$W^{(2)}$", "outputs", "hidden units")
    b2 = Numbers(r"$\mathbf{b}^{(2)}$", "outputs")
    eta = Number(r"learning rate $\eta$", above=0)

    activation = Convention(
        "Hidden units",
        {
            "sigmoid": "The hidden units are sigmoids.",
            "tanh": "The hidden units use tanh.",
            "relu": "The hidden units are ReLUs, with a slope of 0 at 0.",
        },
    )
    output = Convention(
        "Outputs", {"sigmoid": "Each output is a sigmoid.", "linear": "Each output is linear."}
    )
    loss = Convention(
        "Loss",
        {
            "with ½": r"The loss is $L = \frac{1}{2}\sum_i (\hat{y}_i - y_i)^2$.",
            "without ½": r"The loss is $L = \sum_i (\hat{y}_i - y_i)^2$.",
        },
    )
    delta = Convention(
        "Delta",
        {
            "∂L/∂z": r"A delta is $\partial L/\partial z$.",
            "−∂L/∂z": r"A delta is $-\partial L/\partial z$.",
        },
    )
    biases = Convention(
        "Biases", {"learn": "The biases are updated too.", "fixed": "The biases stay fixed."}
    )

    def invent(self, rng: Generator) -> dict[str, Any]:
        return {
            "x": rng.choice([-2, -1, 1, 2], 2, replace=False),
            "y": [rng.choice([0, 1])],
            "W1": rng.choice([-1, -0.5, 0.5, 1], (2, 2)),
            "b1": rng.choice([-0.5, 0, 0.5], 2),
            "W2": rng.choice([-2, -1, 1, 2], (1, 2), replace=False),
            "b2": [rng.choice([-1, -0.5, 0.5, 1])],
            "eta": rng.choice([0.1, 0.5]),
        }

    def ask(self) -> str:
        return (
            "Take this network through one step of gradient descent. In each matrix, "
            "$w_{ij}$ leads into unit $i$ from unit $j$."
        )

    def work(self) -> None:
        z1, a = self._forward(1, self.W1, self.b1, self.x, self.activation)
        z2, y_hat = self._forward(2, self.W2, self.b2, a, self.output)
        scale, half = (1, r"\frac{1}{2}") if self.loss == "with ½" else (2, "")
        other = "The loss has a ½ here." if half else "The loss has no ½ here."
        squares = " + ".join(
            f"({tex(p)} - {factor(t)})^2" for p, t in zip(y_hat, self.y, strict=True)
        )
        self.step(
            "Loss $L$",
            scale * losses.l2(y_hat, self.y).sum(),
            rf"{half}\sum_i (\hat{{y}}_i - y_i)^2",
            f"{half}({squares})" if half and len(y_hat) > 1 else half + squares,
            slips={other: (3 - scale) * losses.l2(y_hat, self.y).sum()},
        )

        error = self._sign * scale * losses.l2_slope(y_hat, self.y)
        difference = (
            r"\hat{\mathbf{y}} - \mathbf{y}" if self._sign > 0 else r"\mathbf{y} - \hat{\mathbf{y}}"
        )
        slope = _slope(self.output, z2, y_hat)
        delta2 = self.step(
            r"Output delta $\boldsymbol{\delta}^{(2)}$",
            error * slope,
            f"{'' if half else 2}({difference})" + r" \odot f'(\mathbf{z}^{(2)})",
            rf"{tex(error)} \odot {tex(slope)}",
            note=_slope_note(self.output, r"\hat{y}"),
            slips=_slope_slips(self.output, error, y_hat) | {other: error * slope * 2 / scale**2},
        )
        blame, slope = self.W2.T @ delta2, _slope(self.activation, z1, a)
        stepped = self.W2 - self._sign * self.eta * np.outer(delta2, a)
        delta1 = self.step(
            r"Hidden deltas $\boldsymbol{\delta}^{(1)}$",
            blame * slope,
            r"(W^{(2)\top}\boldsymbol{\delta}^{(2)}) \odot f'(\mathbf{z}^{(1)})",
            rf"{tex(blame)} \odot {tex(slope)}",
            note=_slope_note(self.activation, "a"),
            slips=_slope_slips(self.activation, blame, a)
            | {
                "The delta must pass back through the weights.": delta2.sum() * slope,
                "Use the old weights here, not the updated ones.": stepped.T @ delta2 * slope,
            },
        )
        self.fair_if(z1.all() and z1[0] != z1[-1] and np.abs(delta1).max() > 0.03)
        self.fair_if(max(np.abs(z1).max(), np.abs(z2).max()) <= 2)
        self._update(2, self.W2, self.b2, delta2, a)
        self._update(1, self.W1, self.b1, delta1, self.x)

    @property
    def _sign(self) -> int:
        return 1 if self.delta == "∂L/∂z" else -1

    def _forward(self, layer: int, W: Array, b: Array, below: Array, f: str) -> tuple[Array, Array]:
        source, result = (
            (r"\mathbf{x}", r"\mathbf{a}") if layer == 1 else (r"\mathbf{a}", r"\hat{\mathbf{y}}")
        )
        z = self.step(
            rf"Scores $\mathbf{{z}}^{{({layer})}}$",
            W @ below + b,
            rf"W^{{({layer})}}{source} + \mathbf{{b}}^{{({layer})}}",
            rf"{tex(W)}\,{tex(below[:, None])} + {tex(b[:, None])}",
            slips={"The bias is left out.": W @ below}
            | ({"The matrix is transposed.": W.T @ below + b} if len(W) == len(W.T) else {}),
        )
        if f == "linear":
            return z, z
        name = FUNCTIONS.get(f, rf"\mathrm{{{f}}}")
        formula = rf"{name}(\mathbf{{z}}^{{({layer})}})"
        label = f"{'Activations' if layer == 1 else 'Output'} ${result}$"
        return z, self.step(label, activations.curve(f, z)[0], formula, name + tex(z))

    def _update(self, layer: int, W: Array, b: Array, delta: Array, below: Array) -> None:
        up, source = f"^{{({layer})}}", r"\mathbf{x}" if layer == 1 else r"\mathbf{a}"
        minus, way = ("", "-") if self._sign > 0 else ("-", "+")
        gradient = self.step(
            rf"$\partial L/\partial W{up}$",
            self._sign * np.outer(delta, below),
            rf"{minus}\boldsymbol{{\delta}}{up}{source}^\top",
            rf"{minus}{tex(delta[:, None])}\,{tex(below[None])}",
            slips={
                "Multiply each delta by the value that the weight carries.": self._sign
                * np.outer(delta, np.ones_like(below))
            },
        )
        self.step(
            f"New $W{up}$",
            optimisers.sgd(W, gradient, self.eta),
            rf"W{up} - \eta\,\partial L/\partial W{up}",
            rf"{tex(W)} - {tex(self.eta)}\,{tex(gradient)}",
            slips={
                "This step goes uphill. Subtract the gradient.": W + self.eta * gradient,
                "The learning rate is left out.": W - gradient,
                "Each weight follows its own derivative, not their sum.": W
                - self.eta * gradient.sum(),
            },
        )
        if self.biases == "learn":
            self.step(
                rf"New $\mathbf{{b}}{up}$",
                optimisers.sgd(b, self._sign * delta, self.eta),
                rf"\mathbf{{b}}{up} {way} \eta\,\boldsymbol{{\delta}}{up}",
                rf"{tex(b)} {way} {tex(self.eta)}\,{tex(delta)}",
                slips={
                    "This step goes uphill.": b + self._sign * self.eta * delta,
                    "The biases learn here too.": b,
                },
            )

    def draw(self, solved: bool) -> list[Sheet]:
        widths = len(self.x), len(self.b1), len(self.b2)
        sheet = NetworkSheet(
            "", widths, height=190, margins=(28, 30, 28, 30), radius=19, spacing=130
        )
        for layer, W in enumerate((self.W1, self.W2), 1):
            sheet.links(layer)
            if W.size <= 6:
                sheet.label_links(layer, W, "purple")
        for layer, letter in enumerate("xaŷ"):
            names = [f"{letter}_{{{k + 1}}}" for k in range(widths[layer])]
            sheet.units(layer, names if max(widths) <= 6 else ())
        return [sheet]


def _slope(f: str, z: Array, a: Array) -> Array:
    """f′(z), from the activation wherever that is how one finds it on paper."""
    rules = {"sigmoid": activations.through_sigmoid, "tanh": activations.through_tanh}
    return np.asarray(rules[f](np.ones_like(a), a) if f in rules else activations.curve(f, z)[1])


def _slope_note(f: str, a: str) -> str:
    slopes = {"sigmoid": f"${a}(1 - {a})$", "tanh": f"$1 - {a}^2$", "linear": "1"}
    return f"The slope is {slopes.get(f, '1 where the score is positive, and otherwise 0')}."


def _slope_slips(f: str, blame: Array, a: Array) -> dict[str, Array]:
    return {
        "The slope of the activation is missing.": blame,
        "The slope is f′(z), and this is f′ of the activation.": blame * activations.curve(f, a)[1],
    }
