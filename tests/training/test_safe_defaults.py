"""Defaults that must not give a wrong model in silence."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

import sentlab as sl
from sentlab.evaluation.selection import class_scores
from sentlab.models import MODELS


@pytest.mark.parametrize("labels", [["Yes", "yes"], ["a b", "a  b "], [1, "1"], [True, "true"]])
def test_labels_that_differ_only_in_spelling_are_refused(small, labels):
    with pytest.raises(ValueError, match="differ only in case, spacing or type"):
        small().fit(["a", "b", "c"], [*labels, "other"])


def test_minus_one_is_a_class_only_if_training_saw_it(small):
    with pytest.raises(ValueError, match="no label"):
        small().fit(["a", "b"], [0, 1]).score(["a", "b"], [0, -1])
    assert small(epochs=50).fit(["a", "b"], [-1, 1]).score(["a", "b"], [-1, 1]) == 1


@pytest.mark.parametrize("labels", [[["a"], ["a", "b"]], [{1}, {2}], np.eye(2)])
def test_several_labels_for_a_text_are_refused_with_a_way_on(small, labels):
    with pytest.raises(ValueError, match="OneVsRestClassifier"):
        small().fit(["a", "b"], labels)


def test_that_way_on_works(small):
    from sklearn.multiclass import OneVsRestClassifier

    texts, table = ["a", "b", "a b", "c"], np.array([[1, 0], [0, 1], [1, 1], [0, 0]])
    each = OneVsRestClassifier(small("cbow", epochs=50, learning_rate=0.1)).fit(texts, table)
    assert np.array_equal(each.predict(texts), table)


def test_real_numbers_are_not_made_into_classes(small, few):
    with pytest.raises(ValueError, match="Regressor"):
        small().fit(few.texts, np.linspace(0, 1, len(few)))


def test_dev_scores_equal_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(4, size=(2, 200)) ** 2
    found = class_scores(predicted, truth, "macro_f1") | class_scores(
        predicted, truth, "balanced_accuracy"
    )
    assert found["dev_macro_f1"] == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert found["dev_balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(truth, predicted)
    )


@pytest.mark.parametrize(
    "settings, column",
    [
        ({}, "dev_accuracy"),
        ({"class_weight": "balanced"}, "dev_balanced_accuracy"),
        ({"class_weight": {0: 3}}, "dev_balanced_accuracy"),
        ({"select": "macro_f1"}, "dev_macro_f1"),
    ],
)
def test_the_criterion_follows_the_weights_unless_it_is_named(
    small, few, toy, tmp_path, settings, column
):
    fitted = small("cbow", epochs=12, learning_rate=0.1, **settings).fit(few, dev=toy.dev)
    fitted.save(tmp_path / "model")
    for each in (fitted, sl.Classifier.load(tmp_path / "model")):
        kept = each.history_.iloc[each.best_index_]
        assert kept[column] == each.history_[column].max()
        assert kept.dev_accuracy == each.score(toy.dev)


def test_a_few_dev_rows_do_not_choose_the_epoch(small, few):
    misleading = few.texts[:5], [4 - label for label in few.labels[:5]]
    settings = {"epochs": 20, "learning_rate": 0.05}
    assert small("cbow", **settings).fit(few, dev=misleading).best_index_ == 19
    assert small("cbow", select="loss", **settings).fit(few, dev=misleading).best_index_ < 19


@pytest.mark.filterwarnings("ignore:with pretrained vectors")
def test_words_without_a_vector_are_learned_and_the_rest_stay(small, model, few, vectors):
    texts = [f"{text} qq{label}" for text, label in zip(few.texts, few.labels, strict=True)]
    subclass, options = type("Same", (MODELS[model],), {}), small(model).options
    default, frozen, plain = (
        small(kind, options, vectors=vectors, freeze=freeze).fit(texts, few.labels)
        for kind, freeze in [(model, None), (model, True), (subclass, None)]
    )
    moved = (default.model_.embedding.weight != frozen.model_.embedding.weight).any(dim=1)
    assert sorted(default.vocabulary_.decode(moved.nonzero()[:, 0])) == [f"qq{n}" for n in range(5)]
    assert default.model_.state_dict().keys() == frozen.model_.state_dict().keys()
    np.testing.assert_allclose(plain.predict_proba(texts), default.predict_proba(texts), atol=2e-4)


def test_vectors_for_another_language_are_refused(small):
    english = sl.vectors.Vectors([".", "ok"], np.eye(2))
    texts = ["очень хороший фильм .", "плохой фильм .", "ну так себе , но смотреть можно , ok ."]
    with pytest.raises(ValueError, match="cover only 8.3%"):
        small(vectors=english).fit(texts, [1, 0, 1])


def test_bow_says_when_it_is_cbow(small, few, vectors):
    with pytest.warns(UserWarning, match='same model as "cbow"'):
        small("bow", vectors=vectors).fit(few)


def test_the_regression_head_uses_the_labels_values(small):
    # One text has the labels 1 and 10 equally often. Their mean is nearest to 4, and not to 2.
    texts, labels = ["mixed"] * 40 + ["two", "four"], [1, 10] * 20 + [2, 4]
    settings = {"head": "regression", "epochs": 100, "learning_rate": 0.02}
    assert small("cbow", **settings).fit(texts, labels).predict(["mixed"]) == [4]
    labels = [1, 10] * 20 + [8, 9]
    assert small("cbow", **settings).fit(texts, labels).predict(["mixed"]) == [8]
