"""The self-check for the chapter that looks inside the CNN."""

from typing import Any

import numpy as np

from sentlab.checks.core import Answer, check, expect


@check
def word_pushes(answer: Answer) -> None:
    """Check a function that shares each window's push among the words that it covers."""

    def given(starts: list[int], widths: list[int], pushes: list[float]) -> Any:
        return answer(np.array(starts), np.array(widths), np.array(pushes), 5)

    mistakes = {
        "each word gets the whole push: divide it among them": [0, 7.5, 7.5, 7.5, 0],
        "the push is divided by the sentence's length": [0, 1.5, 1.5, 1.5, 0],
        "the window covers one word too many": [0, 1.875, 1.875, 1.875, 1.875],
        "your totals are integers, so fractions are cut off": [0, 2, 2, 2, 0],
    }
    case = "for five words and a push of 7.5 on the middle three"
    expect(given([1], [3], [7.5]), [0, 2.5, 2.5, 2.5, 0], case, mistakes)

    mistakes = {
        "a later window replaces an earlier one's share: add them up": [1, -2, -2, -2, -2],
        "a word's shares are averaged: add them up": [1, -0.5, -0.5, -2, -2],
        "a push has lost its sign": [1, 3, 3, 2, 2],
    }
    case = "for pushes of 3 on words 0 to 2 and -8 on words 1 to 4"
    expect(given([0, 1], [3, 4], [3.0, -8.0]), [1, -1, -1, -2, -2], case, mistakes)

    padding = "padding takes a share: divide by the number of real words in the window"
    mistakes = {padding: [0, 0, 0, 2, 2]}
    case = "for a push of 8 on a window that ends two places after the last word"
    expect(given([3], [4], [8.0]), [0, 0, 0, 4, 4], case, mistakes)

    negative = "a negative start counts from the end in Python: begin at word 0 instead"
    mistakes = {
        padding: [2, 2, 0, 0, 0],
        negative: [2, 2, 0, 0, 2],
        f"the window at -1 is lost, as {negative}": [0, 0, 0, 0, 0],
        "the window at -1 has been moved to 0, and should be cut short": [2, 2, 2, 0, 0],
    }
    case = "for a push of 6 on a window of three that starts at -1"
    expect(given([-1], [3], [6.0]), [3, 3, 0, 0, 0], case, mistakes)
