"""The options that say how to read a file, and the reading itself, for `train` and `predict`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sentlab.data import Split
    from sentlab.data.reading import Rows

_OPTIONS = ("header", "delimiter", "sheet", "format", "encoding", "errors")
_ORDERED = ("regression", "ordinal")
_COVERAGE_TEXTS = 10_000  # a sample of this size gives the share to well within a point


def add_reading_arguments(parser: ArgumentParser, labelled: bool) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--text", metavar="COLUMN", help="the column of texts (default: text)")
    if labelled:
        add("--label", default="label", metavar="COLUMN", help="the labels' (default: label)")
    add("--no-header", dest="header", action="store_false", help="columns are numbers, from 1")
    add("--delimiter", type=_delimiter, metavar="CHARACTER", help="(default: , ; | or a tab)")
    add("--sheet", help="of an xlsx file")
    add("--format", help="csv, json, xlsx, parquet, fasttext, trees or lines, if it is mistaken")
    add("--encoding", default="utf-8", help="that the file was saved in (default: utf-8)")
    add("--errors", default="strict", help="`replace` reads past damaged characters")
    if labelled:
        labels: dict[str, Any] = {"action": "append", "default": [], "metavar": "LABEL"}
        add("--skip-label", **labels, help="leave out the rows with this label; may be repeated")
        add("--keep-label", **labels, help="a real class that looks like a missing value or header")
        add("--vectors-encoding", default="utf-8", metavar="ENCODING", help="of a file of vectors")
        add("--split-on-spaces", action="store_true", help="for text already divided into words")


def read_unlabelled(arguments: Namespace) -> "Rows":
    """The texts or trees for `predict`."""
    from sentlab.data import reading

    file = sys.stdin.buffer if arguments.file == "-" else arguments.file
    return reading.read_unlabelled(file, arguments.text, **_options(arguments))


def read_splits(arguments: Namespace) -> "tuple[Split, Split | None, Split | None]":
    """The training rows, and any dev and test rows. This also settles `arguments.task`."""
    from sentlab.cli.task import as_numbers, find_task
    from sentlab.data import DATASETS, load, read_table
    from sentlab.data.labels import spelling, spellings

    def read(path: str, classes: Iterable[Any] = ()) -> "Split":
        labels = {
            "skip_labels": arguments.skip_label,
            "keep_labels": {*arguments.keep_label, *classes},
        }
        text = arguments.text or "text"
        return read_table(path, text, arguments.label, **labels, **_options(arguments))

    def kept(split: "Split") -> "Split":
        skip = spellings(arguments.skip_label)
        return split[[spelling(label) not in skip for label in split.labels]] if skip else split

    if arguments.data in DATASETS:
        named = load(arguments.data)
        train = kept(named.train)
        dev, test = (split and kept(split) for split in (named.dev, named.test))
    else:
        train, dev, test = read(arguments.data), None, None
        if "head" not in arguments:
            arguments.task = arguments.task or find_task(train.labels)
        ordered = arguments.task == "regression" or vars(arguments).get("head") in _ORDERED
        if not ordered and len(set(train.labels)) > max(0.9 * len(train), 20):
            raise ValueError(
                f"{arguments.data}: nearly every row has a label of its own, such as "
                f"{train.labels[0]!r:.60}. Does --label name the right column?"
            )
    regression = arguments.task == "regression"

    def other(path: str | None, rows: "Split | None") -> "Split | None":
        rows = read(path, train.labels) if path else rows
        return rows and (as_numbers(rows) if regression else _matched(rows, train, path or "it"))

    dev, test = other(arguments.dev, dev), other(arguments.test, test)
    return as_numbers(train) if regression else train, dev, test


def prepare_words(estimator: Any, train: "Split", arguments: Namespace) -> None:
    """Give the estimator its tokeniser and loaded vectors, and print a summary of the data."""
    from sentlab.text import Tokeniser, tokenise
    from sentlab.training.settings import resolve
    from sentlab.vectors import load

    if "pretrained" in arguments:  # it has its own tokens and vectors
        print(train.summary().rpartition("\nTokens:")[0], end="\n\n", flush=True)
        return
    resolve(estimator.get_params())  # a mistake shows now, and not after a download
    if arguments.split_on_spaces:
        estimator.set_params(tokeniser=Tokeniser(split_on_spaces=True))
    tokeniser = estimator.tokeniser or tokenise
    lines = train.summary(tokeniser).split("\n")
    if arguments.task == "regression":
        span = f"from {min(train.labels):g} to {max(train.labels):g}"
        lines[1] = f"Labels:  numbers {span}, for regression (or pass --task classification)"
    print(*lines, sep="\n", flush=True)
    found = "random, and learned in training"
    if name := getattr(arguments, "vectors", None):
        decoding = {"encoding": arguments.vectors_encoding, "errors": arguments.errors}
        vectors = load(name, **decoding)
        estimator.set_params(vectors=vectors)
        sample = train.texts[:: len(train) // _COVERAGE_TEXTS + 1]
        share = vectors.coverage(token for text in sample for token in tokeniser(text))
        found = f"{name} covers {share:.1%} of the words in the texts"
    print(f"Vectors: {found}\n", flush=True)


def _matched(rows: "Split", train: "Split", name: str) -> "Split":
    """Give another file's labels the training file's spelling: one may have 2, the other "2"."""
    from sentlab.data.labels import how_to_skip, spelling

    known = {spelling(label): label for label in set(train.labels)}
    labels = [known.get(spelling(label), label) for label in rows.labels]
    if strangers := [label for label in labels if spelling(label) not in known]:
        found = f"{name} has labels that the training data lacks, such as {strangers[0]!r}"
        if len(strangers) == len(labels):
            raise ValueError(f"{found}, in every row")
        if "-1" in map(spelling, strangers):
            raise ValueError(
                f'{name} has the label -1, a common mark for "no label", and the training data '
                f"does not. To leave those rows out, pass {how_to_skip([-1])}"
            )
        print(f"{found}: those {len(strangers):,} rows will count as mistakes.")
    return replace(rows, labels=labels)


def _options(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _OPTIONS}


def _delimiter(written: str) -> str:
    return "\t" if written in ("\\t", "tab") else written  # a tab is hard to type in a shell
