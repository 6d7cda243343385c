"""Every recipe that a study runs: a model, and all the settings that it is trained with."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from sentlab.data import DATASETS
from sentlab.evaluation import baselines
from sentlab.experiments.protocols import VARIANTS
from sentlab.training import Classifier, TransformerClassifier

VECTORS = "spacy"  # stands in for the papers' word2vec, which is four times the download

# What a recipe has unless it says otherwise. No training setting is left to an estimator's
# defaults, so those can change and the stored runs stay valid. `_pinned` adds the rest.
PINNED: dict[Callable[..., Any], dict[str, Any]] = {
    Classifier: {"optimiser": "adam", "learning_rate": 0.001, "schedule": {}, "batch_size": 25}
    | {"word_dropout": 0, "embedding_dropout": 0, "average": 0, "decoupled_decay": 0},
    TransformerClassifier: {"epochs": 2, "batch_size": 32, "learning_rate": 0.0001}
    | {"frozen_layers": 0, "dropout": 0.0},
}


@dataclass(frozen=True)
class Recipe:
    parameters: Mapping[str, Any]
    by_dataset: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # what differs there
    uses_dev: bool = True  # keep the weights that score best on dev data, where there is any
    make: Callable[..., Any] = Classifier

    def but(self, **changes: Any) -> "Recipe":
        return replace(self, parameters=_changed(self.parameters, changes))


def _changed(parameters: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`epochs` and `steps` both say how long to train, so a change of one replaces the other."""
    replaced = ("epochs", "steps") if changes.get("epochs") or changes.get("steps") else ()
    return {k: v for k, v in parameters.items() if k not in replaced} | dict(changes)


def _pinned(make: Callable[..., Any], parameters: dict[str, Any]) -> dict[str, Any]:
    chosen = deepcopy(PINNED.get(make, {})) | parameters
    if make is Classifier:  # these follow other settings, as the caller has changed them
        tunes_a_copy = (chosen.get("options") or {}).get("multichannel")
        chosen.setdefault("freeze", chosen.get("vectors") is not None and not tunes_a_copy)
        chosen.setdefault("embedding_learning_rate", chosen["learning_rate"])
        if chosen.get("model") == "tree-lstm":
            chosen["options"] = {"dropout": 0.5} | (chosen.get("options") or {})
    return chosen


def _first_paper(epochs: int, exceptions: Mapping[str, int], **variant: Any) -> Recipe:
    """Mandelbaum and Shalev's section VI. They train for a fixed time and use no dev data."""
    shared = {
        "model": "cnn",
        "batch_size": 50,
        "learning_rate": 0.001,
        "schedule": {8: 0.5, 16: 0.05},
        "l2": 0.15,
        "random_range": 0.5,
        "epochs": epochs,
        "options": {"batchwise": True},  # our one shortcut; the audit measures what it costs
    }
    by_dataset = {name: {"epochs": number} for name, number in exceptions.items()}
    return Recipe(shared | variant, by_dataset, uses_dev=False)


def _second_paper(model: str, learning_rate: float, **variant: Any) -> Recipe:
    """Elbaghdadi and Hussain's section 4.2. They give no batch size; 25 is Tai's."""
    shared = {"steps": 10_000, "batch_size": 25, "evaluate_every": 250}
    return Recipe({"model": model, "learning_rate": learning_rate} | shared | variant)


# The paper names no number for Irony, CR, MPQA or the multichannel model: they get its commonest.
_TUNING_EPOCHS = {"polite": 10, "tweet": 16, "opi": 16, "trec": 25}

RECIPES: dict[str, Recipe] = {
    "majority": Recipe({}, make=baselines.majority),
    "tfidf-svm": Recipe({}, make=baselines.tfidf_svm),
    "cnn-rand": _first_paper(25, {"tweet": 10, "mr": 4, "sst5": 4}),
    "cnn-static": _first_paper(25, {}, vectors=VECTORS, freeze=True),
    "cnn-non-static": _first_paper(4, _TUNING_EPOCHS, vectors=VECTORS, freeze=False),
    "cnn-multichannel": _first_paper(
        4, _TUNING_EPOCHS, vectors=VECTORS, options={"multichannel": True, "batchwise": True}
    ),
    # The paper gives BOW's learning rate, and a "slightly lower" one for the recurrent models.
    "bow": _second_paper("bow", 0.0005),
    "cbow": _second_paper("cbow", 0.0005),
    "deep-cbow": _second_paper("deep-cbow", 0.0005),
    "pt-deep-cbow": _second_paper("deep-cbow", 0.0005, vectors=VECTORS),
    "lstm": _second_paper("lstm", 0.0002, vectors=VECTORS),
    "regression-lstm": _second_paper("lstm", 0.0002, vectors=VECTORS, head="regression"),
    "ordinal-lstm": _second_paper("lstm", 0.0002, vectors=VECTORS, head="ordinal"),
    "subtree-lstm": _second_paper("tree-lstm", 0.0002, vectors=VECTORS, supervise="subtrees"),
    "tree-lstm": _second_paper("tree-lstm", 0.0002, vectors=VECTORS),
    "minilm-probe": Recipe({"fine_tune": False}, make=TransformerClassifier),
    # One epoch of the upper three layers takes minutes on a core. The rate had the lower dev
    # loss of two from Turc et al.'s list, after 30 steps. Nothing else was tuned.
    "minilm-fine-tuned": Recipe(
        {"fine_tune": True, "frozen_layers": 3, "learning_rate": 0.0003, "epochs": 1},
        make=TransformerClassifier,
    ),
}

