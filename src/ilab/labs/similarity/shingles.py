"""Two texts as sets of shingles."""

from itertools import product

import numpy as np

from ilab.compute import Array
from ilab.draw import HALF, Axis, Picture, Plot, Sheet, number, plural
from ilab.interaction import Lab, Slider, Text
from ilab.models.jaccard import of_strings, shingles

LONGEST = 4
LINE = 26
HEADING = 24
ROOM = 8 * LINE  # for the shingles of all three parts
HEIGHT = ROOM + 3 * (HEADING + 4) + 8
SCALES = (1, 0.85, 0.72)
PARTS = {"only in the first": "blue", "in both": "green", "only in the second": "orange"}


class ShinglesLab(Lab):
    """Cut two texts into short pieces, and see how many they share."""

    longest_caption = 85

    length = Slider(1, LONGEST, default=2, label="Shingle length")
    first = Text("neural network", label="First text", limit=40)
    second = Text("neutral networks", label="Second text", limit=40)

    def draw(self) -> Picture:
        a, b = shingles(self.first, self.length), shingles(self.second, self.length)
        scores = [of_strings(self.first, self.second, k) for k in range(1, LONGEST + 1)]
        lengths = Axis(0.4, LONGEST + 0.6, "shingle length", whole=True)
        similarity = Axis(0, 1.1, "Jaccard similarity")
        plot = Plot("The score at each length", lengths, similarity, height=HEIGHT + 24)
        for k, score in enumerate(scores, 1):
            chosen = k == self.length
            plot.bars(k, score, "green" if chosen else "grey", opacity=0.85 if chosen else 0.4)
            plot.text((k, score), number(score, 2), offset=(0, -9), bold=chosen)
        sentence = (
            f"The texts share {plural(len(a & b), 'shingle')} out of {len(a | b)}, so they score "
            f"{number(scores[self.length - 1], 2)}."
        )
        if not a | b:
            sentence = "Both sets are empty. By convention they score 1."
        return Picture(self._sets(), plot, sentence=sentence)

    def _parts(self, length: int) -> list[list[str]]:
        a, b = shingles(self.first, length), shingles(self.second, length)
        parts = (a - b, self.first), (a & b, self.first), (b - a, self.second)
        return [sorted(pieces, key=text.index) for pieces, text in parts]

    def _packing(self) -> tuple[float, Array]:
        """The scale of the shingles, and each part's lines. If it can, the slider moves no box."""
        counts = {k: [*map(len, self._parts(k))] for k in range(1, LONGEST + 1)}
        for lengths, scale in product([counts, [self.length]], SCALES):
            needs = [np.divide(counts[k], _fit(k, scale)[1]) for k in lengths]
            lines = np.ceil(needs).max(axis=0).clip(min=1)
            if lines.sum() * scale * LINE <= ROOM:
                break
        return scale, lines

    def _sets(self) -> Sheet:
        """Two overlapping boxes, one above the other, with the shingles in their three parts."""
        parts, (scale, lines) = self._parts(self.length), self._packing()
        (wide, room), tall = _fit(self.length, scale), scale * LINE
        heights = HEADING + 4 + tall * lines + (ROOM - tall * lines.sum()) / 3
        tops = np.cumsum([4, *heights]).tolist()
        sheet = Sheet("The two sets", height=HEIGHT)
        for left, right, part, colour in [(4, HALF - 20, 0, "blue"), (12, HALF - 12, 1, "orange")]:
            top, bottom = tops[part], tops[part + 2]
            corners = [left, right, right, left], [top, top, bottom, bottom]
            sheet.polygon(*corners, colour, opacity=0.08, stroke=colour)
        size = max(10, round(12 * scale))
        for (words, colour), pieces, top in zip(PARTS.items(), parts, tops, strict=False):
            sheet.text((22, top + 13), f"{len(pieces)} {words}", colour, anchor="start", bold=True)
            for k, piece in enumerate(pieces):
                line, place = divmod(k, room)
                at = 20 + wide * (place + 0.5), top + HEADING + tall * (line + 0.5)
                shown = "".join(x if x.isprintable() and x != " " else "␣" for x in piece)
                sheet.box(
                    at, (wide - 4 * scale, tall - 4 * scale), shown, colour, width=1, size=size
                )
        return sheet


def _fit(length: int, scale: float) -> tuple[int, int]:
    """How wide a shingle is drawn, and how many fit on a line."""
    wide = round(scale * (16 + 9 * length))
    return wide, (HALF - 40) // wide
