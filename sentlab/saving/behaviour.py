"""Recognising code by what it computes. A hash of a class would miss the helpers that it calls."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sentlab.seeds import seeded

Record = dict[str, Any]


def record(compute: Callable[[], list[Tensor]], device: torch.device) -> Record:
    """Some results of a model, in a form that can be stored as JSON."""

    def run(seed: int) -> list[list[float]]:
        with seeded(device, seed):
            return [x.detach().nan_to_num().flatten().tolist() for x in compute()]

    results = run(0)
    card = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    is_random = not _close(results, run(1), 1e-5)
    return {"results": results, "device": card, "torch": torch.__version__, "random": is_random}


def agree(stored: Record, found: Record) -> bool:
    """Whether two records could have come from the same code and weights."""
    if stored["random"] and any(stored[key] != found[key] for key in ("device", "torch")):
        return True  # the random numbers differ, so there is nothing to compare
    # A GPU may round its products to three digits.
    tolerance = 1e-4 if stored["device"] == found["device"] else 2e-2
    return _close(stored["results"], found["results"], tolerance)


def _close(first: list[list[float]], second: list[list[float]], tolerance: float) -> bool:
    return list(map(len, first)) == list(map(len, second)) and all(
        np.allclose(one, other, rtol=0, atol=tolerance * np.abs(one).max(initial=0.1))
        for one, other in zip(first, second, strict=True)
    )
