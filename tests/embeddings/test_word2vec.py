from collections import Counter

import numpy as np
import pytest
import torch
from gensim.models import Word2Vec as GensimWord2Vec
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

import sentlab as sl
from sentlab.embeddings import Word2Vec, windows
from sentlab.embeddings.adagrad import AdaGradEmbedding
from sentlab.embeddings.gradients import as_groups, cbow_gradients, skipgram_gradients


def plain_loss(model, inputs, outputs, pairs, noise):
    """The loss of Mikolov et al., one prediction at a time."""
    blocks, length, _ = inputs.shape
    loss = 0
    for block in range(blocks):
        for i in range(length):
            member, group = divmod(block * length + i, len(noise))
            negatives = outputs.flatten(0, 1)[group :: len(noise)]
            neighbours = pairs[block, i]
            if model == "skipgram":
                predictions = [(neighbours[j], inputs[block, i], j) for j in range(length)]
            elif neighbours.any():
                predictions = [(1, neighbours @ inputs[block] / neighbours.sum(), i)]
            else:
                predictions = []
            for weight, predictor, target in predictions:
                real = logsigmoid(outputs[block, target] @ predictor)
                loss -= weight * (real + noise[group, member] @ logsigmoid(-negatives @ predictor))
    return loss


@pytest.mark.parametrize(
    ("model", "gradients"), [("skipgram", skipgram_gradients), ("cbow", cbow_gradients)]
)
def test_the_hand_written_gradients_equal_autograd_on_the_plain_loss(model, gradients):
    torch.manual_seed(0)
    inputs, outputs = (torch.randn(4, 5, 3).double().requires_grad_() for _ in range(2))
    pairs, noise = torch.rand(4, 5, 5).double(), torch.rand(2, 10, 10).double()
    pairs[1, 2] = 0  # a token with no neighbour
    plain_loss(model, inputs, outputs, pairs, noise).backward()
    fast = gradients(inputs.detach(), outputs.detach(), pairs, noise)
    torch.testing.assert_close(fast, (inputs.grad, outputs.grad))


def test_a_table_steps_by_adagrad_and_adds_up_repeated_rows():
    rows, squares = np.zeros((3, 2), np.float32), np.array([11.0, 1, 50])
    table = AdaGradEmbedding(rows, squares, torch.device("cpu"))
    table.update(torch.tensor([[2, 0, 2]]), torch.tensor([[[3.0, 4], [4, 3], [0, 5]]]), rate=2)
    expected = -2 * torch.tensor([[4 / 6, 3 / 6], [0, 0], [3 / 10, 9 / 10]])
    torch.testing.assert_close(table.rows, expected)
    torch.testing.assert_close(table.look_up(torch.tensor([[2, 0]])), expected[None, [2, 0]])


def test_pair_weights_average_to_a_shrinking_window_that_stays_in_its_document():
    sizes = [3, 1, 40, 2, 9]
    documents = [[f"{number}:{i}" for i in range(size)] for number, size in enumerate(sizes)]
    run = Word2Vec(documents, window=3, subsample=0, min_count=1, device="cpu")
    totals, epochs = torch.zeros(55, 55), 600
    for _ in range(epochs):
        for ids, is_first in zip(*run.batches(), strict=True):
            ids = ids.long()
            pairs, _ = run.weights(ids, is_first)
            totals.index_put_((ids[:, :, None], ids[:, None, :]), pairs, accumulate=True)
    document, place = np.array([word.split(":") for word in run.words], int).T
    distance = abs(place[:, None] - place)
    same = (document[:, None] == document) & (distance > 0)
    expected = np.mean([same & (distance <= reach) for reach in (1, 2, 3)], axis=0)
    np.testing.assert_allclose(totals / epochs, expected, rtol=0.06)


def test_noise_weights_average_to_k_draws_from_the_smoothed_frequencies():
    counts = np.array([40_000, 8_000, 1_500, 500])
    tokens = np.random.default_rng(0).permutation(np.repeat(list("abcd"), counts)).tolist()
    run = Word2Vec([tokens], negatives=7, subsample=0.01, device="cpu")
    totals, seen = torch.zeros(4), 0
    for _ in range(5):
        for ids, is_first in zip(*run.batches(), strict=True):
            _, weights = run.weights(ids.long(), is_first)
            totals.index_put_(
                (as_groups(ids.long(), len(weights)),), weights.sum(1), accumulate=True
            )
            seen += ids.numel()
    np.testing.assert_allclose(totals / seen, 7 * counts**0.75 / sum(counts**0.75), rtol=0.05)


def test_subsampling_keeps_what_gensim_keeps():
    counts = 2_000_000 // np.arange(1, 500) ** 2
    peer = GensimWord2Vec(sample=1e-4, vector_size=1)
    peer.build_vocab_from_freq({str(rank): int(count) for rank, count in enumerate(counts)})
    theirs = [peer.wv.get_vecattr(str(rank), "sample_int") / 2**32 for rank in range(len(counts))]
    np.testing.assert_allclose(windows.keep_probabilities(counts, 1e-4), theirs, rtol=1e-6)


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1), min_size=1), st.integers(1, 9))
def test_subsampling_remembers_where_documents_begin(documents, slice_):
    corpus = sl.data.corpus(documents)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "_CHUNK_TOKENS", slice_)
        ids, is_first = windows.subsample(corpus, np.ones(1), np.random.default_rng(0))
    sizes = [Counter(document)[corpus.words[0]] for document in documents]
    assert is_first.tolist() == [i == 0 for size in sizes for i in range(size)]
    assert not ids.any()


@pytest.mark.parametrize("epochs", [2, 1.25])
def test_steps_report_progress_and_snapshots_are_copies(topics, epochs):
    run = Word2Vec(topics, epochs=epochs, dim=8)
    before = run.vectors()
    done = list(run.steps())
    assert done == sorted(set(done)) and done[-1] == epochs
    assert abs(before.matrix).max() < abs(run.vectors().matrix).max()
    assert run.context_vectors().words == before.words


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_every_tensor_of_a_step_is_on_the_device_and_none_is_read_back(topics, model):
    # The meta device holds no numbers, so reading one, or mixing in a CPU tensor, is an error.
    run = Word2Vec(topics.head(300), model, epochs=1, dim=4, device="meta")
    assert list(run.steps())[-1] == 1
    assert run.inputs.rows.is_meta and run.outputs.squares.is_meta
