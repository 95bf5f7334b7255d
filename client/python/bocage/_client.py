"""The client of one collection."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from google.protobuf.message import Message

from bocage import _files, _matches, _results, _sources
from bocage._adding import Adder
from bocage._batches import ask_in_batches
from bocage._boxes import Boxes, from_boxes
from bocage._connection import Backoff, Connection, Response
from bocage._errors import (
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    UnavailableError,
    from_proto,
)
from bocage._matches import Dismissal, Duplicate, Matches, Relation
from bocage._results import (
    AddReport,
    Classification,
    Detections,
    Failure,
    Model,
    Progress,
    ReindexReport,
    StoredImage,
    warn,
    warn_of,
)
from bocage._sources import Image, Images, Labelling, Source
from bocage.v1 import common_pb2, images_pb2, models_pb2, recognition_pb2, search_pb2, training_pb2

_PRESETS = {
    "anchored": common_pb2.PRESET_ANCHORED,
    "jedynak-fleuret": common_pb2.PRESET_JEDYNAK_FLEURET,
}
# Enough for a server to be restarted.
_RECONNECT_SECONDS = 300
_SCENES_PER_CALL = 64
_MAX_CLASSES = 2000
_MAX_DETECTED_CLASSES = 256


def connect(
    address: str,
    collection: str = "default",
    *,
    token: str | None = None,
    tls: bool = False,
    ca: str | os.PathLike[str] | None = None,
    insecure: bool = False,
    timeout: float = 1800,
) -> Client:
    """Returns a client of the server at HOST:PORT. Nothing is sent until its first call.

    `tls` trusts the public authorities, and `ca` those in a PEM file. A token goes beyond loopback
    without either only if `insecure`. `timeout` bounds each call, in seconds, but not the wait for
    training or duplicates.
    """
    authorities = None if ca is None else Path(ca).read_bytes()
    if authorities is not None and b"CERTIFICATE-----" not in authorities:
        raise InvalidArgumentError(f"{ca} holds no certificate in PEM form")
    connection = Connection(
        address,
        token=token,
        tls=tls or ca is not None,
        authorities=authorities,
        insecure=insecure,
        timeout=timeout,
    )
    return Client(connection, collection)


def _listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _filter(
    label: str | Iterable[str] | None, where: Mapping[str, str] | None
) -> common_pb2.Filter:
    labels = None if label is None else _listed(label)
    if labels == []:  # To the server, no labels mean any label.
        raise InvalidArgumentError("the list of labels is empty; pass None for any label")
    return common_pb2.Filter(labels=labels, metadata=where)


def _check_classes(examples: list[Source | Failure], detects: bool) -> None:
    """The server checks this too, but only once the images are stored."""
    if any(isinstance(found, Source) and found.given.boxes is not None for found in examples):
        return
    labels = {found.label for found in examples if isinstance(found, Source)}
    limit = _MAX_DETECTED_CLASSES if detects else _MAX_CLASSES
    if len(labels) == 1:
        raise FailedPreconditionError(
            f"every image is of the class '{labels.pop()}', and training needs two classes or more"
        )
    if len(labels) > limit:
        raise FailedPreconditionError(f"{len(labels)} classes are past the limit of {limit}")


def _is_overwritten(image: images_pb2.Image) -> bool:
    if changed := _files.has_changed(image.id, image.file_sha256):
        warn(f"{image.id} has changed since it was added; add it again")
    return changed


class Client:
    """Calls one collection, from any number of threads. `connect` makes one."""

    def __init__(self, connection: Connection, collection: str) -> None:
        self._connection = connection
        self._collection = f"collections/{collection}"

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def call(self, request: Message, response: type[Response]) -> Response:
        """Makes the call of `bocage.v1` that takes this request, if it does not stream."""
        return self._connection.call(request, response)

    def add(
        self,
        images: Images,
        *,
        label: str | None = None,
        metadata: Mapping[str, str] | None = None,
        label_depth: int | None = None,
    ) -> AddReport:
        """Stores images, which are searchable on return. Those that fail are warned of.

        An image in a folder's sub-folder gets that sub-folder's name as its label, unless it has
        one already. `label` replaces labels. `label_depth` is how many levels of sub-folders name a
        class; by default their shape decides.
        """
        _sources.check_label(label)
        adder = Adder(self._store, label=label, metadata=metadata or {}, folders_relabel=False)
        report = adder.add(_sources.find(images, Labelling(label_depth)))
        warn_of(report.failed)
        return report

    def images(
        self, *, label: str | Iterable[str] | None = None, where: Mapping[str, str] | None = None
    ) -> Iterator[StoredImage]:
        """The stored images with any of these labels and all of this metadata, in order of id."""
        request = images_pb2.ListImagesRequest(
            parent=self._collection, filter=_filter(label, where)
        )
        while True:
            page = self.call(request, images_pb2.ListImagesResponse)
            yield from map(_results.to_image, page.images)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def update(
        self,
        ids: str | Iterable[str],
        *,
        label: str | None = None,
        metadata: Mapping[str, str] | None = None,
        boxes: Boxes | None = None,
        clear_boxes: bool = False,
    ) -> None:
        """Changes at most 1,000 images, all or none. An empty value removes its key.

        `boxes=[]` says that they have no objects, and `clear_boxes` that they are not annotated.
        """
        request = images_pb2.BatchUpdateImagesRequest(
            parent=self._collection,
            ids=_listed(ids),
            label=label,
            metadata=metadata,
            annotation=from_boxes(boxes),
            clear_annotation=clear_boxes,
        )
        self.call(request, images_pb2.BatchUpdateImagesResponse)

    def delete(self, ids: str | Iterable[str]) -> None:
        """Deletes at most 1,000 images from the collection, all or none. Their files stay."""
        request = images_pb2.BatchDeleteImagesRequest(parent=self._collection, ids=_listed(ids))
        self.call(request, images_pb2.BatchDeleteImagesResponse)

    def train(
        self,
        images: Images | None = None,
        *,
        backgrounds: Images | None = None,
        detector: bool = True,
        label_depth: int | None = None,
        trees: int | None = None,
        seed: int = 0,
        preset: Literal["anchored", "jedynak-fleuret"] = "anchored",
        ignore_mirroring: bool = False,
        ignore_rotation: bool = False,
        progress: Callable[[Progress], object] | None = None,
    ) -> Model:
        """Stores `images` and trains on exactly those; with none, on every labelled image stored.

        `images` is a folder with a sub-folder for each class, or `NewImage`s with labels or boxes.
        With boxes, or with `backgrounds`, photos that show none of the classes, the model can
        `detect`; by default they are the stored ones, unless `detector` is false. `progress` is
        called on each change. If this call is interrupted, the run goes on without it.
        """
        if preset not in _PRESETS:
            raise InvalidArgumentError(f"preset must be {' or '.join(_PRESETS)}, not {preset!r}")
        options = common_pb2.TrainingOptions(
            preset=_PRESETS[preset],
            trees=trees or 0,
            seed=seed,
            ignore_mirroring=ignore_mirroring,
            ignore_rotation=ignore_rotation,
        )
        request = training_pb2.CreateTrainingRunRequest(parent=self._collection, options=options)
        if backgrounds is not None and not detector:
            raise InvalidArgumentError("backgrounds are for a detector; leave out detector=False")
        request.no_detector = not detector
        # What is not a generator is listed first, so that nothing is stored for a hopeless run.
        scenes: Iterable[Source | Failure] = (
            [] if backgrounds is None else _sources.find(backgrounds)
        )
        background_ids: set[str | None] = set()  # They may lie among the class folders.
        if not isinstance(backgrounds, Iterator):
            scenes = list(scenes)
            background_ids = {each.file_id for each in scenes if isinstance(each, Source)} - {None}
        examples: Iterable[Source | Failure] = _sources.find_examples(
            [] if images is None else images, label_depth, background_ids
        )
        if isinstance(scenes, list) and not isinstance(images, Iterator):
            examples = list(examples)
            _check_classes(examples, detects=backgrounds is not None)
        if backgrounds is not None:
            request.background_ids.extend(self._store_for_training(scenes, are_backgrounds=True))
            background_ids.update(request.background_ids)
        if images is not None:
            request.image_ids.extend(self._store_for_training(examples, are_backgrounds=False))
        could_detect = detector and self._can_detect()
        created = self.call(request, training_pb2.CreateTrainingRunResponse)
        model = self._await_model(created.training_run.name, progress)
        if could_detect and model.detector is None:
            warn("unlike the model before, this one cannot detect; that needs backgrounds")
        return model

    def model(self) -> Model:
        """The active model."""
        request = models_pb2.GetModelRequest(name=self._collection)
        return _results.to_model(self.call(request, models_pb2.GetModelResponse).model)

    def classify(
        self,
        image: Image,
        *,
        top: int = 3,
        explain: bool = False,
        min_confidence: float = 0,
        strictness: float = 0.5,
    ) -> Classification:
        """Names what an image shows. `explain` also draws the evidence.

        The answer is `unknown` if its confidence is under `min_confidence`, or its familiarity
        under `strictness`. All run from 0 to 1.
        """
        request = recognition_pb2.ClassifyRequest(
            collection=self._collection,
            content=_sources.read(image),
            options=recognition_pb2.ClassifyOptions(
                top=top, explain=explain, min_confidence=min_confidence, strictness=strictness
            ),
        )
        response = self.call(request, recognition_pb2.ClassifyResponse)
        name = _sources.name_of(image)
        return _results.to_classification(name, response.classification, response.model)

    def classify_many(
        self,
        images: Images,
        *,
        top: int = 3,
        explain: bool = False,
        min_confidence: float = 0,
        strictness: float = 0.5,
    ) -> list[Classification | Failure]:
        """As `classify`, with a result for each image, in order. One that fails, fails alone."""
        options = recognition_pb2.ClassifyOptions(
            top=top, explain=explain, min_confidence=min_confidence, strictness=strictness
        )

        def send(contents: list[bytes]) -> tuple[list[recognition_pb2.Classification], str]:
            request = recognition_pb2.BatchClassifyRequest(
                collection=self._collection, contents=contents, options=options
            )
            response = self.call(request, recognition_pb2.BatchClassifyResponse)
            return list(response.classifications), response.model

        sources = _sources.find(images)
        return ask_in_batches(sources, _sources.MAX_BATCH_IMAGES, send, _results.to_classification)

    def detect(
        self, image: Image, *, min_confidence: float = 0.5, min_size: int = 0, draw: bool = False
    ) -> Detections:
        """Finds and names the objects in a scene. The model needs boxes or backgrounds.

        `min_size` is the longer side of the smallest object to look for, in pixels; zero means 64,
        or a 32nd of the image's longer side if that is more. `draw` also draws the boxes.
        """
        request = recognition_pb2.DetectRequest(
            collection=self._collection,
            content=_sources.read(image),
            options=recognition_pb2.DetectOptions(
                min_confidence=min_confidence, min_size=min_size, draw=draw
            ),
        )
        response = self.call(request, recognition_pb2.DetectResponse)
        return _results.to_detections(_sources.name_of(image), response.detections, response.model)

    def detect_many(
        self, images: Images, *, min_confidence: float = 0.5, min_size: int = 0, draw: bool = False
    ) -> list[Detections | Failure]:
        """As `detect`, with a result for each image, in order. One that fails, fails alone."""
        options = recognition_pb2.DetectOptions(
            min_confidence=min_confidence, min_size=min_size, draw=draw
        )

        def send(contents: list[bytes]) -> tuple[list[recognition_pb2.Detections], str]:
            request = recognition_pb2.BatchDetectRequest(
                collection=self._collection, contents=contents, options=options
            )
            response = self.call(request, recognition_pb2.BatchDetectResponse)
            return list(response.detections), response.model

        return ask_in_batches(_sources.find(images), _SCENES_PER_CALL, send, _results.to_detections)

    def search(
        self,
        image: Image | None = None,
        *,
        id: str | None = None,
        k: int = 10,
        by: Literal["look", "copies", "duplicates", "model"] = "look",
        widest: Relation = "duplicate",
        region: tuple[int, int, int, int] | None = None,
        label: str | Iterable[str] | None = None,
        where: Mapping[str, str] | None = None,
        points: bool = False,
        draw: bool = False,
    ) -> Matches:
        """The stored images most like `image`, or like the stored image `id`, best first.

        By "copies", only confirmed copies come back; by "duplicates", those that `duplicates` would
        group with it under `widest`; by "model", the active model ranks. `region` is the x, y,
        width and height of a part of the query. Filters apply before ranking. `points` also gives
        the keypoints that match, and `draw` a picture of them and the outlines.
        """
        if (image is None) == (id is None):
            raise InvalidArgumentError("give either an image or the id of a stored one")
        if k < 1:
            raise InvalidArgumentError("k must be at least 1")
        options = search_pb2.SearchOptions(
            k=k, filter=_filter(label, where), points=points, draw=draw
        )
        if by == "copies":
            options.copies.SetInParent()
        elif by == "duplicates":
            options.duplicates.widest = _matches.parse_widest(widest)
        elif by == "model":
            options.by_model.SetInParent()
        elif by != "look":
            raise InvalidArgumentError(f"by must be look, copies, duplicates or model, not {by!r}")
        query = search_pb2.Query(image_id=id or "")
        if image is not None:
            query.content = _sources.read(image)
        if region is not None:
            query.region.x, query.region.y, query.region.width, query.region.height = region
        request = search_pb2.SearchRequest(
            collection=self._collection, query=query, options=options
        )
        response = self.call(request, search_pb2.SearchResponse)
        for match in response.result.matches:
            if match.kinship == search_pb2.KINSHIP_IDENTICAL and _is_overwritten(match.image):
                match.kinship = search_pb2.KINSHIP_COPY
        return _matches.to_matches(response.result)

    def duplicates(
        self,
        *,
        widest: Relation = "duplicate",
        label: str | Iterable[str] | None = None,
        where: Mapping[str, str] | None = None,
    ) -> list[list[Duplicate]]:
        """Groups of images, each with its best first, to which the rest add nothing.

        `widest` may be "edited" to group edited copies too, or "shot" for other shots of a scene.
        """
        request = search_pb2.FindDuplicatesRequest(
            collection=self._collection,
            filter=_filter(label, where),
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
                        groups.append([_matches.to_duplicate(each) for each in members])
                    else:  # They were compared only with the one that is left out.
                        regrouped.extend(each.image.id for each in members)
            if not regrouped:
                return sorted(groups, key=len, reverse=True)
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
        while True:
            page = self.call(request, search_pb2.ListDismissalsResponse)
            yield from map(_matches.to_dismissal, page.dismissals)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def delete_dismissal(self, pair: Dismissal) -> None:
        """Lets a pair that `dismiss` or `dismissals` gave be reported again."""
        request = search_pb2.BatchDeleteDismissalsRequest(
            parent=self._collection, dismissals=[_matches.from_dismissal(pair)]
        )
        self.call(request, search_pb2.BatchDeleteDismissalsResponse)

    def reindex(self, *, progress: Callable[[int, int], object] | None = None) -> ReindexReport:
        """Recomputes missing, outdated and damaged features. `progress` gets (checked, total)."""
        request = search_pb2.ReindexRequest(collection=self._collection)
        total = search_pb2.ReindexResponse()
        for response in self._connection.stream(request, search_pb2.ReindexResponse):
            total.MergeFrom(response)  # Replaces the counts, and appends the ids.
            if progress:
                progress(total.checked_images, total.total_images)
        return ReindexReport(total.checked_images, total.reindexed_images, list(total.damaged_ids))

    def _store(self, images: list[images_pb2.NewImage]) -> Sequence[images_pb2.AddImageResult]:
        if not images:
            return []
        request = images_pb2.BatchAddImagesRequest(parent=self._collection, images=images)
        return list(self.call(request, images_pb2.BatchAddImagesResponse).results)

    def _store_for_training(
        self, sources: Iterable[Source | Failure], *, are_backgrounds: bool
    ) -> list[str]:
        report = Adder(
            self._store,
            label=None,
            metadata={"use": "background"} if are_backgrounds else {},
            folders_relabel=True,
            clear_labels=are_backgrounds,
        ).add(sources)
        if not report.ids:  # To the server, no ids mean every image.
            what = "background" if are_backgrounds else "image to train on"
            cause = f"; {report.failed[0]}" if report.failed else ""
            raise InvalidArgumentError(f"there is no {what}{cause}")
        warn_of(report.failed)
        return list(dict.fromkeys(report.ids))

    def _can_detect(self) -> bool:
        try:
            return self.model().detector is not None
        except FailedPreconditionError:  # There is no model yet.
            return False

    def _watch(self, run: str) -> Iterator[training_pb2.TrainingRun]:
        """A run's states to its end, through a restart of the server."""
        request = training_pb2.WatchTrainingRunRequest(name=run)
        last_heard, backoff = time.monotonic(), Backoff()
        while True:
            try:
                for response in self._connection.stream(
                    request, training_pb2.WatchTrainingRunResponse
                ):
                    yield response.training_run
                    last_heard, backoff = time.monotonic(), Backoff()
                return
            except UnavailableError:
                if time.monotonic() > last_heard + _RECONNECT_SECONDS:
                    raise
            backoff.pause()

    def _await_model(self, name: str, progress: Callable[[Progress], object] | None) -> Model:
        told = None
        for run in self._watch(name):
            now = Progress(name, run.completed_trees, run.total_trees, len(run.workers))
            if progress and now != told:
                progress(now)
            told = now
            if run.HasField("model"):
                return _results.to_model(run.model)
            if run.HasField("error"):
                raise from_proto(run.error)
        raise Error("the run was interrupted; the same call resumes it")
