"""The self-check for the chapter on similarity and analogies."""

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, close, expect, numbers

_ROWS = [[0.8, 0.6, 0.0], [0.48, 0.64, 0.6], [0.0, -0.6, 0.8], [-0.6, 0.8, 0.0]]
_RIGHT = [[0.8, -0.6, 0.0], [0, 0, 1], [0.3288, -0.2466, 0.9117], [-0.8, 0.6, 0.0]]
_UNSCALED = [[0.224, -0.168, 0.0], [0, 0, 0.6], [0.288, -0.216, 0.8], [-0.768, 0.576, 0.0]]


@check
def remove_direction(answer: Answer) -> None:
    """Check the removal of one direction from a table of unit vectors."""
    case, unit = "for 4 rows and the direction (0.6, 0.8, 0)", np.array([0.6, 0.8, 0.0])
    matrix = np.array(_ROWS)
    result = numbers(answer(matrix, unit.copy()), (4, 3), f"{case}, the result")
    if not close(matrix, _ROWS):
        raise Mistake("you have changed the caller's matrix: `-=` and `/=` work in place")
    if close(result, _UNSCALED):
        raise Mistake("the component is gone, but the rows are not scaled back to length 1")
    if not close(np.linalg.norm(result, axis=1), np.ones(4)):
        raise Mistake("each row should have length 1: take the norms with `axis=1, keepdims=True`")
    if close(abs(result @ unit), np.ones(4)):
        raise Mistake("you have kept the component along the direction, and removed the rest")
    if not close(result @ unit, np.zeros(4)):
        raise Mistake(
            "the rows still have a component along the direction: how much to subtract "
            "differs from row to row, and is given by a dot product"
        )
    expect(result, _RIGHT, case)
    if not close(numbers(answer(np.array(_ROWS), 5 * unit), (4, 3)), _RIGHT):
        raise Mistake("your answer is right only if `direction` has length 1, and it may not")
