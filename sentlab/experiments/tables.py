"""Runs as tables: the stored ones, or those in a user's folder."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from sentlab.evaluation.statistics import accuracy_interval
from sentlab.experiments import records
from sentlab.experiments.records import Folder, Record

COLUMNS = [
    *("study", "dataset", "recipe", "seed", "fold"),
    *("accuracy", "dev_accuracy", "mean_absolute_error", "auc", "test_rows"),
    *("seconds", "prediction_seconds", "weights", "vectors", "device", "versions"),
    *("settings", "setup", "key"),
]


def results(folder: Folder | None = None) -> pd.DataFrame:
    """A row for each run of each study. Without a `folder`, the runs that ship with the package.

    Scores are fractions. `fold` is missing for an official test set. `seconds` is the time to
    train, and `prediction_seconds` to label the test rows: on a CPU, the time of one core. A run
    that two studies share has a row in each. `setup` is the same for a recipe's runs on a data set
    that differ only in their seed and fold.
    """
    return to_frame(_read(folder))


def to_frame(runs: Iterable[Record]) -> pd.DataFrame:
    rows = [
        {**run, **run["scores"], **run["time"]}
        | {"study": study, "test_rows": run["rows"]["test"]}
        | {"vectors": run["settings"].get("vectors"), "setup": _setup(run)}
        for run in runs
        for study in run["studies"]
    ]
    scores = dict.fromkeys(["accuracy", "dev_accuracy", "mean_absolute_error", "auc"], float)
    return pd.DataFrame(rows, columns=COLUMNS).astype(scores | {"fold": "Int64"})


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """Each data set and recipe's number of runs, mean accuracy, SD over runs and 95% interval.

    `runs` is `results()` or some of its rows. The index is (dataset, recipe).
    """
    rows = {}
    for pair, own in runs.drop_duplicates("key").groupby(["dataset", "recipe"], sort=False):
        _refuse_mixture(own)
        estimate = accuracy_interval(own.accuracy, own.test_rows, own.fold.notna().any())
        rows[pair] = (len(own), estimate.mean, own.accuracy.std(), estimate.low, estimate.high)
    index = pd.MultiIndex.from_tuples(list(rows), names=["dataset", "recipe"])
    return pd.DataFrame(list(rows.values()), index, ["runs", "accuracy", "sd", "low", "high"])


def predictions(recipe: str, dataset: str = "sst5", folder: Folder | None = None) -> np.ndarray:
    """(seeds, sentences): the label that each run gave each test sentence of "sst5" or "sst2"."""
    runs = _runs_of(recipe, dataset, folder)
    if not isinstance(runs[0].get("predictions"), str):
        raise ValueError(f"predictions are kept for 'sst5' and 'sst2', not for {dataset!r}")
    return np.array([list(run["predictions"]) for run in runs]).astype(np.int64)


def curves(recipe: str, dataset: str = "sst5", folder: Folder | None = None) -> list[pd.DataFrame]:
    """Each run's learning curve: its `history_`, without the seconds."""
    runs = _runs_of(recipe, dataset, folder)
    if "curve" not in runs[0]:
        raise ValueError(f"{recipe} is not trained in steps, so it has no learning curve")
    return [pd.DataFrame(run["curve"]) for run in runs]


def _refuse_mixture(runs: pd.DataFrame) -> None:
    if runs.duplicated(["seed", "fold"]).any() or runs.setup.nunique() > 1:
        raise ValueError(
            f"the runs of {runs.recipe.iloc[0]} on {runs.dataset.iloc[0]} differ in their vectors, "
            "data or settings, so they have no one mean: choose among them first, as by the "
            "column `setup`"
        )


def _setup(run: Record) -> str:
    rows = run["data_digest"] if run["fold"] is None else None  # each fold has its own
    code = [run["behaviour"]] if "behaviour" in run else []
    return records.digest([run["settings"] | {"seed": None}, run["vectors_digest"], rows, *code])


def _runs_of(recipe: str, dataset: str, folder: Folder | None) -> list[Record]:
    runs = _read(folder)
    for field, wanted in [("dataset", dataset), ("recipe", recipe)]:
        known = dict.fromkeys(run[field] for run in runs)
        if wanted not in known:
            raise ValueError(
                f"there are no runs of {recipe!r} on {dataset!r}; {field}s with runs: "
                + (", ".join(known) or "none")
            )
        runs = [run for run in runs if run[field] == wanted]
    _refuse_mixture(to_frame(runs).drop_duplicates("key"))
    return sorted(runs, key=lambda run: (run["fold"] or 0, run["seed"]))


def _read(folder: Folder | None) -> list[Record]:
    return _stored() if folder is None else records.read_folder(folder)


@cache
def _stored() -> list[Record]:
    return list(records.read_stored())
