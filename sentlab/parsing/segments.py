"""Splitting a document into segments short enough to parse, and joining their trees again.

Parsing takes time cubic in a segment's length, so limiting that makes the total linear.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sentlab.trees import Tree

MAX_SEGMENT_WORDS = 64  # SST's longest sentence has 56 words

_STOPS = {".", "!", "?"}
_PAUSES = {",", ";", ":", "--", "..."}
_NEVER_FIRST = _STOPS | _PAUSES | {")", "'s"}


def split(forms: Sequence[str]) -> list[slice]:
    """One segment for each sentence, or several for a very long one."""
    sentences = pairwise([0, *_sentence_starts(forms), len(forms)])
    return [segment for start, end in sentences for segment in _split_long(forms, start, end)]


def join(trees: Sequence[Tree]) -> Tree:
    """Join trees, in order, under a balanced binary tree."""
    if len(trees) == 1:
        return trees[0]
    middle = len(trees) // 2
    return Tree.join([join(trees[:middle]), join(trees[middle:])])


def _sentence_starts(forms: Sequence[str]) -> Iterator[int]:
    after_stop = in_quote = False
    for position, form in enumerate(forms):
        closes_quote = (form == '"' and in_quote) or (form == "'" and after_stop)
        if after_stop and not closes_quote and form not in _NEVER_FIRST:
            yield position
        if form == '"':
            in_quote = not in_quote
        after_stop = form in _STOPS or (after_stop and (closes_quote or form == ")"))


def _split_long(forms: Sequence[str], start: int, end: int) -> list[slice]:
    if end - start <= MAX_SEGMENT_WORDS:
        return [slice(start, end)]
    # Split at the pause nearest the middle, provided that it leaves a quarter on each side.
    middle, quarter = (start + end) // 2, (end - start) // 4
    pauses = (gap for gap in range(start + quarter, end - quarter) if forms[gap - 1] in _PAUSES)
    gap = min(pauses, key=lambda gap: abs(gap - middle), default=middle)
    return _split_long(forms, start, gap) + _split_long(forms, gap, end)
