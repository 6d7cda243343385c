# %% [markdown]
# # Reproducing the papers
#
# **Do the published numbers hold?**
#
# A number in a paper is the end of a long chain: files, a loader, a tokeniser, a model, an
# optimiser, a seed. The paper describes the model, and so we credit the number to the model. In
# this chapter we rebuild the chain for every results table of two papers: Mandelbaum and Shalev
# (2016) on the CNN, which we will call *the first paper*, and Elbaghdadi and Hussain on the other
# encoders, *the second*. Most figures come out where they should. A few are far off, and those
# teach the most, for the causes that we can trace have nothing to do with the network. We can find
# such causes only because the authors described their work frankly, and in one case published their
# code.
#
# By the end you will be able to judge whether a gap from a published figure needs explaining, track
# down a leak, and say which of several changes earned an improvement.
#
# The chapter runs in under a minute, and downloads 10 MB of labelled text. The hours of training
# behind it are stored in the package, and are the real runs in either profile.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## Is it the same data?
#
# The CNN was tested far beyond our treebank. Kim (2014) used seven data sets, and the first paper
# took five of those and added four. The [data page](../book/data.md#labelled-sentences) credits
# their makers.
#
# | Name | The task | Classes | Paper |
# |---|---|---|---|
# | MR | the sentiment of a sentence from a film review | 2 | both |
# | SST | the same, as SST-2 and as SST-5 | 2, 5 | both |
# | Subj | is a sentence an opinion, or part of a plot summary? | 2 | both |
# | TREC | what kind of answer does a question want? | 6 | both |
# | CR, MPQA | the sentiment of a product review, or of a phrase from the news | 2, 2 | Kim's |
# | Irony | is a Reddit comment ironic? | 2 | first |
# | Opi | which product and feature is a review about? | 51 | first |
# | Polite | is a request between Wikipedia's editors polite? | 2 | first |
# | Tweet | which of ten people wrote a tweet? | 10 | first |
#
# Begin with the paper's dullest table, which lists each set's size and its mean length in tokens.
# If we can't match those, nothing later means much.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

sizes = {"mr": (10662, 20), "sst5": (11855, 18), "sst2": (9613, 19), "subj": (10000, 23)}
sizes |= {"trec": (5952, 10), "irony": (1074, 75), "opi": (7086, 38), "polite": (4353, 53)}
sizes |= {"tweet": (25552 + 5964, 39)}
described = {}
for name in book.progress(book.choose(full=list(sizes), offline=["mr"]), "Data sets"):
    data = book.dataset(name)
    texts = [text for split in (data.train, data.dev, data.test) if split for text in split.texts]
    length = round(np.mean([len(sl.text.tokenise(text)) for text in texts]))
    described[name] = (len(texts), sizes[name][0], length, sizes[name][1])
pd.DataFrame(described, index=["rows", "rows, published", "length", "length, published"]).T

# %% [markdown]
# The rows match, except that our copy of Tweet has eight more, for a reason that we don't know. The
# first five lengths are close, and what differs is the tokenisers' handling of punctuation. The
# last four are little more than half the published ones. The paper's code explains it: on these
# sets its cleaner adds a dummy token for each word. That is harmless as a statistic, but it tells
# us that the two pipelines are not identical.
#
# ## The CNN tables
#
# We trained the paper's CNNs with its optimiser, learning rates, L2 loss and numbers of epochs. In
# the package, a model with all its settings is a named *recipe*, such as `cnn-static`. A set with
# its own test rows gets three seeds. The others get *ten-fold cross-validation*: cut the rows into
# ten parts, and test on each in turn after training on the other nine. Our vectors are spaCy's, a
# pruned set of GloVe vectors, where that paper and Kim's used word2vec's. The
# [results page](../book/results.md) lists our smaller departures, and has every figure that follows
# as a table.
#
# Each bar is a 95% interval, in the sense of the [last chapter](09_sentence_length.ipynb). A cross
# is a published figure. One far outside the bar needs an explanation. One inside it may need one
# too. Most of a bar's width comes from the choice of test sentences, and on SST and TREC the papers
# used the same test sentences as we do. There, judge a gap by the spread of our seeds, which is
# much smaller. The results page lists each seed's score.

