"""Writing a table of results that is safe to open in a spreadsheet."""

import io
import os
import re
from collections.abc import Callable, Iterable
from numbers import Number
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from sentlab.files import atomic_path

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("csv", "tsv", "jsonl", "xlsx")
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML has no place for these
_LONGEST_CELL = 32_767  # Excel's limit
MOST_XLSX_ROWS = 2**20 - 1  # Excel's limit, less the header


def write_table(
    frame: "pd.DataFrame | Iterable[pd.DataFrame]",
    path: str | os.PathLike[str] | IO[Any],
    format: str | None = None,
) -> None:
    """Write a DataFrame, without its index, to a file (all or nothing) or to a stream.

    The format is csv, tsv, jsonl or xlsx: by default the file's ending, and CSV for a stream. In
    CSV and TSV, text that a spreadsheet would run as a formula gets an apostrophe before it.
    Several frames with the same columns make one table, and each is written as it arrives.
    """
    if format is None:
        format = Path(path).suffix.lower()[1:] if isinstance(path, str | os.PathLike) else "csv"
    if format not in FORMATS:
        raise ValueError(f"cannot write a table as {format!r}; use .{', .'.join(FORMATS)}")
    if isinstance(path, str | os.PathLike):
        with atomic_path(path) as temporary, open(temporary, "wb") as file:
            return write_table(frame, file, format)
    if format == "xlsx" and isinstance(path, io.TextIOBase):
        raise ValueError("xlsx needs a file or a binary stream")
    frames: Any = [frame] if hasattr(frame, "columns") else frame
    # Half an emoji, as in a tweet that was cut short, has no UTF-8 form.
    parts = (
        _map_text(part, lambda text: text.encode(errors="backslashreplace").decode())
        for part in frames
    )
    if format == "xlsx":
        path.write(_workbook(parts))
        return
    for number, part in enumerate(parts):
        text = _text(part, format, header=number == 0)
        path.write(text if isinstance(path, io.TextIOBase) else text.encode())
        path.flush()


def _map_text(frame: "pd.DataFrame", change: Callable[[str], str]) -> "pd.DataFrame":
    """Apply `change` to every column name and cell that will be written as text."""

    def cell(value: Any) -> Any:
        if isinstance(value, Number):
            return value
        changed = change(str(value))
        return value if changed == str(value) else changed

    result = frame.set_axis(range(frame.shape[1]), axis="columns")  # names may repeat
    for column in result.select_dtypes(exclude="number"):
        result[column] = result[column].astype(object).map(cell)
    return result.set_axis([cell(name) for name in frame.columns], axis="columns")


def _defuse(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _text(frame: "pd.DataFrame", format: str, header: bool) -> str:
    if format == "jsonl":
        lines = frame.to_json(orient="records", lines=True, force_ascii=False, double_precision=15)
        return lines if len(frame) else ""
    # With "\r\n" as the ending, every version of Python quotes a field that holds either
    # character. The endings outside quotes are then made plain, as a pipe expects.
    separator = "\t" if format == "tsv" else ","
    written = _map_text(frame, _defuse).to_csv(
        sep=separator, header=header, index=False, lineterminator="\r\n"
    )
    pieces = written.split('"')
    pieces[::2] = [outside.replace("\r\n", "\n") for outside in pieces[::2]]
    return '"'.join(pieces)


def _for_workbook(text: str) -> str:
    text = _CONTROL.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > _LONGEST_CELL:
        raise ValueError(f"an xlsx cell holds {_LONGEST_CELL:,} characters at most; use .csv")
    return text


def _workbook(parts: "Iterable[pd.DataFrame]") -> bytes:
    import pandas as pd

    escaped = pd.concat(_map_text(part, _for_workbook) for part in parts)
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        escaped.to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type in ("f", "e"):  # taken for a formula, or for an error like #N/A
                    cell.data_type, cell.quotePrefix = "s", True
    return content.getvalue()
