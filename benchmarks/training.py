"""Seconds per SST-5 epoch through `Classifier.fit`, beside the baselines, on every device here.

    python -m benchmarks.training [--stand-in] [--dgl PYTHON] [--only NAME ...] [--device NAME]

It needs only torch, numpy, scipy, pandas, scikit-learn and tqdm, if SST is already in the folder
that SENTLAB_DATA names or --stand-in is given. Everything is float32. Run it on an idle machine.
"""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import sentlab as sl
from benchmarks import plain

CNN = {"model": "cnn", "freeze": False, "batch_size": 50}
# name: (Classifier's settings, the plain encoder)
ROWS = {
    "cnn-static": (CNN | {"freeze": True}, plain.Convolutional),
    "cnn-tuned": (CNN, plain.Convolutional),
    "cnn-batchwise": (CNN | {"options": {"batchwise": True}}, plain.Convolutional),
    "lstm": ({"model": "lstm", "freeze": True, "batch_size": 25}, plain.Recurrent),
    "lstm-64": ({"model": "lstm", "freeze": True, "batch_size": 64}, plain.Recurrent),
    "deep-cbow": ({"model": "deep-cbow", "freeze": False, "batch_size": 25}, plain.Summed),
    "tree-lstm": (
        {"model": "tree-lstm", "freeze": True, "supervise": "phrases", "batch_size": 25},
        None,
    ),
}


def stand_in_trees(count=8544):
    """Random trees with about SST's lengths and word frequencies. Their labels mean nothing."""
    random = np.random.default_rng(0)
    frequencies = 1 / np.arange(3, 22_000)
    lengths = random.gamma(4, 4.8, count).clip(2, 52).astype(int)
    words = random.choice(len(frequencies), lengths.sum(), p=frequencies / frequencies.sum())
    trees = [
        sl.trees.from_splits([f"w{n}" for n in own], lambda a, b: random.integers(a + 1, b))
        for own in np.split(words, lengths.cumsum()[:-1])
    ]
    return [tree.with_labels(random.integers(5, size=len(tree)).tolist()) for tree in trees]


def our_seconds(settings, trees, device, epochs):
    classifier = sl.Classifier(
        **settings, tokeniser=str.split, epochs=epochs, device=device, progress=False
    )
    return np.diff(classifier.fit(trees).history_.seconds, prepend=0)


class Operations(TorchDispatchMode):
    """Counts the operations that compute something. On a GPU, each launches a kernel or more."""

    count = 0

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        self.count += not function.is_view
        return function(*arguments, **keywords or {})


def default_fit(model, trees, device):
    """The seconds, steps and operations of a whole `fit` at the defaults, on frozen vectors."""
    words = sorted({word for tree in trees for word in tree.words})
    vectors = sl.vectors.Vectors(words, np.random.default_rng(0).normal(0, 0.3, (len(words), 300)))
    settings = {"vectors": vectors, "tokeniser": str.split, "device": device, "progress": False}
    classifier = sl.Classifier(
        model, supervise="phrases" if "tree" in model else "root", **settings
    )
    started = time.perf_counter()
    history = classifier.fit(trees).history_
    seconds = time.perf_counter() - started
    with Operations() as operations:  # counting is slow, so it has one epoch of its own
        classifier.fit(trees, callback=lambda row: True)
    return seconds, history.step.max(), operations.count / history.step.min()


def dgl_seconds(python, trees, device, epochs):
    flat = [(tree.words, tree.labels, tree.child_nodes()) for tree in trees]
    printed = subprocess.check_output(
        [python, "-W", "ignore", Path(__file__).with_name("dgl_peer.py")],
        input=json.dumps({"trees": flat, "device": device, "epochs": epochs}),
        env=os.environ | {"DGLBACKEND": "pytorch"},
        text=True,
    )
    return list(map(float, printed.split()[-epochs:]))


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--stand-in", action="store_true", help="use random trees in SST's place")
    parser.add_argument("--dgl", metavar="PYTHON", help="a Python that has DGL installed")
    parser.add_argument("--only", nargs="+", choices=list(ROWS), default=list(ROWS))
    parser.add_argument("--device", help="by default the CPU, then CUDA if present")
    parser.add_argument("--epochs", type=int, default=2, help="the fastest is reported")
    arguments = parser.parse_args()
    trees = stand_in_trees() if arguments.stand_in else sl.data.load("sst5").train.trees
    devices = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
    torch.backends.cudnn.allow_tf32 = False  # or newer cards would round convolutions and LSTMs

    data = "STAND-IN random trees" if arguments.stand_in else "SST-5"
    print(f"{data}; Python {sys.version.split()[0]}, torch {torch.__version__}")
    for device in [arguments.device] if arguments.device else devices:
        card = device.startswith("cuda") and torch.cuda.get_device_name(device)
        print(f"\n{device}: {card or f'{torch.get_num_threads()} threads'}")
        print(f"{'seconds an epoch':18}{'baseline':>9}{'sentlab':>9}{'ratio':>7}")
        for name in arguments.only:
            (settings, encoder), job = ROWS[name], (device, arguments.epochs)
            ours, theirs = min(our_seconds(settings, trees, *job)), np.nan
            if encoder:
                sizes = settings["batch_size"], settings["freeze"]
                theirs = min(plain.epoch_seconds(encoder, trees, *sizes, *job))
            elif arguments.dgl:
                theirs = min(dgl_seconds(arguments.dgl, trees, *job))
            print(f"{name:18}{theirs:9.2f}{ours:9.2f}{theirs / ours:7.1f}", flush=True)
        print(f"\n{'a default fit':18}{'seconds':>9}{'steps':>7}{'ops a step':>12}{'ops':>9}")
        for model in sorted({ROWS[name][0]["model"] for name in arguments.only}):
            seconds, steps, each = default_fit(model, trees, device)
            print(f"{model:18}{seconds:9.2f}{steps:7}{each:12.0f}{each * steps:9.0f}", flush=True)


if __name__ == "__main__":
    main()
