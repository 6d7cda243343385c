"""Saved models and checkpoints."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn

import sentlab as sl
from sentlab.saving import container
from sentlab.training.updates import Updater

TEXTS = ["not very good", "zebra", "Qwerty", ""]


def test_every_model_comes_back_whole(small, model, few, vectors, tmp_path):
    settings = {"vectors": vectors, "head": "ordinal", "schedule": {1: 0.5}, "freeze": False}
    saved = small(model, tokeniser=sl.text.Tokeniser(lowercase=False), **settings).fit(few, dev=few)
    saved.set_params(model="bow", head="regression").save(tmp_path / "model")  # too late to matter
    loaded = sl.Classifier.load(tmp_path / "model", "cpu")
    assert np.array_equal(loaded.predict_proba(TEXTS), saved.predict_proba(TEXTS))
    assert loaded.history_.equals(saved.history_)
    assert (loaded.model, loaded.schedule, loaded.tokeniser) == (model, {1: 0.5}, saved.tokeniser)


def test_a_fresh_process_gives_the_same_probabilities(small, few, vectors, tmp_path):
    saved = small("tree-lstm", vectors=vectors).fit(few.texts, [f"é{x}" for x in few.labels])
    saved.save(tmp_path / "model")
    script = (
        "import json, sys, sentlab; loaded = sentlab.Classifier.load(sys.argv[1], 'cpu');"
        f"print(json.dumps([loaded.classes_.tolist(), loaded.predict_proba({TEXTS}).tolist()]))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"])
    classes, probabilities = json.loads(output)
    assert classes == saved.classes_.tolist()
    np.testing.assert_allclose(probabilities, saved.predict_proba(TEXTS), atol=1e-7)


def test_named_vectors_are_opened_only_for_an_unseen_word(
    small, few, vectors, tmp_path, monkeypatch
):
    named, opened = sl.vectors.Vectors(vectors.words, vectors.matrix, source="spacy"), []
    monkeypatch.setattr("sentlab.training.reader.load", lambda name: opened.append(name) or named)
    saved = small(vectors=named).fit(few)
    for self_contained, expected in [(True, []), (False, ["spacy"])]:
        saved.save(tmp_path / "model", self_contained=self_contained)
        loaded = sl.Classifier.load(tmp_path / "model", "cpu")
        loaded.predict(few)
        assert opened == []
        assert np.array_equal(loaded.predict_proba(TEXTS), saved.predict_proba(TEXTS))
        assert opened == expected


class Normed(nn.Module):
    def __init__(self, embedding, outputs):
        super().__init__()
        self.embedding, self.norm = embedding, nn.BatchNorm1d(embedding.embedding_dim)
        self.last = nn.Linear(embedding.embedding_dim, outputs)

    def forward(self, tokens, lengths):
        return self.last(self.norm(self.embedding(tokens).sum(1)))


def test_a_students_code_is_asked_for_not_stored(small, few, tmp_path):
    saved = small(Normed, tokeniser=str.split).fit(few)
    saved.save(tmp_path / "model")
    with pytest.raises(ValueError, match="model=Normed"):
        sl.Classifier.load(tmp_path / "model")
    with pytest.raises(ValueError, match="tokeniser=split"):
        sl.Classifier.load(tmp_path / "model", model=Normed)
    loaded = sl.Classifier.load(tmp_path / "model", "cpu", model=Normed, tokeniser=str.split)
    assert np.array_equal(loaded.predict_proba(TEXTS), saved.predict_proba(TEXTS))


def test_damaged_foreign_and_newer_files_are_named(small, few, tmp_path, monkeypatch):
    path, classifier = tmp_path / "model", small().fit(few)
    classifier.save(path)
    whole = path.read_bytes()
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    torch.save({"weights": torch.ones(2)}, path)
    for content in [path.read_bytes(), b"", whole[:-1], whole[:50], flipped, b"text,label\n"]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            sl.Classifier.load(path)
    with monkeypatch.context() as future:
        future.setitem(container.VERSIONS, "sentlab model", 99)
        classifier.save(path)
    with pytest.raises(ValueError, match="newer sentlab"):
        sl.Classifier.load(path)


def test_a_failed_save_keeps_the_old_file(small, few, tmp_path, monkeypatch):
    path = tmp_path / "model"
    small().fit(few).save(path)
    before = path.read_bytes()

    def full_disk(descriptor):
        raise OSError("no space left")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        small(seed=1).fit(few).save(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("stop", [0, 4, 9, 14])
@pytest.mark.parametrize(
    "model, settings",
    [
        ("cnn", {"word_dropout": 0.1, "average": 1, "schedule": "linear", "batch_size": 25}),
        ("tree-lstm", {"supervise": "phrases", "optimiser": "adagrad", "evaluate_every": 3}),
        (Normed, {"optimiser": "adadelta", "head": "ordinal"}),
    ],
)
def test_a_stopped_run_resumes_to_the_same_result(
    small, few, tmp_path, monkeypatch, model, settings, stop
):
    expected = small(model, epochs=3, **settings).fit(few, dev=few)
    step, taken = Updater.step, []

    def counted(self):
        taken.append(self.steps_done)
        if len(taken) == stop + 1:
            raise SystemExit
        step(self)

    monkeypatch.setattr(Updater, "step", counted)
    settings = settings | {"epochs": 3, "checkpoint": tmp_path / "run"}
    with pytest.raises(SystemExit):
        small(model, **settings).fit(few, dev=few)
    resumed = small(model, **settings).fit(few, dev=few)
    assert stop - taken[stop + 1] < 5  # no more than a round is done twice
    assert np.array_equal(resumed.predict_proba(few), expected.predict_proba(few))
    assert resumed.history_.drop(columns="seconds").equals(
        expected.history_.drop(columns="seconds")
    )
    again = small(model, **settings).fit(few, dev=few)
    assert np.array_equal(again.predict_proba(few), expected.predict_proba(few))


def test_a_process_killed_while_writing_resumes(small, few, tmp_path):
    classifier = small(epochs=4, checkpoint=tmp_path / "run")
    script = f"""
