"""Remembers where a result's pictures are, for a notebook that may show it later.

They are kept beside the results, which stay plain values. Outside a notebook, nothing is kept.
"""

import io
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

# Given an image's id and a longer side, gives a JPEG or PNG if it can.
Thumbnails = Callable[[str, int], bytes | None]
_Result = TypeVar("_Result")

# A loop over video frames may keep every result, and so only the latest keep their pixels.
_MAX_KEPT_BYTES = 128_000_000

_thumbnails: dict[int, Thumbnails] = {}


class Shown:
    """A result that a notebook shows with pictures."""

    def _repr_html_(self) -> str:
        from bocage import _notebook

        return _notebook.render(self)


def is_in_notebook() -> bool:
    return "IPython" in sys.modules or "marimo" in sys.modules


def attach(result: _Result, thumbnails: Thumbnails) -> _Result:
    if is_in_notebook():
        _thumbnails[id(result)] = thumbnails
        weakref.finalize(result, _thumbnails.__delitem__, id(result))
    return result


def thumbnail_of(result: object, image_id: str, side: int) -> bytes | None:
    thumbnails = _thumbnails.get(id(result))
    return thumbnails(image_id, side) if thumbnails else None


def make_thumbnail(file: Path | bytes, side: int) -> bytes | None:
    """None without Pillow, or for a file that it cannot read."""
    try:
        from PIL import Image, ImageOps
    except ImportError:
        return None
    try:
        with Image.open(io.BytesIO(file) if isinstance(file, bytes) else file) as opened:
            opened.draft("RGB", (side, side))
            image = ImageOps.exif_transpose(opened) or opened
            if image.mode.startswith("I"):  # Pillow would clip 16 bits at 255.
                image = image.convert("I").point(lambda level: level * (1 / 256)).convert("L")
            image = image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    image.thumbnail((side, side))
    on_white, jpeg = Image.new("RGB", image.size, "white"), io.BytesIO()
    on_white.paste(image, mask=image)
    on_white.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()


class _Content:
    """An image file in memory, which is dropped once enough later ones are kept."""

    _latest: deque["_Content"] = deque()
    _latest_bytes = 0
    _lock = threading.Lock()

    def __init__(self, content: bytes) -> None:
        self._content = content
        with _Content._lock:
            _Content._latest.append(self)
            _Content._latest_bytes += len(content)
            while _Content._latest_bytes > _MAX_KEPT_BYTES:
                oldest = _Content._latest.popleft()
                _Content._latest_bytes -= len(oldest._content)
                oldest._content = b""

    def __call__(self, image_id: str, side: int) -> bytes | None:
        return make_thumbnail(self._content, side)


def _thumbnail_of_file(path: Path, image_id: str, side: int) -> bytes | None:
    return make_thumbnail(path, side)


def attach_query(result: _Result, path: Path | None, content: bytes) -> _Result:
    """The result's picture is that of the image that was asked about."""
    if not is_in_notebook():
        return result
    if path is None:
        return attach(result, _Content(content))
    return attach(result, partial(_thumbnail_of_file, path.absolute()))