# %%
FIRST, SECOND = "Mandelbaum and Shalev", "Elbaghdadi and Hussain"
runs, published = sl.experiments.results(), sl.experiments.published()
ours = sl.experiments.summarise(runs)[["accuracy", "low", "high"]]
theirs = {
    source: rows.set_index(["dataset", "recipe"]).accuracy
    for source, rows in published.groupby("source", sort=False)
}


# %% tags=["hide-input"]
def side_by_side(rows, sources=(), figures=theirs, **options):
    """`rows` gives a name to each (data set, recipe) that is to be drawn."""
    crosses = {
        f"Published by {source}": {
            name: figures[source].get(row, np.nan) for name, row in rows.items()
        }
        for source in sources
    }
    estimates = {name: ours.loc[row] for name, row in rows.items()}
    return sl.plots.intervals(estimates, crosses, **options)


def show_with_key(axes, alt):
    axes.figure.legend(loc="outside lower center", ncols=2)
    sl.plots.show(axes, alt=alt)


variants = {name: f"cnn-{name}" for name in ["rand", "static", "non-static", "multichannel"]}
variants["TF-IDF + SVM"] = "tfidf-svm"
sets = ["mr", "sst5", "sst2", "subj", "trec", "cr", "mpqa", "opi", "irony", "tweet", "polite"]

figure, panels = plt.subplots(4, 3, sharey=True, figsize=(7.5, 8))
for axes, name in zip(panels.flat, sets, strict=False):
    rows = {variant: (name, recipe) for variant, recipe in variants.items()}
    side_by_side(rows, [FIRST, "Kim"], ax=axes, title=name, label="")
    axes.locator_params(axis="x", nbins=4)
panels[-1, -1].axis("off")
figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower left", ncols=2)
figure.suptitle("Test accuracy (%): most published figures fall inside our intervals")
sl.plots.show(
    figure,
    alt="Eleven panels, one for each data set, with our interval for four CNNs and an SVM, and "
    "crosses for the published figures. On TREC, the first paper's crosses lie far to the right.",
)

# %% [markdown]
# There is a lot to take in, so let the computer list the published figures that lie outside our
# intervals. Even with a perfect copy we would expect a few, since a published figure has its own
# luck.

# %%
both = published.join(ours.rename(columns={"accuracy": "ours"}), on=["dataset", "recipe"])
both["gap"] = both.ours - both.accuracy
cnns = both[both.source.isin([FIRST, "Kim"])]
outside = cnns[~cnns.accuracy.between(cnns.low, cnns.high)]
print(f"{len(outside)} of {len(cnns)} lie outside. Ours minus published, in points:")
gaps = outside.pivot(index=["source", "dataset"], columns="recipe", values="gap")
gaps.map(lambda gap: "" if pd.isna(gap) else f"{100 * gap:+.1f}")

# %% [markdown]
# More than half are inside, and most of the others are close. They fall into five groups.
#
# - **Small leads on the large cross-validated sets**, whose intervals are narrow. With pretrained
#   vectors, the likeliest cause is that ours are different vectors. With random ones we are two or
#   three points above Kim on Subj and MPQA. The first paper, whose optimiser and L2 loss we share,
#   was above him on Subj too.
# - **SST.** Kim is ahead on SST-2, and with random vectors on SST-5. On SST-2 even his two figures
#   that lie inside our bars are above all our seeds. He trained on the treebank's phrases, where
#   the first paper's code uses whole sentences. That should matter most with no pretrained vectors.
#   But it can't be the whole story, for our tuned CNN below has phrases and is still short on
#   SST-2. We leave that gap unexplained. The first paper's static SST-5 figure is above its own
#   non-static one, and may be a lucky run.
# - **Irony and CR with tuned vectors**, where we are behind. The first paper gives no number of
#   epochs for Irony with tuned vectors, and did not use CR, where the published figure is Kim's. We
#   guessed four for both, which is probably too few: on Irony it makes only 80 updates. The first
#   paper's Irony rows are also a different random sample from ours.
# - **TREC**, where the first paper is six points above us. It gets a section of its own.
# - **Tweet**, where our CNNs are well *above* the paper's. The task is to name a tweet's author,
#   and the paper's cleaner removes most punctuation and symbols, keeping only counts of a few, such
#   as `@`. Do those help to identify the author? The SVM can tell us in seconds.

