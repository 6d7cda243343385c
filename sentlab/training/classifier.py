"""The sentence classifier: every model, behind scikit-learn's interface."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn

from sentlab.data.inputs import Sentence, Sentences, as_dev, as_labelled, as_sentences
from sentlab.devices import choose_device
from sentlab.files import FilePath
from sentlab.models import Head
from sentlab.saving import container, model_file
from sentlab.saving.checkpoint import Checkpoint
from sentlab.seeds import CPU, seeded
from sentlab.text import Vocabulary
from sentlab.training.estimator import TextClassifier
from sentlab.training.fitted import Fitted
from sentlab.training.network import Network
from sentlab.training.preparation import prepare, starting_vectors
from sentlab.training.settings import resolve, snapshot
from sentlab.training.trainer import Trainer
from sentlab.trees import Tree
from sentlab.vectors import Vectors


@dataclass(repr=False, eq=False)
class Classifier(TextClassifier):
    """A sentence encoder and all that it takes to train and use it.

    >>> classifier = Classifier("tree-lstm", vectors="spacy", supervise="phrases")
    >>> classifier.fit(sst.train, dev=sst.dev).score(sst.test)  # doctest: +SKIP

    Wherever texts are expected, a Split or a list of trees will do. A tree model parses any text
    that comes without a tree.

    Args:
        model: "bow", "cbow", "deep-cbow", "cnn", "lstm", "bilstm", "tree-lstm", "child-sum", an
            `nn.Module` class with `__init__(embedding, outputs)` and `forward(tokens, lengths)`,
            or a subclass of `sentlab.models.TreeEncoder`.
        options: Keyword arguments for the model's class, such as {"hidden": 64, "dropout": 0.2}.
        head: "classification" or, for labels that are ordered numbers, "regression" or "ordinal".
            For a loss of your own, a subclass of `sentlab.models.Head`.
        vectors: Pretrained vectors: a name, a path or a `Vectors`. None means random ones.
        freeze: Keep the word vectors fixed. By default, pretrained ones are and random ones aren't.
        dim: The width of random word vectors.
        random_range: Words with no pretrained vector start uniform in ± this. By default they get
            the pretrained vectors' spread.
        tokeniser: A function from a text to its tokens. By default, `sentlab.text.tokenise`.
        supervise: Learn from the "root" labels, from `subtrees` sampled "subtrees" as well, or from
            all "phrases". The last two need trees with labels inside.
        epochs: Passes over the data. By default ten, or more if that makes under 300 steps.
        steps: A budget in updates, in place of `epochs`.
        batch_size: Examples an update, at most. By default the papers': 50 for the CNN, else 25.
        optimiser: "adam", "adagrad" or "adadelta".
        learning_rate: By default 0.001 (0.003 for tree models), 0.05 or 1 for those three.
        embedding_learning_rate: The word vectors' own rate, if it should differ. It is 0.0005 when
            a Tree-LSTM tunes pretrained vectors with Adam.
        schedule: "linear" or "cosine" decay to zero, "warm-up" for a linear one after a rise over
            a tenth of the steps, or factors by epochs done: {8: 0.5, 16: 0.05}.
        weight_decay: An L2 penalty on all weights but the word vectors.
        l2: Adds l2 / 2 times the squared weights and biases of the last layer to the loss.
        max_norm: Kim's cap on the norm of each class's weights in the last layer.
        word_dropout: The share of training tokens shown as an unknown word. By default 0.1 for the
            CNN, else 0.
        embedding_dropout: The share of the numbers in each word's vector that training zeroes.
            By default 0.25 when a Tree-LSTM tunes pretrained vectors with Adam, else 0.
        average: Evaluate and keep a moving average of the weights, with a memory of this many
            epochs. 0 turns it off.
        class_weight: "balanced" makes every class count equally in the loss.
        holdout: The share of the data to use as dev data when `fit` is given none.
        evaluate_every: Steps between rows of `history_`. By default, an epoch.
        patience: Stop after this many evaluations without a better dev score.
        checkpoint: A file that holds the run's progress, from which the same `fit` resumes.
        seed: Decides the starting weights, the batches and the dropout.
        device: "auto" is CUDA when present, else the CPU. "mps" is used only when named.
        progress: Show a progress bar.
    """

    model: str | type[nn.Module] = "cnn"
    _: KW_ONLY
    options: Mapping[str, Any] | None = None
    head: str | type[Head] = "classification"
    vectors: Vectors | FilePath | None = None
    freeze: bool | None = None
    dim: int = 300
    random_range: float | None = None
    tokeniser: Callable[[str], Iterable[str]] | None = None
    supervise: str = "root"
    subtrees: int = 8000
    epochs: int | None = None
    steps: int | None = None
    batch_size: int | None = None
    optimiser: str = "adam"
    learning_rate: float | None = None
    embedding_learning_rate: float | None = None
    schedule: str | Mapping[float, float] | None = None
    weight_decay: float = 0.0
    l2: float = 0.0
    max_norm: float | None = None
    word_dropout: float | None = None
    embedding_dropout: float | None = None
    average: float = 1.0
    class_weight: str | None = None
    holdout: float = 0.0
    evaluate_every: int | None = None
    patience: int | None = None
    checkpoint: FilePath | None = None
    seed: int = 0
    device: str | torch.device = "auto"
    progress: bool = True

    def fit(self, X: Sentences, y: Any = None, *, dev: Any = None) -> "Classifier":
        """Train afresh on a Split, or on texts `X` and labels `y`.

        With `dev`, a Split or a pair (texts, labels), the epoch that scores best on it is kept.
        If training is interrupted, the classifier is left usable, with the best weights so far.
        """
        parameters = snapshot(self.get_params(deep=False))
        settings, device = resolve(snapshot(parameters)), choose_device(self.device)
        trees = settings.structure != "sequence"
        labelled = as_labelled(X, y, trees or settings.supervise != "root")
        reader, classes, train, dev = prepare(settings, labelled, as_dev(dev, trees))
        with seeded(CPU, settings.seed):  # so that every device starts alike
            network = Network(settings, classes, starting_vectors(settings, len(classes), reader))
        sample = train.made_up()
        network.place(device, reader.made_up(sample), settings.seed)
        trainer = Trainer(network, settings, train, dev)
        fitted = Fitted(parameters, reader, network, classes, trainer.history, sample)
        self._train(trainer, fitted, _resume(trainer, fitted) if self.checkpoint else lambda: None)
        return self

    def explain(self, text: Sentence, label: Any = None) -> pd.DataFrame:
        """Which words drove the prediction, or speak for `label`: a row for each token.

        Its `effect` is how far the label's log-odds fall when that word is made unknown. The
        frame's `attrs` hold the label and its probability.
        """
        return self._trained().explain(as_sentences([text])[0], label)

    def predict_nodes(self, text: Sentence) -> Tree:
        """The text's tree, with the predicted label at every node."""
        return self._trained().predict_nodes(as_sentences([text])[0])

    def save(self, path: FilePath, self_contained: bool = False) -> None:
        """Write the classifier to one file.

        Words that training never saw need the pretrained vectors. Your own are stored in the file.
        Named ones such as "spacy" are fetched again by name, unless `self_contained` is set.
        """
        model_file.write(path, self._trained().to_file(self_contained))

    @classmethod
    def load(
        cls,
        path: FilePath,
        device: str | torch.device = "auto",
        *,
        model: type[nn.Module] | None = None,
        head: type[Head] | None = None,
        tokeniser: Callable[[str], Iterable[str]] | None = None,
    ) -> "Classifier":
        """Read a saved classifier. Files hold no code, so pass your own again."""
        saved = model_file.read(path, model=model, head=head, tokeniser=tokeniser)
        classifier = cls(**snapshot(saved.parameters), device=device)
        saved.parameters = classifier.get_params(deep=False) | saved.parameters  # add newer ones
        classifier._fitted = Fitted.from_file(saved, choose_device(device))
        return classifier

    @property
    def head_(self) -> Head:
        """What turns the model's output into probabilities."""
        return self._trained().network.head

    @property
    def vocabulary_(self) -> Vocabulary:
        """The training words, numbered like the rows of the model's embedding."""
        return self._trained().reader.vocabulary


