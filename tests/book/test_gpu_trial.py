"""The GPU trial reports what happened, and its notebook follows the book's address."""

import re

import nbformat
import pytest
import torch

from tools import address, gpu_notebook, gpu_trial, repository
from tools.files import ROOT

CHAPTERS = {
    "01_good": "import os\nassert os.environ['SENTLAB_PROFILE'] == 'offline' and not os.listdir()",
    "02_differs": "import sentlab as sl\nsl.notebook.Book('offline').expect(False, 'it learns')",
    "03_needs": "import absent_package",
    "04_misspelt": "import nunpy",
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    (tmp_path / "notebooks/src").mkdir(parents=True)
    for name, code in CHAPTERS.items():
        (tmp_path / f"notebooks/src/{name}.py").write_text(code)
    monkeypatch.setattr(gpu_trial, "versions", lambda: {"numpy": "2", "absent_package": None})
    return tmp_path


def test_only_a_package_known_to_be_missing_is_a_reason_to_skip(root, capsys):
    assert gpu_trial.main(["1", "2", "3", "4", "--device", "cpu"], root) == 1
    report = capsys.readouterr().out
    statuses = dict(re.findall(r"^(\d\d)_\w+ +(\w+)", report, re.M))
    assert statuses == {"01": "passed", "02": "FAILED", "03": "skipped", "04": "FAILED"}
    assert "needs absent_package" in report and "which shows: it learns" in report
    assert "1 passed, 1 skipped, 2 failed" in report


def test_a_part_that_never_ends_is_stopped():
    result = gpu_trial.run("01", ["-c", "while True: pass"], {}, [], limit=0.2)
    assert (result.status, result.note) == ("FAILED", "ran out of time")


def test_tests_that_were_all_skipped_did_not_pass():
    assert gpu_trial.outcome("tests", 0, "ss\n2 skipped in 1s\n", [])[0] == "skipped"
    assert gpu_trial.outcome("tests", 1, "F.\n1 failed, 1 passed in 1s\n", [])[0] == "FAILED"


def test_without_a_card_it_says_so_and_stops(root, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(SystemExit, match="no CUDA GPU"):
        gpu_trial.main([], root)


def test_only_files_with_cuda_tests_are_collected():
    tests = gpu_trial.parts("cuda")["tests"]
    assert ROOT / "tests/embeddings/test_trainers.py" in tests
    assert ROOT / "tests/book/test_gpu_trial.py" not in tests


def test_the_stored_notebook_has_the_books_address():
    stored = (ROOT / gpu_notebook.PATH).read_text(encoding="utf-8")
    assert stored == gpu_notebook.text(repository.read()), "run `make address` again"


def test_the_notebook_follows_the_address(chapter, folder):
    path = folder.parent / gpu_notebook.PATH
    path.parent.mkdir()
    path.touch()
    address.main(["https://github.com/a-school/book", "--branch", "autumn"], folder)
    button, _, set_up, trial = (cell.source for cell in nbformat.read(path, 4).cells)
    assert "a-school/book/blob/autumn/benchmarks/gpu_check.ipynb" in button
    assert "git+https://github.com/a-school/book@autumn" in set_up
    assert '"https://github.com/a-school/book", "autumn"' in trial
