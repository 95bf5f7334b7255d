import io

import pytest
from PIL import Image
from pictures import save, scene

import bocage
from bocage import Box, NewImage
from bocage.v1.images_pb2 import GetImageRequest, GetImageResponse

NUT = Box("nut", 20, 10.5, 40, 30)


def boxes_by_id(client):
    return {image.id: image.boxes for image in client.images()}


def test_no_objects_differs_from_not_annotated(client):
    given = {"some": [NUT], "none": [], "unknown": None}
    client.add(NewImage(scene(1), id=id, boxes=boxes) for id, boxes in given.items())
    assert boxes_by_id(client) == given

    assert client.add(NewImage(scene(1), id="some", boxes=iter([NUT]))).unchanged == ["some"]
    assert client.add(NewImage(scene(2), id="some")).replaced == ["some"]
    assert client.add(NewImage(scene(1), id="unknown", boxes=[])).replaced == ["unknown"]
    client.update("none", boxes=[("bolt", 0, 0, 320, 240)])
    client.update("unknown", clear_boxes=True)
    assert boxes_by_id(client) == {**given, "none": [Box("bolt", 0, 0, 320, 240)]}


@pytest.mark.parametrize(
    "box",
    [
        ("", 0, 0, 9, 9),
        ("nut", -1, 0, 9, 9),
        ("nut", 0, 235, 9, 9),
        ("nut", 0, 0, 0, 9),
        ("nut", 0, 0, float("nan"), 9),
        ("nut", 0, 0, float("inf"), 9),
    ],
)
def test_a_wrong_box_is_refused_and_changes_nothing(client, box):
    client.add(NewImage(scene(1), id="a", boxes=[NUT]))
    with pytest.raises(bocage.InvalidArgumentError, match=r"boxes\[1\]"):
        client.update("a", boxes=[NUT, box])
    with pytest.warns(bocage.SkippedImageWarning, match=r"boxes\[0\]"):
        client.add(NewImage(scene(1, (640, 240)), id="a", boxes=[box]))
    assert boxes_by_id(client) == {"a": [NUT]}


def test_boxes_are_not_carried_to_a_file_of_another_size(client):
    client.add(NewImage(scene(1), id="a", boxes=[NUT]))
    with pytest.warns(bocage.SkippedImageWarning, match="boxes for 320 by 240"):
        assert client.add(NewImage(scene(1, (640, 480)), id="a")).ids == []


def test_an_image_is_kept_large_enough_for_its_smallest_object(client, collection, tmp_path):
    def kept_side():
        request = GetImageRequest(parent=f"collections/{collection}", id="a", thumbnail_side=4096)
        return Image.open(io.BytesIO(client.call(request, GetImageResponse).thumbnail)).width

    path = save(scene(1, (4800, 600)), tmp_path / "a.jpg")
    client.add(NewImage(path, id="a"))
    assert kept_side() == 384
    client.update("a", boxes=[("nut", 0, 0, 500, 500)])
    assert kept_side() == 384
    client.add(NewImage(path, id="a"))  # Only the file has the detail.
    assert kept_side() == 1024
    for side, kept in [(96, 2400), (15, 4096)]:
        client.add(NewImage(path, id="a", boxes=[("nut", 0, 0, side, side)]))
        assert kept_side() == kept
