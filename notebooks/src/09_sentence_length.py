# %% [markdown]
# # Sentence length, and luck
#
# **Where does each encoder fail, and is the difference real?**
#
# Elbaghdadi and Hussain trained eight encoders on SST-5 and drew five conclusions. Word order
# matters. Trees beat sequences. Long sentences are harder. Labels on phrases don't help. And
# treating sentiment as a score works a little worse than treating it as a class. Several of these
# rest on a gap of a point or two, and the authors say themselves that their three runs make
# significance tests unreliable. We have trained the same models five times each, and kept every
# prediction. In this chapter we put the five claims on trial.
#
# By the end you will be able to put an interval on an accuracy, test whether one model beats
# another, tell a real effect of length from one that the labels produce, and do all this for your
# own models.
#
# The chapter runs in under a minute and downloads nothing. The predictions ship with the package,
# and are the real ones in either profile. Only the last section trains models, on toy data.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## The evidence
#
# The models are those of chapters [5](05_bags_of_words.ipynb), [7](07_lstm.ipynb) and
# [8](08_tree_lstm.ipynb). `pt-deep-cbow` is Deep CBOW on pretrained vectors, which the three
# simpler bags of words lack and all the later models have. `subtree-lstm` is the Tree-LSTM with
# 8,000 labelled phrases added to its training set. We add `ordinal-lstm` from chapter 7, and
# `tree-lstm-tuned`, the best model of the [next chapter](10_reproduction.ipynb).
#
# We follow the paper's description, but our runs differ from its runs in two ways. Our pretrained
# vectors are a pruned set of GloVe vectors, where the paper has word2vec's. And the paper gives no
# batch size, so our 25 is a guess. Either could change which model wins.
#
# A *study* holds several models' predictions on the same test sentences. For each model, `scores`
# gives a table with a row for each seed and a column for each sentence, which says whether that run
# got that sentence right. All that follows is arithmetic on these tables.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

models = ["bow", "cbow", "deep-cbow", "pt-deep-cbow", "regression-lstm", "ordinal-lstm", "lstm"]
models += ["subtree-lstm", "tree-lstm", "tree-lstm-tuned"]
borrowed = ["ladder-vectors", "ladder-phrases", "lstm-phrases"]  # for two of the tests below
study = sl.experiments.load_study(models + borrowed)
sentences, labels = study.rows, study.rows.label.to_numpy()
right = {model: study.scores(model) for model in models}

first_sentences = pd.DataFrame(right["lstm"][:, :12].astype(int))
first_sentences.rename_axis(index="seed", columns="sentence")

# %% [markdown]
# ## Two kinds of luck
#
# Read across a row of that table and you meet the first kind: we happened to test on these
# sentences, and others would have given another score. Read down a column and you meet the second:
# we happened to draw these starting weights and batches.
#
# How much would the score change on other sentences? We have no others, but we can treat the test
# set as a small copy of the world and draw from it. Take five sentences, of which a model gets A, B
# and C right, for 60%. Draw five *with replacement*, so that one may come twice and another not at
# all. The draw A, A, C, D, B scores 80%, and the draw E, D, B, E, C scores 40%. Repeat this a few
# thousand times, and the middle 95% of the scores is a *95% interval*. The method is called the
# *bootstrap* (Efron 1979). To allow for both kinds of luck, we draw the rows as well as the
# columns. We try it on the model whose seeds agree best, the LSTM, and on the one whose seeds agree
# least, Deep CBOW.

# %%
random = np.random.default_rng(0)


def redraw(count):
    return random.integers(count, size=count)


def resample(table):
    seeds, size = table.shape
    return {
        "seeds": [table[redraw(seeds)].mean() for _ in range(2000)],
        "sentences": [table[:, redraw(size)].mean() for _ in range(2000)],
        "both": [table[redraw(seeds)][:, redraw(size)].mean() for _ in range(2000)],
    }


luck = {model: resample(right[model]) for model in ["lstm", "deep-cbow"]}

# %% tags=["hide-input"]
figure, panels = plt.subplots(3, 2, sharex="col", figsize=(7.5, 4.2))
for column, (model, draws) in zip(panels.T, luck.items(), strict=True):
    edges = 100 * right[model].mean() + np.arange(-5, 4, 0.2)
    for axes, (kind, scores) in zip(column, draws.items(), strict=True):
        points = 100 * np.array(scores)
        axes.hist(points, bins=edges, color=sl.plots.colour(model))
        low, high = np.percentile(points, [2.5, 97.5])
        axes.axvspan(low, high, color="grey", alpha=0.15, lw=0)
        note = f"Redrawing {kind}:\n{low:.1f} to {high:.1f}"
        axes.text(0.01, 1, note, transform=axes.transAxes, va="top", size=9)
        axes.set(yticks=[], ylabel="Draws", ymargin=0.3)
    column[0].set_title(model)
