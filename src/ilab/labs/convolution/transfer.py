"""Transfer learning against training from scratch, over several seeds."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix
from ilab.data.handwriting import FULL_INK
from ilab.draw import HALF, SERIES, SHAPES, Axis, Picture, Plot, Sheet, number
from ilab.interaction import Choice, Lab
from ilab.labs.convolution.images import SIGNED, gallery
from ilab.labs.convolution.trial import HELD_OUT, METHODS, TASKS, Trial

TRIALS = 10
_DOING = {
    "pretraining": "pretraining on the old task",
    "scratch": "training a new network from scratch",
    "frozen": "training a new head on frozen filters",
    "fine-tuned": "fine-tuning that head and its filters",
    "old head": "retraining the old head and filters",
}


class TransferLab(Lab):
    """Learn handwriting from a few examples, with and without borrowed filters, ten times over."""

    pace = 200
    still_steps = 1230  # three whole trials
    random = True

    task = Choice(*TASKS, label="Transfer", restarts=True)
    examples = Choice(1, 3, 10, default=3, label="Examples a class", restarts=True)

    def start(self, rng: Generator) -> None:
        self.rng = rng
        self.trials = [Trial(self.task, self.examples, rng)]

    def advance(self) -> None:
        if self.trials[-1].done:
            self.trials.append(Trial(self.task, self.examples, self.rng))
        next(self.trials[-1].work)
        if len(self.trials) == TRIALS and self.trials[-1].done:
            self.finish(f"All {TRIALS} trials are done.")

    @property
    def scores(self) -> Matrix:
        """Accuracy in per cent: a row for each finished trial, and a column for each method."""
        done = [[*trial.scores.values()] for trial in self.trials if trial.done]
        return np.reshape(done, (-1, len(METHODS)))

    def draw(self) -> Picture:
        return Picture(self._bench(), self._results(), sentence=self._sentence())

    def _bench(self) -> Sheet:
        trial = self.trials[-1]
        sheet = Sheet(f"Trial {len(self.trials)} of {TRIALS}", height=316)

        def heading(y: float, words: str) -> None:
            sheet.text((12, y), words, "muted", anchor="start")

        old = "warped print, without end" if trial.from_print else "901 handwritten digits, 0 to 4"
        heading(10, f"The old task: {old}")
        gallery(sheet, trial.source[0][:10], (12, 21), 3.75, "gold", FULL_INK)
        few = trial.few[0]
        shown = few[: 3 * trial.classes]
        some = f" ({len(shown)} shown)" if len(shown) < len(few) else ""
        heading(72, f"The new task: only {len(few)} examples{some}")
        gallery(sheet, shown, (12, 83), 3.75, "green", FULL_INK, trial.classes)
        heading(200, "First filters of the network in training")
        gallery(sheet, trial.network.filters(0)[:, 0], (12, 211), 10.7, SIGNED)

        heading(266, "This trial is done" if trial.done else f"Now {_DOING[trial.stage]}")
        total = sum(trial.plan.values())
        start, scale = 0, (HALF - 26) / total
        for colour, length in zip(("gold", *SERIES), trial.plan.values(), strict=False):
            done = min(max(trial.updates - start, 0), length)
            for part, opacity in ((length, 0.18), (done, 0.9)):
                x = 12 + scale * (start + part * np.array([0, 1, 1, 0]))
                sheet.polygon(x, [278, 278, 292, 292], colour, opacity=opacity)
            start += length
        sheet.text((12, 304), f"update {trial.updates} of {total}", "muted", anchor="start")
        return sheet

    def _results(self) -> Plot:
        right = Axis({1: 20, 3: 40, 10: 70}[self.examples], 104, "read rightly (%)")
        plot = Plot(f"Tested on {HELD_OUT} held-out digits", Axis.of(METHODS), right, height=322)
        rows = [[*trial.scores.values()] for trial in self.trials]
        nudges = np.linspace(-0.24, 0.06, TRIALS)
        plot.line([], [], "grey", width=1, label="one trial")
        for nudge, row in zip(nudges, rows, strict=False):
            plot.line(np.arange(len(row)) + nudge, row, "grey", width=1, opacity=0.8)
        for k in range(len(METHODS)):
            found = [row[k] for row in rows if len(row) > k]
            plot.points(k + nudges[: len(found)], found, SERIES[k], shape=SHAPES[k], size=3.5)

        scores, x = self.scores, np.arange(len(METHODS)) + 0.22
        plot.points([], [], "ink", label="mean ± standard deviation")
        if len(scores) > 1:
            mean, spread = scores.mean(axis=0), scores.std(axis=0, ddof=1)
            ends = np.column_stack([x, mean - spread]), np.column_stack([x, mean + spread])
            plot.segments(*ends, "ink", width=2)
            plot.points(x, mean, "ink")
            for k in range(len(METHODS)):
                plot.text((k, 104), f"{mean[k]:.0f} ± {spread[k]:.0f}", offset=(0, 9), halo=True)
        return plot

    def _sentence(self) -> str:
        scores = self.scores
        if len(scores) < 2:
            trial = self.trials[-1]
            return (
                f"Trial {len(self.trials)} is {_DOING[trial.stage]}. Each trial draws new weights "
                "and new examples, and one trial alone proves little."
            )
        gains = scores[:, 1] - scores[:, 0]
        change = f"{'gain' if gains.mean() >= 0 else 'lose'} {number(abs(gains.mean()), 1)}"
        return (
            f"Against scratch, frozen filters {change} points on average (standard deviation "
            f"{gains.std(ddof=1):.1f}), and win {(gains > 0).sum()} of {len(gains)} trials."
        )
