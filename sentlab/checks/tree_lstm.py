"""Self-checks for the chapter on the Tree-LSTM."""

from typing import Any

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers
from sentlab.trees import from_brackets

_TREES = [
    "(0 (0 (0 (0 1) (0 2)) (0 3)) (0 (0 4) (0 5)))",
    "(0 (0 6) (0 7))",
    "(0 (0 8) (0 (0 9) (0 (0 1) (0 2))))",
]
_PHRASES, _HEIGHT = 8, 3


@check
def by_height(answer: Answer) -> None:
    """Check `answer(trees, leaf, branch)`: the roots' h, with one call of `branch` a height.

    The words are digits. A node's c counts the words beneath it. The first unit of its h spells
    them out, and the second is its left child's less its right child's.
    """
    import torch

    calls = 0

    def leaf(words: Any) -> tuple[Any, Any]:
        listed = list(words)
        if isinstance(words, str) or not all(isinstance(word, str) for word in listed):
            raise Mistake("`leaf` takes one flat list of words, so that it can do many at once")
        h = torch.tensor([[float(word)] * 2 for word in listed], requires_grad=True).clone()
        return h, torch.ones_like(h)

    def branch(left: Any, right: Any) -> tuple[Any, Any]:
        nonlocal calls
        calls += 1
        if not all(len(side) == 2 and all(map(torch.is_tensor, side)) for side in (left, right)):
            raise Mistake("`branch` takes two pairs (h, c) of tensors, with a row for each node")
        (h_left, c_left), (h_right, c_right) = left, right
        shapes = [tuple(part.shape) for part in (*left, *right)]
        if len(set(shapes)) > 1 or shapes[0][-1:] != (2,):
            raise Mistake(
                f"`branch` takes four tensors of shape (nodes, 2), and was given {shapes}"
            )
        spelt = h_left[..., 0] * 10 ** c_right[..., 0] + h_right[..., 0]
        return torch.stack([spelt, h_left[..., 1] - h_right[..., 1]], dim=-1), c_left + c_right

    result = answer([from_brackets(tree) for tree in _TREES], leaf, branch)
    right = [[12345, -3], [67, -1], [8912, -2]]
    found = numbers(result, (3, 2), "for 3 trees and 2 units, the result", finite=False)
    if not np.isfinite(found).all():
        raise Mistake("the result holds NaN or infinity: is `branch` given an h in place of a c?")
    if not close(found, right, 0.1) and close(np.sort(found, axis=0), np.sort(right, axis=0), 0.1):
        raise Mistake("the roots are right, but not in the order of the trees")
    mistakes: dict[str, Any] = {
        "the left and right children are swapped": [[54321, -1], [76, 1], [2198, -16]],
        "you return the roots' c, and not their h": [[5, 5], [2, 2], [4, 4]],
    }
    case = "for trees of digits, where a root's first unit spells out its words"
    expect(found, right, case, mistakes, tolerance=0.1)
    if calls >= _PHRASES:
        raise Mistake("the roots are right, but `branch` is called for each phrase in turn")
    if calls > _HEIGHT:
        raise Mistake(
            f"`branch` is called {calls} times where {_HEIGHT} would do: "
            "put together the nodes of one height from all the trees"
        )
    if not getattr(result, "requires_grad", False):
        raise Mistake("return one tensor that keeps its gradient: join rows with `torch.stack`")
    trees = [from_brackets(tree) for tree in ("(0 3)", _TREES[1])]
    expect(answer(trees, leaf, branch), [[3, 3], [67, -1]], "when the first tree is a single word")
