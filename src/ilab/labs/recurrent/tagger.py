"""Two taggers on the same sentences: one reads from the left, and one from both ends."""

import re

import numpy as np
from numpy.random import Generator

from ilab.compute import uncompiled
from ilab.data.tagging import CLUES, TAGS, tagged_sentences
from ilab.draw import WIDE, Axis, MatrixPanel, Picture, Plot, plural
from ilab.interaction import Choice, Lab, Text
from ilab.models.network import Optimiser, Training
from ilab.models.recurrent import RecurrentNetwork, Sequences, Vocabulary

TRAINING, TESTING = 600, 100
UPDATES, UPDATES_A_STEP = 400, 4
MOST_WORDS, MOST_LETTERS = 16, 12
FEWEST_ROWS, TABLE_HEIGHT = 8, 208  # rows share the height, so a longer sentence moves nothing
EXAMPLES = {
    "after": "Paris is a kind friend and Paris is a busy place",
    "before": "I met May and we waited until May",
    "either": "we flew to Sydney and June was a good month",
}


class TaggerLab(Lab):
    """Tag persons, places and dates in synthetic sentences, reading one way or both ways."""

    pace = 8
    still_steps = 40
    longest_caption = 190
    random = True

    clue = Choice(*CLUES, label="Where the clue is", rearranges=True)
    sentence = Text(label="Your sentence", placeholder="April has long days", limit=200)

    def arrange(self, rng: Generator) -> None:
        sentences, tags = tagged_sentences(rng, TRAINING + TESTING, self.clue)
        self.vocabulary = Vocabulary(sentences)
        self.X = self.vocabulary.encode(sentences)
        codes = np.array([TAGS.index(tag) for row in tags for tag in row])
        self.Y = Sequences.joined(codes, self.X.lengths)

    def start(self, rng: Generator) -> None:
        self.taggers = {"one-way": self._tagger(rng, False), "two-way": self._tagger(rng, True)}
        X, Y = self.X[:TRAINING], self.Y[:TRAINING]
        self.trainings = [
            Training(tagger, X, Y, Optimiser("adam", 0.02), rng, batch_size=20)
            for tagger in self.taggers.values()
        ]
        self.scores: dict[str, list[float]] = {name: [] for name in self.taggers}
        with uncompiled():
            self._test()

    def _tagger(self, rng: Generator, both_ways: bool) -> RecurrentNetwork:
        """Sixteen units in all, whichever way they read."""
        tagger = RecurrentNetwork(
            len(self.vocabulary),
            8 if both_ways else 16,
            len(TAGS),
            "elman",
            every_step=True,
            bidirectional=both_ways,
            embedding=8,
            output="softmax",
            clip=1,
        ).initialise(rng)
        tagger.w["embedding"][0] = 0  # an unknown word says nothing
        return tagger

    def advance(self) -> None:
        for run in self.trainings:
            run.step(UPDATES_A_STEP)
        self._test()
        if self.updates >= UPDATES:
            self.finish("Training has ended.")

    @property
    def updates(self) -> int:
        return self.trainings[0].optimiser.updates

    def _test(self) -> None:
        """Only names count, since calling every word "other" would score over 80%."""
        wanted = self.Y[TRAINING:].flat()
        for name, tagger in self.taggers.items():
            right = tagger.predict(self.X[TRAINING:]).argmax(axis=1) == wanted
            self.scores[name].append(100 * float(right[wanted > 0].mean()))

    def words(self) -> list[str]:
        """The reader's words, in the letter case that the taggers know them in."""
        known = {word.casefold(): word for word in self.vocabulary.symbols}
        typed = re.findall(r"\w+", self.sentence) or EXAMPLES[self.clue].split()
        return [known.get(word.casefold(), word) for word in typed]

    def draw(self) -> Picture:
        words = self.words()[:MOST_WORDS]
        tables = [self._table(name, words) for name in self.taggers]
        up = Axis(0, 104, "names right (%)", ticks=(0, 25, 50, 75, 100))
        across = Axis(0, UPDATES, "updates")
        plot = Plot("On sentences that they have never seen", across, up, width=WIDE, height=190)
        for name, colour, dash in ("two-way", "blue", "solid"), ("one-way", "orange", "dashed"):
            updates = UPDATES_A_STEP * np.arange(len(self.scores[name]))
            plot.line(updates, self.scores[name], colour, dash=dash, label=name)
            plot.points(updates[-1], self.scores[name][-1], colour)
        return Picture(*tables, plot, sentence=self._report(words))

    def _table(self, name: str, words: list[str]) -> MatrixPanel:
        with uncompiled():
            p = self.taggers[name].predict(self.vocabulary.encode([words]))
        names = [
            word[:MOST_LETTERS] + " (?)" * (word not in self.vocabulary.codes) for word in words
        ]
        p = np.pad(p, ((0, max(0, FEWEST_ROWS - len(words))), (0, 0)))
        return MatrixPanel(
            f"{name.capitalize()}: the probability of each tag",
            p,
            names + [""] * (len(p) - len(names)),
            TAGS,
            words=[[f"{value:.2f}" * (value >= 0.05) for value in row] for row in p.tolist()],
            colours="blue" if name == "two-way" else "orange",
            limit=1,
            cell=(56, TABLE_HEIGHT / len(p)),
        )

    def _report(self, words: list[str]) -> str:
        one, two = (scores[-1] for scores in self.scores.values())
        report = (
            f"After {plural(self.updates, 'update')} the one-way tagger gets {one:.0f}% of the "
            f"names right, and the two-way tagger {two:.0f}%."
        )
        if any(word not in self.vocabulary.codes for word in words):
            report += " A word marked (?) is not in the corpus."
        if len(self.words()) > MOST_WORDS:
            report += f" Only your first {MOST_WORDS} words are read."
        return report
