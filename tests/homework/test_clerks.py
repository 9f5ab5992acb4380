import os
import shutil
from pathlib import Path

import pytest

from ilab.practice import sheets
from ilab.publish.homework import clerks, questions
from ilab.publish.homework.key import Variant, kinds

CLASS = "Student number,Name\n" + "".join(f"{n},Student {n}\n" for n in range(100, 125))


def test_clerks_write_the_files_that_one_process_would(office, monkeypatch):
    def paperwork():
        office.set(students=CLASS)
        if not Path("in/0.json").exists():
            for index in range(0, 25, 2):
                office.hand_in(f"{index}.json", office.answers(index))
        assert office.mark()["124"]["Percent"].startswith("100")
        files = office.files()
        shutil.rmtree(office.folder)
        return files

    alone = paperwork()
    monkeypatch.setattr(clerks, "FEWEST_SHEETS_A_CLERK", 5)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with clerks.clerks_for(13) as shared:
        assert shared is not map
    assert paperwork() == alone


@pytest.mark.parametrize("name", kinds())
def test_a_problem_reads_the_same_when_it_is_worked_again_from_the_key(name):
    question = questions.choose(name)
    for seed in range(3):
        problem = kinds()[name](seed, **question.conventions)
        again = Variant.of(problem).rework(question)
        assert sheets.question(again) == sheets.question(problem)
        assert sheets.working(again) == sheets.working(problem)
