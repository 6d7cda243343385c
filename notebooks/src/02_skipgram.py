# %% [markdown]
# # Skip-gram
#
# **How does predicting neighbours make vectors?**
#
# Suppose you read that somebody "poured a glass of *tesk* and drank it slowly". You have never met
# the word, because we have just made it up, and yet you know a good deal about it. Its neighbours
# told you. The word2vec models of Mikolov and colleagues (2013) turn that trick into a training
# signal. They give each word a short list of numbers, and adjust the numbers until they are good
# for guessing the word's neighbours. Nobody has to label anything.
#
# By the end you will be able to derive the skip-gram loss, write it in a few lines of PyTorch,
# train it on Wikipedia, and read a map of the result with proper suspicion.
#
# The chapter runs in two to four minutes on two cores and downloads 103 MB of text.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## From text to pairs
#
# Stand on one token, the *centre*, and look a few places to the left and right. Each token in that
# *window* is a *context*, and each (centre, context) pair is one training example. With a window of
# two, how many pairs does the sentence below give? Remember that the ends have fewer neighbours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

tokens = sl.text.tokenise("She poured a glass of tesk")
distance = abs(np.subtract.outer(range(len(tokens)), range(len(tokens))))
in_window = (distance >= 1) & (distance <= 2)
print(in_window.sum(), "pairs; glass has", [tokens[j] for j in np.flatnonzero(in_window[3])])

# %% tags=["hide-input"]
figure, axes = plt.subplots(figsize=(5, 3.8))
axes.pcolormesh(in_window, cmap="Blues", vmax=1.4, edgecolors="white")
axes.set_xticks(np.arange(len(tokens)) + 0.5, tokens)
axes.set_yticks(np.arange(len(tokens)) + 0.5, tokens)
axes.set(title="The pairs form a band", xlabel="context", ylabel="centre", ylim=(len(tokens), 0))
sl.plots.show(figure, alt="A grid of six tokens by six, shaded within two cells of the diagonal.")

# %% [markdown]
# Each dark cell is a pair. The diagonal is empty because a token is not its own neighbour. Keep
# this band in mind, for it is the key to training quickly.
#
# Word2vec adds two refinements. First, the window *shrinks*: each centre draws its reach at random,
# from one up to the full width, so that near neighbours are used more often than far ones. Second,
# common words are *subsampled*. The millionth sight of "the" teaches very little, so before any
# window is placed, a token whose word makes up a share $p$ of the text is kept with probability
# $\sqrt{t/p} + t/p$, or for certain if that exceeds one. We take $t = 10^{-4}$. A word that makes
# up one per cent of the text then keeps 11 tokens in every hundred.
#
# ## The objective
#
# The *skip-gram* model predicts the context $c$ from the centre $w$. Give each word $w$ two vectors
# of $d$ numbers: an *input* vector $\mathbf{v}_w$ for when it is the centre, and an *output* vector
# $\mathbf{u}_w$ for when it is a context. Their dot product scores a pair, and the obvious way to
# turn scores into a prediction is the *softmax*, which makes them positive and divides by their
# total over all $V$ words:
#
# $$
# P(c \mid w) = \frac{\exp(\mathbf{u}_c \cdot \mathbf{v}_w)}
# {\sum_{x=1}^{V} \exp(\mathbf{u}_x \cdot \mathbf{v}_w)}.
# $$
#
# The trouble is the denominator, which takes tens of thousands of dot products for each of tens of
# millions of pairs. But we don't really want the probabilities. We want the vectors, and so we are
# free to ask an easier question: *did this pair come from the text, or did we make it up?* For each
# real pair we make up $k$ others, by keeping the centre and drawing *noise words*, or *negatives*,
# $n_1, \dots, n_k$ at random. The model answers "real" with probability
# $\sigma(\mathbf{u} \cdot \mathbf{v})$, where $\sigma(s) = 1/(1+e^{-s})$ is the *sigmoid*, and
# answers "made up" with probability $1 - \sigma(s) = \sigma(-s)$. The negative logarithm of the
# chance that all $k+1$ answers are right is the pair's loss under *negative sampling*:
#
# $$
# \ell(w, c) = -\log \sigma(\mathbf{u}_c \cdot \mathbf{v}_w)
# - \sum_{i=1}^{k} \log \sigma(-\mathbf{u}_{n_i} \cdot \mathbf{v}_w).
# $$
#
# Noise words are drawn in proportion to their counts raised to the power $3/4$, a choice found by
# experiment that gives rare words more turns than they would otherwise get.
#
# Why should this make similar words alike? The derivative of $\log \sigma(s)$ is $1 - \sigma(s)$,
# and training takes small steps against the gradient, so the centre's vector moves in the direction
#
# $$
# -\frac{\partial \ell}{\partial \mathbf{v}_w} =
# \big(1 - \sigma(\mathbf{u}_c \cdot \mathbf{v}_w)\big)\, \mathbf{u}_c
# - \sum_{i=1}^{k} \sigma(\mathbf{u}_{n_i} \cdot \mathbf{v}_w)\, \mathbf{u}_{n_i}.
# $$
#
# It is pulled towards the real context and pushed from the noise, each in proportion to how wrong
# the model was. Now, "wine" and "beer" need never appear together. If both appear near "glass" and
# "drank", both are pulled towards the same output vectors, and they end up side by side.
#
# Here is the loss with the same symbols. When every score is zero the model is tossing a coin
# $k + 1$ times, so we know what the answer should be.