# %%
import re

tweets = book.dataset("tweet")
tokenisers = {"ours": sl.text.tokenise}
tokenisers["few symbols"] = lambda text: re.findall(r"[a-z0-9']+|[(),!?]", text.lower())
for name, tokeniser in book.progress(tokenisers.items(), "Tokenisers"):
    svm = sl.training.tfidf_svm(tokeniser).fit(tweets.train.texts, tweets.train.labels)
    print(f"Tweet, SVM, {name}: {svm.score(tweets.test.texts, tweets.test.labels):.1%}")

# %% [markdown]
# That is only a rough copy of their cleaner, but the symbols are worth about as much as the gap. A
# tokeniser is part of the model. This does not settle the matter, however. The paper's own SVM
# scored 92.5%, a little above ours with every symbol. So either that SVM read the tweets without
# the cleaner, which the paper does not say, or the cleaner costs less than our copy does and the
# CNNs' gap has another cause.
#
# ## The case of the perfect questions
#
# TREC asks what kind of answer a question wants: a person, a place, a number, and so on. The paper
# reports 98.6%, which it notes is 3.6 points past the best result then known, and suggests that
# Adam may be the reason. We use Adam too, and are far short. What happened?
#
# **The first clue** is in the paper's own table. Its CNN with *random* vectors scores 97.6%, where
# Kim's scores 91.2%. On the other four sets the two implementations are within four points, in both
# directions. An optimiser that worked wonders on one data set alone would be a strange optimiser.
# Whatever helps is particular to TREC, and needs no knowledge of English. So look at the file.

# %%
if book.offline:
    toy = book.dataset("trec")
    print("Its lines are given made-up fine labels, which depend on the coarse ones.")
    lines = {
        part: [
            f"{y}:kind{y}{len(text) % 3} {text}" for text, y in zip(s.texts, s.labels, strict=True)
        ]
        for part, s in [("train", toy.train), ("test", toy.test)]
    }
else:
    folder, files = sl.data.fetch("trec"), {"train": "train_5500.label", "test": "TREC_10.label"}
    lines = {part: (folder / name).read_text("cp1252").splitlines() for part, name in files.items()}
print(*lines["test"][:4], sep="\n")

# %% [markdown]
# **The second clue.** Each line starts with *two* labels: the coarse one that we are to predict, a
# colon, and a finer one. Suppose that you were writing a loader in a hurry. Where would you cut the
# line? Here are both answers.


# %%
def read(part, cut_at):
    texts = [line.split(cut_at, 1)[1] for line in lines[part]]
    return sl.data.Split(texts, [line.split(":", 1)[0] for line in lines[part]])


cuts = {"at the first space": " ", "at the colon": ":"}
for name, cut_at in cuts.items():
    print(f"Cut {name}: {read('test', cut_at).texts[0]}")

# %% [markdown]
# Cut at the colon, and the fine label becomes the question's first word. It looks like harmless
# noise, but "dist" occurs only under NUM. Information about the answer has got into the input,
# where it won't be when the model is used. That is a *leak*.
#
# **The experiment.** Predict what the SVM and the paper's CNN with random vectors will score on
# each reading. We add a third, in which the question is thrown away and the stray word is all there
# is.


# %%
def first_words(split):
    return sl.data.Split([text.split()[0] for text in split.texts], split.labels)