import os, sentlab as sl
from sentlab.saving import container
writes, write = [], container.save_file
def write_half(tensors, path, metadata):
    writes.append(write(tensors, path, metadata))
    if len(writes) == 4:
        os.truncate(path, 999)
        os._exit(9)
container.save_file = write_half
settings = {classifier.get_params() | {"checkpoint": str(tmp_path / "run")}}
sl.Classifier(**settings).fit(sl.data.load("toy").train.take(range({len(few)})))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    expected = small(epochs=4).fit(few).predict_proba(few)
    np.testing.assert_allclose(classifier.fit(few).predict_proba(few), expected, atol=1e-6)
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_another_runs_checkpoint_is_refused_and_kept(small, few, vectors, tmp_path):
    path = tmp_path / "run"
    small(vectors=vectors, checkpoint=path).fit(few)
    before = path.read_bytes()
    other_vectors = sl.vectors.Vectors(vectors.words, -vectors.matrix)
    for changed, settings, data, dev in [
        ("seed", {"seed": 1}, few, None),
        ("vectors", {"vectors": other_vectors}, few, None),
        ("data", {}, few.take(range(len(few) - 1)), None),
        ("data", {}, few, few),
    ]:
        with pytest.raises(ValueError, match=f"changed: {changed}"):
            small(**{"vectors": vectors, "checkpoint": path} | settings).fit(data, dev=dev)
    with pytest.raises(ValueError, match="is a sentlab checkpoint, not a sentlab model"):
        sl.Classifier.load(path)
    assert path.read_bytes() == before


def test_a_checkpoint_knows_an_edited_class_from_the_same_one_run_again(small, few, tmp_path):
    def run_cell(ending):
        names = {"Normed": Normed}
        exec(
            f"class Mine(Normed):\n def forward(s, t, n): return super().forward(t, n){ending}",
            names,
        )
        return small(names["Mine"], checkpoint=tmp_path / "run").fit(few)

    assert run_cell(".tanh()").history_.equals(run_cell(".tanh()").history_)
    with pytest.raises(ValueError, match="changed: model code"):
        run_cell(".relu()")


def test_a_checkpoint_needs_its_folder_and_drive_its_mount(small, few, tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="folder .* does not exist"):
        small(checkpoint=tmp_path / "absent/run").fit(few)
    monkeypatch.setattr("sentlab.files.COLAB_DRIVE", str(tmp_path / "drive"))
    with pytest.raises(FileNotFoundError, match="drive.mount"):
        small(checkpoint=tmp_path / "drive/MyDrive/run").fit(few)
    with pytest.raises(FileNotFoundError, match="drive.mount"):
        small().fit(few).save(tmp_path / "drive/MyDrive/model")
    assert not list(tmp_path.iterdir())


def test_a_new_file_has_the_usual_permissions_and_tied_weights_survive(small, few, tmp_path):
    class Tied(Normed):
        def __init__(self, embedding, outputs):
            super().__init__(embedding, outputs)
            self.again = self.last

    small(Tied).fit(few).save(tmp_path / "model")
    (tmp_path / "other").touch()
    assert (tmp_path / "model").stat().st_mode == (tmp_path / "other").stat().st_mode
    loaded = sl.Classifier.load(tmp_path / "model", model=Tied).model_
    assert loaded.again.weight is loaded.last.weight


def test_a_file_can_keep_only_the_commonest_pretrained_words(small, few, vectors, tmp_path):
    saved = small(vectors=vectors).fit(few)
    saved.save(tmp_path / "model", self_contained=True, pretrained_words=len(vectors) - 1)
    found = sl.Classifier.load(tmp_path / "model", "cpu").predict_proba(["good", "zebra", "yak"])
    np.testing.assert_allclose(found, saved.predict_proba(["good", "zebra", "qwerty"]), atol=1e-6)


def test_a_named_data_sets_class_names_are_kept(small, toy, few, tmp_path):
    small().fit(few[[label > 0 for label in few.labels]]).save(tmp_path / "model")
    assert sl.Classifier.load(tmp_path / "model").class_names_ == toy.class_names[1:]
    assert small().fit(few, [label % 2 for label in few.labels]).class_names_ is None
