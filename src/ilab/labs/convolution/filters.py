"""One filter on one small image: sliding it, and pooling what it finds."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix
from ilab.draw import HALF, MatrixPanel, Picture, Sheet, number, plural
from ilab.draw.fields import Scale
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.interaction.own_data import TakesImages, stencil
from ilab.labs.brush import Brush
from ilab.labs.convolution.images import SIGNED, THIRD, frame, gallery
from ilab.models.convolution import convolve, max_pool

SIDE, SIZE, LARGEST = 8, 3, 2

WEIGHTS = {
    "vertical edge": [[-1, 0, 1]] * 3,
    "horizontal edge": [[-1] * 3, [0] * 3, [1] * 3],
    "diagonal line": [[-1, -1, 2], [-1, 2, -1], [2, -1, -1]],
    "blur": [[1] * 3] * 3,
    "copy": [[0, 0, 0], [0, 1, 0], [0, 0, 0]],
}
PICTURES = {
    "square": "........ ........ ..####.. ..####.. ..####.. ..####.. ........ ........",
    "seven": "........ .######. ......#. .....#.. ....#... ...#.... ..#..... ........",
    "one dot": "........ ........ ........ ...#.... ........ ........ ........ ........",
    "all ink": " ".join(["#" * SIDE] * SIDE),
}


def _pixels(name: str) -> Matrix:
    return np.array([[mark == "#" for mark in row] for row in PICTURES[name].split()], float)


def _grid(title: str, values: Matrix, colours: Scale, limit: float, side: float) -> MatrixPanel:
    """A square matrix that is `side` wide whatever its number of cells."""
    cell = side / len(values)
    return MatrixPanel(title, values, colours=colours, limit=limit, cell=(cell, cell), width=THIRD)


def _cell(pointer: Pointer, side: int) -> tuple[int, int]:
    row, column = (min(max(round(place), 0), side - 1) for place in (pointer.y, pointer.x))
    return row, column


class SlidingFilterLab(Lab):
    """Edit a filter, slide it over an image, and see each sum that makes the feature map."""

    instructions = (
        "Click a weight to raise it (after 2 comes −2). Paint on the image. "
        "Click the map to move the window."
    )
    pace = 3

    weights = Choice(*WEIGHTS, label="Filter")
    picture = Choice(*PICTURES, label="Image")
    stride = Slider(1, 3, default=1, label="Stride s", restarts=True)
    padding = Slider(0, 2, default=0, label="Padding p", restarts=True)
    yours = TakesImages(replaces=("picture",))

    def arrange(self, rng: Generator) -> None:
        self.w, self.image = np.array(WEIGHTS[self.weights], float), _pixels(self.picture)
        self.brush = Brush(blank=0)
        if self.yours:
            self.image = stencil(self.yours[0], SIDE)

    def start(self, rng: Generator) -> None:
        # Begin where the filter has something to say.
        self.place = int(self.map.argmax())

    def changed(self, name: str) -> None:
        if name == "weights":
            self.w = np.array(WEIGHTS[self.weights], float)
        if name == "picture":
            self.image = _pixels(self.picture)

    @property
    def map(self) -> Matrix:
        return convolve(self.image, self.w, self.stride, self.padding)

    def advance(self) -> None:
        self.place = (self.place + 1) % self.map.size

    def drag(self, pointer: Pointer) -> None:
        if pointer.target == "map":
            row, column = _cell(pointer, len(self.map))
            self.place = row * len(self.map) + column
        elif pointer.target == "image":
            row, column = np.subtract(_cell(pointer, SIDE + 2 * self.padding), self.padding)
            if 0 <= row < SIDE and 0 <= column < SIDE:
                self.brush.paint(self.image, (row, column), pointer.first)
            else:
                self.brush.last = None  # it is lifted over the padding

    def tap(self, pointer: Pointer) -> None:
        if pointer.target == "weight":
            raised = self.w.flat[pointer.index] + 1
            self.w.flat[pointer.index] = raised if raised <= LARGEST else -LARGEST
        else:
            self.drag(pointer)

    def draw(self) -> Picture:
        z, padded, p = self.map, np.pad(self.image, self.padding), self.padding
        i, j = divmod(self.place, len(z))
        top, left = self.stride * i, self.stride * j
        window = padded[top : top + SIZE, left : left + SIZE]

        image = _grid(f"Image, {SIDE} × {SIDE}" + ", padded" * bool(p), padded, "green", 1, 224)
        frame(image, p, p, SIDE, "muted", "dashed")
        frame(image, top, left, SIZE)
        image.surface("image", "Image to paint on", padded.shape)

        strongest = max(self.w.clip(0).sum(), -self.w.clip(max=0).sum(), 1)
        found = _grid(f"Feature map, {len(z)} × {len(z)}", z, SIGNED, strongest, 224)
        frame(found, i, j, 1)
        found.surface("map", "Feature map", z.shape)

        size = f"⌊({SIDE} + 2 × {p} − {SIZE}) / {self.stride}⌋ + 1 = {len(z)}"
        size = size.replace(" ", "\N{NO-BREAK SPACE}")
        sentence = (
            f"The window for row {i + 1}, column {j + 1} sums to {number(z[i, j])}. The same nine "
            f"weights serve all {z.size} places in the map, whose side is {size}."
        )
        whole = self._whole(self.yours[0]) if self.yours else []
        return Picture(image, self._working(window), found, *whole, sentence=sentence)

    def _whole(self, ink: Matrix) -> list[Sheet]:
        """The same filter on a reader's picture, in more detail than the grid above can hold."""
        ink = np.pad(ink, [(0, max(0, SIZE - side)) for side in ink.shape])
        z, sheets = convolve(ink, self.w, self.stride, self.padding), []
        for title, values, colours in (
            ("Your picture", ink, "green"),
            ("Its feature map", z, SIGNED),
        ):
            (rows, columns), pixel = values.shape, min(300 / values.shape[1], 240 / len(values))
            sheet = Sheet(f"{title}, {rows} × {columns}", height=pixel * rows + 6)
            limit = float(np.quantile(np.abs(values), 0.995))
            gallery(
                sheet, values[None], ((HALF - pixel * columns) / 2, 2), pixel, colours, limit, gap=0
            )
            sheets.append(sheet)
        return sheets

    def _working(self, window: Matrix) -> Sheet:
        sheet = Sheet("Filter", width=THIRD, height=234)
        self._numbers(sheet, self.w, (64, 2), 36, SIGNED)
        rows, columns = np.indices(self.w.shape).reshape(2, -1)
        sheet.handles("weight", 82 + 36 * columns, 20 + 36 * rows, "Weight", size=18)
        products = window * self.w
        self._numbers(sheet, window, (18, 142), 22, "green")
        self._numbers(sheet, products, (152, 142), 22, SIGNED)
        sheet.text((51, 131), "window", "muted")
        sheet.text((185, 131), "products", "muted")
        sheet.text((118, 165), "× filter", "muted")
        sheet.arrow((94, 178), (142, 178), "muted")
        sheet.text((185, 221), f"sum = {number(products.sum())}", bold=True)
        return sheet

    @staticmethod
    def _numbers(
        sheet: Sheet, values: Matrix, corner: tuple[int, int], cell: int, colours: Scale
    ) -> None:
        limit = 1.8 * (LARGEST if colours == SIGNED else 1)  # pale enough to write on
        gallery(sheet, values.reshape(-1, 1, 1), corner, cell, colours, limit, SIZE, gap=0)
        for (i, j), value in np.ndenumerate(values):
            at = corner[0] + cell * (j + 0.5), corner[1] + cell * (i + 0.5)
            sheet.text(at, number(value), "ink" if value else "muted", size=15 if cell > 30 else 12)


