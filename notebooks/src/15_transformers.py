# %% [markdown]
# # Transformers
#
# **What did the next ten years add?**
#
# Every encoder in this book has begun by looking each word up in a table. So "plot" arrives as the
# same vector whether it is a story, a conspiracy or somewhere to grow beans. And everything above
# the table, all that a model knows about putting words together, has had to come from a few
# thousand labelled sentences. Two ideas changed this. *Attention* lets every word revise its vector
# by consulting the others. *Pretraining* teaches the whole encoder, as well as the table, on text
# that nobody labelled.
#
# By the end you will be able to compute attention by hand, rebuild a real transformer from its
# weights, use it frozen or fine-tuned, and say what it gains and costs beside our other encoders.
#
# The chapter runs in a minute or two. It downloads 0.8 MB of film reviews and a model of 91 MB, and
# needs Hugging Face's library, which Colab already has: `pip install transformers`.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## Asking the other words
#
# In "it is not good", the word "good" needs to know one thing about its neighbours: is there a
# negation? In an [LSTM](07_lstm.ipynb) the news would be handed along from word to word. Let us
# allow "good" to ask everyone at once.
#
# Give each word three numbers. Its *query* $q$ says what it is looking for, its *key* $k$ says what
# it has to offer, and its *value* $v$ is the message that it passes to whoever listens. Word $i$
# gives word $j$ the score $q_i k_j$. A softmax turns its scores into weights that add up to 1, and
# it receives the weighted average of the values.
#
# We set the numbers by hand. An adjective has $q = 3$, "not" has $k = 1$ and $v = 1$, and all the
# rest are zero. Taking $e^3$ as 20, work out what "good" receives before you run the cell.

# %%
import torch

by_hand = {"good": (3.0, 0, 0), "clever": (3.0, 0, 0), "not": (0.0, 1, 1)}  # q, k, v


def ask(words):
    q, k, v = torch.tensor([by_hand.get(word, (0.0, 0, 0)) for word in words]).T
    weights = torch.outer(q, k).softmax(dim=1)  # a row for each word that asks
    return weights, weights @ v


for text in ["it is not good", "it is very good"]:
    print(f'{text}: "good" receives {ask(text.split())[1][-1]:.2f}')

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns

shading = {"annot": True, "fmt": ".2f", "cmap": "Blues", "vmin": 0, "vmax": 1, "cbar": False}
figure, panels = plt.subplots(1, 2, figsize=(7.5, 3.4), width_ratios=[4, 5])
for axes, text in zip(panels, ["it is not good", "not good but very clever"], strict=True):
    words = text.split()
    sns.heatmap(ask(words)[0], xticklabels=words, yticklabels=words, ax=axes, **shading)
    axes.set(xlabel="its weight on each word", ylabel="the word that asks")
    axes.tick_params(length=0, rotation=0)
figure.suptitle('An adjective finds the "not" at any distance, even when it should not')
sl.plots.show(figure, alt='Two grids of weights. Each adjective puts over 0.8 on the word "not".')

# %% [markdown]
# Read the left grid by rows. "Good" scores the four words 0, 0, 3 and 0, so its weights are in the
# proportion 1, 1, 20, 1, and it receives $20/23$ of the message. The other words ask nothing and
# get a plain average. With "very" in place of "not", nothing arrives. The same word now has two
# representations, depending on its company.
#
# The right grid shows a flaw. "Clever" hears the negation just as loudly, though it is four words
# away and belongs to another clause. Nothing in our rule mentions where a word stands: attention by
# itself sees a *set* of words. The usual cure is to learn a vector for each position, and add it to
# the word's own. A query can then ask for "a negation, just before me".
#
# ## From attention to a transformer
#
# In a real model the queries, keys and values are vectors of $d$ numbers, and they are learned.
# Stack a sentence's word vectors as the rows of $X$. Three linear layers turn $X$ into the matrices
# $Q$, $K$ and $V$ (no longer the vocabulary's size), and then
#
# $$
# \operatorname{attention}(Q, K, V)
#   = \operatorname{softmax}\!\left(\frac{Q K^\top}{\sqrt{d}}\right) V,
# $$
#
# with the softmax taken along each row. A dot product of $d$ unrelated terms has a typical size
# that grows like $\sqrt{d}$. Dividing by this stops the softmax from starting out so sure of itself
# that it passes back almost no gradient.
#
# One set of weights can ask only one question, so a layer runs several side by side. They are
# called *attention heads* (no relation to the output heads of chapter 7). Their answers are joined
# end to end and mixed by another linear layer, giving $A$. Then each word, on its own, passes
# through a small network $F$ with one hidden layer, which is where "good" and "I heard a negation"
# can become "bad":
#
# $$
# H = \operatorname{norm}(X + A), \qquad X' = \operatorname{norm}(H + F(H)).
# $$
#
# Both steps *add* to what was there, which gives gradients a direct road, as the LSTM's memory did.
# *Layer normalisation*, written norm, shifts and scales each word's vector to a mean of 0 and a
# variance of 1, then applies a learned scale and shift. A *transformer* encoder is a stack of these
# layers (Vaswani et al., 2017). Here is one, with its weights named as Hugging Face names them.