figure.suptitle("Sentences matter for both models, and seeds much more for one")
figure.supxlabel("Mean test accuracy of five runs (%); the middle 95% is shaded", size=10)
sl.plots.show(
    figure,
    alt="Histograms of resampled accuracy for two models. Redrawing seeds gives a narrow peak for "
    "the LSTM and a wide one for Deep CBOW. Redrawing sentences gives both a wide one.",
)

# %% [markdown]
# The middle row answers "what would this model score on new reviews?". It is a little under two
# points either way for both models, and only a larger test set can shrink it. The top row shows how
# well five seeds fix the *mean* accuracy. For the LSTM that hardly matters. For Deep CBOW it
# matters as much as the sentences do.
#
# Two spreads over seeds are easy to confuse. The *standard deviation* (SD) of the runs answers
# "what if I train once more?". It is what papers usually write after "±", and more seeds do not
# shrink it. The *standard error* of the mean of $n$ runs is $\text{SD} / \sqrt{n}$. That is the
# spread in the top row, and more seeds do shrink it. A study's table gives the SD, and an interval
# that redraws both seeds and sentences.

# %%
summary = study.table().loc[models]
(100 * summary[["accuracy", "sd", "low", "high"]]).round(1)

# %% [markdown]
# The intervals come from the package's `bootstrap`, which agrees with our loop.

# %%
drawn = np.quantile(luck["lstm"]["both"], [0.025, 0.975])
agree = np.allclose(summary.loc["lstm", ["low", "high"]], drawn, atol=0.004)
book.expect(agree, "the package's interval is within 0.4 points of the one that we drew")
axes = sl.plots.intervals(
    {model: summary.loc[model, ["accuracy", "low", "high"]] for model in models},
    title="Each interval is about four points wide, and many overlap",
)
sl.plots.show(
    axes,
    alt="Test accuracy with intervals for ten models, rising from about 40% for the bags of words "
    "to about 52% for the tuned Tree-LSTM. Each interval is about four points wide.",
)

# %% [markdown]
# ## Is the difference real?
#
# It is tempting to say that models with overlapping intervals cannot be told apart. That is too
# cautious, because the models took the *same* test. A draw full of hard sentences pulls both down
# together, and leaves the gap between them alone. So we should bootstrap the gap itself, giving
# both models the same redrawn sentences. This is a *paired* test.

# %%
sl.notebook.show_source(sl.experiments.compare)

# %% [markdown]
# The p-value is twice the share of draws in which the gap vanishes or changes sign. A small one
# says that luck of these two kinds is a poor explanation of the gap.
#
# One more precaution. When there is no real gap, a test at the 5% level gives a false positive 5%
# of the time, and we are about to make eight tests. Holm's (1979) correction keeps the chance of
# *any* false positive under 5%. Sort the p-values, and multiply the smallest by eight, the next by
# seven, and so on. Then raise each result to the largest one so far (a *running maximum*), so that
# the order stays the same, and cap it at 1. With three tests, 0.02, 0.025 and 0.04 first become
# 0.06, 0.05 and 0.04, and then all become 0.06.
#
# Two of the questions borrow three-seed runs from the next chapter: a Tree-LSTM (`ladder-phrases`)
# and an LSTM that learn from *all* the treebank's labelled phrases, and the same Tree-LSTM without
# them (`ladder-vectors`). Before you run the cell, guess which of the eight gaps will survive.

# %%
questions = {
    "pretrained vectors": ("pt-deep-cbow", "deep-cbow"),
    "word order": ("lstm", "pt-deep-cbow"),
    "a tree": ("tree-lstm", "lstm"),
    "a tree, given all phrases": ("ladder-phrases", "lstm-phrases"),
    "8,000 phrases": ("subtree-lstm", "tree-lstm"),
    "all phrases": ("ladder-phrases", "ladder-vectors"),
    "regression": ("regression-lstm", "lstm"),
    "an ordinal head": ("ordinal-lstm", "lstm"),
}
tests = study.comparisons(questions) * [100, 100, 100, 1, 1]
book.expect(
    tests.loc["pretrained vectors", "p_holm"] < 0.05,
    "the gain from pretrained vectors is significant after the correction",
)
tests = tests.round(3).round({"mean": 1, "low": 1, "high": 1})
tests.rename(columns={"mean": "points gained", "p_holm": "p, corrected"})

