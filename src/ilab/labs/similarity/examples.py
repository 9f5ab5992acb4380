"""The small graphs of this chapter, and what its two graph labs share."""

from ilab.compute import Matrix
from ilab.draw import MatrixPanel, number
from ilab.labs.graph_editor import PairEditor, Sketch

EXAMPLES = {
    "family": Sketch(
        {"R": (190, 38), "A": (110, 128), "B": (270, 128), "C": (55, 222), "D": (165, 222)}
        | {"E": (270, 222)},
        "R>A R>B A>C A>D B>E",
    ),
    # Figure 1 of Jeh and Widom (2002).
    "university": Sketch(
        {"Univ": (45, 135), "ProfA": (165, 50), "ProfB": (165, 215), "StudA": (305, 110)}
        | {"StudB": (305, 215)},
        "Univ>ProfA Univ>ProfB ProfA>StudA ProfB>StudB StudB>ProfB StudA>Univ",
    ),
    "three parents": Sketch(
        {"P": (60, 55), "Q": (180, 55), "R": (300, 55), "A": (115, 210), "B": (245, 210)},
        "P>A P>B Q>A Q>B R>A R>B",
    ),
    "half-siblings": Sketch(
        {"P": (115, 55), "Q": (245, 55), "A": (50, 210), "B": (180, 210), "C": (310, 210)},
        "P>A P>B Q>B Q>C",
    ),
    "two lines": Sketch(
        {"R": (38, 132), "A": (120, 65), "B": (120, 200), "C": (220, 65), "D": (220, 200)}
        | {"E": (320, 65), "F": (320, 200)},
        "R>A R>B A>C B>D C>E D>F",
    ),
}
FIRST_PAIRS = {"family": ("C", "E"), "university": ("ProfA", "ProfB"), "two lines": ("E", "F")}


class ScoresEditor(PairEditor):
    """An editable graph with matrices of scores, in which the reader picks a pair."""

    sketches = EXAMPLES
    most_nodes = 7

    def first_pair(self) -> tuple[str, str]:
        return FIRST_PAIRS.get(self.example, ("A", "B"))

    def scores_panel(self, title: str, scores: Matrix, colour: str) -> MatrixPanel:
        panel = MatrixPanel(
            title,
            scores,
            self.names,
            self.names,
            words=[[short(score) for score in row] for row in scores.tolist()],
            colours=colour,
            limit=1,
            cell=self.cell_size,
        )
        self.offer_pairs(panel)
        return panel


def short(score: float) -> str:
    """A score that fits in a cell: "0.64", "1". Only a true zero is written "0"."""
    return "<0.001" if 0 < score < 0.001 else number(score, 3).rstrip("0").rstrip(".")
