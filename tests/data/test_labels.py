import csv
import io

import openpyxl
import pytest

from sentlab.data import read_table

WORDS = ["pos", "neg"] * 10


def table(labels, **dialect):
    content = io.StringIO()
    rows = [("text", "label"), *((f"text {row}", label) for row, label in enumerate(labels))]
    csv.writer(content, **dialect).writerows(rows)
    return io.BytesIO(content.getvalue().encode())


def read(labels, **options):
    return read_table(table(labels), **options).labels


@pytest.mark.parametrize(
    "written, expected",
    [
        (["Pos", "pos", "neg", "pos "], ["pos", "pos", "neg", "pos"]),
        (["very\u00a0 good", "Very good", "Very good"], ["Very good"] * 3),
        (["1-Poor", "1 - Poor", "1 - Poor"], ["1 - Poor"] * 3),
        (["1.0", "1", "0", "1"], [1, 1, 0, 1]),
        (["1 2", "12"], ["1 2", "12"]),
    ],
)
def test_spellings_are_merged_under_the_commonest(written, expected):
    assert repr(read(written)) == repr(expected)


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "NaN", "NULL", "?", "-", "#N/A", "#REF!", "\\N"])
@pytest.mark.parametrize("labels", [[0, 1] * 10, WORDS])
def test_a_missing_label_is_refused_until_it_is_skipped(labels, mark):
    written = [*labels[:3], mark, *labels[3:], mark]
    with pytest.raises(ValueError, match="line 5: the label is missing.*1 more") as refusal:
        read(written)
    assert f"skip_labels={[mark]}" in str(refusal.value)
    assert read(written, skip_labels=[mark]) == labels


@pytest.mark.parametrize(
    "labels", [["NA", "EU", "AS"] * 5, [*WORDS, "none"], ["nan", "yue"] * 3, ["NA", "None"]]
)
def test_a_class_may_have_the_name_of_a_mark(labels):
    assert read(labels) == labels


def test_a_rare_class_with_such_a_name_can_be_kept():
    assert read([*WORDS, "NA"], keep_labels=["NA"]) == [*WORDS, "NA"]
    assert read(["rare", *WORDS], keep_labels="rare") == ["rare", *WORDS]


@pytest.mark.parametrize("labels", [[0, 1, "NA", "NA"], [0, 1, "None"], ["a", "#N/A", "#N/A"]])
def test_some_marks_are_missing_however_common(labels):
    with pytest.raises(ValueError, match="the label is missing"):
        read(labels)


def test_r_quotes_a_class_and_not_a_missing_value():
    quoted = table(["EU", "NA"] * 5, quoting=csv.QUOTE_ALL).getvalue()
    assert read_table(io.BytesIO(quoted)).labels == ["EU", "NA"] * 5
    with pytest.raises(ValueError, match="line 3: the label is missing"):
        read_table(io.BytesIO(quoted.replace(b'"NA"', b"NA")))


def test_a_workbooks_error_can_be_skipped(tmp_path):
    book = openpyxl.Workbook()
    for row in [("text", "label"), ("a", 1), ("b", "#DIV/0!"), ("c", 0)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="row 3: the label is missing .it is '#DIV/0!'"):
        read_table(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx", skip_labels="#DIV/0!").texts == ["a", "c"]


@pytest.mark.parametrize("labels", [[1, 0], WORDS])
@pytest.mark.parametrize("headers", [["Response"], ["Will you return?", '{"ImportId":"QID7"}']])
def test_further_header_rows_are_refused_until_they_are_skipped(labels, headers):
    lines = "line 2 and line 3" if headers[1:] else "line 2"
    with pytest.raises(ValueError, match=f"{lines}: this looks like a header") as refusal:
        read(headers + labels)
    assert f"skip_labels={headers}" in str(refusal.value)
    assert read(headers + labels, skip_labels=headers) == labels


def test_a_rare_first_class_is_no_header_among_other_rare_classes():
    labels = ["first", *WORDS, "another", "a third"]
    assert read(labels) == labels


def test_swapped_columns_are_refused():
    with pytest.raises(ValueError, match="look swapped"):
        read_table(table(WORDS), text="label", label="text")


def test_skipping_goes_by_spelling():
    assert read([1, -1, 0, "-1.0"], skip_labels=[-1]) == [1, 0]
    with pytest.raises(ValueError, match="no rows of data, but for those skipped"):
        read(["Pos"], skip_labels=["pos"])
