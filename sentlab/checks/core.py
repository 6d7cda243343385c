"""What every self-check shares: how it runs, how it compares, and how it says what is wrong."""

import random
import reprlib
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial, wraps
from typing import Any

import numpy as np

Answer = Callable[..., Any]  # the reader's function


class Mistake(AssertionError):
    """An exercise's answer is wrong. The message names the likely cause."""


class _NotAttempted(Exception):
    """The answer is still the stub."""


def check(examine: Callable[[Answer], None]) -> Callable[[Answer], None]:
    """Make a self-check of a function that tries an answer and raises `Mistake` if it is wrong."""

    @wraps(examine)
    def run(answer: Answer) -> None:
        if not callable(answer):
            raise Mistake("give the check your function itself, without calling it")
        try:
            with _leaving_no_trace():
                examine(partial(_call, answer))
        except _NotAttempted:
            print("Not attempted yet: replace `raise NotImplementedError` with your code.")
        except Mistake as mistake:
            # The message is what matters, and the check's own lines would bury it.
            raise mistake.with_traceback(None) from mistake.__cause__
        else:
            print(f"Passed: {examine.__name__} is right on every case that the check tries.")

    return run


def floats(result: Any, what: str = "the result") -> np.ndarray:
    """A number, list, array, table or tensor as an array of floats, or a `Mistake`."""
    if result is None:
        raise Mistake(f"{what} is None: is a `return` missing?")
    try:
        return np.array(plain(result), dtype=float)
    except (TypeError, ValueError):
        if isinstance(result, list | tuple):
            raise Mistake(f"{what} has parts that differ in size, or are not numbers") from None
        raise Mistake(f"{what} should be numbers, and is of type {type(result).__name__}") from None


def numbers(
    result: Any, shape: tuple[int, ...], what: str = "the result", finite: bool = True
) -> np.ndarray:
    """As `floats`, but they must have this shape and, by default, be finite."""
    array = floats(result, what)
    if array.shape != shape:
        if isinstance(result, tuple) and array.shape == (2, *shape):
            raise Mistake(
                f"{what} is a pair, and only one of the two is wanted "
                "(PyTorch's `max`, `sort` and `topk` give both values and indices)"
            )
        wanted = f"have shape {shape}" if shape else "be a single number"
        raise Mistake(f"{what} should {wanted}, and has shape {array.shape}")
    if finite and not np.isfinite(array).all():
        raise Mistake(
            f"{what} holds NaN or infinity: look for a division by zero, the logarithm of zero, "
            "or an infinity of your own that is left in or multiplied by zero"
        )
    return array


def close(first: Any, second: Any, tolerance: float = 1e-3) -> bool:
    """Whether the two have one shape and agree, loosely enough for values worked to 4 places."""
    left, right = (np.asarray(plain(side), dtype=float) for side in (first, second))
    return left.shape == right.shape and np.allclose(left, right, rtol=0, atol=tolerance)


def expect(
    result: Any,
    right: Any,
    case: str,
    mistakes: Mapping[str, Any] | None = None,
    tolerance: float = 1e-3,
) -> None:
    """Raise `Mistake` unless `result` is `right`.

    `case` describes the input, as in "for two sentences of 3 and 1 words". `mistakes` maps the
    message for each known mistake to the value, of any shape, which that mistake gives here.
    """
    for message, wrong in (mistakes or {}).items():
        if _gives(result, wrong, tolerance):
            raise Mistake(message)
    found = numbers(result, np.shape(right), f"{case}, the result")
    if not close(found, right, tolerance):
        raise Mistake(
            f"{case}, the result should be {np.round(right, 4).tolist()}, "
            f"and yours is {found.round(4).tolist()}"
        )


def plain(value: Any) -> Any:
    """Arrays and tensors as lists: sparse or dense, on any device, with a gradient or without."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "toarray"):
        value = value.toarray()
    if hasattr(value, "to_dense"):
        value = value.to_dense()
    return value.tolist() if hasattr(value, "tolist") else value


def _gives(result: Any, value: Any, tolerance: float) -> bool:
    try:
        return close(result, value, tolerance)
    except (TypeError, ValueError):  # not numbers at all, which `numbers` reports
        return False


def _call(answer: Answer, *arguments: Any) -> Any:
    """The answer's result. An error becomes a `Mistake` that says what the answer was given."""
    given = ", ".join(map(_describe, arguments))  # before the answer can change them
    try:
        return answer(*arguments)
    except Mistake:  # from a function that the check handed to the answer
        raise
    except Exception as error:
        # A stub's error is bare. PyTorch raises the same class, but gives a reason.
        if isinstance(error, NotImplementedError) and not error.args:
            raise _NotAttempted from None
        own_lines = error.__traceback__ and error.__traceback__.tb_next
        message = f"your code raised {type(error).__name__}: {error}\nIt was given: {given}"
        raise Mistake(message) from error.with_traceback(own_lines)


def _describe(argument: Any) -> str:
    if hasattr(argument, "shape") and (argument.ndim > 1 or len(argument) > 6):
        return f"<{type(argument).__name__} of shape {tuple(argument.shape)}>"
    return argument.__name__ if callable(argument) else reprlib.repr(plain(argument))


def _leaving_no_trace() -> ExitStack:
    """Put the random generators back afterwards, and have gradients on for the check alone."""
    stack = ExitStack()
    stack.callback(random.setstate, random.getstate())
    stack.callback(np.random.set_state, np.random.get_state())
    if torch := sys.modules.get("torch"):
        stack.callback(torch.set_rng_state, torch.get_rng_state())
        stack.enter_context(torch.enable_grad())
    return stack
