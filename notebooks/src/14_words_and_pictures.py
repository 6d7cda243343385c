# %% [markdown]
# # Words and pictures
#
# **Can word vectors name a class never seen in training?**
#
# A child who has never seen a zebra can pick one out, given that it is like a horse with stripes.
# What she knows about words has told her something about pictures. An ordinary classifier cannot do
# this. Its classes are numbered slots, and a class with no training examples has no slot. But
# [word vectors](03_analogies.ipynb) know which words are alike, for far more words than anybody has
# labelled pictures of. Can we borrow that knowledge?
#
# Mandelbaum and Shalev (2016) survey three ways in which pictures meet words, and we will build a
# small version of each. By the end you will be able to turn a picture into a vector, map it among
# the word vectors, have an LSTM describe it, and test a claim about "unseen" data without fooling
# yourself.
#
# The chapter runs in about two minutes on two cores. It downloads 31 MB of pictures and about 400
# MB of pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## One space for both
#
# Imagine word vectors of two numbers, each of length one, and a network that turns a picture into a
# point in the same plane. To name a picture, we score each word by its dot product with that point,
# and take the highest. Suppose that we have training pictures of sandals, sneakers and coats. We
# have none of boots, but "boot" has a vector all the same.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from torch import nn

flat = {"sandal": (0, 1), "sneaker": (0.6, 0.8), "boot": (0.8, 0.6), "coat": (1, 0)}
figure, axes = plt.subplots(figsize=(7.5, 3.6))
for word, tip in flat.items():
    style = "--" if word == "boot" else "-"
    axes.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "-|>", "ls": style, "color": "grey"})
    axes.annotate(word, tip, (2, 4), textcoords="offset points", weight="bold")
for point, label in [((0.2, 0.9), "picture A"), ((0.9, 0.5), "picture B")]:
    axes.plot(*point, "s", color=sl.plots.colour("cnn"))
    axes.annotate(label, point, (7, 4), textcoords="offset points")
axes.set(xlim=(-0.1, 1.8), ylim=(-0.1, 1.15), aspect=1, xlabel="dimension 1", ylabel="dimension 2")
axes.set_title("A picture can land nearest to a word that it was never taught")
sl.plots.show(figure, alt="Four word arrows. Picture A lies nearest to sandal, and B to boot.")

# %% [markdown]
# Picture B, at $(0.9, 0.5)$, looks something like a sneaker and something like a coat. It scores
# 0.94 for "sneaker", 0.90 for "coat" and 1.02 for "boot", so we call it a boot. Naming a class with
# no training examples is called *zero-shot* learning.
#
# Picture A, at $(0.2, 0.9)$, is a sneaker that has landed too near "sandal", and training must move
# it. Write $\mathbf{v}$ for a vector that describes the picture, $M$ for a matrix that carries it
# into the space of words, and $\mathbf{t}_j$ for the vector of the $j$th name. The *ranking loss*
# asks the true name $y$ to beat every other by a *margin* $m$, and charges for each shortfall:
#
# $$
# s_j = \mathbf{t}_j \cdot M \mathbf{v}, \qquad
# \ell = \sum_{j \ne y} \max(0,\; m - s_y + s_j).
# $$
#
# This is the heart of DeViSE, the "deep visual-semantic embedding" of Frome et al. (2013). Work out
# A's loss over the three taught names, with $m = 0.1$, before you run the cell.


# %%
def ranking_loss(scores, labels, margin=0.1):  # (pictures, names), (pictures,)
    right = scores.gather(1, labels[:, None])
    shortfalls = (margin - right + scores).relu()
    return shortfalls.scatter(1, labels[:, None], 0).sum(dim=1).mean()  # j = y is left out


taught = torch.tensor([flat["sandal"], flat["sneaker"], flat["coat"]])
scores, label = torch.tensor([[0.2, 0.9]]) @ taught.T, torch.tensor([1])
print(f"scores {scores[0].numpy().round(2)}, loss {ranking_loss(scores, label):.2f}")
built_in = nn.functional.multi_margin_loss(scores, label, margin=0.1)  # divides by the 3 names
assert torch.isclose(ranking_loss(scores, label), 3 * built_in), "PyTorch's loss should equal ours"

# %% [markdown]
# "Sandal" costs $0.1 - 0.84 + 0.9 = 0.16$. "Coat" is already far enough behind, and costs nothing.
#
# ## A vector for a picture
#
# We still need $\mathbf{v}$, and some pictures. Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017) has
# 70,000 photographs of ten kinds of clothes, shoes and bags, each 28 by 28 grey pixels. A file is a
# short header and then one byte for each pixel or label. We are going to train 48 image networks,
# so we use only the first 10,000 of the 60,000 training pictures. The last 5,000 are our dev set,
# on which the settings below were chosen, and the official 10,000 are the test set.

# %%
import gzip
import zlib


