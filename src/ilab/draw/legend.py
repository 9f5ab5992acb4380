"""The key under a panel. It sits outside the marks, so that it never hides one."""

from ilab.draw import svg
from ilab.draw.text import text_width

ROW = 18
SWATCH = 24
GAP = 12
BAR = 90


def colour_bar(ramp: str, label: str, low: str, high: str) -> str:
    """A labelled scale of colour, centred on the origin. The ramp is a drawing, `BAR` by 10."""
    before, after = text_width(f"{label}:  {low}") + 5, text_width(high) + 5
    left = round((before - after - BAR) / 2)
    return (
        svg.text(left - 5, 0, f"{label}:\N{EN SPACE}{low}", anchor="end")
        + _at(left, -5, ramp)
        + svg.path(f"M{left} -5h{BAR}v10h-{BAR}z", svg.style(None, "grey", 0.5))
        + svg.text(left + BAR + 5, 0, high, anchor="start")
    )


def lay_out(swatches: dict[str, str], bar: str, width: float, top: float) -> tuple[str, float]:
    """Centred rows of labelled swatches, then the colour bar; and the height that they take."""
    rooms = {label: SWATCH + text_width(label) + GAP for label in swatches}
    rows = _wrap(rooms, width + GAP / 2)
    # The narrowest wrapping into as many rows leaves no entry stranded on the last.
    while len(rows) > 1:
        widest = max(sum(row.values()) for row in rows)
        if (evener := _wrap(rooms, widest - 1)) == rows or len(evener) > len(rows):
            break
        rows = evener
    parts: list[str] = []
    y = top + ROW / 2
    for row in rows:
        x = (width - sum(row.values()) + GAP) / 2
        for label, room in row.items():
            parts += _at(x + 10, y, swatches[label]), svg.text(x + SWATCH, y, label, anchor="start")
            x += room
        y += ROW
    if bar:
        parts.append(_at(width / 2, y, bar))
    return "".join(parts), ROW * (len(rows) + bool(bar))


def _wrap(rooms: dict[str, float], width: float) -> list[dict[str, float]]:
    rows: list[dict[str, float]] = []
    for label, room in rooms.items():
        if not rows or sum(rows[-1].values()) + room > width:
            rows.append({})
        rows[-1][label] = room
    return rows


def _at(x: float, y: float, drawing: str) -> str:
    return f'<g transform="translate({x:.0f} {y:.0f})">{drawing}</g>'
