"""Dynamic programming over all the binary trees of a sentence.

`scores[sentence, start, end]` says how much `words[start:end]` looks like a phrase, and a tree's
score is the sum over its phrases of two or more words. The sentences of a batch are equally long.
"""

from collections.abc import Callable

import torch
from torch import Tensor


def best_splits(scores: Tensor) -> Tensor:
    """The CKY algorithm: `[sentence, start, end]` is where that span's best tree splits it."""
    splits = torch.zeros_like(scores, dtype=torch.long)

    def keep_best(candidates: Tensor) -> Tensor:
        best, choice = candidates.max(dim=1)
        width, starts = candidates.shape[1] + 1, candidates.shape[2]
        first_splits = torch.arange(1, starts + 1, device=scores.device)
        splits.diagonal(width, 1, 2).copy_(first_splits + choice)
        return best

    fill_chart(scores, keep_best)
    return splits


def fill_chart(scores: Tensor, combine: Callable[[Tensor], Tensor]) -> Tensor:
    """Give each span, narrowest first, its score plus `combine` over its possible split points."""
    length = scores.shape[1] - 1
    # The chart is kept twice, so that all the left parts are one slice and the right parts another.
    by_start = torch.zeros_like(scores)  # sentence, width, start
    by_end = torch.zeros_like(scores)  # sentence, length - width, end
    for width in range(2, length + 1):
        starts = length - width + 1
        left = by_start[:, 1:width, :starts]  # sentence, split, start
        right = by_end[:, starts:length, width:]
        values = scores.diagonal(width, 1, 2) + combine(left + right)  # sentence, start
        by_start[:, width, :starts] = values
        by_end[:, length - width, width:] = values
    return by_start[:, length, 0]
