"""Tiny models with random weights stand in for the pretrained ones, unless a test is marked."""

import json
import shutil
import sys

import numpy as np
import pytest
import torch
from markdown_it import MarkdownIt
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, log_loss
from torch.utils._python_dispatch import TorchDispatchMode

import sentlab as sl
from sentlab.training import TransformerClassifier, bert, embed, probe
from sentlab.training.updates import Updater
from tools.files import ROOT

transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

ORDINARY = [
    "It isn’t “bad”, and I don't think it's good… — 😀",
    "Über die Straße ging ein naïves Cafe\u0301-Mädchen.",
    "Type `ls` or ``pwd''  at the ｐrompt.\n",
    "",
    "好",
]
SIZES = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
ARCHITECTURES = {
    "bert": SIZES,  # like the multilingual MiniLM, it gets a tokeniser that is not BERT's
    "distilbert": {"dim": 16, "hidden_dim": 32, "n_heads": 2},
    "roberta": SIZES,
    "xlm-roberta": SIZES,
    "mpnet": SIZES,
    "electra": SIZES | {"embedding_size": 8},
    "deberta-v2": SIZES,
}


@pytest.fixture(scope="module", params=ARCHITECTURES)
def any_encoder(request, tmp_path_factory):
    """A folder. Its tokeniser tells every byte apart, and numbers its markers as RoBERTa does."""
    folder, markers = tmp_path_factory.mktemp("encoder"), ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([" ".join(sl.data.toy.WORDS)] * 2, 600, special_tokens=markers)
    pieces.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    backend = tokenizers.Tokenizer.from_str(pieces.to_str())
    transformers.PreTrainedTokenizerFast(tokenizer_object=backend).save_pretrained(folder)
    sizes = {"vocab_size": 600, "num_hidden_layers": 2, "max_position_embeddings": 100}
    sizes |= ARCHITECTURES[request.param] | {"initializer_range": 0.3, "pad_token_id": 1}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(request.param, **sizes)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    return folder


@torch.no_grad()
def library_means(name, texts):
    tokeniser = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name)
    return np.stack([model(**tokeniser(x, return_tensors="pt"))[0][0].mean(0) for x in texts])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    bert.save_stand_in(folder, [*sl.data.toy.WORDS, "isn", "'", "t", "(", "[", "]", "##s"])
    return folder


@pytest.fixture(scope="module")
def make(folder):
    return lambda **given: TransformerClassifier(folder, device="cpu", progress=False, **given)


def test_embed_is_the_mean_of_the_librarys_own_output(any_encoder):
    found = embed(ORDINARY, any_encoder, device="cpu")
    np.testing.assert_allclose(found, library_means(any_encoder, ORDINARY), atol=1e-5)
    assert embed([], any_encoder).shape == (0, 16)


@pytest.mark.real_data
@pytest.mark.network
@pytest.mark.parametrize(
    "name",
    [
        bert.MINILM,
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "distilbert/distilbert-base-uncased",
        "FacebookAI/roberta-base",
    ],
)
def test_so_it_is_for_real_models(name):
    try:
        expected = library_means(name, ORDINARY)
    except OSError as error:
        pytest.skip(f"{name} cannot be had: {error}")
    np.testing.assert_allclose(embed(ORDINARY, name, device="cpu"), expected, atol=1e-4)
    assert not {"<unk>", "[UNK]"} & {*bert.load(name)[1](ORDINARY[1])}


def test_any_encoder_is_fine_tuned_in_padded_batches_and_saved_whole(any_encoder, few, tmp_path):
    copy, texts = shutil.copytree(any_encoder, tmp_path / "copy"), [*ORDINARY, "<s> good" * 60]
    settings = {"fine_tune": True, "frozen_layers": 1, "class_weight": {0: 2}, "device": "cpu"}
    fitted = TransformerClassifier(copy, **settings).fit([*few.texts, *texts], few.labels + [0] * 6)
    reader = fitted._fitted.reader
    padded = sl.models.SequenceBatch.of(
        [reader.vocabulary.encode(tokens) for tokens in reader.tokenise(texts).tokens]
    )
    together = fitted.model_.encode(padded.tokens, padded.lengths).detach()
    np.testing.assert_allclose(together, fitted.encode(texts), atol=1e-5)
    assert not np.allclose(together, embed(texts, copy), atol=1e-4)

    fitted.save(tmp_path / "model")
    shutil.rmtree(copy)
    loaded = TransformerClassifier.load(tmp_path / "model", "cpu")
    np.testing.assert_allclose(loaded.predict_proba(texts), fitted.predict_proba(texts), atol=1e-6)
    assert loaded.get_params() == fitted.get_params() | {"pretrained": str(copy)}
    assert loaded.history_.equals(fitted.history_)


