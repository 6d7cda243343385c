"""The labelled data sets, read from their authors' files with the text left as written."""

import csv
import inspect
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sentlab import trees
from sentlab.data import toy
from sentlab.data.downloads import fetch
from sentlab.data.split import SENTIMENTS, Dataset, Split

# The published number of rows in each file. A hand-copied file has met no hash, so this is what
# catches one that was cut short.
ROWS = {
    "sst": {"trees/train.txt": 8544, "trees/dev.txt": 1101, "trees/test.txt": 2210},
    "mr": {"rt-polarity.neg": 5331, "rt-polarity.pos": 5331},
    "subj": {"plot.tok.gt9.5000": 5000, "quote.tok.gt9.5000": 5000},
    "trec": {"train_5500.label": 5452, "TREC_10.label": 500},
    "cr": {"custrev.neg": 1368, "custrev.pos": 2407},
    "mpqa": {"mpqa.neg": 7294, "mpqa.pos": 3312},
    "irony": {"irony-labeled.csv": 1949},
    "opi": {"topics": 7086},
    "tweet": {"tweets.csv": 25524, "tweets_test.csv": 6000},
    "polite": {"wikipedia.annotated.csv": 4353},
    "banking77": {"train.csv": 10003, "test.csv": 3080},
}
POLARITIES = ("negative", "positive")
QUESTION_TYPES = {
    "ABBR": "abbreviation",
    "DESC": "description",
    "ENTY": "entity",
    "HUM": "human",
    "LOC": "location",
    "NUM": "number",
}


def _read(source: str, reader: Callable[[Path], list[Any]]) -> list[list[Any]]:
    """The rows of each of a source's files."""
    place = fetch(source)
    files = []
    for name, published in ROWS[source].items():
        try:
            files.append(reader(place / name))
            if len(files[-1]) != published:
                raise ValueError(f"it has {len(files[-1]):,} rows, not {published:,}")
        except (ValueError, csv.Error) as error:
            raise ValueError(
                f"{place / name} is not the published data: {error}. "
                "Delete it to download it afresh, or copy it again."
            ) from None
    return files


def _lines(path: Path) -> list[str]:
    with open(path, encoding="cp1252") as file:
        return [line.removesuffix("\n") for line in file]


