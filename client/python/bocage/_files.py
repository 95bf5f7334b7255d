"""Names and reads image files as the command line does, so that the two can be mixed."""

import hashlib
import os
import time
from pathlib import Path

from bocage._errors import InvalidArgumentError

MAX_FILE_BYTES = 1_000_000_000

_ESCAPES = {byte: f"\\{byte:03o}" for byte in [*range(0x20), *range(0x7F, 0x100)]} | {
    ord(plain): f"\\{letter}" for plain, letter in zip("\n\r\t\"'\\", "nrt\"'\\")
}


def as_text(name: str | Path) -> str:
    """A name that is not UTF-8 is written as a shell would quote it."""
    raw = os.fsencode(name)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return f"$'{raw.decode('latin-1').translate(_ESCAPES)}'"


def default_id(path: Path) -> str:
    normal = os.path.abspath(path)
    # After a linked folder, ".." does not lead back.
    if ".." in path.parts and os.path.realpath(path) != os.path.realpath(normal):
        normal = os.path.normpath(path.parent.resolve() / path.name)
    return as_text(normal)


def has_changed(image_id: str, file_sha256: str) -> bool:
    """Whether an id is the path of a file of this machine that is not the one that was added."""
    try:
        return (
            os.path.isabs(image_id)
            and hashlib.sha256(read(Path(image_id))).hexdigest() != file_sha256
        )
    except (OSError, ValueError):
        return False


def read(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InvalidArgumentError(f"the file is past the limit of {MAX_FILE_BYTES // 10**6} MB")
    if not (path.is_file() or path.is_dir()):  # Reading a pipe or a device might never end.
        raise InvalidArgumentError("not an ordinary file")
    return path.read_bytes()


def write(path: Path, content: bytes, *, overwrite: bool) -> None:
    """Leaves no half-written file, and replaces one only once the new one is whole."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}") if overwrite else path
    file = draft.open("xb")
    try:
        with file:
            file.write(content)
        draft.replace(path)
    except BaseException:
        draft.unlink()
        raise


def stamp(path: Path) -> bytes:
    """Bytes that change whenever the file does, or none if that cannot be told."""
    try:
        state = path.stat()
    except OSError:
        return b""
    # A file that has only just changed could change again within one tick of a coarse clock.
    if state.st_ctime > time.time() - 3:
        return b""
    times = ["{}.{}".format(*divmod(ns, 10**9)) for ns in (state.st_mtime_ns, state.st_ctime_ns)]
    return hashlib.sha256(f"{state.st_ino} {state.st_size} {' '.join(times)}".encode()).digest()[
        :16
    ]
