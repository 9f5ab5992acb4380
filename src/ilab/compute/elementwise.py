"""Primitives that apply a NumPy formula to every element, with no temporary arrays if compiled.

    @formula
    def sigmoid(z):
        return 1 / (1 + np.exp(-z))

    fill(a, sigmoid, z)  # in a kernel: a[...] = sigmoid(z)

A formula may use + − × ÷, <, <=, >, >=, & and |, other formulas, and NumPy's `abs`, `exp`, `log`,
`log1p`, `maximum`, `minimum`, `sign`, `sqrt`, `square`, `tanh` and `where`. Compiled, `exp` and
float32 `tanh` are approximations good to a few units in the last place.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ilab.compute.arrays import Array
from ilab.compute.kernels import tuned

F = TypeVar("F", bound=Callable[..., Any])


def formula(function: F) -> F:
    """Let kernels pass a function to `fill` and `add_up`. It remains a plain function."""
    return tuned(function, inline=True)(function)


def python_only(function: F) -> F:
    """Let kernels mention a function that only an uncompiled run reaches, such as a student's."""
    tuned(function, inline=True)(lambda *_: 0.0)
    return function


def fill(out: Array | tuple[Array, ...], rule: Callable[..., Any], *operands: Any) -> None:
    """Store rule(*operands) in `out`, which is a tuple of arrays if the rule returns a tuple.

    Operands are numbers, or contiguous arrays of the same shape and type as `out`. An output may
    also be an operand.
    """
    if type(out) is tuple:
        for array, result in zip(out, rule(*operands), strict=True):
            array[...] = result
    else:
        out[...] = rule(*operands)  # type: ignore[index]


def add_up(rule: Callable[..., Any], *operands: Any) -> float:
    """The sum of the elements of rule(*operands)."""
    return float(np.add.reduce(rule(*operands), None))


@formula
def same(x: Array) -> Array:
    """With `fill`, a copy."""
    return x


@formula
def plus(x: Array, y: Array | float) -> Array:
    """With `fill`, a sum."""
    return x + y


@formula
def times(x: Array, y: Array | float) -> Array:
    """With `fill`, an elementwise product; with `add_up`, a dot product."""
    return x * y


@formula
def larger(x: Array, y: Array | float) -> Array:
    """With `fill`, a running maximum. It is quicker than NumPy's, and passes over NaN in y."""
    return np.where(y > x, y, x) + 0.0  # without the sum, LLVM makes this a slow masked store
