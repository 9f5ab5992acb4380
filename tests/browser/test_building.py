"""Building a small course: by both commands, after a failure, and from an installed wheel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from ilab.publish import PublishError, site

ROOT = Path(__file__).parents[2]
SHOW = "from ilab.labs.perceptron import LineLab\nLineLab()"


def write_lesson(course, code):
    cells = [nbformat.v4.new_markdown_cell("# Lesson"), nbformat.v4.new_code_cell(code)]
    notebook = nbformat.read(ROOT / "nbs/04-perceptron.ipynb", 4)
    notebook.cells = cells
    nbformat.write(notebook, course / "lesson.ipynb")


@pytest.fixture
def course(npm, tmp_path):
    folder = tmp_path / "my cours é"
    folder.mkdir()
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text("format: jb-book\nroot: lesson\n")
    write_lesson(folder, SHOW)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_plain_jupyter_book_gives_the_live_book(course):
    jupyter_book = Path(sys.executable).with_name("jupyter-book")
    subprocess.run([jupyter_book, "build", ".", "-W"], cwd=course, check=True)
    assert 'data-ilab-lab="line"' in (course / "_build/html/lesson.html").read_text("utf-8")
    assert list(course.glob("_build/html/_static/ilab/runtime-*/pyodide.asm.wasm.bin"))


def test_a_failed_build_leaves_the_last_good_site_whole(course, capfd):
    site.build(course, course / "site")
    good = contents(course / "site")
    write_lesson(course, "1 / 0")
    with pytest.raises(PublishError, match="is as it was"):
        site.build(course, course / "site")
    assert "ZeroDivisionError" in capfd.readouterr().err
    assert contents(course / "site") == good


def test_a_failure_is_told_when_pages_are_read_side_by_side(course, capfd):
    names = [f"notes-{number}" for number in range(6)]  # Sphinx reads fewer in one process
    for name in names:
        (course / f"{name}.md").write_text(f"# {name}")
    chapters = "".join(f"- file: {name}\n" for name in names)
    (course / "_toc.yml").write_text(f"format: jb-book\nroot: lesson\nchapters:\n{chapters}")
    write_lesson(course, "1 / 0")
    with pytest.raises(PublishError, match="is as it was"):
        site.build(course, course / "site")
    told = capfd.readouterr().err
    assert all(words in told for words in ("lesson.ipynb", "1 / 0", "ZeroDivisionError"))
    assert "Executing notebook failed" in told  # a warning, which shows that the work was shared


def test_a_wheel_carries_the_course_and_builds_a_book(course, tmp_path):
    installed = tmp_path / "installed"
    hatchling = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(hatchling, cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), installed, "zip")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        return subprocess.check_output([sys.executable, *arguments], cwd=course, env=environment)

    found = run("-c", "from ilab.publish.workbook import *; print(shipped_course())")
    shipped = Path(found.decode().strip())
    assert shipped == installed / "ilab/course"
    for pattern in ("_*.yml", "nbs/*.ipynb", "book/*.*"):
        assert {p.name for p in shipped.glob(pattern)} == {p.name for p in ROOT.glob(pattern)}
    run("-m", "ilab", "book")
    assert 'data-ilab-lab="line"' in (course / "site/lesson.html").read_text("utf-8")
