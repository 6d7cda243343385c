"""Self-check for chapter 14, words and pictures."""

from typing import Any

from sentlab.checks.core import Answer, check, expect


@check
def blend_names(answer: Answer) -> None:
    """Check `blend_names(probabilities, T, count)`, an average of the likeliest names' vectors."""
    import torch

    def attempt(probabilities: list[list[float]], count: int) -> Any:
        names = torch.tensor([[1.0, 0.0], [0.0, 1.0], [-0.6, 0.8]])
        return answer(torch.tensor(probabilities), names, count)

    first, second = [0.3, 0.1, 0.6], [0.3, 0.5, 0.2]
    names = "with the names (1, 0), (0, 1) and (-0.6, 0.8)"
    mistakes = {
        "the weights that you keep do not sum to one: rescale them": [[-0.06, 0.48]],
        "every class is in your average: keep only the `count` likeliest": [[-0.06, 0.58]],
        "your average is a plain one: weight each name by its probability": [[0.2, 0.4]],
        "you keep the first or the least likely classes, not the likeliest": [[0.75, 0.25]],
        "these are probabilities already, and need no softmax": [[0.0809, 0.4596]],
        "return the average itself, without scaling it to length one": [[-0.124, 0.9923]],
    }
    case = f"for probabilities {first} and count=2, {names}"
    expect(attempt([first], 2), [[-0.0667, 0.5333]], case, mistakes)

    mistakes = {
        "your weights sum to one over the batch: rescale each picture's own": [
            [-0.0353, 0.2824],
            [0.1765, 0.2941],
        ],
        "each column is divided by a picture's total, and not each row: use `keepdim=True`": [
            [-0.0667, 0.6],
            [0.3333, 0.625],
        ],
    }
    case = f"for probabilities {[first, second]} and count=2, {names}"
    expect(attempt([first, second], 2), [[-0.0667, 0.5333], [0.375, 0.625]], case, mistakes)

    mistakes = {"you keep two classes whatever `count` is": [[-0.0667, 0.5333], [0.375, 0.625]]}
    case = f"for probabilities {[first, second]} and count=1, {names}"
    expect(attempt([first, second], 1), [[-0.6, 0.8], [0.0, 1.0]], case, mistakes)
