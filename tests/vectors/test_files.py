import gzip
import pickle
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from sentlab.vectors import Vectors, load, readers
from sentlab.vectors.formats import FORMATS

WORDS = ["the", "naïve", "日本", "#", '"', "1990", "0.5", "no\u00a0break", "\x85", "nan"]
GENSIM_OPTIONS = {"word2vec": {}, "word2vec-binary": {"binary": True}, "glove": {"no_header": True}}
CLEAN = b"3 2\ncat 0.25 -1.50\ndog 2.00 0.75\nfox 0.50 1.25\n"


@pytest.fixture
def vectors():
    random = np.random.default_rng(0)
    return Vectors(WORDS, random.normal(size=(10, 5)) * 10.0 ** random.integers(-20, 20, (10, 5)))


@pytest.fixture
def read(tmp_path):
    def read(data, name="vectors.txt", **options):
        (tmp_path / name).write_bytes(data)
        return load(tmp_path / name, **options)

    return read


def assert_same(vectors, words, matrix):
    assert vectors.words == list(words)
    np.testing.assert_array_equal(vectors.matrix, np.float32(matrix), strict=True)


@pytest.mark.parametrize("ending", ["", ".gz", ".bz2", ".xz", ".zip"])
@pytest.mark.parametrize("format", FORMATS)
def test_a_round_trip_is_exact(vectors, tmp_path, format, ending):
    vectors.save(tmp_path / f"vectors{ending}", format)
    loaded = load(str(tmp_path / f"vectors{ending}"))
    assert_same(loaded, WORDS, vectors.matrix)
    assert loaded.source is None


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("dim", [1, 2, 3, 40])
def test_any_shape_is_recognised_and_read_across_blocks(tmp_path, monkeypatch, format, dim):
    monkeypatch.setattr(readers, "_BLOCK_BYTES", 150)
    for seed in range(10):
        matrix = np.random.default_rng(seed).normal(size=(1 + 3 * seed, dim))
        words = [f"w{row}" for row in range(len(matrix))]
        Vectors(words, matrix).save(tmp_path / "vectors", format)
        assert_same(load(tmp_path / "vectors"), words, matrix)


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("format", FORMATS)
def test_gensim_reads_our_files_and_we_read_its(vectors, tmp_path, format):
    vectors.save(tmp_path / "ours.gz", format)
    peer = KeyedVectors.load_word2vec_format(str(tmp_path / "ours.gz"), **GENSIM_OPTIONS[format])
    assert_same(vectors, peer.index_to_key, peer.vectors)
    vectors.to_gensim().save_word2vec_format(
        str(tmp_path / "theirs.gz"), binary="binary" in format, write_header=format != "glove"
    )
    assert_same(load(tmp_path / "theirs.gz"), WORDS, vectors.matrix)


@pytest.mark.parametrize(
    ("file", "format"),
    [
        ("test_glove.txt", "glove"),
        ("lee_fasttext.vec", "word2vec"),
        ("euclidean_vectors.bin", "word2vec-binary"),
    ],
)
def test_files_written_by_other_tools(file, format):
    peer = KeyedVectors.load_word2vec_format(datapath(file), **GENSIM_OPTIONS[format])
    assert_same(load(datapath(file)), peer.index_to_key, peer.vectors)


def test_the_name_chooses_the_format_when_saving(tmp_path):
    Vectors(["a"], [[1]]).save(tmp_path / "a.bin.gz")
    Vectors(["a"], [[1]]).save(tmp_path / "a.vec")
    assert gzip.decompress((tmp_path / "a.bin.gz").read_bytes()) == b"1 1\na \0\0\x80\x3f\n"
    assert (tmp_path / "a.vec").read_bytes() == b"1 1\na 1\n"


@pytest.mark.parametrize("format", ["word2vec", "glove"])
def test_words_with_spaces(tmp_path, format):
    words = ["route 66", "new york", ". . .", "at name@domain.com", "the", "a  b"]
    matrix = np.random.default_rng(0).normal(size=(len(words), 3))
    Vectors(words, matrix).save(tmp_path / "vectors", format)
    assert_same(load(tmp_path / "vectors"), words, matrix)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b" \n"),
        CLEAN.replace(b"\n", b"\n\n"),
        CLEAN.replace(b"\n", b"\n "),
        CLEAN.replace(b" ", b"\t"),
        CLEAN.replace(b" ", b"  "),
        CLEAN.replace(b"0.25", b"2.5E-01"),
        CLEAN.rstrip(),
        CLEAN[4:],
        b"cat 0.25 -1.5\ndog 2.000 0.750\nfox 0.5 1.25",
        CLEAN[4:] + b"cat 9 9\n",
    ],
)
def test_a_file_as_people_save_it(read, data):
    assert_same(read(data), ["cat", "dog", "fox"], [[0.25, -1.5], [2, 0.75], [0.5, 1.25]])


