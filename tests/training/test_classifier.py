from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from torch import nn

import sentlab as sl
from sentlab.limits import MAX_CHARACTERS, MAX_TOKENS
from sentlab.training import fitted

TEXTS, LABELS = ["good film", "bad film", "good plot", "bad plot"] * 5, ["yes", "no"] * 10


class Averager(nn.Module):
    def __init__(self, embedding, outputs):
        super().__init__()
        self.words, self.last = embedding, nn.Linear(embedding.embedding_dim, outputs)

    def forward(self, tokens, lengths):
        return self.last(self.words(tokens).sum(1) / lengths[:, None])


def test_every_model_learns_a_tiny_table_at_its_defaults(model):
    classifier = sl.Classifier(model, progress=False, dim=20).fit(TEXTS[:4], LABELS[:4])
    assert classifier.predict(["bad film", "good plot"]).tolist() == ["no", "yes"]


def test_the_tree_lstm_solves_what_a_bag_cannot(small, toy):
    tree = small(
        "tree-lstm", {"hidden": 48, "dropout": 0}, supervise="phrases", epochs=5, learning_rate=0.01
    )
    bag = small("cbow", learning_rate=0.01)
    assert tree.fit(toy.train).score(toy.dev) > 0.9 > 0.7 > bag.fit(toy.train).score(toy.dev)


@pytest.mark.parametrize("pretrained", [False, True])
def test_odd_sentences_get_the_same_finite_answer_in_any_company(
    small, model, few, vectors, pretrained
):
    classifier = small(model, vectors=vectors if pretrained else None).fit(few)
    texts = ["", " ", "good", "qwerty uiop", "yak", "not zebra", "very good " * 60, *few.texts[:3]]
    together = classifier.predict_proba(texts)
    alone = np.concatenate([classifier.predict_proba([text]) for text in texts])
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose(together, alone, atol=1e-5)
    assert classifier.predict([]).shape == (0,)
    assert len(classifier.encode(texts)) == len(texts)


def test_chunks_and_pieces_keep_the_rows_in_order(small, few, monkeypatch):
    classifier = small().fit(few)
    whole = classifier.predict_proba(few.texts)
    monkeypatch.setattr(fitted, "CHUNK_SIZE", 900)
    monkeypatch.setattr("sentlab.training.batching.TOKENS_AT_ONCE", 30)
    np.testing.assert_allclose(classifier.predict_proba(few.texts), whole, atol=1e-6)


def test_a_seed_decides_everything_and_fit_starts_afresh(small, model, few):
    state = torch.get_rng_state()
    classifier = small(model, word_dropout=0.1)
    first = classifier.fit(few).predict_proba(few)
    assert np.array_equal(first, classifier.fit(few).predict_proba(few))
    assert not np.array_equal(first, classifier.set_params(seed=1).fit(few).predict_proba(few))
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("model", ["cbow", Averager])
def test_an_unseen_word_uses_its_pretrained_vector(small, model, few, vectors):
    classifier = small(model, vectors=vectors).fit(few)
    encoded = classifier.encode(["zebra", "qwerty", "good"])
    np.testing.assert_allclose(encoded, [vectors["zebra"], np.zeros(12), vectors["good"]])


@pytest.mark.parametrize(
    "settings, moves",
    [({}, False), ({"freeze": False}, True), ({"options": {"multichannel": True}}, True)],
)
def test_which_cnn_variants_tune_their_vectors(small, few, vectors, settings, moves):
    classifier = small(vectors=vectors, **settings).fit(few)
    row, cnn = classifier.vocabulary_.index["good"], classifier.model_
    assert np.allclose(cnn.embedding.weight[row].detach(), vectors["good"]) != moves
    assert cnn.static is None or np.array_equal(cnn.static.weight[row], vectors["good"])


@pytest.mark.parametrize("head", ["regression", "ordinal"])
def test_ordered_heads_learn_ratings(small, head):
    texts, stars = ["awful", "plain", "superb"] * 10, [1, 3, 5] * 10
    classifier = small("lstm", head=head, epochs=60, learning_rate=0.02).fit(texts, stars)
    assert classifier.predict(texts[:3]).tolist() == [1, 3, 5]


