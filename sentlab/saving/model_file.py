"""What a saved classifier's file holds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import torch
from torch import Tensor

from sentlab.files import FilePath
from sentlab.models import HEADS, MODELS
from sentlab.saving import container, version_1
from sentlab.text import Tokeniser
from sentlab.vectors import Vectors

KIND = "sentlab model"
_NOT_SAVED = ("device", "progress", "checkpoint", "vectors")  # about the machine, or stored apart
_KEYED_BY_NUMBERS = ("schedule", "class_weight")  # stored as pairs, since JSON's keys are strings


@dataclass
class ModelFile:
    parameters: dict[str, Any]  # the estimator's
    weights: dict[str, Tensor]
    pretrained: Vectors | str | None  # for words outside the vocabulary: a table, or its name
    details: dict[str, Any]  # the vocabulary, classes, history and so on, as plain data
    may_lack: list[str] = field(default_factory=list)  # weights that are newer than the file


def write(path: FilePath, saved: ModelFile) -> None:
    parameters = {k: v for k, v in saved.parameters.items() if k not in _NOT_SAVED}
    names: dict[Any, str] = {kind: name for name, kind in (MODELS | HEADS).items()}
    for role in ("model", "head", "tokeniser"):
        given = parameters.get(role)
        if type(given) is Tokeniser:
            parameters[role] = asdict(given)
        elif isinstance(given, type) and given in names:
            parameters[role] = names[given]
        elif callable(given):  # the reader's own code, of which only the name is kept
            parameters[role] = {"own": getattr(given, "__name__", type(given).__name__)}
    for name in _KEYED_BY_NUMBERS:
        if isinstance(parameters.get(name), Mapping):
            parameters[name] = list(parameters[name].items())

    tensors = {f"network.{name}": x for name, x in saved.weights.items()}
    description = saved.details | {"parameters": parameters, "pretrained": saved.pretrained}
    if isinstance(saved.pretrained, Vectors):
        description["pretrained"] = saved.pretrained.words
        tensors["pretrained"] = torch.tensor(saved.pretrained.matrix)
    container.write(path, KIND, description, tensors)


def read(path: FilePath, estimator: type | None, **own_code: Any) -> ModelFile:
    """`own_code` has the model, head and tokeniser that the reader passed again, or None.

    The file must be one that this `estimator` class can open, unless that is None.
    """
    details, on_disk = container.read(path, KIND)
    kind, tensors = details.setdefault("estimator", "Classifier"), dict(on_disk)
    if estimator and kind not in [base.__name__ for base in estimator.__mro__]:
        raise ValueError(f"{path} holds a {kind}: open it with {kind}.load")
    parameters, pretrained = details.pop("parameters"), details.pop("pretrained")
    for role, given in own_code.items():
        stored = parameters.get(role)
        if isinstance(stored, dict) and "own" in stored:
            if given is None:
                raise ValueError(
                    f"{path} was trained with a {role} of your own, and holds no code. Pass it "
                    f"again: {kind}.load(path, {role}={stored['own']})"
                )
            if role == "model" and details["version"] == 1:
                version_1.check_class(path, stored["own"], given)
            parameters[role] = given
        elif given is not None:
            raise ValueError(f"{path} was trained with one of sentlab's own {role}s: pass none")
    if isinstance(parameters.get("tokeniser"), dict):
        parameters["tokeniser"] = Tokeniser(**parameters["tokeniser"])
    for name in _KEYED_BY_NUMBERS:
        if isinstance(parameters.get(name), list):
            parameters[name] = dict(parameters[name])
    if isinstance(pretrained, list):
        pretrained = Vectors(pretrained, tensors.pop("pretrained").numpy())
    weights = {name.removeprefix("network."): x for name, x in tensors.items()}
    saved = ModelFile(parameters | {"vectors": pretrained}, weights, pretrained, details)
    if details["version"] == 1:
        model = parameters["model"]
        saved.may_lack = version_1.added_tensors(MODELS.get(model, model))
    return saved
