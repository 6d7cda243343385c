# %% [markdown]
# # Convolutional networks
#
# **What do pretrained vectors buy Kim's CNN?**
#
# A [bag of words](05_bags_of_words.ipynb) knows that a review contains "not" and "good", but not
# whether they stand together. Much of what it misses is that local: "not good", "far too long",
# "well worth seeing". So let us look at a sentence through a window a few words wide, slide the
# window along, and note the most telling thing that passes. That is a *convolutional neural
# network*, or CNN. Kim (2014) showed that one layer of it, on top of pretrained word vectors, could
# match far more elaborate models, and it has been a standard baseline ever since.
#
# By the end you will be able to work a convolution by hand, write Kim's model in a few lines of
# PyTorch, and say what pretrained vectors are worth, both in accuracy and in labelled sentences.
#
# The chapter runs in about three minutes on two cores. It downloads 0.8 MB of film reviews and
# about 400 MB of pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## A convolution by hand
#
# Here are two reviews that no bag can tell apart: "not good, just loud" and "good, not just loud".
# Give each word a made-up vector of two numbers, one for whether it negates and one for how much it
# approves. Then "not" is $(1, 0)$, "good" is $(0, 1)$, "loud" is $(0, -1)$, and the rest are zero.
#
# A *filter* is a pattern to look for. Ours is two words wide, and has a vector of weights for each
# place: $(1, 0)$ for the first, which asks for negation, and $(0, 1)$ for the second, which asks
# for approval. To score a window, take the dot product of each word with the weights for its place,
# add them up, and add a bias of $-1$. Then apply the *ReLU*, which replaces anything negative by
# zero. We pad each end of the sentence with a zero vector, so that every word gets a turn in both
# places. Score the windows "not good" and "not just" before you run the cell.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from torch import nn

made_up = {"not": [1.0, 0.0], "good": [0.0, 1.0], "loud": [0.0, -1.0]}
w, b = torch.tensor([[1.0, 0.0], [0.0, 1.0]]), -1.0  # w has a row for each place in the window


def slide(words):
    x = torch.tensor([made_up.get(word, [0.0, 0.0]) for word in words])  # (words, 2)
    return x, torch.stack([(w * x[i : i + 2]).sum() + b for i in range(len(x) - 1)])


# %%
x, scores = slide(["pad", "not", "good", ",", "just", "loud", "pad"])
builtin = nn.functional.conv1d(x.T, w.T[None])[0] + b
assert torch.allclose(scores, builtin), "our scores should equal PyTorch's convolution"
print(f"each window's score: {scores.tolist()}")

# %% [markdown]
# A picture shows the working for both reviews.


# %% tags=["hide-input"]
def draw_row(axes, row, values, start=0.0):
    for column, value in enumerate(values.tolist()):
        box = {"boxstyle": "square,pad=0.5", "fc": plt.cm.RdBu(0.5 + value / 8), "ec": "grey"}
        axes.text(start + column, row, f"{value:2.0f}", ha="center", va="center", bbox=box)


def draw_convolution(axes, words):
    x, scores = slide(words)
    for row, values in enumerate(x.T):
        draw_row(axes, row, values)
    draw_row(axes, 2.7, scores, start=0.5)
    draw_row(axes, 3.7, scores.relu(), start=0.5)
    best = scores.argmax().item()
    draw_row(axes, 5.2, scores.relu()[[best]], start=best + 0.5)
    axes.add_patch(plt.Rectangle((best - 0.48, -0.55), 1.96, 2.1, fill=False, linewidth=2))
    for top, bottom in [(1.55, 2.3), (4.1, 4.8)]:
        axes.annotate("", (best + 0.5, bottom), (best + 0.5, top), arrowprops={"arrowstyle": "->"})
    axes.set(xticks=range(len(words)), xticklabels=words, xlim=(-0.9, 6.6))


# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 3, figsize=(9, 3.5), sharey=True, width_ratios=[2.2, 7.5, 7.5])
for row, weights in enumerate(w.T):
    draw_row(panels[0], row, weights)
panels[0].set(xticks=[0, 1], xticklabels=["1st", "2nd"], xlim=(-0.6, 1.6), ylim=(5.7, -0.7))
panels[0].set_yticks([0, 1, 2.7, 3.7, 5.2], ["negates", "approves", "score", "ReLU", "maximum"])
reviews = ["not good, just loud", "good, not just loud"]
for axes, review in zip(panels[1:], reviews, strict=True):
    draw_convolution(axes, ["pad", *sl.text.tokenise(review), "pad"])
for axes, title in zip(panels, ["Filter", *reviews], strict=True):
    axes.set_title(title, loc="center")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
figure.suptitle("One filter tells apart two reviews that have the same words")
alt = 'A window slides over two reviews. It scores 1 on "not good", and at most 0 everywhere else.'
sl.plots.show(figure, alt=alt)

# %% [markdown]
# Each column at the top is a word, and each score sits below the two words that made it. On the
# left, the boxed window earns 1 for "not" and 1 for "good", which with the bias makes 1. On the
# right, "good" comes without its "not", and "not" without its "good". Each of those windows has
# half of the pattern and comes to 0. So the filter detects "a negator *and* then an approving
# word". The *and* is not new: a sum of votes with a bias can also require both words. What a bag
# lacks is *adjacency*. It cannot require that one word comes directly after the other.
#
# The last step keeps only the largest value, and is called *max-over-time pooling*. It turns a
# sentence of any length into one number, which says how well the pattern matched and forgets where.
# Notice, too, that the filter never mentions "good". It would fire for any word with a similar
# vector, which is our first hint of why pretrained vectors will matter.
#
# ## Kim's model
#
# Let $\mathbf{x}_{i:i+h-1}$ be the vectors of $h$ consecutive words, joined end to end. A filter of
# width $h$ has a vector of weights $\mathbf{w}$ of the same length, and one bias $b$. It computes
#
# $$
# c_i = \operatorname{ReLU}(\mathbf{w} \cdot \mathbf{x}_{i:i+h-1} + b), \qquad z = \max_i c_i.
# $$
#
# Using the same weights at every position $i$ is what makes this a convolution. A pattern learned
# at the start of one sentence is recognised at the end of another. Kim has 100 filters for each of
# the widths 3, 4 and 5, and nobody designs them: they start random and are learned. Their 300
# maxima form the sentence vector $\mathbf{z}$, from which a last layer makes the class scores,
#
# $$
# \mathbf{s} = W \mathbf{z} + \mathbf{b}'.
# $$
#
# During training, *dropout* sets a random half of $\mathbf{z}$ to zero and doubles the rest, so
# that the last layer cannot depend on any one filter. In the code, `conv1d` slides the filters, and
# pads each end with $h - 1$ zero vectors, as we did by hand. The base class, `Encoder` from the
# last chapter, applies the dropout and the last layer. You can ignore `multichannel` until the next
# section, and `batchwise` altogether.
#
# The dictionary `training_defaults` holds the settings that `sl.Classifier` uses for this model
# unless you pass others. A pair gives the values for 1,000 training examples and for 8,000, with a
# gradual change between them. The `"warm-up"` *schedule* raises the learning rate from zero over
# the first tenth of the steps, and then lowers it steadily to zero. `average` is 0, so the weights
# are not averaged as the bags' were. We come to the decay and the word dropout with the results.

# %%
# Copied from sentlab/models: cnn.py (CNN)
# To try a change, edit this cell and run it. Then run the cells below it again.
from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn

from sentlab.models.dropout import BatchwiseDropout
from sentlab.models.encoder import Encoder


