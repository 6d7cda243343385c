# %% [markdown]
# # One-hot vectors
#
# **Why are words sparse when images and sound are dense?**
#
# A neural network multiplies and adds. Before it can read, someone has to turn the text into
# numbers, and that choice settles what the network can learn. A photograph and a recording arrive
# as numbers already. A sentence does not. This chapter tries the most obvious encoding, the
# *one-hot* vector, and measures where it lets us down. The rest of the book grows out of the
# repair.
#
# By the end you will be able to build a vocabulary and encode a sentence with it, estimate how
# often a model will meet a word that it has never seen, and prove that one-hot vectors say nothing
# about which words are alike.
#
# The chapter runs in about ten seconds and downloads 0.8 MB of film reviews. Like every chapter, it
# begins by importing `sentlab`, the book's package. `book` hands us the real data, or small
# stand-ins if you [work offline](../book/setup.md). Change any cell and run it again: a
# `book.expect` line only prints a note when your result differs from the one that we discuss.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## A sentence small enough to check by hand
#
# The first step is to cut the text into *tokens*, which are roughly its words and punctuation
# marks. Our tokeniser puts everything in lower case and splits "wasn't" into "was" and "n't", so
# that the negation is a token of its own. The distinct tokens are called *types*, and a numbered
# list of the types is a *vocabulary*. Count both in this sentence before you run the cell.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch

tokens = sl.text.tokenise("The film was good, the music wasn't.")
types = list(dict.fromkeys(tokens))  # each token once, in order of appearance
ids = torch.tensor([types.index(token) for token in tokens])
print(f"{len(tokens)} tokens: {tokens}")
print(f"{len(types)} types:   {types}")
print(f"ids:       {ids.tolist()}")

# %% [markdown]
# The sentence is now a list of numbers, and it is tempting to stop here. But these numbers are only
# names, like the numbers on football shirts. If we fed them to a network as quantities, we would be
# telling it that "was" is twice "film", and that "good" lies halfway between "was" and a comma.
#
# The safe thing is to give each type an axis of its own. In a vocabulary of $V$ types, the one-hot
# vector of type $i$ is $\mathbf{e}_i \in \mathbb{R}^V$, with entries
#
# $$
# (\mathbf{e}_i)_j = \begin{cases} 1 & \text{if } j = i \\ 0 & \text{otherwise.} \end{cases}
# $$
#
# These vectors are the rows of the identity matrix, so encoding a sentence means picking one row
# for each token.

# %%
one_hot = torch.eye(len(types))[ids]  # (tokens, types)
assert torch.equal(one_hot, torch.nn.functional.one_hot(ids).float()), "PyTorch's rows differ"

figure, axes = plt.subplots(figsize=(5.5, 3.8))
axes.imshow(one_hot, cmap="Blues", vmax=1.2, aspect="auto")
for (row, column), value in np.ndenumerate(one_hot):
    axes.text(column, row, int(value), ha="center", va="center", color="white" if value else "grey")
axes.set_xticks(range(len(types)), types)
axes.set_yticks(range(len(tokens)), tokens)
axes.set(title="Each token is a row with a single 1", xlabel="type", ylabel="token, in order")
axes.grid(False)
sl.plots.show(figure, alt="A grid of ten tokens by eight types. Each row has one 1 among zeros.")

# %% [markdown]
# Read the picture from top to bottom and you can recover every token. The ones march down the
# diagonal for as long as the words are new, and jump back when "the" and "was" come round again.
# Nothing has been lost, and no false order has been imposed. That is the appeal of the encoding.
# Its price is that nearly every entry is zero: the vectors are *sparse*.
#
# ## An image, a sound and a text
#
# Eight types make a comfortable picture. For a real vocabulary we turn to the Stanford Sentiment
# Treebank (Socher et al., 2013), which will stay with us through most of the book. It holds
# sentences from film reviews, each *labelled* by people with its *sentiment*, from very negative to
# very positive. We shuffle them and *hold out* a thousand, to play the part of text that a model
# meets later. The rest are our *training* text, from which a model may learn.

