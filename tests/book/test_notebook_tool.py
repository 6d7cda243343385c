"""The notebook tool stores good runs, and lets nothing else through."""

import base64

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools import chapters, outputs
from tools.notebooks import main


def test_a_run_is_stored_with_its_record(chapter):
    notebook = chapter.stored()
    assert chapter.problems() == []
    assert chapters.code_cells(notebook)[0].outputs[0].text == "full 42\n"
    run = notebook.metadata.sentlab
    assert (run.profile, run.threads) == ("full", 1)
    assert run.processor_seconds > 0
    assert 10 < run.peak_megabytes < 100_000  # in the right unit
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in chapter.build().cells]


@pytest.mark.parametrize(
    ("command", "ending", "status", "reported"),
    [
        ("try", "", 0, "offline 42"),
        ("run", "assert 6 * 7 == 43, 'did not ' + 'learn'", 1, "did not learn"),
        ("run", "import json; print(json.__file__, os.getcwd() + os.sep)", 1, "json"),
    ],
)
def test_trials_and_failures_leave_the_notebook_alone(
    chapter, folder, source, command, ending, status, reported
):
    before = chapter.notebook.read_bytes()
    chapter.source.write_text(source + ending)
    assert main([command], folder) == status
    assert chapter.notebook.read_bytes() == before
    assert reported in (folder.parent / "_build/outputs/05_example/outputs.txt").read_text("utf-8")


def test_refresh_takes_new_prose_and_comments_and_keeps_the_outputs(chapter, folder, source):
    chapter.source.write_text(source.replace("A title", "Better").replace("6 * 7)", "6*7)  # why"))
    assert chapter.problems() == ["the notebook differs from its source"]
    assert main(["refresh"], folder) == 0
    assert main(["check"], folder) == 0
    assert chapter.stored().cells[1].source == "# Better"
    assert chapters.code_cells(chapter.stored())[0].outputs[0].text == "full 42\n"


@pytest.mark.parametrize(("old", "new"), [("6 * 7", "6 * 8"), ('"last"', '"last";')])
def test_refresh_refuses_changed_code(chapter, folder, source, old, new):
    chapter.source.write_text(source.replace(old, new))
    assert main(["refresh"], folder) == 1
    assert main(["check"], folder) == 1


def test_code_edited_in_both_files_leaves_stale_outputs(chapter, folder):
    for path in (chapter.source, chapter.notebook):
        path.write_text(path.read_text().replace("6 * 7", "6 * 8"))
    assert chapter.problems() == ["the outputs are stale: they did not come from this code"]
    assert main(["refresh"], folder) == 1


def test_offline_or_cleared_outputs_are_not_fit_to_publish(chapter):
    notebook = chapter.stored()
    notebook.metadata.sentlab.profile = "offline"
    for cell in chapters.code_cells(notebook):
        cell.outputs = []
    chapter.store(notebook)
    assert chapter.problems() == [
        "the outputs are not from the full profile",
        "the outputs are not those of one run from top to bottom",
    ]


@pytest.mark.parametrize("arguments", [["run", "99"], ["run", "--profile", "offline"]])
def test_bad_arguments_are_refused(folder, arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments, folder)


def stream(text, name="stdout"):
    return new_output("stream", name=name, text=text)


def holding(*shown):
    return new_notebook(cells=[new_code_cell("code", outputs=list(shown))])


def test_progress_bars_and_widgets_leave_no_trace():
    [cell] = holding(
        stream("one\r\n"),
        new_output("display_data", {"application/vnd.jupyter.widget-view+json": {}}),
        new_output("display_data", {"text/plain": ""}),
        stream("two\n"),
        stream("\rTraining:  50%|##  | 1/2 [00:01<00:01, 1.0it/s]", "stderr"),
        stream("\rTraining: 100%|####| 2/2 [00:02<00:00, 1.0it/s]\n\r      \r", "stderr"),
    ).cells
    outputs.tidy(cell)
    assert cell.outputs == [stream("one\ntwo\n")]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (stream("saved to /home/reader/model"), "path"),
        (stream(r"C:\Users\reader\model"), "path"),
        (new_output("display_data", {"text/html": f"<p>{outputs.ROOT / 'book'}</p>"}), "path"),
        (new_output("display_data", {"image/png": "AAAA"}), "no alt text"),
        (new_output("error", ename="KeyError", evalue="", traceback=[]), "KeyError"),
        (stream("x" * outputs.MAX_BYTES), "past the limit"),
    ],
)
def test_unfit_outputs_are_named(output, message):
    [problem] = outputs.problems(holding(output))
    assert message in problem


def test_addresses_and_words_are_not_taken_for_paths():
    text = "https://example.org/home/page ~/.cache/sentlab leaf/root/node"
    assert outputs.problems(holding(stream(text))) == []


def test_dump_writes_figures_as_files(tmp_path):
    figure = new_output("display_data", {"image/png": base64.b64encode(b"picture").decode()})
    outputs.dump(holding(figure), tmp_path)
    assert (tmp_path / "figure-01.png").read_bytes() == b"picture"
