"""The client of one collection, and its methods that store images."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping

from bocage import _results, _sources
from bocage._adding import Adder
from bocage._base import listed, to_filter
from bocage._boxes import Boxes, from_boxes
from bocage._recognition import RecognitionMethods
from bocage._results import AddReport, StoredImage, warn_of
from bocage._searching import SearchMethods
from bocage._sources import Images, Labelling
from bocage._training import TrainingMethods
from bocage.v1 import collections_pb2, images_pb2

# Fewer should not wait behind whatever else the collection has to index.
_MANY_IMAGES = 64


class Client(TrainingMethods, RecognitionMethods, SearchMethods):
    """Calls one collection, from any number of threads. `open`, `load` and `connect` make one."""

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def add(
        self,
        images: Images,
        *,
        label: str | None = None,
        metadata: Mapping[str, str] | None = None,
        label_depth: int | None = None,
        boxes: bool | None = None,
        backbone: str | os.PathLike[str] | None = None,
        wait: bool = True,
    ) -> AddReport:
        """Stores images, which are searchable on return. Those that fail are warned of.

        An image in a folder's sub-folder gets that sub-folder's name as its label, unless it has
        one already. `label` replaces labels. `label_depth` is how many levels of sub-folders name a
        class; by default their shape decides. A folder's annotations are read unless its
        sub-folders look like classes; `boxes` decides that for them. `backbone` is as for
        `set_backbone`. Unless `wait`, a server's workers may still be indexing on return.
        """
        _sources.check_label(label)
        adder = Adder(self._store, self._encoding(), label, metadata or {}, folders_relabel=False)
        adder.index_later_from = _MANY_IMAGES if wait else 0
        labelling = Labelling(label_depth, boxes=False if label and not boxes else boxes)
        if backbone is not None:
            self.set_backbone(backbone)
        report = adder.add(_sources.find(images, labelling))
        if wait and adder.has_unindexed:
            self.reindex(unindexed=True)
        warn_of(report.failed)
        return report

    def images(
        self, *, label: str | Iterable[str] | None = None, where: Mapping[str, str] | None = None
    ) -> Iterator[StoredImage]:
        """The stored images with any of these labels and all of this metadata, in order of id."""
        request = images_pb2.ListImagesRequest(
            parent=self._collection, filter=to_filter(label, where)
        )
        for page in self._pages(request, images_pb2.ListImagesResponse):
            for image in page.images:
                yield self._with_thumbnails(_results.to_image(image))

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
            ids=listed(ids),
            label=label,
            metadata=metadata,
            annotation=from_boxes(boxes),
            clear_annotation=clear_boxes,
        )
        self.call(request, images_pb2.BatchUpdateImagesResponse)

    def delete(self, ids: str | Iterable[str]) -> None:
        """Deletes at most 1,000 images from the collection, all or none. Their files stay."""
        request = images_pb2.BatchDeleteImagesRequest(parent=self._collection, ids=listed(ids))
        self.call(request, images_pb2.BatchDeleteImagesResponse)

    def collections(self) -> list[str]:
        """The names of the database's collections."""
        pages = self._pages(
            collections_pb2.ListCollectionsRequest(), collections_pb2.ListCollectionsResponse
        )
        return [it.name.removeprefix("collections/") for page in pages for it in page.collections]
