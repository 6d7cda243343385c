# %% [markdown]
# # Counting: PMI, SVD and GloVe
#
# **Can counting do as well?**
#
# [Skip-gram](02_skipgram.ipynb) reads a corpus pair by pair, several times over. Yet all that it
# ever learns from is which words turned up near which, and how often. We could have written that
# down in a table after one reading. People did, for decades before word2vec, and for a short while
# it seemed that prediction had left them far behind. This chapter builds the counting methods one
# repair at a time, races them against the predicting ones, and then shows that the two families are
# doing nearly the same thing.
#
# By the end you will be able to turn counts into word vectors by PMI and the singular value
# decomposition, explain GloVe's loss, and say which matrix skip-gram factorises.
#
# The chapter runs in two to four minutes on two cores and downloads 103 MB of text.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## A table small enough to check by hand
#
# Take four short documents, and let $X_{wc}$ be the number of times that the word $c$ stands next
# to the word $w$, on either side. Row $w$ of this *co-occurrence matrix* is already a vector for
# $w$, with one coordinate for each possible context. Work out the row for "cat" before you go on.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

texts = ["the cat purrs", "the cat sleeps", "the dog sleeps", "the dog barks at the cat"]
tiny = sl.embeddings.cooccurrences(texts, window=1, min_count=1)
X = tiny.matrix.toarray()
pd.DataFrame(X.astype(int), index=tiny.words, columns=tiny.words)

# %% [markdown]
# "Cat" and "dog" are never neighbours, but their rows are alike, which is what we hoped for. Look
# at why, though. The largest entry in each row is "the", and "the" would be the largest entry for
# "table" and "election" too. The entries that tell us something, "purrs" and "barks", are small. In
# real text the imbalance is a factor of thousands.
#
# A blunt repair is to replace each count by $\log(1 + X_{wc})$. A better one asks how much *more*
# often two words meet than they would by chance. This is their *pointwise mutual information*
# (Church and Hanks, 1990):
#
# $$
# \operatorname{PMI}(w, c) = \log \frac{P(w, c)}{P(w)\,P(c)} = \log \frac{X_{wc}\, N}{X_w\, X_c},
# $$
#
# where $X_w$ and $X_c$ are the totals of the row and the column, and $N$ is the total of the whole
# table. Here $N = 22$, "cat" has a total of 5 and "purrs" of 1, so their PMI is $\log(22/5)$.
#
# A pair that was never seen gets $\log 0$, and most pairs are never seen. It takes an enormous
# corpus to be sure that two words really avoid each other, so the custom is to keep only the
# positive part, $\operatorname{PPMI} = \max(\operatorname{PMI}, 0)$. The zeros then stay zeros, and
# the matrix can be stored sparsely.

# %%
expected = np.outer(X.sum(axis=1), X.sum(axis=0)) / X.sum()
ppmi = np.log(np.maximum(X / expected, 1))

weighted = sl.embeddings.weigh(tiny.matrix, "ppmi", smoothing=1).toarray()
assert np.allclose(ppmi, weighted, atol=1e-6), "the package's PPMI should equal ours"
by_word = pd.DataFrame(ppmi, tiny.words, tiny.words).stack()
cat_purrs = by_word.get(("cat", "purrs"), 0)
book.expect(np.isclose(cat_purrs, np.log(22 / 5)), "the PPMI of 'cat' and 'purrs' is log(22/5)")

# %% tags=["hide-input"]
figure, panels = plt.subplots(2, figsize=(6.5, 3.6), sharex=True)
animals = [tiny.words.index("cat"), tiny.words.index("dog")]
titles = "Counts favour the common context", "PPMI favours the telling one"
for axes, table, title in zip(panels, (X, ppmi), titles, strict=True):
    axes.imshow(table[animals], cmap="Blues", vmax=2 * table.max(), aspect="auto")
    for (row, column), value in np.ndenumerate(table[animals]):
        axes.text(column, row, f"{value:.3g}", ha="center", va="center")
    axes.set(title=title, yticks=[0, 1], yticklabels=["cat", "dog"], ylabel="word")
axes.set(xticks=range(len(X)), xticklabels=tiny.words, xlabel="context")
sl.plots.show(figure, alt="Rows for cat and dog. Counts peak at 'the', and PPMI at the verbs.")

