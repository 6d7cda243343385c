"""Point every notebook's Colab cells and links, and the site's buttons, at a repository.

Nothing is run, and the stored outputs stay. Commit and push the changes, and rebuild the site.
"""

import argparse

from tools import chapters, colab, gpu_notebook, links, repository
from tools.files import write_text


def main(arguments=None, folder=chapters.NOTEBOOKS):
    parser = argparse.ArgumentParser(prog="python -m tools.address", description=__doc__)
    parser.add_argument("url", help="such as https://github.com/OWNER/NAME, or none to unset it")
    parser.add_argument("--branch", help="a branch or a tag (default: the address's, or main)")
    options = parser.parse_args(arguments)
    try:
        unset = options.url == "none"
        home = None if unset else repository.Repository.parse(options.url, options.branch)
        before = repository.read()
        # Every notebook is read before any is written, so that a damaged one changes nothing.
        every = chapters.find(folder=folder)
        notebooks = {chapter: chapter.stored() for chapter in every if chapter.notebook.exists()}
    except (ValueError, chapters.ChapterError) as error:
        parser.error(str(error))

    repository.write(home)
    for chapter, notebook in notebooks.items():
        notebook.cells = colab.with_cells(notebook.cells, chapter.name, home)
        for cell in chapters.markdown_cells(notebook.cells):
            cell.source = links.published(links.relative(cell.source, before), home)
        chapter.store(notebook)
    if (check := folder.parent / gpu_notebook.PATH).exists():
        write_text(check, gpu_notebook.text(home))
    target = f"{home.url}@{home.branch}" if home else "nothing"
    print(f"{len(notebooks)} notebooks point at {target}.")


if __name__ == "__main__":
    main()
