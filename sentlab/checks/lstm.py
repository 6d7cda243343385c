"""Self-checks for the chapter on the LSTM."""

from typing import Any

import numpy as np

from sentlab.checks.core import Answer, check, expect


@check
def survival(answer: Answer) -> None:
    """Check `answer(f)`: the share of what each word wrote that reaches the last memory."""
    import torch

    gates = [[0.9, 0.5], [0.5, 0.8], [0.2, 1.0], [0.4, 0.25]]
    right = [[0.04, 0.2], [0.08, 0.25], [0.4, 0.25], [1, 1]]
    with_own = [[0.036, 0.1], [0.04, 0.2], [0.08, 0.25], [0.4, 0.25]]
    so_far = [[0.9, 0.5], [0.45, 0.4], [0.09, 0.4], [0.036, 0.1]]
    inverted = [[0.24, 0], [0.48, 0], [0.6, 0.75], [1, 1]]
    mistakes: dict[str, Any] = {
        "a word's own forget gate is counted, but it acts before the word writes": with_own,
        "you multiply the gates up to each word, but only later gates can erase it": so_far,
        "you multiply the gates before each word, but only later gates can erase it": [
            [1, 1],
            *so_far[:-1],
        ],
        "only the next gate is counted, but every later word has one": [*gates[1:], [1, 1]],
        "f is the share that is kept, despite its name, so there is no need for 1 - f": inverted,
        "the rows are in reverse order": right[::-1],
    }
    expect(answer(torch.tensor(gates)), right, f"for the gates {gates}", mistakes)
    closed = torch.tensor([[0.5], [0.0], [0.5]])
    expect(answer(closed), [[0], [0.5], [1]], "with a gate of 0, which no division can undo")
    expect(answer(torch.tensor([[0.3, 0.6, 0.9]])), [[1, 1, 1]], "for a sentence of one word")


@check
def cheapest_answer(answer: Answer) -> None:
    """Check `answer(probabilities, costs)`: each sentence's class of least expected cost."""
    probabilities = np.array([[0.2, 0.1, 0.7], [0.5, 0.2, 0.3], [0.1, 0.6, 0.3], [0, 0.3, 0.7]])
    costs = np.array([[0.0, 1, 9], [1, 0, 1], [1, 1, 0]])
    mistakes: dict[str, Any] = {
        "that is the likeliest class, whatever the other classes would make it cost": [2, 0, 1, 2],
        "the costs are transposed: a row is a true class, and a column an answer": [2, 2, 1, 2],
        "you choose the dearest answer": [2, 2, 2, 0],
        "those are the lowest expected costs: return the classes": [0.8, 0.5, 0.4, 0.3],
    }
    case = f"for the probabilities {probabilities.tolist()} and the costs {costs.tolist()}"
    expect(answer(probabilities, costs), [0, 0, 1, 2], case, mistakes)

    torn = np.array([[0.45, 0, 0, 0, 0.55], [0, 0.2, 0.1, 0.3, 0.4]])
    squared = np.subtract.outer(np.arange(5.0), np.arange(5.0)) ** 2
    expect(answer(torn, squared), [2, 3], f"for squared error and {torn.tolist()}")
