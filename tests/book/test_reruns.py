"""The checks that any cell can be run again."""

import pytest
from nbformat.v4 import new_code_cell

from tools import notebooks, reruns


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        (["x = 1", "print(x)", "x = 2"], ["x"]),
        (["x = 1", "x = 2 * x"], ["x"]),
        (["x = 1", "x = 2", "print(x)"], ["x"]),
        (["x = 1", "def f(): return [x for _ in 'ab']", "for x in 'ab': pass"], ["x"]),
        (["x = 1", "print(x)", "del x"], ["x"]),
        (["x = 1; print(x)", "x = 2; print(x)"], []),
        (["x = 1", "print(x)", "[x for x in 'ab']\ndef f(x): return x"], []),
        (["import os", "os.name", "import os\n%time pass"], []),
    ],
)
def test_a_name_is_reported_just_when_a_rerun_would_see_another_value(sources, names):
    found = reruns.reused_names(list(map(new_code_cell, sources)))
    assert [line.partition(":")[0] for line in found] == names


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["items = [1]", "items[0]"], 0),
        (["items = [1]", "items.pop()"], 1),
        (["items = [1]", "items[0]", "items.clear()"], 1),
    ],
)
def test_repeat_fails_on_a_cell_that_works_only_once(chapter, folder, cells, status):
    chapter.source.write_text("".join(f"# %%\n{cell}\n\n" for cell in cells))
    assert notebooks.main(["repeat"], folder) == status
