"""The seconds, steps and accuracy of a default `fit` on SST-5 with the spacy vectors.

    python -m benchmarks.defaults [--beside CHECKOUT] [--only MODEL ...] [--device NAME]

Each fit has a new process, and its time leaves out the imports. With --beside, another checkout of
the project takes turns with this one. Run it on an idle machine.
"""

import json
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

import pandas as pd

MODELS = {"cnn": "root", "lstm": "root", "tree-lstm": "phrases"}
FIT = """
import json, time, sentlab as sl
sst = sl.data.load("sst5")
classifier = sl.Classifier(vectors="spacy", progress=False, **{settings})
sl.Classifier(**classifier.get_params() | {{"steps": 1}}).fit(sst.train.take(range(20)))
started = time.perf_counter()
classifier.fit(sst.train, dev=sst.dev)
seconds, steps = time.perf_counter() - started, int(classifier.history_.step.max())
print(json.dumps([seconds, steps, *(100 * classifier.score(s) for s in (sst.dev, sst.test))]))
"""


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--beside", metavar="CHECKOUT", help="a folder with another sentlab in it")
    parser.add_argument("--only", nargs="+", choices=list(MODELS), default=list(MODELS))
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()
    checkouts = {"this": Path(__file__).parent.parent, "other": arguments.beside}
    rows = {}
    for model in arguments.only:
        for seed in range(3):
            settings = {"model": model, "supervise": MODELS[model], "seed": seed}
            script = FIT.format(settings=settings | {"device": arguments.device})
            for name, folder in checkouts.items():
                if folder:
                    printed = subprocess.check_output([sys.executable, "-c", script], cwd=folder)
                    rows[model, name, seed] = json.loads(printed)
    table = pd.DataFrame(rows, index=["seconds", "steps", "dev", "test"]).T
    table = table.rename_axis(["model", "checkout", "seed"]).sort_index()
    print(table.round(2), table.groupby(["model", "checkout"]).mean().round(2), sep="\n\n")


if __name__ == "__main__":
    main()