# %% [markdown]
# The weight has moved from "the" to the verbs, and most of all to "purrs", which occurs with
# nothing but "cat". Indeed PMI overdoes it: a single chance meeting with a very rare context earns
# a very high score. Levy, Goldberg and Dagan (2015) borrowed a remedy from word2vec, which is to
# make $P(c)$ proportional to $X_c^{0.75}$. This *smoothing* makes rare contexts seem less rare, and
# the package does it by default.
#
# ## From long and sparse to short and dense
#
# PPMI rows are as long as the vocabulary, and they treat "purrs" and "purred" as unrelated
# coordinates. The *singular value decomposition* cures both faults. The SVD writes a matrix as
# $M = U S R^\top$, where $U$ and $R$ have orthonormal columns and $S$ is diagonal, with its entries
# in falling order. Keeping the first $d$ columns gives the closest matrix of rank $d$, in squared
# error. With so few dimensions to spend, contexts that behave alike have to share one. A word's
# vector is its row of
#
# $$
# E = U_d\, S_d^{\,p}.
# $$
#
# With $p = 1$ the vectors keep the dot products of the approximated rows. With $p = 0.5$, our
# default, the first few dimensions dominate less, which Levy and colleagues found better for
# similarity. The idea goes back to *latent semantic analysis*, or LSA (Deerwester et al., 1990), in
# which the contexts were whole documents.

# %%
U, S, _ = np.linalg.svd(ppmi)
by_hand = U[:, :2] * S[:2] ** 0.5
packaged = sl.embeddings.svd(tiny, dim=2, smoothing=1)

# A column's sign is arbitrary, so we compare dot products.
ours, theirs = by_hand @ by_hand.T, packaged.matrix @ packaged.matrix.T
assert np.allclose(ours, theirs, atol=1e-4), "the package's SVD should equal ours"
print(f"cat and dog: {packaged.similarity('cat', 'dog'):.2f}")
print(f"cat and the: {round(packaged.similarity('cat', 'the'), 2) + 0:.2f}")

# %% [markdown]
# In two dimensions "cat" and "dog" point the same way, and "the" is at right angles to them. On a
# real vocabulary `np.linalg.svd` is out of the question, since the dense matrix alone would take
# gigabytes. The package finds only the columns that it needs, by multiplying a few vectors by the
# sparse matrix again and again.
#
# ## GloVe
#
# The SVD works as hard to reproduce a zero as to reproduce a count of a million. GloVe, for "global
# vectors" (Pennington, Socher and Manning, 2014), ignores the zeros. Like skip-gram, it gives each
# word two vectors, and it fits their dot products to the logarithms of the counts. It trusts a cell
# more as its count grows, up to $x_{\max}$, which here is 10:
#
# $$
# \begin{aligned}
# L &= \tfrac{1}{2} \sum_{X_{wc} > 0} f(X_{wc})\,
# \big(\mathbf{v}_w \cdot \mathbf{u}_c + b_w + b'_c - \log X_{wc}\big)^2, \\
# f(x) &= \min(x / x_{\max},\, 1)^{3/4}.
# \end{aligned}
# $$
#
# The numbers $b_w$ and $b'_c$ are learned too. Such added constants are called *biases*, with no
# social meaning, and these soak up how common each word is. If they settled at $\log X_w$ and
# $\log(X_c / N)$, what remained for the dot product to fit would be exactly the PMI. There is no
# formula for the minimum, so GloVe takes small steps against the gradient, and finally gives each
# word the sum of its two vectors. Here is the loss in plain PyTorch, checked against the gradient
# that the package works out by hand. The package keeps each bias as an extra coordinate, opposite a
# constant 1.

# %%
import torch

from sentlab.embeddings.global_vectors import Shard

torch.manual_seed(0)
v, u, b, b_prime = (torch.randn(len(X), size, requires_grad=True) for size in (3, 3, 1, 1))
x, ones = torch.tensor(X), torch.ones(len(X), 1)
errors = (v @ u.T + b + b_prime.T)[x > 0] - x[x > 0].log()
((x[x > 0] / 10).clamp(max=1) ** 0.75 * errors**2 / 2).sum().backward()

