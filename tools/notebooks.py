"""Make notebooks/NN_name.ipynb from notebooks/src/NN_name.py.

  run        execute on real data and store the outputs; a failure leaves the old notebook
  refresh    bring in edits to prose, comments, layout and exercises without running anything
  try        execute (offline, unless --profile full) with exercises and solutions; store nothing
  repeat     execute each cell twice, then all from last to first (offline); store nothing
  dump       write out the stored outputs
  check      report stored notebooks that are stale, failed or differ from their source
  solutions  write the instructor's edition into _build/solutions

run, try, repeat and dump leave outputs.txt and the figures in OUT/NN_name/ for you to read.
"""

import argparse
import sys
from pathlib import Path

from tools import chapters, outputs, reruns
from tools.chapters import ChapterError
from tools.execution import execute, run_cells


def act(command, chapter, profile, report, with_solutions):
    """Carry out one command on one chapter, and say what came of it."""
    if command == "refresh":
        chapter.store(chapter.refreshed())
        return "refreshed"
    if command == "solutions":
        folder = chapter.notebook.parent.parent / "_build/solutions"
        chapter.store(chapter.refreshed(solutions=True), folder)
        return f"the instructor's edition is in {folder}"
    if command == "check":
        if problems := chapter.problems():
            raise ChapterError("\n".join(problems))
        return "fit to publish"
    if command == "dump":
        outputs.dump(chapter.stored(), report)
        return f"outputs are in {report}"
    if command == "repeat":
        cells = chapters.code_cells(chapter.build())
        if reused := reruns.reused_names(cells):
            raise ChapterError("\n".join(reused))
        run_cells(reruns.repeated(cells), profile, report)
        return "every cell can be run again"
    afterwards = []
    if command == "try" or with_solutions:
        afterwards = chapters.exercise_cells(chapter.build()) + chapter.solutions()
    notebook = execute(chapter.build(), profile, report, afterwards)
    if command == "run":
        chapter.store(notebook)
    return f"ran in {notebook.metadata.sentlab.seconds} s ({profile}); outputs are in {report}"


def main(arguments=None, folder=chapters.NOTEBOOKS):
    parser = argparse.ArgumentParser(
        prog="python -m tools.notebooks",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = ["run", "refresh", "try", "repeat", "dump", "check", "solutions"]
    parser.add_argument("command", choices=commands)
    parser.add_argument("chapters", nargs="*", default=[], help="such as 05 08 (default: all)")
    parser.add_argument("--profile", choices=["full", "offline"], help="for try and repeat")
    parser.add_argument("--solutions", action="store_true", help="for run: try them afterwards")
    parser.add_argument(
        "--out", type=Path, default=folder.parent / "_build/outputs", help="default: _build/outputs"
    )
    options = parser.parse_intermixed_args(arguments)
    if options.command == "run" and options.profile == "offline":
        parser.error("only outputs from real data are stored; use try for the offline profile")
    profile = options.profile or ("offline" if options.command in ("try", "repeat") else "full")
    try:
        chosen = chapters.find(options.chapters, folder)
    except ChapterError as error:
        parser.error(str(error))

    failed = False
    for chapter in chosen:
        try:
            report = options.out / chapter.name
            result = act(options.command, chapter, profile, report, options.solutions)
            print(f"{chapter.name}: {result}", flush=True)
        except ChapterError as error:
            print(f"{chapter.name} FAILED: {error}", file=sys.stderr, flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
