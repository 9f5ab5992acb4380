"""The modules of Python's standard library, ranked by who imports whom."""

from collections.abc import Hashable
from functools import cache

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Matrix
from ilab.draw import HALF, Axis, Picture, Plot, Sheet, layout, number, plural
from ilab.interaction import Lab, Pointer, Slider, Text
from ilab.interaction.own_graphs import TakesGraph, core
from ilab.interaction.own_tables import clipped
from ilab.labs.pagerank import webs
from ilab.models.graph import Graph
from ilab.models.pagerank import Ranks, pagerank

LISTED = 15
HEIGHT = 340
MOST_MAPPED, MOST_LINES = 150, 2000


class ImportRankLab(Lab):
    """Rank the modules of Python's standard library by who imports whom."""

    instructions = "Click a module to make every jump land on it; click it again to undo that."

    damping = Slider(0.0, 0.99, default=0.85, step=0.01, label="Damping c")
    home = Text(label="Jump only to", placeholder="a module, such as json", limit=200)
    yours = TakesGraph()

    def arrange(self, rng: Generator) -> None:
        # The whole graph is ranked, but the map has room for only so many nodes.
        self.graph = self.yours or _library()[0]
        self.mapped, self.places = _mapped(self.yours) if self.yours else _library()
        self.rows = np.array([self.graph.index(node) for node in self.mapped.nodes])
        self.by_name = {str(node).lower(): node for node in reversed(self.graph.nodes)}
        self.by_name |= {str(node): node for node in self.graph.nodes}
        self.noun, self.link = ("node", "edge") if self.yours else ("module", "import")

    @property
    def favourite(self) -> Hashable | None:
        name = self.home.strip()
        return self.by_name.get(name, self.by_name.get(name.lower()))

    @property
    def ranks(self) -> Ranks:
        jumps = None if self.favourite is None else {self.favourite: 1}
        return pagerank(self.graph, self.damping, jumps, method="power", tolerance=1e-6)

    def tap(self, pointer: Pointer) -> None:
        node = self.mapped.nodes[pointer.index]
        self.home = "" if node == self.favourite else str(node)

    def draw(self) -> Picture:
        graph, ranks = self.graph, self.ranks
        best, importers = [pair for pair in ranks.top(LISTED) if pair[1] > 0], graph.in_degrees()
        names = [f"{_short(name)} ({importers[graph.index(name)]})" for name, _ in best]
        names += [""] * (min(LISTED, len(graph)) - len(best))
        values = np.array([rank for _, rank in best])
        counted = "nodes point to" if self.yours else "modules import"
        title = f"The top {len(names)} (and how many {counted} each)"
        bars = webs.rank_bars(title, names, values[0], "rank", HEIGHT + 42)
        if self.yours:
            bars = Plot(title, Axis(0, 1.3 * values[0], "rank"), bars.y, height=HEIGHT + 42)
        bars.bars(np.arange(len(best)), values, horizontal=True)
        webs.write_values(bars, values)
        return Picture(self._map(ranks), bars, sentence=self._says(ranks))

    def _map(self, ranks: Ranks) -> Sheet:
        graph, places = self.mapped, self.places.copy()
        sizes = np.round(2 * np.clip(55 * np.sqrt(ranks.vector[self.rows]), 1.5, 17)) / 2
        top = np.argsort(-sizes, kind="stable")[:LISTED]
        places[top] = layout.parted(places[top], sizes[top] + 3, np.array([HALF, HEIGHT]))
        title = f"{plural(len(graph), self.noun)}, {plural(graph.edge_count, self.link)}"
        if len(graph) < len(self.graph):
            title = f"The {len(graph)} best linked of {len(self.graph):,} nodes"
        sheet = Sheet(title, height=HEIGHT)
        sources, targets, _ = graph.coo
        some = slice(None, None, 1 + len(sources) // MOST_LINES)
        sheet.segments(places[sources[some]], places[targets[some]], width=0.5, opacity=0.2)
        home = graph.index(self.favourite) if self.favourite in graph else -1
        own = sources == home
        sheet.segments(places[sources[own]], places[targets[own]], "orange", width=1.2)
        for size in np.unique(sizes)[::-1]:
            sheet.points(*places[sizes == size].T, size=size, opacity=0.7 if size > 4 else 0.4)
        sheet.points([], [], opacity=0.7, label="bigger ranks higher")
        x, y = places[np.arange(len(graph)) == home].T
        sheet.points(x, y, "orange", size=sizes[home] + 3, hollow=True, label="jumps land here")

        for name, rank in ranks.top(LISTED):
            if name in graph and rank > 0.006:
                row = graph.index(name)
                radius = sizes[row] + 4 * (row == home)
                sheet.name(places[row].tolist(), _short(name), radius=radius, bold=True)
        sheet.handles("module", places[:, 0], places[:, 1], [*map(_short, graph.nodes)], size=9)
        return sheet

    def _says(self, ranks: Ranks) -> str:
        unknown = self.home.strip() and self.favourite is None
        opening = f"There is no {self.noun} “{_short(self.home.strip())}” here. " if unknown else ""
        if not self.damping:
            return f"{opening}At c = 0 no link is followed, so only the jumps count."
        leaders = [f"{name} ({number(rank, 3)})" for name, rank in ranks.top(3) if rank > 0]
        jumps = "anywhere" if self.favourite is None else f"to {self.favourite}"
        return f"{opening}With jumps {jumps}, the top of the list is {', '.join(leaders)}."


@cache
def _library() -> tuple[Graph, Matrix]:
    """The leaders import one another and so huddle. Each swaps places to make room for its name."""
    graph, places = _laid_out(data.imports())
    leaders = np.argsort(-pagerank(graph, method="power", tolerance=1e-6).vector)[:LISTED]
    apart = layout.fitted(places[leaders], (70, 70), (290, HEIGHT - 80), gap=62)
    for row, wished in zip(leaders, apart, strict=True):
        other = np.linalg.norm(places - wished, axis=1).argmin()
        places[[row, other]] = places[[other, row]]
    return graph, places


def _mapped(graph: Graph) -> tuple[Graph, Matrix]:
    return _laid_out(core(graph, MOST_MAPPED) if len(graph) > MOST_MAPPED else graph)


def _short(node: Hashable) -> str:
    return clipped(str(node), 20)


def _laid_out(graph: Graph) -> tuple[Graph, Matrix]:
    places = layout.evenly(layout.by_distance(graph, rounds=25), graph.degrees())
    return graph, layout.fitted(places, (16, 12), (344, HEIGHT - 18))