rows = torch.hstack([v, b, ones]).detach(), torch.hstack([u, ones, b_prime]).detach()
to_words, _ = Shard(tiny.matrix, x_max=10, power=0.75, device="cpu").gradients(*rows)
torch.testing.assert_close(to_words[:, :4], torch.hstack([v.grad, b.grad]))

# %% [markdown]
# ## Seven methods, one corpus
#
# We now have three kinds of sparse row (counts, their logarithms and PPMI), two ways to make counts
# dense (the SVD and GloVe), and word2vec's skip-gram and CBOW. Every method gets the same Wikipedia
# text, the same vocabulary and a window of five. A pair counts for less the further apart it is,
# just as it does on average under word2vec's shrinking window. To run the race on text8, change the
# corpus's name.

# %%
import time

with book.working("Reading the corpus"):
    corpus = sl.data.corpus(book.choose(full="wikipedia", offline="sample"))
shared = {"max_words": book.choose(full=30_000, offline=2_000)}

started = time.perf_counter()
counts = sl.embeddings.cooccurrences(corpus, window=5, **shared)
counting_seconds = time.perf_counter() - started
print(corpus, counts, sep="\n")
print(f"{counts.matrix.nnz / len(counts.words) ** 2:.1%} of the cells are filled")

# %% [markdown]
# We use the three scores of the [previous chapter](03_analogies.ipynb). The package's scorer
# expects dense vectors, but all three need only cosines, so a few lines will score the sparse rows
# as they stand.

# %%
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize

index = {word: row for row, word in enumerate(counts.words)}


def as_rows(table):
    """The row numbers of a table's words, leaving out any line with an unknown word."""
    return table.map(lambda word: index.get(word.lower(), np.nan)).dropna().astype(int)


questions = as_rows(sl.vectors.analogy_questions()[["a", "b", "c", "expected"]]).to_numpy()
asked = np.unique(questions[:, :3])


# %%
def analogy_accuracy(unit):
    cosines = (unit @ unit[asked].toarray().T).T.copy()  # (words asked about, all words)
    cosines[range(len(asked)), asked] = np.nan  # a question's own words may not be its answer
    triples = np.searchsorted(asked, questions[:, :3])
    answers = [np.nanargmax(cosines[b] - cosines[a] + cosines[c]) for a, b, c in triples]
    return np.mean(answers == questions[:, 3])


def correlation(unit, name):
    ratings = sl.vectors.word_pairs(name)
    rows = as_rows(ratings.iloc[:, :2])
    cosines = (unit[rows.iloc[:, 0]] * unit[rows.iloc[:, 1]]).sum(axis=1)
    return spearmanr(cosines, ratings.iloc[rows.index, 2]).statistic


# %% [markdown]
# Before you run the race, put the seven methods in the order that you expect. Which single step
# will help the most: the logarithm, PMI, the SVD, or changing from counting to predicting?

# %%
results = {}
weightings = {"counts": "raw", "log counts": "log", "PPMI": "ppmi"}
for name, weighting in book.progress(weightings.items(), "Weightings"):
    started = time.perf_counter()
    unit = normalize(sl.embeddings.weigh(counts.matrix, weighting))
    seconds = counting_seconds + time.perf_counter() - started
    similarities = [correlation(unit, ratings) for ratings in ("wordsim353", "simlex999")]
    results[name] = [unit.shape[1], seconds, analogy_accuracy(unit), *similarities]

# %%
skipgram = sl.embeddings.Word2Vec(corpus, "skipgram", max_words=shared["max_words"])
trainers = {
    "PPMI + SVD": lambda: sl.embeddings.svd(corpus, **shared),
    "GloVe": lambda: sl.embeddings.glove(corpus, **shared),
    "skip-gram": skipgram.train,
    "CBOW": lambda: sl.embeddings.cbow(corpus, **shared),
}
learned = {}
for name, train in book.progress(trainers.items(), "Methods"):
    started = time.perf_counter()
    vectors = train()
    learned[name] = [vectors.dim, time.perf_counter() - started, *sl.vectors.evaluate(vectors)[:3]]

