"""Train the parser on SST's training trees: `python -m tools.train_parser`.

The network is a conditional random field: it learns to raise the probability of the treebank's
tree, which is exp(its score) over the sum of exp(score) for every binary tree of the sentence.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

import sentlab as sl
from sentlab.files import atomic_path
from sentlab.parsing.chart import fill_chart
from sentlab.parsing.features import Lexicon, plain_form, spelling
from sentlab.parsing.network import SpanScorer
from sentlab.parsing.parser import FORMAT, PACKAGED_WEIGHTS, Parser
from sentlab.parsing.scoring import bracket_f1
from sentlab.text import UNKNOWN, Vocabulary
from sentlab.trees import Tree

EPOCHS = 30
WORDS = 30_000  # as many as leave the file under 1.9 MB
COMMON_WORDS = 2_000  # seen often enough to learn something of their own
BATCH_WORDS = 400
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
WORD_DROPOUT = 0.04  # so that the network learns to parse unknown words
STOP_DROPOUT = 0.1  # people often leave out the full stop, and SST seldom does


class ProjectedVectors(nn.Module):
    """The word table during training: a learnt function of fixed, pretrained vectors.

    Afterwards the function is applied to the whole lexicon and only its results are kept. Words
    that SST lacks get useful rows that way, and the parser needs no pretrained vectors to run.
    """

    def __init__(self, pretrained: Tensor, dim: int) -> None:
        super().__init__()
        self.pretrained = nn.functional.normalize(pretrained) * pretrained.shape[1] ** 0.5
        self.project = nn.Sequential(
            nn.Linear(pretrained.shape[1], 128), nn.GELU(), nn.Linear(128, dim)
        )
        self.offsets = nn.Embedding.from_pretrained(
            torch.zeros(COMMON_WORDS + 1, dim), freeze=False, padding_idx=COMMON_WORDS
        )

    def forward(self, ids: Tensor) -> Tensor:
        return self.project(self.pretrained[ids]) + self.offsets(ids.clamp(max=COMMON_WORDS))

    @torch.no_grad()
    def table(self) -> nn.Embedding:
        return nn.Embedding.from_pretrained(self(torch.arange(len(self.pretrained))))


def build_lexicon(trees: Sequence[Tree], vectors: sl.vectors.Vectors) -> Lexicon:
    """The treebank's words, commonest first, then the commonest others that have a vector."""
    forms = [plain_form(word) for tree in trees for word in tree.words]
    forms = [form for form in forms if form.split() == [form]]  # the file puts spaces between them
    seen = list(Vocabulary.count([forms]).index)
    words = chain(
        Vocabulary.count([forms], min_count=3).index,
        (word for word, row in zip(seen, vectors.rows(seen), strict=True) if row >= 0),
        (word for word in vectors.words if word.isalpha() and word.islower()),
    )
    spellings = Vocabulary.count(map(spelling, seen), min_count=5)
    return Lexicon(Vocabulary(islice(dict.fromkeys(words), WORDS)), spellings)


