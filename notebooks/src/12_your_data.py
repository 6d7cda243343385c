# %% [markdown]
# # Your own data
#
# **How do I use this on my own text?**
#
# The treebank arrived clean, in English, already split into training and test sets, and already
# parsed. Your data will be a spreadsheet that somebody sent you. This chapter goes the whole way
# from such a file to a saved model and a file of predictions, and stops at each place where a
# project often goes wrong.
#
# By the end you will be able to read a table, judge a model fairly against simple baselines, find
# out where it fails, plug in a model of your own, and keep your work through a disconnection.
#
# The chapter runs in under a minute. It downloads 2 MB of reviews, and the `spacy` word vectors if
# an earlier chapter has not already done so.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## Your file goes here
#
# All that you need is a table with a column of texts and a column of classes. **The next cell is
# the only one to change.** Left as it is, the chapter uses the customer reviews of cameras, phones
# and other gadgets that Hu and Liu (2004) labelled. On Colab, first upload your file with the
# folder icon on the left.

# %%
# ---------- YOUR FILE GOES HERE ----------
my_file = None  # such as "reviews.xlsx"
reading = {"text": "text", "label": "label"}  # its columns, and other options of read_table
my_vectors = None  # for a language other than English: a word2vec or GloVe file
other_file = None  # texts with the same columns and classes, from another source
new_file = None  # texts to label at the end: a file like my_file, with or without labels

# %% [markdown]
# `read_table` reads CSV, TSV, JSON, Parquet and xlsx, compressed files, fastText's format, and a
# folder with a subfolder for each class. For a table with no column names, use
# `{"header": False, "text": 2, "label": 1}`. A row is never dropped silently. If a label is missing
# or a line has too many cells, it stops and names the line, since only you know what that row
# should have said. [The manual](../book/data.md#your-own-tables) has the rules.

# %%
import numpy as np
import pandas as pd


def with_names(split):
    """A benchmark's rows, with words in place of its numbered labels."""
    return sl.data.Split(split.texts, [split.class_names[label] for label in split.labels])


table = sl.data.read_table(my_file, **reading) if my_file else with_names(book.dataset("cr").train)
table

# %% [markdown]
# Check this summary before you train. A wrong column or encoding shows here, and so does a very
# rare class. If the labels are amounts, such as prices, use a `Regressor` and
# [the command line](../book/command-line.md) in place of this chapter.
#
# Models see only the tokens. The tokeniser divides English as the pretrained vectors expect, and
# keeps the letters of every script. Chinese and Japanese get one token for each character, which
# suits a CNN, since its filters put characters back together. If you know better, pass
# `tokeniser=my_function` to a classifier.
#
# Pretrained vectors help only if they know your words, so we measure their *coverage*. The book's
# are English. For another language, name a file above, or learn vectors from unlabelled text with
# [skip-gram](02_skipgram.ipynb).

# %%
pretrained = sl.vectors.load(my_vectors) if my_vectors else book.vectors()
coverage = pretrained.coverage(word for text in table.texts for word in sl.text.tokenise(text))
vectors = pretrained if coverage >= 0.5 else None
print(f"The vectors cover {coverage:.0%} of the words, so we {'use' if vectors else 'skip'} them.")

# %% [markdown]
# ## Split before you look
#
# You need three sets of rows. The model learns from the *training* set. The *dev* set is for your
# choices: which epoch, which model, which settings. The *test* set is for the final figure, and it
# is only worth anything if no choice ever depended on it.
#
# Exported tables are often sorted by label, so the last tenth may hold a single class. A purely
# random tenth is better, but real tables contain repeated texts, and a text that falls on both
# sides lets a model score by memory. `hold_out` takes the same share of each class and keeps copies
# together.

# %%
rest, test = sl.training.hold_out(table, 0.2)
train, dev = sl.training.hold_out(rest, 0.1)
few_rows = len(dev) < 100  # then a dev score is mostly luck, and must not choose the epoch
print(f"{len(train):,} training rows, {len(dev):,} dev rows and {len(test):,} test rows")

# %% [markdown]
# It can only recognise copies. If your rows come in groups, such as several sentences from one
# author, one patient or one product, then rows of a group resemble each other, and you should put
# whole groups on one side yourself, as exercise 1 does. Ask what the model will meet once it is in
# use, and make the test set differ from the training set in the same way.
#
# ## Train, and compare with something simple
#
# With a few thousand rows, the first choice is whether to start from pretrained word vectors. We
# train the [CNN](06_cnn.ipynb) both ways, and compare on the dev set with a linear SVM on TF-IDF
# weights, the baseline from the [chapter on bags of words](05_bags_of_words.ipynb). Predict the
# order of the three before you look.

