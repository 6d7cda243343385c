"""Run the code of book/term-project.md on real data, and rewrite the results on that page."""

import contextlib
import os
import re
import tempfile
import time
from pathlib import Path

from tools.files import ROOT, write_text
from tools.markdown import table

PAGE = ROOT / "book/term-project.md"
RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end results -->)", re.S)


def run():
    """Run the page's code in the current folder, and return the names that it sets."""
    blocks = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S)
    names = {"__name__": "__main__"}
    exec("\n".join(blocks), names)
    return names


def results(names):
    """The page's table, from what `run` returned while its files are in the current folder."""
    scores, final = names["study"].table(), names["final"]
    rows = [(one.Index, one.runs, one.accuracy, one.low, one.high) for one in scores.itertuples()]
    ends = final.intervals.accuracy.loc["model"]
    rows.append(("MiniLM, fixed", 1, final.scores.accuracy["model"], *ends))
    cells = [
        (name, runs, f"{accuracy:.1%}", f"{low:.1%} to {high:.1%}")
        for name, runs, accuracy, low, high in rows
    ]
    files = sorted(path for path in Path().iterdir() if path.suffix in (".sentlab", ".onnx"))
    sizes = ", ".join(f"`{path}` {path.stat().st_size / 1e6:.0f} MB" for path in files)
    return f"{table(['Model', 'Runs', 'Test accuracy', '95% interval'], cells)}\n\nFiles: {sizes}."


def main():
    os.environ["MPLBACKEND"], started = "agg", time.monotonic()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        found = results(run())
    took = (
        f"The run took {(time.monotonic() - started) / 60:.0f} minutes on {os.cpu_count()} cores."
    )
    write_text(PAGE, RESULTS.sub(lambda _: f"\n{found}\n{took}\n\n", PAGE.read_text("utf-8")))


if __name__ == "__main__":
    main()
