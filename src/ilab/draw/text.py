"""Words and numbers in pictures. The only markup is `_{sub}` and `^{super}`."""

import math
import re
from functools import lru_cache
from html import escape
from unicodedata import east_asian_width

FONT = "'Helvetica Neue',Arial,'Liberation Sans',sans-serif"

_SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")


def number(value: float, places: int | None = None) -> str:
    """A number as a book prints it: to three figures, or to a fixed number of decimal places."""
    size = abs(value)
    if math.isfinite(value) and (size >= 1e7 or (places is None and 0 < size < 1e-4)):
        mantissa, exponent = f"{size:.1e}".split("e")
        text = f"{float(mantissa):g}×10^{{{number(int(exponent))}}}".removeprefix("1×")
    elif places is not None:
        text = f"{size:,.{places}f}"
    else:
        text = f"{size:,.0f}" if size >= 100 else f"{size:.3g}"
    return f"−{text}" if value < 0 and text.strip("0.") else text


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """A count with its noun: "1 mistake", "2 mistakes"."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def as_html(text: str) -> str:
    """Escaped text with its sub- and superscripts."""
    tags = {"_": "sub", "^": "sup"}
    return _SCRIPT.sub(lambda m: f"<{tags[m[1]]}>{m[2]}</{tags[m[1]]}>", escape(text))


def as_svg(text: str) -> str:
    """The same inside an SVG `text`. It shifts with `dy`, since Firefox has no baseline-shift."""
    first, *rest = _SCRIPT.split(escape(text))
    for mark, script, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        shift = 0.24 if mark == "_" else -0.36
        first += f'<tspan dy="{shift / 0.75:.2f}em" font-size="75%">{script}</tspan>'
        first += f'<tspan dy="{-shift}em">{after or "&#8203;"}</tspan>'
    return first


@lru_cache(maxsize=1024)
def as_plain(text: str) -> str:
    """The same without markup, for labels that are read aloud."""
    return _SCRIPT.sub(lambda m: m[2] if m[1] == "_" else f"^{m[2]}", text)


@lru_cache(maxsize=1024)
def text_width(text: str, size: float = 12) -> float:
    """Roughly how many pixels a line takes."""
    return size * sum(map(_letter_width, as_plain(text)))


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if letter in " .,:;'()|iljtfrI":
        return 0.3
    if letter == "W" or east_asian_width(letter) in ("W", "F"):
        return 1
    if letter in "mM":
        return 0.83
    return 0.75 if letter in "w%" or letter.isupper() else 0.57
