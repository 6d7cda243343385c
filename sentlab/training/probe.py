"""A linear probe: training only the last layer, on sentence vectors that are computed once."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from sentlab.evaluation.selection import best_round, class_scores
from sentlab.training.examples import Examples
from sentlab.training.trainer import Trainer

PENALTIES = (300, 100, 30, 10, 3, 1, 0.3)  # strongest first: each fit starts from the one before
PENALTY_WITHOUT_DEV = 3


class Probe(Trainer):
    """Sets the last layer by logistic regression. A round is one strength of the penalty.

    The loss is the examples' sum plus penalty / 2 times the squared weights. It is convex, so no
    seed matters. The penalty that does best on dev data is kept.
    """

    def run(self, progress: bool, callback: Callable[[dict[str, Any]], Any] | None) -> None:
        started, train, dev, steps = time.perf_counter(), self.train, self.dev, 0
        vectors, weights = self._encode(train), self.loss_weights.cpu().double().numpy()
        weights /= weights[weights > 0].mean()
        if dev is not None:
            dev_vectors, known = self._encode(dev), dev.targets >= 0
        regression = LogisticRegression(max_iter=1000, warm_start=True)
        for penalty in [PENALTY_WITHOUT_DEV] if dev is None or self.select == "last" else PENALTIES:
            regression.set_params(C=1 / penalty).fit(vectors, train.targets, weights)
            steps += int(regression.n_iter_[0])  # a step reads all the vectors, so it is an epoch
            row: dict[str, Any] = {"epoch": steps, "step": steps, "penalty": penalty}
            row["train_loss"] = _loss(regression, vectors, train.targets, weights)
            if dev is not None:
                row["dev_loss"] = _loss(regression, dev_vectors[known], dev.targets[known])
                row |= class_scores(regression.predict(dev_vectors), dev.targets, self.select)
            self.history.append(row | {"seconds": time.perf_counter() - started})
            if best_round(self.history, self.select) == len(self.history) - 1:
                _set_layer(self.network.model.output, regression)
            answer = callback and callback(dict(self.history[-1]))
            if answer is True or answer is np.True_:
                break

    def _encode(self, examples: Examples) -> np.ndarray:
        return self.network.run(examples, encode=True).cpu().double().numpy()


def _loss(regression: Any, vectors: np.ndarray, targets: np.ndarray, weights: Any = None) -> float:
    probabilities = regression.predict_proba(vectors)
    return log_loss(targets, probabilities, labels=regression.classes_, sample_weight=weights)


@torch.no_grad()
def _set_layer(layer: torch.nn.Linear, regression: Any) -> None:
    # With two classes scikit-learn scores only the second, which is to give the first a 0.
    for own, fitted in [(layer.weight, regression.coef_), (layer.bias, regression.intercept_)]:
        own.zero_()[-len(fitted) :] = own.new_tensor(fitted)