def _resume(trainer: Trainer, fitted: Fitted) -> Callable[[], None]:
    """Bring the trainer to where its checkpoint stands, and return the function that saves it."""
    settings, words, vectors = (
        trainer.settings,
        fitted.reader.vocabulary.words,
        fitted.reader.vectors(),
    )
    arrays = {"names": np.frombuffer(container.to_json([words, fitted.classes]).encode(), np.uint8)}
    for part, examples in {"train": trainer.train, "dev": trainer.dev}.items():
        for name, array in vars(examples).items() if examples else []:
            # The names enter the hash, so they stay as the first stored checkpoints had them.
            key = f"{part} {name}".replace("parent_offsets", "rises").replace(
                "dev unseen", "unseen"
            )
            arrays[key] = array
    used = np.empty(0) if vectors is None else vectors.matrix[vectors.rows(words)]
    run = settings.described() | {
        "data or tokeniser": container.digest(
            {k: torch.tensor(x) for k, x in arrays.items() if x is not None}
        ),
        "layers": {name: list(x.shape) for name, x in trainer.network.state_dict().items()},
        "vectors": container.digest({"vectors": torch.from_numpy(used)}),
    }
    checkpoint = Checkpoint(
        settings.checkpoint, settings.model, run, trainer.tensors, trainer.history, trainer.observe
    )
    checkpoint.resume()
    return checkpoint.save
