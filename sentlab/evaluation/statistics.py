"""How sure we can be of an accuracy, and of a difference between two."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 2000
CONFIDENCE = 0.95
FEWEST_SENTENCES = 20  # with fewer, a bootstrap is far too sure: three wins give p = 0.001


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Difference(NamedTuple):
    """A difference of means, its 95% interval, and the two-sided p-value against zero."""

    mean: float
    low: float
    high: float
    p: float


def bootstrap(scores: ArrayLike, seed: int = 0) -> Estimate:
    """The mean of (seeds, sentences) scores, such as 1 for right and 0 for wrong.

    The interval allows for both kinds of luck: each resample draws the sentences afresh, and the
    seeds too (Sellam et al. 2022). A plain list of scores counts as one seed.
    """
    table = _table(scores)
    random = np.random.default_rng(seed)
    means = _redraw_seeds(_redraw_sentences(table, random), random)
    return Estimate(float(table.mean()), *_middle(means))


def compare(first: ArrayLike, second: ArrayLike, seed: int = 0) -> Difference:
    """How far one model's (seeds, sentences) scores exceed another's, on the same sentences.

    A resample gives both models the same sentences, so a hard draw hurts them alike. Their seeds
    are drawn separately: one model's seed 0 has nothing to do with the other's.
    """
    one, other = _table(first), _table(second)
    if one.shape[1] != other.shape[1]:
        raise ValueError(
            f"a paired test needs the same sentences, not {one.shape[1]:,} and {other.shape[1]:,}"
        )
    random = np.random.default_rng(seed)
    both = _redraw_sentences(np.vstack([one, other]), random)  # (resamples, seeds of both)
    gaps = _redraw_seeds(both[:, : len(one)], random) - _redraw_seeds(both[:, len(one) :], random)
    gaps = gaps.round(12)  # so that rounding error doesn't break a tie
    rarer_side = min((gaps <= 0).sum(), (gaps >= 0).sum())
    p = min(1.0, 2 * (rarer_side + 1) / (RESAMPLES + 1))
    return Difference(float(one.mean() - other.mean()), *_middle(gaps), float(p))


def holm(p_values: ArrayLike) -> np.ndarray:
    """P-values raised to allow for having made several tests (Holm 1979)."""
    p = np.asarray(p_values, dtype=float)
    if p.ndim != 1 or not _are_fractions(p):
        raise ValueError(f"p_values must be one list of numbers from 0 to 1, not {p_values!r:.60}")
    order = p.argsort()
    raised = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return raised.clip(max=1)[order.argsort()]


def accuracy_interval(accuracies: ArrayLike, test_rows: ArrayLike, folds: bool = False) -> Estimate:
    """An interval from each run's accuracy alone, for data sets whose predictions aren't stored.

    With `folds`, every run has test rows of its own, and this is Wilson's interval for all of them.
    Otherwise the runs are seeds on the same rows, and the variance of their mean is added.
    """
    values = np.asarray(accuracies, dtype=float).ravel()
    if not values.size or not _are_fractions(values):
        raise ValueError(f"accuracies must be fractions from 0 to 1, not {values.tolist()!r:.60}")
    rows = np.broadcast_to(np.asarray(test_rows, dtype=float), values.shape)
    mean, n, z = np.average(values, weights=rows), rows.sum() if folds else rows.mean(), 1.96
    seeds = 0 if folds or len(values) == 1 else values.var(ddof=1) / len(values)
    shrink = 1 + z**2 / n
    centre = (mean + z**2 / (2 * n)) / shrink
    reach = z * np.sqrt(mean * (1 - mean) / n + z**2 / (4 * n**2) + seeds) / shrink
    return Estimate(float(mean), float(max(0, centre - reach)), float(min(1, centre + reach)))


def resampled(measure: Callable[[np.ndarray], Sequence[float]], size: int) -> np.ndarray:
    """(2, scores): the 95% intervals of whatever `measure` computes from some row numbers."""
    random = np.random.default_rng(0)
    draws = [measure(random.integers(size, size=size)) for _ in range(RESAMPLES // 2)]
    ends = np.array([_middle(score) for score in np.transpose(draws)]).T
    return ends if size >= FEWEST_SENTENCES else np.full_like(ends, np.nan)


def _are_fractions(values: np.ndarray) -> bool:
    return bool(((values >= 0) & (values <= 1)).all())


def _table(scores: ArrayLike) -> np.ndarray:
    table = np.atleast_2d(np.asarray(scores, dtype=float))
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise ValueError("scores must be finite numbers, shaped (seeds, sentences), and not empty")
    if table.shape[1] < FEWEST_SENTENCES:
        raise ValueError(
            f"scores must be shaped (seeds, sentences), with at least {FEWEST_SENTENCES} "
            f"sentences, not {table.shape}. For a few runs' accuracies, use a t-test instead"
        )
    return table


def _redraw_sentences(table: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(resamples, seeds): each row's mean over the same redrawn columns."""
    size = table.shape[1]
    counts = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    return np.array([table @ times for times in counts]) / size


def _redraw_seeds(means: np.ndarray, random: np.random.Generator) -> np.ndarray:
    drawn = random.integers(means.shape[1], size=means.shape)
    return np.take_along_axis(means, drawn, axis=1).mean(axis=1)


def _middle(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)
