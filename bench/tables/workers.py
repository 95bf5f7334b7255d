"""The figure of two workers in docs/benchmarks/cluster.md."""

import time
from collections.abc import Iterator
from contextlib import ExitStack

from harness.bocage import Database, run
from harness.context import Bench
from harness.server import running, serving
from tasks.classes import coil20

# Long enough for an idle worker to empty its caches.
IDLE_SECONDS = 6


def workers(bench: Bench) -> Iterator[str]:
    """Training with one worker process, and with two"""
    database, trees, models = Database(bench), bench.sized(640, 10), []
    database.run("add", bench.folder_of(coil20(bench).train))
    with serving(bench, database.path) as (_, address, _), ExitStack() as started:
        for _ in range(2):
            started.enter_context(
                running(bench, "worker", "--coordinator", address, "--threads", 1)
            )
            time.sleep(bench.sized(IDLE_SECONDS, 0))
            models.append(run(bench, "train", "--server", address, "--trees", trees).last)
    one, two = models
    yield (
        f"Two workers of one thread train {one['seconds'] / two['seconds']:.2f} times as fast as "
        f"one: {trees} trees in {two['seconds']:.1f} s against {one['seconds']:.1f} s."
    )
    is_same = one["fingerprint"] == two["fingerprint"]
    yield f"The fingerprints {'are the same' if is_same else 'differ'}."
