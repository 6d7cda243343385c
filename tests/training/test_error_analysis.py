import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

import sentlab as sl
from sentlab.data import Split
from sentlab.evaluation.holdout import text_folds


def linear(model=None):
    return make_pipeline(CountVectorizer(), model or LogisticRegression())


@pytest.fixture(scope="module")
def judged():
    toy = sl.data.load("toy")
    model = linear().fit(toy.train.texts, toy.train.labels)
    probabilities = model.predict_proba(toy.test.texts)
    return sl.training.report(model, toy.train, toy.test), np.array(toy.test.labels), probabilities


def test_mistakes_and_pairs_come_worst_first(judged):
    report, truth, probabilities = judged
    wrong = probabilities.argmax(axis=1) != truth
    assert len(report.mistakes(None)) == wrong.sum()
    assert report.mistakes().index[0] == (probabilities.max(axis=1) * wrong).argmax()
    counts = metrics.confusion_matrix(truth, probabilities.argmax(axis=1))
    true, predicted, rows, share = next(report.confused_pairs().itertuples(index=False))
    true, predicted = map(sl.data.load("toy").class_names.index, (true, predicted))
    assert rows == counts[true, predicted] == (counts - np.diag(counts.diagonal())).max()
    assert share == rows / counts[true].sum()


def test_calibration_agrees_with_scikit_learn(judged):
    report, truth, probabilities = judged
    right, confidence = probabilities.argmax(axis=1) == truth, probabilities.max(axis=1)
    accuracy, means = calibration_curve(right, confidence, n_bins=10)
    rows = np.histogram(confidence, bins=10, range=(0, 1))[0]
    expected = np.average(abs(accuracy - means), weights=rows[rows > 0])
    assert report.calibration_error == pytest.approx(expected)
    drawn = sl.plots.reliability(report).lines[1].get_xydata()
    np.testing.assert_allclose(drawn, np.transpose([means, accuracy]))


def test_intervals_agree_with_scipy(judged):
    report, truth, probabilities = judged
    predicted, ours = probabilities.argmax(axis=1), report.intervals.loc["model"]
    wilson = stats.binomtest((predicted == truth).sum(), len(truth)).proportion_ci(method="wilson")
    assert ours["accuracy"].tolist() == pytest.approx(list(wilson), abs=1e-4)
    drawn = stats.bootstrap(
        (truth, predicted),
        lambda *pair: metrics.f1_score(*pair, average="macro"),
        **{"paired": True, "method": "percentile", "n_resamples": 300, "random_state": 0},
    )
    assert ours["macro-F1"].tolist() == pytest.approx(list(drawn.confidence_interval), abs=0.015)


class Neighbour(ClassifierMixin, BaseEstimator):
    """Reads the label from the text, but takes 70 for 71."""

    classes_ = np.arange(77)
    class_names_ = [f"a_rather_long_name_of_intent_{label}" for label in range(77)]

    def predict(self, texts):
        return np.array([71 if text == "70" else int(text) for text in texts])

    def predict_proba(self, texts):
        return np.eye(77)[self.predict(texts)]


def test_many_named_classes_stay_legible_and_are_still_indexed_by_label():
    rows = Split([str(n) for n in range(77)] * 3, list(range(77)) * 3)
    report = sl.training.report(Neighbour(), rows, rows)
    assert (report.confusion.loc[70, 71], report.classes.recall[70]) == (3, 0)
    assert report.confused_pairs().values.tolist() == [[*Neighbour.class_names_[70:72], 3, 1]]
    lines = str(report).split("\n")
    assert len(lines) < 50 and max(map(len, lines)) <= 100
    ticks = [tick.get_text() for tick in sl.plots.confusion(report.confusion).get_yticklabels()]
    assert len(ticks) <= 25 and ticks[:2] == Neighbour.class_names_[70:72]
    assert len(sl.plots.confusion(report.confusion, most=None).get_yticklabels()) == 77


def test_a_classifier_without_probabilities_has_a_report(toy):
    svm = sl.training.tfidf_svm().fit(toy.train.texts, toy.train.labels)
    report = sl.training.report(svm, toy.train, toy.test)
    assert report.scores.accuracy["model"] == svm.score(toy.test.texts, toy.test.labels)
    assert "Calibration" not in str(report)
    with pytest.raises(ValueError, match="predict_proba"):
        report.calibration()


def test_cross_validation_agrees_with_scikit_learn(toy):
    rows = toy.train[:200]
    report = sl.training.report(linear(), rows, folds=5)
    folds = PredefinedSplit(text_folds(rows, 5))
    expected = cross_val_predict(linear(), rows.texts, rows.labels, cv=folds)
    assert report.predictions.predicted.tolist() == [toy.class_names[n] for n in expected]
    assert "200 rows, by 5-fold" in str(report)


@pytest.mark.parametrize("labels", [["text", "text", "text", "b"], ["a", "a", "b", 7]])
def test_cross_validation_survives_classes_of_one_row(labels, small):
    report = sl.training.report(small(), Split(["aa", "bb", "cc", "dd"], labels), folds=5)
    assert report.classes.loc[labels[-1]].tolist() == [0, 0, 0, 1]
    assert "by 4-fold" in str(report)


def test_a_regressors_scores_agree_with_scipy(toy):
    model = linear(Ridge()).fit(toy.train.texts, toy.train.labels)
    report = sl.training.report(model, toy.train, toy.test)
    pair = np.array(toy.test.labels), model.predict(toy.test.texts)
    expected = [metrics.mean_absolute_error(*pair), metrics.root_mean_squared_error(*pair)]
    expected += [stats.pearsonr(*pair)[0], stats.spearmanr(*pair)[0]]
    assert report.scores.loc["model"].tolist() == pytest.approx(expected)
    assert report.scores.MAE["mean"] == pytest.approx(
        abs(pair[0] - np.mean(toy.train.labels)).mean()
    )
    assert report.mistakes().index[0] == abs(pair[0] - pair[1]).argmax()
    crossed = sl.training.report(linear(Ridge()), toy.train[:200], folds=5)
    assert crossed.scores.MAE["TF-IDF + ridge"] < crossed.scores.MAE["mean"]
    assert "Largest errors" in str(crossed)


def test_a_model_with_no_mistakes_has_no_confused_pairs():
    rows = sl.data.Split(["warm tea", "cold soup"], ["good", "bad"])
    model = sl.training.tfidf_svm().fit(rows.texts, rows.labels)
    assert sl.training.report(model, rows, rows).confused_pairs().empty
