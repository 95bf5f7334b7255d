"""A client's methods that ask the active model about images."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from bocage import _evaluation, _pictures, _program, _results, _sources
from bocage._base import BaseClient
from bocage._batches import ask_in_batches
from bocage._errors import SkippedImageWarning
from bocage._evaluation import DetectionEvaluation, Evaluation
from bocage._results import Answers, Classification, Detections, warn
from bocage._sources import Image, Images, Labelling
from bocage.v1 import models_pb2, recognition_pb2

_SCENES_PER_CALL = 64


class RecognitionMethods(BaseClient):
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
        content = _sources.read(image, self._encoding(may_shrink=True))
        request = recognition_pb2.ClassifyRequest(
            collection=self._collection,
            content=content,
            options=recognition_pb2.ClassifyOptions(
                top=top, explain=explain, min_confidence=min_confidence, strictness=strictness
            ),
        )
        response = self.call(request, recognition_pb2.ClassifyResponse)
        name = _sources.name_of(image)
        answer = _results.to_classification(name, response.classification, response.model)
        return _pictures.attach_query(answer, _sources.path_of(image), content)

    def classify_many(
        self,
        images: Images,
        *,
        top: int = 3,
        explain: bool = False,
        min_confidence: float = 0,
        strictness: float = 0.5,
    ) -> Answers[Classification]:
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

        batches = _sources.read_in_batches(_sources.find(images), self._encoding(may_shrink=True))
        return ask_in_batches(batches, send, _results.to_classification)

    def detect(
        self, image: Image, *, min_confidence: float = 0.5, min_size: int = 0, draw: bool = False
    ) -> Detections:
        """Finds and names the objects in a scene. The model needs boxes or backgrounds.

        `min_size` is the longer side of the smallest object to look for, in pixels; zero leaves it
        to the model. `draw` also draws the boxes.
        """
        content = _sources.read(image, self._encoding())
        request = recognition_pb2.DetectRequest(
            collection=self._collection,
            content=content,
            options=recognition_pb2.DetectOptions(
                min_confidence=min_confidence, min_size=min_size, draw=draw
            ),
        )
        response = self.call(request, recognition_pb2.DetectResponse)
        found = _results.to_detections(_sources.name_of(image), response.detections, response.model)
        return _pictures.attach_query(found, _sources.path_of(image), content)

    def detect_many(
        self, images: Images, *, min_confidence: float = 0.5, min_size: int = 0, draw: bool = False
    ) -> Answers[Detections]:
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

        batches = _sources.read_in_batches(
            _sources.find(images), self._encoding(), _SCENES_PER_CALL
        )
        return ask_in_batches(batches, send, _results.to_detections)

    def evaluate(
        self,
        images: Images,
        *,
        min_confidence: float | None = None,
        strictness: float | None = None,
        min_size: int | None = None,
        label_depth: int | None = None,
        boxes: bool = False,
        report: str | os.PathLike[str] | None = None,
    ) -> Evaluation | DetectionEvaluation:
        """Measures the active model on labelled images, or on scenes with boxes.

        `images` is as for `train`. `report` is a web page to write, which shows the mistakes.
        """
        # The command would tell of a missing model without its reason.
        self.call(models_pb2.GetModelRequest(name=self._collection), models_pb2.GetModelResponse)
        with tempfile.TemporaryDirectory(prefix="bocage-") as scratch:
            names: dict[str, str] = {}
            if (path := _sources.path_of(images)) is None:
                path = Path(scratch, "images.csv")
                labelling = Labelling(label_depth, boxes or None, purpose="evaluate")
                examples = _sources.find_examples(images, labelling, set())
                names = _evaluation.write_list(examples, self._encoding(), path)
            if report is None and _pictures.is_in_notebook():
                report = Path(scratch, "report.html")
            options = _program.flags(
                min_confidence=min_confidence,
                strictness=strictness,
                min_size=min_size,
                label_depth=label_depth,
                boxes=boxes,
                report=report and os.fspath(report),
            )
            outcome = self._run(["evaluate", *options, "--", path])
            if not outcome.lines:
                raise outcome.error()
            page = None if report is None else Path(report).read_text(encoding="utf-8")
        outcome.notes[:] = [note for note in outcome.notes if scratch not in note]
        outcome.log_notes()
        if outcome.failures:
            warn(
                "left out " + "\n  and ".join(_evaluation.renamed(outcome.failures, names)),
                SkippedImageWarning,
            )
        return _evaluation.to_evaluation(outcome.lines[-1], page, names)
