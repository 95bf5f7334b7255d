"""How calls are made: the channel, its credentials, and waiting for a busy server."""

import contextlib
import ipaddress
import os
import random
import re
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from bocage._errors import (
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    UnavailableError,
    from_call,
)
from bocage._private import PrivateServer

Response = TypeVar("Response", bound=Message)

# In the trailer of a call that was refused for load, and did nothing.
_PUSHBACK_KEY = "grpc-retry-pushback-ms"
_MAX_RETRY_SECONDS = 600
# Lets the server make room for a request before it reads it.
_REQUEST_BYTES_KEY = "bocage-request-bytes"

# These match the C++ client's, in rpc/transport.cc.
_CHANNEL_OPTIONS = {
    "grpc.max_receive_message_length": 1 << 30,
    "grpc.lb_policy_name": "round_robin",
    # gRPC would send even loopback calls, pictures and all, through $http_proxy.
    "grpc.enable_http_proxy": 0,
    "grpc.keepalive_time_ms": 10_000,
    "grpc.http2.max_pings_without_data": 0,
    "grpc.initial_reconnect_backoff_ms": 200,
    "grpc.min_reconnect_backoff_ms": 5_000,
    "grpc.max_reconnect_backoff_ms": 5_000,
    "grpc.dns_min_time_between_resolutions_ms": 5_000,
}


class Backoff:
    """Exponential backoff with jitter."""

    def __init__(self) -> None:
        self._seconds = 0.05

    def pause(self) -> None:
        # The shared generator would shift the numbers of a program that has seeded it.
        time.sleep(random.SystemRandom().uniform(self._seconds / 2, self._seconds))
        self._seconds = min(2 * self._seconds, 3)


def _host_of(address: str) -> str:
    parts = re.fullmatch(r"(?:\[([^/\s]+)\]|([^/:\s]+)):(\d{1,5})", address)
    if not parts or int(parts[3]) > 65535:
        raise InvalidArgumentError(f"expected HOST:PORT, such as 127.0.0.1:7411, not {address!r}")
    return parts[1] or parts[2]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _bearer(token: str) -> tuple[str, str]:
    token = token.removeprefix("\ufeff").strip()
    if not re.fullmatch("[!-~]+", token):
        raise InvalidArgumentError("a token is one word of ASCII characters, and is not empty")
    return "authorization", f"Bearer {token}"


def _path_of_method(request: type[Message], response: type[Message]) -> str:
    """That of the one method that has this request and response."""
    for service in request.DESCRIPTOR.file.services_by_name.values():
        for method in service.methods:
            if (method.input_type, method.output_type) == (request.DESCRIPTOR, response.DESCRIPTOR):
                return f"/{service.full_name}/{method.name}"
    raise TypeError(f"no method takes {request.__name__} and returns {response.__name__}")


@dataclass(frozen=True)
class Credentials:
    token: str | None = field(default=None, repr=False)
    tls: bool = False
    authorities: bytes | None = None
    insecure: bool = False

    def check(self, address: str) -> None:
        host = _host_of(address)
        if self.token is not None and not (self.tls or self.insecure or _is_loopback(host)):
            raise InvalidArgumentError(
                f"the token would go to {address} unencrypted; pass tls=True or ca=FILE, or "
                "insecure=True if something else guards the connection"
            )


def _close_in(process: int, *steps: Callable[[], object]) -> None:
    """A forked child must leave its parent's channel and server alone."""
    if os.getpid() == process:
        for step in steps:
            step()


