"""Faster routes to the built-in models' results. Each says what it equals, and a test proves it."""

from sentlab.models.fast.stand_ins import stand_in
from sentlab.models.fast.stock import is_stock

__all__ = ["is_stock", "stand_in"]
