"""The two cells that every notebook gets for Colab: a launch button and a set-up cell."""

import json

from nbformat.v4 import new_code_cell, new_markdown_cell

BUTTON, SET_UP = "colab-button", "colab-set-up"  # the cells' ids
EXTRAS = {"15_transformers": ["transformers"]}  # what a chapter needs besides sentlab
EXTRAS["gpu_check"] = ["transformers", "pytest", "hypothesis"]
BADGE = "https://colab.research.google.com/assets/colab-badge.svg"
NO_BUTTON = (
    "*This copy of the book has no public address yet, so it has no Colab button. "
    "`book/setup.md` says how to set one, and how to use Colab without.*"
)
CODE = """\
# Set-up: installs what is missing, as on Colab, and changes nothing that is installed.
def set_up(needs):
    import importlib.metadata, importlib.util, json, pathlib, subprocess, sys, tempfile
    from packaging.requirements import Requirement

    def pip_install(*arguments):
        # pip's own choice of dependencies fails if any installed packages disagree.
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"pip failed:\\n{done.stdout}{done.stderr}")

    found = {name: getattr(importlib.util.find_spec(name), "origin", None) for name in needs}
    if any(not found[name] and not needs[name] for name in needs):
        raise RuntimeError(
            "sentlab is not installed, and the address of this book's repository is not set. "
            "Install it from your copy, as book/setup.md says. It is not on PyPI."
        )
    missing = [Requirement(needs[name]) for name in needs if not found[name]]
    for package in missing:  # the list grows by what each package needs and is missing too
        print("Installing", package.name)
        with tempfile.TemporaryDirectory() as folder:
            report = pathlib.Path(folder, "report.json")
            pip_install("--dry-run", "--force-reinstall", "--report", str(report), str(package))
            [plan] = json.loads(report.read_bytes())["install"]
        extras = [{"extra": extra} for extra in ["", *package.extras]]
        for need in map(Requirement, plan["metadata"].get("requires_dist", [])):
            if need.marker and not any(map(need.marker.evaluate, extras)):
                continue
            need.marker = None
            try:
                version = importlib.metadata.version(need.name)
            except importlib.metadata.PackageNotFoundError:
                missing += [] if need in missing else [need]
            else:
                if not need.specifier.contains(version, prereleases=True):
                    raise RuntimeError(f"{package.name} needs {need}, but {version} is installed.")
    if missing:
        pip_install(*map(str, missing))
        importlib.invalidate_caches()
    print("Device:", importlib.import_module("sentlab.devices").choose_device())


set_up(NEEDS)"""


def with_cells(cells, name, repository):
    """A chapter's cells with a new button at the top, and a new set-up cell before any code."""
    cells = [cell for cell in cells if cell.id not in (BUTTON, SET_UP)]
    kinds = [cell.cell_type for cell in cells]
    first = kinds.index("code") if "code" in kinds else len(cells)
    return [button(name, repository), *cells[:first], set_up(name, repository), *cells[first:]]


def button(name, repository):
    text = NO_BUTTON
    if repository:
        text = f"[![Open in Colab]({BADGE})]({repository.on_colab(f'notebooks/{name}.ipynb')})"
    return new_markdown_cell(text, id=BUTTON, metadata=_off_the_site())


def set_up(name, repository):
    # Given with an address, the name is never looked up on PyPI.
    package = repository and f"sentlab @ git+{repository.url}@{repository.branch}"
    needs = [f'"sentlab": {json.dumps(package) if package else None}']
    needs += [f'"{extra}": "{extra}"' for extra in EXTRAS.get(name, [])]
    code = CODE.replace("NEEDS", "{" + ", ".join(needs) + "}")
    return new_code_cell(code, id=SET_UP, metadata=_off_the_site())


def _off_the_site():
    """The site has its own button, and nothing to install."""
    return {"tags": ["remove-cell"]}
