"""Opening a user's file, which may be compressed, and saying why its bytes are not text."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

_OPENERS: dict[str, Any] = {
    ".gz": partial(gzip.open, compresslevel=1),  # level 9 is ten times slower, to save a tenth
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_NOT_TEXT = {
    rb"\x1f\x8b": "it is compressed; add .gz to its name",
    rb"BZh\d1AY": "it is compressed; add .bz2 to its name",
    rb"\xfd7zXZ": "it is compressed; add .xz to its name",
    rb"PK\x03\x04": "it is a zip archive, or a document that is stored as one, and not text",
    rb"%PDF-|\xd0\xcf\x11\xe0": "it is a PDF or an old Office file; save it as text",
    rb"(?s).{257}ustar[\0 ]": "it is a tar archive; unpack it",
}


@contextmanager
def open_bytes(path: Path, mode: str = "r", member: str = "") -> Iterator[IO[bytes]]:
    """Open a file in mode "r" or "w", compressed as its ending says. `member` names a new zip's."""
    try:
        if path.suffix.lower() != ".zip":
            with _OPENERS.get(path.suffix.lower(), open)(path, mode + "b") as file:
                yield file
            return
        with zipfile.ZipFile(path, mode, zipfile.ZIP_DEFLATED, compresslevel=1) as archive:  # type: ignore[call-overload]
            names = [name for name in archive.namelist() if not re.search("^__MACOSX/|/$", name)]
            if mode == "r" and len(names) != 1:
                raise ValueError(f"it is a zip archive of {len(names)} files; unpack it")
            if mode == "r" and archive.getinfo(names[0]).flag_bits & 1:
                raise ValueError("it is a zip archive with a password; unpack it")
            with archive.open(member or names[0], mode, force_zip64=True) as file:
                yield file
    except (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        if getattr(error, "errno", None):  # the system's own errors already name the cause
            raise
        raise ValueError(f"it is cut short, damaged or wrongly named ({error})") from None


def inner_suffix(path: Path, opened: IO[bytes] | None = None) -> str:
    """The ending that says what a file holds: ".csv" for "a.csv.gz", or for a zip of "a.csv"."""
    if isinstance(opened, zipfile.ZipExtFile):
        return Path(opened.name).suffix.lower()
    compressed = path.suffix.lower() in (*_OPENERS, ".zip")
    return Path(path.stem if compressed else path.name).suffix.lower()


def require_text(start: bytes) -> None:
    """Refuse a file whose first bytes show that no encoding would make it text."""
    for signature, problem in _NOT_TEXT.items():
        if re.match(signature, start):
            raise ValueError(problem)


def decode(content: bytes, encoding: str, errors: str) -> str:
    """A whole file's text, without any byte-order mark."""
    require_text(content)
    try:
        text = content.decode(encoding, errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise undecodable(f"line {line:,}", encoding, error) from None
    except LookupError as error:
        raise ValueError(str(error)) from None
    refuse_zero_bytes(text[:4], encoding)
    return text.removeprefix("\ufeff")


def refuse_zero_bytes(text: str, encoding: str) -> None:
    """English in UTF-16 is also valid UTF-8, with a zero byte beside each letter."""
    if "\0" in text:
        raise ValueError(
            f"it holds zero bytes, so it is not {encoding} text. If it was saved as UTF-16, name "
            "that with `encoding` (or --encoding)"
        )


def undecodable(
    place: str, encoding: str, error: UnicodeDecodeError, flag: str = "--encoding"
) -> ValueError:
    """Show the damage and both ways on. Only the user can tell which of the two is right."""
    before = error.object[max(error.start - 60, 0) : error.start].rpartition(b"\n")[2]
    after = error.object[error.start : error.start + 30].partition(b"\n")[0]
    shown = (before + after).decode(encoding, "replace").strip()
    return ValueError(
        f"{place} is not valid {encoding}: {shown!r}. If only a character here and there is "
        'damaged, pass errors="replace" (or --errors replace). Otherwise name the encoding that '
        f"the file was saved in, with `encoding` (or {flag}): often cp1252 in western Europe and "
        "the Americas, cp1250 in central Europe, cp1251 for Cyrillic, cp1256 for Arabic, gbk in "
        "China, cp932 in Japan, cp949 in Korea, or utf-16"
    )