# %%
SCORES = ["analogies", "wordsim353", "simlex999"]
table = pd.DataFrame.from_dict(
    results | learned, "index", columns=["dimensions", "seconds", *SCORES]
)
book.expect(
    (table["wordsim353"].iloc[2:] > table.loc["counts", "wordsim353"]).all(),
    "PPMI and the dense vectors all beat raw counts on WordSim-353",
)
print(f"{len(questions):,} analogies have all four words in the vocabulary.")
table.round({"seconds": 1, "analogies": 3, "wordsim353": 2, "simlex999": 2})

# %% [markdown]
# Raw counts are poor on every score, and the largest gains come from reweighting them. The
# logarithm alone does wonders for analogies, and PMI does the same for WordSim. The SVD then
# squeezes thirty thousand coordinates into a hundred and loses nothing by these measures. Skip-gram
# and CBOW lead on analogies, but on the two similarity sets their lead over the SVD is a few
# hundredths at most, which is about what a change of seed can do. The SVD takes a fraction of their
# time. (Each time includes the counting.)
#
# GloVe trails the other dense methods here. Its published vectors were trained on billions of
# tokens, with a wider window and many more passes, so this is a result about a small corpus and a
# short run. More generally, each row is one seed at the package's defaults, and the methods have
# not had equal tuning. The analogy scores are also higher than in the skip-gram chapter partly
# because the vocabulary is smaller, which leaves fewer hard questions and fewer wrong answers to
# choose from.
#
# ## How many dimensions, and how wide a window?
#
# The SVD makes this experiment cheap. Its columns come in order of importance, so one factorisation
# for each window gives us every smaller dimension by slicing. Do you expect the same window to be
# best for all three scores?

# %%
sweep = []
for window in book.progress(book.choose(full=(1, 3, 10), offline=(1, 3)), "Windows"):
    dimensions = book.choose(full=(10, 30, 100, 300), offline=(10, 30))
    vectors = sl.embeddings.svd(corpus, dim=max(dimensions), window=window, **shared)
    for dim in dimensions:
        sliced = sl.vectors.Vectors(vectors.words, vectors.matrix[:, :dim])
        sweep.append({"window": window, "dim": dim, **sl.vectors.evaluate(sliced)})
sweep = pd.DataFrame(sweep)

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 3, figsize=(8.5, 3.5))
names = "analogy accuracy", "WordSim-353 (Spearman)", "SimLex-999 (Spearman)"
for axes, score, name in zip(panels, SCORES, names, strict=True):
    for (window, part), marker in zip(sweep.groupby("window"), "os^", strict=False):
        axes.semilogx(part["dim"], part[score], marker=marker, label=f"window {window}")
    axes.set(xlabel="dimensions", ylabel=name, xticks=dimensions, xticklabels=dimensions)
    axes.minorticks_off()
panels[0].legend()
figure.suptitle("More dimensions help every score; the best window depends on the score")
sl.plots.show(figure, alt="Three scores rise with the dimension, with a line for each window.")

# %% [markdown]
# Every line is still rising at 300 dimensions, though WordSim has most of what it will get by 100.
# Notice that the SVD with 300 dimensions and a wide window passes the analogy score of skip-gram
# with 100. A change of settings has outweighed the change of method.
#
# The window changes what "similar" means. The words right beside a word say what grammatical slots
# it fills, and those further off say what the passage is about. WordSim rewards pairs that are
# merely related, and likes the widest window. SimLex rewards only pairs that are alike, and does
# best with the middle one, though its gaps are small: look at the scale of that axis. The sweep
# describes these test sets. Had we used it to choose settings, we would need fresh questions to
# report on. [Chapter 10](10_reproduction.ipynb) has more on what it takes to trust a comparison.
#
# ## What skip-gram was counting
#
# It is no accident that the two families finish so close. Levy and Goldberg (2014) asked what
# skip-gram would do if it had dimensions enough to set each dot product
# $s = \mathbf{u}_c \cdot \mathbf{v}_w$ as it pleased. Over the whole corpus, the pair $(w, c)$ is
# shown as real $X_{wc}$ times. The word $w$ also draws $k X_w$ noise words, of which a share $q_c$
# are $c$. So the part of the loss that depends on $s$ is
#
# $$
# -X_{wc} \log \sigma(s) - k X_w q_c \log \sigma(-s).
# $$
#
# Its derivative vanishes when $X_{wc}\, \sigma(-s) = k X_w q_c\, \sigma(s)$, and since
# $\sigma(s) / \sigma(-s) = e^s$, that means
#
# $$
# s = \log \frac{X_{wc}}{X_w\, q_c} - \log k.
# $$
#
# The first term is the PMI, with the noise distribution in the place of $P(c)$. Skip-gram is
# factorising the PMI matrix, *shifted* down by $\log k$, without ever writing it out.
#
# That is a theorem about unlimited dimensions, and our model has a hundred. Let us see how much of
# it survives. We count again, this time with skip-gram's subsampling, and compare the prediction
# with the dot products that it actually learned.

