from collections import Counter, defaultdict

import pytest

import sentlab as sl
from sentlab.data import benchmarks


@pytest.fixture
def lay_out(tmp_path, monkeypatch):
    """Write a tiny source, and make its row counts the published ones."""
    monkeypatch.setattr(benchmarks, "fetch", lambda source: tmp_path / source)

    def write(source, rows, files):
        for name, content in files.items():
            (tmp_path / source / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / source / name).write_bytes(content)
        monkeypatch.setitem(benchmarks.ROWS, source, dict.fromkeys(benchmarks.ROWS[source], rows))

    return write


def named(dataset, split="train"):
    split = getattr(dataset, split)
    names = [dataset.class_names[label] for label in split.labels]
    return list(zip(split.texts, names, strict=True))


def test_sst(lay_out):
    trees = "(4 (2 8\u00a01\\/2) (3 Rules))\n(2 (1 -LRB-) (2 so))\n(1 (0 Awful) (2 .))\n".encode()
    lay_out("sst", 3, dict.fromkeys(benchmarks.ROWS["sst"], trees))
    assert named(sl.data.load("sst5"), "dev") == [
        ("8\u00a01/2 Rules", "very positive"),
        ("( so", "neutral"),
        ("Awful .", "negative"),
    ]
    binary = sl.data.load("sst2")
    assert named(binary, "test") == [("8\u00a01/2 Rules", "positive"), ("Awful .", "negative")]
    assert [tree.labels for tree in binary.train.trees] == [(None, 1, 1), (0, None, 0)]


@pytest.mark.parametrize(
    "name, classes",
    [
        ("mr", {"rt-polarity.neg": "negative", "rt-polarity.pos": "positive"}),
        ("subj", {"plot.tok.gt9.5000": "objective", "quote.tok.gt9.5000": "subjective"}),
        ("cr", {"custrev.neg": "negative", "custrev.pos": "positive"}),
        ("mpqa", {"mpqa.neg": "negative", "mpqa.pos": "positive"}),
    ],
)
def test_one_file_a_class(lay_out, name, classes):
    lay_out(name, 2, {file: file.encode() + b" Caf\xe9\x85 ok \r\n\n" for file in classes})
    dataset = sl.data.load(name)
    assert (dataset.name, dataset.dev, dataset.test) == (name, None, None)
    assert named(dataset) == [
        (text, label) for file, label in classes.items() for text in [f"{file} Café… ok ", ""]
    ]


def test_trec_hides_the_fine_label_unless_asked(lay_out):
    lay_out("trec", 1, dict.fromkeys(benchmarks.ROWS["trec"], b"NUM:date Is it 9:30\xf0now ?\n"))
    assert named(sl.data.load("trec"), "test") == [("Is it 9:30ðnow ?", "number")]
    assert sl.data.load("trec", leak_fine_label=True).train.texts == ["date Is it 9:30ðnow ?"]


def test_irony_is_balanced_by_a_seeded_sample(lay_out):
    others = b"".join(b"plain %d,-1\r\n" % row for row in range(50))
    lay_out("irony", 51, {"irony-labeled.csv": b'comment_text,label\r\n"Oh,\ngood",1\r\n' + others})
    rows = named(sl.data.load("irony"))
    assert rows[0] == ("Oh,\ngood", "ironic")
    assert [label for _, label in rows] == ["ironic", "not ironic"]
    assert rows == named(sl.data.load("irony", seed=0)) != named(sl.data.load("irony", seed=1))
    assert len(sl.data.load("irony", balanced=False).train) == 51


def test_opi_topics_are_sorted(lay_out):
    files = {"b": b"It\x92s loud\r\n", "a": b"Soft\r\n", "._a": b"\0\5"}
    lay_out("opi", 2, {f"topics/{name}.txt.data": content for name, content in files.items()})
    assert sl.data.load("opi").class_names == ["a", "b"]
    assert named(sl.data.load("opi")) == [("Soft", "a"), ("It’s loud", "b")]


def test_tweet_has_no_header(lay_out):
    lay_out("tweet", 2, dict.fromkeys(benchmarks.ROWS["tweet"], b'3,NA\n0,"two\nlines"\n'))
    assert named(sl.data.load("tweet"), "test") == [("NA", "author 3"), ("two\nlines", "author 0")]


