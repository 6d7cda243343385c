"""Learning from the labels inside trees, as well as the sentences' own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sentlab.data.inputs import Sentence
from sentlab.models.batches import node_arrays
from sentlab.training.examples import Examples, TreeExamples
from sentlab.trees import Tree


def node_labels(sentences: Sequence[Sentence], labels: Sequence[Any]) -> set[Any]:
    """The labels used anywhere in the trees, once it is sure that they are the task's labels."""
    found: set[Any] = set()
    for row, (tree, label) in enumerate(zip(sentences, labels, strict=True)):
        if not isinstance(tree, Tree) or tree.label != label:
            raise ValueError(
                "supervising phrases or subtrees needs trees labelled like the sentences, such as "
                f"SST's; text {row} has no tree whose root says {label!r}. Use supervise='root'"
            )
        found.update(tree.labels[:-1])
    found.discard(None)
    if not found:
        raise ValueError("these trees have labels only at the root: use supervise='root'")
    return found | set(labels)


def with_phrases(
    examples: Examples,
    trees: Sequence[Tree],
    word_lengths: np.ndarray,
    node_targets: np.ndarray,
    sample: int | None,
    random: np.random.Generator,
) -> Examples:
    """Add every labelled phrase to the sentences or, with `sample`, that many of 2+ words.

    A tree model passes through every node anyway, so it takes each one's loss as it goes. For the
    others a phrase is an example of its own, and one that recurs is kept once, as Kim did.
    """
    weights = None if examples.weights is None else examples.weights.repeat(list(map(len, trees)))
    if isinstance(examples, TreeExamples) and sample is None:
        return replace(examples, node_targets=node_targets, weights=weights)

    heights, parent_offsets = node_arrays(trees)
    first_nodes = _first_nodes(parent_offsets)
    # Tokens up to and including each node's last leaf give where its words end.
    own_lengths = np.zeros_like(heights)
    has_word = (heights == 0) | (len(word_lengths) == len(heights))  # dependency trees: all do
    own_lengths[has_word] = word_lengths
    ends = own_lengths.cumsum()
    starts = (ends - own_lengths)[first_nodes]

    nodes = np.flatnonzero((node_targets >= 0) & (parent_offsets > 0))
    if sample is None:
        ids, width = examples.ids.tobytes(), examples.ids.itemsize
        spans = zip((starts[nodes] * width).tolist(), (ends[nodes] * width).tolist(), strict=True)
        keys = zip(
            (ids[start:end] for start, end in spans), node_targets[nodes].tolist(), strict=True
        )
        nodes = np.fromiter(dict(zip(keys, nodes.tolist(), strict=True)).values(), dtype=np.int64)
    else:
        words = has_word.cumsum()
        nodes = random.permutation(nodes[words[nodes] > words[first_nodes[nodes]]])[:sample]

    added = {"starts": starts[nodes], "lengths": (ends - starts)[nodes]}
    added["targets"] = node_targets[nodes]
    if weights is not None:
        added["weights"] = weights[nodes]
    if isinstance(examples, TreeExamples):
        added |= {"roots": nodes, "node_counts": nodes - first_nodes[nodes] + 1}
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(examples, name), more]) for name, more in added.items()
    }
    return replace(examples, **joined)


def _first_nodes(parent_offsets: np.ndarray) -> np.ndarray:
    """Where each node's subtree begins: at its leftmost leaf."""
    first = list(range(len(parent_offsets)))
    for node, offset in enumerate(parent_offsets.tolist()):
        if first[node] < first[node + offset]:
            first[node + offset] = first[node]
    return np.array(first, dtype=np.int64)
