import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentlab import trees
from sentlab.data import Split, columns, read_table, read_texts, reading, write_table

CLEAN = Split(["Good, really", "NA", "café"], ["pos", "null", "neg"])


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def parquet(**named):
    return pd.DataFrame(named).to_parquet()


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


BODY = '"Good, really",pos\nNA,null\ncafé,neg\n'
SAVED = {
    "clean.csv": f"text,label\n{BODY}",
    "bom.csv": f'\ufeff"text",label\n{BODY}',
    "crlf.csv": f"text,label\n{BODY}".replace("\n", "\r\n"),
    "old-mac.csv": f"text,label\n{BODY}".replace("\n", "\r"),
    "semicolons.CSV": "sep=;\ntext;label\nGood, really;pos\nNA;null\ncafé;neg",
    "title.csv": f"My reviews,\nExported Monday, 9:00\n\ntext,label\n{BODY}",
    "empty-rows.csv": '\ntext,label\n,\n"Good, really",pos\n\n  \nNA,null\ncafé,neg\n,\n,\n',
    "header.csv": f" Text ,LABEL\u00a0\n{BODY}",
    "typed.csv": 'label, text\npos, "Good, really"\nnull , NA\nneg, café\n',
    "trailing.csv": "text,label\n" + BODY.replace("\n", ",\n"),
    "indexed.csv": ',text,label\n0,"Good, really",pos\n1,NA,null\n2,café,neg\n',
    "joined.csv": 'text,label\n"Good, really",pos\ntext,label\nNA,null\ncafé,neg\n',
    "plain.tsv": "text\tlabel\nGood, really\tpos\nNA\tnull\ncafé\tneg\n",
    "quoted.txt": '"text"\t"label"\n"Good, really"\t"pos"\n"NA"\t"null"\n"café"\t"neg"\n',
    "lines.jsonl": '\ufeff{"Text": "Good, really", "label": "pos"}\r\n\r\n'
    + json_lines({"label": "null", "text": "NA", "id": [1]}, {"text": "café", "label": "neg"}),
    "short.csv": 'text,label,,\n"Good, really",pos,,\nNA,null\ncafé,neg,\n',
    "unnamed.csv": "text,label,\n" + BODY.replace("\n", ",a note\n"),
    "array.json": json.dumps([{"text": text, "label": label} for text, label in CLEAN], indent=1),
    "table.parquet": parquet(id=[[1], [2], [3]], Label=CLEAN.labels, text=CLEAN.texts),
    "cooking.train": "__label__pos Good, really\nNA __label__null\r\n__label__neg\tcafé",
    "book.xlsx": workbook(
        notes=[["About this file"]],
        data=[[], ["Title"], [None, "Text ", "Label"], [None, "Good, really", "pos"], []]
        + [[None, "NA", "null"], [None, "café", "neg"]],
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(save, name):
    path = save(SAVED[name], name)
    assert read_table(path) == read_table(io.BytesIO(path.read_bytes())) == CLEAN
    assert read_texts(path, "text") == CLEAN.texts


@pytest.mark.parametrize(
    "texts",
    [
        ['"Great" is the word', "fine"],
        ['"never closed', "fine", "also fine"],
        ['"opens here', "between", 'closes here"'],
        ['"All quoted"', 'a 5" screen'],
    ],
)
def test_quotes_in_a_plain_tsv_are_text(save, texts):
    path = save("text\tlabel\n" + "".join(f"{text}\tpos\n" for text in texts), "table.tsv")
    assert read_table(path).texts == read_texts(path) == texts


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.text(' ab,;"\n\r\\é\u2028\x85', max_size=12), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_comes_back(texts, delimiter, quoting):
    content = io.StringIO(newline="")
    rows = [("text", "label"), *((text, row) for row, text in enumerate(texts))]
    csv.writer(content, delimiter=delimiter, quoting=quoting).writerows(rows)
    split = read_table(io.BytesIO(content.getvalue().encode()))
    assert split == Split(texts, list(range(len(texts))))


@pytest.mark.parametrize(
    "written, expected",
    [
        (["7", "-1", "0"], [7, -1, 0]),
        (["007", "7"], ["007", "7"]),
        (["1.5", "2.0"], [1.5, 2.0]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["1e3", "nan", "1_0"], ["1e3", "nan", "1_0"]),
    ],
)
def test_plain_numbers_become_numbers(save, written, expected):
    path = save("text,label\n" + "".join(f"a,{label}\n" for label in written))
    assert repr(read_table(path).labels) == repr(expected)


@pytest.mark.parametrize("labels", [[1, 2], [True, False], [0.5, 2], ["007", "7"]])
def test_typed_formats_keep_their_types(save, labels):
    lines = json_lines(*({"text": 1984, "label": label} for label in labels))
    book = workbook(data=[["text", "label"], *([1984, label] for label in labels)])
    for split in [read_table(save(lines, "a.jsonl")), read_table(save(book, "a.xlsx"))]:
        assert repr(split.labels) == repr(labels)
        assert split.texts == ["1984", "1984"]


def test_numbers_stored_as_text_join_their_class(save):
    book = workbook(data=[["text", "label"], ["a", 1], ["b", "1"], ["=) nice", 2]])
    assert read_table(save(book, "a.xlsx")) == Split(["a", "b", "=) nice"], [1, 1, 2])


def test_a_calculated_formula_gives_its_result(save):
    content = io.BytesIO()
    book = workbook(data=[["text", "label"], ["a", "=1+1"]])
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"1+1</f>", b"1+1</f><v>2</v>"))
    assert read_table(save(content.getvalue(), "a.xlsx")).labels == [2]