# %%
import torch
from torch.nn.functional import logsigmoid


def pair_loss(v_w, u_c, u_n):  # (pairs, d), (pairs, d), (pairs, k, d)
    real = logsigmoid((u_c * v_w).sum(-1))
    noise = logsigmoid(-(u_n * v_w[:, None]).sum(-1)).sum(-1)
    return -(real + noise)


untrained = pair_loss(torch.ones(1, 3), torch.zeros(1, 3), torch.zeros(1, 5, 3)).item()
print(f"loss {untrained:.3f}, and 6 log 2 = {6 * np.log(2):.3f}")

# %% [markdown]
# ## A plain version
#
# A body of text to learn from is called a *corpus*, and ours is some 6,500 articles of the English
# Wikipedia. A `Corpus` holds it as one array of word ids, with the commonest word numbered 0. This
# part of the book follows a survey by Mandelbaum and Shalev (2016). To use their corpus, another
# extract of Wikipedia, change `"wikipedia"` to `"text8"`. The path of a file of your own works too,
# if you also change the example words below to words that it contains.

# %%
with book.working("Reading the corpus"):
    corpus = sl.data.corpus(book.choose(full="wikipedia", offline="sample"))
print(corpus)
print(corpus.ids[:8], corpus.decode(corpus.ids[:8]))

# %% [markdown]
# For a first try we take only the beginning of the text. We drop words seen fewer than five times,
# subsample the rest, and list the pairs at each distance in turn. A pair survives if it lies within
# its centre's reach and within one article.

# %%
torch.manual_seed(0)
small = corpus.head(book.choose(full=1_000_000, offline=100_000))
counts, ids = torch.tensor(small.counts), torch.tensor(small.ids).long()
article = torch.repeat_interleave(torch.tensor(np.diff(small.offsets)))
ratio = 1e-4 * len(ids) / counts[ids]
kept = (counts[ids] >= 5) & (torch.rand(len(ids)) < ratio.sqrt() + ratio)
ids, article, counts = ids[kept], article[kept], counts[counts >= 5]

# %%
reach, pairs = torch.randint(1, 6, ids.shape), []
for gap in range(1, 6):
    left = torch.arange(len(ids) - gap)
    for centre, context in (left, left + gap), (left + gap, left):
        valid = (gap <= reach[centre]) & (article[centre] == article[context])
        pairs.append(torch.stack([ids[centre[valid]], ids[context[valid]]], dim=1))
pairs = torch.cat(pairs)
print(f"{len(small):,} tokens, {len(ids):,} kept, {len(pairs):,} pairs, {len(counts):,} words")

# %% [markdown]
# The model is nothing but two tables. We make one pass over the pairs in random order, which is
# called an *epoch*. Each step takes a *batch* of 4,096 pairs and finds the gradient of their mean
# loss. An *optimiser*, here the popular Adam, turns that into a change of the weights, whose size
# is set by the *learning rate*, `lr`.

# %%
import time

v, u = torch.nn.Embedding(len(counts), 100), torch.nn.Embedding(len(counts), 100)
torch.nn.init.uniform_(v.weight, -0.005, 0.005)
torch.nn.init.zeros_(u.weight)
optimiser = torch.optim.Adam([v.weight, u.weight], lr=0.02, fused=True)

