"""A change to a model takes effect or is refused. It is never ignored."""

import inspect
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

import sentlab as sl
from sentlab.models import CNN, MODELS, ClassificationHead, TreeEncoder, TreeLSTM
from sentlab.models.fast import stand_in, stock
from sentlab.training.settings import resolve


class Ran(Exception):
    pass


def fail(*_):
    raise Ran


def define(source, name, **names):
    """The class that a notebook cell with this source would leave."""
    names = {"torch": torch, "nn": nn, "sl": sl, "__name__": "__main__"} | names
    exec(source, names)
    return names[name]


def sizes(model):
    return {"filters": 8} if model == "cnn" else {} if model in ("bow", "cbow") else {"hidden": 16}


def test_the_stand_ins_are_switched_on():
    advice = "once tests/models pass with the new hash, put it in sentlab/models/fast/stock.py"
    assert stock.source_hash() == stock.TESTED_SOURCE, advice


@pytest.mark.parametrize("tuned", [False, True])
def test_an_empty_subclass_and_a_pasted_copy_train_like_the_stock_model(
    small, model, few, vectors, tuned
):
    kind = MODELS[model]
    pasted = define(inspect.getsource(sys.modules[kind.__module__]), kind.__name__)
    settings = {"vectors": vectors, "freeze": False, "embedding_dropout": 0.2} if tuned else {}
    expected = small(model, **settings).fit(few).predict_proba(few)
    for own in (type("Same", (kind,), {}), pasted):
        found = small(own, sizes(model), **settings).fit(few)
        assert type(found.model_) is own
        np.testing.assert_allclose(found.predict_proba(few), expected, atol=2e-4)


@pytest.mark.parametrize(
    "model, method, options",
    [
        ("tree-lstm", "branch", {}),
        ("tree-lstm", "leaf", {}),
        ("child-sum", "branch", {}),
        ("cnn", "encode", {"batchwise": True}),
        ("cnn", "forward", {}),
        ("deep-cbow", "encode", {}),
    ],
)
def test_a_changed_method_runs_however_it_was_changed(
    small, few, monkeypatch, model, method, options
):
    with pytest.raises(Ran):
        small(type("Mine", (MODELS[model],), {method: fail}), options).fit(few)
    trained = small(model, options).fit(few)
    setattr(trained.model_, method, fail)
    with pytest.raises(Ran):
        trained.predict(few)
    monkeypatch.setattr(MODELS[model], method, fail)
    with pytest.raises(Ran):
        small(model, options).fit(few)


def test_a_replaced_or_hooked_layer_runs(small, few):
    class Deeper(TreeLSTM):
        def __init__(self, embedding, outputs):
            super().__init__(embedding, outputs, hidden=4)
            self.U = nn.Sequential(nn.Linear(8, 9), nn.ReLU(), nn.Linear(9, 20))

    start = small(Deeper, schedule={0: 0.0}).fit(few).model_.U[0].weight
    assert not torch.allclose(small(Deeper).fit(few).model_.U[0].weight, start)

    trained = small("tree-lstm").fit(few)
    with trained.model_.U.register_forward_hook(fail), pytest.raises(Ran):
        trained.predict(few)
    assert stand_in(trained.model_)
    before, trained.model_.U = trained.predict_proba(few), nn.Linear(32, 80, bias=False)
    assert not np.allclose(trained.predict_proba(few), before)


