# %% [markdown]
# # Speed
#
# **Why was my version slow?**
#
# In [chapter 6](06_cnn.ipynb), the CNN in the notebook's cell took several times as long to train
# as the package's `"cnn"`, and reached about the same accuracy. That matters more than it seems.
# With five minutes to spare, a fast model lets you run five seeds and see the spread, while a slow
# one gives you a single number and the temptation to believe it. The many runs behind
# [chapter 10](10_reproduction.ipynb) are affordable for this reason.
#
# There is no compiled code behind the difference. It is all PyTorch, and it all comes from two
# questions: *what work is being done for nothing?* and *what work is being done in pieces too small
# for the machine?* In this chapter we take a plain model, ask a profiler where its time goes, and
# then remove the waste one step at a time, measuring after each.
#
# By the end you will be able to time and profile a training step, and to apply five remedies: less
# padding, sparse updates, multiplying each word once, batching trees by height, and shared negative
# samples.
#
# The chapter runs in under a minute and downloads 0.8 MB. Every time in it was measured when the
# notebook ran, so yours will differ. Close other programs first, because one busy neighbour can
# slow PyTorch's threads several times over.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## A stopwatch that tells the truth
#
# Timing has three traps. The first call of anything is slow, since it pays for setting up. Other
# programs interrupt, which only ever adds time, so the best of several runs is a steadier figure
# than their mean. And on a GPU, Python merely *queues* work and carries on, so a clock that does
# not wait for the queue to empty measures how fast Python can ask.
#
# Our stopwatch avoids all three. It takes a function and a list of batches, and returns the
# milliseconds that one batch takes.

# %%
import os
import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from torch import nn

device = sl.devices.choose_device()


def milliseconds(step, batches):
    """The best of several runs, of which the first is also the warm-up."""
    times = []
    for _ in book.progress(range(book.choose(full=3, offline=1)), "Timing"):
        started = time.perf_counter()
        for batch in batches:
            step(batch)
        torch.zeros(1, device=device).item()  # reading a number waits for the queue
        times.append(time.perf_counter() - started)
    return 1000 * min(times) / len(batches)


# %% [markdown]
# ## Profile before you guess
#
# We start from a short version of the CNN of [chapter 6](06_cnn.ipynb), with tuned word vectors
# and no masks, in an ordinary PyTorch training loop. It trains on the sentences of the Stanford
# Sentiment Treebank (SST), in shuffled batches of 50, each padded to its longest sentence.

# %%
train = book.dataset("sst5").train
vocabulary = sl.text.Vocabulary.count(tree.words for tree in train.trees)
sentences = [vocabulary.encode(tree.words) for tree in train.trees]
lengths, labels = np.array([len(ids) for ids in sentences]), np.array(train.labels)
random, steps = np.random.default_rng(0), book.choose(full=40, offline=3)


def pad(rows):
    tokens = nn.utils.rnn.pad_sequence([torch.tensor(sentences[row]) for row in rows], True)
    return tokens.to(device), torch.tensor(labels[rows]).to(device)


