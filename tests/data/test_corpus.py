import bz2
import gzip
import lzma
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentlab as sl
from sentlab.data import corpus, corpus_readers
from sentlab.text import tokenise

LINES = ["The café isn’t bad (really).", "", "猫が好き, 10,000 times!", "the end"]
TEXT = "\n".join(LINES)
DOCUMENTS = [tokenise(line) for line in LINES if line]


def read(source, **options):
    return list(corpus(source, **options).documents())


@given(st.lists(st.text(max_size=40), max_size=5))
def test_tokens_are_the_classifiers_tokens(texts):
    texts = [*texts, "end"]
    assert read(texts) == [tokenise(text) for text in texts if tokenise(text)]


@given(st.lists(st.lists(st.sampled_from(["a", "B", "c d", "."])), min_size=1), st.integers(1, 30))
def test_token_lists_are_kept_as_given_and_counted_up_to_the_budget(documents, budget):
    documents = [*documents, ["a"]]
    tokens = sum(documents, [])[:budget]
    for result in corpus(iter(documents), max_tokens=budget), corpus(documents).head(budget):
        assert result.decode(result.ids) == tokens
        assert dict(zip(result.words, result.counts, strict=True)) == Counter(tokens)
        assert sorted(result.counts, reverse=True) == list(result.counts)
        assert (
            list(result.documents())[:-1] == [*filter(None, documents)][: len(result.offsets) - 2]
        )
        assert result.ids.dtype == np.int32
        assert [result.index[word] for word in result.words] == list(range(len(result.words)))


def test_a_budget_stops_the_reading():
    def endless():
        while True:
            yield "one two three"

    assert read(endless(), max_tokens=4) == [["one", "two", "three"], ["one"]]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("suffix", "pack"),
    [(".txt", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".XZ", lzma.compress)],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, ending, encoding, suffix, pack):
    path = tmp_path / f"text{suffix}"
    path.write_bytes(pack(TEXT.replace("\n", ending).encode(encoding)))
    assert read(path) == read(str(path)) == DOCUMENTS


@pytest.mark.parametrize("longest", range(7, 20))
def test_a_line_longer_than_one_read_is_cut_between_words(tmp_path, monkeypatch, longest):
    monkeypatch.setattr(corpus_readers, "_LONGEST_READ", longest)
    line = "a  few words, and\tthen more of them " * 5
    (tmp_path / "long").write_text(f"{line}\n{line.strip()}")
    assert read(tmp_path / "long") == [tokenise(line)] * 2


def test_a_file_without_spaces_is_still_read_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_readers, "_LONGEST_READ", 10)
    (tmp_path / "long").write_text("a " + "猫狗" * 500, encoding="utf-8")
    assert max(len(text) for text, _ in corpus_readers._lines(tmp_path / "long")) <= 40
    assert read(tmp_path / "long") == [["a", *"猫狗" * 500]]


