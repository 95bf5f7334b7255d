"""What the program does for the client: lists, annotations, evaluation and other commands."""

import dataclasses
import json
import os
import re

import pytest
from pictures import PARTS, part, save, save_parts, save_scenes, table
from servers import run

import bocage


def stored(server, collection):
    return run("images", "list", "--server", server.address, "--collection", collection)


def add_by_command(server, collection, path):
    run("add", path, "--server", server.address, "--collection", f"{collection}-cli")
    return stored(server, f"{collection}-cli")


def test_a_list_is_read_as_the_command_reads_it(client, server, collection, tmp_path):
    save(part("nut", 0), tmp_path / os.fsdecode(b"caf\xe9.png"))
    save(part("bolt", 0), tmp_path / "b.png")
    (listing := tmp_path / "-list.csv").write_text(
        "File;Class;id;Shift\n$'caf\\351.png';nut;;day\nb.png;bolt;b;night\n"
    )
    client.add(bocage.NewImage(tmp_path / "b.png", id="b", label="wrong"))

    assert client.add(listing).replaced == ["b"]
    assert stored(server, collection) == add_by_command(server, collection, listing)
    client.add(listing, label="part", metadata={"shift": "any"})
    assert {(it.label, it.metadata["shift"]) for it in client.images()} == {("part", "any")}


def test_a_list_trains_and_is_asked_about(client, photos, tmp_path):
    rows = [f"{file},{file.parent.name}" for file in sorted(photos.glob("*/*"))]
    (listing := tmp_path / "list.csv").write_text("\n".join(["path,label", *rows, "gone.png,nut"]))

    with pytest.warns(bocage.SkippedImageWarning, match="gone.png"):
        assert client.train(listing, trees=10).images == 18
    *answers, gone = client.classify_many(listing)
    assert [it.label for it in answers] == sorted(PARTS * 6) and isinstance(gone, bocage.Failure)

    listing.write_text('path,label\n"a.png,nut\n')
    with pytest.raises(bocage.InvalidArgumentError, match="line 2"):
        client.train(listing)


def test_annotations_are_read_as_the_command_reads_them(client, server, collection, tmp_path):
    scenes = save_scenes(tmp_path / "desks", range(3))
    save(table(0), tmp_path / "yolo/images/0.jpg")
    (tmp_path / "yolo/labels").mkdir()
    (tmp_path / "yolo/labels/0.txt").write_text("0 0.5 0.5 0.25 0.5")

    for path in (scenes, tmp_path / "yolo/images"):
        client.add(path)
        assert stored(server, collection) == add_by_command(server, collection, path)
    assert [len(it.boxes) for it in client.images()] == [0, 2, 2, 1]


def test_training_takes_a_folder_of_scenes(tmp_path):
    def interrupt(progress):
        assert re.match(r"\d+ of [1-9]\d* tasks", str(progress))
        raise KeyboardInterrupt

    with bocage.open(None, threads=1) as db:
        with pytest.raises(KeyboardInterrupt):
            db.train(save_scenes(tmp_path, range(12)), progress=interrupt)

        assert db.command("runs", "list")[0]["images"] == 12


def test_boxes_may_be_declined_or_insisted_on(client, photos, tmp_path):
    client.add(save_scenes(tmp_path / "desks", [1]), boxes=False)

    assert [it.boxes for it in client.images()] == [None]
    with pytest.raises(bocage.InvalidArgumentError, match="holds no boxes"):
        client.train(photos, boxes=True)


def test_annotations_that_lose_to_class_folders_are_told_of(client, tmp_path, caplog):
    rows = [f"{save(table(day), tmp_path / f'day{day}/0.jpg')},crack,9,9,50,50" for day in (1, 2)]
    (tmp_path / "boxes.csv").write_text("\n".join(["path,label,x,y,w,h", *rows]))

    client.add(tmp_path)

    assert [it.label for it in client.images()] == ["day1", "day2"]
    assert "count as classes; give boxes=True" in caplog.text