def test_a_long_text_is_the_mean_over_windows_that_lose_nothing(any_encoder):
    tokeniser = transformers.AutoTokenizer.from_pretrained(any_encoder)
    model, text = transformers.AutoModel.from_pretrained(any_encoder), " ".join(ORDINARY) * 9
    ids = tokeniser(text, add_special_tokens=False)["input_ids"]
    room = 96 if model.config.model_type in ("roberta", "xlm-roberta", "mpnet") else 98
    windows = [[0, *ids[start : start + room], 2] for start in range(0, len(ids), room)]
    expected = torch.cat([model(torch.tensor([ids]))[0][0] for ids in windows]).mean(0).detach()
    assert len(windows) > 5
    np.testing.assert_allclose(embed([text], any_encoder, device="cpu")[0], expected, atol=1e-5)


class NoWaiting(TorchDispatchMode):
    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        waits = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
        assert waits.isdisjoint(function.tags), function
        return function(*arguments, **keywords or {})


def test_a_fine_tuning_pass_keeps_to_its_device_and_reads_nothing_back(any_encoder):
    encoder = bert.load(any_encoder)[0]
    model = sl.models.transformer.MeanTransformer(encoder.get_input_embeddings(), 2, encoder)
    tokens, lengths = torch.full((3, 150), 5), torch.tensor([150, 9, 4])
    with NoWaiting():
        model.train()(tokens, lengths).sum().backward()
    assert model.to("meta")(tokens[:, :9].to("meta"), lengths.to("meta")).is_meta


def test_any_saved_file_opens_as_its_own_estimator(make, small, few, tmp_path):
    regressor = sl.Regressor("cbow", dim=4, epochs=1)
    for estimator in (small("cbow"), regressor, make()):
        estimator.fit(few).save(tmp_path / "model")
        loaded = sl.training.load(tmp_path / "model", "cpu")
        assert type(loaded) is type(estimator)
        np.testing.assert_allclose(loaded.predict(few), estimator.predict(few), atol=1e-4)
    assert loaded.class_names_ == list(few.class_names)
    with pytest.raises(ValueError, match="open it with TransformerClassifier.load"):
        sl.Classifier.load(tmp_path / "model")


def test_the_manuals_page_runs_with_a_stand_in(folder, tmp_path, monkeypatch, capsys):
    page = MarkdownIt().parse((ROOT / "book/transformers.md").read_text(encoding="utf-8"))
    [code] = [block.content for block in page if block.info == "python"]
    monkeypatch.chdir(tmp_path)
    exec(code.replace(bert.MINILM, folder.as_posix()), names := {})
    assert names["vectors"].shape == (2, 48) and "isn't" in capsys.readouterr().out


def test_explain_deletes_whole_words(make, few):
    fitted = make().fit(few)
    effects = fitted.explain("The plots is n't good.", label=4)
    assert list(effects.word) == ["The", "plots", "isn't", "good", "."]
    p = fitted.predict_proba(["The plots isn't good.", "The isn't good."])[:, 4]
    assert effects.effect[1] == pytest.approx(-np.diff(np.log(p / (1 - p)))[0], abs=1e-4)
    assert list(fitted.explain("好看 café ").word) == ["好", "看", "café"]
    assert list(fitted.explain("").effect) == pytest.approx([0], abs=1e-5)