class Connection:
    def __init__(self, address: str, credentials: Credentials, timeout: float) -> None:
        self._address = address
        self._credentials = credentials
        self._timeout = timeout
        self._process = os.getpid()
        self.is_open = True
        # gRPC's own call credentials need TLS, which loopback and a service mesh can do without.
        self._metadata = [] if credentials.token is None else [_bearer(credentials.token)]
        target = address if address.startswith("unix:/") else f"dns:///{address}"
        options = list(_CHANNEL_OPTIONS.items())
        self._channel = (
            grpc.secure_channel(
                target, grpc.ssl_channel_credentials(credentials.authorities), options
            )
            if credentials.tls
            else grpc.insecure_channel(target, options)
        )

    def close(self) -> None:
        self.is_open = False
        _close_in(self._process, self._channel.close)

    @contextlib.contextmanager
    def variables(self) -> Iterator[dict[str, str]]:
        """The environment in which a command makes the same connection."""
        self._check_usable()
        given = self._credentials
        variables = {"BOCAGE_SERVER": self._address}
        for name, is_set in [("BOCAGE_TLS", given.tls), ("BOCAGE_INSECURE", given.insecure)]:
            if is_set:
                variables[name] = "1"
        token = None if given.token is None else given.token.encode()
        with tempfile.TemporaryDirectory(prefix="bocage-") as secrets:
            for name, content in [
                ("BOCAGE_TOKEN_FILE", token),
                ("BOCAGE_TLS_CA", given.authorities),
            ]:
                if content is not None:
                    variables[name] = os.path.join(secrets, name)
                    Path(variables[name]).write_bytes(content)
            yield variables

    def call(self, request: Message, response: type[Response]) -> Response:
        self._check_usable()
        path = _path_of_method(type(request), response)
        method = self._channel.unary_unary(path, None, response.FromString)
        sent = request.SerializeToString()  # Asking for its size would do this a second time.
        metadata = [*self._metadata, (_REQUEST_BYTES_KEY, str(len(sent)))]
        start, backoff = time.monotonic(), Backoff()
        while True:
            left = start + self._timeout - time.monotonic()
            try:
                received: Response = method(sent, metadata=metadata, timeout=left)
                return received
            except grpc.RpcError as error:
                self._raise_unless_busy(error, start)
            backoff.pause()

    def stream(self, request: Message, response: type[Response]) -> Iterator[Response]:
        """Has no deadline, as streams can be long; keepalives detect a lost server."""
        self._check_usable()
        path = _path_of_method(type(request), response)
        method = self._channel.unary_stream(
            path, type(request).SerializeToString, response.FromString
        )
        start, backoff = time.monotonic(), Backoff()
        while True:
            responses = method(request, metadata=self._metadata)
            try:
                yield from responses
                return
            except grpc.RpcError as error:
                self._raise_unless_busy(error, start)
            finally:
                responses.cancel()
            backoff.pause()

    def _check_usable(self) -> None:
        if not self.is_open:
            raise InvalidArgumentError("the client is closed")
        if os.getpid() != self._process:  # The call would hang, or take the parent's answers.
            raise FailedPreconditionError(
                'a client cannot be used after a fork; start processes with "spawn", and give each '
                "a client of its own"
            )

    def _raise_unless_busy(self, error: grpc.RpcError, start: float) -> None:
        is_busy = any(key == _PUSHBACK_KEY for key, _ in error.trailing_metadata() or ())
        if not is_busy or time.monotonic() > start + min(_MAX_RETRY_SECONDS, self._timeout / 2):
            raise self._explain(error) from None

    def _explain(self, error: grpc.RpcError) -> Error:
        # A server that is shutting down cancels its calls.
        if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            return UnavailableError(self._describe_absence(error))
        return from_call(error)

    def _describe_absence(self, error: grpc.RpcError) -> str:
        return (
            f"cannot reach the server at {self._address}; check the address, that it is "
            f"running, and that both sides use TLS or neither does ({error.details()})"
        )


class PrivateConnection(Connection):
    """It releases its server once it is closed or collected, or as the program exits."""

    def __init__(self, server: PrivateServer, timeout: float) -> None:
        super().__init__(server.address, Credentials(), timeout)
        self._server = server
        # gRPC prints a complaint if the server goes while the channel is open.
        steps = self._channel.close, server.release
        self._release = weakref.finalize(self, _close_in, self._process, *steps)

    def close(self) -> None:
        self.is_open = False
        self._release()

    def _describe_absence(self, error: grpc.RpcError) -> str:
        return self._server.describe_end()
