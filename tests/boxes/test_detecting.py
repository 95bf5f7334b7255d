"""`detect` and `evaluate`, with one small detector."""

import json
import random
import shutil
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from layouts import NUT, coco, voc, write, yolo
from pictures import save, save_parts, save_scenes, table
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

MARKUP = '<i>&"é'  # One of the classes.


@pytest.fixture(scope="module")
def trained(commands_in, tmp_path_factory):
    folder = tmp_path_factory.mktemp("detector")
    save_parts(folder / "parts")
    (folder / "parts/nut").rename(folder / "parts" / MARKUP)
    for seed in range(5):
        save(table(50 + seed), folder / f"rooms/{seed}.jpg")
    (save_scenes(folder / "scenes", range(8)) / "boxes.csv").unlink()
    commands = commands_in(folder)
    commands.summary = commands("train", "parts", "--backgrounds", "rooms", "--trees", 20).stdout
    return commands


@pytest.fixture
def scenes(trained, tmp_path):
    return shutil.copytree(trained.folder / "scenes", tmp_path / "scenes")


def test_accuracy_is_not_passed_off_as_that_of_detection(trained):
    assert "that of `classify`" in trained.summary.splitlines()[-1]


def test_objects_are_counted(trained):
    answers = trained.json("detect", "scenes")
    for answer in answers:
        assert answer["counts"] == Counter(found["label"] for found in answer["objects"])
    totals = sum((Counter(answer["counts"]) for answer in answers), Counter())
    rows = [row.split() for row in trained("detect", "scenes", "--count").stdout.splitlines()]
    assert totals and {row[1]: int(row[2]) for row in rows if row[0] == "(all)"} == totals


@pytest.mark.parametrize("format", ["coco", "voc", "yolo"])
def test_written_boxes_are_read_back_as_they_were_found(format, trained, scenes, bocage):
    answers = trained.json("detect", scenes, "--out", scenes, "--format", format)
    bocage("add", "scenes")
    found = [[(o["label"], *o["box"].values()) for o in answer["objects"]] for answer in answers]
    assert list(bocage.stored().values()) == found
    assert MARKUP in {box[0] for boxes in found for box in boxes}


def test_nobodys_labels_are_replaced(trained, scenes):
    def detect(format, status=0):
        return trained("detect", scenes, "--out", scenes, "--format", format, status=status).stderr

    theirs = {"1.txt": "mine", "1.xml": "mine", "annotations.json": "mine"}
    write(scenes, theirs)
    assert "annotations.json exists" in detect("coco", status=1)
    assert "Wrote 7 annotations" in detect("voc")
    for proposal in scenes.glob("[!1].xml"):
        proposal.unlink()
    assert "no classes.txt says" in detect("yolo", status=1)
    write(scenes, {"classes.txt": "nut\n"})
    assert "lacks the class" in detect("yolo", status=1)
    theirs["classes.txt"] = f"a\nb\nc\nwasher\nbolt\n{MARKUP}\n"
    write(scenes, theirs)
    assert "kept 1 that it had" in detect("yolo")
    assert {line[0] for line in (scenes / "2.txt").read_text().splitlines()} <= set("345")
    assert {name: (scenes / name).read_text() for name in theirs} == theirs


@pytest.mark.parametrize("format", ["coco", "voc", "yolo"])
@pytest.mark.parametrize(
    "theirs", [{"labels/a.txt": yolo(NUT)}, {"result.json": coco({"images/a.jpg": [NUT]})}]
)
def test_no_proposal_wins_over_boxes_in_another_file(theirs, format, trained, scenes, bocage):
    names = f"bolt\nnut\nwasher\n{MARKUP}"
    folder = bocage.folder / "set"
    write(folder, {"images/a.jpg": None, "classes.txt": names, **theirs})
    shutil.copy(scenes / "2.jpg", folder / "images")
    proposed, _ = trained.json("detect", folder, "--out", folder, "--format", format)
    bocage("add", "set")
    assert bocage.stored()["set/images/a.jpg"] == [NUT]
    assert len(bocage.stored()["set/images/2.jpg"]) == len(proposed["objects"]) > 0


def test_a_fault_in_the_test_set_is_named_wherever_its_file_lies(trained, tmp_path):
    files = {f"JPEGImages/{name}.jpg": None for name in "ab"}
    files |= {"ImageSets/Main/train.txt": "a", "ImageSets/Main/test.txt": "b"}
    files |= {"Annotations/a.xml": voc(NUT), "Annotations/b.xml": voc(NUT, ("nut", 1.5, 1, 9, 9))}
    files["Annotations/b.xml"] = files["Annotations/b.xml"].replace("1.5", "abc")
    write(tmp_path, files)
    assert "b.xml, line 5: 'abc'" in trained("evaluate", tmp_path, status=1).stderr


