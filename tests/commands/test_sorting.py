import csv
import os

import pytest
from PIL import Image
from pictures import part, save, scene


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.fixture
def inbox(bocage):
    folder = bocage.folder / "inbox"
    save(part("bolt", 0), folder / "a.jpg")
    save(part("nut", 0), folder / "b.jpg")
    save(Image.new("L", (50, 50)), folder / "c.jpg")
    return folder


def test_files_are_copied_by_label_with_the_unknown_apart(bocage, model, inbox):
    os.utime(inbox / "a.jpg", (1e9, 1e9))
    (inbox / "a.jpg").chmod(0o600)
    (inbox / "empty.jpg").touch()
    before = contents(inbox)

    rows = bocage.csv("classify", "inbox", "--model", model, "--sort-into", "out", status=1)

    places = ["bolt/a.jpg", "nut/b.jpg", "_unknown/c.jpg"]
    assert [row["sorted"] for row in rows] == [f"out/{place}" for place in places] + [""]
    assert contents(bocage.folder / "out") == {place: before[place[-5:]] for place in places}
    assert contents(inbox) == before
    copy = (bocage.folder / "out/bolt/a.jpg").stat()
    assert (copy.st_mtime, copy.st_mode & 0o777, copy.st_nlink) == (1e9, 0o600, 1)


def test_links_lead_to_the_files_themselves(bocage, model, inbox):
    (inbox / "a.jpg").rename(bocage.folder / "real.jpg")
    (inbox / "a.jpg").symlink_to("../real.jpg")

    done = bocage("classify", "inbox", "--model", model, "--sort-into", "out", "--link")

    assert "3 linked" in done.stderr
    assert (bocage.folder / "out/bolt/a.jpg").samefile(bocage.folder / "real.jpg")


@pytest.mark.parametrize("link", [[], ["--link"]])
def test_a_name_that_is_taken_is_never_overwritten(bocage, model, inbox, link):
    out = bocage.folder / "out"
    save(part("bolt", 1), inbox / "more/a.jpg")
    (out / "bolt").mkdir(parents=True)
    (out / "bolt/a.jpg").write_text("mine")
    (out / "nut").mkdir()
    (out / "nut/b.jpg").symlink_to(bocage.folder / "elsewhere")

    answers = bocage.json("classify", "inbox", "--model", model, "--sort-into", "out", *link)

    assert (out / "bolt/a.jpg").read_text() == "mine"
    assert not (bocage.folder / "elsewhere").exists()
    assert len(answers) == 4
    for answer in answers:
        copy, original = (bocage.folder / answer[key] for key in ("sorted", "image"))
        assert copy.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("folder", ["out", "inbox/out", "inbox", "."])
def test_a_second_run_adds_only_new_files_and_keeps_corrections(bocage, model, inbox, folder):
    words = ["classify", "inbox", "--model", model, "--sort-into", folder]
    out = bocage.folder / folder
    bocage(*words)
    (out / "_unknown/c.jpg").rename(out / "nut/renamed.jpg")
    new = save(part("washer", 0), inbox / "d.jpg")
    before = contents(out)

    assert "1 copied, 3 already there" in bocage(*words).stderr
    assert contents(out) == before | {"washer/d.jpg": new.read_bytes()}


def test_any_label_gets_a_folder_of_its_own_inside(bocage):
    folders = {
        "../up": "%2E./up",
        "/root": "%2Froot",
        ".hidden": "%2Ehidden",
        "_unknown": "%5Funknown",
        "a:b": "a%3Ab",
        "a%3Ab": "a%253Ab",
        "100%": "100%",
        "animals/cats": "animals/cats",
        "語" * 200: "語" * 66 + "-",
    }
    with (bocage.folder / "list.csv").open("w") as file:
        rows = [[save(scene(i), bocage.folder / f"{i}.jpg"), x] for i, x in enumerate(folders)]
        csv.writer(file).writerows([["path", "label"], *rows])
    bocage("add", "list.csv")

    answers = bocage.json("classify", "list.csv", "--distance", "histogram", "--sort-into", "out")

    for answer, (label, folder) in zip(answers, folders.items(), strict=True):
        assert answer["label"] == label
        assert answer["sorted"].startswith(f"out/{folder}")
    assert len(contents(bocage.folder / "out")) == len(folders)


def test_a_file_that_cannot_be_placed_fails_alone(bocage, model, inbox):
    (bocage.folder / "out").mkdir()
    (bocage.folder / "out/bolt").write_text("mine")
    words = ["classify", inbox, "--model", model, "--sort-into"]

    answers = bocage.json(*words, "out", status=1)

    assert [each["sorted"] for each in answers] == [None, "out/nut/b.jpg", "out/_unknown/c.jpg"]
    assert bocage(*words, "out/bolt", status=1).stdout == ""
    assert (bocage.folder / "out/bolt").read_text() == "mine"
