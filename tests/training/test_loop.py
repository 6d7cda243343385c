import copy
from collections import Counter

import numpy as np
import pytest
import torch
from torch import nn

import sentlab as sl
from sentlab.training import batching
from sentlab.training.optimiser import Optimiser
from sentlab.training.preparation import prepare
from sentlab.training.settings import resolve
from sentlab.training.updates import Updater, rate_scale

TORCH = {
    "adam": lambda weights: torch.optim.Adam(weights, lr=0.1),
    "adagrad": lambda weights: torch.optim.Adagrad(weights, lr=0.1),
    "adadelta": lambda weights: torch.optim.Adadelta(weights, lr=0.1, rho=0.95),
}


@pytest.mark.parametrize(
    "name, sparse, reference",
    [
        *((name, False, reference) for name, reference in TORCH.items()),
        ("adam", True, lambda weights: torch.optim.SparseAdam(weights, lr=0.1)),
        ("adagrad", True, TORCH["adagrad"]),
    ],
)
@pytest.mark.filterwarnings("ignore:Sparse invariant")
def test_optimisers_equal_torchs(name, sparse, reference):
    torch.manual_seed(0)
    ours = nn.Embedding(10, 4, sparse=sparse)
    theirs = copy.deepcopy(ours)
    optimiser, expected = Optimiser(name, ours.parameters(), 0.1), reference(theirs.parameters())
    for _ in range(6):
        rows = torch.randperm(10)[:4]
        for table in (ours, theirs):
            (table(rows) - 5).square().sum().backward()
        optimiser.step()
        expected.step()
        expected.zero_grad()
    torch.testing.assert_close(ours.weight, theirs.weight)


def test_batches_are_alike_in_length_but_not_in_label():
    random = np.random.default_rng(0)
    lengths = random.integers(1, 40, 5000)
    # As in SST's phrases, length all but decides the label.
    for targets, most_padding in [((lengths > 12) * 1, 1.0), (random.integers(0, 5, 5000), 0.15)]:
        batches = batching.plan_epoch(lengths, targets, 25, random)
        assert sorted(np.concatenate(batches)) == list(range(5000))
        for rows in batches:
            found = np.bincount(targets[rows], minlength=targets.max() + 1)
            assert np.abs(found - np.bincount(targets) / 200).max() < 2
        padded = sum(len(rows) * lengths[rows].max() for rows in batches)
        assert padded / lengths.sum() - 1 < most_padding


def test_one_long_text_pads_no_other():
    lengths = np.array([20] * 24 + [5000] + [20] * 25)
    assert [len(rows) for rows in batching.micro_batches(np.arange(50), lengths, 8192)] == [1, 49]


def test_a_batch_in_pieces_makes_the_same_update(small, model, few, monkeypatch):
    options = {} if model == "bow" else {"dropout": 0}
    classifier = small(model, options, steps=3, optimiser="adadelta", average=0)
    whole = classifier.fit(few).predict_proba(few)
    monkeypatch.setattr(batching, "TOKENS_AT_ONCE", 40)
    np.testing.assert_allclose(classifier.fit(few).predict_proba(few), whole, atol=1e-5)


def test_a_step_descends_the_printed_loss(small, few, vectors):
    """Mean cross-entropy plus l2 / 2 (|W|² + |b|²), one batch, by torch's own Adadelta."""
    settings = {"vectors": vectors, "optimiser": "adadelta", "batch_size": len(few), "l2": 0.15}
    start = small("cbow", steps=1, schedule={0: 0.0}, **settings).fit(few)
    layer, x = start.model_.output, torch.from_numpy(start.encode(few))
    reference = torch.optim.Adadelta(layer.parameters(), rho=0.95)
    for _ in range(20):
        reference.zero_grad()
        penalty = layer.weight.square().sum() + layer.bias.square().sum()
        loss = nn.functional.cross_entropy(layer(x), torch.tensor(few.labels))
        (loss + 0.15 / 2 * penalty).backward()
        reference.step()
    trained = small("cbow", steps=20, average=0, **settings).fit(few)
    torch.testing.assert_close(trained.model_.output.weight, layer.weight, atol=1e-4, rtol=0)


def test_decoupled_decay_is_adamws(small, few, vectors):
    settings = {"vectors": vectors, "batch_size": len(few), "learning_rate": 0.1, "average": 0}
    start = small("cbow", steps=1, schedule={0: 0.0}, **settings).fit(few)
    layer, x = start.model_.output, torch.from_numpy(start.encode(few))
    groups = [{"params": layer.weight}, {"params": layer.bias, "weight_decay": 0}]
    reference = torch.optim.AdamW(groups, lr=0.1, weight_decay=0.5)
    for _ in range(10):
        reference.zero_grad()
        nn.functional.cross_entropy(layer(x), torch.tensor(few.labels)).backward()
        reference.step()
    trained = small("cbow", steps=10, decoupled_decay=0.5, **settings).fit(few)
    torch.testing.assert_close(trained.model_.output.weight, layer.weight, atol=1e-4, rtol=0)


def test_the_norm_cap_holds(small, few):
    free, capped = (
        small(learning_rate=0.1, max_norm=cap).fit(few).model_.output.weight.norm(dim=1).max()
        for cap in (None, 0.3)
    )
    assert capped <= 0.3001 < free


def test_averaging_keeps_a_moving_average_of_the_weights(small, few):
    def weights(steps, average):
        classifier = small("cbow", steps=steps, average=average, learning_rate=0.05)
        return classifier.fit(few).model_.output.weight

    expected = weights(1, 0)
    for step in range(2, 9):
        expected = expected.lerp(weights(step, 0), min(1, 4 / step))
    torch.testing.assert_close(weights(8, 10), expected)


