"""The named tables, with miniature files of the same layout in place of the downloads."""

import copy
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone

import sentlab as sl
from sentlab.vectors import Vectors, load, mapped, pretrained

TABLE = Vectors(["the", "Paris", "été", "\x85"], np.random.default_rng(0).normal(size=(4, 300)))
FILES = {
    "word2vec-sample": ("word2vec_sample/pruned.word2vec.txt", "word2vec"),
    "word2vec": ("word2vec-google-news-300.gz", "word2vec-binary"),
    "glove-6b": ("glove-wiki-gigaword-300.gz", "word2vec"),
    "glove-840b": ("glove.840B.300d.txt", "glove"),
}


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(pretrained, "user_cache", lambda: tmp_path / "cache")
    # Nothing here may reach for the network, whatever is missing.
    monkeypatch.setattr(pretrained, "fetch", lambda name, progress: tmp_path / "data" / name)
    for name, (file, format) in FILES.items():
        TABLE.save(tmp_path / "data" / name / file, format)
    return tmp_path / "data"


def assert_is_the_table(vectors):
    assert vectors.words == TABLE.words
    assert isinstance(vectors.matrix, np.memmap) and not vectors.matrix.flags.writeable
    assert (vectors.matrix == TABLE.matrix).all()
    assert vectors.rows(["paris", "ÉTÉ", "absent"]).tolist() == [1, 2, -1]
    assert vectors.neighbours("the") == TABLE.neighbours("the")


@pytest.mark.parametrize("name", FILES)
def test_a_later_load_needs_no_source(data, monkeypatch, name):
    monkeypatch.setattr(pretrained, "_FEWEST_WORDS", {})
    assert_is_the_table(load(name))
    (data / name / FILES[name][0]).unlink()
    monkeypatch.delattr(pretrained, "fetch")
    assert_is_the_table(load(name))
    assert load(name).source == name


def test_a_headerless_source_is_checked_against_its_published_size(data):
    with pytest.raises(ValueError, match="cut short"):
        load("glove-840b")


def test_a_failed_conversion_leaves_nothing_and_can_be_repeated(data):
    source = data / "word2vec" / FILES["word2vec"][0]
    whole = source.read_bytes()
    source.write_bytes(whole[:-900])
    with pytest.raises(ValueError, match="cut short"):
        load("word2vec")
    assert not list((data / "word2vec" / mapped.FOLDER).glob("*"))
    source.write_bytes(whole)
    assert_is_the_table(load("word2vec"))


@pytest.mark.parametrize("file", ["matrix.f32", "words.txt", "index.u32", "sizes.json"])
def test_a_half_copied_conversion_is_made_again(data, file):
    load("word2vec")
    path = data / "word2vec" / mapped.FOLDER / file
    os.truncate(path, path.stat().st_size // 2)
    assert_is_the_table(load("word2vec"))


def test_a_read_only_data_folder(data, monkeypatch):
    # File permissions would not stop an administrator, who often runs the tests.
    can_write = pretrained.can_write
    monkeypatch.setattr(pretrained, "can_write", lambda at: data != at.parent and can_write(at))
    before = sorted(data.rglob("*"))
    assert_is_the_table(load("word2vec"))
    assert sorted(data.rglob("*")) == before
    shutil.rmtree(data)
    assert_is_the_table(load("word2vec"))
    monkeypatch.setattr(pretrained, "can_write", lambda at: False)
    with pytest.raises(PermissionError, match="SENTLAB_DATA"):
        load("glove-6b")


def test_two_processes_convert_once(data):
    code = """
import time
from sentlab.vectors import load, mapped
def slowly(blocks, place, convert=mapped.convert):
    print("converting")
    time.sleep(0.5)
    convert(blocks, place)
mapped.convert = slowly
print(len(load("word2vec")))
"""
    command = [sys.executable, "-c", code]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = sorted(process.communicate()[0].split() for process in processes)
    assert outputs == [["4"], ["converting", "4"]]


def test_copies_do_not_hold_the_table(data):
    vectors = load("word2vec")
    assert copy.deepcopy(vectors).matrix is vectors.matrix
    assert clone(sl.Classifier(vectors=vectors)).vectors is vectors
    assert len(pickle.dumps(vectors)) < 200
    assert_is_the_table(pickle.loads(pickle.dumps(vectors)))
    assert np.shares_memory(vectors.to_gensim().vectors, vectors.matrix)


def test_spacys_rows_are_put_in_order_of_frequency(data):
    from spacy.vectors import Vectors as Table
    from spacy.vocab import Vocab

    vocab = Vocab()
    vocab.vectors = Table(data=TABLE.matrix[:3].copy(), strings=vocab.strings)
    for word, row in [("the", 2), ("Paris", 0), ("The", 2), ("cold", 1), ("paris", 0)]:
        vocab.vectors.add(vocab.strings.add(word), row=row)
    place = data / "spacy" / "en_core_web_lg" / "en_core_web_lg-3.8.0" / "vocab"
    place.parent.mkdir(parents=True)
    vocab.to_disk(place)
    vectors = load("spacy")
    assert vectors.words == ["the", "paris", "cold"]
    for word in ["the", "The", "Paris", "cold"]:
        assert (vectors[word] == vocab.get_vector(word)).all()


@pytest.mark.real_data
def test_the_real_spacy_table_agrees_with_spacy():
    from spacy.strings import StringStore
    from spacy.vectors import Vectors as Table

    vectors = load("spacy")
    place = next(sl.data.fetch("spacy").glob("*/*/vocab"))
    strings, table = StringStore().from_disk(place / "strings.json"), Table().from_disk(place)
    keys = {strings[key]: row for key, row in table.key2row.items()}
    # Python does not count Turkish İ and the ohm sign as capitals of i and omega. spaCy does.
    words = [word for word in keys if "İ" not in word and word != "\u2126"]
    rows = vectors.rows(words)
    assert vectors.matrix.shape == (342_918, 300) and (rows >= 0).all()
    assert (vectors.matrix[rows, :3] == table.data[[keys[w] for w in words], :3]).all()
    assert vectors.analogy("man", "king", "woman")[0][0] == "queen"


@pytest.mark.real_data
def test_the_real_word2vec_sample():
    vectors = load("word2vec-sample")
    assert vectors.matrix.shape == (43_981, 300)
    assert np.linalg.norm(vectors.matrix, axis=1) == pytest.approx(1, abs=1e-4)
