"""The committed notebooks are fit to publish."""

import ast
import re

import pytest
import yaml
from nbformat.v4 import new_code_cell, new_notebook, new_output

import sentlab as sl
from tools import chapters, instructor_tables, reruns
from tools.files import ROOT

CHAPTERS = chapters.find()
PACKAGE = " ".join(
    word for path in ROOT.glob("sentlab/**/*.py") for word in path.read_text("utf-8").split()
)


def outdated_listings(notebook):
    """The first line of each piece that `show_source` stored and the package no longer has."""
    shown = [one.get("data", {}) for cell in notebook.cells for one in cell.get("outputs", [])]
    listings = [
        data["text/plain"] for data in shown if "```python" in data.get("text/markdown", "")
    ]
    pieces = [piece for listing in listings for piece in listing.split("\n\n\n")]
    return [piece.splitlines()[0] for piece in pieces if " ".join(piece.split()) not in PACKAGE]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_the_notebook_matches_its_source_and_holds_a_clean_run_on_real_data(chapter):
    assert chapter.problems() == []


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_the_code_on_show_is_still_the_packages(chapter):
    assert outdated_listings(chapter.stored()) == [], f"run `make notebooks ONLY={chapter.name}`"


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_no_chapter_deletes_files(chapter):
    # A reader may point any variable at their own folder.
    deletion = r"\b(rmtree|unlink|rmdir|removedirs|os\.remove)\b|[!%]rm\b"
    cells = [cell for cell in chapter.build(solutions=True).cells if cell.cell_type == "code"]
    assert [cell.source for cell in cells if re.search(deletion, cell.source)] == []


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_every_assert_says_what_it_means(chapter):
    nodes = ast.walk(ast.parse(chapter.source.read_text("utf-8")))
    bare = [ast.unparse(node) for node in nodes if isinstance(node, ast.Assert) and not node.msg]
    assert bare == [], "add a message or, for a result of the book's, use book.expect"


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_no_cell_depends_on_a_name_that_is_assigned_again(chapter):
    assert reruns.reused_names(chapters.code_cells(chapter.build())) == []


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_a_chapters_data_takes_a_handful_of_requests(chapter):
    names = instructor_tables.downloads(chapter).keys() & sl.data.SOURCES.keys()
    sources = [sl.data.SOURCES[name] for name in names]
    assert len({one.archive or file.urls[0] for one in sources for file in one.downloads}) <= 6


def test_an_outdated_listing_is_noticed(displayed):
    sl.notebook.show_source(sl.text.Vocabulary.encode, sl.text.Vocabulary.decode)
    [(data, _)] = displayed
    data["text/plain"] = data["text/plain"].replace("self.words[", "self.tokens[")
    notebook = new_notebook(cells=[new_code_cell(outputs=[new_output("display_data", data)])])
    [outdated] = outdated_listings(notebook)
    assert outdated.startswith("def decode(")


def test_every_notebook_has_a_source():
    notebooks = sorted(chapters.NOTEBOOKS.glob("*.ipynb"))
    assert notebooks == [chapter.notebook for chapter in CHAPTERS]


def test_the_table_of_contents_lists_exactly_the_pages_there_are():
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    listed = [page["file"] for part in contents["parts"] for page in part["chapters"]]
    pages = [f"book/{page.stem}" for page in ROOT.glob("book/*.md")]
    pages += [f"notebooks/{chapter.name}" for chapter in CHAPTERS]
    assert sorted([contents["root"], *listed]) == sorted(pages)
