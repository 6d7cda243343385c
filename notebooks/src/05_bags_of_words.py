# %% [markdown]
# # Bags of words
#
# **How far does one get with no word order?**
#
# We have a vector for every word. What people write, though, is sentences, and a sentence can be of
# any length while a classifier wants an input of one size. Something has to turn many vectors into
# one. That something is a *sentence encoder*, and this chapter builds the simplest there is: tip
# the words into a bag, forget their order, and add them up.
#
# By the end you will be able to write a training loop for a sentence classifier, judge whether its
# score means anything, and prove that there are sentences which no bag of words will get right.
#
# The chapter runs in about two minutes. It downloads 0.8 MB of film reviews
# and about 400 MB of pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## The task
#
# The Stanford Sentiment Treebank (Socher et al., 2013) holds sentences from film reviews. People
# rated each one, and their ratings were sorted into five classes, numbered from 0 for very negative
# to 4 for very positive. The task, known as SST-5, is to predict the class from the words. (A
# *treebank* also records how each sentence's words group into phrases, and this one rates every
# phrase too.)

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch

sst = book.dataset("sst5")
train, dev, test = sst.train, sst.dev, sst.test
print(f"{len(train):,} training, {len(dev):,} dev and {len(test):,} test sentences\n")
for label, name in enumerate(sst.class_names):
    texts = [text for text, own in zip(train.texts, train.labels, strict=True) if own == label]
    example = next(text for text in texts if 30 < len(text) < 55)
    print(f"{label} {name:13} {len(texts) / len(train):4.0%}   {example}")

# %% [markdown]
# The three parts have three jobs. The model's weights are fitted to the *training* set. Our own
# choices, such as when to stop, are made on the development set, or *dev* set. The *test* set is
# kept for the final score, since any set that we use to choose a winner will flatter that winner.
#
# ## Two scores to beat
#
# *Accuracy* is the share of sentences given exactly the right class, and it means little until we
# know what comes for free. Our first baseline, *majority*, reads nothing and always answers with
# the commonest training class. The second counts words and adjacent pairs of words, and scales each
# count down the more sentences contain it, so that "tedious" outweighs "the". That weighting is
# called TF-IDF. A linear *support vector machine* (SVM), a close relative of logistic regression,
# then fits a weight for each word or pair and each class.
#
# We also need to know how much of a score is luck. If a model is right with probability $a$, its
# accuracy on $N$ randomly drawn sentences is like the share of heads in $N$ tosses of a bent coin,
# and has a *standard error* of $\sqrt{a(1-a)/N}$.


# %%
def standard_error(accuracy, count):
    return (accuracy * (1 - accuracy) / count) ** 0.5


baselines = {"Majority": sl.training.majority(), "TF-IDF + SVM": sl.training.tfidf_svm()}
for name, baseline in baselines.items():
    accuracy = baseline.fit(train.texts, train.labels).score(dev.texts, dev.labels)
    print(f"{name:12} {accuracy:.1%} on dev, ± {standard_error(accuracy, len(dev)):.1%}")
floor = baselines["Majority"].score(dev.texts, dev.labels)

# %% [markdown]
# About one time in three, a score will miss the model's true accuracy by more than its standard
# error. So a lead of one percentage point on this dev set is not news. Nor should the low numbers
# alarm you: look at the examples again, and ask how often you would hit the very class.
#
# ## A bag small enough to check by hand
#
# Give every word a vote for each class. Throughout these chapters,
# $\mathbf{x}_1, \dots, \mathbf{x}_n$ are the vectors of a sentence's $n$ words, each a row of the
# embedding table $E$. In the *bag-of-words* model, BOW, those vectors are the votes, and the
# sentence's scores are their sum, plus a bias:
#
# $$
# \mathbf{s} = \mathbf{x}_1 + \dots + \mathbf{x}_n + \mathbf{b}.
# $$
#
# Scores can be any real numbers. The *softmax* turns them into probabilities, by making them
# positive and dividing by their total. If the true class is $y$, the *cross-entropy* loss then
# charges the model for its surprise:
#
# $$
# p_k = \frac{\exp s_k}{\sum_j \exp s_j}, \qquad \ell = -\log p_y.
# $$
#
# Try it with three classes, no bias and made-up votes, on the positive review "slow but funny".

# %%
words, classes = ["slow", "but", "funny"], ["negative", "neutral", "positive"]
x = torch.tensor([[1.0, 0, -1], [0, 1, 0], [-1, 0, 3]], requires_grad=True)  # (words, classes)

s = x.sum(dim=0)
p = s.exp() / s.exp().sum()
loss = -p[2].log()
loss.backward()
builtin = torch.nn.functional.cross_entropy(s, torch.tensor(2))
assert torch.isclose(loss, builtin), "our loss should equal PyTorch's cross-entropy"
print(f"loss: {loss:.2f}\ngradient for each word's votes:\n{x.grad.numpy().round(2)}")

# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3))
grid = torch.vstack([x, s]).detach()
left.imshow(grid, cmap="RdBu", vmin=-6, vmax=6, aspect="auto")
for (row, column), value in np.ndenumerate(grid):
    left.text(column, row, f"{value:.0f}", ha="center", va="center", size=12)
left.axhline(2.5, color="black")
left.set(title="Votes", xticks=range(3), xticklabels=classes)
left.set_yticks(range(4), [*words, "sum, s"])
right.bar_label(right.bar(classes, p.detach(), color=sl.plots.colour("bow")), fmt="%.2f")
right.set(title="Softmax of the sum", ylabel="probability", ylim=(0, 1))
figure.suptitle("Words vote, the votes are added, and softmax makes probabilities")
sl.plots.show(figure, alt="Three words' votes sum to 0, 1 and 2, which become 0.09, 0.24 and 0.67.")

# %% [markdown]
# Add down the columns to get $(0, 1, 2)$. The exponentials are 1, 2.72 and 7.39, which total 11.11,
# so "positive" has probability 0.67 and the loss is $-\log (7.39 / 11.11) \approx 0.41$.
#
# The call `loss.backward()` finds the gradient by *backpropagation*: it applies the chain rule to
# each operation, from the loss back to the weights. Here the gradient is
# $\mathbf{p} - \mathbf{e}_y$, the prediction minus the one-hot truth, and it is *the same for every
# word*. A step downhill makes "slow" more positive by exactly as much as "funny". The model cannot
# tell which word caused the label. It finds out only over many sentences, as "slow" occurs in bad
# reviews and "funny" in good ones.
#
# ## Add or multiply?
#
# Why add, though? Mitchell and Lapata (2008) compared ways to compose two word vectors, chief among
# them the sum $\mathbf{x}_1 + \mathbf{x}_2$ and the entry-by-entry product
# $\mathbf{x}_1 \odot \mathbf{x}_2$. Their vectors measured how strongly a word goes with each of
# many context words, as in [chapter 4](04_counts.ipynb). Here is a made-up pair.

# %%
bank = pd.Series({"loan": 6, "cash": 5, "river": 4, "reeds": 2, "boots": 0})
muddy = pd.Series({"loan": 0, "cash": 0, "river": 3, "reeds": 2, "boots": 7})
pd.DataFrame({"muddy": muddy, "bank": bank, "sum": muddy + bank, "product": muddy * bank}).T

# %% [markdown]
# The sum keeps whatever *either* word suggests, so a muddy bank still has to do with loans. The
# product keeps only what *both* suggest, and picks out the right sense of "bank". On short phrases,
# Mitchell and Lapata found that it matched people's judgements of similarity better than the sum.
#
# Will that carry over to whole sentences and dense vectors? We compose each sentence from spaCy's
# pretrained vectors, scale the result to unit length, and fit a logistic regression, which is a
# *linear layer* (a matrix product plus a bias) with a softmax. Make your prediction first.

# %%
from sklearn.linear_model import LogisticRegression

vectors = book.vectors()


def compose(split, operation):
    rows = [vectors.rows(sl.text.tokenise(text)) for text in split.texts]  # -1 if unknown
    composed = np.array([operation(vectors.matrix[r[r >= 0]], axis=0, dtype=float) for r in rows])
    return composed / np.linalg.norm(composed, axis=1, keepdims=True).clip(min=1e-300)


# %%
for name, operation in book.progress({"sum": np.sum, "product": np.prod}.items(), "Fitting"):
    regression = LogisticRegression(C=10, max_iter=1000)
    regression.fit(compose(train, operation), train.labels)
    inputs = compose(dev, operation)
    accuracy, largest = regression.score(inputs, dev.labels), np.median(abs(inputs).max(axis=1))
    print(f"{name:7} {accuracy:.1%} on dev; a typical vector's largest entry is {largest:.3f}")
    book.expect(name == "product" or accuracy > floor + 0.05, "the sum beats the majority baseline")

