"""Which words drove a prediction, found by hiding each in turn."""

from collections.abc import Callable

import numpy as np
import pandas as pd

MOST_GROUPS = 200  # a longer text is hidden a few words at a time, to keep the cost linear


def occlusion(words: list[str], measure: Callable[[np.ndarray], np.ndarray]) -> pd.DataFrame:
    """How far each word raises a measure, which is taken for each row of a mask of hidden words.

    The mask's first row hides nothing.
    """
    count = min(len(words), MOST_GROUPS)
    groups = np.arange(len(words)) * count // len(words)
    values = measure(groups == np.arange(-1, count)[:, None])
    effects = (values[0] - values[1:]) / np.bincount(groups)
    return pd.DataFrame({"word": pd.Series(words, dtype=object), "effect": effects[groups]})
