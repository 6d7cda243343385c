"""The Colab cells, and the command that points them at a fork. `make test-colab` installs."""

import importlib.machinery
import importlib.util
import os
import subprocess
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tools import address, chapters, colab, colab_trial, repository
from tools.repository import Repository

FORK = Repository("https://github.com/a-school/nlp.book", "autumn/2027")
FROM_FORK = "sentlab @ git+https://github.com/a-school/nlp.book@autumn/2027"


@pytest.fixture
def set_up(monkeypatch):
    """Runs a set-up cell as if some modules were missing, and gives what it asked of pip."""
    find_spec, installs = importlib.util.find_spec, []

    def run(chapter, home, missing, status=0):
        def pip(command, **_):
            if "--dry-run" in command:
                Path(command[-2]).write_text('{"install": [{"metadata": {}}]}')
            else:
                installs.append(command[command.index("--no-deps") + 1 :])
            return subprocess.CompletedProcess(command, status, "", "no such branch")

        monkeypatch.setattr(subprocess, "run", pip)
        monkeypatch.setattr(
            importlib.util,
            "find_spec",
            lambda name, *more: missing[name] if name in missing else find_spec(name, *more),
        )
        exec(colab.set_up(chapter, home).source, {})
        return installs

    importlib.import_module("sentlab.devices")
    run.installs = installs
    return run


@pytest.mark.parametrize("home", [FORK, None])
def test_where_sentlab_is_there_it_only_prints_the_device(set_up, home, capsys):
    assert set_up("01_one_hot", home, {}) == []
    assert capsys.readouterr().out in ("Device: cpu\n", "Device: cuda\n")


@pytest.mark.parametrize(
    ("chapter", "missing", "packages"),
    [
        ("01_one_hot", {"sentlab": None, "transformers": None}, [FROM_FORK]),
        ("15_transformers", {"sentlab": None, "transformers": None}, [FROM_FORK, "transformers"]),
        ("15_transformers", {"transformers": None}, ["transformers"]),
        # A clone called sentlab in the working folder can be imported, and is empty.
        ("01_one_hot", {"sentlab": importlib.machinery.ModuleSpec("sentlab", None)}, [FROM_FORK]),
    ],
)
def test_it_installs_what_is_missing(set_up, chapter, missing, packages):
    [installed] = set_up(chapter, FORK, missing)
    assert list(map(Requirement, installed)) == list(map(Requirement, packages))


def wheel(folder, name, version, *needs, files=()):
    path, info = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            f"{info}/METADATA", "\n".join(lines + [f"Requires-Dist: {one}" for one in needs])
        )
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/RECORD", "")
        for file in files:
            archive.writestr(file, "def choose_device(): return 'cpu'")
    return path


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_real_pip_adds_what_is_missing_though_installed_packages_disagree(tmp_path):
    """The packages are empty stand-ins, in an environment of their own."""
    venv.create(tmp_path / "environment", symlinks=True)
    python = tmp_path / "environment/bin/python"
    (tmp_path / "lent").mkdir()
    for name in "pip", "packaging":
        (tmp_path / "lent" / name).symlink_to(Path(importlib.util.find_spec(name).origin).parent)
    environment = {"PYTHONPATH": str(tmp_path / "lent"), "PIP_CONFIG_FILE": os.devnull}
    environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    environment["FORCE_COLOR"] = "1"  # as a kernel sets it, which colours what pip prints

    def run(*arguments):
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        return subprocess.run([python, *arguments], **options)

    def set_up(version, *needs):
        files = ["sentlab/__init__.py", "sentlab/devices.py"]
        path = wheel(tmp_path, "sentlab", version, *needs, files=files)
        done = run(
            "-c", colab.CODE.replace("NEEDS", repr({"sentlab": f"sentlab @ {path.as_uri()}"}))
        )
        return done, set(run("-m", "pip", "list", "--format=freeze").stdout.split())

    there = wheel(tmp_path, "torch", "2.11", "cublas==1"), wheel(tmp_path, "cublas", "2")
    assert run("-m", "pip", "install", "--no-deps", *there).returncode == 0
    wheel(tmp_path, "cublas", "1"), wheel(tmp_path, "torch", "3"), wheel(tmp_path, "wrapt", "1")
    wheel(tmp_path, "gensim", "4.4", "wrapt", "absent; python_version < '3'")

    done, installed = set_up("2", "torch>=3")
    assert "sentlab needs torch>=3, but 2.11 is installed" in done.stderr
    assert installed == {"torch==2.11", "cublas==2"}
    done, installed = set_up("1", "torch>=2.9", "gensim>=4.4", "absent; extra == 'book'")
    assert done.stdout.endswith("Device: cpu\n"), done.stderr
    assert installed == {"torch==2.11", "cublas==2", "sentlab==1", "gensim==4.4", "wrapt==1"}


def test_with_no_address_it_says_so_and_installs_nothing(set_up):
    with pytest.raises(RuntimeError, match="address of this book's repository is not set"):
        set_up("15_transformers", None, {"sentlab": None, "transformers": None})
    assert set_up.installs == []
    assert "http" not in colab.button("01_one_hot", None).source


