"""Finds, names and reads image files as the command line does, so that the two can be mixed."""

import hashlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from bocage._errors import InvalidArgumentError
from bocage._results import Failure

MOST_FILE_BYTES = 1_000_000_000

_IMAGE_NAME = re.compile(r"\.(jpe?g|png|webp|tiff?|gif|bmp|p[bgpn]m|hei[cf]|avif)\Z", re.IGNORECASE)
_IMAGE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|GIF8|II[*+]\0|MM\0[*+]|BM.{13}\0|P[1-6]\s"
    rb"|....ftyp(hei|m.f1|avi)",
    re.DOTALL,
)
# Cameras' RAW files, side files and leftovers, which can start like images.
_OTHER_NAME = re.compile(
    r"\.(3fr|arw|cr[23w]|dcr|dng|erf|fff|gpr|iiq|kdc|mef|mos|nef|nrw|orf|pef|raf|rw[2l]|sr[2fw]"
    r"|thm|ovr|jpg_original|bak|tmp|part|crdownload|txt|[ct]sv|md)\Z",
    re.IGNORECASE,
)
# Systems keep thumbnails and deleted files under these names, and `--explain` its drawings.
_HIDDEN_NAME = re.compile(
    r"\..*|@eadir|[@#]recycle|@recently-snapshot|#snapshot|\$recycle\.bin|recycler|lost\+found"
    r"|system volume information|__macosx|bocage\.db|.*\.explained\.png|.*\.detected\.jpg",
    re.DOTALL | re.IGNORECASE,
)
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
    return as_text(os.path.abspath(path))


def read(path: Path) -> bytes:
    if path.stat().st_size > MOST_FILE_BYTES:
        raise InvalidArgumentError(f"the file is past the limit of {MOST_FILE_BYTES // 10**6} MB")
    if not (path.is_file() or path.is_dir()):  # Reading a pipe or a device might never end.
        raise InvalidArgumentError("not an ordinary file")
    return path.read_bytes()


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


def _is_image(path: Path) -> bool:
    if not path.is_file() and path.exists():  # Opening a pipe would wait for ever.
        return False
    if _IMAGE_NAME.search(path.name):
        return True
    if _OTHER_NAME.search(path.name):
        return False
    with path.open("rb") as file:
        return _IMAGE_START.match(file.read(16)) is not None


def walk(folder: Path, ancestors: frozenset[Path] = frozenset()) -> Iterator[Path | Failure]:
    """The images at any depth, in order of name. Links are followed, but not upwards."""
    real = folder.resolve()
    if any(ancestor.is_relative_to(real) for ancestor in ancestors):
        return
    try:
        paths = sorted(path for path in folder.iterdir() if not _HIDDEN_NAME.fullmatch(path.name))
    except OSError as error:
        yield Failure(as_text(folder), error)
        return
    for path in paths:
        try:
            if path.is_dir():
                yield from walk(path, ancestors | {real})
            elif _is_image(path):
                yield path
        except OSError as error:
            yield Failure(as_text(path), error)
