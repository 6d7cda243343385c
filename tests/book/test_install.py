"""The package works away from the checkout."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools import repository
from tools.files import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
TRAIN = """
import sys
import sentlab as sl

assert sl.__file__.startswith(sys.prefix), sl.__file__
toy = sl.data.load("toy")
classifier = sl.Classifier("tree-lstm", epochs=3).fit(toy.train)
assert classifier.score(toy.dev) > 0.5
assert sl.parsing.parse(["the parser's weights came too"])[0].words[0] == "the"
"""


def test_every_requirement_is_pinned_within_its_bounds():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if line and not line.startswith("#"))
    extras = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
    for requirement in map(Requirement, PROJECT["dependencies"] + extras):
        assert pins[requirement.name] in requirement.specifier, requirement


def test_everything_the_package_imports_is_declared():
    imported = set()
    for path in ROOT.glob("sentlab/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    imported -= {*sys.stdlib_module_names, "sentlab", "IPython"}  # any notebook has IPython
    declared = {Requirement(line).name for line in PROJECT["dependencies"]}
    declared |= {"distributed", "onnx", "onnxruntime", "tokenizers", "transformers"}  # extras
    providers = packages_distributions()
    assert [n for n in imported if declared.isdisjoint(map(canonicalize_name, providers[n]))] == []


def test_a_shallow_clone_is_not_offered_to_pip(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True)

    git("init", "whole")
    for message in ("first", "second"):
        git("-C", "whole", "commit", "--allow-empty", "--no-gpg-sign", "-m", message)
    whole = repository.checkout(tmp_path / "whole")
    assert whole.branch == git("-C", "whole", "log", "-1", "--format=%H").strip()
    git("clone", "--depth=1", whole.url, "shallow")
    with pytest.raises(ValueError, match="--unshallow"):
        repository.checkout(tmp_path / "shallow")


@pytest.mark.install
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_trains_a_model_and_runs_a_notebook(origin, tmp_path):
    empty, home = tmp_path / "empty", tmp_path / "environment"
    empty.mkdir()
    environment = {**os.environ, "SENTLAB_PROFILE": "offline", "PYTHONPATH": ""}

    def run(*command):
        subprocess.run(command, cwd=empty, env=environment, check=True)

    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+{repository.checkout().url}"

    # The new environment borrows our dependencies. A folder named in a .pth file has its own
    # .pth files ignored, so the checkout's editable install stays out of sight.
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, package)

    run(python, "-c", TRAIN)
    run(shutil.which("sentlab", path=paths["scripts"]), "--help")
    notebook = shutil.copy(ROOT / "notebooks/08_tree_lstm.ipynb", empty)
    run(python, "-m", "pytest", "--nbval-lax", "--nbval-current-env", notebook)
