"""How good a classifier is: by class, beside the baselines, and whether the test was fair."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sentlab.data.inputs import as_labelled, class_numbers, find_classes
from sentlab.data.split import Split
from sentlab.evaluation.baselines import majority, tfidf_svm
from sentlab.evaluation.holdout import same_text

WIDEST_PRINTED_MATRIX = 20
MOST_SVM_WEIGHTS = 50_000_000  # it has one for each class and feature; rare features give way


@dataclass(repr=False)
class Report:
    """The tables that `report` makes. Print it to see them all."""

    scores: pd.DataFrame  # accuracy and macro-F1 of the model and the two baselines
    classes: pd.DataFrame  # precision, recall, F1 and test rows, by class
    confusion: pd.DataFrame  # rows are true classes, columns are predicted
    overlap: dict[tuple[str, str], int]  # rows of the second split whose text is in the first

    def __repr__(self) -> str:
        rows, accuracy = self.classes["rows"].sum(), self.scores["accuracy"].iloc[0]
        error = (accuracy * (1 - accuracy) / rows) ** 0.5
        overlap = [
            f"  {count:,} {second} rows repeat a text of {first}"
            for (first, second), count in self.overlap.items()
            if count
        ]
        return "\n".join(
            [
                f"Scores on {rows:,} test rows (standard error of the accuracy: {error:.3f})",
                self.scores.to_string(float_format="{:.3f}".format),
                "\nBy class",
                self.classes.to_string(float_format="{:.3f}".format),
                "\nConfusion matrix",
                self.confusion.to_string(
                    max_rows=WIDEST_PRINTED_MATRIX, max_cols=WIDEST_PRINTED_MATRIX
                ),
                "\nOverlap between splits" + ("" if overlap else ": none"),
                *overlap,
            ]
        )


def report(classifier: Any, train: Split, test: Split, dev: Split | None = None) -> Report:
    """Score a fitted classifier on `test`, beside baselines fitted on `train`."""
    from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

    train_labels, test_labels = as_labelled(train)[1], as_labelled(test)[1]
    class_numbers(test_labels, classifier.classes_)  # refuses labels of another kind altogether
    classes = find_classes([*classifier.classes_.tolist(), *train_labels, *test_labels])
    known, truth = class_numbers(train_labels, classes), class_numbers(test_labels, classes)
    svm = tfidf_svm(classifier.tokeniser) if classifier.tokeniser else tfidf_svm()
    svm.set_params(tfidfvectorizer__max_features=MOST_SVM_WEIGHTS // len(classes))
    answers = {
        "model": class_numbers(classifier.predict(test).tolist(), classes),
        "TF-IDF + SVM": svm.fit(train.texts, known).predict(test.texts),
        "majority": majority().fit(train.texts, known).predict(test.texts),
    }
    # Every row averages over the same classes, those that the test set holds.
    macro = {"labels": np.unique(truth), "average": "macro", "zero_division": 0}
    scores = {
        name: {"accuracy": np.mean(answer == truth), "macro-F1": f1_score(truth, answer, **macro)}
        for name, answer in answers.items()
    }
    every = np.arange(len(classes))
    by_class = precision_recall_fscore_support(
        truth, answers["model"], labels=every, zero_division=0
    )
    table = pd.DataFrame(dict(zip(["precision", "recall", "F1", "rows"], by_class, strict=True)))
    splits = {"train": train, "dev": dev, "test": test}
    texts = {name: list(map(same_text, split.texts)) for name, split in splits.items() if split}
    return Report(
        pd.DataFrame(scores).T,
        table.astype({"rows": int}).set_axis(pd.Index(classes)),
        pd.DataFrame(
            confusion_matrix(truth, answers["model"], labels=every),
            index=pd.Index(classes, name="true"),
            columns=pd.Index(classes, name="predicted"),
        ),
        {
            (first, second): sum(map(set(texts[first]).__contains__, texts[second]))
            for first, second in combinations(texts, 2)
        },
    )