readings = {name: [read(part, cut_at) for part in lines] for name, cut_at in cuts.items()}
readings["the stray word alone"] = list(map(first_words, readings["at the colon"]))
found = {}
for name, (train, test) in book.progress(readings.items(), "Readings"):
    svm = sl.training.tfidf_svm().fit(train.texts, train.labels)
    cnn = sl.experiments.recipe("cnn-rand", epochs=book.choose(full=6, offline=2)).fit(train)
    found[name] = {"SVM": svm.score(test.texts, test.labels), "CNN, briefly": cnn.score(test)}
leaked, clean = (found[cut]["CNN, briefly"] for cut in ["at the colon", "at the first space"])
book.expect(leaked > max(0.85, clean), "the leaked label lifts the CNN's accuracy, to over 85%")
(100 * pd.DataFrame(found).T).round(1)

# %% [markdown]
# Without reading a word of the question, the stray label beats every model of ours that has to read
# it. It isn't perfect only because a few fine labels, such as "other", occur under more than one
# coarse label. The question settles most of those. Here are the full-length runs.

# %% tags=["hide-input"]
rows = {
    f"{variant}, {reading}": (name, variants[variant])
    for reading, name in [("clean", "trec"), ("leaked", "trec-leaked")]
    for variant in ["rand", "static", "non-static"]
}
figures = theirs | {FIRST: theirs[FIRST].rename(index={"trec": "trec-leaked"})}
axes = side_by_side(
    rows, [FIRST, "Kim"], figures, title="Clean, we match Kim. With the leak, we match the paper"
)
show_with_key(
    axes,
    alt="Three CNNs on clean TREC score about 90 to 93%, beside Kim's figures. With the fine label "
    "left in they score about 98%, beside Mandelbaum and Shalev's.",
)

# %% [markdown]
# **The confirmation.** The authors published [their code](https://github.com/mangate/ConvNetSent),
# and its loader does cut each line at the first colon. That comes from reading the code, and not
# from running it. The slip is an easy one to make, and no split into training and test rows could
# have caught it, because both sides had the stray word. Two habits would have: print a few inputs
# exactly as the model sees them, and be as curious about a surprisingly good result as about a bad
# one.
#
# ## When the labels set the ceiling
#
# On Polite, every one of the paper's models scores about 66%, and the authors ask whether
# politeness is just too hard. Each request was rated by five people, and their loader takes the
# first rating alone. So ask how well a *second person* predicts that label.
#
# Opi has another trouble. Its sentences were gathered by topic, and one that mentions both a
# hotel's rooms and its staff was filed under both. No model can be right about both copies.

# %%
if book.offline:
    print("The toy treebank has no raters, so this comparison needs the real data.")
else:
    one, another = (sl.data.load("polite", rating=number).train.labels for number in (1, 2))
    print(f"Polite: a second rater agrees with the first on {np.mean(np.equal(one, another)):.1%}.")

opi = book.dataset("opi").train
copies = pd.DataFrame({"text": opi.texts, "label": opi.labels}).value_counts()
print(f"Opi: no classifier can fit more than {copies.groupby('text').max().sum() / len(opi):.1%}.")

# %% tags=["hide-input"]
audits = {"polite": "one rating", "polite-quartiles": "quartiles"}
audits |= {"opi": "random folds", "opi-grouped": "copies together"}
rows = {
    f"{name.split('-')[0].capitalize()}, {reading}: {model}": (name, recipe)
    for name, reading in audits.items()
    for model, recipe in [("CNN", "cnn-non-static"), ("SVM", "tfidf-svm")]
}
axes = side_by_side(rows, [FIRST], title="The same models score higher on cleaner labels")
show_with_key(
    axes,
    alt="On Polite, both models gain some twenty points with the corpus's quartile labels. "
    "On Opi, both gain when copies of a sentence are kept in one fold.",
)

