"""A pretrained transformer in the book's harness: frozen under a linear probe, or fine-tuned."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from itertools import compress
from numbers import Real
from typing import Any, Self

import numpy as np
import regex
import torch

from sentlab.data.inputs import (
    Sentence,
    Sentences,
    as_dev,
    as_labelled,
    as_sentences,
    as_weights,
    find_classes,
)
from sentlab.devices import choose_device
from sentlab.files import FilePath
from sentlab.models.transformer import MeanTransformer
from sentlab.saving import model_file
from sentlab.seeds import CPU, seeded
from sentlab.training import bert
from sentlab.training.classifier import Classifier
from sentlab.training.estimator import Callback, TextClassifier
from sentlab.training.examples import Examples
from sentlab.training.fitted import Fitted
from sentlab.training.labels import Labels
from sentlab.training.network import Network
from sentlab.training.probe import Probe
from sentlab.training.reader import Reader
from sentlab.training.settings import Settings, resolve, snapshot
from sentlab.training.trainer import Trainer

_WORD = r"(?sw)\s*\S.*?(?:\s*\Z|\b)"  # by Unicode's word boundaries, with the space before it


@dataclass(repr=False, eq=False)
class TransformerClassifier(TextClassifier):
    """A pretrained encoder, the mean of its last layer's vectors, and a linear layer on that.

    It needs the `transformers` extra. Texts, labels and dev data are given as to `Classifier`.
    A text that is too long for the model is read in windows, and the mean is over them all.

    >>> TransformerClassifier(fine_tune=True).fit(sst.train, dev=sst.dev)  # doctest: +SKIP

    Args:
        pretrained: The model's name on Hugging Face, or a folder that holds it: BERT, DistilBERT,
            RoBERTa, MPNet or another encoder of their kind.
        fine_tune: Train all the weights but the word pieces' vectors. Otherwise train only the
            linear layer, as a probe, for which the next five settings have no effect.
        frozen_layers: Leave this many of the lowest layers as they are, which saves time.
        epochs: Passes over the data. Two suit thousands of texts; with fewer, use the probe.
        batch_size: Examples an update, at most.
        learning_rate: Adam's, at the end of the warm-up. This and the batch size are among the
            values that Turc et al. (2019) try for small BERT models.
        dropout: The share dropped throughout the model. BERT's own is 0.1, which is slower.
        class_weight: As for `Classifier`.
        select: As for `Classifier`. It chooses the epoch, or the probe's penalty.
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
    class_weight: str | Mapping[Any, float] | None = None
    select: str | None = None
    seed: int = 0
    device: str | torch.device = "auto"
    progress: bool = True

    tokeniser = None  # no setting, since the model brings its own; `report` asks for it

    def fit(
        self,
        X: Sentences,
        y: Any = None,
        *,
        dev: Any = None,
        sample_weight: Any = None,
        callback: Callback | None = None,
    ) -> Self:
        """Train afresh from the pretrained weights, with the arguments of `Classifier.fit`."""
        settings = self._settings()
        texts, given = as_labelled(X, y, trees=False)
        dev, weights = as_dev(dev, trees=False), as_weights(sample_weight, len(texts))
        if dev is None and self.select not in (None, "accuracy", "last"):
            raise ValueError("select needs dev data: pass dev= to fit")
        labels = Labels.of_classes(given, getattr(X, "class_names", None) if y is None else None)
        labels.refuse_continuous()
        if self.fine_tune and settings.epochs == 1 and len(texts) <= settings.batch_size:
            raise ValueError(
                f"{len(texts)} texts make a single step, and the warm-up gives it a learning rate "
                "of 0: raise epochs or lower batch_size"
            )
        fitted = self._assemble(labels, lambda: bert.load(self.pretrained))

        def read(texts: Any, given: Any) -> Examples:
            return fitted.reader.examples(fitted.reader.tokenise(texts), labels.targets(given))

        train, dev = replace(read(texts, given), weights=weights), dev and read(*dev)
        kind = Trainer if self.fine_tune else Probe
        self._train(kind(fitted.network, settings, train, dev, labels), fitted, callback)
        return self

    def save(self, path: FilePath) -> None:
        """Write the whole model and its tokeniser to one file, which opens with no download."""
        fitted: Any = self._trained()
        model = fitted.network.model
        details = fitted.details() | {
            "estimator": "TransformerClassifier",
            "config": model.bert.config.to_dict(),
            "word_pieces": fitted.reader.tokeniser.tokeniser.to_str(),
        }
        parameters = fitted.parameters | {"pretrained": str(fitted.parameters["pretrained"])}
        weights = model.state_dict()
        del weights["embedding.weight"]  # `bert` has the same table
        model_file.write(path, model_file.ModelFile(parameters, weights, None, details))

    @classmethod
    def load(cls, path: FilePath, device: str | torch.device = "auto") -> Self:
        """Read a saved model."""
        return cls._from_file(model_file.read(path, cls), device)

    @classmethod
    def _from_file(cls, saved: model_file.ModelFile, device: str | torch.device) -> Self:
        def under(part: str) -> dict[str, torch.Tensor]:
            return {k.removeprefix(part): x for k, x in saved.weights.items() if k.startswith(part)}

        del saved.parameters["vectors"]
        estimator, details = cls(**saved.parameters, device=device), saved.details
        fitted = estimator._fitted = estimator._assemble(
            Labels(find_classes(details["classes"]), details["class_names"]),
            lambda: bert.rebuild(details["config"], details["word_pieces"], under("bert.")),
        )
        fitted.network.model.output.load_state_dict(under("output."))
        fitted.history, fitted.select = details["history"], details["select"]
        return estimator

    def _assemble(self, labels: Labels, load: Callable[[], tuple[Any, bert.WordPieces]]) -> Fitted:
        """The encoder that `load` gives, under a new last layer."""
        settings, device = self._settings(), choose_device(self.device)
        with seeded(CPU, settings.seed):
            model, pieces = load()
            model.requires_grad_(bool(self.fine_tune))
            for layer in model.modules():
                if isinstance(layer, torch.nn.Dropout):
                    layer.p = float(self.dropout)
            settings.options = {"bert": model, "frozen_layers": self.frozen_layers}
            table = model.get_input_embeddings().weight.detach()
            network = Network(settings, labels.classes, table).to(device).eval()
        reader = _PieceReader(pieces, "sequence", pieces.vocabulary())
        return Fitted(snapshot(self.get_params()), reader, network, labels, sample=[[2]])

    def _settings(self) -> Settings:
        if not (isinstance(self.dropout, Real) and 0 <= float(self.dropout) < 1):
            raise ValueError(f"dropout must be at least 0 and under 1, not {self.dropout!r}")
        if self.fine_tune not in (True, False):
            raise ValueError(f"fine_tune must be True or False, not {self.fine_tune!r}")
        plain = Classifier(MeanTransformer, freeze=True, average=0, schedule="warm-up")
        return resolve(plain.get_params() | self.get_params())


def embed(
    texts: Sentences,
    pretrained: FilePath = bert.MINILM,
    *,
    device: str | torch.device = "auto",
    progress: bool = True,
) -> np.ndarray:
    """Each text's vector from a pretrained encoder: the mean of its last layer, not normalised."""
    sentences = as_sentences(texts, trees=False)
    estimator = TransformerClassifier(pretrained, device=device)
    untrained = estimator._assemble(Labels(np.arange(2)), lambda: bert.load(pretrained))
    return untrained.predict(sentences, encode=True, progress=progress)


class _PieceReader(Reader):
    def hiding(self, sentence: Sentence) -> tuple[list[str], Callable[[np.ndarray], Examples]]:
        text = bert.repair(sentence if isinstance(sentence, str) else sentence.text)
        self.tokenise([text])  # refuses a text past the limit before it is copied
        words = regex.findall(_WORD, text) or [text]
        return [word.strip() for word in words], lambda hidden: self.examples(
            self.tokenise(["".join(compress(words, ~row)) for row in hidden])
        )
