"""Train a model on a table or a named data set, report how good it is, and save it."""

import json
import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from copy import copy
from typing import Any

from sentlab.cli.inputs import add_reading_arguments, prepare_words, read_splits
from sentlab.cli.outputs import check_output

HELD_SHARE = 0.1
FEWEST_TO_HOLD_OUT = 30  # distinct texts
FEWEST_FOR_TENTHS = 1_000  # rows; with fewer, a score on a tenth is mostly luck
FOLDS = 5
_SETTINGS = (
    *("model", "options", "vectors", "freeze", "supervise", "head", "optimiser", "class_weight"),
    *("select", "learning_rate", "epochs", "steps", "batch_size", "patience", "seed", "checkpoint"),
    *("device", "pretrained", "fine_tune"),
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a labelled file, a folder of classes, or a name: toy, sst5..."
    )
    parser.add_argument("--out", metavar="MODEL", help="where to save the model")
    tasks = ["classification", "regression"]
    parser.add_argument("--task", choices=tasks, help="(default: by the look of the labels)")
    add = parser.add_argument_group("saving pretrained vectors in the model").add_argument
    add("--self-contained", action="store_true", help="store them, in place of their name")
    add("--pretrained-words", type=int, metavar="N", help="store only the commonest N")
    add_reading_arguments(parser, labelled=True)
    add = parser.add_argument_group("testing").add_argument
    add("--dev", metavar="FILE", help="rows that choose the epoch (default: a tenth, if large)")
    add("--test", metavar="FILE", help="rows to score (default: a tenth, or cross-validation)")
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
    add(
        "--class-weight",
        choices=["balanced", "none"],
        help="by default, skewed classes get weights and thresholds",
    )
    add(
        "--select", help="what chooses the epoch: accuracy, balanced_accuracy, macro_f1, loss, last"
    )
    add("--learning-rate", type=float, metavar="RATE")
    for name in ("--epochs", "--steps", "--batch-size", "--patience", "--seed"):
        add(name, type=int, metavar="N")
    add("--checkpoint", metavar="FILE", help="keep progress here; the same command resumes from it")
    add("--device", help="auto (default), cpu, cuda or mps")
    add(
        "--pretrained", metavar="NAME", help="a transformer, by its Hugging Face name or its folder"
    )
    add("--fine-tune", action="store_true", help="train the transformer, not only a layer on it")


