"""Play, pause, step and reset: a host sends messages, and gets frames back."""

import re
import time
from collections import defaultdict
from typing import Any, TypedDict

from ilab.draw import Picture, narrow
from ilab.draw.text import as_html
from ilab.interaction import preview, sharing, uploading
from ilab.interaction.lab import Lab, Pointer
from ilab.interaction.preview import Preview
from ilab.interaction.steadying import Steadier

Message = dict[str, Any]

SPEEDS = {"¼×": 0.25, "1×": 1.0, "4×": 4.0, "16×": 16.0, "Top": 1e9}

# What a line may not break: "x = 3", and "3 ms".
_AMOUNT = r"−?\d[\d.,]* (?:ms|mV|mm|nA|Hz|[kMGT]B)\b"
_WHOLE = re.compile(rf"(?<!\S)(\S{{1,16}} = (?:{_AMOUNT}|[−\d]\S{{0,20}}(?!\S))|{_AMOUNT})")


class Frame(TypedDict):
    marker: str
    previewing: bool
    panels: list[str]
    html: str
    drawers: str
    parcel: dict[str, str] | None
    concealed: list[str]
    memory: dict[str, Any]
    sentence: str
    tone: str
    values: dict[str, Any]
    playing: bool
    steps: int
    answers: int  # messages acted on so far, which tells an answer from a mere tick
    error: str


