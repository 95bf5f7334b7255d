from bocage.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddImageResult(_message.Message):
    __slots__ = ["blank", "error", "outcome", "previous"]
    class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BLANK_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_ADDED: AddImageResult.Outcome
    OUTCOME_CONTENT_NEEDED: AddImageResult.Outcome
    OUTCOME_FAILED: AddImageResult.Outcome
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_REPLACED: AddImageResult.Outcome
    OUTCOME_UNCHANGED: AddImageResult.Outcome
    OUTCOME_UNSPECIFIED: AddImageResult.Outcome
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    blank: bool
    error: _common_pb2.Error
    outcome: AddImageResult.Outcome
    previous: Image
    def __init__(self, outcome: _Optional[_Union[AddImageResult.Outcome, str]] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ..., blank: bool = ..., previous: _Optional[_Union[Image, _Mapping]] = ...) -> None: ...

class BatchAddImagesRequest(_message.Message):
    __slots__ = ["images", "index_later", "parent", "require_collection"]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    INDEX_LATER_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    REQUIRE_COLLECTION_FIELD_NUMBER: _ClassVar[int]
    images: _containers.RepeatedCompositeFieldContainer[NewImage]
    index_later: bool
    parent: str
    require_collection: bool
    def __init__(self, parent: _Optional[str] = ..., images: _Optional[_Iterable[_Union[NewImage, _Mapping]]] = ..., require_collection: bool = ..., index_later: bool = ...) -> None: ...

class BatchAddImagesResponse(_message.Message):
    __slots__ = ["results", "unindexed_images"]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    UNINDEXED_IMAGES_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[AddImageResult]
    unindexed_images: int
    def __init__(self, results: _Optional[_Iterable[_Union[AddImageResult, _Mapping]]] = ..., unindexed_images: _Optional[int] = ...) -> None: ...

class BatchDeleteImagesRequest(_message.Message):
    __slots__ = ["allow_missing", "ids", "parent"]
    ALLOW_MISSING_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    allow_missing: bool
    ids: _containers.RepeatedScalarFieldContainer[str]
    parent: str
    def __init__(self, parent: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., allow_missing: bool = ...) -> None: ...

class BatchDeleteImagesResponse(_message.Message):
    __slots__ = ["missing_ids"]
    MISSING_IDS_FIELD_NUMBER: _ClassVar[int]
    missing_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, missing_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class BatchUpdateImagesRequest(_message.Message):
    __slots__ = ["allow_missing", "annotation", "clear_annotation", "ids", "label", "metadata", "parent"]
    class MetadataEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ALLOW_MISSING_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    CLEAR_ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    allow_missing: bool
    annotation: _common_pb2.Annotation
    clear_annotation: bool
    ids: _containers.RepeatedScalarFieldContainer[str]
    label: str
    metadata: _containers.ScalarMap[str, str]
    parent: str
    def __init__(self, parent: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., label: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., allow_missing: bool = ..., annotation: _Optional[_Union[_common_pb2.Annotation, _Mapping]] = ..., clear_annotation: bool = ...) -> None: ...

class BatchUpdateImagesResponse(_message.Message):
    __slots__ = ["images", "missing_ids", "previous"]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    MISSING_IDS_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    images: _containers.RepeatedCompositeFieldContainer[Image]
    missing_ids: _containers.RepeatedScalarFieldContainer[str]
    previous: _containers.RepeatedCompositeFieldContainer[Image]
    def __init__(self, images: _Optional[_Iterable[_Union[Image, _Mapping]]] = ..., previous: _Optional[_Iterable[_Union[Image, _Mapping]]] = ..., missing_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class GetImageRequest(_message.Message):
    __slots__ = ["id", "parent", "thumbnail_side"]
    ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    THUMBNAIL_SIDE_FIELD_NUMBER: _ClassVar[int]
    id: str
    parent: str
    thumbnail_side: int
    def __init__(self, parent: _Optional[str] = ..., id: _Optional[str] = ..., thumbnail_side: _Optional[int] = ...) -> None: ...

class GetImageResponse(_message.Message):
    __slots__ = ["image", "thumbnail"]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    THUMBNAIL_FIELD_NUMBER: _ClassVar[int]
    image: Image
    thumbnail: bytes
    def __init__(self, image: _Optional[_Union[Image, _Mapping]] = ..., thumbnail: _Optional[bytes] = ...) -> None: ...

class Image(_message.Message):
    __slots__ = ["annotation", "colour", "file_sha256", "file_size", "format", "height", "id", "jpeg_quality", "label", "metadata", "width"]
    class MetadataEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    COLOUR_FIELD_NUMBER: _ClassVar[int]
    FILE_SHA256_FIELD_NUMBER: _ClassVar[int]
    FILE_SIZE_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    JPEG_QUALITY_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    annotation: _common_pb2.Annotation
    colour: bool
    file_sha256: str
    file_size: int
    format: str
    height: int
    id: str
    jpeg_quality: int
    label: str
    metadata: _containers.ScalarMap[str, str]
    width: int
    def __init__(self, id: _Optional[str] = ..., label: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., file_sha256: _Optional[str] = ..., file_size: _Optional[int] = ..., format: _Optional[str] = ..., jpeg_quality: _Optional[int] = ..., colour: bool = ..., annotation: _Optional[_Union[_common_pb2.Annotation, _Mapping]] = ...) -> None: ...

class ListImagesRequest(_message.Message):
    __slots__ = ["file_sha256s", "filter", "id_contains", "id_prefix", "page_size", "page_token", "parent"]
    FILE_SHA256S_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    ID_CONTAINS_FIELD_NUMBER: _ClassVar[int]
    ID_PREFIX_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    file_sha256s: _containers.RepeatedScalarFieldContainer[str]
    filter: _common_pb2.Filter
    id_contains: str
    id_prefix: str
    page_size: int
    page_token: str
    parent: str
    def __init__(self, parent: _Optional[str] = ..., filter: _Optional[_Union[_common_pb2.Filter, _Mapping]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., id_prefix: _Optional[str] = ..., id_contains: _Optional[str] = ..., file_sha256s: _Optional[_Iterable[str]] = ...) -> None: ...

class ListImagesResponse(_message.Message):
    __slots__ = ["images", "next_page_token"]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    images: _containers.RepeatedCompositeFieldContainer[Image]
    next_page_token: str
    def __init__(self, images: _Optional[_Iterable[_Union[Image, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class NewImage(_message.Message):
    __slots__ = ["annotation", "clear_label", "content", "id", "keep_label", "label", "metadata", "stamp"]
    class MetadataEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    CLEAR_LABEL_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    KEEP_LABEL_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    STAMP_FIELD_NUMBER: _ClassVar[int]
    annotation: _common_pb2.Annotation
    clear_label: bool
    content: bytes
    id: str
    keep_label: bool
    label: str
    metadata: _containers.ScalarMap[str, str]
    stamp: bytes
    def __init__(self, id: _Optional[str] = ..., label: _Optional[str] = ..., content: _Optional[bytes] = ..., metadata: _Optional[_Mapping[str, str]] = ..., keep_label: bool = ..., stamp: _Optional[bytes] = ..., clear_label: bool = ..., annotation: _Optional[_Union[_common_pb2.Annotation, _Mapping]] = ...) -> None: ...
