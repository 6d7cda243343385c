import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sentlab as sl
from sentlab.limits import MAX_TREE_NODES
from sentlab.trees import Tree, binarise, from_brackets, read, to_brackets

GOOD = "(3 (2 quite) (3 good))"
PENN = "( (S\n    (NP (DT The) (NN\n      café))\n    (VP (VBD shut))\n    (. .)))\n"

labels = st.sampled_from([None, 0, -1, 4, "NP", "-LRB-", "PRP$"])
trees = st.recursive(
    st.builds(Tree.leaf, st.text("aé好()[/*_\u00a0", max_size=3), labels),
    lambda inner: st.builds(Tree.join, st.lists(inner, min_size=1, max_size=4), labels),
    max_leaves=10,
)


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(text, saved_as="utf-8", **options):
        (tmp_path / "trees.txt").write_bytes(text.encode(saved_as))
        return read(tmp_path / "trees.txt", **options)

    return write_and_read


def test_words_labels_and_shape():
    assert from_brackets(GOOD) == Tree(("quite", "good"), (2, 3, 3), (0, 0, 2))
    assert from_brackets("(2 alone)") == Tree.leaf("alone", 2)
    assert from_brackets("(NP the cat)") == Tree(("the", "cat"), (None, None, "NP"), (0, 0, 2))


def test_the_treebanks_escapes():
    tree = from_brackets("(2 (-LRB- -LRB-) (2 8\u00a01\\/2) (2 \\*\\*) (2 -RSB-))")
    assert tree.words == ("(", "8\u00a01/2", "**", "]")
    assert tree.labels[0] == "-LRB-"


@settings(max_examples=100, derandomize=True, deadline=None)
@given(trees)
def test_writing_then_reading_changes_nothing(tree):
    assert from_brackets(to_brackets(tree)) == tree


def test_a_space_in_a_word_does_not_make_two_leaves():
    assert from_brackets(to_brackets(Tree.leaf("New York"))).words == ("New\u00a0York",)


@pytest.mark.parametrize("opening", ["(1 ", "(1 (2 a) "])
def test_a_tree_two_thousand_deep(opening):
    text = opening * 2_000 + "(2 z)" + ")" * 2_000
    tree = from_brackets(text)
    assert tree.heights()[-1] == 2_000
    assert to_brackets(tree) == text
    assert len(binarise(tree)) == 2 * len(tree.words) - 1


def test_penn_files(read_text):
    flat = from_brackets("(S (NP (DT The) (NN café)) (VP (VBD shut)) (. .))")
    assert read_text(PENN + "\n" + PENN) == [flat, flat]
    assert read_text("(3\n(2 quite)\n(3 good))\n" * 2) == [from_brackets(GOOD)] * 2
    assert from_brackets("(3 (2 quite)\n(3 good))") == from_brackets(GOOD)


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{GOOD}\r\n{GOOD}\r\n",
        f"{GOOD}\r{GOOD}",
        f"\n\n  {GOOD} \u00a0\n\t\n{GOOD}\n\n",
        f"\ufeff{GOOD}\n\ufeff{GOOD}\n",
        f"{GOOD} {GOOD}",
    ],
)
def test_files_as_people_save_them(read_text, text):
    assert read_text(text) == [from_brackets(GOOD)] * 2


def test_another_encoding_has_to_be_named(read_text):
    with pytest.raises(ValueError, match="`encoding`"):
        read_text("(2 café)", "cp1252")
    assert read_text("(2 café)", "cp1252", encoding="cp1252") == [Tree.leaf("café", 2)]


@pytest.mark.parametrize("bad", [GOOD[:-1], GOOD + ")", GOOD[1:], "(" + GOOD, f"){GOOD}("])
@pytest.mark.parametrize("following", [0, 1, MAX_TREE_NODES // 2])
def test_unbalanced_brackets_name_their_line(read_text, bad, following):
    with pytest.raises(ValueError, match=r"trees\.txt, line 3: unbalanced"):
        read_text(f"{GOOD}\n\n{bad}\n" + f"{GOOD}\n" * following)


def test_two_mistakes_do_not_cancel_out(read_text):
    with pytest.raises(ValueError, match="line 1: unbalanced"):
        read_text(f"{GOOD[:-1]}\n{GOOD}\n{GOOD})\n")


def test_an_unclosed_tree_of_several_lines_names_its_first(read_text):
    with pytest.raises(ValueError, match="line 6: unbalanced"):
        read_text(PENN + PENN.replace("shut)", "shut") + PENN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found 0"),
        (GOOD * 2, "found 2"),
        ("()", "a label and a word"),
        ("(2 (word))", "a label and a word"),
        ("plain text", "outside the brackets"),
        pytest.param("(" * 10**6, "limit", id="deep"),
        pytest.param("(2" + " a" * MAX_TREE_NODES + ")", "limit", id="wide"),
    ],
)
def test_what_is_not_one_tree(text, message):
    with pytest.raises(ValueError, match=message):
        from_brackets(text)


def test_a_bracket_that_is_a_word(read_text):
    [tree] = read_text("(PRN (-LRB- () (NN tea) (-RRB- )))")
    assert tree.words == ("(", "tea", ")")
    with pytest.raises(ValueError, match="line 1: .*must be written -LRB-"):
        read_text("(2 (2 () (2 tea))")


def test_a_file_of_dependencies_is_named(read_text):
    with pytest.raises(ValueError, match="line 2: this is a CoNLL file"):
        read_text("# text = Go (now)\n1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n")


def test_a_damaged_character_can_be_replaced(read_text):
    assert read_text("(2 café)", "cp1252", errors="replace") == [Tree.leaf("caf\ufffd", 2)]


def test_an_empty_file(read_text):
    with pytest.raises(ValueError, match="no trees"):
        read_text("\n")


@pytest.mark.real_data
def test_sst_has_its_known_size():
    trees = read(sl.data.fetch("sst") / "trees" / "train.txt")
    assert (len(trees), sum(map(len, trees))) == (8_544, 318_582)
    assert all(from_brackets(to_brackets(tree)) == tree for tree in trees)
