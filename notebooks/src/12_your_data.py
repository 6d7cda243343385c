# %% [markdown]
# # Your own data
#
# **How do I use this on my own text?**
#
# The treebank arrived clean, in English, already split into training and test sets, and already
# parsed. Your data will be a spreadsheet that somebody sent you. This chapter walks the whole way
# from such a file to a saved model, and stops at each place where a project tends to go quietly
# wrong.
#
# By the end you will be able to read a table, judge a model fairly against simple baselines, see
# which words drove a prediction, work in another language, plug in a model of your own, and keep
# your work through a disconnection.
#
# The chapter runs in under a minute. It downloads 0.4 MB of product reviews, and the `spacy` word
# vectors if an earlier chapter has not already done so.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## From a file to texts and labels
#
# All that you need is a table with a column of texts and a column of labels. Here is a very small
# one, as a spreadsheet program in much of Europe would save it. Read it closely, because almost
# every line holds something that trips up a naive reader: a title above the header, semicolons, an
# empty row, a line break inside a text, and a text that is just "NA".

# %%
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

folder = Path(tempfile.mkdtemp())  # this chapter's scratch space
(folder / "survey.csv").write_text(
    'Spring survey;\n Comment ;Stars\n"Quick; friendly.\nWill return";5\n;\nNA;3\nCold soup;1\n'
)
survey = sl.data.read_table(folder / "survey.csv", text="comment", label="stars")
list(zip(survey.texts, survey.labels, strict=True))

# %% [markdown]
# Three rows went in and three came out. `read_table` reads CSV, TSV, JSON Lines and xlsx files, and
# finds the header by the column names that you give it. Its rule is that a row is never dropped
# silently. If a label is missing or a line has too many cells, it stops and names the line, since
# only you know what that row should have said. A wrong column name gets a list of the real ones.

# %%
try:
    sl.data.read_table(folder / "survey.csv", text="comment", label="rating")
except ValueError as error:
    print(str(error).replace(str(folder), "."))

# %% [markdown]
# Three rows will not train anything, so for the rest of the chapter we borrow a larger table: the
# customer reviews of cameras, phones and other gadgets that Hu and Liu (2004) labelled. We write
# them to a CSV file, sorted by label as exported data often is, and from here on we treat that file
# as yours. To use your own, change the last line of this cell.

# %%
reviews = book.dataset("cr")
rows = pd.DataFrame({"Review": reviews.train.texts, "Opinion": reviews.train.labels})
rows["Opinion"] = [reviews.class_names[label] for label in rows["Opinion"]]
rows.sort_values("Opinion").to_csv(folder / "reviews.csv", index=False)

table = sl.data.read_table(folder / "reviews.csv", text="review", label="opinion")

# %% [markdown]
# ## Split before you look
#
# You need three sets of rows. The model learns from the *training* set. The *dev* set is for your
# choices: which epoch, which model, which settings. The *test* set is for the final figure, and it
# is only worth anything if no choice ever depended on it.
#
# Cutting off the last tenth of this file would give a test set with a single class. A purely random
# tenth is better, but real tables contain repeated texts, and a text that falls on both sides lets
# a model score by memory. `hold_out` takes the same share of each class and keeps copies together.

# %%
rest, test = sl.training.hold_out(table, 0.2)
train, dev = sl.training.hold_out(rest, 0.1)
splits = {"train": train, "dev": dev, "test": test}
pd.DataFrame({name: pd.Series(split.labels).value_counts() for name, split in splits.items()})

# %% [markdown]
# It can only recognise copies. If your rows come in groups, such as several sentences from one
# author, one patient or one product, then rows of a group resemble each other, and you should put
# whole groups on one side yourself with `table.take(row_numbers)`. Ask what the model will meet
# once it is in use, and make the test set differ from the training set in the same way.
#
# ## Train, and compare with something simple
#
# With a few thousand rows, the first choice is whether to start from pretrained word vectors. We
# train the [CNN](06_cnn.ipynb) both ways, and compare on the dev set with a linear SVM on TF-IDF
# weights, the baseline from the [chapter on bags of words](05_bags_of_words.ipynb). Predict the
# order of the three before you look.

# %%
vectors, epochs = book.vectors(), book.choose(full=None, offline=3)  # None is the default
candidates = {
    "TF-IDF + SVM": sl.training.tfidf_svm().fit(train.texts, train.labels),
    "CNN, random vectors": sl.Classifier("cnn", epochs=epochs).fit(train, dev=dev),
    "CNN, pretrained": sl.Classifier("cnn", vectors=vectors, epochs=epochs).fit(train, dev=dev),
}
for name, candidate in candidates.items():
    print(f"{name:22}{candidate.score(dev.texts, dev.labels):.1%} on {len(dev)} dev rows")

