from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BackUpDatabaseRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class BackUpDatabaseResponse(_message.Message):
    __slots__ = ["content"]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    content: bytes
    def __init__(self, content: _Optional[bytes] = ...) -> None: ...

class CheckDatabaseRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class CheckDatabaseResponse(_message.Message):
    __slots__ = ["damage", "image_count", "model_count", "run_count"]
    DAMAGE_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    MODEL_COUNT_FIELD_NUMBER: _ClassVar[int]
    RUN_COUNT_FIELD_NUMBER: _ClassVar[int]
    damage: _containers.RepeatedCompositeFieldContainer[Damage]
    image_count: int
    model_count: int
    run_count: int
    def __init__(self, damage: _Optional[_Iterable[_Union[Damage, _Mapping]]] = ..., image_count: _Optional[int] = ..., model_count: _Optional[int] = ..., run_count: _Optional[int] = ...) -> None: ...

class Damage(_message.Message):
    __slots__ = ["cause", "collection", "subject"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    cause: str
    collection: str
    subject: str
    def __init__(self, collection: _Optional[str] = ..., subject: _Optional[str] = ..., cause: _Optional[str] = ...) -> None: ...
