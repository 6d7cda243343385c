import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sentlab as sl
from sentlab.text import Tokeniser, normalise, tokenise

quick = settings(max_examples=150, derandomize=True, deadline=None)
awkward = st.sampled_from(
    [*"'’.-, ()éİΣ\u0301\u0323\u200b\u200d好👍🏽", "n't", "can", "not", "U.S"]
)
texts = st.lists(awkward | st.characters(), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It isn't bad.", "it is n't bad ."),
        ("I can't, won't and cannot", "i ca n't , wo n't and can not"),
        ("You shouldn't've", "you should n't 've"),
        ("O'Neil's dogs' 'big' day", "o'neil 's dogs ' ' big ' day"),
        ("a 're-run' of the '70s", "a ' re-run ' of the '70s"),
        ("Mr. Lee (U.S.A) vs. E.T.'s", "mr. lee ( u.s.a ) vs. e.t. 's"),
        ("$10,000.50, or 3:30?!", "$ 10,000.50 , or 3:30 ? !"),
        ("well-made writer/director R&B", "well-made writer/director r&b"),
        ("“Well…”—no – never", '" well ... " -- no -- never'),
        ("`` so '' -LRB- sic -RRB-", '" so " ( sic )'),
        ("fun:) but (a):(b)", "fun :) but ( a ) : ( b )"),
        ("<script> a_b^c", "< script > a_b ^ c"),
        ("", ""),
    ],
)
def test_english_follows_the_treebank(text, tokens):
    assert tokenise(text) == tokens.split()


@pytest.mark.parametrize(
    "word",
    ["फ़िल्म", "நன்றாக", "ভালো", "مُمْتَاز", "می\u200cخواهم", "שָׁלוֹם", "хороший", "καλός", "좋은", "tuyệt"],
)
def test_a_word_keeps_its_letters_and_marks(word):
    assert tokenise(f"({word}!)") == ["(", unicodedata.normalize("NFC", word), "!", ")"]


@pytest.mark.parametrize(
    "emoji", ["😀", "👍🏽", "👩\u200d👩\u200d👧", "🇬🇧", "❤\ufe0f", "1\ufe0f\u20e3"]
)
def test_an_emoji_sequence_is_one_token(emoji):
    assert tokenise(f"{emoji}{emoji}good") == [emoji, emoji, "good"]


def test_scripts_without_spaces_are_cut_into_characters():
    assert tokenise("iPhone很好。") == ["iphone", "很", "好", "。"]
    assert tokenise("すごーいアニメ") == list("すごーいアニメ")
    assert tokenise("ดีมาก") == ["ดี", "ม", "า", "ก"]
    assert tokenise("ကောင်း") == ["ကော", "င်း"]


def test_invisible_characters_are_not_tokens():
    assert tokenise("\ufeffco\u00adop \u200fטוב\u200e a\u200bb\u00a0c") == ["coop", "טוב", *"abc"]


def test_text_that_is_already_words_is_split_on_spaces_only():
    tokeniser = Tokeniser(split_on_spaces=True)
    assert tokeniser("我们\u3000喜欢 Isn’t it?") == ["我们", "喜欢", "isn't", "it?"]
    assert repr(tokeniser) != repr(tokenise) == "Tokeniser(lowercase=True)"  # as in stored runs


def test_case_can_be_kept():
    assert Tokeniser(lowercase=False)("Mr. Lee ISN'T") == ["Mr.", "Lee", "IS", "N'T"]


@quick
@given(texts)
def test_composed_and_decomposed_accents_are_alike(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert tokenise(composed) == tokenise(decomposed)


@quick
@given(texts)
def test_curly_and_straight_apostrophes_are_alike(text):
    assert tokenise(text.replace("'", "’")) == tokenise(text.replace("’", "'"))


@quick
@given(texts)
def test_only_spaces_are_lost(text):
    assert "".join(tokenise(text)) == "".join(normalise(text).split())


@quick
@given(st.lists(texts, max_size=4))
def test_words_are_cut_whatever_surrounds_them(words):
    assert tokenise(" ".join(words)) == [token for word in words for token in tokenise(word)]


def test_a_pile_of_marks_is_capped():
    (token,) = tokenise("x" + "\u0301\u0323" * 50_000)
    assert len(token) == 31


@pytest.mark.parametrize("text", [None, float("nan"), ["a", "list"], b"bytes"])
def test_only_strings_are_accepted(text):
    with pytest.raises(TypeError, match="one string"):
        tokenise(text)


def test_importing_loads_no_third_party_library():
    code = "import sys, sentlab.text, sentlab.trees; print({'regex', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def as_typed(text):
    """Undo the treebank's spacing and quotes."""
    text = re.sub(r" (n't|'s|'re|'ve|'ll|'d|'m|[.,;:!?%)]|\.\.\.|''?)(?= |$)", r"\1", text)
    text = re.sub(r"([`($#]) ", r"\1", text)
    return text.replace("``", "“").replace("''", "”").replace("`", "‘").replace("'", "’")


@pytest.mark.real_data
@pytest.mark.parametrize("write", [str, as_typed])
def test_sst_sentences_come_back_as_their_leaves(write):
    trees = sl.data.load("sst5").test.trees
    same = [tokenise(write(tree.text)) == list(map(normalise, tree.words)) for tree in trees]
    print(f"{write.__name__}: {sum(same):,} of {len(same):,} sentences")
    assert sum(same) / len(same) > 0.985


@pytest.mark.parametrize("lowercase", [True, False])
@pytest.mark.parametrize("word", ["Film", "1990s", "Mr", "etc", "CanNot", "cannot", "LRB", "7"])
def test_a_plain_word_is_split_as_it_is_beside_punctuation(word, lowercase):
    tokeniser = Tokeniser(lowercase=lowercase)
    assert [*tokeniser(word), "!"] == tokeniser(f"{word}!")
