from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

COSTS_HAMMING: Costs
COSTS_LEARNED: Costs
COSTS_STRUCTURAL: Costs
COSTS_UNSPECIFIED: Costs
DESCRIPTOR: _descriptor.FileDescriptor
DISTANCE_HISTOGRAM: Distance
DISTANCE_LEVENSHTEIN: Distance
DISTANCE_ORDERED: Distance
DISTANCE_UNSPECIFIED: Distance
PRESET_ANCHORED: Preset
PRESET_JEDYNAK_FLEURET: Preset
PRESET_UNSPECIFIED: Preset

class Annotation(_message.Message):
    __slots__ = ["boxes", "crowds"]
    BOXES_FIELD_NUMBER: _ClassVar[int]
    CROWDS_FIELD_NUMBER: _ClassVar[int]
    boxes: _containers.RepeatedCompositeFieldContainer[LabelledBox]
    crowds: _containers.RepeatedCompositeFieldContainer[LabelledBox]
    def __init__(self, boxes: _Optional[_Iterable[_Union[LabelledBox, _Mapping]]] = ..., crowds: _Optional[_Iterable[_Union[LabelledBox, _Mapping]]] = ...) -> None: ...

class Backbone(_message.Message):
    __slots__ = ["channels", "digest", "height", "size_bytes", "title", "width"]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    channels: int
    digest: str
    height: int
    size_bytes: int
    title: str
    width: int
    def __init__(self, digest: _Optional[str] = ..., title: _Optional[str] = ..., size_bytes: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., channels: _Optional[int] = ...) -> None: ...

class ClassScore(_message.Message):
    __slots__ = ["group_count", "image_count", "label", "right_count"]
    GROUP_COUNT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    RIGHT_COUNT_FIELD_NUMBER: _ClassVar[int]
    group_count: int
    image_count: int
    label: str
    right_count: int
    def __init__(self, label: _Optional[str] = ..., image_count: _Optional[int] = ..., right_count: _Optional[int] = ..., group_count: _Optional[int] = ...) -> None: ...

