import random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import sentlab as sl
from sentlab.limits import MAX_CHARACTERS, MAX_TOKENS
from sentlab.parsing import Parser, bracket_f1, parse
from sentlab.parsing.parser import PACKAGED_WEIGHTS
from sentlab.parsing.segments import MAX_SEGMENT_WORDS
from sentlab.text import tokenise
from sentlab.trees import Tree, balanced, from_splits, right_branching


def phrases(tree):
    return {" ".join(tree.words[start:end]) for start, end in tree.spans()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The plot isn't new", {"the plot", "is n't new"}),
        ("The old dog is sleeping in the garden.", {"the old dog", "in the garden"}),
        ("I liked the food, but the waiter was rude.", {"i liked the food", "was rude"}),
        ("The florpish zibbets glarked a snorfle.", {"the florpish zibbets", "a snorfle"}),
        ("Great cast. Dull story! Avoid it.", {"great cast .", "dull story !", "avoid it ."}),
    ],
)
def test_plain_english_gets_its_phrases(text, expected):
    assert expected <= phrases(parse([text])[0])


@pytest.mark.parametrize(
    "text",
    ["word", "two words", "这部电影很好。我喜欢！", "यह फ़िल्म अच्छी है।", "👍🏽 🇬🇧 !!!", ") ( ."],
)
def test_any_language_gets_an_unlabelled_binary_tree(text):
    (tree,) = parse([text])
    assert list(tree.words) == tokenise(text)
    assert set(tree.arities) <= {0, 2}
    assert set(tree.labels) == {None}


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.text("aZé好 \n-", max_size=4) | st.sampled_from('.!"(),'), min_size=1, max_size=12)
)
def test_tokens_are_kept_as_given(tokens):
    (tree,) = parse([tokens])
    assert tree.words == tuple(tokens)
    assert len(tree) == 2 * len(tokens) - 1


def test_spelling_that_the_tokeniser_ignores_does_not_change_the_shape():
    treebank = ["The", "``", "Café", "''", "-LRB-", "1999", "-RRB-", "IS", "N’T", "new", "."]
    first, second = parse([treebank, 'the "cafe\u0301" (1999) isn\'t new.'])
    assert first.arities == second.arities


def test_empty_input():
    assert parse(["", " \n", []]) == [Tree.leaf("")] * 3
    assert parse([]) == []


def test_any_iterable_will_do():
    texts = ["a good film", "a bad one"]
    assert parse(np.array(texts)) == parse(iter(text.split()) for text in texts) == parse(texts)


def test_a_tree_does_not_depend_on_its_company():
    generator = random.Random(0)
    words = ["the", "film", "is", "好", "好", "好", ","]
    sentences = [generator.choices(words, k=generator.choice([3, 5, 40])) for _ in range(160)]
    sentences += [["好"] * length for length in (40, 63, 64)]  # full of near ties
    together = parse(sentences)
    assert parse(sentences[::-1]) == together[::-1]
    assert [parse([sentence])[0] for sentence in sentences[-20:]] == together[-20:]


@pytest.mark.parametrize("sentence", [["word"], ["it", "is", "good", "."], ["!"]])
def test_the_longest_document_gets_a_shallow_tree(sentence):
    (tree,) = parse([sentence * (MAX_TOKENS // len(sentence))])
    assert len(tree.words) == MAX_TOKENS
    assert tree.heights()[-1] < MAX_SEGMENT_WORDS + 16


def test_loading_and_parsing_leave_torchs_random_state_alone():
    before = torch.get_rng_state()
    Parser.load(PACKAGED_WEIGHTS).parse(["a good film"])
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("sentences", "error", "message"),
    [
        pytest.param("one string", TypeError, "not one string", id="string"),
        (["fine", float("nan")], TypeError, "text 1 is nan"),
        ([["fine", 3]], TypeError, "not a string"),
        (["a " * (MAX_TOKENS + 1)], ValueError, "limit of 50,000 tokens"),
        (["a" * (MAX_CHARACTERS + 1)], ValueError, "limit of 1,000,000 characters"),
    ],
)
def test_bad_input(sentences, error, message):
    with pytest.raises(error, match=message):
        parse(sentences)


def last_token_apart(words):
    """Right-branching, but with the last token, usually a full stop, joined at the root."""
    return from_splits(words, lambda start, end: end - 1 if end == len(words) else start + 1)


@pytest.mark.real_data
@pytest.mark.parametrize("part", ["dev", "test"])
def test_bracket_f1_on_sst(part):
    gold = getattr(sl.data.load("sst5"), part).trees
    sentences = [tree.words for tree in gold]
    parsed = bracket_f1(parse(sentences), gold)
    baselines = {
        rule.__name__: bracket_f1(list(map(rule, sentences)), gold)
        for rule in (balanced, right_branching, last_token_apart)
    }
    print(part, f"parser {parsed:.1%}", *(f"{name} {f1:.1%}" for name, f1 in baselines.items()))
    assert parsed >= 0.70 > max(baselines.values())
