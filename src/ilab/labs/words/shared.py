"""What the labs on words share: the reader's text, and ways to show words and losses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ilab.draw import HALF, Axis, Plot, number
from ilab.draw.text import text_width
from ilab.interaction import Text
from ilab.interaction.own_data import TakesText
from ilab.models.recurrent import Vocabulary
from ilab.models.words import STOP
from ilab.models.words import tokens as tokens_of

MOST_CHARACTERS = 200_000
MOST_WORDS = 400  # in a vocabulary; rarer words share one code
BARS = 7
WIDEST = 72  # pixels, for a token's name


def own_text(default: str = "", label: str = "Your own text", placeholder: str = "") -> Text:
    """The box in which a reader gives a lab something else to learn from."""
    return Text(
        default,
        label=label,
        kind="prose",
        placeholder=placeholder or f"Paste up to {MOST_CHARACTERS:,} characters",
        limit=MOST_CHARACTERS,
        rearranges=True,
    )


def own_file(fewest_tokens: int, *replaces: str) -> TakesText:
    """A text file in place of what is in that box."""

    def check(text: str) -> None:
        if len(tokens_of(text)) < fewest_tokens:
            raise ValueError(f"It needs at least {fewest_tokens} words.")

    return TakesText(MOST_CHARACTERS, check, replaces=("text", *replaces))


def clipped(words: str, room: float) -> str:
    """As much of some words as fits in so many pixels."""
    widths = np.cumsum([*map(text_width, words[: int(room)])])
    fitting = int(np.searchsorted(widths, room, side="right"))
    return words if fitting == len(words) else words[: fitting - 1] + "…"


def shown(token: str) -> str:
    """A token as a picture names it."""
    special = {Vocabulary.UNKNOWN: "(rare)", STOP: "(stop)", " ": "(space)"}
    return special.get(token) or clipped(token, WIDEST)


def ranking(
    title: str, tokens: Sequence[str], values: ArrayLike, label: str, height: float = 270
) -> Plot:
    """Bars for values up to 1, with the first at the top."""
    names = [*map(shown, tokens), *[""] * (BARS - len(tokens))]
    across = Axis(0, 1.16, label, ticks=(0, 0.25, 0.5, 0.75, 1))
    plot = Plot(title, across, Axis.of(names, downwards=True), height=height, gutter=WIDEST)
    lengths = np.maximum(values, 0)
    plot.bars(range(len(tokens)), lengths, horizontal=True, thickness=0.6)
    for row, value in enumerate(np.ravel(values).tolist()):
        plot.text((1.16, row), number(value, 2), anchor="end", offset=(-2, 0), size=11)
    return plot


class LossCurves:
    """Cross-entropy as training goes on, on text that it trains on and on text held out."""

    def __init__(self, most_updates: int) -> None:
        self.most_updates = most_updates
        self.updates: list[int] = []
        self.trained: list[float] = []
        self.held_out: list[float] = []

    def record(self, updates: int, trained: ArrayLike, held_out: ArrayLike) -> None:
        """Take the probabilities that were given to the right answers."""
        self.updates.append(updates)
        self.trained.append(surprise(trained))
        self.held_out.append(surprise(held_out))

    def plot(self, title: str, width: float = HALF) -> Plot:
        reach = Axis.growing(self.updates[-1], at_least=100).high
        across = Axis(0, min(reach, self.most_updates), "updates")
        up = Axis(0, max(1.15 * self.trained[0], 1.05 * max(self.held_out)), "cross-entropy")
        plot = Plot(title, across, up, width=width, height=200)
        plot.line(self.updates, self.trained, label="training text")
        plot.line(self.updates, self.held_out, "orange", dash="dashed", label="held-out text")
        plot.points(self.updates[-1], self.held_out[-1], "orange", size=3)
        return plot


def surprise(probabilities: ArrayLike) -> float:
    """The mean of −ln p."""
    return float(np.mean(-np.log(np.maximum(probabilities, 1e-30))))