REFUSED = [
    ("a.csv", 'text,label\n"two\nlines",pos\n\nno label,\n', "line 5: the label is missing"),
    ("a.csv", "text,label\nok,pos\nshort\n", "line 3 has 1 field where the header has 2"),
    ("a.csv", "text,label\nGood, really,pos\n", "line 2 has 3 fields.*needs quotes"),
    ("a.csv", "text,label,note\nok,pos,\nGood, really,pos,\n", "line 3 has 4 fields"),
    ("a.csv", 'text,label\nok,pos\n"never closed,neg\nok,pos\n', "line 3 has a quote"),
    ("a.csv", 'text,label\n"open,neg\n"Good, really",pos\n', "line 2 has a quote"),
    ("a.csv", 'text,label\n"open,neg\nok,pos\na 5",pos\nok,neg\n', "line 2 .* until line 4"),
    ("a.csv", 'label,text\nneg,"open\npos,a 5"\npos,ok\n', "line 2 .* until line 3"),
    ("a.tsv", "text\tlabel\nok\tpos\na\ttab\tpos\n", "line 3 has 3 fields"),
    (
        "a.csv",
        "Title\nreview;stars\nok;1\nfine;2\n",
        "the columns are 'review', 'stars'. If .* header=False",
    ),
    ("a.csv", "text,stars\na,1\n", "no column is named 'label'; the columns are 'text', 'stars'$"),
    ("a.csv", "text,label,label\na,1,2\n", "2 columns are named 'label'"),
    ("a.csv", "", "empty"),
    ("a.csv", "text,label\n", "no rows"),
    ("a.csv", "text,label\ncafé,1\n".encode("cp1252"), "line 2 is not valid utf-8.*`encoding`"),
    ("a.csv", "text,label\na,1\n".encode("utf-16"), "`encoding`"),
    ("a.csv", "text,label\na,1\n".encode("utf-16-le"), "`encoding`"),
    ("a.jsonl", '{"text": "a", "label": 1}\n{"text": "b"', "line 2: expected one JSON object"),
    ("a.jsonl", '\n{"text": "a", "stars": 1}\n', "line 2: .*the columns are 'text', 'stars'"),
    ("a.jsonl", '{"text": "a", "label": null}\n', "line 1: the label"),
    ("a.jsonl", '{"text": "a", "label": NaN}\n', "line 1: the label"),
    ("a.jsonl", '{"text": "a", "label": [1, 2]}\n', "line 1 has a list of labels"),
    ("a.xlsx", workbook(data=[[], ["text", "label"], [], ["a"]]), "row 4: the label"),
    ("a.xlsx", workbook(data=[["text", "label"], ["#NAME?", 1]]), "row 2: .* error #NAME"),
    ("a.xlsx", workbook(data=[["Title"], ["a", "b"], [1, 2]]), "the columns are 'a', 'b'"),
    ("a.xlsx", SAVED["book.xlsx"][:500], "cannot be read as an xlsx"),
    ("a.xls", b"old", "save it as"),
    ("a.csv", "label,text,,\n1,ok,,\n0,fine, but cold,\n", "line 3 runs on into a column"),
    ("a.csv", gzip.compress(b"text,label\n"), "add .gz"),
    ("a.csv", zipped(a="text,label\n"), "it is a zip archive"),
    ("a.csv.gz", gzip.compress(BODY.encode())[:-9], "cut short"),
    ("a.zip", zipped(a="", b=""), "zip archive of 2 files"),
    ("a.json", '[{"text": "a", "label": 1}, {"text": "b"}]', "record 2: no column"),
    ("a.json", '[{"text": "a",\n "label": 1', "not valid JSON.*line 2"),
    ("a.parquet", parquet(text=["a", "b"], label=[1, None]), "row 2: the label is missing"),
    ("a.parquet", parquet(text=["a"], stars=[1]), "the columns are 'text', 'stars'"),
    ("a.parquet", SAVED["table.parquet"][:-20], "cannot be read as Parquet"),
    ("a.txt", "__label__a x\n\n__label__a __label__b y\n", "line 3 has 2 labels"),
    ("a.txt", "__label__a x\n\ny\n", "line 3: the label is missing"),
    ("a.txt", "(1 (1 a) (2 b))\n(_ (1 a) (2 b))\n", "line 2: the label is missing"),
]


