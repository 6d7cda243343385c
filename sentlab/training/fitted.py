"""A trained estimator's parts: using them, and turning them into a file and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from sentlab.data.inputs import Sentence, class_numbers, find_classes
from sentlab.evaluation.explanation import occlusion
from sentlab.limits import MAX_PHRASE_WORDS
from sentlab.parsing import parse
from sentlab.progress import progress_bar
from sentlab.saving import behaviour, version_1
from sentlab.saving.model_file import ModelFile
from sentlab.seeds import CPU, seeded
from sentlab.text import UNKNOWN, Vocabulary
from sentlab.training.examples import Examples, TreeExamples
from sentlab.training.labels import Labels
from sentlab.training.network import Network
from sentlab.training.reader import Reader
from sentlab.training.settings import resolve
from sentlab.trees import DependencyTree, Tree

CHUNK_SIZE = 500_000  # characters read at a time, which keeps memory flat as the rows grow


@dataclass
class Fitted:
    parameters: dict[str, Any]  # a copy of them as they stood at `fit`
    reader: Reader
    network: Network
    labels: Labels
    sample: list[list[int]]  # made-up sentences, whose scores tell one model's code from another's
    history: list[dict[str, Any]] = field(default_factory=list)
    select: str = "accuracy"  # what chose the row of `history`

    def predict(self, sentences: Sequence[Sentence], encode: bool, progress: bool) -> np.ndarray:
        """Each sentence's class probabilities or value; with `encode`, its vector."""
        if not sentences:
            return self.run(self.reader.made_up(self.sample[:1]), encode)[:0]
        with progress_bar(description="predicting", show=progress, total=len(sentences)) as bar:
            for rows in _chunks(sentences):
                tokenised = self.reader.tokenise(sentences[rows], rows.start)
                part = self.run(self.reader.examples(tokenised), encode)
                if rows.start == 0:
                    results = np.empty((len(sentences), part.shape[1]), dtype=part.dtype)
                results[rows] = part
                bar.update(len(part))
        return results

    def run(self, examples: Examples, encode: bool) -> Any:
        if encode:
            return self.network.run(examples, encode=True).cpu().numpy()
        if scale := self.labels.scale:
            return scale[0] + scale[1] * self.network.run(examples).cpu().double().numpy()
        return self.network.log_probabilities(examples).softmax(dim=1).numpy()

    def explain(self, sentence: Sentence, label: Any) -> pd.DataFrame:
        words, hide = self.reader.hiding(sentence)
        about: dict[Any, Any] = {}

        def measure(hidden: np.ndarray) -> np.ndarray:
            copies = hide(hidden)
            if self.labels.scale:
                values = self.run(copies, encode=False)[:, 0]
                about["value"] = float(values[0])
                return values
            logs, classes = self.network.log_probabilities(copies), self.labels.classes
            chosen = int(logs[0].argmax() if label is None else class_numbers([label], classes)[0])
            about.update(label=classes.tolist()[chosen], probability=logs[0, chosen].exp().item())
            # Log-odds, because a probability near 1 barely moves whichever word is hidden.
            others = logs[:, np.arange(len(classes)) != chosen].logsumexp(dim=1)
            return (logs[:, chosen] - others).numpy()

        effects = occlusion(words, measure)
        effects.attrs = about
        if self.reader.structure != "sequence" and isinstance(sentence, DependencyTree):
            return effects.iloc[np.argsort(sentence.positions)].reset_index(drop=True)
        return effects

    def predict_nodes(self, sentence: Sentence) -> Tree:
        tokenised = self.reader.tokenise([sentence])
        if tokenised.trees is None:  # a sequence model reads each phrase as a sentence
            tree = sentence if isinstance(sentence, Tree) else parse(tokenised.tokens)[0]
            if sum(end - start for start, end in tree.spans()) > MAX_PHRASE_WORDS:
                raise ValueError(
                    f"this tree's phrases are past the limit of {MAX_PHRASE_WORDS:,} words in all, "
                    "which a sequence model must read one by one: use a tree model"
                )
            phrases = [" ".join(tree.words[start:end]) for start, end in tree.spans()]
            probabilities = self.predict(phrases, encode=False, progress=False)
        else:
            tree, examples = tokenised.trees[0], self.reader.examples(tokenised)
            assert isinstance(examples, TreeExamples)
            examples.node_targets = np.zeros(len(tree), dtype=np.int64)  # asks for every node
            probabilities = self.run(examples, encode=False)
        return tree.with_labels(self.labels.classes[probabilities.argmax(axis=1)].tolist())

    def details(self) -> dict[str, Any]:
        """What the file of any estimator holds about its labels and its training."""
        return {
            "classes": self.labels.classes.tolist(),
            "class_names": self.labels.names,
            "scale": self.labels.scale,
            "select": self.select,
            "history": self.history,
        }

    def to_file(self, self_contained: bool, pretrained_words: int | None = None) -> ModelFile:
        reader, network = self.reader, self.network
        name: Any = getattr(reader.pretrained, "source", reader.pretrained)
        details = self.details() | {
            "words": list(reader.vocabulary.index),
            "structure": reader.structure,
            "dim": network.dim,
            "estimator": "Regressor" if self.labels.scale else "Classifier",
            "sample": self.sample,
            "behaviour": self._observe(),
        }
        parameters = self.parameters | {"tokeniser": reader.tokeniser}
        by_name = name and not self_contained and pretrained_words is None
        pretrained = name if by_name else reader.commonest_vectors(pretrained_words)
        saved = ModelFile(parameters, network.state_dict(), pretrained, details)
        try:
            Fitted.from_file(saved, network.device)
        except ValueError as error:
            raise ValueError(
                "this file could not be loaded again, because the model has changed in a way that "
                "its class and its weights don't record. Make the change in the class, and fit that"
            ) from error
        return saved

    @classmethod
    def from_file(cls, saved: ModelFile, device: torch.device) -> "Fitted":
        details, settings = saved.details, resolve(saved.parameters)
        structure = details.get("structure", settings.structure)
        vocabulary, scale = Vocabulary(details["words"]), details.get("scale")
        classes = np.empty(0) if scale else find_classes(details["classes"])
        labels = Labels(classes, details.get("class_names"), scale)
        reader = Reader(saved.parameters["tokeniser"], structure, vocabulary, saved.pretrained)
        sample, name = details.get("sample", [[UNKNOWN] * 2]), settings.model.__name__
        with seeded(CPU, settings.seed):
            network = Network(settings, classes, torch.zeros(len(vocabulary), details["dim"]))
        network.place(device, reader.made_up(sample), settings.seed)
        if saved.may_lack:
            version_1.space_evenly(network.head)
        added = {k: x for k, x in network.state_dict().items() if k in saved.may_lack}
        try:
            network.load_state_dict(added | saved.weights)
        except RuntimeError as error:
            raise ValueError(f"the saved weights don't fit this {name}: {error}") from None
        fitted = cls(saved.parameters, reader, network, labels, sample, details["history"])
        fitted.select = details.get("select", "accuracy")
        if "behaviour" in details and not behaviour.agree(details["behaviour"], fitted._observe()):
            raise ValueError(
                f"with the saved weights, this {name} does not give the saved scores. Its code or "
                "its head's differs from the code that was trained: pass that, or train again"
            )
        return fitted

    @torch.no_grad()
    def _observe(self) -> behaviour.Record:
        def compute() -> list[Tensor]:
            scores = self.network.run(self.reader.made_up(self.sample))
            logs = scores if self.labels.scale else self.network.head.log_probabilities(scores)
            return [scores[:, :50], logs.softmax(dim=1)[:, :50]]

        return behaviour.record(compute, self.network.device)


def _chunks(sentences: Sequence[Sentence]) -> Iterator[slice]:
    start = size = 0
    for end, sentence in enumerate(sentences, 1):
        # A tree has about one node for three characters, and even an empty text costs something.
        size += 20 + len(sentence) * (3 if isinstance(sentence, Tree) else 1)
        if size >= CHUNK_SIZE or end == len(sentences):
            yield slice(start, end)
            start, size = end, 0
