"""Keeping a run's progress on disk, so that it can resume after a disconnection."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from sentlab.files import FilePath, check_mounted, remove_leftovers
from sentlab.saving import behaviour, container, version_1

KIND = "sentlab checkpoint"


class Checkpoint:
    """A file tied to one run: its settings, data, pretrained vectors and code."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path).expanduser()
        check_mounted(self.path)
        if not self.path.parent.is_dir():  # making it would start the run again, somewhere else
            raise FileNotFoundError(
                f"the checkpoint's folder {self.path.parent} does not exist: make it, or connect "
                "the disk that it is on"
            )
        remove_leftovers(self.path)
        found: Any = container.read(self.path, KIND) if self.path.exists() else ({}, {})
        self.stored, self.tensors = found
        self.has_first_defaults = self.stored.get("first defaults", self.stored.get("version") == 1)

    def resume(self, run: dict[str, Any], trainer: Any) -> Callable[[], None]:
        """Take up where the file left off, and return the function that saves to it.

        `run` is what must be the same for the run to resume. The trainer has a `history`, the
        `tensors()` that training changes, and can `observe()` what its code does with them.
        """
        start = trainer.observe()[0]  # shows a change in how the weights start

        def save() -> None:
            stored = {
                "run": run,
                "history": trainer.history,
                "behaviour": [start, *trainer.observe()],
            }
            stored["first defaults"] = self.has_first_defaults
            container.write(self.path, KIND, stored, trainer.tensors())

        if not self.stored:
            save()  # proves now that the file can be written
            return save
        own, stored = trainer.tensors(), self.stored
        names = {name: name for name in self.tensors}
        if stored["version"] == 1:
            names = version_1.checkpoint(stored, run, trainer)
        expected = json.loads(container.to_json(run))
        changed = [name for name, value in expected.items() if stored["run"].get(name) != value]
        if not changed and len(names) == len(self.tensors) and names.keys() <= own.keys():
            with torch.no_grad():
                for name, key in names.items():
                    own[name].copy_(self.tensors[key])
            if all(map(behaviour.agree, stored["behaviour"], [start, *trainer.observe()])):
                trainer.history.extend(stored["history"])
                return save
        raise ValueError(
            f"the checkpoint {self.path} comes from a run with other data or settings "
            f"(changed: {', '.join(changed) or 'model code'}). Delete it, or choose another path"
        )