# %% [markdown]
# Pretrained vectors and word order are worth a few points each, and survive the correction. Look
# back at the figure: the intervals of `lstm` and `pt-deep-cbow` overlap, yet their paired gap is
# clear of zero. Regression is plainly less accurate than classification. The gain from all the
# phrases, and the loss from an ordinal head, would each pass as a test on its own, and just miss
# after the correction.
#
# The surprise is the tree. In our version of the paper's set-up, our Tree-LSTM is no better than
# our LSTM. Given every phrase's label it does lead, but by too little for this test set to be sure
# of. Be careful with what that means. An interval that contains zero doesn't show that there is no
# effect; it shows how large an effect could still be hiding, here up to about three points.
#
# ## The five bins
#
# The paper sorts the test sentences by length and cuts them into five bins of 442. A fifth of the
# sentences makes an interval $\sqrt{5} \approx 2.2$ times as wide, so expect these curves to
# wobble.

# %%
(study.by_length("lstm") * [1, 100, 100, 100]).round(1)

# %% tags=["hide-input"]
figure, panels = plt.subplots(2, 5, sharex=True, sharey=True, figsize=(7.5, 4.8))
for axes, model in zip(panels.flat, models, strict=True):
    sl.plots.by_length(study, [model], ax=axes).set(xlabel="", ylabel="")
    axes.set_title(model, size=9)
    axes.tick_params(axis="x", rotation=90, labelsize=8)
figure.suptitle("With pretrained vectors, accuracy falls as sentences grow")
figure.supxlabel("Words in the sentence (442 sentences a bin)", size=10)
figure.supylabel("Test accuracy, with a 95% interval", size=10)
sl.plots.show(
    figure,
    alt="Ten small charts of accuracy against five bins of sentence length. The three with no "
    "pretrained vectors are nearly flat. In the other seven the line falls by five points or more.",
)

# %% [markdown]
# The seven models with pretrained vectors do best on the shortest sentences, and lose five points
# or more by the longest. The three without are flatter: they are not much good even on short
# ones. Several lines share a bump in the third bin and a dip in the fourth. That is no
# confirmation, since all the models sat the same test and share its luck.
#
# ### Length, or the mix of labels?
#
# There is another suspect. Models find some labels far harder than others. If long sentences had
# more of the hard labels, accuracy would fall with length even though a long "neutral" was no
# harder than a short one. Suppose a model gets 60% of positive sentences and 20% of neutral ones,
# whatever their length. On a bin that is a quarter neutral it scores 50%, and on one that is half
# neutral, 40%. A third quantity that produces a link in this way is called a *confounder*.

# %%
names = ["very negative", "negative", "neutral", "positive", "very positive"]
mix = pd.crosstab(sentences.length_bin, sentences.label, normalize="index")
mix = mix.set_axis([f"share, {span} words" for span in study.by_length("lstm").index])
mix.loc["the LSTM's accuracy"] = pd.Series(right["lstm"].mean(axis=0)).groupby(labels).mean()
(100 * mix).set_axis(names, axis=1).round(1)

# %% [markdown]
# The last row shows the danger: the LSTM gets most "negative" sentences and very few "neutral"
# ones. The rows above show that the mix does shift from bin to bin, though not by much, nor in an
# obvious direction.
#
# To settle it, we fit a straight line through "right or wrong" against length, using every
# sentence's own length. Then we fit it again *within* labels: subtract from each sentence's length
# the mean length for its label, so that a long "neutral" is only ever compared with a short
# "neutral". Write $x_i$ for that centred length, and $r_i$ for 1 if sentence $i$ was answered
# rightly and 0 if not. The line with the least squared error has
#
# $$
# \text{slope} = \frac{\operatorname{mean}_i x_i \, (r_i - \bar{r}_i)}{\operatorname{mean}_i x_i^2},
# $$
#
# where $\bar{r}_i$ is the accuracy on all the sentences with $i$'s label. Like an accuracy, this is
# a mean of one term for each sentence, so the same bootstrap gives it an interval.


# %%
def slope_terms(scores, groups):
    """Terms whose mean is the change in `scores` for ten more words, within the groups."""

    def centred(values):
        return (values - values.groupby(groups).transform("mean")).to_numpy()

    x = centred(sentences.length / 10)
    return x * centred(pd.DataFrame(scores.T.astype(float))).T / np.mean(x**2)


