import numpy as np

import sentlab as sl
from sentlab.parsing import Parser, bracket_f1
from sentlab.parsing.parser import PACKAGED_WEIGHTS
from sentlab.trees import from_brackets, right_branching
from tools.train_parser import encode, train, write


def test_training_learns_the_toy_grammar_and_survives_saving(tmp_path):
    seen, unseen = (sl.data.toy.generate(300, depth=2, seed=seed).trees for seed in (0, 1))
    words = sorted({word for tree in seen for word in tree.words})
    matrix = np.random.default_rng(0).normal(size=(len(words), 16)).astype(np.float32)
    parser = train(seen, sl.vectors.Vectors(words, matrix), epochs=4)
    write(tmp_path / "toy.safetensors", parser)

    sentences = [tree.words for tree in unseen]
    parsed = Parser.load(tmp_path / "toy.safetensors").parse(sentences)
    baseline = bracket_f1(list(map(right_branching, sentences)), unseen)
    assert bracket_f1(parsed, unseen) > 0.85 > baseline


def test_dropping_the_full_stop_keeps_a_binary_tree():
    tree = from_brackets("(1 (1 the end) (1 (1 is near) .))")
    lexicon = Parser.load(PACKAGED_WEIGHTS).lexicon
    features, phrases = encode(tree, lexicon, drop_stop=True)
    assert len(features) == 4
    assert phrases.nonzero().tolist() == [[0, 2], [0, 4], [2, 4]]
