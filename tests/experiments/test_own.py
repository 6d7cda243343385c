import json
from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sentlab as sl
from sentlab.data import Split
from sentlab.experiments import fingerprint, runner

# As in a notebook: the classes belong to no module that a worker could import.
CELL = """
import torch, sentlab as sl

def squash(x):
    return torch.tanh(x)

class Mine(torch.nn.Module):
    training_defaults = {"epochs": 2}

    def __init__(self, embedding, outputs):
        super().__init__()
        self.embedding, self.dropout = embedding, torch.nn.Dropout(0.2)
        self.output = torch.nn.Linear(embedding.embedding_dim, outputs)

    def forward(self, tokens, lengths):
        return self.output(self.dropout(squash(self.embedding(tokens).sum(1))))

class MyHead(sl.models.HEADS["classification"]):
    def loss(self, scores, targets):
        return 1.0 * super().loss(scores, targets)

def words(text):
    return text.replace("rare-word", "x").split()

mine = sl.Classifier(Mine, head=MyHead, tokeniser=words, dim=8, device="cpu")
"""


def from_cell(old="", new=""):
    assert old in CELL
    exec(CELL.replace(old, new), names := {"__name__": "__main__"})
    return names["mine"]


def linear(model=None, **options):
    return make_pipeline(CountVectorizer(**options), model or LogisticRegression())


@pytest.fixture(scope="module")
def data():
    toy = sl.data.load("toy")
    train, dev, test = (
        Split(rows.texts[:count], [toy.class_names[label] for label in rows.labels[:count]])
        for rows, count in [(toy.train, 200), (toy.dev, 40), (toy.test, 120)]
    )
    return train, dev, replace(test, texts=[*test.texts[:-1], "a rare-word"])


@pytest.fixture
def run(tmp_path):
    return lambda *given, **options: sl.experiments.run(
        *given, **{"folder": tmp_path, "jobs": 1} | options
    )


@pytest.fixture
def trained(monkeypatch):
    done, execute = [], runner.execute
    monkeypatch.setattr(runner, "execute", lambda *run: done.append(run[0]) or execute(*run))
    return done


def test_a_study_is_its_estimators_fitted_by_hand(run, data, tmp_path):
    (train, dev, test), mine = data, from_cell()
    study = run({"my/model": mine, "linear": linear()}, *data, seeds=2)
    by_hand = [clone(mine).set_params(seed=seed).fit(train, dev=dev) for seed in range(2)]
    assert study.predictions["my/model"].tolist() == [x.predict(test).tolist() for x in by_hand]
    scores = [one.score(test) for one in by_hand]
    row = study.table().loc["my/model"]
    assert [row.runs, row.accuracy, row.sd] == pytest.approx(
        [2, np.mean(scores), np.std(scores, ddof=1)]
    )
    rival = linear().fit(train.texts, train.labels).score(test.texts, test.labels)
    assert study.compare("my/model", "linear").mean == pytest.approx(np.mean(scores) - rival)
    assert not hasattr(mine, "classes_")
    assert len(sl.experiments.curves("my/model", "own", tmp_path)) == 2
    assert {json.loads(path.read_text())["version"] for path in tmp_path.iterdir()} == {2}


def test_the_same_code_defined_again_resumes(run, data, trained):
    first = run({"mine": from_cell()}, *data, seeds=1)
    again = run({"mine": from_cell("def squash(x):", "def squash(x):  # a note")}, *data, seeds=2)
    assert [one.seed for one in trained] == [0, 1]
    assert (again.predictions["mine"][0] == first.predictions["mine"][0]).all()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("torch.tanh(x)", "x"),
        ("Dropout(0.2)", "Dropout(0.25)"),
        ("sum(1)", "sum(1).detach()"),
        ("1.0 * super", "1.1 * super"),
        ('"epochs": 2', '"epochs": 3'),
        ('"x"', '"y"'),
        ("dim=8", "dim=8, schedule={1: 0.5}"),
    ],
)
def test_an_edit_is_run_again_and_the_earlier_run_is_kept(old, new, run, data, trained):
    for estimator in [from_cell(), from_cell(old, new), from_cell()]:
        run({"mine": estimator}, *data, seeds=1)
    assert len(trained) == 2


def test_changed_rows_or_vectors_are_run_again(run, data, trained, tmp_path):
    train, dev, test = data
    matrix = np.random.default_rng(0).normal(size=(len(sl.data.toy.WORDS), 4)).astype(np.float32)
    model = {"cbow": sl.Classifier("lstm", vectors=tmp_path / "vectors.txt", steps=2)}
    for _ in range(2):
        matrix[-1] += 1
        sl.vectors.Vectors(list(sl.data.toy.WORDS), matrix).save(tmp_path / "vectors.txt")
        run(model, *data, seeds=1)
    for changed in [(train[1:], dev, test), (train, dev[1:], test), (train, dev, test[::-1]), data]:
        run(model, *changed, seeds=1)
    assert len(trained) == 5