# %% [markdown]
# The two models that start from nothing are level, as far as so few rows can tell. Random vectors
# have to learn what "flimsy" means from the handful of reviews that use it, and so does the SVM.
# Pretrained vectors already place it near "shoddy" and "rickety", and they do the same for words
# that the training rows never contain. The fewer rows you have, the more that is worth. [Chapter
# 15](15_transformers.ipynb) goes further, and starts from a whole pretrained encoder.
#
# We settle on the pretrained CNN, and only now open the test set. One accuracy hides too much, so
# we ask for a full report.

# %%
classifier = candidates["CNN, pretrained"]
report = sl.training.report(classifier, train, test, dev)
assert report.scores.accuracy["model"] > report.scores.accuracy["majority"] + 0.1
report

# %% [markdown]
# Read it from the top. The *majority* row is what you get for always giving the commonest answer.
# When one class dominates, that accuracy can look respectable, which is why the second column is
# there. A class's *precision* is the share of the rows given that label that deserved it, and its
# *recall* is the share of its rows that were found. Its *F1* combines the two,
#
# $$
# F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}},
# $$
#
# and is high only if both are. *Macro-F1* is the plain mean of the classes' F1 scores, so a rare
# class counts as much as a common one, and always answering the same thing scores badly.
#
# The standard error tells you how seriously to take a gap. A gap of less than two standard errors
# could well be luck, and [chapter 9](09_sentence_length.ipynb) shows how to test one properly. The
# *confusion matrix* counts which class was taken for which, and is easier to read as a picture.

# %%
axes = sl.plots.confusion(report.confusion, title="Most test rows lie on the diagonal")
sl.plots.show(axes, alt="A confusion matrix with its largest counts on the diagonal.")

# %% [markdown]
# Look along each row. The smaller class usually has the worse recall, because when the model is in
# doubt, the larger class is the better bet. If missing the smaller class is what costs you, train
# with `class_weight="balanced"`, which gives up some precision to find more of it.
#
# ## Ask the model why
#
# A good score does not prove that a model has learned what you meant. It may have found that one
# product's reviews are mostly negative, and learned the product's name. The simplest check is to
# hide each word in turn and see how much the answer moves. `explain` measures the move in
# *log-odds*, $\log (p / (1 - p))$, because a probability close to 1 hardly moves at all.

# %%
review = book.choose(
    full="The screen is gorgeous, but the battery died after two days.",
    offline="the film was good but the plot was awful",
)
effects = classifier.explain(review)
verdict = "{label}, with probability {probability:.2f}".format(**effects.attrs)
sl.plots.highlight(effects, title=verdict)

# %% [markdown]
# The two colours mark words that push towards the answer and words that push against it. Here the
# model is confidently wrong, and we can see why: one glowing adjective outweighs a fatal fact that
# is stated in plain words. The method works for every model, since it needs nothing but
# predictions. It has a blind spot: if two words each settle the matter alone, hiding either changes
# little, and both look unimportant. For a CNN you can also look at the filters themselves, as
# [chapter 11](11_inside_the_cnn.ipynb) does.
#
# The other check costs nothing. Read the mistakes that the model was surest about, on the dev set.

# %%
probabilities = classifier.predict_proba(dev)  # one column for each of classifier.classes_
answers = pd.DataFrame({"text": dev.texts, "label": dev.labels})
answers["predicted"] = classifier.classes_[probabilities.argmax(axis=1)]
answers["probability"] = probabilities.max(axis=1)
for row in answers.query("label != predicted").nlargest(4, "probability").itertuples():
    print(f"labelled {row.label}, predicted {row.predicted} ({row.probability:.2f}):\n  {row.text}")

# %% [markdown]
# Sort what you find into three heaps: the model is wrong, the label is wrong, or the text cannot be
# judged without its context. Only the first heap can be shrunk by a better model.
#
# ## Your language
#
# Models see tokens, so look at what the tokeniser does to your text before anything else. The
# default one cuts English the way the treebank and the pretrained vectors expect, and keeps the
# letters and marks of every script. Chinese and Japanese are written without spaces, and get one
# token for each character, which suits a CNN well since its filters put characters back together.

# %%
for text in [
    "It isn’t cheap (about $5.50) 👍🏽",
    "Très déçu du café",
    "यह फ़िल्म अच्छी है",
    "电池不耐用",
]:
    print(sl.text.tokenise(text))

# %% [markdown]
# If you know better, pass any function from a text to a list of strings, as in
# `sl.Classifier(tokeniser=my_function)`.
#
# The named vectors are English. For another language, give `vectors=` the path of any word2vec or
# GloVe file, or learn your own with [skip-gram](02_skipgram.ipynb). That needs no labels, and most
# projects have far more text than labels. Here we have only the training reviews, which is much too
# little to expect a gain, but the three lines are the same for a folder of a million documents.

