"""Files in each format version, kept as they were written. Every later sentlab must open them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import sentlab as sl

FOLDER = Path(__file__).with_name("formats")
EXPECTED = json.loads((FOLDER / "version-1.json").read_text())
TREES = [sl.trees.balanced(text.split()) for text in EXPECTED["texts"]]


def test_version_1_models_give_the_probabilities_they_gave(model):
    loaded = sl.Classifier.load(FOLDER / f"version-1-{model}.model", "cpu")
    np.testing.assert_allclose(loaded.predict_proba(TREES), EXPECTED[model], atol=1e-5)


def test_a_version_1_checkpoint_is_taken_up(tmp_path):
    path = shutil.copy(FOLDER / "version-1.checkpoint", tmp_path)
    classifier = sl.Classifier("cbow", dim=2, epochs=2, checkpoint=path, device="cpu")
    classifier.fit(TREES, ["a", "b", "a"])
    np.testing.assert_allclose(classifier.predict_proba(TREES), EXPECTED["checkpoint"], atol=1e-5)
    assert classifier.history_.seconds.tolist() == EXPECTED["checkpoint seconds"]


@pytest.mark.parametrize("name", ["cnn", "tree-lstm", "child-sum"])
def test_an_unfinished_version_1_run_ends_with_its_own_defaults(tmp_path, name):
    path = shutil.copy(FOLDER / f"version-1-unfinished-{name}.checkpoint", tmp_path)
    settings = {"vectors": sl.vectors.Vectors(["good", "bad"], np.eye(2)), "head": "regression"}
    settings |= {"options": {"filters": 2} if name == "cnn" else {"hidden": 2}, "device": "cpu"}
    for _ in range(2):  # the second reads the file as the first rewrote it
        classifier = sl.Classifier(name, evaluate_every=290, checkpoint=path, **settings)
        found = classifier.fit(TREES, [1, 10, 2]).predict_proba(TREES)
        np.testing.assert_allclose(found, EXPECTED[f"unfinished {name}"], atol=1e-4)


def test_a_version_1_regression_head_keeps_its_even_spacing_when_saved_again(tmp_path):
    sl.Classifier.load(FOLDER / "version-1-regression.model", "cpu").save(tmp_path / "model")
    found = sl.Classifier.load(tmp_path / "model", "cpu").predict_proba(TREES)
    np.testing.assert_allclose(found, EXPECTED["unfinished child-sum"], atol=1e-5)
