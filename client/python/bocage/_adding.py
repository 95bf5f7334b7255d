"""Stores images, and sends no file that the server has already."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bocage import _files
from bocage._errors import BlankImageWarning, from_proto
from bocage._pixels import Encoding
from bocage._results import AddReport, Failure, warn
from bocage._sources import Source, read_in_batches
from bocage.v1.images_pb2 import AddImageResult, BatchAddImagesResponse, NewImage

_MAX_OFFERS = 1000
_MAX_NAMED = 10


@dataclass
class Adder:
    """One call of `add`. `send` is BatchAddImages, with its images and `index_later`."""

    send: Callable[[list[NewImage], bool], BatchAddImagesResponse]
    encoding: Encoding
    label: str | None
    metadata: Mapping[str, str]
    folders_relabel: bool
    clear_labels: bool = False
    # How many images are sent before the rest may be left unindexed; if None, all are indexed.
    index_later_from: int | None = None
    report: AddReport = field(default_factory=AddReport)
    has_unindexed: bool = False

    def add(self, sources: Iterable[Source | Failure]) -> AddReport:
        for batch in read_in_batches(self._needed(sources), self.encoding):
            self.report.failed.extend(item for item in batch if isinstance(item, Failure))
            read = [item for item in batch if not isinstance(item, Failure)]
            images = [self._describe(source, content) for source, content in read]
            for (source, _), image, result in zip(read, images, self._send(images), strict=True):
                if not self._note_stored(image, result):
                    self.report.failed.append(Failure(source.name, from_proto(result.error)))
        if blank := self.report.blank:
            # A dark video has thousands, and the report lists them all.
            rest = f" and {len(blank) - _MAX_NAMED} more" if len(blank) > _MAX_NAMED else ""
            warn("blank pictures: " + ", ".join(blank[:_MAX_NAMED]) + rest, BlankImageWarning)
        return self.report

    def _send(self, images: list[NewImage]) -> Sequence[AddImageResult]:
        sent = len(self.report.added) + len(images)
        index_later = self.index_later_from is not None and sent >= self.index_later_from
        response = self.send(images, index_later)
        self.has_unindexed |= response.unindexed_images > 0
        return list(response.results)

    def _needed(self, sources: Iterable[Source | Failure]) -> Iterator[Source | Failure]:
        """Those that must be read: all but the files whose stamps the server knows."""
        offers: list[Source] = []
        for source in sources:
            if isinstance(source, Source) and source.path and (stamp := _files.stamp(source.path)):
                offers.append(replace(source, stamp=stamp))
            else:
                yield source
            if len(offers) == _MAX_OFFERS:
                yield from self._offer(offers)
                offers = []
        yield from self._offer(offers)

    def _offer(self, sources: list[Source]) -> Iterator[Source]:
        images = [self._describe(source, None) for source in sources]
        for source, image, result in zip(sources, images, self._send(images), strict=True):
            if not self._note_stored(image, result):
                yield source

    def _describe(self, source: Source, content: bytes | None) -> NewImage:
        given, listed = source.given, source.listed or NewImage()
        if (image_id := source.file_id) is None:
            image_id = f"sha256:{hashlib.sha256(content or b'').hexdigest()}"
        label = given.label or self.label
        return NewImage(
            id=image_id,
            label=None if self.clear_labels else label or source.label,
            keep_label=not (label or self.folders_relabel)
            and (listed.keep_label or not source.listed),
            clear_label=self.clear_labels,
            metadata={**listed.metadata, **self.metadata, **given.metadata},
            annotation=source.annotation,
            content=content or b"",
            # With a stamp, an empty file would pass for an offer.
            stamp=b"" if content == b"" else source.stamp,
        )

    def _note_stored(self, image: NewImage, result: AddImageResult) -> bool:
        ids = {
            AddImageResult.OUTCOME_ADDED: self.report.added,
            AddImageResult.OUTCOME_REPLACED: self.report.replaced,
            AddImageResult.OUTCOME_UNCHANGED: self.report.unchanged,
        }.get(result.outcome)
        if ids is not None:
            ids.append(image.id)
        if result.blank:
            self.report.blank.append(image.id)
        return ids is not None