def test_a_cleaning_step_that_changes_one_row_is_run_again(run, data, trained):
    for word in ["good", "bad", "good"]:
        clean = FunctionTransformer(
            lambda texts, new=word: [x.replace("rare-word", new) for x in texts]
        )
        run({"cleaned": make_pipeline(clean, linear())}, *data, seeds=1)
    assert len(trained) == 2


def test_folds_keep_copies_together_and_predictions_in_order(run):
    labels = np.random.default_rng(0).integers(2, size=100).tolist()
    rows = Split([f"{word}{n}" for word in ("w", "W") for n in range(100)], labels * 2)
    nearest = linear(KNeighborsClassifier(1))  # would be always right if it saw a row's copy
    study = run({"nearest": nearest}, rows, folds=4)
    assert study.runs.fold.tolist() == [0, 1, 2, 3]
    assert study.table().accuracy["nearest"] < 0.7
    told = Split([f"{text} is{label}" for text, label in rows], rows.labels)
    study = run({"linear": linear()}, told, folds=3, seeds=2)
    assert study.predictions["linear"].tolist() == [rows.labels] * 2


def test_regressors_are_scored_by_mean_absolute_error(run):
    toy = sl.data.load("toy")
    study = run({"ridge": linear(Ridge())}, toy.train, test=toy.test, seeds=1)
    predicted = linear(Ridge()).fit(toy.train.texts, toy.train.labels).predict(toy.test.texts)
    expected = mean_absolute_error(toy.test.labels, predicted)
    assert study.table().mean_absolute_error["ridge"] == pytest.approx(expected)
    assert "absolute error" in sl.plots.by_length(study).get_ylabel()


def test_settings_that_need_many_rows_are_no_obstacle(run):
    rows = Split([f"word{n % 2} n{n}" for n in range(1400)], [n % 2 for n in range(1400)])
    study = run({"linear": linear(min_df=600)}, rows, test=rows[:10], seeds=1)
    assert study.table().accuracy["linear"] == 1


@pytest.mark.parametrize("backend", ["loky", "dask"])
def test_workers_give_what_one_process_gives(backend, run, data, tmp_path, request):
    models = {"mine": from_cell(), "linear": linear()}
    alone = run(models, *data, seeds=2)
    if backend == "dask":
        local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1}
        request.addfinalizer(pytest.importorskip("distributed").Client(**local).close)
    with joblib.parallel_config(backend=backend):
        shared = run(models, *data, seeds=2, jobs=2, folder=tmp_path / "other")
    np.testing.assert_equal(shared.predictions, alone.predictions)


def test_a_worker_with_other_code_is_refused(run, data, trained):
    run({"mine": from_cell()}, *data, seeds=1)
    trained[0].check_worker()
    with pytest.raises(RuntimeError, match="other results in a worker"):
        replace(trained[0], unfitted=from_cell("torch.tanh(x)", "x")).check_worker()


def test_options_are_described_by_their_values():
    def described(value):
        return fingerprint.describe({"option": value}, [])

    values = [torch.ones(2), torch.zeros(2), torch.nn.ReLU(), torch.nn.Tanh(), {"a", "b"}, max]
    assert len({json.dumps(described(value)) for value in values}) == len(values)
    assert described(torch.ones(2)) == described(values[0])


def test_mistakes_are_named_before_anything_trains(run, data, trained):
    train, _, test = data
    with pytest.raises(ValueError, match="either test="):
        run({"a": linear()}, train, test)
    with pytest.raises(TypeError, match="by name"):
        run([linear()], *data)
    with pytest.raises(ValueError, match="a study of each"):
        run({"a": linear(), "b": linear(Ridge())}, *data)
    with pytest.raises(ValueError, match="seeds must"):
        run({"a": linear()}, *data, seeds=0)
    with pytest.raises(ValueError, match="none of these labels"):
        run({"a": linear()}, train, test=Split(["a"], [3]))
    assert not trained


def test_the_stored_runs_are_a_study():
    study = sl.experiments.load_study(["bow", "lstm", "tree-lstm"])
    stored = sl.experiments.summarise(sl.experiments.results()).loc["sst5"]
    columns = ["runs", "accuracy", "sd"]
    expected = stored.loc[list(study.predictions), columns]
    pd.testing.assert_frame_equal(study.table()[columns], expected, check_names=False)
    tests = study.comparisons()
    assert tests.index.tolist() == ["bow - lstm", "bow - tree-lstm", "lstm - tree-lstm"]
    assert tests.p_holm.tolist() == pytest.approx([3 * tests.p.min()] * 2 + [tests.p.max()])
    shortest = np.argsort(study.rows.length, kind="stable")[:442]
    first_point = sl.plots.by_length(study).lines[1].get_ydata()[0]
    assert first_point == pytest.approx(study.scores("lstm")[:, shortest].mean())
    assert len(sl.experiments.load_study("encoders").predictions) == 9
