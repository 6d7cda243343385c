"""Train a classifier on a table or a named data set, report how good it is, and save it."""

import json
import os
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from typing import Any

import sentlab
from sentlab.cli.inputs import add_reading_arguments, prepare_words, read_splits
from sentlab.cli.outputs import check_output

HELD_SHARE = 0.1
FEWEST_TO_HOLD_OUT = 30  # distinct texts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a labelled file, a folder of classes, or a name: toy, sst5..."
    )
    parser.add_argument("--out", metavar="MODEL", help="where to save the model")
    add_reading_arguments(parser, labelled=True)
    add = parser.add_argument_group("testing").add_argument
    add("--dev", metavar="FILE", help="rows that choose the epoch (default: a tenth of DATA)")
    add("--test", metavar="FILE", help="rows for the report (default: a tenth of DATA)")
    add(
        "--refit",
        action=BooleanOptionalAction,
        default=True,
        help="before saving, train again with the rows that were held out of DATA (default: yes)",
    )

    add = parser.add_argument_group(
        "as in sentlab.Classifier", argument_default=SUPPRESS
    ).add_argument
    add("--model", help="bow, cbow, deep-cbow, cnn (default), lstm, bilstm, tree-lstm or child-sum")
    add("--options", type=_options, metavar="JSON", help="""the model's own: '{"dropout": 0.2}'""")
    add("--vectors", help="a name such as spacy, or a file (default: random, with no download)")
    add("--freeze", action=BooleanOptionalAction, help="keep the word vectors fixed")
    add("--supervise", choices=["root", "subtrees", "phrases"])
    add("--head", choices=["classification", "regression", "ordinal"])
    add("--optimiser", choices=["adam", "adagrad", "adadelta"])
    add("--class-weight", choices=["balanced"], help="make every class count equally")
    add("--learning-rate", type=float, metavar="RATE")
    for name in ("--epochs", "--steps", "--batch-size", "--patience", "--seed"):
        add(name, type=int, metavar="N")
    add("--checkpoint", metavar="FILE", help="keep progress here; the same command resumes from it")
    add("--device", help="auto (default), cpu, cuda or mps")


def run(arguments: Namespace) -> None:
    classifier = sentlab.Classifier()
    chosen = vars(arguments).keys() & classifier.get_params().keys()
    classifier.set_params(**{name: getattr(arguments, name) for name in chosen})
    inputs = arguments.data, arguments.dev, arguments.test, getattr(arguments, "vectors", None)
    check_output(arguments.out, *inputs, getattr(arguments, "checkpoint", None), kind="model")

    second = classifier.checkpoint and os.path.expanduser(f"{classifier.checkpoint}.refit")
    if second and os.path.exists(second) and not os.path.exists(second.removesuffix(".refit")):
        raise ValueError(f"{second} is left from an earlier run: delete it too, to start afresh")

    everything, dev, test = read_splits(arguments)
    prepare_words(classifier, everything, arguments)
    train = everything
    if len(set(train.texts)) >= FEWEST_TO_HOLD_OUT:
        if test is None:
            train, test = sentlab.training.hold_out(train, HELD_SHARE, classifier.seed)
        if dev is None:
            train, dev = sentlab.training.hold_out(train, HELD_SHARE, classifier.seed)
    sizes = {"train": train, "dev": dev, "test": test}
    print(
        "Splits:",
        ", ".join(f"{len(rows or []):,} {name}" for name, rows in sizes.items()),
        flush=True,
    )

    history = classifier.fit(train, dev=dev).history_
    best = history.iloc[classifier.best_index_]
    if dev is not None:
        accuracy, last = best.dev_accuracy, history.epoch.max()
        print(f"Kept epoch {best.epoch:g} of {last:g}, with dev accuracy {accuracy:.3f}")
    if test is None:
        print("There are too few rows to hold any out, so the model is untested.")
    else:
        print(f"\n{sentlab.training.report(classifier, train, test, dev)}\n", flush=True)
    if arguments.out is None:
        return
    if arguments.refit and len(train) < len(everything):
        print(f"Training again on all {len(everything):,} rows, for the model to save.", flush=True)
        budget = {"steps": int(best.step)} if classifier.steps else {"epochs": int(best.epoch)}
        classifier.set_params(**budget, patience=None, checkpoint=second).fit(everything)
    classifier.save(arguments.out)
    print(f"Saved {arguments.out}")


def _options(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise ArgumentTypeError(f"not JSON: {error}") from None
