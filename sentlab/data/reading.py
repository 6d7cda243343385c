"""Reading users' own texts and labels, from a file in any of the formats or from a folder."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sentlab.data import columns
from sentlab.data.columns import CellError, Names, Row, is_blank
from sentlab.data.labels import (
    ONE_LABEL,
    merge_spellings,
    refuse_accidents,
    refuse_swapped,
    spellings,
)
from sentlab.data.split import Split
from sentlab.limits import MAX_TABLE_BYTES
from sentlab.opening import decode, inner_suffix, open_bytes
from sentlab.trees import Tree
from sentlab.trees.brackets import numbered_trees

File = str | os.PathLike[str] | IO[bytes]

FORMATS = ("csv", "json", "xlsx", "parquet", "fasttext", "trees", "lines")
ENDINGS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
    ".parquet": "parquet",
}
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_UNSUPPORTED = (".xls", ".ods", ".numbers", ".docx", ".pdf", ".conllu", ".tgz", ".pkl")
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S*)")
_TREE_START = re.compile(r"\s*\(\s*+([^\s()]*\s*\([^\s()]+\s|-?\d+ [^\s()]+\)\s*(\n|$))")
_SYSTEM_FILES = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini")


@dataclass
class Rows:
    """What a file holds. Each row's cells are a text or a tree, and then any label."""

    rows: list[Row]
    unit: str = "line"  # what a row's place is: a line, a row, a record or a file
    typed: bool = False  # whether the format says which labels are strings
    from_r: bool = False  # whether its strings are quoted as R does, and "NA" is not among them

    def place(self, row: int) -> str:
        return f"{self.unit} {self.rows[row][0]}"

    def sentences(self) -> list[Any]:
        return [_sentence(cells[0]) for _, cells in self.rows]


def read_table(
    path: File,
    text: str | int = "text",
    label: str | int = "label",
    *,
    header: bool = True,
    delimiter: str | None = None,
    sheet: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    skip_labels: Iterable[Any] = (),
    keep_labels: Iterable[Any] = (),
) -> Split:
    """The texts and labels in a table, a fastText file, a file of trees or a folder of classes.

    Every row comes back, or a ValueError names the line at fault. Labels that differ only in case
    or spacing are one class. A column of plain numbers gives numbers, and any other gives strings,
    so that "007" is not "7".

    Args:
        path: A file, which may be compressed, a binary stream, or a folder of class folders.
        text: The name of the column of texts. With `header=False`, its number, counting from 1.
        label: The same for the labels.
        header: Whether a CSV, TSV or xlsx file has a row of column names.
        delimiter: The character between fields, if it is not a comma, semicolon, tab or bar.
        sheet: Which sheet of a workbook, if several have the columns.
        format: "csv" (with any delimiter), "json", "xlsx", "parquet", "fasttext" or "trees". By
            default the file's ending tells it, or else its first lines.
        encoding: The one that the file was saved in.
        errors: As in `bytes.decode`: "replace" reads past damaged characters.
        skip_labels: Leave out the rows with these labels. "" stands for an empty label.
        keep_labels: Real classes that would be refused as a missing value or a header.
    """
    if str(text).strip() == str(label).strip():
        raise ValueError(f"text and label both name the column {text!r}")
    found = read_rows(path, [text, label], header, delimiter, sheet, format, encoding, errors)
    with _naming(path):
        if lists := [row for row, (_, cells) in enumerate(found.rows) if type(cells[1]) is list]:
            raise ValueError(f"{found.place(lists[0])} has a list of labels, {ONE_LABEL}")
        labels = [_label(cells[1]) for _, cells in found.rows]
        skip = spellings(skip_labels)
        skipped = {one for one in set(map(str, labels)) if spellings(one) <= skip}
        kept = [row for row, one in enumerate(labels) if str(one) not in skipped]
        if not kept:
            raise ValueError("it has no rows of data" + ", but for those skipped" * bool(labels))
        found.rows, labels = [found.rows[row] for row in kept], [labels[row] for row in kept]
        _check_texts(found)
        sentences = found.sentences()
        texts = list(map(_text, sentences))
        refuse_swapped(texts, labels)
        refuse_accidents(labels, found.place, spellings(keep_labels), found.from_r)
    trees = sentences if isinstance(sentences[0], Tree) else None
    return Split(texts, merge_spellings(labels, found.typed), trees)


