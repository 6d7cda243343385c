"""Batching by height: all the nodes of one height, from every tree in a batch, in one call."""

from collections.abc import Callable
from functools import partial
from typing import Any

from torch import Tensor

from sentlab.models.batches import TreeBatch
from sentlab.models.encoder import Encoder
from sentlab.models.node_table import NodeTable


class _OverTrees(Encoder):
    training_defaults = {
        "epochs": (10, 5),  # a pair has the values for few examples, and for many
        "batch_size": (25, 64),
        "learning_rate": (0.004, 0.01),
        "schedule": "warm-up",
        "decoupled_decay": 0.2,
        "average": 0,
    }

    def leaf(self, x: Tensor) -> Any:
        """The state of each distinct word in the batch, from its vector: x is (words, dim)."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `leaf`")

    def forward(self, batch: TreeBatch) -> Tensor:  # type: ignore[override]
        """Scores for each of the batch's `outputs`."""
        return self.output(self.dropout(self.encode(batch)))


class TreeEncoder(_OverTrees):
    """A model over binary trees. Subclass it, set `self.output`, and write `leaf(x)` and `branch`.

    A state is a tensor, or a tuple of tensors such as (h, c), with a row for each node. The state,
    or its first part, is the node's vector, which `output` scores.
    """

    structure = "binary tree"
    # From the ladder study: at the model's own rate, tuned pretrained vectors soon overfit.
    tuning_defaults = {"embedding_learning_rate": 0.0005, "embedding_dropout": 0.25}

    def branch(self, left: Any, right: Any) -> Any:
        """The states of some phrases, from those of their left and right children."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `branch`")

    def encode(self, batch: TreeBatch) -> Tensor:
        """The vector of each of the batch's `outputs`: the same as a recursion over each tree."""
        batch.require_binary()
        states = NodeTable(self.leaf(self.embedding(batch.words)), sum(batch.level_sizes))
        for children in batch.children.split(batch.level_edges):
            states.append(self.branch(states.read(children[0::2]), states.read(children[1::2])))
        return states.vectors(batch.outputs)


class UnorderedTreeEncoder(_OverTrees):
    """As `TreeEncoder`, for nodes with any number of children, and for dependency trees."""

    structure = "tree"

    def branch(self, x: Tensor | None, children: Any, parents: Tensor, total: Callable) -> Any:
        """The states of some nodes.

        Args:
            x: In a dependency tree, the vector of each node's own word. Otherwise None.
            children: The states of all their children, a row for each child.
            parents: For each child, the number of its parent among these nodes.
            total: A function that turns a row for each child into their sum for each node.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method `branch`")

    def encode(self, batch: TreeBatch) -> Tensor:
        """The vector of each of the batch's `outputs`: the same as a recursion over each tree."""
        x, sizes = self.embedding(batch.words), batch.level_sizes
        states = NodeTable(self.leaf(x), sum(sizes))
        words = [None] * len(sizes) if batch.heads is None else x[batch.heads].split(sizes)
        edges = (ends.split(batch.level_edges) for ends in (batch.children, batch.parents))
        for size, own, children, rows in zip(sizes, words, *edges, strict=True):
            parents = rows - states.filled
            total = partial(_sum_by_parent, parents, size)
            states.append(self.branch(own, states.read(children), parents, total))
        return states.vectors(batch.outputs)


def _sum_by_parent(parents: Tensor, size: int, rows: Tensor) -> Tensor:
    return rows.new_zeros(size, *rows.shape[1:]).index_add(0, parents, rows)