# %%
settings = book.choose(full={}, offline={"epochs": 3})
if few_rows:
    settings["select"] = "last"
shares = pd.Series(train.labels).value_counts(normalize=True)
if shares.max() > 0.8:
    settings["class_weight"] = "balanced"  # one class dominates: see exercise 2

candidates = {"CNN, random vectors": sl.Classifier("cnn", **settings)}
if vectors:
    candidates["CNN, pretrained"] = sl.Classifier("cnn", vectors=vectors, **settings)
with book.working("training the SVM"):
    trained = {"TF-IDF + SVM": sl.training.tfidf_svm().fit(train.texts, train.labels)}

# %% [markdown]
# Each model goes into `trained` as soon as it is finished. If you interrupt the next cell, run it
# again, and it trains only those that are missing.

# %%
for name, candidate in candidates.items():
    if name not in trained:
        trained[name] = candidate.fit(train, dev=dev)
for name, model in trained.items():
    print(f"{name:22}{model.score(dev.texts, dev.labels):.1%} on {len(dev):,} dev rows")

# %% [markdown]
# Random vectors have to learn what "flimsy" means from the few rows that use it, and so does the
# SVM. Pretrained vectors already place it near "shoddy", and they do the same for words that the
# training rows never contain. The fewer rows you have, the more that is worth.
# [Chapter 15](15_transformers.ipynb) goes further, and starts from a whole pretrained encoder.
#
# We go on with the pretrained CNN, if there is one. One accuracy hides too much, so we ask for a
# report, still on the dev set. A small table has too few dev rows for that, so it gets
# *cross-validation*: the rows are divided into five parts, and each part is tested in turn by a
# model that was trained on the others.

# %%
classifier = trained["CNN, pretrained" if vectors else "CNN, random vectors"]
with book.working("making the report"):
    if few_rows:
        report = sl.training.report(classifier, rest, folds=5)
    else:
        report = sl.training.report(classifier, train, dev)
accuracy = report.scores.accuracy
book.expect(accuracy["model"] > accuracy["majority"] + 0.1, "the CNN is far above the majority")
report

# %% [markdown]
# The report calls any rows that it scores "test rows". Read it from the top. The
# *majority* row is what you get for always giving the commonest answer.
# When one class dominates, that accuracy can look good, which is why the second column is there. A
# class's *precision* is the share of the rows given that label that deserved it, and its *recall*
# is the share of its rows that were found. Its *F1* combines the two,
#
# $$
# F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}},
# $$
#
# and is high only if both are. *Macro-F1* is the plain mean of the classes' F1 scores, so a rare
# class counts as much as a common one. Each score's interval shows how far it could move on other
# rows, and [chapter 9](09_sentence_length.ipynb) shows how to test a gap between two models. The
# *confusion matrix* counts which class was taken for which, and is easier to read as a picture.

# %%
axes = sl.plots.confusion(report.confusion, title="Mistakes lie off the diagonal")
sl.plots.show(axes, alt="A confusion matrix, with a row for each true class.")

# %% [markdown]
# Look along each row. A smaller class usually has the worse recall, because when the model is in
# doubt, a larger class is more likely to be right. Exercise 2 shows what to do about it.
#
# ## Ask the model why
#
# Now read the report's most confident mistakes, and sort them into three kinds: the model is wrong,
# the label is wrong, or the text cannot be judged without its context. A better model helps only
# with the first kind. `report.mistakes(50)` gives more, and
# [the manual](../book/error-analysis.md) has the report's other tables.
#
# To see why the model gave an answer, hide each word in turn and see how much the answer moves.
# `explain` measures the move in *log-odds*, $\log (p / (1 - p))$, because a probability close to 1
# hardly moves at all. We try it on one of those mistakes, a short one.

# %%
suspects = report.mistakes(10) if len(report.mistakes()) else report.predictions
example = min(suspects.itertuples(), key=lambda row: abs(len(row.text) - 60))
effects = classifier.explain(example.text)
verdict = "predicted {label}, with probability {probability:.2f}".format(**effects.attrs)
sl.plots.highlight(effects, title=f"Labelled {example.true}; {verdict}")

