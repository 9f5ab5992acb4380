"""A convolutional network that learns to read digits, and then reads yours."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Array, Matrix, Vector, uncompiled
from ilab.data.handwriting import FULL_INK, SIDE, from_strokes
from ilab.draw import HALF, WIDE, Axis, Picture, Plot, Sheet, is_narrow
from ilab.interaction import Lab, Pointer, Slider, button
from ilab.labs.convolution.images import FILTERS, SIGNED, THIRD, accuracy, digits, gallery, scaled
from ilab.models.cnn import ConvNet
from ilab.models.network import Optimiser, Penalty, Training

HELD_OUT, EPOCHS, CHECKS_AN_EPOCH = 357, 15, 3
MOST_POINTS = 2000
PAD = 196

_EXAMPLE = [(34, 46), (50, 30), (72, 27), (86, 42), (78, 61), (58, 71), (82, 76), (93, 95)]
_EXAMPLE += [(80, 115), (54, 120), (33, 108)]


class DigitReaderLab(Lab):
    """Train a convolutional network on handwritten digits, look inside it, and give it your own."""

    instructions = "Press Play to train. Draw a digit on the pad, and press Clear before the next."
    pace = 60
    still_steps = 450
    random = True

    learning_rate = Slider(0.0001, 1, default=0.01, log=True, label="Learning rate η")
    shift = Slider(-2, 2, default=0, label="Shift", unit="pixels")

    def arrange(self, rng: Generator) -> None:
        self.strokes: list[list[tuple[float, float]]] = [[*_EXAMPLE]]
        self.is_example = True
        self.image: Matrix | None = None

    def start(self, rng: Generator) -> None:
        ink, labels = digits()
        held, used = np.split(rng.permutation(len(ink)), [HELD_OUT])
        self.held_out = ink[held], labels[held]
        self.network = ConvNet((SIDE, SIDE), 10, FILTERS).initialise(rng)
        optimiser, X = Optimiser("adam", self.learning_rate), scaled(ink[used])
        self.training = Training(
            self.network, X, labels[used], optimiser, rng, penalty=Penalty(l2=0.001)
        )
        optimiser.fade_over = EPOCHS * self.training.batches_per_epoch
        with uncompiled():  # so that the first picture does not wait for a compiler
            self.scores = [accuracy(self.network, *self.held_out)]

    def advance(self) -> None:
        training = self.training
        training.optimiser.learning_rate = self.learning_rate
        if not training.step():
            self.finish("Training diverged. Lower the learning rate.")
        elif training.optimiser.updates % (training.batches_per_epoch // CHECKS_AN_EPOCH) == 0:
            self.scores.append(accuracy(self.network, *self.held_out))
        if training.epoch == EPOCHS:
            self.finish("Training is over.")

    def drag(self, pointer: Pointer) -> None:
        if self.is_example:
            self.clear()
        if sum(map(len, self.strokes)) < MOST_POINTS:
            if pointer.first or not self.strokes:
                self.strokes.append([])
            self.strokes[-1].append((min(max(pointer.x, 0), PAD), min(max(pointer.y, 0), PAD)))
            self.image = None

    def tap(self, pointer: Pointer) -> None:
        self.drag(pointer)

    @button("Clear")
    def clear(self) -> None:
        self.strokes, self.is_example, self.image = [], False, None

    def seen(self) -> Matrix:
        """The drawing as the network receives it."""
        if self.image is None:
            self.image = from_strokes(self.strokes)
        return slide(self.image, self.shift)

    def read(self) -> Vector:
        """The probability of each digit."""
        with uncompiled():
            return np.asarray(self.network.predict(scaled(self.seen())[None])[0])

    def draw(self) -> Picture:
        p = self.read() if self.strokes else np.zeros(10)
        panels = self._pad(), self._verdict(p), self._progress(), self._inside()
        if not self.steps:
            return Picture(*panels, sentence="Untrained, it gives each digit 10%. Press Play.")
        drawing = "The pad is empty."
        if self.strokes:
            drawing = f"It reads the pad as {p.argmax()}, with probability {p.max():.1%}."
        epochs = self.steps / self.training.batches_per_epoch
        score = f"it gets {self.scores[-1]:.1f}% of {HELD_OUT} held-out digits right"
        return Picture(*panels, sentence=f"After {epochs:.1f} epochs {score}. {drawing}")

    def _pad(self) -> Sheet:
        pad = Sheet("Draw here", width=THIRD, height=PAD + 10)
        pad.x, pad.y = Axis(-20, THIRD - 20), Axis(PAD + 8, -2)
        pad.polygon([0, PAD, PAD, 0], [0, 0, PAD, PAD], "wash", opacity=1, stroke="grey", width=1)
        for stroke in self.strokes:
            x, y = np.transpose([*stroke, stroke[-1]])
            pad.line(x, y, "ink", width=8, smooth=self.is_example)
        pad.surface("pad", "Drawing pad", (14, 14), (0, PAD, PAD, 0))
        return pad

    def _verdict(self, p: Vector) -> Plot:
        digit = Axis.of([*"0123456789"], "digit")
        share = Axis(0, 1, "probability", ticks=(0, 0.5, 1))
        plot = Plot("What it reads", digit, share, width=THIRD, height=230)
        plot.bars(range(10), p, "blue")
        return plot

    def _progress(self) -> Plot:
        epochs, right = Axis(0, EPOCHS, "epochs", ticks=(0, 5, 10, 15)), Axis(0, 102, "right (%)")
        plot = Plot("Held-out digits", epochs, right, width=THIRD, height=230)
        times = np.arange(len(self.scores)) / CHECKS_AN_EPOCH
        plot.line(times, self.scores, "green")
        plot.points(times[-1], self.scores[-1], "green")
        return plot

    def _inside(self) -> Sheet:
        with uncompiled():
            maps = self.network.feature_maps(scaled(self.seen()))
        # Each map is shown at its own scale, or the faint ones would look dead.
        first, second = (m / np.maximum(m.max(axis=(1, 2), keepdims=True), 0.05) for m in maps)
        narrow = is_narrow()
        width, left, top, step = (HALF, 5, 118, 44.4) if narrow else (WIDE, 176, 0, 69)
        sheet = Sheet("Inside the network", width=width, height=top + 3 * step + 36 + 28 * narrow)
        corner, pixel = ((140, 24), 10) if narrow else ((18, 56), 16)
        gallery(sheet, self.seen()[None], corner, pixel, "green", FULL_INK)
        above = corner[0] + 4 * pixel, corner[1] - 12
        sheet.text(above, f"scaled and {'shifted' if self.shift else 'centred'}, 8 × 8", "muted")

        def heading(y: float, words: str) -> None:
            sheet.text((left, y - 11), words, "muted", anchor="start")

        y = top + 22.0
        heading(y, "layer 1: eight filters (blue is positive, orange negative)")
        weights = self.network.filters(0)[:, 0]
        gallery(sheet, weights, (left + step / 7, y), step / 5, SIGNED, gap=2)
        y += 0.6 * step + 26
        heading(y, "the feature map that each one makes, at its own scale")
        gallery(sheet, first, (left, y), step / 9, limit=1)
        y += step + 20
        heading(y, "layer 2: sixteen maps, made from all eight after pooling")
        columns = 8 if narrow else 16
        gallery(sheet, second, (left, y), 8 * step / (5 * columns), limit=1, columns=columns)
        sheet.height = sheet.area[1] + y + step * (2 if narrow else 0.5) + 4
        return sheet


def slide(images: Array, pixels: int) -> Array:
    """Move images to the right. What leaves the square is lost."""
    padded = np.concatenate([0 * images, images, 0 * images], axis=-1)
    return padded[..., SIDE - pixels : 2 * SIDE - pixels]
