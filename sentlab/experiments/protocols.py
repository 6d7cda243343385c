"""What a run is trained and tested on: a data set's official splits, or one of ten folds."""

from functools import lru_cache
from typing import Any

import numpy as np

from sentlab import data
from sentlab.data import Dataset, Split
from sentlab.evaluation.holdout import deal_folds, same_text

FOLDS = 10
WITH_TEST_SET = ("sst5", "sst2", "trec", "trec-leaked", "tweet", "banking77", "toy")

# Other readings of a data set, for the audit: the set's name, and `sentlab.data.load`'s options.
VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "trec-leaked": ("trec", {"leak_fine_label": True}),
    "polite-quartiles": ("polite", {"rating": "quartiles"}),
    "opi-grouped": ("opi", {}),  # the same rows, but copies of a sentence share a fold
}


def splits(dataset: str, fold: int | None = None) -> tuple[Split, Split | None, Split]:
    """The training, dev and test rows of a run. `fold` is None for a set with its own test rows."""
    loaded = _load(dataset)
    if loaded.test is not None and fold is None:
        return loaded.train, loaded.dev, loaded.test
    if loaded.test is not None or fold not in range(FOLDS):
        wanted = f"from 0 to {FOLDS - 1}" if loaded.test is None else "None"
        raise ValueError(f"for {dataset}, fold must be {wanted}, not {fold!r}")
    rows = loaded.train
    groups = list(map(same_text, rows.texts)) if dataset == "opi-grouped" else range(len(rows))
    tested = deal_folds(rows.labels, groups, FOLDS) == fold
    return rows.take(np.flatnonzero(~tested)), None, rows.take(np.flatnonzero(tested))


@lru_cache(maxsize=4)
def _load(dataset: str) -> Dataset:
    name, options = VARIANTS.get(dataset, (dataset, {}))
    return data.load(name, **options)