everyone = np.zeros_like(labels)
line = np.polyfit(sentences.length / 10, right["lstm"].mean(axis=0), deg=1)
slope = slope_terms(right["lstm"], everyone).mean()
assert np.isclose(slope, line[0]), "the terms' mean should be the least-squares slope"

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 2, sharex=True, sharey=True, figsize=(7.5, 4.2))
for axes, groups, title in zip(
    panels, [everyone, labels], ["All sentences", "Within each label"], strict=True
):
    slopes = {m: sl.experiments.bootstrap(slope_terms(right[m], groups)) for m in models}
    sl.plots.intervals(slopes, ax=axes, title=title, label="Points for ten more words")
    axes.axvline(0, color="black", lw=1)
figure.suptitle("The fall with length remains when labels are held equal")
sl.plots.show(
    figure,
    alt="Each model's change in accuracy for ten more words, with intervals, over all sentences "
    "and within each label. The slopes are negative, and a little steeper within labels.",
)

# %% [markdown]
# The fall is real. For every model with pretrained vectors, ten more words cost some three to five
# points within a label, and the interval is clear of zero. Holding the labels equal makes the
# slopes a little *steeper*, so the mix of labels was hiding part of the fall. We have ruled out one
# confounder, and there may be others. Long sentences also hold more contrasts and more hedging.
#
# The paper also suggests that recurrent models pull ahead of bags of words as sentences grow. That
# is a claim about the difference between two slopes, and needs a test of its own.

# %%
bag = slope_terms(right["pt-deep-cbow"], labels)
for model in ["lstm", "tree-lstm", "tree-lstm-tuned"]:
    gain, low, high, p = sl.experiments.compare(slope_terms(right[model], labels), bag)
    print(f"{model:16} lead changes by {100 * gain:+.1f} points for ten more words", end=" ")
    print(f"({100 * low:+.1f} to {100 * high:+.1f}), p = {p:.2f}")

# %% [markdown]
# All three lean the way that the paper says, and none is distinguishable from no change. In the
# bins, the two plain recurrent models are level with the bag on the very shortest sentences and a
# few points ahead on the rest, but that lead does not go on growing.
#
# ## "Not" and "but"
#
# Length is a crude stand-in for what makes a sentence hard. The case for reading in order, or up a
# tree, was made with negation and contrast, so let us look there. We call a sentence *negated* if
# it has one of eleven words such as "not", "n't" and "never", and look for "but" anywhere after the
# first word. These are rough rules: "not only funny" counts as negated, and "fails to amuse"
# doesn't.

# %%
kinds = {
    "Neither": ~(sentences.negated | sentences.but).to_numpy(),
    "Negated": sentences.negated.to_numpy(),
    'With "but"': sentences.but.to_numpy(),
}

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 3, sharex=True, sharey=True, figsize=(7.5, 4.2))
for axes, (kind, chosen) in zip(panels, kinds.items(), strict=True):
    scores = {model: sl.experiments.bootstrap(right[model][:, chosen]) for model in models}
    sl.plots.intervals(scores, ax=axes, title=f"{kind} ({chosen.sum():,})", label="Accuracy (%)")
figure.suptitle("Negation and contrast are hard for every model")
sl.plots.show(
    figure,
    alt="Accuracy with intervals for ten models on plain sentences, negated ones and those with "
    "'but'. The second and third panels lie to the left of the first, with wider intervals.",
)

# %% [markdown]
# Does structure help *more* on such sentences? Here is each model's paired lead over the best bag
# of words, in points.


# %%
def lead(first, second):
    gain, low, high, _ = 100 * np.array(sl.experiments.compare(first, second))
    return f"{gain:+.1f} ({low:+.1f} to {high:+.1f})"


def leads(chosen):
    rivals = ["lstm", "tree-lstm", "tree-lstm-tuned"]
    return {m: lead(right[m][:, chosen], right["pt-deep-cbow"][:, chosen]) for m in rivals}


pd.DataFrame({kind: leads(chosen) for kind, chosen in kinds.items()})