# %% [markdown]
# A second person does about as well as our models. That isn't a strict ceiling, since a model can
# learn the *average* opinion, but it shows how much of the label is one rater's taste. The corpus's
# authors averaged all five ratings, and kept only the most and least polite quarters
# (Danescu-Niculescu-Mizil et al. 2013). On those labels the same models gain some twenty points.
# Not all of that comes from better labels, since keeping the extremes also throws away the hard
# cases.
#
# Opi holds a surprise. Copies on both sides of a split usually flatter a model. Here they *hurt*,
# because the copy in the training set has a different label, and the model has learned it
# faithfully. Keep the copies together and the score rises.
#
# One more comparison needs care. The paper sets its accuracy on Irony beside a published 67.1
# which, as it notes, is an *AUC*: the chance that an ironic comment gets a higher score than a
# plain one. As the table shows, the same predictions earn quite different numbers on the two
# measures. Like for like, our models are a few points below that figure, though on 1,074 comments
# either measure is rough.

# %%
irony = runs[(runs.study == "cnn") & (runs.dataset == "irony") & (runs.recipe != "majority")]
(100 * irony.groupby("recipe", sort=False)[["accuracy", "auc"]].mean()).round(1)

# %% [markdown]
# ## The encoder table
#
# Now the second paper. We ran its eight models for its 10,000 steps at its learning rates, on five
# seeds, and kept the weights that did best on dev.

# %% tags=["hide-input"]
encoders = list(theirs[SECOND]["sst5"].index)
axes = side_by_side(
    {name: ("sst5", name) for name in encoders},
    [SECOND],
    title="Five rows reproduce, and three come out far better",
)
axes.axvline(100 * ours.accuracy["sst5", "majority"], color="grey", ls=":", label="Majority class")
show_with_key(
    axes,
    alt="Our intervals and the published figures for eight encoders. The five with pretrained "
    "vectors agree. For the three without, the published figures are 6 to 18 points lower.",
)

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 2, sharey=True, figsize=(7.5, 3.8))
for axes, names in zip(panels, [encoders[:4], encoders[4:]], strict=True):
    curves = {name: sl.experiments.curves(name) for name in names}
    sl.plots.learning_curves(curves, x="step", ax=axes)
    axes.locator_params(axis="x", nbins=3)
panels[0].set_ylim(0.25, 0.5)
panels[1].set_ylabel("")
figure.suptitle("Most models are past their best long before the last step")
sl.plots.show(
    figure,
    alt="Dev accuracy over 10,000 steps, with the range of five seeds, for four bags of words and "
    "four recurrent models.",
)

# %% [markdown]
# The five models with pretrained vectors land within about two points of the paper. That is close,
# but the test sentences are the same, and for `pt-deep-cbow`, `lstm` and `subtree-lstm` all five of
# our seeds are above the published figure. Our different vectors or batch size may be the cause.
#
# The curves repeat two of the paper's observations: the Tree-LSTM overfits, and adding sampled
# phrases (`subtree-lstm`) holds that off. Choosing the step on dev data is doing real work here.
#
# The three bags of words with random vectors are another matter. The published BOW is no better
# than always giving training's commonest answer, which is the dotted line in the first figure. A
# model that has learned nothing has usually not been trained enough.
#
# The paper gives neither its batch size nor its starting weights, and [chapter
# 5](05_bags_of_words.ipynb) made two guesses. Perhaps each of the 10,000 "iterations" saw a single
# sentence, which makes barely one epoch. And perhaps the word vectors began as PyTorch begins them,
# with a standard deviation of 1. BOW's votes would then start out loud and random, and steps of
# 0.0005 would take a long time to quieten them. Here we try each guess alone, and both on all three
# bags.

# %% tags=["hide-input"]
guesses = {"BOW, as above": "bow", "BOW, trained to convergence": "bow-converged"}
guesses |= {"BOW, one sentence a step": "bow-batch-1", "BOW, loud start": "bow-wide"}
guesses |= {"BOW, both": "bow-batch-1-wide", "CBOW, both": "cbow-batch-1-wide"}
guesses |= {"Deep CBOW, both": "deep-cbow-batch-1-wide"}
targets = {
    name: theirs[SECOND]["sst5", recipe.removesuffix("-batch-1-wide")]
    for name, recipe in guesses.items()
    if name.endswith("both")
}
axes = sl.plots.intervals(
    {name: ours.loc["sst5", recipe] for name, recipe in guesses.items()},
    {f"Published by {SECOND}": targets},
    title="Two guesses together give all three published figures",
)
show_with_key(
    axes,
    alt="BOW scores about 40% as we trained it, less with either guess, and about the published "
    "22% with both. With both, CBOW and Deep CBOW also land near their published figures.",
)

