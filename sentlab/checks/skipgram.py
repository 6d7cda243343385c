"""The self-check for the chapter on skip-gram."""

import math
from typing import Any

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers

_MISTAKES = {
    "you add the window's vectors: divide by how many there are": [14.717, 13.5447],
    "padding is counted in your mean: use `present`": [6.4133, 7.9268],
    "you divide by the number of slots, padding included: count those present": [6.4133, 6.5584],
    "you divide by the right number, but the padding is still in your sum": [6.4133, 10.5814],
    "the noise words' scores need a minus sign inside the sigmoid": [3.3726, 3.7107],
    "the noise words' terms are added up, not averaged": [1.5452, 2.4162],
    "each noise word needs a sigmoid of its own, before the sum": [3.4155, 5.4316],
    "you average the words' losses, as skip-gram would: average their vectors": [8.3728, 8.8224],
    "this is the log-probability, and the loss is its negative": [-6.4133, -8.1469],
    "return a loss for each centre, and not their mean": 7.2801,
    "return a loss for each centre, and not their sum": 14.5602,
}


@check
def cbow_loss(answer: Answer) -> None:
    """Check word2vec's CBOW loss, on one full window and one with padding."""
    import torch

    def scattered(*shape: int) -> torch.Tensor:
        return torch.arange(math.prod(shape)).square().sin().reshape(shape)

    def attempt(slots: list[int]) -> Any:
        v_window = (2 * scattered(2, 3, 4)).requires_grad_()
        present = torch.tensor([[True, True, True], [True, True, False]])
        u_w, u_n = scattered(2, 4) + 0.5, scattered(2, 5, 4) - 0.25
        return answer(v_window[:, slots], present[:, slots], u_w, u_n)

    loss, right = attempt([0, 1, 2]), [6.4133, 8.1469]
    expect(loss, right, "for windows of 3 and 2 words, with 5 noise words", _MISTAKES)
    if not all(getattr(one, "requires_grad", False) for one in loss):
        raise Mistake(
            "the values are right, but no gradient can flow back through them: "
            "stay in PyTorch, with no `.item()`, `.detach()` or `torch.tensor(...)`"
        )
    if not close(numbers(attempt([2, 0, 1]), (2,)), right):
        raise Mistake("padding can be in any slot, not only the last: go by `present` itself")
