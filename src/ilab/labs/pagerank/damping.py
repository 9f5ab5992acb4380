"""How the ranks depend on the links and on the damping."""

from functools import lru_cache

import numpy as np

from ilab.compute import Matrix
from ilab.draw import SERIES, WIDE, Axis, Picture, Plot, is_narrow, number
from ilab.draw.graph import NodeStyle
from ilab.interaction import Choice, Slider
from ilab.labs.graph_editor import GraphEditor
from ilab.labs.pagerank import webs
from ilab.models.graph import Graph
from ilab.models.pagerank import Ranks, pagerank

DAMPINGS = 1 - np.linspace(1, 0.1, 24) ** 2  # closer together near 1, where ranks change fastest


class DampingLab(GraphEditor):
    """Edit a web, slide the damping, and see who comes out on top."""

    sketches = webs.WEBS
    most_nodes = 12
    longest_caption = 85

    damping = Slider(0.0, 0.99, default=0.85, step=0.01, label="Damping c")
    example = Choice(*webs.WEBS, default="eleven pages", label="Web", rearranges=True)

    @property
    def ranks(self) -> Ranks:
        return pagerank(self.graph, self.damping, method="solve")

    def draw(self) -> Picture:
        ranks, curves = self.ranks, _curves(tuple(self.names), tuple(self.graph.edges()))
        p, dangling = ranks.vector, self.graph.out_degrees() == 0
        ties: dict[bytes, list[int]] = {}
        for page, curve in enumerate(curves.T):
            ties.setdefault(curve.round(9).tobytes(), []).append(page)
        # Pages that tie take the colour of the first, so an edit recolours as few as it can.
        groups, own = [*ties.values()], dict(enumerate(SERIES))
        colours = {page: own.get(pages[0], "muted") for pages in groups for page in pages}
        top = max(0.5, curves.max())

        styles = {
            page: NodeStyle(colour, 0.25, dash="dotted" if dangling[page] else "solid", width=2)
            for page, colour in colours.items()
        }
        web = self.graph_panel(
            "Bigger pages rank higher",
            radii=webs.radii(p),
            nodes=styles,
            edges=webs.flows(self.graph, p),
        )
        web.line([], [], "ink", dash="dotted", label="a page with no links out")
        bars = webs.rank_bars("PageRank", self.names, top, "rank", 322)
        for pages in groups:
            bars.bars(pages, p[pages], colours[pages[0]], horizontal=True)
        webs.write_values(bars, p)

        ticks = {k / 5: number(k / 5) for k in range(6)}
        across = Axis(0, 1.3 if is_narrow() else 1.12, "damping c", ticks=ticks)
        up = Axis(0, 1.08 * top, "rank")
        sweep = Plot("Every page at every damping", across, up, width=WIDE, height=250)
        sweep.moment(self.damping, colour="ink")
        ends = up.share(curves[-1, [pages[0] for pages in groups]])
        for pages, height in zip(groups, webs.spaced(ends, 0.075), strict=True):
            colour, names = colours[pages[0]], [self.names[page] for page in pages]
            sweep.line(DAMPINGS, curves[:, pages[0]], colour)
            sweep.points(self.damping, p[pages[0]], colour)
            words, end = (
                " ".join(names) if len(names) < 6 else f"{len(names)} tied",
                up.value(height),
            )
            sweep.text((1, end), words, colour, size=11, anchor="start", bold=True, halo=True)
        return Picture(web, bars, sweep, sentence=self._says(ranks))

    def _says(self, ranks: Ranks) -> str:
        p, opening = ranks.vector, f"At c = {number(self.damping, 2)}"
        leaders = [name for name in self.names if ranks[name] > p.max() - 1e-9]
        if len(leaders) == len(p):
            return f"{opening} all the pages tie, with {number(p[0], 3)} each."
        who = f"{leaders[0]} leads" if len(leaders) == 1 else f"{len(leaders)} pages tie for first"
        least = f"The lowest rank is {number(p.min(), 3)}."
        return f"{opening}, {who} with {number(p.max(), 3)}. {least}"


@lru_cache(maxsize=8)
def _curves(names: tuple[str, ...], edges: tuple[tuple[str, str], ...]) -> Matrix:
    graph = Graph(edges, names)
    return np.array([pagerank(graph, c, method="solve").vector for c in DAMPINGS])