started = time.perf_counter()
for batch in book.progress(pairs[torch.randperm(len(pairs))].split(4096), "Training"):
    noise = torch.multinomial(counts**0.75, 5 * len(batch), replacement=True).view(-1, 5)
    loss = pair_loss(v(batch[:, 0]), u(batch[:, 1]), u(noise)).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
plain_speed = len(small) / (time.perf_counter() - started)
plain = sl.vectors.Vectors(small.words[: len(counts)], v.weight.detach().numpy())

# %%
print(f"last loss {loss.item():.2f}, at {plain_speed:,.0f} tokens a second")
for word in "march", "three":
    print(f"{word}:", *(other for other, _ in plain.neighbours(word, 7)))
book.expect(loss < 0.75 * untrained, "training lowers the loss by more than a quarter")

# %% [markdown]
# So far a word's neighbours have been those beside it in the text. These are its *nearest
# neighbours* in the space: the words whose input vectors make the smallest angle with its own, as
# measured by the cosine. Even this brief run has begun to sort the vocabulary, and that is the
# whole algorithm. What remains is to afford more text.
#
# ## The same loss, faster
#
# The plain version fetches seven vectors from memory for every pair and does very little arithmetic
# with each. But look again at the band. If we stack the input vectors of a *block* of consecutive
# tokens, and their output vectors likewise, a single matrix product scores every cell of the grid.
# Multiplying by the band keeps the cells that we want, and a band that fades with distance does the
# work of the shrinking window.
#
# The noise words can be shared in the same way (Ji et al., 2016). The package takes a batch of
# blocks from all over the corpus and rearranges their tokens into *groups*. Each group's tokens
# come from unrelated places in the corpus, so each can serve as noise for the rest. These are
# called *in-batch negatives*. Weights make up for their not having been drawn from the proper
# distribution, and nothing more needs fetching. This is the code, and its two halves are the pull
# and the push that we found above. ([Chapter 13](13_speed.ipynb) measures what such sharing saves.)

# %%
from sentlab.embeddings.gradients import as_groups, skipgram_gradients

sl.notebook.show_source(skipgram_gradients)

# %% [markdown]
# A gradient written by hand deserves a check. We take the weights of a real batch, write the loss
# as a weighted sum of the two kinds of term, and let PyTorch differentiate it.

# %%
trial = sl.embeddings.Word2Vec(small, device="cpu")
band, noise = trial.weights(*(batches[0] for batches in trial.batches()))
v, u = (torch.randn(*trial.shape, 8, requires_grad=True) for _ in range(2))
v_groups, u_groups = as_groups(v, len(noise)), as_groups(u, len(noise))
pairs_each = as_groups(band.sum(2, keepdim=True), len(noise))

real = band * logsigmoid(v @ u.mT)
made_up = pairs_each * noise * logsigmoid(-v_groups @ u_groups.mT)
(-real.sum() - made_up.sum()).backward()
by_hand = skipgram_gradients(v.detach(), u.detach(), band, noise)
torch.testing.assert_close(by_hand, (v.grad, u.grad), atol=1e-4, rtol=1e-4)

# %% [markdown]
# ## Watching it learn
#
# Now for the whole corpus. One call to `sl.embeddings.skipgram(corpus)` would do, but we want to
# look in along the way. Before you read the table, make a guess: which will find sensible
# neighbours first, a common word or a rare one?

# %%
from sentlab.progress import progress_bar

run = sl.embeddings.Word2Vec(corpus, "skipgram", dim=100, window=5, negatives=5, epochs=3, seed=0)
snapshots, stops = {"0": run.vectors()}, [0.1, 0.5, 1, 3]

started = time.perf_counter()
with progress_bar(description="Training", total=100, unit="%") as bar:
    for epochs_done in run.steps():
        bar.update(int(100 * epochs_done / run.epochs) - bar.n)
        if epochs_done >= stops[0]:
            snapshots[str(stops.pop(0))] = run.vectors()
seconds, vectors = time.perf_counter() - started, run.vectors()
speed = 3 * len(corpus) / seconds
print(f"{vectors}: {speed:,.0f} tokens a second on {run.device.type}")
print(f"{speed / plain_speed:.0f} times the speed of the plain version on cpu")

# %%
watched = book.choose(full=["three", "france", "violin"], offline=["three", "france", "music"])
table = {
    f"{word} ({corpus.counts[corpus.index[word]]:,} times)": {
        epochs: ", ".join(other for other, _ in snapshot.neighbours(word, 3))
        for epochs, snapshot in snapshots.items()
    }
    for word in watched
}
book.expect(
    {"two", "four"} & {other for other, _ in vectors.neighbours("three", 20)},
    "'two' or 'four' is among the 20 nearest words to 'three'",
)
pd.DataFrame(table).rename_axis("epochs")

