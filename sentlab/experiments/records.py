"""Runs on disk. A user's folder has a JSON file for each; the package has a line for each."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from sentlab.files import atomic_path

# Version 2 is a run of the reader's own study: it adds `behaviour`, its `predictions` are a list,
# and it may have no accuracy. The book's runs are still written as version 1.
KIND, VERSION = "sentlab run", 2
OWN = "own"  # the data set and the study of such a run
STORED = Path(__file__).with_name("stored")

Record = dict[str, Any]
Folder = str | os.PathLike[str]

# What every record has. A pair is a field of a field.
_FIELDS: dict[tuple[str, ...], Any] = {
    ("key",): str,
    ("dataset",): str,
    ("recipe",): str,
    ("seed",): int,
    ("fold",): int | None,
    ("settings",): dict,
    ("data_digest",): str,
    ("vectors_digest",): str | None,
    ("studies",): list,
    ("rows", "test"): int,
    ("time",): dict,
}
_FIELDS_BY_VERSION: dict[int, dict[tuple[str, ...], Any]] = {
    1: _FIELDS | {("scores", "accuracy"): int | float},
    2: _FIELDS | {("scores",): dict, ("behaviour",): list, ("predictions",): list},
}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def path_of(folder: Folder, identity: Record) -> Path:
    name = f"{identity['dataset']}_{_in_file_name(identity['recipe'])}_{identity['key']}.json"
    return Path(folder).expanduser() / name


def _in_file_name(recipe: str) -> str:
    return re.sub(r"[^\w.-]", "-", recipe, flags=re.ASCII)[:100]


def check_writable(folder: Folder) -> None:
    """Fail now, not when the first run ends."""
    place = Path(folder).expanduser()
    try:
        place.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=place).close()
    except OSError as error:
        reason = "it is a file" if place.is_file() else error.strerror
        raise OSError(f"runs cannot be kept in {place} ({reason}): name another folder") from None


def write(folder: Folder, record: Record) -> None:
    with atomic_path(path_of(folder, record)) as temporary:
        stamped = {"format": KIND, "version": 2 if "behaviour" in record else 1} | record
        temporary.write_text(json.dumps(stamped) + "\n", encoding="utf-8")


def read(path: Path) -> Record:
    return _parse(path.read_bytes(), path)


def read_folder(folder: Folder, start: str = "[!.]*") -> list[Record]:
    """A user's runs, each once, and in order, so that two recipes' folds line up."""
    place = Path(folder).expanduser()
    if not place.is_dir():
        raise FileNotFoundError(f"there is no folder of runs at {place}")
    paths = place.glob(f"{start}_{'[0-9a-f]' * 16}.json")
    runs = {run["key"]: run for run in map(read, sorted(paths))}.values()
    return sorted(runs, key=lambda r: (r["dataset"], r["recipe"], r["fold"] or 0, r["seed"]))


def behaviours(folder: Folder, name: str) -> list[list[float]]:
    """How the code behaved in each of the reader's runs of this name."""
    return [run["behaviour"] for run in read_folder(folder, f"{OWN}_{_in_file_name(name)}")]


def read_stored() -> Iterator[Record]:
    """The runs that ship with the package."""
    path = STORED / "runs.jsonl"
    return (_parse(line, path) for line in path.read_bytes().splitlines())


def _parse(encoded: bytes, path: Path) -> Record:
    try:
        record = json.loads(encoded)
        whole = record["format"] == KIND and record["version"] >= 1
        if whole and record["version"] <= VERSION:
            whole = all(
                isinstance(reduce(getitem, names, record), kind)
                for names, kind in _FIELDS_BY_VERSION[record["version"]].items()
            )
    except (KeyError, TypeError, ValueError):
        whole = False
    if not whole:
        raise ValueError(f"{path} is damaged, or is not a {KIND}: delete it to do that run again")
    if record["version"] > VERSION:
        raise ValueError(
            f"{path} was saved by a newer sentlab (format version {record['version']}; this one "
            f"reads up to {VERSION}): upgrade sentlab to open it"
        )
    return record
