"""Time scoring, queries and loading beside gensim: `python -m benchmarks.vectors`.

It needs `word2vec-sample` and `spacy`. The large table is synthetic: random numbers in the layout
of the GoogleNews file, in a temporary folder. At the default size it takes 8 GB of disk.
"""

import argparse
import gzip
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import sentlab as sl


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def compare(job, ours, theirs):
    print(f"{job:<52}{ours:8.3f} s   gensim {theirs:8.3f} s   {theirs / ours:5.1f}x", flush=True)


def scoring():
    from gensim.test.utils import datapath

    spacy = sl.vectors.load("spacy")
    sl.vectors.analogy_questions()  # imports pandas, as gensim's imports are not timed either
    for size, dim in [(5_000, 100), (50_000, 100), (50_000, 300)]:
        vectors = sl.vectors.Vectors(spacy.words[:size], np.array(spacy.matrix[:size, :dim]))
        peer = vectors.to_gensim()
        ours, table = timed(sl.vectors.score_analogies, vectors)
        theirs, (_, sections) = timed(peer.evaluate_word_analogies, datapath("questions-words.txt"))
        compare(f"analogy set, spacy cut to {size:,} x {dim}", ours, theirs)
        correct, covered = table.loc["total", ["correct", "covered"]].astype(int)
        peer_correct = len(sections[-1]["correct"])
        print(f"  of {covered:,} covered: {correct:,} correct, gensim {peer_correct:,}")
    seconds, _ = timed(sl.vectors.score_analogies, spacy)
    print(f"{'analogy set, the first 300,000 words of spacy':<52}{seconds:8.3f} s")
    for name, table in [("50,000 x 300 in memory", vectors), ("spacy", spacy)]:
        peer, words = table.to_gensim(), table.words[1000:1050]
        table.neighbours(words[0]), peer.most_similar(words[0])  # each finds the rows' lengths
        ours, _ = timed(list, map(table.neighbours, words))
        compare(
            f"neighbours of 50 words, {name}", ours, timed(list, map(peer.most_similar, words))[0]
        )


def files():
    from gensim.models import KeyedVectors

    vectors = sl.vectors.load("word2vec-sample")
    peer = vectors.to_gensim()
    with tempfile.TemporaryDirectory() as folder:
        for kind, binary in [("txt", False), ("bin", True)]:
            path = f"{folder}/vectors.{kind}"
            ours, _ = timed(vectors.save, path)
            theirs, _ = timed(peer.save_word2vec_format, path, binary=binary)
            compare(f"save word2vec-sample as .{kind}", ours, theirs)
            ours, _ = timed(sl.vectors.load, path, progress=False)
            theirs, _ = timed(KeyedVectors.load_word2vec_format, path, binary=binary)
            compare("  and read it", ours, theirs)


def peak_memory():
    if sys.platform != "linux":
        return "not measured"
    # Unlike getrusage's figure, this one does not start from the parent process's peak.
    status = Path("/proc/self/status").read_text()
    return f"{int(status.split('VmHWM:')[1].split()[0]) * 1024 / 1e9:.2f} GB"


def load(job, name):
    loading, vectors = timed(lambda: sl.vectors.load(name, progress=False))  # imports included
    one, _ = timed(vectors.__getitem__, vectors.words[-1])
    many, _ = timed(vectors.rows, vectors.words[-20_000:])
    print(
        f"{job:<52}{loading:8.3f} s   first lookup {one * 1000:.1f} ms   "
        f"20,000 more {many * 1000:.0f} ms   peak memory {peak_memory()}",
        flush=True,
    )


def in_a_new_process(*arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(load, *arguments).result()


def loading(rows):
    for name in ("word2vec-sample", "spacy"):
        sl.vectors.load(name)
        in_a_new_process(f"later load, {name}", name)
    block = np.random.default_rng(0).normal(size=(1000, 300)).astype("<f4")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SENTLAB_DATA"] = os.environ["XDG_CACHE_HOME"] = folder  # no real table in reach
        path = Path(folder, "word2vec", sl.data.SOURCES["word2vec"].downloads[0].file)
        path.parent.mkdir()
        with gzip.open(path, "wb", compresslevel=0) as file:  # random numbers barely compress
            file.write(b"%d 300\n" % rows)
            for row in range(rows):
                file.write(b"Synthetic_%d %s" % (row, block[row % 1000].tobytes()))
        in_a_new_process(f"convert {rows:,} x 300 (synthetic)", "word2vec")
        in_a_new_process("  later load", "word2vec")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["scoring", "files", "loading"])
    parser.add_argument("--rows", type=int, default=3_000_000, help="in the synthetic table")
    options = parser.parse_args()
    parts = {"scoring": scoring, "files": files, "loading": lambda: loading(options.rows)}
    for name in [options.only] if options.only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
