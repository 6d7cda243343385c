"""Checking the texts and labels that a user passes."""

from collections.abc import Iterable, Mapping, Sequence, Set
from math import isfinite
from os import PathLike
from typing import Any

import numpy as np

from sentlab.data.labels import how_to_skip, spelling
from sentlab.data.split import Split
from sentlab.limits import MAX_CHARACTERS, MAX_CLASSES
from sentlab.trees import Tree

Sentence = str | Tree
Sentences = Split | Iterable[Sentence]

_SEVERAL_LABELS = (
    "a text can have only one label. For several, train one yes-or-no classifier for each, as "
    "scikit-learn's OneVsRestClassifier(classifier) does on MultiLabelBinarizer's table"
)


def as_sentences(sentences: Sentences, trees: bool = True) -> list[Sentence]:
    """A list of texts or trees. A Split gives its trees if it has them and they are wanted."""
    if isinstance(sentences, Split):
        sentences = sentences.trees if trees and sentences.trees else sentences.texts
    checked = _as_list(sentences, "texts")
    for row, sentence in enumerate(checked):
        if not isinstance(sentence, str | Tree):
            raise TypeError(f"text {row} (counting from 0) is not a string: {sentence!r:.60}")
        if isinstance(sentence, str) and len(sentence) > MAX_CHARACTERS:
            raise ValueError(
                f"text {row} (counting from 0) has {len(sentence):,} characters, past the limit "
                f"of {MAX_CHARACTERS:,}: cut it into parts"
            )
    return checked


def as_labelled(
    sentences: Sentences, labels: Any = None, trees: bool = True
) -> tuple[list[Sentence], list[Any]]:
    """Texts or trees, and one label for each. A Split or a tree can bring its own."""
    checked = as_sentences(sentences, trees)
    if not checked:
        raise ValueError("there are no texts")
    if labels is None and isinstance(sentences, Split):
        labels = sentences.labels
    elif labels is None:
        labels = [tree.label for tree in checked if isinstance(tree, Tree)]
        if len(labels) < len(checked):
            raise TypeError("the labels are missing: pass a Split, or texts and labels")
    if getattr(labels, "ndim", 1) == 2 and labels.shape[1] > 1:
        raise ValueError(_SEVERAL_LABELS)
    labels = [
        label.item() if isinstance(label, np.generic) else label
        for label in _as_list(labels, "labels")
    ]
    if len(labels) != len(checked):
        raise ValueError(
            f"texts and labels differ in length: {len(checked):,} texts but {len(labels):,} labels"
        )
    for row, label in enumerate(labels):
        if isinstance(label, list | tuple | Set | np.ndarray):
            raise ValueError(_SEVERAL_LABELS)
        if not _is_label(label):
            raise ValueError(
                f"label {row} (counting from 0) is missing, or is not a string or a number: "
                f"{label!r:.60}"
            )
    return checked, labels


def as_dev(dev: Any, trees: bool) -> tuple[list[Sentence], list[Any]] | None:
    """The `dev` of a `fit`: nothing, a pair of texts and labels, or what brings its own labels."""
    if dev is None:
        return None
    pair = isinstance(dev, tuple | list) and len(dev) == 2 and not isinstance(dev[0], Tree)
    texts, labels = dev if pair else (dev, None)
    return as_labelled(texts, labels, trees)


def find_classes(labels: Iterable[Any]) -> np.ndarray:
    """The distinct labels in order, numbers before strings."""
    classes = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
    if len(classes) < 2:
        raise ValueError(f"the labels hold a single class, {classes[0]!r}: at least two are needed")
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"the labels hold {len(classes):,} classes, past the limit of {MAX_CLASSES:,}: "
            "are texts and labels swapped? For real numbers, use sentlab.Regressor"
        )
    # Any other array would turn a 1 into "1" beside a string, and into 1.0 beside a fraction.
    kinds = set(map(type, [*classes, *np.array(classes).tolist()]))
    return np.array(classes, dtype=object if len(kinds) > 1 or str in kinds else None)


def class_numbers(labels: Sequence[Any], classes: np.ndarray) -> np.ndarray:
    """Each label's place in `classes`, or -1."""
    places = {label: place for place, label in enumerate(classes.tolist())}
    numbers = np.array([places.get(label, -1) for label in labels], dtype=np.int64)
    if (numbers < 0).all():
        raise ValueError(
            f"none of these labels, such as {labels[0]!r}, is one of the training data's classes: "
            f"{classes.tolist()!r:.200}"
        )
    spellings = {spelling(label): label for label in places}
    for label in set(labels) - places.keys() - {None}:
        if spelling(label) in spellings:
            raise ValueError(
                f"the label {label!r} is not among the training data's, but "
                f"{spellings[spelling(label)]!r} is: write them alike"
            )
        if spelling(label) == "-1":
            raise ValueError(
                'some rows have the label -1, a common mark for "no label", and the training data '
                f"does not. Leave them out, as by reading the file with {how_to_skip([-1])}"
            )
    return numbers


def as_weights(weights: Any, rows: int) -> np.ndarray | None:
    """The `sample_weight` of a `fit`."""
    if weights is None:
        return None
    checked = np.array(_as_list(weights, "weights"), dtype=float)
    if checked.shape != (rows,) or not (np.isfinite(checked) & (checked >= 0)).all():
        raise ValueError(f"sample_weight needs a number, 0 or more, for each of the {rows:,} texts")
    return checked


def _is_label(label: Any) -> bool:
    if isinstance(label, str):
        return bool(label.strip())
    return isinstance(label, int) or (isinstance(label, float) and isfinite(label))


def _as_list(items: Any, name: str) -> list[Any]:
    if isinstance(items, str | bytes | Tree | PathLike):
        kind = "tree" if isinstance(items, Tree) else "string"
        raise TypeError(f"expected a list of {name}, not a single {kind}: put it in [brackets]")
    # Iterating over a DataFrame or a dict would give its keys, and over a set, any order.
    if getattr(items, "ndim", 1) != 1:
        raise TypeError(f"expected one column of {name}, not a table of shape {items.shape}")
    if isinstance(items, Mapping | Set) or not isinstance(items, Iterable):
        raise TypeError(f"expected a list of {name}, not a {type(items).__name__}")
    return items.tolist() if hasattr(items, "tolist") else list(items)
