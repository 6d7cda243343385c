"""Checked downloads, the benchmarks, corpora, users' tables and the toy treebank."""

from sentlab.data import toy
from sentlab.data.benchmarks import DATASETS, load
from sentlab.data.corpus_array import Corpus
from sentlab.data.corpus_readers import corpus
from sentlab.data.downloads import DownloadError, fetch
from sentlab.data.reading import read_table, read_texts
from sentlab.data.sources import SOURCES, folder
from sentlab.data.split import Dataset, Split
from sentlab.data.writing import write_table

__all__ = [
    "DATASETS",
    "SOURCES",
    "Corpus",
    "Dataset",
    "DownloadError",
    "Split",
    "corpus",
    "fetch",
    "folder",
    "load",
    "read_table",
    "read_texts",
    "toy",
    "write_table",
]
