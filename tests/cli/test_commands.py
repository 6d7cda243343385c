import io
import subprocess
import sys

import pandas as pd
import pytest

import sentlab as sl
from sentlab.cli import main, predict

QUICK = ["--model", "cbow", "--epochs", "8", "--learning-rate", "0.02"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENTLAB_DATA", str(tmp_path / "data"))
    rows = [
        f"{word} thing {n};{label}"
        for word, label in [("good", "=up"), ("bad", "007")]
        for n in range(40)
    ]
    (tmp_path / "in.csv").write_text("\n".join(["My survey", "", " Review ;Mood", *rows]))
    return tmp_path


def train(*more):
    return main(["train", "in.csv", "--text", "review", "--label", "mood", *QUICK, *more])


def test_help_imports_nothing_heavy():
    script = (
        "import sys, sentlab.cli\n"
        "try: sentlab.cli.main(['train', '--help'])\n"
        "finally: assert not {'numpy', 'torch', 'pandas'} & set(sys.modules)"
    )
    assert "--vectors" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_the_toy_treebank_needs_no_download(folder, capsys):
    assert main(["train", "toy", "--model", "tree-lstm", "--steps", "5"]) == 0
    assert "macro-F1" in capsys.readouterr().out and not (folder / "data").exists()


def test_from_a_table_to_predictions(capsys, monkeypatch):
    assert train("--out", "model", "--checkpoint", "run") == 0
    report = capsys.readouterr().out
    for part in ["80 rows, by 5-fold", "TF-IDF + SVM", "majority", "Confusion"]:
        assert part in report

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"bad\n\n=1+1 good\n")))
    assert main(["predict", "model"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype=str, keep_default_na=False)
    assert list(table) == ["text", "label", "probability_007", "probability_=up"]
    assert table.text.tolist() == ["bad", "", "'=1+1 good"]
    assert table.label[[0, 2]].tolist() == ["007", "'=up"]

    assert main(["predict", "model", "in.csv", "--text", "review", "--out", "out.xlsx"]) == 0
    assert pd.read_excel("out.xlsx", dtype=str).label.tolist() == ["=up"] * 40 + ["007"] * 40


def test_without_refit_the_scored_model_is_the_saved_one(capsys):
    assert train("--out", "model", "--no-refit", "--batch-size", "25") == 0
    report = capsys.readouterr().out
    assert "72 train, 0 dev, 8 test" in report and "Training again" not in report
    assert sl.Classifier.load("model").history_.step[0] == 3  # 80 rows would make four batches


def test_a_tiny_table_trains_and_says_that_it_is_untested(folder, capsys):
    (folder / "tiny.csv").write_text("text,label\ngood,1\nbad,0\n")
    assert main(["train", "tiny.csv", "--out", "model", *QUICK]) == 0
    assert "untested" in capsys.readouterr().out
    assert sl.Classifier.load("model").predict(["bad", "good"]).tolist() == [0, 1]


@pytest.mark.parametrize(
    "more, message",
    [
        (["--label", "stars"], "Mood"),
        (["--out", "./in.csv"], "would replace"),
        (["--out", "run", "--checkpoint", "run"], "would replace"),
        (["--checkpoint", "in.csv"], "not a sentlab checkpoint"),
        (["--out", "."], "is a folder"),
        (["--model", "gpt"], "tree-lstm"),
        (["--test", "absent.csv"], "absent.csv"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(folder, capsys, more, message):
    before = (folder / "in.csv").read_bytes()
    assert train(*more) == 1
    assert message in capsys.readouterr().err
    assert (folder / "in.csv").read_bytes() == before


def test_fetch_uses_what_is_there_and_names_what_it_knows(folder, capsys):
    (folder / "data/sst/trees").mkdir(parents=True)
    for name in ("train", "dev", "test"):
        (folder / f"data/sst/trees/{name}.txt").touch()
    assert main(["fetch", "sst5", "toy"]) == 0
    assert str(folder / "data/sst") in capsys.readouterr().out
    assert main(["fetch", "--list"]) == 0
    assert "Socher" in capsys.readouterr().out
    assert main(["fetch", "imdb"]) == 1
    assert "choose from sst" in capsys.readouterr().err


def test_another_files_labels_are_matched_by_spelling(folder, capsys):
    (folder / "test.csv").write_text("review,mood\ngood,=UP\nbad,007\nbad,new\ngood,=up\n")
    assert train("--test", "test.csv") == 0
    report = capsys.readouterr().out
    assert "such as 'new': those 1 rows" in report and "0.750" in report


def test_half_an_emoji_does_not_stop_prediction(folder, capsys):
    assert train("--out", "model", "--no-refit") == 0
    (folder / "cut.jsonl").write_text('{"text": "good \\ud83d"}\n')
    assert main(["predict", "model", "cut.jsonl"]) == 0
    assert "good \\ud83d,'=up" in capsys.readouterr().out


def test_the_summary_comes_first_and_spaces_can_divide_the_words(folder, capsys):
    (folder / "zh.csv").write_text("text,label\n米饭 很 香 。,好\n米饭 太 硬,差\n", "utf-8")
    sl.vectors.Vectors(["米饭", "很", "香", "太"], [[1, 0]] * 4).save("zh.vec")
    options = ["--vectors", "zh.vec", "--split-on-spaces", "--out", "model"]
    assert main(["train", "zh.csv", *options, *QUICK]) == 0
    assert capsys.readouterr().out.splitlines()[:5] == [
        "Rows:    2",
        "Classes: '好' (1), '差' (1)",
        "Text:    '米饭 很 香 。'",
        "Tokens:  ['米饭', '很', '香', '。']",
        "Vectors: zh.vec covers 83.3% of the words in the texts",
    ]
    assert sl.Classifier.load("model").explain("米饭 硬").iloc[:, 0].tolist() == ["米饭", "硬"]


@pytest.mark.parametrize(
    "content, options",
    [
        (b"1@good tea\n0@bad tea\n", ["--no-header", "--text", "2", "--delimiter", "@"]),
        (b"text\tlabel\ngood tea\t1\nbad tea\t0\n", []),
        ("text\tlabel\ngood tea\t1\nbad tea\t0\n".encode("utf-16"), ["--encoding", "utf-16"]),
        (b"__label__1 good tea\n__label__0 bad tea\n", []),
        (b"(1 (1 good) (0 tea))\n(0 (0 bad) (0 tea))\n", []),
    ],
)
def test_train_and_predict_read_a_file_alike(folder, capsys, content, options):
    (folder / "in.txt").write_bytes(content)
    label = ["--label", "1"] if "--no-header" in options else []
    assert main(["train", "in.txt", "--out", "model", *options, *label, *QUICK]) == 0
    assert main(["predict", "model", "in.txt", "--out", "out.csv", *options]) == 0
    assert list(sl.data.read_table("out.csv")) == [("good tea", 1), ("bad tea", 0)]


def test_a_folders_predictions_name_their_files(folder):
    for name in ("bad", "good"):
        (folder / "texts" / name).mkdir(parents=True)
        (folder / "texts" / name / "1.txt").write_text(f"{name} tea")
    assert main(["train", "texts", "--out", "model", *QUICK]) == 0
    assert main(["predict", "model", "texts", "--out", "out.csv"]) == 0
    assert list(sl.data.read_table("out.csv", "file")) == [
        ("bad/1.txt", "bad"),
        ("good/1.txt", "good"),
    ]


def test_unlabelled_test_rows_are_refused_until_they_are_skipped(folder, capsys):
    (folder / "test.csv").write_text("review,mood\ngood,=up\nbad,007\nplain,-1\n")
    assert train("--test", "test.csv") == 1
    assert "--skip-label=-1" in capsys.readouterr().err
    assert train("--test", "test.csv", "--skip-label=-1") == 0
    assert "2 test" in capsys.readouterr().out


def test_a_named_data_set_skips_labels_too(capsys):
    assert main(["train", "toy", "--model", "bow", "--steps", "1", "--skip-label", "2"]) == 0
    assert "Rows:    1,600" in capsys.readouterr().out


def test_a_column_of_identifiers_is_no_label(folder, capsys):
    (folder / "ids.csv").write_text("text,id\n" + "".join(f"tea {n},{n}\n" for n in range(30)))
    assert main(["train", "ids.csv", "--label", "id"]) == 1
    assert "a label of its own" in capsys.readouterr().err


def test_predictions_are_written_as_they_are_made(folder, capsys, monkeypatch):
    assert train("--out", "model", "--no-refit") == 0
    command = ["predict", "model", "in.csv", "--text", "review"]
    capsys.readouterr()
    assert main(command) == 0
    whole, parts, original = capsys.readouterr().out, [], sl.Classifier.predict_proba

    def watched(self, texts):
        parts.append(capsys.readouterr().out)
        return original(self, texts)

    monkeypatch.setattr(predict, "ROWS_AT_A_TIME", 30)
    monkeypatch.setattr(sl.Classifier, "predict_proba", watched)
    assert main(command) == 0
    parts.append(capsys.readouterr().out)
    assert [part.count("\n") for part in parts] == [0, 31, 30, 20]
    tables = [pd.read_csv(io.StringIO(text)) for text in ("".join(parts), whole)]
    pd.testing.assert_frame_equal(*tables, atol=1e-5)
