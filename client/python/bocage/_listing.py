"""Has the program read lists and annotations. cli/commands/list_images.cc is its other half."""

import base64
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bocage import _program
from bocage._errors import InvalidArgumentError, ProgramNotFoundError
from bocage._files import as_text
from bocage._folders import Folder
from bocage._results import Failure
from bocage.v1.images_pb2 import NewImage

Purpose = Literal["add", "train", "evaluate"]

_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods", ".json", ".yaml", ".yml"}


@dataclass(frozen=True)
class Entry:
    """A file, with what a list or an annotation says of it."""

    path: Path
    image: NewImage


def is_list_or_annotation(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES


def may_have_boxes(folder: Folder) -> bool:
    """The annotations of images/ or images/train/ lie beside that folder."""
    names = Path(os.path.abspath(folder.root)).parts[-2:]
    return folder.has_text_files or any(name.lower().endswith("images") for name in names)


def read(path: Path, purpose: Purpose | None, insists_on_boxes: bool) -> list[Entry | Failure]:
    """Empty for a folder that has no boxes. With no `purpose`, none are read."""
    options = _program.flags(purpose=purpose, boxes=insists_on_boxes)
    outcome = _program.run(["list-images", *options, "--", path])
    if outcome.was_misused:
        raise ProgramNotFoundError(f"{_program.find()} is older than this package")
    if not outcome.lines:
        return [Failure(as_text(path), InvalidArgumentError(outcome.error()))]
    if "folder" in outcome.lines[0]:
        if why := outcome.lines[0]["why_no_boxes"]:
            logging.getLogger("bocage").warning("%s", why.replace("--boxes", "boxes=True"))
        return []
    outcome.log_notes()
    found: list[Entry | Failure] = [
        Failure(as_text(path), InvalidArgumentError(failure)) for failure in outcome.failures
    ]
    for line in outcome.lines:
        file, image = base64.b64decode(line["path"]), base64.b64decode(line["image"])
        found.append(Entry(Path(os.fsdecode(file)), NewImage.FromString(image)))
    return found
