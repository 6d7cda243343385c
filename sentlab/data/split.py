"""Labelled texts, as every loader returns them."""

import html
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from sentlab.text import tokenise
from sentlab.trees import Tree

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Split:
    """Texts as they were written, a label for each and, in a treebank, a tree for each.

    `split[3]` is one row, as (text, label). A slice, a list of row numbers or a mask with one
    True or False for each row gives a smaller Split.
    """

    texts: list[str]
    labels: list[Any]
    trees: list[Tree] | None = None
    class_names: list[str] | None = field(default=None, compare=False)  # indexed by the labels

    def __post_init__(self) -> None:
        for name, items in vars(self).items():
            if isinstance(items, str):
                raise TypeError(f"expected a list of {name}, not a single string")
            if items is not None:  # a pandas column would go by its index, not by position
                plain = items.tolist() if hasattr(items, "tolist") else list(items)
                object.__setattr__(self, name, plain)
        for name, items in [("labels", self.labels), ("trees", self.trees)]:
            if items is not None and len(items) != len(self.texts):
                raise ValueError(f"got {len(self.texts):,} texts but {len(items):,} {name}")

    @classmethod
    def from_trees(cls, trees: Iterable[Tree]) -> "Split":
        """Each tree's words, labelled by its root."""
        trees = list(trees)
        return cls([tree.text for tree in trees], [tree.label for tree in trees], trees)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"Split({len(self):,} {'texts' if self.trees is None else 'trees'})"

    def _repr_html_(self) -> str:
        # Inside <pre>, a notebook does not take a text's dollar signs for mathematics.
        return f'<pre style="white-space: pre-wrap">{html.escape(self.summary())}</pre>'

    def summary(self, tokeniser: Callable[[str], Iterable[str]] = tokenise) -> str:
        """What to check before training: the rows, the class counts, and a text with its tokens."""
        names = {number: f"{number} {name}" for number, name in enumerate(self.class_names or [])}
        counts = Counter(names.get(label, repr(label)) for label in self.labels)
        shown = [f"{label:.40} ({count:,})" for label, count in counts.most_common(20)]
        more = f" and {len(counts) - len(shown):,} more" if len(counts) > len(shown) else ""
        lines = [f"Rows:    {len(self):,}{'' if self.trees is None else ', with trees'}"]
        if self.texts:
            text = next(filter(str.strip, map(str, self.texts)), "")
            start, rest = text[:200], " ..." if len(text) > 200 else ""
            lines.append(f"Classes: {', '.join(shown)}{more}")
            lines += [f"Text:    {start!r}{rest}", f"Tokens:  {list(tokeniser(start))}{rest}"]
        return "\n".join(lines)

    @overload
    def __getitem__(self, rows: int | np.integer) -> tuple[str, Any]: ...
    @overload
    def __getitem__(self, rows: slice | Sequence[int] | np.ndarray) -> "Split": ...
    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int | np.integer):
            return self.texts[rows], self.labels[rows]
        if isinstance(rows, slice):
            return self.take(range(len(self))[rows])
        chosen = np.asarray(rows)
        if chosen.ndim > 1 or (chosen.size and chosen.dtype.kind not in "biu"):
            raise TypeError(
                f"a Split takes row numbers, a slice or a mask, not {rows!r:.60}. "
                "Its columns are .texts and .labels"
            )
        if chosen.ndim == 0:  # such as the tensor that argmax returns
            return self[chosen.item()]
        if chosen.dtype == bool:
            if len(chosen) != len(self):
                raise IndexError(f"the mask has {len(chosen):,} values for {len(self):,} rows")
            chosen = np.flatnonzero(chosen)
        return self.take(chosen.tolist())

    def to_frame(self) -> "pd.DataFrame":
        """A DataFrame with the columns `text`, `label` and, in a treebank, `tree`."""
        import pandas as pd

        # pandas' own string type may refuse half an emoji, as in a tweet that was cut short.
        frame = pd.DataFrame({"text": pd.Series(self.texts, dtype=object), "label": self.labels})
        if self.trees is not None:
            frame["tree"] = pd.Series(self.trees, dtype=object)
        return frame

    def take(self, rows: Iterable[int]) -> "Split":
        """The given rows, in the given order."""
        rows = list(rows)
        trees = None if self.trees is None else [self.trees[row] for row in rows]
        texts, labels = [self.texts[row] for row in rows], [self.labels[row] for row in rows]
        return Split(texts, labels, trees, self.class_names)


@dataclass(frozen=True)
class Dataset:
    """A benchmark. Labels index `class_names`; with no official split, all of it is in `train`."""

    name: str
    train: Split
    dev: Split | None
    test: Split | None
    class_names: list[str]

    def __post_init__(self) -> None:
        for name in ("train", "dev", "test"):
            if (split := getattr(self, name)) is not None:
                object.__setattr__(self, name, replace(split, class_names=self.class_names))


SENTIMENTS = ("very negative", "negative", "neutral", "positive", "very positive")
