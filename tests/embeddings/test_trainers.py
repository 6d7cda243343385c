"""What holds for all four ways of learning vectors."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy.sparse import random_array

import sentlab as sl
from sentlab.embeddings.factorise import truncated_svd

NAMES = ["skipgram", "cbow", "svd", "glove"]
AWKWARD = {
    "two tokens": [["a", "b"]],
    "one word": [["a"] * 20_000],
    "one sentence again and again": [["the", "cat", "sat", "on", "the", "mat"]] * 3_000,
    "a burst of one word": [[str(n % 97) for n in range(3_000)], ["spam"] * 10_000],
}


@pytest.fixture(params=NAMES)
def train(request):
    return getattr(sl.embeddings, request.param)


def cosines(vectors):
    unit = vectors.unit(vectors.words)
    return unit @ unit.T


def test_words_of_one_topic_end_up_together_even_in_a_small_corpus(topics, train):
    vectors = train(topics, dim=4 if train is sl.embeddings.svd else 100)
    assert vectors.words == topics.words
    for word in vectors.words:
        assert {other[0] for other, _ in vectors.neighbours(word, 9)} == {word[0]}


def test_the_seed_alone_decides_the_result(topics, train):
    state = torch.get_rng_state()
    first, again, other = (train(topics, dim=8, seed=seed).matrix for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("subsample", [1e-4, 0])
def test_training_is_stable_on_tiny_and_repetitive_text(train, name, subsample):
    vectors = train(AWKWARD[name], min_count=1, subsample=subsample)
    assert vectors.dim == 100
    assert np.linalg.norm(vectors.matrix, axis=1).max() < 15


def test_min_count_and_max_words_cut_the_vocabulary(train):
    text = ["a a a b b c"] * 2
    assert train(text, min_count=4, dim=2).words == ["a", "b"]
    assert train(text, min_count=1, max_words=1, dim=2).words == ["a"]


@pytest.mark.parametrize(
    ("corpus", "settings", "message"),
    [
        (["too few words"], {}, "min_count=5"),
        (["a"] * 9, {}, "single token"),
        (["a b"] * 9, {"dim": 0}, "dim must be"),
        (["a b"] * 9, {"dim": 10**9}, "dim can be at most"),
        (["a b"] * 9, {"window": 2.5}, "window must be"),
        (["a b"] * 9, {"subsample": float("nan")}, "subsample must be"),
        (["a b"] * 9, {"device": "abacus"}, "device must be"),
    ],
)
def test_bad_settings_are_named(train, corpus, settings, message):
    with pytest.raises(ValueError, match=message):
        train(corpus, **settings)


def test_no_tensor_is_left_on_the_default_device(topics, train):
    expected = train(topics, dim=4, device="cpu")
    with torch.device("meta"):  # a tensor made without naming its device would hold no numbers
        assert np.array_equal(train(topics, dim=4, device="cpu").matrix, expected.matrix)


@pytest.mark.cuda
def test_cuda_agrees_with_the_cpu_and_with_itself(topics, train):
    cpu, cuda, again = (train(topics, dim=4, device=name) for name in ("cpu", "cuda", "cuda"))
    np.testing.assert_allclose(cosines(cuda), cosines(cpu), atol=0.02)
    assert np.array_equal(cuda.matrix, again.matrix)


@pytest.mark.cuda
@pytest.mark.parametrize("name", AWKWARD)
def test_cuda_gives_finite_vectors_for_awkward_text(train, name):
    vectors = train(AWKWARD[name], dim=4, min_count=1, device="cuda")
    assert vectors.dim == 4 and np.isfinite(vectors.matrix).all()


@pytest.mark.cuda
def test_the_svd_on_cuda_equals_numpys():
    matrix = random_array((900, 700), density=0.05, random_state=0, dtype=np.float32).tocsr()
    left, values = truncated_svd(matrix, 10, device="cuda", progress=False)
    np.testing.assert_allclose(values, np.linalg.svdvals(matrix.toarray())[:10], rtol=0.01)
    np.testing.assert_allclose(left.T @ left, np.eye(10), atol=1e-3)


def test_vectors_from_a_corpus_cover_the_classifiers_tokens():
    texts = ["L’été n’est pas FINI !", "猫が好きです。"] * 5
    vectors = sl.embeddings.skipgram(texts, dim=4)
    assert set(vectors.words) == {token for text in texts for token in sl.text.tokenise(text)}


def test_token_lists_need_no_optional_library():
    script = f"""
import sys, sentlab as sl
for name in {NAMES}:
    getattr(sl.embeddings, name)([list("abcd")] * 9, dim=2)
print([name for name in ("gensim", "pooch", "regex", "matplotlib", "spacy") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.returncode) == ("[]\n", 0), result.stderr
