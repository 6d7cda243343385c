# %% [markdown]
# # The Tree-LSTM
#
# **Does syntax help?**
#
# A sentence reaches us one word after another, but that is not how it is put together. Words form
# phrases and phrases form larger ones, by the rules that we call *syntax*. Meaning is largely
# *compositional*: what a phrase means depends on what its parts mean. The [LSTM](07_lstm.ipynb) has
# to discover all this for itself.
#
# A *Tree-LSTM* is told. With each sentence it takes a *parse tree*, which has a *node* for every
# word and phrase. A phrase's parts are its *children*, the words are the *leaves*, and the whole
# sentence is the *root*, drawn at the top. The model works upwards from the leaves.
#
# By the end you will be able to write a Tree-LSTM as a short recursive function, explain how to
# batch trees that all have different shapes, and separate what the model gains from syntax from
# what it gains from extra labels. You will also change its equations and train your own version.
#
# The chapter runs in about five minutes on two cores. It downloads 0.8 MB of film reviews and about
# 400 MB of pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## Four words, two trees
#
# A critic calls a film "not good but great". To see why that is praise, let us score phrases from
# $-2$ to $2$ by three rules. An adjective has a score of its own: 1 for "good" and 2 for "great".
# "Not" flips a score and weakens it to $\pm 1$. "But" averages its two sides, counting the second
# twice and rounding away from zero. These rules, with one for "very", generate the toy treebank of
# [chapter 5](05_bags_of_words.ipynb), which we will need again.
#
# The rules do not say what to apply first. That is the job of the tree. Work out both
# "(not good) (but great)" and "not (good (but great))" before you look.

# %%
import matplotlib.pyplot as plt

sentiments = ["very negative", "negative", "neutral", "positive", "very positive"]
readings = {  # a node's label is its score plus 2
    "(not good) (but great)": "(3 (1 (2 not) (3 good)) (4 (2 but) (4 great)))",
    "not (good (but great))": "(1 (2 not) (4 (3 good) (4 (2 but) (4 great))))",
}
figure, panels = plt.subplots(1, 2, figsize=(7.5, 2.8))
for axes, (title, brackets) in zip(panels, readings.items(), strict=True):
    sl.plots.tree(sl.trees.from_brackets(brackets), sentiments, title=title, legend=False, ax=axes)
figure.suptitle("The same words in the same order can mean opposite things")
sl.plots.show(figure, alt="Two trees over 'not good but great': one positive root, one negative.")

# %% [markdown]
# Each node shows its phrase's score, from a red $--$ to a blue $++$. On the left, "not" reaches
# only "good", which becomes $-1$, and the root is $(-1 + 2 \times 2) / 3 = 1$. On the right it
# covers everything, and turns a 2 into $-1$. How far a word reaches is called its *scope*, and a
# tree states it outright. Notice too how we computed the answer. Each node needed its two children
# and nothing else. We now keep that procedure, and replace the scores by vectors and the rules by
# something that can be learned.
#
# ## An LSTM with two pasts
#
# A step of the LSTM has one predecessor, with a memory $\mathbf{c}$ and a hidden state
# $\mathbf{h}$. A phrase has two, its left and right children. Tai, Socher and Manning (2015) make
# the natural change, and give each child a forget gate of its own. Write
# $[\mathbf{h}_L; \mathbf{h}_R]$ for the children's hidden states, end to end. Then
#
# $$
# \begin{aligned}
# \mathbf{g} &= \sigma(U_g [\mathbf{h}_L; \mathbf{h}_R] + \mathbf{b}_g)
# \quad \text{for each gate } \mathbf{g} = \mathbf{o}, \mathbf{i}, \mathbf{f}_L, \mathbf{f}_R \\
# \mathbf{u} &= \tanh(U_u [\mathbf{h}_L; \mathbf{h}_R] + \mathbf{b}_u) \\[4pt]
# \mathbf{c} &= \mathbf{i} \odot \mathbf{u} + \mathbf{f}_L \odot \mathbf{c}_L +
# \mathbf{f}_R \odot \mathbf{c}_R \\
# \mathbf{h} &= \mathbf{o} \odot \tanh \mathbf{c}.
# \end{aligned}
# $$
#
# Every gate sees both children, which is what our rules require. On finding "but" at the start of
# its right child, a node can close $\mathbf{f}_L$ and discount the left. On finding "not" on the
# left, it can close $\mathbf{f}_R$ and write the opposite opinion through $\mathbf{u}$.
#
# Words enter only at the leaves. A leaf has nothing to forget, so its memory is just
# $\mathbf{i} \odot \mathbf{u}$, with the gates computed from the word's vector $\mathbf{x}$ by
# another matrix, $W$. The root's $\mathbf{h}$ is the sentence vector $\mathbf{z}$. In the code,
# `leaf` and `branch` follow the equations line by line. Every Tree-LSTM in this chapter is trained
# from this cell, and at the end we will ask you to change it.

