"""What a table's labels ask for: classes, numbers, or care for a rare class."""

import re
from collections import Counter
from typing import Any

import numpy as np
import torch

from sentlab.data.inputs import class_numbers
from sentlab.data.labels import ONE_LABEL, spelling
from sentlab.data.split import Split
from sentlab.evaluation.selection import FEWEST_DEV_ROWS, class_scores
from sentlab.training.labels import MOST_FRACTIONAL_CLASSES

SKEWED = 6  # rows of the commonest class for each row of a rare one
DOMINANT = 0.8  # one class's share of the rows, from which class weights help
FEWEST_RARE_ROWS = 5  # a smaller class is more likely a slip than a thing to learn
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d+|,\d\d?)?|\.\d+)([eE][-+]?\d+)?")  # not 007 or 1,200


def find_task(labels: list[Any]) -> str:
    """Whether the labels are for "classification" or "regression". Other kinds are refused."""
    written = sorted(set(map(str, labels)))
    numeric = all(map(_NUMBER.fullmatch, written))
    many = numeric and len(written) > MOST_FRACTIONAL_CLASSES
    parts = {one: [spelling(x.strip(" []'\"")) for x in re.split("[,|;]", one)] for one in written}
    alone = {names[0] for names in parts.values() if len(names) == 1}
    for label, names in parts.items():
        several = len(names) > 1 and not (numeric and names[1] in ("0", "5"))  # 3,5 stars is one
        if several and (alone.issuperset(names) or label.startswith("[")):
            comma = ". If the comma is a decimal point, pass --task regression" * numeric
            raise ValueError(
                f"{label!r:.60} looks like several labels, {ONE_LABEL}. To make each combination "
                f"a class, pass --task classification{comma}"
            )
    if not many:
        return "classification"
    values = np.unique([_number(label) for label in written])
    in_a_run = not (values % 1).any() and len(values) > 0.9 * np.ptp(values)
    # Classes are numbered from 0 or 1, and rows from anywhere. Marks out of 100 are amounts.
    numbered = (values[0] in (0, 1) and values[-1] != 100) or len(values) == len(labels)
    if in_a_run and numbered:
        print("The labels are taken as class numbers. If they are amounts, pass --task regression.")
        return "classification"
    return "regression"


def as_numbers(rows: Split) -> Split:
    """The rows with numbers as labels. A file's 3.50 is read as a string, to keep its spelling."""
    if words := [label for label in rows.labels if not _NUMBER.fullmatch(str(label))]:
        raise ValueError(f"regression needs plain numbers as labels, not {words[0]!r:.60}")
    return Split(rows.texts, list(map(_number, rows.labels)), rows.trees)


def is_skewed(labels: list[Any], large: bool) -> bool:
    """Whether a class is rare. A small table gives up dev rows for it only if another dominates."""
    counts = [count for count in Counter(labels).values() if count >= FEWEST_RARE_ROWS] or [1]
    return max(counts) >= SKEWED * min(counts) and (large or _dominated(labels))


def for_skewed_classes(classifier: Any, train: Split, dev: Split) -> Any:
    """A copy that ends each `fit` by moving its thresholds, with class weights if they help.

    Weights alone are not enough: once a model has memorised the rare rows, they have no effect.
    """

    class WithThresholds(type(classifier)):  # type: ignore[misc]
        def fit(self, X: Split, *, dev: Split) -> Any:
            return move_thresholds(super().fit(X, dev=dev), dev)

    changes, done = {}, "the dev rows set the thresholds between them"
    if _dominated(train.labels):
        few = min(Counter(dev.labels).values()) < FEWEST_DEV_ROWS
        select = "last" if few and not vars(classifier).get("patience") else "macro_f1"
        changes = {"class_weight": "balanced", "select": classifier.select or select}
        done = f"they get equal weight in the loss, with --select {changes['select']},\nand {done}"
    print(f"The classes are skewed, so {done}. --class-weight none turns this off.")
    return WithThresholds(**classifier.get_params() | changes)


@torch.no_grad()
def move_thresholds(classifier: Any, dev: Split) -> Any:
    """Change the last layer's bias, until each class is predicted as often as `dev` has it.

    On a few rare rows, this is steadier than looking for the threshold with the best F1. The change
    is made only if it raises macro-F1 on `dev`.
    """
    logs = np.log(classifier.predict_proba(dev).clip(min=1e-300))
    truth, shifts = class_numbers(dev.labels, classifier.classes_), np.zeros(logs.shape[1])
    classes, counts = np.unique(truth[truth >= 0], return_counts=True)
    for _ in range(5 if len(classes) > 1 else 0):  # one class's shift changes the others' counts
        for number, count in zip(classes, counts, strict=True):
            rivals = np.delete(logs + shifts, number, axis=1).max(axis=1)
            shifts[number] = np.sort(rivals - logs[:, number])[count - 1 : count + 1].mean()
    old, new = (class_scores(x.argmax(axis=1), truth, "macro_f1") for x in (logs, logs + shifts))
    if new["dev_macro_f1"] > old["dev_macro_f1"]:
        bias = classifier.model_.output.bias
        bias += bias.new_tensor(shifts)
    return classifier


def _dominated(labels: list[Any]) -> bool:
    return max(Counter(labels).values()) >= DOMINANT * len(labels)


def _number(label: Any) -> float:
    return float(str(label).replace(",", "."))