def read_fashion(part, count):
    arrays = []
    for kind, header, shape in [("images-idx3", 16, (1, 28, 28)), ("labels-idx1", 8, ())]:
        path = sl.data.fetch("fashion-mnist") / f"{part}-{kind}-ubyte.gz"
        try:
            content = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)
            arrays.append(torch.tensor(content.reshape(count, *shape)))
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
            raise ValueError(f"{path} is damaged: delete it, and run this again") from error
    return arrays


# %%
from sklearn.datasets import load_digits

if book.offline:
    print("Stand-in: 8 x 8 digits, enlarged, and made-up vectors replace the clothes and spaCy's.")
    x, y = map(torch.tensor, load_digits(return_X_y=True))
    x = nn.functional.interpolate(x.float().view(-1, 1, 8, 8) * 255 / 16, size=28)
    parts = [(x[:1200], y[:1200]), (x[1200:1400], y[1200:1400]), (x[1400:], y[1400:])]
    items = "a zero,a one,a two,a three,a four,a five,a six,a seven,an eight,a nine"
else:
    x, y = read_fashion("train", 60_000)
    parts = [(x[:10_000], y[:10_000]), (x[-5000:], y[-5000:]), read_fashion("t10k", 10_000)]
    items = "a t-shirt,a pair of trousers,a pullover,a dress,a coat,a sandal,a shirt,a sneaker"
    items += ",a bag,an ankle boot"
items = items.split(",")
names = [item.split()[-1] for item in items]

# %%
from collections import namedtuple

from sentlab.devices import choose_device

device = choose_device()
Pictures = namedtuple("Pictures", "pixels labels")
train, dev, test = (Pictures(x.to(device) / 255, y.to(device).long()) for x, y in parts)
made_up = sl.vectors.Vectors(names, np.random.default_rng(0).normal(size=(10, 300)))
vectors = made_up if book.offline else book.vectors()
T = torch.tensor(vectors.unit(names), device=device)  # a row for each class's name
print(f"{len(train.labels):,} / {len(dev.labels):,} / {len(test.labels):,} pictures of", *names)

# %% [markdown]
# The network is a cousin of [chapter 6's CNN](06_cnn.ipynb). There a filter slid along a sentence,
# and here it slides across and down a picture. A *stride* of 2 moves it two pixels at a time, which
# halves the height and the width. After two such layers comes a layer of 64 units, with *batch
# normalisation*, which speeds training by keeping each unit's mean and spread steady. A last linear
# layer scores the classes.
#
# Once it is trained we cut that last layer off. What the *penultimate* layer says about a picture
# is its *embedding*, our $\mathbf{v}$. As with skip-gram, we train on a task in order to keep a
# by-product.


# %%
def make_cnn(classes):
    first = [nn.Conv2d(1, 8, 5, stride=2, padding=2), nn.ReLU()]  # (8, 14, 14)
    second = [nn.Conv2d(8, 16, 3, stride=2, padding=1), nn.ReLU()]  # (16, 7, 7)
    penultimate = [nn.Flatten(), nn.Linear(16 * 7 * 7, 64), nn.BatchNorm1d(64), nn.ReLU()]
    cnn = nn.Sequential(*first, *second, *penultimate, nn.Linear(64, classes))
    return cnn.to(device, memory_format=torch.channels_last)  # the faster layout


@torch.no_grad()
def embed(cnn, pixels):  # (pictures, 1, 28, 28) -> (pictures, 64)
    return torch.cat([cnn.eval()[:-1](batch) for batch in pixels.split(500)])


