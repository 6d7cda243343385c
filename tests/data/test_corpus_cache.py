"""A stored corpus is the same as one read from its text, whatever has changed since."""

import errno
import os

import numpy as np
import pytest
import regex

import sentlab as sl
from sentlab.data import corpus, corpus_cache, corpus_readers

ARTICLE = '<doc id="1">\nThe café isn’t bad.\n猫 and THE {}\n</doc>\n'


@pytest.fixture
def text(monkeypatch):
    path = sl.data.folder() / "wikipedia/wiki_00"
    path.parent.mkdir()
    path.write_text(ARTICLE.format("cat") * 2, encoding="utf-8")
    monkeypatch.setattr(corpus_readers, "fetch", lambda name: path.parent)
    monkeypatch.setattr(corpus_readers, "_WIKIPEDIA_ARTICLES", 2)
    return path


@pytest.fixture
def reads(text, monkeypatch):
    """The files that were read as text."""
    paths, lines = [], corpus_readers._lines
    monkeypatch.setattr(corpus_readers, "_lines", lambda path: paths.append(path) or lines(path))
    return paths


def contents(**options):
    found = corpus("wikipedia", **options)
    arrays = found.counts, found.ids, found.offsets
    return found.words, [(array.tolist(), array.dtype, array.flags.writeable) for array in arrays]


def test_the_second_read_is_the_same_and_tokenises_nothing(reads):
    assert contents() == contents() and len(reads) == 1
    assert contents() == contents(tokeniser=sl.text.tokenise)


def test_an_edit_that_keeps_the_size_and_the_date_shows(text):
    contents()
    before = text.stat()
    text.write_text(ARTICLE.format("dog") * 2, encoding="utf-8")
    os.utime(text, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "dog" in corpus("wikipedia").words


@pytest.mark.parametrize(
    ("owner", "name"),
    [(sl.text.tokeniser, "SOURCE"), (corpus_cache, "_CODE"), (regex, "__version__")],
)
def test_other_code_reads_the_text_again(reads, monkeypatch, owner, name):
    contents()
    monkeypatch.setattr(owner, name, "another")
    assert contents() == contents() and len(reads) == 2


@pytest.mark.parametrize("other", [str.split, sl.text.Tokeniser(lowercase=False)])
def test_another_tokeniser_takes_effect(text, monkeypatch, other):
    assert "THE" not in corpus("wikipedia").words
    assert "THE" in corpus("wikipedia", tokeniser=other).words
    monkeypatch.setattr(sl.text, "tokenise", other)
    assert "THE" in corpus("wikipedia").words


def test_a_part_is_the_same_before_and_after_the_whole(text):
    part = contents(max_tokens=3)
    assert len(corpus("wikipedia")) == 20 and contents(max_tokens=3) == part


def test_a_damaged_copy_is_made_again(text):
    expected, path = contents(), text.with_name("tokens-v1.npz")
    whole = path.read_bytes()
    for place in range(0, len(whole), 23):
        changed = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], changed):
            path.write_bytes(damaged)
            assert contents() == expected


def test_a_read_only_data_folder_uses_the_users_cache(text, reads, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_cache, "can_write", lambda place: place != text.parent)
    monkeypatch.setattr(corpus_cache, "user_cache", lambda: tmp_path)
    assert contents() == contents() and len(reads) == 1
    assert os.listdir(text.parent) == ["wiki_00"]


def test_a_full_disk_only_costs_time(text, reads, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    assert contents() == contents() and len(reads) == 2
    assert os.listdir(text.parent) == ["wiki_00"]
