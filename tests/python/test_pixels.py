"""Pixels in memory must be seen just as their file would be."""

import io

import numpy
import pytest
from PIL import Image
from pictures import scene

import bocage
from bocage.v1.images_pb2 import GetImageRequest, GetImageResponse

COLOUR = scene(1, (120, 90))
RGB = numpy.asarray(COLOUR)
GREY = numpy.asarray(COLOUR.convert("L"))
ALPHA = numpy.where(GREY > 128, 255, 0).astype(numpy.uint8)


def reopened(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return Image.open(file)


def seen(client, collection, image):
    client.add(bocage.NewImage(image, id="seen"))
    request = GetImageRequest(parent=f"collections/{collection}", id="seen", thumbnail_side=384)
    return client.call(request, GetImageResponse).thumbnail


def lying_on_its_side():
    exif = Image.Exif()
    exif[0x0112] = 6
    return reopened(COLOUR.rotate(90, expand=True), "PNG", exif=exif)


CASES = {
    "RGB": (RGB, RGB),
    "grey": (GREY, GREY),
    "one channel": (GREY[..., None], GREY),
    "RGBA": (numpy.dstack([RGB, ALPHA]),) * 2,
    "grey and alpha": (numpy.dstack([GREY, ALPHA]),) * 2,
    "uint16": (GREY.astype("u2") * 256 + 100, GREY),
    "uint16, high byte first": ((GREY.astype("u2") * 256 + 100).astype(">u2"), GREY),
    "uint16 RGB": (RGB.astype("u2") * 257, RGB),
    "float64": (RGB / 255, RGB),
    "float16": ((RGB / 255).astype("f2"), RGB),
    "int64": (RGB.astype("i8"), RGB),
    "bool": (GREY > 128, ALPHA),
    "a view": (RGB[::-1, ::2, ::-1], RGB[::-1, ::2, ::-1].copy()),
    "Fortran order": (numpy.asfortranarray(GREY.astype("u2") * 257), GREY),
    "Pillow": (COLOUR, RGB),
    "Pillow palette": (COLOUR.quantize(), numpy.asarray(COLOUR.quantize().convert("RGB"))),
    "Pillow HSV": (COLOUR.convert("HSV"), numpy.asarray(COLOUR.convert("HSV").convert("RGB"))),
    "Pillow 16 bits": (reopened(Image.fromarray(GREY.astype("u2") * 257), "PNG"), GREY),
    **{
        f"Pillow {mode}": (
            Image.frombytes(
                mode, COLOUR.size, (GREY.astype("u2") * 256 + 100).astype(order).tobytes()
            ),
            GREY,
        )
        for mode, order in [("I;16", "<u2"), ("I;16L", "<u2"), ("I;16B", ">u2")]
    },
    "Pillow 32 bits": (Image.fromarray(numpy.where(ALPHA, 70000, -5).astype("i4")), ALPHA),
    "Pillow on its side": (lying_on_its_side(), RGB),
}


@pytest.mark.parametrize("given, expected", CASES.values(), ids=CASES.keys())
def test_pixels_are_seen_as_their_file_is(client, collection, tmp_path, given, expected):
    Image.fromarray(expected).save(tmp_path / "expected.png")

    assert seen(client, collection, given) == seen(client, collection, tmp_path / "expected.png")


def test_cmyk_is_not_taken_for_rgba(client, collection, tmp_path):
    COLOUR.convert("CMYK").save(tmp_path / "print.tif", compression="tiff_lzw")

    assert seen(client, collection, COLOUR.convert("CMYK")) == seen(
        client, collection, tmp_path / "print.tif"
    )


@pytest.mark.parametrize(
    "array, cause",
    [
        (RGB.transpose(2, 0, 1), "channels last"),
        (RGB[None], "as a list"),
        (RGB[:0], "shape"),
        (RGB.astype("f4"), "must run from 0 to 1"),
        (GREY / 128 - 1, "runs from -"),
        (numpy.where(ALPHA, GREY / 255, numpy.nan), "nan"),
        (GREY.astype("i4") * 16, "must run from 0 to 255"),
        (GREY.astype(complex), "not an image"),
    ],
)
def test_an_array_that_could_be_misread_is_refused(client, array, cause):
    with pytest.raises(bocage.InvalidArgumentError, match=cause):
        client.search(array)


def test_an_array_may_be_far_past_grpcs_usual_limit(client):
    client.add(numpy.asarray(COLOUR.resize((2400, 1800))))

    assert [(image.width, image.height) for image in client.images()] == [(2400, 1800)]


@pytest.mark.parametrize("size", [(1920, 1080), (1153, 1731), (2307, 1001), (1300, 1)])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_large_frame_gives_the_answers_of_its_file(trained, tmp_path, size, mode):
    noise = numpy.random.default_rng(0).integers(0, 40, (*size[::-1], 3), dtype="u1")
    frame = Image.fromarray(numpy.asarray(COLOUR.resize(size)) // 4 * 3 + noise).convert(mode)
    frame.save(tmp_path / "frame.pnm", "PPM")
    frame.save(tmp_path / "frame.png", compress_level=0)

    raw, array, pillow, png = trained.vectors(
        [tmp_path / "frame.pnm", numpy.asarray(frame), frame, tmp_path / "frame.png"]
    )

    assert (array == raw).all()
    # Pillow and later versions of libvips round a little differently.
    assert min(pillow @ raw, png @ raw) > 0.99
    assert (
        trained.classify(numpy.asarray(frame)).top == trained.classify(tmp_path / "frame.pnm").top
    )


def test_a_large_frame_is_stored_and_searched_at_its_own_size(client):
    frame = numpy.asarray(scene(1, (1920, 1080)))
    client.add(frame)

    (match,) = client.search(Image.fromarray(frame))

    assert (match.kind, match.width, match.query_region) == ("identical", 1920, (0, 0, 1920, 1080))


@pytest.mark.parametrize(
    "rgb",
    [RGB, RGB / 255, RGB.astype("u2") * 257, numpy.dstack([RGB, ALPHA]), RGB.repeat(12, 1)],
    ids=["bytes", "floats", "16 bits", "alpha", "large"],
)
def test_the_switch_reads_arrays_as_bgr(client, server, rgb):
    bgr = rgb[..., [2, 1, 0, 3][: rgb.shape[2]]].copy()
    untouched, expected = bgr.copy(), client.vectors([rgb, COLOUR, GREY])

    with bocage.connect(server.address, bgr=True) as switched:
        assert (switched.vectors([bgr, COLOUR, GREY]) == expected).all()
        if rgb.shape[2] == 3:
            assert (switched.vectors(rgb[..., ::-1]) == expected[0]).all()
    assert (bgr == untouched).all() and (client.vectors(bgr) != expected[0]).any()
