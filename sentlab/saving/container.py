"""The container for models and checkpoints: tensors and a JSON description in a safetensors file.

Nothing in it is code, so opening a stranger's file can't run any.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from sentlab.files import FilePath, atomic_path

VERSIONS = {"sentlab model": 2, "sentlab checkpoint": 2}


def to_json(value: Any) -> str:
    def plain(other: Any) -> Any:
        if isinstance(other, np.generic | np.ndarray | range):
            return np.asarray(other).tolist()
        raise TypeError(f"cannot store {other!r:.60}: settings must be numbers, strings or lists")

    return json.dumps(value, default=plain, sort_keys=True)


def digest(tensors: Mapping[str, Tensor]) -> str:
    """A hash of tensors' names, types, shapes and values."""
    sha = hashlib.sha256()
    for name in sorted(tensors):
        tensor = tensors[name]
        sha.update(f"{name} {tensor.dtype} {list(tensor.shape)}".encode())
        if tensor.numel():
            sha.update(tensor.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    return sha.hexdigest()


def write(path: FilePath, kind: str, description: Any, tensors: Mapping[str, Tensor]) -> None:
    """Write atomically: a crash leaves either the old file or the new one."""
    stored = {name: x.detach().cpu().contiguous() for name, x in tensors.items()}
    memory = Counter(x.untyped_storage().data_ptr() for x in stored.values())
    for name, x in stored.items():
        if memory[x.untyped_storage().data_ptr()] > 1:  # safetensors refuses tied weights
            stored[name] = x.clone()
    encoded = bytearray(to_json(description).encode())
    stored["description"] = torch.frombuffer(encoded, dtype=torch.uint8)
    metadata = {"format": kind, "version": str(VERSIONS[kind]), "sha256": digest(stored)}
    with atomic_path(path) as temporary:
        mode = temporary.stat().st_mode
        save_file(stored, temporary, metadata)
        if temporary.stat().st_mode != mode:  # the library makes its files private
            temporary.chmod(mode)


def read(path: FilePath, kind: str) -> tuple[Any, Mapping[str, Tensor]]:
    """The description, with the format's version, and the tensors, once they prove to be whole."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"there is no {kind} file at {path}")
    damaged = ValueError(f"{path} is damaged, or is not a {kind} file")
    try:
        with safe_open(path, framework="pt") as file:
            metadata = file.metadata() or {}
            found, version = metadata.get("format"), metadata.get("version", "")
            if found not in VERSIONS or not version.isdecimal():
                raise damaged
            if found != kind:
                raise ValueError(f"{path} is a {found}, not a {kind}")
            if int(version) > VERSIONS[kind]:
                raise ValueError(
                    f"{path} was saved by a newer sentlab (format version {version}; this one "
                    f"reads up to {VERSIONS[kind]}): upgrade sentlab to open it"
                )
            tensors = _OnDisk(path, list(file.keys()))
    except SafetensorError:
        raise damaged from None
    if digest(tensors) != metadata.get("sha256") or "description" not in tensors.names:
        raise damaged
    description = json.loads(tensors["description"].numpy().tobytes())
    tensors.names.remove("description")
    return description | {"version": int(version)}, tensors


class _OnDisk(Mapping[str, Tensor]):
    """Reads a tensor when it is asked for, so that a whole checkpoint is never in memory."""

    def __init__(self, path: Path, names: list[str]) -> None:
        self.path, self.names = path, names

    def __getitem__(self, name: str) -> Tensor:
        with safe_open(self.path, framework="pt") as file:
            return file.get_tensor(name).clone()

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)
