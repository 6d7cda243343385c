"""Download data sets and vectors into the data folder."""

from argparse import ArgumentParser, Namespace

BOOK = ["sst", "mr", "subj", "trec", "cr", "mpqa", "irony", "opi", "tweet", "polite"]
BOOK += ["banking77", "wikipedia", "spacy", "fashion-mnist"]
SOURCE_OF = {"sst5": "sst", "sst2": "sst"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="by default, all that the book uses but MiniLM"
    )
    parser.add_argument("--list", action="store_true", help="show the names, credits and terms")


def run(arguments: Namespace) -> None:
    from sentlab.data import SOURCES, fetch

    if arguments.list:
        for name, source in SOURCES.items():
            size = f"{source.bytes / 1e6:,.1f} MB" if source.bytes else ""
            print(f"{name:16}{size:>11}  {source.citation} (terms: {source.terms})")
        return
    names = dict.fromkeys(SOURCE_OF.get(name, name) for name in arguments.names or BOOK)
    if unknown := [name for name in names if name not in SOURCES and name != "toy"]:
        raise ValueError(f"unknown source {unknown[0]!r}; choose from {', '.join(SOURCES)}")
    from sentlab.vectors import PRETRAINED, load

    for name in names:
        if name == "toy":
            print("toy: generated, so there is nothing to download")
        elif name in PRETRAINED:
            print(f"{name}: {len(load(name)):,} vectors, converted and ready")
        else:
            print(f"{name}: {fetch(name)}")
