import copy
import pickle
import subprocess
import sys
import zlib

import numpy as np
import pytest
import torch

from sentlab.vectors import Vectors, load, table


@pytest.fixture
def plain():
    return Vectors(
        [f"w{row}" for row in range(200)], np.random.default_rng(0).normal(size=(200, 8))
    )


def assert_same_ranking(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [score for _, score in ours] == pytest.approx([score for _, score in theirs], rel=1e-4)


@pytest.mark.filterwarnings("ignore:Call to deprecated")
def test_queries_equal_gensims(plain):
    peer = plain.to_gensim()
    assert_same_ranking(plain.neighbours("w3"), peer.most_similar("w3"))
    assert_same_ranking(plain.neighbours(plain["w3"], 4), peer.similar_by_vector(peer["w3"], 4))
    assert_same_ranking(plain.analogy("w1", "w2", "w3"), peer.most_similar(["w2", "w3"], ["w1"]))
    assert_same_ranking(
        plain.analogy("w1", "w2", "w3", method="mul"),
        peer.most_similar_cosmul(["w2", "w3"], ["w1"]),
    )
    assert plain.similarity("w1", "w2") == pytest.approx(peer.similarity("w1", "w2"), abs=1e-6)


def test_man_is_to_king_as_woman_is_to_queen():
    vectors = Vectors(
        ["man", "woman", "king", "King", "queen"],
        [[1, 0.1, 0], [1, -0.1, 0], [0, 0.1, 1], [0, 0.2, 1], [0, -0.6, 1]],
    )
    assert [word for word, _ in vectors.analogy("man", "king", "woman")] == ["queen"]
    assert vectors.analogy("man", "king", "woman", exclude_inputs=False)[0][0] == "king"


def test_rows_prefer_the_exact_word_then_lower_case_then_the_first_variant():
    vectors = Vectors(["Apple", "apple", "NASA", "Nasa", "été"], np.eye(5))
    rows = vectors.rows(
        iter(["Apple", "apple", "APPLE", "nasa", "Nasa", "ÉTÉ", "pear", "", "Apple"])
    )
    assert rows.dtype == np.int64
    assert rows.tolist() == [0, 1, 1, 2, 3, 4, -1, -1, 0]
    assert vectors.rows([]).shape == (0,)
    assert "ÉTÉ" in vectors and "pear" not in vectors and 3 not in vectors


def test_words_with_the_same_hash_stay_apart():
    seen = {}
    for number in range(10**6):
        word = np.base_repr(number * 2654435761, 36)
        other = seen.setdefault(zlib.crc32(word.encode()), word)
        if other != word:
            break
    assert other != word
    assert Vectors([word], [[1]]).rows([other, word]).tolist() == [-1, 0]


@pytest.mark.filterwarnings("error")
def test_zero_and_opposite_vectors_give_finite_scores():
    vectors = Vectors(["zero", "up", "down", "left"], [[0, 0], [0, 1], [0, -1], [1, 0]])
    assert vectors.similarity("zero", "up") == 0
    assert vectors.neighbours("zero") == [("up", 0), ("down", 0), ("left", 0)]
    for method in ("add", "mul"):
        for question in (["zero", "up", "down"], ["up", "up", "zero"], ["zero"] * 3):
            answers = vectors.analogy(*question, method=method, exclude_inputs=False)
            assert len(answers) == 4 and np.isfinite([score for _, score in answers]).all()


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_cosines_do_not_depend_on_scale(plain, scale):
    scaled = Vectors(plain.words, plain.matrix * scale)
    assert_same_ranking(scaled.neighbours("w0"), plain.neighbours("w0"))


def test_an_edit_to_the_matrix_shows_in_the_next_query(plain):
    plain.neighbours("w0")
    plain.matrix[7] = 100 * plain["w0"]
    assert plain.neighbours("w0", 1) == [("w7", pytest.approx(1))]


WAYS_TO_HOLD = {
    "the array": lambda vectors: vectors.matrix,
    "a view": lambda vectors: vectors.matrix[:10].T.T,
    "a tensor": lambda vectors: torch.from_numpy(vectors.matrix),
    "a buffer": lambda vectors: np.asarray(vectors.matrix.data),
    "a shallow copy": lambda vectors: copy.copy(vectors).matrix,
    "another table": lambda vectors: Vectors(vectors.words, vectors.matrix).matrix,
}


@pytest.mark.parametrize("way", WAYS_TO_HOLD)
def test_an_edit_through_something_held_across_queries_shows(plain, way):
    plain.neighbours("w0")
    held = WAYS_TO_HOLD[way](plain)
    plain.neighbours("w0")
    held[7] = held[0] / 100
    del held
    assert plain.neighbours("w0", 1) == [("w7", pytest.approx(1))]


@pytest.mark.parametrize("rows", [lambda matrix: matrix, lambda matrix: matrix[:]])
def test_an_edit_to_the_array_that_was_passed_in_shows(plain, rows):
    matrix = plain.matrix.copy()
    vectors = Vectors(plain.words, rows(matrix))
    vectors.neighbours("w0")
    matrix[7] = matrix[0] / 100
    assert vectors.neighbours("w0", 1) == [("w7", pytest.approx(1))]


def test_a_new_matrix_shows(plain):
    before, larger = plain.neighbours("w0"), 3 * copy.deepcopy(plain).matrix
    plain.neighbours("w0")
    plain.matrix = larger
    assert_same_ranking(plain.neighbours("w0"), before)


def test_repeated_queries_find_the_lengths_once(plain, tmp_path, monkeypatch):
    plain.save(tmp_path / "plain.bin")
    loaded, shapes, lengths = load(tmp_path / "plain.bin"), [], table.lengths
    monkeypatch.setattr(table, "lengths", lambda rows: shapes.append(rows.shape) or lengths(rows))
    for word in ("w0", "w1", "w2"):
        assert loaded.neighbours(word) == plain.neighbours(word)
    assert shapes == [(200, 8)] * 2


def test_a_table_pickled_with_a_plain_matrix_attribute_opens(plain):
    opened = Vectors.__new__(Vectors)
    opened.__setstate__({"words": plain.words, "matrix": plain.matrix, "source": None})
    assert pickle.loads(pickle.dumps(opened)).neighbours("w0") == plain.neighbours("w0")


def test_editing_a_vector_or_the_gensim_copy_leaves_the_table_alone(plain):
    before = plain.matrix.copy()
    plain["w0"][:] = 0
    plain.to_gensim().unit_normalize_all()
    assert (plain.matrix == before).all()


def test_an_unknown_word_suggests_near_spellings():
    vectors = Vectors(["receive", "Paris", "table"], np.eye(3))
    with pytest.raises(KeyError, match="'recieve'; near spellings: 'receive'") as caught:
        vectors["recieve"]
    assert "receive" in str(pickle.loads(pickle.dumps(caught.value)))
    with pytest.raises(KeyError, match="'Paris'"):
        vectors.analogy("table", "parris", "receive")
    with pytest.raises(KeyError, match="^no vector for 'xyz'$"):
        vectors.neighbours("xyz")


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        ([], np.zeros((0, 3)), "min_count"),
        (["a", "b"], np.eye(3), "one row each"),
        (["a", "b"], [1, 2], "one row each"),
        (["a", "a"], np.eye(2), "'a' is listed twice"),
        (["a", "b"], [[1], [np.nan]], "'b' holds NaN"),
    ],
)
def test_a_bad_table_is_refused(words, matrix, message):
    with pytest.raises(ValueError, match=message):
        Vectors(words, matrix)


def test_bad_queries_are_refused(plain):
    with pytest.raises(TypeError, match="not one string"):
        plain.rows("w1")
    with pytest.raises(TypeError, match="must be a string"):
        plain[[1]]
    with pytest.raises(ValueError, match="8 finite numbers"):
        plain.neighbours([1, 2])
    with pytest.raises(ValueError, match="3CosMul"):
        plain.analogy("w1", "w2", "w3", method="times")
    with pytest.raises(ValueError, match="count"):
        plain.neighbours("w1", -1)
    assert plain.neighbours("w1", 0) == []


def test_importing_loads_no_heavy_library():
    heavy = "{'gensim', 'spacy', 'torch', 'pandas', 'scipy'}"
    code = f"import sys, sentlab.vectors; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
