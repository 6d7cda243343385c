"""A tiny BERT with random weights stands in for the pretrained one."""

import json
import shutil
import sys

import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import sentlab as sl
from sentlab.training import TransformerClassifier, bert, probe
from sentlab.training.updates import Updater

transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    bert.save_stand_in(folder, [*sl.data.toy.WORDS, "isn", "'", "t", "(", "[", "]", "##s"])
    return folder


@pytest.fixture(scope="module")
def make(folder):
    return lambda **given: TransformerClassifier(folder, device="cpu", progress=False, **given)


def test_a_sentence_vector_is_the_mean_of_the_librarys_own_output(folder, make, few):
    tokeniser = transformers.BertTokenizer.from_pretrained(folder)
    model = transformers.BertModel.from_pretrained(folder)
    texts = ["The plots isn't good", "", "zebra", *few.texts[:5]]
    with torch.no_grad():
        alone = [model(**tokeniser(text, return_tensors="pt"))[0][0].mean(0) for text in texts]
    fitted = make().fit(few)
    np.testing.assert_allclose(fitted.encode(texts), np.stack(alone), atol=1e-5)

    padded = sl.models.SequenceBatch.of(tokeniser(texts)["input_ids"])  # as training sees them
    encoded = fitted.model_.encode(padded.tokens, padded.lengths)
    np.testing.assert_allclose(encoded.detach(), np.stack(alone), atol=1e-5)


@pytest.mark.parametrize("names", [list("abcde"), ["low", "low", "low", "high", "high"]])
def test_the_probe_is_logistic_regression_on_the_vectors(make, few, names):
    labels = [names[label] for label in few.labels]
    fitted = make().fit(few.texts, labels)
    vectors = fitted.encode(few).astype(float)
    oracle = LogisticRegression(C=1 / probe.PENALTY_WITHOUT_DEV, max_iter=1000).fit(vectors, labels)
    np.testing.assert_allclose(fitted.predict_proba(few), oracle.predict_proba(vectors), atol=1e-4)
    assert list(fitted.predict(few)) == list(oracle.predict(vectors))


def test_the_probe_keeps_the_best_penalty_on_dev_whatever_the_seed(make, few, toy):
    dev = toy.dev.take(range(100))
    first, second = (make(seed=seed).fit(few, dev=dev) for seed in (0, 1))
    accuracies = first.history_.dev_accuracy
    assert len(accuracies) == len(probe.PENALTIES) and accuracies.nunique() > 1
    assert first.score(dev) == accuracies.max() == accuracies[first.best_index_]
    np.testing.assert_array_equal(first.predict_proba(dev), second.predict_proba(dev))


@pytest.mark.parametrize("fine_tune", [False, True])
def test_the_history_has_the_classifiers_columns(make, small, few, fine_tune):
    ours = make(fine_tune=fine_tune).fit(few, dev=(few.texts, few.labels))
    assert list(ours.history_) == list(small("bow").fit(few, dev=few).history_)


def test_fine_tuning_learns_more_than_the_probe(make, toy):
    train = toy.train.take(range(1000))
    tuned = make(fine_tune=True, epochs=6, learning_rate=0.003).fit(train, dev=toy.dev)
    assert tuned.score(toy.dev) > make().fit(train, dev=toy.dev).score(toy.dev) + 0.05


@pytest.mark.parametrize(
    ("frozen_layers", "fixed"),
    [(0, ("embeddings.word",)), (1, ("embeddings.", "encoder.layer.0."))],
)
def test_fine_tuning_changes_just_the_weights_that_it_says(folder, make, few, frozen_layers, fixed):
    before = bert.load(folder)[0].state_dict()
    after = make(fine_tune=True, frozen_layers=frozen_layers).fit(few).model_.bert.state_dict()
    for name in before:
        if not name.endswith("key.bias"):  # a softmax ignores it, so it has no gradient
            assert torch.equal(before[name], after[name]) == name.startswith(fixed), name


