"""A coordinator and workers on loopback, which stop when their block ends."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from harness.context import Bench


@contextmanager
def running(bench: Bench, *words: object) -> Iterator[tuple["subprocess.Popen[bytes]", Path]]:
    """Gives the process and its log."""
    log = bench.new_folder() / "log"
    command = [bench.programs / "bocage", *words, "--log-format", "json"]
    with log.open("w") as stream, subprocess.Popen([*map(str, command)], stderr=stream) as process:
        try:
            yield process, log
        finally:
            process.terminate()


class Served(NamedTuple):
    pid: int
    grpc: str
    http: str


@contextmanager
def serving(bench: Bench, database: Path) -> Iterator[Served]:
    """A coordinator that has no workers of its own."""
    ports = "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"
    with running(bench, "serve", "--db", database, *ports, "--local-workers", 0) as (process, log):
        while "serving gRPC" not in (text := log.read_text()):
            if process.poll() is not None:
                raise OSError(f"bocage serve ended: {text}")
            time.sleep(0.1)
        told = {key: value for it in text.splitlines() for key, value in json.loads(it).items()}
        yield Served(process.pid, told["address"], urlsplit(told["url"]).netloc)
