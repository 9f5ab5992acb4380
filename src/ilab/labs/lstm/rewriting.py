"""An encoder–decoder that discovers a rule for rewriting strings."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from ilab.compute import uncompiled
from ilab.data.rewriting import LETTERS, LONGEST, RULES, strings
from ilab.draw import HALF, WIDE, Axis, Picture, Plot, Sheet, is_narrow, plural
from ilab.interaction import Choice, Diagram, Lab, Slider, Text
from ilab.models.network import Optimiser, Training
from ilab.models.recurrent import EncoderDecoder, Vocabulary

ALPHABET = Vocabulary([LETTERS])
UPDATES, TEST_EVERY = 800, 25
LONGER, MOST_READ, MOST_WRITTEN = 9, 10, 12
EXAMPLE, END = "ccaaab", "■"
SHOWN = 7


def chain(title: str, read: str, said: str, wanted: str) -> Sheet:
    """The two networks unrolled over what one read and the other wrote. A phone folds the row."""
    folded = is_narrow()
    gap = min(54, 330 / max(len(read), len(said)) if folded else 670 / (len(read) + len(said)))
    sheet = Sheet(title, width=HALF if folded else WIDE, height=256 if folded else 164)
    if folded:
        rows = [(180 - gap * (len(text) - 1) / 2, y) for text, y in ((read, 36), (said, 176))]
    else:
        left = (WIDE - gap * (len(read) + len(said) - 1) - 30) / 2
        rows = [(left, 74), (left + gap * len(read) + 30, 74)]

    ends = []
    parts = ("encoder", "blue", read), ("decoder", "green", END + said[:-1])
    for (name, colour, given), (left, y) in zip(parts, rows, strict=True):
        shape = min(26, gap - 13), 26
        cells = [sheet.box((left + gap * t, y), shape, "", colour) for t in range(len(given))]
        for source, target in pairwise(cells):
            sheet.link(source, target, colour=colour)
        for t, cell in enumerate(cells):
            x = cell.at[0]
            sheet.link((x, y + 35), cell)
            sheet.text((x, y + 46), given[t], "ink" if name == "encoder" else "muted", size=15)
            if name == "decoder":
                sheet.link(cell, (x, y - 37))
                verdict = "green" if said[t] == wanted[t : t + 1] else "red"
                sheet.text((x, y - 48), said[t], verdict, size=16, bold=True)
        middle = left + gap * (len(given) - 1) / 2
        sheet.text((middle, y - 26 if folded and name == "encoder" else y + 69), name, colour)
        ends.append((cells[0], cells[-1]))

    last, first = ends[0][1], ends[1][0]
    if folded:
        across = [last.at[0] + last.radius, 354, 354, 3, 3]
        sheet.line(across, [36, 36, 105, 105, 176], "purple")
        sheet.link((3, 176), first, colour="purple", width=2)
        sheet.box((180, 105), (58, 16), "h and c", "purple", tint=0, corner=8, width=1)
    else:
        sheet.link(last, first, colour="purple", width=2.5)
        sheet.text(((last.at[0] + first.at[0]) / 2 - 3, 50), "h and c", "purple")
    return sheet


class EncoderAndDecoder(Diagram):
    def draw(self) -> Picture:
        answer = RULES["squeeze"](EXAMPLE) + END
        sheet = chain("Six letters in, three out", EXAMPLE, answer, answer)
        sentence = (
            "The encoder's last state is all that the decoder knows of the input. The decoder "
            f"begins by reading {END}, reads back each letter that it writes, and stops at {END}."
        )
        return Picture(sheet, sentence=sentence)


class RewritingLab(Lab):
    """Let an encoder–decoder discover a rule for rewriting synthetic strings, from examples."""

    pace = 50
    still_steps = 300
    longest_caption = 210
    random = True

    rule = Choice(*RULES, rearranges=True)
    units = Slider(2, 32, default=24, label="Cells in each network", restarts=True)
    string = Text(EXAMPLE, label="Your string, of a, b, c and d", limit=40)

    def arrange(self, rng: Generator) -> None:
        seen, unseen = strings(rng)
        self.X, self.Y = ALPHABET.encode(seen), ALPHABET.encode([*map(RULES[self.rule], seen)])
        draws = rng.integers(len(LETTERS), size=(40, LONGER), dtype=np.int64).tolist()
        self.tests = {"unseen": unseen, "longer": ["".join(LETTERS[k] for k in r) for r in draws]}

    def start(self, rng: Generator) -> None:
        size = len(ALPHABET)
        self.model = EncoderDecoder(size, self.units, size, embedding=4, clip=1).initialise(rng)
        optimiser = Optimiser("adam", 0.03, fade_over=UPDATES)
        self.training = Training(self.model, self.X, self.Y, optimiser, rng)
        self.scores: dict[str, list[float]] = {name: [] for name in self.tests}
        with uncompiled():
            self._test(20)  # enough to judge an untrained network, and quick

    def advance(self) -> None:
        self.training.step()
        if (self.steps + 1) % TEST_EVERY == 0:
            self._test()
        if self.steps + 1 >= UPDATES:
            self.finish("Training has ended.")

    def rewrite(self, texts: list[str], most: int = 2 * LONGER + 1) -> list[str]:
        written = self.model.predict(ALPHABET.encode(texts), most)
        letters = ["?", *ALPHABET.symbols[1:]]
        return ["".join(letters[code] for code in codes.tolist()) for codes in written]

    def _test(self, count: int | None = None) -> None:
        self.attempts = {}
        for name in self.tests:
            texts = self.tests[name][:count]
            wanted = [*map(RULES[self.rule], texts)]
            self.attempts[name] = self.rewrite(texts, max(map(len, wanted)) + 1)
            right = np.equal(wanted, self.attempts[name])
            self.scores[name].append(100 * float(right.mean()))

    def draw(self) -> Picture:
        typed = "".join(self.string.lower().split())
        fits = 0 < len(typed) <= MOST_READ and set(typed) <= set(LETTERS)
        text = typed if fits else EXAMPLE
        with uncompiled():
            (written,) = self.rewrite([text], MOST_WRITTEN + 1)
        wanted = RULES[self.rule](text)
        said = written[:MOST_WRITTEN] if len(written) > MOST_WRITTEN else written + END
        sheet = chain(f"{text} should become {wanted}", text, said, wanted + END)
        sheet.restless = True
        sentence = (
            f"After {plural(self.steps, 'update')}, {self.scores['unseen'][-1]:.0f}% of the unseen "
            f"strings are wholly right, and {self.scores['longer'][-1]:.0f}% of the longer ones."
        )
        if len(written) > MOST_WRITTEN:
            sentence += f" Only the first {MOST_WRITTEN} letters of its answer are drawn."
        if not fits:
            sentence += f" Your string needs 1 to {MOST_READ} letters, all of them a, b, c or d."
        return Picture(sheet, self._progress(), self._table(), sentence=sentence)

    def _progress(self) -> Plot:
        up = Axis(0, 104, "wholly right (%)", ticks=(0, 25, 50, 75, 100))
        plot = Plot(
            "Strings that it was not trained on", Axis(0, UPDATES, "updates"), up, height=220
        )
        for name, colour, dash, label in [
            ("unseen", "blue", "solid", f"up to {LONGEST} letters"),
            ("longer", "orange", "dashed", f"{LONGER} letters"),
        ]:
            updates = TEST_EVERY * np.arange(len(self.scores[name]))
            plot.line(updates, self.scores[name], colour, dash=dash, label=label)
            plot.points(updates[-1], self.scores[name][-1], colour)
        return plot

    def _table(self) -> Sheet:
        sheet, columns = Sheet("Some of them", height=214), (22, 92, 200)
        for x, heading in zip(columns, ("read", "wanted", "written"), strict=True):
            sheet.text((x, 14), heading, "muted", anchor="start")
        for row in range(SHOWN):
            text, written, y = (
                self.tests["unseen"][row],
                self.attempts["unseen"][row],
                41 + 26 * row,
            )
            wanted = RULES[self.rule](text)
            colour, mark = ("green", "✓") if written == wanted else ("red", "✗")
            sheet.line([14, 346], y - 13, "grid", width=1)
            for x, words in zip(columns, (text, wanted, written or "(nothing)"), strict=True):
                sheet.text(
                    (x, y), words, colour if x == columns[2] else "ink", size=14, anchor="start"
                )
            sheet.text((334, y), mark, colour, size=14)
        return sheet
