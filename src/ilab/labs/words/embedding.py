"""Word vectors that move as a network learns to predict the next word."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Indices, Matrix
from ilab.data.corpora import NOUNS, book_prose, fable
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.draw.palette import SERIES, SHAPES
from ilab.interaction import Choice, Lab, Pointer, Slider, Text
from ilab.labs.words import shared
from ilab.labs.words.shared import BARS, MOST_WORDS, LossCurves, ranking, shown
from ilab.models import words
from ilab.models.embeddings import NextWordModel, analogy, neighbours
from ilab.models.network import Optimiser, Penalty, Training

FABLE, BOOK = "synthetic fable", "this book"
FEWEST_TOKENS, MAPPED, TESTED = 12, 40, 200
UPDATES, UPDATES_A_STEP = 1200, 4


class EmbeddingLab(Lab):
    """Train a network to guess the next word, and watch its word vectors sort themselves."""

    pace = 8
    still_steps = 125
    longest_caption = 210
    random = True
    instructions = "Click a point to list its neighbours."

    corpus = Choice(FABLE, BOOK, rearranges=True)
    components = Slider(2, 16, default=8, restarts=True)
    context = Slider(1, 3, default=1, unit="words", restarts=True)
    word = Text(label="Neighbours of", placeholder="a word", limit=100)
    question = Text(
        label="Analogy: a is to b as c is to what?",
        placeholder="man king woman",
        limit=200,
    )
    text = shared.own_text()
    yours = shared.own_file(FEWEST_TOKENS, "corpus")

    def arrange(self, rng: Generator) -> None:
        tokens = words.tokens(self.yours or self.text)
        self.own = len(tokens) >= FEWEST_TOKENS
        self.synthetic = not self.own and self.corpus == FABLE
        if not self.own:
            tokens = words.tokens(fable(rng) if self.synthetic else book_prose())
        self.vocabulary = words.commonest(tokens, MOST_WORDS)
        self.codes = words.encode(self.vocabulary, tokens)
        if self.synthetic:
            self.groups = {k: words.encode(self.vocabulary, nouns) for k, nouns in NOUNS.items()}
        else:
            by_frequency = 1 + np.argsort(-np.bincount(self.codes)[1:], kind="stable")
            self.groups = {"the commonest words": by_frequency[:MAPPED]}
        self.mapped = np.concatenate(list(self.groups.values()))

    def start(self, rng: Generator) -> None:
        X, y = words.windows(self.codes, self.context)
        order, held = rng.permutation(len(X)), min(TESTED, max(1, len(X) // 10))
        self.tests = [(X[rows], y[rows]) for rows in (order[held:][:TESTED], order[:held])]
        self.model = NextWordModel(len(self.vocabulary), self.components, self.context)
        self.run = Training(
            self.model.initialise(rng),
            X[order[held:]],
            y[order[held:]],
            Optimiser("adam", 0.01),
            rng,
            batch_size=64,
            penalty=Penalty(l2=0.001 if self.synthetic else 0.0003),
        )
        self.curves, self.axes = LossCurves(UPDATES), np.eye(self.components, 2)
        self._measure()

    def advance(self) -> None:
        self.run.step(UPDATES_A_STEP)
        self._measure()
        if self.run.optimiser.updates >= UPDATES:
            self.finish("Training has ended.")

    def _measure(self) -> None:
        right = (self.model.predict(X)[np.arange(len(y)), y] for X, y in self.tests)
        self.curves.record(self.run.optimiser.updates, *right)
        # The plane of greatest spread, turned to match the last one so that the map never flips.
        vectors = self.model.vectors[self.mapped].astype(float)
        centred = vectors - vectors.mean(axis=0)
        plane = np.linalg.eigh(centred.T @ centred)[1][:, -2:]
        left, _, right_turn = np.linalg.svd(plane.T @ self.axes)
        self.axes = plane @ left @ right_turn
        self.places = centred @ self.axes

    def tap(self, pointer: Pointer) -> None:
        self.word = self.vocabulary.symbols[self.mapped[pointer.index]][:100]

    def _asked(self, typed: str, usual: str, count: int) -> tuple[Indices, str]:
        """The codes of the words in a box, or of stand-ins with the reason for them."""
        asked = [word for sentence in words.sentences(typed) for word in sentence]
        asked = [words.STOP] if typed.strip() == words.STOP else asked
        unknown = [word for word in asked if word not in self.vocabulary.codes]
        if len(asked) == count and not unknown:
            return words.encode(self.vocabulary, asked), ""
        usual_codes = words.encode(self.vocabulary, usual.split())
        stand_ins = usual_codes if usual_codes.all() else np.resize(self.mapped[1:], count)
        if unknown:
            return stand_ins, f" “{shown(unknown[0])}” is not in the vocabulary."
        return stand_ins, f" Type {plural(count, 'word')}, as in “{usual}”." * bool(asked)

    def draw(self) -> Picture:
        vectors, decode = self.model.vectors, self.vocabulary.decode
        (chosen,), word_note = self._asked(self.word, "queen" if self.synthetic else "can", 1)
        usual = "man king woman" if self.synthetic else "unit units weight"
        (a, b, c), question_note = self._asked(self.question, usual, 3)
        near, closeness = neighbours(vectors, vectors[chosen], BARS, [0, chosen])
        answer, fit = analogy(vectors, a, b, c, without=[0])
        names = [shown(token) for token in decode([chosen, a, b, c, *answer])]
        report = (
            f"After {plural(self.run.optimiser.updates, 'update')} on "
            f"{'your text' if self.own else 'the fable' if self.synthetic else 'the book'}, the "
            f"nearest word to “{names[0]}” is “{shown(decode(near)[0])}”."
        )
        if len(answer):
            report += (
                f" “{names[1]}” is to “{names[2]}” as “{names[3]}” is to “{names[4]}” "
                f"(cosine {number(fit[0], 2)})."
            )
        if self.text.strip() and not self.own:
            report += f" Your text is not used: it needs at least {FEWEST_TOKENS} tokens."
        return Picture(
            self._map(chosen),
            ranking(f"Nearest to “{names[0]}”", decode(near), closeness, "cosine", 290),
            _parallelogram(vectors[[a, b, c, *answer]].astype(float), names[1:]),
            self.curves.plot("Guessing the next word"),
            sentence=report + word_note + question_note,
        )

    def _map(self, chosen: int) -> Plot:
        lows, highs = self.places.min(axis=0), self.places.max(axis=0)
        room = np.maximum(0.17 * (highs - lows), 0.3)
        across, up = (Axis(*ends, ticks=()) for ends in zip(lows - room, highs + room, strict=True))
        plot = Plot("The vectors, flattened onto a plane", across, up, height=290)
        plot.restless = not self.synthetic  # so many names keep changing places
        for (kind, codes), colour, shape in zip(self.groups.items(), SERIES, SHAPES, strict=False):
            x, y = self.places[np.isin(self.mapped, codes)].T
            plot.points(x, y, colour, shape=shape, label=kind)
        names = [shown(token) for token in self.vocabulary.decode(self.mapped)]
        is_chosen = self.mapped == chosen
        for k in np.argsort(~is_chosen, kind="stable"):
            first = bool(is_chosen[k])
            plot.name(self.places[k].tolist(), names[k], bold=first, optional=not first)
        plot.handles("word", self.places[:, 0], self.places[:, 1], names, size=8)
        return plot


def _parallelogram(vectors: Matrix, names: list[str]) -> Plot:
    """The words a, b, c and the answer, seen square on to the plane of the first three."""
    offsets = vectors - vectors[0]
    axes, sides = np.linalg.qr(offsets[1:3].T)
    places = offsets @ axes * np.where(np.diag(sides) < 0, -1, 1)
    a, b, c = places[:3]
    corner = b - a + c
    x, y = np.vstack([places, corner]).T
    across, up = Axis.around(x, margin=0.4), Axis.around(y, margin=0.25)
    across, up = (Axis(axis.low, axis.high, ticks=()) for axis in (across, up))
    plot = Plot("The analogy", across, up, height=200)
    plot.arrow(tuple(a), tuple(b), "purple", label="b − a")
    plot.arrow(tuple(c), tuple(corner), "purple", dash="dashed", label="the same step from c")
    plot.points(places[:3, 0], places[:3, 1], "ink")
    plot.points(places[3:, 0], places[3:, 1], "green", shape="diamond", size=5, label="answer")
    for place, name in zip(places.tolist(), names, strict=True):
        plot.name(place, name, radius=6)
    return plot
