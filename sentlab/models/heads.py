"""Ways to read a model's output: as classes, a rating, a score with thresholds, or a value."""

import torch
from torch import Tensor, nn


class Head(nn.Module):
    """Turns a model's scores, `outputs` for each sentence, into class probabilities and a loss."""

    outputs = 1
    ordered = False  # whether the labels must be numbers

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.classes = classes

    def set_labels(self, labels: list) -> None:
        """Called once before training with each class's label, for a head that needs them."""

    def log_probabilities(self, scores: Tensor) -> Tensor:
        """(batch, classes), from scores of shape (batch, outputs)."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `log_probabilities`")

    def loss(self, scores: Tensor, targets: Tensor) -> Tensor:
        """Each example's loss: unless a head says otherwise, -log p(its class)."""
        return nn.functional.nll_loss(self.log_probabilities(scores), targets, reduction="none")


class ClassificationHead(Head):
    """p = softmax(scores). Every mistake is as bad as any other."""

    def __init__(self, classes: int) -> None:
        super().__init__(classes)
        self.outputs = classes

    def log_probabilities(self, scores: Tensor) -> Tensor:
        return scores.log_softmax(dim=1)


class RegressionHead(Head):
    """rating = (classes - 1) sigmoid(s), trained by squared error and rounded to a class.

    The labels are rescaled to `positions` from 0 to classes - 1, keeping their relative gaps.
    """

    ordered = True
    positions: Tensor

    def __init__(self, classes: int) -> None:
        super().__init__(classes)
        self.register_buffer("positions", torch.arange(float(classes)))

    def set_labels(self, labels: list) -> None:
        values = torch.tensor(labels, dtype=torch.double) - labels[0]
        self.positions.copy_(values * (self.classes - 1) / values[-1])

    def rating(self, scores: Tensor) -> Tensor:
        return (self.classes - 1) * scores[:, 0].sigmoid()

    def loss(self, scores: Tensor, targets: Tensor) -> Tensor:
        return (self.rating(scores) - self.positions[targets]) ** 2

    def log_probabilities(self, scores: Tensor) -> Tensor:
        # A rating has no probabilities of its own. This bell curve peaks at the rounded rating.
        distances = self.rating(scores)[:, None] - self.positions
        return (-(distances**2)).log_softmax(dim=1)


class OrdinalHead(Head):
    """p(class <= k) = sigmoid(t_k - s), with learned, rising thresholds t (McCullagh 1980)."""

    ordered = True

    def __init__(self, classes: int) -> None:
        super().__init__(classes)
        # Learning the gaps' logarithms keeps the thresholds in order. They start evenly likely.
        start = torch.logit(torch.arange(1, classes) / classes)
        self.first = nn.Parameter(start[:1].clone())
        self.log_gaps = nn.Parameter(start.diff().log())

    def thresholds(self) -> Tensor:
        return torch.cat([self.first, self.log_gaps.exp()]).cumsum(0)  # (classes - 1,)

    def log_probabilities(self, scores: Tensor) -> Tensor:
        # sigmoid(a) - sigmoid(b) = sigmoid(a) sigmoid(-b) (1 - exp(b - a)), whose log is stable.
        margins = self.thresholds() - scores  # (batch, classes - 1)
        pad, log_sigmoid = nn.functional.pad, nn.functional.logsigmoid
        widths = (-torch.expm1(-self.log_gaps.exp())).log()
        below, above = log_sigmoid(margins), log_sigmoid(-margins)
        return pad(below, (0, 1)) + pad(above, (1, 0)) + pad(widths, (1, 1))


class ValueHead(Head):
    """A `Regressor`'s head. The one score is the value, in standard deviations from the mean."""

    def loss(self, scores: Tensor, targets: Tensor) -> Tensor:
        """Each example's squared error."""
        return (scores[:, 0] - targets) ** 2