# %%
# Copied from sentlab/models: tree_lstm.py (TreeLSTM)
# To try a change, edit this cell and run it. Then run the cells below it again.
import torch
from torch import Tensor, nn

from sentlab.models.tree_encoder import TreeEncoder


class TreeLSTM(TreeEncoder):
    """A phrase's state (h, c) is made from those of its left and right children."""

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 150, dropout: float = 0.2
    ) -> None:
        super().__init__(embedding, dropout)
        self.W = nn.Linear(embedding.embedding_dim, 3 * hidden)
        self.U = nn.Linear(2 * hidden, 5 * hidden)
        self.output = nn.Linear(hidden, outputs)

    def leaf(self, x: Tensor) -> tuple[Tensor, Tensor]:
        o, i, u = self.W(x).chunk(3, dim=-1)  # each (words, hidden)
        c = i.sigmoid() * u.tanh()
        return o.sigmoid() * c.tanh(), c

    def branch(self, left: tuple, right: tuple) -> tuple[Tensor, Tensor]:
        (h_left, c_left), (h_right, c_right) = left, right  # each (phrases, hidden)
        o, i, f_left, f_right, u = self.U(torch.cat([h_left, h_right], dim=-1)).chunk(5, dim=-1)
        c = i.sigmoid() * u.tanh() + f_left.sigmoid() * c_left + f_right.sigmoid() * c_right
        return o.sigmoid() * c.tanh(), c


# %% [markdown]
# With `leaf` and `branch`, the whole model is a recursion: to find the state of a phrase, find the
# states of its children and combine them. We try it with untrained weights on some trees from the
# Stanford Sentiment Treebank.

# %%
sst = book.dataset("sst5")
trees = sst.train.trees[:100]
vocabulary = sl.text.Vocabulary.count(tree.words for tree in trees)
torch.manual_seed(0)
model = TreeLSTM(nn.Embedding(len(vocabulary), 300).requires_grad_(False), outputs=5).eval()


def state(tree):
    if tree.is_leaf:
        return model.leaf(model.embedding(torch.tensor(vocabulary.encode(tree.words))))
    left, right = tree.children
    return model.branch(state(left), state(right))


def recursive(trees):
    return torch.stack([state(tree)[0].flatten() for tree in trees])  # each root's h


# %% [markdown]
# ## Batching by height
#
# The recursion is correct, and painfully slow. It multiplies a large matrix by one vector at a
# time, so most of the effort goes on fetching the weights and on Python's bookkeeping. Sequences
# are easy to batch because every sentence has a first word and a second. Trees come in all shapes.
#
# Fortunately, shape is not what matters. Call a node's *height* the longest way down from it to a
# leaf. Its children are both lower than it is, so nodes of equal height never wait for one another,
# whichever trees they belong to. We can compute all the words at once, then all the phrases of
# height 1, and so on. In the left-hand tree above, "not good" and "but great" would go together.
# A `TreeBatch` sorts the nodes by height. The base class, `TreeEncoder`, has an `encode` that then
# calls `leaf` once, and `branch` once for each height, with a row for each node.


# %%
def tree_batch(trees):
    return sl.models.TreeBatch.of(trees, [vocabulary.encode(tree.words) for tree in trees])


def batched(trees):
    return model.encode(tree_batch(trees))


sizes = tree_batch(trees[:25]).level_sizes
print("phrases of height 1, 2, ... in 25 trees:", *sizes)
print(f"{sum(sizes)} calls of branch become {len(sizes)}")

# %% [markdown]
# A faster method is worth nothing unless it gives the same answer, and for training that includes
# the gradients. We check both, and time their computation in batches of 25.

# %%
import time


def run(encoder):
    model.zero_grad()
    started, roots = time.process_time(), []
    for first in range(0, len(trees), 25):
        roots.append(encoder(trees[first : first + 25]))
        roots[-1].sum().backward()
    seconds = time.process_time() - started
    gradients = [weight.grad.flatten() for weight in model.parameters() if weight.grad is not None]
    return seconds, [torch.cat(roots), torch.cat(gradients)]


# %%
run(batched)  # a first call pays for setting things up
with book.working("Timing the recursion"):
    (slow, expected), (fast, found) = run(recursive), run(batched)
for name, a, b in zip(["root states", "gradients"], expected, found, strict=True):
    print(f"{name:11}  relative difference {(a - b).norm() / a.norm():.0e}")
    book.expect((a - b).norm() < 1e-4 * a.norm(), f"batching does not change the {name}")