# %% [markdown]
# The sum already beats the SVM. The product does no better than the majority baseline, and its
# largest entry says why. Multiply twenty numbers together and small differences compound, until one
# entry has the whole of the vector's length. And since the entries of a dense vector have signs,
# any one word can flip the result. A rule that suits two non-negative vectors does not suit twenty
# signed ones. From here on, we add.
#
# ## Three bags
#
# We follow Elbaghdadi and Hussain's *Encoding Sentences with Neural Models* through three models.
# BOW has just five numbers for each word. The *continuous* bag of words, CBOW, gives each word 300,
# and maps their sum to five scores. (It shares its name, and its bag, with word2vec's CBOW, but
# here it predicts a label.) *Deep* CBOW puts two *hidden layers* of 100 numbers in between, each of
# which $\tanh$ squashes into the range $-1$ to 1:
#
# $$
# \begin{aligned}
# \text{CBOW:} \quad \mathbf{s} &= W \textstyle\sum_i \mathbf{x}_i + \mathbf{b} \\
# \text{Deep CBOW:} \quad \mathbf{s} &= W_3 \tanh\bigl(W_2 \tanh(W_1 \textstyle\sum_i
# \mathbf{x}_i + \mathbf{b}_1) + \mathbf{b}_2\bigr) + \mathbf{b}_3
# \end{aligned}
# $$
#
# CBOW has sixty times BOW's weights, and yet it can express nothing new. Because
# $W \sum_i \mathbf{x}_i = \sum_i W \mathbf{x}_i$, it is BOW with the votes $W \mathbf{x}_i$. Only
# the deep model lets one word change the effect of another.
#
# Here are the three models in PyTorch. They share a base class, `Encoder`, as do the models of the
# next three chapters. Each model's `encode` makes the *sentence vector* $\mathbf{z}$, and `forward`
# passes that to the layer called `output`. (The `dropout` between them is off for now, and
# [chapter 6](06_cnn.ipynb) explains it.)
#
# Sentences go through several at a time, in a *batch*. `tokens` has a row of word ids for each
# sentence, with *padding*, the id 0, at the end of the shorter rows. `lengths` says how many words
# of each row are real, and the *mask* made from it keeps the padding out of the sum.
#
# The cell is a copy of the package's source. Every bag in this chapter is trained from this cell,
# so if you edit it and run the chapter again from here, the results are those of your version.

# %%
# Copied from sentlab/models: encoder.py (Encoder), bags.py (CBOW, DeepCBOW, Bias, BOW)
# To try a change, edit this cell and run it. Then run the cells below it again.
from typing import Any

import torch
from torch import Tensor, nn

from sentlab.models.dropout import Dropout


