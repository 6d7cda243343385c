# %% [markdown]
# # The LSTM
#
# **Does word order help? Is sentiment a class or a score?**
#
# Would you rather see a film that is "clever but dull", or one that is "dull but clever"? Probably
# the second, yet a [bag of words](05_bags_of_words.ipynb) must give both the same verdict. The
# obvious cure is to read as we do, from left to right, keeping an impression and revising it at
# every word. The *long short-term memory* network, or LSTM, reads in this way.
#
# By the end you will be able to write an LSTM in a few lines, watch it change its mind along a
# sentence, measure what word order is really worth to it, and choose an output layer for labels
# that lie on a scale.
#
# The chapter runs in about four minutes on two cores. It downloads 0.8 MB of film reviews and
# about 400 MB of pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## A memory of one number
#
# Suppose that you may carry just one number $c$ through a review, positive for approval and
# negative for disapproval. At each word you must settle three things: what the word has to say (a
# *candidate* $u$), how much of that to let in ($i$), and how much of your old opinion to keep
# ($f$). Then, at word number $t$, you update your memory:
#
# $$
# c_t = f_t \, c_{t-1} + i_t \, u_t, \qquad c_0 = 0.
# $$
#
# The numbers $i$ and $f$ lie between 0 and 1, and are called the *input gate* and the *forget
# gate*. (The second is badly named, since $f = 1$ forgets nothing.) We will set them by hand. An
# adjective opens the input gate, "rather" changes nothing, and "but" says
# nothing itself but throws most of the past away. Work out "clever but rather dull" on paper first.

# %%
by_hand = {  # f, i, u
    "clever": (1.0, 0.9, +1),
    "dull": (1.0, 0.9, -1),
    "rather": (1.0, 0.0, 0),
    "but": (0.2, 0.0, 0),
}


def memories(words):
    c = [0.0]
    for f, i, u in map(by_hand.get, words):
        c.append(f * c[-1] + i * u)
    return c


# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np

figure, rows = plt.subplots(2, figsize=(7.5, 3.8))
for axes, text in zip(rows, ["clever but rather dull", "dull but rather clever"], strict=True):
    c = memories(text.split())
    axes.scatter(range(5), [1] * 5, 1300, c, cmap="RdBu", vmin=-2, vmax=2, edgecolor="grey")
    axes.text(0, 1, "c = 0", ha="center", va="center")
    for t, word in enumerate(text.split(), 1):
        f, i, u = by_hand[word]
        for start, gate in [((t - 1, 1), f), ((t, -0.3), i)]:
            arrow = {"arrowstyle": "-|>", "lw": 0.5 + 3 * gate, "shrinkA": 20, "shrinkB": 21}
            axes.annotate("", (t, 1), start, arrowprops=arrow | {"color": "grey"})
        axes.text(t, 1, f"{c[t]:+.2f}", ha="center", va="center")
        axes.text(t - 0.5, 1.15, f"f = {f:g}", ha="center")
        axes.text(t + 0.08, 0.25, f"i = {i:g}, u = {u}")
        axes.text(t, -0.2, word, ha="center", weight="bold")
    axes.set(xlim=(-0.3, 4.8), ylim=(-0.4, 1.5))
    axes.axis("off")
figure.suptitle("One forget gate is enough to make the order of the words matter")
sl.plots.show(figure, alt="Two chains of memories. The same four words end at -0.72 and at +0.72.")