print(f"processor time for {len(trees)} trees, on {torch.get_num_threads()} thread(s):")
print(f"recursive {slow:.2f} s, batched {fast:.3f} s, {slow / max(fast, 1e-3):.0f} times as fast")

# %% [markdown]
# The two agree up to rounding. Not all of the gain is from batching as such, since `encode` also
# computes a repeated word only once.
#
# ## A label at every node
#
# So far we have trained on the labels of whole sentences. But the treebank's makers cut every
# sentence into phrases with a *parser*, a program that finds parse trees, and had people rate each
# phrase on its own (Socher et al., 2013). A Tree-LSTM computes a state for every phrase anyway, so
# at little extra cost we can put the same softmax layer on every node and add up all the losses.
# Let us see what that would give us.

# %%
import numpy as np
import pandas as pd

labels = {
    "roots": sst.train.labels,
    "all nodes": [label for tree in sst.train.trees for label in tree.labels],
}
shares = {f"{name} ({len(y):,})": 100 * np.bincount(y) / len(y) for name, y in labels.items()}
pd.DataFrame(shares, index=sst.class_names).T.round(1).rename_axis(columns="share of labels (%)")

# %% [markdown]
# There are some 37 times as many labels, though most belong to neutral scraps such as "of the
# film". The valuable ones say *where* an opinion arises and where it turns. With the root's label
# alone, the model knows only that something in twenty words was unkind.
#
# We train one model each way, on frozen pretrained vectors, and keep each one's best epoch on the
# dev set. The class inherits its `training_defaults` from `TreeEncoder`. Here they give five
# epochs, with the warm-up schedule and weight decay of [chapter 6](06_cnn.ipynb). Both models are
# scored on whole sentences. Do you expect the extra labels to help, when so few of them look like
# the test?

# %%
quick = {"epochs": 3, "learning_rate": 0.01, "options": {"hidden": 32}}
settings = {"vectors": book.vectors(), "freeze": True}
settings |= book.choose(full={}, offline=quick)

phrase_model = sl.Classifier(TreeLSTM, supervise="phrases", **settings)
root_model = sl.Classifier(TreeLSTM, supervise="root", **settings)
models = {"Tree-LSTM, every phrase": phrase_model, "Tree-LSTM, root only": root_model}
for classifier in book.progress(models.values(), "Models"):
    classifier.fit(sst.train, dev=sst.dev)
book.expect(phrase_model.score(sst.dev) > 0.48, "the phrase model scores over 48% on dev")
book.expect(root_model.score(sst.dev) > 0.42, "the root model scores over 42% on dev")

# %% tags=["hide-input"]
histories = {name: classifier.history_ for name, classifier in models.items()}
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
for axes, column in [(left, "dev_accuracy"), (right, "dev_loss")]:
    sl.plots.learning_curves(histories, y=column, ax=axes).get_legend().remove()
figure.legend(left.lines, histories, loc="outside lower center", ncols=2, handlelength=3.5)
figure.suptitle("With a label on every phrase, the model gets further on whole sentences")
sl.plots.show(figure, alt="Dev accuracy and dev loss by epoch, for phrase labels and root labels.")

# %% [markdown]
# After three epochs the root model starts to overfit: its dev accuracy falls and its dev loss rises
# sharply. The phrase model is ahead from the first epoch, and its accuracy rises until the last. As
# in the last chapter, we compare the two on the test set sentence by sentence, and give the gap
# with its standard error.

# %%
from scipy.stats import sem


def hits(classifier, split):
    return (classifier.predict(split) == np.array(split.labels)).astype(float)


def gap(first, second):
    return f"{100 * np.mean(first - second):+.1f} ± {100 * sem(first - second):.1f}"


with_phrases, with_roots = hits(phrase_model, sst.test), hits(root_model, sst.test)
print(f"test accuracy: every phrase {with_phrases.mean():.1%}, root only {with_roots.mean():.1%}")
print(f"gap: {gap(with_phrases, with_roots)} points")

# %% [markdown]
# The gap is smaller than on dev. It is still about two and a half standard errors, though it rests
# on one seed for each model. Here are the published figures for comparison. None of them uses
# spaCy's vectors, as we do.
#
# | Published Tree-LSTM | Word vectors | Labels | Test accuracy |
# |---|---|---|---|
# | Elbaghdadi and Hussain | word2vec | roots | 47.0% |
# | Elbaghdadi and Hussain | word2vec | roots and 8,000 phrases | 46.1% |
# | Tai, Socher and Manning | GloVe, fine-tuned | every node | 51.0% |
#
# Our two models are each within a standard error or so of their counterparts, so we claim to match
# them and no more. The middle row is Elbaghdadi and Hussain's Subtree LSTM, which we take to be
# their Tree-LSTM with extra examples. It gained nothing from phrases, but it sampled only a few in
# every hundred. [Chapter 10](10_reproduction.ipynb) returns to these figures.
#
# ## Watching it compose
#
# A model that has learned to label every node can show its working. We take the first short dev
# sentence with both a "but" and a negation, and set the model's labels under the treebank's.

