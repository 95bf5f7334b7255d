"""What `evaluate` returns, from the JSON of the command that does the measuring."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from bocage import _sources
from bocage._errors import InvalidArgumentError
from bocage._pictures import Shown
from bocage._pixels import Encoding
from bocage._program import Json
from bocage._results import Failure, warn_of
from bocage._sources import Source

_Record = TypeVar("_Record")


@dataclass(frozen=True)
class ClassFigures:
    """A class's precision, or None if it was never the answer, and its recall, likewise."""

    label: str
    images: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Mistake:
    """How many images of the class `label` got `answer`."""

    label: str
    answer: str
    images: int


@dataclass(frozen=True)
class Threshold:
    """The share of images that are answered at a `min_confidence`, and the accuracy of those."""

    min_confidence: float
    answered: float
    accuracy: float | None


@dataclass(frozen=True)
class Evaluation(Shown):
    """How a model does on labelled images.

    `trained_on` counts those that it was trained on, and `copies` maps those that are copies of
    training images to their ids. Both are None for an imported model.
    """

    model: str
    images: int
    accuracy: float
    balanced_accuracy: float
    baseline_accuracy: float
    calibration_error: float
    unknown: int
    trained_on: int | None
    copies: dict[str, str] | None
    missing_labels: list[str]
    thresholds: list[Threshold]
    classes: list[ClassFigures]
    confusions: list[Mistake]
    page: str | None = field(repr=False, compare=False)  # The report's HTML, if one was made.


@dataclass(frozen=True)
class DetectionCounts:
    """What was found at the minimum confidence, at an IoU of 0.5."""

    objects: int
    found: int
    misses: int
    false_alarms: int
    precision: float | None
    recall: float | None
    count_error: float


@dataclass(frozen=True)
class DetectionClassFigures(DetectionCounts):
    """A class's average precision at an IoU of 0.5, and its mean from there to 0.95."""

    label: str
    ap50: float | None
    ap: float | None


@dataclass(frozen=True)
class SceneMistakes:
    """What went wrong in one scene."""

    image: str
    misses: int
    false_alarms: int


@dataclass(frozen=True)
class DetectionEvaluation(DetectionCounts, Shown):
    """How a model does on scenes with boxes. `stored` counts those that the collection has."""

    model: str
    scenes: int
    map50: float | None
    map: float | None
    min_confidence: float
    classes: list[DetectionClassFigures]
    mistakes: list[SceneMistakes]
    missing_labels: list[str]
    stored: int
    page: str | None = field(repr=False, compare=False)


def _from_json(kind: type[_Record], told: Json, **converted: object) -> _Record:
    """Passes over the keys that a later program adds."""
    record: Any = kind
    return kind(**{each.name: (told | converted)[each.name] for each in fields(record)})


def to_evaluation(
    told: Json, page: str | None, names: dict[str, str]
) -> Evaluation | DetectionEvaluation:
    """`names` is what `write_list` returned, if the command was given its list."""

    def name_of(item: Json) -> str:
        return names.get(item["image"], item["image"])

    if "scenes" in told:
        return _from_json(
            DetectionEvaluation,
            told,
            classes=[_from_json(DetectionClassFigures, it) for it in told["classes"]],
            mistakes=[_from_json(SceneMistakes, it, image=name_of(it)) for it in told["mistakes"]],
            page=page,
        )
    copies = told["copies"]
    return _from_json(
        Evaluation,
        told,
        copies=None if copies is None else {name_of(it): it["copy_of"] for it in copies},
        thresholds=[_from_json(Threshold, it) for it in told["thresholds"]],
        classes=[_from_json(ClassFigures, it) for it in told["classes"]],
        confusions=[_from_json(Mistake, it) for it in told["confusions"]],
        page=page,
    )


def renamed(failures: list[str], names: dict[str, str]) -> Iterator[str]:
    """The command's messages, with the caller's names in place of those that `write_list` made."""
    for failure in failures:
        parts = re.fullmatch(r".*, line \d+: (.*/image-\d+)(: .*)", failure)
        yield names[parts[1]] + parts[2] if parts and parts[1] in names else failure


def write_list(
    examples: Iterable[Source | Failure], encoding: Encoding, listing: Path
) -> dict[str, str]:
    """Saves images beside a list of their labels or boxes. Returns their names, by new path."""
    names: dict[str, str] = {}
    failures: list[Failure] = []
    labels: list[list[object]] = []
    boxes: list[list[object]] = []
    for batch in _sources.read_in_batches(examples, encoding):
        failures.extend(item for item in batch if isinstance(item, Failure))
        for source, content in (item for item in batch if not isinstance(item, Failure)):
            file = listing.with_name(f"image-{len(names)}")
            names[str(file)] = source.name
            if source.path:
                file.symlink_to(source.path.absolute())
            else:
                file.write_bytes(content)
            if (annotation := source.annotation) is None:
                labels.append([file.name, source.label])
                continue
            rows = [
                [file.name, it.label, it.x, it.y, it.width, it.height, is_crowd]
                for is_crowd, group in [(False, annotation.boxes), (True, annotation.crowds)]
                for it in group
            ]
            boxes.extend(rows or [[file.name]])
    if bool(labels) == bool(boxes):
        cause = f"; {failures[0]}" if failures else ""
        raise InvalidArgumentError(f"give either images with labels, or scenes with boxes{cause}")
    warn_of(failures)
    header = ["path", "label", *(["x", "y", "width", "height", "iscrowd"] if boxes else [])]
    with listing.open("w", encoding="utf-8", newline="") as file_of_list:
        csv.writer(file_of_list, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *labels, *boxes])
    return names
