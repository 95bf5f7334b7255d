import assert from "node:assert/strict";
import { test } from "node:test";
import { idOf, labelsOf, mayBeImage } from "../../console/web/lib/files.js";

test("labels come from the folders that tell classes apart", () => {
  const cases = [
    { "parts/bolt/1.jpg": "bolt", "parts/nut/old/2.jpg": "nut", "parts/3.jpg": "" },
    { "bolt/1.jpg": "bolt", "nut/old/2.jpg": "nut", "3.jpg": "" },
    { "bolt/1.jpg": "bolt", "bolt/2.jpg": "bolt" },
    { "data/train/bolt/1.jpg": "bolt", "data/Test/nut/2.jpg": "nut" },
    { "vehicles/train/1.jpg": "train", "vehicles/bus/2.jpg": "bus" },
    { "1.jpg": "" },
  ];
  for (const labels of cases)
    assert.deepEqual(labelsOf(Object.keys(labels)), Object.values(labels));
});

test("a folder's hidden files and other files are left out", () => {
  const paths = ["a/1.JPG", "a/._1.jpg", "a/notes.txt", "a/__MACOSX/1.jpg", "a/2.pgm", "scan"];
  const kept = paths.filter((path) => mayBeImage({ path, file: new Blob([]) }));
  assert.deepEqual(kept, ["a/1.JPG", "a/2.pgm", "scan"]);
});

test("two files of one name have the same id only if they have the same bytes", async () => {
  const id = (bytes) => idOf({ path: "IMG_0001.jpg", file: new Blob([bytes]) });
  assert.equal(await id("one"), await id("one"));
  assert.notEqual(await id("one"), await id("two"));
});
