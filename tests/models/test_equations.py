"""Each model against its printed equations, written out one sentence at a time."""

import random

import pytest
import torch
from torch import nn

from sentlab import models
from sentlab.models import SequenceBatch, TreeBatch
from sentlab.models.fast import stand_in
from sentlab.models.fast.products import Linear
from sentlab.trees import DependencyTree, Tree, from_splits, right_branching

WORDS, DIM, CLASSES = 12, 6, 3


def build(model_class, **options):
    torch.manual_seed(0)
    model = model_class(models.WordEmbedding(WORDS, DIM), CLASSES, **options).double().eval()
    for weight in model.parameters():
        nn.init.normal_(weight, std=0.5)  # no bias is left at zero, where a slip would hide
    return model


def random_sentences(seed):
    chance = random.Random(seed)
    lengths = [1, *(chance.randint(1, 9) for _ in range(chance.randint(0, 6)))]
    return [[chance.randrange(1, WORDS) for _ in range(length)] for length in lengths]


def assert_same_outputs_and_gradients(model, fast, plain):
    torch.testing.assert_close(fast, plain)
    mix = torch.randn_like(fast)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    found, expected = (
        torch.autograd.grad((mix * x).sum(), weights, retain_graph=True, materialize_grads=True)
        for x in (fast, plain)
    )
    torch.testing.assert_close(found, expected)


def affine(layer, x):
    return layer.weight @ x + layer.bias


def cbow(model, ids):
    total = sum(model.embedding.weight[id_] for id_ in ids)
    return affine(model.output, total / len(ids) if model.mean else total)


def deep_cbow(model, ids):
    total = sum(model.embedding.weight[id_] for id_ in ids)
    return affine(model.output, affine(model.second, affine(model.first, total).tanh()).tanh())


def cnn(model, ids):
    x = model.embedding.weight[ids]
    if model.static is not None:
        x = torch.cat([x, model.static.weight[ids]], dim=1)
    features = []
    for w, b in zip(model.filters, model.bias.chunk(len(model.filters)), strict=True):
        h = len(w)
        zeros = x.new_zeros(h - 1, x.shape[1])
        padded = torch.cat([zeros, x, zeros])
        c = [
            (sum(w[k] @ padded[i + k] for k in range(h)) + b).relu()
            for i in range(len(ids) + h - 1)
        ]
        features.append(torch.stack(c).max(dim=0).values)
    return affine(model.output, torch.cat(features))


def read(cell, vectors):
    h = c = torch.zeros(cell.hidden_size, dtype=torch.double)
    for x in vectors:
        gates = cell.weight_ih_l0 @ x + cell.weight_hh_l0 @ h + cell.bias_ih_l0 + cell.bias_hh_l0
        i, f, u, o = gates.chunk(4)
        c = f.sigmoid() * c + i.sigmoid() * u.tanh()
        h = o.sigmoid() * c.tanh()
    return h


def lstm(model, ids):
    return affine(model.output, read(model.forwards, model.embedding.weight[ids]))


def bilstm(model, ids):
    x = model.embedding.weight[ids]
    both = [read(model.forwards, x), read(model.backwards, x.flip(0))]
    return affine(model.output, torch.cat(both))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "model_class, options, equations",
    [
        (models.BOW, {}, cbow),
        (models.CBOW, {}, cbow),
        (models.CBOW, {"mean": True}, cbow),
        (models.DeepCBOW, {"hidden": 5}, deep_cbow),
        (models.CNN, {"filters": 4}, cnn),
        (models.CNN, {"filters": 3, "widths": (1, 2), "multichannel": True}, cnn),
        (models.CNN, {"filters": 1, "widths": (7,)}, cnn),
        (models.LSTM, {"hidden": 5}, lstm),
        (models.BiLSTM, {"hidden": 5}, bilstm),
    ],
)
def test_sequence_models_follow_their_equations(model_class, options, equations, seed):
    model, sentences = build(model_class, **options), random_sentences(seed)
    plain = torch.stack([equations(model, ids) for ids in sentences])
    batch = SequenceBatch.of(sentences)
    assert_same_outputs_and_gradients(model, model(batch.tokens, batch.lengths), plain)
    if not isinstance(model, models.LSTM):
        assert_same_outputs_and_gradients(model, model.output(stand_in(model)(batch)), plain)


