"""What the default settings score, on every seed that was run.

python -m benchmarks.accuracy [treebank] [tables] [batching]
"""

import sys
from contextlib import nullcontext
from unittest import mock

import numpy as np

import sentlab as sl

SEEDS = (0, 1, 2)


def show(name, scores):
    each = "  ".join(f"{100 * score:.1f}" for score in scores)
    print(f"{name:44}{each}   mean {100 * np.mean(scores):.1f}", flush=True)


def treebank():
    """The Tree-LSTM on SST-5's test set, given the treebank's trees and given raw text to parse."""
    sst, scores = sl.data.load("sst5"), []
    for seed in SEEDS:
        classifier = sl.Classifier("tree-lstm", vectors="spacy", supervise="phrases", seed=seed)
        classifier.fit(sst.train, dev=sst.dev)
        scores.append(
            [classifier.score(sst.test), classifier.score(sst.test.texts, sst.test.labels)]
        )
    for name, column in zip(["treebank trees", "parsed trees"], np.transpose(scores), strict=True):
        show(f"tree-lstm, {name}", column)


def tables():
    """The CNN beside the SVM: a tenth of the rows to test, then a tenth for the epoch."""
    for name in ("mr", "subj", "cr"):
        rows, scores = sl.data.load(name).train, []
        for seed in SEEDS:
            rest, test = sl.training.hold_out(rows, 0.1, seed)
            train, dev = sl.training.hold_out(rest, 0.1, seed)
            fitted = [sl.training.tfidf_svm().fit(train.texts, train.labels)]
            fitted += [
                sl.Classifier(vectors=v, seed=seed).fit(train, dev=dev) for v in (None, "spacy")
            ]
            scores.append([one.score(test.texts, test.labels) for one in fitted])
        kinds = ["TF-IDF + SVM", "cnn, no download", "cnn, spacy"]
        for kind, column in zip(kinds, np.transpose(scores), strict=True):
            show(f"{name}: {kind}", column)


def batching():
    """SST-5 dev accuracy with the two shortcuts that change the arithmetic, and without them.

    They are batches of similar length, and updating only the rows of the words in a batch.
    """
    from sentlab.training import batching, trainer

    def shuffled(sizes, targets, batch_size, random):
        return np.array_split(random.permutation(len(sizes)), -(-len(sizes) // batch_size))

    def best(**settings):
        fits = (sl.Classifier(**settings, seed=seed).fit(sst.train, dev=sst.dev) for seed in SEEDS)
        return [fitted.history_.dev_accuracy.max() for fitted in fits]

    sst = sl.data.load("sst5")
    for model, freeze in [("deep-cbow", False), ("cnn", True), ("lstm", True), ("tree-lstm", True)]:
        settings = {"model": model, "freeze": freeze, "vectors": "spacy"}
        settings |= {"epochs": 3, "batch_size": 50, "learning_rate": 0.002}
        show(f"{model}: with the shortcuts", best(**settings))
        with (
            mock.patch.object(batching, "plan_epoch", shuffled),
            mock.patch.object(trainer.Trainer, "sparse", nullcontext),
        ):
            show(f"{model}: random batches, dense updates", best(**settings))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (treebank, tables, batching)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown part {unknown.pop()!r}; choose from {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()
