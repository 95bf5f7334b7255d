"""The exceptions and warnings. An error's `reason` is more exact than its class."""

from collections.abc import Sequence
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from bocage.v1 import common_pb2


class Error(Exception):
    """Bocage refused or failed. The message is for people, and `reason` for programs."""

    reason = "UNKNOWN"


class InvalidArgumentError(Error, ValueError):
    """An image cannot be read, or an argument is out of range."""

    reason = "INVALID_ARGUMENT"


class NotFoundError(Error):
    """There is no such image, model or collection."""


class FailedPreconditionError(Error):
    """There is no model yet, there are too few classes, or the server is a read replica."""

    reason = "FAILED_PRECONDITION"


class AccessDeniedError(Error):
    """The token is missing or unknown, or may not do this."""


class ResourceExhaustedError(Error):
    """The server's disk is full, or the server stayed overloaded."""


class UnavailableError(Error, ConnectionError):
    """The server cannot be reached, or is stopping."""

    reason = "SERVER_UNREACHABLE"


class DeadlineExceededError(Error, TimeoutError):
    """The call took longer than the client's timeout. It may have taken effect."""


class ProgramNotFoundError(Error):
    """The program `bocage` is needed, and is not installed or is too old."""

    reason = "PROGRAM_NOT_FOUND"


class CommandError(Error):
    """A command of the program failed, in whole or in part. `lines` is the JSON that it printed."""

    reason = "COMMAND_FAILED"

    def __init__(self, message: str, lines: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.lines = list(lines)


class SkippedImageWarning(UserWarning):
    """Some files or class folders were left out, and the rest went on. It names them all."""


class BlankImageWarning(UserWarning):
    """Some stored pictures are of one tone, so nothing can be learned or found by them."""


class IncompleteIndexWarning(UserWarning):
    """A search left out some stored images, which the server has yet to index."""


_CLASSES: dict[str, type[Error]] = {
    "INVALID_ARGUMENT": InvalidArgumentError,
    "NOT_FOUND": NotFoundError,
    "FAILED_PRECONDITION": FailedPreconditionError,
    "UNAUTHENTICATED": AccessDeniedError,
    "PERMISSION_DENIED": AccessDeniedError,
    "RESOURCE_EXHAUSTED": ResourceExhaustedError,
    "DEADLINE_EXCEEDED": DeadlineExceededError,
}
_CODE_NAMES = {code.value[0]: code.name for code in grpc.StatusCode}


def make_error(code: str, message: str, reason: str) -> Error:
    prefix = "the database is damaged: " if reason == "DATABASE_DAMAGED" else ""
    error = _CLASSES.get(code, Error)(prefix + message)
    error.reason = reason or code
    return error


def _field(message: bytes, number: int) -> bytes:
    fields = UnknownFieldSet(Empty.FromString(message))
    return next((field.data for field in fields if field.field_number == number), b"")


def from_call(error: grpc.RpcError) -> Error:
    """Reads google.rpc.Status and ErrorInfo by field number, as rpc/errors.cc writes them."""
    detail = _field(dict(error.trailing_metadata() or ()).get("grpc-status-details-bin", b""), 3)
    info = _field(detail, 2) if _field(detail, 1).endswith(b"/google.rpc.ErrorInfo") else b""
    reason = _field(info, 1).decode() if _field(info, 2) == b"bocage" else ""
    return make_error(error.code().name, error.details(), reason)


def from_proto(error: common_pb2.Error, image: str = "") -> Error:
    message = f"{image}: {error.message}" if image else error.message
    return make_error(_CODE_NAMES[error.code], message, error.reason)
