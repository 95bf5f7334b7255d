from bocage.v1 import common_pb2 as _common_pb2
from bocage.v1 import images_pb2 as _images_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CHANGE_BLURRED: Change
CHANGE_CROPPED: Change
CHANGE_EXTENDED: Change
CHANGE_FRAMED: Change
CHANGE_GREY: Change
CHANGE_MIRRORED: Change
CHANGE_PART: Change
CHANGE_RECOLOURED: Change
CHANGE_RECOMPRESSED: Change
CHANGE_RESIZED: Change
CHANGE_RETONED: Change
CHANGE_RETOUCHED: Change
CHANGE_STRETCHED: Change
CHANGE_TURNED: Change
CHANGE_UNSPECIFIED: Change
DESCRIPTOR: _descriptor.FileDescriptor
KINSHIP_COPY: Kinship
KINSHIP_IDENTICAL: Kinship
KINSHIP_SAME: Kinship
KINSHIP_SIMILAR: Kinship
KINSHIP_UNSPECIFIED: Kinship
RELATION_DUPLICATE: Relation
RELATION_EDITED: Relation
RELATION_IDENTICAL: Relation
RELATION_SHOT: Relation
RELATION_UNSPECIFIED: Relation

class BatchComputeVectorsRequest(_message.Message):
    __slots__ = ["collection", "feature", "queries"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    FEATURE_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    collection: str
    feature: str
    queries: _containers.RepeatedCompositeFieldContainer[Query]
    def __init__(self, collection: _Optional[str] = ..., queries: _Optional[_Iterable[_Union[Query, _Mapping]]] = ..., feature: _Optional[str] = ...) -> None: ...

class BatchComputeVectorsResponse(_message.Message):
    __slots__ = ["feature", "model", "vectors"]
    FEATURE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    VECTORS_FIELD_NUMBER: _ClassVar[int]
    feature: str
    model: str
    vectors: _containers.RepeatedCompositeFieldContainer[FeatureVector]
    def __init__(self, vectors: _Optional[_Iterable[_Union[FeatureVector, _Mapping]]] = ..., feature: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class BatchCreateDismissalsRequest(_message.Message):
    __slots__ = ["dismissals", "parent"]
    DISMISSALS_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    dismissals: _containers.RepeatedCompositeFieldContainer[Dismissal]
    parent: str
    def __init__(self, parent: _Optional[str] = ..., dismissals: _Optional[_Iterable[_Union[Dismissal, _Mapping]]] = ...) -> None: ...

class BatchCreateDismissalsResponse(_message.Message):
    __slots__ = ["dismissals"]
    DISMISSALS_FIELD_NUMBER: _ClassVar[int]
    dismissals: _containers.RepeatedCompositeFieldContainer[Dismissal]
    def __init__(self, dismissals: _Optional[_Iterable[_Union[Dismissal, _Mapping]]] = ...) -> None: ...

class BatchDeleteDismissalsRequest(_message.Message):
    __slots__ = ["dismissals", "parent"]
    DISMISSALS_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    dismissals: _containers.RepeatedCompositeFieldContainer[Dismissal]
    parent: str
    def __init__(self, parent: _Optional[str] = ..., dismissals: _Optional[_Iterable[_Union[Dismissal, _Mapping]]] = ...) -> None: ...

class BatchDeleteDismissalsResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class BatchSearchRequest(_message.Message):
    __slots__ = ["collection", "options", "queries"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    collection: str
    options: SearchOptions
    queries: _containers.RepeatedCompositeFieldContainer[Query]
    def __init__(self, collection: _Optional[str] = ..., queries: _Optional[_Iterable[_Union[Query, _Mapping]]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class BatchSearchResponse(_message.Message):
    __slots__ = ["model", "results", "unindexed_images"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    UNINDEXED_IMAGES_FIELD_NUMBER: _ClassVar[int]
    model: str
    results: _containers.RepeatedCompositeFieldContainer[SearchResult]
    unindexed_images: int
    def __init__(self, results: _Optional[_Iterable[_Union[SearchResult, _Mapping]]] = ..., model: _Optional[str] = ..., unindexed_images: _Optional[int] = ...) -> None: ...

class Dismissal(_message.Message):
    __slots__ = ["first", "second"]
    class File(_message.Message):
        __slots__ = ["file_sha256", "id"]
        FILE_SHA256_FIELD_NUMBER: _ClassVar[int]
        ID_FIELD_NUMBER: _ClassVar[int]
        file_sha256: str
        id: str
        def __init__(self, id: _Optional[str] = ..., file_sha256: _Optional[str] = ...) -> None: ...
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    first: Dismissal.File
    second: Dismissal.File
    def __init__(self, first: _Optional[_Union[Dismissal.File, _Mapping]] = ..., second: _Optional[_Union[Dismissal.File, _Mapping]] = ...) -> None: ...

class DuplicateGroup(_message.Message):
    __slots__ = ["members"]
    class Member(_message.Message):
        __slots__ = ["changes", "identical_to", "image", "relation"]
        CHANGES_FIELD_NUMBER: _ClassVar[int]
        IDENTICAL_TO_FIELD_NUMBER: _ClassVar[int]
        IMAGE_FIELD_NUMBER: _ClassVar[int]
        RELATION_FIELD_NUMBER: _ClassVar[int]
        changes: _containers.RepeatedScalarFieldContainer[Change]
        identical_to: str
        image: _images_pb2.Image
        relation: Relation
        def __init__(self, image: _Optional[_Union[_images_pb2.Image, _Mapping]] = ..., identical_to: _Optional[str] = ..., relation: _Optional[_Union[Relation, str]] = ..., changes: _Optional[_Iterable[_Union[Change, str]]] = ...) -> None: ...
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    members: _containers.RepeatedCompositeFieldContainer[DuplicateGroup.Member]
    def __init__(self, members: _Optional[_Iterable[_Union[DuplicateGroup.Member, _Mapping]]] = ...) -> None: ...

class Duplication(_message.Message):
    __slots__ = ["changes", "query_is_better", "relation"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    QUERY_IS_BETTER_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedScalarFieldContainer[Change]
    query_is_better: bool
    relation: Relation
    def __init__(self, relation: _Optional[_Union[Relation, str]] = ..., changes: _Optional[_Iterable[_Union[Change, str]]] = ..., query_is_better: bool = ...) -> None: ...

class FeatureVector(_message.Message):
    __slots__ = ["error", "values"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    error: _common_pb2.Error
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[float]] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ...) -> None: ...

class FindDuplicatesRequest(_message.Message):
    __slots__ = ["collection", "filter", "widest"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    WIDEST_FIELD_NUMBER: _ClassVar[int]
    collection: str
    filter: _common_pb2.Filter
    widest: Relation
    def __init__(self, collection: _Optional[str] = ..., filter: _Optional[_Union[_common_pb2.Filter, _Mapping]] = ..., widest: _Optional[_Union[Relation, str]] = ...) -> None: ...

class FindDuplicatesResponse(_message.Message):
    __slots__ = ["checked_images", "groups", "total_images"]
    CHECKED_IMAGES_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_IMAGES_FIELD_NUMBER: _ClassVar[int]
    checked_images: int
    groups: _containers.RepeatedCompositeFieldContainer[DuplicateGroup]
    total_images: int
    def __init__(self, checked_images: _Optional[int] = ..., total_images: _Optional[int] = ..., groups: _Optional[_Iterable[_Union[DuplicateGroup, _Mapping]]] = ...) -> None: ...

class LearnCostsRequest(_message.Message):
    __slots__ = ["collection"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    collection: str
    def __init__(self, collection: _Optional[str] = ...) -> None: ...

class LearnCostsResponse(_message.Message):
    __slots__ = ["class_count", "image_count"]
    CLASS_COUNT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    class_count: int
    image_count: int
    def __init__(self, image_count: _Optional[int] = ..., class_count: _Optional[int] = ...) -> None: ...

class ListDismissalsRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "parent"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    parent: str
    def __init__(self, parent: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListDismissalsResponse(_message.Message):
    __slots__ = ["dismissals", "next_page_token"]
    DISMISSALS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    dismissals: _containers.RepeatedCompositeFieldContainer[Dismissal]
    next_page_token: str
    def __init__(self, dismissals: _Optional[_Iterable[_Union[Dismissal, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ["duplication", "image", "kinship", "outline", "points", "query_outline", "query_region", "region", "score", "transform"]
    DUPLICATION_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    KINSHIP_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    QUERY_OUTLINE_FIELD_NUMBER: _ClassVar[int]
    QUERY_REGION_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    duplication: Duplication
    image: _images_pb2.Image
    kinship: Kinship
    outline: _containers.RepeatedCompositeFieldContainer[Point]
    points: _containers.RepeatedCompositeFieldContainer[PointPair]
    query_outline: _containers.RepeatedCompositeFieldContainer[Point]
    query_region: _common_pb2.Region
    region: _common_pb2.Region
    score: float
    transform: Transform
    def __init__(self, image: _Optional[_Union[_images_pb2.Image, _Mapping]] = ..., score: _Optional[float] = ..., kinship: _Optional[_Union[Kinship, str]] = ..., transform: _Optional[_Union[Transform, _Mapping]] = ..., region: _Optional[_Union[_common_pb2.Region, _Mapping]] = ..., query_region: _Optional[_Union[_common_pb2.Region, _Mapping]] = ..., outline: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., query_outline: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., points: _Optional[_Iterable[_Union[PointPair, _Mapping]]] = ..., duplication: _Optional[_Union[Duplication, _Mapping]] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ["x", "y"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ...) -> None: ...

class PointPair(_message.Message):
    __slots__ = ["query", "stored"]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    STORED_FIELD_NUMBER: _ClassVar[int]
    query: Point
    stored: Point
    def __init__(self, stored: _Optional[_Union[Point, _Mapping]] = ..., query: _Optional[_Union[Point, _Mapping]] = ...) -> None: ...

class Query(_message.Message):
    __slots__ = ["content", "image_id", "region"]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_ID_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    content: bytes
    image_id: str
    region: _common_pb2.Region
    def __init__(self, content: _Optional[bytes] = ..., image_id: _Optional[str] = ..., region: _Optional[_Union[_common_pb2.Region, _Mapping]] = ...) -> None: ...

class ReindexRequest(_message.Message):
    __slots__ = ["collection", "unindexed_only", "verify_pictures"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    UNINDEXED_ONLY_FIELD_NUMBER: _ClassVar[int]
    VERIFY_PICTURES_FIELD_NUMBER: _ClassVar[int]
    collection: str
    unindexed_only: bool
    verify_pictures: bool
    def __init__(self, collection: _Optional[str] = ..., unindexed_only: bool = ..., verify_pictures: bool = ...) -> None: ...

class ReindexResponse(_message.Message):
    __slots__ = ["checked_images", "damaged_ids", "reindexed_images", "total_images"]
    CHECKED_IMAGES_FIELD_NUMBER: _ClassVar[int]
    DAMAGED_IDS_FIELD_NUMBER: _ClassVar[int]
    REINDEXED_IMAGES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_IMAGES_FIELD_NUMBER: _ClassVar[int]
    checked_images: int
    damaged_ids: _containers.RepeatedScalarFieldContainer[str]
    reindexed_images: int
    total_images: int
    def __init__(self, checked_images: _Optional[int] = ..., total_images: _Optional[int] = ..., reindexed_images: _Optional[int] = ..., damaged_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class SearchOptions(_message.Message):
    __slots__ = ["by_model", "complete", "copies", "draw", "duplicates", "filter", "k", "points", "signature"]
    class ByModel(_message.Message):
        __slots__ = []
        def __init__(self) -> None: ...
    class Copies(_message.Message):
        __slots__ = []
        def __init__(self) -> None: ...
    class Duplicates(_message.Message):
        __slots__ = ["widest"]
        WIDEST_FIELD_NUMBER: _ClassVar[int]
        widest: Relation
        def __init__(self, widest: _Optional[_Union[Relation, str]] = ...) -> None: ...
    BY_MODEL_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    COPIES_FIELD_NUMBER: _ClassVar[int]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    by_model: SearchOptions.ByModel
    complete: bool
    copies: SearchOptions.Copies
    draw: bool
    duplicates: SearchOptions.Duplicates
    filter: _common_pb2.Filter
    k: int
    points: bool
    signature: _common_pb2.SignatureOptions
    def __init__(self, k: _Optional[int] = ..., filter: _Optional[_Union[_common_pb2.Filter, _Mapping]] = ..., copies: _Optional[_Union[SearchOptions.Copies, _Mapping]] = ..., by_model: _Optional[_Union[SearchOptions.ByModel, _Mapping]] = ..., signature: _Optional[_Union[_common_pb2.SignatureOptions, _Mapping]] = ..., duplicates: _Optional[_Union[SearchOptions.Duplicates, _Mapping]] = ..., points: bool = ..., draw: bool = ..., complete: bool = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ["collection", "options", "query"]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    collection: str
    options: SearchOptions
    query: Query
    def __init__(self, collection: _Optional[str] = ..., query: _Optional[_Union[Query, _Mapping]] = ..., options: _Optional[_Union[SearchOptions, _Mapping]] = ...) -> None: ...

class SearchResponse(_message.Message):
    __slots__ = ["model", "result", "unindexed_images"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    UNINDEXED_IMAGES_FIELD_NUMBER: _ClassVar[int]
    model: str
    result: SearchResult
    unindexed_images: int
    def __init__(self, result: _Optional[_Union[SearchResult, _Mapping]] = ..., model: _Optional[str] = ..., unindexed_images: _Optional[int] = ...) -> None: ...

class SearchResult(_message.Message):
    __slots__ = ["drawing", "error", "matches"]
    DRAWING_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    drawing: bytes
    error: _common_pb2.Error
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    def __init__(self, matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., error: _Optional[_Union[_common_pb2.Error, _Mapping]] = ..., drawing: _Optional[bytes] = ...) -> None: ...

class Transform(_message.Message):
    __slots__ = ["mirrored", "rotation", "scale", "shift_x", "shift_y", "stretch"]
    MIRRORED_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SHIFT_X_FIELD_NUMBER: _ClassVar[int]
    SHIFT_Y_FIELD_NUMBER: _ClassVar[int]
    STRETCH_FIELD_NUMBER: _ClassVar[int]
    mirrored: bool
    rotation: float
    scale: float
    shift_x: float
    shift_y: float
    stretch: float
    def __init__(self, stretch: _Optional[float] = ..., mirrored: bool = ..., rotation: _Optional[float] = ..., scale: _Optional[float] = ..., shift_x: _Optional[float] = ..., shift_y: _Optional[float] = ...) -> None: ...

class Kinship(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Relation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Change(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
