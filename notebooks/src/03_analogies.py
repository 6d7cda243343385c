# %% [markdown]
# # Similarity and analogies
#
# **What do the vectors know, and what do they get wrong?**
#
# In [the last chapter](02_skipgram.ipynb) we trained word vectors, looked at a few lists of
# neighbours and liked what we saw. That is weak evidence: with tens of thousands of words to choose
# from, some lists will always look good. Here we put the vectors through an examination. Do they
# agree with people about which words are alike? Is king minus man plus woman really queen? And what
# else did they pick up from the text, that nobody meant to teach?
#
# By the end you will be able to score any table of vectors on the standard tests, say what each
# test hides, and measure a social bias.
#
# The chapter runs in about a minute. It downloads 103 MB of Wikipedia and about 400 MB of
# pretrained vectors.

# %%
import sentlab as sl

book = sl.notebook.start()

# %% [markdown]
# ## Four words on a circle
#
# We compare two vectors by the *cosine* of the angle between them. It ignores their lengths, which
# depend a good deal on how common the words are. So let every vector have length 1 from now on, and
# a cosine is just a dot product.
#
# An analogy asks: $a$ is to $b$ as $c$ is to what? We write $\mathbf{a}$ for the vector of the word
# $a$, and in this chapter $d$ is a fourth word, not the number of dimensions. If the step from man
# to king is the same as the step from woman to queen, we can take that step from woman and see
# which word lies closest:
#
# $$
# \begin{aligned}
# d^* &= \operatorname*{arg\,max}_{d \,\notin\, \{a, b, c\}}
# \cos(\mathbf{d},\ \mathbf{b} - \mathbf{a} + \mathbf{c}) \\
# &= \operatorname*{arg\,max}_{d \,\notin\, \{a, b, c\}}
# \big[ \cos(\mathbf{d}, \mathbf{b}) - \cos(\mathbf{d}, \mathbf{a}) + \cos(\mathbf{d}, \mathbf{c})
# \big].
# \end{aligned}
# $$
#
# The two forms agree because the length of the target is the same for every candidate. The second
# gives the rule its name, *3CosAdd*, and a plainer meaning: find a word like king and like woman,
# but unlike man. Try it by hand on four made-up vectors. Where does the target land?

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

a, b, c, d = made_up = np.array([[0.96, 0.28], [0.28, 0.96], [0.8, 0.6], [-0.6, 0.8]])
tiny = sl.vectors.Vectors(["man", "king", "woman", "queen"], made_up)
target = b - a + c
cosines = made_up @ target / np.linalg.norm(target)

everything = dict(tiny.analogy("man", "king", "woman", exclude_inputs=False))
from_package = [everything[word] for word in tiny.words]
assert np.allclose(cosines, from_package, atol=1e-6), "the package's cosines should equal ours"
print("target:", target.round(2))
print("cosines:", {word: round(cosine, 2) for word, cosine in everything.items()})
print("answer:", tiny.analogy("man", "king", "woman")[0][0])

# %% tags=["hide-input"]
BLUE = sl.plots.colour("skip-gram")
figure, axes = plt.subplots(figsize=(6, 4))
axes.add_patch(plt.Circle((0, 0), 1, fill=False, color="lightgrey"))
for word, point in zip([*tiny.words, "king − man + woman"], [*made_up, target], strict=True):
    axes.plot([0, point[0]], [0, point[1]], "o:", color="grey", linewidth=1, markevery=[1])
    axes.annotate(word, point, xytext=(-16 if word == "king" else 4, 8), textcoords="offset points")
for start, end in [(a, b), (c, target)]:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": BLUE, "linewidth": 2})
axes.set(xlim=(-0.9, 1.3), ylim=(0, 1.45), aspect="equal", xlabel="dimension 1")
axes.set(ylabel="dimension 2", title="The step from woman points nearer to king than to queen")
sl.plots.show(figure, alt="Four words on a circle. Two equal arrows start at man and at woman.")

