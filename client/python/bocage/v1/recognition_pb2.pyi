from bocage.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BatchClassifyRequest(_message.Message):
    __slots__ = ["collection", "contents", "options"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    CONTENTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    contents: _containers.RepeatedScalarFieldContainer[bytes]
    options: ClassifyOptions
    def __init__(self, collection: _Optional[str] = ..., contents: _Optional[_Iterable[bytes]] = ..., options: _Optional[_Union[ClassifyOptions, _Mapping]] = ...) -> None: ...

class BatchClassifyResponse(_message.Message):
    __slots__ = ["classifications", "model"]
    CLASSIFICATIONS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    classifications: _containers.RepeatedCompositeFieldContainer[Classification]
    model: str
    def __init__(self, model: _Optional[str] = ..., classifications: _Optional[_Iterable[_Union[Classification, _Mapping]]] = ...) -> None: ...

class BatchDetectRequest(_message.Message):
    __slots__ = ["collection", "contents", "options"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    CONTENTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    contents: _containers.RepeatedScalarFieldContainer[bytes]
    options: DetectOptions
    def __init__(self, collection: _Optional[str] = ..., contents: _Optional[_Iterable[bytes]] = ..., options: _Optional[_Union[DetectOptions, _Mapping]] = ...) -> None: ...

class BatchDetectResponse(_message.Message):
    __slots__ = ["detections", "model"]
    DETECTIONS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    detections: _containers.RepeatedCompositeFieldContainer[Detections]
    model: str
    def __init__(self, model: _Optional[str] = ..., detections: _Optional[_Iterable[_Union[Detections, _Mapping]]] = ...) -> None: ...

class Classification(_message.Message):
    __slots__ = ["confidence", "copy_of", "error", "explanation", "familiarity", "label", "top", "trained_on", "unknown", "unsure"]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    COPY_OF_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    FAMILIARITY_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    TRAINED_ON_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    UNSURE_FIELD_NUMBER: _ClassVar[int]
    confidence: float
    copy_of: str
    error: _common_pb2.Error
    explanation: bytes
    familiarity: float
    label: str
    top: _containers.RepeatedCompositeFieldContainer[Guess]
    trained_on: bool
    unknown: bool
    unsure: bool
    def __init__(self, label: _Optional[str] = ..., confidence: _Optional[float] = ..., unknown: bool = ..., top: _Optional[_Iterable[_Union[Guess, _Mapping]]] = ..., explanation: _Optional[bytes] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ..., trained_on: bool = ..., copy_of: _Optional[str] = ..., familiarity: _Optional[float] = ..., unsure: bool = ...) -> None: ...

class ClassifyOptions(_message.Message):
    __slots__ = ["check_copies", "check_trained_on", "explain", "min_confidence", "nearest_signature", "strictness", "top"]
    CHECK_COPIES_FIELD_NUMBER: _ClassVar[int]
    CHECK_TRAINED_ON_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NEAREST_SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    STRICTNESS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    check_copies: bool
    check_trained_on: bool
    explain: bool
    min_confidence: float
    nearest_signature: _common_pb2.SignatureOptions
    strictness: float
    top: int
    def __init__(self, top: _Optional[int] = ..., explain: bool = ..., nearest_signature: _Optional[_Union[_common_pb2.SignatureOptions, _Mapping]] = ..., check_trained_on: bool = ..., check_copies: bool = ..., min_confidence: _Optional[float] = ..., strictness: _Optional[float] = ...) -> None: ...

class ClassifyRequest(_message.Message):
    __slots__ = ["collection", "content", "options"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    content: bytes
    options: ClassifyOptions
    def __init__(self, collection: _Optional[str] = ..., content: _Optional[bytes] = ..., options: _Optional[_Union[ClassifyOptions, _Mapping]] = ...) -> None: ...

class ClassifyResponse(_message.Message):
    __slots__ = ["classification", "model"]
    CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    classification: Classification
    model: str
    def __init__(self, model: _Optional[str] = ..., classification: _Optional[_Union[Classification, _Mapping]] = ...) -> None: ...

class DetectOptions(_message.Message):
    __slots__ = ["draw", "min_confidence", "min_size"]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    MIN_SIZE_FIELD_NUMBER: _ClassVar[int]
    draw: bool
    min_confidence: float
    min_size: int
    def __init__(self, min_confidence: _Optional[float] = ..., min_size: _Optional[int] = ..., draw: bool = ...) -> None: ...

class DetectRequest(_message.Message):
    __slots__ = ["collection", "content", "options"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    collection: str
    content: bytes
    options: DetectOptions
    def __init__(self, collection: _Optional[str] = ..., content: _Optional[bytes] = ..., options: _Optional[_Union[DetectOptions, _Mapping]] = ...) -> None: ...

class DetectResponse(_message.Message):
    __slots__ = ["detections", "model"]
    DETECTIONS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    detections: Detections
    model: str
    def __init__(self, model: _Optional[str] = ..., detections: _Optional[_Union[Detections, _Mapping]] = ...) -> None: ...

class DetectedObject(_message.Message):
    __slots__ = ["box", "confidence", "label"]
    BOX_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    box: _common_pb2.Region
    confidence: float
    label: str
    def __init__(self, label: _Optional[str] = ..., confidence: _Optional[float] = ..., box: _Optional[_Union[_common_pb2.Region, _Mapping]] = ...) -> None: ...

class Detections(_message.Message):
    __slots__ = ["drawing", "error", "height", "objects", "width"]
    DRAWING_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    OBJECTS_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    drawing: bytes
    error: _common_pb2.Error
    height: int
    objects: _containers.RepeatedCompositeFieldContainer[DetectedObject]
    width: int
    def __init__(self, objects: _Optional[_Iterable[_Union[DetectedObject, _Mapping]]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., drawing: _Optional[bytes] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ...) -> None: ...

class Guess(_message.Message):
    __slots__ = ["confidence", "label"]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    confidence: float
    label: str
    def __init__(self, label: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...
