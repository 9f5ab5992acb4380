"""A lab as HTML: a still, its controls, and the settings from which a worker makes it live."""

import json
import math
from html import escape
from itertools import count
from typing import Any

from ilab.draw import narrow
from ilab.draw.text import as_html, as_plain, text_width
from ilab.hosts.own_labs import home
from ilab.interaction import Choice, Control, Lab, Slider, Text, Toggle, preview
from ilab.interaction.preview import Preview
from ilab.interaction.transport import SPEEDS, caption, commands

MANY_CONTROLS = 9
LONGEST_CHOICE = 110  # pixels

_radio_groups = count()


def page_html(lab: Lab, place: dict[str, Any] | None = None, run_ahead: bool = True) -> str:
    """`place` says where a worker finds the lab, if its module and name are not enough."""
    if lab.genre == "diagram":
        return f'<div class="ilab" data-ilab-diagram="{lab.name}">{_still(lab)}</div>'
    opening = (place or home(type(lab))) | {"seed": lab.seed, "values": lab.values}
    if lab.upload:
        opening["notice"] = (
            f"{lab.upload.interview.name} is not published with this page, so here is the built-in "
            "data. If you have the file, open it under “Your own data”."
        )
        lab = lab.twin()
    settings = json.dumps(opening)
    controls = "".join(
        control_html(c, lab.values[name]) for name, c in lab.shown_controls().items()
    )
    if run_ahead and preview.suits(lab):
        (twin := Preview(lab)).rehearse()
        still = _still(twin, preview.MARK, lab.room())
    else:
        still = _still(lab, "&nbsp;" * bool(lab.still_steps), lab.room())
    return (
        f'<div class="ilab ilab-{lab.genre}" role="group" aria-label="{escape(lab.summary())}" '
        f'data-ilab-lab="{lab.name}" data-state="still" data-frame="0" '
        f'data-settings="{escape(settings)}">{heading(lab)}'
        f'<fieldset disabled><div class="{" ".join(control_classes(lab))}">{controls}</div>'
        f"{_buttons(lab)}</fieldset>"
        f'{still}<div class="ilab-view"></div><p class="ilab-status">'
        "<noscript>This is a still. Turn on JavaScript to make it live.</noscript></p></div>"
    )


def control_classes(lab: Lab) -> list[str]:
    """CSS could count the controls with :has(), but would do so again at each move of a slider."""
    return ["ilab-controls", *["ilab-many"] * (len(lab.shown_controls()) >= MANY_CONTROLS)]


def heading(lab: Lab) -> str:
    """What the lab is for, and what a pointer can do in it. It tells a view what room to keep."""
    if lab.genre != "lab":
        return ""
    instructions = f' <span class="ilab-instructions">{as_html(lab.instructions)}</span>'
    return (
        f'<p class="ilab-heading" data-room="{lab.room()}">'
        f"<b>Lab</b> {as_html(lab.summary())}{instructions}</p>"
    )


def _still(lab: Lab | Preview, marker: str = "", room: str = "") -> str:
    picture = lab.draw()
    wide = "".join(panel.to_svg() for panel in picture.panels)
    with narrow():
        slim = "".join(panel.to_svg() for panel in lab.draw().panels)
    layouts = {"": wide} if wide == slim else {" ilab-wide": wide, " ilab-narrow": slim}
    panels = "".join(f'<div class="ilab-panels{fit}">{svg}</div>' for fit, svg in layouts.items())
    sentence = f'<p class="ilab-sentence" data-room="{room}">{caption(lab, picture)}</p>'
    form = f"<fieldset disabled>{picture.html}</fieldset>" if picture.html else ""
    marker = marker and f'<p class="ilab-marker">{marker}</p>'
    flag = " data-preview" * isinstance(lab, Preview)
    return f'<div class="ilab-still"{flag}>{marker}{panels}{form}{sentence}</div>'


