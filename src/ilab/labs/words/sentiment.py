"""Judge a review in two ways: by counting its words, and by reading them in order."""

from itertools import chain

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, uncompiled
from ilab.data.corpora import FEWEST_EXAMPLES, labelled, reviews
from ilab.draw import Axis, Picture, Plot, plural
from ilab.interaction import Lab, Text
from ilab.interaction.own_data import TakesText
from ilab.labs.words.shared import MOST_CHARACTERS, MOST_WORDS, clipped, own_text, shown
from ilab.models import words
from ilab.models.network import Network, Optimiser, Training, one_hot
from ilab.models.recurrent import RecurrentNetwork, Sequences

EXAMPLE = "the plot was clever but the acting was not good"
REVIEWS, TESTED, LONGEST, MOST_SHOWN = 1000, 200, 40, 16
UPDATES, UPDATES_A_STEP = 400, 2
STYLES = {"LSTM": ("blue", "solid", "circle"), "bag of words": ("orange", "dashed", "triangle")}


class SentimentLab(Lab):
    """Train an LSTM and a bag of words to judge synthetic reviews, or your own."""

    pace = 8
    still_steps = 100
    longest_caption = 260
    random = True

    review = Text(label="A review to judge", placeholder=EXAMPLE, limit=500)
    text = own_text(label="Your own examples, one to a line", placeholder="positive: a fine film")
    yours = TakesText(
        MOST_CHARACTERS,
        lambda text: _worded(*labelled(text)),
        "A text or CSV file with an example on each line, and one of two labels first or last.",
        replaces=("text",),
    )

    def arrange(self, rng: Generator) -> None:
        self.note, given = "", self.yours or self.text
        try:
            examples = _worded(*(labelled(given) if given.strip() else ([], [])))
        except ValueError as error:
            examples, self.note = [], f" Your examples are not used. {error}"
        self.own = bool(examples)
        examples = examples or _worded(*reviews(rng, REVIEWS))
        texts, labels = zip(*(examples[k] for k in rng.permutation(len(examples))), strict=True)
        if any(len(text) > LONGEST for text in texts):
            self.note = f" Only the first {LONGEST} words of each example are read."
        texts = tuple(text[:LONGEST] for text in texts)
        self.held = min(TESTED, len(texts) // 5)
        self.vocabulary = words.commonest(chain(*texts[self.held :]), MOST_WORDS)
        self.X, self.classes = self.vocabulary.encode(texts), sorted(set(labels))
        self.y = np.array([self.classes.index(label) for label in labels])
        self.bags = self._bags(self.X)

    def _bags(self, X: Sequences) -> Matrix:
        """How many times each word occurs in each text."""
        counts = np.zeros((len(X), len(self.vocabulary)), np.float32)
        np.add.at(counts, (X.places()[1], X.flat()), 1)
        return counts

    def start(self, rng: Generator) -> None:
        size, rows = len(self.vocabulary), slice(self.held, None)
        self.reader = RecurrentNetwork(size, 16, 2, embedding=8, output="softmax", clip=1)
        self.reader.initialise(rng).w["embedding"][0] = 0  # an unknown word says nothing
        self.counter = Network((size, 32, 2), "relu", "softmax", "cross-entropy").initialise(rng)
        self.counter.layers[0].W[:, 0] = 0
        lessons = (
            (self.reader, self.X[rows], self.y[rows]),
            (self.counter, self.bags[rows], one_hot(self.y[rows], 2)),
        )
        self.trainings = [
            Training(model, X, y, Optimiser("adam", 0.02), rng) for model, X, y in lessons
        ]
        self.scores: list[list[float]] = []
        with uncompiled():
            self._test()

    def advance(self) -> None:
        for run in self.trainings:
            run.step(UPDATES_A_STEP)
        self._test()
        if self.trainings[0].optimiser.updates >= UPDATES:
            self.finish("Training has ended.")

    def verdicts(self, X: Sequences) -> Matrix:
        """The probability of the second class, with a row for the LSTM and one for the bag."""
        return np.array([self.reader.predict(X)[:, 1], self.counter.predict(self._bags(X))[:, 1]])

    def _test(self) -> None:
        right = (self.verdicts(self.X[: self.held]) > 0.5) == self.y[: self.held]
        self.scores.append((100 * right.mean(axis=1)).tolist())

    def review_words(self) -> list[str]:
        """The reader's review or, failing that, one that is held out."""
        usual = self.vocabulary.decode(self.X[:1].flat()) if self.own else EXAMPLE.split()
        return list(chain(*words.sentences(self.review))) or usual

    def draw(self) -> Picture:
        review = self.review_words()
        read = review[:MOST_SHOWN]
        with uncompiled():
            so_far = self.verdicts(
                self.vocabulary.encode([read[: t + 1] for t in range(len(read))])
            )
        names = [shown(word) + " (?)" * (word not in self.vocabulary.codes) for word in read]
        across = Axis(-0.04, 1.04, f"probability of “{clipped(self.classes[1], 100)}”")
        verdict = Plot("The verdict so far", across, Axis.of(names, downwards=True), height=300)
        verdict.moment(0.5)
        updates = UPDATES_A_STEP * np.arange(len(self.scores))
        up = Axis(0, 104, "judged rightly (%)", ticks=(0, 25, 50, 75, 100))
        score = Plot("On held-out reviews", Axis(0, UPDATES, "updates"), up, height=300)
        for k, (name, (colour, dash, shape)) in enumerate(STYLES.items()):
            verdict.line(so_far[k], range(len(read)), colour, width=1.2, dash=dash, label=name)
            verdict.points(so_far[k], range(len(read)), colour, shape=shape, size=3.5)
            verdict.points(so_far[k, -1], len(read) - 1, colour, shape=shape, size=7)
            score.line(updates, [row[k] for row in self.scores], colour, dash=dash, label=name)
            score.points(updates[-1], self.scores[-1][k], colour, shape=shape)
        lstm, bag = self.scores[-1]
        report = (
            f"After {plural(int(updates[-1]), 'update')} the LSTM gets {lstm:.0f}% "
            f"of {self.held} held-out reviews right, and the bag of words {bag:.0f}%."
        )
        if any(word not in self.vocabulary.codes for word in read):
            report += " A word marked (?) is not in the vocabulary."
        if len(review) > MOST_SHOWN:
            report += f" Only the first {MOST_SHOWN} words of this review are shown."
        return Picture(verdict, score, sentence=report + self.note)


def _worded(texts: list[str], labels: list[str]) -> list[tuple[list[str], str]]:
    """Each text's words with its label, leaving out texts that have no words."""
    split = (list(chain(*words.sentences(text))) for text in texts)
    examples = [(text, label) for text, label in zip(split, labels, strict=True) if text]
    if texts and (len(examples) < FEWEST_EXAMPLES or len({label for _, label in examples}) < 2):
        raise ValueError(f"At least {FEWEST_EXAMPLES} must have words in them, under both labels.")
    return examples
