"""What readers and writers of vector files agree on."""

import re

# word2vec text is a line "rows dimensions" and then a line a word; GloVe is the same without
# that header; word2vec binary has the header, then each word, a space and its float32 bytes.
FORMATS = ("word2vec", "word2vec-binary", "glove")

# Words in a text file may hold spaces, but "web 2.0" looks like a row with a number too many.
LOOSE_DECIMAL = re.compile(rb"\s[-+]?(?:\d+\.\d*|\.\d+|\d+(?=[eE][-+]?\d))(?:[eE][-+]?\d+)?(?!\S)")


def check_format(format: str | None) -> None:
    if format is not None and format not in FORMATS:
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