def make_batches(
    examples: Sequence[tuple[Tensor, Tensor]], generator: random.Random
) -> list[tuple[Tensor, Tensor]]:
    """One epoch's features and phrases, in shuffled batches of equally long sentences."""
    by_length = defaultdict(list)
    for example in generator.sample(examples, len(examples)):
        by_length[len(example[0])].append(example)
    batches = []
    for length, group in by_length.items():
        count = -(-len(group) * length // BATCH_WORDS)
        for first in range(min(count, len(group))):
            features, phrases = zip(*group[first::count], strict=True)
            batches.append((torch.stack(features), torch.stack(phrases)))
    generator.shuffle(batches)
    return batches


def encode(tree: Tree, lexicon: Lexicon, drop_stop: bool) -> tuple[Tensor, Tensor]:
    """A sentence's features, and a start-by-end table that is true at its phrases."""
    words = tree.words[:-1] if drop_stop else tree.words
    starts, ends = np.minimum(tree.spans(), len(words)).T
    phrases = np.zeros((len(words) + 1, len(words) + 1), dtype=bool)
    phrases[starts, ends] = ends - starts > 1
    features = torch.tensor([lexicon.encode(plain_form(word)) for word in words])
    return features, torch.from_numpy(phrases)


def log_partition(scores: Tensor) -> Tensor:
    """The inside algorithm: for each sentence, the log of the sum of exp(score) over all trees."""
    return fill_chart(scores, lambda candidates: candidates.logsumexp(dim=1))


def train(
    trees: Sequence[Tree],
    vectors: sl.vectors.Vectors,
    epochs: int = EPOCHS,
    seed: int = 0,
    after_epoch: Callable[[int, Parser], None] = lambda epoch, parser: None,
) -> Parser:
    """Learn a parser from binary trees. The learning rate falls to zero at the last epoch."""
    torch.manual_seed(seed)
    generator = random.Random(seed)
    trees = [tree for tree in trees if len(tree.words) > 2]  # shorter ones have only one tree
    lexicon = build_lexicon(trees, vectors)
    network = SpanScorer(len(lexicon.words), len(lexicon.spellings))
    rows = vectors.rows(lexicon.words.words)
    pretrained = torch.from_numpy(vectors.matrix[rows] * (rows >= 0)[:, None])
    network.words = projected = ProjectedVectors(pretrained, network.lstm.input_size)
    whole = [encode(tree, lexicon, drop_stop=False) for tree in trees]
    stopless = [encode(tree, lexicon, drop_stop=tree.words[-1] == ".") for tree in trees]

    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
    )
    for epoch in range(epochs):
        network.train()
        examples = [
            pair[generator.random() < STOP_DROPOUT] for pair in zip(whole, stopless, strict=True)
        ]
        batches = make_batches(examples, generator)
        for step, (features, phrases) in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / 0.03, (1 - done) / 0.97)
            features[..., 0][torch.rand(features.shape[:2]) < WORD_DROPOUT] = UNKNOWN
            scores = network(features)
            loss = (log_partition(scores).sum() - scores[phrases].sum()) / BATCH_WORDS
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
        after_epoch(epoch + 1, Parser(lexicon, network.eval()))
    network.words = projected.table()
    return Parser(lexicon, network)


def write(path: Path, parser: Parser) -> None:
    """Write the file that `Parser.load` reads: each column of weights as int8, with a scale."""
    tensors = {}
    for name, weight in parser.network.state_dict().items():
        scale = weight.abs().amax(dim=0).clamp(min=1e-8) / 127
        tensors[name] = (weight / scale).round().to(torch.int8)
        tensors[f"{name}.scale"] = scale
    header = {
        "format": FORMAT,
        "words": " ".join(parser.lexicon.words.index),
        "spellings": " ".join(parser.lexicon.spellings.index),
    }
    with atomic_path(path) as temporary:
        temporary.write_bytes(save(tensors, header))


def main(arguments: Sequence[str] | None = None) -> None:
    command = argparse.ArgumentParser(description="Train the parser on SST's training trees.")
    command.add_argument("--out", type=Path, default=PACKAGED_WEIGHTS, help="the file to write")
    command.add_argument("--epochs", type=int, default=EPOCHS)
    command.add_argument("--seed", type=int, default=0)
    options = command.parse_args(arguments)
    if options.epochs < 1:
        command.error("--epochs must be at least 1")

    sst = sl.data.load("sst5")
    assert sst.train.trees and sst.dev and sst.dev.trees
    dev = sst.dev.trees

    def dev_f1(parser: Parser) -> str:
        return f"dev F1 {bracket_f1(parser.parse(tree.words for tree in dev), dev):.2%}"

    parser = train(
        sst.train.trees,
        sl.vectors.load("spacy"),
        options.epochs,
        options.seed,
        after_epoch=lambda epoch, parser: print(f"epoch {epoch}: {dev_f1(parser)}", flush=True),
    )
    write(options.out, parser)
    print(
        f"{options.out}: {options.out.stat().st_size:,} bytes, {dev_f1(Parser.load(options.out))}"
    )


if __name__ == "__main__":
    main()
