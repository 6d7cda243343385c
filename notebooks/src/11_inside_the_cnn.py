# %% [markdown]
# # Inside the CNN
#
# **What did the filters learn, and does it transfer?**
#
# Networks that recognise photographs turned out to hold two pleasant surprises. Their filters can
# be read, as detectors of edges, eyes and faces. And their last hidden layer is a fine description
# of a picture for tasks that they never trained on. Mandelbaum and Shalev (2016) end their paper by
# asking whether the same is true of [Kim's CNN](06_cnn.ipynb) for sentences. They leave both
# questions open, and we shall try them.
#
# By the end you will be able to trace a verdict back to the phrases that caused it, test such an
# explanation by removing parts of the network, reuse a network's sentence vectors on a new task,
# and learn about sentences from labels that were given only to groups of them.
#
# The chapter runs in about a minute. It downloads 3 MB of labelled text and about 400 MB of
# pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## Three networks to open
#
# We train the non-static CNN, which fine-tunes its word vectors, on the positive and negative film
# reviews of SST-2. It is easy to find a story in one network, so we train three, and believe only
# what they have in common.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

sst, vectors = book.dataset("sst2"), book.vectors()
train, dev, test = sst.train, sst.dev, sst.test
if book.offline:  # the stand-in needs two classes, and test sentences no harder than its dev ones
    sides = [one.take(np.flatnonzero(np.array(one.labels) != 2)) for one in (train, dev, dev)]
    train, dev, test = (sl.data.Split(one.texts, np.array(one.labels) // 3) for one in sides)

# %%
seeds = book.choose(full=[0, 1, 2], offline=[0])


def make_cnn(seed, **settings):
    return sl.Classifier("cnn", vectors=vectors, seed=seed, progress=False, **settings)


cnns = [
    make_cnn(seed, freeze=False, epochs=3).fit(train, dev=dev)
    for seed in book.progress(seeds, "Training the networks")
]
on_dev = [cnn.score(dev) for cnn in cnns]
print("accuracy on dev:", *(f"{accuracy:.1%}" for accuracy in on_dev))
book.expect(min(on_dev) > 0.7, "every network gets over 70% of the dev sentences right")

# %% [markdown]
# ## A verdict is a sum of votes
#
# Recall that filter $j$ scores every window of three, four or five words, and reports only its best
# score, $z_j$. The last layer multiplies that by one weight for each class. With two classes only
# the difference matters, so call $v_j = W_{\text{positive},j} - W_{\text{negative},j}$ the filter's
# *vote*. The network's verdict is its *log-odds*, the logarithm of
# $P(\text{positive}) / P(\text{negative})$, and this is just $\sum_j v_j z_j$ plus a constant.
#
# Most filters find something in most sentences, so the news lies in how far $z_j$ is from
# $\bar{z}_j$, its mean over the training sentences. Moving the means into the constant gives
#
# $$
# \text{log-odds} = \text{base} + \sum_j v_j \, (z_j - \bar{z}_j).
# $$
#
# We call each term a *push*. Suppose that the base is 0 and there are two filters, each with a mean
# of 1. One has the vote $+0.5$ and scores 3 on "funny and warm". The other has the vote $-1$ and
# scores 4 on "far too long". Their pushes are $+1$ and $-3$, the log-odds are $-2$, and the review
# is positive with probability $1 / (1 + e^2) = 0.12$. Nothing here is an approximation. A filter's
# *strength* is the standard deviation of its pushes, with the sign of its vote.


# %%
class Inside:
    def __init__(self, cnn):
        self.cnn, self.z = cnn, cnn.encode(train)  # (sentences, filters)
        self.W, b = (part.detach().cpu().numpy() for part in cnn.model_.output.parameters())
        self.votes, self.means = self.W[1] - self.W[0], self.z.mean(axis=0)
        self.base = b[1] - b[0] + self.votes @ self.means
        self.strengths = self.votes * self.z.std(axis=0)

    def pushes(self, texts):
        return self.votes * (self.cnn.encode(texts) - self.means)  # (sentences, filters)


insides = [Inside(cnn) for cnn in cnns]

# %% [markdown]
# Each push comes from one window, the one that won the maximum. The package does not report which,
# so we slide the filter along the sentence ourselves. A window may hang over either end, where we
# write `_` for the padding. Then we check both pieces against the network, on a dev review that we
# picked for illustration.


# %%
def embed(cnn, words):
    """The network's own vectors, or pretrained ones for words that it did not train on."""
    table = cnn.model_.embedding.weight.detach().cpu().numpy()
    own = zip(words, table[cnn.vocabulary_.encode(words)], strict=True)
    return np.array([x if w in cnn.vocabulary_ or w not in vectors else vectors[w] for w, x in own])


def winning_window(cnn, words, j):
    """The first position, the width and the score of filter j's best window."""
    w = cnn.model_.filters[j // 100][:, j % 100].detach().cpu().numpy()  # (width, dim)
    h = len(w)
    x = np.pad(embed(cnn, words), [(h - 1, h - 1), (0, 0)])
    c = [np.sum(w * x[i : i + h]) + cnn.model_.bias[j].item() for i in range(len(x) - h + 1)]
    return np.argmax(c) - (h - 1), h, max(*c, 0)


# %%
first, review = insides[0], dev.texts[book.choose(full=688, offline=0)]
words, pushes = sl.text.tokenise(review), first.pushes([review])[0]
windows = [winning_window(first.cnn, words, j) for j in range(len(pushes))]
windows = pd.DataFrame(windows, columns=["start", "width", "z"]).assign(push=pushes)
negative, positive = first.cnn.predict_proba([review])[0]
same_scores = np.allclose(windows.z, first.cnn.encode([review])[0], atol=1e-4)
assert same_scores, "our best windows should score what the network's filters report"
same_verdict = np.isclose(first.base + pushes.sum(), np.log(positive / negative), atol=1e-3)
assert same_verdict, "the base and the pushes should add up to the network's log-odds"
print(f"{review}\nbase {first.base:+.2f}, pushes {pushes.sum():+.2f}, P(positive) = {positive:.2f}")

# %% [markdown]
# Many filters choose the same window, so we add up the pushes of each. We draw the three windows
# that push hardest towards positive, and the seven that push hardest against.

# %% tags=["hide-input"]
totals = windows.groupby(["start", "width"]).push.sum()
largest = pd.concat([totals.nlargest(3), totals.nsmallest(7)]).sort_index(kind="stable")
edges = np.cumsum([0, *(len(word) + 1 for word in words)])  # in characters
red, pale_red, _, pale_blue, blue = sl.plots.colours.DIVERGING
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4), sharey=True, width_ratios=[3, 1])
for row, ((start, width), push) in enumerate(largest.items()):
    begin, end = edges[np.clip([start, start + width], 0, len(words))]
    left.barh(row, end - begin, left=begin, color=pale_blue if push > 0 else pale_red)
    right.barh(row, push, color=blue if push > 0 else red)
    for word, middle in zip(words, (edges[:-1] + edges[1:]) / 2, strict=True):
        left.text(middle, row, word, ha="center", va="center", family="monospace", size=10)
left.set(xlim=(0, edges[-1]), ylim=(len(largest) - 0.5, -0.5))
left.axis("off")
right.set(xlabel="push (log-odds of positive)", yticks=[])
figure.suptitle('The windows that hold "limp" decide the verdict')
alt = 'Ten windows shaded in one review. Those with "limp" in them have the longest bars.'
sl.plots.show(figure, alt=alt)

# %% [markdown]
# Six of the seven red windows contain "limp", each in a different position or with different
# neighbours, so one word is counted many times. The strongest blue window has found "funny", but
# its push is small. Remember, too, that a push can come from an absence: a filter for praise that
# finds less than usual pushes towards negative, from whichever window happened to be its best.
#
# ## What each filter detects
#
# To see what a filter is for, find what excites it most, as Zeiler and Fergus (2014) did with
# patches of photographs. A run of $n$ words is called an *n-gram*. For each network we list the top
# n-grams on the dev set of its strongest filter on either side and, for comparison, its weakest.
# Beside them are the filter's weights in $W$ for the two classes.


# %%
def describe(inside, j, z, count=4):
    ngrams = []
    for row in np.argsort(-z[:, j])[:count]:
        words = sl.text.tokenise(dev.texts[row])
        start, width, _ = winning_window(inside.cnn, words, j)
        places = range(start, start + width)
        ngrams.append(" ".join(words[i] if 0 <= i < len(words) else "_" for i in places))
    weights = {"negative": f"{inside.W[0, j]:+.2f}", "positive": f"{inside.W[1, j]:+.2f}"}
    return {"filter": j, **weights, "top n-grams": " | ".join(ngrams)}


def catalogue(choose):
    rows = {}
    for seed, inside in zip(seeds, insides, strict=True):
        z = inside.cnn.encode(dev)
        rows |= {(seed, kind): describe(inside, j, z) for kind, j in choose(inside).items()}
    return pd.DataFrame(rows).T.rename_axis(["seed", ""])


# %%
def extremes(inside):
    s = inside.strengths
    return {"most negative": s.argmin(), "most positive": s.argmax(), "weakest": abs(s).argmin()}


pd.set_option("display.max_colwidth", None)
catalogue(extremes)

# %% [markdown]
# The strong filters can indeed be read. One collects "awful acting and lame" and "too dull and
# pretentious", and another "tender, witty, captivating" and "moving, uplifting and funny". These
# are families of phrases, and not single ones, because words with similar vectors get similar
# scores. A little grammar has crept in, such as two adjectives with a comma between them. The
# filters' numbers mean nothing from one seed to the next, but every network has detectors of praise
# and of blame.
#
# The weakest filters are a warning. They too look meaningful, since many of their n-grams hold the
# name of a director or an actor. But their two weights are nearly equal, so whatever they find,
# they do not vote.
#
# ### Filters that catch negation
#
# A window's great advantage over a bag of words was that it could see "not good". So let us look
# for the filters that respond to negation: those whose score is highest, relative to its usual
# spread, on the training sentences that contain "not", "n't", "no" or "never".


# %%
def negated(split):
    negators = {"not", "n't", "no", "never"}
    return np.array([not negators.isdisjoint(sl.text.tokenise(text)) for text in split.texts])


with_negator = negated(train)
for inside in insides:
    excess = (inside.z[with_negator].mean(axis=0) - inside.means) / (inside.z.std(axis=0) + 1e-6)
    inside.negation = np.argsort(-excess)[:30]
print("voting negative, of the top 30:", *(sum(i.votes[i.negation] < 0) for i in insides))
catalogue(lambda inside: {"first": inside.negation[0], "second": inside.negation[1]})

# %% [markdown]
# Some look for little else: "does n't offer", "does n't serve". Others respond as much to ordinary
# complaints, such as "too obvious" and "too predictable". The telling number is above the table.
# Almost all of them vote *negative*, which is no way to deal with "not bad".
#
# ## Checking the story by removing filters
#
# A list of n-grams shows what a filter responds to, and not whether the network needs it. For that
# we do an *ablation*: take the filter out and see what breaks. We hold it at its mean, which drops
# its push from the sum. (Setting it to zero would also shift every verdict by the same amount, and
# we would mistake that for lost knowledge.)
#
# First, are the strong filters the ones that matter? We remove filters in order of strength, from
# either end, and at random. How many of the 300 do you think can go before accuracy suffers?

# %%
truth, counts = np.array(test.labels), [0, 25, 50, 100, 150, 200, 225, 250, 275, 290]
test_pushes = [inside.pushes(test) for inside in insides]


def log_odds(inside, pushes, removed):
    return inside.base + pushes.sum(axis=1) - pushes[:, removed].sum(axis=1)


curves = {"weakest first": [], "at random": [], "strongest first": []}
for seed, inside, pushes in zip(seeds, insides, test_pushes, strict=True):
    rising = np.argsort(abs(inside.strengths))
    shuffled = np.random.default_rng(seed).permutation(rising)
    for name, order in zip(curves, [rising, shuffled, rising[::-1]], strict=True):
        verdicts = np.array([log_odds(inside, pushes, order[:count]) > 0 for count in counts])
        curves[name].append(100 * np.mean(verdicts == truth, axis=1))


# %% tags=["hide-input"]
def draw_curve(axes, x, runs, **style):
    """The mean of the seeds as a line, and their range as a band."""
    (line,) = axes.plot(x, np.mean(runs, axis=0), marker="o", markersize=4, **style)
    lowest, highest = np.min(runs, axis=0), np.max(runs, axis=0)
    axes.fill_between(x, lowest, highest, color=line.get_color(), alpha=0.15, linewidth=0)


figure, axes = plt.subplots()
for (name, runs), colour in zip(curves.items(), [blue, "grey", red], strict=True):
    draw_curve(axes, counts, runs, label=name, color=colour)
axes.set(xlabel="filters removed, of 300", ylabel="test accuracy (%)")
axes.set_title("Strong filters matter most, but their work is widely shared")
axes.legend(title="mean and range of the seeds")
alt = "Accuracy stays level as a hundred filters go, then falls soonest if the strongest go first."
sl.plots.show(figure, alt=alt)

# %% [markdown]
# The order is as it should be: the strongest fifty alone come within two points of the whole
# network, while the weakest fifty average under 60%. Yet we can remove the strongest *hundred* and
# lose less than a point. No filter in our table is indispensable, because others do much the same
# job. That is what dropout asked for, by silencing a random half at every step.
#
# Now for the negation filters. If they do what their name says, removing them should hurt on
# sentences with a negator and nowhere else, and should hurt more than removing thirty filters at
# random (we average twenty such draws). We also put "not" before some words of praise and of blame,
# and see how far it moves the log-odds. It ought to lower the first and raise the second.

# %%
praise = ["good", "great", "funny", "nice", "wonderful", "brilliant"]
blame = ["bad", "terrible", "dull", "weak", "awful", "poor"]
pairs = [f"the film is {start}{word} ." for start in ["", "not "] for word in praise + blame]
has_negator = negated(test)


def measure(inside, pushes, pair_pushes, removed):
    right = (log_odds(inside, pushes, removed) > 0) == truth
    plain, with_not = log_odds(inside, pair_pushes, removed).reshape(2, 2, -1).mean(axis=2)
    return [100 * right[has_negator].mean(), 100 * right[~has_negator].mean(), *(with_not - plain)]


# %%
rows = {}
for seed, inside, pushes in zip(seeds, insides, test_pushes, strict=True):
    given, generator = (inside, pushes, inside.pushes(pairs)), np.random.default_rng(seed)
    draws = [measure(*given, generator.permutation(300)[:30]) for _ in range(20)]
    rows["none", seed] = measure(*given, [])
    rows["30 at random", seed] = np.mean(draws, axis=0)
    rows["30 for negation", seed] = measure(*given, inside.negation)
print(f"{has_negator.sum():,} of the {len(test):,} test sentences have a negator")
columns = ["with a negator (%)", "without (%)", '"not" before praise', '"not" before blame']
ablated = pd.DataFrame(rows, index=columns).T.rename_axis(["removed", "seed"])
ablated.sort_index(ascending=[False, True]).round(2).round(dict.fromkeys(columns[:2], 1))

# %% [markdown]
# The story fails its test. Sentences with a negator are much the harder ones, but removing the
# negation filters does not make them any harder. (In two seeds accuracy even rises a little.) Those
# filters do carry some of the effect of "not" on praise, more than a random thirty do, but most of
# it survives them.
#
# The last column shows what is wrong. "Not" before a word of blame should raise the log-odds a long
# way. It raises them slightly in one seed and lowers them in the other two, with or without those
# filters. These networks have learned that "not" is a discouraging word, which in film reviews it
# usually is. They have not learned that it reverses meaning. The architecture can do that, as it
# showed on chapter 6's toy treebank, but these few thousand sentences have not taught it to.
#
# ## Fine-tuning moves "good" from "bad"
#
# The filters are not all that learned. [Chapter 3](03_analogies.ipynb) found that opposites have
# similar vectors, since they keep the same company. A sentiment classifier has every reason to part
# them. We compare cosines before and after training, with two controls: pairs on the same side,
# and opposites that have nothing to do with sentiment.

# %%
kinds = {
    "opposite sentiment": ["good bad", "best worst", "great terrible", "funny dull", "love hate"],
    "same sentiment": ["good great", "bad awful", "dull boring", "funny witty"],
    "other opposites": ["man woman", "old new", "big small", "black white"],
}
listed = [(kind, pair.split()) for kind in kinds for pair in kinds[kind]]
listed = [(kind, pair) for kind, pair in listed if all(word in vectors for word in pair)]
before = np.array([vectors.similarity(*pair) for _, pair in listed])
tuned = [[sl.vectors.Vectors(pair, embed(cnn, pair)) for _, pair in listed] for cnn in cnns]
after = np.array([[two.similarity(*two.words) for two in each] for each in tuned])  # (seeds, pairs)
book.expect((after[:, 0] < before[0]).all(), '"good" and "bad" move apart in every seed')

# %% tags=["hide-input"]
figure, axes = plt.subplots(figsize=(7.5, 4.2))
for kind, colour in zip(kinds, [red, blue, "grey"], strict=True):
    places = np.flatnonzero([its_kind == kind for its_kind, _ in listed])
    changes = (after - before)[:, places]
    axes.scatter(changes, np.tile(places, (len(seeds), 1)), color=colour, alpha=0.7, label=kind)
names = [f"{a}, {b} ({cosine:.2f})" for (_, (a, b)), cosine in zip(listed, before, strict=True)]
axes.set_yticks(range(len(listed)), names)
axes.axvline(0, color="grey", linewidth=1)
axes.set(xlabel="change in cosine (a dot for each seed)", ylabel="pair (cosine before)")
axes.set_title("Fine-tuning parts praise from blame, but only a little")
axes.invert_yaxis()
axes.legend(loc="lower left", frameon=True)
alt = 'The cosines of "good, bad" and "best, worst" fall most. Other opposites barely move.'
sl.plots.show(figure, alt=alt)

# %% [markdown]
# "Good" and "bad" move apart in every seed, and so do "best" and "worst". Words on the same side
# draw slightly together, and "big" and "small" stay put, so the change is about sentiment and not
# about being opposite. But look at the scale. "Good" and "bad" are still very similar afterwards,
# and "great" and "terrible" have even moved slightly closer. A word's vector changes only in the
# batches that contain it, and we trained for at most three epochs. This fits chapter 6, where
# fine-tuning made no clear difference to accuracy.
#
# ## Do the sentence vectors transfer?
#
# The 300 numbers $\mathbf{z}$ that the last layer sees (the *penultimate layer*) are a *sentence
# embedding*, and `Classifier.encode` returns them. Mandelbaum and Shalev propose to learn them on
# one task and use them on another, as we have been using pretrained word vectors. This is *transfer
# learning*.
#
# We try four tasks. Two have single sentences: the sentiment of product reviews (CR), and the kind
# of answer that a question wants (TREC). Two have short documents: whether a Reddit comment is
# ironic, and whether a request between Wikipedia's editors is polite. There we encode each sentence
# and average the results. The obvious fifth, the film reviews of MR, would be cheating. SST was
# made from MR's sentences, so our networks have already seen most of them, with their labels.

# %%
import re

names = book.choose(full=["CR", "TREC", "Irony"], offline=["CR", "Irony"])
tasks = {name: book.dataset(name.lower()).train for name in names}
if not book.offline:  # the most and least polite quarters, as the corpus's authors use it
    tasks["Polite"] = sl.data.load("polite", rating="quartiles").train


def sentence_vectors(cnn, task):
    if task in ("CR", "TREC"):
        return cnn.encode(tasks[task])
    documents = [re.split(r"(?<=[.?!])\s+", text.strip()) for text in tasks[task].texts]
    z = cnn.encode([sentence for document in documents for sentence in document])
    ends = np.cumsum([len(document) for document in documents])
    return np.array([own.mean(axis=0) for own in np.split(z, ends[:-1])])


# %% [markdown]
# The baseline to beat is the average of a text's word vectors, which also has 300 numbers and needs
# no network. We add a CNN whose filters are still random, to tell what training contributes, and
# the two kinds of vector joined end to end.
#
# On each we fit a *linear probe*: a linear classifier on features that stay fixed. Ours is ridge
# regression, least squares with an L2 penalty, because it can cheaply choose that penalty from its
# own training labels by leaving out one at a time. Each seed draws three sets of labelled texts of
# each size, and scores on 30% of the task that it holds out. Where do you expect the CNN to win?

# %%
from sklearn.linear_model import RidgeClassifierCV
from sklearn.model_selection import StratifiedShuffleSplit, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

sizes, draws = book.choose(full=([25, 75, 250, 750], 3), offline=([25, 250], 1))


def probe(x, labels, seed):
    model = make_pipeline(StandardScaler(), RidgeClassifierCV(np.logspace(1, 4, 7)))
    splits = StratifiedShuffleSplit(draws, test_size=0.3, random_state=seed)
    _, _, held_out = learning_curve(model, x, labels, train_sizes=sizes, cv=splits)
    return 100 * held_out.mean(axis=1)  # (sizes,)


def averaged(split):
    rows = [vectors.rows(sl.text.tokenise(text)) for text in split.texts]  # -1 if unknown
    return np.array([vectors.matrix[r[r >= 0]].sum(axis=0) / max(len(r), 1) for r in rows])


# %%
few = train.take(range(50))
untrained = [make_cnn(seed, freeze=True, steps=1, learning_rate=1e-12).fit(few) for seed in seeds]
transfer = {task: {} for task in tasks}
for task, split in book.progress(tasks.items(), "Tasks"):
    mean = averaged(split)
    for seed, cnn, blank in zip(seeds, cnns, untrained, strict=True):
        z = sentence_vectors(cnn, task)
        features = {"averaged words": mean, "untrained CNN": sentence_vectors(blank, task)}
        features |= {"trained CNN": z, "trained CNN + averaged words": np.hstack([z, mean])}
        for name, x in features.items():
            transfer[task].setdefault(name, []).append(probe(x, split.labels, seed))
book.expect(
    np.mean(transfer["CR"]["trained CNN"]) > np.mean(transfer["CR"]["untrained CNN"]) + 3,
    "on CR, the trained CNN's vectors beat an untrained one's by over three points",
)

# %% tags=["hide-input"]
colours = [sl.plots.colour("cbow"), "grey", sl.plots.colour("cnn"), sl.plots.colour("both")]
figure, panels = plt.subplots(len(tasks) // 2, 2, figsize=(8, 6.2), sharex=True)
for axes, (task, split) in zip(panels.flat, tasks.items(), strict=True):
    for (name, runs), colour in zip(transfer[task].items(), colours, strict=True):
        draw_curve(axes, sizes, runs, label=name, color=colour, ls="--" if "+" in name else "-")
    commonest = 100 * np.bincount(split.labels).max() / len(split)
    axes.axhline(commonest, color="black", ls=":", linewidth=1, label="commonest class")
    axes.set(title=task, xscale="log", ylabel="held-out accuracy (%)")
    axes.set_xticks(sizes, sizes)
    axes.minorticks_off()
for axes in panels.flat[-2:]:
    axes.set_xlabel("labelled texts (log scale)")
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
figure.suptitle("Sentiment vectors transfer to sentiment, and to little else")
alt = "Accuracy against labels on four tasks. Only on CR is the trained CNN always ahead."
sl.plots.show(figure, alt=alt)

# %%
gains = {}
for task, runs in transfer.items():
    for name in ["trained CNN", "trained CNN + averaged words"]:
        by_size = np.subtract(runs[name], runs["averaged words"]).T
        gains[task, name] = [
            f"{gain.mean():+.1f} ± {pd.Series(gain).std():.1f}" for gain in by_size
        ]
print("points gained over averaged words on the same splits: mean ± SD of the seeds")
pd.DataFrame(gains, index=[f"{size} labels" for size in sizes]).T

# %% [markdown]
# On product reviews the proposal works. The trained CNN leads at every size, and by most when
# labels are scarce: with 25 it does better than averaged words do with 75. With 750 its lead is
# smaller than the spread of the seeds. The grey line shows that the credit belongs to training, and
# not to the architecture.
#
# On questions the same vectors are far behind, and about level with random filters. Nothing in a
# film review's label rewards telling "who" from "where". On the documents, which were the paper's
# own suggestion, there is no gain to speak of. Politeness has something in common with praise, and
# the CNN has a head start there with 25 labels, but it is gone by 75. Irony defeats everything
# (note its axis). Joining the two kinds of vector is a good hedge, never far from the better one.
#
# So these are embeddings of sentiment, rather than of sentences. The networks for photographs had
# learned a thousand classes from a million pictures, and ours learned two from seven thousand
# sentences. A general sentence vector needs a far broader task, like the one behind the model in
# [chapter 15](15_transformers.ipynb).
#
# ## From groups to sentences
#
# Transfer can also run from a whole to its parts. Reviews come with stars for free, but nobody
# rates each sentence. Learning about items from labels on groups of them is called *multi-instance
# learning*. Kotzias et al. (2014) do it in two steps: train a CNN on whole reviews, then fit a
# classifier of sentences on that network's sentence vectors.
#
# To score such a method we need to know the truth, so we make up reviews by dealing SST's training
# sentences into groups of five. A group is labelled by its majority, and the sentences' own labels
# are hidden. Our three networks have seen those labels, so we must train new ones.


# %%
def deal(seed, size=5):
    order = np.random.default_rng(seed).permutation(len(train))
    rows = order[: len(train) // size * size].reshape(-1, size)  # (groups, size)
    texts = [" ".join(train.texts[row] for row in group) for group in rows]
    return rows.ravel(), sl.data.Split(texts, np.median(np.take(train.labels, rows), axis=1) > 0)


deals = [deal(seed) for seed in seeds]
rows, groups = deals[0]
agree = np.mean(np.take(train.labels, rows) == np.repeat(groups.labels, 5))
print(f"{len(groups):,} groups; {agree:.0%} of sentences have their group's label")

# %% [markdown]
# The simple approach is to let each sentence inherit its group's label, though many of those labels
# will be wrong. Kotzias and colleagues ask for less. Give sentence $i$ the probability
# $p_i = \sigma(\mathbf{w} \cdot \mathbf{z}_i + b)$ of being positive. Then only the *average* over
# a group $g$ should match its label $y_g$, and similar sentences should get similar answers:
#
# $$
# L = \operatorname*{mean}_{g} \Big( \operatorname*{mean}_{i \in g} p_i - y_g \Big)^2
#   + \lambda \operatorname*{mean}_{i \sim k} \, (p_i - p_k)^2.
# $$
#
# They weight every pair of sentences in a batch by its similarity, and put $\lambda$ on the other
# term. To save time, our pairs $i \sim k$ are each sentence and its five nearest neighbours by
# cosine. With groups of one and $\lambda = 0$ this is ordinary supervised learning, so the same
# code serves for the baselines.

# %%
import torch
from torch import nn


def group_loss(p, labels, neighbours, smoothing):
    loss = (p.view(len(labels), -1).mean(dim=1) - labels).square().mean()
    if smoothing:
        loss = loss + smoothing * (p[:, None] - p[neighbours]).square().mean()
    return loss


def prepare(encode, rows):
    """Standardised vectors for training, dev and test, and each training one's neighbours."""
    parts = [encode(split) for split in (train.take(rows), dev, test)]
    scaler = StandardScaler().fit(parts[0])
    z, z_dev, z_test = (torch.tensor(scaler.transform(part)).float() for part in parts)
    unit = nn.functional.normalize(z)
    neighbours = torch.cat([(some @ unit.T).topk(6).indices[:, 1:] for some in unit.split(1000)])
    return z, z_dev, z_test, neighbours


# %%
def learn(prepared, labels, smoothing=0.0):
    """Test accuracy at the step that does best on dev."""
    z, z_dev, z_test, neighbours = prepared
    w, b = torch.zeros(z.shape[1], requires_grad=True), torch.zeros(1, requires_grad=True)
    optimiser, history = torch.optim.SGD([w, b], lr=0.1, momentum=0.9), []
    labels = torch.tensor(labels).float()
    for _ in range(60):
        optimiser.zero_grad()
        group_loss((z @ w + b).sigmoid(), labels, neighbours, smoothing).backward()
        optimiser.step()
        history.append((w.detach().clone(), b.item()))
    on_dev = [np.mean((z_dev @ w + b > 0).numpy() == dev.labels) for w, b in history]
    w, b = history[np.argmax(on_dev)]
    return np.mean((z_test @ w + b > 0).numpy() == truth)


# %% [markdown]
# We try it on the sentence vectors of a new CNN, whose word vectors stay frozen, and on averaged
# word vectors. For each we also reveal the hidden labels, to show the most that we could hope for
# from those vectors. A further baseline is to hand the groups' CNN single sentences, and take its
# answers as they come.

# %%
results = {"vectors of the groups' CNN": [], "averaged word vectors": []}
directly = []
for seed, (rows, groups) in zip(book.progress(seeds, "Seeds"), deals, strict=True):
    cnn = make_cnn(seed, freeze=True, epochs=4, batch_size=25).fit(groups)
    directly.append(np.mean(cnn.predict(test) == truth))
    for name, encode in zip(results, [cnn.encode, averaged], strict=True):
        prepared = prepare(encode, rows)
        scores = {"inherited labels": learn(prepared, np.repeat(groups.labels, 5))}
        scores["group averages"] = learn(prepared, groups.labels)
        scores["with similarity, λ = 0.3"] = learn(prepared, groups.labels, smoothing=0.3)
        scores["every sentence's own label"] = learn(prepared, np.take(train.labels, rows))
        results[name].append(scores)
book.expect(
    all(run["group averages"] > 0.55 for run in results["vectors of the groups' CNN"]),
    "labels on groups are enough to classify sentences better than chance",
)

# %% tags=["hide-input"]
references = {"CNN trained on groups": directly}
references["CNN trained on sentences"] = [cnn.score(test) for cnn in cnns]
figure, panels = plt.subplots(3, figsize=(7.5, 5.6), sharex=True, height_ratios=[2, 4, 4])
sl.plots.scores(references, title="The network's own last layer", ax=panels[0])
for axes, (name, runs) in zip(panels[1:], results.items(), strict=True):
    by_method = pd.DataFrame(runs).to_dict("list")
    sl.plots.scores(by_method, label="Accuracy on test sentences", title=f"On {name}", ax=axes)
    plt.setp(axes.collections, facecolor=sl.plots.colour("cnn" if "CNN" in name else "cbow"))
for axes in panels[:-1]:
    axes.set_xlabel("")
figure.suptitle("Labels on groups teach a great deal, whichever way we use them")
alt = "Three ways to use group labels score alike, a few points short of sentences' own labels."
sl.plots.show(figure, alt=alt)

# %% [markdown]
# The good news is that it can be done. From one label for every five sentences, with chance at a
# half, each method gets about four test sentences in five right. On the same vectors, the hidden
# labels would add only one to three points. (The three networks that we began with, which also
# learned their filters and word vectors from those labels, are further ahead.)
#
# The refinements, however, bring no gain that we can establish. Inherited labels, group averages
# and the similarity term finish within a point of one another, about the standard error of one
# score. The CNN's vectors do about a point better than its own last layer, and about a point worse
# than averaged words.
#
# This does not refute the method. Our groups are few, and their sentences have nothing to do with
# each other, unlike those of a real review. And we stopped each run by looking at labelled dev
# sentences, a luxury which protects the simple method from memorising its wrong labels.
#
# ## Summary
#
# - The CNN's log-odds are an exact sum of pushes, one for each filter, and each comes from one
#   window.
# - Strong filters detect families of praise or blame. They overlap so much that the strongest third
#   can go at little cost.
# - Some filters respond to negation, but they treat it as a complaint, and removing them costs next
#   to nothing. Test an explanation by ablation, against a control.
# - Fine-tuning moves "good" from "bad", a little.
# - The sentence vectors beat averaged word vectors on another sentiment task, above all with few
#   labels. On questions and on documents they did not.
# - Labels on groups are enough to learn about sentences. Kotzias's loss did no better here than
#   letting sentences inherit them.
#
# ## Exercises

# %% [markdown]
# ### 1. Implement: from windows to words
#
# Our picture of a review needed a row for each window. To fit it on one line, share each window's
# push equally among the words that it covers, and add up what each word receives. A window may
# start before the sentence or end after it. Padding gets no share, so the words' totals add up to
# the sum of the pushes. Then try your function on the columns of `windows` (each with
# `.to_numpy()`) and `len(words)`, and pass a table with the columns `word` and `effect` to
# `sl.plots.highlight`, which takes a positive effect to support the verdict.


# %% tags=["exercise"]
def word_pushes(starts, widths, pushes, length):
    """Three arrays of shape (windows,) and the number of words in; an array (length,) out."""
    # BEGIN SOLUTION
    totals = np.zeros(length)
    for start, width, push in zip(starts, widths, pushes, strict=True):
        begin, end = max(start, 0), min(start + width, length)
        totals[begin:end] += push / (end - begin)
    return totals
    # END SOLUTION


sl.checks.word_pushes(word_pushes)

# %% tags=["solution"]
tokens = sl.text.tokenise(review)
effects = word_pushes(*(windows[key].to_numpy() for key in ["start", "width", "push"]), len(tokens))
assert np.isclose(effects.sum(), windows.push.sum(), atol=1e-4), "no push should be lost"
print(pd.Series(effects, tokens).round(2).to_string())
sl.plots.highlight(pd.DataFrame({"word": tokens, "effect": effects * np.sign(positive - 0.5)}))

# %% [markdown] tags=["solution"]
# **Answer.** "Limp" receives the most, but its neighbours get large shares only for standing in its
# windows, and "funny" ends up slightly negative. Equal shares blur the picture: compare
# `cnns[0].explain(review)`, which hides one word at a time. The verdict is negative, so the signs
# must be turned round for `highlight`.

# %% [markdown]
# ### 2. Predict and run: larger groups
#
# With groups of 45 there are only about 150 labels, and a sentence agrees with its group little
# more often than a coin would. Will anything be learned? Write down a test accuracy for groups of
# 5, 15 and 45, then run `deal`, `prepare` and `learn` on averaged word vectors. Compare each with
# spending the same number of labels on single sentences. Which is the better buy?

# %% tags=["solution"]
bought = {}
for size in book.progress(book.choose(full=[5, 15, 45], offline=[15]), "Group sizes"):
    for seed in seeds:
        rows, groups = deal(seed, size)
        singles = rows[: len(groups)]
        bought[size, seed] = {
            "groups": learn(prepare(averaged, rows), groups.labels),
            "single sentences": learn(prepare(averaged, singles), np.take(train.labels, singles)),
        }
(100 * pd.DataFrame(bought).T.rename_axis(["size", "seed"])).round(1)

# %% [markdown] tags=["solution"]
# **Answer.** A surprising amount is learned. In our run, groups of 5, 15 and 45 gave about 80%, 78%
# and 70% (means of three seeds). A larger group has a noisier link to each sentence, but more
# sentences, and the noise partly averages out. Yet the same number of labels on single sentences
# gave about 80%, 79% and 77%: level at first, and far ahead in the end. Group labels are worth
# having because they are free, and not because each teaches more. Credit a student who notices that
# `learn` also uses the 872 dev labels, several times the budget in the last row.

# %% [markdown]
# ### 3. Open question: teaching "not bad"
#
# Our networks saw only whole sentences, in which a negator usually means a bad review. The treebank
# also labels phrases, and `supervise="phrases"` trains on them. Would that produce filters that
# reverse a word's meaning? Say what such a filter's scores and vote must look like, devise a search
# that would find it, and name the ablation and the control that would convince a sceptic.

# %% [markdown] tags=["solution"]
# **Answer.** A filter for "not bad" must vote positive, and score higher on the pair than on either
# word alone, so a good answer searches for that *interaction* with sentences that differ in one
# word. Searching for negators alone, as the chapter did, finds filters that merely like "not". The
# filter must also outvote all those that still see "bad" through a neighbouring window. A
# convincing test chooses the filters on one list of adjectives and measures on another, shows that
# removing them undoes the reversal while leaving plain "bad" alone, compares with as many other
# filters of like strength, and repeats over seeds. Phrases also bring many more training steps, so
# the comparison should hold the number of steps fixed.

# %% [markdown]
# ## Further reading
#
# - Zeiler and Fergus (2014), "Visualizing and understanding convolutional networks", and Razavian
#   et al. (2014), "CNN features off-the-shelf", are the two results on photographs that prompted
#   this chapter's questions.
# - Jacovi, Sar Shalom and Goldberg (2018), "Understanding convolutional neural networks for text
#   classification", show that one filter may detect several families of n-grams.
# - Mou et al. (2016), "How transferable are neural networks in NLP applications?", also find that
#   transfer depends on how alike the two tasks are.
# - Kotzias et al. (2014), "Deep multi-instance transfer learning", is extended to three collections
#   of real reviews in Kotzias et al. (2015), "From group to individual labels using deep features".
