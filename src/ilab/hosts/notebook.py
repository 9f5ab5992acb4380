"""A lab in Jupyter: ipywidgets controls, a live picture, and a still that needs no kernel."""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from threading import Event, get_ident
from typing import Any, ClassVar
from uuid import uuid4

import anywidget
import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from ilab.compute.cores import blas_asleep
from ilab.hosts import assets, widgets
from ilab.hosts.page import control_classes, heading
from ilab.hosts.snapshot import snapshot
from ilab.interaction import Lab, Text
from ilab.interaction.transport import SPEEDS, Message, Transport, commands

FRAMES_A_SECOND = 36
MOST_FRAMES_UNSEEN = 15
SECONDS_TO_LISTEN = 0.002
SECONDS_TO_NOTICE = 0.5
SECONDS_TO_SETTLE = 1.0
SECONDS_TO_REHEARSE = 0.4  # before the first picture; a longer preview is finished between turns

_watch = ThreadPoolExecutor(1, "ilab-watch")  # a new thread for each turn would delay the picture


class View(anywidget.AnyWidget):
    _esm = assets.read("view.js", "share.js", "upload.js", "notebook.js")
    _css = assets.stylesheet("notebook", when_dark='[data-jp-theme-light="false"]')


class Showing:
    """One display of a lab.

    Training runs on the kernel's event loop, between cells, and only while a visible view keeps
    saying which frame it has seen. So a lab that is closed, cleared or scrolled away stops.
    """

    by_cell: ClassVar[dict[str, list["Showing"]]] = {}

    @blas_asleep()
    def __init__(self, lab: Lab) -> None:
        self.lab, self.transport = lab, Transport(lab, seconds_a_frame=1 / FRAMES_A_SECOND)
        self._inbox: deque[Message] = deque()
        self._sent = self._seen = 0
        self._stale = self._closed = False
        self._updating: int | None = None  # the thread that is setting the widgets
        self._shown_values = dict(lab.values)
        self._next_turn: asyncio.Handle | None = None
        self._next_still: asyncio.Handle | None = None
        self._still_id = uuid4().hex

        kernel = getattr(get_ipython(), "kernel", None)
        if kernel is None:  # a terminal
            display(snapshot(lab), raw=True)
            return
        self.transport.begin_preview()
        self.transport.rehearse(SECONDS_TO_REHEARSE)
        still = snapshot(self.transport.shown)
        self._loop = asyncio.get_running_loop()
        self._replace_earlier_run(kernel.get_parent())
        self._build()
        lab.watchers.append(self._lab_changed)
        display(self.box)
        # A still inside the widget's own output would not show in a notebook with a fresh kernel.
        display(still, raw=True, display_id=self._still_id)
        if self.transport.rehearsing:
            self._loop.call_soon(self._rehearse)

    def close(self) -> None:
        self._closed = True
        self.lab.watchers.remove(self._lab_changed)
        widgets.close(self.box)

    def _replace_earlier_run(self, request: dict[str, Any]) -> None:
        self._run = request["header"]["msg_id"]
        cell = request["metadata"].get("cellId") or request["content"].get("code", "")
        showings = self.by_cell.setdefault(cell, [])
        while showings and showings[0]._run != self._run:
            showings.pop(0).close()
        showings.append(self)

    def _build(self) -> None:
        lab = self.lab
        self.view = View()
        self.view.on_msg(lambda _view, messages, _buffers: self._post(*messages))
        self._controls = {
            name: widgets.widget_for(control, lab.values[name])
            for name, control in lab.shown_controls().items()
            # Code that came from the cell is edited in the cell, where the notebook saves it.
            if not (isinstance(control, Text) and control.kind == "code" and lab.values[name])
        }
        for name, widget in self._controls.items():
            widget.observe(partial(self._control_moved, name), "value")
        self._buttons = {word: ipywidgets.Button(description=word) for word, _ in commands(lab)}
        for word, message in commands(lab):
            self._buttons[word].on_click(partial(self._button_pressed, message))
        row = list(self._buttons.values())
        if lab.runs():
            self._buttons["Play"].add_class("ilab-play")
            speed = ipywidgets.Dropdown(options=list(SPEEDS), value="1×", description="Speed")
            speed.observe(lambda change: self._post({"do": "speed", "value": change.new}), "value")
            row.append(speed.add_class("ilab-speed"))
        parts = [ipywidgets.HTML(heading(lab))] if heading(lab) else []
        rows = ([*self._controls.values()], control_classes(lab)), (row, ["ilab-buttons"])
        for members, classes in rows:
            if members:
                parts.append(reduce(ipywidgets.Box.add_class, classes, ipywidgets.Box(members)))
        parts.append(self.view)
        self.box = ipywidgets.VBox(parts).add_class("ilab").add_class(f"ilab-{lab.genre}")

    def _control_moved(self, name: str, change: Any) -> None:
        control = self.lab.controls[name]
        if self._updating != get_ident() and not widgets.is_snap(control, change):
            value = widgets.from_widget(control, change.new)
            self._post({"do": "set", "name": name, "value": value})

    def _button_pressed(self, message: Message, button: Any) -> None:
        self._post({"do": "pause"} if button.description == "Pause" else message)

    def _lab_changed(self) -> None:
        """Another cell, or another display of the same lab, has changed it."""
        self.transport.end_preview()
        if not self._stale:
            self._stale = True
            self._post()

    def _post(self, *messages: Message) -> None:
        # Widget messages may arrive on a subshell's thread, but only the loop touches the lab.
        self._inbox.extend(messages)
        self._loop.call_soon_threadsafe(self._turn)

    @blas_asleep()  # a lab's products are small, and the browser needs the other cores
    def _turn(self) -> None:
        """Hear the reader, or else train for a moment; then show the result."""
        if self._closed:
            return
        began, changed = time.perf_counter(), self._stale
        # A first step may compile for seconds, and the lab must not look frozen meanwhile.
        _watch.submit(self._notice_delay, done := Event())
        self._stale = True  # so that our own changes do not call for another turn
        while self._inbox:
            message = self._inbox.popleft()
            if message["do"] == "seen":
                self._seen = max(self._seen, message["frame"])
                continue
            if message["do"] == "set":
                self._shown_values[message["name"]] = message["value"]
            self.transport.handle(message)
            changed, self._seen = True, self._sent
        changed = changed or (self._is_watched() and self.transport.tick())
        done.set()
        if changed:
            self._send_frame()
        self._stale = False
        if self._next_turn:
            self._next_turn.cancel()
        if self.transport.playing and self._is_watched():
            rest = max(SECONDS_TO_LISTEN, began + 1 / FRAMES_A_SECOND - time.perf_counter())
            self._next_turn = self._loop.call_later(rest, self._turn)

    def _notice_delay(self, done: Event) -> None:
        if not done.wait(SECONDS_TO_NOTICE):
            self.view.send({"waiting": True})

    @blas_asleep()
    def _rehearse(self) -> None:
        """Work on a slow preview for a frame's time, unless the reader has begun without it."""
        if self._closed or not self.transport.rehearsing:
            return
        self.transport.rehearse(1 / FRAMES_A_SECOND)
        if self.transport.rehearsing:
            self._loop.call_later(SECONDS_TO_LISTEN, self._rehearse)
        else:
            self._send_frame()
            self._save_still()

    def _is_watched(self) -> bool:
        return self._sent - self._seen < MOST_FRAMES_UNSEEN

    def _send_frame(self) -> None:
        frame = self.transport.frame()
        self._sent += 1
        self.view.send({**frame, "number": self._sent})
        if self.lab.runs():
            self._buttons["Play"].description = "Pause" if frame["playing"] else "Play"
        self._updating = get_ident()
        for name, widget in self._controls.items():
            widget.layout.visibility = "hidden" if name in frame["concealed"] else None
            if self._shown_values[name] != (value := self.lab.values[name]):
                self._shown_values[name] = value
                widget.value = widgets.to_widget(self.lab.controls[name], value)
        self._updating = None
        if self._next_still:
            self._next_still.cancel()
        if self._sent > 1 and not frame["error"]:
            self._next_still = self._loop.call_later(SECONDS_TO_SETTLE, self._save_still)

    def _save_still(self) -> None:
        if not self._closed:
            update_display(snapshot(self.transport.shown), raw=True, display_id=self._still_id)
