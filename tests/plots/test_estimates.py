import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import PathCollection

import sentlab as sl


def test_scores_show_every_run_with_the_mean_and_sample_deviation():
    ax = sl.plots.scores({"cnn": [0.4, 0.5, 0.6], "majority": 0.25})
    dots = [one.get_offsets()[:, 0] for one in ax.collections if isinstance(one, PathCollection)]
    assert [row.tolist() for row in dots] == [[0.4, 0.5, 0.6], [0.25]]
    assert [text.get_text() for text in ax.texts] == ["50.0 ± 10.0", "25.0"]


@pytest.mark.parametrize("results", [{}, {"cnn": []}, {"cnn": [48.5]}, {"cnn": [np.nan]}])
def test_scores_must_be_fractions(results):
    with pytest.raises(ValueError, match="fraction"):
        sl.plots.scores(results)


def test_each_row_has_its_mean_its_interval_and_its_published_figure():
    ax = sl.plots.intervals(
        {"lstm": (0.45, 0.43, 0.47), "$5 or $6": (0.3, 0.2, 0.4, 0.01)}, {"Kim": {"lstm": 0.5}}
    )
    bars = [bar.get_segments()[0] for bar in ax.collections]
    assert np.allclose(bars, [[[43, 0], [47, 0]], [[20, 1], [40, 1]]])
    first, second, crosses = ax.lines
    assert [*first.get_xdata(), *second.get_xdata()] == pytest.approx([45, 30])
    assert crosses.get_label() == "Kim"
    assert crosses.get_xdata() == pytest.approx([50, np.nan], nan_ok=True)
    assert not any(name.get_parse_math() for name in ax.get_yticklabels())
    plt.close(ax.figure)


def test_nothing_to_draw_is_an_error():
    with pytest.raises(ValueError, match="at least one"):
        sl.plots.intervals({})