class Transport:
    """The clock decides only how many steps a frame shows, never what a step does."""

    def __init__(self, lab: Lab, notice: str = "", seconds_a_frame: float = 0.043) -> None:
        """Stepping gets whatever part of a frame's time is not needed for drawing."""
        self._seconds_a_frame, self._seconds_to_draw = seconds_a_frame, 0.0
        self.lab = lab
        self.playing = self._previewing = False
        self._preview: Preview | None = None
        self._opening = lab.seed, dict(lab.values)
        self._speed, self._narrow = SPEEDS["1×"], False
        self._due, self._clock = 0.0, 0.0
        self._picture = Picture(sentence="")
        self._error = notice
        self._steadiers: defaultdict[int, Steadier] = defaultdict(Steadier)
        self._answers = 0
        self._parcel: dict[str, str] | None = None

    def handle(self, message: Message) -> None:
        """Act on a message. A failure stops the lab and shows in its next frame."""
        if message.get("do") not in ("fit", "preview"):  # the host's doing, and not the reader's
            self._error = ""
            self.end_preview()
        self._answers += 1
        self._steadiers.clear()  # the reader sees the effect of a move at once
        try:
            self._obey(message)
        except Exception as error:
            self._fail(error)

    def begin_preview(self) -> None:
        """Open on a preview, if the lab suits one. It takes calls to `rehearse` to make it."""
        if preview.suits(self.lab):
            self._previewing, self._preview = True, Preview(self.lab)

    def end_preview(self) -> None:
        self._previewing, self._preview = False, None

    @property
    def rehearsing(self) -> bool:
        return self._preview is not None and not self._preview.ready

    def rehearse(self, seconds: float) -> None:
        """Work on the preview for a while."""
        try:
            if self._preview:
                self._preview.rehearse(seconds)
        except Exception:  # the reader will hear of it if their own run gets that far
            self.end_preview()

    @property
    def shown(self) -> Lab | Preview:
        """Whose picture to show."""
        return self._preview if self._preview and self._preview.ready else self.lab

    def tick(self) -> bool:
        """Take the steps that have fallen due, and say whether there is anything new to show."""
        now, before = time.perf_counter(), self.lab.steps
        if not self.playing:
            return False
        self._due += min(now - self._clock, 0.25) * self.lab.pace * self._speed
        self._clock = now
        allowed = max(self._seconds_a_frame - self._seconds_to_draw, self._seconds_a_frame / 4)
        try:
            count = 1
            while self._due >= 1 and count and not self.lab.finished:
                self.lab.step(count)
                self._due -= count
                # Go on in growing strides, for as long as the steps so far say there is time.
                taken, spent = max(self.lab.steps - before, 1), time.perf_counter() - now
                count = int(
                    max(0, min(self._due, 3 * taken, (allowed - spent) * taken / (spent or 1e-9)))
                )
            self._due = min(self._due, 1)  # a slow machine slows down, and owes nothing
        except Exception as error:
            self._fail(error)
        self.playing &= not self.lab.finished
        return self.lab.steps != before or not self.playing

    def frame(self) -> Frame:
        """What to show now. If drawing fails, the last picture stays."""
        began = time.perf_counter()
        try:
            with narrow(self._narrow):
                self._picture = self.shown.draw()
        except Exception as error:
            self._fail(error)
        if not self.playing:
            self._steadiers.clear()
        panels = [self._steadiers[k].show(p, began) for k, p in enumerate(self._picture.panels)]
        self._seconds_to_draw = time.perf_counter() - began
        parcel, self._parcel = self._parcel, None
        return Frame(
            marker=self._marker(),
            previewing=self._previewing,
            drawers=(uploading.drawer(self.lab) + sharing.drawer(self.lab))
            * (self.lab.genre == "lab"),
            parcel=parcel,
            concealed=sorted(self.lab.concealed | self.lab.replaced),
            panels=panels,
            html=self._picture.html,
            memory=self.lab.remember(),
            sentence=caption(self.shown, self._picture),
            tone=self._picture.tone,
            values=self.lab.values,
            playing=self.playing,
            steps=self.lab.steps,
            answers=self._answers,
            error=self._error,
        )

    def _marker(self) -> str:
        """The line over the picture of a lab that has a preview. It keeps its room when blank."""
        if not self.lab.still_steps:
            return ""
        if self.rehearsing:
            return "Preparing a preview…"
        if self._previewing:
            return "Preview. Play starts from the beginning."
        return "&nbsp;" if self.lab.steps or self.playing else "At the start. Press Play or Step."

    def _obey(self, message: Message) -> None:
        lab = self.lab
        match message:
            case {"do": "set", "name": name, "value": value}:
                lab.set(**{name: value})
            case {"do": "press", "name": name}:
                lab.press(name)
            case {"do": "share", "what": what, "hide": hide}:
                self._parcel = sharing.parcel(lab, what, hide)
            case {"do": "upload"}:
                self.playing = False
                uploading.obey(lab, message)
            case {"do": "fill", "field": str(field), "text": str(text)}:
                lab.fill(field, text)
            case {"do": "recall", "memory": dict(memory)}:
                lab.recall(memory)
            case {"do": "play"}:
                if lab.finished:
                    lab.reset()
                self.playing, self._due, self._clock = lab.runs(), 1.0, time.perf_counter()
            case {"do": "pause"}:
                self.playing = False
            case {"do": "step"}:
                self.playing = False
                lab.step()
            case {"do": "reset"}:
                self.playing = False
                lab.reset()
            case {"do": "reseed"}:
                lab.seed += 1
                lab.rearrange()
            case {"do": "restore"}:
                self.playing, lab.seed, lab.values = False, self._opening[0], dict(self._opening[1])
                lab.upload = None
                lab.rearrange()
            case {"do": "speed", "value": speed}:
                self._speed, self._due = SPEEDS[speed], 0.0
            case {"do": "preview"}:  # from a page, which has the picture already in its still
                self._previewing = True
            case {"do": "fit", "narrow": is_narrow}:
                self._narrow = bool(is_narrow)
            case {"do": "drag" | "tap" as gesture, "panel": panel, "target": target}:
                place = self._picture.panels[panel].from_pixels(message["x"], message["y"])
                x, y = (float(f"{side:.5g}") for side in place)  # short enough for a link
                pointer = Pointer(target, message["index"], x, y, message.get("first", True))
                lab.touch(gesture, pointer)
            case _:
                raise ValueError(f"The lab does not understand the message {message!r}.")

    def _fail(self, error: Exception) -> None:
        self.playing = False
        self._error = (
            str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
        )


def caption(lab: Lab | Preview, picture: Picture) -> str:
    """The HTML under a picture: its sentence, and why the run has ended."""
    ending = f" <strong>{as_html(lab.finished)}</strong>" if lab.finished else ""
    parts = [*map(as_html, _WHOLE.split(picture.sentence))]
    parts[1::2] = [f'<span class="ilab-whole">{part}</span>' for part in parts[1::2]]
    return "".join(parts) + ending


def commands(lab: Lab) -> list[tuple[str, Message]]:
    """The lab's buttons in order, each with the message that it sends."""
    offered: list[tuple[str, Message]] = []
    if lab.genre == "form":  # which sets its buttons among its fields
        return offered
    if lab.runs():
        offered += [(word, {"do": word.lower()}) for word in ("Play", "Step", "Reset")]
    offered += [(label, {"do": "press", "name": name}) for name, label in lab.buttons.items()]
    if lab.random:
        offered.append(("New seed", {"do": "reseed"}))
    if lab.genre == "lab":
        offered.append(("Defaults", {"do": "restore"}))
    return offered
