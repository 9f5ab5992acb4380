"""The affinity matrix of any text."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from ilab.data.corpora import book_prose
from ilab.draw import MatrixPanel, Picture, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.labs.words.shared import BARS, MOST_WORDS, own_file, own_text, ranking, shown
from ilab.models import words
from ilab.models.embeddings import neighbours

EXAMPLE = "The cat eats fish. The dog eats meat. The cat sleeps. The dog sleeps."
HEIGHT = 330


class AffinityLab(Lab):
    """Count which word follows which, in any text."""

    instructions = "Click a row to see what follows its word."
    longest_caption = 210

    text = own_text(EXAMPLE, "Text", "With no text here, the lab reads this book")
    cells = Choice("counts", "probabilities")
    rows = Slider(4, 20, default=10, label="Words shown")
    yours = own_file(3)

    def arrange(self, rng: Generator) -> None:
        own = words.tokens(self.yours or self.text)
        self.source, tokens = ("The text", own) if own else ("The book", words.tokens(book_prose()))
        self.vocabulary = words.commonest(tokens, MOST_WORDS)
        codes = words.encode(self.vocabulary, tokens)
        self.counts = words.affinity(codes, len(self.vocabulary))
        self.probabilities = words.next_word_probabilities(self.counts)
        self.by_frequency = 1 + np.argsort(-np.bincount(codes)[1:], kind="stable")
        self.length, self.distinct = len(tokens), len(set(tokens))
        self.empty_share = 1 - len(set(pairwise(tokens))) / self.distinct**2
        # The very commonest word is seldom the most telling.
        self.chosen = [c for c in self.by_frequency if self.symbol(c) != words.STOP][:2][-1]

    def symbol(self, code: int) -> str:
        return self.vocabulary.symbols[code]

    def tap(self, pointer: Pointer) -> None:
        codes = self.by_frequency[: self.rows]
        self.chosen = codes[np.clip(round(pointer.y), 0, len(codes) - 1)]

    def draw(self) -> Picture:
        codes = self.by_frequency[: self.rows]
        names = [shown(self.symbol(code)) for code in codes]
        values = (self.counts if self.cells == "counts" else self.probabilities)[codes][:, codes]
        spell = "{:.0f}".format if self.cells == "counts" else _share
        matrix = MatrixPanel(
            "The affinity matrix",
            values,
            names,
            names,
            row_title="this word",
            column_title="is followed by",
            words=[[spell(value) if value else "" for value in row] for row in values.tolist()],
            colours="blue",
            cell=(44, 44),
            height=HEIGHT,
        )
        for row in np.flatnonzero(codes == self.chosen).tolist():
            matrix.outline(row)
        matrix.surface("row", "The rows of the matrix", (len(codes), 1))
        p = self.probabilities[self.chosen]
        likeliest = np.argsort(-p, kind="stable")[: min(BARS, int(np.count_nonzero(p)))]
        title = f"After “{shown(self.symbol(self.chosen))}”"
        followers = self.vocabulary.decode(likeliest)
        bars = ranking(title, followers, p[likeliest], "probability", HEIGHT)
        return Picture(matrix, bars, sentence=self._report())

    def _report(self) -> str:
        (twin,), (cosine,) = neighbours(self.counts, self.counts[self.chosen], 1, [0, self.chosen])
        word, other = (shown(self.symbol(code)) for code in (self.chosen, twin))
        report = (
            f"{self.source} has {plural(self.length, 'token')}, {self.distinct:,} of them "
            f"different, and {self.empty_share:.1%} of the possible pairs never occur. "
        )
        if self.distinct > MOST_WORDS:
            report += f"All but the commonest {MOST_WORDS} are counted together as (rare). "
        if cosine == 0:
            return report + f"No other word shares a follower with “{word}”."
        return report + f"The row most like “{word}” is “{other}” (cosine {number(cosine, 2)})."


def _share(value: float) -> str:
    return f"{value:.2f}".removeprefix("0").removesuffix(".00")