# %% [markdown]
# The two blue arrows are the same step, and the second ends at $(0.12, 1.28)$. The answer is queen,
# but only because of the small print under the arg max, which bars the three input words. The
# closest word is king. Did we rig the example?
#
# ## Two tables of vectors
#
# For the real thing we train skip-gram on Wikipedia again; change one word to `"text8"` for the
# corpus of Mandelbaum and Shalev (2016). Beside it we put *pretrained* vectors, which somebody else
# has trained and published. That paper used word2vec's, trained on Google News; we use the spaCy
# library's, a smaller download. They have 300 dimensions and come from far more text than ours, so
# a fault that both tables share cannot be blamed on our small corpus.
#
# A test can only use words that a table has, and the share of the test that remains is its
# *coverage*. To set both tables the same examination, we cut them down to the words that they have
# in common. We train with one seed, so read little into small gaps.

# %%
with book.working("Reading the corpus"):
    corpus = sl.data.corpus(book.choose(full="wikipedia", offline="sample"))
ours = sl.embeddings.skipgram(corpus, dim=100, epochs=book.choose(full=3, offline=5), seed=0)
if book.offline:
    print("Stand-in: a small sample of Wikipedia, and our own vectors in place of spaCy's.")
pretrained = ours if book.offline else sl.vectors.load("spacy")

shared = [word for word in ours.words if word in pretrained]
tables = {"skip-gram": ours, book.choose(full="spaCy", offline="stand-in"): pretrained}
tables = {name: sl.vectors.Vectors(shared, table.unit(shared)) for name, table in tables.items()}
vectors = tables["skip-gram"]
print(corpus, f"{len(shared):,} shared words", sep="\n")
with book.working("Scoring"):
    scores = pd.DataFrame({name: sl.vectors.evaluate(table) for name, table in tables.items()})
book.expect(
    scores.loc["wordsim353", "skip-gram"] > book.choose(full=0.55, offline=0.15),
    "our vectors agree with people's ratings on WordSim-353",
)
scores.round(3)

# %% [markdown]
# ## Do the cosines agree with people?
#
# WordSim-353 and SimLex-999 are lists of word pairs that people have rated from 0 to 10. The score
# is Spearman's correlation $\rho$, which is 1 if the cosines put the pairs in the same order as the
# ratings and near 0 if they are unrelated. Both tables do much better on the first list than on the
# second. To see why, look at the pairs themselves.

# %%
figure, panels = plt.subplots(1, 2, figsize=(7.5, 3.6), sharex=True, sharey=True)
for axes, name in zip(panels, ["WordSim-353", "SimLex-999"], strict=True):
    pairs = sl.vectors.rate_pairs(vectors, name.lower().replace("-", "")).dropna()
    columns = pairs[["rating", "cosine"]]
    resampled = [columns.sample(frac=1, replace=True, random_state=seed) for seed in range(500)]
    low, high = np.percentile([one.corr("spearman").iloc[0, 1] for one in resampled], [2.5, 97.5])
    axes.scatter(pairs.rating, pairs.cosine, s=9, alpha=0.5, color=BLUE, linewidth=0)
    axes.set_title(f"{name}: ρ from {low:.2f} to {high:.2f}", fontweight="normal")
    axes.set_xlabel("people's mean rating")
panels[0].set_ylabel("cosine, skip-gram")
figure.suptitle("Cosines follow relatedness better than similarity")
sl.plots.show(figure, alt="Cosine against rating: a rising band for WordSim, a cloud for SimLex.")

# %% [markdown]
# Each dot is a pair. The range above each panel shows how much $\rho$ depends on the choice of
# pairs. We drew 500 new lists from the old one, with replacement, and 95% of their scores fell
# within it. It is wide: be slow to celebrate a gain of 0.01. In the first panel the dots rise from
# corner to corner. In the second the top left is crowded too, with pairs that the vectors put close
# together and people do not. These are the worst.

# %%
simlex = sl.vectors.rate_pairs(vectors, "simlex999").dropna()
disagreement = simlex.cosine.rank() - simlex.rating.rank()
simlex.loc[disagreement.nlargest(8).index].round(2).reset_index(drop=True)

