"""The Python end of a page's Web Worker, which serves every lab on that page."""

import json
from importlib import invalidate_caches
from pathlib import Path
from pkgutil import resolve_name

from ilab.interaction import Lab, links, preview
from ilab.interaction.transport import Message, Transport

SECONDS_TO_REHEARSE = 1.5  # before the first picture; a longer preview is finished tick by tick
SECONDS_A_TICK = 0.05

_transports: dict[int, Transport] = {}


def _find(place: Message) -> type[Lab]:
    """An instructor's own lab brings its source, from the page and never from a link."""
    for name, source in place.get("modules", {}).items():
        Path(f"{name}.py").write_text(source, encoding="utf-8")
    invalidate_caches()
    lab_class: type[Lab] = resolve_name(place["lab"])
    return lab_class


def _open(message: Message) -> Transport:
    lab_class, in_page = _find(message), (message["seed"], message["values"])
    if "link" not in message:
        lab = lab_class(seed=message["seed"], **message["values"])
        transport = Transport(lab, notice=message.get("notice", ""))
    else:
        try:
            transport = Transport(lab := links.read(lab_class, message["link"]))
        except ValueError as error:
            return Transport(lab_class(), notice=f"{error} Here is the lab as it starts.")
    if message["preview"] and preview.suits(lab) and (lab.seed, lab.values) == in_page:
        transport.handle({"do": "preview"})
    elif "link" in message:  # with settings of its own, so the page's still will not do
        transport.begin_preview()
        transport.rehearse(SECONDS_TO_REHEARSE)
    return transport


def answer(request: str) -> str:
    """Act on one lab's messages, and return its next frame, or null if nothing has changed."""
    number, messages = json.loads(request)
    changed = False
    for message in messages:
        if message["do"] == "open":
            _transports[number] = _open(message)
            changed = True
        elif message["do"] != "tick":
            _transports[number].handle(message)
            changed = True
    # A reader's change is shown first, without waiting for more training.
    transport = _transports[number]
    if transport.rehearsing and not changed:
        transport.rehearse(SECONDS_A_TICK)
        changed = not transport.rehearsing
    if not (changed or transport.tick()):
        return json.dumps(None)
    frame, rehearsing = transport.frame(), transport.rehearsing
    # A preview with no twin is the one that the page has in its still.
    still = frame["previewing"] and transport.shown is transport.lab and not rehearsing
    return json.dumps({**frame, "still": still, "rehearsing": rehearsing})
