"""The binary Tree-LSTM's phrases, a level at a time, with the backward pass written by hand.

Autograd would record some twenty small operations a level and make a whole gradient of U at each.
Here the levels write into shared buffers, and whatever doesn't depend on the level above (the
gates' derivatives, U's gradient) is done once for all phrases.
"""

from typing import Any

import torch
from torch import Tensor, nn

from sentlab.models.batches import TreeBatch
from sentlab.models.fast.products import product


def compose_levels(h: Tensor, c: Tensor, U: nn.Linear, batch: TreeBatch) -> Tensor:
    """h for every row of the batch, given the words' h and c: `TreeLSTM.branch`, repeated."""
    batch.require_binary()
    if not batch.level_sizes:
        return h
    return _ComposeLevels.apply(h, c, U.weight, U.bias, batch.children, batch.level_sizes)


class _ComposeLevels(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        word_h: Tensor,
        word_c: Tensor,
        weight: Tensor,
        bias: Tensor,
        children: Tensor,
        sizes: list[int],
    ) -> Tensor:
        (words, hidden), phrases = word_h.shape, sum(sizes)
        h, c = (nn.functional.pad(state, (0, 0, 0, phrases)) for state in (word_h, word_c))
        below_h, below_c = h.new_empty(2, 2 * phrases, hidden)  # each phrase's two children
        gates = h.new_empty(phrases, 5 * hidden)  # o, i, f_left, f_right, u
        all_tanh_c = h.new_empty(phrases, hidden)  # tanh(c)

        by_edge = (x.split([2 * size for size in sizes]) for x in (children, below_h, below_c))
        by_phrase = (x.split(sizes) for x in (gates, h[words:], c[words:], all_tanh_c))
        for rows, child_h, child_c, g, new_h, new_c, tanh_c in zip(
            *by_edge, *by_phrase, strict=True
        ):
            joined = torch.index_select(h, 0, rows, out=child_h).view(-1, 2 * hidden)
            c_left, c_right = (
                torch.index_select(c, 0, rows, out=child_c).view(-1, 2, hidden).unbind(1)
            )
            o, i, f_left, f_right, u = g.chunk(5, dim=1)
            sums = product(joined, weight, bias)
            torch.sigmoid(sums, out=g)
            torch.tanh(sums[:, 4 * hidden :], out=u)
            torch.mul(i, u, out=new_c).addcmul_(f_left, c_left).addcmul_(f_right, c_right)
            torch.mul(o, torch.tanh(new_c, out=tanh_c), out=new_h)

        ctx.save_for_backward(weight, children, below_h, below_c, gates, all_tanh_c)
        ctx.sizes = sizes
        return h

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        weight, children, below_h, below_c, gates, all_tanh_c = ctx.saved_tensors
        sizes, (phrases, hidden) = ctx.sizes, all_tanh_c.shape
        words = len(gradient) - phrases
        gates = gates.view(phrases, 5, hidden)
        o, i, forget, u = gates[:, 0], gates[:, 1], gates[:, 2:4], gates[:, 4]

        # How h moves with o's input, and c with each other gate's. The loop scales these in place.
        slopes = torch.addcmul(gates, gates, gates, value=-1)  # a sigmoid's derivative is s - s²
        slopes[:, 0] *= all_tanh_c
        slopes[:, 1] *= u
        slopes[:, 2:4] *= below_c.view(phrases, 2, hidden)
        torch.addcmul(i, i * u, u, value=-1, out=slopes[:, 4])  # i (1 - u²)
        h_by_c = torch.addcmul(o, o * all_tanh_c, all_tanh_c, value=-1)  # o (1 - tanh² c)

        d_h, d_c = gradient.clone(), torch.zeros_like(gradient)
        per_phrase = (
            *(d_h[words:, None], d_c[words:, None], h_by_c[:, None], forget),
            *(slopes[:, :1], slopes[:, 1:], slopes.flatten(1)),
        )
        by_edge = children.split([2 * size for size in sizes])
        levels = list(zip(by_edge, *(x.split(sizes) for x in per_phrase), strict=True))
        for rows, level_h, level_c, through, f, d_o, d_others, d_gates in reversed(levels):
            level_c.addcmul_(level_h, through)
            d_o *= level_h
            d_others *= level_c
            d_h.index_add_(0, rows, product(d_gates, weight.T).view(-1, hidden))
            d_c.index_add_(0, rows, (f * level_c).view(-1, hidden))

        d_gates = slopes.flatten(1)
        d_weight = product(below_h.view(phrases, -1).T, d_gates.T).T
        return d_h[:words], d_c[:words], d_weight, d_gates.sum(0), None, None
