"""Setting rows aside for choosing or for testing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from sentlab.data.split import Split
from sentlab.text import tokenise


def hold_out(split: Split, share: float, seed: int = 0) -> tuple[Split, Split]:
    """The rows that stay, and about `share` of each class's rows, set aside at random.

    Copies of a text go to the same side, so none is tested on what it was trained on, and every
    class stays represented among the rows that stay.
    """
    held = held_rows(split.texts, split.labels, share, seed)
    return split.take(np.flatnonzero(~held)), split.take(np.flatnonzero(held))


def held_rows(texts: Sequence[str], labels: Sequence[Any], share: float, seed: int) -> np.ndarray:
    """`hold_out` as a mask of the rows set aside."""
    if not 0 < share < 1:
        raise ValueError(f"the share to hold out must be between 0 and 1, not {share!r}")
    copies = defaultdict(list)
    for row, text in enumerate(texts):
        copies[same_text(text)].append(row)
    groups = list(copies.values())
    by_class = defaultdict(list)
    for place in np.random.default_rng(seed).permutation(len(groups)):
        by_class[labels[groups[place][0]]].append(groups[place])

    held = np.zeros(len(texts), dtype=bool)
    spare = Counter(labels)  # rows of each class not yet set aside
    owed = 0.5  # carried from class to class, so that many small classes still add up to the share
    for class_groups in by_class.values():
        owed = owed % 1 + share * sum(map(len, class_groups))
        for rows in class_groups:
            if len(rows) > owed:
                continue
            taken = Counter(labels[row] for row in rows)
            if all(spare[label] > number for label, number in taken.items()):
                spare.subtract(taken)
                held[rows] = True
                owed -= len(rows)
    if not held.any():
        raise ValueError(
            f"{len(groups):,} distinct texts in {len(spare):,} classes are too few to hold out "
            f"{share:.0%} and leave every class something to learn from"
        )
    return held


def deal_folds(labels: Sequence[Any], groups: Sequence[Hashable], folds: int) -> np.ndarray:
    """Each row's fold. Classes are spread evenly, and the rows of a group stay together.

    The folds are the same for every model and seed, so that models can be compared in pairs.
    """
    keys = np.array(groups, dtype=object)  # an array of strings pads each to the longest
    _, first_rows, group_of = np.unique(keys, return_index=True, return_inverse=True)
    # RandomState, because NumPy promises that its stream will never change.
    shuffled = np.random.RandomState(0).permutation(len(first_rows))
    by_class = shuffled[np.argsort(np.array(labels)[first_rows[shuffled]], kind="stable")]
    return (by_class.argsort() % folds)[group_of]


def text_folds(split: Split, folds: int) -> np.ndarray:
    """Each row's fold, with copies of a text together. Few texts may fill fewer folds."""
    if not isinstance(folds, int | np.integer) or folds < 2:
        raise ValueError(f"folds must be a whole number from 2, not {folds!r}")
    fold_of = deal_folds(split.labels, list(map(same_text, split.texts)), folds)
    if not fold_of.any():
        raise ValueError("cross-validation needs at least two different texts")
    return fold_of


def same_text(text: str) -> str:
    """A key shared by texts that have the same tokens, whatever their case or spacing."""
    return " ".join(tokenise(text))