# %%
example = next(
    tree
    for tree in sst.dev.trees
    if len(tree.words) <= 12 and "but" in tree.words and {"not", "n't"} & set(tree.words)
)
predicted = phrase_model.predict_nodes(example)
agreed = np.equal(predicted.labels, example.labels)

figure, (top, bottom) = plt.subplots(2, figsize=(8.5, 6.4))
sl.plots.tree(example, sst.class_names, title="Treebank", legend=False, ax=top)
sl.plots.tree(predicted, sst.class_names, title="Predicted", ax=bottom)
figure.suptitle(f"The model matches the treebank at {agreed.sum()} of {len(agreed)} nodes")
sl.plots.show(figure, alt=f"The tree of '{example.text}', with true and with predicted sentiments.")

# %% [markdown]
# Read upwards. The model agrees with the raters that "a waste of time" is very negative, and it
# softens that on meeting the phrase that ends in "but not". But it calls the whole sentence very
# negative, two classes below the raters' neutral. The treebank has faults too: its parser has cut
# "not" off from the words that it negates, and its raters moved from neutral to negative on adding
# the word "an".
#
# Your own sentences come without trees, so the package includes a small
# [parser](../book/parser.md), trained on this treebank, which the classifier calls when it is given
# plain text. Change the sentence below and run the cell again. Try a double negative, some faint
# praise, and sarcasm. When the root is wrong, go down the tree to the lowest node that you disagree
# with, and decide whether to blame the parser or the Tree-LSTM.

# %%
sentence = "The plot is not very original, but the acting is wonderful."

yours = phrase_model.predict_nodes(sentence)
verdict = sst.class_names[yours.label]
axes = sl.plots.tree(yours, sst.class_names, title=f"The model finds this sentence {verdict}")
sl.plots.show(axes, alt=f"The parsed tree of '{sentence}', whose root is {verdict}.")

# %% [markdown]
# ## Does the tree matter?
#
# Such pictures are persuasive, but we have not yet shown that syntax did any of the work. The
# control is to keep the model and the words, and change the trees. Besides the treebank's and our
# parser's, we try two shapes that know no grammar. A *balanced* tree cuts every phrase in half. A
# *right-branching* tree peels off one word at a time, which makes the Tree-LSTM much like an LSTM
# that reads backwards.


# %%
def reshaped(split):
    sentences = [tree.words for tree in split.trees]
    shapes = {
        "treebank": split.trees,
        "parsed": sl.parsing.parse(sentences),
        "balanced": [sl.trees.balanced(words) for words in sentences],
        "right-branching": [sl.trees.right_branching(words) for words in sentences],
    }
    return {name: sl.data.Split(split.texts, split.labels, shapes[name]) for name in shapes}


with book.working("Parsing"):
    train, dev, test = reshaped(sst.train), reshaped(sst.dev), reshaped(sst.test)

# %% tags=["hide-input"]
row = sst.dev.trees.index(example)
figure, panels = plt.subplots(2, 2, figsize=(9, 5.5))
for axes, (name, split) in zip(panels.flat, dev.items(), strict=True):
    tree = split.trees[row]
    sl.plots.tree(tree.with_labels([None] * len(tree)), title=name, ax=axes)
figure.suptitle("Four trees over one sentence: the lower two ignore what the words are")
sl.plots.show(figure, alt="One sentence under treebank, parsed, balanced, right-branching trees.")

# %% [markdown]
# Our parser is imperfect too: here it has stumbled on "dateflick".
#
# As with shuffled words in the last chapter, there are two experiments. First we feed each kind of
# tree to the phrase model that we already have. That tells us whether it *depends* on good trees,
# but it is unfair to the other shapes, which it has never seen. So we also train a new model on
# each shape, and test it on the same shape. These have to use root labels, because nobody has rated
# the phrases of a made-up tree.
#
# The table's first column is the *bracket F1*, which for these trees is the percentage of the
# treebank's phrases that a shape also has. Predict the order of the rows in both experiments.

# %%
retrained = {"treebank": root_model}
for name in book.progress(["parsed", "balanced", "right-branching"], "Shapes"):
    retrained[name] = sl.Classifier(TreeLSTM, **settings).fit(train[name], dev=dev[name])