# %%
corpus = sl.data.corpus([sl.text.tokenise(text) for text in train.texts])  # or a file or folder
own_vectors = sl.embeddings.skipgram(corpus, dim=50, min_count=2, epochs=20)
home_made = sl.Classifier("cnn", vectors=own_vectors, freeze=False, epochs=epochs)
print(f"{home_made.fit(train, dev=dev).score(dev):.1%} on dev, starting from {own_vectors}")

# %% [markdown]
# ## Your sentences in a Tree-LSTM
#
# A table has no trees, so when a tree model is given plain text it calls the package's own
# [small parser](../book/parser.md). Nothing else changes. The model sees labels only at the roots,
# but it computes a state at every node, and we can ask what it would say of each phrase.

# %%
tree_lstm = sl.Classifier("tree-lstm", vectors=vectors, epochs=book.choose(full=4, offline=2))
print(f"{tree_lstm.fit(train, dev=dev).score(dev):.1%} on dev")
axes = sl.plots.tree(tree_lstm.predict_nodes(review), title="Each phrase gets a prediction")
sl.plots.show(axes, alt="The review's parse tree, with each node coloured by its predicted label.")

# %% [markdown]
# The dev score is the best so far, but on 300 rows its standard error is two points, so compare the
# two models properly before you switch. And do not read much into the low nodes. Nobody told this
# model what a single word means, and it has no neutral class to put "the" in.
#
# The parser learned from English film reviews. For any other
# language it still returns a tree, but not a grammatical one, so bring trees from a parser for your
# language with `sl.trees.read`, or stay with the CNN.
#
# ## Your model
#
# Any `nn.Module` can stand in place of a model's name. It is built from an embedding layer and the
# number of outputs, and it is called with a padded matrix of word ids and the true lengths. This
# one learns a weight for each word, and takes a weighted mean of their vectors.

# %%
from torch import nn


class WeightedMean(nn.Module):
    def __init__(self, embedding, outputs):
        super().__init__()
        self.embedding = embedding
        self.importance = nn.Linear(embedding.embedding_dim, 1)
        self.output = nn.Linear(embedding.embedding_dim, outputs)

    def forward(self, tokens, lengths):
        x = self.embedding(tokens)  # (batch, time, dim)
        scores = self.importance(x).masked_fill(tokens[:, :, None] == 0, -1e9)  # 0 is padding
        return self.output((scores.softmax(dim=1) * x).sum(dim=1))


# %% [markdown]
# A `Classifier` is a scikit-learn estimator, whatever is inside it. With so few dev rows,
# *cross-validation* gives a steadier estimate: it cuts the rows into parts and tests on each part
# in turn, after training on the others. Unlike `hold_out`, these parts do not keep copies or groups
# together. If your table has many, use scikit-learn's `StratifiedGroupKFold`.

# %%
from sklearn.model_selection import StratifiedKFold, cross_val_score

weighted = sl.Classifier(WeightedMean, vectors=vectors, learning_rate=0.01, epochs=epochs)
folds = StratifiedKFold(n_splits=3, shuffle=True, random_state=0)
print(cross_val_score(weighted, rest.texts, rest.labels, cv=folds).round(3))  # one for each part

# %% [markdown]
# ## Keep your work
#
# `save` writes a single file with the weights, the vocabulary, the tokeniser's settings and the
# labels. It holds numbers and text but no code, so it is safe to open one that somebody sends you.
# For the same reason, a model class or a tokeniser of your own has to be passed to `load` again.

# %%
classifier.save(folder / "reviews.sentlab")
restored = sl.Classifier.load(folder / "reviews.sentlab")
assert np.allclose(restored.predict_proba(test), classifier.predict_proba(test))
print(f"{(folder / 'reviews.sentlab').stat().st_size / 1e6:.1f} MB:", restored.predict([review]))

# %% [markdown]
# That protects a finished model. For a long run, and above all on Colab, which disconnects when it
# pleases, name a `checkpoint` file on a disk that will outlive the runtime, such as a mounted
# Google Drive. Progress is written there after every epoch. If the run dies, run the same cell
# again: it takes up where it stopped and reaches the same result. A checkpoint from other data or
# settings is refused, so you cannot continue the wrong run by accident.

# %%
for attempt in ("first run", "same cell again"):
    careful = sl.Classifier("cnn", vectors=vectors, epochs=2, checkpoint=folder / "run.checkpoint")
    print(f"{attempt}: {careful.fit(train, dev=dev).score(dev):.1%}")  # the second trains nothing

# %% [markdown]
# If you interrupt a cell yourself, the classifier is left holding its best epoch so far, and you
# can predict with it or save it.
#
# ## All of it in two commands
#
# The [command line](../book/command-line.md) does the reading, splitting, training, reporting and
# saving in one go, and labels new rows with another.
#
# ```bash
# sentlab train reviews.csv --text review --label opinion --vectors spacy --out reviews.sentlab
# sentlab predict reviews.sentlab new.csv --text review --out labelled.csv
# ```

