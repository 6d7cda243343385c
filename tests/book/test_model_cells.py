"""The chapters' model cells are the package's source, and each runs alone."""

import inspect
import subprocess
import sys

import pytest

import sentlab as sl
from sentlab.models import HEADS, MODELS
from tools import chapters, model_cells
from tools.model_cells import MARK

CHAPTERS = chapters.find()
CELLS = [
    cell.source for one in CHAPTERS for cell in one.build().cells if cell.source.startswith(MARK)
]
SOURCE = f"# %%\nbefore = 1\n\n# %%\n{MARK}: lstm.py (BiLSTM)\nold = 2\n\n# %%\nafter = 3\n"


def run(cell):
    names = {"__name__": "__main__"}
    exec(cell, names)
    return names


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_the_cells_are_up_to_date(chapter):
    text = chapter.source.read_text(encoding="utf-8")
    assert model_cells.current(text) == text, "run `python -m tools.model_cells`"


@pytest.mark.parametrize("name", [*MODELS, "regression", "ordinal"])
def test_each_model_and_head_stands_in_a_cell_that_trains_when_pasted_alone(name):
    kind, few = (MODELS | HEADS)[name], sl.data.toy.generate(40)
    [cell] = [cell for cell in CELLS if inspect.getsource(kind).strip() in cell]
    role = "model" if name in MODELS else "head"
    pasted, stock = (
        sl.Classifier(**{"model": "cbow", role: each}, dim=8, steps=3).fit(few).predict_proba(few)
        for each in (run(cell)[kind.__name__], name)
    )
    assert pasted == pytest.approx(stock, abs=1e-3)


@pytest.mark.parametrize("cell", CELLS, ids=lambda cell: cell.split()[4])
def test_a_cell_imports_just_what_it_needs(cell):
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F", "-"]
    done = subprocess.run(command, input=cell, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_the_marked_cell_is_rewritten_and_it_imports_what_was_not_copied():
    new = model_cells.current(SOURCE)
    names = run(new)
    assert (names["before"], names["after"]) == (1, 3) and "old" not in names
    assert names["BiLSTM"] is not sl.models.BiLSTM and names["LSTM"] is sl.models.LSTM
    assert model_cells.current(new) == new


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("BiLSTM", "GRU", "no class or function called GRU"),
        ("lstm.py", "gru.py", "no gru.py"),
        ("(BiLSTM)", "BiLSTM", "expected a line like"),
        (MARK, f"x = 0\n{MARK}", "first line"),
    ],
)
def test_a_slip_in_the_first_line_is_an_error(old, new, message):
    with pytest.raises(ValueError, match=message):
        model_cells.current(SOURCE.replace(old, new))
