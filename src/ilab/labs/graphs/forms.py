"""One graph as a matrix, as lists, and as sparse arrays."""

from numpy.random import Generator

from ilab.compute import Array
from ilab.draw import HALF, MatrixPanel, Picture, Sheet, is_narrow
from ilab.draw.graph import EdgeStyle, NodeStyle
from ilab.interaction import Choice, Pointer, Toggle
from ilab.labs.graph_editor import GraphEditor
from ilab.labs.graphs.examples import EXAMPLES

CELL = 20
LINE = 27
GUTTER = 66


class GraphFormsLab(GraphEditor):
    """Edit a graph, and see every way of writing it down follow."""

    instructions = (
        "Click two nodes, or a cell of the matrix, to add or remove an edge. "
        "Click a name in the adjacency list to trace its row."
    )
    sketches = EXAMPLES
    most_nodes = 7

    example = Choice(*EXAMPLES, label="Graph", rearranges=True)
    directed = Toggle(True, restarts=True)

    def is_directed(self) -> bool:
        return self.directed

    def arrange(self, rng: Generator) -> None:
        super().arrange(rng)
        self.traced = "D"

    def tap(self, pointer: Pointer) -> None:
        if pointer.target == "cell":
            self.traced, target = self.cell(pointer)
            self.toggle(self.traced, target)
        elif pointer.target == "row":
            self.traced = self.names[min(pointer.index, len(self.names) - 1)]
        else:
            super().tap(pointer)
            self.traced = self.traced if self.picked is None else self.names[self.picked]

    def draw(self) -> Picture:
        graph = self.graph
        row = graph.index(self.traced) if self.traced in graph else 0
        drawing = self.graph_panel(
            "The graph",
            nodes={row: NodeStyle("orange", 0.3, 2.5)},
            edges={(row, j): EdgeStyle("orange", 2.6) for j in range(len(graph))},
        )
        matrix = MatrixPanel(
            "Adjacency matrix A",
            graph.to_matrix(),
            [f"{name} = {i}" for i, name in enumerate(self.names)],
            self.names,
            row_title="from",
            column_title="to",
            colours="blue",
            limit=1,
            cell=self.cell_size,
        )
        matrix.outline(row=row, colour="orange")
        self.offer_cells(matrix, "Adjacency matrix: add or remove an edge")

        start, stop = graph.csr.indptr[row : row + 2].tolist()
        found = ", ".join(map(str, graph.csr.indices[start:stop])) or "nothing"
        sizes = ", ".join(f"{form} {size}" for form, size in graph.storage().items())
        sentence = (
            f"{self.names[row]} is row {row}. In CSR its targets are indices[{start}:{stop}], "
            f"which holds {found}. Bytes used: {sizes}."
        )
        return Picture(drawing, matrix, self._lists(row), self._arrays(row), sentence=sentence)

    def _lists(self, row: int) -> Sheet:
        sheet = Sheet("Adjacency list", width=236, height=LINE * self.most_nodes + 10)
        heights = [18 + LINE * i for i in range(len(self.names))]
        for i, (name, targets) in enumerate(self.graph.adjacency_list().items()):
            colour, y = "orange" if i == row else "grey", heights[i]
            head = sheet.node((20, y), str(name), colour, radius=11, tint=0.2)
            sheet.link(head, (55, y), colour=colour, width=1.2)
            for k, target in enumerate(targets):
                _cell(sheet, 68 + CELL * k, y, target, i == row)
            if not targets:
                sheet.text((60, y), "nothing", "muted", anchor="start", italic=True)
        sheet.handles("row", 20, heights, [f"Trace {name}" for name in self.names], size=13)
        return sheet

    def _arrays(self, row: int) -> Sheet:
        csr, coo = self.graph.csr, self.graph.coo
        own = range(*csr.indptr[row : row + 2])
        forms: dict[str, dict[str, tuple[Array, range]]] = {
            "Coordinates (COO)": {
                "rows": (coo.rows, own),
                "columns": (coo.columns, own),
                "data": (coo.data, own),
            },
            "Compressed sparse rows (CSR)": {
                "indptr": (csr.indptr, range(row, row + 2)),
                "indices": (csr.indices, own),
                "data": (csr.data, own),
            },
        }
        width = HALF if is_narrow() else 484
        room = (width - GUTTER - 4) // CELL
        sheet, y = Sheet(width=width, height=6 * LINE + 68), 11
        for title, arrays in forms.items():
            sheet.text((GUTTER, y), title, size=13, bold=True, anchor="start")
            y += LINE
            for name, (values, marked) in arrays.items():
                sheet.text((GUTTER - 7, y), name, "muted", anchor="end")
                _array(sheet, y, values, marked, room)
                y += LINE
            y += 8
        return sheet


def _array(sheet: Sheet, y: float, values: Array, marked: range, room: int) -> None:
    """One line of cells. A long array shows the part that is marked, and counts the rest."""
    shown = range(len(values))
    if len(values) > room:
        first = min(max(marked.start - 2, 0), len(values) - room + 2)
        shown = range(first, first + room - (2 if first in (0, len(values) - room + 2) else 4))
    left = GUTTER + 2 * CELL * bool(shown.start)
    for place, k in enumerate(shown):
        _cell(sheet, left + CELL * (place + 0.5), y, f"{values[k]:g}", k in marked)
    ends = (shown.start, left - CELL), (len(values) - shown.stop, left + CELL * (len(shown) + 1))
    for count, x in ends:
        if count:
            sheet.text((x, y), f"{count} more", "muted", size=10, italic=True)


def _cell(sheet: Sheet, x: float, y: float, words: str, marked: bool) -> None:
    colour, tint, width = ("orange", 0.25, 1.8) if marked else ("grey", 0.08, 0.8)
    sheet.box((x, y), (CELL - 2, CELL - 2), words, colour, corner=3, tint=tint, width=width)