@pytest.mark.parametrize(
    "labels",
    [["b", "a"], [7, -1], [0.5, 2.25], [True, False], ["one", 1], [1, 1.5], [2**63 + 1, 3]],
)
def test_labels_come_back_as_given(small, labels):
    classifier = small("cbow", epochs=30, learning_rate=0.05).fit(TEXTS, labels * 10)
    predicted = classifier.predict(TEXTS[:2]).tolist()
    assert [(x, type(x)) for x in predicted] == [(x, type(x)) for x in labels]
    assert classifier.classes_[classifier.predict_proba(TEXTS[:2]).argmax(1)].tolist() == labels


def test_sorted_skewed_rows_and_a_class_of_one_train_properly():
    texts = [f"plain item {n}" for n in range(570)] + [f"urgent item {n}" for n in range(29)]
    labels = ["common"] * 570 + ["rare"] * 29
    classifier = sl.Classifier(dim=20, holdout=0.1, progress=False)
    classifier.fit([*texts, "odd one"], [*labels, "single"])
    assert classifier.classes_.tolist() == ["common", "rare", "single"]
    assert classifier.predict(["urgent item x", "plain item x"]).tolist() == ["rare", "common"]


def test_scikit_learn_can_drive_it(small, vectors):
    classifier = small("cbow", epochs=20, learning_rate=0.05)
    assert clone(classifier).get_params() == classifier.get_params()
    assert cross_val_score(classifier, pd.Series(TEXTS), LABELS, cv=2).min() == 1
    search = GridSearchCV(classifier, {"vectors": [None, vectors]}, cv=2, scoring="neg_log_loss")
    assert search.fit(np.array(TEXTS), LABELS).predict(["good film"]).tolist() == ["yes"]


def test_a_students_module_and_tokeniser_are_used(small):
    classifier = small(Averager, tokeniser=list, epochs=40, learning_rate=0.05).fit(TEXTS, LABELS)
    assert isinstance(classifier.model_, Averager)
    assert classifier.score(TEXTS, LABELS) == 1
    assert "g" in classifier.vocabulary_ and "good" not in classifier.vocabulary_


