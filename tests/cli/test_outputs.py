"""`--out` replaces only what the same command could have written."""

import shutil

import pandas as pd
import pytest

import sentlab as sl
from sentlab.cli import main
from sentlab.cli.outputs import check_output

TABLES = ["csv", "tsv", "jsonl", "xlsx"]
KINDS = {"model": "model", "checkpoint": None, "notes.txt": None, "model.xlsx": None}
KINDS |= {f"predicted.{ending}": "table" for ending in TABLES}
KINDS |= {f"labelled.{ending}": None for ending in TABLES}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    rows = pd.DataFrame({"text": ["good film", "bad film"], "label": ["up", "down"]})
    classifier = sl.Classifier("bow", epochs=1, checkpoint=folder / "checkpoint")
    classifier.fit(rows.text, rows.label).save(folder / "model")
    shutil.copy(folder / "model", folder / "model.xlsx")
    (folder / "notes.txt").write_text("my notes\n")
    for ending in TABLES:
        sl.data.write_table(rows, folder / f"labelled.{ending}")
        files = folder / "model", folder / "notes.txt", "--out", folder / f"predicted.{ending}"
        assert main(["predict", *map(str, files)]) == 0
    return folder


@pytest.mark.parametrize("kind", ["model", "table"])
@pytest.mark.parametrize("name", KINDS)
def test_only_a_file_of_the_same_kind_may_be_replaced(folder, name, kind):
    if KINDS[name] == kind or (name, kind) == ("model.xlsx", "model"):
        assert check_output(str(folder / name), kind=kind) is None
    else:
        with pytest.raises(ValueError, match=f"{name} exists and is not a"):
            check_output(str(folder / name), kind=kind)


def test_an_empty_file_may_be_replaced_until_it_is_write_protected(tmp_path):
    (tmp_path / "empty").touch()
    check_output(str(tmp_path / "empty"), kind="model")
    (tmp_path / "empty").chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        check_output(str(tmp_path / "empty"))