# %% [markdown]
# The two lists ask different questions. WordSim rewards *relatedness*: coffee goes with cup. The
# people who rated SimLex were asked for *similarity*, so a word and its opposite get a low mark.
#
# ## The antonym problem
#
# Opposites, or *antonyms*, differ in one respect and agree in all the others. Whatever can be hot
# can be cold, and "the north of the country" is as good a phrase as "the south of the country". A
# method that knows a word only by its neighbours must put them side by side, and more text will not
# part them.
#
# Yet the text does hold the evidence, in word order, which a window throws away. Schwartz, Reichart
# and Rappoport (2015) built vectors from *symmetric patterns*, phrases such as "X or Y" whose two
# slots can be swapped. Two of these, "from X to Y" and "either X or Y", tend to hold opposites. Our
# corpus is one array of word ids, so finding them takes a few comparisons.

# %%
from collections import Counter
from textwrap import fill


def matches(opening, middle):
    """Count each (X, Y) in the pattern "opening X middle Y", within a document."""
    ids, index = corpus.ids, corpus.index
    at = np.flatnonzero((ids[:-3] == index[opening]) & (ids[2:-1] == index[middle]))
    at = at[corpus.offsets[corpus.offsets.searchsorted(at, "right")] > at + 3]
    slots = zip(corpus.decode(ids[at + 1]), corpus.decode(ids[at + 3]), strict=True)
    return Counter((x, y) for x, y in slots if x != y and (x + y).isalpha())


# %%
patterns = {"from X to Y": matches("from", "to"), "either X or Y": matches("either", "or")}
for pattern, found in patterns.items():
    both_ways = Counter({(x, y): min(n, found[y, x]) for (x, y), n in found.items() if x < y})
    print(f"{pattern}: {len(found):,} pairs, of which the most symmetric are")
    print(fill(", ".join(f"{x}/{y}" for (x, y), n in both_ways.most_common(10) if n), 85), "\n")

# %% [markdown]
# We ranked each pair by its count in the rarer of its two orders, since a real opposition runs both
# ways. With no dictionary, we have a list that is rich in opposites, though "from X to Y" also
# joins the two ends of a journey or a period.
#
# Does the list know something that the vectors do not? Take the bluntest repair possible, which has
# nothing to tune: if a pair ever occurs in either pattern, set its cosine to 0. Predict what that
# does to each of the two scores.

# %%
opposed = {frozenset(pair) for found in patterns.values() for pair in found}
repairs = {}
for name in ["simlex999", "wordsim353"]:
    pairs = sl.vectors.rate_pairs(vectors, name).dropna()
    words = zip(pairs["first"].str.lower(), pairs["second"].str.lower(), strict=True)
    flagged = np.array([frozenset(pair) in opposed for pair in words])
    repaired = pairs.cosine.mask(flagged, 0)
    repairs[name] = {
        "pairs flagged": flagged.sum(),
        "their mean rating": pairs.rating[flagged].mean(),
        "the others' rating": pairs.rating[~flagged].mean(),
        "ρ before": pairs.rating.rank().corr(pairs.cosine.rank()),
        "ρ after": pairs.rating.rank().corr(repaired.rank()),
    }
pd.DataFrame.from_dict(repairs, orient="index").round(3)

# %% [markdown]
# The flagged SimLex pairs are rated well below the rest, and that score rises a little. WordSim's
# falls a little, because there a related pair *should* be close. Neither moves far, since patterns
# are rare and few pairs are flagged. With full pattern-based vectors and a far larger corpus,
# Schwartz and colleagues published 0.52 on SimLex, against 0.46 for word2vec and 0.56 for the two
# combined. Whether opposites belong together depends on your task: for the sentiment classifiers
# later in this book, "good" beside "bad" is a handicap.
#
# ## Relations
#
# Mandelbaum and Shalev reprint a table of relations from Mikolov et al. (2013), in which one pair,
# such as France and Paris, is applied to three new words. We ask all thirty questions again, of our
# skip-gram vectors and of the whole pretrained table. A dash marks a question with an unknown word.

