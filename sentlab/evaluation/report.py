"""How good a model is: beside the baselines, where it errs, and whether the test was fair."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sentlab.data.inputs import as_labelled, class_numbers, find_classes
from sentlab.data.split import Split
from sentlab.evaluation import baselines, metrics
from sentlab.evaluation.estimators import fit, fresh, inputs, label_array, predicts_numbers
from sentlab.evaluation.holdout import same_text, text_folds
from sentlab.evaluation.statistics import accuracy_interval
from sentlab.text import tokenise

MOST_PRINTED_CLASSES, PRINTED_WIDTH = 20, 100
MOST_SVM_WEIGHTS = 50_000_000  # it has one for each class and feature; rare features give way


@dataclass(repr=False)
class RegressionReport:
    """What `report` makes for a regressor. Print it to see the main tables."""

    scores: pd.DataFrame  # a row for the model and for each baseline
    intervals: pd.DataFrame  # their 95% intervals: the columns are (score, "low" or "high")
    predictions: pd.DataFrame  # text, true, predicted and error, for each test row
    overlap: dict[tuple[str, str], int]  # rows of the second split whose text is in the first
    folds: int | None  # if the predictions come from cross-validation

    def mistakes(self, count: int | None = 10) -> pd.DataFrame:
        """The rows with the largest errors. None gives all."""
        rows = self.predictions.sort_values("error", key=abs, ascending=False, kind="stable")
        return rows.iloc[:count]

    def __repr__(self) -> str:
        return _page(self, "", {"Largest errors": _text(self.mistakes(5))})


@dataclass(repr=False)
class Report:
    """What `report` makes for a classifier. Print it to see the main tables.

    `classes` and `confusion` are indexed by label. The other tables use the classes' names.
    """

    scores: pd.DataFrame  # accuracy and macro-F1 of the model and the two baselines
    classes: pd.DataFrame  # precision, recall, F1 and test rows, by class
    confusion: pd.DataFrame  # rows are true classes, columns are predicted
    overlap: dict[tuple[str, str], int]  # rows of the second split whose text is in the first
    intervals: pd.DataFrame  # the scores' 95% intervals: the columns are (score, "low" or "high")
    predictions: pd.DataFrame  # text, true, predicted, confidence and correct, for each test row
    names: dict[Any, str]  # by label, where the data has class names
    folds: int | None  # if the predictions come from cross-validation

    def mistakes(self, count: int | None = 10) -> pd.DataFrame:
        """The wrong predictions that the model was most confident of. None gives all."""
        wrong = self.predictions[~self.predictions.correct].drop(columns="correct")
        return wrong.sort_values("confidence", ascending=False, kind="stable").iloc[:count]

    def confused_pairs(self, count: int | None = 10) -> pd.DataFrame:
        """The commonest kinds of mistake, with their rows and their share of the true class."""
        kinds = self.mistakes(None).groupby(["true", "predicted"], sort=False)
        pairs = kinds.size().reset_index(name="rows")
        pairs["share"] = pairs.rows / self.predictions.true.value_counts().loc[pairs.true].values
        return pairs.sort_values(["rows", "share"], ascending=False, ignore_index=True).iloc[:count]

    def calibration(self, bins: int = 10) -> pd.DataFrame:
        """For equal ranges of confidence: mean confidence, accuracy, its 95% interval, and rows."""
        rows = self.predictions
        if rows.confidence.isna().any():
            raise ValueError("calibration needs a classifier that has predict_proba")
        table = [
            (one.confidence.mean(), *accuracy_interval(one.correct.mean(), len(one)), len(one))
            for _, one in rows.groupby(np.ceil(rows.confidence * bins).clip(1, bins))
        ]
        return pd.DataFrame(table, columns=["confidence", "accuracy", "low", "high", "rows"])

    @property
    def calibration_error(self) -> float:
        """The expected calibration error (ECE): the mean gap between confidence and accuracy."""
        bins = self.calibration()
        return float(np.average(abs(bins.confidence - bins.accuracy), weights=bins.rows))

    def __repr__(self) -> str:
        classes, sections = self.classes.rename(self.names), {}
        if len(classes) > MOST_PRINTED_CLASSES:
            worst = classes[classes.rows > 0].nsmallest(10, "F1")
            sections[f"By class: the {len(worst)} of {len(classes):,} with lowest F1"] = _text(
                worst
            )
        else:
            sections["By class"] = _text(classes)
            matrix = _text(self.confusion.rename(index=self.names, columns=self.names))
            if matrix.index("\n") <= PRINTED_WIDTH:
                sections["Confusion matrix"] = matrix
        if "Confusion matrix" not in sections:
            sections["Most confused pairs"] = _text(self.confused_pairs(), index=False)
        if self.predictions.confidence.notna().all():
            sections["Most confident mistakes"] = _text(self.mistakes(5))
            sections["Calibration"] = (
                f"mean confidence {self.predictions.confidence.mean():.3f}, "
                f"expected calibration error {self.calibration_error:.3f}"
            )
        accuracy = self.scores.accuracy["model"]
        error = (accuracy * (1 - accuracy) / len(self.predictions)) ** 0.5
        return _page(self, f" (standard error of the accuracy: {error:.3f})", sections)


def report(
    classifier: Any,
    train: Split,
    test: Split | None = None,
    dev: Split | None = None,
    *,
    folds: int | None = None,
) -> Any:
    """Score a fitted classifier or regressor on `test`, beside baselines fitted on `train`.

    With `folds` in place of `test`, it need not be fitted. Each row of `train` is then predicted by
    a copy that was trained on the other folds, and copies of a text share a fold.

    The result is a `Report` or, for a regressor, a `RegressionReport`.
    """
    if (test is None) == (folds is None):
        raise ValueError("give either a test set, or folds=5 to cross-validate")
    tested, regression = train if test is None else test, predicts_numbers(classifier)
    labels = [*as_labelled(train)[1], *as_labelled(tested)[1]]
    known = [] if regression or test is None else np.asarray(classifier.classes_).tolist()
    if known:  # refuses labels of another kind altogether
        class_numbers(tested.labels, np.array(known, dtype=object))
    classes = None if regression else find_classes([*known, *labels])

    if folds is None:
        answers = _answers(classifier, train, tested, classes)
    else:
        fold_of, parts = text_folds(train, folds), []
        for fold in range(folds := int(fold_of.max()) + 1):
            rest, held = train[fold_of != fold], fold_of == fold
            # A fold may hold the only row of the second class, which leaves nothing to learn.
            learns = regression or len(set(rest.labels)) > 1
            model = fit(fresh(classifier) if learns else baselines.majority(), rest, dev)
            parts.append(_answers(model, rest, train[held], classes).set_axis(held.nonzero()[0]))
        answers = pd.concat(parts).sort_index()

    splits = {"train": train, "dev": dev, "test": test}
    texts = {name: list(map(same_text, split.texts)) for name, split in splits.items() if split}
    overlap = {
        (first, second): sum(map(set(texts[first]).__contains__, texts[second]))
        for first, second in combinations(texts, 2)
    }
    rows = pd.DataFrame({"text": pd.Series(tested.texts, dtype=object)})
    if classes is None:
        truth = np.array(tested.labels, dtype=float)
        rows = rows.assign(true=truth, predicted=answers.model, error=answers.model - truth)
        return RegressionReport(*metrics.regression(truth, answers), rows, overlap, folds)

    names = dict(zip(known, getattr(classifier, "class_names_", None) or [], strict=False))
    for split in (train, tested):
        names |= dict(enumerate(getattr(split, "class_names", None) or []))
    shown = label_array(names.get(label, label) for label in classes.tolist())
    truth, predicted = class_numbers(tested.labels, classes), answers.model.to_numpy()
    rows = rows.assign(true=shown[truth], predicted=shown[predicted])
    rows = rows.assign(confidence=answers.pop("confidence"), correct=truth == predicted)
    scores, intervals = metrics.classification(truth, answers)
    by_class, confusion = metrics.by_class(truth, predicted, classes)
    confusion.attrs["names"] = names  # for `sentlab.plots.confusion`
    return Report(scores, by_class, confusion, overlap, intervals, rows, names, folds)


def _answers(model: Any, train: Split, test: Split, classes: np.ndarray | None) -> pd.DataFrame:
    """The model's and the baselines' predictions: class numbers or, with no classes, values."""
    tokeniser = getattr(model, "tokeniser", None) or tokenise
    predicted = model.predict(inputs(model, test))
    if classes is None:
        ridge = fit(baselines.tfidf_ridge(tokeniser), train).predict(test.texts)
        mean = np.mean(train.labels)
        return pd.DataFrame({"model": predicted, "TF-IDF + ridge": ridge, "mean": mean})

    known, predicted = class_numbers(train.labels, classes), label_array(predicted).tolist()
    svm = baselines.tfidf_svm(tokeniser)
    svm.set_params(tfidfvectorizer__max_features=MOST_SVM_WEIGHTS // len(classes))
    common = baselines.majority().fit(train.texts, known).predict(test.texts)
    linear = svm.fit(train.texts, known).predict(test.texts) if np.ptp(known) else common
    answers = {"model": class_numbers(predicted, classes), "TF-IDF + SVM": linear}
    confidence = np.nan
    if hasattr(model, "predict_proba"):
        columns = class_numbers(predicted, label_array(model.classes_))
        confidence = model.predict_proba(inputs(model, test))[np.arange(len(test)), columns]
    return pd.DataFrame(answers | {"majority": common, "confidence": confidence})


def _page(result: Report | RegressionReport, note: str, sections: dict[str, str]) -> str:
    scores: dict[Any, dict[Any, str]] = defaultdict(dict)
    for name, row in result.scores.iterrows():
        for score, value in row.items():
            low, high = result.intervals.loc[name][score]
            interval = "" if np.isnan(low) else f" ({low:.3f} to {high:.3f})"
            scores[score][name] = "-" if np.isnan(value) else f"{value:.3f}{interval}"
    rows = f"rows, by {result.folds}-fold cross-validation" if result.folds else "test rows"
    overlap = [
        f"\n  {count:,} {second} rows repeat a text of {first}"
        for (first, second), count in result.overlap.items()
        if count
    ]
    title = f"Scores on {len(result.predictions):,} {rows}, with 95% intervals{note}"
    sections = {title: pd.DataFrame(scores).to_string()} | sections
    parts = [f"{heading}\n{body}" for heading, body in sections.items()]
    if result.overlap:
        parts.append("Overlap between splits" + ("".join(overlap) or ": none"))
    return "\n\n".join(parts)


def _text(table: pd.DataFrame, index: bool = True) -> str:
    """A table to print. Each text gets a line of its own, in quotes, under its row."""
    if table.empty:
        return "none"
    numbers = (
        table.drop(columns="text") if table.columns.name is None and "text" in table else table
    )
    lines = numbers.to_string(float_format="{:.3f}".format, index=index).split("\n")
    for place, text in enumerate([] if numbers is table else table.text, 1):
        lines[place] += f"\n    {text[:90] + '...' * (len(text) > 90)!r}"
    return "\n".join(lines)
