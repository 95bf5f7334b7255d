"""Takes images in whatever form the caller has them, and reads them a batch at a time."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias, runtime_checkable

from bocage import _files, _listing, _pixels
from bocage._boxes import Box, Boxes, from_boxes
from bocage._errors import InvalidArgumentError, ProgramNotFoundError
from bocage._folders import Folder
from bocage._pixels import Encoding
from bocage._results import Failure, warn, warn_of
from bocage.v1 import common_pb2, images_pb2

_MAX_BATCH_IMAGES = 256
_ENOUGH_BATCH_BYTES = 48_000_000


@runtime_checkable
class Array(Protocol):
    """A NumPy array, or anything that NumPy can make one of."""

    def __array__(self) -> Any:
        ...


class PillowImage(Protocol):
    def getbands(self) -> Any:
        ...


Image: TypeAlias = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Array | PillowImage
)
"""An image file, as a path, as bytes or open; an array of pixels; or an image of Pillow's."""


def check_label(label: object) -> None:
    """Class number 0 would otherwise pass for no label."""
    if label is not None and not isinstance(label, str):
        raise TypeError(f"a label is a str, not {type(label)}")


@dataclass(frozen=True)
class NewImage:
    """An image with an id, label, metadata or boxes of its own.

    The id of a file is by default its absolute path; that of anything else, a digest of it.
    """

    image: Image
    _: KW_ONLY
    id: str | None = None
    label: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    boxes: Boxes | None = None

    def __post_init__(self) -> None:
        check_label(self.label)
        if self.boxes is not None:  # An iterator would be spent after one use.
            object.__setattr__(self, "boxes", [Box(*box) for box in self.boxes])


Images: TypeAlias = Image | NewImage | Iterable[Image | NewImage]
"""One image or many. A folder, a list or an annotation file stands for its images."""


@dataclass(frozen=True)
class Source:
    """One image, not yet read."""

    given: NewImage
    name: str  # For results and messages.
    folder_label: str = ""
    stamp: bytes = b""  # Taken before the file is read.
    listed: images_pb2.NewImage | None = None  # What a list or an annotation says of it.

    @property
    def label(self) -> str:
        return self.given.label or (self.listed.label if self.listed else self.folder_label)

    @property
    def annotation(self) -> common_pb2.Annotation | None:
        if self.listed and self.listed.HasField("annotation"):
            return self.listed.annotation
        return from_boxes(self.given.boxes)

    @property
    def path(self) -> Path | None:
        return path_of(self.given.image)

    @property
    def file_id(self) -> str | None:
        """The id that it will have, unless that depends on its content."""
        if self.given.id is not None:
            return self.given.id
        return _files.default_id(self.path) if self.path else None


Batch: TypeAlias = list[tuple[Source, bytes] | Failure]


@dataclass(frozen=True)
class Labelling:
    """How a folder gives labels or boxes. Where `depth` or `boxes` is None, its shape decides."""

    depth: int | None
    boxes: bool | None = None
    purpose: _listing.Purpose = "add"

    def __post_init__(self) -> None:
        if self.depth is not None and self.depth < 1:
            raise InvalidArgumentError("label_depth must be at least 1")
        if self.depth is not None and self.boxes:
            raise InvalidArgumentError("give label_depth for class folders or boxes, not both")

    def depth_for(self, folder: Folder) -> int:
        """Zero if its sub-folders give no labels."""
        if self.depth is not None or not folder.holds_sets():
            return self.depth or folder.guess_label_depth()
        if self.purpose != "add":
            raise InvalidArgumentError(
                f"{folder.root} holds sets such as train/ and test/, not classes; give one of "
                "these, or label_depth=1 if they are classes"
            )
        return 0


def path_of(image: object) -> Path | None:
    if not isinstance(image, (str, os.PathLike)):
        return None
    if os.fspath(image) == "":  # Path would take it for the current folder.
        raise InvalidArgumentError("the path is empty")
    return Path(image)


def _is_pillow(image: object) -> bool:
    pillow = sys.modules.get("PIL.Image")
    return pillow is not None and isinstance(image, pillow.Image)


def name_of(image: Image | None) -> str:
    path = path_of(image)
    return "" if path is None else _files.as_text(path)


def read(image: Image, encoding: Encoding) -> bytes:
    """The bytes of an image file."""
    if (path := path_of(image)) is not None:
        return _files.read(path)
    if isinstance(image, (bytes, bytearray, memoryview)):
        content = bytes(image)
    elif isinstance(image, io.IOBase):
        content = image.read()
    elif _is_pillow(image):
        content = _pixels.encode_pillow(image, encoding)
    elif isinstance(image, Array):
        content = _pixels.encode_array(image, encoding)
    else:
        raise TypeError(f"expected a path, bytes, an array or a Pillow image, not {type(image)}")
    if len(content) > _files.MAX_FILE_BYTES:
        raise InvalidArgumentError(f"past the limit of {_files.MAX_FILE_BYTES // 10**6} MB")
    return content


