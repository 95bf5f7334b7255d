"""The table of phone photos and their references in docs/benchmarks/real-photos.md."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from harness.bocage import Database
from harness.context import Bench
from harness.markdown import header, percent, row
from harness.sets import label_of
from peers.root_sift import RootSiftIndex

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

    yield header("reference first, %", *KINDS)
    database = Database(bench)
    database.add(stored)
    yield row("Bocage", *shares([matches[0] for matches in database.search(queries, "-k", 5)]))
    peer = RootSiftIndex(stored)
    yield row("RootSIFT with a homography", *shares([peer.best_match(it)[1] for it in queries]))
