"""A linear probe: training only the last layer, on sentence vectors that are computed once."""

import time
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from sentlab.evaluation.selection import best_round
from sentlab.training.examples import Examples
from sentlab.training.network import Network

PENALTIES = (300, 100, 30, 10, 3, 1, 0.3)  # strongest first: each fit starts from the one before
PENALTY_WITHOUT_DEV = 3


def fit_probe(network: Network, train: Examples, dev: Examples | None) -> list[dict[str, Any]]:
    """Set the last layer by logistic regression, and return a row of history for each penalty.

    The loss is the examples' sum plus penalty / 2 times the squared weights. It is convex, so no
    seed matters. The penalty that does best on `dev` is kept.
    """
    started = time.perf_counter()
    vectors = _encode(network, train)
    if dev is not None:
        dev_vectors, targets = _encode(network, dev), dev.targets
    regression = LogisticRegression(max_iter=1000, warm_start=True)
    history: list[dict[str, Any]] = []
    steps = 0
    for penalty in [PENALTY_WITHOUT_DEV] if dev is None else PENALTIES:
        regression.set_params(C=1 / penalty).fit(vectors, train.targets)
        steps += int(regression.n_iter_[0])  # each step reads all the vectors, so it is an epoch
        row = {"epoch": steps, "step": steps, "penalty": penalty}
        row["train_loss"] = _loss(regression, vectors, train.targets)
        if dev is not None:
            row["dev_loss"] = _loss(regression, dev_vectors[targets >= 0], targets[targets >= 0])
            row["dev_accuracy"] = regression.score(dev_vectors, targets)
        history.append(row | {"seconds": time.perf_counter() - started})
        if best_round(history, "accuracy") == len(history) - 1:
            _set_layer(network.model.output, regression)
    return history


def _encode(network: Network, examples: Examples) -> np.ndarray:
    return network.run(examples, encode=True).cpu().double().numpy()


def _loss(regression: Any, vectors: np.ndarray, targets: np.ndarray) -> float:
    return log_loss(targets, regression.predict_proba(vectors), labels=regression.classes_)


@torch.no_grad()
def _set_layer(layer: torch.nn.Linear, regression: Any) -> None:
    # With two classes scikit-learn scores only the second, which is to give the first a 0.
    for own, fitted in [(layer.weight, regression.coef_), (layer.bias, regression.intercept_)]:
        own.zero_()[-len(fitted) :] = own.new_tensor(fitted)
