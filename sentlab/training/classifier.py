"""The sentence classifier: every model, behind scikit-learn's interface."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sentlab.data.inputs import Sentence, as_sentences
from sentlab.models import Head
from sentlab.training.encoder_estimator import ARGUMENTS, EncoderEstimator
from sentlab.training.estimator import TextClassifier
from sentlab.trees import Tree


@dataclass(repr=False, eq=False, kw_only=True)
class Classifier(TextClassifier, EncoderEstimator):
    __doc__ = f"""A sentence encoder and all that it takes to train and use it.

    >>> classifier = Classifier("tree-lstm", vectors="spacy", supervise="phrases")
    >>> classifier.fit(sst.train, dev=sst.dev).score(sst.test)  # doctest: +SKIP

    Wherever texts are expected, a Split or a list of trees will do. A tree model parses any text
    that comes without a tree. A setting left as None takes the model's `training_defaults`.

    Args:{ARGUMENTS}
        head: "classification" or, for labels that are numbers, "regression" or "ordinal". For a
            loss of your own, a subclass of `sentlab.models.Head`.
        supervise: Learn from the "root" labels, from `subtrees` sampled "subtrees" as well, or from
            all "phrases". The last two need trees with labels inside.
        class_weight: "balanced" makes every class count equally in the loss. A dict gives the
            weights of some labels, and the rest have 1.
        select: The dev score that chooses the epoch: "accuracy", "balanced_accuracy", "macro_f1" or
            "loss"; or "last". By default accuracy, balanced accuracy if there are class weights,
            and the last epoch if there are under 30 dev rows.
    """

    head: str | type[Head] = "classification"
    supervise: str = "root"
    subtrees: int = 8000
    class_weight: str | Mapping[Any, float] | None = None
    select: str | None = None

    def predict_nodes(self, text: Sentence) -> Tree:
        """The text's tree, with the predicted label at every node."""
        return self._trained().predict_nodes(as_sentences([text])[0])