# %%
def attention(Q, K, V):  # each (heads, words, d)
    return (Q @ K.mT / Q.shape[-1] ** 0.5).softmax(dim=-1) @ V


def transformer_layer(layer, X):  # (words, width)
    asking, mixing = layer.attention.self, layer.attention.output
    Q, K, V = (
        linear(X).unflatten(1, (asking.num_attention_heads, -1)).transpose(0, 1)
        for linear in (asking.query, asking.key, asking.value)
    )
    A = mixing.dense(attention(Q, K, V).transpose(0, 1).flatten(1))
    H = mixing.LayerNorm(X + A)
    hidden = torch.nn.functional.gelu(layer.intermediate.dense(H))  # GELU is a smooth ReLU
    return layer.output.LayerNorm(H + layer.output.dense(hidden))


# %% [markdown]
# ## Borrowing an education
#
# No word waits for the one before it, so a whole sentence is a few large matrix products. That made
# it practical to train on billions of words. The task is an old friend. Skip-gram guessed a word's
# neighbours; BERT (Devlin et al., 2019) hides some words of a passage and guesses them from the
# rest. The difference is in what we keep afterwards: all the layers, and not only the table.
#
# We use a small model of BERT's design, `all-MiniLM-L6-v2`. It descends from one that was taught to
# imitate a larger model's attention (Wang et al., 2020). It was then trained on over a billion
# pairs of texts, such as a question and its answer, to give the two halves of a pair similar
# vectors. Its tokeniser cuts a rare word into common *word pieces*, so hardly any word is unknown.
# It writes `##` before a piece that continues a word, and puts the markers `[CLS]` and `[SEP]` at
# the two ends.

# %%
import tempfile

from sentlab.training import bert

name = bert.MINILM
if book.offline:
    print(f"Stand-in: a tiny BERT with random weights takes the place of {name}.")
    folder = tempfile.TemporaryDirectory()
    name = folder.name
    bert.save_stand_in(name, sl.data.toy.WORDS)
with book.working("Loading the model"):
    minilm, pieces = bert.load(name)
minilm.requires_grad_(False)
vocabulary, sizes = pieces.vocabulary(), minilm.config
print(f"{sizes.num_hidden_layers} layers of {sizes.num_attention_heads} heads", end=", ")
print(f"{sizes.hidden_size} numbers a piece, {minilm.num_parameters():,} weights")
print(*pieces("The plot isn't good, but it's never unwatchable."))

# %% [markdown]
# If our few lines are really all there is to it, they should reproduce the library's output from
# its weights. We keep the vectors after every layer, and call the input layer 0.


# %%
def read(text, model=minilm):
    """Every layer's vectors: (layers + 1, pieces, width)."""
    ids, tables = vocabulary.encode(pieces(text)), model.embeddings
    X = tables.word_embeddings.weight[ids] + tables.position_embeddings.weight[: len(ids)]
    X = X + tables.token_type_embeddings.weight[0]  # BERT can take two texts; this marks the first
    states = [tables.LayerNorm(X)]
    for layer in model.encoder.layer:
        states.append(transformer_layer(layer, states[-1]))
    return torch.stack(states)


text = "the plot is not good but the acting is wonderful"
theirs = minilm(torch.tensor([vocabulary.encode(pieces(text))])).last_hidden_state[0]
print(f"largest difference: {(read(text)[-1] - theirs).abs().max():.0e}")
assert torch.allclose(read(text)[-1], theirs, atol=1e-4), "our layers should equal the library's"

