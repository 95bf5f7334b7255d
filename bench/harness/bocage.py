"""Bocage, driven through its command line."""

import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness.boxes import Box, Found, Scenes
from harness.context import Bench

Json = dict[str, Any]


@dataclass
class Outcome:
    lines: list[Json]
    seconds: float  # Start-up included.
    peak_mb: float
    cpu_seconds: float

    @property
    def last(self) -> Json:
        return self.lines[-1]


def run(bench: Bench, *words: object) -> Outcome:
    # GNU time gives the peak, as a direct child's would count this process's memory too.
    peak = bench.scratch / "peak"
    command = ["time", "--format=%M %U %S", f"--output={peak}", bench.programs / "bocage", *words]
    start = time.perf_counter()
    output = subprocess.check_output([*map(str, command), "--json"], text=True)
    seconds = time.perf_counter() - start
    lines = [json.loads(line) for line in output.splitlines()]
    kilobytes, *cpu = map(float, peak.read_text().split())
    return Outcome(lines, seconds, kilobytes / 1000, sum(cpu))


class Database:
    """A new database. What it stores for search, and what it is asked, has no telling name."""

    def __init__(self, bench: Bench) -> None:
        self.path = bench.new_folder() / "db"
        self._bench = bench
        self._stored: dict[str, Path] = {}

    def run(self, *words: object) -> Outcome:
        return run(self._bench, *words, "--db", self.path)

    def train(self, files: list[Path], *options: object) -> Outcome:
        """With no files, trains again on those that are stored."""
        folder = [self._bench.folder_of(files)] if files else []
        few_trees = ["--trees", "10"] if self._bench.sets.sample else []
        return self.run("train", *folder, *options, *few_trees)

    def evaluate(self, files: list[Path]) -> Outcome:
        return self.run("evaluate", self._bench.folder_of(files))

    def add(self, files: list[Path]) -> list[str]:
        """Returns the images' ids."""
        outcome = self.ask("add", files)
        ids = [line["id"] for line in outcome.lines]
        self._stored.update(zip(ids, files))
        return ids

    def ask(self, command: str, files: list[Path], *options: object) -> Outcome:
        """The outcome has a line for each file, in their order."""
        folder, order = self._bench.new_folder(), np.random.default_rng(1).permutation(len(files))
        names = [f"{number:06}{file.suffix}" for number, file in zip(order, files)]
        for name, file in zip(names, files):
            shutil.copyfile(file, folder / name)
        outcome = self.run(command, folder, *options)
        by_name = {Path(line["image"]).name: line for line in outcome.lines}
        outcome.lines = [by_name[name] for name in names]
        return outcome

    def search(self, files: list[Path], *options: object) -> list[list[Path]]:
        """The files that match each, best first."""
        lines = self.ask("search", files, *options).lines
        return [[self._stored[match["id"]] for match in line["matches"]] for line in lines]

    def scenes(self) -> Scenes:
        """The stored boxes, by the path that each image was added from."""
        return {
            Path(image["id"]): [
                Found(1, it["label"], Box(*(it[side] for side in Box._fields)))
                for it in image["boxes"]
            ]
            for image in self.run("images", "list").lines
            if "boxes" in image
        }

    def share_unknown(self, files: list[Path]) -> float:
        return float(np.mean([line["unknown"] for line in self.ask("classify", files).lines]))

    def detect(self, files: list[Path]) -> tuple[dict[Path, list[Found]], float]:
        """The objects in each file, at any confidence, and the seconds taken."""
        outcome = self.ask("detect", files, "--min-confidence", 0)
        return {
            file: [Found(it["confidence"], it["label"], Box(**it["box"])) for it in line["objects"]]
            for file, line in zip(files, outcome.lines)
        }, outcome.seconds