# %%
def fit(model, inputs, targets, loss=nn.functional.cross_entropy, epochs=3, rate=0.01):
    """Adam on batches of about 100, at a rate that falls to zero. Returns the model, frozen."""
    optimiser = torch.optim.Adam(model.to(device).parameters())
    orders = [torch.randperm(len(targets), device=device) for _ in range(epochs)]
    batches = [rows for order in orders for rows in order.tensor_split(len(targets) // 100)]
    for step, rows in enumerate(batches):
        optimiser.param_groups[0]["lr"] = rate * (1 - step / len(batches))
        optimiser.zero_grad()
        loss(model(*(one[rows] for one in inputs)), targets[rows]).backward()
        optimiser.step()
    return model.eval().requires_grad_(False)


def accuracy(scores, labels):
    return (scores.argmax(dim=1) == labels).float().mean().item()


# %%
seeds = book.choose(full=[0, 1, 2], offline=[0])
cnns, untrained = {}, {}
for seed in book.progress(seeds, "Seeds"):
    torch.manual_seed(seed)
    untrained[seed], cnns[seed] = make_cnn(10), fit(make_cnn(10), [train.pixels], train.labels)
    on_dev = accuracy(cnns[seed](dev.pixels), dev.labels)
    print(f"seed {seed}: {on_dev:.1%} on the dev set")
    book.expect(on_dev > 0.8, "the CNN gets over 80% of the dev pictures right")
V_train = {seed: embed(cnn, train.pixels) for seed, cnn in cnns.items()}
V_test = {seed: embed(cnn, test.pixels) for seed, cnn in cnns.items()}

# %% [markdown]
# A good embedding makes life easy for a simple classifier. Razavian et al. (2014) put a linear SVM,
# the classifier of chapter 5's baseline, on a large CNN's embeddings, and rivalled systems built
# specially for each task. We compare ours with an SVM on raw pixels, and with one on a network that
# was never trained, in case any 64 numbers would do. (The pixels have no random weights, so they
# get one run.)

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC


def svm_accuracy(network=None):
    if network is None:
        X, X_test = train.pixels.flatten(1), test.pixels.flatten(1)
        svm = LinearSVC(C=0.01, dual=True, tol=0.01, random_state=0)
    else:
        X, X_test = embed(network, train.pixels), embed(network, test.pixels)
        svm = make_pipeline(StandardScaler(), LinearSVC(C=0.01, tol=0.01))
    return svm.fit(X.cpu(), train.labels.cpu()).score(X_test.cpu(), test.labels.cpu())


# %%
with book.working("Fitting the SVMs"):
    accuracies = {
        "SVM on 784 pixels": [svm_accuracy()],
        "baseline: SVM on an untrained embedding": [
            svm_accuracy(net) for net in untrained.values()
        ],
        "CNN's embedding, with an SVM": [svm_accuracy(cnn) for cnn in cnns.values()],
        "CNN's own last layer": [accuracy(cnns[s][-1](V_test[s]), test.labels) for s in seeds],
    }
title = "64 learned numbers beat 784 pixels"
axes = sl.plots.scores(accuracies, label="Test accuracy", title=title)
sl.plots.show(axes, alt="Test accuracy by seed. The trained embedding leads, and pixels come next.")

# %% [markdown]
# The trained embedding beats the pixels with a twelfth as many numbers, and the untrained one is
# far behind, so the gain comes from learning. The SVM adds next to nothing to the network's own
# last layer, which is also linear. This is the easy case, since the embedding was trained for these
# very classes.
#
# Like words, pictures now have neighbours, found by the cosine.

# %% tags=["hide-input"]
unit = nn.functional.normalize(V_test[0])
figure, rows = plt.subplots(4, 7, figsize=(8.5, 4.8), width_ratios=[1.3] + [1] * 5 + [2])
for row, label in zip(rows, [3, 6, 7, 9], strict=True):
    query = (test.labels == label).nonzero()[0, 0]  # the first test picture of its class
    for axes, near in zip(row[:6], (unit @ unit[query]).topk(6).indices, strict=True):
        axes.imshow(test.pixels[near, 0].cpu(), cmap="gray_r")
        axes.set_xlabel(names[test.labels[near]], weight="bold" if near == query else None)
        axes.set(xticks=[], yticks=[], frame_on=False)
    words = [word for word, _ in vectors.neighbours(names[label], 5)]
    row[6].text(0.2, 0.5, "\n".join(words), va="center")
    row[6].axis("off")
for column, heading in [(0, "query"), (3, "its nearest pictures"), (6, "its name's nearest words")]:
    rows[0, column].set_title(heading, loc="center", weight="normal")
figure.suptitle("Neighbouring pictures share a shape, and neighbouring words a subject")
sl.plots.show(figure, alt="Four pictures, each with five similar pictures and five similar words.")

# %% [markdown]
# The two kinds of likeness have different sources. A picture's vector comes from its own pixels, so
# any new picture gets one, and its neighbours have its outline even when their labels differ. A
# word's vector comes from the company that it keeps. That is why "boot" is near "disk": computers
# boot too, and one vector must serve both meanings.
#
# For a wider view we draw a t-SNE map of each space, as in [chapter 2](02_skipgram.ipynb), with the
# ten names and the twenty nearest words to each. Distances between a map's islands mean little, so
# we also ask in the full spaces whether classes that look alike have names that are alike.

# %% tags=["hide-input"]
from sklearn.manifold import TSNE


def draw_map(axes, points, labels, title):
    tsne = TSNE(perplexity=min(20, len(points) // 2), max_iter=500, random_state=0)
    with book.working("Placing the points with t-SNE"):
        points = tsne.fit_transform(points)
    room, taken = np.ptp(points, axis=0) * (0.2, 0.065), []
    for label, name in enumerate(names):
        own, colour = points[labels == label], sl.plots.colours.PALETTE[label % 7]
        axes.scatter(*own.T, s=12, color=colour, marker="o^"[label // 7], alpha=0.7, lw=0)
        spot = np.median(own, axis=0)
        while any((abs(spot - other) < room).all() for other in taken):
            spot[1] += room[1] / 4  # move up until the label is clear of the others
        taken.append(spot)
        box = {"fc": "white", "ec": colour, "alpha": 0.85, "pad": 1.5}
        axes.text(*spot, name, ha="center", va="center", size=9, bbox=box)
    axes.set(xticks=[], yticks=[], xlabel="t-SNE 1 (no unit)", ylabel="t-SNE 2 (no unit)")
    axes.set_title(title, weight="normal")


# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4.6))
shown = book.choose(full=800, offline=100)
draw_map(left, unit[:shown].cpu().numpy(), test.labels[:shown].cpu().numpy(), "Test pictures")
near = sorted({word for name in names for word, _ in vectors.neighbours(name, 20)} | set(names))
cloud = vectors.unit(near)
draw_map(right, cloud, (cloud @ vectors.unit(names).T).argmax(1), "Words, by their nearest name")
figure.suptitle("Pictures and words both set footwear apart from clothing")
sl.plots.show(figure, alt="Two maps. In each, sandals, sneakers and boots lie away from the tops.")

# %%
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

for seed, V in V_train.items():
    means = torch.stack([V[train.labels == label].mean(dim=0) for label in range(10)])
    agreement = spearmanr(pdist(means.cpu(), "cosine"), pdist(T.cpu(), "cosine")).statistic
    print(f"seed {seed}: rank correlation {agreement:.2f} over the 45 pairs of classes")

# %% [markdown]
# Among the pictures, shirts are strewn among the other tops, while trousers have an island of their
# own. Among the words, "trousers" is just one more garment. Still, the
# rank correlation, which would be 1 if both spaces put the pairs of classes in the same order and 0
# if they were unrelated, is well above zero. The two have never met, yet they partly agree.
# Zero-shot learning has only that agreement to live on.
#
# ## Does DeViSE make better mistakes?
#
# We freeze the embeddings and the word vectors, and learn only $M$. (Frome et al. go on to
# fine-tune the image network too.)


# %%
def fit_devise(V, labels, T):
    """The map M, from pictures' vectors V into the space of the names' vectors T."""
    M = nn.Linear(V.shape[1], T.shape[1], bias=False)
    nn.init.zeros_(M.weight)  # or a random start would linger where no name corrects it
    return fit(M, [V], labels, lambda Mv, y: ranking_loss(Mv @ T.T, y), epochs=2, rate=0.003)


def random_names():
    return nn.functional.normalize(torch.randn_like(T))


# %% [markdown]
# On a thousand classes, they report that DeViSE is about as accurate as a softmax classifier, and
# that its errors are more reasonable. It is better to call a sandal a sneaker than a coat. We
# measure this by the cosine between the true name and the mistaken one, and also, for every
# picture, between the true name and the three wrong names that score highest. That ought to flatter
# DeViSE, which is trained on those very vectors. As a control we give it random vectors too, and
# judge it by the real ones. The table has the mean and standard deviation over the seeds.


# %%
def judge(scores):
    wrong = scores.argmax(dim=1) != test.labels
    alike = (T @ T.T)[test.labels]  # the cosine of each name with the true one
    rivals = scores.scatter(1, test.labels[:, None], -torch.inf).topk(3).indices
    return {
        "accuracy (%)": 100 * accuracy(scores, test.labels),
        "cosine of a mistake": alike.gather(1, rivals)[wrong, 0].mean().item(),
        "cosine of the top 3 wrong names": alike.gather(1, rivals).mean().item(),
    }


# %%
verdicts = {}
for seed in book.progress(seeds, "Seeds"):
    torch.manual_seed(seed)
    softmax = fit(nn.Linear(64, 10), [V_train[seed]], train.labels, epochs=2, rate=0.03)
    verdicts["softmax", seed] = judge(softmax(V_test[seed]))
    for model, targets in [("DeViSE", T), ("DeViSE, random vectors", random_names())]:
        M = fit_devise(V_train[seed], train.labels, targets)
        verdicts[model, seed] = judge(M(V_test[seed]) @ targets.T)
verdicts = pd.DataFrame(verdicts).T
book.expect(
    verdicts["accuracy (%)"].min() > 75, "every model gets over 75% of the test pictures right"
)
places = dict(zip(verdicts, [1, 3, 3], strict=True))
verdicts.groupby(level=0, sort=False).agg(
    lambda runs: f"{runs.mean():.{places[runs.name]}f} ± {runs.std():.{places[runs.name]}f}"
)

# %% [markdown]
# There is no gain in the answers. DeViSE is a shade less accurate than softmax, and its mistakes
# are no more sensible. The softmax classifier already confuses a shirt with a t-shirt, because they
# look alike. DeViSE's runners-up are slightly closer in meaning, but the control gets part of the
# way there with no meanings at all.
#
# A little algebra explains it. Stack the names' vectors as the rows of $T$, so that the scores are
# $TM\mathbf{v}$. Ten vectors in 300 dimensions are linearly independent, so $TM$ can be any matrix
# at all, and DeViSE is just another linear classifier. The words may steer its training, but they
# rule nothing out until there are more classes than dimensions, or a name has no pictures.
#
# ## Naming the unseen
#
# So let us hide two classes, train on the other eight, and ask which of the two hidden names fits
# each of their test pictures. Guessing scores 50%. There are two traps.
#
# The first is a leak. It is tempting to reuse our CNN and hide the classes only from $M$. But that
# CNN was trained to tell them apart, so they would not be unseen at all. Xian, Schiele and Akata
# (2017) found this flaw in standard benchmarks. We train a new CNN for every run, and keep the
# leaky version for comparison. Nor do we tune anything on the hidden classes: the settings are
# those of the last section.
#
# The second is luck. Pictures of one class tend to get the same answer, so a thousand of them are
# more like one toss of a coin than a thousand. We therefore try 15 pairs, drawn so that each class
# is in three, with three seeds each. Which pairs do you expect to be easy? This is the slow part of
# the chapter.

# %%
ring = np.random.default_rng(0).permutation(10).tolist()
pairs = sorted({tuple(sorted([ring[i], ring[i - step]])) for i in range(10) for step in (1, 5)})


def only(pictures, classes):
    """The rows that hold these classes, and their labels renumbered from 0."""
    return (pictures.labels[:, None] == torch.tensor(classes, device=device)).nonzero().T


# %%
def zero_shot(pair, seed):
    torch.manual_seed(100 * seed + 10 * pair[0] + pair[1])
    rest = [label for label in range(10) if label not in pair]
    (seen, y_seen), (unseen, y_unseen) = only(train, rest), only(test, pair)
    cnn = fit(make_cnn(8), [train.pixels[seen]], y_seen)  # a new network, which never meets them
    honest = embed(cnn, train.pixels[seen]), embed(cnn, test.pixels[unseen])
    leaky = V_train[seed][seen], V_test[seed][unseen]
    setups = {"DeViSE": (*honest, T), "random": (*honest, random_names()), "leaky": (*leaky, T)}
    found = {}
    for setup, (V_seen, V_unseen, targets) in setups.items():
        scores = fit_devise(V_seen, y_seen, targets[rest])(V_unseen) @ targets[[*pair, *rest]].T
        found[setup, "two names"] = accuracy(scores[:, :2], y_unseen)
        found[setup, "ten names"] = accuracy(scores, y_unseen)
    return found


# %%
tried = book.choose(full=pairs, offline=pairs[:2])
trials = book.progress([(pair, seed) for pair in tried for seed in seeds], "Networks")
runs = {(" / ".join(names[c] for c in pair), seed): zero_shot(pair, seed) for pair, seed in trials}
runs = 100 * pd.DataFrame(runs).T.rename_axis(["pair", "seed"])
two = runs.xs("two names", axis=1, level=1)
by_pair = two.groupby("pair").mean().sort_values("DeViSE")

# %% tags=["hide-input"]
figure, axes = plt.subplots(figsize=(7.5, 5))
for setup, style in [("random", {"color": "grey", "marker": "x"}), ("DeViSE", {"color": "C0"})]:
    dots = two[setup].loc[by_pair.index]
    label = {"random": "random vectors", "DeViSE": "word vectors"}[setup]
    axes.scatter(dots, dots.index.get_level_values("pair"), s=28, label=label, **style)
axes.axvline(50, color="black", lw=1, ls="--", label="chance")
axes.set(xlabel="Test accuracy between the two unseen classes (%), a mark per seed", xlim=(-2, 102))
axes.grid(axis="y")
figure.legend(loc="outside lower center", ncols=3)
axes.set_title("Word vectors tell unseen footwear from unseen clothing, and little else")
alt = "Accuracy for 15 pairs: near 100% for a shoe against a garment, near chance for most others."
sl.plots.show(figure, alt=alt)

# %%
footwear = {names[5], names[7], names[9]}
one_shoe = np.array([len(footwear.intersection(pair.split())) == 1 for pair in by_pair.index])
by_seed = two.groupby("seed").mean()
summary = {
    "two names, by seed (%)": by_seed.apply(lambda means: " ".join(f"{m:.1f}" for m in means)),
    "mean (%)": by_pair.mean(),
    "standard error over pairs": by_pair.sem(),
    "pairs with one shoe (%)": by_pair[one_shoe].mean(),
    "other pairs (%)": by_pair[~one_shoe].mean(),
    "ten names (%)": runs.xs("ten names", axis=1, level=1).mean(),
}
leak = by_pair["leaky"] - by_pair["DeViSE"]
print(f"the leak is worth {leak.mean():+.1f} ± {leak.sem():.1f} points")
if not book.offline:  # made-up vectors have nothing to tell
    book.expect(by_pair["DeViSE"].mean() > 60, "word vectors name unseen classes above chance")
pd.DataFrame(summary).round(1)

# %% [markdown]
# Both traps can now be measured. The pair matters far more than the seed: had we hidden only
# pullovers and sneakers we might have announced a perfect score, and with trousers and coats, a
# method worse than guessing. Random vectors average out at chance, but a single run of them can
# land anywhere from 0 to nearly 100%. The leak made no measurable difference here, but we could
# know that only by closing it.
#
# So, can word vectors name a class never seen in training? Yes: the mean is about three standard
# errors above chance. But the gain comes from pairs with exactly one kind of shoe. The unseen shoe
# looks like the seen shoes, and its name is near theirs. On the remaining pairs, taken together, we
# might as well guess.
#
# The last column is more sobering still. If all ten names may compete, a hidden class almost never
# gets its own. Training has pushed every picture towards a seen name, and an unseen name receives
# only a diluted share of those scores.
#
# ## From a name to a sentence
#
# A caption asks for more than a name. We have no human descriptions of these pictures, so we
# **generate** both scenes and captions. A scene is a grid of four places, two of which hold items
# of different classes. A rule writes its caption, such as "a coat above a bag", with the upper or
# left item first. The CNN embeds each place, and we join the four vectors.
#
# The same 15 pairs are held out, in a new sense. The captioner will meet every item, but never
# those two together, in either order or any layout. Having seen coats with bags and sandals with
# trousers, can it describe a coat with a sandal? Test scenes are made from test pictures.

# %%
LAYOUTS = {(0, 1): "beside", (2, 3): "beside", (0, 2): "above", (1, 3): "above"}
Scene = namedtuple("Scene", "pictures places caption unseen")


def describe(first, second, places):
    return f"{items[first]} {LAYOUTS[places]} {items[second]} ."


def make_scenes(source, count):
    generator, labels, scenes = np.random.default_rng(0), source.labels.tolist(), []
    while len(scenes) < count:
        i, j = generator.integers(len(labels), size=2).tolist()
        places, pair = list(LAYOUTS)[generator.integers(4)], (labels[i], labels[j])
        if pair[0] != pair[1]:
            unseen = tuple(sorted(pair)) in pairs
            scenes.append(Scene((i, j), places, describe(*pair, places), unseen))
    return pd.DataFrame(scenes)


# %%
def arrange(scenes, contents, blank):
    """For each scene, what its four places hold: (scenes, 4, ...)."""
    held = blank.expand(len(scenes), 4, *contents.shape[1:]).clone()
    pictures, places = (torch.tensor(list(scenes[key])) for key in ["pictures", "places"])
    held[torch.arange(len(scenes))[:, None], places] = contents[pictures]
    return held


def look(scenes, V, cnn):  # (scenes, 4 * 64)
    return arrange(scenes, V, embed(cnn, torch.zeros_like(train.pixels[:1]))).flatten(1)


every_scene = make_scenes(train, book.choose(full=24_000, offline=3000))
lessons = every_scene[~every_scene.unseen]
exam = make_scenes(test, book.choose(full=3000, offline=300))
print(f"{len(lessons):,} generated training scenes, and {len(exam):,} generated test scenes")

# %% [markdown]
# Karpathy and Fei-Fei (2015) show the picture to a recurrent network once, at its first step, and
# let it write. We do so with the [LSTM](07_lstm.ipynb) of chapter 7. A linear layer turns the
# scene's vector into the first hidden state and memory. At each step the LSTM reads the previous
# word and predicts the next:
#
# $$
# P(w_t \mid w_1, \dots, w_{t-1}, \mathbf{v}) = \operatorname{softmax}(W \mathbf{h}_t + \mathbf{b}).
# $$
#
# In training the previous word is the true one, a practice called *teacher forcing*, and the loss
# is cross-entropy at every step. In writing, it is the model's own likeliest word, until a full
# stop. There are so few words that we learn their vectors from scratch.

# %%
lexicon = ["<start>", *sorted({word for caption in lessons.caption for word in caption.split()})]
LONGEST, PADDING = 10, -100  # cross_entropy ignores a target of -100


class Captioner(nn.Module):
    def __init__(self, hidden=64):
        super().__init__()
        self.start, self.embedding = nn.Linear(4 * 64, 2 * hidden), nn.Embedding(len(lexicon), 16)
        self.lstm = nn.LSTM(16, hidden, batch_first=True)
        self.output = nn.Linear(hidden, len(lexicon))

    def forward(self, v, previous):  # (scenes, 256), (scenes, steps)
        h, c = (half.contiguous() for half in self.start(v)[None].chunk(2, dim=2))
        states, _ = self.lstm(self.embedding(previous), (h.tanh(), c))
        return self.output(states).transpose(1, 2)  # (scenes, lexicon, steps)


# %%
def fit_captioner(v, captions):
    rows = [[lexicon.index(word) for word in caption.split()] for caption in captions]
    targets = torch.tensor([row + [PADDING] * (LONGEST - len(row)) for row in rows], device=device)
    previous = nn.functional.pad(targets[:, :-1], (1, 0)).clamp(min=0)  # 0 is <start>
    return fit(Captioner(), [v, previous], targets, epochs=book.choose(full=3, offline=10))


def write(captioner, v):
    said = torch.zeros(len(v), 1, dtype=torch.long, device=device)
    for _ in range(LONGEST):
        said = torch.cat([said, captioner(v, said)[:, :, -1:].argmax(dim=1)], dim=1)
    texts = [" ".join(lexicon[word] for word in row[1:]) for row in said.tolist()]
    return ["".join(text.partition(".")[:2]) for text in texts]  # up to the first full stop


# %% [markdown]
# A caption counts only if every word is right. One baseline copies the caption of the nearest
# training scene. The other is told the layout, and puts the CNN's two class names into our rule. It
# knows nothing about pairs, so it shows how much is lost merely by mistaking the items. Predict the
# six scores before you look.

# %%
written = {}
for seed, cnn in book.progress(cnns.items(), "Seeds"):
    torch.manual_seed(seed)
    v, v_exam = look(lessons, V_train[seed], cnn), look(exam, V_test[seed], cnn)
    written["LSTM captioner", seed] = write(fit_captioner(v, lessons.caption), v_exam)
    nearest = torch.cat([torch.cdist(some, v).argmin(dim=1) for some in v_exam.split(500)])
    written["baseline: copy a caption", seed] = lessons.caption.iloc[nearest.tolist()].tolist()
    guesses = cnn[-1](V_test[seed]).argmax(dim=1).tolist()
    filled = [describe(guesses[i], guesses[j], places) for (i, j), places, *_ in exam.values]
    written["CNN and template", seed] = filled
written = pd.DataFrame(written)

# %%
exact = written.eq(exam.caption, axis=0).groupby(exam.unseen).mean()
book.expect(
    exact.loc[False, "LSTM captioner"].min() > 0.4,
    "on seen pairs, over 40% of the LSTM's captions are exactly right",
)
accuracies = {
    f"{model}, {kind} pairs": exact.loc[kind == "unseen", model]
    for model in written.columns.unique(0)
    for kind in ["seen", "unseen"]
}
title = "The captioner is worse at pairs that it has not met"
axes = sl.plots.scores(accuracies, label="Captions exactly right", title=title)
sl.plots.show(axes, alt="Exact captions by seed, for three methods on seen and on unseen pairs.")

# %% [markdown]
# On seen pairs there is little to choose between the three, and one might think that the LSTM had
# learned to describe scenes. But copying does nearly as well. Unseen pairs tell them apart. Copying
# must score zero, and the template loses little, so these scenes are hardly more difficult to see.
# The LSTM can say things that it was never taught, yet it loses more than half of its accuracy.
# What does it say instead?

# %%
for model in ["LSTM captioner", "CNN and template"]:
    captions = written.loc[exam.unseen, model]
    wrong = captions.ne(exam.caption[exam.unseen], axis=0)
    familiar = (wrong & captions.isin(set(lessons.caption))).sum() / wrong.sum()
    print(f"{model}: errors on unseen pairs that are training captions:", end=" ")
    print(*(f"{share:.0%}" for share in familiar))

# %% tags=["hide-input"]
from textwrap import fill

shown = exam[exam.unseen].head(8)
figure, panels = plt.subplots(2, 4, figsize=(8.5, 6))
grids = arrange(shown, test.pixels[:, 0], torch.zeros(28, 28, device=device)).cpu().numpy()
for axes, grid, (row, truth) in zip(panels.flat, grids, shown.caption.items(), strict=True):
    axes.imshow(np.block([[grid[0], grid[1]], [grid[2], grid[3]]]), cmap="gray_r")
    said = written.loc[row, ("LSTM captioner", 0)]
    lines = [f"Right: {said}"] if said == truth else [f"Wrong: {said}", f"Truth: {truth}"]
    text = "\n".join(fill(line.removesuffix(" ."), 28) for line in lines)
    axes.set_xlabel(text, size=9, loc="left", color="black" if said == truth else "C1")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
figure.suptitle("On generated scenes of unseen pairs, the captions are fluent but often false")
sl.plots.show(figure, alt="Eight scenes of two items, each with the caption that the LSTM wrote.")

# %% [markdown]
# These are the first eight such test scenes, with the first seed's captions. The grammar and the
# layout are right, but one item is often swapped for something that makes a more familiar pair.
# Nearly all the LSTM's errors are captions from its training set, against about two thirds of the
# template's, which is the share of pairs that were seen. It has learned that certain things never
# go together, which was true of its training data, and it trusts that over its eyes. Nikolaus et
# al. (2019) found the same weakness in captioners of real photographs.
#
# ## Summary
#
# - A CNN's penultimate layer is an embedding of a picture, with neighbours and a map like a word's.
# - DeViSE ranks names by their dot product with a mapped picture. With only ten classes, its
#   mistakes were no better than a softmax classifier's.
# - Word vectors can name unseen classes where looks and meanings agree. Here that meant telling
#   footwear from clothing, and only once the seen names were ruled out.
# - Hide a held-out class from every stage that learns from pictures, and try many choices of it.
# - A captioner can do well on familiar combinations and badly on new ones. Only a test that holds
#   combinations out will show it.
#
# ## Exercises

# %% [markdown]
# ### 1. Implement: a map with no training
#
# Norouzi et al. (2014) do without $M$. They take an ordinary classifier's few likeliest classes,
# and average those names' vectors, weighted by their probabilities, rescaled to sum to one. Write
# this for a batch of tensors. Then try it in `zero_shot`, on
# `cnn(test.pixels[unseen]).softmax(dim=1)` and `T[rest]`, with a `count` of 3, scoring each blend
# by its dot products with `T[list(pair)]`. Does it find the same pairs easy?


# %% tags=["exercise"]
def blend_names(probabilities, T, count):
    """For each picture, the weighted average of its `count` likeliest classes' word vectors.

    probabilities is (pictures, classes), T is (classes, dim), and the result is (pictures, dim).
    """
    # BEGIN SOLUTION
    weights, classes = probabilities.topk(count, dim=1)
    weights = weights / weights.sum(dim=1, keepdim=True)
    return (weights[:, :, None] * T[classes]).sum(dim=1)
    # END SOLUTION


sl.checks.blend_names(blend_names)

# %% tags=["solution"]
blended = {}
for pair in book.progress(book.choose(full=pairs, offline=pairs[:1]), "Pairs"):
    torch.manual_seed(10 * pair[0] + pair[1])
    rest = [label for label in range(10) if label not in pair]
    (seen, y_seen), (unseen, y_unseen) = only(train, rest), only(test, pair)
    cnn = fit(make_cnn(8), [train.pixels[seen]], y_seen)
    blends = blend_names(cnn(test.pixels[unseen]).softmax(dim=1), T[rest], 3)
    blended[" / ".join(names[c] for c in pair)] = 100 * accuracy(blends @ T[list(pair)].T, y_unseen)
by_pair[["DeViSE"]].assign(blended=pd.Series(blended)).round(1)

# %% [markdown] tags=["solution"]
# **Answer.** Yes. In our run (one seed) the same seven pairs, those with exactly one kind of shoe,
# scored over 90%, and the other eight between 48% and 55%. So the information was in the
# classifier's confusions and the names' vectors all along, and training $M$ adds little to it here.

# %% [markdown]
# ### 2. Predict and run: names with no meaning
#
# Give DeViSE the one-hot vectors of chapter 1, `torch.eye(10, device=device)`, in place of `T`.
# What accuracy do you expect with all ten classes seen? Now hide dresses and sandals (classes 3 and
# 5) from $M$, using the leaky embeddings to give it every advantage. Predict the scores of the two
# hidden names exactly, then print them.

# %% tags=["solution"]
one_hot = torch.eye(10, device=device)
M = fit_devise(V_train[0], train.labels, one_hot)
print(f"all classes seen: {accuracy(M(V_test[0]) @ one_hot.T, test.labels):.1%}")

pair, rest = [3, 5], [0, 1, 2, 4, 6, 7, 8, 9]
(seen, y_seen), (unseen, y_unseen) = only(train, rest), only(test, pair)
M = fit_devise(V_train[0][seen], y_seen, one_hot[rest])
scores = M(V_test[0][unseen]) @ one_hot[pair].T
print(f"two unseen: {accuracy(scores, y_unseen):.1%}; largest score {scores.abs().max():g}")
assert not scores.any(), "an unseen class's row of M gets no gradient, so it stays zero"

# %% [markdown] tags=["solution"]
# **Answer.** With every class seen, $TM = M$ is an ordinary linear classifier, and about as
# accurate as before. A hidden name's vector picks out a row of $M$ that no seen name uses. That row
# gets no gradient and stays at zero, so both hidden names score exactly 0 on every picture.
# `argmax` gives the tie to the first, which is right for half of Fashion-MNIST's test pictures of
# the pair. A name can borrow from the seen classes only through its dot products with their names.

# %% [markdown]
# ### 3. Open question: teaching the captioner to combine
#
# The captioner's input holds enough to describe unseen pairs, as the template shows. How would you
# change the model, its training or its data so that it does? How would you choose among your ideas
# without spoiling the test, and what might they cost on real photographs, where some pairs truly
# are rare?

# %% [markdown] tags=["solution"]
# **Answer.** The LSTM is rewarded for using the first item to predict the second. Good ideas weaken
# that route or strengthen the picture's: hiding previous words at random in training, showing the
# picture at every step, attending to one place at a time with weights shared among places, or
# ranking several captions by their fit to the picture. A good answer holds out a second set of
# pairs for development, keeps the test pairs untouched, and reports seen and unseen accuracy over
# seeds. It also notes that knowing what goes with what is useful when a picture is unclear, so
# removing that knowledge can cost accuracy on ordinary scenes.

# %% [markdown]
# ## Further reading
#
# - Frome et al. (2013), "DeViSE: a deep visual-semantic embedding model", and Norouzi et al.
#   (2014), "Zero-shot learning by convex combination of semantic embeddings", name thousands of
#   unseen classes.
# - Xian, Schiele and Akata (2017), "Zero-shot learning: the good, the bad and the ugly", set out
#   how to test such systems.
# - Karpathy and Fei-Fei (2015), "Deep visual-semantic alignments for generating image
#   descriptions", caption real photographs. Nikolaus et al. (2019), "Compositional generalization
#   in image captioning", hold out combinations.
# - Radford et al. (2021), "Learning transferable visual models from natural language supervision",
#   introduce CLIP, which learns both halves of the shared space from 400 million pictures with
#   their texts.
