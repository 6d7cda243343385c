"""The parser's features for a word: its id, its suffixes and its shape."""

from dataclasses import dataclass

from sentlab.text import Vocabulary, normalise

# The parser was trained on English, so other scripts' punctuation is mapped to English marks.
_PUNCTUATION = {
    **dict.fromkeys("。．｡।॥۔։።။។", "."),
    **dict.fromkeys("，、､،፣", ","),
    **dict.fromkeys("？؟", "?"),
    **dict.fromkeys("；؛", ";"),
    **dict.fromkeys("（[{【「『《", "("),
    **dict.fromkeys("）]}】」』》", ")"),
    **dict.fromkeys("«»", '"'),
    "！": "!",
    "：": ":",
}


def plain_form(word: str) -> str:
    """The form under which a word is looked up. Case is ignored, as the tokeniser drops it."""
    return _PUNCTUATION.get(word) or normalise(word)


def spelling(form: str) -> list[str]:
    """Two suffixes and a word shape, which suggest the part of speech of an unknown word."""
    if not any(map(str.isalnum, form)):
        shape = "symbol"
    elif "-" in form:
        shape = "hyphenated"
    else:
        shape = "number" if form[0].isdigit() else "letters"
    return [f"2:{form[-2:]}", f"3:{form[-3:]}", shape]


@dataclass(frozen=True)
class Lexicon:
    """The words and the spellings that have a vector."""

    words: Vocabulary
    spellings: Vocabulary

    def encode(self, form: str) -> list[int]:
        """A word's id, then its spelling's. An unknown "well-acted" gets the id of "acted"."""
        known = form if form in self.words else form.rpartition("-")[2]
        return self.words.encode([known]) + self.spellings.encode(spelling(form))