@pytest.mark.parametrize("name, content, message", REFUSED, ids=[case[2] for case in REFUSED])
def test_a_fault_is_named(save, name, content, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read_table(save(content, name))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encoding_option(save, encoding):
    assert read_table(save(SAVED["clean.csv"].encode(encoding)), encoding=encoding) == CLEAN


def test_two_sheets_of_data_need_a_choice(save):
    header = ["text", "label"]
    path = save(workbook(May=[header, ["a", 1]], June=[header, ["b", 2]]), "a.xlsx")
    with pytest.raises(ValueError, match="'May', 'June'.*`sheet`"):
        read_table(path)
    assert read_table(path, sheet="June") == Split(["b"], [2])


def test_a_long_text_is_whole(save):
    assert read_table(save(f"text,label\n{'a' * 200_000},1\n")).texts == ["a" * 200_000]


def test_the_size_limit(save, monkeypatch):
    monkeypatch.setattr(columns, "MAX_TABLE_BYTES", 10)
    with pytest.raises(ValueError, match="unzipped, it is past the limit"):
        read_table(save(SAVED["book.xlsx"], "a.xlsx"))
    monkeypatch.setattr(reading, "MAX_TABLE_BYTES", 10)
    for file in [save("a" * 11), io.BytesIO(b"a" * 11)]:
        with pytest.raises(ValueError, match="past the limit"):
            read_texts(file)


def test_lines_stay_aligned(save):
    content = '\ufefftext\r\n\r\n"a, b\u2028c\x0c\n{last}'
    expected = ["text", "", '"a, b\u2028c\x0c', "{last}"]
    assert (
        read_texts(save(content, "a.txt")) == read_texts(io.BytesIO(content.encode())) == expected
    )
    assert read_texts(io.BytesIO()) == []


def test_empty_texts_in_a_table_are_kept(save):
    assert read_texts(save("id,text\n1,a\n2,\n3,b\n")) == ["a", "", "b"]
    assert read_texts(save('text\na, b\n""\ntext\n\n')) == ["a, b", "", "text"]


def test_a_table_without_a_header_does_not_lose_its_first_row(save):
    with pytest.raises(ValueError, match="no column is named 'text'"):
        read_texts(save("first\nsecond\n"))


def test_a_text_that_equals_the_column_name_is_no_header(save):
    with pytest.raises(ValueError, match="named 'text'; the columns are 'id', 'review'"):
        read_texts(save("id,review\n1,text\n2,b\n"))


@pytest.mark.parametrize("texts", [['a "b",1\nc', "d"], ["a,1\nb", "two\nlines"]])
def test_deliberate_quoting_is_not_taken_for_merged_rows(tmp_path, texts):
    pd.DataFrame({"text": texts, "label": [0, 1]}).to_csv(tmp_path / "a.csv", lineterminator="\n")
    assert read_table(tmp_path / "a.csv") == Split(texts, [0, 1])


FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "\n=1"]
AWKWARD = ['a "b"', "two\r\nlines", "a\r=1", "a\tb", "NA", "#N/A", "007", "日本語 🎉", "\x07"]


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "xlsx"])
def test_what_is_written_reads_back(tmp_path, ending):
    labels = list(range(-3, len(AWKWARD) - 3))
    write_table(pd.DataFrame({"text": AWKWARD, "label": labels}), tmp_path / f"a.{ending}")
    assert read_table(tmp_path / f"a.{ending}") == Split(AWKWARD, labels)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_in_a_csv_cannot_become_a_formula(dtype):
    frame = pd.DataFrame({"=head": pd.Series(FORMULAS, dtype=dtype), "score": -0.5, -1: "-1"})
    stream = io.StringIO(newline="")
    write_table(frame, stream)
    stream.seek(0)
    expected = [["'=head", "score", "-1"], *([f"'{text}", "-0.5", "-1"] for text in FORMULAS)]
    assert list(csv.reader(stream)) == expected
    assert frame["=head"].tolist() == FORMULAS