@pytest.mark.parametrize("fine_tune", [False, True])
def test_weights_callbacks_select_and_report(make, few, toy, fine_tune):
    settings, rows = {"fine_tune": fine_tune, "learning_rate": 0.01, "epochs": 3}, []
    dev, weights = toy.dev.take(range(100)), np.where(np.array(few.labels) == 0, 50, 1)
    by_row = make(**settings).fit(few, sample_weight=weights).predict_proba(dev)
    by_class = make(class_weight={0: 50}, **settings).fit(few).predict_proba(dev)
    np.testing.assert_allclose(by_row, by_class, atol=1e-5)
    assert by_row[:, 0].mean() > make(**settings).fit(few).predict_proba(dev)[:, 0].mean() + 0.2

    fitted = make(select="macro_f1", **settings)
    with pytest.raises(ValueError, match="select needs dev data"):
        fitted.fit(few)
    fitted.fit(few, dev=dev, callback=lambda row: rows.append(row) or len(rows) == 2)
    assert len(fitted.history_) == 2
    best = max(row["dev_macro_f1"] for row in rows)
    assert f1_score(dev.labels, fitted.predict(dev), average="macro") == pytest.approx(best)
    assert sl.training.report(fitted, few, dev).scores.accuracy.iloc[0] == fitted.score(dev)


def test_the_probe_ignores_rows_of_weight_zero(make, few):
    weighted = make().fit(few, sample_weight=np.arange(len(few)) < 80).predict_proba(few)
    expected = make().fit(few.take(range(80))).predict_proba(few)
    np.testing.assert_allclose(weighted, expected, atol=2e-3)


@pytest.mark.parametrize("names", [list("abcde"), ["low", "low", "low", "high", "high"]])
def test_the_probe_is_logistic_regression_on_the_vectors(make, few, names):
    labels = [names[label] for label in few.labels]
    fitted = make().fit(few.texts, labels)
    vectors = fitted.encode(few).astype(float)
    oracle = LogisticRegression(C=1 / probe.PENALTY_WITHOUT_DEV, max_iter=1000).fit(vectors, labels)
    np.testing.assert_allclose(fitted.predict_proba(few), oracle.predict_proba(vectors), atol=1e-4)
    assert list(fitted.predict(few)) == list(oracle.predict(vectors))


def test_the_probe_keeps_the_best_penalty_on_dev_whatever_the_seed(make, few, toy):
    dev = toy.dev.take(range(100))
    first, second = (make(seed=seed).fit(few, dev=dev) for seed in (0, 1))
    accuracies = first.history_.dev_accuracy
    assert len(accuracies) == len(probe.PENALTIES) and accuracies.nunique() > 1
    assert first.score(dev) == accuracies.max() == accuracies[first.best_index_]
    np.testing.assert_array_equal(first.predict_proba(dev), second.predict_proba(dev))


@pytest.mark.parametrize("fine_tune", [False, True])
def test_the_history_has_the_classifiers_columns(make, small, few, fine_tune):
    ours = make(fine_tune=fine_tune).fit(few, dev=(few.texts, few.labels))
    assert list(ours.history_) == list(small("bow").fit(few, dev=few).history_)


def test_fine_tuning_learns_more_than_the_probe(make, toy):
    train = toy.train.take(range(1000))
    tuned = make(fine_tune=True, epochs=6, learning_rate=0.003).fit(train, dev=toy.dev)
    assert tuned.score(toy.dev) > make().fit(train, dev=toy.dev).score(toy.dev) + 0.05


@pytest.mark.parametrize(
    ("frozen_layers", "fixed"),
    [(0, ("embeddings.word",)), (1, ("embeddings.", "encoder.layer.0."))],
)
def test_fine_tuning_changes_just_the_weights_that_it_says(folder, make, few, frozen_layers, fixed):
    before = bert.load(folder)[0].state_dict()
    after = make(fine_tune=True, frozen_layers=frozen_layers).fit(few).model_.bert.state_dict()
    for name in before:
        if not name.endswith("key.bias"):  # a softmax ignores it, so it has no gradient
            assert torch.equal(before[name], after[name]) == name.startswith(fixed), name


def test_a_seed_repeats_a_run_and_leaves_the_users_generator_alone(make, few):
    state = torch.get_rng_state()
    estimator = make(fine_tune=True, dropout=0.1)
    first = estimator.fit(few).predict_proba(few)
    np.testing.assert_array_equal(first, estimator.fit(few).predict_proba(few))
    for change in ({"seed": 1}, {"dropout": 0.0}):
        other = clone(estimator).set_params(**change).fit(few)
        assert not np.allclose(first, other.predict_proba(few))
    assert torch.equal(state, torch.get_rng_state())