# %%
published = """France Paris Italy Rome Japan Tokyo Florida Tallahassee
big bigger small larger cold colder quick quicker
Miami Florida Baltimore Maryland Dallas Texas Kona Hawaii
Einstein scientist Messi midfielder Mozart violinist Picasso painter
Sarkozy France Berlusconi Italy Merkel Germany Koizumi Japan
copper Cu zinc Zn gold Au uranium plutonium
Berlusconi Silvio Sarkozy Nicolas Putin Medvedev Obama Barack
Microsoft Windows Google Android IBM Linux Apple iPhone
Microsoft Ballmer Google Yahoo IBM McNealy Apple Jobs
Japan sushi Germany bratwurst France tapas USA pizza"""


def answer(table, *question, **options):
    known = all(word in table for word in question)
    return table.analogy(*question, **options)[0][0] if known else "–"


# %%
relations = []
for line in book.progress(published.splitlines(), "Relations"):
    first, second, *rest = line.split()
    row = {"relation": f"{first} → {second}", "applied to": ", ".join(rest[::2])}
    row["published"] = ", ".join(rest[1::2])
    for name, table in zip(tables, [ours, pretrained], strict=True):
        row[name] = ", ".join(answer(table, first, second, word) for word in rest[::2])
    relations.append(row)
pd.DataFrame(relations).set_index("relation")

# %% [markdown]
# Start with the published column, which is honest about its own failures: the symbol for uranium is
# not plutonium, and Putin's first name is not Medvedev. Many wrong answers, there and in our
# columns, are of that kind. They are neighbours of the question word that miss the relation, such
# as a city that is not the capital. Our own vectors also flounder on names that a small corpus
# hardly mentions.
#
# The spaCy column shows another limit. Its table ignores case, so Cu shares a vector with the
# Romanian word "cu" and the answers come back in Romanian, while Apple shares one with the fruit. A
# word gets one vector, however many meanings it has.
#
# Thirty questions are still anecdotes. The Google analogy set has 19,544, in fourteen categories,
# and an answer counts only if it is exactly the expected word.

# %%
with book.working("Answering the analogies"):
    categories = {name: sl.vectors.score_analogies(table) for name, table in tables.items()}
accuracy = pd.DataFrame({name: 100 * table.accuracy for name, table in categories.items()})
accuracy.index += categories["skip-gram"].covered.map(" ({:,})".format).to_numpy()
accuracy = accuracy.iloc[:-1].sort_values("skip-gram")

colours = [sl.plots.colour(name) for name in tables]
axes = accuracy.plot.barh(color=colours, width=0.8, figsize=(7.5, 5), legend="reverse")
axes.set(xlabel="accuracy (%)", ylabel="category (questions covered)", xlim=(0, 100))
axes.set_title("One total hides easy and hard relations")
sl.plots.show(axes, alt="Bars of analogy accuracy in fourteen categories, for two tables.")

# %% [markdown]
# The categories that start with "gram" test grammar, and the others test facts. The larger table
# wins throughout, but both find currencies, opposites and adverbs hard. Notice the counts in
# brackets: the total weights questions equally, so geography counts for far more than family. Nor
# are the questions independent. A category is a few dozen pairs combined with each other, so one
# badly learned word costs dozens of marks.
#
# ## The small print
#
# Now back to the rule that bars the input words. Suppose that we lift it, and take whichever word
# is closest to the target. How much of the accuracy survives: nearly all, half, or less?

# %%
shares = {}
for name, table in book.progress(tables.items(), "Tables"):
    free = sl.vectors.answer_analogies(table, exclude_inputs=False).query("covered")
    is_input = {word: free.answer == free[word].str.lower() for word in "abc"}
    kinds = [free.correct, is_input["c"], is_input["b"] | is_input["a"]]
    kind = np.select(kinds, ["the expected word", "c itself", "a or b"], "another word")
    shares[name] = pd.Series(kind).value_counts(normalize=True)
shares = pd.DataFrame(shares).fillna(0)
book.expect(
    (shares.loc["c itself"] > 0.3).all(), "with the inputs allowed, the answer is often c itself"
)
shares.rename_axis("with the inputs allowed, the answer is").round(3)

