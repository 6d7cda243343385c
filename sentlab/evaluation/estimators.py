"""Treating sentlab's estimators and scikit-learn's alike."""

from typing import Any

import numpy as np
import pandas as pd

from sentlab.data.split import Split


def takes_splits(estimator: Any) -> bool:
    """Ours take a Split, with its trees, and dev data. Others take texts and labels."""
    from sklearn.utils.validation import has_fit_parameter

    return has_fit_parameter(estimator, "dev")


def predicts_numbers(estimator: Any) -> bool:
    from sklearn.base import is_regressor

    return hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator)


def inputs(estimator: Any, rows: Split) -> Any:
    return rows if takes_splits(estimator) else rows.texts


def fit(estimator: Any, train: Split, dev: Split | None = None) -> Any:
    if takes_splits(estimator):
        estimator.fit(train, dev=dev)
    else:
        estimator.fit(train.texts, train.labels)
    return estimator


def fresh(estimator: Any, **changes: Any) -> Any:
    """An unfitted copy. A change reaches every parameter of that name, in a pipeline's steps too.

    Copies have no checkpoint, since they would all share the one file.
    """
    from sklearn.base import clone

    changes["checkpoint"] = None
    own_names = {name: name.rpartition("__")[2] for name in estimator.get_params()}
    found = {name: changes[own] for name, own in own_names.items() if own in changes}
    return clone(estimator).set_params(**found)


def label_array(labels: Any) -> np.ndarray:
    """Labels as an array. NumPy alone would turn a 1 into "1" beside a string."""
    return pd.Series(list(labels)).to_numpy()
