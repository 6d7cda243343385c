"""The book's figures. Each drawing returns its axes, and `show` puts it on the page."""

from sentlab.plots.colours import colour
from sentlab.plots.display import show
from sentlab.plots.estimates import by_length, intervals, reliability, scores
from sentlab.plots.explanations import highlight
from sentlab.plots.results import confusion, learning_curves
from sentlab.plots.style import use_style
from sentlab.plots.trees import tree
from sentlab.plots.word_map import word_map

__all__ = [
    "by_length",
    "colour",
    "confusion",
    "highlight",
    "intervals",
    "learning_curves",
    "reliability",
    "scores",
    "show",
    "tree",
    "use_style",
    "word_map",
]
