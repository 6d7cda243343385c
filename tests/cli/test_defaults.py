"""What `sentlab train` does unasked: with few rows, rare classes, and numbers as labels."""

import json

import numpy as np
import pandas as pd
import pytest

import sentlab as sl
from sentlab.cli import main, train
from sentlab.cli.task import find_task, move_thresholds
from sentlab.training import bert

QUICK = ["--model", "cbow", "--epochs", "4", "--learning-rate", "0.02"]
TOY = sl.data.load("toy")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fit(rows, *options):
    rows.to_frame()[["text", "label"]].to_csv("in.csv", index=False)
    assert main(["train", "in.csv", "--out", "model", *map(str, options)]) == 0
    return sl.training.load("model")


def predict(texts, out="out.csv"):
    pd.DataFrame({"text": texts}).to_csv("new.csv", index=False)
    assert main(["predict", "model", "new.csv", "--out", out]) == 0
    return pd.read_excel(out) if out.endswith("xlsx") else pd.read_csv(out)


def noisy(size, shares, seed=0):
    """Each class prefers its own 20 words. The many other words let a model memorise rows."""
    random = np.random.default_rng(seed)
    labels = random.choice(len(shares), size, p=shares)
    own = 20 * labels[:, None] + random.integers(20, size=(size, 8))
    words = np.where(random.random((size, 8)) < 0.2, own, random.integers(400, size=(size, 8)))
    return sl.data.Split([" ".join(f"w{word}" for word in row) for row in words], labels)


def test_few_rows_are_all_trained_on_and_scored_by_cross_validation(capsys):
    rows = TOY.train[:60]
    saved = fit(rows, *QUICK)
    plain = sl.Classifier("cbow", epochs=4, learning_rate=0.02).fit(rows.texts, rows.labels)
    np.testing.assert_allclose(saved.predict_proba(TOY.dev), plain.predict_proba(TOY.dev))
    printed = capsys.readouterr().out
    assert "60 rows, by 5-fold cross-validation, with 95%" in printed and "Kept" not in printed


def test_patience_gets_dev_rows_even_in_a_small_table(capsys):
    fit(TOY.train[:100], *QUICK, "--patience", 1)
    printed = capsys.readouterr().out
    assert "80 train, 20 dev" in printed and "again on all 100 rows" in printed


def test_the_refit_is_the_start_of_a_whole_run_and_resumes_to_the_same_model(monkeypatch):
    monkeypatch.setattr(sl.models.CBOW, "training_defaults", {"schedule": "warm-up"}, raising=False)
    rows, options = noisy(1000, [0.5, 0.5]), [*QUICK, "--select", "loss", "--checkpoint", "run"]
    saved = fit(rows, *options)
    whole = sl.Classifier("cbow", epochs=4, learning_rate=0.02).fit(rows).history_.train_loss
    losses = saved.history_.train_loss
    assert len(losses) < 4 and losses.tolist() == whole[: len(losses)].tolist()
    np.testing.assert_allclose(fit(rows, *options).predict_proba(rows), saved.predict_proba(rows))


@pytest.mark.parametrize("size", [300, 1000])
def test_a_model_that_gives_one_label_is_not_saved(monkeypatch, capsys, size):
    rows, original = TOY.train[:size], sl.Classifier.fit

    def failing_on_all_rows(self, X, y=None, **options):
        original(self, X, y, **options).model_.output.bias.data[0] += 1e4 * (len(X) == size)
        return self

    monkeypatch.setattr(sl.Classifier, "fit", failing_on_all_rows)
    if size < train.FEWEST_FOR_TENTHS:
        with pytest.raises(AssertionError):
            fit(rows, *QUICK)
        assert "one label" in capsys.readouterr().err
    else:
        assert len(set(fit(rows, *QUICK).predict(rows))) == 5


def test_a_rare_class_is_found_unless_that_is_turned_off(capsys):
    rows, new = noisy(4000, [0.97, 0.03]), noisy(500, [0, 1], seed=1)
    options = ["--model", "bow", "--epochs", 3, "--learning-rate", 0.001]
    assert fit(rows, *options, "--class-weight", "none").score(new) < 0.1
    assert "skewed" not in capsys.readouterr().out
    saved = fit(rows, *options)
    assert "skewed" in capsys.readouterr().out
    assert saved.score(new) > 0.2 and saved.score(noisy(1000, [1, 0], seed=2)) > 0.95
    table = predict(new.texts)
    assert table.label.tolist() == (table.probability_1 > 0.5).tolist()


def test_thresholds_stay_unless_moving_them_helps():
    train = sl.data.Split(["tea"] * 90 + ["rum"] * 10, [0] * 90 + [1] * 10)
    dev = sl.data.Split(["tea"] * 50 + ["rum"] * 2, [0] * 47 + [1] * 5)  # 3 cannot be found
    classifier = sl.Classifier("bow", learning_rate=0.05).fit(train)
    before = classifier.predict_proba(dev)
    np.testing.assert_array_equal(move_thresholds(classifier, dev).predict_proba(dev), before)


