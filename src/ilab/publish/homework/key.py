"""`key.json`: what each student was asked, and the answers as they stood on that day."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from ilab.practice import topics
from ilab.practice.calculation import Problem
from ilab.publish import PublishError
from ilab.publish.homework import private

FILE = "key.json"
FORMAT = "ilab homework key"
VERSION = 1

kinds = cache(topics.kinds)


@dataclass(frozen=True)
class Question:
    """What is the same for the whole class."""

    kind: str
    title: str
    conventions: dict[str, str]
    marks: int


@dataclass(frozen=True)
class Variant:
    """One student's form of a question."""

    givens: dict[str, Any]
    labels: list[str]
    values: list[Any]

    @classmethod
    def of(cls, problem: Problem) -> Self:
        givens = {name: problem.settings[name] for name in problem.givens}
        return cls(
            json.loads(json.dumps(givens, default=np.ndarray.tolist)),
            [step.label for step in problem.steps],
            [np.asarray(step.value).tolist() for step in problem.steps],
        )

    def rework(self, question: Question) -> Problem | None:
        """The problem again, if this version of ilab reaches the saved values from its givens."""
        try:
            kind = kinds()[question.kind]
            if kind.givens.keys() != self.givens.keys():
                return None
            settings: dict[str, Any] = self.givens | question.conventions
            problem = kind(**settings)
        except (LookupError, ValueError, TypeError):
            return None
        agrees = len(problem.steps) == len(self.values) and all(
            np.shape(step.value) == np.shape(saved)
            and np.all(np.abs(np.subtract(step.value, saved)) <= 1e-9 * (1 + np.abs(saved)))
            for step, saved in zip(problem.steps, self.values, strict=True)
        )
        return problem if agrees else None


@dataclass(frozen=True)
class Sheet:
    student: str
    name: str
    code: str
    """Ties an answer file to this sheet. It says nothing of the numbers, or of any other sheet."""
    variants: list[Variant]

    @property
    def file(self) -> str:
        """A name that any file system takes. The code parts students who are spelt alike."""
        words = re.findall(r"[^\W_]+", " ".join(dict.fromkeys([self.student, self.name])))
        stem = "-".join(words).encode()[:80].decode(errors="ignore")
        return f"{stem or 'student'}-{self.code[:6]}"


@dataclass
class Key:
    homework: str
    title: str
    questions: list[Question]
    sheets: list[Sheet]

    @property
    def marks(self) -> int:
        return sum(question.marks for question in self.questions)

    def without_sheets(self) -> Self:
        """What is the same for the whole class, which is small enough to hand to a clerk."""
        return replace(self, sheets=[])

    def save(self, folder: Path) -> None:
        saved = {"format": FORMAT, "version": VERSION, **vars(self)}
        private.write(folder / FILE, json.dumps(saved, default=vars, ensure_ascii=False))

    @classmethod
    def load(cls, folder: Path) -> Self:
        file = folder / FILE
        if not file.exists():
            known = ", ".join(sorted(key.parent.name for key in folder.parent.glob(f"*/{FILE}")))
            advice = f"There are keys for {known}." if known else "Go to where you set it."
            raise PublishError(f"There is no {file}. {advice}")
        try:
            saved = json.loads(file.read_bytes())
            if saved["version"] > VERSION:
                raise PublishError(f"{file} is of version {saved['version']}. Upgrade ilab.")
            questions = [Question(**question) for question in saved["questions"]]
            sheets = [
                Sheet(**sheet | {"variants": [Variant(**each) for each in sheet["variants"]]})
                for sheet in saved["sheets"]
            ]
            key = cls(saved["homework"], saved["title"], questions, sheets)
            key._check()
        except (ValueError, LookupError, TypeError) as error:
            raise PublishError(f"{file} is damaged ({error}). Restore it from a backup.") from None
        return key

    def _check(self) -> None:
        """Raise if an edit to the file has left something that marking cannot use."""
        texts = [self.homework, self.title, *(question.title for question in self.questions)]
        for sheet in self.sheets:
            steps = [(len(each.labels), len(each.values)) for each in sheet.variants]
            if steps != [(question.marks, question.marks) for question in self.questions]:
                raise ValueError("a sheet has lost steps")
            texts += [sheet.student, sheet.name, sheet.code]
            for variant in sheet.variants:
                texts += variant.labels
                if not all(map(_holds_numbers, variant.values)):
                    raise ValueError("an answer is not made of numbers")
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("a name is not in quotes")


def _holds_numbers(value: Any) -> bool:
    try:
        return np.asarray(value).dtype.kind in "bif"
    except ValueError:  # rows of unequal lengths
        return False
