"""Exported models are served by the manual's own code, and compared with `predict_proba`."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from markdown_it import MarkdownIt
from torch import nn

import sentlab as sl
from sentlab.training import onnx_export
from tools.files import ROOT

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")

PAGE = MarkdownIt().parse((ROOT / "book/export.md").read_text(encoding="utf-8"))
TRAINING, SERVING = [block.content for block in PAGE if block.info == "python"]
TEXTS = [
    *("", "good", "zebra", "unheard-of", "<pad> <unk>", "The ZEBRA isn’t a Yak, but it is GOOD 😀"),
    "the plot is not good but the yak is wonderful " * 30,
]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def served(estimator, **options):
    estimator.export("model.onnx", **options)
    exec(SERVING, names := {})
    return names["predict"]


def assert_served_alike(classifier, texts=TEXTS):
    predict, expected = served(classifier), classifier.predict_proba(texts)
    np.testing.assert_allclose(predict(texts), expected, atol=2e-5)
    np.testing.assert_allclose([predict([text])[0] for text in texts], expected, atol=2e-5)


def test_the_page_runs_and_serving_needs_no_torch():
    exec(TRAINING, {})
    onnx.checker.check_model("model.onnx", full_check=True)
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); sys.modules['torch'] = None\n{SERVING}"
    assert subprocess.check_output([sys.executable, "-c", code]).startswith(b"[0, 1, 2, 3, 4] [[")


@pytest.mark.parametrize("pretrained", [False, True])
@pytest.mark.parametrize("name", ["bow", "cbow", "deep-cbow", "cnn", "lstm", "bilstm"])
def test_every_sequence_model(small, few, vectors, name, pretrained, recwarn):
    given = vectors if pretrained and name != "bow" else None
    assert_served_alike(small(name, vectors=given, freeze=False).fit(few))
    assert [str(warning.message) for warning in recwarn] == []


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("head", ["classification", "regression", "ordinal"])
def test_every_head_on_a_multichannel_cnn(small, few, vectors, head, classes):
    classifier = small("cnn", {"multichannel": True}, vectors=vectors, head=head)
    assert_served_alike(classifier.fit(few.texts, np.array(few.labels) % classes))


def test_a_regressor_keeps_its_labels_scale_and_precision(few, vectors):
    regressor = sl.Regressor("lstm", vectors=vectors, epochs=1, device="cpu")
    regressor.fit(few.texts, 1e9 + 0.1 + 10 * np.array(few.labels))
    np.testing.assert_allclose(served(regressor)(TEXTS), regressor.predict(TEXTS), 0, 1e-3)


@pytest.mark.parametrize("lowercase", [True, False])
def test_words_are_found_across_case_as_the_classifier_finds_them(small, few, lowercase):
    words = [*sl.data.toy.WORDS, "Good", "ZEBRA", "Zebra", "Yak", "yak", "Strasse", "straße"]
    table = sl.vectors.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    settings = {"tokeniser": sl.text.Tokeniser(lowercase), "freeze": False, "learning_rate": 0.05}
    texts = ["good", "Good", "GOOD", "zebra", "Zebra", "Yak", "YAK", "STRASSE", "Straße"]
    assert_served_alike(small("cbow", vectors=table, **settings).fit(few), texts)


@pytest.mark.parametrize("count", [0, len(sl.data.toy.WORDS) + 1])
def test_fewer_pretrained_words_are_the_ones_that_save_keeps(small, few, vectors, count):
    whole = small("cbow", vectors=vectors).fit(few)
    whole.save("model", pretrained_words=count)
    found = served(whole, pretrained_words=count)(TEXTS)
    np.testing.assert_allclose(found, sl.Classifier.load("model").predict_proba(TEXTS), atol=2e-5)
    assert not np.allclose(found, whole.predict_proba(TEXTS), atol=1e-3)


def test_the_vocabulary_file_describes_the_model(small, few, tmp_path):
    classifier = small("cbow", tokeniser=str.split).fit(few)
    classifier.export("new/a.onnx")
    about = json.loads((tmp_path / "new/a.vocabulary.json").read_text())
    assert (about["version"], about["tokeniser"], about["classes"]) == (1, None, [0, 1, 2, 3, 4])
    assert about["class_names"] == classifier.class_names_ == list(few.class_names)
    assert about["words"] == classifier.vocabulary_.index


class ReadsPadding(nn.Module):
    def __init__(self, embedding, outputs):
        super().__init__()
        self.embedding, self.output = embedding, nn.Linear(12, outputs)
        self.filters, self.gru = nn.Conv1d(12, 12, 5), nn.GRU(12, 12, batch_first=True)
        self.lstm = nn.LSTM(12, 6, 2, batch_first=True, bidirectional=True)
        self.attention = nn.TransformerEncoderLayer(12, 2, 16, batch_first=True)

    def forward(self, tokens, lengths):
        return self.output(self.encode(self.embedding(tokens), lengths))

    def encode(self, x, lengths):
        return self.filters(x.transpose(1, 2)).mean(dim=2)


class Packs(ReadsPadding):
    def encode(self, x, lengths):
        return self.gru(nn.utils.rnn.pack_padded_sequence(x, lengths.cpu(), True, False))[1][0]


class Unpacks(ReadsPadding):
    def encode(self, x, lengths):
        packed = nn.utils.rnn.pack_padded_sequence(x, lengths.cpu(), True, False)
        return nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], True)[0].mean(dim=1)


class Attends(ReadsPadding):
    def encode(self, x, lengths):
        padding = torch.arange(x.shape[1]) >= lengths[:, None]
        return self.attention(x, src_key_padding_mask=padding)[:, 0]


class Loops(ReadsPadding):
    def encode(self, x, lengths):
        return sum(x[:, place] for place in range(x.shape[1]))


class Branches(ReadsPadding):
    def encode(self, x, lengths):
        return x.mean(dim=1) if x.shape[1] < 100 else x[:, 0]


class Unsupported(ReadsPadding):
    def encode(self, x, lengths):
        return x.cummax(dim=1).values[:, -1]


@pytest.mark.parametrize("own", [ReadsPadding, Packs, Unpacks, Attends])
def test_a_readers_own_model(small, few, vectors, own):
    assert_served_alike(small(own, vectors=vectors).fit(few))


class Limited(ReadsPadding):
    def encode(self, x, lengths):
        return (x * torch.linspace(1, 2, 100)[: x.shape[1], None]).mean(dim=1)


def test_a_model_with_a_longest_text_is_exported(small, few):
    assert_served_alike(small(Limited).fit(few), TEXTS[:-1])


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
@pytest.mark.parametrize("own", [Loops, Branches, Unsupported, "tree-lstm", "child-sum"])
def test_what_cannot_be_exported_is_refused_and_no_file_changes(small, few, tmp_path, own):
    (tmp_path / "model.onnx").write_text("earlier")
    classifier = small(own).fit(few)
    before = classifier.predict_proba(few)
    with pytest.raises(ValueError, match="cannot be exported"):
        classifier.export("model.onnx")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
    np.testing.assert_array_equal(classifier.predict_proba(few), before)


def test_too_large_a_model_and_a_missing_extra_are_named(small, few, vectors, monkeypatch):
    classifier = small("cbow", vectors=vectors).fit(few)
    monkeypatch.setattr(onnx_export, "MOST_BYTES", 1000)
    with pytest.raises(ValueError, match="fewer pretrained_words"):
        classifier.export("model.onnx")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModuleNotFoundError, match="`onnx` extra"):
        classifier.export("model.onnx")
