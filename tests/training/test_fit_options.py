"""Weights, callbacks, warm starts and searches."""

import numpy as np
import pytest
import torch
from sklearn.model_selection import GridSearchCV

import sentlab as sl

SAME = ["same"] * 100, [0] * 90 + [1] * 10
LONG = {"epochs": 60, "learning_rate": 0.02}


@pytest.mark.parametrize(
    "class_weight, sample_weight, expected",
    [
        ({1: 3}, None, 30 / 120),
        (None, [1] * 90 + [27] * 10, 270 / 360),
        ({0: 2}, [1] * 90 + [6] * 10, 60 / 240),
        ("balanced", [5] * 90 + [1] * 10, 0.5),
    ],
)
def test_weights_act_like_counts(small, class_weight, sample_weight, expected):
    fitted = small("cbow", class_weight=class_weight, **LONG).fit(
        *SAME, sample_weight=sample_weight
    )
    assert fitted.predict_proba(["same"])[0, 1] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("model", ["lstm", "tree-lstm"])
@pytest.mark.parametrize("supervise", ["subtrees", "phrases"])
def test_a_sentences_phrases_share_its_weight(small, model, supervise):
    trees = [sl.trees.from_brackets(f"({n} ({n} ({n} a) ({n} b)) ({n} c))") for n in (0, 1)]
    for winner in (0, 1):
        fitted = small(model, supervise=supervise, **LONG).fit(
            trees, sample_weight=np.eye(2)[winner]
        )
        assert fitted.predict_proba(["a b"])[0, winner] > 0.95


@pytest.mark.parametrize(
    "class_weight, sample_weight, message",
    [
        ({"1": 2}, None, "class_weight has '1'"),
        ({1: -2}, None, "class_weight must be"),
        (None, [1] * 99, "each of the 100 texts"),
        (None, [np.nan] * 100, "0 or more"),
        (None, [0] * 100, "weight of 0"),
    ],
)
def test_bad_weights_are_named(small, class_weight, sample_weight, message):
    with pytest.raises(ValueError, match=message):
        small(class_weight=class_weight).fit(*SAME, sample_weight=sample_weight)


def test_a_dict_of_class_weights_is_saved_and_resumed(small, few, tmp_path):
    for _ in range(2):
        fitted = small(class_weight={0: 2.5}, checkpoint=tmp_path / "run").fit(few)
    fitted.save(tmp_path / "model")
    assert sl.Classifier.load(tmp_path / "model").class_weight == {0: 2.5}


def test_a_callback_sees_each_row_and_stops_only_by_returning_true(small, few):
    rows = []
    fitted = small(epochs=3).fit(few, dev=few, callback=lambda row: rows.append(row) or 17)
    assert rows == fitted.history_.to_dict("records") and len(rows) == 3
    assert len(small(epochs=9).fit(few, callback=lambda row: row["epoch"] >= 2).history_) == 2


def test_a_search_reaches_a_models_options(small, few):
    base = small("lstm", {"dropout": 0.1})
    search = GridSearchCV(base, {"options__hidden": [3]}, cv=2).fit(few.texts, few.labels)
    assert search.best_estimator_.options == {"hidden": 3, "dropout": 0.1}
    assert search.best_estimator_.encode(["good"]).shape == (1, 3) and base.options["hidden"] == 16


@pytest.mark.filterwarnings("ignore:with pretrained vectors")
@pytest.mark.parametrize("pretrained", [False, True])
def test_a_warm_start_continues_a_loaded_model_on_new_words(
    small, model, few, vectors, tmp_path, pretrained
):
    first = small(model, vectors=vectors if pretrained else None).fit(few)
    first.save(tmp_path / "model")
    loaded = sl.Classifier.load(tmp_path / "model", "cpu").set_params(warm_start=True)
    texts, labels = ["qwerty", "uiop", "zebra"] * 4, [0, 4, 0] * 4
    loaded.set_params(schedule={0: 0.0}).fit(texts, labels)  # a rate of 0 shows where it starts
    np.testing.assert_allclose(loaded.predict_proba(few), first.predict_proba(few), atol=1e-6)
    loaded.set_params(schedule=None, **LONG).fit(texts, labels).save(tmp_path / "model")
    again = sl.Classifier.load(tmp_path / "model", "cpu")
    assert again.predict(texts).tolist() == labels and len(again.classes_) == 5


def test_a_warm_start_keeps_frozen_layers_and_refuses_what_it_cannot_change(small, few):
    fitted = small("deep-cbow", warm_start=True).fit(few)
    before = fitted.model_.first.requires_grad_(False).weight.clone()
    assert torch.equal(fitted.fit(few).model_.first.weight, before)
    with pytest.raises(ValueError, match="cannot add a class"):
        fitted.fit(["a", "b"], [0, 9])
    with pytest.raises(ValueError, match="cannot change options"):
        fitted.set_params(options__hidden=3).fit(few)


def test_training_flushes_denormals_in_every_thread_and_then_stops(small, few):
    def denormals():  # large enough to be shared among the threads
        return (torch.full((200_000,), 1e-30) * 1e-10).view(torch.int32).count_nonzero().item()

    seen, threads = [], torch.get_num_threads()

    class Watched(sl.models.CBOW):
        def encode(self, tokens, lengths):
            seen.append(denormals())
            return super().encode(tokens, lengths)

    torch.set_num_threads(2)
    try:
        for own, expected in [(False, 200_000), (True, 0)]:
            assert own or denormals() == expected  # the threads exist before training starts
            if not torch.set_flush_denormal(own):
                pytest.skip("this processor has no such setting")
            small(Watched, steps=1).fit(few)
            assert (seen[-1], denormals()) == (0, expected)
    finally:
        torch.set_flush_denormal(False)
        small(steps=1).fit(few)  # passes the setting on to the other threads
        torch.set_num_threads(threads)
