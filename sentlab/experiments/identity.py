"""What makes two runs the same: every setting, the rows, and the vectors."""

import hashlib
import inspect
import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from sentlab.experiments.protocols import splits
from sentlab.experiments.recipes import RECIPES
from sentlab.experiments.records import digest
from sentlab.experiments.runs import Run
from sentlab.training import Classifier
from sentlab.training.settings import resolve
from sentlab.vectors import Vectors, load


class Identifier:
    """Describes runs. It reads each data set and table of vectors once, so use it for one study."""

    def __init__(self) -> None:
        self.data: dict[tuple[str, int | None], str] = {}
        self.vectors: dict[str, str] = {}

    def identify(self, run: Run) -> dict[str, Any]:
        """The part of a run's record that is known beforehand, with a `key` that hashes it."""
        chosen, rows = settings(run), (run.dataset, run.fold)
        if rows not in self.data:
            self.data[rows] = _data_digest(*rows)
        vectors = run.estimator().get_params().get("vectors")
        if vectors and vectors not in self.vectors:
            self.vectors[vectors] = vectors_digest(vectors)
        identity = {
            "dataset": run.dataset,
            "recipe": run.recipe,
            "seed": run.seed,
            "fold": run.fold,
            "settings": chosen,
            "data_digest": self.data[rows],
            "vectors_digest": self.vectors.get(vectors),
        }
        return {"key": digest(identity)} | identity


def settings(run: Run) -> dict[str, Any]:
    """A run's settings with the defaults filled in, as JSON would return them.

    Those that are off are left out, so that a new option doesn't disown the runs before it.
    """
    estimator = run.estimator()
    if isinstance(estimator, Classifier):
        resolved = resolve(estimator.get_params())
        options = _defaults(resolved.model) | resolved.options
        found = resolved.described() | {
            "options": {name: value for name, value in options.items() if value},
            "vectors": estimator.vectors and Path(str(estimator.vectors)).name,
            "tokeniser": estimator.tokeniser,
            "uses_dev": RECIPES[run.recipe].uses_dev,
        }
    elif isinstance(estimator, Pipeline):
        found = {name: _changed(step) for name, step in estimator.steps}
    elif "seed" in estimator.get_params():
        found = estimator.get_params() | {"device": None, "progress": None}
    else:
        found = _changed(estimator)
    chosen = {name: value for name, value in found.items() if value}
    return json.loads(
        json.dumps(chosen, default=lambda code: getattr(code, "__name__", repr(code)))
    )


def _defaults(kind: type) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def _changed(estimator: BaseEstimator) -> dict[str, Any]:
    """Only the parameters that we set: scikit-learn's others come and go with its versions."""
    defaults = _defaults(type(estimator))
    return {k: v for k, v in estimator.get_params(deep=False).items() if v != defaults.get(k)}


def _data_digest(dataset: str, fold: int | None) -> str:
    return digest(
        [
            split
            and (split.texts, split.labels, [(t.labels, t.arities) for t in split.trees or []])
            for split in splits(dataset, fold)
        ]
    )


def vectors_digest(given: Any) -> str:
    vectors = given if isinstance(given, Vectors) else load(given)
    numbers = hashlib.sha256(np.ascontiguousarray(vectors.matrix).data).hexdigest()
    return digest([list(vectors.words), numbers])
