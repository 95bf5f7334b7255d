"""Bocage as a scikit-learn classifier of images."""

from __future__ import annotations

import os
import weakref
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

import bocage
from bocage._results import Failure
from bocage._training import Preset

# A client cannot be copied or pickled, so it is kept beside its estimator, and ends with it.
_clients: weakref.WeakKeyDictionary[BocageClassifier, bocage.Client] = weakref.WeakKeyDictionary()


def _raise_for(failure: Failure) -> NoReturn:
    """A sample that was left out would falsify a score."""
    raise bocage.InvalidArgumentError(str(failure)) from failure.error


class BocageClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns the classes of images, in a temporary database.

    `X` is a list or column of paths, arrays or Pillow images, or a stack of arrays. Given
    `image_shape`, it is a matrix with an image's pixels in each row. The other parameters are those
    of `bocage.open` and `Client.train`.

    Once fitted, it has `classes_`, the `model_` with its estimate, and `exported_`, the bytes that
    `bocage.load` takes.
    """

    def __init__(
        self,
        *,
        backbone: str | os.PathLike[str] | None = None,
        trees: int | None = None,
        seed: int = 0,
        preset: Preset = "anchored",
        ignore_mirroring: bool = False,
        ignore_rotation: bool = False,
        image_shape: Sequence[int] | None = None,
        bgr: bool = False,
        threads: int | None = None,
    ) -> None:
        self.backbone = backbone
        self.trees = trees
        self.seed = seed
        self.preset = preset
        self.ignore_mirroring = ignore_mirroring
        self.ignore_rotation = ignore_rotation
        self.image_shape = image_shape
        self.bgr = bgr
        self.threads = threads

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> BocageClassifier:
        """The images of one of `groups` are held out together, for calibration and the estimate."""
        images, targets = self._images_of(X), column_or_1d(y, warn=True)
        check_classification_targets(targets)
        check_consistent_length(images, targets, groups)
        classes, numbers = numpy.unique(targets, return_inverse=True)
        if "" in map(str, classes):
            raise bocage.InvalidArgumentError("a label is empty; give that class a name")
        named = [""] * len(images) if groups is None else list(numpy.asarray(groups))
        client = bocage.open(None, threads=self.threads, bgr=self.bgr)
        try:
            added = client.add(
                bocage.NewImage(
                    image, id=str(row), label=str(classes[number]), metadata={"group": str(group)}
                )
                for row, (image, number, group) in enumerate(zip(images, numbers, named))
            )
            for failure in added.failed:
                _raise_for(failure)
            self.model_ = client.train(
                backbone=self.backbone,
                trees=self.trees,
                seed=self.seed,
                preset=self.preset,
                ignore_mirroring=self.ignore_mirroring,
                ignore_rotation=self.ignore_rotation,
            )
            self.exported_ = client.export_model()
        except BaseException:
            client.close()
            raise
        self.classes_ = classes
        _clients[self] = client
        return self

    def predict_proba(self, X: Any) -> NDArray[numpy.float64]:
        """A row for each image, with a column for each of `classes_`."""
        check_is_fitted(self)
        images = self._images_of(X)
        columns = {str(label): column for column, label in enumerate(self.classes_)}
        answers = self._client().classify_many(images, top=len(columns))
        if len(answers) != len(images):
            raise bocage.InvalidArgumentError("each sample must be one image, not a folder or list")
        chances = numpy.zeros((len(images), len(columns)))
        for row, answer in zip(chances, answers):
            if isinstance(answer, Failure):
                _raise_for(answer)
            for label, confidence in answer.top:
                row[columns[label]] = confidence
        chances[chances.sum(axis=1) == 0] = 1  # No tree of the paper's forest has voted.
        return numpy.asarray(chances / chances.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> NDArray[Any]:
        """The best guess for each image, even one that is unknown."""
        best = self.predict_proba(X).argmax(axis=1)
        return numpy.asarray(self.classes_[best])

    def _client(self) -> bocage.Client:
        if (client := _clients.get(self)) is None:
            _clients[self] = client = bocage.load(self.exported_, threads=self.threads)
        client.bgr = self.bgr
        return client

    def _images_of(self, X: Any) -> list[Any]:
        if self.image_shape is not None:
            return list(numpy.asarray(X).reshape(len(X), *self.image_shape))
        if isinstance(X, (str, bytes)):
            raise bocage.InvalidArgumentError("X is a list of images, not one path or file")
        if getattr(X, "ndim", None) != 2:
            return list(X)
        if X.shape[1] == 1:  # A table with one column.
            return list(numpy.asarray(X)[:, 0])
        raise bocage.InvalidArgumentError("if the rows of X are pixels, give image_shape")
