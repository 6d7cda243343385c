import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import joblib
import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky.process_executor import TerminatedWorkerError

import sentlab as sl
from sentlab import cli
from sentlab.experiments import RECIPES, STUDIES, records, runner
from sentlab.experiments.identity import Identifier
from sentlab.experiments.recipes import Recipe
from sentlab.experiments.runs import Run

# Workers import the package afresh, so this study keeps to recipes that the package has.
SMALL = [Run("toy", "majority"), Run("toy", "tfidf-svm")]
SMALL += [Run("toy", "cnn-non-static", seed) for seed in range(2)]


@pytest.fixture(autouse=True)
def small_study(monkeypatch):
    monkeypatch.setitem(STUDIES, "small", SMALL)
    monkeypatch.setitem(RECIPES, "quick", Recipe({"model": "cbow", "steps": 20, "dim": 8}))
    monkeypatch.setitem(STUDIES, "quick", [Run("toy", "quick", seed) for seed in range(3)])


def write_vectors(path, seed=0):
    words = list(sl.data.toy.WORDS)
    matrix = np.random.default_rng(seed).normal(size=(len(words), 4)).astype(np.float32)
    sl.vectors.Vectors(words, matrix).save(path)
    return path


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("vectors") / "tiny.txt")


@pytest.fixture(scope="module")
def serial(vectors, tmp_path_factory):
    runs = [Run(run.dataset, run.recipe, run.seed, vectors=str(vectors)) for run in SMALL]
    return [runner.execute(run, "cpu")["scores"]["accuracy"] for run in runs]


def quick(folder, **options):
    return sl.experiments.reproduce("quick", folder=folder, jobs=1, device="cpu", **options)


def write_like_the_sample(folder, **changes):
    [record] = records.read_folder(Path(__file__).with_name("formats"))
    record |= changes | {"key": records.digest(changes)}
    records.write(folder, record)
    return records.path_of(folder, record)


def test_a_run_is_its_recipe_fitted_by_hand(tmp_path):
    toy = sl.data.load("toy")
    by_hand = sl.experiments.recipe("quick", seed=2, device="cpu").fit(toy.train, dev=toy.dev)
    [row] = quick(tmp_path, seeds=[2]).itertuples()
    assert row.accuracy == by_hand.score(toy.test)
    assert row.dev_accuracy == by_hand.score(toy.dev)
    assert row.mean_absolute_error == np.abs(by_hand.predict(toy.test) - toy.test.labels).mean()
    assert row.versions["sentlab"] == sl.__version__
    [curve] = sl.experiments.curves("quick", "toy", folder=tmp_path)
    assert curve.train_loss.tolist() == pytest.approx(by_hand.history_.train_loss, abs=1e-4)


def test_finished_runs_are_skipped(tmp_path, monkeypatch):
    first = quick(tmp_path, seeds=[0, 1])
    executed, execute = [], runner.execute
    monkeypatch.setattr(runner, "execute", lambda *run: executed.append(run[0]) or execute(*run))
    whole = quick(tmp_path)
    assert [run.seed for run in executed] == [2]
    pd.testing.assert_frame_equal(whole[:2], first)
    kept = sl.experiments.results(tmp_path).sort_values("seed", ignore_index=True)
    pd.testing.assert_frame_equal(kept, whole)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_changed_setting_is_a_new_run_and_is_never_averaged_with_the_old(tmp_path, seed):
    quick(tmp_path, seeds=[0])
    RECIPES["quick"] = RECIPES["quick"].but(steps=21)
    assert quick(tmp_path, seeds=[seed]).settings[0]["steps"] == 21
    with pytest.raises(ValueError, match="no one mean"):
        sl.experiments.summarise(sl.experiments.results(tmp_path))


