"""`ilab homework`: deal each student a sheet of their own."""

import hmac
import json
from collections.abc import Container, Iterator, Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path

from ilab.draw import plural
from ilab.publish import PublishError
from ilab.publish.homework import pages, private, questions, roster
from ilab.publish.homework.clerks import Clerks, clerks_for
from ilab.publish.homework.key import FILE, Key, Question, Sheet, Variant, kinds

MOST_DRAWS = 100
SHEETS_A_PRINT = 50


def set_homework(
    name: str,
    class_list: Path,
    asked: Sequence[str],
    home: Path,
    title: str | None = None,
    id_column: str | None = None,
) -> list[str]:
    """Write what is missing from the homework's folder, and return lines that say what was done.

    A sheet that is in the key may have been handed out, so it never changes.
    """
    folder = private.homework_folder(home, name)
    private.keep_unpublished(class_list)
    students, notes = roster.read(class_list, id_column)
    key = _key(folder, asked, title)
    newcomers = _newcomers(key, students, notes)
    private.make(home)
    kept = len(key.sheets)
    with clerks_for(len(newcomers)) as clerks:
        Dealer(key, private.secret(home)).deal(newcomers, key.sheets, clerks)
        if newcomers:
            key.save(folder)
        _write_pages(folder, key, clerks, notes)
    return [
        *notes,
        f"{key.title}: {plural(len(key.questions), 'question')}, {plural(key.marks, 'mark')}. "
        f"Set {plural(len(newcomers), 'new sheet')}" + (f" and kept {kept}." if kept else "."),
        f"Give each student their own file from {folder / 'sheets'}, or print {folder / 'print'}.",
        f"The worked keys are in {folder / 'worked'}. Back up {home}: marking needs it.",
    ]


class Dealer:
    """Makes the sheets of a homework. Each comes from the secret, the homework and the student."""

    def __init__(self, key: Key, secret: bytes) -> None:
        self.key, self.secret = key.without_sheets(), secret

    def deal(self, students: list[roster.Student], sheets: list[Sheet], clerks: Clerks) -> None:
        """Add their sheets. One that is the same as an earlier student's is drawn again."""
        taken = {_givens(sheet.variants) for sheet in sheets}
        for student, sheet in zip(students, clerks(self._first_sheet, students), strict=True):
            if sheet and _givens(sheet.variants) in taken:
                sheet = self._first_sheet(student, taken)
            if not sheet:
                raise PublishError(
                    f"These questions ran out of different sheets after {len(sheets)} students. "
                    "Set a homework with a question of another kind as well."
                )
            taken.add(_givens(sheet.variants))
            sheets.append(sheet)

    def _first_sheet(
        self, student: roster.Student, taken: Container[tuple[str, ...]] = ()
    ) -> Sheet | None:
        draws = [self._draws(student, n, q) for n, q in enumerate(self.key.questions, 1)]
        for variants in zip(*draws, strict=False):
            givens = _givens(variants)
            if givens not in taken and len(set(givens)) == len(givens):
                code = self._sign("sheet", student.id.casefold(), givens).hex()[:16]
                return Sheet(student.id, student.name, code, list(variants))
        return None

    def _draws(self, student: roster.Student, number: int, question: Question) -> Iterator[Variant]:
        """Only variants with the usual number of steps, so that all have the same marks to earn."""
        for draw in range(MOST_DRAWS):
            seed = self._sign("variant", student.id.casefold(), number, question.kind, draw)
            problem = kinds()[question.kind](int.from_bytes(seed[:16]), **question.conventions)
            if len(problem.steps) == question.marks:
                yield Variant.of(problem)

    def _sign(self, *parts: object) -> bytes:
        return hmac.digest(self.secret, json.dumps([self.key.homework, *parts]).encode(), "sha256")


def _givens(variants: Sequence[Variant]) -> tuple[str, ...]:
    """What is asked, in any order."""
    return tuple(sorted(json.dumps(variant.givens) for variant in variants))


def _key(folder: Path, asked: Sequence[str], title: str | None) -> Key:
    """The saved key, or a new one with no sheets."""
    if len(asked) > questions.MOST_QUESTIONS:
        raise PublishError(f"A sheet may have up to {questions.MOST_QUESTIONS} questions.")
    chosen = [questions.choose(words) for words in asked]
    if not (folder / FILE).exists():
        if any(folder.glob("sheets/*.html")):
            raise PublishError(
                f"{folder} has sheets but no {FILE}. Restore it from a backup. Failing that, move "
                "the folder away and repeat the command that first set it."
            )
        if not chosen:
            raise PublishError("Name some kinds of problem. `ilab homework --kinds` lists them.")
        return Key(folder.name, title or folder.name, chosen, [])
    key = Key.load(folder)
    if (chosen and chosen != key.questions) or title not in (None, key.title):
        raise PublishError(
            f"{folder.name} is already set, with other questions or another title, and its sheets "
            f"may have been handed out. Choose a new name, or delete {folder} if nobody has one."
        )
    if gone := {question.kind for question in key.questions} - kinds().keys():
        raise PublishError(f"This ilab can mark {min(gone)}, but can no longer set it.")
    return key


def _newcomers(key: Key, students: list[roster.Student], notes: list[str]) -> list[roster.Student]:
    known = {sheet.student.casefold() for sheet in key.sheets}
    listed = {student.id.casefold() for student in students}
    left = [sheet for sheet in key.sheets if sheet.student.casefold() not in listed]
    newcomers = [student for student in students if student.id.casefold() not in known]
    # A spreadsheet that strips 007 to 7 would otherwise get everybody a second sheet.
    aliases = {alias: sheet for sheet in left for alias in (sheet.name, sheet.student.lstrip("0"))}
    for student in newcomers:
        if old := next((aliases[alias] for alias in student if alias and alias in aliases), None):
            raise PublishError(
                f"{student.name or 'A student'} is {student.id} in the list, but has a sheet as "
                f"{old.student}. Put {old.student} back in the list."
            )
    if left:
        notes.append(f"Kept {plural(len(left), 'sheet')} of students who are not in this list.")
    return newcomers


def _write_pages(folder: Path, key: Key, clerks: Clerks, notes: list[str]) -> None:
    def files(sheet: Sheet) -> tuple[Path, Path]:
        return folder / "sheets" / f"{sheet.file}.html", folder / "worked" / f"{sheet.file}.html"

    def fresh() -> Iterator[str]:
        missing = [sheet for sheet in key.sheets if not all(map(Path.exists, files(sheet)))]
        typeset = clerks(partial(_typeset, key.without_sheets()), missing)
        for sheet, texts in zip(missing, typeset, strict=True):
            blank, worked = files(sheet)
            if not texts:
                notes.append(f"This ilab cannot write {blank.name} again, but can still mark it.")
                continue
            paper, worked_key = texts
            if not worked.exists():
                private.write(worked, worked_key)
            if not blank.exists():
                private.write(blank, pages.fillable(key, sheet, paper))
                yield paper

    # Only new sheets are gathered for printing, so that a latecomer does not cost a ream.
    papers, prints = fresh(), (folder / "print" / f"batch-{number}.html" for number in count(1))
    while batch := list(islice(papers, SHEETS_A_PRINT)):
        private.write(next(file for file in prints if not file.exists()), pages.batch(key, batch))


def _typeset(key: Key, sheet: Sheet) -> tuple[str, str] | None:
    """A sheet's paper and its worked key."""
    problems = list(filter(None, map(Variant.rework, sheet.variants, key.questions)))
    if len(problems) < len(key.questions):
        return None
    return pages.paper(key, sheet, problems), pages.worked_key(key, sheet, problems)