def test_a_failed_install_stops_the_notebook_with_pips_reason(set_up):
    with pytest.raises(RuntimeError, match="no such branch"):
        set_up("01_one_hot", FORK, {"sentlab": None}, status=1)


def test_one_command_points_the_notebooks_at_a_fork_and_keeps_their_outputs(chapter, folder):
    address.main(["none"], folder)
    before, cells = chapter.notebook.read_bytes(), chapters.code_cells(chapter.stored())
    address.main([FORK.url, "--branch", FORK.branch], folder)
    button, _, set_up, *_ = chapter.stored().cells
    assert button.source.endswith(
        "(https://colab.research.google.com/github/a-school/nlp.book"
        "/blob/autumn/2027/notebooks/05_example.ipynb)"
    )
    assert FROM_FORK in set_up.source
    assert repository.read() == FORK
    assert chapters.code_cells(chapter.stored()) == cells
    assert chapter.problems() == []
    address.main(["none"], folder)
    assert chapter.notebook.read_bytes() == before


def test_links_follow_the_address_so_that_they_work_on_colab(chapter, folder, source):
    prose = "See [one](../book/setup.md#on-colab) and [two](01_one_hot.ipynb)."
    chapter.source.write_text(f"{source}\n# %% [markdown]\n# {prose}\n")
    chapter.store(chapter.refreshed())
    address.main(["https://github.com/an/earlier"], folder)
    address.main([FORK.url, "--branch", FORK.branch], folder)
    where = "a-school/nlp.book/blob/autumn/2027"
    assert chapter.stored().cells[-1].source == (
        f"See [one](https://github.com/{where}/book/setup.md#on-colab) and "
        f"[two](https://colab.research.google.com/github/{where}/notebooks/01_one_hot.ipynb)."
    )
    assert chapter.problems() == []
    address.main(["none"], folder)
    assert chapter.stored().cells[-1].source == prose


def test_an_address_changed_without_the_notebooks_is_not_fit_to_publish(chapter):
    repository.write(FORK)
    assert chapter.problems() == ["the notebook differs from its source"]


@pytest.mark.parametrize(
    "url",
    [
        *(FORK.url + end for end in ("/", ".git", "/tree/main", "?tab=readme-ov-file#contents")),
        "git@github.com:a-school/nlp.book.git",
        "ssh://git@github.com/a-school/nlp.book.git",
        "https://www.github.com/a-school/nlp.book",
        "github.com/a-school/nlp.book",
    ],
)
def test_the_address_may_be_as_github_offers_it(url):
    assert Repository.parse(url) == Repository(FORK.url, "main")


def test_a_branchs_page_names_the_branch():
    assert Repository.parse(f"{FORK.url}/tree/v1.0/") == Repository(FORK.url, "v1.0")


def test_a_damaged_notebook_is_named_and_the_address_stays(chapter, folder, capsys):
    chapter.notebook.write_text("<<<<<<< HEAD\n" + chapter.notebook.read_text())
    before = repository.FILE.read_bytes()
    with pytest.raises(SystemExit, match="2"):
        address.main([FORK.url], folder)
    assert "05_example.ipynb is damaged" in capsys.readouterr().err
    assert repository.FILE.read_bytes() == before


@pytest.mark.parametrize(
    "arguments",
    [
        [""],
        ["sentlab"],
        ["http://github.com/a/b"],
        ["https://github.com.example.org/a/b"],
        ["https://name:token@github.com/a/b"],
        ["https://github.com/a"],
        ["https://github.com/a/.."],
        ["https://github.com/OWNER/NAME"],
        ["https://github.com/a/b/tree/main/notebooks"],
        ["https://github.com/a/b/tree/main", "--branch", "autumn"],
        ['https://github.com/a/b"+print(1)+"'],
        [FORK.url, "--branch", "main#egg=other"],
        [FORK.url, "--branch", "../../other"],
        [FORK.url, "--branch", ""],
    ],
)
def test_a_bad_address_is_refused_and_changes_nothing(chapter, folder, arguments):
    before = chapter.notebook.read_bytes(), repository.FILE.read_bytes()
    with pytest.raises(SystemExit, match="2"):
        address.main(arguments, folder)
    assert (chapter.notebook.read_bytes(), repository.FILE.read_bytes()) == before


def test_the_trial_notices_a_changed_version_and_a_missing_install():
    assert colab_trial.faults({"numpy": "2.1"}, {"numpy": "2.1", "sentlab": "1"}) == []
    assert colab_trial.faults({"numpy": "2.1"}, {"numpy": "2.4"}) == [
        "numpy changed from 2.1 to 2.4",
        "no set-up cell installed sentlab",
    ]


def test_the_trial_leaves_another_environment_alone(tmp_path):
    (tmp_path / "pyvenv.cfg").touch()
    with pytest.raises(SystemExit, match="holds something else"):
        colab_trial.prepare(tmp_path, "python")
