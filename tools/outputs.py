"""Tidying, checking and reading what a notebook's cells put out."""

import base64
import re
import sys
from pathlib import Path

from tools.files import ROOT

MAX_BYTES = 2_000_000
PROGRESS_BAR = re.compile(r"\d+%\|.*\||\[\d\d:\d\d.*(/s|s/\w+).*\]")
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
MACHINE_PATH = re.compile(
    "|".join(
        [
            r"(?<![\w.~/])/(home|Users|root|tmp|var/folders)/",
            r"\b[A-Z]:\\+Users\\",
            "site-packages",
            *(
                rf"(?<![\w.]){re.escape(str(folder))}[/\\]"
                for folder in (ROOT, Path.home(), sys.prefix)
            ),
        ]
    )
)


def tidy(cell):
    """Drop widgets and what progress bars leave behind, and join the pieces of each stream."""
    joined = []
    for output in cell.outputs:
        if any("widget" in kind for kind in output.get("data", {})):
            continue
        if output.get("data") == {"text/plain": ""}:  # a bar that has finished
            continue
        last = joined[-1] if joined else {}
        if output.output_type == "stream" and last.get("name") == output.name:
            last["text"] += output.text
        else:
            joined.append(output)
    for output in joined:
        if output.output_type == "stream":
            text = TERMINAL_CODE.sub("", output.text).replace("\r\n", "\n")
            lines = [line.rpartition("\r")[2] for line in text.split("\n")]
            if output.name == "stderr":
                lines = [line for line in lines if not PROGRESS_BAR.search(line)]
            output.text = "\n".join(lines)
    cell.outputs = [one for one in joined if one.output_type != "stream" or one.text.strip()]


def alt_text(output):
    return output.get("metadata", {}).get("image/png", {}).get("alt", "")


def problems(notebook):
    """What must not be published: errors, this computer's paths, widgets, figures with no alt."""
    found = ["it holds widget state"] if "widgets" in notebook.metadata else []
    size = 0
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            where = f"the cell starting {cell.source.partition(chr(10))[0][:50]!r}"
            data = output.get("data", {})
            texts = [output.get("text", ""), *(v for k, v in data.items() if k.startswith("text/"))]
            size += len(str(output))
            if output.output_type == "error":
                found.append(f"{where} raised {output.ename}")
            if any(kind.startswith("image/") for kind in data) and not alt_text(output):
                found.append(f"{where} has a figure with no alt text; use sl.plots.show")
            lines = "\n".join(texts).splitlines()
            if line := next(filter(MACHINE_PATH.search, lines), None):
                found.append(f"{where} shows a path on this computer: {line[:200]}")
    if size > MAX_BYTES:
        found.append(f"its outputs take {size:,} bytes, past the limit of {MAX_BYTES:,}")
    return found


def dump(notebook, folder, seconds=None):
    """Write each code cell with its output to outputs.txt, and each figure to a PNG beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("figure-[0-9][0-9].png"):
        old.unlink()
    lines, figures = [], 0
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        took = f" {seconds[cell.id]:.1f} s" if seconds and cell.id in seconds else ""
        lines.append(f"\n--- [{cell.execution_count or ' '}]{took}")
        lines += [f">>> {line}" for line in cell.source.splitlines()]
        for output in cell.outputs:
            data = output.get("data", {})
            if "image/png" in data:
                figures += 1
                figure = folder / f"figure-{figures:02}.png"
                figure.write_bytes(base64.b64decode(data["image/png"]))
                lines.append(f"[{figure.name}]")
            text = output.get("text") or data.get("text/plain") or ""
            lines.append(TERMINAL_CODE.sub("", "\n".join(output.get("traceback", [text]))).rstrip())
    (folder / "outputs.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
