"""Jaccard and SimRank on the same graph."""

import numpy as np

from ilab.compute import Matrix
from ilab.draw import HALF, Picture, Sheet, number
from ilab.draw.graph import EdgeStyle
from ilab.draw.text import text_width
from ilab.interaction import Choice, Slider
from ilab.labs.graph_editor import HEIGHT
from ilab.labs.similarity.examples import EXAMPLES, ScoresEditor, short
from ilab.models.jaccard import jaccard
from ilab.models.simrank import simrank


class NodeSimilarityLab(ScoresEditor):
    """Edit a graph, and compare what Jaccard and SimRank make of each pair."""

    longest_caption = 85

    decay = Slider(0.0, 0.95, default=0.8, step=0.01, label="Decay c")
    example = Choice(*EXAMPLES, label="Graph", rearranges=True)

    def scores(self) -> tuple[Matrix, Matrix]:
        return jaccard(self.graph).matrix, simrank(self.graph, self.decay, method="matrix").matrix

    def draw(self) -> Picture:
        (overlaps, scores), (a, b) = self.scores(), self.pair
        arriving = {
            (parent, row): EdgeStyle(colour, 2.6)
            for row, colour in zip(self.rows, ("blue", "orange"), strict=True)
            for parent in range(len(self.graph))
        }
        return Picture(
            self.graph_panel(
                f"Who points to {a} and {b}", nodes=self.pair_styles(), edges=arriving
            ),
            self._working(overlaps[self.rows], scores),
            self.scores_panel("Jaccard", overlaps, "green"),
            self.scores_panel("SimRank", scores, "purple"),
            sentence=f"{a} and {b} score {number(overlaps[self.rows])} by Jaccard and "
            f"{number(scores[self.rows])} by SimRank.",
        )

    def _working(self, overlap: float, scores: Matrix) -> Sheet:
        """The table of pairs of in-neighbours, from which both scores come."""
        sheet, (a, b) = Sheet("Pairs of in-neighbours, and their SimRank", height=HEIGHT), self.pair
        first, second = ([*map(self.graph.index, self.graph.in_neighbours(x))] for x in (a, b))
        if a == b or not first or not second:
            reason = f"Nothing points to {b if first else a},\nso both scores are 0."
            words = "A node scores 1 with itself,\nby definition." if a == b else reason
            sheet.text((HALF / 2, 125), words, "muted", size=14)
            return sheet

        wide, tall = min(64, 287 / len(second)), min(48, 161 / len(first))
        left, top = (HALF + 64 - wide * len(second)) / 2, 122 - tall * len(first) / 2
        sheet.text((left + wide * len(second) / 2, top - 26), f"point to {b}", "orange")
        side = (
            left - 20 - max(text_width(self.names[i]) for i in first),
            top + tall * len(first) / 2,
        )
        sheet.text(side, f"point to {a}", "blue", rotate=-90)
        for column, j in enumerate(second):
            x = left + wide * (column + 0.5)
            sheet.text((x, top - 10), self.names[j], "orange", bold=True)
            for line, i in enumerate(first):
                at, score = (x, top + tall * (line + 0.5)), scores[i, j]
                colour, width = ("green", 2.5) if i == j else ("purple", 0.8)
                shape = wide - 3, tall - 3
                sheet.box(at, shape, short(score), colour, tint=0.4 * score, width=width)
        for line, i in enumerate(first):
            at = left - 6, top + tall * (line + 0.5)
            sheet.text(at, self.names[i], "blue", bold=True, anchor="end")

        shared, either = len({*first} & {*second}), len({*first, *second})
        mean, score = number(scores[np.ix_(first, second)].mean()), number(scores[self.rows])
        counted = f"Jaccard: {shared} shared, of {either} in all = {number(overlap)}"
        sheet.text((HALF / 2, 224), counted, "green", size=13)
        averaged = f"SimRank: {number(self.decay)} × their mean of {mean} = {score}"
        sheet.text((HALF / 2, 246), averaged, "purple", size=13)
        return sheet
