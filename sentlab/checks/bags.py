"""Self-checks for the chapter on bags of words."""

from collections.abc import Mapping
from typing import Any

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers, plain

_COUNTED = "padding is counted in your mean"
_BY_ZEROS = "you take zeros for padding, but a real word can hold zeros too: go by `lengths`"


@check
def mean_vector(answer: Answer) -> None:
    """Check `answer(vectors, lengths)`: each sentence's mean word vector, ignoring padding."""
    import torch

    def padded_with(padding: list[int]) -> Any:
        vectors = torch.tensor([[[1.0, 2], [3, 4], [5, 12]], [[6, 0], [12, 6], padding]])
        return answer(vectors, torch.tensor([3, 2]))

    right = [[3, 6], [9, 3]]
    mistakes: dict[str, Any] = {
        f"{_COUNTED}: divide by the sentence's own length": [[3, 6], [6, 2]],
        "that is the sum, and it has yet to be divided": [[9, 18], [18, 6]],
        "you divide each column by a length, and not each sentence's row": [[3, 9], [6, 3]],
        "you divide by the number of words in the whole batch": [[1.8, 3.6], [3.6, 1.2]],
        _BY_ZEROS: [[3, 6], [9, 6]],
    }
    expect(padded_with([0, 0]), right, "for two sentences of 3 and 2 words", mistakes)

    vectors = torch.tensor([[[2.0, 4, -6], [0, 0, 0]], [[1, -1, 5], [0, 0, 0]]])
    mistakes = {_BY_ZEROS: [[2, 4, -6], [1, -1, 5]]}
    case = "for sentences of 2 words and 1, where one real word's vector is zero"
    expect(answer(vectors, torch.tensor([2, 1])), [[1, 2, -3], [1, -1, 5]], case, mistakes)

    if not close(numbers(padded_with([50, -70]), (2, 2)), right):
        raise Mistake(f"{_COUNTED}: it is added in, and it need not be zero")


@check
def mark_negation(answer: Answer) -> None:
    """Check `answer(tokens)`: NOT_ before each token between a negator and punctuation."""

    def marked(text: str) -> list[str]:
        tokens = plain(answer(text.split()))
        if tokens is None:
            raise Mistake("the result is None: is a `return` missing?")
        if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
            raise Mistake(f"return a list of tokens, not {tokens!r}")
        return tokens

    def attempt(text: str, right: str, mistakes: Mapping[str, str]) -> None:
        tokens = marked(text)
        for message, wrong in mistakes.items():
            if tokens == wrong.split():
                raise Mistake(message)
        if tokens != right.split():
            raise Mistake(f"{text.split()} should become {right.split()}, and yours is {tokens}")

    mistakes = {
        "only the next token is marked: carry on to the punctuation": "is not NOT_very good",
        "the negator itself is marked": "is NOT_not NOT_very NOT_good",
        "the negator has been dropped": "is NOT_very NOT_good",
        "tokens before the negator are marked too": "NOT_is not NOT_very NOT_good",
    }
    attempt("is not very good", "is not NOT_very NOT_good", mistakes)
    for mark in ",.;:!?":
        mistakes = {
            f"the marking runs on past {mark!r}": f"not NOT_new NOT_{mark} NOT_fun",
            f"the marking resumes after {mark!r}": f"not NOT_new {mark} NOT_fun",
            f"{mark!r} should not itself be marked": f"not NOT_new NOT_{mark} fun",
            "the punctuation has been dropped": "not NOT_new fun",
        }
        attempt(f"not new {mark} fun", f"not NOT_new {mark} fun", mistakes)
    for negator in ("n't", "never"):
        text = f"{negator} dull"
        attempt(text, f"{negator} NOT_dull", {f"{negator!r} is a negator too": text})
    attempt("a notable film", "a notable film", {"'notable' is no negator": "a notable NOT_film"})
    text = "not a well-made film"
    mistakes = {"a word with a hyphen is taken for punctuation": "not NOT_a well-made film"}
    attempt(text, "not NOT_a NOT_well-made NOT_film", mistakes)
    mistakes = {"only the first negator takes effect": "not NOT_new , not bad"}
    attempt("not new , not bad", "not NOT_new , not NOT_bad", mistakes)
    attempt("more often than not", "more often than not", {})
    if marked("not never dull")[-1:] != ["NOT_dull"]:  # "never" itself may be marked or not
        raise Mistake("a second negator ends the marking, but only punctuation should")
