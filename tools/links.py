"""A notebook's links to the manual and to other chapters.

A source has relative links. Colab opens a notebook with no files beside it, so once the book has
an address the stored notebook links to that. The site and `make lab` make them relative again.
"""

import re


def published(text, home):
    """The text with its relative links pointing at the repository, if there is one."""
    if not home:
        return text
    text = text.replace("](../book/", f"]({home.on_github('book/')}")
    return re.sub(r"\]\((?=\d\d_\w+\.ipynb)", f"]({home.on_colab('notebooks/')}", text)


def relative(text, home):
    """Undo `published`. The Colab button, whose label is a picture, keeps its link."""
    if not home:
        return text
    text = text.replace(f"]({home.on_github('book/')}", "](../book/")
    return re.sub(r"(?<!\.svg\))" + re.escape(f"]({home.on_colab('notebooks/')}"), "](", text)
