"""Reading chosen columns of CSV, TSV, JSON, Parquet and xlsx files, with the line of each row.

CSV goes through the csv module, as `pandas.read_csv` pads short rows silently and counts no lines.
"""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile, islice
from statistics import median_high
from typing import Any

from sentlab.limits import MAX_TABLE_BYTES

Row = tuple[Any, list[Any]]  # where it is, such as the line it starts on, and its cells
Names = Sequence[str | int]  # the columns to read: names or, with no header, numbers from 1

HEADER_SEARCH = 50  # how many rows of titles and notes may stand above the header
_BREAK = re.compile("\r\n?|\n")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_CONTROL_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # how xlsx spells a carriage return
_NO_HEADER = ". If the file has no header, pass header=False (or --no-header) and column numbers"


class CellError(str):
    """A workbook's cell that holds an error such as #NAME?, and not a text with that spelling."""


def is_blank(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


def _filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if not is_blank(cell)]


def _fold(name: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _matches(header: Sequence[Any], name: str | int) -> list[int]:
    """The columns with exactly this name, or else with this name but for case and spaces."""
    exact = [column for column, cell in enumerate(header) if cell == name]
    return exact or [column for column, cell in enumerate(header) if _fold(cell) == _fold(name)]


def _columns(header: Sequence[Any], names: Names, advice: str = "") -> list[int]:
    if isinstance(names[0], int) and max(map(int, names)) > len(header):
        raise ValueError(f"its rows end at column {len(header)}; name any unusual `delimiter`")
    matches = {name: _matches(header, name) for name in names}
    if missing := " or ".join(repr(name) for name in names if not matches[name]):
        listed = ", ".join(repr(" ".join(str(cell).split())[:500]) for cell in _filled(header)[:50])
        raise ValueError(f"no column is named {missing}; the columns are {listed}{advice}")
    for name, found in matches.items():
        if len(found) > 1:
            raise ValueError(f"{len(found)} columns are named {name!r}; rename all but one")
    return [found[0] for found in matches.values()]


def _first_line(rows: list[Row], names: Names) -> int | None:
    if isinstance(names[0], int):
        return next((line for line, cells in rows if _filled(cells)), None)
    # One name alone, or a number, may be a cell of the data, and then the row above is no title.
    doubtful, above = len(names) == 1 or any(str(name).isdigit() for name in names), 0
    for line, cells in rows:
        filled = len(_filled(cells))
        if not (doubtful and 1 < filled <= above) and all(_matches(cells, name) for name in names):
            return line
        above = filled
    return None


def _first_lines(readings: Mapping[str, list[Row]], names: Names) -> dict[str, int]:
    """Where the table starts in each reading that has it: by each delimiter, or of each sheet."""
    if found := {key: at for key, rows in readings.items() if (at := _first_line(rows, names))}:
        return found
    ranked = []  # the likeliest header has some of the names, and is as wide as most rows
    for rows in readings.values():
        filled = [row for _, cells in rows if (row := _filled(cells))]
        for row in filled:
            named = sum(bool(_matches(row, name)) for name in names)
            if named < len(names):
                named *= not str(names[0]).isdigit()  # a number is found in data too
                ranked.append(((named, min(len(row), median_high(map(len, filled)))), row))
    if ranked:
        (named, _), row = max(ranked, key=lambda pair: pair[0])
        _columns(row, names, "" if named else _NO_HEADER)
    raise ValueError("it is empty")


def _header_and_body(rows: Iterable[Row], names: Names) -> tuple[list[Any], list[Row]]:
    """Leave out empty rows, and the header where joining two files has repeated it."""
    body = list(dropwhile(lambda row: not _filled(row[1]), rows))
    header = [*range(1, len(body[0][1]) + 1)] if isinstance(names[0], int) else body.pop(0)[1]
    if len(header) == 1:  # here an empty cell is an empty text, and the header a possible one
        return header, [row for row in body if row[1]]
    return header, [row for row in body if row[1] != header and not all(map(is_blank, row[1]))]


def _pick(rows: list[Row], columns: list[int]) -> list[Row]:
    return [(line, [cells[column] for column in columns]) for line, cells in rows]


def _parse(lines: list[str], first: int, **dialect: Any) -> Iterator[Row]:
    reader, line = csv.reader(islice(lines, first - 1, None), **dialect), first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise ValueError(
            f"line {line} has a quote that is not closed where its field ends. "
            'Put the whole field in quotes, and write each quote inside it as "".'
        ) from None


def _misfit(header: list[Any], rows: list[Row], delimiter: str) -> str | None:
    """What is wrong with the first row that doesn't fit the header's named columns."""
    named = max(column for column, name in enumerate(header, 1) if not is_blank(name))
    even = len({len(cells) for _, cells in rows}) == 1  # empty fields may end every row alike
    column = len(header) > named and all(_filled(cells[named:]) for _, cells in rows)  # no name
    advice = f"; a text that contains {delimiter!r} needs quotes around it"
    for line, cells in rows:
        if len(cells) < named or (cells[len(header) :] and (not even or _filled(cells[named:]))):
            fields = f"{len(cells)} field{'s' * (len(cells) != 1)}"
            above = "the first row" if header[0] == 1 else "the header"
            return f"line {line} has {fields} where {above} has {len(header)}" + (
                advice if len(cells) > named else ""
            )
        if len(cells) > named and not column and _filled(cells[named:]):
            return f"line {line} runs on into a column with no name{advice}. Or name that column"
    return None


def _refuse_merged_rows(lines: list[str], rows: list[Row], label: int, delimiter: str) -> None:
    """Two stray quotes make valid CSV of all between them, but then each line has a label."""
    labels = {cells[label].strip() for _, cells in rows} - {""}
    suspects = []
    for line, cells in rows:
        if breaks := len(_BREAK.findall(delimiter.join(cells))):
            broken = next(column for column, cell in enumerate(cells) if _BREAK.search(cell))
            at = label if label < broken else label - len(cells)
            parts = [one.split(delimiter) for one in lines[line - 1 : line + breaks] if one.strip()]
            labelled = all(len(one) >= len(cells) and one[at].strip() in labels for one in parts)
            if '"' in cells[broken] or not labelled:
                return  # any sign of deliberate quoting clears the whole file
            suspects.append(f"a quote on line {line} is not closed until line {line + breaks}")
    if suspects:
        raise ValueError(
            f"{suspects[0]}, though each line looks like a row. Close the quote or, if it is one "
            "text, use xlsx or JSON Lines."
        )


def _rows_from(lines: list[str], first: int, delimiter: str, names: Names) -> list[Row]:
    dialect = {"delimiter": delimiter, "skipinitialspace": f"{delimiter} " in lines[first - 1]}
    if delimiter not in ",;":
        # Spreadsheets quote a TSV file's fields, and most other programs don't. If each line is a
        # whole row and some quote can't be a spreadsheet's, then quotes are part of the text.
        header, rows = _header_and_body(
            _parse(lines, first, quoting=csv.QUOTE_NONE, **dialect), names
        )
        quoted = (cell for _, cells in rows for cell in cells if '"' in cell)
        if not _misfit(header, rows, delimiter) and not all(map(_QUOTED.fullmatch, quoted)):
            return _pick(rows, _columns([str(name).strip('"') for name in header], names))
    header, rows = _header_and_body(_parse(lines, first, strict=True, **dialect), names)
    if problem := _misfit(header, rows, delimiter):
        raise ValueError(problem)
    columns = _columns(header, names)
    if len(columns) > 1:
        _refuse_merged_rows(lines, rows, columns[1], delimiter)
    return _pick(rows, columns)


def delimited_rows(content: str, names: Names, delimiters: str) -> list[Row]:
    """The columns of a CSV or TSV file, by whichever of the delimiters separates them."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))
    lines = io.StringIO(content, newline="").readlines()
    readings = {
        one: list(islice(_parse(lines, 1, delimiter=one, skipinitialspace=True), HEADER_SEARCH))
        for one in delimiters
    }
    found, errors = _first_lines(readings, names), []
    if isinstance(names[0], int):  # it splits every row alike; a comma is the likeliest by chance
        widths = {one: {len(row) for _, row in readings[one] if _filled(row)} for one in readings}
        even = [one for one in readings if len(widths[one]) == 1 and widths[one] != {1}]
        return _rows_from(lines, 1, min(even or delimiters[0], key=",".count), names)
    for delimiter, line in found.items():  # several only if there is a single column
        try:
            if line == min(found.values()):
                return _rows_from(lines, line, delimiter, names)
        except ValueError as error:
            errors.append(error)
    raise errors[0]


def json_rows(content: str, names: Names, array: bool) -> Iterator[Row]:
    """The named keys of each object in an array, or on each line."""
    records: Iterable[Any] = io.StringIO(content, newline=None)
    known: dict[tuple[str, ...], list[int]] = {}  # most objects have the same keys
    place = "it is not valid JSON"
    try:
        for number, record in enumerate(json.loads(content) if array else records, 1):
            place = f"{'record' if array else 'line'} {number}"
            if array or record.strip():
                record = record if array else json.loads(record)
                if not isinstance(record, dict):
                    raise ValueError("expected one JSON object a line, or an array of objects")
                keys, values = tuple(record), list(record.values())
                known[keys] = known.get(keys) or _columns(keys or ["{}"], names)
                yield number, [values[column] for column in known[keys]]
    except (json.JSONDecodeError, RecursionError) as error:
        problem = error if array else "expected one JSON object a line, or an array of objects"
        raise ValueError(f"{place}: {problem}") from None
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def parquet_rows(content: bytes, names: Names) -> list[Row]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        header, groups = file.schema_arrow.names, range(file.num_row_groups)
        _check_unpacked(file.metadata.row_group(group).total_byte_size for group in groups)
        chosen = [header[column] for column in _columns(header, names)]
        table = file.read(chosen).to_pydict()
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"it cannot be read as Parquet ({error})") from None
    return list(enumerate(map(list, zip(*(table[name] for name in chosen), strict=True)), 1))


def _check_unpacked(sizes: Iterable[int]) -> None:
    if sum(sizes) > MAX_TABLE_BYTES:
        raise ValueError(f"unzipped, it is past the limit of {MAX_TABLE_BYTES:,} bytes")


def _value(cell: Any, result: Any) -> Any:
    # A script that writes the text "=) nice" leaves a formula that nothing has calculated.
    cell = cell if result.value is None and result.data_type == "n" else result
    if cell.data_type == "s" and cell.value:
        return _CONTROL_ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell.value)
    return CellError(cell.value) if cell.data_type == "e" else cell.value


def _sheets(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    from openpyxl import load_workbook

    file = io.BytesIO(content)
    try:
        _check_unpacked(member.file_size for member in zipfile.ZipFile(file).infolist())
        books = [load_workbook(file, read_only=True, data_only=only) for only in (False, True)]
        for typed, calculated in zip(books[0].worksheets, books[1].worksheets, strict=True):
            typed.reset_dimensions(), calculated.reset_dimensions()  # the stated size may be wrong
            cells = list(typed.rows)
            formulas = any(cell.data_type == "f" for row in cells for cell in row)
            results = calculated.rows if formulas else cells
            rows = [_trim(map(_value, *pair)) for pair in zip(cells, results, strict=True)]
            width = max(map(len, rows), default=0)
            padded = (row + [None] * (width - len(row)) for row in _trim(rows))
            yield typed.title, list(enumerate(padded, 1))
    except Exception as error:  # a damaged workbook fails in a dozen ways
        raise ValueError(f"it cannot be read as an xlsx workbook ({error})") from None


def _trim(items: Iterable[Any]) -> list[Any]:
    """Without the empty cells or rows that formatting leaves at the end."""
    return list(dropwhile(lambda item: item in (None, []), reversed(list(items))))[::-1]


def workbook_rows(content: bytes, names: Names, sheet: str | None) -> list[Row]:
    """The columns of the one sheet that has them."""
    sheets = dict(_sheets(content))
    if sheet is not None and sheet not in sheets:
        raise ValueError(f"no sheet is named {sheet!r}; the sheets are {list(sheets)}")
    readings = {one: rows[:HEADER_SEARCH] for one, rows in sheets.items() if sheet in (None, one)}
    found = _first_lines(readings, names)
    if len(found) > 1:
        raise ValueError(f"the sheets {list(found)} all have these columns; choose with `sheet`")
    [(name, line)] = found.items()
    header, rows = _header_and_body(sheets[name][line - 1 :], names)
    return _pick(rows, _columns(header, names))
