"""Doing the runs that a folder lacks, on as many cores or machines as joblib has."""

import os
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from sentlab.devices import choose_device
from sentlab.experiments import records
from sentlab.experiments.identity import Identifier
from sentlab.experiments.recipes import VECTORS
from sentlab.experiments.records import Folder, Record
from sentlab.experiments.runs import Run, execute
from sentlab.experiments.studies import STUDIES
from sentlab.experiments.tables import to_frame
from sentlab.progress import progress_bar
from sentlab.vectors import PRETRAINED

FOLDER = "sentlab-runs"


def reproduce(
    study: str,
    *,
    folder: Folder = FOLDER,
    vectors: str | os.PathLike[str] = VECTORS,
    datasets: Collection[str] = (),
    recipes: Collection[str] = (),
    seeds: Collection[int] = (),
    folds: Collection[int] = (),
    jobs: int | None = None,
    device: str = "auto",
    progress: bool = True,
) -> pd.DataFrame:
    """Run a study, or a part of it, and return its rows as `results` would.

    Each run is written to `folder` as it ends, and one that is already there is not done again.

    Args:
        study: One of `STUDIES`.
        folder: Where your runs are kept.
        vectors: A name or a path, to take the place of the "spacy" vectors.
        datasets: Only the runs on these data sets.
        recipes: Only the runs of these recipes.
        seeds: Only the runs with these seeds.
        folds: Only the runs on these folds.
        jobs: Runs at a time. By default, one for each of joblib's workers, or one on a GPU.
        device: "auto" is CUDA when present, else the CPU.
        progress: Show a progress bar.
    """
    runs = select(study, dataset=datasets, recipe=recipes, seed=seeds, fold=folds)
    if jobs is None:
        jobs = -1 if choose_device(device).type == "cpu" else 1
    if vectors not in PRETRAINED:  # a worker may have another working directory
        vectors = Path(vectors).expanduser().resolve()
    identifier = Identifier()  # this also downloads whatever is missing, before any worker starts
    identities = {}
    for declared in runs:
        run = replace(declared, vectors=os.fspath(vectors))
        studies = [name for name, grid in STUDIES.items() if declared in grid]
        identities[run] = identifier.identify(run) | {"studies": studies}
    done = complete(identities, folder, jobs, device, progress)
    return to_frame(run | {"studies": [study]} for run in done)


def select(study: str, **wanted: Collection[Any]) -> list[Run]:
    """A study's runs, or those whose fields have one of the wanted values."""
    if study not in STUDIES:
        raise ValueError(f"unknown study {study!r}; choose from {', '.join(STUDIES)}")
    runs = STUDIES[study]
    for field, values in wanted.items():
        values = [values] if np.isscalar(values) else list(values)
        present = list(dict.fromkeys(getattr(run, field) for run in runs))
        if absent := [value for value in values if value not in present]:
            raise ValueError(
                f"none of the chosen runs of {study} has the {field} {absent[0]!r}; they have "
                + ", ".join("an official test set" if v is None else str(v) for v in present)
            )
        runs = [run for run in runs if not values or getattr(run, field) in values]
    return runs


def complete(
    identities: Mapping[Run, Record], folder: Folder, jobs: int, device: str | None, progress: bool
) -> list[Record]:
    """Every run's record: read from the folder if it is there, else made now and written there."""
    paths = {run: records.path_of(folder, identity) for run, identity in identities.items()}
    done = {run: records.read(path) for run, path in paths.items() if path.exists()}
    missing = [run for run in identities if run not in done]
    if missing:
        records.check_writable(folder)
        counts: dict[str, Any] = {"total": len(identities), "initial": len(done), "unit": "run"}
        with progress_bar(description="runs", show=progress, **counts) as bar:
            # Workers only compute. Records are written here, so a cluster needs no shared disk.
            for place, measured in _as_they_end(missing, jobs, device):
                run = missing[place]
                done[run] = identities[run] | measured
                records.write(folder, done[run])
                name, score = next(iter(measured["scores"].items()))
                bar.set_postfix_str(f"{run}: {name} {score:.3f}", refresh=False)
                bar.update()
    return [done[run] for run in identities]


def _as_they_end(
    runs: Sequence[Run], jobs: int, device: str | None
) -> Iterator[tuple[int, Record]]:
    try:
        yield from Parallel(jobs, return_as="generator_unordered", batch_size=1)(
            delayed(_measure)(place, run, device, os.getpid()) for place, run in enumerate(runs)
        )
    except BrokenExecutor as error:
        raise ChildProcessError(
            "a worker was killed, perhaps for lack of memory. Finished runs are kept: "
            "run this again with fewer jobs"
        ) from error


def _measure(place: int, run: Run, device: str | None, caller: int) -> tuple[int, Record]:
    if os.getppid() == caller:
        _end_with(caller)
    if os.getpid() != caller:
        run.check_worker()
    return place, execute(run, device)


@cache
def _end_with(parent: int) -> None:
    """joblib's workers outlive a killed parent, and train on with nobody to keep their runs."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
