"""Getting an encoder of BERT's kind, and its tokeniser. This needs the `transformers` extra."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from safetensors import SafetensorError

from sentlab.files import FilePath
from sentlab.models.transformer import window_size
from sentlab.seeds import CPU, seeded
from sentlab.text import Vocabulary, normalise

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_TREEBANK_TOKEN = re.compile(r"(?<!\S)(?:``?|''|-[LR]RB-|-[lr]rb-)(?!\S)| n't\b")


def repair(text: str) -> str:
    """Undo the treebank's own tokens, such as the n't of "is n't". Ordinary text has none."""
    return _TREEBANK_TOKEN.sub(lambda found: normalise(found[0].strip()), text)


@dataclass(frozen=True)
class WordPieces:
    """A model's own tokeniser. Call it on a text to get its pieces, between [CLS] and [SEP].

    A text that is too long for the model becomes several windows, each with its own markers.
    """

    tokeniser: Any  # a `tokenizers.Tokenizer`

    def __call__(self, text: str) -> list[str]:
        self.tokeniser.encode_special_tokens = True  # a "[SEP]" in the text is only text
        first = self.tokeniser.encode(repair(text))
        ids = (id_ for window in [first, *first.overflowing] for id_ in window.ids)
        return list(map(self.tokeniser.id_to_token, ids))

    def vocabulary(self) -> Vocabulary:
        """The pieces, numbered as the model numbers them, so 0 and 1 are not reserved."""
        vocabulary, ids = Vocabulary([]), self.tokeniser.get_vocab()
        vocabulary.index, vocabulary.words = ids, sorted(ids, key=ids.get)
        return vocabulary


def load(name: FilePath = MINILM, **options: Any) -> tuple[Any, WordPieces]:
    """The encoder of this name on Hugging Face, or in this folder, and its tokeniser.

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
        settings, _ = library.PreTrainedConfig.get_config_dict(name)
        model = _encoder(library, name, settings, **options)
        tokeniser = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokeniser) <= len(tokeniser.all_special_tokens) or not tokeniser.is_fast:
        raise ValueError(f"{name} holds no tokeniser that sentlab can use: it needs tokenizer.json")
    return model, _word_pieces(tokeniser.backend_tokenizer, model)


def rebuild(config: dict[str, Any], tokeniser: str, weights: Any) -> tuple[Any, WordPieces]:
    """As `load`, from the parts that a saved classifier holds."""
    with _transformers() as library:
        from tokenizers import Tokenizer

        model = _encoder(library, None, config, state_dict=weights)
    return model, _word_pieces(Tokenizer.from_str(tokeniser), model)


def _encoder(library: Any, name: str | None, settings: dict[str, Any], **options: Any) -> Any:
    kinds, kind, source = library.CONFIG_MAPPING, settings.get("model_type"), name or "the file"
    config: Any = kinds[kind].from_dict(settings) if kind in kinds else None
    decodes = any(getattr(config, flag, False) for flag in ("is_decoder", "is_encoder_decoder"))
    if config is None or decodes or type(config) not in library.MODEL_FOR_MASKED_LM_MAPPING:
        raise ValueError(
            f"{source} does not hold an encoder of BERT's kind, like {MINILM}: its type is "
            f"{kind!r}. Decoders, encoder-decoders and models with their own code cannot be used"
        )
    config.update({key: options.pop(key) for key in list(options) if hasattr(config, key)})
    # A configuration can name attention code to download, so the library's default is forced.
    safe = {"use_safetensors": True, "attn_implementation": None, "dtype": torch.float32}
    try:
        model, report = library.MODEL_MAPPING[type(config)].from_pretrained(
            name, config=config, output_loading_info=True, **safe | options
        )
    except SafetensorError as error:
        raise ValueError(f"the weights of {source} are damaged: get them again") from error
    if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
        raise ValueError(f"{source} lacks some of the model's weights, such as {min(missing)}")
    model.pooler = None  # a layer for a pretraining task, which a sentence's mean doesn't use
    return model


def _word_pieces(tokeniser: Any, model: Any) -> WordPieces:
    tokeniser.no_padding()
    tokeniser.enable_truncation(window_size(model))  # what is cut off is kept, as `overflowing`
    return WordPieces(tokeniser)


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
    """The library, without its reports or its progress bars, which GitHub cannot show."""
    try:
        import transformers
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "this needs sentlab's `transformers` extra: pip install 'transformers>=5.15'"
        ) from error
    logging = transformers.logging
    shown, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield transformers
    finally:
        logging.set_verbosity(verbosity)
        if shown:
            logging.enable_progress_bar()