def test_balanced_weights_undo_the_prior(small):
    texts, labels = ["same"] * 100, [0] * 90 + [1] * 10
    for class_weight, expected in [(None, 0.1), ("balanced", 0.5)]:
        classifier = small("cbow", class_weight=class_weight, epochs=60, learning_rate=0.02)
        found = classifier.fit(texts, labels).predict_proba(["same"])[0, 1]
        assert found == pytest.approx(expected, abs=0.05)


def test_schedules():
    def scales(schedule):
        return [rate_scale(schedule, epoch, epoch / 20) for epoch in (0, 7.9, 10, 16)]

    assert scales({8: 0.5, 16: 0.05}) == [1, 1, 0.5, 0.05]
    assert scales("linear") == pytest.approx([1, 0.605, 0.5, 0.2])
    assert scales("warm-up") == pytest.approx([0, 0.605 / 0.9, 0.5 / 0.9, 0.2 / 0.9])
    assert rate_scale("warm-up", 1, 0.05) == 0.5
    assert scales("cosine")[::2] == pytest.approx([1, 0.5])


def test_budgets_and_history(small, few):
    history = small("cbow", steps=12, evaluate_every=5).fit(few).history_
    assert history.step.tolist() == [5, 10, 12] and "dev_accuracy" not in history
    assert small("cbow", epochs=3).fit(few).history_.epoch.tolist() == [1, 2, 3]


def test_the_best_epoch_is_kept_and_patience_stops(small, few):
    flipped = (few.texts, [4 - label for label in few.labels])  # learning makes this worse
    classifier = small("cbow", epochs=30, patience=8, learning_rate=0.05).fit(few, dev=flipped)
    accuracy = classifier.history_.dev_accuracy
    assert classifier.score(*flipped) == accuracy.max() > accuracy.iloc[-1]
    assert len(accuracy) < 30


def test_divergence_is_an_error(small, few):
    with pytest.raises(FloatingPointError, match="learning_rate"):
        small("cbow", learning_rate=1e30).fit(few)


def interrupt_at(monkeypatch, number):
    step = Updater.step

    def interrupted(self):
        if self.steps_done == number:
            raise KeyboardInterrupt
        step(self)

    monkeypatch.setattr(Updater, "step", interrupted)


def test_an_early_interrupt_keeps_an_earlier_model_or_the_partial_one(small, few, monkeypatch):
    trained, new = small().fit(few), small()
    expected = trained.predict_proba(few)
    interrupt_at(monkeypatch, 1)
    for classifier in (trained.set_params(seed=1), new):
        with pytest.raises(KeyboardInterrupt):
            classifier.fit(few)
    assert np.array_equal(trained.predict_proba(few), expected)
    assert len(new.predict(few)) == len(few) and new.history_.empty


def test_an_interrupt_leaves_the_best_model_so_far(small, few, toy, monkeypatch):
    expected = small("lstm", epochs=2, schedule="constant").fit(few, dev=toy.dev).predict_proba(few)
    interrupt_at(monkeypatch, 13)
    classifier = small("lstm", epochs=5, schedule="constant")
    with pytest.raises(KeyboardInterrupt):
        classifier.fit(few, dev=toy.dev)
    assert np.array_equal(classifier.predict_proba(few), expected)


def supervised(split, model, **settings):
    """Every (words, label) that the loss covers."""
    parameters = sl.Classifier(model, **settings).get_params()
    reader, _, examples, _ = prepare(resolve(parameters), split)
    runs = zip(examples.starts, examples.lengths, examples.targets, strict=True)
    texts = [(" ".join(reader.vocabulary.decode(examples.ids[s : s + n])), t) for s, n, t in runs]
    return examples, Counter(texts)


def test_supervision_covers_the_right_phrases(few):
    sentences = Counter(zip(few.texts, few.labels, strict=True))
    inner = [tree.subtree(node) for tree in few.trees for node in range(len(tree) - 1)]
    phrases = Counter((tree.text, tree.label) for tree in inner)

    assert supervised(few, "lstm")[1] == sentences
    assert supervised(few, "lstm", supervise="phrases")[1] == sentences + Counter(set(phrases))
    examples, _ = supervised(few, "tree-lstm", supervise="phrases")
    assert examples.all_targets[examples.batch(np.array([3]))[1]].tolist() == list(
        few.trees[3].labels
    )
    for model in ("lstm", "tree-lstm"):
        sampled = supervised(few, model, supervise="subtrees", subtrees=50)[1] - sentences
        assert sampled.total() == 50 and sampled <= phrases
        assert all(" " in text for text, _ in sampled)


def test_a_sampled_subtree_is_batched_like_that_tree_alone(few):
    examples, _ = supervised(few, "tree-lstm", supervise="subtrees", subtrees=5)
    nodes = [(tree, node) for tree in few.trees for node in range(len(tree))]
    for row in range(len(few), len(examples)):
        tree, node = nodes[examples.roots[row]]
        ids = examples.ids[examples.starts[row] :][: examples.lengths[row]]
        expected = sl.models.TreeBatch.of([tree.subtree(node)], [ids])
        torch.testing.assert_close(examples.batch(np.array([row]))[0][:-1], expected[:-1])


def test_nodes_without_a_label_are_skipped_and_other_tasks_labels_refused(small):
    trees = [sl.trees.from_brackets(f"({n} (_ a) ({n} {word}))") for n, word in enumerate("xy")]
    examples, _ = supervised(trees, "tree-lstm", supervise="phrases")
    assert examples.all_targets[examples.batch(np.arange(2))[1]].tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="labelled like the sentences"):
        small("tree-lstm", supervise="phrases").fit(trees, [1, 0])
