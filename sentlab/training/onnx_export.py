"""Writing a sequence model as ONNX, with its vocabulary. This needs the `onnx` extra."""

import json
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sentlab.files import FilePath, atomic_path
from sentlab.models import unseen_words
from sentlab.saving.tracing import trace
from sentlab.seeds import CPU
from sentlab.text import PADDING, UNKNOWN, Tokeniser
from sentlab.training.fitted import Fitted
from sentlab.training.network import NARROWEST
from sentlab.training.reader import NO_WORD, Tokenised

FORMAT = {"format": "sentlab vocabulary", "version": 1}
MOST_BYTES = 2_000_000_000  # ONNX's own limit on one file is a little above this
CHECKED_LENGTHS = (*range(13), 20, 31, 64, 150, 400, 1000)
TOLERANCE = 1e-3  # in probability, or in standard deviations of a regressor's labels


def write(path: FilePath, fitted: Fitted, pretrained_words: int | None) -> None:
    try:
        import onnx
        import onnxruntime
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "this needs sentlab's `onnx` extra: pip install onnx onnxruntime"
        ) from error
    reader, tokeniser = fitted.reader, fitted.reader.tokeniser
    if reader.structure != "sequence":
        raise ValueError("a tree model cannot be exported, as its steps depend on the tree")
    vectors = reader.commonest_vectors(pretrained_words)
    table = vectors.matrix if vectors else np.zeros((1, fitted.network.dim))
    if 4 * table.size + sum(x.nbytes for x in fitted.network.parameters()) > MOST_BYTES:
        raise ValueError("this model is past ONNX's limit of 2 GB: pass fewer pretrained_words")
    if fitted.network.device != CPU:
        fitted = replace(fitted, network=deepcopy(fitted.network).cpu())
    borrowed = enumerate(vectors.words if vectors else [], len(reader.vocabulary))
    vocabulary: dict[str, Any] = FORMAT | {
        "classes": None if fitted.labels.scale else fitted.labels.classes.tolist(),
        "class_names": fitted.labels.names,
        "tokeniser": asdict(tokeniser) if type(tokeniser) is Tokeniser else None,
        "words": reader.vocabulary.index,
        "pretrained_words": {word: id_ for id_, word in borrowed},
    }
    beside = Path(path).with_suffix(".vocabulary.json")
    with atomic_path(beside) as words_file, atomic_path(path) as model_file:
        try:
            model_file.write_bytes(_graph(onnx, fitted, table).SerializeToString())
            session = onnxruntime.InferenceSession(model_file, providers=["CPUExecutionProvider"])
            _check(session, fitted, vocabulary["pretrained_words"] | vocabulary["words"])
        except OSError:
            raise
        except Exception as error:  # the three libraries have many kinds, with no common base
            raise ValueError(
                f"this {type(fitted.network.model).__name__} cannot be exported: {error!s:.300}\n"
                "Export records one run of `forward`, so it cannot follow a Python `if` or loop "
                "that depends on the text. Use operations on tensors, such as `torch.where`"
            ) from error
        words_file.write_text(json.dumps(vocabulary), encoding="utf-8")


class _OneText(nn.Module):
    """From one padded row to its prediction. The model sees the row as it does in `predict`."""

    def __init__(self, fitted: Fitted) -> None:
        super().__init__()
        self.model, self.head = fitted.network.model, fitted.network.head
        self.scale: Any = fitted.labels.scale and torch.tensor(
            [fitted.labels.scale], dtype=torch.double
        )

    def forward(self, row: Tensor, length: Tensor, pretrained: Tensor) -> Tensor:
        places = torch.arange(length.clamp(min=NARROWEST))  # type: ignore[call-overload]
        filling = torch.where(places == 0, UNKNOWN, PADDING)  # no words read as one unknown word
        tokens = torch.where(places < length, torch.cat([row, filling])[places], filling)
        with unseen_words(pretrained):
            scores = self.model(tokens[None], length.clamp(min=1)[None])
        if self.scale is not None:
            return (self.scale[:, 0] + self.scale[:, 1] * scores[0].double())[0]
        return self.head.log_probabilities(scores).softmax(dim=1)[0]


def _graph(onnx: Any, fitted: Fitted, table: np.ndarray) -> Any:
    """`_OneText`, run on each row of a batch. So even a model that reads padding is right."""
    make = onnx.helper
    example = {"row": torch.full([8], UNKNOWN), "length": torch.tensor(7)}
    example["pretrained"] = torch.zeros(1, table.shape[1])
    model = onnx.load_from_string(trace(_OneText(fitted).eval(), example))
    body, whole = model.graph, onnx.TensorProto.INT64
    del body.input[2:]  # the table is no input: it is stored below, without passing through torch
    name, shape = ("values", []) if fitted.labels.scale else ("probabilities", ["classes"])
    inputs = [("tokens", whole, ["batch", "time"]), ("lengths", whole, ["batch"])]
    output = name, body.output[0].type.tensor_type.elem_type, ["batch", *shape]
    scan = make.make_node("Scan", ["tokens", "lengths"], [name], body=body, num_scan_inputs=2)
    *taken, given = (make.make_tensor_value_info(*each) for each in [*inputs, output])
    model.graph.CopyFrom(make.make_graph([scan], "sentlab", taken, [given]))
    stored = onnx.numpy_helper.from_array(np.asarray(table, np.float32), "pretrained")
    model.graph.initializer.append(stored)
    return model


def _check(session: Any, fitted: Fitted, ids: dict[str, int]) -> None:
    """Compare the two on random texts: of training words, of any words, and with unknown ones."""
    random, (mean, unit) = np.random.default_rng(0), fitted.labels.scale or (0, 1)
    pools = [[*fitted.reader.vocabulary.index], [*ids], [NO_WORD, next(iter(ids))]]
    for length in CHECKED_LENGTHS:
        texts = [[pool[at] for at in random.integers(len(pool), size=length)] for pool in pools]
        texts.append(texts[0][: length // 2])
        tokens = np.full((len(texts), length + 1), PADDING, dtype=np.int64)
        for row, text in zip(tokens, texts, strict=True):
            row[: len(text)] = [ids.get(word, UNKNOWN) for word in text]
        examples = fitted.reader.examples(Tokenised([text or [NO_WORD] for text in texts], None))
        try:
            expected = (fitted.run(examples, encode=False) - mean) / unit
        except (AssertionError, IndexError, RuntimeError, ValueError):
            if length < 20:
                raise
            break  # the model has a limit of its own, such as a table of positions
        lengths = np.fromiter(map(len, texts), dtype=np.int64)
        [found] = session.run(None, {"tokens": tokens, "lengths": lengths})
        found = (found.reshape(expected.shape) - mean) / unit
        if not np.allclose(found, expected, rtol=TOLERANCE, atol=TOLERANCE):
            raise ValueError(f"as ONNX it gives other results on texts of up to {length} tokens")
