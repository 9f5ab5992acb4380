"""An exercise whose answer is a function, tried against the model on seeded inputs."""

import inspect
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from types import FrameType
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from ilab.interaction import Text
from ilab.practice.exercise import UNANSWERED, Exercise, Verdict

SECONDS_ALLOWED = 5


class OutOfTime(BaseException):
    """Not an Exception, so that a student's own `except Exception` lets it through."""


class CodeExercise(Exercise):
    """In a notebook, pass it the function. In a page, that function's source fills an editor."""

    function: ClassVar[str]
    """The name of the function to write."""
    code = Text(label="Your code", kind="code")

    solve: Callable[..., Any]
    """A method that gives the right result for one case. Its parameters name the inputs."""

    def __init__(
        self, attempt: Callable[..., Any] | None = None, /, seed: int = 0, **values: Any
    ) -> None:
        self._attempt = attempt
        if attempt is not None:
            if not callable(attempt):
                raise TypeError(f"Pass the function {self.function} itself, without calling it.")
            with suppress(OSError, TypeError):  # not every function has source to show
                values["code"] = inspect.getsource(attempt)
        super().__init__(seed, **values)
        if attempt is not None:
            self.check()

    def cases(self, rng: Generator) -> Iterable[tuple[Any, ...]]:
        """The inputs to try, simplest first, since the first failure is the one that is shown."""
        raise NotImplementedError

    def changed(self, name: str) -> None:
        self._attempt = None  # code runs when the reader asks, and not while it is half written

    def judge(self) -> Verdict:
        call = "Your code"
        try:
            cases = [(c, self.solve(*deepcopy(c))) for c in self.cases(np.random.default_rng(0))]
            with _time_limit():
                attempt = self._attempt or self._defined_function()
                for number, (case, wanted) in enumerate(cases):
                    call = self._spell_call(case)
                    result = attempt(*deepcopy(case))
                    if number == 0 and (result is None or result is ...):
                        return Verdict("plain", f"{UNANSWERED.words} It returns nothing.")
                    if not same(result, wanted):
                        told = f"returns {_spell(result)}\nbut should return {_spell(wanted)}"
                        return Verdict("bad", f"Not yet. {call}\n{told}")
        except OutOfTime:
            stopped = f"was stopped after {SECONDS_ALLOWED} seconds. Is there an endless loop?"
            return Verdict("bad", f"Not yet. {call} {stopped}")
        except (Exception, SystemExit) as error:
            return Verdict("bad", f"Not yet. {call}\nraises {type(error).__name__}: {error}")
        return Verdict("good", f"Right, on all {len(cases)} inputs.")

    def _defined_function(self) -> Any:
        # This is the reader's own program, typed into their own browser, and run at their request.
        names: dict[str, Any] = {"np": np, "math": math}
        exec(compile(self.code, "your code", "exec"), names)
        if self.function not in names:
            raise NameError(f"there is no function called {self.function}")
        return names[self.function]

    def _spell_call(self, case: tuple[Any, ...]) -> str:
        named = inspect.signature(self.solve).bind(*case).arguments
        return f"{self.function}({', '.join(f'{k}={_spell(v)}' for k, v in named.items())})"


def same(result: Any, wanted: Any) -> bool:
    """Equal in structure, and to six figures in value."""
    if isinstance(wanted, Mapping):
        matches = isinstance(result, Mapping) and result.keys() == wanted.keys()
        return matches and all(same(result[key], wanted[key]) for key in wanted)
    if isinstance(wanted, tuple | list):
        is_row = isinstance(result, tuple | list) or np.ndim(result) > 0
        return is_row and len(result) == len(wanted) and all(map(same, result, wanted))
    if isinstance(wanted, str | set | frozenset) or wanted is None:
        return isinstance(result, type(wanted)) and result == wanted
    try:
        return np.shape(result) == np.shape(wanted) and np.allclose(result, wanted, 1e-6, 1e-9)
    except (TypeError, ValueError):
        return False


def _spell(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        inside = ", ".join([*map(_spell, value[:24]), *["…"] * (len(value) > 24)])
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    return f"{value:.7g}" if isinstance(value, float) else repr(value)[:400]


@contextmanager
def _time_limit() -> Iterator[None]:
    """A trace function is the one way to stop a loop that works in a browser and on Windows."""
    deadline = time.monotonic() + SECONDS_ALLOWED

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if time.monotonic() > deadline:
            raise OutOfTime
        return watch

    usual = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(usual)