# %%
import random
from collections import Counter

treebank = book.dataset("sst5")
sentences = [sl.text.tokenise(text) for text in treebank.train.texts]
if book.offline:  # the toy treebank has no rare words, so we count real text of another kind
    print("Stand-in: a sample of Wikipedia, cut into lengths of 20 tokens.")
    sample = sl.data.corpus("sample", max_tokens=170_000)
    sentences = [sample.decode(row) for row in sample.ids.reshape(-1, 20)]
random.Random(0).shuffle(sentences)
held_out, training = sentences[:1000], sentences[1000:]
counts = Counter(token for sentence in training for token in sentence)
print(f"{len(training):,} sentences, {counts.total():,} tokens, {len(counts):,} types")

# %% [markdown]
# The package's `Vocabulary` numbers the types from the commonest down, after two reserved ids, one
# for unknown words and one for the *padding* that fills out short sentences when several share an
# array. Let us encode one sentence with it, and set the result beside two other kinds of signal.
# The image is a photograph that comes with scikit-learn (by danielbuechele on Flickr, CC BY 2.0),
# which we turn grey. The sound is synthetic: we imitate a plucked string by adding up a few fading
# sine waves.
#
# The *density* of an array is the share of its entries that are not zero. What do you expect for
# each of the three?

# %%
from sklearn.datasets import load_sample_image

image = load_sample_image("china.jpg").mean(axis=2)  # (height, width), from 0 to 255

seconds = np.arange(8000) / 16_000  # half a second, sampled 16,000 times a second
sound = sum(
    np.exp(-4 * k * seconds) * np.sin(2 * np.pi * 220 * k * seconds) / k for k in range(1, 6)
)

vocabulary = sl.text.Vocabulary.count(training)
sentence = next(sentence for sentence in training if len(sentence) == 20)
sentence_ids = torch.tensor(vocabulary.encode(sentence))
text = torch.nn.functional.one_hot(sentence_ids, len(vocabulary)).numpy()  # (tokens, vocabulary)

signals = {"image": image, "sound": sound, "text": text}
density = {name: np.count_nonzero(array) / array.size for name, array in signals.items()}
for name, array in signals.items():
    print(f"{name:5} {array.size:9,} numbers, of which {density[name]:8.3%} are not zero")
book.expect(min(density["image"], density["sound"]) > 0.99, "the image and the sound are dense")
book.expect(density["text"] < 0.001, "under 0.1% of the text's entries are not zero")

# %% tags=["hide-input"]
figure, (left, middle, right) = plt.subplots(1, 3, figsize=(9, 3.2))
left.imshow(image, cmap="gray", aspect="auto")
left.set(title="Photograph", xlabel="column (pixels)", ylabel="row (pixels)")
left.grid(False)
middle.plot(1000 * seconds[:320], sound[:320])
middle.set(title="Synthetic note, first 20 ms", xlabel="time (ms)", ylabel="amplitude")
right.scatter(sentence_ids, range(1, 21), s=14, clip_on=False, zorder=3)
right.set(title="Sentence (a dot for each 1)", xlabel="word id", ylabel="position in the sentence")
right.set(xlim=(0, len(vocabulary)), ylim=(21, 0), yticks=[1, 5, 10, 15, 20])
figure.suptitle("An image and a sound have a value everywhere; a text is nearly all zeros")
sl.plots.show(figure, alt="A detailed photograph, a smooth wave, and an empty panel with 20 dots.")

# %% [markdown]
# The photograph and the sentence take a similar number of entries. One spends them on a building,
# trees and a lake; the other on twenty tokens. The right-hand panel even flatters the text, because
# each dot is drawn hundreds of columns wide so that you can see it.
#
# Wasted memory is the least of our worries, though, since we can always store the ids and leave the
# zeros implied. The deeper difference is that a pixel is a *measurement*. A brightness of 101 is
# nearly the same as one of 100, and the same goes for air pressure. A small change to the numbers
# is therefore a small change to the scene. Add 1 to every pixel and nobody could tell. Here is what
# happens when we add 1 to every word id.