def test_a_folder_is_read_in_order_without_its_hidden_files(tmp_path):
    for name, text in {
        "b.txt": "c\nd",
        "a/z.txt": "a b",
        ".git/x": "no",
        ".DS_Store": "\0",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert read(tmp_path) == [["a", "b"], ["c"], ["d"]]
    assert read(tmp_path, documents="files") == [["a", "b"], ["c", "d"]]


def test_a_users_tokeniser_sees_whole_lines_without_their_endings(tmp_path):
    (tmp_path / "places").write_text("New York|Rome\nOslo|New York\n")
    documents = read(tmp_path / "places", tokeniser=lambda line: line.split("|"))
    assert documents == [["New York", "Rome"], ["Oslo", "New York"]]


def test_a_split_or_a_column_gives_its_texts():
    split = sl.data.toy.generate(5)
    assert read(split) == read(pd.Series(split.texts)) == [tokenise(text) for text in split.texts]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    path = tmp_path / "old.txt"
    path.write_text("café au lait" if encoding == "cp1252" else "au lait", encoding=encoding)
    with pytest.raises(ValueError, match="old.txt: .* not .*utf-8.*`encoding`"):
        corpus(path)
    assert read(path, encoding=encoding)[0][-2:] == ["au", "lait"]


def test_a_damaged_line_is_named_and_can_be_read(tmp_path):
    (tmp_path / "a").write_bytes(b"a long line of words\n" * 1000 + b"tea \xf0\x9f\n")
    with pytest.raises(ValueError, match="line 1,001 .*'tea \ufffd'.*errors="):
        corpus(tmp_path / "a")
    assert read(tmp_path / "a", errors="replace")[-1] == ["tea", "\ufffd"]


@pytest.mark.parametrize(
    "name, content", [("a.jsonl", '{"text": "a"}'), ("a", '{"text": "a"}'), ("a.csv", "text\na")]
)
def test_a_table_is_not_running_text(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match="read_texts"):
        corpus(tmp_path / name)
    assert read(sl.data.read_texts(tmp_path / name)) == [["a"]]


def test_a_zip_archive_is_read_or_named(tmp_path):
    for name in ("a.zip", "a.docx"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("a.txt", TEXT)
    assert read(tmp_path / "a.zip") == DOCUMENTS
    with pytest.raises(ValueError, match="it is a zip archive"):
        corpus(tmp_path / "a.docx")


def test_a_cut_archive_is_refused(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(TEXT.encode())[:-12])
    with pytest.raises(ValueError, match="cut.gz: it is cut short"):
        corpus(tmp_path / "cut.gz")


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        ("wikpedia", {}, FileNotFoundError, "wikipedia, text8, sample"),
        ("", {}, FileNotFoundError, "not a file"),
        ([], {}, ValueError, "no tokens"),
        ([" ", ""], {}, ValueError, "no tokens"),
        (["a b", None], {}, TypeError, "document 2 is None"),
        (["a b", ["c"]], {}, TypeError, "all strings or all lists"),
        ([[1, 2]], {}, TypeError, "must be a string, not 1"),
        (pd.DataFrame({"text": ["a b"]}), {}, TypeError, "column"),
        (["a b"], {"max_tokens": 0}, ValueError, "max_tokens"),
        (["a b"], {"documents": "pages"}, ValueError, "'lines' or 'files'"),
        (["a b"], {"tokeniser": str.lower}, TypeError, "list of tokens"),
    ],
)
def test_bad_input_is_named(source, options, error, message):
    with pytest.raises(error, match=message):
        corpus(source, **options)


def test_text8_is_one_document(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTLAB_DATA", str(tmp_path))
    monkeypatch.setattr(corpus_readers, "fetch", lambda name: tmp_path)
    (tmp_path / "text8.gz").write_bytes(gzip.compress(b" made up in its format"))
    assert read("text8") == [["made", "up", "in", "its", "format"]]


def test_wikipedia_drops_its_wrappers_and_counts_its_articles(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_readers, "fetch", lambda name: tmp_path)
    (tmp_path / "wiki_00").write_text('<doc id="1" title="A">\nA\n\nb c\n</doc>\n' * 2)
    assert read("wikipedia", max_tokens=5) == [["a", "b", "c"], ["a", "b"]]
    with pytest.raises(ValueError, match="holds 2 articles, not 6,514"):
        corpus("wikipedia")


def test_the_sample_is_prose_and_needs_no_download():
    sample = corpus("sample", max_tokens=20_000)
    assert len(sample) == 20_000
    assert {"the", "of", "anarchism"} <= set(sample.words[:30])
    assert not {"{", "|", "="} & set(sample.words[:100])


@pytest.mark.real_data
def test_wikipedia_has_its_published_size():
    wikipedia = corpus("wikipedia")
    assert len(wikipedia.offsets) == 6514 + 1
    assert 16_200_000 < len(wikipedia) < 20_000_000  # 16.2M words, and their punctuation
