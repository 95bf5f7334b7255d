"""Made-up pictures. Run as a program, it fills a folder with those that the docs speak of."""

import random
import sys
from pathlib import Path

from PIL import Image, ImageDraw

PARTS = ["bolt", "nut", "washer"]


def part(kind, seed):
    dice = random.Random(f"{kind} {seed}")
    image = Image.new("RGB", (96, 96), tuple(dice.randint(205, 235) for _ in "rgb"))
    draw = ImageDraw.Draw(image)
    x, y, size = dice.randint(43, 53), dice.randint(43, 53), dice.randint(28, 34)
    if kind == "bolt":
        draw.rectangle((x - 7, y - size, x + 7, y + size), "navy")
        draw.rectangle((x - 20, y - size, x + 20, y - size + 12), "navy")
    elif kind == "nut":
        draw.regular_polygon((x, y, size), 6, dice.randint(0, 10), "darkred")
        draw.ellipse((x - 9, y - 9, x + 9, y + 9), "white")
    else:
        draw.ellipse((x - size, y - size, x + size, y + size), outline="darkgreen", width=8)
    return image


def scene(seed, size=(320, 240)):
    """Busy enough that its copies can be confirmed."""
    dice = random.Random(seed)
    image = Image.new("RGB", size, "grey")
    draw = ImageDraw.Draw(image)
    for _ in range(150):
        centre = (dice.randrange(size[0]), dice.randrange(size[1]), dice.randint(5, size[0] // 10))
        colour = tuple(dice.randrange(256) for _ in "rgb")
        draw.regular_polygon(centre, dice.randint(3, 6), dice.randrange(360), colour)
    return image


def _cut_out(kind, seed):
    photo = part(kind, seed).resize((192, 192))
    return photo, photo.convert("L").point(lambda level: 255 * (level < 150))


def table(seed, placed=()):
    """A busy scene with parts on it, each given by its kind and the top left of its picture."""
    image = scene(seed, (480, 360)).point(lambda level: 128 + level // 2)
    for kind, corner in placed:
        photo, mask = _cut_out(kind, seed)
        image.paste(photo, corner, mask)
    return image


def save_scenes(folder, seeds):
    """Tables with up to two parts each, and a list of their boxes."""
    rows = ["path,label,xmin,ymin,xmax,ymax"]
    for seed in seeds:
        dice = random.Random(seed)
        corners = [(dice.randrange(40), dice.randrange(160)), (250, dice.randrange(160))]
        placed = list(zip(dice.sample(PARTS, 2), corners)) if seed % 3 else []
        save(table(seed, placed), folder / f"{seed}.jpg")
        rows.extend([] if placed else [f"{seed}.jpg"])
        for kind, (x, y) in placed:
            left, top, right, bottom = _cut_out(kind, seed)[1].getbbox()
            rows.append(f"{seed}.jpg,{kind},{x + left},{y + top},{x + right},{y + bottom}")
    (folder / "boxes.csv").write_text("\n".join(rows))
    return folder


def save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def save_parts(folder, seeds=range(6), suffix=".png"):
    for kind in PARTS:
        for seed in seeds:
            save(part(kind, seed), folder / kind / f"{seed}{suffix}")
    return folder


def furnish(folder):
    save_parts(folder / "photos", suffix=".jpg")
    save_parts(folder / "test-photos", range(10, 12), ".jpg")
    for name in ["new.jpg", "photo.jpg"]:
        save(part("nut", 50), folder / name)
    save(Image.open(folder / "new.jpg"), folder / "new.bmp")
    for number in [17, 18]:
        save(part("bolt", number), folder / f"line2/{number}.jpg")
    for seed in range(4):
        save(scene(seed), folder / "archive" / f"{seed}.jpg")
    for seed in range(10):
        save(table(seed), folder / "rooms" / f"{seed}.jpg")
    save(table(50, [("bolt", (20, 40)), ("washer", (250, 140))]), folder / "bench.jpg")
    save_scenes(folder / "desks", range(100, 112))
    save_scenes(folder / "test-desks", range(200, 203))
    save(scene(0).resize((240, 180)), folder / "archive/small.jpg")
    save(scene(1).crop((20, 20, 300, 220)), folder / "incoming/cropped.jpg")


if __name__ == "__main__":
    furnish(Path(sys.argv[1]))
