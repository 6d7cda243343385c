"""Reading word2vec and GloVe files a block at a time, so that none need fit in memory."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

import numpy as np

from sentlab.limits import MAX_DIMENSIONS, MAX_WORD_BYTES
from sentlab.opening import inner_suffix, open_bytes, require_text, undecodable
from sentlab.progress import progress_bar
from sentlab.vectors.formats import LOOSE_DECIMAL, check_format

Block = tuple[list[str], np.ndarray]  # some consecutive words, and their vectors
_Rows = tuple[list[bytes], np.ndarray]
_Line = tuple[int, bytes]  # its number in the file, and its text

_BLOCK_BYTES = 2**22
_LINE_BYTES = MAX_WORD_BYTES + 32 * MAX_DIMENSIONS
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_OTHER_FILES = {
    # The older fastText models have no signature, and start with small 32-bit settings.
    rb"(?s)\xba\x16\x4f\x2f|(..\0\0){4}": "it is a fastText model; load its .vec file instead",
    rb"\x80": "it is a pickle, which can run code; in gensim, export it with save_word2vec_format",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text; save it as UTF-8",
}


def read_blocks(
    path: Path,
    format: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    progress: bool = True,
) -> Iterator[Block]:
    """A file's rows in order. A repeated word keeps its first vector, as it does in gensim."""
    check_format(format)
    seen: set[str] = set()
    try:
        with open_bytes(path) as file:
            buffered = io.BufferedReader(cast(io.RawIOBase, file), 2**20)  # to look ahead in
            count, blocks = _start(buffered, format, inner_suffix(path, file) == ".bin")
            read = 0
            with progress_bar(
                description=f"Reading {path.name}", show=progress, total=count, unit=" words"
            ) as bar:
                for spellings, matrix in blocks:
                    words = _words(spellings, matrix, read, encoding, errors)
                    read += len(words)
                    if count is not None and read > count:
                        raise ValueError(f"it has more rows than the {count:,} in its header")
                    new = []
                    for position, word in enumerate(words):
                        if word not in seen:
                            seen.add(word)
                            new.append(position)
                    yield [words[position] for position in new], matrix[new]
                    bar.update(len(words))
        if count is not None and read < count:
            raise ValueError(f"it is cut short, with {read:,} of the {count:,} rows in its header")
        if not read:
            raise ValueError("it holds no vectors")
    except (LookupError, ValueError) as error:  # the first is for an unknown encoding
        raise ValueError(f"cannot read vectors from {path}: {error}") from None


def _start(
    file: "io.BufferedReader[io.RawIOBase]", format: str | None, binary_name: bool
) -> tuple[int | None, Iterator[_Rows]]:
    """Tell the format from the first lines. Give the header's row count, if any, and the rows."""
    require_text(file.peek(1))
    for signature, problem in _OTHER_FILES.items():
        if re.match(signature, file.peek(1)):
            raise ValueError(problem)
    lines = _lines(file)
    first = list(islice(lines, 1))
    header = _HEADER.fullmatch(first[0][1]) if first and format != "glove" else None
    if header is None:
        if format not in (None, "glove"):
            raise ValueError("its first line is not a word2vec header, such as '400000 300'")
        return None, _text_rows(chain(first, lines), None)
    count, dim = int(header[1]), int(header[2])
    if not 0 < dim <= MAX_DIMENSIONS:
        raise ValueError(f"its header gives {dim:,} dimensions, not 1 to {MAX_DIMENSIONS:,}")
    if format is None:
        # Names don't tell: the GoogleNews file is binary and ends in plain .gz.
        ahead = file.peek(_BLOCK_BYTES).lstrip()
        is_row = _count_numbers(ahead.partition(b"\n")[0]) >= min(dim, 1000)
        unprintable = re.search(rb"[^ -~\t\r\n]", ahead.partition(b" ")[2][: 4 * dim])
        if not is_row and (unprintable or binary_name):
            format = "word2vec-binary"
    return count, _binary_rows(file, dim) if format == "word2vec-binary" else _text_rows(lines, dim)


def _words(
    spellings: list[bytes], matrix: np.ndarray, above: int, encoding: str, errors: str
) -> list[str]:
    if max(map(len, spellings)) > MAX_WORD_BYTES:
        raise ValueError(f"a word is longer than {MAX_WORD_BYTES:,} bytes")
    try:
        words = [spelling.decode(encoding, errors) for spelling in spellings]
    except UnicodeDecodeError as error:
        place = f"word {above + spellings.index(error.object) + 1:,}"
        raise undecodable(place, encoding, error, "--vectors-encoding") from None
    finite = np.isfinite(matrix).all(axis=1)
    if not finite.all():
        raise ValueError(f"the vector of {words[finite.argmin()][:60]!r} holds NaN or infinity")
    return words