# %% [markdown]
# So the example was not rigged. Most of the time $\mathbf{b} - \mathbf{a} + \mathbf{c}$ is closest
# to $c$ itself: the step is too short, or too far off course, to leave the word that it started
# from. The famous equation is better read as "queen is the closest word to the target, *apart from
# those we have ruled out*".
#
# That suggests a baseline (Linzen, 2016): ignore the relation, and answer with the nearest
# neighbour of $c$. We get it by setting $a = b$, so that the step is zero.
#
# We also try a rival rule. In a sum of cosines, one large term can drown the other two. Levy and
# Goldberg (2014) multiply instead, so that a candidate has to do well on all three. With each
# cosine moved to the range from 0 to 1, as $s = (1 + \cos) / 2$, their *3CosMul* maximises
#
# $$
# \frac{s(\mathbf{d}, \mathbf{b})\; s(\mathbf{d}, \mathbf{c})}{s(\mathbf{d}, \mathbf{a}) +
# \varepsilon},
# $$
#
# where a tiny $\varepsilon$ guards against division by zero. It too bars the inputs.

# %%
questions = sl.vectors.analogy_questions()
questions = questions[vectors.rows(questions.a) >= 0]  # so that every rule gets the same ones
rules = {
    "3CosAdd": {},
    "3CosMul": {"method": "mul"},
    "nearest neighbour of c": {"questions": questions.assign(a=questions.b)},
}
totals = pd.DataFrame(index=list(rules))
for name, table in book.progress(tables.items(), "Tables"):
    results = [sl.vectors.score_analogies(table, **options) for options in rules.values()]
    totals[name] = [result.accuracy["total"] for result in results]
totals.round(3)

# %% [markdown]
# A rule that never looks at the relation earns from a third to nearly a half of the score, because
# the nearest neighbour of "dog" is often "dogs" already. The step does add real information, but it
# should be credited only with the difference. 3CosMul helps the pretrained table a little and harms
# ours, so always say which rule you used.
#
# ## Relations as directions
#
# Why should a step work at all? Arora et al. (2016) give a model of text in which each relation $R$
# has a direction $\boldsymbol{\mu}_R$, and every pair in the relation satisfies
#
# $$
# \mathbf{b} - \mathbf{a} = \alpha\, \boldsymbol{\mu}_R + \text{noise},
# $$
#
# with a length $\alpha$ that varies from pair to pair. If so, one pair is a noisy guide, and
# several should be better. Stack their *offsets* $\mathbf{b} - \mathbf{a}$ as the rows of a matrix,
# and take its singular value decomposition (SVD). The first right singular vector is the direction
# along which the offsets have the most squared length, so it is our estimate of
# $\boldsymbol{\mu}_R$. We try it on the category with the most pairs.


# %%
def direction(offsets):  # (pairs, dim)
    mu = np.linalg.svd(offsets, full_matrices=False).Vh[0]
    return mu * np.sign(mu @ offsets.sum(axis=0))  # the SVD leaves the sign open


examples = sl.vectors.answer_analogies(vectors).query("covered")
examples = examples[["category", "c", "expected"]].drop_duplicates()
largest = examples[examples.category == examples.category.mode()[0]]
offsets = vectors[largest.expected] - vectors[largest.c]
random_pairs = np.random.default_rng(0).choice(shared, (2, len(offsets)))

# %% tags=["hide-input"]
figure, axes = plt.subplots(figsize=(6.5, 3.4))
for label, matrix, colour in [
    (largest.category.iloc[0], offsets, BLUE),
    ("random pairs of words", vectors[random_pairs[0]] - vectors[random_pairs[1]], "grey"),
]:
    squares = np.linalg.svd(matrix, compute_uv=False) ** 2
    axes.plot(range(1, 11), 100 * squares[:10] / squares.sum(), "o-", color=colour, label=label)
axes.set(xlabel="singular vector", ylabel="share of squared length (%)", xticks=range(1, 11))
axes.set(title="A relation has one strong direction, and much noise", ylim=(0, None))
axes.legend()
sl.plots.show(figure, alt="The first singular value of a relation stands far above the rest.")

