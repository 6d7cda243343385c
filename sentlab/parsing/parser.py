"""From texts to trees."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open

from sentlab.limits import MAX_CHARACTERS, MAX_TOKENS
from sentlab.parsing import segments
from sentlab.parsing.chart import best_splits
from sentlab.parsing.features import Lexicon, plain_form
from sentlab.parsing.network import SpanScorer
from sentlab.text import Vocabulary, tokenise
from sentlab.trees import Tree, from_splits

PACKAGED_WEIGHTS = Path(__file__).with_name("weights.safetensors")
FORMAT = "sentlab-parser-1"  # int8 weights and their scales, with the lexicon in the header
_BLOCK_WORDS = 256  # in one call of the network
_BLOCKS_PER_CHART = 24

Words = tuple[str, ...]


def parse(sentences: Iterable[str | Iterable[str]]) -> list[Tree]:
    """An unlabelled binary tree for each sentence, or for each text of many sentences.

    A string is tokenised by `sentlab.text.tokenise`; a list of tokens becomes the leaves as it is.
    An empty text gives one leaf that holds "". No tree depends on the other sentences in the call.

    >>> [phrase.text for phrase in parse(["The plot isn't new"])[0].children]
    ['the plot', "is n't new"]
    """
    return _packaged_parser().parse(sentences)


@cache
def _packaged_parser() -> "Parser":
    return Parser.load(PACKAGED_WEIGHTS)


@dataclass(frozen=True)
class Parser:
    """A trained parser. `parse` uses the one in the package; `Parser.load` reads another."""

    lexicon: Lexicon
    network: SpanScorer

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Parser":
        """Read the weights that `python -m tools.train_parser` wrote."""
        try:
            with safe_open(Path(path).expanduser(), framework="pt") as file:
                header, names = file.metadata() or {}, file.keys()
                tensors = {name: file.get_tensor(name) for name in names}
        except SafetensorError as error:
            raise ValueError(f"{path} is damaged, or is not a parser's file: {error}") from None
        if header.get("format") != FORMAT:
            raise ValueError(f"{path} has the format {header.get('format')!r}, not {FORMAT!r}")
        words, spellings = (Vocabulary(header[key].split(" ")) for key in ("words", "spellings"))
        # Initialising a network draws random numbers, which must not change the caller's.
        with torch.random.fork_rng(devices=[]), torch.device("cpu"):
            network = SpanScorer(len(words), len(spellings)).float().eval()
        network.load_state_dict(
            {name: tensors[name] * tensors[f"{name}.scale"] for name in network.state_dict()}
        )
        return cls(Lexicon(words, spellings), network)

    def parse(self, sentences: Iterable[str | Iterable[str]]) -> list[Tree]:
        """What `sentlab.parsing.parse` gives, but from this parser."""
        if isinstance(sentences, str | bytes):
            raise TypeError("expected a list of sentences, not one string: use parse([text])")
        texts = [_words(sentence, position) for position, sentence in enumerate(sentences)]
        forms = {word: plain_form(word) for word in set(chain.from_iterable(texts))}
        features = {word: self.lexicon.encode(form) for word, form in forms.items()}
        segmented = []
        for words in texts:
            spans = segments.split([forms[word] for word in words])
            segmented.append([words[span] for span in spans])
        trees = {}
        for batch in _batches(chain.from_iterable(segmented)):
            ids = np.array([[features[word] for word in words] for words in batch], dtype=np.int64)
            for segment, splits in zip(batch, self._splits(ids), strict=True):
                trees[segment] = from_splits(segment, splits.item)
        return [segments.join([trees[segment] for segment in text]) for text in segmented]

    @torch.inference_mode()
    def _splits(self, ids: np.ndarray) -> np.ndarray:
        # A matrix product rounds differently as its shape changes, which could change a near tie.
        # So segments of one length always reach the network in zero-padded blocks of one size.
        count, length, _ = ids.shape
        rows = _BLOCK_WORDS // length
        padded = torch.from_numpy(np.pad(ids, [(0, -count % rows), (0, 0), (0, 0)]))
        scores = torch.cat([self.network(block) for block in padded.split(rows)])
        return best_splits(scores[:count]).numpy()


def _words(sentence: str | Iterable[str], position: int) -> Words:
    if isinstance(sentence, str):
        if len(sentence) > MAX_CHARACTERS:
            raise ValueError(f"text {position} is past the limit of {MAX_CHARACTERS:,} characters")
        sentence = tokenise(sentence)
    if not isinstance(sentence, Iterable):
        raise TypeError(f"text {position} is {sentence!r}: expected a string or a list of tokens")
    words = tuple(islice(sentence, MAX_TOKENS + 1))
    if len(words) > MAX_TOKENS:
        raise ValueError(f"text {position} is past the limit of {MAX_TOKENS:,} tokens")
    if not all(isinstance(word, str) for word in words):
        raise TypeError(f"text {position} has a token that is not a string")
    return words or ("",)


def _batches(all_segments: Iterable[Words]) -> Iterator[Sequence[Words]]:
    """Each distinct segment once, among others of its length."""
    by_length = defaultdict(list)
    for segment in dict.fromkeys(all_segments):
        by_length[len(segment)].append(segment)
    for length, group in by_length.items():
        size = _BLOCK_WORDS // length * _BLOCKS_PER_CHART
        for first in range(0, len(group), size):
            yield group[first : first + size]
