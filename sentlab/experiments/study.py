"""Several models' predictions on the same rows: their table, and the tests between them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from sentlab.evaluation import statistics
from sentlab.evaluation.statistics import Difference, Estimate
from sentlab.experiments import tables
from sentlab.experiments.records import Folder
from sentlab.experiments.sentences import sst_sentences


@dataclass(repr=False, eq=False)
class Study:
    """What `run` and `load_study` return. Print it to see its table."""

    rows: pd.DataFrame  # each test row's label, length and length_bin; from `run`, its text too
    predictions: dict[str, np.ndarray]  # by model: (seeds, rows)
    runs: pd.DataFrame  # each run's model, seed, fold, score and seconds
    metric: str = "accuracy"  # or "mean_absolute_error", for regressors

    def scores(self, model: str) -> np.ndarray:
        """(seeds, rows): whether each prediction is right, or a regressor's absolute error."""
        if model not in self.predictions:
            raise ValueError(f"this study has no model {model!r}, only {list(self.predictions)}")
        predicted, labels = self.predictions[model], self.rows.label.to_numpy()
        return predicted == labels if self.metric == "accuracy" else np.abs(predicted - labels)

    def table(self) -> pd.DataFrame:
        """Each model's mean score, its SD over the runs, a 95% interval, and seconds a run."""
        estimates = [_estimate(self.scores(model)) for model in self.predictions]
        index = pd.Index(self.predictions, name="model")
        table, runs = pd.DataFrame(estimates, index), self.runs.groupby("model")
        table = table.assign(
            runs=runs.size(), sd=runs[self.metric].std(), seconds=runs.seconds.mean()
        )
        return table[["runs", "mean", "sd", "low", "high", "seconds"]].rename(
            columns={"mean": self.metric}
        )

    def compare(self, first: str, second: str) -> Difference:
        """The first model's score less the second's: a paired bootstrap over seeds and rows."""
        return statistics.compare(self.scores(first), self.scores(second))

    def comparisons(
        self, pairs: Iterable[tuple[str, str]] | Mapping[str, tuple[str, str]] | None = None
    ) -> pd.DataFrame:
        """`compare` for each pair, by default all, with Holm's correction in `p_holm`.

        A dict of pairs gives each row a name.
        """
        if not isinstance(pairs, Mapping):
            pairs = combinations(self.predictions, 2) if pairs is None else pairs
            pairs = {f"{first} - {second}": (first, second) for first, second in pairs}
        gaps = [self.compare(*pair) for pair in pairs.values()]
        table = pd.DataFrame(gaps, list(pairs), Difference._fields)
        return table.assign(p_holm=statistics.holm(table.p))

    def by_length(self, model: str) -> pd.DataFrame:
        """A model's mean score and its 95% interval in each bin, named by its range of lengths."""
        scores, table = self.scores(model), []
        for _, rows in self.rows.groupby("length_bin", observed=True):
            span = f"{rows.length.min()}–{rows.length.max()}"
            table.append((span, len(rows), *_estimate(scores[:, rows.index])))
        return pd.DataFrame(table, columns=["length", "rows", *Estimate._fields]).set_index(
            "length"
        )

    def __repr__(self) -> str:
        return self.table().to_string(float_format="{:.3f}".format)


def load_study(
    recipes: str | Sequence[str], dataset: str = "sst5", folder: Folder | None = None
) -> Study:
    """The book's runs on "sst5" or "sst2", for some recipes or for a study such as "encoders".

    With a `folder`, the runs that `reproduce` wrote there take the place of the stored ones.
    """
    rows, runs = sst_sentences(dataset), tables.results(folder)
    runs = runs[runs.dataset == dataset].rename(columns={"recipe": "model"})
    if isinstance(recipes, str):
        recipes = runs.model[runs.study == recipes].unique().tolist() or [recipes]
    predictions = {recipe: tables.predictions(recipe, dataset, folder) for recipe in recipes}
    runs = runs[runs.model.isin(recipes)].drop_duplicates("key", ignore_index=True)
    return Study(rows, predictions, runs[["model", "seed", "fold", "accuracy", "seconds"]])


def _estimate(scores: np.ndarray) -> Estimate:
    if scores.shape[1] < statistics.FEWEST_SENTENCES:
        return Estimate(float(scores.mean()), np.nan, np.nan)
    return statistics.bootstrap(scores)
