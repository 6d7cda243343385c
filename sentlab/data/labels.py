"""Turning a file's column of labels into classes, so that nothing becomes a class by accident."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from statistics import median
from typing import Any

# What programs write for "no value". The second kind can also be a class, as NA is North America.
_MISSING = re.compile(
    r"|#(n/a|div/0!|name\?|null!|num!|ref!|value!|spill!|calc!|error!|nv)|<na>|\\n|err:\d+"
)
_DOUBTFUL = {"na", "n/a", "n.a.", "nan", "null", "none", "?", "-", "--", "–", "—", "."}
_UNLABELLED = {"unsup", "unlabeled", "unlabelled"}  # as in the IMDb reviews' folders
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_SPACING = re.compile(r"[\u200b\u200e\u200f\ufeff]|(?<!\d) | (?!\d)")  # but "1 2" is not "12"
ONE_LABEL = "but a text takes only one. Make a yes/no column for each, and train a model on each"


def spelling(label: Any) -> str:
    """A key shared by labels that differ only in case, spacing or type, as 1, "1" and 1.0 do."""
    key = " ".join(unicodedata.normalize("NFKC", str(label)).casefold().split())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", _SPACING.sub("", key))


def spellings(labels: Any) -> set[str]:
    """The keys of one label, or of several."""
    if isinstance(labels, str | int | float):
        labels = [labels]
    return {"" if label is None else spelling(label) for label in labels}


def how_to_skip(labels: Iterable[Any]) -> str:
    """The option that leaves out the rows with these labels, ready to copy."""
    written = [str(label) for label in labels]
    flags = " ".join(f"--skip-label={shlex.quote(label)}" for label in written)
    return f"skip_labels={written} (or {flags if flags.isprintable() else '--skip-label'})"


def refuse_swapped(texts: Iterable[str], labels: Collection[Any]) -> None:
    """Texts are mostly distinct, and labels are not."""
    distinct, written = len(set(texts)), set(map(str, labels))
    classes = {label.casefold(): label for label in written if not _is_number(label)}
    if len(classes) >= 2 * distinct and len(classes) > max(len(labels) / 4, 3):
        raise ValueError(
            f"the columns of texts and labels look swapped: there are {len(classes):,} distinct "
            f"labels, such as {max(classes.values())[:60]!r}, but only {distinct:,} distinct texts"
        )


def refuse_accidents(
    labels: Sequence[Any], place: Callable[[int], str], real: Collection[str], from_r: bool
) -> None:
    """Refuse marks of a missing value, and header rows, unless their keys are in `real`.

    `from_r` says that the file quotes its strings as R does, and holds no "NA" in quotes.
    """
    keys = _keys(labels)
    counts = Counter(keys)
    marks = {key for key in counts if _MISSING.fullmatch(key) or key in _DOUBTFUL | _UNLABELLED}
    others = {key: count for key, count in counts.items() if key not in marks}
    if not all(map(_is_number, others)):  # among words, one that is as common as a class is a class
        common = {key for key in marks & _DOUBTFUL if 2 * counts[key] >= median(others.values())}
        marks -= (common | {"none"}) - ({"na"} if from_r else set())
    elif not others:
        marks -= _DOUBTFUL
    marks -= set(real) - {""}
    if missing := [row for row, key in enumerate(keys) if key in marks]:
        written = list(dict.fromkeys(labels[row] for row in missing))
        mark = f" (it is {written[0]!r})" if written[0] else ""
        more = f", as in {len(missing) - 1:,} more" if missing[1:] else ""
        raise ValueError(
            f"{place(missing[0])}: the label is missing{mark}{more}. To leave such rows out, pass "
            + how_to_skip(written)
            + (_how_to_keep(written[0]) if written[0] else "")
        )
    if headers := _header_rows(keys, counts, real):
        raise ValueError(
            f"{' and '.join(map(place, range(headers)))}: this looks like a header or a mistake, "
            "as no other row has such a label. To leave it out, pass "
            + how_to_skip(labels[:headers])
            + _how_to_keep(labels[0])
        )


def merge_spellings(labels: Sequence[Any], typed: bool) -> list[Any]:
    """Each label under the commonest spelling of its class.

    They are numbers if all are written as plain numbers, unless the format has types of its own
    and says that they are strings.
    """
    strings = sum(isinstance(label, str) for label in labels)
    if not strings:
        return list(labels)
    written = [str(label).strip() for label in labels]
    commonest: dict[str, Any] = {}
    for label, _ in Counter(written).most_common():
        commonest.setdefault(spelling(label), label)
    if not (typed and strings == len(labels)) and all(map(_is_plain, commonest.values())):
        commonest = {key: _plain_number(label) for key, label in commonest.items()}
    return [commonest[key] for key in _keys(written)]


def _keys(labels: Sequence[Any]) -> list[str]:
    written = list(map(str, labels))
    known = {label: spelling(label) for label in set(written)}
    return [known[label] for label in written]


def _how_to_keep(label: Any) -> str:
    return f". If it is a real class, pass keep_labels={[label]} (or --keep-label)"


def _header_rows(keys: list[str], counts: Counter[str], real: Collection[str]) -> int:
    """How many of the first rows have labels unlike the rest. Survey programs write up to three."""

    def is_odd(key: str) -> bool:
        return counts[key] == 1 and not _is_number(key) and key not in real

    odd = len(list(takewhile(is_odd, keys[:3])))
    rest = keys[odd:]
    if len(rest) >= 2 and all(map(_is_number, set(rest))):
        return odd
    # The share of labels that occur once is the chance that a real row's label does (Good-Turing).
    once = sum(count == 1 for count in counts.values()) - odd
    return odd if len(rest) >= 8 and (once / len(rest)) ** odd <= 0.01 else 0


def _is_number(key: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+([.,]\d+)?", key))


def _plain_number(label: str) -> int | float:
    return float(label) if "." in label else int(label)


def _is_plain(label: str) -> bool:
    """Whether it is a number that prints just as it was written, as 7 does and 007 does not."""
    return bool(_NUMBER.fullmatch(label)) and str(_plain_number(label)) == label
