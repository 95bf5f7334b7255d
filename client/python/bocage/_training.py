"""A client's methods that train, and keep models and the backbone."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal

from bocage import _files, _results, _sources
from bocage._adding import Adder
from bocage._base import BaseClient
from bocage._connection import Backoff, PrivateConnection
from bocage._errors import (
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    UnavailableError,
    from_proto,
)
from bocage._results import Backbone, Failure, Model, Progress, warn, warn_of
from bocage._sources import Images, Labelling, Source
from bocage.v1 import collections_pb2, common_pb2, models_pb2, training_pb2

Preset = Literal["anchored", "jedynak-fleuret"]
ModelName = Model | str | int
"""A model, its name or its number."""

_PRESETS = {
    "anchored": common_pb2.PRESET_ANCHORED,
    "jedynak-fleuret": common_pb2.PRESET_JEDYNAK_FLEURET,
}
# Enough for a server to be restarted.
_RECONNECT_SECONDS = 300
_MAX_CLASSES = 2000
_MAX_DETECTED_CLASSES = 256


def _check_classes(examples: list[Source | Failure], detects: bool) -> None:
    """The server checks this too, but only once the images are stored."""
    if any(isinstance(found, Source) and found.annotation is not None for found in examples):
        return
    labels = {found.label for found in examples if isinstance(found, Source)}
    limit = _MAX_DETECTED_CLASSES if detects else _MAX_CLASSES
    if len(labels) == 1:
        raise FailedPreconditionError(
            f"every image is of the class '{labels.pop()}', and training needs two classes or more"
        )
    if len(labels) > limit:
        raise FailedPreconditionError(f"{len(labels)} classes are past the limit of {limit}")


class TrainingMethods(BaseClient):
    def train(
        self,
        images: Images | None = None,
        *,
        backgrounds: Images | None = None,
        backbone: str | os.PathLike[str] | None = None,
        detector: bool = True,
        label_depth: int | None = None,
        boxes: bool | None = None,
        trees: int | None = None,
        seed: int = 0,
        preset: Preset = "anchored",
        ignore_mirroring: bool = False,
        ignore_rotation: bool = False,
        progress: Callable[[Progress], object] | None = None,
    ) -> Model:
        """Stores `images` and trains on exactly those; with none, on every labelled image stored.

        `images` is a folder with a sub-folder for each class or with annotations, a list, or
        `NewImage`s with labels or boxes. With boxes, or with `backgrounds`, photos that show none
        of the classes, the model can `detect`; by default they are the stored ones, unless
        `detector` is false. `backbone` is as for `set_backbone`. `progress` is called on each
        change. Ctrl-C cancels the run of a private server; on any other, it goes on.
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
            [] if images is None else images,
            Labelling(label_depth, boxes, purpose="train"),
            background_ids,
        )
        if isinstance(scenes, list) and not isinstance(images, Iterator):
            examples = list(examples)
            _check_classes(examples, detects=backgrounds is not None)
        if backbone is not None:
            self.set_backbone(backbone)
        if backgrounds is not None:
            request.background_ids.extend(self._store_for_training(scenes, are_backgrounds=True))
            background_ids.update(request.background_ids)
        if images is not None:
            request.image_ids.extend(self._store_for_training(examples, are_backgrounds=False))
        could_detect = detector and self._can_detect()
        model = self._run_training(request, progress)
        if could_detect and model.detector is None:
            warn("unlike the model before, this one cannot detect; that needs backgrounds")
        return model

    def extend(
        self,
        model: ModelName | None = None,
        *,
        trees: int | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Model:
        """Adds trees to a model, by default the active one, as a new model."""
        request = training_pb2.CreateTrainingRunRequest(
            parent=self._collection,
            base_model=self._name_of(model),
            options=common_pb2.TrainingOptions(trees=trees or 0),
        )
        return self._run_training(request, progress)

    def model(self, model: ModelName | None = None) -> Model:
        """A model, by default the active one."""
        request = models_pb2.GetModelRequest(name=self._name_of(model))
        return self._to_model(self.call(request, models_pb2.GetModelResponse).model)

    def models(self) -> list[Model]:
        """Every model of the collection, oldest first."""
        request = models_pb2.ListModelsRequest(parent=self._collection)
        pages = self._pages(request, models_pb2.ListModelsResponse)
        # A listing leaves out labels and other lists, which must not read as there being none.
        return [self.model(listed.name) for page in pages for listed in page.models]

    def activate(self, model: ModelName) -> Model:
        """Makes a model the one that answers."""
        request = models_pb2.ActivateModelRequest(name=self._name_of(model))
        return self._to_model(self.call(request, models_pb2.ActivateModelResponse).model)

    def rollback(self) -> Model:
        """Undoes the last activation, and returns the model that is active now."""
        request = models_pb2.RollBackModelRequest(collection=self._collection)
        return self._to_model(self.call(request, models_pb2.RollBackModelResponse).model)

    def delete_model(self, model: ModelName) -> None:
        """Deletes any model but the active one, for good."""
        request = models_pb2.DeleteModelRequest(name=self._name_of(model))
        self.call(request, models_pb2.DeleteModelResponse)

    def export_model(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        model: ModelName | None = None,
        overwrite: bool = False,
    ) -> bytes:
        """A model, by default the active one, as the bytes that `load` takes. `file` gets them."""
        request = models_pb2.ExportModelRequest(name=self._name_of(model))
        content = self.call(request, models_pb2.ExportModelResponse).content
        if file is not None:
            _files.write(Path(file), content, overwrite=overwrite)
        return content

    def import_model(self, exported: str | os.PathLike[str] | bytes) -> Model:
        """Stores an exported model, a file or its bytes, and makes it active."""
        content = exported if isinstance(exported, bytes) else _files.read(Path(exported))
        request = models_pb2.ImportModelRequest(parent=self._collection, content=content)
        return self._to_model(self.call(request, models_pb2.ImportModelResponse).model)

    def set_backbone(self, folder: str | os.PathLike[str]) -> None:
        """Gives the collection a pretrained network in ONNX, for search and later training."""
        self.command("backbone", "set", "--", folder)

    def backbone(self) -> Backbone | None:
        """The collection's pretrained network, if it has one."""
        request = collections_pb2.GetCollectionRequest(name=self._collection)
        try:
            response = self.call(request, collections_pb2.GetCollectionResponse)
        except NotFoundError:  # It is empty.
            return None
        return _results.to_backbone(response.collection.backbone)

    def remove_backbone(self) -> None:
        """Goes on without it. The models that were trained with it keep it."""
        request = collections_pb2.DeleteBackboneRequest(collection=self._collection)
        self.call(request, collections_pb2.DeleteBackboneResponse)

    def _name_of(self, model: ModelName | None) -> str:
        if model is None:
            return self._collection
        name = model.name if isinstance(model, Model) else str(model)
        return name if "/" in name else f"{self._collection}/models/{name}"

    def _to_model(self, model: common_pb2.Model) -> Model:
        return self._with_thumbnails(_results.to_model(model))

    def _store_for_training(
        self, sources: Iterable[Source | Failure], *, are_backgrounds: bool
    ) -> list[str]:
        report = Adder(
            self._store,
            self._encoding(),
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

    def _run_training(
        self,
        request: training_pb2.CreateTrainingRunRequest,
        progress: Callable[[Progress], object] | None,
    ) -> Model:
        run = self.call(request, training_pb2.CreateTrainingRunResponse).training_run.name
        try:
            return self._await_model(run, progress)
        except KeyboardInterrupt:
            # Nobody else could see the run, which would keep the cores and then replace the model.
            if isinstance(self._connection, PrivateConnection):
                with contextlib.suppress(Error):  # It may have just ended.
                    cancelling = training_pb2.CancelTrainingRunRequest(name=run)
                    self.call(cancelling, training_pb2.CancelTrainingRunResponse)
            raise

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
                is_private = isinstance(self._connection, PrivateConnection)
                if is_private or time.monotonic() > last_heard + _RECONNECT_SECONDS:
                    raise
            backoff.pause()

    def _await_model(self, name: str, progress: Callable[[Progress], object] | None) -> Model:
        told = None
        for run in self._watch(name):
            now = Progress(
                name,
                run.completed_trees,
                run.total_trees,
                len(run.workers),
                tasks=run.completed_tasks,
                total_tasks=run.total_tasks,
            )
            if progress and now != told:
                progress(now)
            told = now
            if run.HasField("model"):
                return self._to_model(run.model)
            if run.HasField("error"):
                raise from_proto(run.error)
        raise Error("the run was interrupted; the same call resumes it")
