"""A client's methods that compare images."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal

from bocage import _files, _matches, _pictures, _sources
from bocage._base import BaseClient, listed, to_filter
from bocage._batches import ask_in_batches
from bocage._errors import (
    FailedPreconditionError,
    IncompleteIndexWarning,
    InvalidArgumentError,
    from_proto,
)
from bocage._matches import Dismissal, Groups, Matches, Relation
from bocage._results import Answers, Failure, ReindexReport, warn
from bocage._sources import Image, Images
from bocage.v1 import images_pb2, search_pb2

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

Ranking = Literal["look", "copies", "duplicates", "model"]

_MAX_IDS_PER_CALL = 1000


def _is_overwritten(image: images_pb2.Image) -> bool:
    if changed := _files.has_changed(image.id, image.file_sha256):
        warn(f"{image.id} has changed since it was added; add it again")
    return changed


def _warn_if_incomplete(unindexed: int) -> int:
    if unindexed:
        message = f"stored images that are not yet indexed, and were not searched: {unindexed}"
        warn(message, IncompleteIndexWarning)
    return unindexed


def _search_options(
    k: int,
    by: Ranking,
    widest: Relation,
    label: str | Iterable[str] | None,
    where: Mapping[str, str] | None,
) -> search_pb2.SearchOptions:
    if k < 1:
        raise InvalidArgumentError("k must be at least 1")
    options = search_pb2.SearchOptions(k=k, filter=to_filter(label, where))
    if by == "copies":
        options.copies.SetInParent()
    elif by == "duplicates":
        options.duplicates.widest = _matches.parse_widest(widest)
    elif by == "model":
        options.by_model.SetInParent()
    elif by != "look":
        raise InvalidArgumentError(f"by must be look, copies, duplicates or model, not {by!r}")
    return options


class SearchMethods(BaseClient):
    def search(
        self,
        image: Image | None = None,
        *,
        id: str | None = None,
        k: int = 10,
        by: Ranking = "look",
        widest: Relation = "duplicate",
        region: tuple[int, int, int, int] | None = None,
        label: str | Iterable[str] | None = None,
        where: Mapping[str, str] | None = None,
        points: bool = False,
        draw: bool = False,
        complete: bool = False,
    ) -> Matches:
        """The stored images most like `image`, or like the stored image `id`, best first.

        By "copies", only confirmed copies come back; by "duplicates", those that `duplicates` would
        group with it under `widest`; by "model", the active model ranks. `region` is the x, y,
        width and height of a part of the query. Filters apply before ranking. `points` also gives
        the keypoints that match, and `draw` a picture of them and the outlines. `complete` also
        searches the images that a server has yet to index, however long that takes.
        """
        if (image is None) == (id is None):
            raise InvalidArgumentError("give either an image or the id of a stored one")
        options = _search_options(k, by, widest, label, where)
        options.points, options.draw, options.complete = points, draw, complete
        request = search_pb2.SearchRequest(collection=self._collection, options=options)
        content = b""
        if image is None:
            request.query.image_id = id or ""
        else:
            request.query.content = content = _sources.read(image, self._encoding())
        if region is not None:
            part = request.query.region
            part.x, part.y, part.width, part.height = region
        response = self.call(request, search_pb2.SearchResponse)
        unindexed = _warn_if_incomplete(response.unindexed_images)
        matches = self._to_matches(id or _sources.name_of(image), response.result, unindexed)
        if image is not None:
            return _pictures.attach_query(matches, _sources.path_of(image), content)
        thumbnails = self._thumbnails
        return _pictures.attach(matches, lambda _, side: thumbnails(id or "", side))

    def search_many(
        self,
        images: Images,
        *,
        k: int = 10,
        by: Ranking = "look",
        widest: Relation = "duplicate",
        label: str | Iterable[str] | None = None,
        where: Mapping[str, str] | None = None,
        complete: bool = False,
    ) -> Answers[Matches]:
        """As `search`, with a result for each image, in order. One that fails, fails alone."""
        options = _search_options(k, by, widest, label, where)
        options.complete = complete

        def send(contents: list[bytes]) -> tuple[list[search_pb2.SearchResult], int]:
            request = search_pb2.BatchSearchRequest(collection=self._collection, options=options)
            for content in contents:
                request.queries.add(content=content)
            response = self.call(request, search_pb2.BatchSearchResponse)
            return list(response.results), _warn_if_incomplete(response.unindexed_images)

        batches = _sources.read_in_batches(_sources.find(images), self._encoding())
        return ask_in_batches(batches, send, self._to_matches)

    def vectors(
        self,
        images: Images | None = None,
        *,
        ids: str | Iterable[str] | None = None,
        by: Literal["look", "model", "backbone"] | None = None,
    ) -> NDArray[float32]:
        """A matrix with a row of length one for each image, or each stored image of `ids`.

        `by` names the feature; by default it is the backbone if there is one. So that rows and
        images agree, one that cannot be read is an error.
        """
        import numpy

        if (images is None) == (ids is None):
            raise InvalidArgumentError("give either images or the ids of stored ones")
        rows, makers = [], set()
        for names, queries in self._queries(images, ids):
            request = search_pb2.BatchComputeVectorsRequest(
                collection=self._collection, queries=queries, feature=by
            )
            response = self.call(request, search_pb2.BatchComputeVectorsResponse)
            makers.add((response.feature, response.model))
            for name, vector in zip(names, response.vectors, strict=True):
                if vector.error.code:
                    raise from_proto(vector.error, name)
                rows.append(numpy.array(vector.values[:], numpy.float32))
        if len(makers) > 1:
            raise FailedPreconditionError("the model changed meanwhile; ask for the vectors again")
        return numpy.stack(rows) if rows else numpy.zeros((0, 0), numpy.float32)

    def duplicates(
        self,
        *,
        widest: Relation = "duplicate",
        label: str | Iterable[str] | None = None,
        where: Mapping[str, str] | None = None,
    ) -> Groups:
        """Groups of images, each with its best first, to which the rest add nothing.

        `widest` may be "edited" to group edited copies too, or "shot" for other shots of a scene.
        """
        request = search_pb2.FindDuplicatesRequest(
            collection=self._collection,
            filter=to_filter(label, where),
            widest=_matches.parse_widest(widest),
        )
        groups = []
        while True:
            regrouped: list[str] = []
            for response in self._connection.stream(request, search_pb2.FindDuplicatesResponse):
                for group in response.groups:
                    if not group.members[-1].relation:
                        raise FailedPreconditionError(
                            "the server is of an earlier release, which takes different pictures"
                            " for duplicates; upgrade it"
                        )
                    members = [each for each in group.members if not _is_overwritten(each.image)]
                    if len(members) < 2:
                        continue
                    if members[0].image.id == group.members[0].image.id:
                        duplicates = map(_matches.to_duplicate, members)
                        groups.append([self._with_thumbnails(each) for each in duplicates])
                    else:  # They were compared only with the one that is left out.
                        regrouped.extend(each.image.id for each in members)
            if not regrouped:
                return Groups(sorted(groups, key=len, reverse=True))
            request.filter.ids[:] = regrouped

    def dismiss(self, id: str, other_id: str) -> Dismissal:
        """Keeps two stored images' files from being reported as duplicates, under any ids."""
        pair = _matches.from_dismissal(Dismissal((id, other_id), ("", "")))
        request = search_pb2.BatchCreateDismissalsRequest(
            parent=self._collection, dismissals=[pair]
        )
        response = self.call(request, search_pb2.BatchCreateDismissalsResponse)
        return _matches.to_dismissal(response.dismissals[0])

    def dismissals(self) -> Iterator[Dismissal]:
        """The pairs that have been dismissed."""
        request = search_pb2.ListDismissalsRequest(parent=self._collection)
        for page in self._pages(request, search_pb2.ListDismissalsResponse):
            yield from map(_matches.to_dismissal, page.dismissals)

    def delete_dismissal(self, pair: Dismissal) -> None:
        """Lets a pair that `dismiss` or `dismissals` gave be reported again."""
        request = search_pb2.BatchDeleteDismissalsRequest(
            parent=self._collection, dismissals=[_matches.from_dismissal(pair)]
        )
        self.call(request, search_pb2.BatchDeleteDismissalsResponse)

    def reindex(
        self,
        *,
        unindexed: bool = False,
        verify: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> ReindexReport:
        """Recomputes missing, outdated and damaged features. `progress` gets (checked, total).

        With `unindexed`, it only waits for the images that are yet to be indexed. With `verify`, it
        also reads every stored picture, to find those that are damaged.
        """
        request = search_pb2.ReindexRequest(
            collection=self._collection, unindexed_only=unindexed, verify_pictures=verify
        )
        total = search_pb2.ReindexResponse()
        for response in self._connection.stream(request, search_pb2.ReindexResponse):
            total.MergeFrom(response)  # Replaces the counts, and appends the ids.
            if progress:
                progress(total.checked_images, total.total_images)
        return ReindexReport(total.checked_images, total.reindexed_images, list(total.damaged_ids))

    def _to_matches(
        self, image: str, result: search_pb2.SearchResult, unindexed: int = 0
    ) -> Matches:
        for match in result.matches:
            if match.kinship == search_pb2.KINSHIP_IDENTICAL and _is_overwritten(match.image):
                match.kinship = search_pb2.KINSHIP_COPY
        matches = _matches.to_matches(image, result)
        matches.unindexed = unindexed
        for each in matches:
            self._with_thumbnails(each)
        return matches

    def _queries(
        self, images: Images | None, ids: str | Iterable[str] | None
    ) -> Iterator[tuple[list[str], list[search_pb2.Query]]]:
        """Batches of queries, with their names."""
        stored = [] if ids is None else listed(ids)
        for first in range(0, len(stored), _MAX_IDS_PER_CALL):
            names = stored[first : first + _MAX_IDS_PER_CALL]
            yield names, [search_pb2.Query(image_id=name) for name in names]
        sources = _sources.find([] if images is None else images)
        for batch in _sources.read_in_batches(sources, self._encoding(may_shrink=True)):
            names, queries = [], []
            for item in batch:
                if isinstance(item, Failure):
                    raise InvalidArgumentError(str(item)) from item.error
                names.append(item[0].name)
                queries.append(search_pb2.Query(content=item[1]))
            yield names, queries
