"""Repeatable random numbers."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

CPU = torch.device("cpu")


@contextmanager
def seeded(device: torch.device, *key: int) -> Iterator[None]:
    """Draw torch's, NumPy's and Python's random numbers from `key`, then restore their states."""
    seed = int(np.random.SeedSequence(key).generate_state(1)[0])
    accelerator = device.type in ("cuda", "mps")
    kind, states = device.type if accelerator else "cpu", (random.getstate(), np.random.get_state())
    with torch.random.fork_rng([device] if accelerator else [], device_type=kind):
        (torch.manual_seed if accelerator else torch.default_generator.manual_seed)(seed)
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])
