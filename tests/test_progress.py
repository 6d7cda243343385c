"""A bar shows while its job runs, and then leaves nothing."""

import subprocess
import sys

from nbformat.v4 import new_code_cell

from tools import outputs
from tools.execution import run_cells

LOOPS = """
from sentlab.progress import progress_bar
for _ in progress_bar(range(2), description="outer", delay=0, disable=False):
    for _ in progress_bar(range(2), description="inner", delay=0, disable=False):
        pass
with progress_bar(description="early", delay=60, disable=False) as bar:
    bar.refresh()
print("done")
"""


def test_outside_a_notebook_bars_stay_out_of_standard_output():
    done = subprocess.run([sys.executable, "-c", LOOPS], capture_output=True, text=True)
    assert done.stdout == "done\n" and "outer" in done.stderr


def test_in_a_notebook_bars_avoid_standard_error_and_end_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "tidy", lambda cell: None)  # as a reader's Jupyter keeps them
    running = "bar = progress_bar(range(2), description='running', delay=0, disable=False)"
    cells = [new_code_cell(LOOPS), new_code_cell(running)]
    run_cells(cells, "offline", tmp_path)
    finished, [shown] = (cell.outputs for cell in cells)
    assert [one.get("data") or one.text for one in finished] == [{"text/plain": ""}] * 4 + [
        "done\n"
    ]
    assert shown.data["text/plain"].startswith("running:   0%")
