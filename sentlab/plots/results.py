"""How a model learned, and which classes it confuses."""

from collections import Counter
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sentlab.plots.colours import colours
from sentlab.plots.style import WIDTH, add_legend, percent, prepare

AXIS_NAMES = {
    "step": "Training step",
    "seconds": "Training time (seconds)",
    "train_loss": "Training loss",
}
DASHES = ("-", "--", ":", "-.")
MOST_NUMBERED_CLASSES = 25  # in a larger confusion matrix, the counts would not fit their cells


def learning_curves(
    histories: Mapping[str, pd.DataFrame | Sequence[pd.DataFrame]],
    *,
    y: str = "dev_accuracy",
    x: str = "epoch",
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot column `y` of each model's `history_` against column `x`.

    Given a list of histories, one per seed, the line is their mean and the band their range.
    """
    runs = {
        name: [one] if isinstance(one, pd.DataFrame) else list(one)
        for name, one in histories.items()
    }
    if not runs or not all(runs.values()):
        raise ValueError("learning_curves needs at least one history for each name")
    for name, seeds in runs.items():
        if missing := {x, y}.difference(*(history.columns for history in seeds)):
            raise ValueError(
                f"the history of {name!r} has no {min(missing)!r}, only {list(seeds[0].columns)}; "
                "the dev columns come from fit(..., dev=...)"
            )

    ax = prepare(ax, title)
    lines, used = [], Counter[str]()
    for seeds, colour in zip(runs.values(), colours(runs), strict=True):
        # Seeds are matched row by row, since their times in seconds differ.
        rows = pd.concat([history.reset_index(drop=True) for history in seeds]).groupby(level=0)
        across, dashes = rows[x].mean(), DASHES[used[colour] % len(DASHES)]
        used[colour] += 1
        marker = "o" if len(across) <= 30 else ""
        lines += ax.plot(across, rows[y].mean(), color=colour, ls=dashes, marker=marker, ms=4)
        if len(seeds) > 1:
            ax.fill_between(across, rows[y].min(), rows[y].max(), color=colour, alpha=0.2, lw=0)

    ax.set_xlabel(_axis_name(x), parse_math=False)
    ax.set_ylabel(_axis_name(y), parse_math=False)
    if x in ("epoch", "step"):
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if y.endswith("accuracy"):
        ax.yaxis.set_major_formatter(percent)
    ax.grid(axis="y")
    add_legend(ax, lines, list(runs), handlelength=3.5)  # long enough to show dashes
    return ax


def _axis_name(column: str) -> str:
    return AXIS_NAMES.get(column, column.replace("_", " ").capitalize())


def confusion(
    counts: pd.DataFrame,
    *,
    most: int | None = MOST_NUMBERED_CLASSES,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a table of counts whose rows are true classes and whose columns are predicted ones.

    A cell's shade is its share of its row, so that a rare class is as visible as a common one.
    Of more than `most` classes, those in the most confused pairs are drawn. None draws them all.
    """
    import seaborn as sns  # slow to import

    if counts.empty:
        raise ValueError("the confusion matrix is empty")
    names, total = counts.attrs.get("names", {}), len(counts)
    values = pd.DataFrame(counts.to_numpy(dtype=float))  # seaborn would parse "$" in the names
    shares = values.div(values.sum(axis=1), axis=0).fillna(0)
    if most and total > most and counts.index.equals(counts.columns):
        wrong = values.to_numpy() * ~np.eye(total, dtype=bool)
        pairs = np.divmod(np.argsort(-wrong, axis=None, kind="stable")[: most**2], total)
        kept = pd.unique(np.transpose(pairs).ravel())[:most]  # a pair's classes lie side by side
        counts, shares = counts.iloc[kept, kept], shares.iloc[kept, kept]
        values = pd.DataFrame(counts.to_numpy(dtype=float))
    across, down = ([str(names.get(one, one)) for one in axis] for axis in counts.axes[::-1])
    side = min(
        2.2 + 0.45 * len(counts), 1.2 * WIDTH if len(counts) <= MOST_NUMBERED_CLASSES else 2 * WIDTH
    )
    ax = prepare(ax, title, width=side + 1.6, height=side)
    texts = values.map(lambda count: f"{count:,.0f}" if count.is_integer() else f"{count:.2f}")
    if len(counts) > 10:  # zeros would crowd out the rest
        texts = texts.replace("0", "")
    annot = texts if max(counts.shape) <= MOST_NUMBERED_CLASSES else None
    bar = {"format": FuncFormatter(percent), "label": "Share of the true class"}
    numbers = {"annot": annot, "fmt": "", "annot_kws": {"size": 9}}
    sns.heatmap(shares, vmin=0, vmax=1, cmap="Blues", cbar_kws=bar, ax=ax, **numbers)

    ax.set_xticks(values.columns + 0.5, across, rotation=0, parse_math=False)
    ax.set_yticks(values.index + 0.5, down, rotation=0, parse_math=False)
    if max(map(len, across)) > 4:
        plt.setp(
            ax.get_xticklabels(),
            rotation=35 if len(across) <= 10 else 60,
            ha="right",
            rotation_mode="anchor",
        )
    part = f" (the {len(counts)} most confused of {total:,})" if len(counts) < total else ""
    ax.set(xlabel=f"Predicted class{part}", ylabel="True class", aspect="equal")
    ax.tick_params(length=0)
    ax.grid(False)
    return ax