def _binary_rows(file: IO[bytes], dim: int) -> Iterator[_Rows]:
    data, size = b"", 4 * dim
    while more := file.read(_BLOCK_BYTES):
        data += more
        words, vectors, start = [], [], 0
        while 0 <= (space := data.find(b" ", start)) < len(data) - size:
            words.append(data[start:space].lstrip(b"\n"))  # some writers end each row with one
            start = space + 1 + size
            vectors.append(data[space + 1 : start])
        data = data[start:]
        if len(data) > MAX_WORD_BYTES + size + 2 or b"\n" in b"".join(words):
            raise ValueError(f"its rows are not the {dim} binary numbers that its header gives")
        if words:
            yield words, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dim)
    if data.strip():
        raise ValueError("it is cut short in the middle of a row")


def _lines(file: IO[bytes]) -> Iterator[_Line]:
    # These stay bytes, because str would also split at the no-break spaces inside some words.
    for number, line in enumerate(iter(lambda: file.readline(_LINE_BYTES), b""), 1):
        if len(line) == _LINE_BYTES:
            raise ValueError(f"line {number:,} is longer than {_LINE_BYTES:,} bytes")
        line = line.removeprefix(codecs.BOM_UTF8) if number == 1 else line
        if line.strip():
            yield number, line


def _text_rows(lines: Iterator[_Line], dim: int | None) -> Iterator[_Rows]:
    for position, block in enumerate(_batches(lines)):
        if position == 0:
            dim = _dimensions(block, dim)
        assert dim is not None
        words, numbers = zip(*(_split(line, dim) for line in block), strict=True)
        matrix = _parse(numbers, dim)
        if matrix is None:
            bad = next(at for at, text in enumerate(numbers) if _parse((text,), dim) is None)
            raise _bad_line(block[bad], dim)
        yield list(words), matrix


def _batches(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    block, size = [], 0
    for line in lines:
        block.append(line)
        size += len(line[1]) + 100
        if size >= _BLOCK_BYTES:
            yield block
            block, size = [], 0
    if block:
        yield block


def _count_numbers(line: bytes) -> int:
    """How many numbers end the line, leaving at least one field to be the word."""
    fields = line.split()[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _dimensions(block: list[_Line], stated: int | None) -> int:
    """The header's figure, else what most of the first lines have: a word may end in a number."""
    starts = [LOOSE_DECIMAL.match(b" " + line.lstrip()) for _, line in block[:50]]
    if stated is None and 2 * sum(map(bool, starts)) > len(starts):
        raise ValueError("its rows have no words, only numbers; put each word before its vector")
    counts = Counter(_count_numbers(line) for _, line in block[:50])
    if stated is not None:
        if min(counts) > stated and len(block) > 1:
            raise ValueError(f"its header gives {stated} dimensions; its rows have {min(counts)}")
        return stated
    dim = counts.most_common(1)[0][0]
    if dim > MAX_DIMENSIONS:
        raise ValueError(f"it has {dim:,} dimensions, and the limit is {MAX_DIMENSIONS:,}")
    if dim == 0:
        raise _bad_line(next(line for line in block if not _count_numbers(line[1])), "its")
    return dim


def _split(line: _Line, dim: int) -> tuple[bytes, bytes]:
    """The word and the text of its numbers."""
    text = line[1].rstrip()
    word, _, numbers = text.partition(b" ")
    if numbers.count(b" ") == dim - 1 and b"\t" not in text:
        return word, numbers
    word, *fields = text.rsplit(None, dim)  # the word holds spaces, or the spacing is uneven
    if len(fields) == dim - 1 and text.startswith(b" "):  # the word is itself a space
        return b" ", text
    if b"\r" in word:
        raise ValueError("its lines end in a bare carriage return; save it with LF or CRLF")
    if len(fields) < dim or LOOSE_DECIMAL.search(word):
        raise _bad_line(line, dim)
    return word.strip(), b" ".join(fields)


def _parse(numbers: tuple[bytes, ...], dim: int) -> np.ndarray | None:
    try:
        matrix = np.loadtxt(numbers, np.float32, comments=None, ndmin=2, encoding="latin-1")
    except ValueError:
        return None
    return matrix if matrix.shape == (len(numbers), dim) else None


def _bad_line(line: _Line, dim: int | str) -> ValueError:
    number, text = line[0], line[1].strip()
    shown = text[:60].decode(errors="replace") + ("..." if len(text) > 60 else "")
    cut = "" if line[1].endswith(b"\n") else ". The file may be cut short"
    return ValueError(
        f"line {number:,} should be a word and then {dim} numbers, with spaces between them, "
        f"but it has {len(text.split()):,} fields: {shown!r}{cut}"
    )