@pytest.mark.parametrize("field", ["vectors_digest", "data_digest"])
def test_seeds_that_saw_other_vectors_or_rows_are_told_apart_by_their_setup(tmp_path, field):
    write_like_the_sample(tmp_path, seed=0)
    write_like_the_sample(tmp_path, seed=1)
    write_like_the_sample(tmp_path, seed=2, **{field: "changed"})
    runs = sl.experiments.results(tmp_path)
    with pytest.raises(ValueError, match="no one mean"):
        sl.experiments.curves("quick", "toy", folder=tmp_path)
    assert sl.experiments.summarise(runs[runs.setup == runs.setup[0]]).runs.tolist() == [2]


def test_a_folders_runs_come_in_order_and_a_copied_file_counts_once(tmp_path):
    for fold in range(10):
        path = write_like_the_sample(tmp_path, fold=fold, seed=fold % 3)
    shutil.copy(path, path.with_name(f"Copy of {path.name}"))
    assert sl.experiments.results(tmp_path).fold.tolist() == list(range(10))


def test_the_key_follows_the_numbers_in_the_vectors_and_the_rows(tmp_path, monkeypatch):
    def key(seed):
        path = write_vectors(tmp_path / "same-name.txt", seed)
        return Identifier().identify(Run("toy", "cnn-static", vectors=str(path)))["key"]

    first = key(0)
    assert key(0) == first != key(1)
    other = sl.data.load("toy", seed=1)
    monkeypatch.setattr("sentlab.experiments.protocols._load", lambda _: other)
    assert key(0) != first


def test_the_key_follows_a_default_that_the_recipe_leaves_open(monkeypatch):
    before = Identifier().identify(Run("toy", "quick"))["key"]
    monkeypatch.setattr(sl.models.CBOW, "training_defaults", {"max_norm": 3}, raising=False)
    assert Identifier().identify(Run("toy", "quick"))["key"] != before


def test_a_killed_study_keeps_its_finished_runs_and_resumes(tmp_path):
    script = f"""
import sentlab as sl
from sentlab.experiments import RECIPES, STUDIES, recipes, runs
RECIPES["quick"] = recipes.Recipe({RECIPES["quick"].parameters})
RECIPES["endless"] = RECIPES["quick"].but(steps=10**9)
STUDIES["quick"] = [runs.Run("toy", "quick"), runs.Run("toy", "endless")]
sl.experiments.reproduce("quick", folder={str(tmp_path)!r}, jobs=1, device="cpu")
"""
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while process.poll() is None and not list(tmp_path.glob("toy_*.json")):
            time.sleep(0.05)
        process.kill()
    [survivor] = tmp_path.glob("toy_*.json")
    written = survivor.stat().st_mtime_ns
    assert quick(tmp_path).seed.tolist() == [0, 1, 2]
    assert survivor.stat().st_mtime_ns == written