table = {}
for name, split in test.items():
    swapped, fresh = hits(phrase_model, split), hits(retrained[name], split)
    table[name] = {
        ("", "bracket F1"): f"{100 * sl.parsing.bracket_f1(split.trees, sst.test.trees):.0f}",
        ("phrase model, trees swapped", "accuracy (%)"): f"{100 * swapped.mean():.1f}",
        ("phrase model, trees swapped", "change"): gap(swapped, with_phrases),
        ("root labels, retrained", "accuracy (%)"): f"{100 * fresh.mean():.1f}",
        ("root labels, retrained", "change"): gap(fresh, with_roots),
    }
pd.DataFrame(table).T.replace("+0.0 ± 0.0", "")

# %% [markdown]
# Read the swapped trees first. Our parser's trees serve the phrase model as well as the treebank's.
# Balanced trees cost it a point or so, which could be luck, and right-branching trees cost about
# four, which is clear. So the model does depend on its trees. Had we stopped there, we might have
# concluded that syntax helps.
#
# The retrained models tell another story. No shape does worse than the treebank's. Right-branching
# even comes first, but every gap is less than two standard errors, and all four are near the level
# of the last chapter's LSTM. Given root labels, a tree that knows no English does as well as the
# treebank's. Shi et al. (2018) report much the same on ten tasks.
#
# This does not prove that syntax is worthless. We ran one seed for each shape, and could easily
# miss a gain of a point or two. Nor can we say what balanced trees would do if *their* phrases had
# been rated. What we can say is that the one clear gain on these reviews came with the extra
# labels, and the tree was a cheap way to use them. [Chapter 9](09_sentence_length.ipynb) asks
# whether it helps more as sentences grow longer.
#
# ## A test that needs the tree
#
# Film reviews may simply be a poor place to look, since so many can be judged from a few strong
# words. In the toy treebank, composition is everything. A sentence's *depth* is the greatest number
# of negators, intensifiers (such as "very") and "but"s stacked above any one adjective. We train on
# depths up to 3 and test on new sentences that go far deeper. A model that has learned the rules
# should not care, while one that has learned a likeness of them will come apart.

# %%
toy = sl.data.load("toy")
seen = set(toy.train.texts + toy.dev.texts)
deep = {}
for depth in [3, 4, 6, 8, 12, 16]:
    split = sl.data.toy.generate(book.choose(full=500, offline=100), depth=depth, seed=1)
    deep[depth] = split.take(row for row, text in enumerate(split.texts) if text not in seen)
for depth in [3, 6]:
    print(f"depth {depth}: {deep[depth].texts[0]} ({sentiments[deep[depth].labels[0]]})")

# %% [markdown]
# To keep the contest fair, every model is equally small, gets root labels only and learns its word
# vectors from scratch, with no weight decay. Each sentence has just one parse, so the tree tells
# the Tree-LSTM nothing that the LSTM could not in principle work out. We add a Tree-LSTM on
# balanced trees, in case any tree will do.

# %%
small = {"dim": 32, "options": {"hidden": 48, "dropout": 0}, "learning_rate": 0.01}
small |= {"batch_size": 50, "epochs": book.choose(full=20, offline=6), "decoupled_decay": 0}


def on_balanced_trees(split):
    trees = [sl.trees.balanced(tree.words) for tree in split.trees]
    return sl.data.Split(split.texts, split.labels, trees)


def depth_test(model_class, prepare=lambda split: split):
    rows = []
    for seed in book.progress(book.choose(full=range(5), offline=[0]), "Seeds"):
        classifier = sl.Classifier(model_class, seed=seed, **small)
        classifier.fit(prepare(toy.train), dev=prepare(toy.dev))
        rows.append([classifier.score(prepare(split)) for split in deep.values()])
    return 100 * pd.DataFrame(rows, columns=list(deep))  # (seeds, depths)


# %%
results = {
    "Tree-LSTM, true trees": depth_test(TreeLSTM),
    "LSTM": depth_test(sl.models.LSTM),
    "Tree-LSTM, balanced trees": depth_test(TreeLSTM, on_balanced_trees),
}
means = pd.DataFrame({name: scores.mean() for name, scores in results.items()}).T
true_trees, balanced_trees = means.loc[["Tree-LSTM, true trees", "Tree-LSTM, balanced trees"], 8]
book.expect(true_trees > max(85, balanced_trees), "true trees score over 85% at depth 8, and lead")
means.round(1).rename_axis(columns="mean accuracy (%) at depth")

# %% tags=["hide-input"]
figure, axes = plt.subplots()
for (name, scores), style in zip(results.items(), ["o-", "s-", "^--"], strict=True):
    colour = sl.plots.colour(name)
    axes.plot(scores.mean(), style, color=colour, label=name)
    axes.fill_between(list(deep), scores.min(), scores.max(), color=colour, alpha=0.2, lw=0)
