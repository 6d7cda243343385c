"""Trees with a word at every node."""

from collections.abc import Sequence
from dataclasses import dataclass

from sentlab.trees.tree import Label, Tree


@dataclass(frozen=True, repr=False)
class DependencyTree(Tree):
    """Each node is a word, and its children are the words that depend on it.

    Like the labels, `words` are in post-order. `positions` gives their order in the sentence.
    """

    positions: tuple[int, ...]

    @classmethod
    def from_heads(
        cls, words: Sequence[str], heads: Sequence[int], label: Label = None
    ) -> "DependencyTree":
        """As in CoNLL-U: each word's head is a word's number, from 1, or 0 for the root."""
        dependents: dict[int, list[int]] = {}
        for number, head in enumerate(heads, 1):
            dependents.setdefault(head, []).append(number)
        order, pending = [], dependents.get(0, [])[:1]
        while pending:  # parent, then children from the right: post-order backwards
            order.append(pending.pop())
            pending += dependents.get(order[-1], [])
        if not len(order) == len(heads) == len(words) > 0:
            raise ValueError("each word needs a head, and all must lead to one root, with head 0")
        order.reverse()
        return cls(
            tuple(words[number - 1] for number in order),
            (None,) * (len(order) - 1) + (label,),
            tuple(len(dependents.get(number, [])) for number in order),
            tuple(number - 1 for number in order),
        )

    @property
    def text(self) -> str:
        """The words in the sentence's order, joined by spaces."""
        return " ".join(word for _, word in sorted(zip(self.positions, self.words, strict=True)))

    def require_phrases(self) -> None:
        raise ValueError("this needs a tree of phrases, with words at its leaves only")

    def _word_count(self) -> int:
        return len(self)

    def _slice(self, start: int, end: int, first_word: int) -> "DependencyTree":
        return DependencyTree(*(field[start:end] for field in vars(self).values()))
