import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.base import is_regressor
from sklearn.model_selection import cross_val_score

import sentlab as sl

WORTH = {"awful": -3.0, "poor": -1.0, "fine": 0.5, "great": 2.0}
TEXTS = [f"{a} {b} {c}" for a in WORTH for b in WORTH for c in WORTH]
VALUES = np.array([sum(map(WORTH.get, text.split())) for text in TEXTS])


def make(model="cbow", **settings):
    return sl.Regressor(
        model, **{"dim": 8, "epochs": 60, "learning_rate": 0.02, "device": "cpu"} | settings
    )


@pytest.mark.parametrize("shift, unit", [(0, 1), (1e9, 1e-3), (-5e5, 1e6), (0, 1e-12)])
def test_it_learns_a_sum_on_any_scale(shift, unit):
    predicted = make().fit(TEXTS, shift + unit * VALUES).predict(TEXTS)
    np.testing.assert_allclose((predicted - shift) / unit, VALUES, atol=0.1)


def test_dev_data_chooses_by_squared_error_and_reports_on_the_labels_scale():
    noisy = 100 * (VALUES + np.random.default_rng(0).normal(size=len(VALUES)))
    fitted = make("lstm", options={"hidden": 8}).fit(TEXTS, noisy, dev=(TEXTS, 100 * VALUES))
    kept, predicted = fitted.history_.iloc[fitted.best_index_], fitted.predict(TEXTS)
    assert kept.dev_loss == fitted.history_.dev_loss.min()
    assert kept.dev_loss * noisy.var() == pytest.approx(
        np.mean((predicted - 100 * VALUES) ** 2), 1e-4
    )
    assert kept.dev_mae == pytest.approx(np.abs(predicted - 100 * VALUES).mean(), 1e-4)
    assert kept.dev_correlation == pytest.approx(pearsonr(predicted, VALUES)[0], 1e-4)


def test_it_is_saved_resumed_and_explained(model, tmp_path):
    first, again = (
        make(model, epochs=2, holdout=0.2, checkpoint=tmp_path / "run").fit(TEXTS, VALUES)
        for _ in range(2)
    )
    again.save(tmp_path / "model")
    loaded = sl.Regressor.load(tmp_path / "model", "cpu")
    np.testing.assert_array_equal(loaded.predict(TEXTS), first.predict(TEXTS))
    effects = loaded.explain("great awful")
    assert effects.attrs["value"] == pytest.approx(loaded.predict(["great awful"])[0], abs=1e-5)
    with pytest.raises(ValueError, match="Regressor.load"):
        sl.Classifier.load(tmp_path / "model")


def test_scikit_learn_can_drive_it():
    assert is_regressor(make()) and cross_val_score(make(), TEXTS, VALUES, cv=4).min() > 0.9
    assert make().fit(TEXTS, VALUES).score(sl.data.Split(TEXTS, VALUES)) > 0.99


@pytest.mark.parametrize(
    "labels, message", [(["1", "2"], "needs numbers"), ([2, 2], "nothing to learn")]
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        make().fit(["a", "b"], labels)