# %% [markdown]
# Training for longer changes nothing, so our own BOW had converged. Neither guess is enough alone.
# Together they bring BOW down to the published figure, and the same two changes put CBOW and Deep
# CBOW near theirs. We have not seen that paper's code, so this shows only that its figures *could*
# have arisen so. There is some other evidence for it. The paper's 10,000 iterations, learning rate
# and hidden sizes match the starter notebook of an exercise in the University of Amsterdam's NLP1
# course, as seen in students' public copies. That notebook trains on one sentence a step, from
# PyTorch's default starting weights.
#
# If the guesses are right, much of the gain that the paper credits to pretrained vectors comes from
# the random ones' poor start: the gain is nine points in the paper, and four or five for us.
#
# ## From 47 to 51, one rung at a time
#
# Tai, Socher and Manning (2015) report 51.0% for the same Tree-LSTM to which the second paper gives
# 47.0%. The network can't be the reason. To find what is, we start from something like the second
# paper's recipe, with a sample of its word2vec vectors and a quicker schedule, and change one thing
# at a time. Which step do you expect to be the largest?

# %%
rungs = {"Root labels, word2vec sample": "ladder-start", "+ spaCy's vectors": "ladder-vectors"}
rungs |= {"+ a label on every phrase": "ladder-phrases", "+ tuned vectors": "ladder-tuning"}
rungs |= {"+ dropout on the vectors": "ladder-dropout", "+ averaged weights": "tree-lstm-tuned"}
labels = sl.experiments.sst_sentences().label.to_numpy()


def right(recipe):
    return sl.experiments.predictions(recipe) == labels


def gain(after, before):
    points, low, high, _ = 100 * np.array(sl.experiments.compare(right(after), right(before)))
    return f"{points:+.1f} ({low:+.1f} to {high:+.1f})"


# %% tags=["hide-input"]
figure, axes = plt.subplots(figsize=(7.5, 3.8))
recipes, colour = list(rungs.values()), sl.plots.colour("tree-lstm")
for place, recipe in enumerate(recipes):
    seeds = 100 * right(recipe).mean(axis=1)
    axes.plot(seeds, np.full(len(seeds), place), "o", color=colour, alpha=0.6, mew=0)
    if place:
        step = gain(recipe, recipes[place - 1])
        axes.text(1.02, place, step, transform=axes.get_yaxis_transform(), va="center")
axes.plot(
    [100 * right(r).mean() for r in recipes], range(len(recipes)), "|-", color="black", ms=16, lw=1
)
for who, figure_published in [(SECOND, 47), ("Tai et al.", 51)]:
    axes.axvline(figure_published, color="grey", ls=":")
    axes.text(
        figure_published, -0.65, f"{who}, published", ha="center", size=8, backgroundcolor="white"
    )
axes.text(
    1.02, 0, "Gain (95% interval)", transform=axes.get_yaxis_transform(), va="center", weight="bold"
)
axes.set(yticks=range(len(rungs)), yticklabels=list(rungs), ylim=(5.5, -1))
axes.set_xlabel("SST-5 test accuracy (%); dots: seeds")
figure.suptitle("Labels on phrases are the largest step")
sl.plots.show(
    figure,
    alt="Six recipes for the Tree-LSTM, climbing from about 47% to about 52%. The largest step "
    "comes with a label on every phrase.",
)

