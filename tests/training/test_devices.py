from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import sentlab as sl
from sentlab.devices import choose_device
from sentlab.training.batching import training_steps
from sentlab.training.network import Network
from sentlab.training.preparation import prepare
from sentlab.training.settings import resolve
from sentlab.training.trainer import Trainer


class NothingOnTheHost(TorchDispatchMode):
    """Fails on any operation that touches a host array, as a transfer would."""

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        result = function(*arguments, **keywords or {})
        for x in tree_leaves([arguments, keywords, result]):
            assert not (isinstance(x, torch.Tensor) and x.is_cpu and x.dim()), function
        return result


class Mine(sl.models.LSTM):
    def encode(self, tokens, lengths):
        return super().encode(tokens, lengths).tanh()


def first_step(device, classifier, split):
    """A function that takes one training step, as `train_epoch` would, and returns its loss."""
    settings = resolve(classifier.get_params(), len(split))
    reader, labels, train, _ = prepare(settings, split)
    network = Network(settings, labels.classes, torch.rand(len(reader.vocabulary), 12)).to(device)
    learning = network.embedding.learning(reader.lacking_vectors())
    learning.__enter__()
    trainer = Trainer(network, settings, train, None, labels)
    [(inputs, places)] = next(training_steps(train, settings, 0, torch.device(device), 8192))

    def step(still_open=learning):
        with trainer.sparse() if device != "meta" else nullcontext():  # it has no sparse tensors
            loss = trainer.loss(network.train()(*inputs), places)
            loss.backward()
        trainer.updater.step()
        return loss

    return step


@contextmanager
def no_waiting():
    torch.cuda.set_sync_debug_mode("error")
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode("default")


@pytest.mark.parametrize("head", ["classification", "regression", "ordinal"])
def test_a_step_stays_on_its_device_and_reads_nothing_back(small, model, few, head):
    # The meta device has shapes but no values, so a step that waited for one would fail.
    settings = {"l2": 0.1, "max_norm": 3, "average": 1, "supervise": "phrases", "head": head}
    classifier = small(model, optimiser="adagrad", freeze=True, **settings)
    step = first_step("meta", classifier, few)
    with NothingOnTheHost():
        assert step().is_meta


def test_so_does_a_step_of_a_readers_own_model(small, few):
    step = first_step("meta", small(Mine, optimiser="adagrad"), few)
    with NothingOnTheHost():
        assert step().is_meta


def test_so_does_the_backward_pass_of_a_tuned_cnn_with_batchwise_dropout(small, few):
    classifier = small("cnn", {"batchwise": True}, embedding_dropout=0.2, optimiser="adagrad")
    step = first_step("meta", classifier, few)
    with NothingOnTheHost():
        assert step().is_meta


class NoWaiting(TorchDispatchMode):
    """Fails on any operation whose result, or its size, the host would need from a GPU."""

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        waits = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*function.tags}
        if function is torch.ops.aten.index.Tensor:  # only a mask has a size that must be counted
            waits = any(x is not None and x.dtype == torch.bool for x in arguments[1])
        assert not waits and "coalesce." not in str(function), function
        return function(*arguments, **keywords or {})


@pytest.mark.filterwarnings("ignore:with pretrained vectors")
@pytest.mark.parametrize("name", [*sl.models.MODELS, Mine])
@pytest.mark.parametrize("words", ["random", "pretrained", "tuned"])
def test_the_gpus_branches_never_wait_and_agree_with_the_cpus(
    few, vectors, monkeypatch, name, words
):
    some = sl.vectors.Vectors(vectors.words[3:], vectors.matrix[3:])
    settings = {"vectors": None if words == "random" else some, "freeze": words != "tuned" and None}
    classifier = sl.Classifier(name, dim=12, steps=3, device="cpu", **settings)
    expected = classifier.fit(few).predict_proba(few)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False, raising=False)
    np.testing.assert_allclose(classifier.fit(few).predict_proba(few), expected, atol=1e-3)
    step = first_step("cpu", classifier, few)
    with NoWaiting():
        step()


def test_auto_never_means_mps(monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    for cuda, expected in [(False, "cpu"), (True, "cuda")]:
        monkeypatch.setattr(torch.cuda, "is_available", lambda cuda=cuda: cuda)
        assert choose_device("auto").type == expected
    assert choose_device("mps").type == "mps"


@pytest.mark.cuda
def test_cuda_agrees_with_the_cpu(small, model, few):
    options = {} if model == "bow" else {"dropout": 0}  # the two devices draw different masks
    on_cpu, on_cuda = (
        small(model, options, device=device, optimiser="adadelta").fit(few).predict_proba(few)
        for device in ("cpu", "cuda")
    )
    np.testing.assert_allclose(on_cuda, on_cpu, atol=2e-3)


@pytest.mark.cuda
@pytest.mark.filterwarnings("ignore:with pretrained vectors")
@pytest.mark.parametrize("name", [*sl.models.MODELS, Mine])
@pytest.mark.parametrize("words", ["random", "pretrained", "tuned"])
def test_a_cuda_step_at_the_defaults_never_waits(few, vectors, name, words):
    some = sl.vectors.Vectors(vectors.words[3:], vectors.matrix[3:])
    settings = {"vectors": None if words == "random" else some, "freeze": words != "tuned" and None}
    step = first_step("cuda", sl.Classifier(name, **settings), few)
    with no_waiting():
        assert step().is_cuda


@pytest.mark.cuda
def test_a_model_that_names_its_device_trains_resumes_and_loads(small, few, tmp_path):
    class Named(Mine):
        def encode(self, tokens, lengths):
            return super().encode(tokens, lengths) + torch.zeros(1, device="cuda")

    for _ in range(2):
        fitted = small(Named, device="cuda", l2=0.1, checkpoint=tmp_path / "run").fit(few)
    fitted.save(tmp_path / "model")
    loaded = sl.Classifier.load(tmp_path / "model", "cuda", model=Named)
    np.testing.assert_allclose(loaded.encode(few), fitted.encode(few), atol=1e-5)


@pytest.mark.cuda
@pytest.mark.parametrize("first, second", [("cpu", "cuda"), ("cuda", "cpu")])
def test_a_run_resumes_on_another_device(small, model, few, tmp_path, first, second):
    settings = {"checkpoint": tmp_path / "run", "epochs": 3}
    stopped = small(model, device=first, **settings).fit(few, callback=lambda row: True)
    resumed = small(model, device=second, **settings).fit(few)
    assert len(resumed.history_) == 3 and resumed.history_[:1].equals(stopped.history_)


@pytest.mark.cuda
def test_a_regressor_and_a_warm_start_run_on_cuda(few, vectors):
    settings = {"vectors": vectors, "warm_start": True, "options": {"hidden": 8}, "epochs": 2}
    regressor = sl.Regressor("lstm", device="cuda", **settings).fit(few, dev=few)
    assert np.isfinite(regressor.fit(["good qwerty", "bad"], [4, 0.5]).predict(few)).all()


@pytest.mark.cuda
@pytest.mark.parametrize("first, second", [("cpu", "cuda"), ("cuda", "cpu")])
def test_a_model_moves_between_devices(small, model, few, vectors, tmp_path, first, second):
    saved = small(model, vectors=vectors, device=first).fit(few)
    saved.save(tmp_path / "model")
    loaded, texts = sl.Classifier.load(tmp_path / "model", second), [*few.texts, "zebra"]
    assert next(loaded.model_.parameters()).device.type == second
    np.testing.assert_allclose(loaded.predict_proba(texts), saved.predict_proba(texts), atol=2e-3)
