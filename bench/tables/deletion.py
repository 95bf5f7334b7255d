"""The table of deletions in docs/storage.md."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from harness.bocage import Database, run
from harness.context import Bench
from harness.markdown import header, row
from harness.server import serving

# A server frees space in the background.
SETTLING_SECONDS = 1.5


def _size(folder: Path) -> str:
    return f"{sum(file.stat().st_size for file in folder.rglob('*')) / 2**20:.1f} MiB"


def deletion(bench: Bench) -> Iterator[str]:
    """The time that deleting takes, and the space that it frees"""
    embedded, served = Database(bench), Database(bench)
    ids = embedded.add(bench.sets.images("corel1k"))
    shutil.copytree(embedded.path, served.path)
    yield header("step", "embedded", "with `--server`", "size afterwards", text_columns=4)
    yield row("at the start", "", "", _size(embedded.path))
    with serving(bench, served.path) as (_, address, _):
        for step, words in {
            "delete one image": ["images", "delete", ids[0]],
            "delete every second image": ["images", "delete", *ids[1::2]],
            "delete the collection": ["collections", "delete", "default", "--yes"],
        }.items():
            outcomes = embedded.run(*words), run(bench, *words, "--server", address)
            time.sleep(SETTLING_SECONDS)
            sizes = dict.fromkeys([_size(embedded.path), _size(served.path)])
            yield row(step, *(f"{it.seconds:.2f} s" for it in outcomes), " and ".join(sizes))
