"""Word embeddings and sentence encoders: the package under the sentlab book."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sentlab import (
        checks,
        data,
        devices,
        embeddings,
        experiments,
        models,
        notebook,
        parsing,
        plots,
        text,
        training,
        trees,
        vectors,
    )
    from sentlab.training import Classifier, Regressor

__version__ = "0.2.0"
__all__ = [
    "Classifier",
    "Regressor",
    "checks",
    "data",
    "devices",
    "embeddings",
    "experiments",
    "models",
    "notebook",
    "parsing",
    "plots",
    "text",
    "training",
    "trees",
    "vectors",
]


def __getattr__(name: str) -> Any:
    # Layers load on first use: torch alone takes a second, which `sentlab --help` shouldn't pay.
    if name in ("Classifier", "Regressor"):
        return getattr(import_module("sentlab.training"), name)
    if name in __all__:
        return import_module(f"sentlab.{name}")
    raise AttributeError(f"module 'sentlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
