"""What all the estimators share: everything that comes after `fit`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from torch import nn

from sentlab.data.inputs import Sentence, Sentences, as_labelled, as_sentences, class_numbers
from sentlab.evaluation.selection import best_round
from sentlab.training.fitted import Fitted
from sentlab.training.trainer import Trainer

Callback = Callable[[dict[str, Any]], Any]


class TextEstimator(BaseEstimator):
    progress: bool

    def encode(self, X: Sentences) -> np.ndarray:
        """Each text's sentence vector: what the last layer sees."""
        return self._run(X, encode=True)

    def explain(self, text: Sentence, label: Any = None) -> pd.DataFrame:
        """Which words drove the prediction, or speak for `label`: a row for each token.

        Its `effect` is how far the label's log-odds, or a regressor's value, fall when that word
        is made unknown (for a transformer, deleted). The frame's `attrs` hold the label and its
        probability, or the value.
        """
        return self._trained().explain(as_sentences([text])[0], label)

    @property
    def history_(self) -> pd.DataFrame:
        """A row for each evaluation: epoch, step, seconds so far, losses and dev scores."""
        history = pd.DataFrame(self._trained().history)
        first = ["epoch", "step", "seconds", "train_loss", "dev_loss"]
        scores = sorted(name for name in history if name.startswith("dev_") and name not in first)
        return history[[name for name in first + scores if name in history]]

    @property
    def best_index_(self) -> int:
        """The row of `history_` whose weights were kept."""
        return best_round(self._trained().history, self._trained().select)

    @property
    def model_(self) -> nn.Module:
        """The trained `nn.Module`."""
        return self._trained().network.model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _train(self, trainer: Trainer, fitted: Fitted, callback: Callback | None) -> None:
        """Run the trainer. An earlier model is replaced only once a round has ended."""
        fitted.history, fitted.select = trainer.history, trainer.select
        try:
            trainer.run(self.progress, callback)
        except KeyboardInterrupt:
            if trainer.updater.steps_done and not self.__sklearn_is_fitted__():
                self._fitted = fitted
            raise
        finally:
            if trainer.history:
                self._fitted = fitted

    def _run(self, X: Sentences, encode: bool = False) -> np.ndarray:
        return self._trained().predict(as_sentences(X, self._takes_trees()), encode, self.progress)

    def _takes_trees(self) -> bool:
        return self._trained().reader.structure != "sequence"

    def _trained(self) -> Fitted:
        if not hasattr(self, "_fitted"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")
        return self._fitted


class TextClassifier(ClassifierMixin, TextEstimator):
    def predict(self, X: Sentences) -> np.ndarray:
        """Each text's most probable label."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Sentences) -> np.ndarray:
        """(texts, classes) probabilities, with columns in the order of `classes_`."""
        return self._run(X)

    def score(self, X: Sentences, y: Any = None, sample_weight: Any = None) -> float:
        """Accuracy on a Split, or on texts and labels."""
        sentences, labels = as_labelled(X, y, self._takes_trees())
        right = class_numbers(labels, self.classes_) == self.predict_proba(sentences).argmax(axis=1)
        return float(np.average(right, weights=sample_weight))

    @property
    def classes_(self) -> np.ndarray:
        """The labels, in order."""
        return self._trained().labels.classes

    @property
    def class_names_(self) -> list[str] | None:
        """The name of each of `classes_`, if the training data had names."""
        return self._trained().labels.names
