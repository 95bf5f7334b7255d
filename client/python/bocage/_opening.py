"""The three ways to get a client."""

import os
from pathlib import Path

from bocage._client import Client
from bocage._connection import Connection, Credentials, PrivateConnection
from bocage._errors import InvalidArgumentError
from bocage._private import PrivateServer
from bocage._sources import path_of

_TIMEOUT = 1800


def connect(
    address: str,
    collection: str = "default",
    *,
    token: str | None = None,
    tls: bool = False,
    ca: str | os.PathLike[str] | None = None,
    insecure: bool = False,
    timeout: float = _TIMEOUT,
    bgr: bool = False,
) -> Client:
    """Returns a client of the server at HOST:PORT. Nothing is sent until its first call.

    `tls` trusts the public authorities, and `ca` those in a PEM file. A token goes beyond loopback
    without either only if `insecure`. `timeout` bounds each call, in seconds, but not the wait for
    training or duplicates. `bgr` says that arrays have blue first, as OpenCV's do.
    """
    authorities = None if ca is None else Path(ca).read_bytes()
    if authorities is not None and b"CERTIFICATE-----" not in authorities:
        raise InvalidArgumentError(f"{ca} holds no certificate in PEM form")
    credentials = Credentials(token, tls or ca is not None, authorities, insecure)
    credentials.check(address)
    return Client(Connection(address, credentials, timeout), collection, bgr=bgr)


def open(
    database: str | os.PathLike[str] | None = "bocage.db",
    collection: str = "default",
    *,
    read_only: bool = False,
    threads: int | None = None,
    timeout: float = _TIMEOUT,
    bgr: bool = False,
) -> Client:
    """Returns a client of a database folder, which is made if need be; None is a temporary one.

    A private process serves it, until the client is closed or this program ends. A database has
    one writer, or any number of programs that open it `read_only`. The rest is as for `connect`.
    """
    if database is None:
        server = PrivateServer(None, read_only, threads)
    elif (path := path_of(database)) is not None:
        server = PrivateServer.share(path, read_only, threads)
    else:
        raise TypeError(f"a database is a path or None, not {type(database)}")
    return Client(PrivateConnection(server, timeout), collection, bgr=bgr)


def load(
    model: str | os.PathLike[str] | bytes,
    *,
    threads: int | None = None,
    timeout: float = _TIMEOUT,
    bgr: bool = False,
) -> Client:
    """Returns a client of a temporary database with an exported model, a file or its bytes."""
    client = open(None, threads=threads, timeout=timeout, bgr=bgr)
    try:
        client.import_model(model)
    except BaseException:
        client.close()
        raise
    return client
