"""The powers of the adjacency matrix count walks."""

from collections.abc import Iterator
from itertools import islice, pairwise

from ilab.draw import HALF, WIDE, MatrixPanel, Picture, Sheet, is_narrow, plural
from ilab.draw.graph import EdgeStyle
from ilab.interaction import Choice, Slider, Toggle
from ilab.labs.graph_editor import PairEditor
from ilab.labs.graphs.examples import EXAMPLES

MOST_LISTED = 12


class WalksLab(PairEditor):
    """Raise the adjacency matrix to a power, and see the walks that an entry counts."""

    sketches = EXAMPLES
    most_nodes = 7
    longest_caption = 85

    length = Slider(0, 6, default=3, label="Length k")
    example = Choice(*EXAMPLES, label="Graph", rearranges=True)
    directed = Toggle(False, restarts=True)

    def is_directed(self) -> bool:
        return self.directed

    def first_pair(self) -> tuple[str, str]:
        return "A", "C"

    def walks(self) -> Iterator[list[int]]:
        """The walks between the chosen pair, as rows, in order."""
        start, end = self.rows
        matrix = self.graph.to_matrix()
        can_finish = [self.graph.walks(left)[:, end] > 0 for left in range(self.length + 1)]

        def extend(walk: list[int], left: int) -> Iterator[list[int]]:
            if can_finish[left][walk[-1]] and not left:
                yield walk
            elif can_finish[left][walk[-1]]:
                for node in matrix[walk[-1]].nonzero()[0].tolist():
                    yield from extend([*walk, node], left - 1)

        return extend([start], self.length)

    def draw(self) -> Picture:
        counts, (a, b) = self.graph.walks(self.length), self.pair
        listed, total = list(islice(self.walks(), MOST_LISTED)), int(counts[self.rows])
        used = {edge: EdgeStyle("purple", 2.8) for walk in listed for edge in pairwise(walk)}
        drawing = self.graph_panel(f"From {a} to {b}", nodes=self.pair_styles(), edges=used)
        drawing.line([], [], "purple", width=2.8, label="used by a walk in the list")
        matrix = MatrixPanel(
            f"A^{{{self.length}}}",
            counts,
            self.names,
            self.names,
            row_title="from",
            column_title="to",
            places=0,
            colours="blue",
            cell=self.cell_size,
        )
        self.offer_pairs(matrix)
        verb = "is" if total == 1 else "are"
        sentence = f"There {verb} {plural(total, 'walk')} of length {self.length} from {a} to {b}."
        return Picture(drawing, matrix, self._list(listed, total), sentence=sentence)

    def _list(self, walks: list[list[int]], total: int) -> Sheet:
        width, columns = (HALF, 2) if is_narrow() else (WIDE, 4)
        title = "The walks" if total <= MOST_LISTED else f"The first {MOST_LISTED} walks"
        sheet = Sheet(title, width=width, height=30 * MOST_LISTED / columns + 4)
        for k, walk in enumerate(walks):
            line, column = divmod(k, columns)
            at, words = (
                (width * (column + 0.5) / columns, 17 + 30 * line),
                [self.names[i] for i in walk],
            )
            colour, dash = ("green", "solid") if len(set(walk)) == len(walk) else ("grey", "dashed")
            sheet.box(at, (168, 24), "→".join(words), colour, dash=dash, width=1.2)
        if not walks:
            sheet.text((width / 2, 17), "none", "muted", italic=True)
        sheet.line([], [], "green", label="a path: no node twice")
        sheet.line([], [], "grey", dash="dashed", label="revisits a node")
        return sheet
