from contextlib import nullcontext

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

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


class NothingOnTheHost(TorchDispatchMode):
    """Fails on any operation that touches a host array, as a transfer would."""

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        result = function(*arguments, **keywords or {})
        for x in tree_leaves([arguments, keywords, result]):
            assert not (isinstance(x, torch.Tensor) and x.is_cpu and x.dim()), function
        return result


def first_step(device, classifier, split):
    """A function that takes one training step, as `train_epoch` would, and returns its loss."""
    settings = resolve(classifier.get_params())
    reader, labels, train, _ = prepare(settings, split)
    network = Network(settings, labels.classes, torch.rand(len(reader.vocabulary), 12)).to(device)
    trainer = Trainer(network, settings, train, None, labels)
    [(inputs, targets)] = next(training_steps(train, settings, 0, torch.device(device), 8192))

    def step():
        with trainer.sparse() if device != "meta" else nullcontext():  # it has no sparse tensors
            loss = trainer.loss(network.train()(*inputs), targets)
            loss.backward()
        trainer.updater.step()
        return loss

    return step


@pytest.mark.parametrize("head", ["classification", "regression", "ordinal"])
def test_a_step_stays_on_its_device_and_reads_nothing_back(small, model, few, head):
    # The meta device has shapes but no values, so a step that waited for one would fail.
    settings = {"l2": 0.1, "max_norm": 3, "average": 1, "supervise": "phrases", "head": head}
    classifier = small(model, optimiser="adagrad", freeze=True, **settings)
    step = first_step("meta", classifier, few)
    with NothingOnTheHost():
        assert step().is_meta


def test_so_does_the_backward_pass_of_a_tuned_cnn_with_batchwise_dropout(small, few):
    classifier = small("cnn", {"batchwise": True}, embedding_dropout=0.2, optimiser="adagrad")
    step = first_step("meta", classifier, few)
    with NothingOnTheHost():
        assert step().is_meta


def test_auto_never_means_mps(monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    for cuda, expected in [(False, "cpu"), (True, "cuda")]:
        monkeypatch.setattr(torch.cuda, "is_available", lambda cuda=cuda: cuda)
        assert choose_device("auto").type == expected
    assert choose_device("mps").type == "mps"


@needs_cuda
def test_cuda_agrees_with_the_cpu(small, model, few):
    options = {} if model == "bow" else {"dropout": 0}  # the two devices draw different masks
    on_cpu, on_cuda = (
        small(model, options, device=device, optimiser="adadelta").fit(few).predict_proba(few)
        for device in ("cpu", "cuda")
    )
    np.testing.assert_allclose(on_cuda, on_cpu, atol=2e-3)


@needs_cuda
def test_a_cuda_step_never_waits(small, model, few):
    step = first_step("cuda", small(model), few)
    torch.cuda.set_sync_debug_mode("error")
    try:
        assert step().is_cuda
    finally:
        torch.cuda.set_sync_debug_mode("default")


@needs_cuda
@pytest.mark.parametrize("first, second", [("cpu", "cuda"), ("cuda", "cpu")])
def test_a_model_moves_between_devices(small, model, few, vectors, tmp_path, first, second):
    saved = small(model, vectors=vectors, device=first).fit(few)
    saved.save(tmp_path / "model")
    loaded, texts = sl.Classifier.load(tmp_path / "model", second), [*few.texts, "zebra"]
    assert next(loaded.model_.parameters()).device.type == second
    np.testing.assert_allclose(loaded.predict_proba(texts), saved.predict_proba(texts), atol=2e-3)
