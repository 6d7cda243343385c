"""`make lab` gives students copies that are theirs alone."""

import re
import shutil

import nbformat
import pytest

from tools import address, lab
from tools.files import ROOT


@pytest.fixture
def root(chapter, folder, source):
    links = "[the manual](../book/setup.md#on-colab), [a chapter](05_example.ipynb)"
    chapter.source.write_text(f"{source}\n# %% [markdown]\n# {links}\n")
    chapter.store(chapter.refreshed())
    (folder.parent / "book").mkdir()
    shutil.copy(ROOT / "book/setup.md", folder.parent / "book")
    return folder.parent


@pytest.mark.parametrize("url", ["none", "https://github.com/a-school/nlp"])
def test_the_copies_link_to_each_other_and_have_no_sources_beside_them(root, url):
    address.main([url], root / "notebooks")
    work = lab.prepare(root)
    files = [path for path in work.rglob("*") if path.is_file()]
    button, *_, last = nbformat.read(work / "notebooks/05_example.ipynb", as_version=4).cells
    linked = [work / "notebooks" / link for link in re.findall(r"\]\(([^)#]+)", last.source)]
    assert [path.resolve() for path in linked] == sorted(files)
    assert ("](https://colab.research.google.com/github/" in button.source) == (url != "none")


def test_a_students_work_is_kept_and_the_manual_is_brought_up_to_date(root, chapter):
    work = lab.prepare(root)
    notebook, page = work / "notebooks/05_example.ipynb", work / "book/setup.md"
    notebook.write_text("my work")
    (root / "book/setup.md").write_text("newer")
    lab.prepare(root)
    assert (notebook.read_text(), page.read_text()) == ("my work", "newer")
    assert chapter.problems() == []

    page.chmod(0o644)
    page.write_text("my notes")
    notebook.unlink()
    lab.prepare(root)
    assert (notebook.read_bytes(), page.read_text()) == (chapter.notebook.read_bytes(), "my notes")