# %% [markdown]
# At the start the neighbours are accidents of the random numbers. After a tenth of one pass,
# "three" is already among the numbers, and the surprise is that "violin", seen only a couple of
# dozen times by then, is already among musical words. It helps that its contexts are distinctive,
# and that the package gives each word a learning rate of its own, which falls as the word is seen
# more often. The later passes refine. A word's nearest neighbours come to be words that could take
# its place, other countries or other instruments, and less often words that merely share its
# subject.
#
# ## CBOW, and gensim
#
# Word2vec has a second model, the *continuous bag of words*, which runs the other way. It averages
# the input vectors of the window and uses that to predict the centre. The loss is the one that we
# already have, with the average in place of $\mathbf{v}_w$ and the centre in place of $c$. It makes
# one prediction for each token where skip-gram makes about six.
#
# Lists of neighbours are easy to admire and hard to compare, so we borrow three scores from the
# [next chapter](03_analogies.ipynb). One is accuracy on analogies such as "Paris is to France as
# Rome is to what?". The other two, WordSim-353 and SimLex-999, are correlations with people's
# ratings of word pairs. We also want an outside check, and the standard one is the gensim library,
# which trains in compiled code, one pair at a time. It gets the same tokens and settings, and its
# fastest way of reading them. Each of the four runs makes a single pass. gensim cannot use a GPU,
# so all four run on the CPU, even if you have one.

# %%
import tempfile
from pathlib import Path

from gensim.models import Word2Vec

folder = tempfile.TemporaryDirectory()  # it is removed when the notebook's Python stops
path = Path(folder.name) / "tokens.txt"
with path.open("w", encoding="utf-8") as file:
    for document in book.progress(corpus.documents(), "Writing documents"):
        for start in range(0, len(document), 10_000):  # gensim's longest sentence
            file.write(" ".join(document[start : start + 10_000]) + "\n")


# %%
def with_gensim(model):
    workers = torch.get_num_threads()
    peer = Word2Vec(sg=model == "skipgram", sample=1e-4, alpha=0.05, workers=workers, seed=0)
    peer.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    with book.working(f"Training gensim's {model}"):
        peer.train(corpus_file=str(path), total_words=len(corpus), epochs=1)
    return sl.vectors.Vectors(peer.wv.index_to_key, peer.wv.vectors)


def with_sentlab(model):
    return sl.embeddings.Word2Vec(corpus, model, epochs=1, device="cpu").train()


# %%
rows = {}
for model in book.progress(["skipgram", "cbow"], "Models"):
    for library, train in ("gensim", with_gensim), ("sentlab", with_sentlab):
        started = time.perf_counter()
        trained = train(model)
        taken = time.perf_counter() - started
        rows[f"{model}, {library}, 1 epoch, cpu"] = {
            "seconds": taken,
            **sl.vectors.evaluate(trained)[:3],
        }
longer = {"seconds": seconds, **sl.vectors.evaluate(vectors)[:3]}
rows[f"skipgram, sentlab, 3 epochs, {run.device.type}"] = longer
results = pd.DataFrame(rows).T
book.expect(
    results["wordsim353"].iloc[-1] > book.choose(full=0.55, offline=0.15),
    "the trained vectors agree with people's ratings on WordSim-353",
)
results.round({"seconds": 1, "analogies": 3, "wordsim353": 2, "simlex999": 2})

# %% [markdown]
# Read the seconds first. In gensim, CBOW is much faster than skip-gram, as its count of
# predictions suggests. In the package they cost about the same, because the matrix products are
# much the same size for both. Next read the scores. The package gets far more analogies right after
# one pass, although skip-gram's loss is the same on average. What differs is the descent: it
# shuffles the text, scores each word against more noise words, and adapts each word's rate. One
# pass is also a hard test for gensim, whose default is five. The [performance
# page](../book/performance.md) gives it longer, and compares the times needed to reach the same
# quality.
#
# Don't pick a winner between skip-gram and CBOW from this table. Each row comes from one *seed*,
# the number that fixes a run's random choices, and the correlations rest on a few hundred or a
# thousand pairs, so they move by a few hundredths from run to run. The gain on analogies from
# training for longer, in the last row, is much larger than that kind of noise.
#
# ## A picture of the space
#
# We cannot look at a hundred dimensions, but t-SNE (van der Maaten and Hinton, 2008) will arrange
# points on a page so that those that were close stay close. Following Mandelbaum and Shalev, we
# draw 400 common words and zoom in on one region. Vectors are scaled to length one first, so that
# closeness means a small angle.

