"""Treating numbers under 1e-38 as zero. Some processors take a hundred times as long over them."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch


@contextmanager
def flush_denormals() -> Iterator[None]:
    """`torch.set_flush_denormal(True)` in all of torch's threads, for the length of the block."""
    with np.errstate(under="ignore"):
        was_on = bool(np.float32(1e-30) * np.float32(1e-10) == 0)
    _set(True)
    try:
        yield
    finally:
        _set(was_on)


def _set(on: bool) -> None:
    torch.set_flush_denormal(on)  # sets this thread only
    # Other systems' OpenMP passes the setting on. With GCC's, each worker must copy it.
    if sys.platform == "linux" and hasattr(
        library := ctypes.CDLL(torch._C.__file__), "GOMP_parallel"
    ):
        environment = ctypes.create_string_buffer(256)
        library.fegetenv(environment)
        library.GOMP_parallel(library.fesetenv, environment, torch.get_num_threads(), 0)
