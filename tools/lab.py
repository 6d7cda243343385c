"""Open JupyterLab on your own copies of the notebooks, in my-work/notebooks.

A notebook is copied only if it is missing there. Other options are passed on to JupyterLab.
"""

import stat
import sys
from pathlib import Path

from tools import links, repository
from tools.files import ROOT, write_text

FOLDER = "my-work"
SETTINGS = Path(__file__).with_name("lab_settings")  # opens Markdown as a page, not as source


def prepare(root=ROOT):
    """Copy the notebooks, and the manual that they link to. Returns the student's folder."""
    work, home = root / FOLDER, repository.read()
    for notebook in root.glob("notebooks/*.ipynb"):
        copy = work / notebook.relative_to(root)
        if not copy.exists():
            write_text(copy, links.relative(notebook.read_text(encoding="utf-8"), home))
    for page in root.glob("book/*.md"):
        copy = work / page.relative_to(root)
        if copy.exists() and copy.stat().st_mode & stat.S_IWUSR:
            continue  # the student has made this page their own
        if copy.exists():
            copy.chmod(0o644)
        write_text(copy, page.read_text(encoding="utf-8"))
        copy.chmod(0o444)
    return work


def main():
    from jupyterlab.labapp import LabApp

    work = prepare()
    print(f"Your notebooks are in {work / 'notebooks'}", flush=True)
    options = [f"--ServerApp.root_dir={work}", f"--LabApp.app_settings_dir={SETTINGS}"]
    options += ["--LabApp.default_url=/lab/tree/notebooks"]
    LabApp.launch_instance([*options, *sys.argv[1:]])


if __name__ == "__main__":
    main()
