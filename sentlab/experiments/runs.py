"""One run: a recipe trained on one data set, with one seed, and tested once."""

import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import has_fit_parameter

from sentlab import __version__
from sentlab.data import Split
from sentlab.devices import choose_device
from sentlab.experiments.protocols import splits
from sentlab.experiments.recipes import RECIPES, VECTORS, recipe

WITH_PREDICTIONS = ("sst5", "sst2")
WITH_ORDERED_LABELS = ("sst5", "toy")

# torch has one random generator a process, and a Dask worker runs its tasks in threads.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Run:
    dataset: str
    recipe: str
    seed: int = 0
    fold: int | None = None
    vectors: str = VECTORS  # takes the place of the book's default vectors, in recipes with those

    def estimator(self) -> Any:
        estimator = recipe(self.recipe, self.seed, self.dataset)
        if estimator.get_params().get("vectors") == VECTORS:
            estimator.set_params(vectors=self.vectors)
        return estimator

    def __str__(self) -> str:
        fold = "" if self.fold is None else f", fold {self.fold}"
        return f"{self.recipe} on {self.dataset}, seed {self.seed}{fold}"


def execute(run: Run, device: str = "auto") -> dict[str, Any]:
    """Train and test, and return what was measured."""
    train, dev, test = splits(run.dataset, run.fold)
    estimator = run.estimator()
    neural = has_fit_parameter(estimator, "dev")
    where = choose_device(device if neural else "cpu")
    # One thread's processor time doesn't depend on what else the machine is doing.
    clock = time.process_time if where.type == "cpu" else time.perf_counter
    with _one_at_a_time, _one_thread():
        started = clock()
        if neural:
            estimator.set_params(device=device, progress=False)
            estimator.fit(train, dev=dev if RECIPES[run.recipe].uses_dev else None)
        else:
            estimator.fit(train.texts, train.labels)
        fitted = clock()
        predicted = estimator.predict(test if neural else test.texts)
        predicting = clock() - fitted
        scores = _scores(run.dataset, estimator, predicted, test)
        if dev is not None:
            scores["dev_accuracy"] = estimator.score(dev if neural else dev.texts, dev.labels)

    measured: dict[str, Any] = {
        "scores": {name: float(score) for name, score in scores.items()},
        "rows": {"train": len(train), "test": len(test)},
        "time": {"seconds": round(fitted - started, 2), "prediction_seconds": round(predicting, 4)},
        "device": torch.cuda.get_device_name(where) if where.type == "cuda" else where.type,
        "versions": {"sentlab": __version__, "python": platform.python_version()}
        | {name: version(name) for name in ("torch", "numpy", "scikit-learn")},
    }
    if neural:
        measured["weights"] = sum(weight.numel() for weight in estimator.model_.parameters())
        measured["curve"] = estimator.history_.drop(columns="seconds").round(4).to_dict("list")
    if run.dataset in WITH_PREDICTIONS:
        measured["predictions"] = "".join(map(str, predicted))
    return measured


def _scores(dataset: str, estimator: Any, predicted: np.ndarray, test: Split) -> dict[str, Any]:
    scores = {"accuracy": np.mean(predicted == test.labels)}
    if dataset in WITH_ORDERED_LABELS:
        scores["mean_absolute_error"] = np.abs(predicted - test.labels).mean()
    if dataset == "irony":  # the figure that the first paper compares with is an AUC
        if hasattr(estimator, "predict_proba"):
            confidence = estimator.predict_proba(test.texts)[:, 1]
        else:
            confidence = estimator.decision_function(test.texts)
        scores["auc"] = roc_auc_score(test.labels, confidence)
    return scores


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums depend on the number of threads, so with one a run repeats whatever `jobs` is."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
