import matplotlib
import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import sentlab as sl
from sentlab.notebook import Book


@pytest.fixture
def start(monkeypatch):
    def with_profile(profile):
        monkeypatch.setenv("SENTLAB_PROFILE", profile)
        return sl.notebook.start()

    with matplotlib.rc_context(), pd.option_context("display.html.use_mathjax", True):
        yield with_profile


def test_the_default_profile_is_full(start, capsys):
    book = start("")
    assert not book.offline
    assert book.choose(full=10, offline=1) == 10
    assert capsys.readouterr().out.startswith("Profile: full (real data). Device: ")
    assert "mathjax_ignore" in pd.DataFrame(["$5 or $6"])._repr_html_()


def test_an_unknown_profile_is_an_error(start):
    with pytest.raises(
        ValueError, match="SENTLAB_PROFILE must be 'full' or 'offline', not 'ofline'"
    ):
        start("ofline")


def test_offline_stand_ins_are_labelled_and_fit_together(start, capsys):
    book = start("offline")
    dataset, vectors = book.dataset("sst5"), book.vectors()
    assert book.choose(full=10, offline=1) == 1
    assert capsys.readouterr().out.lower().count("stand-in") == 3
    assert dataset.name == "toy"
    assert vectors.source is None
    assert all(word in vectors for tree in dataset.train.trees for word in tree.words)
    assert vectors.similarity("great", "superb") > vectors.similarity("great", "awful")
    np.testing.assert_array_equal(vectors.matrix, book.vectors().matrix)


def test_a_misspelt_data_set_is_caught_offline_too():
    with pytest.raises(ValueError, match="sst5"):
        Book("offline").dataset("sst-5")


def test_the_full_profile_never_falls_back_to_a_stand_in():
    with pytest.raises(sl.data.DownloadError):
        Book("full").dataset("sst5")


def test_a_result_that_differs_from_the_books_gives_a_reader_a_note(monkeypatch, capsys):
    monkeypatch.delenv("SENTLAB_STRICT", raising=False)
    Book("full").expect(np.float32(0.8) > 0.5, "the model beats chance")
    assert capsys.readouterr() == ("", "")
    Book("full").expect(np.float32(0.4) > 0.5, "the model beats chance")
    note, errors = capsys.readouterr()
    assert note.startswith("This run differs from the book's, which shows: the model beats chance.")
    assert errors == ""


class Example:
    @property
    def fenced(self):
        return """
        ```
        """


def test_show_source_gives_one_block_of_the_real_code(displayed):
    sl.notebook.show_source(Example.fenced, sl.data.toy.modify)
    [(data, _)] = displayed
    [block] = MarkdownIt().parse(data["text/markdown"])
    assert (block.info, block.content) == ("python", data["text/plain"])
    assert block.content.startswith('@property\ndef fenced(self):\n    return """\n    ```\n')
    assert "\n\n\ndef modify(word: str, score: int) -> int:\n" in block.content