def true_boxes_near(proposals, dice):
    """Some are moved, relabelled, doubled, made crowds or left out, to meet every rule."""
    truths = []
    for proposal in proposals:
        for _ in range(dice.choice([0, 1, 1, 1, 2] if proposal["score"] > 0.1 else [0, 0, 1])):
            x, y, width, height = proposal["bbox"]
            left, top, right, bottom = (dice.randrange(width // 5 + 1) for _ in range(4))
            box = [x + left, y + top, width - left - right, height - top - bottom]
            category = proposal["category_id"] if dice.random() < 0.8 else dice.randint(1, 3)
            if min(box[2:]) > 0:
                changes = {"bbox": box, "category_id": category, "iscrowd": dice.random() < 0.15}
                truths.append({**proposal, **changes, "id": len(truths) + 1})
    return truths


@pytest.mark.parametrize("seed", range(3))
def test_the_figures_agree_with_pycocotools(seed, trained, scenes):
    trained("detect", scenes, "--out", scenes, "--min-confidence", 0)
    file = scenes / "annotations.json"
    whole = json.loads(file.read_text())
    proposals = whole["annotations"]
    file.write_text(
        json.dumps({**whole, "annotations": true_boxes_near(proposals, random.Random(seed))})
    )
    (ours,) = trained.json("evaluate", scenes)

    truth = COCO(file)
    peer = COCOeval(truth, truth.loadRes(proposals), "bbox")
    peer.params.maxDets = [len(proposals)]
    peer.evaluate()
    peer.accumulate()
    precisions = peer.eval["precision"][:, :, :, 0, 0]  # By IoU, recall and class.
    assert 0 < ours["map"] < ours["map50"] < 1
    present = np.flatnonzero(precisions[0, 0] >= 0)  # The classes that have objects.
    assert ours["map50"] == pytest.approx(precisions[0][:, present].mean(), abs=1e-4)
    assert ours["map"] == pytest.approx(precisions[:, :, present].mean(), abs=1e-4)
    by_label = {scored["label"]: scored for scored in ours["classes"]}
    for i in present:
        scored = by_label[whole["categories"][i]["name"]]
        assert scored["ap50"] == pytest.approx(precisions[0, :, i].mean(), abs=1e-4)
        assert scored["ap"] == pytest.approx(precisions[:, :, i].mean(), abs=1e-4)
        counts = np.zeros((ours["scenes"], 3))
        for each in filter(None, peer.evalImgs):
            if each["category_id"] == i + 1 and each["aRng"] == peer.params.areaRng[0]:
                told = (np.array(each["dtScores"]) >= 0.5) & ~each["dtIgnore"][0].astype(bool)
                right = told & (each["dtMatches"][0] > 0)
                counts[each["image_id"] - 1] = told.sum(), right.sum(), sum(each["gtIgnore"] == 0)
        found, right, objects = counts.sum(0)
        assert (scored["found"], scored["objects"]) == (found, objects)
        assert (scored["precision"] or 0) == pytest.approx(right / max(found, 1), abs=1e-4)
        assert scored["recall"] == pytest.approx(right / objects, abs=1e-4)
        error = abs(counts[:, 0] - counts[:, 2]).mean()
        assert scored["count_error"] == pytest.approx(error, abs=1e-4)


def test_the_report_draws_the_mistakes_of_the_test_set(trained, scenes, tmp_path):
    boxes = f'image,label,x,y,w,h\n2.jpg,"{MARKUP.replace(chr(34), 2 * chr(34))}",440,0,30,30\n'
    write(scenes, {"test.csv": boxes + "0.jpg,cog,0,0,9,9", "train.csv": "image,x,y,w,h\n1.jpg"})
    (ours,) = trained.json("evaluate", scenes)
    said = trained("evaluate", scenes, "--report", tmp_path / "report.html").stdout

    assert (ours["scenes"], ours["misses"], ours["missing_labels"]) == (2, 2, ["cog"])
    assert trained.json("evaluate", scenes, "--min-confidence", 1)[0]["found"] == 0
    assert "mAP 0.000 at IoU 0.5" in said and "ccuracy" not in said
    tags = Counter()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update(
        [(tag, *dict(attributes).values())]
    )
    parser.feed((tmp_path / "report.html").read_text())
    assert tags["g", "miss"] == 2 and tags["g", "false-alarm"] == ours["false_alarms"] > 0
    assert tags[("i",)] == 0