class CNN(Encoder):
    """Each filter scores every window of h words and keeps its best:

        c_i = relu(w . x_{i:i+h-1} + b)        z = max_i c_i        scores = W z + b'

    With `multichannel`, filters see a tuned and a frozen copy of each vector. With `batchwise`,
    dropout removes the same filters for a whole batch.
    """

    training_defaults = {
        "epochs": (10, 4),  # a pair has the values for few examples, and for many
        "batch_size": (50, 104),
        "learning_rate": 0.003,
        "schedule": "warm-up",
        "decoupled_decay": (0.03, 1.0),
        "word_dropout": (0.1, 0.05),
        "average": 0,
    }

    def __init__(
        self,
        embedding: nn.Embedding,
        outputs: int,
        widths: Sequence[int] = (3, 4, 5),
        filters: int = 100,
        multichannel: bool = False,
        dropout: float = 0.5,
        batchwise: bool = False,
    ) -> None:
        super().__init__(embedding, dropout)
        if batchwise:
            self.dropout = BatchwiseDropout(dropout, groups=len(widths))
        self.static = deepcopy(embedding).requires_grad_(False) if multichannel else None
        dim = embedding.embedding_dim * (2 if multichannel else 1)
        self.filters = nn.ParameterList(
            torch.empty(h, filters, dim).uniform_(-1, 1) / (h * dim) ** 0.5 for h in widths
        )
        self.bias = nn.Parameter(torch.zeros(len(widths) * filters))
        self.output = nn.Linear(len(widths) * filters, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)  # (batch, time, dim)
        if self.static is not None:
            x = torch.cat([x, self.static(tokens)], dim=2)
        is_word = torch.arange(x.shape[1], device=x.device) < lengths[:, None]
        x = (x * is_word[:, :, None]).transpose(1, 2)  # (batch, dim, time)
        z = []
        for w, b in zip(self.filters, self.bias.chunk(len(self.filters)), strict=True):
            h = len(w)
            c = nn.functional.conv1d(x, w.permute(1, 2, 0), b, padding=h - 1).relu()
            has_word = torch.arange(c.shape[2], device=c.device) < lengths[:, None] + h - 1
            c = c.masked_fill(~has_word[:, None], -torch.inf)  # (batch, filters, windows)
            z.append(c.max(dim=2).values)  # (batch, filters)
        return torch.cat(z, dim=1)


# %% [markdown]
# The line that defines `has_word` is easy to forget. It makes a mask, which is true for the windows
# that hold at least one of the sentence's words. In a batch, short sentences are padded to the
# length of the longest, and a window of pure padding scores $\operatorname{ReLU}(b)$, which can
# beat every real window. Without the mask, a sentence's class could depend on the other sentences
# in its batch. We test for that as we did in the last chapter.

# %%
torch.manual_seed(0)
untrained = CNN(nn.Embedding(10, 8), outputs=2).eval()
for weight in untrained.parameters():
    nn.init.normal_(weight, std=0.1)  # the biases start at zero, which would hide a missing mask
together = untrained(torch.tensor([[2, 3, 4, 5, 6, 7], [8, 0, 0, 0, 0, 0]]), torch.tensor([6, 1]))
alone = untrained(torch.tensor([[8]]), torch.tensor([1]))
print(f"padding changes the short sentence's scores by {(together[1] - alone[0]).abs().max():.0e}")
book.expect(torch.allclose(together[1], alone[0], atol=1e-5), "padding does not change the scores")

# %% [markdown]
# Do the windows help? The last chapter proved a ceiling for any bag of words on the synthetic toy
# treebank. We train the cell's `CNN` there.

# %%
toy = sl.data.load("toy")
bags = pd.Series(toy.dev.labels).groupby([" ".join(sorted(t.split())) for t in toy.dev.texts])
ceiling = bags.agg(lambda labels: labels.value_counts().max()).sum() / len(toy.dev)

