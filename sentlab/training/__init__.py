"""Training a sentence encoder: batches, a loop, and estimators that put them together."""

from sentlab.evaluation.baselines import majority, tfidf_svm
from sentlab.evaluation.holdout import hold_out
from sentlab.evaluation.report import Report, report
from sentlab.training.batching import batches
from sentlab.training.classifier import Classifier
from sentlab.training.loading import load
from sentlab.training.loop import train_epoch
from sentlab.training.regressor import Regressor
from sentlab.training.transformer import TransformerClassifier, embed

__all__ = [
    "Classifier",
    "Regressor",
    "Report",
    "TransformerClassifier",
    "batches",
    "embed",
    "hold_out",
    "load",
    "majority",
    "report",
    "tfidf_svm",
    "train_epoch",
]