def test_bow_adds_one_vote_a_word_and_a_bias():
    model = models.BOW(models.WordEmbedding(WORDS, CLASSES), CLASSES)
    nn.init.normal_(model.output.bias)
    votes = model.embedding.weight
    expected = 2 * votes[3] + votes[5] + model.output.bias
    torch.testing.assert_close(model(torch.tensor([[3, 5, 3]]), torch.tensor([3]))[0], expected)


def leaf_state(model, tree):
    o, i, u = affine(model.W, model.embedding.weight[int(tree.words[0])]).chunk(3)
    c = i.sigmoid() * u.tanh()
    return o.sigmoid() * c.tanh(), c


def binary(model, children):
    (h_left, c_left), (h_right, c_right) = children
    U_left, U_right = model.U.weight.chunk(2, dim=1)
    o, i, f_left, f_right, u = (U_left @ h_left + U_right @ h_right + model.U.bias).chunk(5)
    c = i.sigmoid() * u.tanh() + f_left.sigmoid() * c_left + f_right.sigmoid() * c_right
    return o.sigmoid() * c.tanh(), c


def child_sum(model, children):
    o, i, u = affine(model.U, sum(h for h, _ in children)).chunk(3)
    c = i.sigmoid() * u.tanh() + sum(affine(model.U_f, h).sigmoid() * c for h, c in children)
    return o.sigmoid() * c.tanh(), c


def own_branch(model, children):
    return model.branch(*children)


def recurse(model, tree, combine, scores):
    if tree.is_leaf:
        state = leaf_state(model, tree)
    else:
        state = combine(model, [recurse(model, child, combine, scores) for child in tree.children])
    scores.append(affine(model.output, state[0]))
    return state


def binary_tree(words, chance):
    return from_splits(words, lambda start, end: chance.randrange(start + 1, end))


def any_tree(words, chance):
    nodes = [Tree.leaf(word) for word in words]
    while len(nodes) > 1:
        start = chance.randrange(len(nodes))
        chosen = slice(start, start + chance.randint(1, 4))
        nodes[chosen] = [Tree.join(nodes[chosen])]
    return nodes[0]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "model_class, grow, combine",
    [
        (models.TreeLSTM, binary_tree, binary),
        (models.TreeLSTM, binary_tree, own_branch),
        (models.ChildSumTreeLSTM, any_tree, child_sum),
    ],
)
def test_batching_by_height_equals_recursion(model_class, grow, combine, seed):
    model, sentences = build(model_class, hidden=5), random_sentences(seed)
    trees = [grow(list(map(str, ids)), random.Random(seed)) for ids in sentences]
    scores, roots = [], []
    for tree in trees:
        recurse(model, tree, combine, scores)
        roots.append(scores[-1])
    torch.testing.assert_close(model(TreeBatch.of(trees, sentences)), torch.stack(roots))
    every_node = model(TreeBatch.of(trees, sentences, every_node=True))
    assert_same_outputs_and_gradients(model, every_node, torch.stack(scores))
    if model_class is models.TreeLSTM:
        fast = stand_in(model)(TreeBatch.of(trees, sentences, every_node=True))
        assert_same_outputs_and_gradients(model, model.output(fast), torch.stack(scores))


@pytest.mark.parametrize("seed", range(5))
def test_child_sum_follows_tais_equations_on_dependency_trees(seed):
    model, chance = build(models.ChildSumTreeLSTM, hidden=5), random.Random(seed)

    def state(ids, heads, word):
        x = model.embedding.weight[ids[word - 1]]
        children = [state(ids, heads, k) for k, head in enumerate(heads, 1) if head == word]
        gates = affine(model.W, x) + (
            affine(model.U, sum(h for h, _ in children)) if children else 0
        )
        o, i, u = gates.chunk(3)
        forget = [(model.W_f.weight @ x + affine(model.U_f, h)).sigmoid() * c for h, c in children]
        c = i.sigmoid() * u.tanh() + sum(forget)
        return o.sigmoid() * c.tanh(), c

    trees, roots = [], []
    for ids in random_sentences(seed):
        order, heads = chance.sample(range(len(ids)), len(ids)), [0] * len(ids)
        for place, word in enumerate(order[1:], 1):
            heads[word] = chance.choice(order[:place]) + 1
        trees.append(DependencyTree.from_heads(list(map(str, ids)), heads))
        roots.append(affine(model.output, state(ids, heads, order[0] + 1)[0]))
        assert trees[-1].text == " ".join(map(str, ids))
    batch = TreeBatch.of(trees, [list(map(int, tree.words)) for tree in trees])
    assert_same_outputs_and_gradients(model, model(batch), torch.stack(roots))


