import io

import numpy
import pytest
from PIL import Image
from pictures import PARTS, save, save_parts, save_scenes, table

import bocage


def test_a_model_with_backgrounds_finds_objects(client, tmp_path):
    save_parts(tmp_path / "parts")
    for seed in range(5):
        save(table(seed), tmp_path / "parts/rooms" / f"{seed}.jpg")
    scene = table(50, [("washer", (250, 140))])

    client.add(tmp_path / "parts")  # Here the rooms are a class.
    model = client.train(tmp_path / "parts", backgrounds=tmp_path / "parts/rooms", trees=20)
    found = client.detect(scene, draw=True)

    assert (model.labels, model.detector) == (PARTS, bocage.Detector(5, []))
    assert [image.label for image in client.images(where={"use": "background"})] == [""] * 5
    label, (x, y, width, height) = found.objects[0].label, found.objects[0].box
    assert label == "washer"
    assert found.counts["washer"] == 1 and found.boxes[0] == (label, x, y, width, height)
    assert (x + width / 2, y + height / 2) == pytest.approx((346, 236), abs=20)
    assert Image.open(io.BytesIO(found.drawing)).format == "JPEG"
    assert client.detect(scene, min_confidence=1).objects == []
    assert client.detect(scene, min_size=300).objects == []
    bad, good = client.detect_many([b"not a picture", scene])
    assert isinstance(bad, bocage.Failure) and good.objects == found.objects

    frame = Image.new("RGB", (1920, 1080), "white")
    frame.paste(scene.resize((320, 240)), (1500, 700))
    frame.save(tmp_path / "frame.png")
    small = client.detect(numpy.asarray(frame)).objects
    assert small == client.detect(tmp_path / "frame.png").objects and small[0].label == "washer"

    scenes = [bocage.NewImage(scene, boxes=found.boxes[:1]), bocage.NewImage(table(0), boxes=[])]
    scored = client.evaluate(scenes)
    assert (scored.scenes, scored.objects, scored.map50) == (2, 1, 1)
    save_scenes(tmp_path / "set/train", range(2))
    save_scenes(tmp_path / "set/test", [2])
    assert client.evaluate([tmp_path / "set"]).scenes == 1
    save(scene, tmp_path / "heap.png")
    rows = ["path,label,x,y,w,h,iscrowd", "heap.png,nut,9,9,50,50,0"]
    rows.append(f"heap.png,washer,{x},{y},{width},{height},1")
    (heap := tmp_path / "heap.csv").write_text("\n".join(rows))
    assert client.evaluate([heap]) == client.evaluate(heap)
    assert client.train(trees=5, detector=False).detector is None


def test_a_model_without_them_says_what_it_needs(trained):
    assert trained.model().detector is None
    with pytest.raises(bocage.FailedPreconditionError, match="backgrounds"):
        trained.detect(table(0))
    with pytest.raises(bocage.InvalidArgumentError, match="no background"):
        trained.train(backgrounds=[])
