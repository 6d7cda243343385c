"""Examples held as flat arrays, from which any batch can be made quickly."""

from dataclasses import dataclass, field

import numpy as np

from sentlab.models import Batch, SequenceBatch, TreeBatch


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`range(start, start + length)` for each pair, end to end."""
    ends = lengths.cumsum()
    return np.arange(ends[-1]) + np.repeat(starts - (ends - lengths), lengths)


@dataclass
class Examples:
    """Runs of word ids. A phrase is a run inside its sentence's, so it costs no copy."""

    ids: np.ndarray  # (tokens,)
    starts: np.ndarray  # (examples,)
    lengths: np.ndarray  # (examples,)
    targets: np.ndarray  # (examples,) class numbers, -1 where there is none; or real values
    # The pretrained vectors for the ids after the vocabulary's: see `sentlab.models.unseen_words`.
    unseen: np.ndarray | None = field(default=None, kw_only=True)
    weights: np.ndarray | None = field(default=None, kw_only=True)  # one for each of `all_targets`

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def sizes(self) -> np.ndarray:
        """What a batch's examples should have in common for it to run fast."""
        return self.lengths

    @property
    def all_targets(self) -> np.ndarray:
        """The target of everything that a model may score: examples, or the nodes of trees."""
        return self.targets

    def batch(self, rows: np.ndarray) -> tuple[Batch, np.ndarray]:
        """These examples as a model's input, and its outputs' places in `all_targets`."""
        return SequenceBatch.pack(self._ids(rows), self.lengths[rows]), rows

    def sample_rows(self) -> np.ndarray:
        """Up to 16 rows, from the shortest to the longest."""
        places = np.linspace(0, len(self) - 1, min(16, len(self))).astype(int)
        return self.lengths.argsort(kind="stable")[places]

    def made_up(self) -> list[list[int]]:
        """Random ids in sentences of the usual lengths. Storing them gives no text away."""
        random, lengths = np.random.default_rng(0), self.lengths[self.sample_rows()[::-3]]
        return [random.choice(self.ids, min(length, 60)).tolist() for length in lengths]

    def _ids(self, rows: np.ndarray) -> np.ndarray:
        return self.ids[ranges(self.starts[rows], self.lengths[rows])]


@dataclass
class TreeExamples(Examples):
    """Examples with a tree each: a run of nodes in post-order, as well as a run of words."""

    roots: np.ndarray  # (examples,) each one's last node
    node_counts: np.ndarray  # (examples,)
    heights: np.ndarray  # (nodes,)
    parent_offsets: np.ndarray  # (nodes,) how far on each node's parent stands
    node_targets: np.ndarray | None = None  # (nodes,) to supervise more than the roots

    @property
    def sizes(self) -> np.ndarray:
        return self.heights[self.roots] + 1

    @property
    def all_targets(self) -> np.ndarray:
        return self.targets if self.node_targets is None else self.node_targets

    def batch(self, rows: np.ndarray) -> tuple[Batch, np.ndarray]:
        counts = self.node_counts[rows]
        nodes = ranges(self.roots[rows] - counts + 1, counts)
        outputs, places = counts.cumsum() - 1, rows
        parent_offsets = self.parent_offsets[nodes]
        parent_offsets[outputs] = 0  # a subtree's root has no parent in this batch
        if self.node_targets is not None:
            outputs = np.flatnonzero(self.node_targets[nodes] >= 0)
            places = nodes[outputs]
        return TreeBatch.pack(self._ids(rows), self.heights[nodes], parent_offsets, outputs), places
