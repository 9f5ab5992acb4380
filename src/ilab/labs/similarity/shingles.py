"""Two texts as sets of shingles."""

from math import ceil

import numpy as np

from ilab.draw import HALF, Axis, Picture, Plot, Sheet, number, plural
from ilab.interaction import Lab, Slider, Text
from ilab.models.jaccard import of_strings, shingles

LONGEST = 4
LINE = 26
HEADING = 24
FEWEST_LINES = 6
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
        plot = Plot("The score at each length", lengths, Axis(0, 1.1, "Jaccard similarity"))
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

    def _lines(self) -> list[int]:
        """The lines that each part needs at any length, so that the slider moves no box."""
        needs = [
            [max(1, ceil(len(pieces) / _fit(length)[1])) for pieces in self._parts(length)]
            for length in range(1, LONGEST + 1)
        ]
        lines = np.max(needs, axis=0)
        while lines.sum() < FEWEST_LINES:
            lines[lines.argmin()] += 1
        return [*lines]

    def _sets(self) -> Sheet:
        """Two overlapping boxes, one above the other, with the shingles in their three parts."""
        parts, (wide, room), tops = self._parts(self.length), _fit(self.length), [4]
        for lines in self._lines():
            tops.append(tops[-1] + HEADING + LINE * lines + 4)
        sheet = Sheet("The two sets", height=tops[-1] + 4)
        for left, right, part, colour in [(4, HALF - 20, 0, "blue"), (12, HALF - 12, 1, "orange")]:
            top, bottom = tops[part], tops[part + 2]
            corners = [left, right, right, left], [top, top, bottom, bottom]
            sheet.polygon(*corners, colour, opacity=0.08, stroke=colour)
        for (words, colour), pieces, top in zip(PARTS.items(), parts, tops, strict=False):
            sheet.text((22, top + 13), f"{len(pieces)} {words}", colour, anchor="start", bold=True)
            for k, piece in enumerate(pieces):
                line, place = divmod(k, room)
                at = 20 + wide * (place + 0.5), top + HEADING + LINE * (line + 0.5)
                shown = "".join(x if x.isprintable() and x != " " else "␣" for x in piece)
                sheet.box(at, (wide - 4, LINE - 4), shown, colour, width=1)
        return sheet


def _fit(length: int) -> tuple[int, int]:
    """How wide a shingle is drawn, and how many fit on a line."""
    wide = 16 + 9 * length
    return wide, (HALF - 40) // wide
