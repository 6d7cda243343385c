"""Sentences and trees, packed into tensors.

Half the tokens in a batch repeat another, so both kinds of batch list each distinct word once.
All that depends on the data's shape is worked out here, so no step waits for the GPU's answer.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from sentlab.text import PADDING
from sentlab.trees import Tree


class SequenceBatch(NamedTuple):
    """Sentences of at least one word each. A model takes their `tokens` and `lengths`."""

    words: Tensor  # (words,) the distinct word ids
    positions: Tensor  # (batch, time) 0 for padding, else 1 + the word's place in `words`
    lengths: Tensor  # (batch,)

    @property
    def tokens(self) -> Tensor:
        """The usual padded matrix of word ids."""
        return torch.nn.functional.pad(self.words, (1, 0), value=PADDING)[self.positions]

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> "SequenceBatch":
        """A batch of sentences given as lists of word ids."""
        return cls.pack(np.concatenate(sentences), np.array([len(ids) for ids in sentences]))

    @classmethod
    def pack(cls, ids: np.ndarray, lengths: np.ndarray) -> "SequenceBatch":
        """A batch of sentences whose word ids stand end to end."""
        words, places = np.unique(ids, return_inverse=True)
        positions = np.zeros((len(lengths), lengths.max()), dtype=np.int64)
        positions[np.arange(positions.shape[1]) < lengths[:, None]] = places + 1
        return cls(*map(torch.from_numpy, (words, positions, lengths)))


class TreeBatch(NamedTuple):
    """Trees as rows of one table: first the distinct words, then the phrases by height.

    A phrase's children are all lower than it, so a whole level can be computed at once.
    """

    words: Tensor  # (words,) the distinct word ids
    children: Tensor  # (edges,) the rows of each phrase's children, phrase by phrase
    parents: Tensor  # (edges,) the row of each child's parent
    outputs: Tensor  # (outputs,) the rows to classify
    level_sizes: list[int]  # how many phrases have height 1, 2, ...
    level_edges: list[int]  # how many children they have between them
    heads: Tensor | None = None  # (phrases,) in dependency trees, the row of each one's own word

    def to(self, device: str | torch.device) -> "TreeBatch":
        """The same batch on another device."""
        moved: list[Any] = [x.to(device) if isinstance(x, Tensor) else x for x in self]
        return TreeBatch(*moved)

    def require_binary(self) -> None:
        if self.heads is not None or self.level_edges != [2 * size for size in self.level_sizes]:
            raise ValueError("this model needs binary trees: see sentlab.trees.binarise")

    @classmethod
    def of(
        cls, trees: Sequence[Tree], sentences: Sequence[Sequence[int]], every_node: bool = False
    ) -> "TreeBatch":
        """A batch of trees and their word ids that outputs roots, or every node in post-order."""
        heights, parent_offsets = node_arrays(trees)
        outputs = np.flatnonzero((parent_offsets == 0) | every_node)
        return cls.pack(np.concatenate(sentences), heights, parent_offsets, outputs)

    @classmethod
    def pack(
        cls, ids: np.ndarray, heights: np.ndarray, parent_offsets: np.ndarray, outputs: np.ndarray
    ) -> "TreeBatch":
        """A batch from word ids, the result of `node_arrays`, and the nodes to classify."""
        words, places = np.unique(ids, return_inverse=True)
        leaves = np.flatnonzero(heights == 0)
        phrases = np.argsort(heights, kind="stable")[len(leaves) :]
        if len(ids) not in (len(leaves), len(heights)):
            raise ValueError("a batch needs a word id for each leaf, or else for each node")
        rows, heads = np.empty_like(heights), None
        if len(ids) > len(leaves):
            places, heads = places[leaves], torch.from_numpy(places[phrases])
        rows[leaves] = places
        rows[phrases] = len(words) + np.arange(len(phrases))

        children = np.flatnonzero(parent_offsets)
        parents = children + parent_offsets[children]
        by_parent = np.argsort(rows[parents], kind="stable")  # stable keeps left before right
        return cls(
            torch.from_numpy(words),
            torch.from_numpy(rows[children[by_parent]]),
            torch.from_numpy(rows[parents[by_parent]]),
            torch.from_numpy(rows[outputs]),
            np.bincount(heights)[1:].tolist(),
            np.bincount(heights[parents])[1:].tolist(),
            heads,
        )


Batch = SequenceBatch | TreeBatch


def node_arrays(trees: Sequence[Tree]) -> tuple[np.ndarray, np.ndarray]:
    """For the trees' nodes, end to end: each one's height, and how far on its parent stands.

    A root's offset is 0. Neither number depends on where a tree stands, so any trees' slices can
    be joined into a batch.
    """
    arities = list(chain.from_iterable(tree.arities for tree in trees))
    heights, parent_offsets = [0] * len(arities), [0] * len(arities)
    waiting: list[int] = []
    for node, arity in enumerate(arities):
        for _ in range(arity):
            child = waiting.pop()
            parent_offsets[child] = node - child
            if heights[child] >= heights[node]:
                heights[node] = heights[child] + 1
        waiting.append(node)
    return np.array(heights, dtype=np.int64), np.array(parent_offsets, dtype=np.int64)