# %% [markdown]
# ## One word, many vectors
#
# Now we can watch a vector change with its context. Here is "plot" in three senses, three times
# each. Its nine vectors have much in common, so we subtract their mean, and compare what is left by
# cosines: at the input, half-way up and at the top.

# %%
senses = {
    "story": [
        "The plot of this film makes no sense.",
        "The novel has a thin plot and dull characters.",
        "The final episode adds a clever twist to its plot.",
    ],
    "scheme": [
        "The plot to kill a king was discovered.",
        "The police foiled a plot by armed rebels.",
        "The generals were arrested for their part in a plot.",
    ],
    "land": [
        "The plot behind our house is full of weeds.",
        "The farmer bought a plot beside a river.",
        "The family grows beans and potatoes on a small plot.",
    ],
}
examples = [text for texts in senses.values() for text in texts]


# %%
def cosines(vectors):  # (..., items, width) to (..., items, items)
    unit = torch.nn.functional.normalize(vectors, dim=-1)
    return unit @ unit.mT


def vectors_of(word):  # (layers + 1, examples, width)
    return torch.stack([read(text)[:, pieces(text).index(word)] for text in examples], dim=1)


# %%
plot, top = vectors_of("plot"), sizes.num_hidden_layers
similar = cosines(plot - plot.mean(dim=1, keepdim=True))
figure, panels = plt.subplots(1, 3, figsize=(8.5, 3), sharey=True)
for axes, depth in zip(panels, [0, top // 2, top], strict=True):
    shades = axes.imshow(similar[depth], "RdBu", vmin=-1, vmax=1)
    axes.set_xticks([1, 4, 7], senses)
    axes.set_yticks([1, 4, 7], senses)
    axes.set(xlabel=f"layer {depth}")
    for draw in (axes.hlines, axes.vlines):
        draw([2.5, 5.5], -0.5, 8.5, color="white", lw=3)
    axes.tick_params(length=0)
figure.colorbar(shades, ax=panels, label="cosine, after centring", shrink=0.8)
figure.suptitle('The vectors of "plot" differ first by position, and later by context')
sl.plots.show(
    figure, alt="Three grids of cosines. A chequered pattern gives way to a block for land."
)

# %% [markdown]
# At the input the vectors differ only by position, so the blue squares join sentences that have
# "plot" at about the same place. Higher up that pattern fades. The three plots of land come to form
# a block of their own, though nobody gave the model a list of senses. Stories and schemes, which
# are closer in meaning, are only faintly told apart.
#
# Before we admire this, it needs a control. Sentences about land share a topic, and perhaps *any*
# word in them would drift the same way. Each of ours begins with "the", which has no senses to
# speak of. For both words, here are the mean cosines within a sense and between senses, this time
# with nothing subtracted.

# %%
import pandas as pd

sense = torch.arange(9) // 3
same, itself = sense[:, None] == sense, torch.eye(9, dtype=torch.bool)
closeness = {}
for word in ["plot", "the"]:
    similar = cosines(vectors_of(word))
    closeness[word, "within"] = similar[:, same & ~itself].mean(dim=1).numpy()
    closeness[word, "between"] = similar[:, ~same].mean(dim=1).numpy()
book.expect(
    book.offline or closeness["plot", "within"][-1] > closeness["plot", "between"][-1] + 0.03,
    'at the top, "plot" is a little closer within a sense than between senses',
)
pd.DataFrame(closeness, dtype=float).T.rename_axis(columns="layer").round(2)

# %% [markdown]
# The table is sobering. "Plot" stays close to "plot" in every sense, and the gap between its two
# rows is small. At the top, "the" shows a wider one. So the vectors do depend on their context, but
# we have not found a dictionary of senses. Every word soaks up the subject of its sentence, most of
# all a word with little to say for itself. That suits a model which was trained for its average.
#
# ## Frozen, with a probe
#
# To get one vector for a sentence, we average its pieces' vectors. That is
# [CBOW](05_bags_of_words.ipynb) again, except that the words have conferred first. The cheapest way
# to use it is to freeze the transformer and train only a linear classifier on top. This is called a
# *linear probe*, because it tests what can be read straight off the vectors.
#
# We can probe every layer for the price of one pass. Layer 0 makes a good baseline, as it has the
# same table and no attention. To keep the wait short we take 2,000 of SST-5's training sentences,
# and score by five-fold cross-validation among them. Which layer do you expect to know most about
# sentiment?

# %%
sst = book.dataset("sst5")
rows = np.random.default_rng(0).permutation(len(sst.train))[: book.choose(full=2000, offline=500)]
sample = sst.train.take(rows)
ids = [vocabulary.encode(pieces(text)) for text in sample.texts]
lengths = np.array([len(own) for own in ids])

means = torch.empty(top + 1, len(sample), sizes.hidden_size)
for length in book.progress(np.unique(lengths), "Reading"):  # one length needs no padding
    batch = np.flatnonzero(lengths == length)
    output = minilm(torch.tensor([ids[row] for row in batch]), output_hidden_states=True)
    means[:, batch] = torch.stack(output.hidden_states).mean(dim=2)

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

linear = make_pipeline(StandardScaler(), LogisticRegression(C=0.003))  # a small C is a firm penalty
trials = {"majority": (sl.training.majority(), sample.texts)}
trials["TF-IDF + SVM"] = (sl.training.tfidf_svm(), sample.texts)
trials |= {f"MiniLM, layer {depth}": (linear, z.numpy()) for depth, z in enumerate(means)}
folds = {
    label: cross_val_score(*trial, sample.labels, cv=5)
    for label, trial in book.progress(trials.items(), "Probing")
}
book.expect(
    folds[f"MiniLM, layer {top}"].mean() > folds["majority"].mean() + 0.05,
    "a probe on the last layer beats the majority class by over five points",
)

# %% tags=["hide-input"]
by_layer = 100 * np.array([folds[f"MiniLM, layer {depth}"] for depth in range(top + 1)])
figure, axes = plt.subplots(figsize=(7.5, 3.6))
axes.plot(by_layer, "o", color=sl.plots.colour("minilm"), alpha=0.3, ms=4)
axes.plot(by_layer.mean(axis=1), "o-", color=sl.plots.colour("minilm"), label="probe")
for label in ["TF-IDF + SVM", "majority"]:
    axes.axhline(100 * folds[label].mean(), ls="--", color=sl.plots.colour(label), label=label)
axes.set(xlabel="layer (0 is the input)", ylabel="accuracy (%), by fold and mean")
axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
axes.set_title("Most of what the probe finds is there before any attention")
sl.plots.show(figure, alt="Accuracy starts well above two baselines, and rises a little by layer.")

# %% [markdown]
# With so few labels, the pretrained table alone is well ahead of TF-IDF. The layers add only a few
# points more, about as much as the folds differ among themselves, and the last layer is not the
# best. (We fixed one penalty for all the layers, so do not read much into their exact order.)
#
# Why is a model with such an education not better at this? Think of what its last course rewarded:
# putting texts close together when they are *about* the same thing. Guess which of these three is
# nearest to "The film is good."

# %%
opinions = [
    "The film is good.",
    "The film is not good.",
    "The film is bad.",
    "I loved every minute.",
]
nearness = cosines(torch.stack([read(text)[-1].mean(dim=0) for text in opinions]))[0]
pd.DataFrame({f'cosine with "{opinions[0]}"': nearness[1:].tolist()}, opinions[1:]).round(2)

# %% [markdown]
# The two sentences that contradict it are much nearer than the one that agrees. Word vectors
# have the same weakness for opposites, and in [chapter 11](11_inside_the_cnn.ipynb) it took labels
# to start pulling them apart.
#
# ## Fine-tuned
#
# To *fine-tune* is to let the labels change the transformer itself. The package wraps it as one
# more encoder, so it goes through the same batching and training loop as the rest. `total` adds
# up the last layer's vectors, and `encode` divides by their number. MiniLM has vectors for only 512
# positions, so `encode` reads a longer text in several windows.

# %%
from sentlab.models.transformer import MeanTransformer

sl.notebook.show_source(MeanTransformer.total, MeanTransformer.encode)
handful = sample.take(range(48))
embedded = sl.training.embed(handful, pretrained=name)
assert np.allclose(embedded, means[-1, :48], atol=1e-3), "these should be the vectors that we made"

# %% [markdown]
# Fine-tuning must be gentle, or it wipes out what we came for. The learning rate is small, and it
# climbs from zero over the first tenth of the steps, while the new output layer is still random.
# Then it falls back to zero. Our recipe runs for one epoch in batches of 32. To suit a CPU it uses
# no dropout, and trains only the upper three layers.
#
# Even so, a run takes minutes. Here we make only the check that should come before any long run:
# can the model learn a handful of sentences by heart?

# %%
short = {"pretrained": name, "epochs": 5, "batch_size": 16}
short |= book.choose(full={}, offline={"frozen_layers": 0, "epochs": 15, "learning_rate": 0.005})
losses = sl.experiments.recipe("minilm-fine-tuned", **short).fit(handful).history_.train_loss
print("training loss by epoch:", *(f"{loss:.2f}" for loss in losses))
book.expect(losses.iloc[-1] < 0.8 * losses.iloc[0], "the training loss falls by over a fifth")

# %% [markdown]
# ## What it buys, and what it costs
#
# The rest of the chapter reads the runs stored with the package, which are real in either profile.
# They train on all of SST-5 and are scored on its test set; `sentlab reproduce transformers`
# repeats MiniLM's. The dev set chose the probe's penalty. The
# probe has one run, since it draws no random numbers. Times are those of one processor core.

# %%
results = sl.experiments.results()
studies = ["cnn", "encoders", "tuned", "transformers"]
runs = results.query("dataset == 'sst5' and study in @studies and recipe != 'majority'")
costs = {
    "training (seconds)": runs.seconds,
    "prediction (ms a sentence)": 1000 * runs.prediction_seconds / runs.test_rows,
    "weights (millions)": runs.weights / 1e6,
}
table = sl.experiments.summarise(runs).loc["sst5"]
table[["accuracy", "sd", "low", "high"]] *= 100
table = table.join(pd.DataFrame(costs).groupby(runs.recipe).mean())
table = table.sort_values("accuracy", ascending=False)
forms = dict.fromkeys(table, "{:.1f}") | {"runs": "{}", "prediction (ms a sentence)": "{:.2f}"}
table.apply(lambda column: column.map(forms[column.name].format)).replace("nan", "")

# %% tags=["hide-input"]
colours = pd.Series({recipe: sl.plots.colour(recipe) for recipe in table.index})
colours["minilm-probe"] = "#9188CC"  # a paler shade of the fine-tuned model's
families = table.index.str.extract("(cnn|tree|child|lstm|bow|minilm|svm)")[0].replace(
    "child", "tree"
)
markers = colours.groupby(families.to_numpy()).cumcount().map(lambda count: "os^DvP"[count])
figure, panels = plt.subplots(1, 3, figsize=(9, 5.2), sharey=True)
for axes, cost in zip(panels, costs, strict=True):
    for recipe, row in table.iloc[np.argsort(families.to_numpy(), kind="stable")].iterrows():
        style = {"color": colours[recipe], "marker": markers[recipe], "ls": "", "elinewidth": 1}
        axes.errorbar(row[cost], row.accuracy, np.nan_to_num(row.sd), label=recipe, **style)
    axes.set(xscale="log", xlabel=cost)
    axes.grid()
panels[0].set(ylabel="test accuracy (%), mean ± SD of the seeds")
figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
figure.suptitle("MiniLM is the largest of our encoders, and by far the slowest to predict")
sl.plots.show(figure, alt="Accuracy against training time, prediction time and size, by encoder.")

# %% [markdown]
# In the table, `low` and `high` bound a 95% interval. In the figure, better is up and cheaper is to
# the left, on scales where each labelled step is a factor of ten. Frozen, MiniLM is level with the
# best bag of words. One epoch of fine-tuning adds some six points, and passes every model that
# learns from the sentences' own labels alone. It does not overtake the tuned Tree-LSTM, which is
# given a parse of each sentence and learns from a label on every phrase.
#
# The middle panel matters most in use, because you train once and predict for ever. Every piece of
# every sentence passes through some ten million weights, and freezing them saves nothing there.
#
# Each axis leaves something out. Training time is what a recipe spends rather than what it needs,
# and omits pretraining, both MiniLM's and the word vectors'. The tree models were handed their
# trees, and would have to parse new text. Much of each model's size is its table of words, and the
# SVM's weights are not counted. Nor is this the best that transformers can do. Ours is a small one,
# briefly trained. Munikar, Shakya and Shrestha (2019) publish 53.2% for BERT with five times the
# weights, and 55.5% for one with fifteen times.
#
# ## Length and negation, again
#
# In a transformer any two words are one step apart. So we might hope that it would shine where
# reading is hardest: on long sentences, and on those with a negation or a "but". We repeat the
# analysis of [chapter 9](09_sentence_length.ipynb), with its five equal bins of length and its
# bootstrap intervals.

# %%
sentences = sl.experiments.sst_sentences()
shown = ["pt-deep-cbow", "lstm", "tree-lstm-tuned", "minilm-probe", "minilm-fine-tuned"]
truth = sentences.label.to_numpy()
right = {recipe: sl.experiments.predictions(recipe) == truth for recipe in shown}
by_length = {size: sentences.length_bin == size for size in sentences.length_bin.cat.categories}
by_wording = {"neither": ~sentences.negated & ~sentences.but, "negated": sentences.negated}
by_wording['with "but"'] = sentences.but

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 2, figsize=(9, 4.2), sharey=True, width_ratios=[5, 3])
for axes, groups, line in zip(panels, [by_length, by_wording], ["-", ""], strict=True):
    places = np.arange(len(groups))
    for shift, (recipe, hits) in enumerate(right.items(), -2):
        estimates = [sl.experiments.bootstrap(hits[:, rows]) for rows in groups.values()]
        mean, low, high = 100 * np.array(estimates).T
        style = {"color": colours[recipe], "marker": markers[recipe], "ls": line, "lw": 1}
        axes.errorbar(places + shift / 10, mean, [mean - low, high - mean], label=recipe, **style)
    axes.set_xticks(places, [f"{group}\n({rows.sum():,})" for group, rows in groups.items()])
panels[0].set(xlabel="length (sentences)", ylabel="test accuracy (%), with 95% interval")
panels[1].set(xlabel="wording (sentences)")
figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
figure.suptitle("Attention does not make long or negated sentences easy")
sl.plots.show(figure, alt="Five models' accuracy by length, and on negated and 'but' sentences.")

# %% [markdown]
# The transformer's lines fall from short to long as the others do, and it too loses accuracy on
# negations and contrasts. But the groups hold different mixes of labels, so a group may be hard for
# reasons that have little to do with reading. It is safer to compare two models on the *same*
# sentences. Here is the fine-tuned model's lead over three others, in points, with paired 95%
# intervals.


# %%
def lead(rival, rows):
    gap = sl.experiments.compare(right["minilm-fine-tuned"][:, rows], right[rival][:, rows])
    return f"{100 * gap.mean:+.1f} ({100 * gap.low:+.1f} to {100 * gap.high:+.1f})"


groups = {"all": np.full(len(truth), True)} | by_length | by_wording
rivals = ["minilm-probe", "lstm", "tree-lstm-tuned"]
leads = {rival: [lead(rival, rows) for rows in groups.values()] for rival in rivals}
pd.DataFrame(leads, index=list(groups))

# %% [markdown]
# Trust the top row most. The others rest on a few hundred sentences each, and among so many
# intervals one or two may miss by chance. The lead is largest on the very longest sentences, as we
# hoped, but it doesn't grow steadily on the way there, and one bin is thin evidence that short
# paths between words are what helps. Indeed nothing here separates the architecture from its
# pretraining, since we changed both at once.
#
# What did the ten years add, then? Look back at what stayed: a table of vectors, learned by
# guessing words from their company; an average; a linear layer; a dev set to keep us honest. What
# is new is that the part in between can be learned once, by someone else, and borrowed. Whether it
# is worth borrowing for your task is a question that you now know how to answer.
#
# ## Summary
#
# - Attention gives each word a weighted average of the words' values, with weights from matching
#   its query against their keys. It knows about order only through position vectors.
# - A transformer stacks attention and small networks, so a word's vector depends on its sentence.
# - A linear probe reads what a frozen model already shows. Fine-tuning changes what it shows, and
#   gains several points on SST-5.
# - A small pretrained transformer competes with our best encoders without trees or phrase labels.
#   It is far slower to predict, and still finds long and negated sentences harder.

# %% [markdown]
# ## Exercises
#
# ### 1. Implement: attention in a padded batch
#
# We avoided padding by batching sentences of one length. Training mixes lengths, and then no word
# may attend to the padding. Write one head of attention for a padded batch, so that each sentence's
# words get just what they would get alone. What the padding itself receives does not matter.


# %% tags=["exercise"]
def padded_attention(Q, K, V, lengths):
    """Q and K are (batch, time, d), V is (batch, time, width) and lengths is (batch,).

    Returns a tensor of V's shape.
    """
    # BEGIN SOLUTION
    scores = Q @ K.mT / Q.shape[-1] ** 0.5
    padding = torch.arange(K.shape[1]) >= lengths[:, None]
    return scores.masked_fill(padding[:, None, :], -torch.inf).softmax(dim=-1) @ V
    # END SOLUTION


sl.checks.padded_attention(padded_attention)

# %% [markdown] tags=["solution"]
# **Answer.** The padding's *columns* get a score of minus infinity before the softmax. A score of
# zero would still earn a weight, and weights that are zeroed afterwards no longer add up to 1.

# %% [markdown]
# ### 2. Predict and run: no positions
#
# Make a `copy.deepcopy` of `minilm`, and set its position vectors to zero. With `read`, compare the
# sentence vectors of "the plot is good but the acting is bad" and "the plot is bad but the acting
# is good", in the copy and in the original. Predict both cosines first. Is the copy a bag of words?
# Is it CBOW?

# %% tags=["solution"]
import copy

orderless = copy.deepcopy(minilm)
orderless.embeddings.position_embeddings.weight.zero_()
pair = ["the plot is good but the acting is bad", "the plot is bad but the acting is good"]
for label, model in [("with positions", minilm), ("without", orderless)]:
    z = torch.stack([read(text, model)[-1].mean(dim=0) for text in pair])
    print(f"{label}: cosine {cosines(z)[0, 1]:.4f}")
assert torch.allclose(z[0], z[1], atol=1e-4), "without positions, the order should not matter"

# %% [markdown] tags=["solution"]
# **Answer.** Without positions the cosine is exactly 1. Reordering the input only reorders each
# layer's output, and the mean forgets that. So the copy is a bag of words, but it is not CBOW: its
# words still affect one another. With positions the cosine is only just under 1, since the two
# sentences are about the same things.

# %% [markdown]
# ### 3. Open question: the architecture or the education?
#
# MiniLM differs from our LSTM in its layers, its size, its tokeniser and its pretraining. Design
# experiments that would share out the credit. Which could you afford? How would you find out
# whether it had already met these reviews, which have been on the web for twenty years?

# %% [markdown] tags=["solution"]
# **Answer.** A good answer changes one thing at a time. Train the same transformer from random
# weights, then with only its table pretrained, and give the LSTM that same table and tokeniser.
# Each needs its own learning rate and epochs, chosen on dev data, and several seeds. The missing
# corner, an LSTM with MiniLM's pretraining, is the expensive one; Peters et al. (2018) come near
# it. Curves over the number of labels say more than one score. As for the reviews, one can search
# the pretraining text where it is public, or test on reviews written after the model was made,
# allowing for the change in style. Having read a sentence is not the same as having seen its label.

# %% [markdown]
# ## Further reading
#
# - Vaswani et al. (2017), [Attention is all you need](https://arxiv.org/abs/1706.03762), introduces
#   the transformer, for translation.
# - Peters et al. (2018), [Deep contextualized word
#   representations](https://arxiv.org/abs/1802.05365), get vectors that depend on context from
#   pretrained LSTMs. Devlin et al. (2019), [BERT](https://arxiv.org/abs/1810.04805), do so with a
#   transformer, and fine-tune it.
# - Reimers and Gurevych (2019), [Sentence-BERT](https://arxiv.org/abs/1908.10084), train the mean
#   of the pieces to be a sentence vector. Wang et al. (2020),
#   [MiniLM](https://arxiv.org/abs/2002.10957), shrink the model, and [our model's
#   card](https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2) lists its training pairs.
# - Turc et al. (2019), [Well-read students learn better](https://arxiv.org/abs/1908.08962), study
#   small BERT models. Our batch size and learning rate are among those tried for their released
#   models.
# - Munikar, Shakya and Shrestha (2019), [Fine-grained sentiment classification using
#   BERT](https://arxiv.org/abs/1910.03474), fine-tune the full-sized models on SST.
