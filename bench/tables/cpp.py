"""The tables that the C++ programs measure: their input is laid out, and their output condensed."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness.context import ROOT, Bench
from harness.markdown import header, parse, row, times
from tables.same_thing import DISTRACTORS, MORE_DISTRACTORS
from tasks.classes import coil20
from tasks.similar import generality


def _corel(bench: Bench) -> Path:
    return bench.folder_of(bench.sets.images("corel1k"))


def _coil(bench: Bench) -> Path:
    return bench.folder_of(coil20(bench).train)


def _sizes(bench: Bench) -> list[int]:
    return bench.sized([10_000, 100_000, 1_000_000], [1000])


def _rows(output: str) -> list[dict[str, str]]:
    """The docs show only part of this output, so all of it goes to standard error."""
    print(output, file=sys.stderr)
    return parse(output)


def diffusion(bench: Bench) -> Iterator[str]:
    """Similar images with diffusion and without"""
    yield bench.run_program("similar_quality", _corel(bench))


def collection_scale(bench: Bench) -> Iterator[str]:
    """Restarts, searches and memory of a database of up to a million images"""
    first = bench.sets.images(*DISTRACTORS)
    others = bench.sets.images(*MORE_DISTRACTORS)
    lists = [bench.sets.images("same/queries"), bench.sets.images("same/references"), first, others]
    folders = (bench.folder_of(files) for files in lists)
    yield bench.run_program("collection_scale", *folders, bench.new_folder() / "db", *_sizes(bench))


def similar_scale(bench: Bench) -> Iterator[str]:
    """The index of similar images, against Faiss and hnswlib"""

    def cells(rows: list[dict[str, str]], index: str) -> list[str]:
        """Empty for an index that is too slow to build at this size."""
        for it in rows:
            if re.fullmatch(index, it["index"]):
                return [times(float(it["speed-up"])), it["recall"]]
        return ["", ""]

    peers = "hnswlib's graph", "its recall", "Faiss IVF, 8-bit", "its recall"
    yield header("images", "our scan", "its recall", "with diffusion", *peers, text_columns=0)
    photos = _corel(bench)
    for size in _sizes(bench):
        rows = _rows(bench.run_program("similar_scale", photos, size))
        yield row(
            f"{size:,}",
            *cells(rows, "Bocage, scan"),
            cells(rows, "Bocage, scan and diffusion")[0],
            *cells(rows, "hnswlib, graph"),
            *cells(rows, "Faiss IVF.*"),
        )


def signature(bench: Bench) -> Iterator[str]:
    """Simand and Jolion's figures; the charts go to build/bench/figures"""
    relevant, distractors = map(bench.folder_of, generality(bench))
    views, charts = bench.folder_of(bench.sets.images("coil20")), ROOT / "build/bench/figures"
    yield bench.run_program(
        "signature_figures", _corel(bench), relevant, distractors, views, charts
    )


def fingerprint(bench: Bench) -> Iterator[str]:
    """The tests of one fingerprint, whatever befalls the processes, at full size"""
    trees, tests = bench.sized(500, 10), "Cluster.Gives(One|ItWith).*anchored"
    subprocess.run(
        ["ctest", "--test-dir", bench.programs, "--no-tests=error", "--tests-regex", tests],
        env={**os.environ, "CLUSTER_IMAGES": str(_coil(bench)), "CLUSTER_TREES": str(trees)},
        stdout=sys.stderr,
        check=True,
    )
    yield f"{trees} trees have the same fingerprint in every case."


def worker_scaling(bench: Bench) -> Iterator[str]:
    """How busy a coordinator keeps a hundred simulated workers"""
    images, size = _coil(bench), bench.sized((100, 9600), (4, 160))
    rows = [
        {"forest": forest, **it}
        for forest, preset in {"anchored": "anchored", "the paper's": "jedynak-fleuret"}.items()
        for it in parse(bench.run_program("worker_scaling", images, preset, *size))
    ]
    yield header(*rows[0])
    yield from (row(*it.values()) for it in rows)


def indexing(bench: Bench) -> Iterator[str]:
    """Indexing by one worker and by two, and how busy it keeps a hundred simulated ones"""
    yield bench.run_program("indexing_scaling", _corel(bench), "real", bench.sized(2000, 20))
    size = bench.sized((20_000, 100), (40, 4))
    yield bench.run_program("indexing_scaling", _coil(bench), "simulated", *size)


def load(bench: Bench) -> Iterator[str]:
    """Latency of Classify under load"""
    yield bench.run_program("load", _coil(bench), bench.sized(4, 0.5))


def kernels(bench: Bench) -> Iterator[str]:
    """Each vector kernel against its plain reference; reads nothing of DATA"""
    yield bench.run_program("kernels", f"--benchmark_min_time={bench.sized(0.1, 0.001)}")
