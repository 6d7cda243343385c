"""Predicting a real number from a text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from sentlab.data.inputs import Sentences, as_labelled
from sentlab.models import ValueHead
from sentlab.training.encoder_estimator import ARGUMENTS, EncoderEstimator


@dataclass(repr=False, eq=False, kw_only=True)
class Regressor(RegressorMixin, EncoderEstimator):
    __doc__ = f"""As `Classifier`, for labels that are real numbers on any scale.

    It trains on the labels less their mean, over their standard deviation, and keeps the epoch
    with the lowest squared error on dev data. `history_` also has the dev MAE and correlation.

    Args:{ARGUMENTS}
        head: For a loss of your own, a subclass of `sentlab.models.ValueHead`.
    """

    head: str | type[ValueHead] = "value"

    def predict(self, X: Sentences) -> np.ndarray:
        """A number for each text, on the labels' scale."""
        return self._run(X)[:, 0]

    def score(self, X: Sentences, y: Any = None, sample_weight: Any = None) -> float:
        """R², the share of the labels' variance that the predictions explain."""
        return super().score(*as_labelled(X, y, self._takes_trees()), sample_weight)
