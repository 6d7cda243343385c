import pytest
import torch

from sentlab.parsing.chart import best_splits
from sentlab.trees import from_splits
from tools.train_parser import log_partition


def every_tree(start, end):
    """Each binary tree over a span, as a list of its phrases."""
    if end - start == 1:
        return [[]]
    return [
        [*left, *right, (start, end)]
        for cut in range(start + 1, end)
        for left in every_tree(start, cut)
        for right in every_tree(cut, end)
    ]


@pytest.mark.parametrize("length", range(2, 8))
def test_the_chart_agrees_with_listing_every_tree(length):
    generator = torch.Generator().manual_seed(length)
    scores = torch.randn(3, length + 1, length + 1, generator=generator, requires_grad=True)
    trees = every_tree(0, length)
    totals = torch.stack([sum(scores[:, i, j] for i, j in tree) for tree in trees], dim=1)

    expected, actual = totals.logsumexp(dim=1), log_partition(scores)
    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(*(torch.autograd.grad(z.sum(), scores) for z in (actual, expected)))

    for splits, best in zip(best_splits(scores.detach()).numpy(), totals.argmax(1), strict=True):
        spans = from_splits(["word"] * length, splits.item).spans()
        assert [(start, end) for start, end in spans if end - start > 1] == trees[best]