shuffled = np.array_split(random.permutation(len(train)), -(-len(train) // 50))


# %%
class PlainCNN(nn.Module):
    def __init__(self, sparse=False):
        super().__init__()
        self.embedding = nn.Embedding(len(vocabulary), 300, padding_idx=0, sparse=sparse)
        self.filters = nn.ModuleList(nn.Conv1d(300, 100, h, padding=h - 1) for h in (3, 4, 5))
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(300, 5))

    def forward(self, tokens):
        x = self.embedding(tokens).mT  # (batch, 300, time)
        return self.output(torch.cat([f(x).relu().max(2).values for f in self.filters], dim=1))


# %%
def training_step(model, *optimisers):
    def step(batch):
        inputs, targets = batch
        nn.functional.cross_entropy(model(inputs), targets).backward()
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()

    return step


model = PlainCNN().to(device)
plain_step = training_step(model, torch.optim.Adam(model.parameters()))
shuffled_batches = [pad(rows) for rows in shuffled[:steps]]
plain_time = milliseconds(plain_step, shuffled_batches)
print(f"{plain_time:.1f} ms a step, with {torch.get_num_threads()} threads")

# %% [markdown]
# A step has three parts: the forward pass, backpropagation (the *backward pass*) and the
# optimiser's update. Before you run the next cell, write down what share of the time you think the
# update takes. It does only a dozen or so operations on each weight, while the convolutions use
# each of theirs thousands of times.
#
# PyTorch's *profiler* records how long every operation runs. We add up its records by name.

# %%
os.environ["KINETO_LOG_LEVEL"] = "6"  # keeps the profiler's own log off the page
with torch.profiler.profile(acc_events=True) as profile:
    for batch in shuffled_batches[:10]:
        plain_step(batch)

# A GPU's work is listed twice: under the operation that launched it, and again on its own.
events = [event for event in profile.key_averages() if event.device_type.name == "CPU"]
clock = "device_time_total" if device.type == "cuda" else "cpu_time_total"
spent = pd.Series({event.key: getattr(event, clock) for event in events})
whole = sum(getattr(event, f"self_{clock}") for event in events)
parts = {
    "convolutions, forward": spent["aten::convolution"],
    "convolutions, backward": spent["aten::convolution_backward"],
    "Adam's update": spent.filter(like="Optimizer.step").max(),
}
for name, part in (parts | {"everything else": whole - sum(parts.values())}).items():
    print(f"{name:24}{part / whole:4.0%}")

# %% [markdown]
# The convolutions' two passes together come first, as you would hope, since they are the model. But
# the optimiser takes a share that few people would guess. Those are our two suspects, and we will
# take them in turn.
#
# Keep one rule in mind as we do. If a part takes a share $p$ of the time and you make it $k$ times
# faster, the whole becomes faster by
#
# $$
# \frac{1}{(1 - p) + p / k},
# $$
#
# which can never exceed $1 / (1 - p)$. This is *Amdahl's law*. Abolishing a part that takes a tenth
# of the time gains you eleven per cent, however clever the method. So always work on the largest
# part, and profile again when it is no longer the largest.
#
# ## Step 1: stop convolving padding
#
# Take four sentences of 3, 20, 4 and 19 words, in batches of two. In that order, each batch is
# padded to its longer sentence, and the model processes $2 \times 20 + 2 \times 19 = 78$ positions
# in order to read 46 words. Put the short ones together and it processes
# $2 \times 4 + 2 \times 20 = 48$. The more sentences there are in a random batch, the surer it is
# to contain one very long one.
#
# So we sort the sentences by length, cut the sorted list into batches, and shuffle the *batches*.

# %%
by_length = np.array_split(np.lexsort((random.random(len(train)), lengths)), len(shuffled))
by_length = [by_length[place] for place in random.permutation(len(by_length))]

figure, panels = plt.subplots(1, 2, figsize=(7.5, 3.2), sharex=True, sharey=True)
for axes, name, plan in zip(panels, ["Shuffled", "Sorted"], [shuffled, by_length], strict=True):
    shown = lengths[np.concatenate(plan[:4])]
    padded = np.concatenate([[lengths[rows].max()] * len(rows) for rows in plan[:4]])
    axes.stairs(padded, fill=True, color="lightgrey", label="padding")
    axes.stairs(shown, fill=True, color=sl.plots.colour("cnn"), label="words")
    waste = 1 - lengths.sum() / sum(len(rows) * lengths[rows].max() for rows in plan)
    axes.set(
        title=f"{name}: {waste:.0%} of an epoch is padding", xlabel="sentence, in four batches"
    )
panels[0].set_ylabel("length (tokens)")
panels[1].legend()
sl.plots.show(figure, alt="Shuffled batches are largely padding. Sorted batches have almost none.")

# %%
sorted_batches = [pad(rows) for rows in by_length[:steps]]
sorted_time = milliseconds(plain_step, sorted_batches)
print(f"{sorted_time:.1f} ms a step")

# %% [markdown]
# Everything grey in the left panel was being multiplied by three hundred filters, forwards and
# backwards, to no purpose.
#
# ### The trap: sorting by length can sort by label
#
# A batch is meant to be a fair sample of the data, and a sorted batch is not. That is harmless only
# if length has nothing to do with the label. Among SST's *phrases* it has a great deal to do with
# it: a single word such as "the" is nearly always neutral, and a long phrase seldom is. Sorted
# batches then pull the model towards "everything is neutral" on one step and away on the next.
#
# The package's `plan_epoch` sorts each class separately, and gives every batch the same slice of
# each class. We can compare the three plans by the share of neutral phrases in their
# batches, from the low end to the high (the 1st and 99th percentiles).

# %%
from sentlab.training.batching import plan_epoch

sizes = np.array([end - start for tree in train.trees for start, end in tree.spans()])
targets = np.array([label for tree in train.trees for label in tree.labels])
count = len(sizes) // 50
plans = {
    "shuffled": np.array_split(random.permutation(len(sizes)), count),
    "sorted by length": np.array_split(np.lexsort((random.random(len(sizes)), sizes)), count),
    "sorted within each class": plan_epoch(sizes, targets, 50, random),
}
rows = {}
for name, plan in plans.items():
    low, high = np.percentile([np.mean(targets[batch] == 2) for batch in plan], [1, 99])
    waste = 1 - sizes.sum() / sum(len(batch) * sizes[batch].max() for batch in plan)
    rows[name] = {"padding": waste, "neutral: low": low, "neutral: high": high}
fairness = pd.DataFrame(rows).T
steadier = np.ptp(fairness.iloc[2, 1:]) < 0.1 < np.ptp(fairness.iloc[1, 1:])
book.expect(steadier, "sorting within each class keeps the mix of labels steady")
fairness.map("{:.0%}".format)

# %% [markdown]
# A plain sort removes all the padding, and produces some batches that are nearly all neutral and
# others where neutral phrases are rare. Sorting within each class keeps every batch's mix steadier
# than shuffling does, and pays for it by keeping much of the padding. On whole sentences, where
# length says little about the label, that price all but disappears. A shortcut is only a shortcut
# if the model still learns the same thing.
#
# ## Step 2: update only the words you saw
#
# Now for the optimiser. Count the weights that it has to visit, and the ones that have anything to
# learn from a batch.

# %%
table = model.embedding.weight.numel()
others = sum(weight.numel() for weight in model.parameters()) - table
tokens = np.mean([np.count_nonzero(inputs.cpu()) for inputs, _ in sorted_batches])
distinct = np.mean([len(inputs.unique()) for inputs, _ in sorted_batches])
print(f"{table:,} weights in the embedding table, {others:,} in the rest of the model")
print(f"A batch has about {tokens:.0f} tokens, and uses {distinct:.0f} of {len(vocabulary):,} rows")

# %% [markdown]
# Nearly all the weights are word vectors, and nearly all of those have a gradient of zero at any
# one step. PyTorch nevertheless builds the whole table of zeros, and Adam reads and writes the
# whole table and two more of the same size. With `sparse=True`, the embedding's gradient is just a
# list of rows and their values, and `SparseAdam` touches those rows alone.

# %%
sparse = PlainCNN(sparse=True).to(device)
table, *layers = sparse.parameters()
sparse_step = training_step(sparse, torch.optim.SparseAdam([table]), torch.optim.Adam(layers))
sparse_time = milliseconds(sparse_step, sorted_batches)
print(f"{sparse_time:.1f} ms a step")

# %% [markdown]
# The gradient is exactly what it was, but the update is not quite. Adam steps along a running
# average of the gradients, so it goes on moving a word for some steps after the word was last seen,
# and the sparse version does not. Changes like this one and the last have to be checked by their
# effect on dev accuracy, which the [performance page](../book/performance.md) does.
#
# ## Step 3: multiply each word once
#
# With padding and the optimiser dealt with, the convolutions are the largest part again. Two more
# observations shrink them, and this time the answer changes only by rounding.
#
# First, a filter's score for a window is a sum with one term for each word,
#
# $$
# \mathbf{w} \cdot \mathbf{x}_{i:i+h-1} = \sum_{k=0}^{h-1} \mathbf{w}_k \cdot \mathbf{x}_{i+k},
# $$
#
# where $\mathbf{w}_k$ is the part of the filter that lies over the window's $k$-th word. A term
# depends on which word it is, and not on where the word stands. We have just seen that a batch has
# about twice as many tokens as distinct words, so we can compute the terms once for each distinct
# word and then only add.
#
# Second, the maximum over time keeps one window for each filter. All the other windows have a
# gradient of zero, and the ordinary backward pass multiplies by every one of those zeros. The
# package's function `best_window` uses both facts, and has a backward pass written by hand.
#
# Such code is hard to read and harder to change, so the package keeps it out of its models. It is
# applied from outside, by a *stand-in*: a function that uses a model's weights, and computes the
# input of its last layer by a faster method. `stand_in(model)` returns that function. It takes a
# `SequenceBatch`, which lists each distinct word once, and the model needs the package's kind of
# embedding table, a `WordEmbedding`.

# %%
from sentlab.models import CNN, SequenceBatch, WordEmbedding
from sentlab.models.fast import stand_in

cnn = CNN(WordEmbedding(len(vocabulary), 300, sparse=True), outputs=5)
fast_encode = stand_in(cnn.to(device))
assert fast_encode, "there is no stand-in, because the package's models have been changed"


def pack(rows):
    batch = SequenceBatch.of([sentences[row] for row in rows])
    return batch._make(x.to(device) for x in batch), torch.tensor(labels[rows]).to(device)


# %% [markdown]
# We check that the stand-in gives the model's own sentence vectors, and then time it.

# %%
from sentlab.training.optimiser import Optimiser

packed = [pack(rows) for rows in by_length[:steps]]
batch, _ = packed[0]
expected = cnn.eval().encode(batch.tokens, batch.lengths)
assert torch.allclose(fast_encode(batch), expected, atol=1e-2), "the stand-in should equal the CNN"

optimiser = Optimiser("adam", cnn.train().parameters(), rate=0.001)
fast_time = milliseconds(training_step(lambda x: cnn.output(fast_encode(x)), optimiser), packed)


# %% tags=["hide-input"]
def ladder(times, title, colour, unit="training step"):
    figure, axes = plt.subplots(figsize=(7.5, 1.2 + 0.45 * len(times)))
    first = next(iter(times.values()))
    bars = axes.barh(list(times), list(times.values()), color=sl.plots.colour(colour))
    axes.bar_label(bars, [f" {t:.1f} ms ({first / t:.1f}×)" for t in times.values()])
    axes.set(title=title, xlabel=f"milliseconds a {unit}", xlim=(0, 1.3 * max(times.values())))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    return figure


times = {
    "plain": plain_time,
    "+ batches of similar length": sorted_time,
    "+ sparse updates": sparse_time,
    "+ each word once, winners only": fast_time,
}
figure = ladder(times, "The same CNN, with the waste removed step by step", "cnn")
sl.plots.show(figure, alt="Four bars of time per step for the CNN, each shorter than the last.")

# %% [markdown]
# The last bar also uses the package's optimiser, which is the same sparse Adam with its arithmetic
# done in one pass. Each step is a modest factor, but the factors multiply.
#
# ### When a stand-in is used
#
# A stand-in knows one set of equations. If it replaced a model that you had changed, you would get
# the results of code that you did not write. So there is one only for a built-in class that is
# unchanged. A subclass, a copy in a notebook's cell, or a model with a new kind of layer has none,
# and `sl.Classifier` then runs the model as it is written.


# %%
class MyCNN(CNN):
    pass


altered = CNN(WordEmbedding(10, 8), outputs=5)
altered.output = nn.Sequential(nn.Linear(300, 20), nn.ReLU(), nn.Linear(20, 5))
candidates = {"unchanged": cnn, "subclass": MyCNN(WordEmbedding(10, 8), 5), "new layers": altered}
for name, candidate in candidates.items():
    print(f"{name:11}", "has a stand-in" if stand_in(candidate) else "runs as it is written")

# %% [markdown]
# Your own models still get steps 1 and 2 from `sl.Classifier`, and tree models get step 4.
#
# ## Step 4: batch trees by height
#
# So far we have removed needless work. The Tree-LSTM has the other problem. Written as a recursion,
# it does nothing needless, but it works on one node at a time. Every PyTorch operation has a fixed
# cost of some microseconds, and a matrix has to be fetched from memory whether it multiplies one
# vector or a hundred. Here is the cost for each node of the Tree-LSTM's product, as more nodes go
# through together.

# %%
tree_lstm = sl.models.TreeLSTM(WordEmbedding(len(vocabulary), 300).requires_grad_(False), 5)
tree_lstm.to(device).eval()
for nodes in (1, 10, 100, 1000):
    states = [torch.randn(nodes, 300, device=device)] * 20
    print(f"{nodes:5} at once: {1000 * milliseconds(tree_lstm.U, states) / nodes:5.1f} µs a node")

# %% [markdown]
# Sentences batch easily because they all have the same shape, a line. No two trees have. But as the
# [chapter on trees](08_tree_lstm.ipynb) showed, a node needs only its children, and they are always
# lower than it is. So all the nodes of one *height*, from every tree in the batch, can go through
# together. A `TreeBatch` numbers its nodes in that order, which makes the loop short. Here are both
# versions, using the same `leaf` and `branch` equations.


# %%
def recursive(trees):
    def state(tree):
        if tree.is_leaf:
            word = torch.tensor(vocabulary.index[tree.words[0]], device=device)
            return tree_lstm.leaf(tree_lstm.embedding(word))
        return tree_lstm.branch(*map(state, tree.children))

    return torch.stack([state(tree)[0] for tree in trees])


def by_height(batch):
    h, c = tree_lstm.leaf(tree_lstm.embedding(batch.words))
    for children in batch.children.split(batch.level_edges):
        left, right = children[0::2], children[1::2]
        new_h, new_c = tree_lstm.branch((h[left], c[left]), (h[right], c[right]))
        h, c = torch.cat([h, new_h]), torch.cat([c, new_c])
    return h[batch.outputs]


# %%
def tree_batch(trees):
    batch = sl.models.TreeBatch.of(trees, [vocabulary.encode(tree.words) for tree in trees])
    return batch.to(device)


forests = [train.trees[start : start + 25] for start in range(0, 25 * max(1, steps // 8), 25)]
levelled = [tree_batch(trees) for trees in forests]
versions = {  # each with its input
    "recursion": (recursive, forests),
    "by height": (by_height, levelled),
    "+ one table of states": (tree_lstm.encode, levelled),
    "+ backward pass by hand": (stand_in(tree_lstm), levelled),
}


def time_trees(encode, inputs):
    same = torch.allclose(encode(inputs[0]), recursive(forests[0]), atol=1e-5)
    assert same, "every version should equal the recursion"
    return milliseconds(lambda x: encode(x).sum().backward(), inputs)


times = {name: time_trees(*version) for name, version in versions.items()}
figure = ladder(times, "Batching by height is most of the gain", "tree-lstm", "batch of 25 trees")
sl.plots.show(figure, alt="Recursion takes many times longer than any batched Tree-LSTM.")

# %% [markdown]
# Six lines gave most of the gain. The third bar is `TreeEncoder.encode`, which works for any `leaf`
# and `branch`. It writes every level into one table, where `torch.cat` copies the whole table at
# each level. That matters in very deep trees, and makes no clear difference on these. The last bar
# is the stand-in. It computes the gradient by hand, so that the gradient of the weights is one
# large product and not one for each level. It takes some ninety lines, suits only these equations,
# and needs a test to prove it equal to the recursion. That is usual in this work: each further gain
# costs more code than the one before, and you should stop when the wait no longer changes what you
# try.
#
# ## Step 5: share the negative samples
#
# [Skip-gram](02_skipgram.ipynb) has a third problem. For every pair of a word and its context it
# draws five noise words, or *negatives*, at random, and takes a dot product with each. Every one of
# those vectors is fetched from a random place in a large table, used once, and written back. The
# processor spends its time waiting for memory.
#
# But a negative is only a random draw, and nothing says that each pair must have its own. Let a
# block of 32 pairs share 16 negatives, each counted $5/16$ times so that the expected loss is the
# same. The block then fetches 16 negative vectors in place of 160, and its dot products become one
# small matrix product. We time a step on 4,096 made-up pairs, since speed does not depend on what
# the words mean.

# %%
from torch.nn.functional import logsigmoid

words = book.choose(full=50_000, offline=1000)
inputs, outputs = (nn.Embedding(words, 100, sparse=True).to(device) for _ in range(2))
descent = torch.optim.SGD([inputs.weight, outputs.weight], lr=0.025)


def skipgram_loss(pairs, block, negatives):
    v, u = inputs(pairs[0]), outputs(pairs[1])  # (pairs, 100)
    noise = outputs(torch.randint(words, (len(v) // block, negatives), device=device))
    scores = v.view(-1, block, 100) @ noise.mT  # (blocks, block, negatives)
    return -(logsigmoid((v * u).sum(1)).sum() + 5 / negatives * logsigmoid(-scores).sum()) / len(v)


def skipgram_step(pairs, block, negatives):
    descent.zero_grad()
    skipgram_loss(pairs, block, negatives).backward()
    descent.step()


# %%
pairs = list(torch.randint(words, (steps, 2, 4096), device=device))
with torch.no_grad():
    own, shared = (
        np.mean([skipgram_loss(x, *how).item() for x in pairs]) for how in [(1, 5), (32, 16)]
    )
print(f"Mean loss: {own:.2f} with each pair's own negatives, {shared:.2f} with shared ones")
book.expect(abs(own - shared) < 0.05 * own, "sharing negatives keeps the mean loss")

negatives = {
    "5 negatives for each pair": milliseconds(lambda x: skipgram_step(x, 1, 5), pairs),
    "16 shared by 32 pairs": milliseconds(lambda x: skipgram_step(x, 32, 16), pairs),
}
figure = ladder(negatives, "Sharing negatives: more arithmetic, less time", "skipgram")
sl.plots.show(figure, alt="Two bars. The step with shared negatives is much the shorter.")

# %% [markdown]
# The shared version computes more than three times as many dot products with negatives, and it is
# still the faster. Counting arithmetic would have told us to reject it. The package's skip-gram
# goes one step further: its blocks are runs of neighbouring tokens, which are each other's
# contexts, and its negatives are tokens from the batch's other blocks, so nothing is fetched twice.
#
# ## What this shows, and what it doesn't
#
# These are times for single steps on one machine, and the ratios move with the processor, the
# library versions and the size of the model. Whole epochs, measured against fixed baselines, are on
# the [performance page](../book/performance.md).
#
# The stored outputs come from a CPU. On a GPU, expect the balance to change. Models this small
# cannot keep one busy, so it spends its time waiting for Python to launch the next operation, and
# saving arithmetic helps less than saving launches. The worst habit there is to read a number back,
# with `loss.item()` or an `if` on a tensor, in the middle of every step, because Python then cannot
# run ahead. The package's training loop reads the loss once an epoch for that reason.
#
# ## Summary
#
# - Measure first. Take the best of several runs, and let a profiler find the largest part.
# - Remove work that is done for nothing: padding, zero gradients, repeated words.
# - Gather small pieces of work into large ones: tree nodes by height, negatives by block.
# - Keep fast code apart from the model, so that the model stays easy to change.
# - A rearrangement must give the same outputs and gradients, so test that it does. A change to the
#   batches or to the update can alter what is learned, so check it on dev data.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### 1. Implement: a maximum with no padding
#
# Sorting reduces padding, but we could do without it altogether, by laying a batch's sentences end
# to end in one matrix. The difficulty is then the maximum over time, which must not run from one
# sentence into the next. Write it in PyTorch, so that it keeps its gradient, with no padding and no
# loop over the sentences. The check counts your PyTorch calls and watches the size of their
# results. Start with the documentation of `torch.repeat_interleave` and `Tensor.scatter_reduce`.


# %% tags=["exercise"]
def sentence_maxima(scores, lengths):
    """Each filter's largest score in each sentence, as a tensor of shape (sentences, filters).

    scores:  (tokens, filters), the first sentence's rows, then the second's; some are negative
    lengths: (sentences,), a tensor with the number of rows of each, which is at least 1
    """
    # BEGIN SOLUTION
    sentence = torch.repeat_interleave(lengths)[:, None].expand_as(scores)
    maxima = scores.new_zeros(len(lengths), scores.shape[1])
    return maxima.scatter_reduce(0, sentence, scores, "amax", include_self=False)
    # END SOLUTION


sl.checks.sentence_maxima(sentence_maxima)

# %% [markdown] tags=["solution"]
# **Answer.** Label each row with its sentence's number, and let one call gather the rows of each
# label. Without `include_self=False`, the zeros that we start from compete too, and win wherever a
# sentence's scores are all negative. Starting from minus infinity also works. The cost now follows
# the number of tokens, however unequal the sentences are. That does not make it faster on a sorted
# batch, where there is little padding to save and a regular shape suits the machine, so time it
# before you adopt it.

# %% [markdown]
# ### 2. Predict and run: a model with no convolutions
#
# Replace the convolutions in `PlainCNN` by a sum of the word vectors. Use the profile and Amdahl's
# law to predict how much sorted batches and sparse updates will each gain now. Then measure.


# %% tags=["solution"]
class PlainBag(PlainCNN):
    def __init__(self, sparse=False):
        super().__init__(sparse)
        del self.filters

    def forward(self, tokens):
        return self.output(self.embedding(tokens).sum(dim=1))


# %% tags=["solution"]
dense, lean = PlainBag().to(device), PlainBag(sparse=True).to(device)
table, *layers = lean.parameters()
dense_step = training_step(dense, torch.optim.Adam(dense.parameters()))
lean_step = training_step(lean, torch.optim.SparseAdam([table]), torch.optim.Adam(layers))
for name, step, plan in [
    ("plain", dense_step, shuffled),
    ("+ batches of similar length", dense_step, by_length),
    ("+ sparse updates", lean_step, by_length),
]:
    print(f"{name:28}{milliseconds(step, [pad(rows) for rows in plan[:10]]):5.1f} ms a step")

# %% [markdown] tags=["solution"]
# **Answer.** Sorting shortens only the work done on tokens, which is now a tiny share of the step,
# so it should gain little. Nearly all the rest goes on the table's zeros and on Adam, so sparse
# updates should gain far more than they did for the CNN. In two runs on two cores we measured 35 to
# 40 ms a step, 20 to 35 ms with sorted batches, and 2 to 3 ms with sparse updates. So sparse
# updates gained a factor of ten or more both times. The gain from sorting was small in one run and
# larger than predicted in the other. Ten batches give a noisy time, so repeat the measurement, in
# another order, before you trust that gain. The same remedy can be worth much or little, depending
# on what else the step has to do.

# %% [markdown]
# ### 3. Open question: how much sharing is too much?
#
# Sharing negatives keeps the expected gradient but changes its noise. How large can a block be
# before the vectors get worse, and is the fair comparison at equal epochs or at equal seconds?

# %% [markdown] tags=["solution"]
# **Answer.** The larger the block, the fewer distinct negatives a step sees, and the harder each of
# them is pushed. So expect the quality after a fixed number of epochs to hold for a while and then
# to fall, and the speed to stop improving once the negatives are no longer most of what is fetched.
# Equal epochs tells you whether the shortcut harms the learning, and equal seconds whether to use
# it. A good answer plots quality against seconds for several block sizes and seeds, on real text,
# and tunes the learning rate for each size, since a rate that suits one may be unstable for
# another.

# %% [markdown]
# ## Further reading
#
# - Ji, Satish, Li and Dubey (2016), "Parallelizing word2vec in shared and distributed memory",
#   turns skip-gram into matrix products by sharing negatives.
# - Looks, Herreshoff, Hutchins and Norvig (2017), "Deep learning with dynamic computation graphs",
#   batches arbitrary graphs by depth.
# - The `sentlab/models/fast` folder holds the package's fast paths, each beside a statement of the
#   plain computation that it equals.