# %%
print("before:", *vocabulary.decode(sentence_ids.tolist()))
print("after: ", *vocabulary.decode(((sentence_ids + 1) % len(vocabulary)).tolist()))

# %% [markdown]
# The smallest possible change has destroyed the sentence. A word is a *symbol*: it is one of a set
# of alternatives, agreed by convention, and neither its id nor its spelling is a dependable guide
# to its meaning. "Cat" is one letter from "car" and a long way from "kitten". That answers our
# opening question. Text is sparse because, knowing nothing about how the symbols are related, we
# had to give each one a dimension to itself.
#
# ## Most words are rare
#
# A dimension for each word might still be workable if we saw every word often enough to learn about
# it. The dots crowding the left edge of that last panel hint that we do not. Sort the types by how
# often they occur, and call a type's place in the list its *rank* $r$. Zipf's law (Zipf, 1949) is
# the observation that the count $f$ falls off as a power of the rank,
#
# $$
# f(r) \approx \frac{C}{r^{\alpha}}, \quad \text{so} \quad
# \log f(r) \approx \log C - \alpha \log r,
# $$
#
# with $\alpha$ close to 1. The tenth word is then about ten times as common as the hundredth. On
# logarithmic axes the law is a straight line of slope $-\alpha$. We fit that line to ranks 10 to
# 1,000, and then see how well it does elsewhere.

# %%
frequencies = np.array([count for _, count in counts.most_common()])
ranks = np.arange(1, len(frequencies) + 1)
slope, intercept = np.polyfit(np.log(ranks[9:1000]), np.log(frequencies[9:1000]), deg=1)
singletons = np.count_nonzero(frequencies == 1)

print("commonest:", *(token for token, _ in counts.most_common(10)))
print(f"fitted exponent: {-slope:.2f}")
print(f"the 100 commonest types are {frequencies[:100].sum() / counts.total():.0%} of the tokens")
print(f"{singletons:,} types, or {singletons / len(counts):.0%} of them, occur exactly once")
book.expect(0.7 < -slope < 1.3, "the exponent of Zipf's law is close to 1")

# %% tags=["hide-input"]
figure, axes = plt.subplots()
axes.loglog(ranks, frequencies, ".", markersize=4, label="one type")
axes.loglog(ranks, np.exp(intercept) * ranks**slope, "--", label=f"line of slope {slope:.2f}")
pointer = {"xytext": (-25, -25), "textcoords": "offset points", "arrowprops": {"arrowstyle": "-"}}
for rank, (token, count) in enumerate(counts.most_common(), 1):
    if token in ["the", "film", "funny", "awful", "superb"]:
        axes.annotate(token, (rank, count), ha="right", **pointer)
axes.set(xlabel="rank", ylabel="occurrences in the training text")
axes.set_title("A word's count is roughly inversely proportional to its rank")
axes.legend()
sl.plots.show(figure, alt="Count against rank on log axes: the points follow a falling line.")

# %% [markdown]
# Start at the top left. A handful of grammatical words and punctuation marks occur thousands of
# times each, and stray from the line on both sides: the law is only an approximation. Through the
# middle the points follow the line closely. At the bottom right they break into steps, because a
# count has to be a whole number, and the last step is the types that occur once. It looks short
# only because the axis is logarithmic. It holds about half of the vocabulary.
#
# So there are two true things to say about a text, and they sound contradictory. Most *tokens* are
# common words, and most *types* are rare ones. For a model that judges reviews this is awkward.
# It has thousands of examples of "the", which tells it next to nothing, and one or two of many a
# vivid adjective that would settle the matter.
#
# ## There is always a new word
#
# If half the vocabulary only just made it into our sample, many other words must only just have
# missed it. How often will new text contain one? It seems that we cannot count what we have not
# seen, but there is a neat way to estimate it, which Good (1953) credits to Turing.
#
# Take one token out of the training text and pretend that it is new. It is unknown to the rest of
# the text exactly when its type occurs once. Doing this for each of the $N$ tokens in turn gives
#
# $$
# P(\text{the next token is unseen}) \approx \frac{N_1}{N},
# $$
#
# where $N_1$ is the number of types that occur once. The estimate uses the training text alone, so
# our thousand held-out sentences can test it. Before you run the cell, guess what share of those
# *sentences* will contain at least one unseen word.


