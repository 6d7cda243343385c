"""Opening a saved model without knowing which estimator wrote it."""

from typing import Any

import torch

from sentlab.files import FilePath
from sentlab.saving import model_file
from sentlab.training.classifier import Classifier
from sentlab.training.regressor import Regressor
from sentlab.training.transformer import TransformerClassifier

_ESTIMATORS: dict[str, Any] = {
    kind.__name__: kind for kind in (Classifier, Regressor, TransformerClassifier)
}


def load(
    path: FilePath, device: str | torch.device = "auto"
) -> Classifier | Regressor | TransformerClassifier:
    """Read a saved model, as the kind of estimator that wrote it."""
    saved = model_file.read(path, None, model=None, head=None, tokeniser=None)
    return _ESTIMATORS[saved.details["estimator"]]._from_file(saved, device)
