"""Shrinks a large frame as the server would first, so that a fraction of it has to be sent.

This follows RoughShrink in imaging/decode.cc, and ShrinkRaw in imaging/bare.cc.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MIN_SHRUNK_SIDE = 576
# Sums of so many bytes still fit in 16 bits.
_MAX_FACTOR = 256
# A band's sums stay in the processor's cache.
_BAND_SAMPLES = 100_000


def factor_for(width: int, height: int) -> int:
    factor = max(width, height) // _MIN_SHRUNK_SIDE
    return factor if 1 < factor <= min(width, height, _MAX_FACTOR) else 1


def shrink(pixels: NDArray[Any], factor: int) -> NDArray[Any]:
    """The means of squares of `factor` pixels a side, of bytes shaped (height, width, channels)."""
    import numpy

    height, width = ((side + factor // 2) // factor for side in pixels.shape[:2])
    channels = pixels.shape[2]
    pixels = pixels[: height * factor, : width * factor]
    lacking = height * factor - pixels.shape[0], width * factor - pixels.shape[1], 0
    if any(lacking):
        pixels = numpy.pad(pixels, [(0, count) for count in lacking], "edge")
    rows = pixels.reshape(height, factor, -1)
    band = max(1, _BAND_SAMPLES // rows.shape[2])
    shrunk = numpy.empty((height, width, channels), "u1")
    down, across = numpy.zeros((2, band, rows.shape[2]), "u2")
    # Every pixel gets the sum of those to its right. Most are not used, but NumPy adds
    # neighbouring numbers several times as fast as scattered ones.
    length = down.size - (factor - 1) * channels
    shifted = [down.reshape(-1)[i * channels :][:length] for i in range(factor)]
    sums = across.reshape(-1)[:length]
    for top in range(0, height, band):
        part = rows[top : top + band]
        count = len(part)
        down[:count] = part[:, 0]
        for i in range(1, factor):
            down[:count] += part[:, i]
        down += factor // 2
        down //= factor
        numpy.add(shifted[0], factor // 2, out=sums)
        for neighbours in shifted[1:]:
            sums += neighbours
        sums //= factor
        for channel in range(channels):
            shrunk[top : top + count, :, channel] = across[:count, channel :: factor * channels]
    return shrunk
