"""The parts under `Classifier`, used without it."""

import copy

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

import sentlab as sl
from sentlab.training import batches, train_epoch


@pytest.fixture(scope="module")
def vocabulary(toy):
    return sl.text.Vocabulary.count(map(sl.text.tokenise, toy.train.texts))


def rows(epoch, vocabulary):
    return [
        (" ".join(vocabulary.decode(ids[:length].tolist())), label.item())
        for (tokens, lengths), labels in epoch
        for ids, length, label in zip(tokens, lengths, labels, strict=True)
    ]


def test_an_epoch_has_every_row_once_in_an_order_that_the_seed_decides(few, vocabulary):
    def order(**options):
        return rows(batches(few, vocabulary, 7, **options), vocabulary)

    expected = list(zip(few.texts, few.labels, strict=True))
    assert order(shuffle=False) == expected and sorted(order(seed=0)) == sorted(expected)
    assert order(seed=0) == order(seed=0) != order(seed=1)
    assert order() != order()
    assert max(len(labels) for _, labels in batches(few, vocabulary, 7)) == 7


def test_labels_are_numbered_alike_in_every_split(vocabulary):
    def numbers(labels, **options):
        split = sl.data.Split(["good"] * len(labels), labels)
        return next(batches(split, vocabulary, shuffle=False, **options))[1].tolist()

    assert numbers([4, 1]) == [4, 1]
    assert numbers(["pos", "neg"]) == [1, 0]
    assert numbers(["pos"], classes=["neg", "neutral", "pos"]) == [2]
    with pytest.raises(ValueError, match="'odd' is not among"):
        numbers(["pos", "odd"], classes=["neg", "pos"])


def test_pretrained_vectors_become_an_ordinary_embedding(vectors):
    embedding = vectors.embedding(sl.text.Vocabulary(["Zebra", "qwerty"]), freeze=False)
    assert type(embedding) is torch.nn.Embedding and not embedding.weight[:2].any()
    np.testing.assert_array_equal(embedding.weight[2].detach(), vectors["zebra"])
    assert 0 < embedding.weight[3].abs().max() < 3
    embedding(torch.arange(4)).sum().backward()
    assert embedding.weight.grad.any(dim=1).tolist() == [False, True, True, True]


@pytest.mark.parametrize("kind, trees", [(sl.models.LSTM, False), (sl.models.TreeLSTM, True)])
def test_train_epoch_is_the_textbook_loop(few, vectors, vocabulary, kind, trees):
    ours = kind(vectors.embedding(vocabulary), outputs=5, hidden=8, dropout=0)
    plain, losses = copy.deepcopy(ours), []
    optimiser = torch.optim.Adam(plain.parameters())
    for inputs, labels in batches(few, vocabulary, seed=0, trees=trees):
        optimiser.zero_grad()
        losses.append(cross_entropy(plain(*inputs), labels))
        losses[-1].backward()
        optimiser.step()
    epoch = batches(few, vocabulary, seed=0, trees=trees)
    mean = train_epoch(ours, epoch, cross_entropy, torch.optim.Adam(ours.parameters()))
    assert mean == pytest.approx(torch.stack(losses).mean().item())
    torch.testing.assert_close(ours.state_dict(), plain.state_dict())
    with pytest.raises(ValueError, match="no batches"):
        train_epoch(ours, epoch, cross_entropy, optimiser)