class Encoder(nn.Module):
    """`encode` makes one vector for each sentence, and a last layer, `output`, scores it."""

    output: nn.Module

    def __init__(self, embedding: nn.Embedding, dropout: float = 0.0) -> None:
        super().__init__()
        if not 0 <= dropout < 1:
            raise ValueError(f"dropout must be at least 0 and under 1, not {dropout!r}")
        self.embedding = embedding
        self.dropout: nn.Dropout = Dropout(dropout)

    def encode(self, *inputs: Any, **named: Any) -> Tensor:
        """The sentence vectors, (batch, size), from the same arguments as `forward`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `encode`")

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """Scores, (batch, outputs), from padded word ids, (batch, time), and true lengths."""
        return self.output(self.dropout(self.encode(tokens, lengths)))


class CBOW(Encoder):
    """scores = W (x_1 + ... + x_n) + b. With `mean`, the sum is divided by n."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, mean: bool = False, dropout: float = 0.0
    ) -> None:
        super().__init__(embedding, dropout)
        self.mean = mean
        self.output = nn.Linear(embedding.embedding_dim, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        x = self.embedding(tokens)  # (batch, time, dim)
        mask = torch.arange(x.shape[1], device=x.device) < lengths[:, None]  # False for padding
        total = (x * mask[:, :, None]).sum(dim=1)  # (batch, dim)
        return total / lengths[:, None] if self.mean else total


class DeepCBOW(CBOW):
    """scores = W3 tanh(W2 tanh(W1 (x_1 + ... + x_n) + b1) + b2) + b3."""

    def __init__(
        self,
        embedding: nn.Embedding,
        outputs: int,
        hidden: int = 100,
        mean: bool = False,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, outputs, mean, dropout)
        self.first = nn.Linear(embedding.embedding_dim, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, outputs)

    def encode(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        total = super().encode(tokens, lengths)
        return self.second(self.first(total).tanh()).tanh()  # (batch, hidden)


class Bias(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(size))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.bias


class BOW(CBOW):
    """scores = x_1 + ... + x_n + b, where each word's vector is its vote for each class.

    Pretrained vectors are wider than that, so a linear map turns them into votes, and the model
    is then the same as CBOW.
    """

    embeds_votes = True  # asks `Classifier` for random vectors with one number for each class

    def __init__(self, embedding: nn.Embedding, outputs: int) -> None:
        super().__init__(embedding, outputs)
        if embedding.embedding_dim == outputs:
            self.output = Bias(outputs)


# %% [markdown]
# A sentence's scores should not depend on the other sentences in its batch. Mistakes with padding
# are common and raise no error, so test this on every model that you write.

# %%
torch.manual_seed(0)
untrained = DeepCBOW(nn.Embedding(10, 300), outputs=5).eval()
together = untrained(torch.tensor([[2, 3, 4, 3], [5, 6, 0, 0]]), torch.tensor([4, 2]))
alone = untrained(torch.tensor([[5, 6]]), torch.tensor([2]))
print(f"padding changes the short sentence's scores by {(together[1] - alone[0]).abs().max():.0e}")
book.expect(torch.allclose(together[1], alone[0], atol=1e-5), "padding does not change the scores")

# %% [markdown]
# ## Training
#
# ### From texts to batches
#
# First we number the words, with a *vocabulary* made from the training set alone. Any other word
# gets the id 1, for "unknown". `sl.training.batches` then tokenises the texts, looks up their ids
# and pads them. It goes through the data once, which is called an *epoch*, and gives the model's
# inputs and the labels for each batch. Here is a batch of three short sentences.

# %%
vocabulary = sl.text.Vocabulary.count(map(sl.text.tokenise, train.texts))
brief = train.take(row for row, text in enumerate(train.texts) if len(text) < 40)[:3]
(tokens, lengths), labels = next(sl.training.batches(brief, vocabulary, 3, shuffle=False))
print(*brief.texts, sep="\n")
print(f"\n{vocabulary}\ntokens:\n{tokens}\nlengths: {lengths}\nlabels: {labels}")

# %% [markdown]
# We also need to measure accuracy. `model.eval()` switches off anything that is meant only for
# training, such as dropout, and `torch.no_grad()` saves the work of preparing for backpropagation.

# %%
device = sl.devices.choose_device()  # a GPU, if there is one


@torch.no_grad()
def evaluate(model, split):
    model.eval()
    right = 0
    for inputs, labels in sl.training.batches(split, vocabulary, 500, shuffle=False, device=device):
        right += (model(*inputs).argmax(dim=1) == labels).sum().item()
    return right / len(split)


# %% [markdown]
# ### The loop
#
# For each batch, training does four things.
#
# 1. The *forward pass* computes the scores, and from them the batch's mean loss.
# 2. The old gradients are cleared, because PyTorch adds new gradients to the ones that it has.
# 3. Backpropagation finds the gradient of the loss for every weight.
# 4. The *optimiser* takes a step against the gradient. Ours is *Adam*, a form of gradient descent
#    that scales the step separately for each weight, under one overall *learning rate*.
#
# After each epoch we measure dev accuracy, and copy the weights if they are the best so far. At the
# end we put that copy back. This is called *early stopping*.

# %%
from copy import deepcopy


def fit(model, epochs, learning_rate):
    optimiser = torch.optim.Adam(model.parameters(), lr=learning_rate)
    best_accuracy, best_weights = -1, None
    for epoch in book.progress(range(1, epochs + 1), "Epochs"):
        model.train()
        losses = []
        for inputs, labels in sl.training.batches(train, vocabulary, 50, seed=epoch, device=device):
            loss = nn.functional.cross_entropy(model(*inputs), labels)  # 1. forward pass
            optimiser.zero_grad()  # 2. clear the old gradients
            loss.backward()  # 3. backpropagation
            optimiser.step()  # 4. update the weights
            losses.append(loss.item())

        accuracy = evaluate(model, dev)
        print(f"epoch {epoch}: training loss {np.mean(losses):.2f}, dev accuracy {accuracy:.1%}")
        if accuracy > best_accuracy:
            best_accuracy, best_weights = accuracy, deepcopy(model.state_dict())
    model.load_state_dict(best_weights)


# %% [markdown]
# We train BOW. Its embedding table has five votes for each word, and they start at zero.

# %%
votes = nn.Embedding.from_pretrained(torch.zeros(len(vocabulary), 5), freeze=False)
bow = BOW(votes, outputs=5).to(device)
fit(bow, epochs=8, learning_rate=0.005)
print(f"the weights that we kept score {evaluate(bow, dev):.1%} on dev")
book.expect(evaluate(bow, dev) > floor + 0.05, "BOW beats the majority baseline")

# %% [markdown]
# The training loss falls in every epoch, but dev accuracy soon stops rising. So the last weights
# need not be the best. This loop can train any model in this chapter and the next two.
#
# ### The same loop in one call
#
# From now on `sl.Classifier` does these steps for us. We give it a model's class, and its `fit`
# builds the vocabulary, the embedding table and the model, runs the loop, and keeps the weights
# that did best on dev. It then takes plain text. Its scores will differ from our loop's. For a bag,
# its default learning rate is 0.001, a fifth of ours, and it measures and keeps a running average
# of the latest weights, which is less noisy than the weights after a single step.

# %%
first = sl.Classifier(BOW, epochs=3).fit(train, dev=dev)
for label in first.predict(["A warm and funny film.", "The plot is a dull, awful mess."]):
    print(sst.class_names[label])
history = first.history_.astype({"epoch": int}).set_index("epoch")
history[["train_loss", "dev_loss", "dev_accuracy"]].round(3)

# %% [markdown]
# A name in place of the class, as in `sl.Classifier("bow")`, trains the package's own copy.
# [Changing a model](../book/changing-models.md) describes both ways.
#
# ## Comparing the bags
#
# The three bags start from random word vectors and learn them. A fourth model is Deep CBOW with
# spaCy's vectors, which stay *frozen*: training may not change them. The *seed* decides the
# starting weights and the batches, so we run three. Which model will come first, and which will fit
# its training set best?

# %%
recipes = {
    "BOW": {"model": BOW},
    "CBOW": {"model": CBOW},
    "Deep CBOW": {"model": DeepCBOW},
    "Deep CBOW, pretrained": {"model": DeepCBOW, "vectors": vectors, "freeze": True},
}
seeds = book.choose(full=[0, 1, 2], offline=[0])
runs = {name: [] for name in recipes}
for name, recipe in book.progress(recipes.items(), "Models"):
    for seed in seeds:
        classifier = sl.Classifier(**recipe, epochs=12, seed=seed)
        runs[name].append(classifier.fit(train, dev=dev))
        book.expect(classifier.score(dev) > floor + 0.05, f"{name} beats the majority baseline")
    print(f"{name:21} on dev:", *(f"{run.score(dev):.1%}" for run in runs[name]))

# %% tags=["hide-input"]
histories = {name: [run.history_ for run in runs[name]] for name in runs}
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
sl.plots.learning_curves(histories, y="train_loss", title="Sentences trained on", ax=left)
sl.plots.learning_curves(histories, y="dev_accuracy", title="New sentences", ax=right)
figure.legend(left.lines, histories, loc="outside lower center", ncols=4, handlelength=3)
left.get_legend().remove()
right.get_legend().remove()
figure.suptitle("The bags that fit the training set best do worst on new sentences")
alt = "CBOW and Deep CBOW lose dev accuracy as their loss falls. The pretrained model stays on top."
sl.plots.show(figure, alt=alt)

# %% [markdown]
# Each line is the mean of the seeds, and its band is their range. On the left, all start below
# $\log 5 \approx 1.61$, the loss of an even guess, and CBOW and Deep CBOW plunge towards zero, so
# closely that one line hides the other. On the right, those same two peak almost at once and then
# decline. This is *overfitting*. [Chapter 1](01_one_hot.ipynb) found that half the vocabulary
# occurs only once, so most sentences have a private word, whose vector can simply store the answer.
# BOW can do the same, as it did in our own loop. But it has only five weights a word, and at this
# lower learning rate they change too slowly for that.
#
# The pretrained model cannot alter its word vectors. It has to find what positive words have in
# common, and that extends to words it never trained on. ([Chapter 14](14_words_and_pictures.ipynb)
# makes use of this to name kinds of picture that a model has never seen.) In time it overfits too,
# which is why we keep the best epoch and not the last. Our choices made, we open the test set.

# %%
accuracies = {name: [one.score(test.texts, test.labels)] for name, one in baselines.items()}
accuracies |= {name: [run.score(test) for run in runs[name]] for name in runs}
title = "Pretrained vectors help; width and depth alone do not"
axes = sl.plots.scores(accuracies, label="Test accuracy", title=title)
sl.plots.show(axes, alt="Three bags score about as the SVM does. The pretrained one is ahead.")

# %%
published = dict(zip(recipes, [22.3, 30.7, 33.6, 43.0], strict=True))  # their Table 1
ours = pd.Series({name: np.mean(scores) for name, scores in accuracies.items()})
table = {
    "ours (%)": 100 * ours,
    "standard error": 100 * standard_error(ours, len(test)),
    "published by Elbaghdadi and Hussain (%)": pd.Series(published),
}
pd.DataFrame(table, index=ours.index).map("{:.1f}".format, na_action="ignore").fillna("")

# %% [markdown]
# There are two kinds of luck here. One is the seed's, and the figure's bands show it as a standard
# deviation (SD) either side of the mean. The other is in the draw of the test sentences. The
# table's standard error measures that, and more seeds do nothing to reduce it. By either yardstick,
# the three bags are hard to separate, and none has a mean above the SVM's score. Only the
# pretrained model stands clear. Most of the credit belongs to its vectors, since their plain sum
# with a logistic regression got most of the way there on dev.
#
# The published figure for that model, with word2vec's GoogleNews vectors in place of spaCy's, is a
# couple of points below ours. The other three are far lower, and BOW's is no better than the
# majority baseline. The paper gives 10,000 steps at a learning rate of 0.0005, but neither the
# batch size nor the starting weights. Suppose that each step saw one sentence, and that the votes
# began with a variance of 1, as PyTorch's embeddings do.

# %%
guess = {"steps": book.choose(full=10_000, offline=300), "batch_size": 1, "learning_rate": 0.0005}
starts = {"our small votes": 0.1, "votes of variance 1": 3**0.5}  # uniform within ± these limits
for start, limit in starts.items():
    short = sl.Classifier(BOW, **guess, random_range=limit, average=0).fit(train)
    print(f"{short.score(dev):.1%} on dev, from {start}")

# %% [markdown]
# The two together are enough to produce such a score: little more than one epoch of small steps
# cannot wash out large random votes. We do not know that this is what happened. But a gap between
# two models can be a gap in how far they were trained, and a baseline is the cheapest way to
# notice. [Chapter 10](10_reproduction.ipynb) puts more published figures to the test.
#
# ## What a bag cannot see
#
# ### Negation
#
# "Not good" is worse than "good", and "not bad" is better than "bad". To BOW and CBOW, however,
# "not" is one more voter:
#
# $$
# \mathbf{s}(\text{not good}) - \mathbf{s}(\text{good}) = \mathbf{x}_{\text{not}}
# = \mathbf{s}(\text{not bad}) - \mathbf{s}(\text{bad}).
# $$
#
# It must push both the same way. Deep CBOW is free of that constraint, so has it learned better?
# The treebank's rated phrases can tell us. We collect the dev and test phrases that follow a
# *negator* ("not", "n't" or "never"), with their labels before and after negation. A model's
# verdict is its *expected rating*: the average of the class numbers 0 to 4, weighted by their
# probabilities.

# %%
NEGATORS = {"not", "n't", "never"}


def negations(trees):
    for tree in trees:
        for phrase in map(tree.subtree, range(len(tree))):
            if not phrase.is_leaf:
                first, rest = phrase.children  # such as "is n't" and "very funny"
                if len(first.words) <= 2 and first.words[-1].lower() in NEGATORS:
                    yield rest.text, rest.label, phrase.text, phrase.label


# %%
pairs = pd.DataFrame(negations(dev.trees + test.trees), columns=["plain", "was", "negated", "is"])
changes = {"Treebank labels": pairs["is"] - pairs["was"]}
for name in ["BOW", "Deep CBOW, pretrained"]:
    before, after = (runs[name][0].predict_proba(pairs[form]) for form in ["plain", "negated"])
    changes[name] = (after - before) @ np.arange(5)  # the change in the expected class
by_class = pd.DataFrame(changes).groupby(pairs["was"])
means, errors = by_class.mean(), by_class.sem()
people = means["Treebank labels"]
book.expect(people[0] > 0 > people[4], "negation raises the lowest rating and lowers the highest")

# %% tags=["hide-input"]
figure, axes = plt.subplots()
for name in changes:
    colour = sl.plots.colours.INK if name == "Treebank labels" else sl.plots.colour(name)
    axes.errorbar(means.index, means[name], errors[name], marker="o", color=colour, label=name)
axes.axhline(0, color="grey", linewidth=0.8, zorder=0)
axes.set_xticks(range(5), [f"{sst.class_names[k]}\n({n})" for k, n in by_class.size().items()])
axes.set(xlabel="the phrase before negation (number of phrases)", ylabel="mean change (classes)")
axes.set_title("What negation does depends on the phrase, but the bags barely notice")
axes.legend(title="mean ± standard error")
sl.plots.show(figure, alt="The labels' line falls steeply through zero; the models' barely tilt.")

# %% [markdown]
# Follow the black line. For people, negation lifts a negative phrase and brings a positive one a
# long way down. BOW's line is all but flat, as the algebra foretold: it has learned that "not" is a
# mildly negative word, which on average it is. The deep model's tilts the right way, but it gives
# no real lift to a negative phrase. To be fair, both were trained on whole sentences and never saw
# a phrase's label. But the habit shows in whole sentences too.

# %%
reviews = pd.DataFrame({"text": dev.texts, "label": dev.labels})
reviews["missed"] = runs["Deep CBOW, pretrained"][0].predict(dev) < 2
reviews["negated"] = [not NEGATORS.isdisjoint(sl.text.tokenise(text)) for text in dev.texts]
praise = reviews[reviews["label"] > 2]
for negated, missed in praise.groupby("negated")["missed"]:
    kind = "with a negator" if negated else "with no negator"
    print(f"of {len(missed)} positive sentences {kind}, it calls {missed.mean():.0%} negative")
print("\nThe shortest that it missed with a negator:")
print(*sorted(praise.query("negated and missed")["text"], key=len)[:3], sep="\n")

# %% [markdown]
# Praise that uses a negator is far more likely to be mistaken for blame.
#
# ### Order
#
# With enough data, Deep CBOW could learn what "not" does to "bad". The next limit is absolute.
# Addition ignores order, and so does multiplication. Two sentences with the same words have the
# same sum, so whatever network follows must give them the same answer. If their labels differ, at
# least one answer is wrong.
#
# That gives a ceiling which we can compute with no training. Group the sentences by their bag of
# words; the best that any such model can do is to give each group its commonest label. We try it on
# the *toy treebank*, a synthetic set of reviews that the package generates from a small grammar and
# labels by rule. Many of its sentences come with a twin, on purpose.

# %%
toy = sl.data.load("toy")
table = pd.DataFrame({"text": toy.dev.texts, "label": toy.dev.labels})
bags = table.groupby([" ".join(sorted(text.split())) for text in toy.dev.texts])
ceiling = bags["label"].agg(lambda labels: labels.value_counts().max()).sum() / len(table)

bag = sl.Classifier(DeepCBOW, epochs=15).fit(toy.train, dev=toy.dev)
print(f"no bag of words can pass {ceiling:.1%}; Deep CBOW reaches {bag.score(toy.dev):.1%}")
book.expect(bag.score(toy.dev) <= ceiling < 0.8, "Deep CBOW stays under a ceiling of below 80%")

# %% [markdown]
# Here is a pair whose labels lie as far apart as they can, with the model's five probabilities for
# each.

# %%
clashes = [group for _, group in bags if group["label"].nunique() > 1]
twins = max(clashes, key=lambda group: (np.ptp(group["label"]), -len(group["text"].iloc[0])))
probabilities = bag.predict_proba(twins["text"])
book.expect(np.allclose(probabilities, probabilities[0], atol=1e-5), "the twins get one answer")
for text, label, row in zip(twins["text"], twins["label"], probabilities, strict=True):
    print(f"{text}\n    is {toy.class_names[label]}; the model gives {row.round(2)}")

# %% [markdown]
# The twins mean opposite things and get identical probabilities. More layers, more data and more
# training might bring the model closer to the ceiling, but nothing will take it through.
#
# Real reviews seldom come in such pairs, and their words usually point the same way, which is why
# bags do as well as they do. To do better, a model has to see which word stands next to which. The
# [next chapter](06_cnn.ipynb) gives it a window to look through.
#
# ## Summary
#
# - Fit on the training set, choose on dev, and report on test. Read every accuracy beside a
#   baseline and a standard error, which is about one point on SST-5's test set.
# - Softmax turns scores into probabilities, and cross-entropy is the surprise at the true class.
# - A training step is a forward pass, backpropagation and an update. Keep the weights that do best
#   on dev.
# - A sum of word vectors is a serviceable sentence vector. Their product is not.
# - Bags that learn their own vectors overfit quickly, and do not beat TF-IDF with an SVM.
#   Pretrained vectors are what moves the score.
# - A linear bag gives "not" one fixed effect, and no bag can tell two orders of the same words
#   apart.

# %% [markdown]
# ## Exercises
#
# ### 1. Implement: the mean of a padded batch
#
# A sum grows with the length of the sentence, so many encoders take the mean. Write it for a batch
# in which sentence `i` has `lengths[i]` real words, at least one, followed by padding. The numbers
# in the padding can be anything finite. Try to do without a loop, and without looking back at
# `CBOW.encode`.


# %% tags=["exercise"]
def mean_vector(vectors, lengths):
    """Tensors of shape (batch, time, dim) and (batch,) give the means, of shape (batch, dim)."""
    # BEGIN SOLUTION
    real = torch.arange(vectors.shape[1], device=vectors.device) < lengths[:, None]
    return (vectors * real[:, :, None]).sum(dim=1) / lengths[:, None]
    # END SOLUTION


sl.checks.mean_vector(mean_vector)

# %% [markdown] tags=["solution"]
# **Answer.** Padding has to be kept out twice, from the sum and from the count. With
# `vectors.mean(dim=1)`, a sentence's vector would depend on the longest sentence in its batch.

# %% [markdown]
# ### 2. Implement: carry the negation to the words
#
# An old remedy for negation changes the tokens and leaves the model alone (Pang, Lee and
# Vaithyanathan, 2002). Put `NOT_` before every token that lies between a negator and the next
# punctuation mark, or the end, so that "not very good, but fun" becomes
# `not NOT_very NOT_good , but fun`.
#
# When the check passes, give BOW the setting
# `tokeniser=lambda text: mark_negation(sl.text.tokenise(text))` and fit it on `train.texts` and
# `train.labels`. What does it gain? Why does the proof about order no longer apply, and what would
# go wrong with pretrained vectors?


# %% tags=["exercise"]
def mark_negation(tokens):
    """A list of tokens gives a list of the same length, with the negated ones marked."""
    negators, punctuation = {"not", "n't", "never"}, {",", ".", ";", ":", "!", "?"}
    # BEGIN SOLUTION
    marked, negating = [], False
    for token in tokens:
        negating = negating and token not in punctuation
        marked.append(f"NOT_{token}" if negating else token)
        negating = negating or token in negators
    return marked
    # END SOLUTION


sl.checks.mark_negation(mark_negation)

# %% tags=["solution"]
marking = sl.Classifier(BOW, epochs=book.choose(full=12, offline=4))
marking.set_params(tokeniser=lambda text: mark_negation(sl.text.tokenise(text)))
marking.fit(train.texts, train.labels, dev=(dev.texts, dev.labels))
for name, one in {"plain": runs["BOW"][0], "marked": marking}.items():
    before, after = (one.predict_proba(pairs[form]) for form in ["plain", "negated"])
    change = pd.Series((after - before) @ np.arange(5)).groupby(pairs["was"]).mean()
    print(f"{name:6} {one.score(dev.texts, dev.labels):.1%} on dev, {len(one.vocabulary_):,} types")
    print("       change on negating each class:", change.round(2).tolist())

# %% [markdown] tags=["solution"]
# **Answer.** `NOT_good` and `NOT_bad` now have votes of their own, so negation can push them in
# opposite directions. Expect little, though. In our run the negation line tilted slightly the right
# way, and dev accuracy stayed within the spread of BOW's seeds: the new types are rare, and each
# has to be learned from nothing. The proof fails because the tokeniser has read the order: two
# orders of the same words may now give different bags. Pretrained tables have no row for
# `NOT_good`, so the very words that matter would lose their vectors.

# %% [markdown]
# ### 3. Predict and run: say it twice
#
# `options={"mean": True}` makes CBOW average its vectors. For given weights and a bias of zero, can
# that change which class wins? And what becomes of the winning class's probability when a review is
# written out twice, with the sum and with the mean? Predict both, then train each model for two
# epochs and try it on the dev set.

# %% tags=["solution"]
for mean in [False, True]:
    cbow = sl.Classifier(CBOW, options={"mean": mean}, epochs=2).fit(train)
    repeated = ([" ".join([text] * times) for text in dev.texts] for times in [1, 2])
    once, twice = (cbow.predict_proba(texts).max(axis=1).mean() for texts in repeated)
    print(f"mean={mean}: the winner's probability averages {once:.2f}, and {twice:.2f} said twice")

# %% [markdown] tags=["solution"]
# **Answer.** Dividing every score by $n$ leaves their order alone, so with no bias the same class
# wins. Saying it twice doubles the sum's scores, apart from the bias, and the softmax sharpens: the
# model takes repetition for fresh evidence. The mean does not move. The two still train
# differently, since the mean also divides each word's gradient by $n$.

# %% [markdown]
# ### 4. Open question: how much needs order?
#
# Our ceiling would be close to 100% on real reviews, since hardly any two share a bag. How would
# you estimate what share of SST really *needs* word order? You may use human readers. What would
# you show them, and what might mislead you?

# %% [markdown] tags=["solution"]
# **Answer.** One design gives some readers the sentences and others the same words in alphabetical
# order, and compares each group's agreement with the labels. A good answer sees that readers of
# whole sentences also disagree, so the measure is the gap between the groups; that nobody should
# see both forms of a sentence; and that people can often rebuild a short sentence from its words,
# which hides their use of order. It uses the standard error to choose how many sentences to show.
# [Chapter 7](07_lstm.ipynb) runs the experiment with a network as the reader.

# %% [markdown]
# ## Further reading
#
# - Mitchell and Lapata (2008), [Vector-based models of semantic
#   composition](https://aclanthology.org/P08-1028/), sets out the additive and multiplicative
#   families and tests them against human judgements.
# - Pang, Lee and Vaithyanathan (2002), [Thumbs up?](https://aclanthology.org/W02-1011/), is an
#   early study of bags of words on film reviews. Wang and Manning (2012), [Baselines and
#   bigrams](https://aclanthology.org/P12-2018/), shows how strong a well-made linear baseline can
#   be.
# - Iyyer et al. (2015), [Deep unordered composition rivals syntactic methods for text
#   classification](https://aclanthology.org/P15-1162/), takes the deep bag further by averaging,
#   and by dropping words in training.
# - Socher et al. (2013), [Recursive deep models for semantic compositionality over a sentiment
#   treebank](https://aclanthology.org/D13-1170/), describes the labels and has its own study of
#   negation.
