import os
import time

import numpy
import pytest
from pictures import part, save, save_parts
from servers import run

import bocage


def labels(client):
    return {image.id: image.label for image in client.images()}


def test_a_folder_gives_the_ids_and_labels_that_the_command_line_does(client, server, tmp_path):
    folder = tmp_path / "in"
    taken = ["loose.png", "nut/deep/er.JPG", "écrou/1.png", os.fsdecode(b"caf\xe9/it's\n.png")]
    hidden = [".a.png", ".git/a.png", "@eaDir/a.png", "__MACOSX/a.png", "nut/a.explained.png"]
    hidden += ["$RECYCLE.BIN/a.png", "#snapshot/a.png"]
    for name in taken + hidden:
        save(part("nut", name.encode(errors="replace")), folder / name)
    part("nut", 0).save(folder / "nut/no-suffix", "WEBP")
    part("nut", 1).save(folder / "nut/raw.NEF", "TIFF")
    part("nut", 2).save(folder / "nut/side.thm", "JPEG")
    os.mkfifo(folder / "pipe.png")
    (folder / "notes.txt").write_text("not an image")
    (folder / "nut/loop").symlink_to(tmp_path)
    (folder / "linked").symlink_to(folder / "écrou")

    with pytest.warns(bocage.SkippedImageWarning, match="(?s)nut/loop.*raw.NEF.*pipe.png"):
        report = client.add(f"{folder}/nut/..")

    run("add", folder, "--db", tmp_path / "db")
    expected = {
        each["id"]: each["label"] for each in run("images", "list", "--db", tmp_path / "db")
    }
    assert labels(client) == expected
    assert (len(report.added), report.failed) == (len(taken) + 2, [])


def test_an_image_that_fails_is_named_and_the_rest_are_stored(client, tmp_path):
    good = save(part("nut", 0), tmp_path / "good.png")
    (tmp_path / "cut.png").write_bytes(good.read_bytes()[:200])
    (tmp_path / "nothing").mkdir()
    os.mkfifo(tmp_path / "pipe.png")
    bad = [tmp_path / name for name in ["cut.png", "gone.png", "nothing", "pipe.png"]]

    with pytest.warns(bocage.SkippedImageWarning, match="(?s)cut.png.*image 5") as warned:
        report = client.add([*bad, good, b"", numpy.zeros((3, 9, 9))])

    assert warned[0].filename == __file__
    assert report.ids == list(labels(client)) == [str(good)]
    causes = {os.path.basename(failure.image): str(failure) for failure in report.failed}
    assert "cut short" in causes["cut.png"]
    assert "No such file" in causes["gone.png"]
    assert "holds no image" in causes["nothing"]
    assert "not an ordinary file" in causes["pipe.png"]
    assert "empty" in causes["image 5"]
    assert "channels last" in causes["image 6"]


def test_a_corrected_label_outlives_adding_its_folder_again(client, tmp_path):
    path = str(save(part("nut", 0), tmp_path / "bolt/0.png"))
    client.add(tmp_path, metadata={"line": "2", "shift": "night"})
    client.update(path, label="nut", metadata={"shift": ""})

    assert client.add(tmp_path).unchanged == [path]
    assert list(client.images()) == [bocage.StoredImage(path, "nut", {"line": "2"}, 96, 96)]
    assert client.add(tmp_path, label="washer").replaced == [path]
    assert labels(client) == {path: "washer"}
    client.delete(path)
    assert labels(client) == {}


def test_only_changed_files_are_read_again(client, server, collection, tmp_path, monkeypatch):
    save_parts(tmp_path, range(2))
    time.sleep(4.1)  # Until their stamps are trusted.
    run("add", tmp_path, "--server", server.address, "--collection", collection)
    changed = save(part("nut", 99), tmp_path / "nut/0.png")
    read, opened = bocage._files.read, []
    monkeypatch.setattr(bocage._files, "read", lambda path: opened.append(path) or read(path))

    report = client.add(tmp_path)

    assert (opened, report.replaced, len(report.unchanged)) == ([changed], [str(changed)], 5)


def test_a_generator_may_outgrow_a_request_and_reuse_its_buffer(client):
    def frames():
        frame = numpy.zeros((8, 8), numpy.uint8)
        for number in range(1100):
            frame[0, :2] = divmod(number, 256)
            yield frame

    with pytest.warns(bocage.BlankImageWarning, match=r"^[^,]*(,[^,]*){9} and \d+ more$"):
        assert len(client.add(frames()).added) == 1100
    assert len(labels(client)) == 1100


def test_each_image_may_have_its_own_id_label_and_metadata(client):
    own = bocage.NewImage(part("nut", 0), id="a", label="<b>", metadata={"shift": "day"})
    client.add([own, bocage.NewImage(part("nut", 1), id="b")], label="nut", metadata={"line": "1"})

    assert labels(client) == {"a": "<b>", "b": "nut"}
    assert [image.id for image in client.images(where={"line": "1", "shift": "day"})] == ["a"]
    assert [image.id for image in client.images(label="nut")] == ["b"]


def test_a_blank_picture_is_reported(client):
    with pytest.warns(bocage.BlankImageWarning, match="dark"):
        report = client.add([bocage.NewImage(numpy.zeros((9, 9)), id="dark"), part("nut", 0)])
    assert (report.blank, len(report.added)) == (["dark"], 2)


def test_an_overwritten_file_is_no_duplicate_and_not_identical(client, tmp_path):
    first, second = (save(part("nut", 0), tmp_path / name) for name in ("a.png", "b.png"))
    client.add(tmp_path)
    save(part("bolt", 0), second)

    with pytest.warns(UserWarning, match="b.png has changed"):
        assert client.duplicates() == []
        assert [match.kind for match in client.search(first)] == ["identical", "copy"]


def test_too_few_or_too_many_classes_store_nothing(client, photos):
    many = [bocage.NewImage(b"", label=str(number)) for number in range(2001)]
    for images, cause in [(many, "past the limit"), (many[:1], "two classes")]:
        with pytest.raises(bocage.FailedPreconditionError, match=cause):
            client.train(images, backgrounds=photos)
    assert labels(client) == {}


def test_slips_are_refused_and_store_nothing(client, photos):
    with pytest.raises(bocage.InvalidArgumentError, match="path is empty"):
        client.add("")
    with pytest.raises(bocage.InvalidArgumentError, match="an id names one image"):
        client.add(bocage.NewImage(photos, id="all"))
    with pytest.raises(TypeError, match="a label is a str"):
        client.add(photos, label=0)
    with pytest.raises(TypeError, match="expected a path"):
        client.add(7)
    assert labels(client) == {}
