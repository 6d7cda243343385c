"""Getting labelled sentences and word vectors ready for training."""

import os
from itertools import compress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sentlab.data.inputs import Sentence, class_numbers, find_classes
from sentlab.evaluation.holdout import held_rows
from sentlab.text import PADDING, UNKNOWN, Vocabulary, tokenise
from sentlab.training.examples import Examples
from sentlab.training.reader import NO_WORD, Reader
from sentlab.training.settings import Settings
from sentlab.training.supervision import node_labels, with_phrases
from sentlab.trees import Tree
from sentlab.vectors import Vectors, load

RANDOM_RANGE = 0.1

Labelled = tuple[list[Sentence], list[Any]]


def prepare(
    settings: Settings, train: Labelled, dev: Labelled | None
) -> tuple[Reader, np.ndarray, Examples, Examples | None]:
    """A reader that knows the training words, the classes, and the training and dev examples."""
    if dev is None and settings.holdout:
        train, dev = _hold_out(train, settings)
    if dev is None and settings.patience:
        raise ValueError("patience needs dev data: pass dev= to fit, or set holdout")
    sentences, labels = train
    classes = find_classes(labels)
    if settings.supervise != "root":
        classes = find_classes(node_labels(sentences, labels))
    if settings.head.ordered and isinstance(classes[-1], str):
        raise ValueError(
            f"{settings.head.__name__} needs numbers as labels, to put them in order, but these "
            f"include strings: {classes.tolist()!r:.200}"
        )

    reader = Reader(settings.tokeniser or tokenise, settings.structure, Vocabulary([]))
    reader = reader.suited_to(sentences)
    tokenised = reader.tokenise(sentences)
    words = Vocabulary.count(tokenised.tokens).index
    reader.vocabulary = Vocabulary(word for word in words if word != NO_WORD)
    if not reader.vocabulary.index:
        raise ValueError("every training text is empty")
    examples = reader.examples(tokenised, class_numbers(labels, classes))

    if settings.supervise != "root":
        trees = tokenised.trees or [tree for tree in sentences if isinstance(tree, Tree)]
        examples = with_phrases(
            examples,
            trees,
            word_lengths=reader.word_lengths(trees, tokenised),
            node_targets=class_numbers([one for tree in trees for one in tree.labels], classes),
            sample=settings.subtrees if settings.supervise == "subtrees" else None,
            random=np.random.default_rng(settings.seed),
        )

    reader.pretrained = _load_vectors(settings.vectors)
    if dev is None:
        return reader, classes, examples, None
    dev_examples = reader.examples(reader.tokenise(dev[0]), class_numbers(dev[1], classes))
    return reader, classes, examples, dev_examples


def starting_vectors(settings: Settings, classes: int, reader: Reader) -> Tensor:
    """A row for each word of the vocabulary: its pretrained vector, or else a random one."""
    if (vectors := reader.vectors()) is not None:
        return vectors.embedding(reader.vocabulary, random_range=settings.random_range).weight.data
    votes = getattr(settings.model, "embeds_votes", False)
    table = torch.empty(
        len(reader.vocabulary), settings.head(classes).outputs if votes else settings.dim
    )
    table.uniform_(-1, 1).mul_(settings.random_range or RANDOM_RANGE)[[PADDING, UNKNOWN]] = 0
    return table


def _hold_out(train: Labelled, settings: Settings) -> tuple[Labelled, Labelled]:
    sentences, labels = train
    texts = [given.text if isinstance(given, Tree) else given for given in sentences]
    held = held_rows(texts, labels, settings.holdout, settings.seed)
    kept, aside = (
        (list(compress(sentences, mask)), list(compress(labels, mask))) for mask in (~held, held)
    )
    return kept, aside


def _load_vectors(vectors: Any) -> Vectors | None:
    if isinstance(vectors, str | os.PathLike):
        return load(vectors)
    if vectors is not None and not isinstance(vectors, Vectors):
        raise TypeError(
            f"vectors must be a name, a path or a Vectors, not {type(vectors).__name__}"
        )
    return vectors
