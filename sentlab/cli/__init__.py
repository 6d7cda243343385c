"""The command line. Each command imports what it needs when it runs, so help is instant."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from sentlab import __version__
from sentlab.cli import fetch, predict, reproduce, train


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="sentlab", description="Train and use sentence classifiers.")
    parser.add_argument("--version", action="version", version=f"sentlab {__version__}")
    commands = parser.add_subparsers(title="commands", required=True)
    for command in (fetch, train, predict, reproduce):
        name = command.__name__.rpartition(".")[2]
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(own)
        own.set_defaults(run=command.run)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page lacks most scripts
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough; Python would complain again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (FloatingPointError, ImportError, OSError, TypeError, ValueError) as error:
        print(f"sentlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("sentlab: interrupted", file=sys.stderr)
        return 130
    return 0
