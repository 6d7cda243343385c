"""The self-checks for the chapters on significance and on reproduction."""

from typing import Any

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, expect


@check
def sign_test(answer: Answer) -> None:
    """Check a function that gives McNemar's exact p-value for two models' right answers."""

    def given(won: int, lost: int, both_right: int, both_wrong: int) -> Any:
        counts = [won, lost, both_right, both_wrong]
        return answer(
            np.repeat([True, False, True, False], counts),
            np.repeat([False, True, True, False], counts),
        )

    one_sided = "your p-value is one-sided: a lead as large the other way counts too"
    mistakes = {
        one_sided: 0.0352,
        "that is the chance of exactly this split: add the more uneven ones": 0.0625,
        "you counted only the splits more uneven than this one: include it": 0.0078,
        "you summed the wrong tail: start from the smaller count": 1.0,
    }
    expect(given(7, 1, 0, 0), 0.0703, "for 7 sentences won and 1 lost", mistakes)

    mistakes = {"your answer depends on which model comes first: start from the smaller count": 1.0}
    expect(given(1, 7, 0, 0), 0.0703, "for 1 sentence won and 7 lost", mistakes)

    ties = "sentences on which the models agree are counted, but they favour neither"
    mistakes = {
        ties: 0.0063,
        f"{ties}: leave them out": 0.7744,
        f"{ties}: count wins and losses": 0.1796,
    }
    expect(given(7, 1, 3, 1), 0.0703, "for 7 won, 1 lost and 4 on which the models agree", mistakes)

    expect(given(2, 2, 1, 0), 1, "for 2 won and 2 lost", {"a p-value cannot pass 1: cap it": 1.375})
    overflow = "counts as large as real ones overflow: work in Python's `int`, not NumPy's"
    try:
        large = given(270, 230, 0, 0)
    except Mistake as mistake:
        if isinstance(mistake.__cause__, ArithmeticError):
            raise Mistake(overflow) from mistake.__cause__
        raise
    expect(large, 0.081, "for 270 won and 230 lost", {overflow: 1})


@check
def telltale_score(answer: Answer) -> None:
    """Check a function that scores a classifier which reads one token and nothing else."""
    # No commonest label is the first or the last, in the order of the rows or of the alphabet.
    train_texts = ["what x", "what y", "what y", "where x", "where x", "where x", "what x"]
    train_labels = ["DESC", "HUM", "HUM", "LOC", "LOC", "LOC", "NUM"]

    def given(texts: list[str], labels: str, place: int = 0) -> Any:
        return answer(list(train_texts), list(train_labels), texts, labels.split(), place)

    mistakes = {
        "a token gets its first, last or largest label: take its commonest": 0,
        "the token makes no difference: do you read a character, or look up the text?": 0.3333,
        "you scored the training texts: score the test texts": 0.7143,
        "give a fraction from 0 to 1, not a percentage": 66.6667,
        "that is a count: divide by the number of test texts": 2,
    }
    case = "when two of three test texts have the label that is commonest after their first token"
    expect(given(["what z"] * 3, "HUM HUM LOC"), 0.6667, case, mistakes)

    mistakes = {"the rule was learned from the test texts, which is itself a leak": 0.6}
    case = "when two of five test texts have the label that is commonest after their first token"
    expect(given(["what z"] * 2 + ["where z"] * 3, "HUM DESC LOC DESC DESC"), 0.4, case, mistakes)

    mistakes = {
        "a token that training never saw should get training's commonest label": 0.2,
        "a text with a new token is skipped, but it must be answered too": 0.25,
    }
    case = "for a test text whose first token is new"
    expect(given(["new z"] + ["where z"] * 4, "LOC LOC DESC DESC DESC"), 0.4, case, mistakes)

    mistakes = {"`place` is ignored: you always read the first token": 0.3333}
    case = "for the last token, place=-1"
    expect(given(["where y", "where x", "what x"], "HUM LOC LOC", -1), 1, case, mistakes)