# %% [markdown]
# One step stands out. A sentence gives the model one label, and its tree gives nearly forty, which
# say *where* the sentiment is and what "not" does to it. The other four steps are each too small
# for three seeds to establish, though together they are worth two or three points. Notice too that
# a ladder's steps depend on their order. Better vectors might be worth more once there are phrase
# labels to use them.
#
# That raises an awkward question. If the labels do so much, perhaps it is they that make the
# Tree-LSTM look good, and not its tree. An LSTM or a CNN can learn from the same labels, by taking
# each phrase as a short sentence.

# %%
pairs = {"CNN": ("cnn-root", "cnn-phrases"), "LSTM": ("lstm-root", "lstm-phrases")}
pairs["Tree-LSTM"] = ("ladder-vectors", "ladder-phrases")
table = {
    model: [*(f"{100 * right(r).mean():.1f}" for r in (roots, phrases)), gain(phrases, roots)]
    for model, (roots, phrases) in pairs.items()
}
table["Tree-LSTM's lead over the LSTM"] = [*map(gain, pairs["Tree-LSTM"], pairs["LSTM"]), ""]
pd.DataFrame(table, index=["root labels", "phrase labels", "gain"]).T

# %% [markdown]
# With root labels the tree adds nothing that we can see. With phrase labels the LSTM improves too,
# and recovers about half of the Tree-LSTM's gain. What is left for the tree is a point or two, with
# an interval that reaches zero. (We tuned the LSTM and the CNN less, which favours the tree.) Its
# surest advantage is cost: it gets every phrase's vector on the way to the root, where the others
# must read each phrase afresh.
#
# ## Our best recipes
#
# The top rung is our recipe `tree-lstm-tuned`. We made a `cnn-tuned` in the same spirit. Both were
# fixed by trials on dev data, and only then given the test sets, with five seeds. There are two
# exceptions, which the [results page](../book/results.md#our-best-recipes-tuned) explains. MR and
# CR have no test set of their own, and overlap rows that we tuned on. And after we had seen the
# CNN's test score on SST-2, we tuned it once more on dev data, so that test set has been used
# twice.
#
# Each recipe is set here beside the *best* published variant of the same model, which is a hard
# mark: the best of several noisy figures is likely to be a lucky one.

# %% tags=["hide-input"]
tuned = runs[runs.study == "tuned"].groupby(["dataset", "recipe"], sort=False).size().index
leads = {}
for name, recipe in tuned:
    rivals = published[(published.dataset == name) & (published.recipe.str[:3] == recipe[:3])]
    if "Kim" in set(rivals.source):  # which also keeps the leaked figures out
        rivals = rivals[rivals.source == "Kim"]
    best = rivals.loc[rivals.accuracy.idxmax()]
    author = "first paper" if best.source == FIRST else best.source.split()[0].strip(",")
    row = f"{recipe.removesuffix('-tuned')} on {name} ({author}: {100 * best.accuracy:.1f})"
    leads[row] = ours.loc[name, recipe] - best.accuracy
axes = sl.plots.intervals(leads, label="Our lead in points, with our 95% interval")
axes.axvline(0, color="black", lw=1)
axes.figure.suptitle("Our Tree-LSTM passes Tai's, but our CNN is behind Kim's on most sets")
sl.plots.show(
    axes, alt="Our lead over the best published figure, for two tuned recipes on eleven data sets."
)

# %% [markdown]
# The Tree-LSTM is ahead of Tai's on both tasks. On SST-5 their figure is inside our interval, but
# the test sentences are the same, and all five of our seeds are above it. The CNN reaches Kim's
# best on only two of his seven sets, Subj and MPQA. On four more it is less than a point behind. On
# SST-2 it is two points behind, and none of our seeds comes within a point of his figure. On the
# first paper's four new sets it matches or beats that paper's CNNs on three, and falls short on
# Irony. (On Tweet the paper's best score is its SVM's, 92.5%, which is level with ours.)
#
# We could keep trying settings and testing them, and would very likely pass some of those figures.
# But each round lets the test scores influence our choices, and makes them a less fair measure. The
# second round on SST-2 gained about half a point, and we stop there.
#
# ## Summary
#
# - Check the data before the model, and put an interval on your own figure before you call a
#   difference a gap. If the test sentences are the same, use the spread of the seeds.
# - The large gaps that we could trace came from a loader and the labels, probably from the batch
#   size and starting weights, and perhaps from a tokeniser. None came from an architecture.
# - A result that is too good deserves the same search as one that is too bad. Look at what the
#   model is really given.
# - Change one thing at a time, and give the rival the same advantages. Most of the way from 47 to
#   51 is labels.
#
# ## Exercises
#
# ### 1. Implement: a leak detector
#
# One word in a fixed place gave TREC away. Write a test for that. For each token found at `place`
# in a training text, learn its commonest label. Answer each test text by its own token there, or
# with training's commonest label if that token is new, and return the accuracy. Try it on both
# readings of TREC. Is a high score always a leak?