class Confusion(_message.Message):
    __slots__ = ["answer", "image_count", "image_ids", "label"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_IDS_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    answer: str
    image_count: int
    image_ids: _containers.RepeatedScalarFieldContainer[str]
    label: str
    def __init__(self, label: _Optional[str] = ..., answer: _Optional[str] = ..., image_count: _Optional[int] = ..., image_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class DetectionEstimate(_message.Message):
    __slots__ = ["map50", "precision", "recall", "scene_count"]
    MAP50_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    SCENE_COUNT_FIELD_NUMBER: _ClassVar[int]
    map50: float
    precision: float
    recall: float
    scene_count: int
    def __init__(self, scene_count: _Optional[int] = ..., map50: _Optional[float] = ..., precision: _Optional[float] = ..., recall: _Optional[float] = ...) -> None: ...

class Detector(_message.Message):
    __slots__ = ["background_count", "box_count", "estimate", "scene_count", "unseparated_count", "unseparated_ids"]
    BACKGROUND_COUNT_FIELD_NUMBER: _ClassVar[int]
    BOX_COUNT_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    SCENE_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNSEPARATED_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNSEPARATED_IDS_FIELD_NUMBER: _ClassVar[int]
    background_count: int
    box_count: int
    estimate: DetectionEstimate
    scene_count: int
    unseparated_count: int
    unseparated_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, background_count: _Optional[int] = ..., unseparated_count: _Optional[int] = ..., unseparated_ids: _Optional[_Iterable[str]] = ..., scene_count: _Optional[int] = ..., box_count: _Optional[int] = ..., estimate: _Optional[_Union[DetectionEstimate, _Mapping]] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ["code", "message", "reason"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    reason: str
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class Estimate(_message.Message):
    __slots__ = ["accuracy", "balanced_accuracy", "baseline_accuracy", "calibration_error", "classes", "confusions", "group_count", "image_count", "labels_with_few_groups", "suspects"]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    BALANCED_ACCURACY_FIELD_NUMBER: _ClassVar[int]
    BASELINE_ACCURACY_FIELD_NUMBER: _ClassVar[int]
    CALIBRATION_ERROR_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    CONFUSIONS_FIELD_NUMBER: _ClassVar[int]
    GROUP_COUNT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    LABELS_WITH_FEW_GROUPS_FIELD_NUMBER: _ClassVar[int]
    SUSPECTS_FIELD_NUMBER: _ClassVar[int]
    accuracy: float
    balanced_accuracy: float
    baseline_accuracy: float
    calibration_error: float
    classes: _containers.RepeatedCompositeFieldContainer[ClassScore]
    confusions: _containers.RepeatedCompositeFieldContainer[Confusion]
    group_count: int
    image_count: int
    labels_with_few_groups: _containers.RepeatedScalarFieldContainer[str]
    suspects: _containers.RepeatedCompositeFieldContainer[Suspect]
    def __init__(self, image_count: _Optional[int] = ..., accuracy: _Optional[float] = ..., calibration_error: _Optional[float] = ..., confusions: _Optional[_Iterable[_Union[Confusion, _Mapping]]] = ..., suspects: _Optional[_Iterable[_Union[Suspect, _Mapping]]] = ..., balanced_accuracy: _Optional[float] = ..., classes: _Optional[_Iterable[_Union[ClassScore, _Mapping]]] = ..., baseline_accuracy: _Optional[float] = ..., group_count: _Optional[int] = ..., labels_with_few_groups: _Optional[_Iterable[str]] = ...) -> None: ...

class Filter(_message.Message):
    __slots__ = ["ids", "labels", "metadata"]
    class MetadataEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    IDS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedScalarFieldContainer[str]
    metadata: _containers.ScalarMap[str, str]
    def __init__(self, labels: _Optional[_Iterable[str]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., ids: _Optional[_Iterable[str]] = ...) -> None: ...

class LabelConflict(_message.Message):
    __slots__ = ["image_ids", "labels"]
    IMAGE_IDS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    image_ids: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, image_ids: _Optional[_Iterable[str]] = ..., labels: _Optional[_Iterable[str]] = ...) -> None: ...

class LabelledBox(_message.Message):
    __slots__ = ["height", "label", "width", "x", "y"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    height: float
    label: str
    width: float
    x: float
    y: float
    def __init__(self, label: _Optional[str] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., width: _Optional[float] = ..., height: _Optional[float] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ["active", "backbone", "class_count", "conflicts", "create_time_seconds", "detector", "estimate", "fingerprint", "image_count", "labels", "name", "options", "size_bytes", "tree_count"]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    BACKBONE_FIELD_NUMBER: _ClassVar[int]
    CLASS_COUNT_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    DETECTOR_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    IMAGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    TREE_COUNT_FIELD_NUMBER: _ClassVar[int]
    active: bool
    backbone: Backbone
    class_count: int
    conflicts: _containers.RepeatedCompositeFieldContainer[LabelConflict]
    create_time_seconds: int
    detector: Detector
    estimate: Estimate
    fingerprint: str
    image_count: int
    labels: _containers.RepeatedScalarFieldContainer[str]
    name: str
    options: TrainingOptions
    size_bytes: int
    tree_count: int
    def __init__(self, name: _Optional[str] = ..., fingerprint: _Optional[str] = ..., options: _Optional[_Union[TrainingOptions, _Mapping]] = ..., labels: _Optional[_Iterable[str]] = ..., image_count: _Optional[int] = ..., tree_count: _Optional[int] = ..., size_bytes: _Optional[int] = ..., create_time_seconds: _Optional[int] = ..., estimate: _Optional[_Union[Estimate, _Mapping]] = ..., active: bool = ..., class_count: _Optional[int] = ..., conflicts: _Optional[_Iterable[_Union[LabelConflict, _Mapping]]] = ..., detector: _Optional[_Union[Detector, _Mapping]] = ..., backbone: _Optional[_Union[Backbone, _Mapping]] = ...) -> None: ...

class Region(_message.Message):
    __slots__ = ["height", "width", "x", "y"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    height: int
    width: int
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ...) -> None: ...

class SignatureOptions(_message.Message):
    __slots__ = ["costs", "distance", "ignore_colour", "levels", "points"]
    COSTS_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    IGNORE_COLOUR_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    costs: Costs
    distance: Distance
    ignore_colour: bool
    levels: int
    points: int
    def __init__(self, distance: _Optional[_Union[Distance, str]] = ..., costs: _Optional[_Union[Costs, str]] = ..., points: _Optional[int] = ..., levels: _Optional[int] = ..., ignore_colour: bool = ...) -> None: ...

class Suspect(_message.Message):
    __slots__ = ["answer", "confidence", "image_id", "label"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    IMAGE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    answer: str
    confidence: float
    image_id: str
    label: str
    def __init__(self, image_id: _Optional[str] = ..., label: _Optional[str] = ..., answer: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class TrainingOptions(_message.Message):
    __slots__ = ["ignore_mirroring", "ignore_rotation", "preset", "seed", "trees"]
    IGNORE_MIRRORING_FIELD_NUMBER: _ClassVar[int]
    IGNORE_ROTATION_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TREES_FIELD_NUMBER: _ClassVar[int]
    ignore_mirroring: bool
    ignore_rotation: bool
    preset: Preset
    seed: int
    trees: int
    def __init__(self, preset: _Optional[_Union[Preset, str]] = ..., trees: _Optional[int] = ..., seed: _Optional[int] = ..., ignore_mirroring: bool = ..., ignore_rotation: bool = ...) -> None: ...

class Distance(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Costs(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Preset(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