def test_an_edit_to_the_packages_own_file_runs(tmp_path):
    copy = shutil.copytree(Path(sl.__file__).parent, tmp_path / "sentlab") / "models/tree_lstm.py"
    line = "        (h_left, c_left),"
    copy.write_text(copy.read_text().replace(line, f"        raise SystemExit(7)\n{line}"))
    script = (
        "import sentlab as sl; sl.Classifier('tree-lstm', steps=1).fit(sl.data.toy.generate(20))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 7


def test_a_subclass_adds_to_its_parents_defaults():
    class Mine(TreeLSTM):
        training_defaults = {"batch_size": 7, "epochs": 3}

    settings = resolve(sl.Classifier(Mine, epochs=2).get_params())
    assert (settings.batch_size, settings.learning_rate, settings.epochs) == (7, 0.01, 2)
    Mine.training_defaults = {"l2": 0.1}
    with pytest.raises(ValueError, match="Pass l2 to Classifier"):
        resolve(sl.Classifier(Mine).get_params())


def test_the_trained_model_is_a_plain_module_with_dense_gradients(small, few):
    trained = small("cnn").fit(few)
    [((tokens, lengths), labels)] = sl.training.batches(
        few, trained.vocabulary_, 999, shuffle=False
    )
    scores = trained.model_(tokens, lengths)
    np.testing.assert_allclose(scores.softmax(1).detach(), trained.predict_proba(few), atol=1e-5)
    nn.functional.cross_entropy(scores, labels).backward()
    assert type(trained.model_) is CNN
    assert all(weight.grad.layout == torch.strided for weight in trained.model_.parameters())
    assert not trained.model_.embedding.weight.grad[0].any()


class Recursive(TreeEncoder):
    def __init__(self, embedding, outputs):
        super().__init__(embedding)
        self.U = nn.Linear(2 * embedding.embedding_dim, embedding.embedding_dim)
        self.output = nn.Linear(embedding.embedding_dim, outputs)

    def leaf(self, x):
        return x

    def branch(self, left, right):
        return self.U(torch.cat([left, right], dim=-1)).tanh()


class WithMatrices(Recursive):
    def leaf(self, x):
        return x, torch.eye(x.shape[1]).expand(len(x), -1, -1)

    def branch(self, left, right):
        vector = super().branch((right[1] @ left[0][..., None])[..., 0], right[0])
        return vector, left[1] * vector[:, None]


@pytest.mark.parametrize("kind", [Recursive, WithMatrices])
def test_any_leaf_and_branch_are_batched_like_their_recursion(few, kind):
    vocabulary = sl.text.Vocabulary.count(tree.words for tree in few.trees)
    model = kind(nn.Embedding(len(vocabulary), 4), 5)

    def state(tree):
        if tree.is_leaf:
            return model.leaf(model.embedding(torch.tensor(vocabulary.encode(tree.words))))
        return model.branch(*map(state, tree.children))

    inputs, _ = next(sl.training.batches(few, vocabulary, 9, shuffle=False, trees=True))
    roots = [state(tree) for tree in few.trees[:9]]
    plain = model.output(torch.cat([x if kind is Recursive else x[0] for x in roots]))
    results = [
        (x, torch.autograd.grad(x.square().sum(), list(model.parameters())))
        for x in (model(*inputs), plain)
    ]
    torch.testing.assert_close(*results)


def test_a_state_of_another_shape_is_refused(small, few):
    narrow = type("Narrow", (Recursive,), {"branch": lambda self, left, right: left[:, :1]})
    with pytest.raises(ValueError, match="`leaf` gives"):
        small(narrow).fit(few)


def test_child_sum_takes_dependency_trees_and_then_only_those(small, tmp_path):
    # The same words: only the tree says which is the head.
    heads = {"left": [0, 1, 1], "right": [3, 3, 0]}
    trees = [sl.trees.DependencyTree.from_heads(["a", "b", "c"], h, k) for k, h in heads.items()]
    small("child-sum", epochs=40, learning_rate=0.05).fit(trees).save(tmp_path / "model")
    loaded = sl.Classifier.load(tmp_path / "model", "cpu")
    assert loaded.predict(trees).tolist() == ["left", "right"]
    assert loaded.explain(trees[0]).word.tolist() == ["a", "b", "c"]
    for mistake in (lambda: loaded.predict(["a b c"]), lambda: small("tree-lstm").fit(trees)):
        with pytest.raises(ValueError, match="dependency trees"):
            mistake()


@pytest.mark.parametrize("heads", [[0, 0], [2, 1], [0, 2], [0, 3], [0], []])
def test_heads_that_make_no_tree_are_refused(heads):
    with pytest.raises(ValueError, match="one root"):
        sl.trees.DependencyTree.from_heads(["a", "b"], heads)


CELL = """
def squash(x):
    return x.{}

class Mine(nn.Module):
    def __init__(self, embedding, outputs, sizes=(3,)):
        super().__init__()
        self.embedding, self.dropout = embedding, nn.Dropout({})
        self.last = nn.Linear(embedding.embedding_dim, outputs)
        nn.init.normal_(self.last.weight, std={})

    def forward(self, tokens, lengths):
        return self.last(self.dropout(squash(self.embedding(tokens).sum(1))))
"""


def mine(squash="tanh()", dropout=0.1, spread=0.1):
    return define(CELL.format(squash, dropout, spread), "Mine")


@pytest.mark.parametrize(
    "edit", [{"squash": "relu()"}, {"squash": "tanh().detach()"}, {"dropout": 0.2}, {"spread": 1}]
)
def test_a_checkpoint_notices_any_edit_that_changes_training(small, few, tmp_path, edit):
    first = small(mine(), checkpoint=tmp_path / "run").fit(few)
    again = small(mine("tanh() * 1"), checkpoint=tmp_path / "run").fit(few)
    assert again.history_.equals(first.history_)
    with pytest.raises(ValueError, match="changed: model code"):
        small(mine(**edit), checkpoint=tmp_path / "run").fit(few)


def test_a_saved_model_refuses_a_class_that_computes_something_else(small, few, tmp_path):
    saved = small(mine()).fit(few)
    saved.save(tmp_path / "model")
    loaded = sl.Classifier.load(tmp_path / "model", "cpu", model=type("Renamed", (mine(),), {}))
    assert np.array_equal(loaded.predict_proba(few), saved.predict_proba(few))
    with pytest.raises(ValueError, match="does not give the saved scores"):
        sl.Classifier.load(tmp_path / "model", "cpu", model=mine("relu()"))


def test_a_file_that_would_not_load_is_not_written(small, few, tmp_path):
    trained = small("cbow").fit(few)
    trained.model_.mean = True
    with pytest.raises(ValueError, match="could not be loaded"):
        trained.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_changing_the_options_after_fit_changes_nothing(small, few, tmp_path):
    trained = small("cnn", {"widths": [2]}).fit(few)
    trained.options["widths"].append(3)
    trained.options["filters"] = 3
    trained.save(tmp_path / "model")
    loaded = sl.Classifier.load(tmp_path / "model", "cpu")
    assert np.array_equal(loaded.predict_proba(few), trained.predict_proba(few))


def test_threads_encode_their_own_texts(small, few):
    trained, texts = small(mine()).fit(few), [few.texts[start::8] for start in range(8)] * 8
    with ThreadPoolExecutor(8) as threads:
        for own, found in zip(texts, threads.map(trained.encode, texts), strict=True):
            np.testing.assert_allclose(found, trained.encode(own), atol=1e-6)


def test_a_model_first_runs_on_its_device(small, few):
    class Watched(mine()):
        def forward(self, tokens, lengths):
            raise Ran(tokens.device.type)

    with pytest.raises(Ran, match="meta"):
        small(Watched, device="meta", l2=0.1).fit(few)


class PrefersLast(ClassificationHead):
    def loss(self, scores, targets):
        return super().loss(scores, torch.full_like(targets, self.classes - 1))


def test_a_head_class_carries_the_loss_through_saving_and_checkpoints(small, few, tmp_path):
    settings = {"learning_rate": 0.1, "checkpoint": tmp_path / "run"}
    small("cbow", head=PrefersLast, **settings).fit(few).save(tmp_path / "model")
    with pytest.raises(ValueError, match="head=PrefersLast"):
        sl.Classifier.load(tmp_path / "model")
    assert set(sl.Classifier.load(tmp_path / "model", head=PrefersLast).predict(few)) == {4}
    with pytest.raises(ValueError, match="changed: model code"):
        small("cbow", head=type("PrefersLast", (ClassificationHead,), {}), **settings).fit(few)


def test_a_loss_that_is_already_a_mean_is_named(small, few):
    mean = {"loss": lambda self, scores, targets: nn.functional.cross_entropy(scores, targets)}
    with pytest.raises(ValueError, match="one number for each example"):
        small(head=type("Mean", (ClassificationHead,), mean)).fit(few)
