import pytest

from sentlab import Classifier
from sentlab.training.settings import resolve


@pytest.mark.parametrize(
    ("chosen", "rate", "dropout"),
    [
        ({}, 0.0005, 0.25),
        ({"embedding_learning_rate": 0.01, "embedding_dropout": 0}, 0.01, 0),
        ({"freeze": None}, 0.01, None),
        ({"vectors": None}, 0.01, None),
        ({"optimiser": "adagrad"}, 0.05, None),
        ({"model": "lstm"}, 0.005, None),
    ],
)
def test_only_a_tree_that_tunes_pretrained_vectors_has_gentler_defaults(chosen, rate, dropout):
    parameters = Classifier("tree-lstm", vectors="spacy", freeze=False).get_params() | chosen
    settings = resolve(parameters)
    assert (settings.embedding_learning_rate, settings.embedding_dropout) == (rate, dropout)


def test_defaults_slide_with_the_examples_for_each_class():
    def chosen(examples, classes=2, **given):
        settings = resolve(Classifier("lstm", **given).get_params(), examples, classes)
        return settings.batch_size, settings.learning_rate, settings.epochs

    assert chosen(1_000) == chosen(8_000, classes=77) == (25, 0.002, 10)
    assert chosen(8_000) == chosen(100_000) == (86, 0.005, 4)
    assert chosen(2_828) == (46, 0.0032, 6)  # half-way, on a logarithmic scale
    assert chosen(100) == (25, 0.002, 75)  # 300 steps
    assert chosen(8_000, batch_size=25) == (25, 0.002, 4)