# %% [markdown]
# Follow the top row. "Clever" writes 0.9. At "but" the arrow narrows and only a fifth gets through.
# "Rather" passes without a trace, and "dull" takes away 0.9, leaving $-0.72$. The bottom row has
# the same words and ends at $+0.72$. If every $f$ were 1, the memory would be a plain sum and both
# rows would end at zero. So with gates fixed by the word alone, this is a bag of words that can
# forget.
#
# It still cannot cope with "not dull", where what to write depends on the word before. For that,
# the gates must be able to look at the memory as well as at the word.
#
# ## The equations
#
# A real LSTM keeps a vector $\mathbf{c}$ of such numbers, called *units*, and learns its gates. It
# also has a third, the *output gate* $\mathbf{o}$, which chooses how much of the memory to show.
# What it shows is the *hidden state* $\mathbf{h}$. Each gate is a small layer that sees the word's
# vector $\mathbf{x}_t$ and the previous hidden state:
#
# $$
# \begin{aligned}
# \mathbf{i}_t &= \sigma(W_i \mathbf{x}_t + U_i \mathbf{h}_{t-1} + \mathbf{b}_i) \\
# \mathbf{f}_t &= \sigma(W_f \mathbf{x}_t + U_f \mathbf{h}_{t-1} + \mathbf{b}_f) \\
# \mathbf{u}_t &= \tanh(W_u \mathbf{x}_t + U_u \mathbf{h}_{t-1} + \mathbf{b}_u) \\
# \mathbf{o}_t &= \sigma(W_o \mathbf{x}_t + U_o \mathbf{h}_{t-1} + \mathbf{b}_o) \\[4pt]
# \mathbf{c}_t &= \mathbf{f}_t \odot \mathbf{c}_{t-1} + \mathbf{i}_t \odot \mathbf{u}_t \\
# \mathbf{h}_t &= \mathbf{o}_t \odot \tanh \mathbf{c}_t
# \end{aligned}
# $$
#
# The sigmoid $\sigma$ squashes a number into the range 0 to 1, and $\odot$ multiplies unit by unit.
# The same weights serve at every position, and the last $\mathbf{h}$ is the sentence vector
# $\mathbf{z}$. (The letters are the customary ones. They have nothing to do with the CNN's $c$ and
# $h$, or with skip-gram's $\mathbf{u}$.)
#
# A network that feeds its state back into itself is called *recurrent*. Why go to all this trouble,
# when the third line alone, with $\mathbf{u}_t$ as the new $\mathbf{h}_t$, would make one? Think of
# how the loss at the end of a sentence reaches its first word. In that simpler network the gradient
# passes through $U$ and a $\tanh$ once for every word on the way, and a long product of such
# factors tends to shrink to nothing or grow without limit. These are the *vanishing gradient* and
# *exploding gradient* problems. In the LSTM, backpropagation also has a direct path from
# $\mathbf{c}_t$ to $\mathbf{c}_{t-1}$, whose only factor is $\mathbf{f}_t$. A unit that holds its
# forget gate near 1 passes a memory forwards, and a gradient backwards, almost unchanged.
#
# In code we stack the four layers into one, and split its result into quarters. The loop runs over
# the positions, and each step handles a whole batch of sentences.

# %%
import torch
from torch import nn


class PlainLSTM(nn.Module):
    """From word vectors, (time, batch, dim), to h and the forget gate after every word."""

    def __init__(self, dim, hidden):
        super().__init__()
        self.hidden = hidden
        self.W = nn.Linear(dim, 4 * hidden)
        self.U = nn.Linear(hidden, 4 * hidden)

    def forward(self, x):
        h = c = x.new_zeros(x.shape[1], self.hidden)  # (batch, hidden)
        states, forget_gates = [], []
        for from_word in self.W(x):  # W x does not depend on h, so it is done for all words at once
            i, f, u, o = (from_word + self.U(h)).chunk(4, dim=1)
            c = f.sigmoid() * c + i.sigmoid() * u.tanh()
            h = o.sigmoid() * c.tanh()
            states.append(h)
            forget_gates.append(f.sigmoid())
        return torch.stack(states), torch.stack(forget_gates)  # each (time, batch, hidden)


# %% [markdown]
# PyTorch's `nn.LSTM` runs the same loop in compiled code, which is faster but cannot be edited. We
# check that, with the same weights, the two give the same states.

# %%
torch.manual_seed(0)
ours, builtin, x = PlainLSTM(8, 4), nn.LSTM(8, 4), torch.randn(6, 3, 8)
weights = {"W.weight": builtin.weight_ih_l0, "W.bias": builtin.bias_ih_l0}
weights |= {"U.weight": builtin.weight_hh_l0, "U.bias": builtin.bias_hh_l0}
for name, weight in ours.named_parameters():
    if name in weights and weight.shape == weights[name].shape:  # always, unless you edit the class
        weight.data = weights[name].data
difference = (ours(x)[0] - builtin(x)[0]).abs().max()
print(f"largest difference: {difference:.0e}")
book.expect(difference < 1e-5, "PlainLSTM computes the same states as nn.LSTM")

# %% [markdown]
# A classifier needs one vector for each sentence. Short sentences are padded to fill the batch, and
# a common mistake is to take the state at the end of the padding. `last_state` takes it after the
# last real word. As in the CNN, the base class then applies dropout and a linear layer that scores
# the classes. The LSTM's `training_defaults` work like [the CNN's](06_cnn.ipynb): `sl.Classifier`
# uses them for any setting that we leave out. Every model in this chapter is trained from this
# cell. We come to `BiLSTM` at the end.

# %%
# Copied from sentlab/models: lstm.py (last_state, LSTM, BiLSTM)
# To try a change, edit this cell and run it. Then run the cells below it again.
import torch
from torch import Tensor, nn

from sentlab.models.encoder import Encoder


def last_state(lstm: nn.Module, x: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence's h after its last word. Padding comes later, so it cannot affect that h."""
    h, _ = lstm(x.transpose(0, 1))  # (time, batch, hidden)
    return h.gather(0, (lengths - 1).view(1, -1, 1).expand(1, -1, h.shape[2]))[0]


class LSTM(Encoder):
    """Read the words in order, and score the state after the last one:

    i, f, o = sigmoid(W x_t + U h_{t-1} + b)        u = tanh(W x_t + U h_{t-1} + b)
    c_t = f * c_{t-1} + i * u                       h_t = o * tanh(c_t)
    """

    training_defaults = {
        "epochs": (10, 4),  # a pair has the values for few examples, and for many
        "batch_size": (25, 86),
        "learning_rate": (0.002, 0.005),
        "schedule": "warm-up",
        "average": 0,
    }

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 168, dropout: float = 0.5
    ) -> None:
        super().__init__(embedding, dropout)
        self.forwards = nn.LSTM(embedding.embedding_dim, hidden)
        self.output = nn.Linear(hidden, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)  # (batch, time, dim)
        return last_state(self.forwards, x, lengths)  # (batch, hidden)