def _buttons(lab: Lab) -> str:
    row = "".join(
        f'<button data-message="{escape(json.dumps(message))}">{escape(word)}</button>'
        for word, message in commands(lab)
    )
    if lab.runs():
        options = "".join(f"<option{' selected' * (s == '1×')}>{s}</option>" for s in SPEEDS)
        row += (
            f'<label class="ilab-speed">Speed <select autocomplete="off">{options}</select></label>'
        )
    return row and f'<div class="ilab-buttons">{row}</div>'


def is_long(menu: Choice[Any]) -> bool:
    """Whether one column of a phone would cut a choice short."""
    return max(text_width(str(choice), 13) for choice in menu.choices) > LONGEST_CHOICE


def decimal_places(slider: Slider[Any]) -> int:
    return len(f"{slider.step:f}".rstrip("0").partition(".")[2])


def slider_columns(slider: Slider[Any]) -> str:
    """A label, and room for the longest read-out, or the label would wrap in mid-slide."""
    if slider.log:
        longest = f"{1.23 * slider.low:.3g}", f"{slider.high:.0f}"
    else:
        places = decimal_places(slider)
        longest = f"{slider.low:.{places}f}", f"{slider.high:.{places}f}"
    return f"minmax(0,1fr) minmax({max(map(len, longest)) + 0.4}ch,auto)"


def control_html(control: Control[Any], value: Any) -> str:
    label, spoken = as_html(control.label), escape(as_plain(control.label))
    # Without autocomplete="off", a reload would restore inputs that the lab knows nothing of.
    named = f'name="{control.name}" autocomplete="off" aria-label="{spoken}"'
    style = ""
    match control:
        case Slider(track=(low, high)):
            kind, style = "slider", f' style="grid-template-columns:{slider_columns(control)}"'
            body = (
                f"<span>{as_html(control.caption)}</span>"
                f'<input type="number" autocomplete="off" aria-label="{spoken}, typed" step="any" '
                f'min="{control.low}" max="{control.high}" value="{value:.6g}">'
                f'<input type="range" {named} min="{low}" max="{high}" step="{control.step}" '
                f'value="{math.log10(value) if control.log else value}"{" data-log" * control.log}>'
            )
        case Toggle():
            kind = "toggle"
            body = f'<label><input type="checkbox" {named}{" checked" * value}> {label}</label>'
        case Choice(spread=True):
            kind, group = "spread", f"{control.name}-{next(_radio_groups)}"
            radios = "".join(
                f'<label><input type="radio" name="{group}" autocomplete="off" {_value(choice)}'
                f"{' checked' * (choice == value)}> <span>{as_html(str(choice))}</span></label>"
                for choice in control.choices
                if choice != ""
            )
            body = f'<div role="radiogroup" aria-label="{spoken}">{radios}</div>'
        case Choice():
            kind = "choice ilab-long" if is_long(control) else "choice"
            options = "".join(
                f"<option {_value(choice)}{' selected' * (choice == value)}>"
                f"{escape(as_plain(str(choice)))}</option>"
                for choice in control.choices
            )
            body = f"<span>{label}</span><select {named}>{options}</select>"
        case Text(kind=kind):
            named += f' maxlength="{control.limit}" placeholder="{escape(control.placeholder)}"'
            named += ' spellcheck="false" autocapitalize="off"'
            rows = max(3, value.count("\n") + 3 * (kind == "code"))
            body = f"<span>{label}</span>" + (
                f'<textarea {named} rows="{min(rows, 24)}">\n{escape(value)}</textarea>'
                if kind in ("prose", "code")
                else f'<input type="text" {named} value="{escape(value)}">'
            )
        case _:
            raise TypeError(f"A page cannot show a {type(control).__name__}.")
    attributes = f'class="ilab-control ilab-{kind}" data-control="{control.name}"{style}'
    return f"<div {attributes}>{body}</div>"


def _value(choice: Any) -> str:
    return f'value="{escape(str(choice))}" data-json="{escape(json.dumps(choice))}"'
