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

from sentlab import __version__
from sentlab.data import Split
from sentlab.devices import choose_device
from sentlab.evaluation.estimators import fit, inputs, label_array, predicts_numbers
from sentlab.experiments.protocols import splits
from sentlab.experiments.recipes import RECIPES, VECTORS, recipe
from sentlab.experiments.records import OWN
from sentlab.seeds import CPU, seeded

WITH_PREDICTIONS = ("sst5", "sst2")
WITH_ORDERED_LABELS = ("sst5", "toy")

Splits = tuple[Split, Split | None, Split]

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

    def splits(self) -> Splits:
        return splits(self.dataset, self.fold)

    def check_worker(self) -> None:
        """Raise an error if this process would not do the run that was asked for."""

    def __str__(self) -> str:
        fold = "" if self.fold is None else f", fold {self.fold}"
        return f"{self.recipe} on {self.dataset}, seed {self.seed}{fold}"


def execute(run: Run, device: str | None = "auto") -> dict[str, Any]:
    """Train and test, and return what was measured. With no `device`, the estimator's own."""
    (train, dev, test), estimator = run.splits(), run.estimator()
    if device and hasattr(estimator, "device"):
        estimator.set_params(device=device, progress=False)
    where = choose_device(getattr(estimator, "device", None) or "cpu")
    # One thread's processor time doesn't depend on what else the machine is doing.
    clock = time.process_time if where.type == "cpu" else time.perf_counter
    with repeatable(run.seed):
        started = clock()
        fit(estimator, train, dev if run.dataset == OWN or RECIPES[run.recipe].uses_dev else None)
        fitted = clock()
        predicted = label_array(estimator.predict(inputs(estimator, test)))
        predicting = clock() - fitted
        scores = _scores(run.dataset, estimator, predicted, test)
        if dev is not None and "accuracy" in scores:
            answers = label_array(estimator.predict(inputs(estimator, dev)))
            scores["dev_accuracy"] = np.mean(answers == label_array(dev.labels))

    measured: dict[str, Any] = {
        "scores": {name: float(score) for name, score in scores.items()},
        "rows": {"train": len(train), "test": len(test)},
        "time": {"seconds": round(fitted - started, 2), "prediction_seconds": round(predicting, 4)},
        "device": torch.cuda.get_device_name(where) if where.type == "cuda" else where.type,
        "versions": {"sentlab": __version__, "python": platform.python_version()}
        | {name: version(name) for name in ("torch", "numpy", "scikit-learn")},
    }
    if hasattr(estimator, "model_") and hasattr(estimator, "history_"):
        measured["weights"] = sum(weight.numel() for weight in estimator.model_.parameters())
        measured["curve"] = estimator.history_.drop(columns="seconds").round(4).to_dict("list")
    if run.dataset in WITH_PREDICTIONS:
        measured["predictions"] = "".join(map(str, predicted))
    elif run.dataset == OWN:
        measured["predictions"] = predicted.tolist()
    return measured


def _scores(dataset: str, estimator: Any, predicted: np.ndarray, test: Split) -> dict[str, Any]:
    regression = predicts_numbers(estimator)
    scores = {} if regression else {"accuracy": np.mean(predicted == label_array(test.labels))}
    if regression or dataset in WITH_ORDERED_LABELS:
        scores["mean_absolute_error"] = np.abs(predicted - test.labels).mean()
    if dataset == "irony":  # the figure that the first paper compares with is an AUC
        if hasattr(estimator, "predict_proba"):
            confidence = estimator.predict_proba(test.texts)[:, 1]
        else:
            confidence = estimator.decision_function(test.texts)
        scores["auc"] = roc_auc_score(test.labels, confidence)
    return scores


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Sums depend on the number of threads, so with one a run repeats whatever `jobs` is."""
    with _one_at_a_time, seeded(CPU, seed):
        before = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(before)