# The audit. PyTorch starts an embedding at N(0, 1); uniform numbers in ±√3 have that spread.
_WIDE = {"random_range": 1.73}
_SINGLY = {"batch_size": 1, "evaluate_every": 1000}
_PLAIN_DROPOUT = {"options": {"batchwise": False}}
RECIPES |= {
    "bow-batch-1": RECIPES["bow"].but(**_SINGLY),
    "bow-wide": RECIPES["bow"].but(**_WIDE),
    "bow-batch-1-wide": RECIPES["bow"].but(**_SINGLY, **_WIDE),
    "cbow-batch-1-wide": RECIPES["cbow"].but(**_SINGLY, **_WIDE),
    "deep-cbow-batch-1-wide": RECIPES["deep-cbow"].but(**_SINGLY, **_WIDE),
    "bow-converged": RECIPES["bow"].but(steps=100_000, evaluate_every=1000, patience=10),
    "cnn-static-plain-dropout": RECIPES["cnn-static"].but(**_PLAIN_DROPOUT),
    "cnn-non-static-plain-dropout": RECIPES["cnn-non-static"].but(**_PLAIN_DROPOUT),
}

# The ladder: each rung is the one before it, with one change. On root labels alone a model is
# past its best within a few epochs, so patience spares those rungs the rest.
_rung = Recipe(
    {"model": "tree-lstm", "learning_rate": 0.003, "epochs": 10, "batch_size": 25}
    | {"random_range": 0.05}
)
RUNGS: dict[str, dict[str, Any]] = {
    "ladder-start": {"vectors": "word2vec-sample", "patience": 3},
    "ladder-vectors": {"vectors": VECTORS},
    "ladder-phrases": {"supervise": "phrases", "patience": None},
    "ladder-tuning": {"freeze": False, "embedding_learning_rate": 0.0005},
    "ladder-dropout": {"embedding_dropout": 0.25, "options": {"dropout": 0.25}},
    "tree-lstm-tuned": {"average": 1.5},
}
for _name, _change in RUNGS.items():
    RECIPES[_name] = _rung = _rung.but(**_change)

# The second and third rungs for models with no tree. To them each of some 150,000 phrases is an
# example of its own, so they take larger batches and fewer passes.
_PHRASES = RUNGS["ladder-phrases"] | {"epochs": 2, "batch_size": 100, "evaluate_every": 300}
_lstm = RECIPES["ladder-vectors"].but(model="lstm", learning_rate=0.002)
_cnn = RECIPES["ladder-vectors"].but(model="cnn", learning_rate=0.001, batch_size=50)
RECIPES |= {
    "lstm-root": _lstm,
    "lstm-phrases": _lstm.but(**_PHRASES),
    "cnn-root": _cnn,
    "cnn-phrases": _cnn.but(**_PHRASES),
    # The book's two remaining encoders, so that chapter 15 can price them all.
    "bilstm": _lstm.but(model="bilstm", epochs=5),
    "child-sum": RECIPES["ladder-vectors"].but(model="child-sum", epochs=5),
}

# Chosen on SST's dev set and on rows held out of the training sets of SST-2, TREC and Tweet.
# The cross-validated sets have no rows to spare for choosing, so they all get the general form.
RECIPES["cnn-tuned"] = Recipe(
    {
        "model": "cnn",
        "options": {"widths": (2, 3, 4), "filters": 200, "batchwise": True},
        "vectors": VECTORS,
        "freeze": False,
        "random_range": 0.1,
        "epochs": 8,
        "batch_size": 50,
        "learning_rate": 0.002,
        "embedding_learning_rate": 0.001,
        "schedule": "linear",
        "l2": 0.05,
        "word_dropout": 0.1,
        "embedding_dropout": 0.25,
    },
    by_dataset={
        "sst5": {"supervise": "subtrees", "subtrees": 40_000, "epochs": 3, "evaluate_every": 250},
        "sst2": {"supervise": "phrases", "epochs": 3, "evaluate_every": 250, "batch_size": 100}
        | {"options": {"filters": 200, "batchwise": True}, "schedule": "warm-up", "l2": 0}
        | {"embedding_learning_rate": 0.0002, "word_dropout": 0, "embedding_dropout": 0},
        "trec": {"epochs": 12, "embedding_learning_rate": 0.004, "l2": 0}
        | {"word_dropout": 0.05, "embedding_dropout": 0.1},
        "tweet": {"epochs": 6, "embedding_learning_rate": 0.01, "word_dropout": 0.2, "l2": 0},
    },
)


def recipe(name: str, seed: int = 0, dataset: str | None = None, **changes: Any) -> Any:
    """An unfitted `Classifier` with a recipe's settings; for a baseline, a scikit-learn estimator.

    Args:
        name: One of `RECIPES`.
        seed: Decides the starting weights, the batches and the dropout. Baselines have none.
        dataset: Some recipes differ by data set, such as in their epochs. Name one to get those.
        changes: Any other parameters of the classifier, such as `vectors="word2vec"`.
            `epochs` replaces a recipe's `steps`, and `steps` its `epochs`.
    """
    if name not in RECIPES:
        raise ValueError(f"unknown recipe {name!r}; choose from {', '.join(RECIPES)}")
    if dataset not in (None, *DATASETS, *VARIANTS):
        raise ValueError(f"unknown data set {dataset!r}; choose from {', '.join(DATASETS)}")
    chosen = RECIPES[name]
    base = VARIANTS[dataset][0] if dataset in VARIANTS else dataset
    parameters = deepcopy({**chosen.parameters, **chosen.by_dataset.get(base or "", {})})
    estimator = chosen.make(**_pinned(chosen.make, _changed(parameters, changes)))
    return estimator.set_params(seed=seed) if "seed" in estimator.get_params() else estimator
