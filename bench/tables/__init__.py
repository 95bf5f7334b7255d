"""The tables by name. To add one, write a function that yields its lines, and list it here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from harness.context import Bench
from tables import (
    backbones,
    boxes,
    copies,
    cpp,
    decoding,
    deletion,
    detection,
    duplicates,
    interfaces,
    photos,
    recognition,
    same_thing,
    similar,
    tabletop,
    unknown,
    workers,
)


class Table(NamedTuple):
    make: Callable[[Bench], Iterator[str]]  # Its docstring is its line in --help.
    cores: int = 1
    is_cpp: bool = False  # Whether it needs the tests and C++ benchmarks built.


TABLES = {
    "photos": Table(photos.photos),
    "similar-photos": Table(similar.similar_photos),
    "same-thing": Table(same_thing.same_thing),
    "keypoints": Table(same_thing.keypoints, is_cpp=True),
    "tabletop": Table(tabletop.tabletop),
    "backbones": Table(backbones.backbones),
    "backbone-detection": Table(backbones.backbone_detection),
    "duplicates": Table(duplicates.duplicates),
    "duplicates-scale": Table(duplicates.duplicates_scale),
    "recognition": Table(recognition.recognition),
    "unknown": Table(unknown.unknown),
    "large-sets": Table(recognition.large_sets, cores=2, is_cpp=True),
    "detection": Table(detection.detection),
    "boxes": Table(boxes.boxes, is_cpp=True),
    "similar": Table(similar.similar),
    "diffusion": Table(cpp.diffusion, is_cpp=True),
    "copies": Table(copies.copies),
    "collection-scale": Table(cpp.collection_scale, is_cpp=True),
    "similar-scale": Table(cpp.similar_scale, is_cpp=True),
    "signature": Table(cpp.signature, cores=2, is_cpp=True),
    "fingerprint": Table(cpp.fingerprint, cores=2, is_cpp=True),
    "workers": Table(workers.workers, cores=2),
    "worker-scaling": Table(cpp.worker_scaling, cores=2, is_cpp=True),
    "indexing": Table(cpp.indexing, cores=2, is_cpp=True),
    "load": Table(cpp.load, cores=2, is_cpp=True),
    "interfaces": Table(interfaces.interfaces),
    "kernels": Table(cpp.kernels, is_cpp=True),
    "decoding": Table(decoding.decoding, cores=2),
    "deletion": Table(deletion.deletion, cores=2),
}
