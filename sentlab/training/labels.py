"""From a user's labels to the targets of training: class numbers, or standardised values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentlab.data.inputs import class_numbers, find_classes
from sentlab.data.labels import spelling

MOST_FRACTIONAL_CLASSES = 20  # more than a scale of half stars has


@dataclass
class Labels:
    classes: np.ndarray = field(default_factory=lambda: np.empty(0))
    names: list[str] | None = None
    scale: tuple[float, float] | None = None  # a regressor's: the values' mean and SD

    @classmethod
    def of_classes(cls, labels: Iterable[Any], names: Sequence[str] | None = None) -> "Labels":
        """`names`, if given, is indexed by the labels."""
        classes = find_classes(labels)
        plain, seen = classes.tolist(), dict[str, Any]()
        for label in plain:
            if (other := seen.setdefault(spelling(label), label)) != label:
                raise ValueError(
                    f"the labels {other!r} and {label!r} differ only in case, spacing or type: "
                    "write them alike"
                )
        if names and all(label in range(len(names)) for label in plain):
            return cls(classes, [names[int(label)] for label in plain])
        return cls(classes)

    @classmethod
    def of_values(cls, labels: Sequence[Any]) -> "Labels":
        values = cls(scale=(0.0, 1.0)).targets(labels, np.float64)
        if values.min() == values.max():
            raise ValueError(f"every label is {labels[0]!r}: there is nothing to learn")
        return cls(scale=(float(values.mean()), float(values.std())))

    def targets(self, labels: Sequence[Any], kind: type = np.float32) -> np.ndarray:
        if self.scale is None:
            return class_numbers(labels, self.classes)
        if words := [label for label in labels if isinstance(label, str)]:
            raise ValueError(f"a Regressor needs numbers as labels, not strings like {words[0]!r}")
        return ((np.array(labels, dtype=float) - self.scale[0]) / self.scale[1]).astype(kind)

    def refuse_continuous(self) -> None:
        if len(self.classes) > MOST_FRACTIONAL_CLASSES and any(
            isinstance(label, float) and not label.is_integer() for label in self.classes.tolist()
        ):
            raise ValueError(
                f"the labels are {len(self.classes):,} different numbers, with fractions, and each "
                "would be a class. To predict a number, use sentlab.Regressor"
            )
