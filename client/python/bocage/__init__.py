"""Bocage recognises and locates your own objects, and finds similar images.

    with bocage.open("parts.db") as db:
        db.train("photos/", progress=print)
        print(db.classify("new.jpg").label)
"""

from bocage._boxes import Box
from bocage._client import Client
from bocage._errors import (
    AccessDeniedError,
    BlankImageWarning,
    CommandError,
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    ProgramNotFoundError,
    ResourceExhaustedError,
    SkippedImageWarning,
    UnavailableError,
)
from bocage._evaluation import (
    ClassFigures,
    DetectionClassFigures,
    DetectionEvaluation,
    Evaluation,
    Mistake,
    SceneMistakes,
    Threshold,
)
from bocage._matches import (
    Dismissal,
    Duplicate,
    Duplication,
    Groups,
    Match,
    Matches,
    Point,
    PointPair,
    Transform,
)
from bocage._opening import connect, load
from bocage._opening import open as open  # noqa: F401
from bocage._results import (
    AddReport,
    Answers,
    Classification,
    ClassScore,
    Confusion,
    DetectedObject,
    DetectionEstimate,
    Detections,
    Detector,
    Estimate,
    Failure,
    Guess,
    Model,
    Progress,
    Region,
    ReindexReport,
    StoredImage,
    Suspect,
)
from bocage._sources import Image, Images, NewImage

# `open` is left out, so that `from bocage import *` does not hide the built-in one.
__all__ = [
    "AccessDeniedError",
    "AddReport",
    "Answers",
    "BlankImageWarning",
    "Box",
    "ClassFigures",
    "ClassScore",
    "Classification",
    "Client",
    "CommandError",
    "Confusion",
    "DeadlineExceededError",
    "DetectedObject",
    "DetectionClassFigures",
    "DetectionEstimate",
    "DetectionEvaluation",
    "Detections",
    "Detector",
    "Dismissal",
    "Duplicate",
    "Duplication",
    "Error",
    "Estimate",
    "Evaluation",
    "FailedPreconditionError",
    "Failure",
    "Groups",
    "Guess",
    "Image",
    "Images",
    "InvalidArgumentError",
    "Match",
    "Matches",
    "Mistake",
    "Model",
    "NewImage",
    "NotFoundError",
    "Point",
    "PointPair",
    "ProgramNotFoundError",
    "Progress",
    "Region",
    "ReindexReport",
    "ResourceExhaustedError",
    "SceneMistakes",
    "SkippedImageWarning",
    "StoredImage",
    "Suspect",
    "Threshold",
    "Transform",
    "UnavailableError",
    "connect",
    "load",
]
