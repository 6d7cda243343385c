"""Getting labelled sentences and word vectors ready for training."""

import os
import warnings
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sentlab.data.inputs import Sentence, Sentences, as_dev, as_labelled, as_weights
from sentlab.evaluation.holdout import held_rows
from sentlab.models import BOW, ValueHead
from sentlab.text import PADDING, UNKNOWN, Vocabulary, tokenise
from sentlab.training.examples import Examples
from sentlab.training.fitted import Fitted
from sentlab.training.labels import Labels
from sentlab.training.reader import NO_WORD, Reader
from sentlab.training.settings import Settings
from sentlab.training.supervision import node_labels, with_phrases
from sentlab.trees import Tree
from sentlab.vectors import Vectors, load

RANDOM_RANGE = 0.1
LEAST_COVERAGE = 0.2  # of the words in the texts, below which the vectors are the wrong ones


def prepare(
    settings: Settings,
    X: Sentences,
    y: Any = None,
    dev: Any = None,
    sample_weight: Any = None,
    earlier: Fitted | None = None,
) -> tuple[Reader, Labels, Examples, Examples | None]:
    """A reader that knows the training words, the labels, and the training and dev examples.

    An `earlier` model's words and labels keep their numbers.
    """
    trees = settings.structure != "sequence"
    sentences, given = as_labelled(X, y, trees or settings.supervise != "root")
    dev, weights = as_dev(dev, trees), as_weights(sample_weight, len(given))
    if dev is None and settings.holdout:
        held = _held(sentences, given, settings)
        dev = list(compress(sentences, held)), list(compress(given, held))
        sentences, given = list(compress(sentences, ~held)), list(compress(given, ~held))
        weights = None if weights is None else weights[~held]
    if dev is None and (settings.patience or settings.select not in (None, "accuracy", "last")):
        name = "patience" if settings.patience else "select"
        raise ValueError(f"{name} needs dev data: pass dev= to fit, or set holdout")
    seen = given if settings.supervise == "root" else list(node_labels(sentences, given))
    names = getattr(X, "class_names", None) if y is None else None
    labels = earlier.labels if earlier else _find_labels(settings, seen, names)
    if earlier and not labels.scale and (new := set(seen) - set(labels.classes.tolist())):
        raise ValueError(f"warm_start cannot add a class, and {new.pop()!r} is new to this model")

    reader = Reader(settings.tokeniser or tokenise, settings.structure, Vocabulary([]))
    reader = replace(earlier.reader, pretrained=None) if earlier else reader.suited_to(sentences)
    tokenised = reader.tokenise(sentences)
    words = chain(reader.vocabulary.index, Vocabulary.count(tokenised.tokens).index)
    reader.vocabulary = Vocabulary(word for word in words if word != NO_WORD)
    if not reader.vocabulary.index:
        raise ValueError("every training text is empty")
    examples = replace(reader.examples(tokenised, labels.targets(given)), weights=weights)
    if settings.supervise != "root":
        parsed = tokenised.trees or [tree for tree in sentences if isinstance(tree, Tree)]
        examples = with_phrases(
            examples,
            parsed,
            word_lengths=reader.word_lengths(parsed, tokenised),
            node_targets=labels.targets([one for tree in parsed for one in tree.labels]),
            sample=settings.subtrees if settings.supervise == "subtrees" else None,
            random=np.random.default_rng(settings.seed),
        )

    reader.pretrained = (
        earlier.reader.vectors() if earlier else _vectors(settings, tokenised.tokens)
    )
    if dev is None:
        return reader, labels, examples, None
    return (
        reader,
        labels,
        examples,
        reader.examples(reader.tokenise(dev[0]), labels.targets(dev[1])),
    )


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


def _find_labels(settings: Settings, given: list[Any], names: list[str] | None) -> Labels:
    if issubclass(settings.head, ValueHead):
        return Labels.of_values(given)
    labels = Labels.of_classes(given, names)
    if not settings.head.ordered:
        labels.refuse_continuous()
    elif isinstance(labels.classes[-1], str):
        raise ValueError(
            f"{settings.head.__name__} needs numbers as labels, to put them in order, but these "
            f"include strings: {labels.classes.tolist()!r:.200}"
        )
    return labels


def _held(sentences: list[Sentence], labels: list[Any], settings: Settings) -> np.ndarray:
    texts = [given.text if isinstance(given, Tree) else given for given in sentences]
    strata = [0] * len(labels) if issubclass(settings.head, ValueHead) else labels
    return held_rows(texts, strata, settings.holdout, settings.seed)


def _vectors(settings: Settings, tokens: list[list[str]]) -> Vectors | None:
    vectors = settings.vectors
    if isinstance(vectors, str | os.PathLike):
        vectors = load(vectors)
    if vectors is None:
        return None
    if not isinstance(vectors, Vectors):
        raise TypeError(
            f"vectors must be a name, a path or a Vectors, not {type(vectors).__name__}"
        )
    if (share := vectors.coverage(chain.from_iterable(tokens))) < LEAST_COVERAGE:
        raise ValueError(
            f"the vectors cover only {share:.1%} of the words in the texts. If they are for "
            "another language, leave them out. If the texts are already divided into words, use "
            "Tokeniser(split_on_spaces=True) or --split-on-spaces"
        )
    if settings.model is BOW:
        warnings.warn(
            'with pretrained vectors, "bow" needs a linear layer to turn them into votes, so it is '
            'the same model as "cbow". For one vote a word, leave out `vectors`',
            stacklevel=4,
        )
    return vectors