def read_texts(
    path: File,
    text: str | int | None = None,
    *,
    header: bool = True,
    delimiter: str | None = None,
    sheet: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> list[str]:
    """The texts of whatever `read_table` reads, or the lines of any other file or binary stream.

    Empty texts and blank lines are kept, so that results line up with the input. A table's column
    is "text" unless you name another. `format="lines"` takes each line as it is, whatever it holds.
    """
    found = read_unlabelled(path, text, header, delimiter, sheet, format, encoding, errors)
    return list(map(_text, found.sentences()))


def read_unlabelled(path: File, text: str | int | None, *options: Any, **named: Any) -> Rows:
    """`read_texts`, with each text's place, and with trees left as trees."""
    found = read_rows(path, [] if text is None else [text], *options, **named)
    with _naming(path):
        _check_texts(found)
    return found


def read_rows(
    file: File,
    names: Names,
    header: bool,
    delimiter: str | None,
    sheet: str | None,
    format: str | None,
    encoding: str,
    errors: str,
) -> Rows:
    """The rows as they are written. `names` are the columns of texts and labels, or fewer."""
    if format not in (None, *FORMATS):
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if delimiter is not None and len(delimiter) != 1:
        raise ValueError(f"the delimiter must be one character, not {delimiter!r}")
    with _naming(file):
        if isinstance(file, str | os.PathLike) and Path(file).expanduser().is_dir():
            rows = _folder_rows(Path(file).expanduser(), len(names) == 2, encoding, errors)
            return Rows(list(rows), "file")
        content, suffix = _read_bytes(file)
        format = format or _binary_format(content) or ENDINGS.get(suffix)
        if format == "xlsx":
            return Rows(columns.workbook_rows(content, _names(names, header), sheet), "row")
        if format == "parquet":
            return Rows(columns.parquet_rows(content, _names(names, True)), "row", typed=True)
        text = decode(content, encoding, errors)
        del content
        chosen = format or ("csv" if delimiter or not header else _text_format(text, names))
        usual = "\t,;|" if suffix in (".tsv", ".tab", ".txt") else ",;\t|"
        try:
            return _text_rows(text, chosen, names, header, delimiter or usual)
        except ValueError as error:
            lines = '. If each line is just a text, pass format="lines" (or --format lines)'
            raise ValueError(f"{error}{'' if format or names else lines}") from None


def _text_rows(text: str, format: str, names: Names, header: bool, delimiters: str) -> Rows:
    if format == "csv":
        from_r = bool(re.match(r'"[^"\n]*"[,;\t]"', text)) and '"NA"' not in text
        return Rows(columns.delimited_rows(text, _names(names, header), delimiters), from_r=from_r)
    if format == "json":
        array = bool(re.match(r"\s*\[", text))
        records = columns.json_rows(text, _names(names, True), array)
        return Rows(list(records), "record" if array else "line", typed=True)
    if format == "trees":
        return Rows([(line, [tree, tree.label]) for line, tree in numbered_trees(text)])
    # str.splitlines would also split at form feeds, and StringIO takes four bytes a character.
    ended = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = enumerate(ended.removesuffix("\n").split("\n") if text else [], 1)
    if format == "fasttext":
        return Rows(list(_fasttext_rows(lines, labelled=len(names) == 2)))
    return Rows([(number, [line, None]) for number, line in lines])


def visible_files(folder: Path) -> list[Path]:
    """Every file under a folder, in order, but for hidden ones and the system's own."""
    return [
        file
        for file in sorted(folder.rglob("*"), key=Path.as_posix)
        if file.is_file() and not any(map(_SYSTEM_FILES.fullmatch, file.relative_to(folder).parts))
    ]


@contextmanager
def _naming(file: File) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except ValueError as error:
        name = file if isinstance(file, str | os.PathLike) else "the input"
        raise ValueError(f"{name}: {error}") from None


def _read_bytes(file: File) -> tuple[bytes, str]:
    """A file's content, unpacked, and the ending that goes with it."""
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        if (suffix := inner_suffix(path)) in _UNSUPPORTED:
            raise ValueError(f"{suffix} is not read; save it as CSV, TSV, JSON Lines or xlsx")
        _check_size(path.stat().st_size)
        with open_bytes(path) as stream:
            return _read_bytes(stream)[0], inner_suffix(path, stream)
    content = io.BytesIO()
    while chunk := file.read(2**20):
        if isinstance(chunk, str):
            raise TypeError("expected a path or a binary stream, such as sys.stdin.buffer")
        content.write(chunk)
        _check_size(content.tell())
    return content.getvalue(), ""


def _check_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise ValueError(f"it is past the limit of {MAX_TABLE_BYTES:,} bytes")


def _binary_format(content: bytes) -> str | None:
    if content.startswith(b"PK\x03\x04") and b"xl/" in content:
        return "xlsx"
    return "parquet" if content.startswith(b"PAR1") and content.endswith(b"PAR1") else None


def _text_format(text: str, names: Names) -> str:
    """The format of a file whose ending doesn't tell it, such as .txt."""
    lines = list(islice(filter(str.strip, text[:100_000].splitlines()), columns.HEADER_SEARCH))
    if JSON_START.match(text):
        return "json"
    if lines and _FASTTEXT_LABEL.search(lines[0]):
        return "fasttext"
    if _TREE_START.match(text):
        return "trees"
    fields = [{one.strip('" ') for one in re.split("[\t,;|]", line.lower())} for line in lines]
    is_table = (
        (len(lines) > 1 and all("\t" in line.strip() for line in lines))
        or any({"text", "label"} <= row for row in fields)
        or any("text" in row and len(row) > 1 for row in fields[:1] if ", " not in lines[0])
    )
    return "csv" if names or is_table else "lines"


def _names(names: Names, header: bool) -> Names:
    if header:
        return [str(name) for name in names] or ["text"]
    if not names or not all(str(name).isdecimal() and int(name) for name in names):
        raise ValueError(
            "with no header, give each column by its number, counting from 1, such as "
            "text=2, label=1 (or --text 2 --label 1)"
        )
    return [int(name) for name in names]


def _fasttext_rows(lines: Iterable[tuple[int, str]], labelled: bool) -> Iterator[Row]:
    """Lines such as `__label__good warm bread`."""
    for number, line in lines:
        labels = _FASTTEXT_LABEL.findall(line)
        if labelled and len(set(labels)) > 1:
            raise ValueError(f"line {number} has {len(labels)} labels, {ONE_LABEL}")
        if line.strip() or not labelled:
            yield number, [_FASTTEXT_LABEL.sub("", line).strip(), labels[0] if labels else None]


def _folder_rows(folder: Path, labelled: bool, encoding: str, errors: str) -> Iterator[Row]:
    """A text for each file, labelled by its folder. Files beside such folders are only notes."""
    files: Sequence[Path] = [file.relative_to(folder) for file in visible_files(folder)]
    if labelled or any(len(file.parts) > 1 for file in files):
        files = [file for file in files if len(file.parts) > 1]
    layout = "a folder must hold a folder for each class, with a file for each text"
    if odd := [file for file in files if len(file.parts) > 2 or inner_suffix(file) in ENDINGS]:
        raise ValueError(f"{layout}, but it has {odd[0].as_posix()}; name a folder or a file in it")
    if not files:
        raise ValueError(f"it has no texts: {layout}")
    size = 0
    for file in files:
        with _naming(file.as_posix()):
            content = _read_bytes(folder / file)[0]
            text = io.StringIO(decode(content, encoding, errors), newline=None).read()
        _check_size(size := size + len(content))
        yield file.as_posix(), [text.rstrip("\n"), file.parts[0]]


def _check_texts(found: Rows) -> None:
    for row, (_, cells) in enumerate(found.rows):
        if isinstance(cells[0], CellError):
            raise ValueError(f"{found.place(row)}: the text is the spreadsheet error {cells[0]}")
        if any(isinstance(cell, list | dict | bytes) for cell in cells):
            raise ValueError(
                f"{found.place(row)}: expected a string or a number, not a list, an object or bytes"
            )


def _sentence(cell: Any) -> str | Tree:
    return cell if isinstance(cell, str | Tree) else "" if is_blank(cell) else str(cell)


def _text(sentence: str | Tree) -> str:
    return sentence.text if isinstance(sentence, Tree) else sentence


def _label(cell: Any) -> Any:
    return "" if is_blank(cell) else cell if isinstance(cell, int | float) else str(cell).strip()
