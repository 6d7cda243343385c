"""Scores with their uncertainty."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from sentlab.plots.colours import GREY, INK, PALETTE, colour, colours
from sentlab.plots.style import add_legend, percent, prepare

if TYPE_CHECKING:
    from sentlab.evaluation.report import Report
    from sentlab.experiments.study import Study

MARKERS = ("x", "+", "1")


def scores(
    results: Mapping[str, ArrayLike],
    *,
    label: str = "Accuracy",
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One row per model: a dot per seed or fold, a tick at the mean, and a band of one SD.

    Scores are fractions, as `Classifier.score` returns them.
    """
    rows = [np.ravel(np.asarray(values, dtype=float)) for values in results.values()]
    if not rows or not all(len(row) and ((row >= 0) & (row <= 1)).all() for row in rows):
        raise ValueError("each name needs at least one score, as a fraction from 0 to 1")

    ax = prepare(ax, title, height=1.1 + 0.42 * len(rows))
    for place, (row, shade) in enumerate(zip(rows, colours(results), strict=True)):
        mean, summary = row.mean(), f"{100 * row.mean():.1f}"
        if len(row) > 1:
            spread = row.std(ddof=1)
            summary += f" ± {100 * spread:.1f}"
            band = [mean - spread, mean + spread]
            ax.fill_between(band, place - 0.28, place + 0.28, color=shade, alpha=0.2, lw=0)
            ax.vlines(mean, place - 0.28, place + 0.28, color=INK, lw=1.5, zorder=4)
        # Dots are spread vertically, so that equal scores don't hide one another.
        offsets = np.linspace(-0.24, 0.24, len(row) + 2)[1:-1]
        ax.scatter(row, place + offsets, s=45, color=shade, edgecolor="white", lw=0.6, zorder=3)
        ax.text(1.02, place, summary, transform=ax.get_yaxis_transform(), va="center")

    key = " (dots: runs; tick and band: mean ± SD)" if max(map(len, rows)) > 1 else ""
    _label_rows(ax, list(results), label + key)
    ax.spines["left"].set_visible(False)
    ax.xaxis.set_major_formatter(percent)
    return ax


def intervals(
    estimates: Mapping[str, Sequence[float]],
    published: Mapping[str, Mapping[str, float]] | None = None,
    *,
    label: str = "Test accuracy (%), with a 95% interval",
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A row for each name: a dot at its mean, and a bar from its low to its high.

    Each estimate starts (mean, low, high). `published` holds each source's figures for some of the
    names, which are drawn as crosses. All are fractions, and are shown multiplied by 100.
    """
    if not estimates:
        raise ValueError("intervals needs at least one estimate")
    names = list(estimates)
    ax = prepare(ax, title, height=1.2 + 0.33 * len(names))
    for place, name in enumerate(names):
        mean, low, high = 100 * np.asarray(estimates[name], dtype=float)[:3]
        ax.hlines(place, low, high, color=colour(name), lw=5, alpha=0.4)
        ax.plot(mean, place, "o", color=colour(name), ms=6)
        ax.text(1.02, place, f"{mean:.1f}", transform=ax.get_yaxis_transform(), va="center")
    for (source, figures), marker in zip((published or {}).items(), cycle(MARKERS)):
        values = [100 * figures.get(name, np.nan) for name in names]
        ax.plot(values, range(len(names)), marker, color=INK, ms=7, mew=1.5, label=source)
    _label_rows(ax, names, label)
    return ax


def by_length(
    study: "Study",
    models: Sequence[str] | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each model's score on short and long texts, with 95% intervals. By default, every model."""
    names = [models] if isinstance(models, str) else list(models or study.predictions)
    tables, lines = [study.by_length(name) for name in names], []
    ax, places = prepare(ax, title), np.arange(len(tables[0]))
    shifts = np.linspace(-0.25, 0.25, len(names) + 2)[1:-1]  # so that bars don't hide one another
    for table, shade, shift, marker in zip(tables, colours(names), shifts, cycle("osD^v")):
        ax.vlines(places + shift, table.low, table.high, color=shade, lw=3, alpha=0.35)
        lines += ax.plot(places + shift, table["mean"], marker=marker, color=shade, ms=4, lw=1.5)
    ax.set_xticks(places, tables[0].index)
    score = study.metric.replace("_", " ").capitalize()
    ax.set(xlabel="Tokens in the text", ylabel=f"{score}, with a 95% interval")
    if study.metric == "accuracy":
        ax.yaxis.set_major_formatter(percent)
    if len(names) > 1:
        add_legend(ax, lines, names, loc="upper left", bbox_to_anchor=(1, 1))
    ax.grid(axis="y")
    return ax


def reliability(
    report: "Report", *, bins: int = 10, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Accuracy against confidence, with 95% intervals. Under the diagonal is overconfident."""
    table = report.calibration(bins)
    ax = prepare(ax, title, width=5.5, height=5)
    ax.plot([0, 1], [0, 1], ls="--", lw=1, color=GREY, label="Perfect calibration")
    ax.vlines(table.confidence, table.low, table.high, color=PALETTE[0], lw=4, alpha=0.35)
    ax.plot(table.confidence, table.accuracy, "o-", color=PALETTE[0], label="The model")
    for row in table.itertuples():
        ax.annotate(f"{row.rows:,}", (row.confidence, 1.02), ha="center", size=8)
    ax.set(xlabel="Confidence (top: rows in each bin)", ylabel="Accuracy, with a 95% interval")
    ax.set(xlim=(0, 1.04), ylim=(0, 1.07))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(percent)
    ax.legend(loc="lower right", frameon=False)
    return ax


def _label_rows(ax: Axes, names: Sequence[str], label: str) -> None:
    ax.set_yticks(range(len(names)), list(map(str, names)), parse_math=False, color=INK)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(label, parse_math=False)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.grid(axis="x")
