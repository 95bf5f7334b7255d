"""What searches return: matches, duplicates, and the pairs that were dismissed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bocage._errors import InvalidArgumentError
from bocage._pictures import Shown
from bocage._results import Region, StoredImage, to_image, to_region
from bocage.v1 import search_pb2

Kind = Literal["identical", "copy", "same", "similar"]
Relation = Literal["identical", "duplicate", "edited", "shot"]


class Point(NamedTuple):
    """A place in the pixels of an upright original, from its top left corner."""

    x: float
    y: float


class PointPair(NamedTuple):
    """A keypoint that a stored image and the query both show."""

    stored: Point
    query: Point


@dataclass(frozen=True)
class Transform:
    """Lays a query on its copy: `stretch` multiplies heights, then the other steps apply in order.

    Rotation is in degrees clockwise.
    """

    mirrored: bool
    rotation: float
    scale: float
    shift_x: float
    shift_y: float
    stretch: float = 1


@dataclass(frozen=True)
class Duplication:
    """How the lesser of the query and a stored image stands to the better."""

    relation: Relation | None
    changes: list[str]
    query_is_better: bool


@dataclass(frozen=True)
class Match(StoredImage):
    """A stored image that is like the query. A copy or the same thing has regions and outlines."""

    score: float
    kind: Kind | None  # None if not examined.
    transform: Transform | None  # Only a copy has one.
    region: Region | None
    query_region: Region | None
    outline: list[Point]
    query_outline: list[Point]
    points: list[PointPair] = field(repr=False)  # Empty unless asked for.
    duplication: Duplication | None  # Set in a search for duplicates.


class Matches(list[Match], Shown):
    """A list of matches, best first."""

    image: str = ""  # The query's path or id.
    drawing: bytes | None = None  # A JPEG, if asked for.
    unindexed: int = 0  # How many stored images were not searched, as they are not yet indexed.


@dataclass(frozen=True)
class Duplicate(StoredImage):
    """One of a group, and how it stands to the group's first, whose own `relation` is None."""

    relation: Relation | None
    changes: list[str]


class Groups(list[list[Duplicate]], Shown):
    """A list of groups of duplicates, largest first."""


@dataclass(frozen=True)
class Dismissal:
    """Two files that are not reported as duplicates, with the ids they were dismissed under."""

    ids: tuple[str, str]
    file_sha256s: tuple[str, str]


_KINDS: dict[int, Kind] = {
    search_pb2.KINSHIP_IDENTICAL: "identical",
    search_pb2.KINSHIP_COPY: "copy",
    search_pb2.KINSHIP_SAME: "same",
    search_pb2.KINSHIP_SIMILAR: "similar",
}
_RELATIONS: dict[search_pb2.Relation, Relation] = {
    search_pb2.RELATION_IDENTICAL: "identical",
    search_pb2.RELATION_DUPLICATE: "duplicate",
    search_pb2.RELATION_EDITED: "edited",
    search_pb2.RELATION_SHOT: "shot",
}
_CHANGES = {
    change.number: change.name.removeprefix("CHANGE_").lower()
    for change in search_pb2.DESCRIPTOR.enum_types_by_name["Change"].values
}


def parse_widest(widest: Relation) -> search_pb2.Relation:
    for number, name in _RELATIONS.items():
        if name == widest:
            return number
    raise InvalidArgumentError(
        f"widest must be one of {', '.join(_RELATIONS.values())}, not {widest!r}"
    )


def _to_changes(changes: Iterable[int]) -> list[str]:
    return [_CHANGES.get(change, "unspecified") for change in changes]


def _to_point(point: search_pb2.Point) -> Point:
    return Point(point.x, point.y)


def _to_transform(steps: search_pb2.Transform) -> Transform:
    stretch = steps.stretch or 1  # An older server leaves it zero.
    return Transform(
        steps.mirrored, steps.rotation, steps.scale, steps.shift_x, steps.shift_y, stretch
    )


def _to_duplication(found: search_pb2.Duplication) -> Duplication:
    return Duplication(
        _RELATIONS.get(found.relation), _to_changes(found.changes), found.query_is_better
    )


def _to_match(match: search_pb2.Match) -> Match:
    return Match(
        **vars(to_image(match.image)),
        score=match.score,
        kind=_KINDS.get(match.kinship),
        transform=_to_transform(match.transform) if match.HasField("transform") else None,
        region=to_region(match.region) if match.HasField("region") else None,
        query_region=to_region(match.query_region) if match.HasField("query_region") else None,
        outline=[_to_point(corner) for corner in match.outline],
        query_outline=[_to_point(corner) for corner in match.query_outline],
        points=[PointPair(_to_point(pair.stored), _to_point(pair.query)) for pair in match.points],
        duplication=_to_duplication(match.duplication) if match.HasField("duplication") else None,
    )


def to_matches(image: str, result: search_pb2.SearchResult) -> Matches:
    matches = Matches(map(_to_match, result.matches))
    matches.image, matches.drawing = image, result.drawing or None
    return matches


def to_duplicate(member: search_pb2.DuplicateGroup.Member) -> Duplicate:
    return Duplicate(
        **vars(to_image(member.image)),
        relation=_RELATIONS.get(member.relation),
        changes=_to_changes(member.changes),
    )


def to_dismissal(pair: search_pb2.Dismissal) -> Dismissal:
    return Dismissal(
        (pair.first.id, pair.second.id), (pair.first.file_sha256, pair.second.file_sha256)
    )


def from_dismissal(pair: Dismissal) -> search_pb2.Dismissal:
    first, second = (
        search_pb2.Dismissal.File(id=name, file_sha256=digest)
        for name, digest in zip(pair.ids, pair.file_sha256s, strict=True)
    )
    return search_pb2.Dismissal(first=first, second=second)
