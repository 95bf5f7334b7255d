"""The tables of `duplicates`: chess positions, and time."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from harness.bocage import Database
from harness.boxes import Found, read_truth
from harness.context import Bench
from harness.markdown import header, percent, row, times

RUN = 72


def _is_same_position(one: list[Found], other: list[Found]) -> bool:
    return len(one) == len(other) and all(any(map(piece.matches, other)) for piece in one)


def duplicates(bench: Bench) -> Iterator[str]:
    """Different shots from a fixed camera that are grouped as duplicates"""
    boards, database = bench.sets.images("boxes/chess/test/images"), Database(bench)
    truth = read_truth(bench.sets.file("boxes/chess/truth.csv"), boards)
    database.add(boards)
    grouped = sum(len(group["images"]) for group in database.run("duplicates").lines)
    repeats = mean(
        any(_is_same_position(truth[one], truth[other]) for other in boards if other != one)
        for one in boards
    )
    yield header("chess positions from one camera", "%")
    yield row("put in a group of duplicates", percent(grouped / len(boards), 0))
    yield row("that repeat a position", percent(repeats, 0))


def duplicates_scale(bench: Bench) -> Iterator[str]:
    """The time of `duplicates` on ten times the images"""
    files = bench.sets.images("corel1k", "photos", "same", "coil20", "neu")

    def seconds(some: list[Path]) -> float:
        database = Database(bench)
        database.add(some)
        return database.run("duplicates").cpu_seconds

    whole = seconds(files)
    runs = [file for start in range(0, len(files), 10 * RUN) for file in files[start : start + RUN]]
    yield header(f"{len(files):,} images, against a tenth", "time")
    yield row(f"in runs of {RUN}", times(whole / seconds(runs)))
    yield row("one by one", times(whole / seconds(files[::10])))
