"""Chapter 12 runs on a reader's own table when only its marked cell is changed."""

import matplotlib
import numpy as np
import pandas as pd
import pytest

import sentlab as sl
from tools import chapters

[CHAPTER] = chapters.find(["12"])
RUSSIAN = {"хорошо": ["отличный", "прекрасный"], "плохо": ["ужасный", "скучный"]}
TABLES = {
    "60 rows of Russian": [
        (f"Это {word} фильм номер {n}.", label)
        for label, words in RUSSIAN.items()
        for word in words
        for n in range(15)
    ],
    "77 classes and nothing to learn": [
        (text, n % 77) for n, text in enumerate(sl.data.load("toy").train.texts[:1500])
    ],
}


@pytest.mark.parametrize("name", TABLES)
def test_it_leaves_a_model_and_predictions(name, tmp_path, monkeypatch, displayed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENTLAB_PROFILE", "offline")
    monkeypatch.delenv("SENTLAB_STRICT", raising=False)
    pd.DataFrame(TABLES[name], columns=["Said", "Kind"]).to_excel("mine.xlsx", index=False)
    (tmp_path / "my-results/1").mkdir(parents=True)
    (tmp_path / "my-results/1/predictions.csv").write_text("my notes")
    mine = dict.fromkeys(["my_file", "other_file", "new_file"], "mine.xlsx")
    mine["reading"] = {"text": "said", "label": "kind"}

    names = {"__name__": "__main__"}
    with matplotlib.rc_context(), pd.option_context("display.html.use_mathjax", True):
        for cell in chapters.code_cells(CHAPTER.build()):
            exec(cell.source, names)
            names |= mine if "YOUR FILE GOES HERE" in cell.source else {}

    table = sl.data.read_table("my-results/2/predictions.csv")
    assert table.texts == [text for text, _ in TABLES[name]]
    saved = sl.Classifier.load("my-results/2/model.sentlab")
    np.testing.assert_array_equal(saved.predict(table.texts), table.labels)
    assert names["example"].text in table.texts
    assert (tmp_path / "my-results/1/predictions.csv").read_text() == "my notes"