class PoolingLab(Lab):
    """Move a stroke sideways, and see how much of the move survives pooling."""

    longest_caption = 85

    shift = Slider(0, 6, default=0, label="Shift", unit="pixels")
    tile = Choice(2, 4, 8, label="Side of a tile")

    def maps(self, shift: int) -> tuple[Matrix, Matrix, Matrix]:
        """The image, its vertical edges after the ReLU, and those pooled."""
        image = np.zeros((SIDE, SIDE))
        image[2:6, shift + 1] = 1
        edges = np.maximum(convolve(image, WEIGHTS["vertical edge"], padding=1), 0)
        return image, edges, max_pool(edges, self.tile)

    def draw(self) -> Picture:
        (image, edges, pooled), (_, _, before) = self.maps(self.shift), self.maps(0)
        found = _grid("Vertical edges, after ReLU", edges, "blue", 3, 216)
        for row, column in np.ndindex(pooled.shape):
            frame(found, row * self.tile, column * self.tile, self.tile, "muted")
        moved = f"The edge has moved {plural(self.shift, 'pixel')}"
        if not self.shift:
            sentence = f"Each {self.tile} × {self.tile} tile passes on only its largest number."
        elif (pooled == before).all():
            sentence = f"{moved} within the same tiles, so the pooled map is the same."
        else:
            sentence = f"{moved} into other tiles, so the pooled map has changed."
        return Picture(
            _grid("Image", image, "green", 1, 216),
            found,
            _grid(f"Pooled, {len(pooled)} × {len(pooled)}", pooled, "blue", 3, 216),
            sentence=sentence,
        )