# %%
def unseen_rates(known_sentences):
    known = Counter(token for sentence in known_sentences for token in sentence)
    unseen = [sum(token not in known for token in sentence) for sentence in held_out]
    return {
        "training tokens": known.total(),
        "tokens, estimated": 100 * Counter(known.values())[1] / known.total(),
        "tokens": 100 * sum(unseen) / sum(map(len, held_out)),
        "sentences": 100 * np.count_nonzero(unseen) / len(held_out),
    }


sizes = [len(training) // 2**halvings for halvings in range(6, -1, -1)]
rates = pd.DataFrame(unseen_rates(training[:size]) for size in sizes).set_index("training tokens")
book.expect(
    np.allclose(rates["tokens, estimated"], rates["tokens"], rtol=0.2),
    "the Good–Turing estimate is within a fifth of the measured rate",
)
rates.round(1).add_suffix(" (%)")

# %% tags=["hide-input"]
figure, axes = plt.subplots()
axes.semilogx(rates["sentences"], "s-", label="sentences with an unseen word")
axes.semilogx(rates["tokens"], "o-", label="tokens that are unseen")
axes.semilogx(rates["tokens, estimated"], "k--", label="Good–Turing estimate for tokens")
axes.set(xlabel="training text (tokens)", ylabel="share of the held-out text (%)", ylim=(0, 100))
axes.set_title("More text makes unseen words rarer, but only slowly")
axes.legend(loc="center left")
sl.plots.show(figure, alt="Unseen tokens and affected sentences both fall slowly with more text.")

# %% [markdown]
# The dashed estimate lies almost on top of the measured rate, which is a good return on one line of
# reasoning. Now read down the table. Each row has twice the text of the row before, and no doubling
# comes near to halving the problem. With all our training text the rate per token looks modest, but
# a sentence has about twenty chances to be unlucky, and more than half of the held-out sentences
# contain a word that we have no axis for.
#
# This is the kind case, too. Our held-out sentences were drawn at random from the same collection
# as the training ones. The estimate promises nothing about text on another subject or from another
# decade. The usual remedy is to give every unseen word the same reserved id, shown as `<unk>`,
# which keeps the program running and throws the word away. (The models of [chapter
# 15](15_transformers.ipynb) spell it out of smaller pieces instead.)

# %%
review = sl.text.tokenise("The music is unputdownable, and the plot is gobbledegook.")
print(*vocabulary.decode(vocabulary.encode(review)))

# %% [markdown]
# ## Every word is equally far from every other
#
# Rare words would matter less if a model could borrow from their common relatives, and treat
# "superb" much as it treats "great". For that, their vectors would have to be close. Two different
# one-hot vectors have their ones in different places, so for any $i \ne j$,
#
# $$
# \begin{aligned}
# \mathbf{e}_i \cdot \mathbf{e}_j &= 0, \\
# \lVert \mathbf{e}_i - \mathbf{e}_j \rVert^2
# &= \lVert \mathbf{e}_i \rVert^2 - 2\, \mathbf{e}_i \cdot \mathbf{e}_j +
# \lVert \mathbf{e}_j \rVert^2 \\
# &= 1 - 0 + 1 = 2.
# \end{aligned}
# $$
#
# Neither $i$ nor $j$ appears in the answer. Every pair of words is at right angles and $\sqrt{2}$
# apart, like the corners of an equilateral triangle, only in thousands of dimensions. For contrast,
# let us make up a *dense* vector of two numbers for each of six words: how approving the word is,
# and how much it has to do with the cinema.

# %%
made_up = {
    "great": [0.9, 0.0],
    "superb": [1.0, 0.1],
    "awful": [-1.0, 0.0],
    "dreadful": [-0.9, 0.1],
    "film": [0.0, 1.0],
    "movie": [0.1, 0.9],
}
tables = {"One-hot": torch.eye(6), "Dense, made up": torch.tensor(list(made_up.values()))}
distances = {name: torch.cdist(table, table) for name, table in tables.items()}
apart = 2**0.5 * (1 - torch.eye(6))
assert torch.allclose(distances["One-hot"], apart), "one-hot vectors should all be √2 apart"

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
for axes, (name, distance) in zip(panels, distances.items(), strict=True):
    shades = axes.imshow(distance, cmap="Blues_r", vmin=0, vmax=2, aspect="auto")
    for (row, column), value in np.ndenumerate(distance):
        ink = "white" if value < 1 else "black"
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=ink)
    axes.set(title=name, xticks=range(6), xticklabels=made_up, yticks=range(6), yticklabels=made_up)
    axes.grid(False)
