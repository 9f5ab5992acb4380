"""Sentences with mathematics in them, as HTML and MathML, which need no script to be typeset."""

import re
import unicodedata
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np

PLACES = 4

# A number that stands by itself, and is no script, length or bare argument such as x^2 or \frac 12.
_NUMBER = re.compile(r"(?<![^ ({,-])(?<!frac )(?<!sqrt )(?<![_^] )(\d+(?:\.\d+)?)(?![\w.])")
_STAND_IN = re.compile(r"(?<=<mn>)7777(\d+)(?=</mn>)")
_BOLD_GREEK = re.compile(r'<mi mathvariant="bold-italic">&#x(003[9A-C]\w);')


def typeset(text: str) -> str:
    """Escaped text, in which `$…$` is TeX."""
    pieces = text.replace("$ $", " ").split("$")
    html = "".join(_mathml(piece) if i % 2 else escape(piece) for i, piece in enumerate(pieces))
    # A line may break after any formula, so punctuation goes inside it.
    return re.sub("</math>([.,:;?])", r"<mtext>\1</mtext></math>", html)


@lru_cache(maxsize=2048)
def _mathml(formula: str) -> str:
    # The converter does not escape what it copies.
    formula = formula.replace("<", r"\lt ").replace(">", r"\gt ").replace("&#", "& ")
    # A long sum may break before a sign, if that is outside every group.
    return "<wbr>".join(map(_line, _breakable(formula)))


def _line(formula: str) -> str:
    """Converting is slow, so formulas that differ only in their numbers are converted once."""
    pieces = _NUMBER.split(formula)
    numbers = pieces[1::2]
    pieces[1::2] = (f"7777{place}" for place in range(len(numbers)))
    pieces = _STAND_IN.split(_convert("".join(pieces)))
    if len(pieces) != 2 * len(numbers) + 1:  # one was text, or bold
        return _convert(formula)
    pieces[1::2] = [numbers[int(place)] for place in pieces[1::2]]
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _convert(formula: str) -> str:
    from latex2mathml.converter import convert

    mathml = convert(rf"\displaystyle {formula}")
    mathml = mathml.replace("<mi>&#x000D7;</mi>", "<mo>&#x000D7;</mo>")
    mathml = mathml.replace("<mi>&#x00394;", '<mi mathvariant="normal">&#x00394;')  # an upright Δ
    mathml = _BOLD_GREEK.sub(lambda letter: f"<mi>{_bold(chr(int(letter[1], 16)))}", mathml)
    # Browsers space a minus as a subtraction unless it begins its row.
    opening = r"(&#x000(?:28|2C|3D|5B);</mo>(?:<mtext>&#x000A0;</mtext>)?)"
    return re.sub(opening + "<mo>(&#x02212;)", r'\1<mo form="prefix">\2', mathml)


def _bold(letter: str) -> str:
    """Chromium ignores `mathvariant`, but Unicode has a bold form of each Greek letter."""
    name = unicodedata.name(letter).removeprefix("GREEK ").replace("LETTER ", "")
    return unicodedata.lookup(f"MATHEMATICAL BOLD ITALIC {name}")


def _breakable(formula: str) -> list[str]:
    lines, depth = [""], 0
    tokens = r"\\begin|\\end|\\left\b|\\right\b|\\.| [=+-] |[\w.,()]+|."
    for token in re.findall(tokens, formula):
        depth += (token in ("{", r"\begin", r"\left")) - (token in ("}", r"\end", r"\right"))
        if not depth and token in (" = ", " + ", " - ") and len(lines[-1]) > 14:
            lines.append("{}")
        lines[-1] += token
    return lines


def decimal(value: float) -> str:
    """A number to four places, or to three figures if it is small, with no trailing zeros."""
    if 0 < abs(value) < 0.01:
        return np.format_float_positional(round(value, 12) + 0.0, 3, fractional=False, trim="-")
    # A half rounds away from zero, as it does by hand.
    return np.format_float_positional(round(value * (1 + 1e-13), PLACES) + 0.0, trim="-")


_decimal = lru_cache(maxsize=4096)(decimal)


def tex(value: Any) -> str:
    """A number, a vector or a matrix in TeX."""
    cells = np.asarray(value, float)
    if cells.ndim == 0:
        return _decimal(float(cells))
    if cells.ndim == 1:
        return "(" + ", ".join(map(_decimal, cells.tolist())) + ")"
    rows = (" & ".join(map(_decimal, row)) for row in cells.tolist())
    return r"{\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}}"


def factor(value: Any) -> str:
    """The same, in brackets if it is a negative number."""
    text = tex(value)
    return f"({text})" if text.startswith("-") else text


def terms(values: Any) -> str:
    """A sum written out: 2 + (-3)."""
    return " + ".join(map(factor, np.ravel(values))) or "0"


def products(left: Any, right: Any) -> str:
    """A dot product written out: 2 × 1 + (-3) × 4."""
    pairs = zip(np.ravel(left), np.ravel(right), strict=True)
    return " + ".join(rf"{factor(a)} \times {factor(b)}" for a, b in pairs)
