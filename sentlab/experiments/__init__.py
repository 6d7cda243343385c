"""The evidence: the book's studies and your own, their results, and statistics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sentlab.evaluation.statistics import accuracy_interval, bootstrap, compare, holm
from sentlab.experiments.papers import published
from sentlab.experiments.sentences import sst_sentences
from sentlab.experiments.study import Study, load_study
from sentlab.experiments.tables import curves, predictions, results, summarise

if TYPE_CHECKING:
    from sentlab.experiments.own import run
    from sentlab.experiments.protocols import splits
    from sentlab.experiments.recipes import RECIPES, recipe
    from sentlab.experiments.runner import reproduce
    from sentlab.experiments.studies import STUDIES

__all__ = [
    "RECIPES",
    "STUDIES",
    "Study",
    "accuracy_interval",
    "bootstrap",
    "compare",
    "curves",
    "holm",
    "load_study",
    "predictions",
    "published",
    "recipe",
    "reproduce",
    "results",
    "run",
    "splits",
    "sst_sentences",
    "summarise",
]

# Reading results needs no torch, so what trains is loaded on first use.
_TRAINING = {
    "RECIPES": "recipes",
    "recipe": "recipes",
    "STUDIES": "studies",
    "reproduce": "runner",
    "run": "own",
    "splits": "protocols",
}


def __getattr__(name: str) -> Any:
    if name not in _TRAINING:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_TRAINING[name]}"), name)


def __dir__() -> list[str]:
    return __all__
