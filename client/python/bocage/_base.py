"""What the methods of a client share."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf.message import Message

from bocage import _pictures, _program
from bocage._connection import Connection, PrivateConnection, Response
from bocage._errors import Error, InvalidArgumentError
from bocage._pixels import Encoding
from bocage.v1 import common_pb2, images_pb2

_Result = TypeVar("_Result")


def listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def to_filter(
    label: str | Iterable[str] | None, where: Mapping[str, str] | None
) -> common_pb2.Filter:
    labels = None if label is None else listed(label)
    if labels == []:  # To the server, no labels mean any label.
        raise InvalidArgumentError("the list of labels is empty; pass None for any label")
    return common_pb2.Filter(labels=labels, metadata=where)


class _StoredThumbnails:
    """It does not keep the connection open, so that a private server can end before the results."""

    def __init__(self, connection: Connection, collection: str) -> None:
        self._connection = weakref.ref(connection)
        self._collection = collection
        self._is_local = isinstance(connection, PrivateConnection)

    def __call__(self, image_id: str, side: int) -> bytes | None:
        request = images_pb2.GetImageRequest(
            parent=self._collection, id=image_id, thumbnail_side=side
        )
        if (connection := self._connection()) is not None and connection.is_open:
            with contextlib.suppress(Error):
                return connection.call(request, images_pb2.GetImageResponse).thumbnail
        if self._is_local and os.path.isabs(image_id) and os.path.isfile(image_id):
            return _pictures.make_thumbnail(Path(image_id), side)
        return None


class BaseClient:
    def __init__(self, connection: Connection, collection: str, *, bgr: bool = False) -> None:
        self.bgr = bgr
        self._connection = connection
        self._collection_id = collection
        self._collection = f"collections/{collection}"
        self._thumbnails = _StoredThumbnails(connection, self._collection)

    def call(self, request: Message, response: type[Response]) -> Response:
        """Makes the call of `bocage.v1` that takes this request, if it does not stream."""
        return self._connection.call(request, response)

    def command(self, *words: object) -> list[dict[str, Any]]:
        """Runs a command of the program on this collection, and returns its lines of JSON."""
        outcome = self._run(words)
        if not outcome.succeeded:
            raise outcome.error()
        outcome.log_notes()
        return outcome.lines

    def _run(self, words: Iterable[object]) -> _program.Outcome:
        with self._connection.variables() as variables:
            return _program.run(words, variables | {"BOCAGE_COLLECTION": self._collection_id})

    def _pages(self, request: Any, response: type[Response]) -> Iterator[Response]:
        while True:
            page = self.call(request, response)
            yield page
            request.page_token = getattr(page, "next_page_token")
            if not request.page_token:
                return

    def _encoding(self, *, may_shrink: bool = False) -> Encoding:
        return Encoding(self.bgr, may_shrink)

    def _with_thumbnails(self, result: _Result) -> _Result:
        return _pictures.attach(result, self._thumbnails)

    def _store(
        self, images: list[images_pb2.NewImage], index_later: bool
    ) -> images_pb2.BatchAddImagesResponse:
        if not images:
            return images_pb2.BatchAddImagesResponse()
        request = images_pb2.BatchAddImagesRequest(
            parent=self._collection, images=images, index_later=index_later
        )
        return self.call(request, images_pb2.BatchAddImagesResponse)