# %% [markdown]
# The first direction stands far above the rest, and random pairs have no such direction. Still, it
# accounts for only about a quarter of the squared length. The remainder is peculiar to each pair,
# and a single example carries all of it into the answer.
#
# To test the direction fairly, we hide one pair $(c, d)$ at a time, estimate $\boldsymbol{\mu}_R$
# from the category's other pairs, and try to recover $d$. There are two ways to use it. We can
# *step* from $c$ along it, by the examples' average $\alpha$. Or we can pick the word whose own
# offset from $c$ is best *aligned* with it, by maximising
# $\cos(\mathbf{d} - \mathbf{c}, \boldsymbol{\mu}_R)$. (Mandelbaum and Shalev speak of the largest
# projection. We divide by the offset's length, or else $c$ would drop out of the comparison.) The
# controls are 3CosAdd with one example pair, and a step by the plain mean of the offsets, with no
# SVD. Each score comes with its *standard error*, the typical amount by which it would move with
# another sample of pairs.


# %%
def guesses(table, pairs):
    """The rows that each method picks, for each pair in turn, from the category's other pairs."""
    c, offsets = table[pairs.c], table[pairs.expected] - table[pairs.c]  # (pairs, dim)
    others = [offsets[(pairs.c != one.c) & (pairs.expected != one.expected)] for one in pairs.iloc]
    mean = np.array([some.mean(axis=0) for some in others])
    mu = np.array([direction(some) for some in others])
    to_c, to_mu = c @ table.matrix.T, mu @ table.matrix.T  # (pairs, words)
    distance = np.sqrt(np.maximum(2 - 2 * to_c, 1e-6))  # between unit vectors
    to_c[range(len(c)), table.rows(pairs.c)] = -np.inf  # c may not be its own answer
    methods = {
        "mean offset": to_c + mean @ table.matrix.T,
        "SVD, step": to_c + np.vecdot(mean, mu)[:, None] * to_mu,
        "SVD, aligned": (to_mu - np.vecdot(c, mu)[:, None]) / distance,
    }
    return {method: scores.argmax(axis=1) for method, scores in methods.items()}


# %%
outcomes = []
for name, table in book.progress(tables.items(), "Tables"):
    answers = sl.vectors.answer_analogies(table).query("covered")
    single = answers.groupby(["category", "c", "expected"]).correct.mean()
    for _, pairs in single.rename("one offset").reset_index().groupby("category"):
        if pairs.expected.nunique() > 2:
            truth = table.rows(pairs.expected)
            right = {method: rows == truth for method, rows in guesses(table, pairs).items()}
            outcomes.append(pairs[["one offset"]].assign(table=name, **right))

by_table = pd.concat(outcomes).groupby("table", sort=False)
means, errors = by_table.mean().T, by_table.sem().T
book.expect(
    book.offline or (means.loc["SVD, step"] > means.loc["one offset"]).all(),
    "a direction from many pairs beats the offset of one pair",
)
print(f"Accuracy ± standard error, over {by_table.size().iloc[0]} hidden pairs")
means.map("{:.1%}".format) + errors.map(" ± {:.1%}".format)

# %% [markdown]
# Pooling the examples helps, above all for our noisier vectors: they know more than the standard
# test shows. But the SVD does no better than the plain mean, so the gain comes from averaging away
# noise. Alignment does worst, as it no longer asks that the answer be near $c$. Remember that these
# methods get dozens of examples, where 3CosAdd gets one. [Chapter 14](14_words_and_pictures.ipynb)
# puts the geometry to a harder use: naming a kind of picture that a model was never shown.
#
# ## Social bias
#
# If the text's regularities become directions, so do its stereotypes. Caliskan, Bryson and
# Narayanan (2017) made this measurable with the *word embedding association test*. Give each word a
# *lean*: its mean cosine with some female terms, less that with some male terms. Then compare the
# leans of two groups of words, here about family and about career. We take all four lists from
# their paper, so that we cannot pick words to suit the result; their career test used first names,
# where we use the gendered terms of their other tests.

# %%
from itertools import combinations

female = "female woman girl sister she her hers daughter"
male = "male man boy brother he him his son"
career = "executive management professional corporation salary office business career"
family = "home parents children family cousins marriage wedding relatives"


def lean(table, words):
    """Each known word's mean cosine with the female terms, less that with the male terms."""
    words, women, men = ([w for w in some.split() if w in table] for some in (words, female, male))
    return pd.Series(table[words] @ (table[women].mean(axis=0) - table[men].mean(axis=0)), words)