# %%
from itertools import product

from sklearn.manifold import TSNE

common = [word for word in vectors.words if word.isalpha() and len(word) > 1]
words = common[:400]
points = TSNE(perplexity=15, random_state=0).fit_transform(vectors.unit(words))


# %% tags=["hide-input"]
def label(axes, chosen):
    """Write each word by its point, on the first side that has room, or leave it out."""
    taken, sides = [], list(product(("left", "right"), ("bottom", "top", "center")))
    for i in chosen:
        for across, up in sides:
            text = axes.text(*points[i], f" {words[i]} ", size=8.5, ha=across, va=up)
            if not text.get_window_extent().count_overlaps(taken):
                taken.append(text.get_window_extent())
                break
            text.remove()


# %% tags=["hide-input"]
middle = points[words.index("national")]
half = np.sort(abs(points - middle).max(axis=1))[32] * np.array([1.3, 0.6])
inside = np.flatnonzero((abs(points - middle) < half).all(axis=1))

# %% tags=["hide-input"]
figure, (whole, zoom) = plt.subplots(2, figsize=(8, 10.5), height_ratios=(2, 1))
for axes, shown in (whole, slice(None)), (zoom, inside):
    axes.scatter(*points[shown].T, s=8, color=sl.plots.colour("skipgram"), alpha=0.6)
    axes.set(xticks=[], yticks=[], xlabel="t-SNE 1 (no unit)", ylabel="t-SNE 2 (no unit)")
    axes.margins(x=0.09, y=0.06)
whole.add_patch(plt.Rectangle(middle - half, *2 * half, fill=False, color="#D55E00", lw=1.5))
whole.set_title("Words of a kind gather, though nobody named the kinds")
zoom.set_title("Inside the rectangle, neighbours share a subject")
figure.draw_without_rendering()
label(whole, range(len(words)))
label(zoom, inside)
sl.plots.show(figure, alt="A map of 400 words in clusters, and a close view around 'national'.")

# %% [markdown]
# Only the words with room for a label have one. Find the months, the small numbers, and verbs such
# as "can" and "would". In the close view, government shades into countries and their adjectives.
# Then look for "black" and "white", or "left" and "right". Opposites keep the same company, so they
# sit together, a problem that the next chapter takes up.
#
# Be careful with what else you read into it. The axes mean nothing. Nor should you trust the size
# of a cluster or the distance between two clusters, because t-SNE spreads crowded regions and
# squeezes empty ones, and another seed will arrange the islands differently (Wattenberg, Viégas and
# Johnson, 2016).
#
# The larger map below lets you catch it misleading you. Hover over a word, or search for one, and
# lines join it to its five true neighbours in the full space. Most lines are short. A long one is a
# relation that the flat page could not keep. Also search for words with two meanings, such as "may"
# and "march", and see which meaning their neighbours have. Such words get only one vector each.
# Giving a word a new vector in every sentence has to wait for [chapter 15](15_transformers.ipynb).

# %%
more_words = common[: book.choose(full=3000, offline=300)]
unit = vectors.unit(more_words)
nearest = np.argsort(-unit @ unit.T)[:, 1:6]
with book.working("Placing the words with t-SNE"):
    places = TSNE(random_state=0).fit_transform(unit)
sl.plots.word_map(more_words, places, neighbours=nearest, title=f"{len(places):,} common words")

# %% [markdown]
# ## Summary
#
# - Skip-gram learns two vectors for each word by telling real (centre, context) pairs from made-up
#   ones. CBOW does the same with the average of a window.
# - Words with similar contexts are pulled towards the same output vectors, and so towards each
#   other. "Similar" means no more than that.
# - Subsampling, the shrinking window and the noise distribution decide which pairs count. They are
#   as much a part of the method as the loss.
# - Sharing fetched vectors among many pairs turns the work into matrix products.
# - A t-SNE map shows which words are close, and little else.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### 1. Implement: the CBOW loss
#
# Write the loss of CBOW for a batch of centres. Near the end of an article a window has fewer
# words, so the windows are *padded* to one size, and `present` says which slots hold a real word.
# The other slots may hold any finite numbers, and must have no effect. The last line of the cell
# checks your answer.