axes.axhline(20, color="grey", ls=":", label="chance")
axes.set(xlabel="depth of the test sentence (training stops at 3)", ylabel="accuracy (%)")
axes.set(title="Beyond the training depth, true trees lose the least accuracy", ylim=(0, 103))
axes.set_xticks(list(deep))
figure.legend(title="mean and range of the seeds", loc="outside lower center", ncols=4)
sl.plots.show(figure, alt="Accuracy falls with depth: least for true trees, most for balanced.")

# %% [markdown]
# At depth 3 all three look as if they have learned the language, and an ordinary test set would
# stop there. Further out they part company. With true trees, a deep sentence is only more of the
# same small steps, and the model is still about 90% right at depth 16, five times its training
# depth. The LSTM declines much faster. Balanced trees are worst of all, presumably because their
# cuts fall in new places as the sentences grow. So the right structure clearly helps when the
# labels really are compositional and the test goes beyond the training data. SST's test sentences
# are just like its training ones. For what a model with no tree can do on those, given far more
# text to learn from, see [chapter 15](15_transformers.ipynb).
#
# ## Any number of children
#
# Our model needs exactly two children, since $U$ has one half for the left and one for the right.
# In other kinds of tree a node may have any number. For these, Tai and colleagues give the
# *Child-Sum* Tree-LSTM. It computes $\mathbf{o}$, $\mathbf{i}$ and $\mathbf{u}$ from the sum of the
# children's hidden states, and a forget gate for each child $k$ from that child's own:
#
# $$
# \mathbf{f}_k = \sigma(U_f \mathbf{h}_k + \mathbf{b}_f), \qquad
# \mathbf{c} = \mathbf{i} \odot \mathbf{u} + \sum_k \mathbf{f}_k \odot \mathbf{c}_k.
# $$
#
# The price is that a sum has no order: swap two children and nothing changes. In the code, `branch`
# gets a row for every child, and `total` adds up the rows of each node's children.

# %%
# Copied from sentlab/models: child_sum.py (ChildSumTreeLSTM)
# To try a change, edit this cell and run it. Then run the cells below it again.
from collections.abc import Callable

from torch import Tensor, nn

from sentlab.models.tree_encoder import UnorderedTreeEncoder


class ChildSumTreeLSTM(UnorderedTreeEncoder):
    """A node has any number of children k, whose order is ignored, and may have a word x:

    o, i, u come from W x + U (h_1 + ... + h_n)        f_k = sigmoid(W_f x + U_f h_k)
    c = i * u + f_1 * c_1 + ... + f_n * c_n            h = o * tanh(c)
    """

    def __init__(
        self, embedding: nn.Embedding, outputs: int, hidden: int = 150, dropout: float = 0.5
    ) -> None:
        super().__init__(embedding, dropout)
        self.W = nn.Linear(embedding.embedding_dim, 3 * hidden)
        self.U = nn.Linear(hidden, 3 * hidden)
        self.U_f = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, outputs)
        self.W_f = nn.Linear(embedding.embedding_dim, hidden, bias=False)

    def leaf(self, x: Tensor) -> tuple[Tensor, Tensor]:
        o, i, u = self.W(x).chunk(3, dim=-1)  # each (words, hidden)
        c = i.sigmoid() * u.tanh()
        return o.sigmoid() * c.tanh(), c

    def branch(
        self, x: Tensor | None, children: tuple, parents: Tensor, total: Callable
    ) -> tuple[Tensor, Tensor]:
        h_k, c_k = children  # each (children, hidden)
        gates, f = self.U(total(h_k)), self.U_f(h_k)
        if x is not None:  # a dependency tree
            gates, f = gates + self.W(x), f + self.W_f(x)[parents]
        o, i, u = gates.chunk(3, dim=-1)  # each (nodes, hidden)
        c = i.sigmoid() * u.tanh() + total(f.sigmoid() * c_k)
        return o.sigmoid() * c.tanh(), c


# %%
child_sum = sl.Classifier(ChildSumTreeLSTM, **settings).fit(sst.train, dev=sst.dev)
print(f"on dev: Child-Sum {child_sum.score(sst.dev):.1%}, binary {root_model.score(sst.dev):.1%}")
book.expect(child_sum.score(sst.dev) > 0.4, "the Child-Sum model scores over 40% on dev")

# %% [markdown]
# Its authors use it on *dependency trees*. These have a word at every node, whose children are the
# words that depend on it. That word is the `x` in `branch`. To write such a tree down, give each
# word the number of its parent, or *head*, counting from 1, and give the root 0. In "not very
# good", both "not" and "very" might depend on "good", so the heads are 3, 3, 0.
#
# SST has no dependency trees, and a real project would get them from a dependency parser. For the
# toy treebank a simple rule will do: the head of a phrase is its last word.