def test_a_seed_repeats_a_run_and_leaves_the_users_generator_alone(make, few):
    state = torch.get_rng_state()
    estimator = make(fine_tune=True, dropout=0.1)
    first = estimator.fit(few).predict_proba(few)
    np.testing.assert_array_equal(first, estimator.fit(few).predict_proba(few))
    for change in ({"seed": 1}, {"dropout": 0.0}):
        other = clone(estimator).set_params(**change).fit(few)
        assert not np.allclose(first, other.predict_proba(few))
    assert torch.equal(state, torch.get_rng_state())


def test_treebank_spellings_read_as_plain_text_and_markers_stay_text(folder):
    pieces = bert.load(folder)[1]
    assert pieces("-LRB- is n't") == pieces("(isn’t") == ["[CLS]", "(", "isn", "'", "t", "[SEP]"]
    assert pieces("[SEP]") == ["[CLS]", "[", "[UNK]", "]", "[SEP]"]


def test_a_text_past_the_models_limit_is_refused_and_not_cut_short(make, few):
    fitted = make().fit(few)
    assert len(fitted.predict(["good " * 510])) == 1
    with pytest.raises(ValueError, match="513 word pieces, past this model's limit of 512"):
        fitted.predict(["good " * 511])


@pytest.mark.parametrize(
    "bad",
    [{"epochs": 0}, {"dropout": 1}, {"dropout": None}, {"frozen_layers": 3}, {"fine_tune": "no"}],
)
def test_a_bad_setting_is_named_and_nothing_passes_for_trained(make, few, bad):
    estimator = make(**bad)
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        estimator.fit(few)
    with pytest.raises(NotFittedError):
        estimator.predict(few)


def test_pickled_weights_and_other_kinds_of_model_are_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    torch.save(bert.load(folder)[0].state_dict(), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(OSError, match="safetensors"):
        bert.load(copy)
    (copy / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(ValueError, match="does not hold a BERT model"):
        bert.load(copy)


def test_a_file_a_missing_folder_and_an_incomplete_one_are_named(folder, tmp_path):
    with pytest.raises(ValueError, match="is a file"):
        bert.load(folder / "config.json")
    with pytest.raises(FileNotFoundError, match="no folder"):
        bert.load(str(tmp_path / "absent"))
    bert.load(folder)[0].save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="holds no tokeniser"):
        bert.load(tmp_path)
    cut = shutil.copytree(folder, tmp_path / "cut") / "model.safetensors"
    cut.write_bytes(cut.read_bytes()[:5000])
    with pytest.raises(ValueError, match="damaged"):
        bert.load(cut.parent)


def test_dev_data_comes_in_the_forms_that_the_classifier_takes(make, few):
    two = few.take([0, 1])
    forms = [two, [two.texts, two.labels], tuple(two.trees)]
    losses = [make().fit(few, dev=dev).history_.dev_loss.tolist() for dev in forms]
    assert losses[0] == losses[1] == losses[2]


def test_interrupted_fine_tuning_keeps_its_finished_epochs(make, few, monkeypatch):
    step = Updater.step

    def interrupt(updater):
        step(updater)
        if updater.steps_done > updater.steps_per_epoch:
            raise KeyboardInterrupt

    monkeypatch.setattr(Updater, "step", interrupt)
    estimator = make(fine_tune=True, learning_rate=0.003)
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(few, dev=few)
    [loss] = estimator.history_.dev_loss
    assert log_loss(few.labels, estimator.predict_proba(few)) == pytest.approx(loss, abs=1e-5)


def test_fine_tuning_that_could_change_no_weight_is_refused(make, few):
    with pytest.raises(ValueError, match="a single step"):
        make(fine_tune=True, epochs=1, batch_size=len(few)).fit(few)


def test_without_the_extra_the_message_says_what_to_install(make, few, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ModuleNotFoundError, match="`transformers` extra: pip install"):
        make().fit(few)
