"""The still pictures of the PageRank chapter."""

from fractions import Fraction

from ilab.compute import Matrix
from ilab.draw import MatrixPanel, Picture, number
from ilab.draw.graph import EdgeStyle, GraphPanel, NodeStyle
from ilab.interaction import Diagram
from ilab.labs.pagerank import webs
from ilab.models import pagerank


class LinksAsVotes(Diagram):
    def draw(self) -> Picture:
        sketch = webs.WEBS["three pages"]
        graph, W = sketch.graph, pagerank.link_matrix(sketch.graph)
        ranks = pagerank.pagerank(graph, pagerank.MOST_DAMPING, method="solve").vector
        votes = {
            (i, j): EdgeStyle(style.colour, style.width, number(W[j, i] * ranks[i], 1))
            for (i, j), style in webs.flows(graph, ranks).items()
        }
        places = [(90, 150), (180, 32), (270, 150)]
        panel = GraphPanel("", graph, places, radii=webs.radii(ranks), edges=votes, height=188)
        for (at, radius, _), rank, side in zip(panel.discs, ranks, (-1, 1, 1), strict=True):
            beside = side * (radius + 28), 0
            panel.text(at, f"rank\n{number(rank, 1)}", "blue", offset=beside, bold=True)
        return Picture(
            panel,
            sentence="Ranks in balance. Each page shares its rank equally among its links, and "
            "receives exactly as much as it gives.",
        )


class LinksToGoogleMatrix(Diagram):
    def draw(self) -> Picture:
        sketch = webs.WEBS["dead end"]
        graph, names = sketch.graph, list(sketch.places)
        places = [(35, 30), (35, 140), (120, 85), (205, 85)]
        dangling = {3: NodeStyle("orange", dash="dotted", width=2)}
        web = GraphPanel("The links", graph, places, nodes=dangling, width=236, height=165)

        def matrix(title: str, values: Matrix, words: list[list[str]]) -> MatrixPanel:
            return MatrixPanel(
                title,
                values,
                names,
                names,
                row_title="to",
                column_title="from",
                words=words,
                colours="blue",
                limit=1,
                width=236,
            )

        W, G = pagerank.link_matrix(graph), pagerank.google_matrix(graph, 0.8)
        links = matrix("Link matrix W", W, [[str(Fraction(x)) for x in row] for row in W])
        links.outline(column=3, colour="orange")
        google = matrix("Google matrix G, c = 0.8", G, [[number(x, 2) for x in row] for row in G])
        return Picture(
            web,
            links,
            google,
            sentence="A column says where a surfer goes next, so it adds up to 1. D has no links "
            "out, and its column of W is filled in evenly. G is 0.8 W with 0.05 added everywhere.",
        )
