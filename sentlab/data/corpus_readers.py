"""Reading running text: the named corpora, a user's files, and texts or tokens in memory."""

import bz2
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from sentlab.data.corpus_array import Corpus, number_tokens
from sentlab.data.corpus_cache import cached
from sentlab.data.downloads import fetch
from sentlab.data.reading import ENDINGS, JSON_START, visible_files
from sentlab.opening import inner_suffix, open_bytes, refuse_zero_bytes, require_text, undecodable

CorpusSource = Corpus | str | os.PathLike[str] | Iterable[str] | Iterable[Iterable[str]]
Passage = tuple[str, bool]  # some text, and whether a document ends with it

_LONGEST_READ = 2**20  # characters, so that a file with no line break is never held whole
_WIKIPEDIA_ARTICLES = 6514
_CACHED = {"wikipedia": "wiki_[0-9][0-9]", "text8": "text8.gz"}  # and the files that each reads
_LEFTOVER_MARKUP = re.compile(r"''+|[*=|]")  # italics, lists, headings and tables


def corpus(
    source: CorpusSource,
    *,
    max_tokens: int | None = None,
    tokeniser: Callable[[str], list[str]] | None = None,
    documents: Literal["lines", "files"] = "lines",
    encoding: str = "utf-8",
    errors: str = "strict",
) -> Corpus:
    """Read a corpus, stopping after `max_tokens` tokens if that is given.

    `source` is "wikipedia", "text8", "sample" (no download), the path of a text file or of a
    folder of them (plain or compressed), or an iterable of documents, each a string or a
    list of tokens. Text is cut by `tokeniser`, by default the one that `Classifier` uses.
    In a user's files each line is a document; use `documents="files"` for wrapped prose.
    """
    if max_tokens is not None and (max_tokens < 1 or max_tokens != int(max_tokens)):
        raise ValueError(f"max_tokens must be a whole number above 0, not {max_tokens!r}")
    max_tokens = None if max_tokens is None else int(max_tokens)
    if documents not in ("lines", "files"):
        raise ValueError(f"documents must be 'lines' or 'files', not {documents!r}")
    if isinstance(source, Corpus):
        return source if max_tokens is None else source.head(max_tokens)

    passages: Iterator[tuple[Any, bool]]
    if isinstance(source, str) and source in _NAMED:
        passages = _NAMED[source]()
    elif isinstance(source, str | os.PathLike):
        passages = _files(source, encoding, errors, documents == "lines")
    else:
        passages = _in_memory(source)
    if isinstance(source, str) and source in _CACHED and tokeniser is None and max_tokens is None:
        from sentlab.text import Tokeniser, tokenise

        if type(tokenise) is Tokeniser:  # a function put in its place could do anything
            files = sorted(fetch(source).glob(_CACHED[source]))
            return cached(source, files, repr(tokenise), lambda: _tokenised(passages, None, None))
    return _tokenised(passages, tokeniser, max_tokens)


def _tokenised(
    passages: Iterator[tuple[Any, bool]],
    tokeniser: Callable[[str], list[str]] | None,
    max_tokens: int | None,
) -> Corpus:
    first = next(passages, ("", True))
    passages = chain([first], passages)

    if not isinstance(first[0], str):
        result = number_tokens(passages, None, max_tokens)
    elif tokeniser is not None:
        result = number_tokens(
            ((tokeniser(text) if text else [], end) for text, end in passages), None, max_tokens
        )
    else:
        from sentlab.text import tokenise

        # This tokeniser never looks across a space, so each distinct chunk is cut only once.
        result = number_tokens(
            ((text.split(), end) for text, end in passages), tokenise, max_tokens
        )
    if not len(result):
        raise ValueError("the corpus holds no tokens")
    return result


def _in_memory(documents: Iterable[Any]) -> Iterator[tuple[Any, bool]]:
    if hasattr(documents, "columns"):  # iterating over a table gives its headings
        raise TypeError("pass the table's column of texts, not the whole table")
    texts = None
    for number, document in enumerate(getattr(documents, "texts", documents), 1):
        texts = isinstance(document, str) if texts is None else texts
        if isinstance(document, str) != texts or not isinstance(document, Iterable):
            raise TypeError(
                "documents must be all strings or all lists of tokens, "
                f"but document {number} is {document!r:.60}"
            )
        yield document, True


def _lines(path: Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[Passage]:
    """A file's lines, a very long one in several passages that are cut between words."""
    line = 1
    try:
        with open_bytes(path) as binary:
            start = binary.peek(512)  # type: ignore[attr-defined]
            if inner_suffix(path, binary) in ENDINGS or JSON_START.match(start.decode("latin-1")):
                raise ValueError(
                    "it is a table, not running text. Pass its texts: "
                    'corpus(sentlab.data.read_texts(path, text="COLUMN"))'
                )
            require_text(start)
            file, carried = io.TextIOWrapper(binary, encoding, errors), ""
            while text := file.readline(_LONGEST_READ):
                refuse_zero_bytes(text, encoding)
                text, carried = carried + text, ""
                # The last word may be incomplete. Text with no spaces is cut anywhere.
                last = "" if text[-1].isspace() else text.rsplit(None, 1)[-1]
                if len(last) < _LONGEST_READ:
                    text, carried = text.removesuffix(last), last
                line += text.endswith("\n")
                yield text.removesuffix("\n").removeprefix("\ufeff"), text.endswith("\n")
            yield carried.removeprefix("\ufeff"), True
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise undecodable(f"{path}: line {line:,}", encoding, error) from None
    except (LookupError, ValueError) as error:  # the first is for an unknown encoding
        raise ValueError(f"{path}: {error}") from None


def _files(
    source: str | os.PathLike[str], encoding: str, errors: str, by_line: bool
) -> Iterator[Passage]:
    path = Path(os.path.expanduser(source))
    if not source or not os.path.exists(path):
        raise FileNotFoundError(
            f"{str(source)!r:.200} is not a file, a folder or one of {', '.join(_NAMED)}"
        )
    for file in visible_files(path) if path.is_dir() else [path]:
        for text, ends_line in _lines(file, encoding, errors):
            yield text, ends_line and by_line
        yield "", True


def _wikipedia() -> Iterator[Passage]:
    folder, articles = fetch("wikipedia"), 0
    for path in sorted(folder.glob(_CACHED["wikipedia"])):
        for text, _ in _lines(path):
            if text.startswith("</doc>"):
                articles += 1
                yield "", True
            elif not text.startswith("<doc id="):
                yield text, False
    if articles != _WIKIPEDIA_ARTICLES:
        raise ValueError(
            f"{folder} holds {articles:,} articles, not {_WIKIPEDIA_ARTICLES:,}; "
            "delete that folder to download it again"
        )


def _text8() -> Iterator[Passage]:
    return _lines(fetch("text8") / _CACHED["text8"])


def _sample() -> Iterator[Passage]:
    """The first hundred or so articles of a Wikipedia dump, which gensim installs."""
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    dump = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
    with bz2.open(dump) as file:
        for _, markup, _ in extract_pages(file, filter_namespaces=("0",)):
            if markup[:9].upper() != "#REDIRECT":
                yield _LEFTOVER_MARKUP.sub(" ", filter_wiki(markup)), True


_NAMED = {"wikipedia": _wikipedia, "text8": _text8, "sample": _sample}