# %%
seen = sl.embeddings.cooccurrences(corpus, window=5, subsample=1e-4, **shared).matrix.tocoo()
q = corpus.counts[: seen.shape[1]] ** 0.75
shifted_pmi = np.log(seen.data / seen.sum(axis=1)[seen.row] / (q / q.sum())[seen.col]) - np.log(5)
v, u = skipgram.vectors().matrix, skipgram.context_vectors().matrix

random, groups = np.random.default_rng(0), {}
for name, chosen in (
    ("count of 20 or more", seen.data >= 20),
    ("count of 1 or less", seen.data <= 1),
):
    cells = random.permutation(np.flatnonzero(chosen))[:50_000]
    groups[name] = shifted_pmi[cells], (v[seen.row[cells]] * u[seen.col[cells]]).sum(axis=1)
agreement = {name: np.corrcoef(*pair)[0, 1] for name, pair in groups.items()}
book.expect(
    agreement["count of 20 or more"] > 0.6,
    "for frequent pairs, skip-gram's dot products follow shifted PMI",
)

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 2, figsize=(8, 4.2), sharex=True, sharey=True)
for axes, (name, pair) in zip(panels, groups.items(), strict=True):
    axes.scatter(*pair, s=2, alpha=0.08, lw=0, color=sl.plots.colour("skipgram"))
    axes.axline((0, 0), slope=1, color="black", lw=1, ls="--", label="the theory")
    axes.set(title=f"{name}: r = {agreement[name]:.2f}", xlabel="PMI − log 5 (nats)")
panels[0].set(ylabel="learned dot product")
panels[0].legend()
figure.suptitle("Skip-gram learns shifted PMI where the evidence is strong")
sl.plots.show(figure, alt="Dot products against shifted PMI: near the diagonal for frequent pairs.")

# %% [markdown]
# Each dot is a pair of words, the dashed line is the theory, with nothing fitted, and $r$ is the
# correlation. (A *nat* is the unit of a natural logarithm.) On the left, where the counts are
# large, the cloud lies along the line. It frays at the top, where the sigmoid is nearly flat and a
# wrong dot product costs little.
#
# On the right are pairs that met about once: a distant meeting counts as a fraction. A single
# chance meeting of two rare words gives them a high PMI, and skip-gram mostly declines to believe
# it: the cloud is far flatter than the line. Such a pair has almost no weight in the loss, so its
# dot product is settled by what the two words do elsewhere. Skip-gram is thus a *weighted*
# factorisation, as GloVe is, and having too few dimensions to memorise the table is what makes it
# generalise.
#
# We now have vectors for words, by one route or the other. The [next
# chapter](05_bags_of_words.ipynb) starts to build sentences from them.
#
# ## Summary
#
# - A row of co-occurrence counts is a word vector, but a poor one, because common contexts drown
#   out the rest. PMI compares each count with chance.
# - The truncated SVD makes the rows short and dense. GloVe fits log counts instead, weighting each
#   by how far it can be trusted.
# - Skip-gram approximates the PMI matrix shifted by $\log k$, most closely for frequent pairs.
# - The weighting, the window and the dimension can matter more than the choice between counting and
#   predicting. Compare methods only when those are held level.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### 1. Implement: left and right contexts
#
# Our matrix cannot tell "dog bites" from "bites dog". Give each context word two columns, one for
# when it stands to the left of the word and one for the right. Plain loops will do. Once the check
# passes, try it on the four small `texts`, with each word's place in `tiny.words` as its id and a
# window of 1. How can you get `X` back from it, and how are its two halves related?