figure.colorbar(shades, ax=panels, label="Euclidean distance")
figure.suptitle("One-hot words are all equally far apart; dense ones can have neighbours")
sl.plots.show(figure, alt="Two distance tables: one all 1.41, the other with three close pairs.")

# %% [markdown]
# On the left, "great" is as far from "superb" as from "awful". On the right, three dark blocks show
# three pairs of near synonyms. The geometry now carries some knowledge of English.
#
# Does this matter to a model that learns? The treebank gives a sentiment for every single word, so
# we can find out. We take the words that are not neutral, and ask of each the simplest question
# there is: positive or negative? Our model is a *logistic regression*, which multiplies its input
# by a vector of *weights* $\mathbf{w}$, adds a constant $b$, and squashes that score into a
# probability. Training adjusts the weights to reduce the *loss*, a number that says how wrong the
# answers are. We train on half of the words and test on the other half. Predict the *accuracy*, or
# share of right answers, on each.

# %%
from scipy import sparse
from sklearn.linear_model import LogisticRegression

is_positive = {
    tree.words[start].lower(): label > 2  # labels run from 0 to 4, and 2 is neutral
    for tree in treebank.train.trees
    for (start, end), label in zip(tree.spans(), tree.labels, strict=True)
    if end - start == 1 and label != 2
}
positive = [word for word in is_positive if is_positive[word]]
negative = [word for word in is_positive if not is_positive[word]]
pairs = min(len(positive), len(negative)) // 2 * 2  # as many of each, so that chance is 50%
words = positive[:pairs] + negative[:pairs]
inputs = sparse.identity(len(words), format="csr")  # a one-hot row for each word
labels = np.array([is_positive[word] for word in words])

# %%
model = LogisticRegression().fit(inputs[::2], labels[::2])
seen, new = model.score(inputs[::2], labels[::2]), model.score(inputs[1::2], labels[1::2])
answers = np.unique(model.predict_proba(inputs[1::2])[:, 1])

print(f"accuracy on the {pairs:,} words it was trained on: {seen:.0%}")
print(f"accuracy on the {pairs:,} other words:             {new:.0%}")
print(f"distinct probabilities given to those other words: {answers.round(3)}")
book.expect(seen == 1, "the model is right on every training word")
book.expect(new == 0.5 and len(answers) == 1, "all new words get one answer, so half are right")

