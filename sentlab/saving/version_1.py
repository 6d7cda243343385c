"""Bringing the files of format version 1 up to date."""

from types import CodeType
from typing import Any

import torch

from sentlab.models import CNN, MODELS, ChildSumTreeLSTM, Head, RegressionHead, TreeLSTM
from sentlab.saving import container


def added_tensors(model: type) -> list[str]:
    """What version 1 did not store."""
    return ["head.positions", *(["model.W_f.weight"] * issubclass(model, ChildSumTreeLSTM))]


def space_evenly(head: Head) -> None:
    """Version 1's regression head used only the labels' order."""
    if isinstance(head, RegressionHead):
        head.positions.copy_(torch.arange(head.classes))


def defaults(parameters: dict[str, Any]) -> dict[str, Any]:
    """What version 1 chose for the parameters that were left open."""
    model, adam = (
        MODELS.get(parameters["model"], parameters["model"]),
        parameters["optimiser"] == "adam",
    )
    pretrained, options = parameters["vectors"] is not None, parameters["options"] or {}
    defaults = {"freeze": pretrained and not options.get("multichannel"), "select": "accuracy"}
    if model is CNN:
        defaults |= {"batch_size": 50, "word_dropout": 0.1}
    if adam and model in (TreeLSTM, ChildSumTreeLSTM):
        defaults["learning_rate"] = 0.003
    if adam and pretrained and parameters["freeze"] is False and issubclass(model, TreeLSTM):
        defaults |= {"embedding_learning_rate": 0.0005, "embedding_dropout": 0.25}
    return defaults | {"options": _options(model)}


def _options(model: Any) -> dict[str, Any]:
    return {"dropout": 0.5} if model.__init__ is TreeLSTM.__init__ else {}


def check_class(path: Any, name: str, model: type) -> None:
    """Version 1 kept no outputs, so the name is all that is known of the reader's own class."""
    if model.__name__ != name:
        raise ValueError(f"{path} was trained with the class {name}, not {model.__name__}")
    if issubclass(model, TreeLSTM) and model.branch is not TreeLSTM.branch:
        raise ValueError(
            f"{path} comes from sentlab 0.1, which trained TreeLSTM's `branch` in place of yours. "
            f"To open it, remove `branch` from {name}; to use yours, train again"
        )


def checkpoint(stored: dict[str, Any], run: dict[str, Any], trainer: Any) -> dict[str, str]:
    """Update `stored` in place, and give each tensor's key: version 1 numbered them."""
    old, model = stored["run"], trainer.settings.model
    added = added_tensors(model)
    if "model code" in old and container.to_json(_code(model)) != container.to_json(
        old["model code"][1]
    ):
        old["model"] = None
    old["layers"] |= {name: shape for name, shape in run["layers"].items() if name in added}
    old |= {name: value for name, value in run.items() if not value and not old.get(name)}  # off
    if not (old["epochs"] or old["steps"]):
        per_epoch = -(-len(trainer.train) // old["batch_size"])
        old["epochs"] = max(10, -(-300 // per_epoch))
    old["options"] = _options(model) | old["options"]
    old["select"], stored["behaviour"] = "accuracy", []
    kept = [name for name in trainer.tensors() if name.split("/")[1] not in added]
    return {name: str(place) for place, name in enumerate(kept)}


def _code(thing: Any) -> Any:
    """The bytecode of a class's methods, by which version 1 recognised it."""
    if isinstance(thing, type):
        return [_code(one.__code__) for one in vars(thing).values() if hasattr(one, "__code__")]
    if isinstance(thing, CodeType):
        return [thing.co_code.hex(), thing.co_names, list(map(_code, thing.co_consts))]
    return sorted(map(repr, thing)) if isinstance(thing, frozenset) else repr(thing)
