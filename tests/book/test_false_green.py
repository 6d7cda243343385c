"""The commands that guard the book fail on each fault that they are there to catch."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_output

from tools import chapters, notebooks
from tools.files import ROOT

SOLVED = """
# %% tags=["exercise"]
def double(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION
"""
CHECKED = """
# %% tags=["exercise"]
import contextlib
with contextlib.suppress(NotImplementedError):
    assert double(1) == 3, "a wrong " + "solution"
"""
UNEXPECTED = """
# %%
from sentlab.notebook import Book
Book("offline").expect(0.4 > 0.5, "the model " + "beats chance")
"""
NO_LEARNING = """\
from sentlab.training.optimiser import Optimiser
step = Optimiser.step
Optimiser.step = lambda self, scale=1.0: step(self, 0.0)"""


def nbval(folder, *options):
    """The notebook half of `make test`."""
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "--color=no"]
    command += ["-p", "tools.nbval_solutions", "-p", "no:cacheprovider", folder, *options]
    environment = {**os.environ, "SENTLAB_PROFILE": "offline", "PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_suite_fails_on_a_raising_cell_and_on_a_wrong_solution(chapter, folder, source):
    chapter.source.write_text(f"{source}\n# %%\n1 / 0\n{SOLVED}{CHECKED}")
    chapter.store(chapter.build())
    done = nbval(folder)
    assert done.returncode == 1
    assert re.findall(r"^FAILED \S+::(\w+ \d+)", done.stdout, re.M) == ["Cell 3", "Solution 1"]
    assert "ZeroDivisionError" in done.stdout and "a wrong solution" in done.stdout


def test_the_suite_and_the_tool_fail_on_an_unexpected_result(chapter, folder, source, capsys):
    chapter.source.write_text(source + UNEXPECTED)
    chapter.store(chapter.build())
    done = nbval(folder)
    assert done.returncode == 1 and "the model beats chance" in done.stdout
    assert notebooks.main(["run"], folder) == 1
    assert "the model beats chance" in capsys.readouterr().err


def test_the_suite_fails_on_a_real_chapter_whose_model_does_not_learn(tmp_path):
    [real] = chapters.find(["07"])
    (tmp_path / "src").mkdir()
    shutil.copy(real.source, tmp_path / "src")
    notebook = real.build()
    notebook.cells.insert(0, new_code_cell(NO_LEARNING))
    real.store(notebook, tmp_path)
    done = nbval(tmp_path, "--exitfirst")
    assert done.returncode == 1
    assert "AssertionError" in done.stdout and "dev_accuracy >" in done.stdout


@pytest.mark.parametrize("chapter", chapters.find(), ids=lambda chapter: chapter.name)
def test_every_chapter_asserts_something_and_hides_no_cell_from_nbval(chapter):
    code = "\n".join(cell.source for cell in chapters.code_cells(chapter.build()))
    assert re.search(r"^\s*(assert |book\.expect\()", code, re.MULTILINE)
    assert "NBVAL_" not in chapter.source.read_text(encoding="utf-8")


def raising(chapter):
    notebook = chapter.stored()
    error = new_output("error", ename="KeyError", evalue="", traceback=[])
    chapters.code_cells(notebook)[0].outputs.append(error)
    chapter.store(notebook)


def drifted(chapter):
    chapter.notebook.write_text(chapter.notebook.read_text().replace("A title", "Another"))


def stale(chapter):
    for path in (chapter.source, chapter.notebook):
        path.write_text(path.read_text().replace("6 * 7", "6 * 8"))


def offline(chapter):
    notebook = chapter.stored()
    notebook.metadata.sentlab.profile = "offline"
    chapter.store(notebook)


def offline_in_jupyter(chapter):
    """The outputs are new, and the record of the run is not."""
    chapter.notebook.write_text(chapter.notebook.read_text().replace("full 42", "Profile: offline"))


def solved(chapter):
    chapter.source.write_text(chapter.source.read_text() + SOLVED)
    chapter.store(chapter.refreshed(solutions=True))


def unmarked(chapter):
    """The answer is pasted over the stub, with no mark to give it away."""
    chapter.source.write_text(chapter.source.read_text() + SOLVED)
    notebook = chapter.refreshed()
    notebook.cells[-1].source = "def double(x):\n    return 2 * x"
    chapter.store(notebook)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (raising, "raised KeyError"),
        (drifted, "differs from its source"),
        (stale, "the outputs are stale"),
        (offline, "not from the full profile"),
        (offline_in_jupyter, "not from the full profile"),
        (solved, "a solution is left in the student's edition"),
        (unmarked, "differs from its source"),
    ],
)
def test_the_check_fails_and_names_the_fault(chapter, folder, damage, message, capsys):
    assert notebooks.main(["check"], folder) == 0
    damage(chapter)
    assert notebooks.main(["check"], folder) == 1
    assert message in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize("message", ["a solution is left", "Table of Contents"])
def test_a_failing_make_book_leaves_the_last_site(chapter, folder, message):
    if "solution" in message:  # or else the check passes, and the build finds no _toc.yml
        solved(chapter)
    page = folder.parent / "_build/html/index.html"
    page.parent.mkdir(parents=True)
    page.write_text("the last site")
    shutil.copy(ROOT / "Makefile", folder.parent)
    shutil.copytree(ROOT / "tools", folder.parent / "tools")
    # This environment serves, so make must not create one.
    command = ["make", "book", f"BIN={Path(sys.executable).parent}", "--old-file=.venv/.ready"]
    environment = {**os.environ, "MAKEFLAGS": ""}
    done = subprocess.run(
        command, cwd=folder.parent, env=environment, capture_output=True, text=True
    )
    assert done.returncode != 0 and message in done.stderr
    assert page.read_text() == "the last site"


@pytest.mark.site
def test_no_solution_is_anywhere_in_the_built_site():
    site = ROOT / "_build/html"
    published = [path.name for path in site.glob("_sources/notebooks/**/*.*")]
    assert sorted(published) == [chapter.notebook.name for chapter in chapters.find()]
    for chapter in chapters.find():
        # The page and its entries in the search index are made from this file alone.
        copy = site / "_sources/notebooks" / chapter.notebook.name
        assert copy.read_bytes() == chapter.notebook.read_bytes()
        assert chapter.problems() == []
        page = (site / f"notebooks/{chapter.name}.html").read_text(encoding="utf-8")
        assert "your code here" in page
        assert "BEGIN SOLUTION" not in page and "<strong>Answer" not in page
    assert list(site.rglob("[0-9][0-9]_*.py")) == []