def test_crowds_and_faults_of_an_annotation_come_through(client, collection, tmp_path):
    save(table(0), tmp_path / "0.jpg")
    boxes = [([9, 9, 50, 50], 0), ([99, 9, 50, 50], 1), ([900, 900, 50, 50], 0)]
    coco = {
        "images": [{"id": 1, "file_name": "0.jpg"}],
        "categories": [{"id": 1, "name": "nut"}],
        "annotations": [
            {"image_id": 1, "category_id": 1, "bbox": box, "iscrowd": crowd} for box, crowd in boxes
        ],
    }
    (tmp_path / "coco.json").write_text(json.dumps(coco))

    with pytest.warns(bocage.SkippedImageWarning, match="outside"):
        client.add(tmp_path / "coco.json")

    request = bocage.v1.images_pb2.ListImagesRequest(parent=f"collections/{collection}")
    annotation = client.call(request, bocage.v1.images_pb2.ListImagesResponse).images[0].annotation
    assert ([it.x for it in annotation.boxes], [it.x for it in annotation.crowds]) == ([9], [99])


def test_the_client_alone_says_what_it_cannot_read(client, photos, tmp_path, monkeypatch):
    scenes = save_scenes(tmp_path, [1])
    monkeypatch.setenv("BOCAGE_PROGRAM", str(tmp_path / "gone"))

    assert len(client.add(photos).added) == 18
    with pytest.warns(UserWarning, match="annotations in .* are not read"):
        assert len(client.add(scenes).added) == 1
    with pytest.raises(bocage.ProgramNotFoundError):
        client.add(scenes / "boxes.csv")


def test_evaluation_is_that_of_the_command(trained, server, tmp_path):
    test = save_parts(tmp_path / "test", range(5, 8))
    save(part("nut", 9), test / "bolt/nut.png")

    found = trained.evaluate(test, report=tmp_path / "report.html")

    (told,) = run("evaluate", test, "--server", server.address, "--collection", "trained")
    copies = {it["image"]: it["copy_of"] for it in told["copies"]}
    page = (tmp_path / "report.html").read_text()
    assert dataclasses.asdict(found) == told | {"copies": copies, "page": page}
    assert (found.accuracy, found.confusions) == (0.9, [bocage.Mistake("bolt", "nut", 1)])


def test_images_in_memory_are_evaluated(trained, photos):
    odd = 'a "nut", =1\nmore'
    images = [bocage.NewImage(part(kind, 9), label=kind) for kind in PARTS]
    images += [bocage.NewImage(photos / "nut/0.png", label=odd), bocage.NewImage(b"x", label="nut")]

    with pytest.warns(bocage.SkippedImageWarning, match="image 4: not a JPEG"):
        found = trained.evaluate(images)

    assert (found.images, found.accuracy, found.trained_on) == (4, 0.75, 1)
    assert found.missing_labels == [odd]


def test_evaluation_needs_a_model_and_labels(client, trained, tmp_path):
    with pytest.raises(bocage.FailedPreconditionError) as error:
        client.evaluate(tmp_path)
    assert error.value.reason == "NO_MODEL"
    with pytest.raises(bocage.CommandError, match="holds no image"):
        trained.evaluate(tmp_path)
    with pytest.raises(bocage.InvalidArgumentError, match="no class"):
        trained.evaluate([part("nut", 0)])


def test_a_command_that_fails_in_part_raises_with_what_it_printed(client, photos, tmp_path):
    with pytest.raises(bocage.CommandError, match="gone.png") as error:
        client.command("add", photos / "nut/0.png", tmp_path / "gone.png")

    assert [line["status"] for line in error.value.lines] == ["added"]
    with pytest.raises(bocage.CommandError, match="--no-such-option"):
        client.command("images", "list", "--no-such-option")


def test_an_audit_gives_its_findings_and_writes_only_what_is_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_parts(tmp_path / "parts", range(3))
    (tmp_path / "parts/nut/broken.png").write_text("junk")

    checked = bocage.audit("parts")

    found = {finding.kind: finding for finding in checked.findings}
    assert [it.image for it in found["unreadable"].images] == ["parts/nut/broken.png"]
    assert checked.counts["leak"] is None and found["thin_class"].label in PARTS
    assert "broken.png" in checked._repr_html_() and os.listdir() == ["parts"]
    with pytest.raises(bocage.CommandError, match="gone"):
        bocage.audit("gone")
