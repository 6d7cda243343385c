"""The scores on dev data by which training chooses the weights to keep."""

from typing import Any

import numpy as np

CRITERIA = ("accuracy", "balanced_accuracy", "macro_f1", "loss", "last")
FEWEST_DEV_ROWS = 30  # with fewer, the best score is mostly luck


def class_scores(predicted: np.ndarray, truth: np.ndarray, select: str) -> dict[str, float]:
    """Accuracy, and the criterion if it is another. A true class of -1 is always a mistake."""
    right, classes = predicted == truth, np.unique(truth)
    found, rows, said = (
        np.bincount(x + 1, minlength=classes[-1] + 2)[classes + 1]
        for x in (truth[right], truth, predicted)
    )
    others = {"balanced_accuracy": found / rows, "macro_f1": 2 * found / (rows + said)}
    scores = {"accuracy": right} | {name: x for name, x in others.items() if name == select}
    return {f"dev_{name}": float(x.mean()) for name, x in scores.items()}


def value_scores(predicted: np.ndarray, truth: np.ndarray, unit: float) -> dict[str, float]:
    """The mean absolute error, times `unit`, and Pearson's correlation."""
    varied = np.ptp(predicted) > 0 and np.ptp(truth) > 0
    correlation = float(np.corrcoef(predicted, truth)[0, 1]) if varied else 0.0
    return {
        "dev_mae": unit * float(np.abs(predicted - truth).mean()),
        "dev_correlation": correlation,
    }


def best_round(history: list[dict[str, Any]], select: str) -> int:
    """The round with the best dev score, then the lowest dev loss; without dev data, the last."""
    if not history or f"dev_{select}" not in history[0]:
        return len(history) - 1
    merits = [
        (0 if select == "loss" else row[f"dev_{select}"], -row["dev_loss"]) for row in history
    ]
    return merits.index(max(merits))
