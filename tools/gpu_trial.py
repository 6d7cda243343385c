"""Try the book on a GPU, and print a report to paste.

It runs the CUDA tests, each chapter with its solutions in the offline profile, and the training
benchmark. It downloads nothing, and needs neither Jupyter nor an installed sentlab.
"""

import argparse
import importlib.metadata
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import joblib
import torch

from tools.files import ROOT

MOST_WORKERS = 8  # each holds its own CUDA context, of about half a gigabyte
LAST_LINES = 20
# Runs a chapter's source as a script. Without IPython, figures are drawn and then discarded.
RUN_CHAPTER = """\
import importlib.util, runpy, sys, types

if not importlib.util.find_spec("IPython"):
    sys.modules["IPython.display"] = types.SimpleNamespace(display=lambda *_, **__: None)
runpy.run_path(sys.argv.pop(), run_name="__main__")
"""


@dataclass(frozen=True)
class Result:
    name: str
    status: str  # passed, skipped or FAILED
    seconds: float
    note: str
    output: str

    def __str__(self):
        return f"{self.name:24}{self.status:8}{self.seconds:5.0f} s  {self.note}".rstrip()


def versions():
    """The version of each package that a part may need, or None where it is missing."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = [*project["dependencies"], "transformers", "onnx", "onnxruntime"]
    found = {}
    for need in [*needs, "pytest", "hypothesis"]:
        name = re.match(r"[\w-]+", need)[0]
        try:
            found[name] = importlib.metadata.version(name)
        except importlib.metadata.PackageNotFoundError:
            found[name] = None
    return found


def parts(device, root=ROOT):
    """Each part's name, and its arguments to Python."""
    tests = [path for path in root.glob("tests/**/test_*.py") if uses_cuda(path)]
    pytest = ["-m", "pytest", "-m", "cuda", "-q", "--tb=short", "-p", "no:cacheprovider"]
    chapters = sorted(root.glob("notebooks/src/[0-9][0-9]_*.py"))
    return {
        "tests": [*pytest, *sorted(tests)],
        **{path.stem: ["-c", RUN_CHAPTER, path] for path in chapters},
        "benchmark": ["-m", "benchmarks.training", "--stand-in", "--device", device],
    }


def uses_cuda(path):
    return re.search(rb"pytest\.mark\.cuda\b", path.read_bytes())


def run(name, arguments, settings, missing, limit):
    """Run one part in an empty folder, with these environment variables, for `limit` seconds."""
    paths = [ROOT, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    started = time.monotonic()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        environment = os.environ | settings
        environment |= {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, paths)),
            "PYTHONUNBUFFERED": "1",  # or printed lines would come after a traceback
            "PYTHONIOENCODING": "utf-8",
            "SENTLAB_DATA": str(Path(folder, "no-data")),
            "SENTLAB_PROFILE": "offline",
            "SENTLAB_STRICT": "1",
            "HF_HUB_OFFLINE": "1",
            "MPLBACKEND": "agg",
            "TQDM_DISABLE": "1",
        }
        try:
            done = subprocess.run(
                [sys.executable, *arguments],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=limit,
            )
            code, output = done.returncode, done.stdout.decode(errors="replace")
        except subprocess.TimeoutExpired as error:
            code, output = None, (error.stdout or b"").decode(errors="replace")
    status, note = outcome(name, code, output, missing)
    return Result(name, status, time.monotonic() - started, note, output)


def outcome(name, code, output, missing):
    """A part's status and a note on it. Its exit `code` is None if it ran out of time."""
    if code is None:
        return "FAILED", "ran out of time"
    last = output.strip().rpartition("\n")[2]
    if code and re.search(r"ImportError|ModuleNotFoundError|No module named", last):
        for package in missing:
            if re.search(rf"\b{package}\b", last):
                return "skipped", f"needs {package}"
    if name == "tests":  # pytest's last line has the counts
        return "FAILED" if code else "passed" if "passed" in last else "skipped", last
    return ("FAILED", f"exit code {code}") if code else ("passed", "")


def details(result):
    """The benchmark's table, or the last lines of a failure."""
    lines = result.output.strip().splitlines()
    if result.status == "FAILED":
        lines = lines[-LAST_LINES * (4 if result.name == "tests" else 1) :]
    elif (result.name, result.status) != ("benchmark", "passed"):
        return ""
    return "\n".join([f"\n--- {result.name}", *(line[:200] for line in lines), ""])


def describe(device, found):
    card = "no GPU is used"
    if device == "cuda":
        facts = torch.cuda.get_device_properties(0)
        card = f"{facts.name}, {facts.total_memory / 2**30:.0f} GiB, CUDA {torch.version.cuda}"
    installed = ", ".join(f"{name} {version}" for name, version in found.items() if version)
    return (
        f"Card: {card}\nHost: {platform.system()} {platform.machine()}, {joblib.cpu_count()} cores"
        f"\nPython {platform.python_version()}, {installed}"
    )


def main(arguments=None, root=ROOT):
    parser = argparse.ArgumentParser(prog="python -m tools.gpu_trial", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help="such as tests 05 08 benchmark (default: all)")
    add("--device", choices=["cuda", "cpu"], default="cuda", help="cpu tries this tool itself")
    add("--limit", type=float, default=240, help="seconds for each part (default: 240)")
    options = parser.parse_intermixed_args(arguments)
    every, starts = parts(options.device, root), tuple(part.zfill(2) for part in options.parts)
    for start in starts:
        if not any(name.startswith(start) for name in every):
            parser.error(f"no part starts with {start!r}; there are: {', '.join(every)}")
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA GPU, so nothing was run. On Colab, choose a GPU runtime.")

    started, found = time.monotonic(), versions()
    missing = [name for name in found if not found[name]]
    print(describe(options.device, found), f"\nMissing: {', '.join(missing) or 'nothing'}\n")
    settings = {"CUDA_VISIBLE_DEVICES": "-1"} if options.device == "cpu" else {}

    def try_part(name):
        threads = {} if name == "benchmark" else {"OMP_NUM_THREADS": "1"}
        result = run(name, every[name], settings | threads, missing, options.limit)
        print(f"{result}\n", end="", flush=True)
        return result

    chosen = [name for name in every if name.startswith(starts or "")]
    with ThreadPoolExecutor(min(joblib.cpu_count(), MOST_WORKERS)) as pool:
        results = list(pool.map(try_part, [name for name in chosen if name != "benchmark"]))
    if "benchmark" in chosen:  # alone, so that nothing else slows it
        results.append(try_part("benchmark"))
    statuses = [result.status for result in results]
    counts = [f"{statuses.count(one)} {one.lower()}" for one in ("passed", "skipped", "FAILED")]
    print("".join(map(details, results)))
    print(f"{', '.join(counts)} in {time.monotonic() - started:.0f} s")
    return int("FAILED" in statuses)


if __name__ == "__main__":
    sys.exit(main())
