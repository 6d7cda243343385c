"""The code on the prose pages runs as it is printed."""

import contextlib

import joblib
import numpy as np
import pytest
import torch
from markdown_it import MarkdownIt

import sentlab as sl
from tools.files import ROOT


def run(page, first=None):
    text = (ROOT / "book" / page).read_text(encoding="utf-8")
    blocks = [block.content for block in MarkdownIt().parse(text) if block.info == "python"]
    names = {"__name__": "__main__"}
    exec("\n".join(blocks[:first]), names)
    return names


def test_the_landing_page_trains_a_model(capsys):
    run("intro.md")
    assert float(capsys.readouterr().out) > 0.4  # chance is 0.2


def test_the_study_page_compares_two_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with joblib.parallel_config(backend="sequential"):
        assert run("experiments.md", first=1)["study"].table().runs.tolist() == [3, 3]


def test_the_error_analysis_page_finds_mistakes():
    assert len(run("error-analysis.md", first=1)["report"].mistakes(5)) == 5


def test_the_torchtext_page_makes_padded_batches():
    names = run("torchtext.md")
    assert len(names["tokens"]) == len(names["labels"]) == 32
    words = names["vocabulary"].decode(names["tokens"][0].tolist())
    assert [word for word in words if word != "<pad>"] in names["sentences"]


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("page")), torch.random.fork_rng():
        torch.manual_seed(0)
        return run("changing-models.md")


@pytest.mark.parametrize(
    ("name", "least"), [("bag", 0.35), ("gru", 0.7), ("focal", 0.7), ("tree_gru", 0.95)]
)
def test_each_changed_model_learns(changed, name, least):
    assert changed[name].score(changed["toy"].dev) > least  # chance is 0.2


def test_the_changed_models_are_the_ones_that_run(changed):
    assert type(changed["gru"].model_.forwards) is torch.nn.GRU
    assert sl.models.fast.stand_in(changed["tree_gru"].model_) is None
    assert changed["bag"].encode(["good"]).shape == (1, 32)
    assert changed["dependencies"].predict(changed["trees"]).tolist() == ["positive", "negative"]


def test_the_focal_loss_is_its_formula_and_survives_saving(changed):
    focal, dev = changed["focal"], changed["toy"].dev
    p = focal.predict_proba(dev)[np.arange(len(dev)), dev.labels]
    reported = focal.history_.dev_loss[focal.best_index_]
    assert reported == pytest.approx(np.mean(-((1 - p) ** 2) * np.log(p)), rel=1e-3)
    np.testing.assert_allclose(changed["loaded"].predict_proba(dev), focal.predict_proba(dev))


def test_the_pages_own_loop_learns(changed):
    assert changed["losses"][-1] < changed["losses"][0] / 2
    assert np.mean(changed["predictions"].numpy() == changed["toy"].dev.labels) > 0.8