small = {"dim": 16, "epochs": 8, "learning_rate": 0.005}
accuracy = sl.Classifier(CNN, **small).fit(toy.train).score(toy.dev)
print(f"no bag of words can pass {ceiling:.1%}; the CNN reaches {accuracy:.1%}")
book.expect(accuracy > ceiling, "the CNN passes the ceiling of a bag of words")

# %% [markdown]
# It passes the ceiling, so it must be using the order of nearby words.
#
# ## Four ways to treat the word vectors
#
# Kim's experiment holds the network fixed and varies only where the word vectors come from, and
# whether training may change them.
#
# | Variant | Starts from | Trained? | The hope |
# |---|---|---|---|
# | rand | random | yes | the labels can teach us all we need |
# | static | pretrained | no | general knowledge of words is enough |
# | non-static | pretrained | yes | *fine-tuning* can adapt it to the task |
# | multichannel | pretrained, twice | one copy | we can adapt without forgetting |
#
# There is a real case for fine-tuning. "Good" and "bad" occur in the same contexts, so their
# pretrained vectors are close, and for our purposes they could hardly be more different. There is
# also a case against. Only the words in the training set move, and they leave their unseen
# neighbours behind. The multichannel model hedges, by letting each filter see both copies, as a
# filter on a photograph sees its red, green and blue *channels*.
#
# Our data is SST-2: the treebank of the last chapter, with its neutral sentences dropped and the
# rest labelled simply negative or positive. As before, we keep the epoch that does best on dev and
# run three seeds. The random model has more to learn, so it gets a little longer. Write down the
# order in which you expect the four to finish, and where the TF-IDF baseline will come.
#
# The rest of the chapter trains nearly forty models. To save time it uses the name `"cnn"`, which
# is the package's own copy of the class. That gives the same results by a faster method, which
# [chapter 13](13_speed.ipynb) explains, but **it does not see your edits to the cell above**. To
# run every experiment on your version, set `model = CNN` here. It takes about four times as long.

# %%
model = "cnn"  # or CNN, without quotes, for the class in the cell above

sst, vectors = book.dataset("sst2"), book.vectors()
train, dev, test = sst.train, sst.dev, sst.test
print(f"{len(train):,} training, {len(dev):,} dev and {len(test):,} test sentences")
seeds = book.choose(full=[0, 1, 2], offline=[0])


def fit(split, **settings):
    classifiers = [sl.Classifier(model, seed=seed, **settings) for seed in seeds]
    return [classifier.fit(split, dev=dev) for classifier in book.progress(classifiers, "Seeds")]


# %%
variants = {
    "CNN-rand": {"dim": vectors.dim, "epochs": 5},
    "CNN-static": {"vectors": vectors, "freeze": True, "epochs": 4},
    "CNN-non-static": {"vectors": vectors, "freeze": False, "epochs": 4},
    "CNN-multichannel": {"vectors": vectors, "options": {"multichannel": True}, "epochs": 4},
}
floor = sl.training.majority().fit(train.texts, train.labels).score(dev.texts, dev.labels)
runs = {}
for name, settings in variants.items():
    runs[name] = fit(train, **settings)
    print(f"{name:16} on dev:", *(f"{run.score(dev):.1%}" for run in runs[name]))
    worst = min(run.score(dev) for run in runs[name])
    book.expect(worst > floor + 0.2, f"{name} is far above the majority baseline")

# %% [markdown]
# We also train the cell's own class once, as the static variant with the first seed. Until you edit
# the class, the two scores differ only through rounding. This is the quick way to try an idea, such
# as `tanh` in place of `relu`: edit the class, run its cell, and then run this one.

# %%
own = sl.Classifier(CNN, seed=seeds[0], **variants["CNN-static"]).fit(train, dev=dev)
print(f"the cell's CNN   {own.score(dev):.1%} on dev")
print(f"CNN-static above {runs['CNN-static'][0].score(dev):.1%} on dev")

