"""A lab's controls as ipywidgets."""

import math
from typing import Any

import ipywidgets

from ilab.draw.text import as_html, as_plain
from ilab.hosts.page import decimal_places, is_long, slider_columns
from ilab.interaction import Choice, Control, Slider, Text, Toggle


def widget_for(control: Control[Any], value: Any) -> Any:
    value = to_widget(control, value)
    shared = {"value": value, "description": as_html(control.label), "description_allow_html": True}
    match control:
        case Slider(track=(low, high)):
            kind = "slider"
            shared |= {"description": as_html(control.caption), "step": control.step}
            if control.whole:
                widget = ipywidgets.IntSlider(min=low, max=high, **shared)
            elif control.log:
                # The widget can show only its notches, so they are stretched to meet the value.
                along = math.log10(value) - low
                if notches := round(along / control.step):
                    shared["step"] = along / notches
                shared["readout_format"] = ".3"
                widget = ipywidgets.FloatLogSlider(min=low, max=high, **shared)
            else:
                shared["readout_format"] = f".{decimal_places(control)}f"
                widget = ipywidgets.FloatSlider(min=low, max=high, **shared)
            widget.layout.grid_template_columns = slider_columns(control)
        case Toggle():
            kind, widget = "toggle", ipywidgets.Checkbox(indent=False, **shared)
        case Choice():
            options = [
                (as_plain(str(choice)), choice) for choice in control.choices if choice != ""
            ]
            if control.spread:
                kind, widget = "spread", ipywidgets.RadioButtons(options=options, value=value)
            else:
                kind, widget = "choice", ipywidgets.Dropdown(options=options, **shared)
                if is_long(control):
                    widget.add_class("ilab-long")
        case Text(kind=kind):
            box = ipywidgets.Textarea if kind in ("prose", "code") else ipywidgets.Text
            widget = box(placeholder=control.placeholder, continuous_update=False, **shared)
        case _:
            raise TypeError(f"A notebook cannot show a {type(control).__name__}.")
    return widget.add_class("ilab-control").add_class(f"ilab-{kind}")


def is_snap(control: Control[Any], change: Any) -> bool:
    """Whether a slider has only settled on its nearest notch, as it does unasked when it is set."""
    if not isinstance(control, Slider):
        return False
    old, new = from_widget(control, change.old), from_widget(control, change.new)
    if new != old and new in (control.low, control.high):  # an end may lie just past a notch
        return False
    moved = math.log10(change.new / change.old) if control.log else change.new - change.old
    return bool(abs(moved) <= 0.501 * change.owner.step)


def from_widget(control: Control[Any], value: Any) -> Any:
    """A widget's value, without the rounding error that could carry it past an end."""
    if isinstance(control, Slider):
        return min(max(float(f"{value:.{3 if control.log else 12}g}"), control.low), control.high)
    return value


def to_widget(control: Control[Any], value: Any) -> Any:
    """A lab's value as a widget takes it: radio buttons spell "nothing chosen" as None."""
    return None if isinstance(control, Choice) and value == "" else value


def close(widget: Any) -> None:
    """Free a widget and all that it holds, which ipywidgets would keep for ever."""
    for child in getattr(widget, "children", ()):
        close(child)
    for part in (widget.layout, getattr(widget, "style", None), widget):
        if part is not None:
            part.close()
