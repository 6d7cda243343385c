"""The one progress bar."""

import io
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(
    items: Iterable[Any] | None = None, *, description: str, show: bool = True, **options: Any
) -> tqdm:
    """A text bar that appears once a job has taken a second, and goes when the job ends.

    It is text because a widget stops GitHub from rendering the notebook that holds it. Outside a
    notebook it is on standard error. Setting the environment variable TQDM_DISABLE=1 hides it.
    """
    options = {"desc": description, "delay": 1, "mininterval": 0.5, "leave": False} | options
    if not show:
        options["disable"] = True
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _NotebookBar(items, file=io.StringIO(), ascii=False, **options)
    return tqdm(items, **options)


class _NotebookBar(tqdm):
    """A bar in an output of its own. On standard error it would leave a pink strip behind."""

    output: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        from IPython.display import display

        text = str(self) if msg is None else msg
        if self.output:
            self.output.update({"text/plain": text}, raw=True)
        elif text:
            self.output = display({"text/plain": text}, raw=True, display_id=True)

    def close(self) -> None:
        super().close()
        if self.output:  # tqdm does not clear a bar that was drawn before its delay ended
            self.display("")
            self.output = None
