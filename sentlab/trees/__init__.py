"""Parse trees: the type, the bracket format and changes of shape."""

from sentlab.trees.brackets import from_brackets, read, to_brackets
from sentlab.trees.dependencies import DependencyTree
from sentlab.trees.shapes import balanced, binarise, from_splits, right_branching
from sentlab.trees.tree import Label, Tree

__all__ = [
    "DependencyTree",
    "Label",
    "Tree",
    "balanced",
    "binarise",
    "from_brackets",
    "from_splits",
    "read",
    "right_branching",
    "to_brackets",
]
