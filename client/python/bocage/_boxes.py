"""The objects of an annotated scene."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from bocage.v1 import common_pb2


class Box(NamedTuple):
    """An object's class and place, in the pixels of an upright original, from its top left."""

    label: str
    x: float
    y: float
    width: float
    height: float


Boxes: TypeAlias = Iterable[tuple[str, float, float, float, float]]
"""All the objects of a scene, each a `Box` or a tuple like one. None at all is a scene too."""


def from_boxes(boxes: Boxes | None) -> common_pb2.Annotation | None:
    if boxes is None:
        return None
    return common_pb2.Annotation(
        boxes=[common_pb2.LabelledBox(**Box(*box)._asdict()) for box in boxes]
    )


def to_boxes(annotation: common_pb2.Annotation) -> list[Box]:
    return [Box(box.label, box.x, box.y, box.width, box.height) for box in annotation.boxes]
