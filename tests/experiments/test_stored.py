"""The results that ship with the package are those of today's recipes."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import sentlab as sl
from sentlab.experiments import RECIPES, STUDIES, identity, records, sentences
from sentlab.experiments.runs import Run

STORED = {
    Run(record["dataset"], record["recipe"], record["seed"], record["fold"]): record
    for record in records.read_stored()
}


def outgrown():
    return [run for run, record in STORED.items() if identity.settings(run) != record["settings"]]


def test_every_declared_run_is_stored_and_no_other():
    declared = defaultdict(list)
    for study, runs in STUDIES.items():
        for run in runs:
            declared[run].append(study)
    assert {run: record["studies"] for run, record in STORED.items()} == declared


def test_every_recipe_matches_its_stored_runs():
    assert not outgrown(), "reproduce these, then run `python -m tools.store_results FOLDER`"


def test_a_changed_recipe_is_noticed(monkeypatch):
    monkeypatch.setitem(RECIPES, "lstm", RECIPES["lstm"].but(learning_rate=0.0003))
    assert {run.recipe for run in outgrown()} == {"lstm"}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_a_fresh_estimator_that_some_study_runs(name):
    estimator = clone(sl.experiments.recipe(name, seed=7))
    assert estimator.get_params().get("seed", 7) == 7
    assert not hasattr(estimator, "classes_")
    assert name in {run.recipe for run in STORED}


@pytest.mark.parametrize("name", [name for name in RECIPES if RECIPES[name].make is sl.Classifier])
def test_a_recipe_leaves_no_training_setting_to_the_defaults(name):
    chosen = sl.experiments.recipe(name).get_params()
    pinned = ["freeze", "batch_size", "learning_rate", "embedding_learning_rate", "schedule"]
    assert None not in [chosen[one] for one in [*pinned, "word_dropout", "embedding_dropout"]]
    assert [chosen["epochs"], chosen["steps"]].count(None) == 1


def test_a_change_to_a_recipe_carries_the_settings_that_follow_it():
    recipe = sl.experiments.recipe
    assert (recipe("lstm", epochs=2).epochs, recipe("lstm", epochs=2).steps) == (2, None)
    assert recipe("cnn-rand", dataset="mr", steps=5).epochs is None
    assert recipe("cbow", learning_rate=0.1).embedding_learning_rate == 0.1
    assert recipe("cnn-tuned", learning_rate=0.1).embedding_learning_rate == 0.001
    assert recipe("cbow", vectors="spacy").freeze
    assert not recipe("lstm", vectors=None).freeze


def test_editing_one_classifier_leaves_its_recipe_alone():
    sl.experiments.recipe("cnn-static").schedule.clear()
    assert sl.experiments.recipe("cnn-static").schedule == {8: 0.5, 16: 0.05}


def test_a_recipe_knows_each_data_sets_epochs_and_refuses_a_misspelt_one():
    names = [None, "mr", "polite", "trec", "trec-leaked"]
    epochs = [sl.experiments.recipe("cnn-non-static", dataset=name).epochs for name in names]
    assert epochs == [4, 4, 10, 25, 25]
    with pytest.raises(ValueError, match="unknown data set 'TREC'"):
        sl.experiments.recipe("cnn-non-static", dataset="TREC")


@pytest.mark.parametrize("dataset", ["sst5", "sst2"])
def test_stored_predictions_give_the_stored_accuracies(dataset):
    labels = sl.experiments.sst_sentences(dataset).label.to_numpy()
    table = sl.experiments.results().query("dataset == @dataset").drop_duplicates("key")
    for recipe, runs in table.sort_values("seed").groupby("recipe"):
        right = sl.experiments.predictions(recipe, dataset) == labels
        assert right.mean(axis=1) == pytest.approx(runs.accuracy.to_numpy())


def test_the_length_bins_are_the_papers():
    bins = sl.experiments.sst_sentences().groupby("length_bin", observed=True).length
    assert bins.size().tolist() == [442] * 5
    assert bins.min().tolist() == [2, 11, 16, 21, 27]
    assert bins.max().tolist() == [11, 16, 21, 27, 56]


def test_the_results_are_small_and_hold_no_sentences():
    assert sum(path.stat().st_size for path in records.STORED.iterdir()) < 3_000_000
    assert all(record.get("predictions", "0").isdecimal() for record in STORED.values())
    assert np.issubdtype(pd.read_csv(records.STORED / "sst_test.csv").to_numpy().dtype, np.integer)


def test_every_published_figure_has_a_run_beside_it():
    ours = set(sl.experiments.summarise(sl.experiments.results()).index)
    theirs = sl.experiments.published()
    assert set(zip(theirs.dataset, theirs.recipe, strict=True)) <= ours


@pytest.mark.real_data
def test_the_stored_runs_saw_todays_data_and_vectors():
    identifier = identity.Identifier()
    assert not [run for run in STORED if identifier.identify(run)["key"] != STORED[run]["key"]]
    described = sentences.describe(sl.data.load("sst5").test)
    pd.testing.assert_frame_equal(described, sl.experiments.sst_sentences()[described.columns])


@pytest.mark.real_data
@pytest.mark.parametrize("recipe", ["tfidf-svm", "cnn-non-static"])
def test_a_stored_run_can_be_redone(recipe, tmp_path):
    chosen = {"datasets": ["cr"], "recipes": [recipe], "folds": [0]}
    [redone] = sl.experiments.reproduce("cnn", folder=tmp_path, jobs=1, **chosen).accuracy
    # Another kind of processor rounds differently, which acts like another seed.
    assert redone == pytest.approx(STORED[Run("cr", recipe, 0, 0)]["scores"]["accuracy"], abs=0.025)