def test_banking77_numbers_its_intents_alike_in_both_files(lay_out):
    train, test = b'"Lost\nit",lost\nA fee?,fee\n', b"Why pay?,fee\nGone,lost\n"
    header = b"text,category\n"
    lay_out("banking77", 2, {"train.csv": header + train, "test.csv": header + test})
    banking = sl.data.load("banking77")
    assert named(banking) == [("Lost\nit", "lost"), ("A fee?", "fee")]
    assert named(banking, "test") == [("Why pay?", "fee"), ("Gone", "lost")]


def test_polite_readings(lay_out):
    rows = "".join(f"r{row},{10 + row},{17 - row},{row / 10}\r\n" for row in range(8))
    content = f"Request,Score1,Score2,Normalized Score\r\n{rows}".encode()
    lay_out("polite", 8, {"wikipedia.annotated.csv": content})
    assert sl.data.load("polite").train.labels == [0, 0, 0, 0, 1, 1, 1, 1]
    assert sl.data.load("polite", rating=2).train.labels == [1, 1, 1, 1, 0, 0, 0, 0]
    quartiles = sl.data.load("polite", rating="quartiles").train
    assert (quartiles.texts, quartiles.labels) == (["r0", "r1", "r6", "r7"], [0, 0, 1, 1])


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("mr", b"one line\n", "1 rows, not 2"),
        ("trec", b"<html>\n</html>\n", ""),
        ("tweet", b'1,whole\n2,"cut sh', ""),
        ("irony", b"", ""),
    ],
)
def test_a_wrong_file_is_named(lay_out, name, content, cause):
    lay_out(name, 2, dict.fromkeys(benchmarks.ROWS[name], content))
    first = next(iter(benchmarks.ROWS[name]))
    with pytest.raises(ValueError, match=f"{first} is not the published data.*{cause}"):
        sl.data.load(name)


def test_wrong_names_list_the_right_ones():
    with pytest.raises(ValueError, match="sst5, sst2"):
        sl.data.load("sst")
    with pytest.raises(TypeError, match="balanced, seed"):
        sl.data.load("irony", balance=False)
    with pytest.raises(ValueError, match="quartiles"):
        sl.data.load("polite", rating=6)


@pytest.mark.real_data
@pytest.mark.parametrize(
    "name, classes, sizes",
    [
        ("sst5", 5, [8544, 1101, 2210]),
        ("sst2", 2, [6920, 872, 1821]),
        ("mr", 2, [10662, None, None]),
        ("subj", 2, [10000, None, None]),
        ("trec", 6, [5452, None, 500]),
        ("cr", 2, [3775, None, None]),
        ("mpqa", 2, [10606, None, None]),
        ("irony", 2, [1074, None, None]),
        ("opi", 51, [7086, None, None]),
        ("tweet", 10, [25524, None, 6000]),
        ("polite", 2, [4353, None, None]),
        ("banking77", 77, [10003, None, 3080]),
    ],
)
def test_published_counts(name, classes, sizes):
    dataset = sl.data.load(name)
    assert [split and len(split) for split in [dataset.train, dataset.dev, dataset.test]] == sizes
    assert set(dataset.train.labels) == set(range(len(dataset.class_names))) == set(range(classes))


@pytest.mark.real_data
def test_known_details_of_the_real_files():
    sst = sl.data.load("sst5")
    assert sum(map(len, sst.train.trees)) == 318_582
    assert Counter(sst.test.labels)[sst.class_names.index("negative")] == 633
    assert Counter(sl.data.load("irony", balanced=False).train.labels) == {0: 1412, 1: 537}
    assert Counter(sl.data.load("polite").train.labels) == {0: 2221, 1: 2132}
    assert Counter(sl.data.load("polite", rating="quartiles").train.labels) == {0: 1089, 1: 1089}
    trec = sl.data.load("trec")
    assert len(set(trec.train.texts) & set(trec.test.texts)) == 10
    opi, topics = sl.data.load("opi").train, defaultdict(set)
    for text, label in zip(opi.texts, opi.labels, strict=True):
        topics[text.strip()].add(label)
    assert sum(len(topics[text.strip()]) > 1 for text in opi.texts) == 1298
