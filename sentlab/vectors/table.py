"""A table of word vectors, and the questions one can ask of it."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sentlab.text import PADDING, UNKNOWN, Vocabulary
from sentlab.vectors.geometry import analogy_terms, lengths, unit
from sentlab.vectors.index import UnknownWordError, WordIndex
from sentlab.vectors.writers import write

if TYPE_CHECKING:
    from gensim.models import KeyedVectors
    from torch import nn


class Vectors:
    """Row `i` of `matrix` is the vector of `words[i]`.

    `source` names the pretrained table that this is, unchanged, and is None for any other.
    Wherever a word is missing as written, the same word in another case stands in for it.
    """

    _saved_lengths: np.ndarray | None = None

    def __init__(self, words: Iterable[str], matrix: ArrayLike, source: str | None = None) -> None:
        self.words = list(words)
        self.matrix = np.ascontiguousarray(matrix, np.float32)
        self.source = source
        if not self.words:
            raise ValueError("the vocabulary is empty: use more text, or a lower min_count")
        if not all(isinstance(word, str) for word in self.words):
            raise TypeError("every word must be a string")
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words) or not self.matrix.size:
            raise ValueError(
                f"{len(self.words):,} words need a matrix with one row each, "
                f"not one of shape {self.matrix.shape}"
            )
        if len(set(self.words)) < len(self.words):
            raise ValueError(f"{Counter(self.words).most_common(1)[0][0]!r} is listed twice")
        if not np.isfinite([self.matrix.min(), self.matrix.max()]).all():
            word = self.words[np.isfinite(self.matrix).all(axis=1).argmin()]
            raise ValueError(f"the vector of {word!r} holds NaN or infinity")

    @property
    def matrix(self) -> np.ndarray:
        """The numbers, as (words, dim). An edit in place shows in the next query."""
        self._saved_lengths = None
        return self._matrix

    @matrix.setter
    def matrix(self, matrix: np.ndarray) -> None:
        self._matrix, self._saved_lengths = matrix, None

    @property
    def dim(self) -> int:
        """How many numbers each word has."""
        return self._matrix.shape[1]

    @cached_property
    def index(self) -> WordIndex:
        """The lookup from words to rows, which is built on first use."""
        return WordIndex(self.words)

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """The row of each word, or -1 where it has none in any case."""
        return self.index.rows(words)

    def __getitem__(self, words: str | Iterable[str]) -> np.ndarray:
        """A copy of one word's vector, or a matrix for several words."""
        rows = self._known_rows([words] if isinstance(words, str) else list(words))
        return self._matrix[rows][0] if isinstance(words, str) else self._matrix[rows]

    def unit(self, words: str | Iterable[str]) -> np.ndarray:
        """The same as `vectors[words]`, scaled to length 1."""
        return unit(self[words])

    def similarity(self, first: str, second: str) -> float:
        """The cosine of the angle between two words' vectors."""
        return float(np.dot(*self.unit([first, second])))

    def neighbours(self, word: str | ArrayLike, count: int = 10) -> list[tuple[str, float]]:
        """The words nearest to a word (itself left out) or to a vector, with their cosines."""
        if isinstance(word, str):
            return self._best(self._cosines(self[[word]])[0], count, self.rows([word]).tolist())
        vector = np.asarray(word, np.float32)
        if vector.shape != (self.dim,) or not np.isfinite(vector).all():
            raise ValueError(f"expected a word, or a vector of {self.dim} finite numbers")
        return self._best(self._cosines(vector[None])[0], count, [])

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        count: int = 10,
        *,
        method: str = "add",
        exclude_inputs: bool = True,
    ) -> list[tuple[str, float]]:
        """`a` is to `b` as `c` is to what? The best answers, with their scores.

        With `method="add"` (3CosAdd) a word's score is its cosine with b - a + c, each of unit
        length. With `"mul"` (3CosMul) it is the product of its similarities to b and c over its
        similarity to a. `exclude_inputs` bars a, b and c, in any case, from being the answer.
        """
        inputs = self.unit([a, b, c])
        near, far = analogy_terms(self._cosines(inputs), method)
        scores = near[1] - far[0] + near[2]
        target = inputs[1] - inputs[0] + inputs[2]
        scores = scores / lengths(target) if method == "add" else np.exp(scores)
        barred = sum(self.index.variants([a, b, c]), []) if exclude_inputs else []
        return self._best(scores, count, barred)

    def coverage(self, tokens: Iterable[str]) -> float:
        """The share of these tokens that have a vector. Punctuation and numbers don't count."""
        counts = Counter(tokens)
        words = [word for word in counts if any(map(str.isalpha, word))] or list(counts)
        known = self.rows(words) >= 0
        return float(np.average(known, weights=[counts[word] for word in words])) if words else 0.0

    def embedding(
        self, vocabulary: Vocabulary, *, freeze: bool = True, random_range: float | None = None
    ) -> "nn.Embedding":
        """An `nn.Embedding` with a row for each of the vocabulary's ids.

        Padding and the unknown word get zeros, and padding's stay zero in training. A word with no
        vector starts uniform in ± `random_range`; by default, with the spread of the other words.
        With `freeze=False`, training changes the vectors.
        """
        import torch

        rows = np.concatenate([[-1, -1], self.rows(vocabulary.index)])
        if (rows < 0).all():
            raise ValueError("the vectors know none of these words: is it another language?")
        known = torch.from_numpy(np.asarray(self.matrix[rows[rows >= 0]]))
        table = torch.empty(len(rows), self.dim).uniform_(-1, 1)
        # Uniform numbers in ±√3 σ have the pretrained numbers' spread, as Kim suggests.
        table *= random_range or 3**0.5 * known.square().mean().sqrt()
        table[torch.from_numpy(rows >= 0)] = known
        table[[PADDING, UNKNOWN]] = 0
        return torch.nn.Embedding.from_pretrained(table, freeze, padding_idx=PADDING)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a file that `load`, gensim and most other tools can read.

        `format` is "word2vec" (text), "word2vec-binary" or "glove". By default a name ending in
        .bin gets the binary format and any other gets word2vec text. A further ending of .gz,
        .bz2, .xz or .zip compresses the file.
        """
        write(self.words, self.matrix, path, format)

    def to_gensim(self) -> "KeyedVectors":
        """The same table as gensim's type. A memory-mapped one is shared; any other is copied."""
        from gensim.models import KeyedVectors

        result = KeyedVectors(self.dim)
        result.index_to_key = list(self.words)
        result.key_to_index = {word: row for row, word in enumerate(self.words)}
        result.vectors = self.matrix.copy() if self.matrix.flags.writeable else self.matrix
        result.next_index = len(self)
        return result

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(self.index.variants([word])[0])

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        name = f"{self.source!r}, " if self.source else ""
        return f"Vectors({name}{len(self):,} words, {self.dim} dimensions)"

    def __getstate__(self) -> dict[str, Any]:
        self._saved_lengths = None  # `copy.copy` shares the matrix
        return vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def _known_rows(self, words: list[str]) -> np.ndarray:
        rows = self.rows(words)
        if (rows < 0).any():
            raise UnknownWordError(words[rows.argmin()], self.words)
        return rows

    @property
    def _lengths(self) -> np.ndarray:
        result = lengths(self._matrix) if self._saved_lengths is None else self._saved_lengths
        # They are saved only if no variable or view elsewhere could edit the matrix: its two
        # references are this table's and getrefcount's own. Reading `matrix` discards them.
        if self._matrix.flags.owndata and sys.getrefcount(self._matrix) == 2:
            self._saved_lengths = result
        return result

    def _cosines(self, queries: np.ndarray) -> np.ndarray:
        # BLAS takes longer over a product with three columns than over three with one.
        return np.stack([self._matrix @ query for query in unit(queries)]) / self._lengths

    def _best(self, scores: np.ndarray, count: int, barred: list[int]) -> list[tuple[str, float]]:
        if count < 0:
            raise ValueError(f"count must be 0 or more, not {count}")
        scores[barred] = -np.inf
        count = min(count, len(self) - len(set(barred)))
        rows = np.sort(np.argpartition(-scores, count - 1)[:count])
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        return [(self.words[row], float(scores[row])) for row in rows]
