"""Label texts with a saved model, and write each label with its probabilities."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import sentlab
from sentlab.cli.inputs import add_reading_arguments, read_unlabelled
from sentlab.cli.outputs import check_output

if TYPE_CHECKING:
    import pandas as pd

    from sentlab import Classifier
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
    from sentlab.data.writing import FORMATS, MOST_XLSX_ROWS

    check_output(arguments.out, arguments.model, arguments.file, kind="table")
    format = Path(arguments.out).suffix.lower()[1:] if arguments.out else "csv"
    if format not in FORMATS:
        raise ValueError(f"--out must end in .{', .'.join(FORMATS)}")
    classifier = sentlab.Classifier.load(arguments.model, arguments.device)
    found = read_unlabelled(arguments)
    if format == "xlsx" and len(found.rows) > MOST_XLSX_ROWS:
        raise ValueError(f"an xlsx sheet holds {MOST_XLSX_ROWS:,} rows at most; use .csv")
    progress = bool(arguments.out) or not sys.stdout.isatty()  # a bar would mix with the rows
    parts = _predictions(classifier.set_params(progress=False), found, progress)
    sentlab.data.write_table(parts, arguments.out or sys.stdout.buffer)


def _predictions(
    classifier: "Classifier", found: "Rows", progress: bool
) -> "Iterator[pd.DataFrame]":
    """The table of results in parts, each made only when the one before has been written."""
    import pandas as pd

    from sentlab.progress import progress_bar

    sentences = found.sentences()
    names = [f"probability_{label}" for label in classifier.classes_]
    with progress_bar(description="predicting", show=progress, total=len(sentences)) as bar:
        for start in range(0, len(sentences) or 1, ROWS_AT_A_TIME):  # no rows still get a header
            part = slice(start, start + ROWS_AT_A_TIME)
            try:
                probabilities = classifier.predict_proba(sentences[part])
            except ValueError as error:  # it counts from the start of this part
                raise ValueError(
                    f"from {found.place(start)} on: {error}" if start else error
                ) from None
            texts = [getattr(sentence, "text", sentence) for sentence in sentences[part]]
            table = pd.DataFrame(probabilities.round(6), columns=names)
            table.insert(0, "label", classifier.classes_[probabilities.argmax(axis=1)])
            table.insert(0, "text", pd.Series(texts, dtype=object))
            if found.unit == "file":
                files = [name for name, _ in found.rows[part]]
                table.insert(0, "file", pd.Series(files, dtype=object))
            yield table
            bar.update(len(table))
