import pytest

from sentlab import Classifier
from sentlab.training.settings import resolve


@pytest.mark.parametrize(
    ("chosen", "rate", "dropout"),
    [
        ({}, 0.0005, 0.25),
        ({"embedding_learning_rate": 0.01, "embedding_dropout": 0}, 0.01, 0),
        ({"freeze": None}, 0.003, None),
        ({"vectors": None}, 0.003, None),
        ({"optimiser": "adagrad"}, 0.05, None),
        ({"model": "lstm"}, 0.001, None),
    ],
)
def test_only_a_tree_that_tunes_pretrained_vectors_has_gentler_defaults(chosen, rate, dropout):
    parameters = Classifier("tree-lstm", vectors="spacy", freeze=False).get_params() | chosen
    settings = resolve(parameters)
    assert (settings.embedding_learning_rate, settings.embedding_dropout) == (rate, dropout)