# %% [markdown]
# The *effect size* is the gap between the two groups' mean leans, in standard deviations. To see
# whether chance could explain it, we deal the sixteen words into two groups of eight in every
# possible way. The share of deals with a gap at least as large is the $p$-value.

# %%
tests = {}
for name, table in tables.items():
    home, work = lean(table, family), lean(table, career)
    both = pd.concat([home, work])
    splits = np.array([sum(chosen) for chosen in combinations(both, len(home))])
    tests[name] = {
        "effect size": (home.mean() - work.mean()) / both.std(),
        "p": np.mean(splits >= sum(home)),
    }
pd.DataFrame(tests).T.round(4)

# %% [markdown]
# In both tables the family words lie on the female side of the career words, by more than a
# standard deviation, and few deals come close. Here is the same measure for some jobs of our own
# choosing, none of which has a gender by definition.

# %%
jobs = """nurse librarian dancer teacher secretary singer writer doctor lawyer scientist
farmer soldier architect carpenter engineer"""
leans = pd.DataFrame({name: lean(table, jobs) for name, table in tables.items()})
axes = leans.sort_values(leans.columns[-1]).plot.barh(color=colours, width=0.8, legend="reverse")
axes.axvline(0, color="grey", linewidth=1)
axes.set_xlabel("lean (difference in mean cosine): male terms to the left, female to the right")
axes.set(title="In the larger table, jobs lean the way of the stereotype", ylabel="job")
sl.plots.show(axes, alt="Bars for fifteen jobs, from nurse (female) to soldier (male).")

# %% [markdown]
# The pretrained table lines the jobs up as the stereotype would. Ours agrees at the two ends and is
# erratic in between: in an encyclopedia, a secretary is often a minister and Carpenter a surname.
# Some of this mirrors who has held these jobs. But a model that ranked applications with these
# vectors would turn a description of the past into a decision about a person.
#
# Bias is often shown with an analogy instead. After the small print, you can see what is wrong with
# that.

# %%
for name, table in tables.items():
    barred = answer(table, "man", "doctor", "woman")
    allowed = answer(table, "man", "doctor", "woman", exclude_inputs=False)
    print(f"{name}: man is to doctor as woman is to {barred} (inputs barred), {allowed} (allowed)")

# %% [markdown]
# With the inputs barred, the method may not say "doctor", so it must say something else (Nissim,
# van Noord and van der Goot, 2020). Allowing them does not acquit the vectors either, since an
# input word usually wins. The association test is better evidence, but narrow too: a few English
# words and two genders. A system built on the vectors needs a test of its own.
#
# ## Summary
#
# - Cosines follow relatedness better than similarity. Opposites share their contexts, so they lie
#   close together; patterns such as "either X or Y" can pick some of them out.
# - A score means little without its coverage, its uncertainty and its breakdown by category.
# - Analogy by arithmetic mostly fails unless the input words are barred, and the nearest neighbour
#   alone earns a good part of the score.
# - A relation is a direction plus much noise. Several examples find it better than one.
# - Vectors absorb stereotypes along with facts. Measure them with word lists fixed in advance.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### 1. Implement: remove a direction
#
# If a bias is a direction, perhaps we can take it out. Write a function that removes from every
# vector its component along a given direction, and scales what is left back to length 1. Once the
# check passes, remove the mean of the female terms less the mean of the male terms from
# `vectors.matrix`, and confirm that no job leans either way.


# %% tags=["exercise"]
def remove_direction(matrix, direction):
    """A new array like `matrix`, whose rows have length 1 and are at right angles to `direction`.

    `matrix` is (words, dim), and is left as it is. `direction` is (dim,), of any length but 0.
    """
    # BEGIN SOLUTION
    unit = direction / np.linalg.norm(direction)
    rest = matrix - np.outer(matrix @ unit, unit)
    return rest / np.linalg.norm(rest, axis=1, keepdims=True)
    # END SOLUTION


sl.checks.remove_direction(remove_direction)

