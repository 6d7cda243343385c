"""A report's scores and their 95% intervals. `answers` has a column for each model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sentlab.evaluation.statistics import accuracy_interval, resampled

Tables = tuple[pd.DataFrame, pd.DataFrame]


def classification(truth: np.ndarray, answers: pd.DataFrame) -> Tables:
    """Accuracy and macro-F1, from class numbers."""

    def measure(answer: np.ndarray, rows: np.ndarray) -> list[Any]:
        true, given, size = truth[rows], answer[rows], truth.max() + 1
        actual, chosen, right = (
            np.bincount(one, minlength=size)[:size] for one in (true, given, true[true == given])
        )
        held = actual > 0  # every model averages over the same classes, those of the test set
        return [np.mean(true == given), np.mean(2 * right[held] / (actual + chosen)[held])]

    scores, intervals = _tables(["accuracy", "macro-F1"], measure, answers)
    # Wilson's interval, unlike the bootstrap's, is sound on a handful of rows.
    wilson = [accuracy_interval(one, len(truth))[1:] for one in scores.accuracy]
    intervals.loc[:, "accuracy"] = np.array(wilson)
    return scores, intervals


def regression(truth: np.ndarray, answers: pd.DataFrame) -> Tables:
    """Mean absolute error, root mean squared error and two correlations."""
    from scipy.stats import rankdata

    def measure(answer: np.ndarray, rows: np.ndarray) -> list[float]:
        pair = np.array([truth[rows], answer[rows]])
        errors = pair[1] - pair[0]
        sizes = [np.abs(errors).mean(), np.sqrt(np.square(errors).mean())]
        if not np.ptp(pair, axis=1).all():  # a constant has no correlation
            return [*sizes, np.nan, np.nan]
        return [*sizes, np.corrcoef(pair)[0, 1], np.corrcoef(rankdata(pair, axis=1))[0, 1]]

    scores, intervals = _tables(["MAE", "RMSE", "Pearson", "Spearman"], measure, answers)
    for table in (scores, intervals):  # folds have different means, which correlate by accident
        table.loc["mean", ["Pearson", "Spearman"]] = np.nan
    return scores, intervals


def by_class(truth: np.ndarray, predicted: np.ndarray, classes: np.ndarray) -> Tables:
    """Each class's precision, recall, F1 and rows, and the confusion matrix."""
    from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

    every, labels = np.arange(len(classes)), pd.Index(classes)
    found = precision_recall_fscore_support(truth, predicted, labels=every, zero_division=0)
    table = pd.DataFrame(np.transpose(found), labels, ["precision", "recall", "F1", "rows"])
    counts = confusion_matrix(truth, predicted, labels=every)
    confusion = pd.DataFrame(counts, labels.rename("true"), labels.rename("predicted"))
    return table.astype({"rows": int}), confusion


def _tables(
    names: Sequence[str], measure: Callable[..., list[float]], answers: pd.DataFrame
) -> Tables:
    measures = [partial(measure, answers[model].to_numpy()) for model in answers]
    scores = [one(np.arange(len(answers))) for one in measures]
    ends = [resampled(one, len(answers)).T.ravel() for one in measures]
    columns = pd.MultiIndex.from_product([names, ["low", "high"]])
    return pd.DataFrame(scores, answers.columns, names), pd.DataFrame(
        ends, answers.columns, columns
    )
