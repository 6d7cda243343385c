import pytest
import torch
from safetensors.torch import save_file

from sentlab.parsing.features import Lexicon
from sentlab.parsing.network import SpanScorer
from sentlab.parsing.parser import PACKAGED_WEIGHTS, Parser
from sentlab.text import Vocabulary
from tools.train_parser import write


def test_the_packaged_file_is_small():
    assert PACKAGED_WEIGHTS.stat().st_size < 1_900_000


def test_weights_come_back_to_within_half_a_step(tmp_path):
    lexicon = Lexicon(Vocabulary(["café", '"', "好"]), Vocabulary(["2:ly"]))
    network = SpanScorer(len(lexicon.words), len(lexicon.spellings))
    write(tmp_path / "parser.safetensors", Parser(lexicon, network))
    loaded = Parser.load(tmp_path / "parser.safetensors")
    assert loaded.lexicon.words.words == lexicon.words.words
    assert loaded.lexicon.spellings.words == lexicon.spellings.words
    for before, after in zip(network.parameters(), loaded.network.parameters(), strict=True):
        assert (before - after).abs().max() <= before.abs().max() / 253


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    (tmp_path / "cut").write_bytes(PACKAGED_WEIGHTS.read_bytes()[:-100])
    with pytest.raises(ValueError, match="damaged"):
        Parser.load(tmp_path / "cut")
    save_file({"weight": torch.zeros(1)}, tmp_path / "newer", {"format": "sentlab-parser-99"})
    with pytest.raises(ValueError, match="sentlab-parser-99"):
        Parser.load(tmp_path / "newer")
