"""A pretrained transformer in the book's harness: frozen under a linear probe, or fine-tuned."""

from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import torch

from sentlab.data.inputs import Sentences, as_dev, as_labelled
from sentlab.devices import choose_device
from sentlab.files import FilePath
from sentlab.models.transformer import MeanTransformer
from sentlab.seeds import CPU, seeded
from sentlab.training import bert
from sentlab.training.classifier import Classifier
from sentlab.training.estimator import TextClassifier
from sentlab.training.examples import Examples
from sentlab.training.fitted import Fitted
from sentlab.training.labels import Labels
from sentlab.training.network import Network
from sentlab.training.probe import fit_probe
from sentlab.training.reader import Reader
from sentlab.training.settings import Settings, resolve
from sentlab.training.trainer import Trainer


@dataclass(repr=False, eq=False)
class TransformerClassifier(TextClassifier):
    """A pretrained BERT model, the mean of its last layer's vectors, and a linear layer on that.

    It needs the `transformers` extra. Texts, labels and dev data are given as to `Classifier`.

    >>> TransformerClassifier(fine_tune=True).fit(sst.train, dev=sst.dev)  # doctest: +SKIP

    Args:
        pretrained: The model's name on Hugging Face, or a folder that holds it.
        fine_tune: Train all the weights but the word pieces' vectors. Otherwise train only the
            linear layer, as a probe, for which the next six settings have no effect.
        frozen_layers: Leave this many of the lowest layers as they are, which saves time.
        epochs: Passes over the data. Two suit thousands of texts; with fewer, use the probe.
        batch_size: Examples an update, at most.
        learning_rate: Adam's, at the end of the warm-up. This and the batch size are among the
            values that Turc et al. (2019) try for small BERT models.
        dropout: The share dropped throughout the model. BERT's own is 0.1, which is slower.
        seed: Decides the linear layer's starting weights, the batches and the dropout.
        device: "auto" is CUDA when present, else the CPU.
        progress: Show a progress bar.
    """

    pretrained: FilePath = bert.MINILM
    _: KW_ONLY
    fine_tune: bool = False
    frozen_layers: int = 0
    epochs: int = 2
    batch_size: int = 32
    learning_rate: float = 1e-4
    dropout: float = 0.0
    seed: int = 0
    device: str | torch.device = "auto"
    progress: bool = True

    def fit(self, X: Sentences, y: Any = None, *, dev: Any = None) -> "TransformerClassifier":
        """Train afresh from the pretrained weights. `dev` chooses the epoch, or the penalty.

        If fine-tuning is interrupted, the best of its finished epochs is kept.
        """
        settings, device = self._settings(), choose_device(self.device)
        texts, given = as_labelled(X, y, trees=False)
        dev = as_dev(dev, trees=False)
        labels = Labels.of_classes(given, getattr(X, "class_names", None) if y is None else None)
        if self.fine_tune and settings.epochs == 1 and len(texts) <= settings.batch_size:
            raise ValueError(
                f"{len(texts)} texts make a single step, and the warm-up gives it a learning rate "
                "of 0: raise epochs or lower batch_size"
            )
        with seeded(CPU, settings.seed):
            share = float(self.dropout)
            model, pieces = bert.load(
                self.pretrained, hidden_dropout_prob=share, attention_probs_dropout_prob=share
            )
            settings.options = {"bert": model, "frozen_layers": self.frozen_layers}
            table = model.get_input_embeddings().weight.detach()
            network = Network(settings, labels.classes, table).to(device)
        reader = Reader(pieces, "sequence", pieces.vocabulary(), None)

        def read(texts: Any, given: Any) -> Examples:
            return reader.examples(reader.tokenise(texts), labels.targets(given))

        train, dev = read(texts, given), dev and read(*dev)
        fitted = Fitted(self.get_params(), reader, network, labels, train.made_up())
        if self.fine_tune:
            self._train(Trainer(network, settings, train, dev, labels), fitted, None)
        else:
            fitted.history, self._fitted = fit_probe(network, train, dev), fitted
        return self

    def _settings(self) -> Settings:
        if not (isinstance(self.dropout, Real) and 0 <= float(self.dropout) < 1):
            raise ValueError(f"dropout must be at least 0 and under 1, not {self.dropout!r}")
        if self.fine_tune not in (True, False):
            raise ValueError(f"fine_tune must be True or False, not {self.fine_tune!r}")
        plain = Classifier(MeanTransformer, freeze=True, average=0, schedule="warm-up")
        return resolve(plain.get_params() | self.get_params())
