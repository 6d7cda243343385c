from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentlab as sl
from sentlab.evaluation.holdout import same_text
from sentlab.experiments.protocols import FOLDS, WITH_TEST_SET, deal_folds, splits


@given(st.lists(st.integers(0, 3), min_size=1, max_size=200))
def test_folds_share_out_the_rows_and_each_class_evenly(labels):
    folds = deal_folds(labels, range(len(labels)), FOLDS)
    for rows in [folds, *(folds[np.array(labels) == label] for label in set(labels))]:
        assert np.ptp(np.bincount(rows, minlength=FOLDS)) <= 1


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abcdefghijklm")), min_size=1))
def test_a_group_stays_in_one_fold(rows):
    labels, groups = zip(*rows, strict=True)
    assert len(set(zip(groups, deal_folds(labels, groups, FOLDS), strict=True))) == len(set(groups))


def test_an_official_test_set_has_no_folds():
    assert splits("toy")[2].texts == sl.data.load("toy").test.texts
    with pytest.raises(ValueError, match="fold must be None"):
        splits("toy", 3)


@pytest.mark.real_data
@pytest.mark.parametrize("name", sl.data.DATASETS)
def test_the_list_of_sets_with_test_rows_is_right(name):
    assert (sl.data.load(name).test is not None) == (name in WITH_TEST_SET)


@pytest.mark.real_data
def test_ten_folds_test_every_row_once():
    everything, tested = Counter(sl.data.load("cr").train.texts), Counter()
    for fold in range(FOLDS):
        train, dev, test = splits("cr", fold)
        assert dev is None
        assert Counter(train.texts + test.texts) == everything
        tested.update(test.texts)
    assert tested == everything
    with pytest.raises(ValueError, match="from 0 to 9"):
        splits("cr")


@pytest.mark.real_data
@pytest.mark.parametrize(("name", "shared"), [("opi", True), ("opi-grouped", False)])
def test_only_grouped_folds_keep_opis_copies_apart(name, shared):
    train, _, test = splits(name, 0)
    assert bool(set(map(same_text, train.texts)) & set(map(same_text, test.texts))) == shared
