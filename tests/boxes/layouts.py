"""Writes made-up data sets. A box is a label, x, y, width and height."""

import json
from xml.sax.saxutils import escape

from PIL import Image
from pictures import save, scene

SIZE = (200, 100)
NUT = ("nut", 20, 10, 40, 30)
BOLT = ("bolt", 100, 50, 50, 40)


def write(folder, files):
    """A file whose content is None is a picture."""
    for seed, (name, content) in enumerate(files.items()):
        path = folder / name
        if content is None or isinstance(content, Image.Image):
            save(content or scene(seed, SIZE), path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def voc(*boxes, name="stale.jpg", size=SIZE):
    """Its first object is on line 4."""
    objects = "".join(
        f"<object><name>{escape(label)}</name><bndbox><xmin>{x}</xmin><ymin>{y}</ymin>"
        f"<xmax>{x + width}</xmax><ymax>{y + height}</ymax></bndbox></object>\n"
        for label, x, y, width, height in boxes
    )
    return (
        f"<annotation>\n<filename>{name}</filename><path>C:\\gone\\{name}</path>\n"
        f"<size><width>{size[0]}</width><height>{size[1]}</height></size>\n{objects}</annotation>"
    )


def yolo(*boxes, names=("bolt", "nut")):
    return "".join(
        f"{names.index(label)} {(x + width / 2) / SIZE[0]} {(y + height / 2) / SIZE[1]}"
        f" {width / SIZE[0]} {height / SIZE[1]}\n"
        for label, x, y, width, height in boxes
    )


def coco(scenes, *more):
    """Each item has a line, and `more` annotations come last."""
    ids = {"bolt": 3, "nut": 7}
    images = [{"id": i, "file_name": name} for i, name in enumerate(scenes)]
    annotations = [
        {"image_id": i, "category_id": ids[label], "bbox": box}
        for i, boxes in enumerate(scenes.values())
        for label, *box in boxes
    ]
    lists = {
        "images": images,
        "annotations": [{"id": i, **each} for i, each in enumerate([*annotations, *more])],
        "categories": [{"id": id, "name": name} for name, id in ids.items()],
    }
    return json.dumps(lists).replace('{"id"', '\n{"id"')
