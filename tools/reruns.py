"""Whether a reader can run any cell of a chapter again."""

import dis
from collections import defaultdict
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell

ASSIGNMENTS = ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME")


def repeated(cells):
    """New cells that run each of these twice, and then all of them again from last to first."""
    twice = [cell for cell in cells for _ in range(2)]
    return [new_code_cell(cell.source) for cell in [*twice, *reversed(cells)]]


def reused_names(cells):
    """The names that a cell takes from another, and that more than one cell assigns.

    Such a name's value depends on which cell ran last, and a wrong one often raises no error.
    """
    shared, writers = set(), defaultdict(list)
    for cell in cells:
        reads, writes = _reads_and_writes(cell.source)
        shared |= reads
        for name in writes:
            writers[name].append(repr(cell.source.strip().partition("\n")[0][:40]))
    return [
        f"{name}: assigned by the cells starting {', '.join(writers[name])}"
        for name in sorted(shared)
        if len(writers[name]) > 1
    ]


def _reads_and_writes(source):
    """The names that a cell reads before it assigns them, and those it assigns, imports aside."""
    code = compile(TransformerManager().transform_cell(source), "cell", "exec")
    reads, writes, previous = set(), set(), ""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in writes:
            reads.add(step.argval)
        elif step.opname in ASSIGNMENTS and not previous.startswith("IMPORT"):
            writes.add(step.argval)
        previous = previous if step.opname == "EXTENDED_ARG" else step.opname
    return reads | (_globals(code) - writes), writes


def _globals(code):
    """The global names that the functions inside this code read."""
    found = set()
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            steps = dis.get_instructions(inner)
            found |= {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
            found |= _globals(inner)
    return found
