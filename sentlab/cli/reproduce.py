"""Run one of the book's studies, and set its results beside the stored ones."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import Any


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", help="cnn, encoders, audit, ladder, tuned or transformers")
    add("--out", default="sentlab-runs", metavar="FOLDER", help="default: %(default)s")
    add("--vectors", default="spacy", help="a name or a file, such as word2vec (default: spacy)")
    for name, kind in [("dataset", str), ("recipe", str), ("seed", int), ("fold", int)]:
        several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
        add(f"--{name}", type=kind, help=f"only the runs with this {name}", **several)
    add("--jobs", type=int, help="runs at a time (default: one a core, or one on a GPU)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")
    add("--device", default="auto", help="cpu, cuda or mps (default: CUDA when present)")
    add("--list", action="store_true", help="show the runs and their stored times; run nothing")


def run(arguments: Namespace) -> None:
    from sentlab.experiments.runner import reproduce, select
    from sentlab.experiments.tables import results, summarise

    wanted = {name: getattr(arguments, name) for name in ("dataset", "recipe", "seed", "fold")}
    chosen = {(r.dataset, r.recipe, r.seed, r.fold or 0) for r in select(arguments.study, **wanted)}
    stored = results().query("study == @arguments.study")
    names = zip(stored.dataset, stored.recipe, stored.seed, stored.fold.fillna(0), strict=True)
    stored = stored.loc[[name in chosen for name in names]]
    if arguments.list:
        grid = stored.groupby(["dataset", "recipe"], sort=False).seconds
        print(grid.agg(runs="size", seconds="sum").round().astype(int).to_string())
        print(f"Runs: {len(chosen):,}. Minutes on one core: {stored.seconds.sum() / 60:,.1f}.")
        return

    with ExitStack() as stack:
        if arguments.scheduler:
            _use_cluster(arguments.scheduler, stack)
        yours = reproduce(
            arguments.study,
            folder=arguments.out,
            vectors=arguments.vectors,
            jobs=arguments.jobs,
            device=arguments.device,
            **{f"{name}s": values for name, values in wanted.items()},
        )
    table = summarise(yours).rename(columns={"accuracy": "yours"})
    table["stored"] = summarise(stored).accuracy
    print("Test accuracy (%), with its SD over the runs and a 95% interval:")
    print(table.to_string(float_format=lambda share: f"{100 * share:.1f}", na_rep=""))
    print(f"Your runs are in {arguments.out}.")


def _use_cluster(address: str, stack: ExitStack) -> None:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    stack.enter_context(Client(address))
    stack.enter_context(parallel_config(backend="dask"))
