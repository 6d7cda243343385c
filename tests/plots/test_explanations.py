import re

import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.colors import to_rgb

import sentlab as sl


def shades(effects):
    view = str(sl.plots.highlight(pd.DataFrame({"word": "w", "effect": effects})))
    return [to_rgb(colour) for colour in re.findall(r"background-color:(#\w+)[^>]*>w<", view)]


def test_the_shade_follows_the_sign_and_size_of_the_effect():
    strong, weak, none, against = shades([0.2, 0.05, 0.0, -0.2])
    assert none == (1, 1, 1)
    assert sum(strong) < sum(weak) < sum(none)
    assert strong[2] > strong[0] and against[0] > against[2]


def test_an_empty_text_has_no_words():
    assert shades([]) == []


@pytest.mark.parametrize(
    ("table", "message"),
    [({"word": ["a"]}, "lacks.*effect"), ({"word": ["a"], "effect": [float("nan")]}, "finite")],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        sl.plots.highlight(pd.DataFrame(table))


def test_views_are_not_strings_which_colab_would_show_as_text():
    shaded = sl.plots.highlight(pd.DataFrame({"word": ["a"], "effect": [1.0]}))
    for view in shaded, sl.plots.word_map(["a"], [[0, 0]], title="Words"):
        shown, _ = DisplayFormatter().format(view)
        assert not isinstance(view, str)
        assert shown["text/html"] == str(view) and str(view).startswith("<div")
        assert "<" not in shown["text/plain"]