# %% [markdown]
# The model has memorised its training words perfectly and learned nothing about any other. Indeed
# it gives all the others the very same probability, and the algebra says why. Its score for word
# $i$ is $\mathbf{w} \cdot \mathbf{e}_i + b = w_i + b$. Each word has a private weight, and the loss
# says nothing about that weight unless the word itself turns up in training. A neural network
# stacks several *layers* of such weighted sums, but that would not help, since its first layer has
# private weights in just the same way.
#
# We should be fair about what this shows. We built the test so that no word was shared between
# training and testing, whereas real sentences share most of their tokens. Models that add up
# one-hot vectors are quick to train and surprisingly hard to beat, as
# [chapter 5](05_bags_of_words.ipynb) will show. Their weakness is specific: whatever they know
# about a word, they must learn from labelled examples of that word, and Zipf's law sees to it that
# most words have very few.
#
# ## From one-hot vectors to embeddings
#
# Look again at that first layer. If it has a weight matrix $E$, with $V$ rows and $d$ columns, then
# multiplying by a one-hot vector merely picks out a row:
#
# $$
# \mathbf{e}_i^{\top} E = E_{i,:}
# $$
#
# So there is no need to build the one-hot vector at all. PyTorch's `nn.Embedding` holds $E$ and
# looks rows up by id. Let us check on our first sentence that the two routes agree. Training moves
# each weight against its *gradient*, the derivative of the loss with respect to that weight, which
# PyTorch works out when we call `backward`. Which rows get one when the input is only "the film"?

# %%
torch.manual_seed(0)
embedding = torch.nn.Embedding(len(types), 3)  # E, with V = 8 and d = 3
product = one_hot @ embedding.weight
assert torch.allclose(product, embedding(ids)), "the product should equal the looked-up rows"

embedding(ids[:2]).sum().backward()
pd.DataFrame(embedding.weight.grad.numpy(), index=types).T.rename_axis("gradient, by dimension")

# %% [markdown]
# Row $i$ of $E$ is called the *embedding* of word $i$, or simply its *word vector*. It is a short,
# dense vector like the ones we made up, and any network that reads one-hot vectors has such a table
# whether we name it or not. But the rows start out random, and the gradient reaches only those of
# the words in the input. Having the table does not fill it with good values.
#
# Writing it by hand, for hundreds of thousands of words, is out of the question. Labelled sentences
# are too few. What we do have, almost without limit, is unlabelled text, in which "superb" and
# "great" keep turning up among the same neighbours. The [next chapter](02_skipgram.ipynb) turns
# that observation into a way to learn $E$.
#
# ## Summary
#
# - Pixels and sound samples are measurements, so close numbers mean similar things. Words are
#   symbols, and a one-hot vector gives each its own dimension, which makes text very sparse.
# - Word counts roughly follow Zipf's law. A few types make up most of the tokens, and about half
#   of the types in our sample occur once.
# - New text keeps bringing unseen words, at a rate close to $N_1 / N$.
# - All one-hot vectors are $\sqrt{2}$ apart, so what is learned about one word does not carry over
#   to another.
# - A one-hot vector times a matrix is a row of that matrix. The rows are embeddings, and the task
#   ahead is to learn good ones.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### 1. Implement: vectors from spelling
#
# An unseen word is seldom wholly new: "unfunny" has a good deal in common with "funny". Put the
# marks `<` and `>` round a word and cut it into overlapping *pieces* of three characters, so that
# "cat" gives `<ca`, `cat` and `at>`. Now give each piece an axis, in place of each word.
#
# Replace the `raise` line with your code and run the cell. Its last line tries your function and
# names the likely mistake, if there is one. Once it passes, repeat the positive-or-negative
# experiment with `piece_vectors(words, words[::2])` as the inputs. Does it beat chance on the new
# words?


# %% tags=["exercise"]
def piece_vectors(words, known):
    """A matrix with a row for each of `words` and a column for each distinct piece of `known`.

    Both are lists of strings. An entry is 1 if the word has that piece, and otherwise 0.
    """
    # BEGIN SOLUTION
    pieces = {w: {f"<{w}>"[i : i + 3] for i in range(len(w))} for w in [*words, *known]}
    columns = {piece: j for j, piece in enumerate(sorted({p for w in known for p in pieces[w]}))}
    matrix = np.zeros((len(words), len(columns)), np.float32)
    for row, word in enumerate(words):
        matrix[row, [columns[piece] for piece in pieces[word] if piece in columns]] = 1
    return matrix
    # END SOLUTION


