"""Turns pixels in memory into image files, NumPy and Pillow load only if used."""

from __future__ import annotations

import io
import struct
import zlib
from typing import TYPE_CHECKING, Any, NamedTuple

from bocage import _shrinking
from bocage._errors import InvalidArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

# PNG's colour types, by the number of channels: grey, grey and alpha, RGB, RGBA.
_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
# Arithmetic on floats can overshoot black or white a little.
_SLACK = 0.5 / 255
_ORIENTATION_TAG = 0x0112


class Encoding(NamedTuple):
    """How pixels are sent. Only a call whose answer has no places or sizes `may_shrink` them."""

    bgr: bool = False
    may_shrink: bool = False


def _to_samples(pixels: NDArray[Any]) -> NDArray[Any]:
    """Returns unsigned samples of 8 or 16 bits, high byte first."""
    kind = pixels.dtype.kind
    if kind == "u" and pixels.itemsize <= 2:
        return pixels.astype(f">u{pixels.itemsize}", order="C", copy=False)
    if kind not in "biuf":
        raise InvalidArgumentError(f"an array of {pixels.dtype} is not an image")
    # Guessing white from the brightest pixel would misread a dark image.
    white = 1 if kind in "bf" else 255
    least, most = float(pixels.min()), float(pixels.max())
    if not -_SLACK < least <= most < white + _SLACK:
        raise InvalidArgumentError(
            f"an array of {pixels.dtype} must run from 0 to {white}, and this one runs from "
            f"{least:g} to {most:g}; scale it, or convert it to uint8 or uint16"
        )
    return (pixels.astype("f4") * (255 // white)).round().astype("u1", order="C")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _pnm(width: int, height: int, channels: int, samples: bytes | memoryview) -> bytes:
    """Unlike a PNG, it has no checksums, which take longer than classifying does."""
    return b"P%d %d %d 255\n" % (5 if channels == 1 else 6, width, height) + samples


def _png(samples: NDArray[Any]) -> bytes:
    import numpy

    height, width, channels = samples.shape
    # Each row starts with its filter, which is none.
    rows = numpy.pad(samples.reshape(height, -1).view("u1"), ((0, 0), (1, 0)))
    header = struct.pack(">IIBB3x", width, height, 8 * samples.itemsize, _COLOUR_TYPES[channels])
    return (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", header)
        # Compressing would take far longer than classifying does.
        + _chunk(b"IDAT", zlib.compress(rows.tobytes(), 0))
        + _chunk(b"IEND", b"")
    )


def _swap_red_and_blue(samples: NDArray[Any]) -> NDArray[Any]:
    swapped = samples.copy()  # Copying a reversed view is several times as slow.
    swapped[..., 0], swapped[..., 2] = samples[..., 2], samples[..., 0]
    return swapped


def encode_array(array: object, encoding: Encoding) -> bytes:
    import numpy

    pixels = numpy.asarray(array)
    shape = pixels.shape + (1,) if pixels.ndim == 2 else pixels.shape
    if len(shape) != 3 or shape[2] not in _COLOUR_TYPES or pixels.size == 0:
        raise InvalidArgumentError(
            f"an image's shape is (height, width) or (height, width, 1 to 4 channels), not "
            f"{pixels.shape}; put the channels last, and give several images as a list"
        )
    pixels, channels = pixels.reshape(shape), shape[2]
    is_bgr = encoding.bgr and channels >= 3
    if channels == 3 and pixels.strides[2] < 0:  # Such as frame[..., ::-1].
        pixels, is_bgr = pixels[..., ::-1], not is_bgr
    samples = _to_samples(pixels)
    is_plain = samples.itemsize == 1 and channels in (1, 3)
    factor = _shrinking.factor_for(shape[1], shape[0])
    if is_plain and encoding.may_shrink and factor > 1:
        samples = _shrinking.shrink(samples, factor)
    if is_bgr:
        samples = _swap_red_and_blue(samples)
    if not is_plain:
        return _png(samples)
    return _pnm(samples.shape[1], samples.shape[0], channels, samples.data)


def encode_pillow(image: Any, encoding: Encoding) -> bytes:
    """As an array, an image would lose its palette, its profile and which way is up."""
    from PIL import Image, ImageOps

    upright = image
    if image.getexif().get(_ORIENTATION_TAG, 1) != 1:  # It would copy any other, too.
        upright = ImageOps.exif_transpose(image)
    if upright.mode in ("L", "RGB") and "transparency" not in upright.info:
        if encoding.may_shrink and (factor := _shrinking.factor_for(*upright.size)) > 1:
            upright = upright.reduce(factor)
        if not upright.info.get("icc_profile"):
            return _pnm(upright.width, upright.height, len(upright.mode), upright.tobytes())
    if upright.mode.startswith("I;16"):  # Pillow converts these by clipping at 255.
        order = "B" if upright.mode == "I;16B" else ""
        upright = Image.frombytes("I", upright.size, upright.tobytes(), "raw", f"I;16{order}")
    # Older versions of Pillow open 16-bit files in this mode too.
    if upright.mode == "I" and all(0 <= level < 65536 for level in upright.getextrema()):
        upright = upright.convert("I;16")
    file = io.BytesIO()
    if upright.mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
        upright.save(file, "PNG", compress_level=0)
    elif upright.mode in ("CMYK", "F", "I"):
        upright.save(file, "TIFF", compression="raw")
    else:
        upright.convert("RGBA" if "A" in upright.mode.upper() else "RGB").save(file, "PNG")
    return file.getvalue()
