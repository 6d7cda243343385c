"""The results page and the README's headline figures, from the stored results."""

import pandas as pd

import sentlab as sl
from tools import markdown

SETS = {"mr": "MR", "sst5": "SST-5", "sst2": "SST-2", "subj": "Subj", "trec": "TREC", "cr": "CR"}
SETS |= {"mpqa": "MPQA", "opi": "Opi", "irony": "Irony", "tweet": "Tweet", "polite": "Polite"}
FIRST, SECOND, TAI = "Mandelbaum and Shalev", "Elbaghdadi and Hussain", "Tai, Socher and Manning"
SHORT = {FIRST: "first paper", "Kim": "Kim", TAI: "Tai et al."}
OURS = ["Ours", "95% interval", "Each seed, or SD of the folds"]


def percent(share):
    return "" if pd.isna(share) else f"{100 * share:.1f}"


def runs_of(study):
    """Each data set and recipe of a study, with its runs."""
    runs = sl.experiments.results().query("study == @study")
    return dict(list(runs.groupby(["dataset", "recipe"], sort=False)))


def ours(runs):
    [row] = sl.experiments.summarise(runs).itertuples()
    if runs.fold.notna().any():
        each = f"SD {percent(row.sd)}"
    else:
        each = ", ".join(map(percent, runs.sort_values("seed").accuracy))
    return [f"**{percent(row.accuracy)}**", f"{percent(row.low)}–{percent(row.high)}", each]


def mean(runs):
    return sl.experiments.summarise(runs).accuracy.item()


def published(source, dataset, recipe=None):
    """One published accuracy or, with no recipe, that of the source's best CNN."""
    table = sl.experiments.published().query("source == @source and dataset == @dataset")
    chosen = table.recipe == recipe if recipe else table.recipe.str.startswith("cnn")
    return table.accuracy[chosen].max()


def cnn():
    rows = [
        [SETS[dataset], recipe, *ours(runs)]
        + [percent(published(source, dataset, recipe)) for source in (FIRST, "Kim")]
        for (dataset, recipe), runs in runs_of("cnn").items()
    ]
    return markdown.table(
        ["Data", "Recipe", *OURS, "First paper, published", "Kim, published"], rows
    )


def irony():
    rows = [
        [recipe, percent(runs.auc.mean()), percent(runs.auc.std())]
        for (dataset, recipe), runs in (runs_of("cnn") | runs_of("tuned")).items()
        if dataset == "irony"
    ]
    return markdown.table(["Recipe", "AUC on Irony", "SD of the folds"], rows)


def encoders():
    rows = []
    for (dataset, recipe), runs in runs_of("encoders").items():
        theirs = published(SECOND, dataset, recipe)
        error = f"{runs.mean_absolute_error.mean():.3f}"
        rows.append([recipe, *ours(runs), error, percent(theirs)])
    return markdown.table(["Recipe", *OURS, "Mean absolute error", "Published"], rows)


def plain(study):
    rows = [
        [dataset, recipe, *ours(runs), percent(runs.dev_accuracy.mean())]
        for (dataset, recipe), runs in runs_of(study).items()
    ]
    return markdown.table(["Data", "Recipe", *OURS, "Dev"], rows)


def tuned_rows():
    """(data set, recipe, runs, the source to compare with, its figure)."""
    for (dataset, recipe), runs in runs_of("tuned").items():
        if recipe == "tree-lstm-tuned":
            yield dataset, recipe, runs, TAI, published(TAI, dataset, recipe)
        else:
            source = FIRST if pd.isna(published("Kim", dataset)) else "Kim"
            yield dataset, recipe, runs, source, published(source, dataset)


def tuned():
    rows = [
        [SETS[dataset], recipe, *ours(runs), f"{percent(theirs)} ({SHORT[source]})"]
        for dataset, recipe, runs, source, theirs in tuned_rows()
    ]
    return markdown.table(["Data", "Recipe", *OURS, "Published"], rows)


def costs():
    rows = [
        [f"`{study}`", len(runs), f"{runs.seconds.sum() / 60:.0f}"]
        for study, runs in sl.experiments.results().groupby("study", sort=False)
    ]
    return markdown.table(["Study", "Runs", "Minutes of training on one core"], rows)


def headline():
    tuned_runs, audit = runs_of("tuned"), runs_of("audit")
    rows = [
        [
            f"Tuned Tree-LSTM, {SETS[dataset]}",
            *ours(tuned_runs[dataset, "tree-lstm-tuned"])[:2],
            f"{percent(published(TAI, dataset, 'tree-lstm-tuned'))} (Tai et al.)",
        ]
        for dataset in ("sst5", "sst2")
    ]
    kim = f"{percent(published('Kim', 'mr'))} (Kim's best)"
    rows.append(["Tuned CNN, MR", *ours(tuned_runs["mr", "cnn-tuned"])[:2], kim])
    for name, dataset, source in [
        ("CNN, TREC", "trec", "Kim"),
        ("The same, with the fine label left in the question", "trec-leaked", FIRST),
    ]:
        theirs = f"{percent(published(source, 'trec', 'cnn-non-static'))} ({source})"
        rows.append([name, *ours(audit[dataset, "cnn-non-static"])[:2], theirs])
    return markdown.table(["Test accuracy (%)", *OURS[:2], "Published"], rows)


BLOCKS = {
    "headline": headline,
    "cnn": cnn,
    "irony": irony,
    "encoders": encoders,
    "audit": lambda: plain("audit"),
    "ladder": lambda: plain("ladder"),
    "tuned": tuned,
    "transformers": lambda: plain("transformers"),
    "study-costs": costs,
}