# %% [markdown]
# Every model drops on both kinds of sentence. Part of the drop on "but" is to be expected from the
# labels, as more of those sentences are neutral. The leads are the more telling figures, and they
# don't show what we were promised. Trained on whole sentences' labels, neither the LSTM nor the
# Tree-LSTM has a clear lead on negated sentences. The tuned Tree-LSTM, which has seen the labels of
# phrases such as "not funny", leads everywhere, by about as much on plain sentences as on the
# others. An architecture that *can* express negation still has to be taught it.
#
# ## Where regression errs less
#
# Accuracy counts "very negative" for "very positive" as no worse than "positive". The paper hoped
# that regression, whose loss does know the difference, would be more accurate, and left open why it
# wasn't. [Chapter 7](07_lstm.ipynb) blamed caution, on three short runs. With five long ones, let
# us look at how large each head's mistakes are, and where they fall.

# %%
heads = {"classification": "lstm", "ordinal": "ordinal-lstm", "regression": "regression-lstm"}
errors = {head: np.abs(study.predictions[model] - labels) for head, model in heads.items()}
mistakes = {
    head: {
        "right (%)": 100 * np.mean(error == 0),
        "one step off (%)": 100 * np.mean(error == 1),
        "two or more off (%)": 100 * np.mean(error >= 2),
        "mean absolute error": error.mean(),
        "answers 'neutral' (%)": 100 * np.mean(study.predictions[heads[head]] == 2),
    }
    for head, error in errors.items()
}
print(f"{np.mean(labels == 2):.1%} of the sentences are neutral.")
for head in ["ordinal", "regression"]:
    change = lead(errors[head] >= 2, errors["classification"] >= 2)
    print(f"{head}: errors of two or more steps change by {change} points")
pd.DataFrame(mistakes).T.round(2)

# %% tags=["hide-input"]
figure, panels = plt.subplots(1, 2, sharex=True, sharey=True, figsize=(7.5, 3))
for axes, head in zip(panels, ["ordinal", "regression"], strict=True):
    change = {
        name: sl.experiments.compare(
            errors[head][:, labels == k], errors["classification"][:, labels == k]
        )
        for k, name in enumerate(names)
    }
    sl.plots.intervals(change, ax=axes, title=head.capitalize(), label="Hundredths of a step")
    axes.axvline(0, color="black", lw=1)
panels[0].set_ylabel("True label")
figure.suptitle("Regression gains on neutral sentences, and pays on very positive ones")
figure.supxlabel("Mean absolute error, less that of classification (left is better)", size=10)
sl.plots.show(
    figure,
    alt="The change in mean absolute error from classification, for each true label. Regression's "
    "error is much lower on neutral sentences and much higher on very positive ones.",
)

# %% [markdown]
# The explanation holds. Regression does what it was asked to do: it makes
# clearly fewer bad mistakes, of two steps or more. It does so by hedging. Squared error is least at
# the *mean* of the likely labels, so a sentence that might be either "negative" or "positive" is
# called "neutral", which is safe and usually wrong. Regression gives that answer far more often
# than it is true, and classification far less often. In mean absolute error the two effects cancel.
#
# The ordinal head can place its thresholds where it likes, and recovers about half of the lost
# accuracy. It gains nothing in absolute error either. With five labels and thousands of examples, a
# classifier learns their order well enough for itself.
#
# ## The verdicts
#
# These are verdicts on our runs, with other vectors than the paper's and a guessed batch size.
# Where we disagree with the paper, either difference may be the cause.
#
# - *Word order matters.* **Upheld.** The LSTM beats the best bag of words by two or three points.
#   The two differ in more than order, so chapter 7's shuffling is the cleaner test.
# - *Trees beat sequences.* **Not shown.** There is no gain on sentences' labels, and an uncertain
#   one with phrase labels.
# - *Long sentences are harder.* **Upheld**, for models with pretrained vectors. The mix of labels
#   is not the cause.
# - *Labels on phrases don't help.* **Probably wrong.** Both of our comparisons point the other way:
#   a point or two from a sample of 8,000, and about three from all of them. Neither quite survives
#   the correction.
# - *Regression is a little worse.* **Upheld**, for accuracy, and by more than a little. It makes
#   fewer large errors.
#
# ## Your own study
#
# `sl.experiments.run` trains your estimators on your data, and returns the same kind of study. Here
# it runs two small models on the toy treebank, whose sentences are generated. Put your own models
# and `Split`s in their place. Each run is kept in the folder, so the cell is quicker a second time.
# A run is done again if you change its data, its settings or what its code computes.

# %%
toy = sl.data.load("toy")
settings = {"dim": 32, "epochs": 5, "learning_rate": 0.02}
rivals = {model: sl.Classifier(model, **settings) for model in ["cbow", "lstm"]}
mine = sl.experiments.run(rivals, toy.train, toy.dev, toy.test, seeds=3, folder="runs", jobs=1)
print(mine)
mine.comparisons().round(3)

