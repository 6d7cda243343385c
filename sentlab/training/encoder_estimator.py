"""What `Classifier` and `Regressor` share: their parameters, and training and keeping a model."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import torch
from torch import nn

from sentlab.data.inputs import Sentences
from sentlab.devices import choose_device
from sentlab.files import FilePath
from sentlab.models import Head
from sentlab.saving import model_file, version_1
from sentlab.saving.checkpoint import Checkpoint
from sentlab.seeds import CPU, seeded
from sentlab.text import Vocabulary
from sentlab.training import onnx_export, warm_start
from sentlab.training.estimator import Callback, TextEstimator
from sentlab.training.fitted import Fitted
from sentlab.training.network import Network
from sentlab.training.preparation import prepare, starting_vectors
from sentlab.training.resuming import resume
from sentlab.training.settings import resolve, snapshot
from sentlab.training.trainer import Trainer
from sentlab.vectors import Vectors

ARGUMENTS = """
        model: "bow", "cbow", "deep-cbow", "cnn", "lstm", "bilstm", "tree-lstm", "child-sum", an
            `nn.Module` class with `__init__(embedding, outputs)` and `forward(tokens, lengths)`,
            or a subclass of `sentlab.models.TreeEncoder`.
        options: Keyword arguments for the model's class, such as {"hidden": 64, "dropout": 0.2}.
            `set_params` and `GridSearchCV` reach one of them as `options__hidden`.
        vectors: Pretrained vectors: a name, a path or a `Vectors`. None means random ones.
        freeze: True keeps all the word vectors fixed, and False trains them all. By default,
            pretrained ones stay fixed, and the words that have none are learned.
        dim: The width of random word vectors.
        random_range: Words with no pretrained vector start uniform in ± this. By default they get
            the pretrained vectors' spread.
        tokeniser: A function from a text to its tokens. By default, `sentlab.text.tokenise`.
        epochs: Passes over the data. By default the model's own number, or more on few rows.
        steps: A budget in updates, in place of `epochs`.
        batch_size: Examples an update, at most. By default the model's own, or fewer on few rows.
        optimiser: "adam", "adagrad" or "adadelta".
        learning_rate: By default the model's own for Adam, 0.05 for AdaGrad and 1 for Adadelta.
        embedding_learning_rate: The word vectors' own rate, if it should differ.
        schedule: "constant", "linear" or "cosine" decay to zero, "warm-up" for a linear one after
            a rise over a tenth of the steps, or factors by epochs done: {8: 0.5, 16: 0.05}.
        weight_decay: An L2 penalty on all weights but the word vectors.
        decoupled_decay: AdamW's weight decay. Each step shrinks the layers' weight matrices by this
            share of themselves, times the learning rate.
        l2: Adds l2 / 2 times the squared weights and biases of the last layer to the loss.
        max_norm: Kim's cap on the norm of each output's weights in the last layer.
        word_dropout: The share of training tokens shown as an unknown word.
        embedding_dropout: The share of the numbers in each word's vector that training zeroes.
        average: Evaluate and keep a moving average of the weights, with a memory of this many
            epochs. 0 turns it off.
        holdout: The share of the data to use as dev data when `fit` is given none.
        evaluate_every: Steps between rows of `history_`. By default, an epoch.
        patience: Stop after this many evaluations without a better dev score.
        warm_start: Make `fit` continue from the trained or loaded model. New words are added.
        checkpoint: A file that holds the run's progress, from which the same `fit` resumes.
        seed: Decides the starting weights, the batches and the dropout.
        device: "auto" is CUDA when present, else the CPU. "mps" is used only when named.
        progress: Show a progress bar."""


@dataclass(repr=False, eq=False)
class EncoderEstimator(TextEstimator):
    model: str | type[nn.Module] = "cnn"
    _: KW_ONLY
    options: Mapping[str, Any] | None = None
    vectors: Vectors | FilePath | None = None
    freeze: bool | None = None
    dim: int = 300
    random_range: float | None = None
    tokeniser: Callable[[str], Iterable[str]] | None = None
    epochs: int | None = None
    steps: int | None = None
    batch_size: int | None = None
    optimiser: str = "adam"
    learning_rate: float | None = None
    embedding_learning_rate: float | None = None
    schedule: str | Mapping[float, float] | None = None
    weight_decay: float = 0.0
    decoupled_decay: float | None = None
    l2: float = 0.0
    max_norm: float | None = None
    word_dropout: float | None = None
    embedding_dropout: float | None = None
    average: float | None = None
    holdout: float = 0.0
    evaluate_every: int | None = None
    patience: int | None = None
    warm_start: bool = False
    checkpoint: FilePath | None = None
    seed: int = 0
    device: str | torch.device = "auto"
    progress: bool = True

    def fit(
        self,
        X: Sentences,
        y: Any = None,
        *,
        dev: Any = None,
        sample_weight: Any = None,
        callback: Callback | None = None,
    ) -> Self:
        """Train on a Split, or on texts `X` and labels `y`.

        If training is interrupted, the best weights so far are kept.

        Args:
            dev: A Split or a pair (texts, labels). The epoch that scores best on it is kept.
            sample_weight: A number for each text, by which its loss is multiplied.
            callback: Called with each row of `history_` as a dict, a checkpoint's rows first. If
                it returns True, training stops.
        """
        parameters = snapshot(self.get_params(deep=False))
        checkpoint = Checkpoint(self.checkpoint) if self.checkpoint else None
        old = (
            version_1.defaults(parameters) if checkpoint and checkpoint.has_first_defaults else None
        )
        settings, device = resolve(parameters, own=old), choose_device(self.device)
        earlier = self._fitted if self.warm_start and self.__sklearn_is_fitted__() else None
        if earlier:
            warm_start.check_unchanged(earlier, settings)
        reader, labels, train, dev = prepare(settings, X, y, dev, sample_weight, earlier)
        settings, sample = (
            resolve(snapshot(parameters), len(train), len(labels.classes), old),
            train.made_up(),
        )

        with seeded(CPU, settings.seed):  # so that every device starts alike
            table = starting_vectors(settings, len(labels.classes), reader)
            network = (
                warm_start.continued(earlier, settings, table)
                if earlier
                else Network(settings, labels.classes, table)
            )
        if old:
            version_1.space_evenly(network.head)
        network.place(device, reader.made_up(sample), settings.seed)
        fitted = Fitted(parameters, reader, network, labels, sample)
        learned = reader.lacking_vectors() if settings.freeze == "pretrained" else []
        with network.embedding.learning(learned):
            trainer = Trainer(network, settings, train, dev, labels)
            if checkpoint:
                resume(checkpoint, trainer, fitted)
            self._train(trainer, fitted, callback)
        return self

    def save(
        self, path: FilePath, self_contained: bool = False, pretrained_words: int | None = None
    ) -> None:
        """Write the trained model to one file.

        Words that training never saw need the pretrained vectors. Your own are stored in the file.
        Named ones such as "spacy" are fetched again by name, unless `self_contained` is set.
        `pretrained_words` stores only so many of them: the first, which are the commonest.
        """
        model_file.write(path, self._trained().to_file(self_contained, pretrained_words))

    def export(self, path: FilePath, pretrained_words: int | None = None) -> None:
        """Write a sequence model as ONNX, from padded word ids and lengths to its predictions.

        The vocabulary goes beside it: model.vocabulary.json for model.onnx. The pretrained vectors
        go inside, all of them or the first `pretrained_words`. This needs the `onnx` extra.
        """
        onnx_export.write(path, self._trained(), pretrained_words)

    @classmethod
    def load(
        cls,
        path: FilePath,
        device: str | torch.device = "auto",
        *,
        model: type[nn.Module] | None = None,
        head: type[Head] | None = None,
        tokeniser: Callable[[str], Iterable[str]] | None = None,
    ) -> Self:
        """Read a saved model. Files hold no code, so pass your own classes or tokeniser again."""
        saved = model_file.read(path, cls, model=model, head=head, tokeniser=tokeniser)
        return cls._from_file(saved, device)

    @classmethod
    def _from_file(cls, saved: model_file.ModelFile, device: str | torch.device) -> Self:
        estimator = cls(**snapshot(saved.parameters), device=device)
        saved.parameters = estimator.get_params(deep=False) | saved.parameters  # add newer ones
        estimator._fitted = Fitted.from_file(saved, choose_device(device))
        return estimator

    def set_params(self, **parameters: Any) -> Self:
        """As in scikit-learn. `options__hidden=64` changes one of the model's options."""
        nested = [name for name in parameters if name.startswith("options__")]
        options = {name.removeprefix("options__"): parameters.pop(name) for name in nested}
        super().set_params(**parameters)
        if options:
            self.options = {**(self.options or {}), **options}
        return self

    @property
    def head_(self) -> Head:
        """What turns the model's output into a prediction and a loss."""
        return self._trained().network.head

    @property
    def vocabulary_(self) -> Vocabulary:
        """The training words, numbered like the rows of the model's embedding."""
        return self._trained().reader.vocabulary
