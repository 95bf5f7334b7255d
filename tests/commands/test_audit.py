import shutil

import pytest
from commands import Commands
from PIL import Image, ImageDraw, ImageEnhance
from pictures import PARTS, save, save_scenes, scene, table

TINTS = {"red": (255, 0, 0), "green": (0, 255, 0), "<blue>": (0, 0, 255), "rare": (255, 255, 0)}


def photo(label, seed):
    busy = scene(f"{label} {seed}", (200, 150))
    return Image.blend(busy, Image.new("RGB", busy.size, TINTS[label]), 0.5)


def found(audit, kind):
    findings = [each for each in audit["findings"] if each["kind"] == kind]
    return [[image["image"] for image in each["images"]] or each["label"] for each in findings]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """A divided data set with a fault of each kind."""
    bocage = Commands(tmp_path_factory.mktemp("audited"))
    data = bocage.folder / "d"
    for label in ["red", "green", "<blue>"]:
        for seed in range(18):
            save(
                photo(label, seed),
                data / ("train" if seed < 15 else "test") / label / f"{seed}.jpg",
            )
    for seed in range(3):
        save(photo("rare", seed), data / f"train/rare/{seed}.jpg")
    (data / "train/empty").mkdir()
    (data / "train/red/cut.jpg").write_bytes((data / "train/red/0.jpg").read_bytes()[:900])
    (data / "test/red/gone.jpg").symlink_to("nowhere")
    save(photo("red", 1).resize((160, 120)), data / "train/red/small.jpg")
    save(ImageEnhance.Brightness(photo("red", 2)).enhance(0.75), data / "test/red/dim.jpg")
    (data / "train/green/link.jpg").symlink_to("../red/3.jpg")
    save(photo("green", 99), data / "test/<blue>/wrong.jpg")
    save(Image.new("RGB", (200, 150)), data / "train/green/blank.png")
    stripes = Image.new("RGB", (200, 150), "darkred")
    for x in range(0, 200, 8):
        ImageDraw.Draw(stripes).line((x, 0, x, 150), "pink", 3)
    save(stripes, data / "train/red/stripes.jpg")
    (bocage.folder / "tmp").mkdir()
    (audit,) = bocage.json("audit", "d", variables={"TMPDIR": "tmp"})
    return bocage.folder, audit


def test_each_fault_is_found_once(audited):
    _, audit = audited

    assert found(audit, "unreadable") == [["d/train/red/cut.jpg"], None]
    assert "d/test/red/gone.jpg: cannot follow the link" in audit["findings"][1]["detail"]
    assert found(audit, "duplicate") == [["d/train/red/1.jpg", "d/train/red/small.jpg"]]
    assert found(audit, "leak") == [["d/train/red/2.jpg", "d/test/red/dim.jpg"]]
    assert found(audit, "two_labels") == [["d/train/green/link.jpg", "d/train/red/3.jpg"]]
    assert found(audit, "wrong_label") == [["d/test/<blue>/wrong.jpg"]]
    assert found(audit, "outlier")[:2] == [["d/train/green/blank.png"], ["d/train/red/stripes.jpg"]]
    assert found(audit, "thin_class") == ["empty", "rare"]
    assert audit["sets"] == {"train": 52, "test": 11}


def test_it_leaves_only_a_page_on_which_names_are_text(audited):
    folder, _ = audited
    page = (folder / "audit.html").read_text()

    assert sorted(path.name for path in folder.iterdir()) == ["audit.html", "d", "tmp"]
    assert not list((folder / "tmp").iterdir())
    assert "test/&lt;blue&gt;/<br>wrong.jpg" in page
    assert "<blue>" not in page
    assert "data:image/jpeg;base64,/9j/" in page


