"""`ilab mark`: mark each student's answer file against the saved key."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from ilab.practice.calculation import Problem
from ilab.practice.marking import Marking, mark
from ilab.publish import PublishError
from ilab.publish.homework import pages, private
from ilab.publish.homework.clerks import clerks_for
from ilab.publish.homework.key import Key, Variant
from ilab.publish.homework.results import Result, Results, moment
from ilab.publish.homework.submissions import Inbox, Submission


def mark_homework(
    name: str, sources: Sequence[Path], home: Path, deadline: str | None = None
) -> list[str]:
    """Write a new folder of marks, and return lines that sum it up."""
    folder, due = private.homework_folder(home, name), _read_deadline(deadline)
    key = Key.load(folder)
    inbox = Inbox(key)
    for source in sources:
        private.keep_unpublished(source)
        inbox.add(source)
    private.make(home)
    # An earlier gradebook may have been edited by hand, so it is never overwritten.
    out = next(path for n in count(1) if not (path := folder / f"marks-{n}").exists())
    out.mkdir()

    results = Results(key, inbox.refused)
    for sheet in key.sheets:
        results.students.append(result := Result(sheet))
        if handed_in := inbox.found.get(sheet.student):
            result.submission = _choose(handed_in, due, results.refused)
            result.is_late = _is_late(result.submission, due)
    with clerks_for(len(results.marked)) as clerks:
        marked = clerks(partial(_mark_sheet, key.without_sheets()), results.students)
        for result, (markings, not_reworked, page) in zip(results.students, marked, strict=True):
            result.markings = markings
            results.not_reworked |= not_reworked
            private.write(out / "feedback" / f"{result.sheet.file}.html", page)
    private.write(out / "gradebook.csv", results.gradebook())
    private.write(out / "report.html", results.report())
    return [*results.summary(), f"The gradebook, the feedback and the report are in {out}"]


def _mark_sheet(key: Key, result: Result) -> tuple[list[Marking], set[str], str]:
    """The markings, the questions that could not be worked again, and the student's feedback."""
    markings, not_reworked, parts = [], set(), []
    for number, answers in enumerate(result.submission.answers if result.submission else ()):
        question, variant = key.questions[number], result.sheet.variants[number]
        if not (problem := variant.rework(question)):
            not_reworked.add(question.title)
        markings.append(_mark(variant, problem, answers))
        parts.append(pages.corrected(variant, problem, answers, markings[-1]))
    scores = [marking.score for marking in markings]
    return markings, not_reworked, pages.feedback(key, result.sheet, parts, scores)


@np.errstate(all="ignore")  # an answer may be absurdly large
def _mark(variant: Variant, problem: Problem | None, answers: list[str]) -> Marking:
    values = [np.array(value) if isinstance(value, list) else value for value in variant.values]
    if problem:
        return problem.check(answers, key=values)
    return mark(values, lambda _: [(value, {}) for value in values], answers)


def _choose(
    handed_in: list[Submission], due: datetime | None, refused: list[tuple[str, str]]
) -> Submission:
    """The file that was saved last counts, but a late one never displaces one that was on time."""
    *others, counted = sorted(
        handed_in, key=lambda each: (not _is_late(each, due), each.saved, each.dated, each.file)
    )
    for other in others:
        if _is_late(other, due) and not _is_late(counted, due):
            reason = f"A late duplicate, dated {moment(other.dated)}."
        else:
            reason = f"A duplicate, saved {moment(other.saved)}."
        refused.append((other.file, f"{reason} {counted.file} counts."))
    return counted


def _is_late(submission: Submission, due: datetime | None) -> bool:
    return due is not None and submission.dated > due


def _read_deadline(words: str | None) -> datetime | None:
    if words is None:
        return None
    try:
        due = datetime.fromisoformat(words)
    except ValueError:
        raise PublishError(
            f'“{words}” is not a deadline. Write one like 2027-02-15 or "2027-02-15 17:00".'
        ) from None
    if len(words) <= len("2027-02-15"):
        due = due.replace(hour=23, minute=59)
    return due.replace(second=59, microsecond=999_999).astimezone()  # all of its last minute
