"""The client of a Bocage server, which recognises and locates objects and finds similar images.

    with bocage.connect("127.0.0.1:7411") as client:
        client.train("photos/", progress=print)
        print(client.classify("new.jpg").label)
"""

from bocage._boxes import Box
from bocage._client import Client, connect
from bocage._errors import (
    AccessDeniedError,
    BlankImageWarning,
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    ResourceExhaustedError,
    SkippedImageWarning,
    UnavailableError,
)
from bocage._matches import (
    Dismissal,
    Duplicate,
    Duplication,
    Match,
    Matches,
    Point,
    PointPair,
    Transform,
)
from bocage._results import (
    AddReport,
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

__all__ = [
    "AccessDeniedError",
    "AddReport",
    "BlankImageWarning",
    "Box",
    "ClassScore",
    "Classification",
    "Client",
    "Confusion",
    "DeadlineExceededError",
    "DetectedObject",
    "DetectionEstimate",
    "Detections",
    "Detector",
    "Dismissal",
    "Duplicate",
    "Duplication",
    "Error",
    "Estimate",
    "FailedPreconditionError",
    "Failure",
    "Guess",
    "Image",
    "Images",
    "InvalidArgumentError",
    "Match",
    "Matches",
    "Model",
    "NewImage",
    "NotFoundError",
    "Point",
    "PointPair",
    "Progress",
    "Region",
    "ReindexReport",
    "ResourceExhaustedError",
    "SkippedImageWarning",
    "StoredImage",
    "Suspect",
    "Transform",
    "UnavailableError",
    "connect",
]
