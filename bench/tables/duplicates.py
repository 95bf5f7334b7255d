"""The tables of `duplicates`: chess positions, and time."""

from collections.abc import Iterator
from statistics import mean

from harness.bocage import Database
from harness.boxes import Found, read_truth
from harness.context import Bench
from harness.markdown import header, percent, row, times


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
    photos = ("corel1k", "photos", "same")
    yield header("images", "how many", "time, against a tenth of them")
    for name, sets in {
        "photos": photos,
        "and fixed cameras": (*photos, "coil20", "neu", "boxes"),
    }.items():
        files, seconds = bench.sets.images(*sets), []
        for some in (files[::10], files):
            database = Database(bench)
            database.add(some)
            seconds.append(database.run("duplicates").seconds)
        yield row(name, f"{len(files):,}", times(seconds[1] / seconds[0]))
