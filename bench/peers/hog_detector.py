"""dlib's sliding windows of HOG features, with a structural SVM for each class."""

import math
import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
from harness.boxes import Box, Found, Scenes
from harness.context import Bench
from PIL import Image

# Scenes are enlarged, twice at most, until the smallest class fills the least window.
MIN_WINDOW, MAX_WINDOW = 48, 80
LEVEL_STEP = 6 / 5
# Training runs until it converges, so its time is set by the pixels that all classes share.
TRAINING_MEGAPIXELS = 70


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _write_dataset(scenes: dict[Path, list[Box]], path: Path) -> None:
    dataset = Element("dataset")
    images = SubElement(dataset, "images")
    for file, boxes in scenes.items():
        image = SubElement(images, "image", file=str(file))
        for box in boxes:
            sides = (str(round(side)) for side in box)
            SubElement(image, "box", dict(zip(("left", "top", "width", "height"), sides)))
    ElementTree(dataset).write(path)


def _richest(scenes: dict[Path, list[Box]], pixels: float) -> dict[Path, list[Box]]:
    """Those with the most objects, up to so many pixels."""
    chosen = {}
    for file in sorted(scenes, key=lambda file: -len(scenes[file])):
        chosen[file] = scenes[file]
        with Image.open(file) as image:
            pixels -= image.width * image.height
        if pixels <= 0:
            break
    return chosen


def _size_range(scenes: dict[Path, list[Box]]) -> tuple[float, float]:
    """Of the roots of the boxes' areas, but for the extremes."""
    sizes = [math.sqrt(box.area) for boxes in scenes.values() for box in boxes]
    return float(np.percentile(sizes, 10)), float(np.percentile(sizes, 99))


class HogDetector:
    def __init__(self, bench: Bench, scenes: Scenes) -> None:
        self._program = bench.programs / "bocage_hog_detector"
        self._labels = sorted({it.label for objects in scenes.values() for it in objects})
        classes = [
            {file: [it.box for it in scenes[file] if it.label == label] for file in scenes}
            for label in self._labels
        ]
        self._sizes = [_size_range(it) for it in classes]
        self._scale = float(np.clip(MIN_WINDOW / min(self._sizes)[0], 1, 2))
        pixels = bench.sized(TRAINING_MEGAPIXELS, 1) * 1e6 / len(classes)
        start = _children_seconds()
        self._models = [self._train(it, pixels, bench.new_folder()) for it in classes]
        self.training_seconds = _children_seconds() - start

    def _train(self, scenes: dict[Path, list[Box]], pixels: float, folder: Path) -> Path:
        smallest, largest = _size_range(scenes)
        window = min(MAX_WINDOW, self._scale * smallest)
        shapes = [box.width / box.height for boxes in scenes.values() for box in boxes]
        stretch = math.sqrt(np.median(shapes))
        # A class of large objects is learned on smaller copies, and so on more of them.
        scale = window / smallest
        _write_dataset(_richest(scenes, pixels / scale**2), folder / "dataset.xml")
        levels = 1 + math.ceil(math.log(largest * self._scale / window, LEVEL_STEP))
        settings = (scale, round(window * stretch), round(window / stretch), levels)
        self._run("train", folder / "dataset.xml", *settings, folder / "model")
        return folder / "model"

    def detect(self, files: list[Path]) -> tuple[Scenes, float]:
        """The objects in each file, and the processor time taken. Sure ones score over 0."""
        start = _children_seconds()
        lines = self._run("detect", self._scale, *self._models, paths=files).splitlines()
        seconds = _children_seconds() - start
        return {file: self._parse(line) for file, line in zip(files, lines, strict=True)}, seconds

    def _parse(self, line: str) -> list[Found]:
        """Leaves out sizes far from a class's own, where it learned no background either."""
        found = []
        for model, score, *sides in np.array(line.split(), float).reshape(-1, 6):
            box, (smallest, largest) = Box(*sides), self._sizes[int(model)]
            if smallest / LEVEL_STEP <= math.sqrt(box.area) <= largest * LEVEL_STEP:
                found.append(Found(score, self._labels[int(model)], box))
        return found

    def _run(self, *words: object, paths: Sequence[Path] = ()) -> str:
        command = [str(word) for word in (self._program, *words)]
        return subprocess.check_output(command, input="\n".join(map(str, paths)), text=True)