def test_thresholds_give_each_class_its_share():
    rows, dev = (noisy(1000, [0.85, 0.1, 0.05], seed) for seed in (0, 1))
    classifier = move_thresholds(sl.Classifier("cbow", epochs=1).fit(rows), dev)
    found = np.bincount(classifier.predict(dev), minlength=3)
    np.testing.assert_allclose(found, np.bincount(dev.labels), atol=2)


@pytest.mark.parametrize(
    "labels, task",
    [
        (np.arange(1, 11) / 2, "classification"),
        (["3", "3,5", "4", "4,5", "5"], "classification"),
        (range(1, 11), "classification"),
        (range(77), "classification"),
        ([f"{code:03}" for code in range(5, 500, 7)], "classification"),
        (["Salem, OR", "Bend, OR", "food, drink", "food"], "classification"),
        (range(18, 80), "regression"),
        (range(101), "regression"),
        ([0, *range(120, 9000, 170)], "regression"),
        ([f"{score / 10:.2f}" for score in range(50)], "regression"),
    ],
)
def test_the_task_follows_the_labels(labels, task):
    assert find_task([*labels] * 3) == task


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
def test_scores_train_a_regressor(out):
    counts = np.random.default_rng(0).integers(1, 10, (1200, 2))
    texts, scores = ["up " * a + "down " * b for a, b in counts], 100 + counts @ [0.35, -0.2]
    fit(sl.data.Split(texts, [f"{x:.2f}" for x in scores]), "--model", "cbow")
    for _ in range(2):  # the second replaces the first
        table = predict(texts, out)
    assert list(table) == ["text", "predicted_value"]
    assert abs(table.predicted_value - scores).mean() < 0.2  # their SD is about 1


def test_the_task_can_be_given():
    assert type(fit(TOY.train[:20], *QUICK, "--task", "regression")) is sl.Regressor
    ages = sl.data.Split(TOY.train.texts[:100], [*range(18, 43)] * 4)
    assert len(fit(ages, *QUICK, "--task", "classification").classes_) == 25


@pytest.mark.parametrize("both", ["a,b", "a|b", "a; b", "['a', 'b']", ["a", "b"]])
def test_several_labels_are_refused_with_the_way_on(tmp_path, capsys, both):
    rows = [{"text": f"tea {n}", "label": x} for n, x in enumerate(["a", "b", both] * 3)]
    (tmp_path / "in.json").write_text(json.dumps(rows))
    assert main(["train", "in.json"]) == 1
    assert "a yes/no column for each" in capsys.readouterr().err


def test_a_named_data_set_keeps_its_class_names(capsys):
    assert main(["train", "toy", "--out", "model", *QUICK]) == 0
    assert "0 very negative (" in capsys.readouterr().out
    table = predict(TOY.dev.texts)
    assert list(table)[:3] == ["text", "label", "probability_0"]
    assert table.class_name.tolist() == [TOY.class_names[label] for label in table.label]


@pytest.mark.parametrize(
    "size, options", [(60, []), (1000, []), (1000, ["--fine-tune", "--epochs", 1])]
)
def test_a_transformer_is_trained_saved_and_used(tmp_path, size, options):
    pytest.importorskip("transformers")
    bert.save_stand_in(tmp_path / "stand-in", sl.data.toy.WORDS)
    saved = fit(TOY.train[:size], "--pretrained", "stand-in", *options)
    assert saved.fine_tune == bool(options)
    assert ("dev_loss" in saved.history_) == (size == 1000 and not options)  # chose its penalty
    assert predict(TOY.dev.texts).label.tolist() == saved.predict(TOY.dev).tolist()


def test_pretrained_words_are_stored_as_asked():
    sl.notebook.Book("offline").vectors().save("made-up.vec")
    options = [TOY.train[:20], *QUICK, "--vectors", "made-up.vec"]
    assert len(fit(*options, "--pretrained-words", 3).vectors) < len(fit(*options).vectors)


@pytest.mark.parametrize(
    "options",
    [
        "--fine-tune",
        "--self-contained",
        "--model lstm --pretrained name",
        "--checkpoint run --pretrained name --fine-tune",
        "--epochs 3 --pretrained name",
        "--split-on-spaces --pretrained name",
        "--pretrained name --task regression",
        "--head ordinal --task regression",
        "--class-weight balanced --task regression",
    ],
)
def test_an_option_that_would_do_nothing_is_refused(capsys, options):
    assert main(["train", "toy", *options.split()]) == 1
    assert f"{options.split()[0]} does not apply" in capsys.readouterr().err
