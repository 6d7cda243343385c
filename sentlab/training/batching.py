"""Which examples go together, and getting them onto the device."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sentlab.data.inputs import as_labelled, class_numbers, find_classes
from sentlab.devices import choose_device
from sentlab.models import Batch, SequenceBatch
from sentlab.text import UNKNOWN, Vocabulary, tokenise
from sentlab.training.examples import Examples
from sentlab.training.reader import Reader
from sentlab.trees import binarise

TOKENS_AT_ONCE = 8192  # padding included; bounds the memory of one pass through a model
TOKENS_AT_ONCE_ON_GPU = 65_536  # for built-in models, whose memory is known to be small
STEPS_PER_TRANSFER = 128

MicroBatch = tuple[
    tuple[Batch], Tensor
]  # the arguments of a `Network`, and its outputs' places in the targets


def batches(
    split: Any,
    vocabulary: Vocabulary,
    batch_size: int = 25,
    *,
    seed: int | None = None,
    shuffle: bool = True,
    trees: bool | str = False,
    classes: Iterable[Any] | None = None,
    tokeniser: Callable[[str], Iterable[str]] = tokenise,
    device: str | torch.device = "cpu",
) -> Iterator[tuple[tuple[Any, ...], Tensor]]:
    """One epoch of `(inputs, labels)`, for a loop of your own that calls `model(*inputs)`.

    Args:
        split: A Split, or a list of labelled trees.
        vocabulary: Numbers the tokens. Those that it lacks become the unknown word.
        batch_size: Sentences in a batch, at most.
        seed: Decides the batches, so give each epoch its own. By default, torch draws one.
        shuffle: Group sentences of similar length, in a random order. If False, keep their order.
        trees: If False, `inputs` is `(tokens, lengths)`. If True, it is one `TreeBatch`, of binary
            trees or of dependency trees. "unchanged" leaves wider phrases as they are.
        classes: The labels, in the order of the model's outputs. By default, whole numbers from 0
            stand for themselves, and any other labels are numbered in sorted order.
        tokeniser: The function that cut the vocabulary's texts into tokens.
        device: Where to put the tensors.
    """
    if not isinstance(batch_size, int | np.integer) or batch_size < 1:
        raise ValueError(f"batch_size must be a whole number from 1, not {batch_size!r}")
    sentences, labels = as_labelled(split, trees=bool(trees))
    if classes is None and all(type(label) is int and label >= 0 for label in labels):
        targets = np.array(labels, dtype=np.int64)
    else:
        order = find_classes(labels) if classes is None else np.array(list(classes), dtype=object)
        targets = class_numbers(labels, order)
    if (targets < 0).any():
        raise ValueError(f"the label {labels[targets.argmin()]!r} is not among `classes`")
    reader = Reader(tokeniser, "tree" if trees else "sequence", vocabulary).suited_to(sentences)
    tokenised = reader.tokenise(sentences)
    if tokenised.trees and reader.structure == "tree" and trees != "unchanged":
        tokenised.trees = list(map(binarise, tokenised.trees))
    examples = reader.examples(tokenised, targets)

    plan = np.split(np.arange(len(examples)), range(batch_size, len(examples), batch_size))
    if shuffle:
        random = np.random.default_rng(int(torch.randint(2**62, ())) if seed is None else seed)
        plan = plan_epoch(examples.sizes, _strata(targets), batch_size, random)
    on_device = torch.from_numpy(targets).to(choose_device(device))
    loaded = (load(examples, [rows], on_device.device)[0] for rows in plan)
    return (
        (
            (batch.tokens, batch.lengths) if isinstance(batch, SequenceBatch) else (batch,),
            on_device[rows],
        )
        for (batch,), rows in loaded
    )


def plan_epoch(
    sizes: np.ndarray, targets: np.ndarray, batch_size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Group the examples into batches of similar size that each hold the usual mix of labels.

    A plain sort by length would also sort by label: SST's short phrases are nearly all neutral.
    So each class is sorted on its own and spread over the whole epoch, and a batch takes the same
    slice of every class. Noise in the sizes changes the batches from epoch to epoch.
    """
    order = np.lexsort((sizes * random.uniform(1, 1.1, len(sizes)), targets))
    counts = np.bincount(targets)
    classes = targets[order]
    ranks = np.arange(len(order)) - (counts.cumsum() - counts)[classes]
    order = order[np.argsort((ranks + random.random(len(order))) / counts[classes])]
    plan = np.array_split(order, -(-len(order) // batch_size))
    return [plan[place] for place in random.permutation(len(plan))]


def _strata(targets: np.ndarray) -> np.ndarray:
    """Classes numbered from 0. Real values are grouped into fifths."""
    if targets.dtype.kind == "f":
        return np.digitize(targets, np.quantile(targets, [0.2, 0.4, 0.6, 0.8]))
    return np.unique(targets, return_inverse=True)[1]


def micro_batches(rows: np.ndarray, lengths: np.ndarray, limit: int) -> list[np.ndarray]:
    """Split rows into parts of `limit` tokens, so that one long text pads no short ones."""
    if len(rows) * lengths[rows].max() <= limit:
        return [rows]
    rows = rows[np.argsort(-lengths[rows], kind="stable")]
    parts = []
    while len(rows):
        fitting = max(1, limit // lengths[rows[0]])
        parts.append(rows[:fitting])
        rows = rows[fitting:]
    return parts


def load(examples: Examples, parts: Iterable[np.ndarray], device: torch.device) -> list[MicroBatch]:
    """A batch for each array of rows, all sent to the device in a single transfer."""
    packed = [examples.batch(rows) for rows in parts]
    fields = [(*batch, torch.from_numpy(places)) for batch, places in packed]
    tensors = [field for field in chain.from_iterable(fields) if isinstance(field, Tensor)]
    joined = torch.cat([tensor.flatten() for tensor in tensors]).to(device)
    flat = iter(joined.split([tensor.numel() for tensor in tensors]))
    loaded = []
    for (batch, _), own in zip(packed, fields, strict=True):
        *moved, places = (next(flat).view(x.shape) if isinstance(x, Tensor) else x for x in own)
        loaded.append(((type(batch)(*moved),), places))
    return loaded


def training_steps(
    examples: Examples, settings: Any, first_step: int, device: torch.device, limit: int
) -> Iterator[list[MicroBatch]]:
    """Each step's micro-batches, without end. A step's batch depends only on the seed."""
    first_epoch, skipped = divmod(first_step, -(-len(examples) // settings.batch_size))
    for epoch in count(first_epoch):
        random = np.random.default_rng([settings.seed, epoch])
        plan = plan_epoch(examples.sizes, _strata(examples.targets), settings.batch_size, random)
        dropped = random.random(len(examples.ids)) < settings.word_dropout
        shown = replace(examples, ids=np.where(dropped, UNKNOWN, examples.ids))
        for start in range(skipped, len(plan), STEPS_PER_TRANSFER):
            coming = plan[start : start + STEPS_PER_TRANSFER]
            steps = [micro_batches(rows, examples.lengths, limit) for rows in coming]
            loaded = iter(load(shown, chain.from_iterable(steps), device))
            yield from (list(islice(loaded, len(parts))) for parts in steps)
        skipped = 0
