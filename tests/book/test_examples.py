"""The code on the prose pages runs as it is printed."""

import joblib
from markdown_it import MarkdownIt

from tools.files import ROOT


def run(page):
    text = (ROOT / "book" / page).read_text(encoding="utf-8")
    code, *_ = [block.content for block in MarkdownIt().parse(text) if block.info == "python"]
    names = {}
    exec(code, names)
    return names


def test_the_landing_page_trains_a_model(capsys):
    run("intro.md")
    assert float(capsys.readouterr().out) > 0.4  # chance is 0.2


def test_the_study_page_compares_two_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with joblib.parallel_config(backend="sequential"):
        assert run("experiments.md")["study"].table().runs.tolist() == [3, 3]


def test_the_error_analysis_page_finds_mistakes():
    assert len(run("error-analysis.md")["report"].mistakes(5)) == 5


def test_the_torchtext_page_makes_padded_batches():
    names = run("torchtext.md")
    assert len(names["tokens"]) == len(names["labels"]) == 32
    words = names["vocabulary"].decode(names["tokens"][0].tolist())
    assert [word for word in words if word != "<pad>"] in names["sentences"]
