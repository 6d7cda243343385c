"""Rewrite the parts of the Markdown pages that are made from stored results and notebooks.

A page marks such a part with `<!-- generated: NAME -->` and `<!-- end generated -->`, each on a
line of its own. NAME is a key of `BLOCKS`. The chapters' model cells are rewritten too.
"""

import re
import sys

from tools import instructor_tables, model_cells, result_tables
from tools.chapters import ChapterError
from tools.files import ROOT, write_text

MARKED = re.compile(r"^(<!-- generated: (\S+) -->\n).*?^(<!-- end generated -->)$", re.M | re.S)

# name: a function that returns the block's Markdown
BLOCKS = result_tables.BLOCKS | instructor_tables.BLOCKS


def pages():
    return [ROOT / "README.md", *sorted((ROOT / "book").glob("*.md"))]


def current(text):
    """A page's text, with every marked part as it should be now."""
    names = [found[2] for found in MARKED.finditer(text)]
    # An open part would run on to the next one's end, and the prose between would be lost.
    if len(names) != text.count("<!-- generated"):
        raise ValueError("a generated part lacks its `<!-- end generated -->`")
    if unknown := set(names) - set(BLOCKS):
        raise ValueError(f"no generated part is called {min(unknown)!r}")
    return MARKED.sub(lambda found: f"{found[1]}\n{BLOCKS[found[2]]().strip()}\n\n{found[3]}", text)


def main():
    model_cells.main()
    for page in pages():
        text = page.read_text(encoding="utf-8")
        try:
            new = current(text)
        except (ChapterError, ValueError) as error:
            sys.exit(f"{page.relative_to(ROOT)}: {error}")
        if new != text:
            write_text(page, new)
            print(f"rewrote {page.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