def run(arguments: Namespace) -> None:
    from sentlab.cli.task import for_skewed_classes, is_skewed
    from sentlab.evaluation.report import report
    from sentlab.saving.checkpoint import Checkpoint

    given = vars(arguments)
    checkpoint = given.get("checkpoint")
    inputs = arguments.data, arguments.dev, arguments.test, given.get("vectors"), checkpoint
    check_output(arguments.out, *inputs, kind="model")
    second = checkpoint and os.path.expanduser(f"{checkpoint}.refit")
    if second and os.path.exists(second) and not os.path.exists(second.removesuffix(".refit")):
        raise ValueError(f"{second} is left from an earlier run: delete it too, to start afresh")

    everything, given_dev, test = read_splits(arguments)
    model, saving = _estimator(arguments)
    prepare_words(model, everything, arguments)
    classes = arguments.task != "regression" and given.get("head") in (None, "classification")
    train, dev = everything, given_dev
    large, testable = len(train) >= FEWEST_FOR_TENTHS, len(set(train.texts)) >= FEWEST_TO_HOLD_OUT
    rare = classes and "class_weight" not in given and is_skewed(train.labels, large)
    if old := checkpoint and Checkpoint(checkpoint).has_first_defaults:  # keep that run's splits
        large, rare = testable, False
    if test is None and testable and (large or not arguments.refit):
        train, test = _hold_out(train, HELD_SHARE, model)
    chooses = "patience" in given or given.get("select", "last") != "last"
    if dev is None and testable and (large or chooses or rare):
        train, dev = _hold_out(train, HELD_SHARE * (1 if large else 2), model)
    sizes = {"train": train, "dev": dev, "test": test}
    print("Splits:", ", ".join(f"{len(rows or []):,} {name}" for name, rows in sizes.items()))
    if rare and dev:
        model = for_skewed_classes(model, train, dev)

    sys.stdout.flush()
    history = model.fit(train, dev=dev).history_
    best, probe = history.iloc[model.best_index_], "pretrained" in given and not model.fine_tune
    if dev is not None:
        kept = "one penalty" if probe else f"epoch {best.epoch:g} of {history.epoch.max():g}"
        score = "mae" if arguments.task == "regression" else "accuracy"
        print(f"Kept {kept}, with dev {score} {best[f'dev_{score}']:.3f}")
    if test is not None:
        print(f"\n{report(model, train, test, dev)}\n", flush=True)
    elif testable:
        print(f"A tenth is too few rows to test on, so {FOLDS} more models cross-validate.")
        result = report(model, train, dev=dev, folds=FOLDS)
        print(f"\n{result}\n", flush=True)
        low = classes and result.intervals.accuracy.low["model"]
        if low and low > result.scores.accuracy["majority"] and _one_answer(model, train):
            raise ValueError("unlike these, the model gives every text one label: try --seed 1")
    else:
        print("There are too few rows to hold any out, so the model is untested.")
    if arguments.out is None:
        return

    if arguments.refit and len(train) < len(everything):
        again = copy(model).set_params(**{"checkpoint": second} if second else {})
        rows, options = everything, {}
        if dev and (rare or probe):  # a threshold or a penalty suits only its own model
            rows, held = (rows, given_dev) if given_dev else _hold_out(rows, HELD_SHARE, model)
            options["dev"] = held
        elif old:
            budget = {"steps": int(best.step)} if model.steps else {"epochs": int(best.epoch)}
            again.set_params(**budget, patience=None)
        else:  # a shorter budget would change the learning rate's schedule, so stop it early
            again.set_params(**{name: None for name in ("patience", "select") if name in given})
            options["callback"] = lambda row: dev is not None and row["epoch"] >= best.epoch
        if len(rows) > len(train) and (large or "dev" not in options):
            every = "all " * (rows is everything)
            print(
                f"Training again on {every}{len(rows):,} rows, for the model to save.", flush=True
            )
            if _one_answer(again.fit(rows, **options), train) and not _one_answer(model, train):
                print("That model gives every text one label, so the first is saved instead.")
            else:
                model = again
    model.save(arguments.out, **saving)
    print(f"Saved {arguments.out}")


def _estimator(arguments: Namespace) -> tuple[Any, dict[str, Any]]:
    """The estimator, and the options for its `save`. An option that would do nothing is refused."""
    from sentlab.training import Classifier, Regressor, TransformerClassifier

    chosen = {name: value for name, value in vars(arguments).items() if name in _SETTINGS}
    if chosen.get("class_weight") == "none":
        chosen["class_weight"] = None
    saving = {name: vars(arguments)[name] for name in ("self_contained", "pretrained_words")}
    if (saving["pretrained_words"] or 0) < 0:
        raise ValueError("--pretrained-words must be 0 or more")
    unused = [] if "vectors" in chosen else [name for name in saving if saving[name]]
    model: Any
    if arguments.task == "regression":
        model, kind = Regressor(), "regression"
        unused += chosen.keys() & {"head"}
    elif "pretrained" in chosen:
        model, kind, saving = TransformerClassifier(), "a transformer", {}
        unused += ["split_on_spaces"] * arguments.split_on_spaces
        if "fine_tune" not in chosen:
            kind += " without --fine-tune"
            unused += chosen.keys() & {"epochs", "batch_size", "learning_rate"}
    else:
        model, kind = Classifier(), "a model without --pretrained"
    if unused := [*unused, *chosen.keys() - model.get_params().keys()]:
        name = min(unused)
        kind = (
            "a model without --vectors" if name in ("self_contained", "pretrained_words") else kind
        )
        raise ValueError(f"--{name.replace('_', '-')} does not apply to {kind}")
    return model.set_params(**chosen), saving


def _hold_out(rows: Any, share: float, model: Any) -> tuple[Any, Any]:
    from sentlab.evaluation.estimators import predicts_numbers
    from sentlab.evaluation.holdout import held_rows

    classes = [0] * len(rows) if predicts_numbers(model) else rows.labels
    held = held_rows(rows.texts, classes, share, model.seed)
    return rows[~held], rows[held]


def _one_answer(model: Any, rows: Any) -> bool:
    return len(set(model.predict(rows[:: len(rows) // 5_000 + 1]))) == 1


def _options(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise ArgumentTypeError(f"not JSON: {error}") from None
