"""What a chapter needs around its experiments: a profile, its data, and code on the page."""

import inspect
import os
import re
import textwrap
import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from sentlab import data, vectors
from sentlab.data import Dataset, toy
from sentlab.progress import progress_bar
from sentlab.vectors import Vectors

PROFILES = {
    "full": "real data",
    "offline": "small stand-ins for the real data, so the numbers are not the book's",
}
Choice = TypeVar("Choice")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Book:
    """A chapter's profile. Nothing becomes a stand-in unless the profile is "offline"."""

    profile: str

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            raise ValueError(f"SENTLAB_PROFILE must be 'full' or 'offline', not {self.profile!r}")

    @property
    def offline(self) -> bool:
        """Whether stand-ins take the place of the real data."""
        return self.profile == "offline"

    def choose(self, *, full: Choice, offline: Choice) -> Choice:
        """The setting for this profile, such as a number of epochs."""
        return offline if self.offline else full

    def expect(self, condition: object, finding: str) -> None:
        """Print a note if this run does not show `finding`, a result that the chapter discusses.

        A reader's own experiment may differ from the book's, so the chapter carries on. The
        book's tests set SENTLAB_STRICT=1, which makes the difference an AssertionError.
        """
        if condition:
            return
        note = f"This run differs from the book's, which shows: {finding.rstrip('.')}."
        if os.environ.get("SENTLAB_STRICT") == "1":
            raise AssertionError(note)
        print(f"{note}\nThat is normal if you have changed the data, a setting or the code.")

    def progress(self, items: Iterable[Item], description: str) -> Iterable[Item]:
        """The items of a slow loop, with a progress bar that shows from the start."""
        return progress_bar(items, description=description, delay=0)

    def working(self, description: str) -> AbstractContextManager[Any]:
        """Show a line while a `with` block runs, for a slow call that reports no progress."""
        return progress_bar(description=description, delay=0, bar_format="{desc} ...")

    def dataset(self, name: str) -> Dataset:
        """The named benchmark; offline, the toy treebank in its place."""
        if not self.offline or name == "toy":
            return data.load(name)
        if name not in data.DATASETS:
            raise ValueError(f"no data set is called {name!r}; try {', '.join(data.DATASETS)}")
        print(f"Stand-in: the toy treebank takes the place of {name}.")
        return data.load("toy")

    def vectors(self, name: str = "spacy") -> Vectors:
        """Pretrained vectors; offline, made-up ones for the toy treebank's words."""
        if not self.offline:
            return vectors.load(name)
        print(f"Stand-in: made-up vectors for the toy treebank's words take the place of {name}.")
        return _stand_in_vectors()


def start() -> Book:
    """Read SENTLAB_PROFILE, say where the chapter runs, and set the book's plot style."""
    book = Book(os.environ.get("SENTLAB_PROFILE") or "full")
    # Libraries ask for widget progress bars as they load; the book's are text on purpose.
    warnings.filterwarnings("ignore", "IProgress not found")

    import pandas as pd
    import torch

    from sentlab.devices import choose_device
    from sentlab.plots import use_style

    use_style()
    pd.set_option("display.html.use_mathjax", False)  # "$5 or $6" in a table is not a formula
    device = choose_device()
    name = f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type
    print(f"Profile: {book.profile} ({PROFILES[book.profile]}). Device: {name}.")
    return book


def show_source(*objects: Any) -> None:
    """Display the real source of functions, methods, classes or modules.

    It goes out as a Markdown code block, which each viewer colours to suit its own theme.
    """
    from IPython.display import display

    sources = [inspect.getsource(getattr(one, "fget", one)) for one in objects]
    code = "\n\n".join(textwrap.dedent(source) for source in sources)
    fence = "```" + max(re.findall("`+", code), default="")  # longer than any run inside
    display({"text/markdown": f"{fence}python\n{code}{fence}", "text/plain": code}, raw=True)


def _stand_in_vectors(dim: int = 50) -> Vectors:
    """Like real vectors, words of one kind lie together, and one direction carries sentiment."""
    generator = np.random.default_rng(0)
    matrix = generator.normal(scale=0.2, size=(len(toy.WORDS), dim))
    for kind in (toy.NOUNS, toy.VERBS, toy.NEGATORS, toy.INTENSIFIERS, toy.ADJECTIVES):
        matrix[[word in kind for word in toy.WORDS]] += generator.normal(scale=0.3, size=dim)
    scores = [toy.ADJECTIVES.get(word, 0) for word in toy.WORDS]
    matrix += np.outer(scores, generator.normal(scale=0.2, size=dim))
    return Vectors(list(toy.WORDS), matrix.astype(np.float32))
