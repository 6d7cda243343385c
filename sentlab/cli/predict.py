"""Run a saved model on texts, and write each label with its probabilities, or each value."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentlab.cli.inputs import add_reading_arguments, read_unlabelled
from sentlab.cli.outputs import check_output

if TYPE_CHECKING:
    import pandas as pd

    from sentlab.data.reading import Rows

ROWS_AT_A_TIME = 5_000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file written by `sentlab train --out`")
    add(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="anything that `train` reads, or one text a line; by default, standard input",
    )
    add("--out", metavar="FILE", help=".csv, .tsv, .jsonl or .xlsx; by default, CSV on the screen")
    add("--device", default="auto", help="auto, cpu, cuda or mps")
    add_reading_arguments(parser, labelled=False)


def run(arguments: Namespace) -> None:
    from sentlab.data.writing import FORMATS, MOST_XLSX_ROWS, write_table
    from sentlab.training import load

    check_output(arguments.out, arguments.model, arguments.file, kind="table")
    format = Path(arguments.out).suffix.lower()[1:] if arguments.out else "csv"
    if format not in FORMATS:
        raise ValueError(f"--out must end in .{', .'.join(FORMATS)}")
    model = load(arguments.model, arguments.device)
    found = read_unlabelled(arguments)
    if format == "xlsx" and len(found.rows) > MOST_XLSX_ROWS:
        raise ValueError(f"an xlsx sheet holds {MOST_XLSX_ROWS:,} rows at most; use .csv")
    progress = bool(arguments.out) or not sys.stdout.isatty()  # a bar would mix with the rows
    parts = _predictions(model.set_params(progress=False), found, progress)
    write_table(parts, arguments.out or sys.stdout.buffer)


def _predictions(model: Any, found: "Rows", progress: bool) -> "Iterator[pd.DataFrame]":
    """The table of results in parts, each made only when the one before has been written."""
    import pandas as pd

    from sentlab.progress import progress_bar

    sentences = found.sentences()
    with progress_bar(description="predicting", show=progress, total=len(sentences)) as bar:
        for start in range(0, len(sentences) or 1, ROWS_AT_A_TIME):  # no rows still get a header
            part = slice(start, start + ROWS_AT_A_TIME)
            try:
                table = pd.DataFrame(_columns(model, sentences[part]))
            except ValueError as error:  # it counts from the start of this part
                raise ValueError(
                    f"from {found.place(start)} on: {error}" if start else error
                ) from None
            texts = [getattr(sentence, "text", sentence) for sentence in sentences[part]]
            table.insert(0, "text", pd.Series(texts, dtype=object))
            if found.unit == "file":
                files = [name for name, _ in found.rows[part]]
                table.insert(0, "file", pd.Series(files, dtype=object))
            yield table
            bar.update(len(table))


def _columns(model: Any, sentences: list[Any]) -> dict[str, Any]:
    if not hasattr(model, "classes_"):
        return {"predicted_value": model.predict(sentences)}
    probabilities, names = model.predict_proba(sentences), model.class_names_
    best, headings = probabilities.argmax(axis=1), [f"probability_{x}" for x in model.classes_]
    columns = dict(zip(headings, probabilities.round(6).T, strict=True))
    named = {"class_name": [names[number] for number in best]} if names else {}
    return {"label": model.classes_[best]} | columns | named