def test_treebank_spellings_read_as_plain_text_and_markers_stay_text(folder):
    pieces = bert.load(folder)[1]
    assert pieces("-LRB- is n't") == pieces("(isn't") == ["[CLS]", "(", "isn", "'", "t", "[SEP]"]
    assert bert.repair("`` It is n't ` good ' , '' he said") == "\" It isn't ' good ' , \" he said"
    assert pieces("[SEP]") == ["[CLS]", "[", "[UNK]", "]", "[SEP]"]


@pytest.mark.parametrize(
    "bad",
    [{"epochs": 0}, {"dropout": 1}, {"dropout": None}, {"frozen_layers": 3}, {"fine_tune": "no"}],
)
def test_a_bad_setting_is_named_and_nothing_passes_for_trained(make, few, bad):
    estimator = make(**bad)
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        estimator.fit(few)
    with pytest.raises(NotFittedError):
        estimator.predict(few)


def test_pickled_weights_and_other_kinds_of_model_are_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    torch.save(bert.load(folder)[0].state_dict(), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(OSError, match="safetensors"):
        bert.load(copy)
    decoders = [{"model_type": kind} for kind in ("gpt2", "t5", "bart", "its-own")]
    for config in [*decoders, {"model_type": "bert", "is_decoder": True}, {}]:
        (copy / "config.json").write_text(json.dumps(config))
        with pytest.raises(ValueError, match="does not hold an encoder"):
            bert.load(copy)


def test_a_configuration_brings_no_code_and_no_random_weights(folder, tmp_path):
    file = shutil.copytree(folder, tmp_path / "copy") / "config.json"
    config = json.loads(file.read_text())
    (file.parent / "own.py").write_text("raise SystemExit")
    code = {"auto_map": dict.fromkeys(["AutoModel", "AutoConfig"], "own.Model")}
    file.write_text(json.dumps(config | code | {"attn_implementation": "eager"}))
    assert bert.load(file.parent)[0].config._attn_implementation == "sdpa"
    assert bert.load(folder, hidden_dropout_prob=0.3)[0].embeddings.dropout.p == 0.3
    file.write_text(json.dumps(config | {"num_hidden_layers": 3}))
    with pytest.raises(ValueError, match="lacks some of the model's weights"):
        bert.load(file.parent)


def test_a_file_a_missing_folder_and_an_incomplete_one_are_named(folder, tmp_path):
    with pytest.raises(ValueError, match="is a file"):
        bert.load(folder / "config.json")
    with pytest.raises(FileNotFoundError, match="no folder"):
        bert.load(str(tmp_path / "absent"))
    bert.load(folder)[0].save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="holds no tokeniser"):
        bert.load(tmp_path)
    cut = shutil.copytree(folder, tmp_path / "cut") / "model.safetensors"
    cut.write_bytes(cut.read_bytes()[:5000])
    with pytest.raises(ValueError, match="damaged"):
        bert.load(cut.parent)


def test_dev_data_comes_in_the_forms_that_the_classifier_takes(make, few):
    two = few.take([0, 1])
    forms = [two, [two.texts, two.labels], tuple(two.trees)]
    losses = [make().fit(few, dev=dev).history_.dev_loss.tolist() for dev in forms]
    assert losses[0] == losses[1] == losses[2]


def test_interrupted_fine_tuning_keeps_its_finished_epochs(make, few, monkeypatch):
    step = Updater.step

    def interrupt(updater):
        step(updater)
        if updater.steps_done > updater.steps_per_epoch:
            raise KeyboardInterrupt

    monkeypatch.setattr(Updater, "step", interrupt)
    estimator = make(fine_tune=True, learning_rate=0.003)
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(few, dev=few)
    [loss] = estimator.history_.dev_loss
    assert log_loss(few.labels, estimator.predict_proba(few)) == pytest.approx(loss, abs=1e-5)


def test_fine_tuning_that_could_change_no_weight_is_refused(make, few):
    with pytest.raises(ValueError, match="a single step"):
        make(fine_tune=True, epochs=1, batch_size=len(few)).fit(few)


def test_without_the_extra_the_message_says_what_to_install(make, few, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ModuleNotFoundError, match="`transformers` extra: pip install"):
        make().fit(few)
