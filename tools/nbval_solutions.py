"""A pytest plugin: when nbval has run a student's notebook, its kernel runs the solutions too.

So the tests cover both editions, and train each model once. A failed `book.expect`, which
only prints a note for a reader, fails its cell here.
"""

import os
from collections import defaultdict

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from tools.chapters import Chapter


class ChapterFile(IPyNbFile):
    def collect(self):
        cells = list(super().collect())
        yield from cells
        source = self.path.parent / "src" / f"{self.path.stem}.py"
        for number, cell in enumerate(Chapter(source).solutions()):
            yield IPyNbCell.from_parent(
                self,
                name=f"Solution {number}",
                cell_num=len(cells) + number,
                cell=cell,
                options=defaultdict(bool),
            )


def pytest_configure():
    os.environ.update(SENTLAB_STRICT="1", TQDM_DISABLE="1")  # the kernels inherit it


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    return [
        ChapterFile.from_parent(parent, path=file_path) if isinstance(one, IPyNbFile) else one
        for one in (yield)
    ]
