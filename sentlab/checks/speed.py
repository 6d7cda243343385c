"""The self-check for the chapter on speed. It counts operations, since times would vary."""

from typing import Any

from sentlab.checks.core import Answer, Mistake, check, expect, numbers

_SCORES = [[1.0, -4], [3, -2], [-5, 6], [2, -1], [0.5, -3], [7, -8]]
_MISTAKES = {
    "the zeros that you start from beat every negative score": [[3, 0], [0, 6], [7, 0]],
    "the zeros that you pad with beat a short sentence's scores": [[3, 0], [0, 6], [7, -1]],
    "these are the sums, and we want the maxima": [[4, -6], [-5, 6], [9.5, -12]],
    "only the first filter is done: the index needs the shape of `scores`": [
        [3, 0],
        [-5, 0],
        [7, 0],
    ],
    "a maximum runs on from one sentence into the next": [[3, -2], [3, 6], [7, 6]],
    "each column needs its own maximum": [3, 6, 7],
}


@check
def sentence_maxima(answer: Answer) -> None:
    """Check a maximum over each sentence's rows, and that it neither loops nor pads."""
    import torch

    scores = torch.tensor(_SCORES, requires_grad=True)
    maxima = answer(scores.clone(), torch.tensor([2, 1, 3]))
    expect(maxima, [[3, -2], [-5, 6], [7, -1]], "for sentences of 2, 1 and 3 tokens", _MISTAKES)
    if not getattr(maxima, "requires_grad", False):
        raise Mistake("the values are right, but a model needs them as one tensor with a gradient")

    if len(_result_sizes(answer, [2] * 64)) > len(_result_sizes(answer, [2] * 4)) + 30:
        raise Mistake(
            "the values are right, but you loop over the sentences: 64 of them should take "
            "no more PyTorch calls than 4"
        )
    if max(_result_sizes(answer, [1000] + [1] * 63)) > 20_000:
        raise Mistake(
            "the values are right, but with one long sentence you build a tensor many times the "
            "size of `scores`: that is padding, or a mask as large"
        )


def _result_sizes(answer: Answer, lengths: list[int]) -> list[int]:
    """The number of entries in the result of each PyTorch call that the answer makes."""
    import torch

    sizes = []

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(
            self, func: Any, types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            result = func(*args, **(kwargs or {}))
            sizes.append(result.numel() if isinstance(result, torch.Tensor) else 0)
            return result

    inputs = torch.ones(sum(lengths), 2), torch.tensor(lengths)
    with Watch():
        maxima = answer(*inputs)
    numbers(maxima, (len(lengths), 2), f"for {len(lengths)} sentences and 2 filters, the result")
    return sizes
