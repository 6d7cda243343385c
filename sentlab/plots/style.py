"""How the book's figures look."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager

from sentlab.plots.colours import INK, PALETTE

WIDTH = 7.5  # inches: the site's column of text
# Matplotlib's own font has no Chinese, Japanese, Korean or Indic letters; these systems' fonts do.
OTHER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Segoe UI Emoji",
    "Arial Unicode MS",
)


@cache
def settings() -> dict[Any, Any]:
    installed = set(fontManager.get_font_names())
    return {
        "axes.axisbelow": True,
        "axes.edgecolor": "#888888",
        "axes.labelcolor": INK,
        "axes.prop_cycle": matplotlib.rcsetup.cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlepad": 10,
        "axes.titlesize": 11,
        "axes.titleweight": "bold",
        "figure.constrained_layout.use": True,
        "figure.facecolor": "white",
        "figure.figsize": (WIDTH, 4),
        "figure.titlesize": 12,
        "figure.titleweight": "bold",
        "font.family": ["DejaVu Sans", *(name for name in OTHER_SCRIPTS if name in installed)],
        "font.size": 10,
        "grid.color": "#E6E6E6",
        "legend.frameon": False,
        "lines.linewidth": 2,
        "text.color": INK,
        "xtick.color": "#555555",
        "ytick.color": "#555555",
    }


def use_style() -> None:
    """Give every later matplotlib figure the book's look."""
    matplotlib.rcParams.update(settings())


def prepare(ax: Axes | None, title: str | None, width: float = WIDTH, height: float = 4) -> Axes:
    """The given axes or new ones, titled.

    Here and in `add_legend`, parse_math=False keeps a text such as "$5 or $6" as it was typed.
    """
    if ax is None:
        with matplotlib.rc_context(settings()):
            _, ax = plt.subplots(figsize=(width, height))
    if title:
        ax.set_title(title, parse_math=False)
    return ax


def percent(share: float, _: object) -> str:
    """A tick formatter that writes 0.45 as 45%, with decimals only where they are needed."""
    return f"{round(100 * share, 6):g}%"


def add_legend(ax: Axes, handles: Sequence[Artist], names: Sequence[Any], **options: Any) -> None:
    legend = ax.legend(handles, [str(name) for name in names], frameon=False, **options)
    for text in legend.get_texts():
        text.set_parse_math(False)
