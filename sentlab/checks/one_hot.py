"""The self-check for the chapter on one-hot vectors."""

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, close, expect, floats, numbers

# "cat", "cart" and "banana" have 11 distinct pieces. Most mistakes change that number.
_WIDTHS = {
    6: 'the marks "<" and ">" are missing: "cat" should have three pieces',
    8: 'each word has lost a piece at one end: "cat" gives "<ca", "cat" and "at>"',
    9: 'a word needs a mark at both ends: "cat" gives "<ca", "cat" and "at>"',
    13: "two columns too many: is a piece listed twice, or has one fewer than three characters?",
    14: "some pieces have fewer than three characters: a slice runs off the end of the word",
    15: "the columns are the pieces of `words`, and should be those of `known`",
    17: "pieces of `words` have columns too, but only those of `known` should",
}


@check
def piece_vectors(answer: Answer) -> None:
    """Check vectors made from words' three-character pieces. The columns may be in any order."""
    result = answer(["cat", "car", "banana", "puppy"], ["cat", "cart", "banana"])
    shape = floats(result).shape
    if len(shape) == 2 and shape[0] == 4 and shape[1] in _WIDTHS:
        raise Mistake(_WIDTHS[shape[1]])
    vectors = numbers(result, (4, 11), "for 4 words, and known words with 11 pieces, the result")
    if close(vectors[2].max(), 2):
        raise Mistake('"ana" is counted twice in "banana": an entry is 1 however often it occurs')
    if not np.isin(vectors, [0, 1]).all():
        raise Mistake("every entry should be 0 or 1")
    expect(
        vectors @ vectors.T,
        [[3, 1, 0, 0], [1, 2, 0, 0], [0, 0, 5, 0], [0, 0, 0, 0]],
        'counting the known pieces that "cat", "car", "banana" and "puppy" share, pair by pair',
        {
            'the marks are missing from `words`, though `known` has them: "cat" has three pieces': (
                np.diag([1, 1, 3, 0])
            ),
            'a word outside `known` gets only zeros, but "car" has two known pieces': (
                np.diag([3, 0, 5, 0])
            ),
        },
    )
