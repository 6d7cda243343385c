"""From a user's texts or trees to examples, the same way in training and afterwards."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress, repeat

import numpy as np

from sentlab.data.inputs import Sentence
from sentlab.limits import MAX_TOKENS
from sentlab.models.batches import node_arrays
from sentlab.parsing import parse
from sentlab.text import UNKNOWN, Vocabulary, normalise
from sentlab.training.examples import Examples, TreeExamples
from sentlab.trees import DependencyTree, Tree, balanced, binarise
from sentlab.vectors import Vectors, load

NO_WORD = ""  # stands in for an empty text; never in a vocabulary, so it reads as unknown


@dataclass
class Tokenised:
    tokens: list[list[str]]  # one list a sentence
    trees: list[Tree] | None  # for a tree model


@dataclass
class Reader:
    tokeniser: Callable[[str], Iterable[str]]
    structure: str  # what the model takes: "sequence", "binary tree", "tree" or "dependency tree"
    vocabulary: Vocabulary
    pretrained: Vectors | str | None = None  # a name is loaded when a word first needs it

    def suited_to(self, sentences: Sequence[Sentence]) -> "Reader":
        """A model for any trees is trained on one kind, and from then on takes only that kind."""
        if self.structure == "tree" and isinstance(sentences[0], DependencyTree):
            return replace(self, structure="dependency tree")
        return self

    def tokenise(self, sentences: Sequence[Sentence], first_row: int = 0) -> Tokenised:
        """Tokenise sentences and, if the model needs trees, parse those that have none."""
        leaf_token = cache(self._leaf_token)
        tokens = []
        for row, sentence in enumerate(sentences, first_row):
            if isinstance(sentence, Tree) and self.structure != "sequence":
                tokens.append(list(map(leaf_token, sentence.words)))
            else:
                text = sentence if isinstance(sentence, str) else sentence.text
                tokens.append(self._tokens(text) or [NO_WORD])
            if len(tokens[-1]) > MAX_TOKENS:
                raise ValueError(
                    f"text {row} (counting from 0) has {len(tokens[-1]):,} tokens, past the limit "
                    f"of {MAX_TOKENS:,}: cut it into parts"
                )
        if self.structure == "sequence":
            return Tokenised(tokens, None)
        wanted = self.structure == "dependency tree"
        if any(isinstance(given, DependencyTree) != wanted for given in sentences):
            raise ValueError(
                'dependency trees need a model such as "child-sum", and cannot be mixed with plain '
                "texts or other trees, in training or afterwards"
            )
        bare = [own for own, given in zip(tokens, sentences, strict=True) if isinstance(given, str)]
        parsed = iter(parse(bare) if bare else [])
        trees = [given if isinstance(given, Tree) else next(parsed) for given in sentences]
        if self.structure == "binary tree":
            trees = [binarise(tree) for tree in trees]
        return Tokenised(tokens, trees)

    def word_lengths(self, trees: Sequence[Tree], sentences: Tokenised) -> np.ndarray:
        """How many of the sentences' tokens each word of their trees accounts for."""
        if sentences.trees is not None:
            return np.ones(sum(map(len, sentences.tokens)), dtype=np.int64)
        tokens_of = cache(self._tokens)
        lengths: list[int] = []
        for row, (tree, tokens) in enumerate(zip(trees, sentences.tokens, strict=True)):
            leaves = list(map(tokens_of, tree.words))
            if not all(leaves) or list(chain.from_iterable(leaves)) != tokens:
                raise ValueError(
                    "to supervise phrases, the tokeniser must keep every leaf and split it the "
                    f"same way alone as in its sentence, unlike in tree {row}. Use supervise='root'"
                )
            lengths += list(map(len, leaves))
        return np.array(lengths, dtype=np.int64)

    def examples(self, sentences: Tokenised, targets: np.ndarray | None = None) -> Examples:
        tokens = list(chain.from_iterable(sentences.tokens))
        known = map(self.vocabulary.index.get, tokens, repeat(UNKNOWN))
        ids = np.fromiter(known, dtype=np.int64, count=len(tokens))
        unseen = self._borrow(tokens, ids)

        lengths = np.fromiter(map(len, sentences.tokens), dtype=np.int64)
        targets = np.full_like(lengths, -1) if targets is None else targets
        runs = ids, lengths.cumsum() - lengths, lengths, targets
        if sentences.trees is None:
            return Examples(*runs, unseen=unseen)
        counts = np.fromiter(map(len, sentences.trees), dtype=np.int64)
        nodes = node_arrays(sentences.trees)
        return TreeExamples(*runs, counts.cumsum() - 1, counts, *nodes, unseen=unseen)

    def hiding(self, sentence: Sentence) -> tuple[list[str], Callable[[np.ndarray], Examples]]:
        """A sentence's words, and what makes a copy of it for each row of a mask of hidden ones."""
        tokenised = self.tokenise([sentence])
        whole = self.examples(tokenised)
        repeated = ["lengths", "targets", *(["roots", "node_counts"] if tokenised.trees else [])]
        return tokenised.tokens[0], lambda hidden: replace(  # they all share the one tree
            whole,
            ids=np.where(hidden, UNKNOWN, whole.ids).ravel(),
            starts=np.arange(len(hidden)) * len(whole.ids),
            **{name: getattr(whole, name).repeat(len(hidden)) for name in repeated},
        )

    def made_up(self, sentences: list[list[int]]) -> Examples:
        """Examples from word ids, with trees of a fixed shape if the model needs them."""
        tokens = list(map(self.vocabulary.decode, sentences))
        trees = [
            DependencyTree.from_heads(words, [(place + 1) // 2 for place in range(len(words))])
            if self.structure == "dependency tree"
            else balanced(words)
            for words in tokens
        ]
        plain = replace(self, pretrained=None)
        return plain.examples(Tokenised(tokens, None if self.structure == "sequence" else trees))

    def vectors(self) -> Vectors | None:
        if isinstance(self.pretrained, str):
            self.pretrained = load(self.pretrained)
        return self.pretrained

    def commonest_vectors(self, count: int | None) -> Vectors | None:
        """The first `count` pretrained vectors, and those of the vocabulary's words; or all."""
        if count is not None and (not isinstance(count, int | np.integer) or count < 0):
            raise ValueError(f"pretrained_words must be a whole number from 0, not {count!r}")
        if (vectors := self.vectors()) is None or count is None:
            return vectors
        own = vectors.rows(self.vocabulary.index)  # a warm start must know which words had one
        rows = np.union1d(np.arange(min(count, len(vectors))), own[own >= 0])
        return Vectors([vectors.words[row] for row in rows], vectors.matrix[rows])

    def lacking_vectors(self) -> list[int]:
        """The ids of the vocabulary's words that have no pretrained vector."""
        if (vectors := self.vectors()) is None:
            return []
        words = self.vocabulary.index
        return list(compress(words.values(), vectors.rows(words) < 0))

    def _borrow(self, tokens: list[str], ids: np.ndarray) -> np.ndarray | None:
        places = np.flatnonzero(ids == UNKNOWN).tolist()
        words = sorted({tokens[place] for place in places} - {NO_WORD})
        if not words or (vectors := self.vectors()) is None:
            return None
        rows = vectors.rows(words)
        found = [word for word, row in zip(words, rows, strict=True) if row >= 0]
        borrowed = {word: id_ for id_, word in enumerate(found, len(self.vocabulary))}
        ids[places] = [borrowed.get(tokens[place], UNKNOWN) for place in places]
        return np.array(vectors.matrix[rows[rows >= 0]], dtype=np.float32) if found else None

    def _leaf_token(self, word: str) -> str:
        tokens = self._tokens(word)
        if len(tokens) == 1:
            return tokens[0]
        return normalise(word, getattr(self.tokeniser, "lowercase", True))

    def _tokens(self, text: str) -> list[str]:
        tokens = self.tokeniser(text)
        if not isinstance(tokens, str) and isinstance(tokens, Iterable):
            tokens = list(tokens)
            if not tokens or isinstance(tokens[0], str):
                return tokens
        raise TypeError(f"a tokeniser must return a list of strings, not {tokens!r:.60}")