# %% [markdown]
# ## Summary
#
# - Set the test rows aside first, keep copies and groups on one side, and choose on dev rows only.
# - Report a model beside the majority and TF-IDF baselines, by class, and with its standard error.
#   If the SVM does as well, use the SVM.
# - With few labels, start from pretrained vectors.
# - Look at the tokens, the explanations and the confident mistakes. They find problems that no
#   score will.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### 1. Implement: keep groups together
#
# Suppose that your table also says which product each review is about. Write the split that this
# chapter told you to make for yourself. Take the groups in a random order, and move each one whole
# into the test set until that holds at least `share` of the rows.
# `table.take(np.flatnonzero(in_test))` then gives the test rows.


# %% tags=["exercise"]
def group_split(groups, share, seed):
    """An array with True for each test row and False for the others.

    `groups` lists each row's group, such as a product's name. One seed always gives one split,
    even after a restart, which changes the order of a `set` of strings.
    """
    # BEGIN SOLUTION
    groups = np.asarray(groups)
    in_test = np.zeros(len(groups), bool)
    for group in np.random.default_rng(seed).permutation(np.unique(groups)):
        if in_test.mean() >= share:
            break
        in_test |= groups == group
    return in_test
    # END SOLUTION


sl.checks.group_split(group_split)

# %% [markdown] tags=["solution"]
# **Answer.** The usual slip is to take a share of the *groups*, which can be any share of the rows.
# Another is one that the check cannot see: the order of a `set` of strings changes each time Python
# starts, so shuffling `list(set(groups))` gives a different split tomorrow from the same seed. Sort
# first, as `np.unique` does. This split no longer balances the classes, so count them on each side.
# And with few groups in the test set, the standard error in the report is too small, because it
# treats the rows as independent.

# %% [markdown]
# ### 2. Predict and run: a rare class
#
# Keep only one in ten of the negative training rows, and leave the dev set as it is. Predict what
# happens to the pretrained CNN's dev accuracy, its macro-F1 and its recall of the negative class,
# with and without `class_weight="balanced"`. Then measure.

# %% tags=["solution"]
from sklearn.metrics import classification_report

negative = np.array(train.labels) == "negative"
skewed = train.take(np.flatnonzero(~negative | (negative.cumsum() % 10 == 0)))
models, brief = {"all rows": classifier}, book.choose(full={}, offline={"steps": 10})
for weight in None, "balanced":
    model = sl.Classifier("cnn", vectors=vectors, class_weight=weight, **brief)
    models[f"a tenth, {weight=}"] = model.fit(skewed, dev=dev)

# %% tags=["solution"]
for name, model in models.items():
    found = classification_report(dev.labels, model.predict(dev), output_dict=True, zero_division=0)
    print(
        f"{name:27} accuracy {found['accuracy']:.1%}, macro-F1 {found['macro avg']['f1-score']:.2f}"
        f", negative recall {found['negative']['recall']:.0%}"
    )

# %% [markdown] tags=["solution"]
# **Answer.** With one seed we measured the following on the dev set. Cutting the negative rows to
# 98 took accuracy from 84% to 66%, macro-F1 from 0.82 to 0.46, and the recall of negatives from 69%
# to 7%. The model has all but stopped saying "negative", and its accuracy is barely above the
# majority's 64%. Class weights brought the three back to 77%, 0.74 and 57%. They cure the skewed
# bet, but cannot replace the missing examples. Had the dev set been as skewed as the training set,
# accuracy alone would have hidden the failure.

# %% [markdown]
# ### 3. Open question: more labels or a better model?
#
# Find a table of your own and train on 50, 100, 200 and more of its rows. Judging by that curve,
# would your next hour be better spent on labelling or on the model?

# %% [markdown] tags=["solution"]
# **Answer.** A good answer keeps one dev set throughout, draws several training samples of each
# size, and plots the score against the logarithm of the size, with its spread and with the SVM
# beside it. It then compares two gains: that from the last doubling of the rows, at the rate at
# which the student can label, and that between the models. An hour may double 200 rows, but adds
# little to 20,000. If the curve is flat, the confident mistakes show whether the limit lies in the
# model or in the labels. The test set stays shut throughout.

# %% [markdown]
# ## Further reading
#
# - Hu and Liu (2004), "Mining and summarizing customer reviews", is the source of the reviews.
# - Wang and Manning (2012), "Baselines and bigrams", shows how hard simple baselines are to beat.
# - Li, Monroe and Jurafsky (2016), "Understanding neural networks through representation erasure",
#   studies explanation by hiding words.
