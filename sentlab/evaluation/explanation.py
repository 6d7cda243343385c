"""Which words drove a prediction, found by hiding each in turn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

MOST_GROUPS = 200  # a longer text is hidden a few words at a time, to keep the cost linear


def occlusion(
    words: list[str],
    with_hidden: Callable[[np.ndarray], Any],
    labels: list[Any],
    chosen: int | None,
) -> pd.DataFrame:
    """`with_hidden` turns a (copies, words) mask into log-probabilities, (copies, classes)."""
    count = min(len(words), MOST_GROUPS)
    groups = np.arange(len(words)) * count // len(words)
    logs = with_hidden(groups == np.arange(-1, count)[:, None])  # copy 0 is whole
    chosen = int(logs[0].argmax()) if chosen is None else chosen
    # Log-odds, because a probability near 1 barely moves whichever word is hidden.
    others = logs[:, np.arange(len(labels)) != chosen].logsumexp(dim=1)
    odds = (logs[:, chosen] - others).numpy()
    effects = (odds[0] - odds[1:]) / np.bincount(groups)
    frame = pd.DataFrame({"word": words, "effect": effects[groups]})
    frame.attrs = {"label": labels[chosen], "probability": logs[0, chosen].exp().item()}
    return frame