@pytest.mark.skipif(sys.platform == "win32", reason="an orphan keeps its parent's id there")
def test_a_worker_ends_with_its_parent():
    worker = """
import os, time
from sentlab.experiments import runner
runner.execute = lambda *_: print("training", flush=True) or time.sleep(60) or print("finished")
runner._measure(0, runner.Run("toy", "majority"), "cpu", os.getppid())
"""
    script = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {worker!r}])"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"training\n"
        parent.kill()
        assert parent.stdout.read() == b""  # the pipe closes when the worker ends


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (TerminatedWorkerError("SIGKILL"), "Finished runs are kept"),
        (ModuleNotFoundError("pip install it"), "pip install it"),
    ],
)
def test_a_killed_worker_or_a_missing_extra_gets_a_message(
    error, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(runner, "execute", Mock(side_effect=error))
    assert cli.main(["reproduce", "quick", "--jobs", "1", "--out", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err


def test_a_seed_from_a_table_of_results_selects_its_run():
    assert runner.select("quick", seed=np.int64(1)) == [Run("toy", "quick", 1)]


def test_two_jobs_give_what_one_gives(vectors, serial, tmp_path):
    table = sl.experiments.reproduce(
        "small", folder=tmp_path, vectors=vectors, jobs=2, device="cpu"
    )
    assert table.accuracy.tolist() == serial
    assert table.vectors.dropna().tolist() == ["tiny.txt"] * 2


@pytest.mark.parametrize("through", ["python", "command"])
def test_a_dask_cluster_gives_the_same(through, vectors, serial, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "n_workers": 1}
    cluster = distributed.LocalCluster(
        threads_per_worker=2, processes=through == "command", **local
    )
    with cluster, distributed.Client(cluster) as client:
        with distributed.get_task_stream(client) as stream:
            if through == "python":
                with joblib.parallel_config(backend="dask"):
                    sl.experiments.reproduce(
                        "small", folder=tmp_path, vectors=vectors, device="cpu"
                    )
            else:
                options = ["--out", tmp_path, "--vectors", vectors, "--device", "cpu"]
                options += ["--scheduler", cluster.scheduler_address]
                assert cli.main(["reproduce", "small", *map(str, options)]) == 0
        assert len(stream.data) >= len(SMALL)
    assert sorted(sl.experiments.results(tmp_path).accuracy) == sorted(serial)


def test_the_command_writes_to_the_users_folder_and_prints_a_summary(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["reproduce", "quick", "--seed", "1", "--jobs", "1"]) == 0
    [accuracy] = sl.experiments.results("sentlab-runs").accuracy
    assert f"{100 * accuracy:.1f}" in capsys.readouterr().out


def test_listing_a_study_needs_no_data(capsys):
    assert cli.main(["reproduce", "encoders", "--recipe", "lstm", "bow", "--list"]) == 0
    assert "Runs: 10." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cnns"], "unknown study 'cnns'; choose from cnn"),
        (["cnn", "--dataset", "imdb"], "has the dataset 'imdb'; they have mr"),
        (["cnn", "--dataset", "trec", "--fold", "1"], "fold 1; they have an official test set"),
        (["quick", "--jobs", "0"], "jobs"),
        (["small", "--vectors", "no-such-vectors"], "no-such-vectors"),
    ],
)
def test_mistakes_are_named(arguments, message, capsys, tmp_path):
    assert cli.main(["reproduce", *arguments, "--out", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_fails_before_any_training(tmp_path, monkeypatch):
    (tmp_path / "taken").write_text("a file")
    monkeypatch.setattr(runner, "execute", None)
    with pytest.raises(OSError, match=r"taken \(it is a file"):
        quick(tmp_path / "taken")


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": "sentlab run"', b"\xff\x00"])
def test_a_damaged_record_is_named_and_left_alone(content, tmp_path):
    quick(tmp_path, seeds=[0])
    [path] = tmp_path.iterdir()
    path.write_bytes(content)
    with pytest.raises(ValueError, match=f"{path.name} is damaged"):
        quick(tmp_path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "damage", [{"scores": {}}, {"scores": {"accuracy": None}}, {"studies": "cnn"}, {"seed": "0"}]
)
def test_a_record_with_a_field_missing_or_mistyped_is_named(damage, tmp_path):
    path = write_like_the_sample(tmp_path, **damage)
    with pytest.raises(ValueError, match=f"{path.name} is damaged"):
        sl.experiments.results(tmp_path)


def test_a_misspelt_data_set_is_answered_with_those_that_have_runs():
    with pytest.raises(ValueError, match="datasets with runs: mr, sst5"):
        sl.experiments.curves("bow", "SST5")


def test_version_1_records_open_and_later_ones_ask_for_an_upgrade(tmp_path):
    shutil.copytree(Path(__file__).with_name("formats"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "notes.json").write_text("something else of the user's")
    [path] = tmp_path.glob("toy_*")
    record = json.loads(path.read_text())
    assert record["version"] == 1
    assert sl.experiments.results(tmp_path).accuracy.tolist() == [record["scores"]["accuracy"]]
    path.write_text(json.dumps(record | {"version": records.VERSION + 1}))
    with pytest.raises(ValueError, match="upgrade sentlab"):
        sl.experiments.results(tmp_path)
