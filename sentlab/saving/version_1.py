"""Bringing the files of format version 1 up to date."""

from collections.abc import Mapping
from types import CodeType
from typing import Any

from torch import Tensor

from sentlab.models import ChildSumTreeLSTM, TreeLSTM
from sentlab.saving import container


def added_tensors(model: type) -> list[str]:
    """What version 1 did not store, and its predictions did not depend on."""
    return ["model.W_f.weight"] if issubclass(model, ChildSumTreeLSTM) else []


def check_class(path: Any, name: str, model: type) -> None:
    """Version 1 kept no outputs, so the name is all that is known of the reader's own class."""
    if model.__name__ != name:
        raise ValueError(f"{path} was trained with the class {name}, not {model.__name__}")
    if issubclass(model, TreeLSTM) and model.branch is not TreeLSTM.branch:
        raise ValueError(
            f"{path} comes from sentlab 0.1, which trained TreeLSTM's `branch` in place of yours. "
            f"To open it, remove `branch` from {name}; to use yours, train again"
        )


def checkpoint(
    stored: dict[str, Any],
    tensors: Mapping[str, Tensor],
    model: type,
    wanted: Mapping[str, Tensor],
) -> dict[str, Tensor]:
    """Update `stored` in place, and name the tensors, which version 1 numbered."""
    run, added = stored["run"], added_tensors(model)
    if "model code" in run and container.to_json(_code(model)) != container.to_json(
        run["model code"][1]
    ):
        run["model"] = None
    run["layers"] |= {name: list(wanted[f"current/{name}"].shape) for name in added}
    stored["behaviour"] = []
    old = [name for name in wanted if name.split("/")[1] not in added]
    if len(old) != len(tensors):
        return {}
    return dict(wanted) | {name: tensors[str(place)] for place, name in enumerate(old)}


def _code(thing: Any) -> Any:
    """The bytecode of a class's methods, by which version 1 recognised it."""
    if isinstance(thing, type):
        return [_code(one.__code__) for one in vars(thing).values() if hasattr(one, "__code__")]
    if isinstance(thing, CodeType):
        return [thing.co_code.hex(), thing.co_names, list(map(_code, thing.co_consts))]
    return sorted(map(repr, thing)) if isinstance(thing, frozenset) else repr(thing)
