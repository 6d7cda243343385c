"""A classifier's settings: filling in the model's defaults, and checking what a user chose."""

import math
from collections.abc import Mapping
from copy import deepcopy
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

import numpy as np
from torch import nn

from sentlab.evaluation.selection import CRITERIA
from sentlab.models import HEADS, MODELS, Head, ValueHead
from sentlab.training.optimiser import RULES

# A default that is a pair gives its values for these numbers of examples, and slides between them.
FEW, MANY = 1_000, 8_000
CLASSES = 5  # with more classes than this, it takes proportionally more examples to count as many
FEWEST_STEPS = 300  # ten epochs of a small table are too few updates to learn from

# What a model's class may set in `training_defaults`: those that `Classifier` leaves as None.
_OPEN = (
    *("batch_size", "epochs", "learning_rate", "embedding_learning_rate", "schedule", "max_norm"),
    *("word_dropout", "embedding_dropout", "random_range", "freeze", "average", "decoupled_decay"),
)
_FOR_ADAM = ("learning_rate", "embedding_learning_rate", "decoupled_decay")
_CHOICES: dict[str, Any] = {
    "optimiser": RULES,
    "supervise": ("root", "subtrees", "phrases"),
    "select": (None, *CRITERIA),
    "freeze": (None, True, False),
}
_COUNTS = ("epochs", "steps", "batch_size", "evaluate_every", "patience", "subtrees", "dim")
_POSITIVE = ("learning_rate", "embedding_learning_rate", "max_norm", "random_range")


class Settings(SimpleNamespace):
    """`Classifier`'s parameters, with the defaults filled in and classes in place of names."""

    @property
    def structure(self) -> str:
        return getattr(self.model, "structure", "sequence")

    def described(self) -> dict[str, Any]:
        """The settings that decide a run's result, as plain data. Vectors are described apart."""
        left_out = ("vectors", "tokeniser", "checkpoint", "device", "progress")
        heads = {head: name for name, head in HEADS.items()}
        names = {"model": self.model.__name__, "head": heads.get(self.head, self.head.__name__)}
        if isinstance(self.class_weight, Mapping):  # JSON cannot sort keys of several types
            names["class_weight"] = sorted(self.class_weight.items(), key=str)
        return {name: value for name, value in vars(self).items() if name not in left_out} | names