# %% [markdown]
# The two colours mark words that push towards the answer and words that push against it. Would you
# have relied on the same words? A model may have found that one product's reviews are mostly
# negative, and learned the product's name. The method has a weakness: if two words each settle the
# matter alone, hiding either changes little, and both look unimportant. For a CNN you can also look
# at the filters, as [chapter 11](11_inside_the_cnn.ipynb) does.
#
# ## Test its behaviour
#
# A *behavioural test* makes one change to many texts, and checks that the answers respond as they
# should (Ribeiro et al. 2020). It needs no new labels. A typing mistake or the speaker's name
# should not change the class. In a review, a "not" usually should, though in a topic or a request
# it may not. The negation below matches only English, so adapt it for another language.

# %%
import re

changes = {  # each turns a text into a pair: before and after
    "typo": lambda text: (text, re.sub(r"(\w\w)(\w)(\w)(\w)", r"\1\3\2\4", text, count=1)),
    "name": lambda text: (f"Emily: {text}", f"Mohammed: {text}"),
    "negation": lambda text: (text, re.sub(r"\b(is|was) (?!not|n't)", r"\1 not ", text, count=1)),
}
for kind, change in changes.items():
    pairs = pd.DataFrame(map(change, dev.texts), columns=["old", "new"]).query("old != new")
    moved = pairs[classifier.predict(pairs.old) != classifier.predict(pairs.new)]
    print(f"{kind}: the answer changed for {len(moved)} of {len(pairs)} texts")
    if len(moved):
        print("    such as:", moved.new.iloc[0][:80])

# %% [markdown]
# Every change of answer for a typo or a name is a fault that the accuracy did not show. A misspelt
# word is usually an unknown word, and a name has a vector like any other word. For negation, look
# at how many answers stayed the same: a model that mostly adds up good and bad words ignores "not".
#
# A harder test is a change of *domain*, which means texts of another kind. Our second domain is
# film reviews (Pang and Lee 2005). Yours is `other_file`, if you named one. Predict the accuracy
# first.

# %%
if my_file and not other_file:
    print("To try another domain, name `other_file` in the marked cell.")
else:
    other = sl.data.read_table(other_file, **reading) if other_file else None
    other = other or with_names(book.dataset("mr").train)
    for name, model in trained.items():
        print(f"{name:22}{model.score(other.texts, other.labels):.1%} on {len(other):,} rows")

# %% [markdown]
# Compare these with the dev scores. Words change their meaning between domains: "unpredictable"
# praises a plot, but not a battery. A test score holds only for texts like those of the test set.
#
# ## Your sentences in a Tree-LSTM
#
# A table has no trees, so when a tree model is given plain text it calls the package's own
# [small parser](../book/parser.md). Nothing else changes. The model sees labels only at the roots,
# but it computes a state at every node, and we can ask what it would say of each phrase.

# %%
brief = settings | {"epochs": book.choose(full=4, offline=2)}
tree_lstm = sl.Classifier("tree-lstm", vectors=vectors, **brief).fit(train, dev=dev)
print(f"{tree_lstm.score(dev):.1%} on dev")
start = " ".join(sl.text.tokenise(example.text)[:20])  # a long text would not fit the page
drawn = sl.plots.tree(tree_lstm.predict_nodes(start), title="Each phrase gets a prediction")
sl.plots.show(drawn, alt="The example's parse tree, with each node coloured by its prediction.")

# %% [markdown]
# Do not read much into the low nodes, since nobody told this model what a single word means. The
# parser learned from English film reviews. For any other language it still returns a tree, but not
# a grammatical one, so bring trees from a parser for your language, or stay with the CNN.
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


weighted = sl.Classifier(WeightedMean, vectors=vectors, learning_rate=0.01, **settings)
print(f"{weighted.fit(train, dev=dev).score(dev):.1%} on dev")

# %% [markdown]
# On a few hundred dev rows, a gap of two or three points is often luck. Before you switch models,
# compare them over several seeds, as [the term project](../book/term-project.md) does.
#
# ## Keep your work
#
# Our choices are made, so we open the test set, once. This is the figure to publish.

# %%
with book.working("testing"):
    final = sl.training.report(classifier, train, test)
pd.concat({"score": final.scores.accuracy, **final.intervals.accuracy}, axis=1).round(3)

