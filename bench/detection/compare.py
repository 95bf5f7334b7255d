#!/usr/bin/python3
"""Prints the table of detection against SIFT, everything on one core.

    bench/detection/compare.py TASK VIEWS

TASK is a folder with train/, backgrounds/, scenes/ and boxes.csv, as the benchmark suite's
`make_tasks.py OUT coil20-scenes` lays out. VIEWS has class folders of other views of the objects,
on black, such as the test/ of its `coil20`. `scripts/install-packages bench` has what it needs.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import cv2
import scenes
from scenes import Found, Scenes
from sift import SURE_INLIERS, Sift

BINARY = Path(__file__).parents[2] / "build/bocage"


def bocage(database: Path, *words: str | Path) -> list[Any]:
    command = [BINARY, *words, "--db", database, "--threads", "1", "--json"]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def by_bocage(database: Path, asked: Scenes) -> dict[str, list[Found]]:
    def found(it: Any) -> Found:
        box = it["box"]
        return Found(
            it["confidence"], it["label"], (box["x"], box["y"], box["width"], box["height"])
        )

    lines = bocage(database, "detect", asked.folder, "--min-confidence", "0")
    return {Path(line["image"]).name: [found(it) for it in line["objects"]] for line in lines}


def cells(score: scenes.Score) -> str:
    quiet = "-" if score.quiet is None else f"{100 * score.quiet:.1f}"
    shares = f"{100 * score.precision:.1f} | {100 * score.recall:.1f}"
    return f"{score.average_precision:.3f} | {shares} | {quiet}"


def compare(title: str, asked: Scenes, database: Path, peer: Sift, any_angle: bool = False) -> None:
    start = time.perf_counter()
    ours = by_bocage(database, asked)
    middle = time.perf_counter()
    theirs = {
        name: peer.detect(scenes.read(asked.folder / name), any_angle) for name in asked.objects
    }
    our_time, their_time = middle - start, time.perf_counter() - middle
    pixels = sum(scenes.read(asked.folder / name).size for name in asked.objects)
    print(
        f"| {title} | {cells(scenes.score(asked, ours, 0.5))}"
        f" | {cells(scenes.score(asked, theirs, SURE_INLIERS))}"
        f" | {1e9 * our_time / pixels:.0f} | {their_time / our_time:.1f}× |",
        flush=True,
    )


def main(task: Path, views: Path, scratch: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    database = scratch / "db"
    model = bocage(database, "train", task / "train", "--backgrounds", task / "backgrounds")[-1]
    start = time.perf_counter()
    peer = Sift(task / "train")
    print(
        f"Bocage trains in {model['seconds']:.0f} s, into {model['bytes'] / 1e6:.1f} MB; "
        f"SIFT in {time.perf_counter() - start:.0f} s.\n"
    )
    measures = "AP | precision % | recall % | quiet %"
    print(f"| scenes | {measures} | SIFT's {measures} | ms a megapixel | SIFT's time / ours |")
    print("|---|" + "--:|" * 10)
    plain = scenes.of_task(task)
    for title, asked in {
        "as they are": plain,
        "blurred, relit, noisy": scenes.degraded(plain, scratch / "degraded"),
        "20 to 40% hidden": scenes.hidden(plain, scratch / "hidden"),
        "tiled 2 by 2": scenes.tiled(plain, scratch / "four", 2),
        "tiled 3 by 3": scenes.tiled(plain, scratch / "nine", 3),
    }.items():
        compare(title, asked, database, peer)
    bocage(database, "train", "--ignore-rotation")
    compare("as they are, with `--ignore-rotation`", plain, database, peer, any_angle=True)
    strewn = scenes.strewn(plain, views, scratch / "strewn")
    compare("at any angle, with `--ignore-rotation`", strewn, database, peer, any_angle=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
