"""Making binary trees: from other trees, or from bare words by a rule."""

from collections.abc import Callable, Sequence

from sentlab.limits import MAX_TREE_NODES
from sentlab.trees.tree import Label, Tree


def binarise(tree: Tree) -> Tree:
    """Give every phrase two children.

    A chain of only children collapses to one node, with the highest label on it. A wider phrase
    branches to the right, and the nodes that this adds have no label.
    """
    tree.require_phrases()
    if set(tree.arities) <= {0, 2}:
        return tree
    labels: list[Label] = []
    arities: list[int] = []
    for label, arity in zip(tree.labels, tree.arities, strict=True):
        if arity == 1:
            labels[-1] = labels[-1] if label is None else label
        else:
            labels += [None] * (arity - 2) + [label]
            arities += [2] * (arity - 1) or [0]
    return Tree(tree.words, tuple(labels), tuple(arities))


def from_splits(words: Sequence[str], split: Callable[[int, int], int]) -> Tree:
    """The unlabelled binary tree that cuts each `words[start:end]` at `split(start, end)`."""
    if isinstance(words, str):
        raise TypeError("expected a list of words, not one string: tokenise it first")
    if len(words) == 0:
        raise ValueError("a tree needs at least one word")
    if 2 * len(words) - 1 > MAX_TREE_NODES:
        raise ValueError(f"{len(words):,} words are past the limit of {MAX_TREE_NODES:,} nodes")
    arities = []
    pending = [(0, len(words))]
    while pending:  # parent, right, left: post-order backwards
        start, end = pending.pop()
        arities.append(0 if end - start == 1 else 2)
        if end - start > 1:
            middle = split(start, end)
            if not start < middle < end:
                raise ValueError(f"cannot cut words {start}:{end} at {middle}")
            pending += [(start, middle), (middle, end)]
    return Tree(tuple(words), (None,) * len(arities), tuple(reversed(arities)))


def balanced(words: Sequence[str]) -> Tree:
    """The shallowest tree: every phrase is cut in half."""
    return from_splits(words, lambda start, end: (start + end) // 2)


def right_branching(words: Sequence[str]) -> Tree:
    """The deepest tree: every phrase is its first word and the rest."""
    return from_splits(words, lambda start, end: start + 1)
