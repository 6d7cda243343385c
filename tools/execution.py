"""Running a chapter as a reader would: in a fresh kernel, alone in an empty folder."""

import ast
import os
import sys
import tempfile
import time
from pathlib import Path

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from tools import outputs
from tools.chapters import METADATA, ChapterError, code_cells, code_hash

# What the kernel has used so far, with the processes that it started and waited for.
USAGE = """\
def _usage():
    import os, sys

    if sys.platform == "win32":
        import psutil

        peak = psutil.Process().memory_info().peak_wset
    else:
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return {
        "processor_seconds": round(sum(os.times()[:4]), 1),
        "threads": sys.modules["torch"].get_num_threads() if "torch" in sys.modules else 1,
        "peak_megabytes": round(peak / 1e6),
    }


print(_usage())"""


def execute(notebook, profile, report, afterwards=()):
    """Fill in the outputs and the record of the run, or raise ChapterError.

    The cells in `afterwards` run next in the same kernel, and count in neither.
    """
    cells, usage = code_cells(notebook), new_code_cell(USAGE)
    seconds = run_cells([*cells, usage, *afterwards], profile, report, unreported=usage)
    if problems := outputs.problems(notebook):
        raise ChapterError("\n".join(problems))
    run = {
        "version": 1,
        "profile": profile,
        "code_hash": code_hash(notebook),
        "seconds": round(sum(seconds[: len(cells)]), 1),
        **ast.literal_eval(usage.outputs[-1].text.splitlines()[-1]),
    }
    notebook.metadata.clear()
    notebook.metadata.update(METADATA, sentlab=run)
    return notebook


def run_cells(cells, profile, report, python=sys.executable, unreported=None):
    """Run code cells and give the seconds of each. Even if one fails, `report` gets the outputs."""
    began, seconds = {}, [0.0] * len(cells)

    def start(cell_index, **_):
        began[cell_index] = time.monotonic()

    def stop(cell_index, **_):
        seconds[cell_index] = time.monotonic() - began[cell_index]

    class Kernel(AsyncKernelManager):
        """This Python's own kernel, whatever others are installed."""

        kernel_spec = KernelSpec(
            argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        )

    notebook = new_notebook(cells=cells)
    client = NotebookClient(
        notebook,
        km=Kernel(),
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        on_cell_execute=start,
        on_cell_executed=stop,
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        environment = {**os.environ, "SENTLAB_PROFILE": profile, "TQDM_DISABLE": "1"}
        environment["SENTLAB_STRICT"] = "1"  # a failed `book.expect` fails the run
        environment["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # an older kernel's debugger complains
        if os.name == "posix":  # sockets in a private folder, in place of open TCP ports
            client.km.transport, client.km.ip = "ipc", str(Path(folder, ".kernel"))
        if profile == "offline":
            environment["SENTLAB_DATA"] = str(Path(folder, "no-data"))
        try:
            client.execute(cwd=folder, env=environment, cleanup_kc=True)
        except (CellExecutionError, DeadKernelError) as error:
            raise ChapterError(outputs.TERMINAL_CODE.sub("", str(error))) from None
        finally:
            for cell in cells:
                outputs.tidy(cell)
            notebook.cells = [cell for cell in cells if cell is not unreported]
            times = {cell.id: took for cell, took in zip(cells, seconds, strict=True)}
            outputs.dump(notebook, report, times)
    return seconds
