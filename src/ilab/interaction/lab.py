"""A lab: controls, a state, a step and a picture. It knows nothing of its host."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from inspect import getdoc
from itertools import cycle, islice
from typing import Any, ClassVar, Literal, Self

from numpy.random import Generator, default_rng

from ilab.data.reading.source import Source
from ilab.draw import Picture
from ilab.interaction.controls import Control
from ilab.interaction.journal import Journal
from ilab.interaction.own_data import Intake, Upload
from ilab.models import checks

# A little wider than most captions, which have bold endings and wrap in other places.
_SPECIMEN = "The measured error has come down to 0.025 when 300 updates are made. "


@dataclass(frozen=True)
class Pointer:
    """A touch on a handle or a surface, at (x, y) in that panel's coordinates."""

    target: str
    index: int
    x: float
    y: float
    first: bool = True  # whether this begins a drag


class Lab:
    """Declare controls as class attributes, and override the methods that the lab needs.

    `arrange` lays out what a reader may edit, `start` begins a run on it, `advance` takes one step
    and `draw` shows the state. A lab with `advance` gets Play, Step and Reset.
    """

    genre: ClassVar[str] = "lab"
    name: ClassVar[str]
    controls: ClassVar[dict[str, Control[Any]]]
    buttons: ClassVar[dict[str, str]]
    _intakes: ClassVar[tuple[Intake[Any], ...]] = ()

    pace: ClassVar[float] = 10
    """Steps a second at normal speed."""
    still_steps: ClassVar[int] = 0
    """How far to run for the preview, which the lab opens on and is printed as."""
    random: ClassVar[bool] = False
    """Whether the seed matters, so that there should be a button for a new one."""
    instructions: ClassVar[str] = ""
    """What a pointer can do in the picture."""
    longest_caption: ClassVar[int] = 175
    """Characters to keep room for under the picture: the sentence, and why the run has ended."""

    concealed: frozenset[str] = frozenset()
    """Controls that no host shows."""

    upload: Upload | None = None
    """The reader's own file, if the lab is working on one."""

    seed: int
    values: dict[str, Any]
    steps: int
    finished: str
    """Why the run has ended, or empty while it can go on."""

    def __init_subclass__(cls) -> None:
        cls.name = re.sub(
            r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])",
            "-",
            cls.__name__.removesuffix("Lab"),
        ).lower()
        members = {k: v for base in reversed(cls.__mro__) for k, v in vars(base).items()}
        cls.controls = {k: v for k, v in members.items() if isinstance(v, Control)}
        cls.buttons = {k: v.button_label for k, v in members.items() if hasattr(v, "button_label")}
        # In a tuple, because an intake that is a class attribute reads as the reader's data.
        cls._intakes = tuple(v for v in members.values() if isinstance(v, Intake))
        for taken in cls.controls.keys() & {*vars(Lab), *Lab.__annotations__}:
            raise TypeError(f"{cls.__name__} cannot call a control {taken!r}: Lab uses that name.")

    def __init__(self, seed: int = 0, **values: Any) -> None:
        self.seed = checks.count("seed", seed, at_least=0)
        self.values = {name: c.accept(c.default) for name, c in self.controls.items()}
        self.values |= self._accepted(values)
        self.journal = Journal()
        self.watchers: list[Callable[[], None]] = []
        self.rearrange()

    # What a lab overrides.

    def arrange(self, rng: Generator) -> None:
        """Lay out the scene: points, a graph, patterns. A reader's edits to it outlive Reset."""

    def start(self, rng: Generator) -> None:
        """Begin a run."""

    def advance(self) -> None:
        """Take one step. Call `finish` when there is nothing left to do, or on divergence."""

    def advance_up_to(self, most: int) -> int:
        """Take some steps, and say how many. Override it if steps are much cheaper in bulk."""
        self.advance()
        return 1

    def draw(self) -> Picture:
        """Show the state, without changing it."""
        raise NotImplementedError(f"{type(self).__name__} needs a draw method.")

    def changed(self, name: str) -> None:
        """Respond to a control, for instance by filling in a preset."""

    def drag(self, pointer: Pointer) -> None:
        """Follow a handle, or a stroke across a surface."""

    def tap(self, pointer: Pointer) -> None:
        """Respond to a click, or to Enter, on a handle or a surface."""

    def fill(self, field: str, text: str) -> None:
        """Respond to an entry in a form."""

    def remember(self) -> dict[str, Any]:
        """What the reader's browser should keep, as JSON values by key."""
        return {}

    def recall(self, memory: Mapping[str, Any]) -> None:
        """Take up all that the browser has kept, from this lab and from others."""

    # What a reader or a host calls.

    def set(self, **values: Any) -> None:
        """Move controls. If one value is wrong, none moves."""
        moved = {k: v for k, v in self._accepted(values).items() if v != self.values[k]}
        with self._doing("set", moved):
            self.values |= moved
            if self.replaced & values.keys():
                self.upload = None
                self.rearrange()
            elif any(self.controls[name].rearranges for name in moved):
                self.rearrange()
            elif any(self.controls[name].restarts for name in moved):
                self.reset()
            for name in moved:
                self.changed(name)

    def step(self, count: int = 1) -> None:
        """Advance, unless the run has ended."""
        with self._doing("step", checks.count("count", count, at_least=0)):
            goal = self.steps + count
            while self.steps < goal and not self.finished:
                self.steps += self.advance_up_to(goal - self.steps)

    def reset(self) -> None:
        """Start again from the same seed, with the current controls and edits."""
        with self._doing("reset"):
            self.steps, self.finished = 0, ""
            self.start(default_rng([self.seed, 1]))

    def rearrange(self) -> None:
        """Lay the scene out afresh, and start again."""
        with self._doing("rearrange"):
            self.journal.begin_afresh()
            self.arrange(default_rng([self.seed, 0]))
            self.reset()

    def load(self, path: Source, encoding: str | None = None, **choices: Any) -> Self:
        """Work on your own file: `lab.load("birds.csv", x="bill", y="mass", label="species")`.

        What is not chosen is guessed, and the drawer under the lab shows the rest.
        """
        if (intake := self.intake) is None:
            raise TypeError(f"{type(self).__name__} does not take a file.")
        self.adopt(intake.join(self.upload, intake.receive(path, encoding, choices)))
        return self

    def adopt(self, upload: Upload | None) -> None:
        """Start afresh on a file, or on the built-in data. If that fails, nothing changes."""
        trial = self.twin()
        trial.upload = upload
        trial.rearrange()
        trial.draw()
        self.upload = upload
        self.rearrange()

    def press(self, name: str) -> None:
        """Press one of the lab's own buttons."""
        checks.one_of("A button", name, self.buttons)
        with self._doing("press", name):
            getattr(self, name)()

    def touch(self, gesture: Literal["drag", "tap"], pointer: Pointer) -> None:
        """Drag or tap, in a way that a link will remember."""
        with self._doing(gesture, *astuple(pointer)):
            getattr(self, gesture)(pointer)

    def finish(self, reason: str) -> None:
        """End the run. The reason is shown under the picture."""
        self.finished = reason

    def resume(self) -> None:
        """Let a finished run go on, after a change that gives it more to do."""
        self.finished = ""

    def twin(self) -> Self:
        """A new lab with the same seed and controls, on the built-in data."""
        return type(self)(seed=self.seed, **self.values)

    def shown_controls(self) -> dict[str, Control[Any]]:
        return {name: c for name, c in self.controls.items() if name not in self.concealed}

    @property
    def intake(self) -> Intake[Any] | None:
        """What kind of file the lab takes, if any."""
        return self._intakes[-1] if self._intakes else None

    @property
    def replaced(self) -> frozenset[str]:
        """The controls for which the reader's own file stands in just now."""
        return self.intake.replaces if self.intake and self.upload else frozenset()

    @classmethod
    def runs(cls) -> bool:
        """Whether the lab has steps to play."""
        return cls.advance is not Lab.advance

    @classmethod
    def summary(cls) -> str:
        """The first paragraph of the docstring, which heads the lab."""
        return " ".join((getdoc(cls) or "").split("\n\n")[0].split())

    @classmethod
    def room(cls) -> str:
        """Text that takes as much room as the longest caption. Hosts lay it out unseen."""
        return "".join(islice(cycle(_SPECIMEN), cls.longest_caption)) * (cls.genre == "lab")

    def html(self) -> str:
        """The lab as it stands in a published page."""
        from ilab import hosts

        return hosts.page_html(self)

    def _ipython_display_(self) -> None:
        from ilab import hosts

        hosts.show(self)

    def _accepted(self, values: dict[str, Any]) -> dict[str, Any]:
        for name in values:
            checks.one_of(f"A control of {type(self).__name__}", name, self.controls)
        return {name: self.controls[name].accept(value) for name, value in values.items()}

    @contextmanager
    def _doing(self, *event: Any) -> Iterator[None]:
        with self.journal.noting(list(event), self.values):
            yield
        for watcher in self.watchers:
            watcher()


class Diagram(Lab):
    """A picture with no controls. It follows the theme in a page, and needs no running Python."""

    genre = "diagram"
