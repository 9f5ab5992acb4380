"""An LSTM that learns to write, one character at a time."""

import re

import numpy as np
from numpy.random import Generator, default_rng

from ilab.compute import Indices, uncompiled
from ilab.data.corpora import book_prose, fable
from ilab.draw import HALF, WIDE, Picture, Plot, Sheet, number, plural
from ilab.interaction import Choice, Lab, Slider, Text
from ilab.labs.words.shared import BARS, LossCurves, clipped, own_file, own_text, ranking, surprise
from ilab.models import words
from ilab.models.network import Optimiser, Training
from ilab.models.recurrent import RecurrentNetwork, Sequences
from ilab.models.writing import temper, write

BOOK, FABLE = "this book", "synthetic fable"
FEWEST_CHARACTERS, MOST_SYMBOLS = 200, 100
WINDOW, TESTED = 16, 40
LINES, LETTERS = 9, 48
UPDATES, UPDATES_A_DRAFT = 3000, 25


class CharacterModelLab(Lab):
    """Train an LSTM to guess the next character, and let it write at any temperature."""

    pace = 60
    still_steps = 200
    longest_caption = 210
    random = True

    corpus = Choice(BOOK, FABLE, rearranges=True)
    temperature = Slider(0.05, 3.0, default=0.6, log=True, label="Temperature T")
    prompt = Text("the ", label="Begin with", limit=24)
    text = own_text()
    yours = own_file(FEWEST_CHARACTERS // 2 + 1, "corpus")  # a word and a space are two or more

    def arrange(self, rng: Generator) -> None:
        text = _plain(self.yours or self.text).strip()
        self.own = len(text) >= FEWEST_CHARACTERS
        if not self.own:
            text = _plain(book_prose() if self.corpus == BOOK else fable(rng))
        self.vocabulary = words.commonest(text, MOST_SYMBOLS)
        self.codes = words.encode(self.vocabulary, text)
        self.known_words = set(words.tokens(text))
        self.cut = len(text) - max(len(text) // 10, WINDOW + 1)  # the rest is held out
        counts = words.affinity(self.codes[: self.cut], len(self.vocabulary))
        self.by_pairs = words.next_word_probabilities(counts, smoothing=0.1)

    def _windows(self, starts: Indices) -> tuple[Sequences, Sequences]:
        """Windows on the text, and as their targets the same windows one step on."""
        starts, lengths = starts.astype(np.intp), np.full(len(starts), WINDOW, np.intp)
        return Sequences(self.codes, starts, lengths), Sequences(self.codes, starts + 1, lengths)

    def start(self, rng: Generator) -> None:
        size = len(self.vocabulary)
        self.network = RecurrentNetwork(
            size, 48, size, every_step=True, embedding=12, output="softmax", clip=1
        ).initialise(rng)
        X, Y = self._windows(np.arange(0, self.cut - WINDOW, 1 + self.cut // 20_000))
        self.run = Training(self.network, X, Y, Optimiser("adam", 0.015), rng, batch_size=16)
        spans = (0, self.cut), (self.cut, len(self.codes))
        self.tests = [self._windows(np.linspace(a, b - WINDOW - 1, TESTED)) for a, b in spans]
        before, after = (side.flat() for side in self.tests[1])
        self.pair_loss = surprise(self.by_pairs[before, after])
        self.curves = LossCurves(UPDATES)
        with uncompiled():
            self._measure()
        self._draft()

    def advance(self) -> None:
        self.run.step()
        if self.run.optimiser.updates % UPDATES_A_DRAFT == 0:
            self._measure()
            self._draft()
        if self.run.optimiser.updates >= UPDATES:
            self.finish("Training has ended.")

    def changed(self, name: str) -> None:
        if name in ("temperature", "prompt"):
            self._draft()

    def _measure(self) -> None:
        right = (
            self.network.predict(X)[np.arange(TESTED * WINDOW), Y.flat()] for X, Y in self.tests
        )
        self.curves.record(self.run.optimiser.updates, *right)

    def _draft(self) -> None:
        """Every draft throws the same dice, so only the weights and T make it differ."""
        self.opening = _plain(self.prompt) or " "
        codes, dice = words.encode(self.vocabulary, self.opening), default_rng([self.seed, 2])
        with uncompiled():
            self.next = self.network.predict([codes])[-1]
            written = write(self.network, codes, LETTERS, dice, self.temperature, LINES)
        self.lines = ["".join(self.vocabulary.decode(line)) for line in written]

    def real_share(self) -> float:
        """The share of the written words that are in the text. A line's ends may be cut short."""
        whole = " ".join(word for line in self.lines for word in line.split(" ")[1:-1])
        written = [token for token in words.tokens(whole) if token != words.STOP]
        return sum(word in self.known_words for word in written) / max(len(written), 1)

    def draw(self) -> Picture:
        page = Sheet("What it writes", height=232)
        page.restless = True
        page.box((HALF / 2, 116), (HALF - 4, 226), colour="grey", tint=0.06, width=0.6)
        for row, line in enumerate(self.lines):
            # Braces would be read as markup.
            plain = (self.opening + line).replace("{", "\u200b{")
            plain = plain.replace(self.vocabulary.UNKNOWN, "?")
            page.text((10, 20 + 24 * row), clipped(plain, HALF - 50), size=13, anchor="start")
        curves = self.curves.plot("Guessing the next character", WIDE)
        curves.level(self.pair_loss, "counting pairs")
        report = (
            f"After {plural(self.run.optimiser.updates, 'update')} the latest held-out loss is "
            f"{number(self.curves.held_out[-1], 2)}. At T = {number(self.temperature, 2)}, "
            f"{self.real_share():.0%} of the words that it writes are in "
            f"{'your' if self.own else 'the'} text."
        )
        if self.text.strip() and not self.own:
            report += f" Your text is not used: it needs at least {FEWEST_CHARACTERS} characters."
        if not set(self.opening) <= self.vocabulary.codes.keys():
            report += " The opening has characters that the network does not know."
        return Picture(page, self._choices(), curves, sentence=report)

    def _choices(self) -> Plot:
        likeliest = np.argsort(-self.next, kind="stable")[:BARS]
        tempered = temper([self.next], self.temperature)[0, likeliest]
        letters = self.vocabulary.decode(likeliest)
        plot = ranking(
            "The first character that it adds", letters, tempered, "probability at T", 256
        )
        rows = range(len(likeliest))
        plot.points(self.next[likeliest], rows, "ink", shape="diamond", label="at T = 1")
        return plot


def _plain(text: str) -> str:
    """Lower case, with one space for each run of spaces, line breaks and unprintable marks."""
    blanks = {ord(c): " " for c in set(text) if not c.isprintable()}
    return re.sub(" +", " ", text.lower().translate(blanks))
