import numpy as np
import pandas as pd
import pytest

import sentlab as sl


def history(*accuracies):
    return pd.DataFrame({"epoch": range(1, len(accuracies) + 1), "dev_accuracy": accuracies})


def test_a_curve_is_the_mean_of_its_seeds_and_the_band_their_range():
    ax = sl.plots.learning_curves({"LSTM": [history(0.2, 0.4), history(0.4, 0.8)]})
    [line] = ax.lines
    np.testing.assert_allclose(line.get_xydata(), [[1, 0.3], [2, 0.6]])
    assert line.get_color() == sl.plots.colour("lstm")
    corners = {tuple(point) for point in ax.collections[0].get_paths()[0].vertices}
    assert corners == {(1, 0.2), (1, 0.4), (2, 0.4), (2, 0.8)}


def test_two_curves_of_one_model_differ_in_their_dashes():
    ax = sl.plots.learning_curves({"LSTM": history(0.2), "LSTM (shuffled)": history(0.1)})
    assert [line.get_linestyle() for line in ax.lines] == ["-", "--"]


def test_a_history_without_dev_data_says_what_is_missing():
    with pytest.raises(ValueError, match="'bow' has no 'dev_accuracy'.*dev="):
        sl.plots.learning_curves({"bow": pd.DataFrame({"epoch": [1], "train_loss": [1.0]})})


def test_confusion_is_shaded_by_row_and_survives_an_empty_class():
    ax = sl.plots.confusion(pd.DataFrame([[1500, 500], [0, 0]], ["a", "b"], ["a", "b"]))
    np.testing.assert_array_equal(ax.collections[0].get_array(), [[0.75, 0.25], [0, 0]])
    counts = {text.get_position(): text.get_text() for text in ax.texts}
    assert counts == {(0.5, 0.5): "1,500", (1.5, 0.5): "500", (0.5, 1.5): "0", (1.5, 1.5): "0"}