# %% tags=["exercise"]
def cbow_loss(v_window, present, u_w, u_n):
    """The loss for each centre, as a tensor of shape (centres,) that keeps its gradient.

    v_window: (centres, slots, d), the input vectors of the words in each window
    present:  (centres, slots), True for a real word and False for padding
    u_w:      (centres, d), each centre's output vector
    u_n:      (centres, k, d), the output vectors of its noise words
    """
    # BEGIN SOLUTION
    mean = (v_window * present[:, :, None]).sum(1) / present.sum(1, keepdim=True)
    real = torch.nn.functional.logsigmoid((u_w * mean).sum(-1))
    noise = torch.nn.functional.logsigmoid(-(u_n * mean[:, None]).sum(-1)).sum(-1)
    return -(real + noise)
    # END SOLUTION


sl.checks.cbow_loss(cbow_loss)

# %% [markdown] tags=["solution"]
# **Answer.** Only the first line is new, and `pair_loss(mean, u_w, u_n)` will do for the rest. The
# mask is needed twice, in the sum and in the count. Forgetting either still gives a loss that falls
# in training, which is why the mistake tends to survive. The mean comes before the sigmoid, so the
# words of a window make one prediction together, and all receive the same gradient.

# %% [markdown]
# ### 2. Predict and run: no subsampling
#
# Train `sl.embeddings.skipgram(small, epochs=3)` as it is, and again with `subsample=0`. Use the
# number of tokens that the plain version kept to predict the ratio of the two times. Will the run
# that reads more tokens get the better WordSim-353 score from `sl.vectors.evaluate`? Write down
# both answers before you try it.

# %% tags=["solution"]
trials = {}
for subsample in 1e-4, 0:
    started = time.perf_counter()
    trained = sl.embeddings.skipgram(
        small, subsample=subsample, epochs=book.choose(full=3, offline=1)
    )
    trials[subsample] = {"seconds": time.perf_counter() - started}
    trials[subsample] |= dict(sl.vectors.evaluate(trained)[:3])
pd.DataFrame(trials).T.rename_axis("subsample").round(3)

# %% [markdown] tags=["solution"]
# **Answer.** Subsampling keeps about half of the tokens, so expect nearly twice the time without
# it. In one run with one seed we measured 1.6 times, and WordSim fell from 0.56 to 0.46. The extra
# pairs are mostly with words such as "the", which say little. Dropping those words before the
# window is placed also brings further, more telling, words within reach, so subsampling is a wider
# window as well as a saving. Analogies were about 3% with it and 4% without: a million tokens are
# too few for that test.

# %% [markdown]
# ### 3. Open question: one word, several meanings
#
# "Bank" has one vector for all its meanings. Design a way to tell, from the vectors and the corpus
# alone, which words have several. How would you know that it worked?

# %% [markdown] tags=["solution"]
# **Answer.** One way is to average the vectors in the window round each occurrence of the word, and
# ask whether those averages fall into separate clusters. Another is to ask whether the word's
# nearest neighbours are neighbours of each other. A good answer notices that common words have
# varied contexts whatever they mean, and so compares words of like frequency. It also has a test
# that needs no opinion: replace every "banana" and every "door" by one made-up word, retrain, and
# see whether the method flags that word and sorts its occurrences correctly. A dictionary's count
# of senses is a second, noisier, yardstick.

# %% [markdown]
# ## Further reading
#
# - Mikolov, Chen, Corrado and Dean (2013), [Efficient estimation of word representations in vector
#   space](https://arxiv.org/abs/1301.3781), introduces both models. Mikolov, Sutskever, Chen,
#   Corrado and Dean (2013), [Distributed representations of words and phrases and their
#   compositionality](https://arxiv.org/abs/1310.4546), adds negative sampling and subsampling.
# - Goldberg and Levy (2014), [word2vec explained](https://arxiv.org/abs/1402.3722), goes through
#   the derivation at a gentler pace.
# - Mandelbaum and Shalev (2016), [Word embeddings and their use in sentence classification
#   tasks](https://arxiv.org/abs/1610.08229), section II, is the survey that this part follows.
# - Ji, Satish, Li and Dubey (2016), [Parallelizing word2vec in shared and distributed
#   memory](https://arxiv.org/abs/1604.04661), shares noise words to obtain matrix products.
# - Wattenberg, Viégas and Johnson (2016), [How to use t-SNE
#   effectively](https://distill.pub/2016/misread-tsne/), shows the traps with live examples.
