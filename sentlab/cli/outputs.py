"""Checking where a command will write, before it spends minutes on the work."""

import re
import tempfile
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

from sentlab.files import check_replaceable


def check_output(
    output: str | None, *others: str | None, kind: Literal["model", "table"] | None = None
) -> None:
    """Refuse a place that can't be written, or that is one of the command's other files.

    With `kind`, a file that is already there must be a model, or a table of predictions.
    """
    if output is None:
        return
    path = Path(output).expanduser().resolve()
    for other in (Path(name).expanduser().resolve() for name in others if name):
        if other == path or (other.exists() and path.exists() and other.samefile(path)):
            raise ValueError(f"writing {output} would replace a file that this command uses")
    check_replaceable(path)
    if path.exists() and path.stat().st_size:
        advice = "choose another name, or delete it first"
        if kind == "model" and not _is_model(path):
            raise ValueError(f"{output} exists and is not a sentlab model: {advice}")
        if kind == "table" and not _is_predictions(path):
            raise ValueError(f"{output} exists and is not a table of predictions: {advice}")
    tempfile.TemporaryFile(dir=next(folder for folder in path.parents if folder.exists())).close()


def _is_model(path: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy") as file:
            return (file.metadata() or {}).get("format") == "sentlab model"
    except SafetensorError:
        return False


def _is_predictions(path: Path) -> bool:
    """Whether the first row names a column that only `predict` writes."""
    with path.open("rb") as file:
        if path.suffix.lower() != ".xlsx":
            return bool(
                re.search(rb'[,\t]"?(probability_|predicted_value)', file.readline(10_000_000))
            )
        from openpyxl import load_workbook

        try:
            sheets = load_workbook(file, read_only=True).worksheets
        except (BadZipFile, KeyError):
            return False
        header = next(sheets[0].values, ()) if len(sheets) == 1 else ()
        return any(str(name).startswith(("probability_", "predicted_value")) for name in header)