def test_with_no_labels_it_says_what_it_did_not_check(bocage, trained):
    shutil.copytree(trained.folder / "archive", bocage.folder / "a/2024")
    shutil.copytree(trained.folder / "bocage.db", bocage.folder / "bocage.db")
    database = {path: path.read_bytes() for path in (bocage.folder / "bocage.db").iterdir()}

    for words in [["a/2024"], ["a", "--no-labels"]]:
        (audit,) = bocage.json("audit", *words)
        checked = {kind: count for kind, count in audit["counts"].items() if count is not None}
        assert checked == {"unreadable": 0, "duplicate": 1}
    assert "not checked: there are no labels" in bocage("audit", "a/2024").stdout
    assert bocage.json("audit", "a")[0]["counts"]["wrong_label"] is None
    assert {path: path.read_bytes() for path in database} == database


def test_scenes_are_checked_by_their_boxes(bocage):
    train = save_scenes(bocage.folder / "d/train", range(100, 105))
    test = save_scenes(bocage.folder / "d/test", range(200, 202))
    shutil.copy(train / "100.jpg", test / "again.jpg")
    with (test / "boxes.csv").open("a") as boxes:
        boxes.write("\nagain.jpg,screw,10,10,90,90")
    (train / "101.jpg").write_bytes(b"")

    (audit,) = bocage.json("audit", "d")

    pair = [["d/train/100.jpg", "d/test/again.jpg"]]
    assert (found(audit, "leak"), found(audit, "two_labels")) == (pair, pair)
    assert found(audit, "unreadable") == [["d/train/101.jpg"]]
    assert {"label": "screw", "sets": {"test": 1}} in audit["classes"]
    assert "screw" in found(audit, "thin_class")
    assert audit["counts"]["wrong_label"] is None


@pytest.mark.parametrize(
    "lists, leaks",
    [
        ({"train.txt": "0\n1", "test.txt": "1"}, 1),
        ({"trainval.txt": "0\n1", "val.txt": "1"}, 0),
        ({"train.csv": "image,x,y,w,h\n0.jpg\n1.jpg", "test.csv": "image,x,y,w,h\n1.jpg"}, 1),
    ],
)
def test_a_scene_that_two_sets_name_is_a_leak(bocage, lists, leaks):
    folder = save_scenes(bocage.folder / "d", range(2))
    if "train.csv" in lists:
        (folder / "boxes.csv").unlink()
    for name, content in lists.items():
        (folder / name).write_text(content)

    (audit,) = bocage.json("audit", "d")

    assert found(audit, "leak") == [["d/1.jpg", "d/1.jpg"]] * leaks


@pytest.mark.parametrize(
    "places",
    [
        ["train/red/a.jpg", "val/red/b.jpg"],
        ["train/train/red/a.jpg", "val/val/red/b.jpg"],
        ["red/train/a.jpg", "red/val/b.jpg"],
        ["a.jpg", "b.jpg"],
    ],
)
def test_sets_are_told_by_folders_or_by_a_column(bocage, places):
    for place in places:
        save(photo("red", 0), bocage.folder / "d" / place)
    (bocage.folder / "d/list.csv").write_text("path,label,split\na.jpg,red,train\nb.jpg,red,val")

    rows = bocage.csv("audit", "d" if "/" in places[0] else "d/list.csv")

    assert [list(row.values())[:5] for row in rows if row["kind"] != "thin_class"] == [
        ["1", "leak", f"d/{places[0]}", "train", "red"],
        ["1", "leak", f"d/{places[1]}", "validation", "red"],
    ]


def test_a_fixed_cameras_shots_are_no_leak(bocage):
    for seed in range(6):
        shot = table(0, [(PARTS[seed % 3], (40 * seed, 100))])
        save(shot, bocage.folder / "d" / ["train", "test"][seed % 2] / f"line/{seed}.jpg")

    assert bocage.json("audit", "d")[0]["counts"]["leak"] == 0


def test_bad_input_is_refused_or_reported(bocage):
    (bocage.folder / "d/red").mkdir(parents=True)
    assert "holds no image" in bocage("audit", "d", status=1).stderr
    (bocage.folder / "d/red/a.jpg").touch()
    assert "is a file" in bocage("audit", "d/red/a.jpg", status=1).stderr
    assert bocage.json("audit", "d")[0]["counts"]["unreadable"] == 1
    (bocage.folder / "audit.html").write_text("mine")
    assert "is not a report" in bocage("audit", "d", status=1).stderr
