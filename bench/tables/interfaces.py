"""The tables of docs/benchmarks/interfaces.md."""

import resource
import time
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import bocage
import numpy as np
from harness.bocage import Database
from harness.context import Bench
from harness.interfaces import (
    Interface,
    Job,
    Task,
    through_commands,
    through_grpc,
    through_http,
    through_python,
)
from harness.markdown import header, row, times
from harness.server import Served, serving
from PIL import Image

LARGE_SIZE = 4000, 3000
# How many small and large images take a third of a second or more.
BATCH_SIZES: dict[Task, tuple[int, int]] = {
    "classify": (300, 12),
    "detect": (30, 3),
    "search": (60, 8),
    "add": (120, 12),
}
FRAME_SIZES = (320, 240), (640, 480), (1920, 1080)


class Cost(NamedTuple):
    """Milliseconds for each image."""

    elapsed: float
    cpu: float  # Of the client and the server together.


def _cpu_seconds(server: Served) -> float:
    clock_of_server = ~server.pid << 3 | 2  # Python lacks clock_getcpuclockid.
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    own = time.process_time() + children.ru_utime + children.ru_stime
    return own + time.clock_gettime(clock_of_server)


def _cost(server: Served, work: Callable[[], object], images: int) -> Cost:
    cpu, start = _cpu_seconds(server), time.perf_counter()
    work()
    elapsed = time.perf_counter() - start
    return Cost(1000 * elapsed / images, 1000 * (_cpu_seconds(server) - cpu) / images)


def _cell(cost: Cost) -> str:
    return "{:.{digits}f} ({:.{digits}f})".format(*cost, digits=1 if cost.cpu < 100 else 0)


def _spread(costs: list[Cost]) -> str:
    return "{} ({})".format(*(times(max(column) / min(column)) for column in zip(*costs)))


def _large_photos(bench: Bench, photos: list[Path]) -> list[Path]:
    """Mosaics, which unlike enlargements have the detail and the bytes of a camera's files."""
    tiles = [tile for tile in map(Image.open, photos[:300]) if tile.width > tile.height]
    folder, rng = bench.new_folder(), np.random.default_rng(0)
    size, (across, down) = bench.sized(LARGE_SIZE, (1200, 900)), tiles[0].size
    for number in range(max(large for _, large in BATCH_SIZES.values())):
        mosaic = Image.new("RGB", size)
        for corner in product(range(0, size[0], across), range(0, size[1], down)):
            mosaic.paste(tiles[rng.integers(len(tiles))], corner)
        mosaic.save(folder / f"{number}.jpg", quality=85)
    return sorted(folder.iterdir())


def _do_all(interface: Interface, jobs: list[Job]) -> None:
    for job in jobs:
        if interface(job) != len(job.files):
            raise OSError(f"some images failed to {job.task}")


def _compare(
    server: Served, ways: dict[str, Interface], files: dict[str, list[Path]], is_batched: bool
) -> Iterator[str]:
    yield header("task", "input", *ways, "worst / best", text_columns=2)
    for task, sizes in BATCH_SIZES.items():
        for (kind, all_files), size in zip(files.items(), sizes):
            costs = []
            for name, interface in ways.items():
                # Adding is timed in a new collection, where no file is known.
                collection = uuid.uuid4().hex if task == "add" else "default"
                alone = 2 if name == "command" else max(2, size // 3)
                chosen = all_files[: size if is_batched else alone]
                groups = [chosen] if is_batched else [[file] for file in chosen]
                jobs = [Job(task, collection, group) for group in groups]
                costs.append(_cost(server, partial(_do_all, interface, jobs), len(chosen)))
            yield row(task, kind, *map(_cell, costs), _spread(costs))


def _frames(server: Served, photo: Path, repeats: int) -> Iterator[str]:
    def repeat(method: Callable[[object], object], frame: object) -> None:
        for _ in range(repeats):
            method(frame)

    titles = [f"{width}×{height}" for width, height in FRAME_SIZES]
    yield header("task", "frame", *titles, f"{titles[2]} / {titles[1]}", text_columns=2)
    images = [Image.open(photo).resize(size) for size in FRAME_SIZES]
    kinds = {"NumPy": list(map(np.asarray, images)), "Pillow": images}
    with bocage.connect(server.grpc) as client:
        for (task, method), (kind, frames) in product(
            [("classify", client.classify), ("search", client.search)], kinds.items()
        ):
            repeat(method, frames[0])
            costs = [_cost(server, partial(repeat, method, frame), repeats) for frame in frames]
            yield row(task, kind, *map(_cell, costs), _spread(costs[1:]))


def interfaces(bench: Bench) -> Iterator[str]:
    """Each task through the commands, gRPC, HTTP and Python"""
    themes, objects = bench.sets.classes("corel1k"), bench.sets.classes("coil20")[:4]
    photos = [photo for group in zip(*themes) for photo in group]
    database = Database(bench)
    views = [view for views in objects for view in views[::6]]
    database.train(views, "--backgrounds", bench.folder_of(photos[-10:]))
    database.add(photos[-200:])
    files = {"small": photos, "12 MP": _large_photos(bench, photos)}
    with serving(bench, database.path) as server:
        ways = {
            "command": through_commands(bench.programs / "bocage", server.grpc),
            "gRPC": through_grpc(server.grpc),
            "HTTP": through_http(server.http),
            "Python": through_python(server.grpc),
        }
        for task, chosen in product(BATCH_SIZES, files.values()):
            collection = "warm" if task == "add" else "default"
            ways["Python"](Job(task, collection, chosen[:1]))  # Loads the model and the indexes.
        for title, is_batched in ("Many images", True), ("One image a call", False):
            yield f"{title}: milliseconds an image, elapsed (and of CPU)\n"
            yield from _compare(server, ways, files, is_batched)
            yield ""
        yield "Frames in memory, from Python\n"
        yield from _frames(server, photos[0], bench.sized(20, 1))
