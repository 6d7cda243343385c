import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

import sentlab as sl
from sentlab.embeddings import cooccurrences, counts, truncated_svd, weigh
from sentlab.embeddings.global_vectors import Shard, _random_shards

DISTANCES = {
    "flat": lambda gap, window: 1,
    "linear": lambda gap, window: (window - gap + 1) / window,
    "harmonic": lambda gap, window: 1 / gap,
}


@given(
    st.lists(st.lists(st.sampled_from("abcdef"), max_size=12), max_size=5),
    st.integers(1, 6),
    st.sampled_from(list(DISTANCES)),
    st.integers(6, 60),
)
def test_counts_equal_a_loop_over_every_pair(documents, window, distance, at_once):
    documents = [*documents, ["a", "a"]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "_PAIRS_AT_ONCE", at_once)
        result = cooccurrences(documents, window=window, distance=distance, min_count=2)
    expected = np.zeros(result.matrix.shape)
    for document in documents:
        ids = [result.words.index(word) for word in document if word in result.words]
        for i, j in np.ndindex(len(ids), len(ids)):
            if 0 < abs(i - j) <= window:
                expected[ids[i], ids[j]] += DISTANCES[distance](abs(i - j), window)
    np.testing.assert_allclose(result.matrix.toarray(), expected, rtol=1e-5)


def test_without_a_window_the_contexts_are_documents():
    result = cooccurrences(["a b a", "b c", "a"], window=None, min_count=1)
    assert result.words == ["a", "b", "c"]
    assert result.matrix.toarray().tolist() == [[2, 0, 1], [1, 1, 0], [0, 1, 0]]


def test_ppmi_matches_the_worked_example_of_jurafsky_and_martin():
    # Speech and Language Processing, third edition: cherry, strawberry, digital and information.
    table = [
        [2, 8, 9, 442, 25],
        [0, 0, 1, 60, 19],
        [1670, 1683, 85, 5, 4],
        [3325, 3982, 378, 5, 13],
    ]
    bits = weigh(np.array(table), smoothing=1).toarray() / math.log(2)
    printed = [
        [0, 0, 0, 4.38, 3.3],
        [0, 0, 0, 4.1, 5.51],
        [0.18, 0.01, 0, 0, 0],
        [0.02, 0.09, 0.28, 0, 0],
    ]
    np.testing.assert_allclose(bits, printed, atol=0.006)


def test_each_weighting_equals_its_formula_and_leaves_the_counts_alone():
    table = np.array([[10.0, 0, 2, 0], [1, 7, 1, 0], [0, 0, 0, 0]])
    matrix = csr_array(table.astype(np.float32))
    contexts = table.sum(0) ** 0.75 / np.sum(table.sum(0) ** 0.75)
    pmi = np.zeros_like(table)
    for i, j in zip(*table.nonzero(), strict=True):
        pmi[i, j] = math.log(table[i, j] / table[i].sum() / contexts[j]) - math.log(1.5)
    formulas = {"pmi": pmi, "ppmi": pmi.clip(min=0), "log": np.log(1 + table), "raw": table}
    for name, expected in formulas.items():
        np.testing.assert_allclose(weigh(matrix, name, shift=1.5).toarray(), expected, atol=1e-6)
    with pytest.raises(ValueError, match="0 or more"):
        weigh(-table)


@pytest.mark.parametrize("shape", [(900, 700), (40, 300), (70, 20)])
@pytest.mark.parametrize("steepness", [0, 1])  # PPMI's values fall slowly, raw counts' steeply
def test_the_truncated_svd_equals_lapacks(shape, steepness):
    dense = random_array(shape, density=0.1, random_state=0).toarray()
    dense /= np.outer(np.arange(1, shape[0] + 1), np.arange(1, shape[1] + 1)) ** steepness
    left, values = truncated_svd(csr_array(dense), 15)
    exact_left, exact_values, _ = np.linalg.svd(dense, full_matrices=False)
    np.testing.assert_allclose(values, exact_values[:15], rtol=2e-3)
    np.testing.assert_allclose(left.T @ left, np.eye(15), atol=1e-4)
    assert abs(np.sum(left * exact_left[:, :15], axis=0)).min() > 0.98


@pytest.mark.parametrize("diagonal", [[3, 2] + [0] * 398, [0] * 400, [1] * 400, [5, 4]])
def test_the_svd_copes_with_zero_and_repeated_singular_values(diagonal):
    left, values = truncated_svd(csr_array(np.diag(diagonal)), 50)
    np.testing.assert_allclose(values, (diagonal + [0] * 50)[:50], atol=1e-3)
    kept = left[:, values > 0]
    np.testing.assert_allclose(kept.T @ kept, np.eye(kept.shape[1]), atol=1e-4)


@pytest.mark.parametrize("exponent", [0, 0.5, 1])
def test_svd_vectors_are_u_times_a_power_of_s(topics, exponent):
    made = cooccurrences(topics)
    vectors = sl.embeddings.svd(made, dim=4, weighting="log", exponent=exponent).matrix
    left, values, _ = np.linalg.svd(np.log1p(made.matrix.toarray()))
    expected = left[:, :4] * values[:4] ** exponent
    np.testing.assert_allclose(vectors @ vectors.T, expected @ expected.T, rtol=1e-3, atol=0.01)


def test_gloves_gradients_equal_autograd_on_the_papers_loss():
    torch.manual_seed(0)
    matrix = 30 * random_array((7, 7), density=0.5, random_state=0, dtype=np.float32).tocsr()
    w, c, w_bias, c_bias = (torch.randn(7, size, requires_grad=True) for size in (3, 3, 1, 1))
    loss = 0
    for (i, j), x in matrix.todok().items():
        error = w[i] @ c[j] + w_bias[i] + c_bias[j] - math.log(x)
        loss += min(x / 10, 1) ** 0.75 * error**2 / 2
    loss.backward()
    ones = torch.ones(7, 1)
    words, contexts = torch.hstack([w, w_bias, ones]), torch.hstack([c, ones, c_bias])
    fast = Shard(matrix, 10, 0.75, torch.device("cpu")).gradients(words.detach(), contexts.detach())
    torch.testing.assert_close(fast[0], torch.hstack([w.grad, w_bias.grad, 0 * ones]))
    torch.testing.assert_close(fast[1], torch.hstack([c.grad, 0 * ones, c_bias.grad]))


def test_gloves_shards_hold_every_count_once(topics):
    matrix = cooccurrences(topics).matrix
    shards = list(_random_shards(matrix, np.random.default_rng(0)))
    assert sum(shard.nnz for shard in shards) == matrix.nnz
    assert (sum(shards) != matrix).nnz == 0


@pytest.mark.parametrize("train", [sl.embeddings.svd, sl.embeddings.glove])
def test_counts_already_made_cannot_take_a_new_window(topics, train):
    with pytest.raises(TypeError, match="window cannot apply"):
        train(cooccurrences(topics), window=2)
