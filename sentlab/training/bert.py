"""Getting a BERT model and its tokeniser. Only this file needs the `transformers` extra."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from safetensors import SafetensorError

from sentlab.files import FilePath
from sentlab.seeds import CPU, seeded
from sentlab.text import PADDING, Vocabulary, normalise

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class WordPieces:
    """A model's own tokeniser. Call it on a text to get its pieces, between [CLS] and [SEP]."""

    tokeniser: Any
    most: int  # the model has a vector for each position up to this

    def __call__(self, text: str) -> list[str]:
        # The treebank writes "is n't", where the model has only ever read "isn't".
        plain = normalise(text, lowercase=False).replace(" n't", "n't")
        pieces = self.tokeniser.tokenize(plain, add_special_tokens=True, verbose=False)
        if len(pieces) > self.most:
            raise ValueError(
                f"the text that begins {text[:40]!r} has {len(pieces):,} word pieces, past this "
                f"model's limit of {self.most:,}: cut it into parts"
            )
        return pieces

    def vocabulary(self) -> Vocabulary:
        """The pieces, numbered as the model numbers them. Ours reserves the first two ids."""
        ids = self.tokeniser.get_vocab()
        return Vocabulary(sorted(ids, key=ids.get)[2:])


def load(name: FilePath = MINILM, **options: Any) -> tuple[Any, WordPieces]:
    """The `BertModel` of this name on Hugging Face, or in this folder, and its tokeniser.

    Only numbers and settings are read, never a pickle or the model's own code. `options` go to
    `from_pretrained`.
    """
    is_path = isinstance(name, os.PathLike) or os.path.isabs(name) or name.startswith((".", "~"))
    name = os.path.expanduser(name)
    if os.path.isfile(name):  # the library would try to unpickle it
        raise ValueError(f"{name} is a file: name the folder that holds the model")
    if is_path and not os.path.isdir(name):
        raise FileNotFoundError(f"there is no folder with a model at {name}")
    with _transformers() as library:
        config, _ = library.BertConfig.get_config_dict(name)
        if config.get("model_type") != "bert" or config.get("pad_token_id", PADDING) != PADDING:
            raise ValueError(f"{name} does not hold a BERT model that pads with 0, like {MINILM}")
        try:
            model = library.BertModel.from_pretrained(
                name, use_safetensors=True, dtype=torch.float32, **options
            )
        except SafetensorError as error:
            raise ValueError(f"the weights of {name} are damaged: get them again") from error
        tokeniser = library.BertTokenizer.from_pretrained(name, split_special_tokens=True)
    if len(tokeniser) == len(tokeniser.all_special_tokens):  # it would read every word as [UNK]
        raise ValueError(f"{name} holds no tokeniser: save the model's own there too")
    model.pooler = None  # a layer for a pretraining task, which a sentence's mean doesn't use
    return model, WordPieces(tokeniser, model.config.max_position_embeddings)


def save_stand_in(folder: FilePath, words: Iterable[str]) -> None:
    """Write a tiny model of the same class with random weights, for use with no download."""
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_attention_heads": 4}
    with _transformers() as library, seeded(CPU, 0):
        config = library.BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)
        library.BertModel(config).save_pretrained(folder)
        numbered = {piece: number for number, piece in enumerate(pieces)}
        library.BertTokenizer(vocab=numbered).save_pretrained(folder)


@contextmanager
def _transformers() -> Iterator[Any]:
    """The library, without its progress bars: they are widgets, which GitHub cannot show."""
    try:
        import transformers
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "this needs sentlab's `transformers` extra: pip install 'transformers>=5.15'"
        ) from error
    shown = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    finally:
        if shown:
            transformers.logging.enable_progress_bar()