class BiLSTM(LSTM):
    """Two LSTMs, one reading from each end, with their last states joined."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 168, dropout: float = 0.5
    ) -> None:
        super().__init__(embedding, outputs, hidden, dropout)
        self.backwards = nn.LSTM(embedding.embedding_dim, hidden)
        self.output = nn.Linear(2 * hidden, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)
        time = torch.arange(x.shape[1], device=x.device)
        mirror = (lengths[:, None] - 1 - time).clamp(min=0)  # each sentence's places, reversed
        left = last_state(self.forwards, x, lengths)
        right = last_state(self.backwards, x.gather(1, mirror[:, :, None].expand_as(x)), lengths)
        return torch.cat([left, right], dim=1)  # (batch, 2 * hidden)


# %% [markdown]
# `last_state` uses only the first thing that its layer returns, the hidden states. So our own layer
# can take the place of `nn.LSTM`, and be trained like any other.


# %%
class HandWrittenLSTM(LSTM):
    def __init__(self, embedding, outputs, hidden=168, dropout=0.5):
        super().__init__(embedding, outputs, hidden, dropout)
        self.forwards = PlainLSTM(embedding.embedding_dim, hidden)


# %% [markdown]
# ## Watching it read
#
# We train on SST-5, the five-class treebank of [chapter 5](05_bags_of_words.ipynb), with one label
# a sentence. As in Elbaghdadi and Hussain's study, whose experiments this chapter follows, the LSTM
# has 168 units and its pretrained word vectors stay frozen. The differences that interest us will
# be small, so we train every model from three seeds. SST-5 has over 8,000 training sentences, so
# each run gets the default of four epochs, and keeps its best on the dev set.

# %%
import pandas as pd

sst, vectors = book.dataset("sst5"), book.vectors()
seeds = book.choose(full=[0, 1, 2], offline=[0])
quick = {"epochs": 6, "learning_rate": 0.01, "options": {"hidden": 32, "dropout": 0}}
settings = {"vectors": vectors, "freeze": True} | book.choose(full={}, offline=quick)


def train(training, dev, **changes):
    models = [sl.Classifier(LSTM, seed=seed, **settings, **changes) for seed in seeds]
    return [model.fit(training, dev=dev) for model in book.progress(models, "Seeds")]


lstms = train(sst.train, sst.dev)
for model in lstms:
    best = model.history_.iloc[model.best_index_]
    print(f"seed {model.seed}: {best.dev_accuracy:.1%} on the dev set after epoch {best.epoch:.0f}")
    book.expect(best.dev_accuracy > 0.4, "the LSTM scores over 40% on dev")

# %% [markdown]
# The last epoch was the best. That is usual when the learning rate falls to zero at the end, and
# does not show that longer training would help. Notice also that the seeds differ by more than
# three points.
#
# We train the hand-written version once too. It starts from other random weights, so expect it to
# differ as another seed would. To find out what a gate is worth, remove it from the line for `c` or
# `h` in `PlainLSTM`, run that cell, and then run this one again.

# %%
hand_written = sl.Classifier(HandWrittenLSTM, **settings).fit(sst.train, dev=sst.dev)
print(f"the hand-written LSTM: {hand_written.score(sst.dev):.1%} on the dev set")
book.expect(hand_written.score(sst.dev) > 0.4, "the hand-written LSTM scores over 40% on dev")

# %% [markdown]
# Now let us look inside. There is a hidden state after every word, so we can ask for a verdict at
# any point: we simply classify the sentence so far. We draw its expected rating, the average of the
# classes from 0 (very negative) to 4 (very positive) weighted by their probabilities. Beneath that
# we draw the forget gates of the hand-written model, since `nn.LSTM` does not return its own. Has
# the network learned to forget at "but"? As a control, we also try each sentence with "and".


# %%
def running_rating(model, words):
    prefixes = [" ".join(words[:end]) for end in range(1, len(words) + 1)]
    return model.predict_proba(prefixes) @ np.arange(5)


def forget_gates(model, words):
    ids = torch.tensor(model.vocabulary_.encode(words), device=model.model_.output.weight.device)
    x = model.model_.embedding(ids[:, None])  # (words, 1, dim): a batch of one sentence
    gates = model.model_.forwards(x)[1][:, 0].detach().cpu()
    return gates.T[gates.mean(dim=0).argsort(descending=True)]  # (units, words)


praise, blame = "the acting is wonderful", "the plot is dull"
reviews = [f"{praise} , but {blame} .", f"{blame} , but {praise} ."]

# %% tags=["hide-input"]
figure, panels = plt.subplots(2, 2, figsize=(9, 5.5), sharex="col", sharey="row")
for (top, bottom), review in zip(panels.T, reviews, strict=True):
    words = review.split()
    for link, style, colour in [("but", "o-", sl.plots.colour("lstm")), ("and", "--", "grey")]:
        linked = review.replace("but", link).split()
        ratings = np.array([running_rating(model, linked) for model in lstms])
        top.plot(ratings.mean(axis=0), style, color=colour, label=f'with "{link}"')
        top.fill_between(range(len(words)), ratings.min(0), ratings.max(0), color=colour, alpha=0.2)
    gates = forget_gates(hand_written, words)
    shades = bottom.imshow(gates, "Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    bottom.set_xticks(range(len(words)), words, rotation=45, ha="right", rotation_mode="anchor")
    bottom.grid(False)
panels[0, 0].set(ylabel="expected rating (0 to 4)", ylim=(0, 4))
panels[0, 0].legend(title="mean and range of the seeds", loc="lower left")
panels[1, 0].set(ylabel="unit, most retentive first")
figure.colorbar(shades, ax=panels[1], label="forget gate (1 keeps all)")
figure.suptitle("The verdict moves at the adjectives, and leans towards the later one")
sl.plots.show(figure, alt="Ratings along two reviews jump at each adjective; below, forget gates.")

# %% [markdown]
# Both reviews start at neutral, move sharply at the first adjective, stay on that side over several
# words, and turn at the second. They have the same words, and the one that ends in praise ends
# higher, though only near neutral. On the left, the opinion starts to fade after "but" sooner than
# after "and", so the network has learned something of our trick. On the right, "but" and "and" give
# almost the same ratings.
#
# The gates are far less tidy than ours. Where we would have put a white stripe under "but", there
# is only a somewhat paler one. Mostly the units just keep things for different lengths of time:
# those at the top hold on through most words, while those at the bottom remember little but the
# latest. The clearest stripe is the dark one at the full stop, which brings no news and tells most
# units to keep what they have.
#
# ## What is word order worth?
#
# The LSTM can use order. It does not follow that order earns it much on real reviews. The usual
# evidence is that it beats a bag of words, but the two differ in many ways, and the gain might come
# from the gates or from the extra weights. A cleaner experiment keeps the model and removes the
# order: we shuffle the words of every sentence.
#
# There are two ways to do this, and they answer different questions. Shuffling only the test
# sentences asks whether our trained model *relies* on order. Shuffling the training sentences too
# asks how well it could have done *without* order. Guess how many points each will cost.

# %%
import random


def shuffled(split):
    generator = random.Random(0)
    sentences = [sl.text.tokenise(text) for text in split.texts]
    texts = [" ".join(generator.sample(words, len(words))) for words in sentences]
    return sl.data.Split(texts, split.labels)


jumbled_test = shuffled(sst.test)
print(sst.test.texts[1], jumbled_test.texts[1], sep="\n")
jumbled_lstms = train(shuffled(sst.train), shuffled(sst.dev))

# %%
truth = np.array(sst.test.labels)
conditions = {
    "LSTM, words in order": (lstms, sst.test),
    "LSTM, shuffled in testing only": (lstms, jumbled_test),
    "LSTM, shuffled throughout": (jumbled_lstms, jumbled_test),
}
right = {  # (seeds, sentences)
    name: np.array([model.predict(test) == truth for model in models])
    for name, (models, test) in conditions.items()
}
accuracies = {name: hits.mean(axis=1) for name, hits in right.items()}
title = "Most of the LSTM's accuracy survives shuffling"
axes = sl.plots.scores(accuracies, label="Test accuracy", title=title)
sl.plots.show(axes, alt="Test accuracy by seed, for words in order and two kinds of shuffling.")

# %% [markdown]
# Before reading much into these gaps we need their standard errors. The models sat the same test,
# so we can take the difference sentence by sentence, averaged over the seeds, and find the standard
# error of its mean. This *paired* comparison cancels out the sentences that are easy or hard for
# both. A gap of less than two standard errors could well be luck. We also look separately at the
# sentences where order ought to matter most, those with a "but" or a negation.

# %%
from scipy.stats import sem


def gap(first, second, rows=slice(None)):
    differences = (first.mean(axis=0) - second.mean(axis=0))[rows]
    return f"{100 * differences.mean():+.1f} ± {100 * sem(differences):.1f}"


turns = {"but", "not", "n't", "no", "never"}
turning = np.array([not turns.isdisjoint(sl.text.tokenise(text)) for text in sst.test.texts])
groups = {"all": np.full(len(truth), True), "but or negation": turning, "the rest": ~turning}
in_order, *controls = right
changes = {
    f"{group} ({rows.sum():,})": [gap(right[name], right[in_order], rows) for name in controls]
    for group, rows in groups.items()
}
pd.DataFrame(changes, index=controls).rename_axis(columns="change in accuracy (points)")

# %% [markdown]
# Word order is worth a little over three points. That is more than four standard errors, so we can
# believe it. It is somewhat more than the gain that Elbaghdadi and Hussain published for the step
# from their best bag of words to their LSTM (43.0% to 45.2%, with word2vec vectors where we use
# spaCy's). The two kinds of shuffling cost about the same here: training on shuffled sentences did
# not make the model any better at reading them. The cost looks about twice as large where there is
# a "but" or a negation. We expected it to be larger there, but the two groups differ by less than
# two standard errors of their difference, so the table does not establish that.
# [Chapter 9](09_sentence_length.ipynb) goes further into where each encoder fails, and into telling
# a real gap from luck.
#
# The surprise is how little is lost. Always giving the commonest answer scores under 30%, and with
# every sentence scrambled the LSTM keeps most of its lead over that. This is a fact about this
# model on these reviews, in which the choice of words usually gives the game away. It is no
# evidence that order is unimportant in English, nor that a better reader could not make more of it.
#
# ## A class or a score?
#
# So far we have treated the five labels as five unrelated names. If a review is very negative,
# cross-entropy charges the same for probability spent on "negative" as on "very positive", and
# accuracy counts the two answers as equally wrong. That seems to waste something we know. Two other
# *heads*, or last layers, build the scale in. Both begin by reducing the sentence's vector to a
# single score $s$.
#
# The **regression** head squashes the score into a rating, and is trained on its squared distance
# from the label $y$. To predict a class, it rounds the rating.
#
# $$
# \hat{y} = 4\, \sigma(s), \qquad \ell = (\hat{y} - y)^2
# $$
#
# This assumes that the classes are equally spaced. The **ordinal** head (McCullagh, 1980) assumes
# only that they are in order. It learns four thresholds $\theta_0 < \dots < \theta_3$ that cut the
# line into five stretches, and imagines that the label is the stretch where $s$ lands after a
# random nudge:
#
# $$
# P(y \le k) = \sigma(\theta_k - s).
# $$
#
# A class's probability is the difference between two neighbouring sigmoids, and the loss is
# cross-entropy again. In code, a head is a class with two methods: `log_probabilities` gives the
# classes' probabilities, and `loss` is what training minimises. A head with no `loss` of its own
# inherits cross-entropy.

# %%
# Copied from sentlab/models: heads.py (RegressionHead, OrdinalHead)
# To try a change, edit this cell and run it. Then run the cells below it again.
import torch
from torch import Tensor, nn

from sentlab.models.heads import Head


class RegressionHead(Head):
    """rating = (classes - 1) sigmoid(s), trained by squared error and rounded to a class.

    The labels are rescaled to `positions` from 0 to classes - 1, keeping their relative gaps.
    """

    ordered = True
    positions: Tensor

    def __init__(self, classes: int) -> None:
        super().__init__(classes)
        self.register_buffer("positions", torch.arange(float(classes)))

    def set_labels(self, labels: list) -> None:
        values = torch.tensor(labels, dtype=torch.double) - labels[0]
        self.positions.copy_(values * (self.classes - 1) / values[-1])

    def rating(self, scores: Tensor) -> Tensor:
        return (self.classes - 1) * scores[:, 0].sigmoid()

    def loss(self, scores: Tensor, targets: Tensor) -> Tensor:
        return (self.rating(scores) - self.positions[targets]) ** 2

    def log_probabilities(self, scores: Tensor) -> Tensor:
        # A rating has no probabilities of its own. This bell curve peaks at the rounded rating.
        distances = self.rating(scores)[:, None] - self.positions
        return (-(distances**2)).log_softmax(dim=1)


class OrdinalHead(Head):
    """p(class <= k) = sigmoid(t_k - s), with learned, rising thresholds t (McCullagh 1980)."""

    ordered = True

    def __init__(self, classes: int) -> None:
        super().__init__(classes)
        # Learning the gaps' logarithms keeps the thresholds in order. They start evenly likely.
        start = torch.logit(torch.arange(1, classes) / classes)
        self.first = nn.Parameter(start[:1].clone())
        self.log_gaps = nn.Parameter(start.diff().log())

    def thresholds(self) -> Tensor:
        return torch.cat([self.first, self.log_gaps.exp()]).cumsum(0)  # (classes - 1,)

    def log_probabilities(self, scores: Tensor) -> Tensor:
        # sigmoid(a) - sigmoid(b) = sigmoid(a) sigmoid(-b) (1 - exp(b - a)), whose log is stable.
        margins = self.thresholds() - scores  # (batch, classes - 1)
        pad, log_sigmoid = nn.functional.pad, nn.functional.logsigmoid
        widths = (-torch.expm1(-self.log_gaps.exp())).log()
        below, above = log_sigmoid(margins), log_sigmoid(-margins)
        return pad(below, (0, 1)) + pad(above, (1, 0)) + pad(widths, (1, 1))


# %% [markdown]
# We pass these classes as `head=`, so an edit to the cell, such as `abs` in place of the square,
# changes the results below. The ordinal head computes its differences in an indirect way that
# avoids rounding errors. After training we check it against the plain formula, and draw it.

# %%
regressors = train(sst.train, sst.dev, head=RegressionHead)
ordinals = train(sst.train, sst.dev, head=OrdinalHead)

# %%
head = ordinals[0].head_
thresholds = head.thresholds().detach()
s = torch.linspace(thresholds[0] - 3, thresholds[-1] + 3, 200, device=thresholds.device)[:, None]
at_most = torch.sigmoid(thresholds - s)  # P(y <= k), for k from 0 to 3
plain = at_most.diff(prepend=torch.zeros_like(s), append=torch.ones_like(s))
probabilities = head.log_probabilities(s).exp().detach()
book.expect(torch.allclose(probabilities, plain, atol=1e-5), "the head equals the plain formula")

figure, axes = plt.subplots(figsize=(7.5, 3.2))
shades = sl.plots.colours.DIVERGING
axes.stackplot(s[:, 0].cpu(), probabilities.T.cpu(), colors=shades, labels=sst.class_names)
axes.plot(thresholds.cpu(), [0.5] * 4, "ko", label="thresholds")
axes.set(xlabel="score s", ylabel="probability, stacked", xmargin=0, ylim=(0, 1))
axes.set_title("The ordinal head turns one score into five probabilities")
axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
sl.plots.show(figure, alt="Five bands between four sigmoids, from very negative to very positive.")

# %% [markdown]
# Slice the picture vertically at any score, and the five thicknesses are the five probabilities.
# The boundaries are one curve shifted four times, and each crosses one half at its threshold. This
# head can hesitate between neighbours, but it has no way to say "either wonderful or dreadful".
#
# To judge the heads fairly we need a measure that knows about the scale too. The *mean absolute
# error* (MAE) is the average number of classes by which a prediction misses. We also count the
# blunders, which miss by two or more, and how often a model dares to say "very". Which head do you
# expect to win on accuracy, and which on MAE?


# %%
def report(predictions):  # name: (seeds, sentences)
    rows = {}
    for name, predicted in predictions.items():
        misses = np.abs(predicted - truth)
        rows[name] = {
            "accuracy by seed (%)": " ".join(f"{100 * a:.1f}" for a in (misses == 0).mean(axis=1)),
            "mean (%)": f"{100 * np.mean(misses == 0):.1f}",
            "MAE": f"{misses.mean():.3f}",
            "blunders (%)": f"{100 * np.mean(misses >= 2):.1f}",
            'says "very" (%)': f"{100 * np.isin(predicted, [0, 4]).mean():.1f}",
        }
    return pd.DataFrame(rows).T


# %%
heads = {"classification": lstms, "regression": regressors, "ordinal": ordinals}
answers = {name: np.array([m.predict(sst.test) for m in models]) for name, models in heads.items()}
misses = {name: np.abs(predicted - truth) for name, predicted in answers.items()}
print("change from classification, with its standard error")
for name in ["regression", "ordinal"]:
    new, old = misses[name], misses["classification"]
    print(f"{name}: accuracy {gap(new == 0, old == 0)} points, MAE {gap(new, old)} hundredths")
    book.expect(new.mean() < 0.8 * np.abs(truth - 2).mean(), f"{name} beats always saying neutral")
print(f'{np.isin(truth, [0, 4]).mean():.1%} of the true labels say "very"')
report(answers)

# %% [markdown]
# Knowing about the scale has not helped. The ordinal head is a little worse than plain
# classification on both measures, by two or three standard errors. (These standard errors leave out
# the luck of the seeds, and one classification seed did unusually well.) Regression is clearly less
# accurate, as Elbaghdadi and Hussain also found (43.8% against 45.2%), and they left the reason as
# an open question. There is a clue in the table. Regression is within about a standard error of
# classification on MAE, it makes the fewest blunders, and it says "very" least often. It looks
# cautious rather than ignorant.
#
# Take a sentence that is very positive with probability 0.4, positive with 0.3, neutral with 0.1
# and negative with 0.2. What should you answer? To be exactly right most often, give the likeliest
# class, or *mode*, 4. To make the absolute error smallest, give the *median*, 3, where the
# probabilities, added from either end, pass one half. To make the squared error smallest, give the
# *mean*, 2.9. Doubt drags a mean towards the middle of the scale, and squared error trains the
# regression head to report a mean.
#
# If that is the explanation, we should be able to make our classifier behave like a regressor
# without retraining it, just by reading its probabilities differently.

# %%
p = np.array([model.predict_proba(sst.test) for model in lstms])  # (seeds, sentences, classes)
readings = {
    "classification, mode": p.argmax(axis=2),
    "classification, median": (p.cumsum(axis=2) < 0.5).sum(axis=2),
    "classification, rounded mean": (p @ np.arange(5)).round(),
    "regression": answers["regression"],
}
report(readings)

# %% [markdown]
# The first three rows are the very same networks. Read by their mean, they say "very" less often,
# blunder less and lose nearly three points of accuracy. All three changes make them more like the
# regression head. So over half of the gap in accuracy comes from the question that we asked, rather
# than from what the network learned. And as the theory promised, the mode has the best accuracy and
# the median the lowest MAE, though the margins in MAE are slim.
#
# Is sentiment a class or a score, then? It depends on what a mistake costs you. With five levels
# and thousands of examples, a good plan is to learn the probabilities of the classes, and only then
# choose the answer that suits your measure.
#
# ## Reading from both ends
#
# Our LSTM meets the last word just before its verdict, whereas the first must survive the whole
# sentence. A *bidirectional* LSTM, or BiLSTM, treats both ends alike. It runs a second LSTM, with
# weights of its own, from right to left, and joins the two final states. Look back at its class:
# `mirror` reverses each sentence's real words only, so that the padding still comes last. It costs
# nearly twice as much, so we train it from one seed.

# %%
bilstm = sl.Classifier(BiLSTM, **settings).fit(sst.train, dev=sst.dev)
print(f"BiLSTM on dev: {bilstm.score(sst.dev):.1%}")
print("LSTM on dev:  ", *(f"{model.score(sst.dev):.1%}" for model in lstms))
book.expect(bilstm.score(sst.dev) > 0.4, "the BiLSTM scores over 40% on dev")

# %% [markdown]
# Its score lies among those of the LSTM's seeds, so we see no gain here. The BiLSTM is most useful
# in tasks that label every word, where it lets each position see both sides. Our
# [parser](../book/parser.md), which finds a sentence's phrases, is an example. The transformers of
# [chapter 15](15_transformers.ipynb) go further, and let every word look directly at every other.
#
# Either way, the model takes a sentence for a chain. Yet "but" joins two whole statements, and
# "not" applies to a whole phrase. In the [next chapter](08_tree_lstm.ipynb) we hand the network
# that structure.
#
# ## Summary
#
# - An LSTM updates a memory at every word. Its gates choose what to keep, what to write and what to
#   show, and the additive update protects against vanishing gradients.
# - Trained gates share the work among many units, and seldom read like rules.
# - Shuffling the words isolates the value of order. On SST-5 it is real, and only a few points.
# - Regression and ordinal heads build in the order of the labels, but did not beat classification
#   here. Accuracy rewards the mode, absolute error the median, and squared error the mean.

# %% [markdown]
# ## Exercises
#
# ### 1. Implement: how much of each word survives?
#
# Write out $\mathbf{c}_t = \mathbf{f}_t \odot \mathbf{c}_{t-1} + \mathbf{i}_t \odot \mathbf{u}_t$
# for three words, substituting each step into the next. You will find that the last memory is a
# weighted sum of what the words wrote, with weights made of forget gates alone. Compute those
# weights. In our first example, "clever" has 0.2 and "dull" has 1. A tensor has no `[::-1]`, but it
# has `flip`. Allow for gates that are exactly 0.
#
# Then pass in `forget_gates(hand_written, reviews[0].split()).T`, and average over the units. How
# much of "wonderful" is left at the full stop? Do all the units agree?


# %% tags=["exercise"]
def survival(f):
    """Forget gates, a tensor of shape (words, units), give a tensor of the same shape.

    Its row t is the share of what word t wrote that is still in memory after the last word.
    """
    # BEGIN SOLUTION
    later = torch.cat([f[1:], torch.ones_like(f[:1])])
    return later.flip(0).cumprod(dim=0).flip(0)
    # END SOLUTION


sl.checks.survival(survival)

# %% tags=["solution"]
words = reviews[0].split()
shares = survival(forget_gates(hand_written, words).T)
across_units = {"mean": shares.mean(dim=1).tolist(), "largest": shares.amax(dim=1).tolist()}
pd.DataFrame(across_units, index=words).T.round(2)

# %% [markdown] tags=["solution"]
# **Answer.** Word $t$ has the weight $\mathbf{f}_{t+1} \odot \dots \odot \mathbf{f}_n$. Its own
# gate acts before it writes, so the last word's weight is 1. In our run only a few per cent of
# "wonderful" survived on average, and yet the most retentive unit kept most of it. A few slow units
# carry the early words. These weights cover only the direct path: a word also shapes what later
# words write, through $\mathbf{h}$.

# %% [markdown]
# ### 2. Implement: an answer for any cost
#
# The mode, the median and the mean are three cases of one rule. Let `costs[y, k]` be what you pay
# for answering `k` when the truth is `y`, and give the answer whose expected cost is least. Use it
# on `p[0]` to recover the chapter's three readings. Then suppose that recommending a bad film
# (answering 3 or 4 when the truth is 0 or 1) is five times as costly as any other mistake. How do
# the answers shift?


# %% tags=["exercise"]
def cheapest_answer(probabilities, costs):
    """Arrays of shape (sentences, classes) and (classes, classes) give a class a sentence."""
    # BEGIN SOLUTION
    return (probabilities @ costs).argmin(axis=1)
    # END SOLUTION


sl.checks.cheapest_answer(cheapest_answer)

# %% tags=["solution"]
distance = np.abs(np.subtract.outer(np.arange(5), np.arange(5)))
wary = np.sign(distance)
wary[:2, 3:] = 5
tables = {"mode": np.sign(distance), "median": distance, "rounded mean": distance**2}
for name, costs in tables.items():
    same = cheapest_answer(p[0], costs) == readings[f"classification, {name}"][0]
    assert same.mean() > 0.999, f"these costs should give the {name}"
for name, costs in {"equal costs": np.sign(distance), "wary": wary}.items():
    print(f"{name}: recommends {np.mean(cheapest_answer(p[0], costs) > 2):.1%} of the films")

# %% [markdown] tags=["solution"]
# **Answer.** A cost of 1 for every mistake gives the mode, $|y - k|$ the median, and $(y - k)^2$
# the rounded mean. The wary costs withdraw the recommendations that carry a fair chance of a bad
# film, and add none. Nothing is retrained, but the rule is only as good as the probabilities.

# %% [markdown]
# ### 3. Predict and run: shuffled and backwards
#
# The labels of `sl.data.load("toy")` follow rules about "not", "very" and "but". Train a small LSTM
# on it three times: on the sentences as they are, shuffled, and written backwards, treating the dev
# set in the same way. Predict the three accuracies first. Chapter 5 gives you a limit for one of
# them.


# %% tags=["solution"]
def backwards(split):
    return sl.data.Split([" ".join(text.split()[::-1]) for text in split.texts], split.labels)


toy = sl.data.load("toy")
small = {"dim": 32, "options": {"hidden": 48, "dropout": 0}, "learning_rate": 0.01}
small |= {"batch_size": 50, "epochs": book.choose(full=15, offline=2)}
orders = {"in order": lambda split: split, "shuffled": shuffled, "backwards": backwards}
for name, order in orders.items():
    reader = sl.Classifier(LSTM, **small).fit(order(toy.train))
    print(f"{name:9} {reader.score(order(toy.dev)):.1%} on the toy treebank's dev set")

# %% [markdown] tags=["solution"]
# **Answer.** In order, the LSTM is all but perfect. Shuffled, it sees only a bag of words, and
# falls below chapter 5's ceiling, a far greater loss than on SST. Backwards, it is all but perfect
# again. Reversing is a fixed rearrangement that could be undone, so it destroys no information, and
# a model trained on it learns the rules in their mirror image. (The offline profile trains too
# briefly to show this.)

# %% [markdown]
# ### 4. Open question: two kinds of neutral
#
# A review may be neutral because it is lukewarm, or because it is full of praise and blame that
# cancel. Find examples of each in the dev set. Can any of our three heads tell them apart? Design
# one that could, and a way to test it.

# %% [markdown] tags=["solution"]
# **Answer.** The regression and ordinal heads reduce a sentence to one score, so they cannot.
# Classification could put its probability on both sides of neutral, but that would mean doubt about
# the label, and training rewards "neutral" for both kinds. A head might instead give two scores,
# for praise and for blame. A good answer sees that the sentence's label fixes only their
# difference, so something else must teach the rest. The treebank's phrase labels can: call a
# sentence mixed if it holds both a positive and a negative phrase, and test on the neutral
# sentences alone, against a baseline that only looks for "but".

# %% [markdown]
# ## Further reading
#
# - Hochreiter and Schmidhuber (1997), [Long short-term
#   memory](https://doi.org/10.1162/neco.1997.9.8.1735), introduces the model. The forget gate came
#   later, in Gers, Schmidhuber and Cummins (2000), [Learning to
#   forget](https://doi.org/10.1162/089976600300015015). Greff et al. (2017), [LSTM: a search space
#   odyssey](https://arxiv.org/abs/1503.04069), take the parts out one at a time and find that gate
#   among the most important.
# - Levy, Lee, FitzGerald and Zettlemoyer (2018), [Long short-term memory as a dynamically computed
#   element-wise weighted sum](https://arxiv.org/abs/1805.03716), develops the view of the first
#   exercise.
# - Elbaghdadi and Hussain, "Encoding sentences with neural models", compare bags of words, LSTMs
#   and regression on this data.
# - Pham et al. (2021), [Out of order](https://arxiv.org/abs/2012.15180), show that much larger
#   models also keep most of their right answers when the words are shuffled.
# - McCullagh (1980), [Regression models for ordinal
#   data](https://doi.org/10.1111/j.2517-6161.1980.tb01109.x), is the source of the ordinal head.
