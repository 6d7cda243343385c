"""The self-check for the chapter on your own data."""

import numpy as np

from sentlab.checks.core import Answer, Mistake, check, numbers

# 25 rows by 10 authors, who wrote from 1 to 8 rows each, and not one after another.
_AUTHORS = "abacadbeafcagbdahciabjdea"


@check
def group_split(answer: Answer) -> None:
    """Check a split that keeps groups whole, by its properties: any random order will do."""
    groups = np.array(list(_AUTHORS))

    def split(share: float, seed: int, names: str = _AUTHORS) -> np.ndarray:
        given, what = list(names), "the result, which has a True or False for each row,"
        in_test = numbers(answer(given, share, seed), (len(names),), what)
        if given != list(names):
            raise Mistake("you have changed the caller's list of groups: work on a copy")
        if not np.isin(in_test, [0, 1]).all():
            raise Mistake("each entry should be True for a test row or False for any other")
        return in_test.astype(bool)

    splits = {(share, seed): split(share, seed) for share in (0.25, 0.5) for seed in range(20)}
    if not any(in_test.any() for in_test in splits.values()):
        raise Mistake(
            "no row is ever chosen: `groups` is a list, so `groups == name` is just False"
        )
    if any(set(groups[in_test]) & set(groups[~in_test]) for in_test in splits.values()):
        raise Mistake("a group has rows on both sides: choose among the groups, not the rows")
    if np.mean([splits[0.25, seed].sum() - splits[0.5, seed].sum() for seed in range(20)]) > 0:
        raise Mistake("a larger `share` should give more True entries: True marks a test row")
    for (share, _), in_test in splits.items():
        if in_test.mean() < share:
            raise Mistake(
                f"a share of {share} gave only {in_test.sum()} of 25 rows: `share` is a share of "
                "the rows, not of the groups, and the test set must reach it"
            )
    for (share, _), in_test in splits.items():
        largest = np.unique(groups[in_test], return_counts=True)[1].max()
        if in_test.sum() - largest >= share * len(groups):
            raise Mistake("the test set has a group too many: stop once it reaches the share")
    if split(0.25, 0, "abcdefgh").sum() > 2:
        raise Mistake("a test set that holds exactly `share` of the rows is full: stop there")
    if any((split(*case) != in_test).any() for case, in_test in splits.items()):
        raise Mistake("the same seed gave two different splits: draw from a generator made from it")
    if len({splits[0.25, seed].tobytes() for seed in range(20)}) == 1:
        raise Mistake("every seed gives the same split: shuffle the groups, using `seed`")