# %%
def as_dependencies(tree):
    ends, heads = [end for _, end in tree.spans()], [0] * len(tree.words)
    for node, children in enumerate(tree.child_nodes()):
        for child in children[:-1]:
            heads[ends[child] - 1] = ends[node]  # the child's last word depends on the phrase's
    return sl.trees.DependencyTree.from_heads(tree.words, heads, tree.label)


toy_train, toy_dev = (list(map(as_dependencies, split.trees)) for split in [toy.train, toy.dev])
accuracy = sl.Classifier(ChildSumTreeLSTM, **small).fit(toy_train).score(toy_dev)
print(f"Child-Sum on the toy treebank's dependency trees: {accuracy:.1%} on dev")
book.expect(accuracy > 0.7, "the Child-Sum model scores over 70% on dependency trees")

# %% [markdown]
# It cannot be perfect on these trees. "Not" and "very" become children of the same adjective, so it
# cannot tell which of them applies first.
#
# ## Your own Tree-LSTM
#
# Which parts of `branch` does the model need? You can now find out. First we train the package's
# own copy, by giving its name, as a reference that your edits cannot change.

# %%
reference = sl.Classifier("tree-lstm", **settings).fit(sst.train, dev=sst.dev)

# %% [markdown]
# Go back to the `TreeLSTM` cell, under "An LSTM with two pasts", and replace the line for `c` in
# `branch` with one of these. Predict the effect first.
#
# | Idea | The new line |
# |---|---|
# | No forget gates | `c = i.sigmoid() * u.tanh() + c_left + c_right` |
# | No memory from the children | `c = i.sigmoid() * u.tanh()` |
# | One gate chooses a child | `c = torch.lerp(c_left, c_right, f_right.sigmoid())` |
#
# Run that cell, and then the one below, which trains your model on SST-5. You need not run the
# cells in between. Until you make an edit, the two models differ only through rounding.

# %%
mine = sl.Classifier(TreeLSTM, **settings).fit(sst.train, dev=sst.dev)
my_hits, reference_hits = hits(mine, sst.dev), hits(reference, sst.dev)
print(f"on dev: your Tree-LSTM {my_hits.mean():.1%}, the reference {reference_hits.mean():.1%}")
print(f"gap: {gap(my_hits, reference_hits)} points")

# %% [markdown]
# We compare on dev, because you are choosing between models. A gap of less than two standard errors
# could be luck, and so could the result of one seed: pass `seed=1` to see. If your change makes no
# difference on SST, try `depth_test(TreeLSTM).mean()`, which is a harder test of composition. Then
# try an idea of your own. Any new layers go in `__init__`, and [Changing a
# model](../book/changing-models.md) works through a Tree-GRU.
#
# ## Summary
#
# - A Tree-LSTM builds each phrase's state from its children's, with a forget gate for each child.
# - Nodes of equal height can be computed together, with the same result as the recursion. For a new
#   tree model, you write only `leaf` and `branch`.
# - On SST-5, a label at every node was worth about three points. With root labels alone, we could
#   not tell real trees from arbitrary ones.
# - On a language made by rules, every model loses accuracy beyond the depth that it was trained on.
#   A Tree-LSTM with the right trees loses least.

# %% [markdown]
# ## Exercises
#
# ### 1. Implement: batching by height
#
# Do the batching yourself, with one call of `branch` for each height. You are given two functions
# that work on many nodes at once. `leaf(words)` takes a list of words and returns a pair `(h, c)`,
# each with a row for every word. `branch(left, right)` takes two such pairs and returns a third.
#
# A tree numbers its nodes so that children come before their parent: the leaves come in the order
# of `tree.words`, and the root is last. For each node, `tree.heights()` gives its height and
# `tree.child_nodes()` its children's numbers. Print them for a small tree first.
#
# When the check passes, time your version with `run`, giving it `model.branch` and a `leaf` that
# looks the words up for `model.leaf`. How much of the package's gain comes from batching alone?
# What would right-branching trees do to it?


# %% tags=["exercise"]
def by_height(trees, leaf, branch):
    """Each root's h, in order: a tensor of shape (trees, hidden) that keeps its gradient."""
    # BEGIN SOLUTION
    levels, states = {}, {}  # a node's name is (its tree's number, its own)
    for t, tree in enumerate(trees):
        heights = tree.heights()
        for node, children in enumerate(tree.child_nodes()):
            levels.setdefault(heights[node], {})[t, node] = [(t, child) for child in children]

    def stacked(names):
        h, c = zip(*(states[name] for name in names), strict=True)
        return torch.stack(h), torch.stack(c)

    for height, level in sorted(levels.items()):
        if height == 0:
            h, c = leaf([word for tree in trees for word in tree.words])
        else:
            lefts, rights = zip(*level.values(), strict=True)
            h, c = branch(stacked(lefts), stacked(rights))
        states.update(zip(level, zip(h, c, strict=True), strict=True))
    return stacked((t, len(tree) - 1) for t, tree in enumerate(trees))[0]
    # END SOLUTION


