"""A chapter's two files: its source, and the notebook that stores its outputs."""

import ast
import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import jupytext
import nbformat
from nbformat.reader import NotJSONError

from tools import colab, exercises, links, outputs, repository
from tools.files import ROOT, write_text

NOTEBOOKS = ROOT / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


class ChapterError(Exception):
    """Something for the chapter's author to put right."""


@dataclass(frozen=True)
class Chapter:
    source: Path

    @property
    def name(self):
        return self.source.stem

    @property
    def notebook(self):
        return self.source.parent.parent / f"{self.name}.ipynb"

    def build(self, solutions=False):
        """The source as a notebook with no outputs: the student's edition, or the instructor's."""
        cells = jupytext.read(self.source, fmt="py:percent").cells
        try:
            for_students = exercises.for_students(cells)
        except ValueError as error:
            raise ChapterError(str(error)) from None
        cells, seen = cells if solutions else for_students, Counter()
        for cell in cells:
            # An id made from the content keeps an unchanged cell out of the diff.
            seen[cell.source] += 1
            cell.id = _digest([cell.source, seen[cell.source]])[:12]
            tags = exercises.tags(cell)
            cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        home = repository.read()
        cells = colab.with_cells(cells, self.name, home)
        if solutions:  # the button would open the student's edition
            cells = [cell for cell in cells if cell.id != colab.BUTTON]
            for cell in cells:  # this edition lies one folder deeper
                cell.source = cell.source.replace("](../book/", "](../../book/")
        else:
            for cell in markdown_cells(cells):
                cell.source = links.published(cell.source, home)
        return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA))

    def solutions(self):
        """The code of the solved exercises, to run in a kernel that has run the chapter."""
        return exercise_cells(self.build(solutions=True))

    def stored(self):
        if not self.notebook.exists():
            raise ChapterError(
                f"{self.name} has not been run; use `make notebooks ONLY={self.name}`"
            )
        try:
            return nbformat.read(self.notebook, as_version=4)
        except NotJSONError:
            raise ChapterError(
                f"{self.notebook.name} is damaged, perhaps by a merge; restore it with git"
            ) from None

    def store(self, notebook, folder=None):
        nbformat.validate(notebook)
        path = folder / self.notebook.name if folder else self.notebook
        write_text(path, nbformat.writes(notebook) + "\n")

    def refreshed(self, solutions=False):
        """The source's prose, comments, layout and exercises around the stored outputs."""
        new, old = self.build(solutions), self.stored()
        before, after = code_cells(old), code_cells(new)
        if _is_stale(old) or list(map(_meaning, before)) != list(map(_meaning, after)):
            raise ChapterError(f"its code has changed; use `make notebooks ONLY={self.name}`")
        for cell, ran in zip(after, before, strict=True):
            cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
        new.metadata["sentlab"] = {**old.metadata.sentlab, "code_hash": code_hash(new)}
        return new

    def problems(self):
        """Every reason why the stored notebook is not fit to publish."""
        stored = self.stored()
        found = outputs.problems(stored)
        if any(map(exercises.shows_solution, stored.cells)):
            found.append("a solution is left in the student's edition")
        if any(cell.get("outputs") for cell in stored.cells if not _stores_outputs(cell)):
            found.append("an exercise or the set-up cell has stored outputs")
        if _contents(stored) != _contents(self.build()):
            found.append("the notebook differs from its source")
        if _is_stale(stored):
            found.append("the outputs are stale: they did not come from this code")
        # Running it again in JupyterLab replaces the outputs, and keeps the record of the old run.
        says_offline = any("Profile: offline" in str(cell.outputs) for cell in code_cells(stored))
        if says_offline or stored.metadata.get("sentlab", {}).get("profile") != "full":
            found.append("the outputs are not from the full profile")
        cells = [cell for cell in code_cells(stored) if cell.source.strip()]
        in_order = [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
        if not in_order or not any(cell.outputs for cell in cells):
            found.append("the outputs are not those of one run from top to bottom")
        return found


def find(names=(), folder=NOTEBOOKS):
    """The chapters whose names start with any of `names` ("5", "05_bags"), or all of them."""
    chapters = [Chapter(path) for path in sorted((folder / "src").glob("[0-9][0-9]_*.py"))]
    chosen = []
    for name in names:
        start = Path(name).stem.zfill(2)
        if not (matches := [chapter for chapter in chapters if chapter.name.startswith(start)]):
            known = ", ".join(chapter.name for chapter in chapters)
            raise ChapterError(f"no chapter starts with {name!r}; there are: {known}")
        chosen += matches
    return chosen or chapters


def code_cells(notebook):
    """The cells whose outputs are stored: all code but the exercises and the set-up cell."""
    return list(filter(_stores_outputs, notebook.cells))


def markdown_cells(cells):
    return [cell for cell in cells if cell.cell_type == "markdown"]


def exercise_cells(notebook):
    return [one for one in notebook.cells if one.cell_type == "code" and exercises.is_marked(one)]


def code_hash(notebook):
    return _digest([cell.source for cell in code_cells(notebook)])


def _stores_outputs(cell):
    return cell.cell_type == "code" and cell.id != colab.SET_UP and not exercises.is_marked(cell)


def _digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _is_stale(notebook):
    return notebook.metadata.get("sentlab", {}).get("code_hash") != code_hash(notebook)


def _contents(notebook):
    return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in notebook.cells]


def _meaning(cell):
    """What a cell does, whatever its comments and layout. A final semicolon hides its value."""
    try:
        return ast.dump(ast.parse(cell.source)), ";" in cell.source.rstrip().rpartition("\n")[2]
    except SyntaxError:  # IPython's magics
        return cell.source