def test_text_in_a_workbook_is_stored_as_text(tmp_path):
    write_table(pd.DataFrame({"=head": FORMULAS, "score": -0.5}), tmp_path / "a.xlsx")
    texts, scores = openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns
    assert {cell.data_type for cell in texts} == {"s"}
    assert {cell.value for cell in scores[1:]} == {-0.5}
    assert read_texts(tmp_path / "a.xlsx", "=head") == FORMULAS


def test_a_refused_table_leaves_the_old_file(save, tmp_path):
    path = save("old", "a.xlsx")
    with pytest.raises(ValueError, match="32,767"):
        write_table(pd.DataFrame({"text": ["a" * 40_000]}), path)
    with pytest.raises(ValueError, match="use .csv, .tsv"):
        write_table(pd.DataFrame(), tmp_path / "a.doc")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["plain.tsv", "array.json", "cooking.train"])
@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip"])
def test_a_compressed_file_reads_like_the_file_inside(save, name, ending):
    packers = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}
    if ending == "zip":
        path = save(zipped(**{name: SAVED[name], "__MACOSX/._a": ""}), "archive.zip")
    else:
        path = save(packers[ending](SAVED[name].encode()), f"{name}.{ending}")
    assert read_table(path) == CLEAN
    assert read_texts(path) == CLEAN.texts


def test_the_size_limit_holds_for_what_is_unpacked(save, monkeypatch):
    monkeypatch.setattr(reading, "MAX_TABLE_BYTES", 1000)
    with pytest.raises(ValueError, match="past the limit"):
        read_texts(save(gzip.compress(b"a" * 2000), "a.gz"))


@pytest.mark.parametrize(
    "name, content, options",
    [
        ("a.csv", BODY, {}),
        ("a.csv", "\nGood, really;pos\nNA;null\ncafé;neg\n", {}),
        ("sms", "Good, really\tpos\nNA\tnull\ncafé\tneg\n", {}),
        ("a.txt", "Good, really@pos\nNA@null\ncafé@neg\n", {"delimiter": "@"}),
        ("a.xlsx", workbook(data=[[], *CLEAN]), {}),
    ],
    ids=["commas", "semicolons", "tabs", "at signs", "workbook"],
)
def test_with_no_header_columns_count_from_one(save, name, content, options):
    path = save(content, name)
    with pytest.raises(ValueError, match="header=False"):
        read_table(path, **options)
    assert read_table(path, 1, 2, header=False, **options) == CLEAN
    assert read_texts(path, 1, header=False, **options) == CLEAN.texts
    with pytest.raises(ValueError, match="counting from 1"):
        read_table(path, 0, 1, header=False, **options)
    with pytest.raises(ValueError, match="end at column 2"):
        read_table(path, 1, 3, header=False, **options)