# %% tags=["exercise"]
def telltale_score(train_texts, train_labels, test_texts, test_labels, place):
    """The test accuracy, from 0 to 1, of a rule that reads only `text.split()[place]`.

    Texts and labels are lists of strings. Break ties as you like.
    """
    # BEGIN SOLUTION
    labels = pd.Series(train_labels)
    tokens = np.array([text.split()[place] for text in train_texts])
    rule = pd.crosstab(tokens, labels).idxmax(axis=1)
    guesses = [rule.get(text.split()[place], labels.mode()[0]) for text in test_texts]
    return np.mean(np.array(guesses) == np.array(test_labels))
    # END SOLUTION


sl.checks.telltale_score(telltale_score)

# %% tags=["solution"]
for name in cuts:
    train, test = readings[name]
    score = telltale_score(train.texts, train.labels, test.texts, test.labels, place=0)
    print(f"Cut {name}: {score:.1%}")

# %% [markdown] tags=["solution"]
# **Answer.** The leaked reading gives about 95%. The clean one is well above the majority class
# too, and rightly: "Who" and "Where" really do say what kind of answer is wanted. The detector only
# raises a suspicion. What makes a leak is that the token would not be there in use.

# %% [markdown]
# ### 2. Predict and run: the best of five
#
# Imagine a paper that trained five seeds of each encoder and printed the best test score. By how
# much would that flatter it, on average? Guess, and then work it out from `runs`. What if it picked
# the seed with the best *dev* score?

# %% tags=["solution"]
by_recipe = runs[runs.study == "encoders"].groupby("recipe")
for column in ["accuracy", "dev_accuracy"]:
    picked = runs.loc[by_recipe[column].idxmax()].accuracy
    flattery = picked.mean() - by_recipe.accuracy.mean().mean()
    print(f"Picked by {column}: {100 * flattery:+.1f} points")

# %% [markdown] tags=["solution"]
# **Answer.** The largest of five normal draws lies about 1.2 standard deviations above their mean,
# so picking on test adds a good part of a point, which is as much as many published gains. Picking
# on dev adds little, and that little is honest.

# %% [markdown]
# ### 3. Open question: close a gap
#
# Choose a gap that we explained only by a guess, such as the effect of our vectors on Subj. Design
# the smallest set of runs that could prove the guess wrong, and write down beforehand what result
# would do so. `sentlab reproduce cnn --dataset subj --vectors word2vec` is one tool, and
# [Running the studies](../book/experiments.md) has others.

# %% [markdown] tags=["solution"]
# **Answer.** A good answer changes one thing, keeps a control that the guess says should *not* move
# (`cnn-rand` uses no pretrained vectors), and checks first that the test set is large enough to
# show the predicted effect. For a gap of one point, that takes the same folds and a paired test.

# %% [markdown]
# ## Further reading
#
# - Kapoor and Narayanan (2023), "Leakage and the reproducibility crisis in machine-learning-based
#   science", sort leaks into kinds, and find them in hundreds of papers.
# - Zhang and Wallace (2015), "A sensitivity analysis of (and practitioners' guide to) convolutional
#   neural networks for sentence classification", vary each of the CNN's settings in turn.
# - Dodge et al. (2019), "Show your work", show how the amount of tuning decides which model wins.
