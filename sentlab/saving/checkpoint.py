"""Keeping a run's progress on disk, so that it can resume after a disconnection."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from sentlab.files import FilePath, remove_leftovers
from sentlab.saving import behaviour, container, version_1

KIND = "sentlab checkpoint"


@dataclass
class Checkpoint:
    """A file tied to one run: its settings, data, pretrained vectors and code."""

    path: FilePath
    model: type
    run: dict[str, Any]  # what must be the same for the run to resume
    tensors: Callable[[], Mapping[str, Tensor]]  # everything that training changes
    history: list[dict[str, Any]]
    observe: Callable[[], list[behaviour.Record]]  # what the code does with the present weights

    def resume(self) -> None:
        """Take up where the file left off. With no file yet, prove now that one can be written."""
        path = Path(self.path).expanduser()
        remove_leftovers(path)
        self.start = self.observe()[0]  # shows a change in how the weights start
        if not path.exists():
            return self.save()
        (stored, tensors), own = container.read(path, KIND), self.tensors()
        run = json.loads(container.to_json(self.run))
        if stored["version"] == 1:
            tensors = version_1.checkpoint(stored, tensors, self.model, own)
        changed = [name for name, value in run.items() if stored["run"].get(name) != value]
        if not changed and tensors.keys() == own.keys():
            with torch.no_grad():
                for name, tensor in own.items():
                    tensor.copy_(tensors[name])
            if all(map(behaviour.agree, stored["behaviour"], [self.start, *self.observe()])):
                return self.history.extend(stored["history"])
        raise ValueError(
            f"the checkpoint {path} comes from a run with other data or settings "
            f"(changed: {', '.join(changed) or 'model code'}). Delete it, or choose another path"
        )

    def save(self) -> None:
        stored = {"run": self.run, "history": self.history}
        stored["behaviour"] = [self.start, *self.observe()]
        container.write(self.path, KIND, stored, self.tensors())