sl.checks.piece_vectors(piece_vectors)

# %% tags=["solution"]
spelled = sparse.csr_array(piece_vectors(words, words[::2]))
speller = LogisticRegression().fit(spelled[::2], labels[::2])
print(f"{spelled.shape[1]:,} pieces; {speller.score(spelled[1::2], labels[1::2]):.0%} on new words")
doubts = abs(speller.predict_proba(spelled[1::2])[:, 1] - labels[1::2])
print("worst mistakes:", *np.array(words[1::2])[np.argsort(-doubts)[:8]])

# %% [markdown] tags=["solution"]
# **Answer.** It does. On the real data we measured 69% on the new words, where one-hot vectors got
# 50%, because words that share pieces now share weights. The worst mistakes show the limit of
# spelling: "uncluttered" and "uncanny" look like the many negative words that begin with "un".
# Adding up learned vectors for such pieces is the idea behind fastText (Bojanowski et al., 2017).

# %% [markdown]
# ### 2. Predict and run: another kind of text
#
# `sl.data.load("trec").train.texts` is a set of factual questions, such as a quiz might ask.
# Tokenise them, and find the share of their tokens that are not in `counts`. Will it be above or
# below the Good–Turing estimate, and by what factor? Write down your guess first. Then read the
# commonest unseen words: are they rare words of English?

# %% tags=["solution"]
questions = book.dataset("trec").train.texts
asked = [token for question in questions for token in sl.text.tokenise(question)]
unseen = Counter(token for token in asked if token not in counts)
print(f"estimated {singletons / counts.total():.1%}, found {unseen.total() / len(asked):.1%}")
print("commonest:", *(token for token, _ in unseen.most_common(12)))

# %% [markdown] tags=["solution"]
# **Answer.** Above, and by a long way: we measured 14.2% against an estimate of 5.5%. The commonest
# unseen words, such as "largest", "countries" and "capital", are not rare in English. They are rare
# in film reviews. The estimate assumes that new text is drawn in the same way as the old, and a
# change of subject breaks that assumption.

# %% [markdown]
# ### 3. Open question: symbols or measurements?
#
# We could one-hot encode a pixel too, as one of 256 levels of brightness. What would a model lose,
# and could it gain anything? Conversely, are there words, such as numbers or the days of the week,
# that deserve to be treated as measurements? Design an experiment to decide.

# %% [markdown] tags=["solution"]
# **Answer.** A one-hot pixel loses its order. What is learned about level 100 says nothing about
# 101, so the model needs examples of every level. In return, one linear layer can give each level
# any effect at all, where a measurement allows only a straight line. Numbers have an order, though
# "1984" may be a name and the step from 1 to 2 matters more than that from 101 to 102. Weekdays lie
# on a circle, which takes two coordinates. A good experiment keeps the model fixed, changes only
# the encoding, varies the amount of training data, and tests on *values* that training never saw,
# since that is where the two encodings must differ.

# %% [markdown]
# ## Further reading
#
# - Zipf (1949), *Human Behavior and the Principle of Least Effort*, is the classic statement of the
#   law. Piantadosi (2014), "Zipf's word frequency law in natural language: a critical review and
#   future directions", shows where it fails and weighs the explanations on offer.
# - Good (1953), "The population frequencies of species and the estimation of population
#   parameters", derives the estimate for unseen words. Gale and Sampson (1995), "Good–Turing
#   frequency estimation without tears", is the gentler way in.
# - Bojanowski et al. (2017), "Enriching word vectors with subword information", builds on the idea
#   of the first exercise.
# - Socher et al. (2013), "Recursive deep models for semantic compositionality over a sentiment
#   treebank", introduces the data.
