"""Self-checks for the chapter on transformers."""

from typing import Any

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers


@check
def padded_attention(answer: Answer) -> None:
    """Check `answer(Q, K, V, lengths)`: attention in which no word attends to padding."""
    import torch

    Q = torch.tensor([[1.0, 1, 0, 0], [0, 2, 0, 1], [1, 0, 2, 0]])
    K = torch.tensor([[2.0, 0, 0, 1], [0, 1, 1, 0], [1, 2, 0, 1]])
    V = torch.tensor([[1.0], [4], [10]])

    def received(*lengths: int) -> Any:
        batch = [matrix.repeat(len(lengths), 1, 1) for matrix in (Q, K, V)]
        result = answer(*batch, torch.tensor(lengths))
        return numbers(result, (len(lengths), 3, 1), finite=False)[..., 0]  # padding may get NaN

    whole = [6.1173, 8.1179, 4.2452]
    mistakes: dict[str, Any] = {
        "the scores are not divided by the square root of d": [7.2573, 9.566, 3.6652],
        "the scores are divided by d, and not by its square root": [5.5359, 6.6607, 4.602],
        "the softmax runs down the columns, but each row should sum to 1": [3.7617, 8.4197, 2.8186],
        "queries and keys are swapped: a row is one query's scores": [5.151, 5.6038, 3.806],
    }
    case = f"for the dot products {(Q @ K.T).tolist()}, d = 4 and the values 1, 4 and 10"
    unpadded = received(3)[0]
    if np.isnan(unpadded).all():
        raise Mistake("every word gets NaN: is your mask inverted, or is infinity multiplied by 0?")
    expect(unpadded, whole, f"{case}, with no padding", mistakes)

    short, long = received(2, 3)
    mistakes = {
        "the words attend to the padding: hide its columns, not its rows": whole[:2],
        "the padding's scores are 0, which a softmax still gives some weight": [3.5985, 4.1964],
        "the padding is hidden after the softmax, so the weights sum to under 1": [1.0525, 0.7566],
    }
    expect(short[:2], [2.1326, 2.8674], f"{case}, when the third word is padding", mistakes)
    if not close(long, whole):
        raise Mistake("one sentence's padding is hidden from the others too: each has its length")