# %% tags=["hide-input"]
histories = {name: [run.history_ for run in runs[name]] for name in runs}
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
sl.plots.learning_curves(histories, y="train_loss", title="Sentences trained on", ax=left)
sl.plots.learning_curves(histories, y="dev_accuracy", title="New sentences", ax=right)
right.get_legend().remove()
figure.suptitle("Pretrained vectors start ahead and stay ahead")
alt = "All four losses fall. On dev, three pretrained variants run together, well above rand."
sl.plots.show(figure, alt=alt)

# %% [markdown]
# As before, lines are means and bands are the range of the seeds. On the left, CNN-rand starts
# worst and ends with the lowest loss of all, so it has weights enough to fit the data. On the
# right, that does it no good. It peaks well below the others, and then slips back as it memorises.
# After two epochs, the pretrained variants are about three points higher than it ever gets.
#
# Among those three, the two that may change their vectors fit the training set faster than the
# static one. On dev they stop improving after two epochs, while the static one improves until the
# last. The best scores of all three are much the same. Now for the test set.

# %%
svm = sl.training.tfidf_svm().fit(train.texts, train.labels)
accuracies = {"TF-IDF + SVM": [svm.score(test.texts, test.labels)]}
accuracies |= {name: [run.score(test) for run in runs[name]] for name in runs}
title = "Having pretrained vectors matters more than what we do with them"
axes = sl.plots.scores(accuracies, label="Test accuracy", title=title)
sl.plots.show(axes, alt="CNN-rand is near the SVM. The three pretrained variants are well ahead.")

# %%
ours = pd.Series({name: np.mean(accuracies[name]) for name in variants})
table = {
    "ours (%)": 100 * ours,
    "standard error": 100 * (ours * (1 - ours) / len(test)) ** 0.5,
    "published: Kim (%)": [82.7, 86.8, 87.2, 88.1],
    "published: Mandelbaum and Shalev (%)": [80.2, 85.4, 85.8, np.nan],
}
pd.DataFrame(table).map("{:.1f}".format, na_action="ignore").fillna("")

# %% [markdown]
# There is one step in these results, and it comes with the pretrained vectors. Without them, a
# network of several million weights only draws level with counting words and pairs. With them it
# gains about three points, which is several times the standard error. The two tuned variants lead
# the static one by only about one standard error, and on dev they were slightly behind it, so we
# should not rank these three. That does not show that fine-tuning is useless, only that any benefit
# here is too small for us to see.
#
# The published columns come from Kim (2014) and from a reimplementation by Mandelbaum and Shalev
# (2016). Both find the same step, rather larger than ours, and then smaller gains from tuning. Our
# pretrained variants fall short of theirs, especially of Kim's. The experiments differ in several
# ways, and this one cannot say how much each accounts for. [Chapter 10](10_reproduction.ipynb)
# makes a fuller comparison.
#
# - **Training data.** Kim trained on the treebank's labelled phrases as well as its sentences,
#   which is an order of magnitude more examples. We use sentences alone. `supervise="phrases"`
#   adds the rest.
# - **Vectors.** Both papers use word2vec's GoogleNews vectors, and we use spaCy's.
# - **Training.** Kim used Adadelta, another rule for scaling each weight's steps. We use Adam, like
#   Mandelbaum and Shalev, but they trained the static model for 25 epochs. Ours gets four, with the
#   warm-up schedule.
# - **Regularisation.** This is the name for anything done to curb overfitting, such as dropout. Our
#   `training_defaults` add two more kinds. *Word dropout* hides words at random, here about one in
#   twenty. *Weight decay*, the setting `decoupled_decay`, shrinks the weights of the filters and
#   the last layer a little after every step. Each paper instead restrains the last layer, in a way
#   that we come to below.
#
# ## What the vectors are worth in labels
#
# A few points of accuracy is one way to state the gain. Someone who has to pay for labels would ask
# it differently: how many fewer do I need? We train the random and static models on a sixteenth and
# a quarter of the sentences. Small sets make for short epochs, so we fix the number of steps. Guess
# how much data the static model needs to match the random one at its best.