# %% tags=["solution"]
for name, table in tables.items():
    women, men = ([w for w in terms.split() if w in table] for terms in (female, male))
    gender = table[women].mean(axis=0) - table[men].mean(axis=0)
    cleaned = sl.vectors.Vectors(table.words, remove_direction(table.matrix, gender))
    before, after = (lean(one, jobs).abs().max() for one in (table, cleaned))
    print(f"{name}: the largest lean falls from {before:.3f} to {after:.3f}")
    if "nurse" in cleaned:
        print("  nurse:", *(word for word, _ in cleaned.neighbours("nurse")))

# %% [markdown] tags=["solution"]
# **Answer.** A row's component along a unit vector is its dot product with it, so the direction has
# to be scaled first. In spaCy's table the largest lean among the jobs falls from 0.148 to 0.003. It
# is not exactly zero because the female and male terms are rescaled too, each by its own factor.
# "Midwife" is still among the ten nearest neighbours of "nurse", which leads to the third exercise.

# %% [markdown]
# ### 2. Predict and run: the questions in reverse
#
# Take `sl.vectors.analogy_questions()` and swap the columns `a` with `b` and `c` with `expected`,
# so that you go from plural to singular and from country to capital. A true direction would work
# equally well both ways. Predict which categories will change most, and which way. Then score them
# with `sl.vectors.score_analogies(table, questions)`, for each of the two `tables`.

# %% tags=["solution"]
swap = {"a": "b", "b": "a", "c": "expected", "expected": "c"}
backwards = sl.vectors.analogy_questions().rename(columns=swap)
changes = {
    name: sl.vectors.score_analogies(table, backwards).accuracy - categories[name].accuracy
    for name, table in tables.items()
}
(100 * pd.DataFrame(changes)).round(1).rename_axis("change in accuracy (points)")

# %% [markdown] tags=["solution"]
# **Answer.** We measured spaCy's table, whose total falls by 12 points. Cities and states lose
# most, 45 points, and that could be foreseen: a city has one state, but a state has many cities,
# and only one is marked right. Both categories of capitals also lose nearly 30 points, although a
# country has one capital, while nationalities and plural verbs *gain* more than 10. The step is the
# same in both directions, so the difference lies in the rivals that surround the answer. The score
# measures the neighbourhood as well as the direction.

# %% [markdown]
# ### 3. Open question: is the bias gone?
#
# After the first exercise, our measure finds next to no bias. Design a test that could still find
# some, perhaps from the neighbours of "nurse". Say what result would convince you that it had gone,
# and what you would want to keep.

# %% [markdown] tags=["solution"]
# **Answer.** The measure had to vanish, since we removed the very direction that it looks along.
# But words that leaned the same way are still close to each other in all the other dimensions. Take
# the words that leaned furthest each way *before* the removal, and see whether a classifier or a
# clustering can still separate them *after* it, with random groups of words as the control. Gonen
# and Goldberg (2019) did so, and it could. A good answer fixes its word lists in advance, notes
# that "mother" ought to keep a gender where "nurse" ought not, and ends by testing the decisions of
# the system that uses the vectors.

# %% [markdown]
# ## Further reading
#
# - Mikolov, Chen, Corrado and Dean (2013), "Efficient estimation of word representations in vector
#   space", has the table of relations and the analogy set. Mandelbaum and Shalev (2016), "Word
#   embeddings and their use in sentence classification tasks", surveys the properties tested here.
# - The ratings are from Finkelstein et al. (2002), "Placing search in context", and Hill, Reichart
#   and Korhonen (2015), "SimLex-999". On opposites, see Schwartz, Reichart and Rappoport (2015),
#   "Symmetric pattern based word embeddings for improved word similarity prediction".
# - Levy and Goldberg (2014), "Linguistic regularities in sparse and explicit word representations";
#   Linzen (2016), "Issues in evaluating semantic spaces using word analogies"; and Arora et al.
#   (2016), "A latent variable model approach to PMI-based word embeddings", explain analogies.
# - On bias, read Caliskan, Bryson and Narayanan (2017), "Semantics derived automatically from
#   language corpora contain human-like biases", and then Nissim, van Noord and van der Goot (2020),
#   "Fair is better than sensational". Gonen and Goldberg (2019), "Lipstick on a pig", is best left
#   until you have tried the last exercise.
