"""What the client returns: plain values that `dataclasses.asdict` and pandas take as they are."""

from __future__ import annotations

import sys
import warnings
from collections import Counter
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple, TypeVar

from bocage._boxes import Box, to_boxes
from bocage._errors import SkippedImageWarning
from bocage._pictures import Shown
from bocage.v1 import common_pb2, images_pb2, recognition_pb2

_Answer = TypeVar("_Answer")


class Region(NamedTuple):
    """A box in the pixels of an upright original, from its top left corner."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Failure:
    """An image of a batch that could not be read. `image` is its path, id or place."""

    image: str
    error: Exception

    def __str__(self) -> str:
        return f"{self.image}: {getattr(self.error, 'strerror', None) or self.error}"


class Answers(list[_Answer | Failure], Shown):
    """A list with an answer or a `Failure` for each image, in order."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns from the caller's own line, however deep in this package it is called."""
    level = 2
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(message, category, stacklevel=level)


def warn_of(failures: list[Failure]) -> None:
    if failures:
        warn("left out " + "\n  and ".join(map(str, failures)), SkippedImageWarning)


@dataclass(frozen=True, repr=False)
class AddReport:
    """The ids that `add` stored, by what became of them, and the images that failed.

    `blank` are those of the stored ones whose picture is of one tone.
    """

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        """Every id that is stored now."""
        return self.added + self.replaced + self.unchanged

    def __repr__(self) -> str:
        shown = [kind for kind, images in vars(self).items() if images or kind != "blank"]
        counts = ", ".join(f"{len(getattr(self, kind))} {kind}" for kind in shown)
        return f"<AddReport: {counts}>"


@dataclass(frozen=True)
class ReindexReport:
    """How many images `reindex` checked and repaired, and the ids of those to add again."""

    checked: int
    reindexed: int
    damaged: list[str]


@dataclass(frozen=True)
class StoredImage(Shown):
    """An image of a collection. Its label is empty if it has none."""

    id: str
    label: str
    metadata: dict[str, str]
    width: int
    height: int
    _: KW_ONLY
    boxes: list[Box] | None = None  # None if it is not annotated.
    # The facts of its file. The first three are None if an older Bocage added it.
    file_size: int | None = field(default=None, compare=False)
    format: str | None = field(default=None, compare=False)
    jpeg_quality: int | None = field(default=None, compare=False)  # From 1 to 100, for a JPEG.
    colour: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Progress:
    """Where a training run stands. The totals grow if the classes prove hard."""

    run: str
    trees: int
    total_trees: int
    workers: int
    _: KW_ONLY
    tasks: int = 0
    total_tasks: int = 0

    def __str__(self) -> str:
        done, total, unit = self.trees, self.total_trees, "trees"
        if done == total and self.tasks < self.total_tasks or total == 0:  # Not all grow trees.
            done, total, unit = self.tasks, self.total_tasks, "tasks"
        waiting = self.workers == 0 and done < total
        return f"{done} of {total} {unit}" + waiting * ", waiting for a worker"


@dataclass(frozen=True)
class Confusion:
    """How many images of the class `label` got `answer`, with the ids of at most 50."""

    label: str
    answer: str
    images: int
    ids: list[str]


@dataclass(frozen=True)
class Suspect:
    """A training image that has `label` and looks like `answer`."""

    id: str
    label: str
    answer: str
    confidence: float


@dataclass(frozen=True)
class ClassScore:
    """How many of a class's images were scored, and the share that got the right answer.

    `groups` counts the independent groups that its training images form.
    """

    label: str
    images: int
    groups: int
    recall: float


@dataclass(frozen=True)
class Estimate:
    """How a model does on training images, each held out of training with the rest of its group.

    `baseline_accuracy` is that of always guessing the commonest class. The figures say little of
    new scenes for the labels in `too_few_groups`.
    """

    images: int
    accuracy: float
    balanced_accuracy: float
    calibration_error: float
    confusions: list[Confusion]
    mislabelled: list[Suspect]
    _: KW_ONLY
    baseline_accuracy: float = 0
    groups: int = 0
    classes: list[ClassScore] = field(default_factory=list)
    too_few_groups: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class DetectionEstimate:
    """How a detector does on held-out scenes: mAP at IoU 0.5, and at the default confidence."""

    scenes: int
    map50: float
    precision: float
    recall: float


@dataclass(frozen=True)
class Detector:
    """`unseparated` has the ids of the images that were used whole, having no plain backdrop."""

    backgrounds: int
    unseparated: list[str]
    scenes: int = 0
    boxes: int = 0
    estimate: DetectionEstimate | None = None


@dataclass(frozen=True)
class Backbone:
    """A pretrained network, which sees pictures at this width and height."""

    title: str
    digest: str
    size: int  # In bytes.
    width: int
    height: int
    channels: int