def _each(images: Any) -> Any:
    is_one = (
        isinstance(images, (str, bytes, bytearray, memoryview, io.IOBase))
        # With one axis it is a column of paths, and with four a stack of images.
        or (isinstance(images, Array) and getattr(images, "ndim", None) in (2, 3))
        or not isinstance(images, Iterable)
    )
    return [images] if is_one else images


def _check_many(given: NewImage, path: Path, what: str) -> None:
    if given.id is not None:
        raise InvalidArgumentError(f"an id names one image, and {path} is a {what}")
    if given.boxes is not None:
        raise InvalidArgumentError(f"boxes are of one image, and {path} is a {what}")


def _read_by_program(
    path: Path, given: NewImage, labelling: Labelling | None
) -> list[Source | Failure]:
    """The images of a list, or of a data set with boxes."""
    purpose = labelling.purpose if labelling and labelling.boxes is not False else None
    found: list[Source | Failure] = []
    for entry in _listing.read(path, purpose, bool(labelling and labelling.boxes)):
        if isinstance(entry, Failure):
            found.append(entry)
        else:
            image = NewImage(
                entry.path, id=entry.image.id, label=given.label, metadata=given.metadata
            )
            found.append(Source(image, name_of(entry.path), listed=entry.image))
    return found


def _find_scenes(folder: Folder, given: NewImage, labelling: Labelling) -> list[Source | Failure]:
    """Empty if the folder has no boxes, or they are not wanted."""
    may_want = labelling.boxes is None and labelling.depth is None and not given.label
    if not (labelling.boxes or may_want and folder.images and _listing.may_have_boxes(folder)):
        return []
    try:
        return _read_by_program(folder.root, given, labelling)
    except ProgramNotFoundError as error:
        if labelling.boxes:
            raise
        if folder.has_text_files:
            warn(f"any annotations in {folder.root} are not read: {error}; or pass boxes=False")
        return []


def _in_folder(
    folder: Folder, given: NewImage, labelling: Labelling | None
) -> Iterator[Source | Failure]:
    _check_many(given, folder.root, "folder")
    if labelling and (scenes := _find_scenes(folder, given, labelling)):
        yield from scenes
        return
    depth = labelling.depth_for(folder) if labelling and not given.label else 0
    empty = [
        Failure(name_of(folder.root / name), InvalidArgumentError("the folder holds no image"))
        for name in (folder.empty_classes(depth) if depth else [])
    ]
    warn_of(folder.left_out + empty)
    yield from folder.failed
    for path in folder.images:
        image = NewImage(path, label=given.label, metadata=given.metadata)
        yield Source(image, name_of(path), folder.label_of(path, depth))
    if not folder.images and not folder.failed:
        yield Failure(name_of(folder.root), InvalidArgumentError("the folder holds no image"))


def find(images: Images, labelling: Labelling | None = None) -> Iterator[Source | Failure]:
    """Lazily, so that a caller's generator need not fit in memory."""
    for place, image in enumerate(_each(images)):
        given = image if isinstance(image, NewImage) else NewImage(image)
        path = path_of(given.image)
        if path is not None and os.path.isdir(path):
            yield from _in_folder(Folder(path), given, labelling)
        elif path is not None and _listing.is_list_or_annotation(path):
            _check_many(given, path, "list")
            yield from _read_by_program(path, given, labelling)
        else:
            yield Source(given, name_of(given.image) or given.id or f"image {place}")


def find_examples(
    images: Images, labelling: Labelling, backgrounds: Set[str | None]
) -> Iterator[Source | Failure]:
    """As `find`, but an image with no class or boxes fails. `backgrounds` are ids to skip."""
    for found in find(images, labelling):
        if isinstance(found, Failure):
            yield found
        elif found.file_id in backgrounds:
            continue
        elif found.label or found.annotation is not None:
            yield found
        else:
            problem = "it has no class; give it a label, or put it in its class's sub-folder"
            yield Failure(found.name, InvalidArgumentError(problem))


def read_in_batches(
    sources: Iterable[Source | Failure], encoding: Encoding, max_images: int = _MAX_BATCH_IMAGES
) -> Iterator[Batch]:
    """Reads each image before asking for the next, as a camera may reuse its buffer."""
    batch: Batch = []
    size = 0
    for source in sources:
        if isinstance(source, Failure):
            batch.append(source)
            continue
        try:
            content = read(source.given.image, encoding)
        except (OSError, InvalidArgumentError) as error:
            batch.append(Failure(source.name, error))
            continue
        batch.append((source, content))
        size += len(content)
        if len(batch) >= max_images or size >= _ENOUGH_BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
