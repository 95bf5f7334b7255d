"""Scenes with known objects, harder copies of them, and how answers are scored."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy

Pixels = Any
Box = tuple[int, int, int, int]  # x, y, width, height


class Found(NamedTuple):
    confidence: float
    label: str
    box: Box


@dataclass
class Scenes:
    folder: Path
    objects: dict[str, list[Found]]  # By the name of the scene's file.


def read(path: Path) -> Pixels:
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)


def of_task(task: Path) -> Scenes:
    scenes = Scenes(task / "scenes", {file.name: [] for file in sorted(task.glob("scenes/*"))})
    with open(task / "boxes.csv") as table:
        for name, label, x, y, width, height in list(csv.reader(table))[1:]:
            scenes.objects[name].append(Found(1, label, (int(x), int(y), int(width), int(height))))
    return scenes


def _edited(scenes: Scenes, out: Path, edit: Callable[[Pixels, list[Found]], Pixels]) -> Scenes:
    out.mkdir()
    for name, objects in scenes.objects.items():
        cv2.imwrite(str(out / name), edit(read(scenes.folder / name), objects))
    return Scenes(out, scenes.objects)


def degraded(scenes: Scenes, out: Path) -> Scenes:
    """Blurred, relit and noisy."""
    dice = numpy.random.default_rng(0)

    def degrade(scene: Pixels, _: list[Found]) -> Pixels:
        soft = cv2.GaussianBlur(scene, (0, 0), dice.uniform(0.8, 1.6)) / 255
        lit = 255 * dice.uniform(0.5, 1) * soft ** dice.uniform(0.7, 1.4)
        return (lit + dice.normal(0, 4, lit.shape)).clip(0, 255).astype(numpy.uint8)

    return _edited(scenes, out, degrade)


def hidden(scenes: Scenes, out: Path) -> Scenes:
    """From 20 to 40% of each object, on one side, is behind part of an empty scene."""
    dice = numpy.random.default_rng(0)
    empty = [name for name, objects in scenes.objects.items() if not objects]

    def hide(scene: Pixels, objects: list[Found]) -> Pixels:
        for _, _, (x, y, width, height) in objects:
            place, turns = numpy.s_[y : y + height, x : x + width], dice.integers(4)
            cover = numpy.rot90(read(scenes.folder / dice.choice(empty))[place], turns)
            rows = int(len(cover) * dice.uniform(0.2, 0.4))
            numpy.rot90(scene[place], turns)[:rows] = cover[:rows]
        return scene

    return _edited(scenes, out, hide)


def tiled(scenes: Scenes, out: Path, across: int) -> Scenes:
    """Each is `across` by `across` of the others."""
    out.mkdir()
    large, names = Scenes(out, {}), list(scenes.objects)
    for first in range(0, len(names) - across**2 + 1, across**2):
        group = numpy.reshape(names[first : first + across**2], (across, across))
        pictures = [[read(scenes.folder / name) for name in row] for row in group]
        cv2.imwrite(str(out / names[first]), numpy.block(pictures))
        down, along = pictures[0][0].shape
        large.objects[names[first]] = [
            Found(1, label, (x + column * along, y + row * down, width, height))
            for (row, column), name in numpy.ndenumerate(group)
            for _, label, (x, y, width, height) in scenes.objects[name]
        ]
    return large


def at_angle(view: Pixels, degrees: float, scale: float = 1) -> Pixels:
    """The view turned, on a black square that holds it at any angle."""
    side = round(scale * numpy.hypot(*view.shape))
    middle = numpy.array(view.shape[::-1]) / 2
    pose = cv2.getRotationMatrix2D(tuple(middle), degrees, scale)
    pose[:, 2] += side / 2 - middle
    return cv2.warpAffine(view, pose, (side, side))


def strewn(scenes: Scenes, views: Path, out: Path) -> Scenes:
    """New scenes on the empty ones, with up to four of `views` each, at any angle."""
    out.mkdir()
    dice, made = numpy.random.default_rng(0), Scenes(out, {})
    empty = [name for name, objects in scenes.objects.items() if not objects]
    files = sorted(views.glob("*/*"))
    for number, name in enumerate(scenes.objects):
        scene = read(scenes.folder / empty[number // 5 % len(empty)])
        cell_height, cell_width = scene.shape[0] // 2, scene.shape[1] // 3
        made.objects[name] = []
        for cell in dice.permutation(6)[: number % 5]:
            file = files[dice.integers(len(files))]
            view = read(file)
            solid = (view > 12).astype(numpy.uint8)
            contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            cv2.drawContours(solid, contours, -1, 255, cv2.FILLED)
            pose = dice.uniform(0, 360), dice.uniform(90, 150) / max(view.shape)
            view, opacity = at_angle(view, *pose), at_angle(solid, *pose) / 255
            left, top, width, height = cv2.boundingRect((opacity > 0.5).astype(numpy.uint8))
            x = int(cell % 3 * cell_width + dice.integers(cell_width - width + 1))
            y = int(cell // 3 * cell_height + dice.integers(cell_height - height + 1))
            part = numpy.s_[top : top + height, left : left + width]
            place = scene[y : y + height, x : x + width]
            place[:] = place * (1 - opacity[part]) + view[part] * opacity[part]
            made.objects[name].append(Found(1, file.parent.name, (x, y, width, height)))
        cv2.imwrite(str(out / name), scene)
    return made


def shared_area(a: Box, b: Box) -> int:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return max(0, width) * max(0, height)


def overlap(a: Box, b: Box) -> float:
    return shared_area(a, b) / (a[2] * a[3] + b[2] * b[3] - shared_area(a, b))


class Score(NamedTuple):
    average_precision: float
    # Of the answers that reach a threshold:
    precision: float
    recall: float
    quiet: float | None  # The share of empty scenes that get none.


def score(scenes: Scenes, answers: dict[str, list[Found]], threshold: float) -> Score:
    """An answer is right if it names an object not yet found, and overlaps it by half."""
    left = {name: list(objects) for name, objects in scenes.objects.items()}
    ranked = sorted(((one, name) for name in answers for one in answers[name]), reverse=True)
    rights = []
    for one, name in ranked:
        same = [
            it for it in left[name] if it.label == one.label and overlap(it.box, one.box) >= 0.5
        ]
        rights.append(bool(same))
        if same:
            left[name].remove(same[0])
    total = sum(map(len, scenes.objects.values()))
    precisions = numpy.cumsum(rights) / numpy.arange(1, len(rights) + 1)
    taken = [right for right, (one, _) in zip(rights, ranked) if one.confidence >= threshold]
    quiet = [
        all(one.confidence < threshold for one in answers[name])
        for name, objects in scenes.objects.items()
        if not objects
    ]
    return Score(
        average_precision=float(precisions[rights].sum() / total),
        precision=sum(taken) / max(1, len(taken)),
        recall=sum(taken) / total,
        quiet=sum(quiet) / len(quiet) if quiet else None,
    )
