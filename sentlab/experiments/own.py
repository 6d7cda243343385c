"""A study of the reader's own estimators, on the reader's own data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from sentlab import __version__
from sentlab.data import Split
from sentlab.data.inputs import as_labelled, class_numbers, find_classes
from sentlab.devices import choose_device
from sentlab.evaluation.estimators import fresh, label_array, predicts_numbers
from sentlab.evaluation.holdout import text_folds
from sentlab.evaluation.statistics import FEWEST_SENTENCES
from sentlab.experiments import fingerprint, records
from sentlab.experiments.records import OWN, Folder, Record, digest
from sentlab.experiments.runner import FOLDER, complete
from sentlab.experiments.runs import Run, Splits
from sentlab.experiments.sentences import LENGTH_BINS
from sentlab.experiments.study import Study
from sentlab.text import tokenise


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnRun(Run):
    """A run that carries its estimator and its rows, since a worker cannot look them up."""

    unfitted: Any = field(repr=False)
    rows: Splits = field(repr=False)
    behaviour: list[float] = field(repr=False)
    sample_from: Splits = field(repr=False)

    def estimator(self) -> Any:
        return fresh(self.unfitted, seed=self.seed, random_state=self.seed, progress=False)

    def splits(self) -> Splits:
        return self.rows

    def check_worker(self) -> None:
        found = fingerprint.observe(self.unfitted, *self.sample_from[:2])
        if not fingerprint.agree(found, self.behaviour):
            raise RuntimeError(
                f"{self.recipe!r} gives other results in a worker than here, so their code or "
                "libraries differ. If you have edited a module, restart Python, or pass jobs=1"
            )


def run(
    estimators: Mapping[str, Any],
    train: Split,
    dev: Split | None = None,
    test: Split | None = None,
    *,
    seeds: int | Iterable[int] | None = None,
    folds: int | None = None,
    folder: Folder = FOLDER,
    jobs: int | None = None,
    progress: bool = True,
) -> Study:
    """Train a fresh copy of each estimator with each seed, and test it.

    Each run is written to `folder` as it ends. It is done again only if its data, its settings or
    the behaviour of its code has changed.

    Args:
        estimators: By name. Classifiers or regressors: sentlab's, or scikit-learn's on texts.
        train: The rows to learn from.
        dev: Given to each `fit` that takes dev data.
        test: The rows to score.
        seeds: How many, or which. They replace each `seed` and `random_state`. By default three,
            or one with `folds`.
        folds: In place of `test`, cross-validate on `train`. Every seed runs every fold, and
            copies of a text share a fold.
        folder: Where the runs are kept.
        jobs: Runs at a time. By default, one for each of joblib's workers, or one on a GPU.
        progress: Show a progress bar.
    """
    if (test is None) == (folds is None):
        raise ValueError("give either test= rows, or folds=5 to cross-validate on train")
    tested = train if test is None else test
    regression = _check(estimators, train, dev, tested)
    seeds = (1 if folds else 3) if seeds is None else seeds
    seeds = list(dict.fromkeys(range(seeds) if isinstance(seeds, int | np.integer) else seeds))
    if not seeds or not all(isinstance(seed, Integral) and seed >= 0 for seed in seeds):
        raise ValueError(f"seeds must be a count from 1, or whole numbers from 0, not {seeds}")

    parts: dict[int | None, Splits] = {None: (train, dev, tested)}
    order = np.arange(len(tested))  # puts the folds' predictions back in the order of the rows
    if folds is not None:
        fold_of = text_folds(train, folds)
        parts = {
            k: (train[fold_of != k], dev, train[fold_of == k]) for k in range(max(fold_of) + 1)
        }
        order = fold_of.argsort(kind="stable").argsort()
    data = {fold: digest(list(map(_contents, rows))) for fold, rows in parts.items()}
    first, texts = next(iter(parts.values())), [*train.texts, *(dev.texts if dev else [])]
    texts += [] if test is None else test.texts

    records.check_writable(folder)
    identities: dict[Run, Record] = {}
    for name, estimator in estimators.items():
        unfitted = fresh(estimator, seed=0, random_state=0, progress=False)
        settings = {"sentlab": __version__, "estimator": fingerprint.describe(unfitted, texts)}
        found = fingerprint.observe(unfitted, *first[:2])
        # Processors round differently, so the key takes an earlier run's numbers if they agree.
        earlier = records.behaviours(folder, name)
        behaviour = next((one for one in earlier if fingerprint.agree(one, found)), found)
        for seed in map(int, seeds):
            for fold, rows in parts.items():
                identity = {"dataset": OWN, "recipe": name, "seed": seed, "fold": fold}
                carried = {"unfitted": unfitted, "rows": rows, "sample_from": first}
                one = OwnRun(OWN, name, seed, fold, behaviour=found, **carried)
                identity |= {"settings": settings, "behaviour": behaviour}
                identity |= {"data_digest": data[fold], "vectors_digest": None}
                identities[one] = {"key": digest(identity), "studies": [OWN]} | identity

    if jobs is None:
        chosen = [pair for one in estimators.values() for pair in one.get_params().items()]
        devices = [value for name, value in chosen if value and name.split("__")[-1] == "device"]
        jobs = -1 if all(choose_device(one).type == "cpu" for one in devices) else 1
    done = complete(identities, folder, jobs, None, progress)

    predictions = {}
    for name in estimators:
        answers = (label for one in done if one["recipe"] == name for label in one["predictions"])
        predictions[name] = label_array(answers).reshape(len(seeds), -1)[:, order]
    metric = "mean_absolute_error" if regression else "accuracy"
    runs = pd.DataFrame(
        [one | one["scores"] | one["time"] | {"model": one["recipe"]} for one in done],
        columns=["model", "seed", "fold", metric, "seconds"],
    )
    return Study(_describe(tested), predictions, runs.astype({"fold": "Int64"}), metric)


def _check(estimators: Any, train: Split, dev: Split | None, tested: Split) -> bool:
    """Refuse mistakes before anything trains, and say whether this is a study of regressors."""
    if not (isinstance(estimators, Mapping) and estimators) or not all(
        isinstance(name, str) and hasattr(one, "get_params") and not isinstance(one, type)
        for name, one in estimators.items()
    ):
        raise TypeError('expected estimators by name, such as {"mine": sl.Classifier(MyModel)}')
    for rows in (train, train if dev is None else dev, tested):
        if not isinstance(rows, Split):
            raise TypeError(f"expected a sl.data.Split(texts, labels), not a {type(rows).__name__}")
        as_labelled(rows)
    regression, *others = set(map(predicts_numbers, estimators.values()))
    if others:
        raise ValueError("classifiers and regressors have different scores: make a study of each")
    if not regression:  # refuses labels of another kind or spelling
        class_numbers(tested.labels, find_classes(train.labels))
    return regression


def _contents(rows: Split | None) -> Any:
    return rows and (rows.texts, as_labelled(rows)[1], [vars(tree) for tree in rows.trees or []])


def _describe(rows: Split) -> pd.DataFrame:
    """Texts of one length share a bin, or a file that is sorted by class would bias the bins."""
    lengths = [len(tokenise(text)) for text in rows.texts]
    bins = np.clip(len(rows) // (2 * FEWEST_SENTENCES), 1, len(LENGTH_BINS))
    edges = np.quantile(lengths, np.arange(1, bins) / bins)
    return rows.to_frame().assign(length=lengths, length_bin=np.searchsorted(edges, lengths))
