"""The tables of phone photos and their references, and of the keypoints that match them."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import cv2
from harness.bocage import Database
from harness.context import Bench
from harness.images import read_grey
from harness.markdown import header, percent, row, times
from harness.sets import label_of
from peers.root_sift import RootSiftIndex

POINTS = 480
KINDS = "covers", "paintings", "buildings"
DISTRACTORS = "corel1k", "photos/flowers", "photos/caltech"
MORE_DISTRACTORS = "coil20", "neu", "photos/beans", "photos/grocery", "photos/rubbish", "boxes"


def same_thing(bench: Bench) -> Iterator[str]:
    """Phone photos of covers, paintings and buildings, against RootSIFT"""
    queries = bench.sets.images(*(f"same/queries/{kind}" for kind in KINDS))
    stored = bench.sets.images("same/references", *DISTRACTORS)

    def shares(firsts: list[Path]) -> Iterator[str]:
        references = bench.sets.root / "same/references"
        for kind in KINDS:
            pairs = [pair for pair in zip(queries, firsts) if label_of(pair[0]) == kind]
            yield percent(mean(first == references / kind / it.name for it, first in pairs), 0)

    yield header("reference first, %", *KINDS, "time")
    database, peer = Database(bench), RootSiftIndex(stored)
    database.add(stored)
    start = time.perf_counter()
    ours = [matches[0] for matches in database.search(queries, "-k", 5)]
    middle = time.perf_counter()
    theirs = [peer.best_match(it)[1] for it in queries]
    yield row("Bocage", *shares(ours), times((middle - start) / (time.perf_counter() - middle)))
    yield row("RootSIFT with a homography", *shares(theirs), "1×")


def keypoints(bench: Bench) -> Iterator[str]:
    """Finding and describing keypoints, against OpenCV's SIFT and ORB"""
    files = bench.sets.images("corel1k")
    greys = [read_grey(file) for file in files]
    ours = bench.run_program("keypoint_speed", bench.folder_of(files)).splitlines()
    figures = {
        name: tuple(map(float, line.split()))
        for name, line in zip(("Bocage, to store", "Bocage, for a query"), ours)
    }
    for name, finder in {"SIFT": cv2.SIFT_create(POINTS), "ORB": cv2.ORB_create(POINTS)}.items():
        start = time.perf_counter()
        count = mean(len(finder.detectAndCompute(grey, None)[0]) for grey in greys)
        figures[name] = 1000 * (time.perf_counter() - start) / len(greys), count
    yield header("keypoints", "points", "time")
    for name, (milliseconds, count) in figures.items():
        yield row(name, round(count), times(milliseconds / figures["SIFT"][0]))
