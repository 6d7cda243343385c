"""The term project's code runs as it is printed: on stand-ins, and on a part of the real data."""

import json
from dataclasses import replace

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import sentlab as sl
from sentlab.training import bert
from sentlab.vectors import pretrained
from tools import term_project

onnxruntime = pytest.importorskip("onnxruntime")
pytest.importorskip("transformers")


def run_on(data, monkeypatch, folder):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sl.data, "load", {"banking77": data}.get)
    with joblib.parallel_config(backend="sequential"):
        names = term_project.run()
    plt.close("all")

    study, text = names["study"], names["train"].texts[0]
    assert study.table().runs.tolist() == [3, 3, 3, 3]
    assert f"{study.table().accuracy['cnn']:.1%}" in term_project.results(names)
    words = json.loads((folder / "cnn.vocabulary.json").read_text())["words"]
    ids = [words[word] for word in sl.text.tokenise(text)]
    inputs = {"tokens": np.int64([ids]), "lengths": np.int64([len(ids)])}
    [served] = onnxruntime.InferenceSession("cnn.onnx").run(None, inputs)
    np.testing.assert_allclose(served, names["shipped"].predict_proba([text]), atol=1e-4)
    reopened = sl.training.load("transformer.sentlab")
    assert reopened.predict([text]) == names["transformer"].predict([text])
    return names


def test_on_stand_ins_for_the_data_the_vectors_and_the_transformer(monkeypatch, tmp_path):
    toy, vectors, load = sl.data.load("toy"), sl.notebook.Book("offline").vectors(), bert.load
    bert.save_stand_in(tmp_path / "bert", sl.data.toy.WORDS)
    monkeypatch.setattr(bert, "load", lambda name: load(tmp_path / "bert"))
    vectors.save(tmp_path / "made-up.vec")
    (tmp_path / "made-up.vec").rename(tmp_path / "spacy")
    monkeypatch.setattr(pretrained, "PRETRAINED", {})  # so "spacy" is now that file's name
    names = run_on(replace(toy, train=toy.train[:300], test=toy.test[:100]), monkeypatch, tmp_path)
    assert names["study"].table().accuracy.max() > 0.25  # chance is 0.2


@pytest.mark.real_data
def test_on_eight_of_the_77_classes(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)  # or it waits to retry
    data = sl.data.load("banking77")
    train, test = (rows[np.array(rows.labels) < 8] for rows in (data.train, data.test))
    names = run_on(replace(data, train=train, test=test), monkeypatch, tmp_path)
    assert names["study"].table().accuracy.min() > 0.8
    assert names["final"].scores.accuracy["model"] > 0.9