# %% [markdown]
# `low` and `high` are the ends of the accuracy's 95% interval. Now we save the model, and label the
# texts of `new_file`, or else the test rows. Both files go into `my-results`, beside this notebook.
# Each run of the cell makes a new numbered folder there, so nothing is ever replaced. Colab deletes
# its disk when the runtime ends, so download the files or copy them to your Drive.

# %%
from itertools import count
from pathlib import Path

folder = next(path for n in count(1) if not (path := Path(f"my-results/{n}")).exists())
classifier.save(folder / "model.sentlab")
restored = sl.Classifier.load(folder / "model.sentlab")

options = {key: value for key, value in reading.items() if "label" not in key}
texts = sl.data.read_texts(new_file, **options) if new_file else test.texts
answers = pd.DataFrame(restored.predict_proba(texts), columns=restored.classes_)
answers = answers.add_prefix("probability_").round(6)
answers.insert(0, "text", pd.Series(texts, dtype=object))
answers.insert(1, "label", restored.predict(texts))
sl.data.write_table(answers, folder / "predictions.csv")
print(*sorted(folder.iterdir()), sep="\n")

# %% [markdown]
# A model file holds the weights, the vocabulary, the tokeniser's settings and the labels. It holds
# no code, so it is safe to open one that somebody sends you. For the same reason, a model class or
# a tokeniser of your own has to be passed to `load` again.
#
# That protects a finished model. For a long run, name a `checkpoint` file. Progress is written
# there after every epoch. If the run dies, run the same cell again: it continues from where it
# stopped and reaches the same result. A checkpoint from other data or settings is refused. On
# Colab, the file must be on your Drive, which you mount first:
#
# ```python
# from google.colab import drive
#
# drive.mount("/content/drive")
# careful = sl.Classifier("cnn", checkpoint="/content/drive/MyDrive/run.checkpoint")
# careful.fit(train, dev=dev)
# ```
#
# ## All of it in two commands
#
# The [command line](../book/command-line.md) reads, splits, trains, reports and saves in one go. It
# also takes care of rare classes, and trains again on all your rows before it saves.
#
# ```bash
# sentlab train reviews.csv --text review --label opinion --vectors spacy --out reviews.sentlab
# sentlab predict reviews.sentlab new.csv --text review --out labelled.csv
# ```

# %% [markdown]
# ## Summary
#
# - Set the test rows aside first, keep copies and groups on one side, and choose on dev rows only.
# - Report a model beside the majority and TF-IDF baselines, by class, and with its interval. If the
#   SVM does as well, use the SVM.
# - With few labels, start from pretrained vectors, and score by cross-validation.
# - Look at the tokens and the confident mistakes, test the model's behaviour, and try another
#   domain. These find problems that no score will.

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
# Keep only one in ten of the training rows of the smallest class, and leave the dev set as it is.
# Predict what happens to the CNN's dev accuracy, its macro-F1 and its recall of that class, with
# and without `class_weight="balanced"`. Then measure.

# %% tags=["solution"]
rare = shares.index[-1]
is_rare = np.array(train.labels) == rare
skewed = train[~is_rare | (is_rare.cumsum() % 10 == 1)]
models = {"all rows": classifier}
for weight in None, "balanced":
    unfitted = sl.Classifier("cnn", vectors=vectors, **settings | {"class_weight": weight})
    models[f"a tenth, {weight=}"] = unfitted.fit(skewed, dev=dev)

# %% tags=["solution"]
for name, model in models.items():
    found = sl.training.report(model, train, dev)
    accuracy, f1 = found.scores.loc["model"]
    print(f"{name:27} {accuracy=:.1%}, {f1=:.2f}, recall {found.classes.recall[rare]:.0%}")

# %% [markdown] tags=["solution"]
# **Answer.** With a tenth of its rows, the recall of the rare class falls steeply, and macro-F1
# with it. The model has almost stopped giving that answer, and its accuracy is near the majority's.
# Class weights recover much of the loss, but cannot replace the missing examples. Had the dev set
# been as skewed as the training set, accuracy alone would have hidden the failure. Weights also
# stop working once a model has memorised the rare rows, so `sentlab train` moves the threshold
# between the classes as well.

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
# - Pang and Lee (2005), "Seeing stars", is the source of the film reviews.
# - Ribeiro, Wu, Guestrin and Singh (2020), "Beyond accuracy: behavioral testing of NLP models with
#   CheckList", has many more kinds of behavioural test.
# - Li, Monroe and Jurafsky (2016), "Understanding neural networks through representation erasure",
#   studies explanation by hiding words.
