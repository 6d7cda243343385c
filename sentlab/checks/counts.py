"""The self-check for the chapter on counting."""

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers


@check
def sided_counts(answer: Answer) -> None:
    """Check a co-occurrence matrix that keeps left and right contexts apart."""

    def count(documents: list[list[int]], window: int) -> np.ndarray:
        return numbers(answer(documents, 3, window), (3, 6), "for 3 words, the result")

    # Each case adds one difficulty, so that a failure points at its cause.
    found = count([[0, 1, 2]], 1)
    if found[0, 2] and found[0, 4]:
        raise Mistake("the last word is counted as left of the first: a negative index wraps round")
    if found[0, 0] or found[0, 3]:
        raise Mistake("a token is counted as its own context")
    if found[0, 5] or found[2, 0]:
        raise Mistake("the window is too wide: a window of 1 holds only the next word on each side")
    left, right = np.eye(3, k=-1), np.eye(3, k=1)
    mistakes = {
        "left and right are swapped: the left contexts come first": np.hstack([right, left]),
        "both halves hold both sides: keep them apart": np.hstack([left + right] * 2),
        "nothing is counted: a window of 1 includes the distance 1": np.zeros((3, 6)),
        "the right contexts are missing: `range` stops short": np.hstack([left, 0 * right]),
    }
    case = "for the document [0, 1, 2] and a window of 1"
    expect(found, np.hstack([left, right]), case, mistakes)

    if count([[0, 1], [2]], 1)[2].any():
        raise Mistake("a window crosses from one document into the next")
    if not count([[0, 1], [1, 2], [0]], 1)[1, 5]:
        raise Mistake("only one document is counted: look at the indentation of your loops")
    if not count([[0, 0]], 1).any():
        raise Mistake(
            "a word can be the context of another copy of itself: compare places, not ids"
        )
    if close(count([[0, 1, 0, 1]], 1)[0, 4], 1):
        raise Mistake(
            "a pair that occurs twice is counted once: `=` overwrites, and `+=` with arrays of "
            "indices adds only once to each cell (`np.add.at` adds every time)"
        )
    found = count([[0, 1, 2]], 2)
    if not found[1, 0]:
        raise Mistake(
            "a window that starts before the document is lost: is a slice's start negative?"
        )
    if 0 < found[0, 5] < 1:
        raise Mistake("every pair in the window counts 1 here, whatever its distance")
    expect(
        count([[0, 1, 2, 0], [1], [2, 2]], 2),
        [[0, 1, 1, 0, 1, 1], [1, 0, 0, 1, 0, 1], [1, 1, 1, 1, 0, 1]],
        "for the documents [0, 1, 2, 0], [1] and [2, 2] and a window of 2",
    )
