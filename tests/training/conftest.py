import numpy as np
import pytest

import sentlab as sl
from sentlab.models import MODELS


@pytest.fixture(scope="session")
def toy():
    return sl.data.load("toy")


@pytest.fixture(scope="session")
def few(toy):
    return toy.train.take(range(120))


@pytest.fixture(scope="session")
def vectors():
    """Made-up vectors for the toy words, and for two words that no toy sentence has."""
    words = [*sl.data.toy.WORDS, "zebra", "yak"]
    matrix = np.random.default_rng(0).normal(size=(len(words), 12)).astype(np.float32)
    return sl.vectors.Vectors(words, matrix)


@pytest.fixture(params=list(MODELS))
def model(request):
    return request.param


@pytest.fixture(scope="session")
def small():
    """Makes a classifier that trains in a moment."""

    def make(model="cnn", options=None, **settings):
        sizes = {"filters": 8} if model == "cnn" else {"hidden": 16}
        sizes = sizes if isinstance(model, str) and model not in ("bow", "cbow") else {}
        budget = {} if "steps" in settings else {"epochs": 2}
        defaults = {"dim": 12, "device": "cpu", "progress": False} | budget
        return sl.Classifier(model, options=sizes | (options or {}), **defaults | settings)

    return make