sl.checks.by_height(by_height)


# %% tags=["solution"]
def leaves(words):
    return model.leaf(model.embedding(torch.tensor(vocabulary.encode(words))))


seconds, found = run(lambda trees: by_height(trees, leaves, model.branch))
for a, b in zip(expected, found, strict=True):
    assert (a - b).norm() < 1e-4 * a.norm(), "by_height should agree with the recursion"
print(f"recursive {slow:.2f} s, by_height {seconds:.3f} s, the package {fast:.3f} s")
chains = [sl.trees.right_branching(tree.words) for tree in trees[:25]]
print(f"{len(sizes)} calls of branch, or {len(tree_batch(chains).level_sizes)} if right-branching")

# %% [markdown] tags=["solution"]
# **Answer.** Batching alone brings most of the gain: in our run this version was about as fast
# as the package, and several times as fast as the recursion. A right-branching tree has only one
# phrase of each height, so a batch needs about as many calls as its longest sentence has words,
# just as an LSTM does. The different trees still share those calls.

# %% [markdown]
# ### 2. Predict and run: children in no order
#
# In the toy treebank, "A but B" and "B but A" often have different labels, and the Child-Sum
# Tree-LSTM cannot tell a left child from a right. Will it fall short of the binary model there?
# Draw a toy tree with `sl.plots.tree` before you decide, then train both. Next, test both on
# *mirrored* trees, in which every node's children are swapped (`sl.trees.Tree.join` builds a node
# from its children). Predict all four accuracies.


# %% tags=["solution"]
def mirrored(tree):
    if tree.is_leaf:
        return tree
    return sl.trees.Tree.join([mirrored(child) for child in tree.children[::-1]], tree.label)


mirror = sl.data.Split.from_trees(map(mirrored, toy.dev.trees))
shorter = small | {"epochs": book.choose(full=10, offline=2)}
for name, model_class in {"binary": TreeLSTM, "Child-Sum": ChildSumTreeLSTM}.items():
    classifier = sl.Classifier(model_class, **shorter).fit(toy.train)
    print(f"{name}: {classifier.score(toy.dev):.1%}, mirrored {classifier.score(mirror):.1%}")

# %% [markdown] tags=["solution"]
# **Answer.** Both models are all but perfect. The tree for "A but B" is "(A) (but B)", so the
# second clause carries "but" inside its own state, and a sum of the two children can still tell
# which is which. Mirroring cannot change the Child-Sum model's answers at all. The binary model
# fell to about chance in our run: it had learned where to look for each part, and every part has
# moved. (The offline profile trains too briefly to show all this.)

# %% [markdown]
# ### 3. Open question: context from above
#
# A node's state depends only on the words beneath it, so "unpredictable" has one vector whether it
# describes a plot or a car's brakes. The treebank's raters saw phrases out of context too. Find
# sentences where this misleads the model. How would you let information flow down the tree as well
# as up, and what would become of batching by height?

# %% [markdown] tags=["solution"]
# **Answer.** One design adds a downward pass, in which each node gets a second state from its
# parent's and its sibling's. It batches just as well, by taking the heights in reverse. Another
# runs a BiLSTM over the words first, so that every leaf knows its context. A good answer notices
# that a downward pass alone leaves the root's state as it was, so it needs another upward pass or a
# verdict drawn from all the nodes. It also sees that phrase labels given out of context would
# penalise a model for using context, and so judges the design on whole sentences.

# %% [markdown]
# ## Further reading
#
# - Tai, Socher and Manning (2015), [Improved semantic representations from tree-structured long
#   short-term memory networks](https://arxiv.org/abs/1503.00075), gives both models. Le and Zuidema
#   (2015) and Zhu, Sobhani and Guo (2015) reached similar ones in the same year.
# - Socher et al. (2013), [Recursive deep models for semantic compositionality over a sentiment
#   treebank](https://aclanthology.org/D13-1170/), introduces the data, and studies negation and
#   "but".
# - Li, Luong, Jurafsky and Hovy (2015), [When are tree structures necessary for deep learning of
#   representations?](https://arxiv.org/abs/1503.00185), and Shi, Zhou, Chen and Li (2018), [On
#   tree-based neural sentence modeling](https://arxiv.org/abs/1808.09644), put syntax to the test
#   on many tasks.
# - Bowman, Manning and Potts (2015), [Tree-structured composition in neural networks without
#   tree-structured architectures](https://arxiv.org/abs/1506.04834), set LSTMs against trees on an
#   artificial language.
# - Elbaghdadi and Hussain, "Encoding sentences with neural models", is the study that this chapter
#   and the last one follow.