def _records(path: Path, columns: list[str], header: bool = True) -> list[list[str]]:
    """The named columns of a CSV file. Without a header, they are all its columns."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, strict=True)
        names = next(rows, []) if header else columns
        positions = [names.index(column) for column in columns]
        records = list(rows)
    if any(len(record) != len(names) for record in records):
        raise ValueError(f"a row does not have {len(names)} fields")
    return [[record[position] for position in positions] for record in records]


def _split(rows: list[tuple[str, int]]) -> Split:
    return Split([text for text, _ in rows], [label for _, label in rows])


def _file_per_class(name: str, class_names: tuple[str, str]) -> Dataset:
    rows = [(text, label) for label, texts in enumerate(_read(name, _lines)) for text in texts]
    return Dataset(name, _split(rows), None, None, list(class_names))


def _sst5() -> Dataset:
    train, dev, test = map(Split.from_trees, _read("sst", trees.read))
    return Dataset("sst5", train, dev, test, list(SENTIMENTS))


def _sst2() -> Dataset:
    polarity = {0: 0, 1: 0, 2: None, 3: 1, 4: 1}
    train, dev, test = (
        Split.from_trees(
            tree.with_labels([polarity[label] for label in tree.labels])
            for tree in file
            if tree.label != 2
        )
        for file in _read("sst", trees.read)
    )
    return Dataset("sst2", train, dev, test, list(POLARITIES))


def _trec(leak_fine_label: bool = False) -> Dataset:
    def questions(path: Path) -> list[tuple[str, int]]:
        rows = []
        for line in _lines(path):  # "NUM:dist How far is it from Denver to Aspen ?"
            coarse, rest = line.split(":", 1)
            _fine, question = rest.split(" ", 1)
            rows.append((rest if leak_fine_label else question, list(QUESTION_TYPES).index(coarse)))
        return rows

    train, test = map(_split, _read("trec", questions))
    return Dataset("trec", train, None, test, list(QUESTION_TYPES.values()))


def _irony(balanced: bool = True, seed: int = 0) -> Dataset:
    [records] = _read("irony", partial(_records, columns=["comment_text", "label"]))
    comments = _split([(text, int(label == "1")) for text, label in records])
    if balanced:
        ironic = [row for row, label in enumerate(comments.labels) if label]
        others = [row for row, label in enumerate(comments.labels) if not label]
        comments = comments.take(sorted(ironic + random.Random(seed).sample(others, len(ironic))))
    return Dataset("irony", comments, None, None, ["not ironic", "ironic"])


def _opi() -> Dataset:
    def sentences(topics: Path) -> list[tuple[str, str]]:
        # Copying on a Mac leaves a hidden "._" file beside each real one.
        files = {path.name.removesuffix(".txt.data"): path for path in topics.glob("[!.]*.data")}
        return [(text, topic) for topic in sorted(files) for text in _lines(files[topic])]

    [rows] = _read("opi", sentences)
    labels = {topic: label for label, topic in enumerate(dict.fromkeys(row[1] for row in rows))}
    train = _split([(text, labels[topic]) for text, topic in rows])
    return Dataset("opi", train, None, None, list(labels))


def _tweet() -> Dataset:
    files = _read("tweet", partial(_records, columns=["author", "text"], header=False))
    train, test = (_split([(text, int(author)) for author, text in file]) for file in files)
    return Dataset("tweet", train, None, test, [f"author {number}" for number in range(10)])


def _polite(rating: int | str = 1) -> Dataset:
    if rating not in (1, 2, 3, 4, 5, "quartiles"):
        raise ValueError(f"rating must be 1 to 5 or 'quartiles', not {rating!r}")
    column = "Normalized Score" if rating == "quartiles" else f"Score{rating}"
    [records] = _read("polite", partial(_records, columns=["Request", column]))
    scored = [(text, float(score)) for text, score in records]
    highest_impolite, lowest_polite = 13.0, 14.0  # ratings run from 1 to 25
    if rating == "quartiles":
        ranked, quarter = sorted(score for _, score in scored), (len(scored) - 1) // 4
        highest_impolite, lowest_polite = ranked[quarter], ranked[-1 - quarter]
    rows = [
        (text, int(score >= lowest_polite))
        for text, score in scored
        if not highest_impolite < score < lowest_polite
    ]
    return Dataset("polite", _split(rows), None, None, ["impolite", "polite"])


def _banking77() -> Dataset:
    files = _read("banking77", partial(_records, columns=["text", "category"]))
    names = sorted({name for file in files for _, name in file})
    train, test = (_split([(text, names.index(name)) for text, name in file]) for file in files)
    return Dataset("banking77", train, None, test, names)


_LOADERS: dict[str, Callable[..., Dataset]] = {
    "sst5": _sst5,
    "sst2": _sst2,
    "mr": partial(_file_per_class, "mr", POLARITIES),
    "subj": partial(_file_per_class, "subj", ("objective", "subjective")),
    "trec": _trec,
    "cr": partial(_file_per_class, "cr", POLARITIES),
    "mpqa": partial(_file_per_class, "mpqa", POLARITIES),
    "irony": _irony,
    "opi": _opi,
    "tweet": _tweet,
    "polite": _polite,
    "banking77": _banking77,
    "toy": toy.load,
}
DATASETS = tuple(_LOADERS)


def load(name: str, **options: Any) -> Dataset:
    """One of `DATASETS`, downloaded on first use. "toy" is generated and needs no download.

    The defaults for irony and polite are Mandelbaum and Shalev's (2016). The options are:

    - irony: `balanced=False` keeps every comment; `seed` picks the non-ironic ones otherwise.
    - polite: `rating`, 1 to 5, picks which of a request's five ratings is cut at 14 to give its
      label. "quartiles" keeps the top and bottom quarters of the normalised score instead.
    - trec: `leak_fine_label=True` starts each question with its fine label, to study that leak.
    - toy: `seed`.
    """
    if name not in _LOADERS:
        raise ValueError(f"unknown data set {name!r}; choose from {', '.join(DATASETS)}")
    known = inspect.signature(_LOADERS[name]).parameters
    if unknown := [option for option in options if option not in known]:
        raise TypeError(f"{name} has no option {unknown[0]!r}; it has {', '.join(known) or 'none'}")
    return _LOADERS[name](**options)
