"""Self-checks for the chapter on convolutional networks."""

from typing import Any

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers


@check
def k_max(answer: Answer) -> None:
    """Check `answer(scores, counts, k)`: each filter's k best real windows, in sentence order."""
    import torch

    def pool(scores: list[list[list[int]]], counts: list[int], k: int) -> np.ndarray:
        result = answer(torch.tensor(scores, dtype=torch.float), torch.tensor(counts), k)
        return numbers(result, (len(scores), len(scores[0]), k))

    row = [13, 19, 11, 15, 17]
    found, right = pool([[row, row[::-1]]], [5], 3), [[[19, 15, 17], [17, 15, 19]]]
    if close(np.sort(found), np.sort(right)) and not close(found, right):
        raise Mistake("those are the right scores, but they have lost their order in the sentence")
    if close(np.sort(found), [[[1, 3, 4], [0, 1, 3]]]):
        raise Mistake("those are the best windows' positions: return their scores")
    mistakes: dict[str, Any] = {
        "you keep the lowest scores": [[[13, 11, 15], [15, 11, 13]]],
        "each filter should choose its own windows": [[[19, 15, 17], [15, 19, 13]]],
    }
    expect(found, right, f"for k = 3 and two filters that score {row} and its reverse", mistakes)

    found = pool([[[1, 4, 2, 6]], [[3, 1, 5, 99]], [[2, 7, 99, 99]]], [4, 3, 2], 2)
    if (found == 99).any():
        raise Mistake("a window of padding has won: only the first `counts` windows are real")
    expect(found, [[[4, 6]], [[3, 5]], [[2, 7]]], "for sentences of 4, 3 and 2 windows")

    found = pool([[[-2, -5, -1, 99]]], [3], 2)
    if (found == 0).any():
        raise Mistake("a zero has beaten the real scores, which may all be negative")
    expect(found, [[[-2, -1]]], "for k = 2 and the real scores [-2, -5, -1]")
    expect(pool([[[4, 1, 4, 4]]], [4], 2), [[[4, 4]]], "for k = 2 and the tied scores [4, 1, 4, 4]")
