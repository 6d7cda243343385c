"""Recording one run of a module, on one text, as an ONNX graph.

This uses torch's older exporter: the newer one cannot follow a packed sequence.
"""

import io
import warnings
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

OPSET = 17


def trace(module: nn.Module, example: dict[str, Tensor]) -> bytes:
    """The graph, whose inputs are named like `example`. The first one's length is left open."""
    file: Any = io.BytesIO()
    names: Any = {"input_names": [*example], "dynamic_axes": {next(iter(example)): {0: "time"}}}
    torch.onnx.register_custom_op_symbolic("aten::unflatten", _unflatten, OPSET)
    try:
        with warnings.catch_warnings(), _Rewrites():
            warnings.simplefilter("ignore", DeprecationWarning)
            warnings.filterwarnings("ignore", module=r"(torch|sentlab)\.")  # not the reader's code
            inputs = tuple(example.values())
            torch.onnx.export(module, inputs, file, dynamo=False, opset_version=OPSET, **names)
    finally:
        torch.onnx.unregister_custom_op_symbolic("aten::unflatten", OPSET)
    return file.getvalue()


class _Rewrites(TorchFunctionMode):
    """Replaces what the exporter lacks or gets wrong. One text, packed, is just its own steps."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "")
        if name == "expm1":
            return (args[0].double().exp() - 1).float()
        if name == "_pack_padded_sequence":
            x, lengths, batch_first = args
            steps = x.select(0 if batch_first else 1, 0)[: lengths[0]]
            return steps, torch.ones_like(steps[:, 0], dtype=torch.long)
        if name in ("lstm", "gru", "rnn_tanh", "rnn_relu") and args[0].dim() == 2:  # packed
            outputs, *states = func(args[0][:, None], *args[2:], False)
            return outputs[:, 0], *states
        if name == "_pad_packed_sequence":
            steps, ones, batch_first, value, width = args
            x = nn.functional.pad(steps, (0, 0, 0, width - steps.shape[0]), value=value)
            return x.unsqueeze(0 if batch_first else 1), ones.sum()[None]
        return func(*args, **kwargs or {})


def _unflatten(graph: Any, x: Any, dim: Any, sizes: Any) -> Any:
    """torch's own version fixes the length of the text in `nn.MultiheadAttention`."""
    rank = x.type().dim()
    place = int(dim.node().t("value")) % rank
    before, after = graph.op("Shape", x, end_i=place), graph.op("Shape", x, start_i=place + 1)
    result = graph.op("Reshape", x, graph.op("Concat", before, sizes, after, axis_i=0))
    return result.setType(x.type().with_sizes([None] * (rank + 1)))
