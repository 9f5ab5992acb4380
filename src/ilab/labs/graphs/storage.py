"""When a sparse form saves memory, and when it wastes it."""

import numpy as np

from ilab.draw import Axis, Picture, Plot, number
from ilab.interaction import Lab, Slider
from ilab.models.graph import storage

LINES = {"dense": ("ink", "dashed"), "COO": ("orange", "dotted"), "CSR": ("blue", "solid")}
UNITS = ("bytes", "kB", "MB", "GB", "TB")
MOST_NODES = 1_000_000


class GraphStorageLab(Lab):
    """Compare the memory that a directed graph takes in each form."""

    longest_caption = 85

    nodes = Slider(10, MOST_NODES, default=1000, log=True, step=0.1, label="Nodes n")
    degree = Slider(1, 1000, default=10, log=True, step=0.05, label="Out-degree")

    def sizes(self, nodes: float) -> dict[str, int]:
        n = round(nodes)
        return storage(n, n * min(round(self.degree), n - 1))

    def draw(self) -> Picture:
        n, here = round(self.nodes), self.sizes(self.nodes)
        density = min(round(self.degree), n - 1) / (n - 1)
        ticks = {1e3**power: f"1 {UNITS[power]}" for power in range(1, 5)}
        memory = Axis(100, 2e13, "memory", log=True, ticks=ticks)
        growth = Plot("As the graph grows", Axis(10, MOST_NODES, "nodes n", log=True), memory)
        share = Axis(0, 2.1, "memory, relative to dense")
        filling = Plot("As the graph fills up", Axis(0, 1, "density"), share)
        counts = np.geomspace(10, MOST_NODES, 51)
        grown, ends = [*map(self.sizes, counts)], [storage(n, 0), storage(n, n * (n - 1))]
        for form, (colour, dash) in LINES.items():
            growth.line(counts, [sizes[form] for sizes in grown], colour, dash=dash, label=form)
            size, ring = (6, True) if form == "COO" else (3.5, False)  # or CSR would hide it
            growth.points(n, here[form], colour, size=size, hollow=ring)
            relative = [sizes[form] / sizes["dense"] for sizes in ends]
            filling.line([0, 1], relative, colour, dash=dash, label=form)
            filling.points(density, here[form] / here["dense"], colour, size=size, hollow=ring)
        listed = ", ".join(f"{form} {_in_units(size)}" for form, size in here.items())
        sentence = f"{n:,} nodes at density {number(density)}: {listed}."
        return Picture(growth, filling, sentence=sentence)


def _in_units(size: int) -> str:
    power = (len(str(size)) - 1) // 3
    return f"{number(size / 1000**power)} {UNITS[power]}"
