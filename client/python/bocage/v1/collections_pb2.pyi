from bocage.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Collection(_message.Message):
    __slots__ = ["active_model", "backbone", "background_count", "image_count", "labels", "model_count", "name", "unindexed_count"]
    ACTIVE_MODEL_FIELD_NUMBER: _ClassVar[int]
    BACKBONE_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_COUNT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    MODEL_COUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    UNINDEXED_COUNT_FIELD_NUMBER: _ClassVar[int]
    active_model: str
    backbone: _common_pb2.Backbone
    background_count: int
    image_count: int
    labels: _containers.RepeatedCompositeFieldContainer[LabelCount]
    model_count: int
    name: str
    unindexed_count: int
    def __init__(self, name: _Optional[str] = ..., image_count: _Optional[int] = ..., model_count: _Optional[int] = ..., active_model: _Optional[str] = ..., labels: _Optional[_Iterable[_Union[LabelCount, _Mapping]]] = ..., background_count: _Optional[int] = ..., unindexed_count: _Optional[int] = ..., backbone: _Optional[_Union[_common_pb2.Backbone, _Mapping]] = ...) -> None: ...

class DeleteBackboneRequest(_message.Message):
    __slots__ = ["collection"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    def __init__(self, collection: _Optional[str] = ...) -> None: ...

class DeleteBackboneResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class DeleteCollectionRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class DeleteCollectionResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetCollectionRequest(_message.Message):
    __slots__ = ["name"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class GetCollectionResponse(_message.Message):
    __slots__ = ["collection"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    collection: Collection
    def __init__(self, collection: _Optional[_Union[Collection, _Mapping]] = ...) -> None: ...

class LabelCount(_message.Message):
    __slots__ = ["image_count", "label"]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    image_count: int
    label: str
    def __init__(self, label: _Optional[str] = ..., image_count: _Optional[int] = ...) -> None: ...

class ListCollectionsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListCollectionsResponse(_message.Message):
    __slots__ = ["collections", "next_page_token"]
    COLLECTIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    collections: _containers.RepeatedCompositeFieldContainer[Collection]
    next_page_token: str
    def __init__(self, collections: _Optional[_Iterable[_Union[Collection, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class SetBackboneRequest(_message.Message):
    __slots__ = ["collection", "content", "preprocessor_config", "title"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    PREPROCESSOR_CONFIG_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    collection: str
    content: bytes
    preprocessor_config: str
    title: str
    def __init__(self, collection: _Optional[str] = ..., content: _Optional[bytes] = ..., preprocessor_config: _Optional[str] = ..., title: _Optional[str] = ...) -> None: ...

class SetBackboneResponse(_message.Message):
    __slots__ = ["backbone"]
    BACKBONE_FIELD_NUMBER: _ClassVar[int]
    backbone: _common_pb2.Backbone
    def __init__(self, backbone: _Optional[_Union[_common_pb2.Backbone, _Mapping]] = ...) -> None: ...
