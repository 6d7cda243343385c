"""The bracket format of the Penn and Stanford treebanks: `(3 (2 quite) (3 good))`."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from sentlab.limits import MAX_TREE_NODES
from sentlab.opening import decode, open_bytes
from sentlab.trees.tree import Label, Tree

# ASCII spaces only: three of SST's tokens contain a no-break space.
_PIECE = re.compile(
    r"\(\s*+([^\s()]++)\s++([^\s()]++)\s*+\)"  # a whole leaf: its label and word
    r"|(\()\s*([^\s()]*)"  # the start of a phrase, and its label
    r"|([^\s()]+|\))",  # a bare word, or the end of a phrase
    re.ASCII,
)
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_CONLL = re.compile(r"^1(?:\t[^\t\n]+){9}$", re.MULTILINE)  # a sentence's first word, in ten fields
_BRACKET_WORDS = ". A bracket that is itself a word must be written -LRB- or -RRB-"
_NO_LABEL = "_"
_NO_WORD = "-EMPTY-"  # the leaf of an empty text


def from_brackets(text: str) -> Tree:
    """Read one tree. Labels that are whole numbers become ints, and `-LRB-` becomes `(`."""
    blocks = _blocks(f" {line}" for line in text.split("\n"))  # one tree, however it is indented
    trees = [tree for _, tree in _parse(blocks)]
    if len(trees) != 1:
        raise ValueError(f"expected one bracketed tree, found {len(trees)}")
    return trees[0]


def read(
    path: str | os.PathLike[str], encoding: str = "utf-8", errors: str = "strict"
) -> list[Tree]:
    """Read a file of trees, each on one line or indented over several. It may be compressed."""
    try:
        with open_bytes(Path(path).expanduser()) as file:
            trees = [tree for _, tree in numbered_trees(decode(file.read(), encoding, errors))]
    except ValueError as error:
        raise ValueError(f"{path}, {error}") from None
    if not trees:
        raise ValueError(f"{path} is empty: it holds no trees")
    return trees


def numbered_trees(text: str) -> Iterator[tuple[int, Tree]]:
    """Each tree in a file's text, with the line that it starts on."""
    if word_line := _CONLL.search(text, 0, 10_000):
        number = text.count("\n", 0, word_line.start()) + 1
        raise ValueError(
            f"line {number}: this is a CoNLL file of dependencies, and only bracketed trees such "
            "as (3 (2 quite) (3 good)) are read. sentlab.parsing.parse makes trees from sentences"
        )
    return _parse(_blocks(io.StringIO(text, newline=None)))


def to_brackets(tree: Tree) -> str:
    """Write a tree on one line. A missing label is written `_`."""
    openings: list[list[str]] = [[] for _ in tree.words]
    closings = [0] * len(tree.words)
    for label, (start, end) in zip(tree.labels, tree.spans(), strict=True):
        openings[start].append(f"({_NO_LABEL if label is None else _escape(str(label))} ")
        closings[end - 1] += 1
    return " ".join(
        "".join(reversed(opening)) + (_escape(word) or _NO_WORD) + ")" * closing
        for opening, word, closing in zip(openings, tree.words, closings, strict=True)
    )


def _escape(word: str) -> str:
    word = word.replace("(", "-LRB-").replace(")", "-RRB-")
    return re.sub(r"\s", "\u00a0", word, flags=re.ASCII)


@lru_cache(maxsize=2**15)
def _word(written: str) -> str:
    if written == _NO_WORD:
        return ""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], written)


@lru_cache(maxsize=1024)
def _label(written: str) -> Label:
    if written in ("", _NO_LABEL):
        return None
    return int(written) if re.fullmatch(r"-?[0-9]{1,18}", written) else written


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each run of lines over which the brackets balance, with the number of its first line."""
    block: list[str] = []
    first = opened = closed = 0
    flush_left = False  # whether this tree goes on over lines that aren't indented
    for number, line in enumerate(lines, 1):
        # Some parsers leave a bracket that is a word as it is, under its usual tag.
        line = line.replace("(-LRB- ()", "(-LRB- -LRB-)").replace("(-RRB- ))", "(-RRB- -RRB-)")
        if not block:
            first, opened, closed, flush_left = number, 0, 0, False
        elif line.isspace():
            continue
        elif line.startswith("(") and not flush_left:
            # Reading on could merge many trees into one, if a later line has a bracket too many.
            if block[-1].rstrip().endswith(")"):
                raise ValueError(
                    f"line {first}: unbalanced brackets: this tree is still open when line "
                    f"{number} starts another (if that line continues it, indent it)"
                    + _BRACKET_WORDS
                )
            flush_left = True
        block.append(line)
        opened += line.count("(")
        closed += line.count(")")
        if closed > opened:
            raise ValueError(
                f"line {number}: unbalanced brackets: a ')' closes nothing{_BRACKET_WORDS}"
            )
        if closed == opened or opened > MAX_TREE_NODES:
            yield first, "".join(block)
            block = []
    if block:
        raise ValueError(
            f"line {first}: unbalanced brackets: this tree is never closed{_BRACKET_WORDS}"
        )


def _parse(blocks: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Tree]]:
    for first_line, text in blocks:
        try:
            yield from ((first_line, tree) for tree in _build(text))
        except ValueError as error:
            raise ValueError(f"line {first_line}: {error}") from None


def _build(text: str) -> Iterator[Tree]:
    if text.count("(") > MAX_TREE_NODES:
        raise ValueError(f"past the limit of {MAX_TREE_NODES:,} nodes in one tree or on one line")
    words: list[str] = []
    labels: list[Label] = []
    arities: list[int] = []
    open_labels: list[str] = []
    child_counts = [0]  # one per open phrase, after one for the top level
    for leaf_label, word, opening, label, other in _PIECE.findall(text):
        if word:
            words.append(_word(word))
            labels.append(_label(leaf_label))
            arities.append(0)
        elif opening:
            open_labels.append(label)
            child_counts.append(0)
            continue
        elif other == ")":
            if not open_labels:
                raise ValueError("unbalanced brackets: a ')' closes nothing")
            label, arity = open_labels.pop(), child_counts.pop()
            if not arity:
                raise ValueError(f"a bracket needs a label and a word in it{_BRACKET_WORDS}")
            if label or arity > 1:  # the Penn Treebank wraps each tree in a bare pair of brackets
                labels.append(_label(label))
                arities.append(arity)
        elif not other.strip("\u00a0\u3000\ufeff"):  # pasted spaces, or a joined file's mark
            continue
        elif open_labels:
            words.append(_word(other))
            labels.append(None)
            arities.append(0)
        else:
            raise ValueError(f"{other[:40]!r} is outside the brackets, or they are unbalanced")
        child_counts[-1] += 1
        if not open_labels:
            yield Tree(tuple(words), tuple(labels), tuple(arities))
            words, labels, arities = [], [], []