def test_a_row_that_holds_the_column_numbers_is_no_header(save):
    with pytest.raises(ValueError, match="header=False"):
        read_table(save("1,0,a\n2,0,b\n3,2,c\n4,1,d\n"), text=3, label=2)


def test_a_listed_column_name_can_be_copied(save):
    question = "In one or two sentences, what did you think of the lab on word vectors?"
    path = save(f'"{question.replace(" what", chr(10) + "what")}",label\nFun,5\n')
    with pytest.raises(ValueError) as refusal:
        read_table(path)
    assert repr(question) in str(refusal.value)
    assert read_table(path, question) == Split(["Fun"], [5])


def test_a_damaged_character_is_shown_and_can_be_replaced(save):
    path = save("text,label\ntea 😀,1\nsoup ".encode() + "😀".encode()[:2] + b",0\n")
    with pytest.raises(ValueError, match="line 3 .*'soup \ufffd,0'.*errors=\"replace\".*gbk"):
        read_table(path)
    assert read_table(path, errors="replace").texts == ["tea 😀", "soup \ufffd"]
    with pytest.raises(ValueError, match="unknown encoding: klingon"):
        read_table(path, encoding="klingon")


def test_a_file_of_trees_keeps_its_trees(save):
    path = save("(3 (2 warm)\n   (3 bread))\n(1 soggy)\n", "trees.txt")
    assert read_table(path) == Split(["warm bread", "soggy"], [3, 1], trees.read(path))
    assert read_texts(path) == ["warm bread", "soggy"]


def test_a_folder_for_each_class(tmp_path):
    files = {"1/a.txt": "two\r\nlines\r\n", "0/b": "bad", "unsup/c.txt": "?", "README": "Notes"}
    files |= {"1/.DS_Store": "\0", "1/.ipynb_checkpoints/a.txt": "copy", "0/Thumbs.db": "\0"}
    for name, text in files.items():
        (tmp_path / "train" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "train" / name).write_bytes(text.encode())
    with pytest.raises(ValueError, match="a folder for each class.*train/0/b"):
        read_table(tmp_path)
    with pytest.raises(ValueError, match="unsup/c.txt: the label is missing"):
        read_table(tmp_path / "train")
    expected = Split(["bad", "two\nlines"], [0, 1])
    assert read_table(tmp_path / "train", skip_labels="unsup") == expected
    assert read_texts(tmp_path / "train") == [*expected.texts, "?"]
    assert read_texts(tmp_path / "train/0") == ["bad"]


@pytest.mark.parametrize(
    "content",
    ["text\tlabel\na\t1\n", "id,text\n1,a\n", "Title\nLabel;Text\n1;a\n", '{"text": "a"}'],
)
def test_a_table_is_a_table_whatever_its_name(save, content):
    path = save(content, "a.txt")
    assert read_texts(path) == ["a"]
    assert read_texts(path, format="lines") == content.splitlines()


@pytest.mark.parametrize("first", ["text, please", "(1) a list (of one)", "[1] a", "{a}", "a\tb"])
def test_prose_is_not_taken_for_another_format(save, first):
    assert read_texts(save(f"{first}\nmore\n", "a.txt")) == [first, "more"]


def test_an_unknown_table_is_not_taken_for_lines(save):
    with pytest.raises(ValueError, match="'review', 'stars'.*format=\"lines\""):
        read_texts(save("review\tstars\ngood\t5\n", "a.txt"))


@pytest.mark.parametrize("ending", ["csv", "jsonl", "xlsx"])
def test_several_frames_make_one_table(tmp_path, ending):
    write_table((CLEAN[[row]].to_frame() for row in range(3)), tmp_path / f"a.{ending}")
    assert read_texts(tmp_path / f"a.{ending}") == CLEAN.texts
    assert ending != "csv" or (tmp_path / "a.csv").read_bytes().decode() == SAVED["clean.csv"]