# %%
order = np.random.default_rng(0).permutation(len(train))
sizes = [len(train) // 16, len(train) // 4, len(train)]
budget = {"epochs": None, "steps": book.choose(full=300, offline=50), "evaluate_every": 50}
by_size = {}
for name in ["CNN-rand", "CNN-static"]:
    smaller = [fit(train.take(order[:size]), **variants[name] | budget) for size in sizes[:-1]]
    by_size[name] = [[100 * run.score(test) for run in each] for each in [*smaller, runs[name]]]

# %% tags=["hide-input"]
figure, axes = plt.subplots()
for name, percentages in by_size.items():
    colour, means = sl.plots.colour(name), np.mean(percentages, axis=1)
    axes.semilogx(sizes, means, "o-", color=colour, label=name)
    axes.fill_between(sizes, *np.percentile(percentages, [0, 100], axis=1), color=colour, alpha=0.2)
axes.axhline(100 * ours["CNN-rand"], color="grey", ls=":", label="CNN-rand with every sentence")
axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
axes.minorticks_off()
axes.set(xlabel="labelled training sentences (log scale)", ylabel="test accuracy (%)")
axes.set_title("Pretrained vectors do the work of thousands of labels")
axes.legend()
sl.plots.show(figure, alt="Accuracy against training size. Static leads most when data is scarce.")

# %% [markdown]
# Follow the dotted line from right to left. The static model is about a point above it on a quarter
# of the sentences, and a little over a point below it on only a sixteenth. So with pretrained
# vectors, roughly a thousand labels do the work of seven thousand. The gap between the curves is
# widest where labels are scarcest. A random vector means nothing until its word has turned up in
# training, and a few hundred sentences leave most words unseen. A pretrained "tedious" already lies
# near "tiresome", so one filter serves for both. [Chapter 11](11_inside_the_cnn.ipynb) looks at
# what the filters have learned.
#
# Two cautions are due. We drew only one subset of each size, so the bands leave out the luck of
# that draw. And every run chose its stopping point on the full dev set, whose labels a real project
# would also have to pay for.
#
# ## Two ways to restrain the last layer
#
# A model can always lower its loss on sentences that it already gets right, by scaling up $W$ and
# so growing more confident. Each paper puts a brake on this. Mandelbaum and Shalev add an *L2 loss*
# on the last layer, with $\lambda = 0.15$, which pulls its weights towards zero at every step:
#
# $$
# \ell = -\log p_y + \frac{\lambda}{2} \big(\lVert W \rVert^2 + \lVert \mathbf{b}' \rVert^2\big).
# $$
#
# Kim leaves the loss alone and imposes a *norm cap*. After each step, any class's row of weights
# $W_{k,:}$ that has grown longer than $m = 3$ is scaled back to that length:
#
# $$
# W_{k,:} \leftarrow W_{k,:} \cdot \min\left(1, \frac{m}{\lVert W_{k,:} \rVert}\right).
# $$
#
# The L2 loss always shrinks the weights, but the cap acts only above its limit. A row $(3, 4)$ has
# length 5, so the cap makes it $(1.8, 2.4)$, whereas a row $(1, 2)$ is unchanged. We try both on
# the static model, and a much tighter cap as well. We switch off our own weight decay, so that each
# acts alone. This is a choice of settings, so we judge it on dev.

# %%
static = variants["CNN-static"] | {"decoupled_decay": 0}  # switch off our own weight decay
restrained = {
    "neither": fit(train, **static),
    "L2 loss of 0.15": fit(train, **static, l2=0.15),
    "norm cap of 3": fit(train, **static, max_norm=3),
    "norm cap of 0.4": fit(train, **static, max_norm=0.4),
}


def measure(run):
    kept = run.history_.iloc[run.best_index_]
    longest = run.model_.output.weight.norm(dim=1).max().item()
    return {"longest row": longest, "dev loss": kept.dev_loss, "dev accuracy": kept.dev_accuracy}


# %%
measured = pd.concat({name: pd.DataFrame(map(measure, each)) for name, each in restrained.items()})
longest = measured["longest row"]
shortest = longest["neither"].min()
book.expect(longest["L2 loss of 0.15"].max() < shortest, "the L2 loss shrinks the weights")
book.expect(longest["norm cap of 0.4"].max() < 0.401 < shortest, "the tight cap limits the weights")
measured.rename_axis(["restraint", "seed"]).round(3)

# %% [markdown]
# Start with the longest row of $W$. The L2 loss roughly halves the weights. Kim's cap changes
# nothing at all, down to the last digit, because in so short a run the rows never get near a length
# of 3. It is worth checking that a setting does anything before crediting it with a result. The
# tight cap does bite. Like the L2 loss, it lowers the dev loss a little, a sign of better-judged
# confidence, while accuracy changes by less than the spread of the seeds. Zhang and Wallace (2015),
# with many more runs, also found that the cap made little difference.
#
# ## What a window cannot see
#
# The maximum forgets where each pattern was found, so the CNN is itself a kind of bag: a bag of
# phrases, none longer than five words. If two words have the same four neighbours on each side, we
# can swap them and the sentence will still have exactly the same windows.

# %%
frame = "On the whole it is {}, I must say, but on the whole it is {}, I must say."
swapped = [frame.format("dull", "wonderful"), frame.format("wonderful", "dull")]
probabilities = runs["CNN-static"][0].predict_proba(swapped)
book.expect(np.allclose(*probabilities, atol=1e-5), "both reviews get the same probability")
for text, row in zip(swapped, probabilities, strict=True):
    print(f"{text}\n    P({sst.class_names[-1]}) = {row[-1]:.4f}")

# %% [markdown]
# A reader gives the last word to whatever follows "but". The network gives both reviews the same
# probability, and would with any weights, because no window holds both "but" and an adjective. An
# exact tie takes some arranging, but real reviews often put "but" or "not" a long way from the
# words that it affects. Carrying a thought across any distance takes a memory, which is the subject
# of the [next chapter](07_lstm.ipynb).
#
# ## Summary
#
# - A filter scores every window of a few words with the same weights. Max-over-time pooling keeps
#   its best score, so a sentence of any length becomes one number for each filter.
# - That is enough to see local order, and to pass the ceiling that holds for any bag of words.
# - With random vectors and a few thousand sentences, the CNN is level with TF-IDF and an SVM.
#   Pretrained vectors add a few points, and far more when labels are scarce.
# - Fine-tuning, a second channel, the L2 loss and the norm cap change accuracy by too little for
#   this experiment to establish.
# - The CNN cannot relate words that never share a window.

# %% [markdown]
# ## Exercises
#
# ### 1. Implement: keep the best few
#
# One maximum cannot tell whether a pattern occurred once or three times, nor whether the strong
# match came before the weaker one. Kalchbrenner, Grefenstette and Blunsom (2014) use *$k$-max
# pooling*, which keeps each filter's $k$ highest scores *in the order in which they stand*. With
# $k = 2$, the scores 3, 1, 5, 2 become 3, 5.
#
# Write it for a padded batch, in which only the first `counts[i]` windows of sentence `i` are real,
# and there are at least $k$ of those. The scores have not been through a ReLU, so they may be
# negative. Break ties as you like. Look up `topk` and `gather`. Could a CNN with this pooling tell
# apart the two reviews at the end of the chapter?


# %% tags=["exercise"]
def k_max(scores, counts, k):
    """Tensors of shape (batch, filters, windows) and (batch,) give one of (batch, filters, k)."""
    # BEGIN SOLUTION
    padding = torch.arange(scores.shape[2], device=scores.device) >= counts[:, None, None]
    best = scores.masked_fill(padding, -torch.inf).topk(k, dim=2).indices
    return scores.gather(2, best.sort(dim=2).values)
    # END SOLUTION


sl.checks.k_max(k_max)

# %% [markdown] tags=["solution"]
# **Answer.** Sort the winners' positions, then fetch their scores. The padding must become
# $-\infty$, as it does in `CNN`, because a zero would beat every negative score. And yes, with $k
# \ge 2$ it could: a filter whose two best windows hold "dull" and "wonderful" now reports their
# scores in opposite orders for the two reviews.

# %% [markdown]
# ### 2. Predict and run: a window of one word
#
# With `options={"widths": [1], "filters": 300}` the CNN sees one word at a time, and so knows
# nothing of order. How much dev accuracy will the static model lose on SST-2? And how will it do on
# the toy treebank? Write down both guesses, run them, and say what the results imply about where
# the CNN's accuracy comes from.

# %% tags=["solution"]
one_word = {"widths": [1], "filters": 300}
narrow = fit(train, **variants["CNN-static"], options=one_word)
for name, each in {"widths 3, 4, 5": runs["CNN-static"], "width 1": narrow}.items():
    print(f"{name:14} on dev:", *(f"{run.score(dev):.1%}" for run in each))

accuracy = sl.Classifier(model, options=one_word, **small).fit(toy.train).score(toy.dev)
print(f"width 1 on the toy treebank: {accuracy:.1%}, under a ceiling of {ceiling:.1%}")
book.expect(accuracy <= ceiling, "windows of one word stay under the ceiling")

# %% [markdown] tags=["solution"]
# **Answer.** On SST-2 it loses little: about one point in our three runs, which leaves it ahead of
# the full CNN-rand. Most of the accuracy comes from spotting telling words, and from vectors that
# say which words are alike. On the toy treebank it collapses. With windows of one word the model is
# a bag of words again, so it is back under the ceiling. It is even a poor bag, since a maximum
# cannot count, and "not not good" looks to it just like "not good".

# %% [markdown]
# ### 3. Open question: the words left behind
#
# Fine-tuning moves the words that training saw and leaves the others where they were. Devise a way
# to carry the change over to the unseen words, perhaps by learning a map from old vectors to new.
# On which sentences should it help, and how many test sentences would you need to show that it
# does?

# %% [markdown] tags=["solution"]
# **Answer.** One way is to fit a linear map from the old vectors to the new, and another is to move
# each unseen word as its nearest seen neighbours moved. Either should learn from common words,
# since rare ones have hardly moved, and can be tested first on seen words that are kept out of the
# fit. Only sentences with an unseen word can change, so a good answer scores those apart. It also
# notices how little there is to win, as we could not tell the static and non-static models apart.
# At 85% accuracy, a standard error of a quarter of a point takes
# $0.85 \times 0.15 / 0.0025^2 \approx 20{,}000$ sentences, though the paired comparison of
# [chapter 7](07_lstm.ipynb) needs fewer.

# %% [markdown]
# ## Further reading
#
# - Kim (2014), [Convolutional neural networks for sentence
#   classification](https://arxiv.org/abs/1408.5882), is short and clear. Its architecture descends
#   from Collobert et al. (2011), [Natural language processing (almost) from
#   scratch](https://arxiv.org/abs/1103.0398).
# - Kalchbrenner, Grefenstette and Blunsom (2014), [A convolutional neural network for modelling
#   sentences](https://arxiv.org/abs/1404.2188), stacks several layers, with $k$-max pooling between
#   them.
# - Zhang and Wallace (2015), [A sensitivity analysis of (and practitioners' guide to) convolutional
#   neural networks for sentence classification](https://arxiv.org/abs/1510.03820), varies each
#   setting in turn, with repeated runs.
# - Mandelbaum and Shalev (2016), [Word embeddings and their use in sentence classification
#   tasks](https://arxiv.org/abs/1610.08229), reimplements the model and takes it to four more data
#   sets.
