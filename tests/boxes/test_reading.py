import pytest
from layouts import BOLT, NUT, SIZE, coco, voc, write, yolo
from PIL import Image
from pictures import save_parts, scene

TWO = [NUT, BOLT]
POLYGON = [20, 20, 40, 10, 60, 25, 30, 40]  # Of the nut.
TABLE = "{0}/a.jpg,nut,20,10,60,40\n{0}/a.jpg,bolt,100,50,150,90\n{0}/b.jpg,,,,,\n"

# In each, a.jpg has two objects and b.jpg has none.
LAYOUTS = {
    "VOC's folders": ("JPEGImages", {"Annotations/a.xml": voc(*TWO), "Annotations/b.xml": voc()}),
    "VOC beside": (".", {"A.XML": voc(*TWO, name="b.jpg"), "other.xml": voc(name="B.JPG")}),
    "VOC in UTF-16": (".", {"a.xml": voc(*TWO).encode("utf-16"), "b.xml": voc(size=(0, 0))}),
    "VOC with a polygon": (
        ".",
        {
            "a.xml": voc(BOLT).replace(
                "<object>",
                "<object><name><![CDATA[nut]]></name><polygon><x1>20</x1><y1>40</y1><x2>60</x2>"
                "<y2>20</y2><x3>30</x3><y3>10</y3></polygon></object><object>",
            ),
            "b.xml": voc(),
        },
    ),
    "a list of centres": (
        ".",
        {
            "boxes.csv": "image,class,x_center,y_center,width,height\n"
            "a.jpg,nut,.2,.25,.2,.3\na.jpg,bolt,.625,.7,.25,.4\nb.jpg"
        },
    ),
    "YOLO's folders": ("images", {"labels/a.txt": yolo(*TWO), "data.yaml": "names: [bolt, nut]"}),
    "YOLO with a polygon and a confidence": (
        "images",
        {
            "labels/a.txt": "7 .1 .2 .2 .1 .3 .25 .15 .4\n" + yolo(BOLT).strip() + " 0.9",
            "set.yml": "names:\n  0: bolt\n  7: 'nut' # A comment\n",
        },
    ),
    "YOLO with keypoints": (
        "images",
        {
            "labels/a.txt": yolo(*TWO).replace("\n", " .9 .9 2\n"),
            "data.yaml": "kpt_shape: [1, 3]\nnames: [bolt, nut]",
        },
    ),
    "YOLO beside, from Windows": (
        ".",
        {
            "a.txt": "\ufeff" + yolo(*TWO).replace("\n", "\r\n"),
            "b.txt": "",
            "classes.txt": "\ufeffbolt\r\nnut\r\n",
            "README.txt": "Taken in 2020",
        },
    ),
    "COCO": ("pictures", {"annotations/all.json": coco({"C:\\old\\A.JPG": TWO, "b.png": []})}),
    "COCO with polygons alone": (
        ".",
        {
            "_annotations.coco.json": coco(
                {"a.jpg": [], "b.jpg": []},
                {"image_id": "0", "category_id": 7, "bbox": [], "segmentation": [POLYGON]},
                {"image_id": 0, "category_id": 7, "bbox": [0, 0, 90, 90], "iscrowd": 1},
                {"image_id": 0, "category_id": 3.0, "bbox": BOLT[1:]},
            )
        },
    ),
    "CSV": ("x", {"boxes.csv": "filename,class,xmin,ymin,xmax,ymax\n" + TABLE.format("/old")}),
    "CSV of a German spreadsheet": (
        ".",
        {
            "boxes.csv": "Boxen\r\nImage;Label;X;Y;Width;Height\r\na.jpg;nut;20,0;10;40;30,000\r\n"
            "b.jpg\r\na.jpg;bolt;100;50;50;40\r\n"
        },
    ),
    "CSV with a crowd": (
        ".",
        {
            "boxes.csv": "image,label,x,y,w,h,is_crowd\na,nut,20,10,40,30,0\nb\n"
            "a,nut,0,0,90,90,1.0\na,nut,5,5,90,90,True\na,bolt,100,50,50,40,False\n"
        },
    ),
    "CSV in fractions": (
        ".",
        {
            "boxes.csv": "image,label,XMin,XMax,YMin,YMax\n"
            "a,nut,.1,.3,.1,.4\na,bolt,.5,.75,.5,.9\nb\n"
        },
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_boxes(layout, bocage, tmp_path):
    folder, files = LAYOUTS[layout]
    write(tmp_path / "set", {f"{folder}/a.jpg": None, f"{folder}/b.jpg": None, **files})

    assert "Read 2 boxes of 2 classes in 2 scenes, 1 with no objects" in bocage("add", "set").stderr
    assert list(bocage.stored().values()) == [TWO, []]
    assert "2 unchanged" in bocage("add", "set").stdout


@pytest.mark.parametrize(
    "layout, path",
    [
        ("VOC's folders", "JPEGImages"),
        ("YOLO's folders", "images"),
        ("YOLO's folders", "data.yaml"),
        ("COCO", "annotations/all.json"),
        ("CSV", "boxes.csv"),
    ],
)
def test_a_part_of_a_layout_may_be_named(layout, path, bocage, tmp_path):
    folder, files = LAYOUTS[layout]
    write(tmp_path / "set", {f"{folder}/a.jpg": None, f"{folder}/b.jpg": None, **files})
    bocage("add", f"set/{path}")
    assert list(bocage.stored().values()) == [TWO, []]


# In each, the first image is for training and shows the nut.
DIVISIONS = {
    "sets above": {
        **{"train/images/a.jpg": None, "valid/images/a.jpg": None},
        **{"train/labels/a.txt": yolo(NUT), "valid/labels/a.txt": yolo(BOLT) + "broken"},
        "data.yaml": "train: ../train/images\nval: ../valid/images\nnames: [bolt, nut]",
    },
    "sets below": {
        **{"images/train/a.jpg": None, "images/val/a.jpg": None},
        **{"labels/train/a.txt": yolo(NUT), "labels/val/a.txt": yolo(BOLT)},
        "obj.names": "bolt\nnut",
    },
    "data.yaml": {
        **{"may/images/a.jpg": None, "june/images/a.jpg": None},
        **{"may/labels/a.txt": yolo(NUT), "june/labels/a.txt": yolo(BOLT)},
        "data.yaml": "train: [/old/may/images]\nval: ./june\nnames: [bolt, nut]",
    },
    "the lists of data.yaml": {
        **{"images/a.jpg": None, "images/b.jpg": None},
        **{"labels/a.txt": yolo(NUT), "labels/b.txt": yolo(BOLT)},
        **{"autosplit_train.txt": "./images/a.jpg", "autosplit_val.txt": "./images/b.jpg"},
        "data.yaml": "train: autosplit_train.txt\nval: autosplit_val.txt\nnames: [bolt, nut]",
    },
    "ImageSets": {
        **{"JPEGImages/a.jpg": None, "JPEGImages/b.jpg": None},
        **{"Annotations/a.xml": voc(NUT), "Annotations/b.xml": voc(BOLT)},
        **{"ImageSets/Main/trainval.txt": "a\nb\n", "ImageSets/Main/val.txt": "b\n"},
        "ImageSets/Segmentation/val.txt": "a\n",
    },
    "COCO's folders": {
        **{"train2017/a.jpg": None, "val2017/a.jpg": None},
        "annotations/instances_train2017.json": coco({"a.jpg": [NUT]}),
        "annotations/captions_train2017.json": '{"images": [{"id": 0, "file_name": "a.jpg"}],'
        '"annotations": [{"image_id": 0, "caption": "A nut"}]}',
        "annotations/instances_val2017.json": coco({"a.jpg": [BOLT]}),
    },
    "the names of files": {
        **{"a.jpg": None, "b.jpg": None},
        **{"train.json": coco({"a.jpg": [NUT]}), "test.json": coco({"b.jpg": [BOLT]})},
    },
}


@pytest.mark.parametrize("division", DIVISIONS)
def test_held_out_scenes_are_not_given_their_boxes(division, bocage, tmp_path):
    files = DIVISIONS[division]
    write(tmp_path / "set", files)
    assert "1 held-out scene" in bocage("add", "set").stderr
    training, held_out = list(files)[:2]
    assert bocage.stored() == {f"set/{training}": [NUT], f"set/{held_out}": ""}


def test_a_yaml_file_that_is_named_gives_the_folder_the_sets_and_the_classes(bocage, tmp_path):
    write(tmp_path / "set", DIVISIONS["data.yaml"])
    fold = "path: ../set\ntrain: june/images\nval: may/images\nnames: [screw, nut]"
    write(tmp_path / "folds", {"1.yaml": "names: [a, b]", "2.yaml": fold})
    bocage("add", "folds/2.yaml")
    assert bocage.stored() == {
        "set/june/images/a.jpg": [("screw", *BOLT[1:])],
        "set/may/images/a.jpg": "",
    }


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_of_a_tool_that_ignores_exif_are_turned_upright(orientation, bocage, tmp_path):
    picture = Image.new("L", SIZE)
    picture.paste(255, (20, 10, 60, 40))
    turns = {5: Image.TRANSPOSE, 6: Image.ROTATE_270, 7: Image.TRANSVERSE, 8: Image.ROTATE_90}
    left, top, right, bottom = picture.transpose(turns[orientation]).getbbox()
    upright = ("nut", left, top, right - left, bottom - top)
    exif = Image.Exif()
    exif[0x0112] = orientation
    write(tmp_path / "set", {"raw.xml": voc(NUT), "seen.xml": voc(upright, size=SIZE[::-1])})
    for name in ("raw", "seen"):
        picture.save(tmp_path / f"set/{name}.jpg", exif=exif)

    assert "1 scene was annotated without EXIF rotation" in bocage("add", "set").stderr
    assert list(bocage.stored().values()) == [[upright], [upright]]


def test_boxes_follow_an_image_that_was_resized_and_are_cut_to_it(bocage, tmp_path):
    boxes = ("nut", 40, 20, 80, 60), ("bolt", -4, 150, 54, 52)
    write(tmp_path, {"a.jpg": None, "a.xml": voc(*boxes, size=(400, 200))})
    assert "scaled to fit" in bocage("add", ".").stderr
    assert bocage.stored() == {"a.jpg": [NUT, ("bolt", 0, 75, 25, 25)]}


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
NAMES = {"classes.txt": "bolt\nnut", "good.txt": yolo(NUT)}
MASK = {"counts": [10, 20, 30, 40], "size": [100, 200]}

# The files, what is said, and what b.jpg gets.
FAULTS = {
    "cut short": ({"b.xml": voc(BOLT)[:-20]}, "b.xml, line 4: broken XML", ""),
    "no number": ({"b.xml": voc(BOLT, NUT).replace(">20<", ">nan<")}, "line 5: 'nan' is", [BOLT]),
    "outside": ({"b.xml": voc(("nut", 190, 0, 40, 9))}, "b.xml, line 4: the box lies outside", ""),
    "another size": ({"b.xml": voc(NUT, size=(99, 99))}, "b.xml, line 2: it is of an image of", ""),
    "no image": ({"gone.xml": voc(NUT)}, "gone.xml, line 2: the image gone is missing", ""),
    "laughs": (
        {"b.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>' + voc(NUT).replace("nut", "&e9;")},
        "b.xml, line 1: it declares an entity",
        "",
    ),
    "an entity in a file": (
        {
            "b.xml": '<!DOCTYPE a [<!ENTITY e SYSTEM "set/note.md">]>'
            + voc(NUT).replace("nut", "&e;"),
            "note.md": "private",
        },
        "b.xml, line 1: it declares an entity",
        "",
    ),
    "class": ({**NAMES, "b.txt": yolo(BOLT) + "2 .5 .5 .1 .1"}, "b.txt, line 2: set/cl", [BOLT]),
    "words": ({**NAMES, "b.txt": "nut .5 .5 .1 .1"}, "b.txt, line 1: expected a class's", ""),
    "pixels": ({**NAMES, "b.txt": "1 40 25 40 30"}, "b.txt, line 1: the box lies outside", ""),
    "all in pixels": (
        {"classes.txt": "nut", "b.txt": "0 40 25 40 30"},
        "b.txt, line 1: the box lies outside the image's 200 by 100 pixels; its numbers must be fr",
        "",
    ),
    "decimal commas": ({"labels/b.txt": "0 0,2 0,3 0,2 0,3"}, "b.txt, line 1: expected a cl", ""),
    "YAML": ({"b.txt": yolo(NUT), "data.yaml": "nc: 2\nnames: [a,]]"}, "data.yaml, line 2: br", ""),
    "JSON": ({"c.json": coco({"b.jpg": [NUT]})[:-30]}, "c.json, line 4: broken JSON", ""),
    "category": (
        {"c.json": coco({"b.jpg": [NUT]}, {"image_id": 0, "category_id": 9, "bbox": BOLT[1:]})},
        "c.json, line 4, annotation 1: no category has the id '9'",
        [NUT],
    ),
    "bbox": (
        {"c.json": coco({"b.jpg": []}, {"image_id": 0, "category_id": 7, "bbox": [1, None, 3, 4]})},
        "c.json, line 3, annotation 0: it has neither a bbox",
        "",
    ),
    "mask": (
        {"c.json": coco({"b.jpg": []}, {"image_id": 0, "category_id": 7, "segmentation": MASK})},
        "c.json, line 3, annotation 0: it has neither a bbox",
        "",
    ),
    "one id": (
        {"c.json": coco({"b.jpg": [], "c.jpg": []}).replace('"id": 1,', '"id": 0,')},
        "c.json, line 3, image 0: another image has this id",
        "",
    ),
    "listed": ({"c.json": coco({"gone.jpg": []})}, "line 2, image 0: the image gone.jpg is mi", ""),
    "CVAT": ({"a.xml": '<annotations><image name="b.jpg"/></annotations>'}, "line 1: CVAT's", ""),
    "Latin-1": ({"l.csv": b"path,label,x,y,w,h\nb.jpg,\xe9,1,1,9,9"}, "l.csv, line 2: this is", ""),
    "cell": ({"l.csv": 'path,x,y,w,h\nb.jpg,"1,234",1,9,9'}, "l.csv, line 2: '1,234' is not", ""),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_with_file_and_line_and_the_rest_goes_on(fault, bocage, tmp_path):
    files, message, boxes = FAULTS[fault]
    write(tmp_path / "set", {"good.jpg": None, "good.xml": voc(NUT), "b.jpg": None, **files})
    assert message in bocage("add", "set", status=1).stderr
    assert bocage.stored() == {"set/good.jpg": [NUT], "set/b.jpg": boxes}


@pytest.mark.parametrize("fault", ["JSON", "Latin-1", "CVAT"])
def test_a_fault_is_named_although_no_annotation_is_left(fault, bocage, tmp_path):
    files, message, _ = FAULTS[fault]
    write(tmp_path / "set", {"images/b.jpg": None, **files})
    assert message in bocage("train", "set", status=1).stderr
    assert message in bocage("add", "set", status=1).stderr
    assert bocage.stored() == {"set/images/b.jpg": ""}

    (tmp_path / "set/images").rename(tmp_path / "set/photos")
    assert message in bocage("add", "set").stderr


@pytest.mark.parametrize(
    "files",
    [
        {
            "classes.txt": "bolt\nnut",
            "labels/day1/1.txt": yolo(BOLT),
            "labels/day2/1.txt": yolo(NUT),
        },
        {"all.json": coco({"day1/1.jpg": [BOLT], "day2/1.jpg": [NUT]})},
    ],
)
def test_the_annotation_of_a_deleted_image_does_not_displace_its_namesakes(files, bocage, tmp_path):
    write(tmp_path / "set", {"images/day2/1.jpg": None, **files})
    bocage("add", "set", status=int("all.json" in files))
    assert bocage.stored() == {"set/images/day2/1.jpg": [NUT]}


def test_empty_boxes_are_counted_and_left_out(bocage, tmp_path):
    write(tmp_path, {"a.jpg": None, "a.xml": voc(NUT, ("nut", 5, 5, 0, 9), ("nut", 5, 5, 9, 0))})
    assert (
        "2 empty boxes are left out: ./a.xml, line 5; ./a.xml, line 6" in bocage("add", ".").stderr
    )
    assert bocage.stored() == {"a.jpg": [NUT]}


def test_an_image_may_have_ten_thousand_boxes(bocage, tmp_path):
    write(tmp_path, {"a.jpg": None, "a.xml": voc(*[NUT] * 10_000)})
    write(tmp_path, {"b.jpg": None, "b.xml": voc(*[NUT] * 10_001)})
    assert "b.jpg: annotation must have at most 10000" in bocage("add", ".", status=1).stderr
    assert bocage.stored() == {"a.jpg": [NUT] * 10_000}


def test_a_list_names_the_groups_of_scenes(bocage, tmp_path):
    rows = "path,Group,x,y,w,h\na.jpg,monday,1,1,9,9\nb.jpg,,1,1,9,9"
    write(tmp_path, {"a.jpg": None, "b.jpg": None, "boxes.csv": rows})
    bocage("add", ".")
    images = bocage.json("images", "list")
    assert [image["metadata"] for image in images] == [{"group": "monday"}, {}]


def test_an_image_is_not_guessed(bocage, tmp_path):
    write(tmp_path, {"images/1/a.jpg": None, "images/2/a.jpg": None, "images/b.jpg": None})
    write(tmp_path, {"all.json": coco({"a.jpg": [NUT], "b.jpg": [NUT]})})
    assert "the image could be" in bocage("add", ".", status=1).stderr
    assert list(bocage.stored().values()) == ["", "", [NUT]]


def test_class_folders_stay_classes_whatever_lies_in_them(bocage, tmp_path):
    save_parts(tmp_path / "parts", range(3))
    strays = {
        "bolt/0.txt": "a photo of a bolt",
        "bolt/1.txt": "0 .5 .5 .2 .2",
        "bolt/2.xml": "<annotation><broken",
        "washer/0.json": '{"annotations": "none", "file_name": "0.png"}',
        "washer/1.xml": "<metadata/>",
        "classes.txt": "bolt\nnut\nwasher",
        "notes.yaml": "names: [",
        **{f"nut/{i}.xml": voc(NUT, size=(96, 96)) for i in range(3)},
    }
    write(tmp_path / "parts", strays)

    trained = bocage("train", "parts", "--trees", 5)
    assert "9 images of 3 classes" in trained.stdout and "give --boxes" in trained.stderr
    assert "Accuracy" in bocage("evaluate", "parts").stdout
    assert set(bocage.stored().values()) == {"bolt", "nut", "washer"}
    bocage("add", "parts", "--boxes", status=1)
    assert bocage.stored()["parts/nut/0.png"] == [NUT]
    assert "holds no boxes" in bocage("add", "parts/washer", "--boxes", status=1).stderr


def test_cut_outs_may_lie_beside_scenes(bocage, tmp_path):
    save_parts(tmp_path, range(1))
    write(tmp_path, {"desk/a.jpg": None, "desk/a.xml": voc(NUT), "desk/b.jpg": None})
    assert "1 image is not annotated: ./desk/b.jpg" in bocage("add", ".").stderr
    assert list(bocage.stored().values()) == ["bolt", [NUT], "", "nut", "washer"]


def test_boxes_change_no_search_and_can_be_removed(bocage, tmp_path):
    large = {f"{i}.jpg": scene(i, (1500, 1000)) for i in range(2)}
    write(tmp_path / "set", large)

    def found():
        matches = bocage.json("search", "set/0.jpg")[0]["matches"]
        return [(match["id"], match["score"], match["kind"]) for match in matches]

    bocage("add", "set")
    before = found()
    write(tmp_path / "set", {f"{i}.xml": voc(NUT, size=(1500, 1000)) for i in range(2)})
    assert "2 replaced" in bocage("add", "set").stdout
    assert found() == before
    assert "(1 box)" in bocage("images", "list").stdout

    bocage("images", "update", "set/0.jpg", "--no-boxes")
    bocage("images", "delete", "set/1.jpg")
    assert bocage.stored() == {"set/0.jpg": ""}
    assert "sound" in bocage("check").stdout


def test_boxes_that_only_the_test_part_has_are_not_trained_on(bocage, tmp_path):
    classes = {f"train/{label}/0.jpg": scene(i) for i, label in enumerate(["bolt", "nut"])}
    write(tmp_path / "set", {**classes, "test/a.jpg": scene(5, SIZE), "test/a.xml": voc(NUT)})

    assert "train on set/train" in bocage("train", "set", status=1).stderr
