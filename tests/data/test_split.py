import numpy as np
import pandas as pd
import pytest
import torch

from sentlab.data import Split
from sentlab.trees import Tree

TREES = [Tree.leaf(word, label) for label, word in enumerate("abcd")]
SPLIT = Split.from_trees(TREES)


@pytest.mark.parametrize("row", [2, -2, np.int64(2), torch.tensor(2)])
def test_a_number_gives_one_row(row):
    assert SPLIT[row] == ("c", 2)


def test_a_loop_gives_every_row():
    assert list(SPLIT) == [("a", 0), ("b", 1), ("c", 2), ("d", 3)]


@pytest.mark.parametrize(
    "rows, expected",
    [
        (slice(1, None, 2), [1, 3]),
        ([3, 0, -1], [3, 0, 3]),
        (torch.tensor([1]), [1]),
        ([], []),
        ([True, False, False, True], [0, 3]),
        (pd.Series([False, True, True, False], index=[9, 8, 7, 6]), [1, 2]),
    ],
)
def test_several_rows_give_a_split_with_their_trees(rows, expected):
    assert SPLIT[rows] == Split.from_trees(TREES[row] for row in expected)


@pytest.mark.parametrize(
    "rows, error", [("text", TypeError), ([0.5], TypeError), ([True], IndexError), (4, IndexError)]
)
def test_other_indices_are_refused(rows, error):
    with pytest.raises(error):
        SPLIT[rows]


def test_a_frame_has_a_column_for_each_list():
    expected = {"text": list("abcd"), "label": [0, 1, 2, 3], "tree": TREES}
    assert SPLIT.to_frame().to_dict("list") == expected
    assert Split(["\ud83d"], ["x"]).to_frame().to_dict("list") == {
        "text": ["\ud83d"],
        "label": ["x"],
    }


def test_the_summary_shows_rows_classes_and_tokens():
    split = Split(["", "Isn't it?", "b"], [1, "1", 1])
    assert split.summary().splitlines() == [
        "Rows:    3",
        "Classes: 1 (2), '1' (1)",
        """Text:    "Isn't it?\"""",
        """Tokens:  ['is', "n't", 'it', '?']""",
    ]
    assert split[:0].summary() == "Rows:    0"


def test_a_users_text_stays_text_and_short():
    split = Split(["</pre><script>\x1b[2J\ud83d" + "a" * 9999] * 99, [f"<b>{n}" for n in range(99)])
    page = split._repr_html_()
    assert page.count("<") == 2 and "&lt;script&gt;" in page and "79 more" in page
    assert "\x1b" not in page and len(page.encode()) < 2000
