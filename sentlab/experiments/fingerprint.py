"""Recognising any estimator again: its settings as plain data, and its code by what it computes."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import isroutine
from pickle import PicklingError
from typing import Any

import joblib
import numpy as np
import torch
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from sentlab.data import Split
from sentlab.evaluation.estimators import fit, fresh, inputs, predicts_numbers, takes_splits
from sentlab.experiments.identity import vectors_digest
from sentlab.experiments.records import digest
from sentlab.experiments.runs import repeatable
from sentlab.vectors import Vectors

TEXT_FUNCTIONS = ("tokeniser", "tokenizer", "preprocessor", "analyzer")
IGNORED = ("device", "progress", "verbose", "n_jobs", "memory")
SAMPLE_ROWS, SAMPLE_STEPS, KEPT_COLUMNS = 32, 4, 8
TOLERANCE = 1e-5


def describe(value: Any, texts: Sequence[str], name: str = "") -> Any:
    """A parameter as JSON. Vectors go by their numbers, text functions by their output."""
    inner = partial(describe, texts=texts)
    if isinstance(value, Vectors) or (name == "vectors" and isinstance(value, str | os.PathLike)):
        return vectors_digest(value)
    if name in TEXT_FUNCTIONS and callable(value):
        return digest(
            [one if isinstance(one, str) else list(map(str, one)) for one in map(value, texts)]
        )
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, type):  # a model's class holds some of its training settings
        defaults = [getattr(value, f"{kind}_defaults", None) for kind in ("training", "tuning")]
        return [value.__name__, inner(defaults), *map(inner, value.__bases__)]
    if hasattr(value, "get_params"):
        chosen = {k: v for k, v in value.get_params(deep=False).items() if k not in IGNORED}
        if isinstance(value, Pipeline) and isinstance(value[0], FunctionTransformer):
            with suppress(TypeError, AttributeError):  # an inner pipeline may not take texts
                chosen["cleaned"] = digest(list(map(str, value[0].transform(list(texts)))))
        return [type(value).__name__, inner(chosen)]
    if isinstance(value, Mapping):
        return {repr(key): inner(one, name=key) for key, one in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(inner, value if isinstance(value, Sequence) else sorted(value, key=repr)))
    if isinstance(value, partial):
        return inner([value.func, value.args, value.keywords])
    with suppress(PicklingError, TypeError, AttributeError):  # then only `observe` can tell
        if not isroutine(value):
            return joblib.hash(value.tolist() if isinstance(value, torch.Tensor) else value)
    return getattr(value, "__name__", type(value).__name__)


def observe(estimator: Any, train: Split, dev: Split | None) -> list[float]:
    """The losses and outputs of a very short seeded fit on a few rows, on the CPU."""
    short = fresh(estimator, device="cpu")
    networks = [one for one in [short, *short.get_params().values()] if takes_splits(one)]
    for network in networks:
        if "steps" in (chosen := network.get_params()):
            network.set_params(steps=SAMPLE_STEPS, epochs=None)
        elif "epochs" in chosen:
            network.set_params(epochs=2)

    count = SAMPLE_ROWS if networks else 16 * SAMPLE_ROWS
    with repeatable(0):
        while True:
            rows = _sample(train, count, every_class=not predicts_numbers(short))
            try:
                fit(short, rows, dev and _sample(dev, count, every_class=False))
                break
            except ValueError:  # some settings need more rows, such as a vectoriser's min_df
                if count >= len(train):
                    raise
                count *= 8
        methods = ("predict_proba", "decision_function", "predict")
        method = next(getattr(short, name) for name in methods if hasattr(short, name))
        outputs = np.asarray(method(inputs(short, _sample(train, SAMPLE_ROWS + 1, False))))
    if outputs.dtype.kind not in "biuf":  # labels
        outputs = np.array([int(digest(str(label))[:3], 16) for label in outputs])
    outputs = outputs.reshape(len(outputs), -1)[:, :KEPT_COLUMNS].astype(float)
    # Standardised, so that small changes show although an untrained model's outputs barely differ.
    spread = max(outputs.std(), 0.05 * np.abs(outputs).max()) or 1
    losses = getattr(short, "history_", {}).get("train_loss", [])
    return np.nan_to_num([*losses, spread, *outputs.ravel() / spread]).tolist()


def agree(first: Sequence[float], second: Sequence[float]) -> bool:
    return len(first) == len(second) and np.allclose(first, second, TOLERANCE, TOLERANCE)


def _sample(rows: Split, count: int, every_class: bool) -> Split:
    """Rows from the shortest to the longest, since code may treat those differently."""
    by_length = np.argsort(list(map(len, rows.texts)), kind="stable")
    chosen = set(by_length[np.linspace(0, len(rows) - 1, count).astype(int)].tolist())
    if every_class:
        chosen |= set({label: row for row, label in enumerate(rows.labels)}.values())
    return rows.take(sorted(chosen))