def snapshot(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters, safe from later changes to the user's own dicts."""
    return {k: deepcopy(v) if isinstance(v, dict) else v for k, v in parameters.items()}


def resolve(
    parameters: Mapping[str, Any],
    examples: int = MANY,
    classes: int = 0,
    own: Mapping[str, Any] | None = None,
) -> Settings:
    """The one place where a setting that was left as None gets its value.

    Some depend on the numbers of `examples` and `classes`. `own` replaces the model's defaults.
    """
    chosen: Any = {k: v.item() if isinstance(v, np.generic) else v for k, v in parameters.items()}
    regression = "supervise" not in chosen  # a Regressor lacks the settings that concern classes
    chosen |= {"supervise": "root", "subtrees": 1, "class_weight": None, "select": None} | chosen
    _check(chosen)
    model = _find_class("model", chosen["model"], MODELS, nn.Module)
    head = _find_class("head", chosen["head"], HEADS, Head)
    if issubclass(head, ValueHead) != regression:
        raise ValueError("a Regressor takes a ValueHead, and a Classifier takes any other head")
    options, pretrained = dict(chosen["options"] or {}), chosen["vectors"] is not None
    if options.get("multichannel") and chosen["freeze"]:
        raise ValueError("a multichannel CNN tunes one of its channels: leave out freeze=True")

    own = dict(own or _model_defaults(model, chosen, examples, classes))
    options = own.pop("options", {}) | options
    epochs, fewest_steps = own.pop("epochs", 10), own.pop("fewest_steps", FEWEST_STEPS)
    defaults = {"batch_size": 25, "word_dropout": 0.0, "average": 1.0}
    defaults["learning_rate"] = RULES[chosen["optimiser"]][2]
    fixed = pretrained and not options.get("multichannel") and "pretrained"  # only those rows
    chosen = {
        k: (defaults | {"freeze": fixed} | own).get(k) if v is None else v
        for k, v in chosen.items()
    }
    _check(chosen | {"freeze": bool(chosen["freeze"])})
    chosen["embedding_learning_rate"] = chosen["embedding_learning_rate"] or chosen["learning_rate"]
    if not (chosen["epochs"] or chosen["steps"]):
        steps_per_epoch = math.ceil(examples / chosen["batch_size"])
        chosen["epochs"] = max(epochs, math.ceil(fewest_steps / steps_per_epoch))
    return Settings(**chosen | {"model": model, "head": head, "options": options})


def _model_defaults(
    model: type, chosen: Mapping[str, Any], examples: int, classes: int
) -> dict[str, Any]:
    own = _inherited(model, "training_defaults")
    if (
        chosen["vectors"] is not None
        and chosen["freeze"] is False
        and chosen["optimiser"] == "adam"
    ):
        own |= _inherited(model, "tuning_defaults")
    if chosen["optimiser"] != "adam":
        own = {name: value for name, value in own.items() if name not in _FOR_ADAM}

    def between(x: float, ends: tuple, values: tuple) -> float:
        return math.exp(np.interp(math.log(x), np.log(ends), np.log(values)))

    size = examples * CLASSES / max(CLASSES, classes)
    pairs = {name: value for name, value in own.items() if isinstance(value, tuple)}
    own |= {name: between(size, (FEW, MANY), pair) for name, pair in pairs.items()}
    if chosen["batch_size"] and pairs.keys() >= {"batch_size", "learning_rate"}:
        own["learning_rate"] = between(
            chosen["batch_size"], pairs["batch_size"], pairs["learning_rate"]
        )
    if "epochs" in own.keys() - pairs.keys():  # one number is meant exactly
        own["fewest_steps"] = 0
    for name in pairs:
        own[name] = round(own[name]) if name in _COUNTS else float(f"{own[name]:.2g}")
    return own


def _inherited(model: type, attribute: str) -> dict[str, Any]:
    """A subclass's dict adds to its parents', so that changing one default keeps the others."""
    merged = {
        k: v for kind in model.__mro__[::-1] for k, v in vars(kind).get(attribute, {}).items()
    }
    if others := set(merged) - set(_OPEN):
        raise ValueError(
            f"{model.__name__}.{attribute} can set {', '.join(_OPEN)}. Pass {min(others)} to "
            "Classifier instead"
        )
    return merged


def _find_class(role: str, given: Any, named: Mapping[str, type], base: type) -> type:
    if isinstance(given, nn.Module):
        raise TypeError(
            f"pass the class {type(given).__name__}, not an instance of it: fit makes a new one"
        )
    if isinstance(given, type) and issubclass(given, base):
        return given
    if not isinstance(given, str) or given not in named:
        raise ValueError(
            f"{role} must be a {base.__name__} class or one of {list(named)}, not {given!r}"
        )
    return named[given]


def _check(chosen: Mapping[str, Any]) -> None:
    def require(name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise ValueError(f"{name} must be {wanted}, not {chosen[name]!r}")

    def within(value: Any, least: float, below: float = math.inf, kind: Any = Real) -> bool:
        return isinstance(value, kind) and least <= value < below

    for name, choices in _CHOICES.items():
        require(name, chosen[name] in list(choices), f"one of {list(choices)}")
    for name in _COUNTS:
        unset = chosen[name] is None and name not in ("subtrees", "dim")
        require(name, unset or within(chosen[name], 1, kind=Integral), "a whole number from 1")
    for name in _POSITIVE:
        require(name, chosen[name] is None or within(chosen[name], 1e-30), "a positive number")
    for name in ("weight_decay", "decoupled_decay", "l2", "average"):
        require(name, within(chosen[name] or 0, 0), "0 or more")
    require("holdout", within(chosen["holdout"], 0, 1), "at least 0 and under 1")
    for name in ("word_dropout", "embedding_dropout"):
        require(name, within(chosen[name] or 0, 0, 1), "at least 0 and under 1")
    require("tokeniser", callable(chosen["tokeniser"] or str), "a function from a text to tokens")
    weights = chosen["class_weight"]
    require(
        "class_weight",
        all(within(weight, 0) for weight in weights.values())
        if isinstance(weights, Mapping)
        else weights in (None, "balanced"),
        "'balanced' or a dict from labels to weights",
    )
    require("select", chosen["select"] != "last" or not chosen["patience"], "a score for patience")
    require("seed", within(chosen["seed"], 0, 2**63, Integral), "a whole number from 0")
    require("options", isinstance(chosen["options"] or {}, Mapping), "a dict")
    sizes = [(chosen["options"] or {}).get(name, 1) for name in ("hidden", "filters", "widths")]
    if isinstance(chosen["model"], str):
        whole = all(within(size, 1, kind=Integral) for size in np.hstack(sizes))
        require("options", whole, "whole numbers from 1 for hidden, filters and widths")
    require("steps", None in (chosen["steps"], chosen["epochs"]), "left out when epochs is given")
    schedule = chosen["schedule"]
    require(
        "schedule",
        all(within(number, 0) for pair in schedule.items() for number in pair)
        if isinstance(schedule, Mapping)
        else schedule in (None, "constant", "linear", "cosine", "warm-up"),
        "'constant', 'linear', 'cosine', 'warm-up' or factors by epochs done, as in {8: 0.5}",
    )