# %%
axes = sl.plots.by_length(mine, title="The same plot for a study of your own (toy data)")
sl.plots.show(axes, alt="Accuracy against sentence length for two models, with intervals.")

# %% [markdown]
# The toy treebank's labels depend on word order, so CBOW stays near chance. `mine.scores("lstm")`
# and `mine.rows` can take the place of `right["lstm"]` and `sentences` in the cells on length.
# With no test set, pass `folds=5` to cross-validate.
# [The manual](../book/experiments.md) has the rest.
#
# ## Summary
#
# - A score depends on the seed and on the test sentences. The SD over seeds differs a lot between
#   models, and never shows the luck of the sentences.
# - To compare two models, bootstrap their difference on the same sentences, and correct for the
#   number of questions that you ask.
# - Before you believe a trend, look for a confounder and hold it equal.
# - On 2,210 sentences, a gap of under two points is hard to tell from luck.
#
# ## Exercises
#
# ### 1. Implement: a paired test with no resampling
#
# For one run of each of two models, there is an exact form of McNemar's (1947) test. Ignore the
# sentences that both got right or both got wrong. If the models were equally good, each of the rest
# would be a toss of a fair coin. Return the probability of a split at least as uneven as the one
# you see, in either direction. Then try it on the Tree-LSTM against the LSTM, one pair of seeds at
# a time.


# %% tags=["exercise"]
def sign_test(first, second):
    """Two boolean arrays, which say where each model was right, give a two-sided p-value.

    Of the 2**n ways for n tosses to fall, `math.comb(n, k)` have k heads.
    """
    # BEGIN SOLUTION
    from math import comb

    won, lost = int(np.sum(first & ~second)), int(np.sum(second & ~first))
    tail = sum(comb(won + lost, count) for count in range(min(won, lost) + 1))
    return min(1, 2 * tail / 2 ** (won + lost))
    # END SOLUTION


sl.checks.sign_test(sign_test)

# %% tags=["solution"]
pairs = [[sign_test(tree, chain) for chain in right["lstm"]] for tree in right["tree-lstm"]]
pd.DataFrame(pairs).rename_axis(index="Tree-LSTM's seed", columns="LSTM's seed").round(3)

# %% [markdown] tags=["solution"]
# **Answer.** The p-values run from about 0.03 to 1, according to which two runs you happen to pair.
# The test is exact about the two trained networks, and knows nothing of the seeds. So one pair of
# runs can give a "significant" result for two methods that don't differ, which is why our bootstrap
# redraws the seeds as well.

# %% [markdown]
# ### 2. Predict and run: how large a test set?
#
# Keep only the first 138 test sentences, then the first 552, then all 2,210, and each time find the
# interval for the Tree-LSTM's lead over the LSTM. Predict how the width will change. How many
# sentences would it take to pin a lead down to half a point either way?

# %% tags=["solution"]
for count in [138, 552, 2210]:
    print(f"{count:5,}", lead(right["tree-lstm"][:, :count], right["lstm"][:, :count]))

# %% [markdown] tags=["solution"]
# **Answer.** Four times the sentences halves the width, roughly. To go from the full set's interval
# to half a point either way takes some ten times the sentences, and more seeds too, since their
# share of the uncertainty shrinks less as sentences are added.

# %% [markdown]
# ### 3. Open question: hard, or unclear?
#
# Count the sentences that every run of every model gets wrong. Download SST and read thirty of
# them (`sl.data.load("sst5").test` is in the same order). Would you have given the treebank's
# label? Design a study that could tell whether long sentences are harder to *encode*, or only
# harder for people to agree about.

# %% [markdown] tags=["solution"]
# **Answer.** A good answer sees that a label is an average of a few people's ratings, cut into five
# classes, so some errors are no model's fault. It might collect fresh ratings for short and long
# sentences and measure people's agreement with the treebank by length, as a ceiling. Or it might
# lengthen short sentences with words that carry no sentiment, which changes the encoder's job and
# leaves the label alone.

# %% [markdown]
# ## Further reading
#
# - Efron (1979), "Bootstrap methods: another look at the jackknife", introduces the bootstrap.
#   Sellam et al. (2022), "The MultiBERTs", redraw seeds and examples together, as we do.
# - Dror et al. (2018), "The hitchhiker's guide to testing statistical significance in natural
#   language processing", helps you to choose a test.
# - Card et al. (2020), "With little power comes great responsibility", show that many popular test
#   sets are too small for the gains that are claimed on them.