# %% tags=["exercise"]
def sided_counts(documents, size, window):
    """A matrix of shape (size, 2 * size), from lists of word ids between 0 and size - 1.

    Entry [w, c] counts how often c stands up to `window` places to the left of w, within a
    document. Entry [w, size + c] does the same for the right. Every such pair counts 1.
    """
    # BEGIN SOLUTION
    matrix = np.zeros((size, 2 * size))
    for document in documents:
        for gap in range(1, window + 1):
            for left, right in zip(document, document[gap:], strict=False):
                matrix[right, left] += 1
                matrix[left, size + right] += 1
    return matrix
    # END SOLUTION


sl.checks.sided_counts(sided_counts)

# %% tags=["solution"]
documents = [[tiny.words.index(word) for word in text.split()] for text in texts]
left, right = np.hsplit(sided_counts(documents, len(tiny.words), window=1), 2)
assert np.array_equal(left + right, X), "the two sides should add up to the plain counts"
assert np.array_equal(left, right.T), "c is left of w just when w is right of c"
pd.DataFrame(left.astype(int), tiny.words, tiny.words).rename_axis(columns="on the left")

# %% [markdown] tags=["solution"]
# **Answer.** The halves add up to `X`, and each is the other's transpose, because $c$ is to the
# left of $w$ exactly when $w$ is to the right of $c$. A row now says that "cat" follows "the" and
# comes before verbs, which is most of what makes it a noun. The price is twice as many columns,
# each with half the evidence.

# %% [markdown]
# ### 2. Predict and run: the matrix that skip-gram aims at
#
# `sl.embeddings.svd(counts, shift=5)` subtracts $\log 5$ from the PMI, as skip-gram does, before it
# keeps the positive part. Will it come closer to skip-gram's scores than the default, `shift=1`?
# Think about what happens to the number of cells that are not zero. Predict each of the three
# scores, then run it.

# %% tags=["solution"]
shifts = {}
for shift in 1, 5:
    shifted = sl.embeddings.svd(counts, dim=100, shift=shift)
    cells = sl.embeddings.weigh(counts.matrix, shift=shift).nnz
    shifts[shift] = {"cells (millions)": cells / 1e6, **sl.vectors.evaluate(shifted)[:3]}
pd.DataFrame(shifts).T.rename_axis("shift").round(3)

# %% [markdown] tags=["solution"]
# **Answer.** It moves further away. With one seed we measured a fall in analogies from 0.33 to
# 0.20, in WordSim from 0.66 to 0.62, and little change in SimLex. The shift turns more than half of
# the positive cells into zeros (7.6 million remain of 16.1), so every mild association is thrown
# away, and the SVD takes those zeros as seriously as any other cell. Skip-gram keeps the negative
# values and weights each pair by its evidence. Aiming at the same matrix is not the same as having
# the same loss.

# %% [markdown]
# ### 3. Open question: does the ranking hold?
#
# Our ranking comes from one corpus of one size. Does it hold with a tenth of the text, which
# `corpus.head` will give you? Decide first how you will give each method an equal amount of tuning,
# and which questions you will keep aside for the final comparison.

# %% [markdown] tags=["solution"]
# **Answer.** Look for a design more than a winner. Every method gets the same vocabulary, so that
# all face the same questions, and the same number of trials or of seconds. Settings are chosen on
# one part of the test sets and reported on another. Analogies should be divided by word pair or by
# category, since questions that share a pair are not independent. There are several seeds, and an
# interval for each correlation. A careful answer also sees that a tenth of the text gives skip-gram
# a tenth of the steps, so the number of epochs has to be among the settings tuned.

# %% [markdown]
# ## Further reading
#
# - Church and Hanks (1990), [Word association norms, mutual information, and
#   lexicography](https://aclanthology.org/J90-1003/), brought PMI to the study of words.
# - Deerwester, Dumais, Furnas, Landauer and Harshman (1990), "Indexing by latent semantic
#   analysis", *Journal of the American Society for Information Science* 41(6).
# - Pennington, Socher and Manning (2014), [GloVe: global vectors for word
#   representation](https://aclanthology.org/D14-1162/).
# - Levy and Goldberg (2014), "Neural word embedding as implicit matrix factorization", *Advances in
#   Neural Information Processing Systems* 27, has the derivation above.
# - Levy, Goldberg and Dagan (2015), [Improving distributional similarity with lessons learned from
#   word embeddings](https://aclanthology.org/Q15-1016/), runs our race with far more care.
