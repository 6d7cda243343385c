"""The notebook that runs `tools.gpu_trial` on Colab. `make address` writes it."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import colab
from tools.chapters import METADATA

PATH = "benchmarks/gpu_check.ipynb"
INTRODUCTION = """\
# Check the book on a GPU

This notebook does what `make test-gpu` does. It runs the CUDA tests, every chapter in the offline
profile and the training benchmark, and downloads no data.

On Colab, choose a GPU under **Runtime > Change runtime type**, and then **Runtime > Run all**.
The last cell prints a report, which you can paste into a bug report."""
CODE = """\
import pathlib, subprocess, sys, tempfile

url, branch = ADDRESS
here = pathlib.Path.cwd()
copies = [folder for folder in (here, here.parent) if (folder / "tools/gpu_trial.py").exists()]
if not copies and not url:
    raise RuntimeError("The book has no address yet. Use %cd to move to your copy of the book.")
copy = copies[0] if copies else tempfile.mkdtemp()
if not copies:  # the tests and the chapters are not part of the installed package
    subprocess.run(["git", "clone", "--depth=1", f"--branch={branch}", url, copy], check=True)

command = [sys.executable, "-u", "-m", "tools.gpu_trial"]
pipe = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
with subprocess.Popen(command, cwd=copy, **pipe) as trial:
    for line in trial.stdout:
        print(line, end="")
if trial.returncode:
    raise RuntimeError("The check did not pass. The lines above say why.")"""


def text(repository):
    """The notebook's file, for a book that is published at `repository`, or None."""
    button, address = colab.NO_BUTTON, "None, None"
    if repository:
        button = f"[![Open in Colab]({colab.BADGE})]({repository.on_colab(PATH)})"
        address = f"{json.dumps(repository.url)}, {json.dumps(repository.branch)}"
    cells = [
        new_markdown_cell(button, id=colab.BUTTON),
        new_markdown_cell(INTRODUCTION, id="introduction"),
        colab.set_up("gpu_check", repository),
        new_code_cell(CODE.replace("ADDRESS", address), id="trial"),
    ]
    metadata = nbformat.from_dict(METADATA | {"accelerator": "GPU"})  # Colab then offers one
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"
