"""A reader who does things in no order: moves controls, presses buttons, drags, taps and plays."""

import re
from random import Random

from ilab.interaction import Choice, Slider
from ilab.interaction.transport import Transport, commands

GRIP = re.compile(r'data-target="([^"]*)" role="button"(?: data-index="(\d+)")?')
STRIDES = (1, 2, 5, 20)


def wander(lab, moves, seed=0):
    """Yields what was last done, at the start and after each move."""
    chance, transport = Random(seed), Transport(lab)
    yield "opening"
    for _ in range(moves):
        transport.frame()
        kinds = [_settings(lab, chance), _gestures(lab, chance), _presses(lab)]
        message = chance.choice(chance.choice([kind for kind in kinds if kind]))
        transport.handle(message)
        if message["do"] == "drag":
            transport.handle(message | _spot(lab.draw().panels[message["panel"]], chance, False))
        lab.step(chance.choice(STRIDES) * lab.runs())
        assert not transport.frame()["error"], (message, transport.frame()["error"])
        yield " ".join(str(part)[:40] for part in message.values())


def _settings(lab, chance):
    return [
        {"do": "set", "name": name, "value": _value(control, chance)}
        for name, control in lab.shown_controls().items()
    ]


def _value(control, chance):
    if isinstance(control, Choice):
        return chance.choice(control.choices)
    if isinstance(control, Slider):
        between = chance.uniform(*control.track)
        between = round(between / control.step) * control.step
        between = float(f"{10**between if control.log else between:.3g}")
        return min(max(chance.choice([-1e9, between, between, 1e9]), control.low), control.high)
    # A word, half the text, or too much of it.
    text = control.default
    typed = [text.partition(" ")[0], text[: len(text) // 2], text, " ".join([text] * 4)]
    return chance.choice(typed)[: control.limit]


def _gestures(lab, chance):
    return [
        {"do": gesture, "panel": number, "target": target, "index": int(index or 0)}
        | _spot(panel, chance, True)
        for number, panel in enumerate(lab.draw().panels)
        for target, index in GRIP.findall(panel.to_svg())
        for gesture in ("drag", "tap")
    ]


def _spot(panel, chance, first):
    left, top, width, height = panel.area
    x, y = left + chance.randrange(int(width)), top + chance.randrange(int(height))
    return {"x": round(x), "y": round(y), "first": first}


def _presses(lab):
    return [message for _, message in commands(lab) if message["do"] in ("press", "reseed", "step")]
