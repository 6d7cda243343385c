"""Cutting text in any script into tokens, by the Penn Treebank's conventions for English."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).read_bytes()  # as imported; stored tokens are used only with the same code
_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ`´＇\u1fef\u1ffd", "'"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("\u2010\u2011", "-"),  # a typesetter's hyphens
        **dict.fromkeys("–—", "--"),
        "…": "...",
        "\u200b": " ",  # a zero-width space
        # Invisible: a byte-order mark, line-breaking hints and marks of writing direction.
        **dict.fromkeys("\ufeff\u00ad\u2060\u061c\u200e\u200f", ""),
        **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    }
)
_TREEBANK_SPELLINGS = {"''": '"', "-LRB-": "(", "-RRB-": ")", "-lrb-": "(", "-rrb-": ")"}

# Scripts written without spaces get one token per character, with its marks.
_UNSPACED = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=Complex_Context}"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--[{_UNSPACED}]]"
_INSIDE = rf"[{_LETTER}\p{{M}}\u200c\u200d]"  # Persian and Hindi spell with the two joiners
_WORD = rf"{_LETTER}{_INSIDE}*+"
_TOKEN = rf"""(?x)
      \p{{Latin}}(?:\.\p{{Latin}}){{1,8}}(?!{_INSIDE})(?:\.(?!\.))?    # U.S.
    | (?i:mrs?|ms|dr|prof|jr|sr|st|vs|etc|inc|bros)\.(?!\.)            # Mr.
    | '(?i:s|re|ve|ll|d|m|em|til|\d0s)(?!{_INSIDE}|-{_LETTER})         # 's, already apart
    | \d\ufe0f?\u20e3 | \p{{Regional_Indicator}}{{2}}                  # a keycap, a flag
    | {_WORD}(?:(?:[-'&/·]|(?<=\d)[.,:](?=\d)){_WORD})*+               # well-made, isn't, 10,000
    | [:;]-?[()](?!{_INSIDE})                                          # :-)
    | \.{{2,}} | -{{2,}}
    | \X\p{{M}}*+                                                      # anything else, or an emoji
"""
# Where the treebank cuts inside a word: is|n't, should|n't|'ve, can|not.
_INNER_CUT = re.compile(r"(?=(?:n't|'(?:s|re|ve|ll|d|m)){1,3}$)|(?<=^can)(?=not$)", re.IGNORECASE)
# Unicode normalisation takes time quadratic in a run of marks. No language stacks thirty.
_EXCESS_MARKS = r"(?<=\p{M}{30})\p{M}+"


@cache
def _compiled(pattern: str) -> Any:
    import regex  # unlike `re`, it knows scripts, marks and emoji sequences

    return regex.compile(pattern, regex.VERSION1)


def normalise(text: str, lowercase: bool = True) -> str:
    """Give one spelling to what a reader sees as the same: accents, quotes, dashes and case."""
    text = text.translate(_CHARACTERS)
    if len(text) > 30 and not text.isascii():
        text = _compiled(_EXCESS_MARKS).sub("", text)
    if lowercase:
        text = text.lower()
    for spelling, plain in _TREEBANK_SPELLINGS.items():
        text = text.replace(spelling, plain)
    return unicodedata.normalize("NFC", text)


def _cut(chunk: str, lowercase: bool) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalnum() and chunk.lower() != "cannot":  # a plain word, for speed
        return (chunk.lower() if lowercase else chunk,)
    return tuple(
        token
        for part in normalise(chunk, lowercase).split()
        for word in _compiled(_TOKEN).findall(part)
        for token in _INNER_CUT.split(word)
        if token
    )


# By Zipf's law most chunks between spaces have been seen before, so remembering them pays.
_cut_common = lru_cache(maxsize=2**17)(_cut)


@dataclass(frozen=True)
class Tokeniser:
    """The default tokeniser. Call it on a string to get a list of tokens.

    What stands between two spaces is always cut the same way, whatever surrounds it.

    >>> Tokeniser()("It isn’t bad (really).")
    ['it', 'is', "n't", 'bad', '(', 'really', ')', '.']

    Args:
        lowercase: Put the text in lower case.
        split_on_spaces: Split at white space only, for text that is already divided into words.
    """

    lowercase: bool = True
    split_on_spaces: bool = False

    def __repr__(self) -> str:
        # Stored runs are identified by this, so an option that is off is left out.
        spaces = ", split_on_spaces=True" if self.split_on_spaces else ""
        return f"{type(self).__name__}(lowercase={self.lowercase}{spaces})"

    def __call__(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise TypeError(f"expected one string to tokenise, not {type(text).__name__}")
        if self.split_on_spaces:
            return normalise(text, self.lowercase).split()
        tokens: list[str] = []
        for chunk in text.split():
            tokens += (_cut_common if len(chunk) < 40 else _cut)(chunk, self.lowercase)
        return tokens


tokenise = Tokeniser()