def test_a_tree_model_takes_another_parsers_trees(small):
    brackets = ["(S (NP (DT the) (JJ good) (NN film)) (VP (VBD won)))", "(ROOT (JJ bad))", "(X no)"]
    trees = [sl.trees.from_brackets(text) for text in brackets]
    for model in ("tree-lstm", "child-sum"):
        classifier = small(model, epochs=40, learning_rate=0.05).fit(trees, [1, 0, 0])
        assert classifier.predict(trees).tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("good film", ["a"]), "not a single string"),
        ((["a", "b"], "xy"), "list of labels, not a single string"),
        ((["a", "b"], [1]), "2 texts but 1 labels"),
        ((["a", "b"],), "labels are missing"),
        ((["a", "b"], [1, None]), "label 1 .* is missing"),
        ((["a", "b"], [1.0, np.nan]), "label 1 .* is missing"),
        ((["a", "b"], pd.Series([1, None], dtype="Int64")), "label 1 .* is missing"),
        ((["a", "b"], ["x", "x"]), "single class"),
        ((["a", None], [0, 1]), "text 1 .* not a string"),
        ((pd.DataFrame({"a": ["x"], "b": ["y"]}), [0, 1]), "one column"),
        (([], []), "no texts"),
        ((["", " "], [0, 1]), "every training text is empty"),
        ((["a", "b" * (MAX_CHARACTERS + 1)], [0, 1]), "past the limit"),
        ((["a", "b " * (MAX_TOKENS + 1)], [0, 1]), "past the limit"),
    ],
)
def test_bad_data_is_named(small, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        small().fit(*arguments)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"model": "rnn"}, "one of .*tree-lstm"),
        ({"model": nn.Linear(1, 1)}, "not an instance"),
        ({"model": nn.ReLU}, "embedding, outputs"),
        ({"options": {"hiden": 3}}, "options are widths, filters"),
        ({"epochs": 0}, "epochs must be"),
        ({"options": {"widths": [0, 2]}}, "whole numbers from 1"),
        ({"epochs": 1, "steps": 1}, "steps must be left out"),
        ({"supervise": "phrases"}, "needs trees"),
        ({"head": "ordinal"}, "needs numbers"),
        ({"patience": 2}, "needs dev"),
        ({"schedule": "step"}, "schedule must be"),
        ({"tokeniser": str.lower}, "list of strings"),
        ({"device": "gpu"}, "device must be"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sl.Classifier(**settings).fit(TEXTS, LABELS)


def test_misuse_after_fit_is_named(small):
    with pytest.raises(NotFittedError):
        small().predict(TEXTS)
    classifier = small().fit(TEXTS, [0, 1] * 10)
    with pytest.raises(TypeError, match="single string"):
        classifier.predict("good film")
    with pytest.raises(ValueError, match="none of these labels"):
        classifier.score(TEXTS, ["0", "1"] * 10)
    with pytest.raises(ValueError, match="'Yes' is not among .* 'yes' is"):
        small().fit(TEXTS, LABELS, dev=[TEXTS[:2], ["Yes", "no"]])


class Careless(nn.Module):
    """Reads its padding, needs three words, and declares its last layer first."""

    def __init__(self, embedding, outputs):
        super().__init__()
        self.last, self.inner = nn.LazyLinear(outputs), nn.Linear(7, 7)
        self.embedding, self.filters = embedding, nn.Conv1d(embedding.embedding_dim, 7, 3)

    def forward(self, tokens, lengths):
        return self.last(self.inner(self.filters(self.embedding(tokens).mT).mT)[:, -1])


class Subclassed(sl.models.CBOW):
    def encode(self, tokens, lengths):
        return self.embedding(tokens).sum(1)


@pytest.mark.parametrize("model, width", [(Careless, 7), (Subclassed, 12)])
def test_a_students_model_gets_answers_that_ignore_their_company(small, few, model, width):
    classifier = small(model, l2=0.1).fit(few)
    texts = ["good", "very good " * 9, *few.texts[:5]]
    alone = np.concatenate([classifier.predict_proba([text]) for text in texts])
    np.testing.assert_allclose(classifier.predict_proba(texts), alone, atol=1e-5)
    assert classifier.encode(texts).shape == (7, width)
    assert not classifier.model_.embedding.weight[0].any()


def test_a_budget_far_under_an_epoch_still_learns(small):
    classifier = small("cbow", steps=20, batch_size=4, learning_rate=0.05)
    assert classifier.fit(TEXTS * 100, LABELS * 100).score(TEXTS, LABELS) == 1


def test_explanations_find_the_deciding_word(small, model):
    classifier = small(model, epochs=60, learning_rate=0.02).fit(TEXTS, LABELS)
    effects = classifier.explain("bad film")
    assert effects.attrs["label"] == "no"
    assert effects.word[effects.effect.idxmax()] == "bad"
    np.testing.assert_allclose(classifier.explain("bad film", "yes").effect, -effects.effect)
    assert len(classifier.explain("good film " * 150)) == 300


@pytest.mark.parametrize("model", ["tree-lstm", "lstm"])
def test_each_node_is_predicted_as_if_it_stood_alone(small, model, few):
    classifier = small(model, supervise="phrases", learning_rate=0.05).fit(few)
    tree = max(few.trees, key=len)
    alone = classifier.predict([tree.subtree(node) for node in range(len(tree))])
    assert list(classifier.predict_nodes(tree).labels) == alone.tolist()
    assert classifier.predict_nodes("not very good").words == ("not", "very", "good")


@pytest.mark.real_data
def test_the_tree_lstm_at_its_defaults_scores_49_5_on_sst():
    sst = sl.data.load("sst5")
    classifier = sl.Classifier("tree-lstm", vectors="spacy", freeze=True, supervise="phrases")
    assert classifier.fit(sst.train, dev=sst.dev).score(sst.test) >= 0.495


def test_a_sequence_model_reads_a_treebanks_whole_texts(small, few):
    def pairs(text):
        return [" ".join(pair) for pair in pairwise(text.split())]

    expected = small(tokeniser=pairs).fit(few.texts, few.labels).predict_proba(few.texts)
    for given in (few, few.trees):
        assert np.array_equal(small(tokeniser=pairs).fit(given).predict_proba(given), expected)
    with pytest.raises(ValueError, match="the same way alone"):
        small(tokeniser=pairs, supervise="phrases").fit(few)
    edited = replace(few, texts=[f"{text} zebra" for text in few.texts])
    assert "zebra" in small().fit(edited).vocabulary_