@pytest.mark.parametrize("model_class", [models.TreeLSTM, models.ChildSumTreeLSTM])
def test_a_tree_2000_deep_trains(model_class):
    model = build(model_class, hidden=2)
    model(TreeBatch.of([right_branching(["w"] * 2001)], [[2] * 2001])).sum().backward()
    assert model.U.weight.grad.isfinite().all() and model.U.weight.grad.any()


def test_the_binary_model_refuses_other_trees():
    wide = Tree.join([Tree.leaf(word) for word in "abc"])
    with pytest.raises(ValueError, match="binarise"):
        build(models.TreeLSTM)(TreeBatch.of([wide], [[2, 3, 4]]))


def test_dropout_keeps_the_mean_and_rests_in_evaluation():
    model, ones = build(models.CBOW, dropout=0.2).dropout, torch.ones(100_000)
    assert torch.equal(model(ones), ones)
    dropped = model.train()(ones)
    assert dropped.unique().tolist() == [0, 1.25]
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_dropout_on_word_vectors_keeps_the_mean_and_rests_in_evaluation():
    embedding, ids = (
        models.WordEmbedding.from_pretrained(torch.ones(100, 1000)),
        torch.arange(1, 100),
    )
    embedding.dropout = 0.2
    assert embedding(ids).unique().tolist() == [0, 1.25]
    assert embedding(ids).mean() == pytest.approx(1, abs=0.01)
    assert embedding.eval()(ids).unique().tolist() == [1]


@pytest.mark.parametrize(
    "model_class, options",
    [
        (models.DeepCBOW, {"dropout": 0.3, "mean": True}),
        (models.CNN, {"filters": 8}),
        (models.CNN, {"filters": 8, "batchwise": True}),
        (models.CNN, {"filters": 8, "batchwise": True, "multichannel": True, "dropout": 0.25}),
        (models.TreeLSTM, {"hidden": 5}),
    ],
)
def test_in_training_a_stand_in_draws_the_same_dropout(model_class, options):
    model, sentences = build(model_class, **options).train(), random_sentences(3)
    model.embedding.dropout = 0.2
    batch = SequenceBatch.of(sentences)
    inputs = batch.tokens, batch.lengths
    if model_class is models.TreeLSTM:
        batch = TreeBatch.of([right_branching(list(map(str, ids))) for ids in sentences], sentences)
        inputs = (batch,)
    torch.manual_seed(1)
    fast = model.output(stand_in(model)(batch))
    torch.manual_seed(1)
    assert_same_outputs_and_gradients(model, fast, model(*inputs))


def test_batchwise_dropout_keeps_the_same_share_of_each_width_for_every_row():
    dropout = build(models.CNN, filters=8, dropout=0.25, batchwise=True).dropout.train()
    masks = torch.stack([dropout(torch.ones(2, 24)) for _ in range(30)])
    assert torch.equal(masks[:, 0], masks[:, 1])
    assert (masks.view(-1, 8).count_nonzero(dim=1) == 6).all()
    assert masks.mean() == pytest.approx(1) and masks.any(dim=0).all()


@pytest.mark.parametrize("rows", [1, 64, 1037])
def test_the_fast_linear_layer_equals_torchs(rows):
    layer, x = nn.Linear(20, 33), torch.randn(rows, 20, requires_grad=True)
    results = [Linear.apply(x, layer.weight, layer.bias), layer(x)]
    gradients = [torch.autograd.grad(y.square().sum(), [x, *layer.parameters()]) for y in results]
    torch.testing.assert_close(*zip(results, gradients, strict=True), atol=1e-3, rtol=1e-4)