@dataclass(frozen=True)
class Model(Shown):
    """A trained forest. Equal images and options give equal fingerprints."""

    name: str
    fingerprint: str
    active: bool
    labels: list[str]
    images: int
    trees: int
    estimate: Estimate | None
    detector: Detector | None  # None unless it was trained with boxes or backgrounds.
    backbone: Backbone | None = None


class Guess(NamedTuple):
    """A class that an image may belong to."""

    label: str
    confidence: float


@dataclass(frozen=True)
class Classification(Shown):
    """The answer for one image. `label` is always the best guess, so check `unknown` first."""

    image: str
    label: str
    confidence: float
    unknown: bool
    top: list[Guess]
    model: str
    explanation: bytes | None = field(repr=False)  # A PNG, if asked for.
    _: KW_ONLY
    familiarity: float = 1  # How much it is like what the model was trained on, from 0 to 1.
    unsure: bool = False  # It is unknown only for want of confidence.


@dataclass(frozen=True)
class DetectedObject:
    """An object in a scene."""

    label: str
    confidence: float
    box: Region


@dataclass(frozen=True)
class Detections(Shown):
    """The answer for one scene, whose upright original has this width and height."""

    image: str
    width: int
    height: int
    objects: list[DetectedObject]  # Likeliest first.
    model: str
    drawing: bytes | None = field(repr=False)  # A JPEG, if asked for.

    @property
    def counts(self) -> Counter[str]:
        """How many objects have each label."""
        return Counter(each.label for each in self.objects)

    @property
    def boxes(self) -> list[Box]:
        """The objects, as `NewImage` and `update` take them."""
        return [Box(each.label, *each.box) for each in self.objects]


def to_image(image: images_pb2.Image) -> StoredImage:
    return StoredImage(
        id=image.id,
        label=image.label,
        metadata=dict(image.metadata),
        width=image.width,
        height=image.height,
        boxes=to_boxes(image.annotation) if image.HasField("annotation") else None,
        file_size=image.file_size or None,
        format=image.format or None,
        jpeg_quality=image.jpeg_quality or None,
        colour=image.colour,
    )


def _to_estimate(estimate: common_pb2.Estimate) -> Estimate:
    return Estimate(
        images=estimate.image_count,
        accuracy=estimate.accuracy,
        balanced_accuracy=estimate.balanced_accuracy,
        calibration_error=estimate.calibration_error,
        confusions=[
            Confusion(each.label, each.answer, each.image_count, list(each.image_ids))
            for each in estimate.confusions
        ],
        mislabelled=[
            Suspect(each.image_id, each.label, each.answer, each.confidence)
            for each in estimate.suspects
        ],
        baseline_accuracy=estimate.baseline_accuracy,
        groups=estimate.group_count,
        classes=[
            ClassScore(
                each.label, each.image_count, each.group_count, each.right_count / each.image_count
            )
            for each in estimate.classes
            if each.image_count > 0
        ],
        too_few_groups=list(estimate.labels_with_few_groups),
    )


def _to_detector(detector: common_pb2.Detector) -> Detector:
    scored = detector.estimate
    estimate = DetectionEstimate(scored.scene_count, scored.map50, scored.precision, scored.recall)
    return Detector(
        backgrounds=detector.background_count,
        unseparated=list(detector.unseparated_ids),
        scenes=detector.scene_count,
        boxes=detector.box_count,
        estimate=estimate if detector.HasField("estimate") else None,
    )


def to_backbone(backbone: common_pb2.Backbone) -> Backbone | None:
    if not backbone.digest:
        return None
    return Backbone(
        title=backbone.title,
        digest=backbone.digest,
        size=backbone.size_bytes,
        width=backbone.width,
        height=backbone.height,
        channels=backbone.channels,
    )


def to_model(model: common_pb2.Model) -> Model:
    return Model(
        name=model.name,
        fingerprint=model.fingerprint,
        active=model.active,
        labels=list(model.labels),
        images=model.image_count,
        trees=model.tree_count,
        estimate=_to_estimate(model.estimate) if model.HasField("estimate") else None,
        detector=_to_detector(model.detector) if model.HasField("detector") else None,
        backbone=to_backbone(model.backbone),
    )


def to_classification(
    image: str, answer: recognition_pb2.Classification, model: str
) -> Classification:
    return Classification(
        image=image,
        label=answer.label,
        confidence=answer.confidence,
        unknown=answer.unknown,
        top=[Guess(guess.label, guess.confidence) for guess in answer.top],
        model=model,
        explanation=answer.explanation or None,
        familiarity=answer.familiarity,
        unsure=answer.unsure,
    )


def to_region(region: common_pb2.Region) -> Region:
    return Region(region.x, region.y, region.width, region.height)


def to_detections(image: str, answer: recognition_pb2.Detections, model: str) -> Detections:
    return Detections(
        image=image,
        width=answer.width,
        height=answer.height,
        objects=[
            DetectedObject(each.label, each.confidence, to_region(each.box))
            for each in answer.objects
        ],
        model=model,
        drawing=answer.drawing or None,
    )