@pytest.mark.parametrize("name", ["cut.txt", "cut.bin", "cut.txt.gz", "cut.bin.bz2", "cut.zip"])
def test_a_file_cut_anywhere_is_refused(tmp_path, read, name):
    Vectors(WORDS[:3], np.random.default_rng(0).normal(size=(3, 3))).save(tmp_path / name)
    whole = (tmp_path / name).read_bytes()
    # Text that is cut inside its last number is a whole file with a shorter number.
    for length in range(whole.rindex(b" ") + 2 if name == "cut.txt" else len(whole) - 1):
        with pytest.raises(ValueError, match="cut\\."):
            read(whole[:length], name)


def test_a_glove_file_cut_within_a_line_is_refused(read):
    for length in range(len(CLEAN) - 13, len(CLEAN) - 4):
        with pytest.raises(ValueError, match="cut short"):
            read(CLEAN[4:length])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no vectors"),
        (b"0 300\n", "no vectors"),
        (b"<!DOCTYPE html>\n<html>\n", "line 1 should be a word"),
        (CLEAN.replace(b"3 2", b"2 2"), "more rows than the 2"),
        (CLEAN.replace(b"3 2", b"999999999999 2"), "3 of the 999,999,999,999 rows"),
        (CLEAN.replace(b"3 2", b"3 999999999999"), "dimensions"),
        (CLEAN.replace(b"3 2", b"3 3"), "line 2 .* 3 numbers"),
        (b"2 2\na 1 0 0\nb 0 1 0\n", "header gives 2 dimensions"),
        (CLEAN.replace(b" 0.75", b""), "line 3 .* 2 numbers"),
        (CLEAN.replace(b"0.75", b"0.75 0.1"), "line 3 .* 4 fields"),
        (CLEAN[4:].replace(b"0.75\n", b"0.75 "), "line 2 .* 6 fields"),
        (CLEAN.replace(b"\n", b"\r"), "carriage return"),
        (b"a 1 0\nb 0 1 1\nc 0 0 1\n", "line 1 .* 3 numbers"),
        (CLEAN.replace(b"0.75", b"0,75"), "line 3 .*0,75"),
        (CLEAN.replace(b"0.75", b"nan"), "'dog' holds NaN"),
        (CLEAN.replace(b"dog", b"caf\xe9"), "word 2 .*'caf\ufffd'.*errors=.*cp1252"),
        (b"0.1\t-0.2\t3e-4\n0\t0.5\t0.6\n0.7\t0.8\t0.9\n", "no words"),
        (np.int32([128, 5, 5, 1, 5]).tobytes(), "fastText model"),
        (CLEAN.replace(b"dog", b"d" * 200_000), "longer than"),
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN), "add .gz"),
        (pickle.dumps({"cat": [1.0]}), "pickle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_naming_the_cause(read, data, message):
    with pytest.raises(ValueError, match=message):
        read(data)


def test_a_word_may_be_a_space_a_number_or_damaged(read):
    assert read(CLEAN.replace(b"dog", b" ")).words == ["cat", " ", "fox"]
    assert read(b"7 0.1 0.2\n8 0.3 0.4\n").words == ["7", "8"]
    damaged = "чай 1 2\nхлеб".encode()[:-1] + b" 3 4\n"
    assert read(damaged, errors="replace").words == ["чай", "хле\ufffd"]


def test_the_format_and_encoding_can_be_given(read):
    assert read(b"caf\xe9 1 2\n", encoding="cp1252").words == ["café"]
    assert read(b"7 1\n8 2\n", format="glove").words == ["7", "8"]
    with pytest.raises(ValueError, match="not a word2vec header"):
        read(CLEAN[4:], format="word2vec")
    with pytest.raises(ValueError, match="word2vec-binary"):
        read(CLEAN, format="binary")


def test_a_zip_of_several_files_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("50d.txt", CLEAN)
        archive.writestr("100d.txt", CLEAN)
    with pytest.raises(ValueError, match="2 files"):
        load(tmp_path / "glove.zip")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(FileNotFoundError, match="glove-6b"):
        load("glove")


@pytest.mark.parametrize(
    ("word", "name"),
    [("new york", "old.bin"), ("a\nb", "old"), ("", "old"), (" a", "old"), ("web 2.0", "old")],
)
def test_a_word_that_would_not_read_back_leaves_the_old_file(tmp_path, word, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(ValueError, match="cannot save the word"):
        Vectors(["fine", word], np.eye(2)).save(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
