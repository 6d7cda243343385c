"""The tree type."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain

from sentlab.limits import MAX_TREE_NODES

Label = int | str | None


@dataclass(frozen=True, repr=False)
class Tree:
    """A sentence's parse tree, with a label (or None) at every node.

    Nodes are listed in post-order: children before their parent, so the root is last. Flat lists
    need no recursion, however deep the tree, and a batch of them joins into arrays cheaply.
    `label`, `is_leaf` and `children` give the familiar recursive view.
    """

    words: tuple[str, ...]  # one per leaf, left to right
    labels: tuple[Label, ...]  # one per node
    arities: tuple[int, ...]  # one per node: how many children it has

    def __post_init__(self) -> None:
        nodes = len(self.arities)
        if nodes > MAX_TREE_NODES:
            raise ValueError(f"a tree of {nodes:,} nodes is past the limit of {MAX_TREE_NODES:,}")
        if (len(self.labels), sum(self.arities) + 1) != (nodes, nodes):
            raise ValueError("a tree needs one root, and one label per node")
        if self._word_count() != len(self.words):
            raise ValueError("a tree needs one word per leaf")
        if min(self.arities) < 0 or min(accumulate(1 - arity for arity in self.arities)) < 1:
            raise ValueError("a tree lists its nodes in post-order: children before their parent")

    @classmethod
    def leaf(cls, word: str, label: Label = None) -> "Tree":
        """A tree of one word."""
        return cls((word,), (label,), (0,))

    @classmethod
    def join(cls, children: Sequence["Tree"], label: Label = None) -> "Tree":
        """A new root above `children`."""
        return cls(
            tuple(chain.from_iterable(child.words for child in children)),
            (*chain.from_iterable(child.labels for child in children), label),
            (*chain.from_iterable(child.arities for child in children), len(children)),
        )

    def __len__(self) -> int:
        """The number of nodes."""
        return len(self.arities)

    def __repr__(self) -> str:
        return f"Tree({self.text!r}, label={self.label!r}, nodes={len(self)})"

    @property
    def label(self) -> Label:
        """The root's label."""
        return self.labels[-1]

    @property
    def text(self) -> str:
        """The words, joined by spaces."""
        return " ".join(self.words)

    @property
    def is_leaf(self) -> bool:
        """Whether the tree is a single word."""
        return len(self) == 1

    @property
    def children(self) -> list["Tree"]:
        """The trees directly under the root, from left to right."""
        children = []
        start = first_word = 0
        for node in self.child_nodes()[-1]:
            children.append(self._slice(start, node + 1, first_word))
            start, first_word = node + 1, first_word + len(children[-1].words)
        return children

    def subtree(self, node: int) -> "Tree":
        """The tree under the node with this position in post-order."""
        end = range(len(self))[node] + 1
        start, missing = end, 1
        while missing:
            start -= 1
            missing += self.arities[start] - 1
        return self._slice(start, end, first_word=self.arities[:start].count(0))

    def require_phrases(self) -> None:
        pass  # a dependency tree refuses

    def _word_count(self) -> int:
        return self.arities.count(0)

    def _slice(self, start: int, end: int, first_word: int) -> "Tree":
        arities = self.arities[start:end]
        words = self.words[first_word : first_word + arities.count(0)]
        return Tree(words, self.labels[start:end], arities)

    def child_nodes(self) -> list[list[int]]:
        """For each node, the positions of its children."""
        children: list[list[int]] = []
        waiting: list[int] = []
        for node, arity in enumerate(self.arities):
            first = len(waiting) - arity
            children.append(waiting[first:])
            waiting[first:] = [node]
        return children

    def spans(self) -> list[tuple[int, int]]:
        """For each node, the `start, end` such that it covers `words[start:end]`."""
        self.require_phrases()
        spans: list[tuple[int, int]] = []
        end = 0
        for children in self.child_nodes():
            end += not children
            spans.append((spans[children[0]][0] if children else end - 1, end))
        return spans

    def heights(self) -> list[int]:
        """For each node, the longest way down to a leaf. Leaves have height 0."""
        heights: list[int] = []
        for children in self.child_nodes():
            heights.append(1 + max(heights[child] for child in children) if children else 0)
        return heights

    def with_labels(self, labels: Sequence[Label]) -> "Tree":
        """The same tree with other labels, given in post-order."""
        return replace(self, labels=tuple(labels))
