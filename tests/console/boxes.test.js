import assert from "node:assert/strict";
import { dragOver, press, see } from "./harness.js";
import { setUp } from "./scenario.js";

const { scenario } = await setUp();

const canvas = (page) => page.getByRole("application");

async function openEditor(page, name) {
  await page.getByRole("option", { name }).click();
  await press(page, "Boxes");
  await canvas(page).locator("img[src]").waitFor();
}

/** The stored boxes, with their places in tenths of the image. */
async function stored(api, id) {
  const { annotation, width, height } = (await api.images()).find((image) => image.id === id);
  const tenths = (value, whole) => Math.round((10 * value) / whole);
  return annotation?.boxes.map((box) => [
    box.label,
    ...[tenths(box.x, width), tenths(box.y, height)],
    ...[tenths(box.width, width), tenths(box.height, height)],
  ]);
}

scenario("boxes are drawn, corrected, shown and removed", async ({ page, api, show, room }) => {
  await api.add("desk.jpg", await room("desk.jpg", 1));
  await show("images");
  await openEditor(page, "desk.jpg");
  await dragOver(page, canvas(page), [0.1, 0.1], [0.3, 0.4]);
  await press(page, "Save");
  await see(page, "Give every box a label");
  await page.getByLabel("Label of box 1").fill("<b>nut</b>");
  await dragOver(page, canvas(page), [0.9, 0.9], [0.6, 0.6]);
  await dragOver(page, canvas(page), [0.7, 0.7], [0.6, 0.7]);
  await dragOver(page, canvas(page), [0.5, 0.6], [0.4, 0.5]);
  for (let i = 0; i < 3; ++i) await page.keyboard.press("Escape");
  await press(page, "Save");
  await see(page, "Saved: 2 boxes.");
  assert.deepEqual(await stored(api, "desk.jpg"), [
    ["<b>nut</b>", 1, 1, 2, 3],
    ["<b>nut</b>", 4, 5, 4, 4],
  ]);
  const details = page.getByRole("dialog", { name: "desk.jpg", exact: true });
  assert.deepEqual(
    await details.locator(".outline").allTextContents(),
    Array(2).fill("<b>nut</b>"),
  );

  await press(page, "Boxes");
  await dragOver(page, canvas(page), [0.2, 0.2], [0.2, 0.2]);
  await page.keyboard.press("Delete");
  await press(page, "Remove");
  await press(page, "Save");
  await see(page, "Saved: no objects.");
  assert.deepEqual(await stored(api, "desk.jpg"), []);

  await press(page, "Boxes");
  await press(page, "Remove annotation");
  await press(page, "Remove");
  await see(details, "No label");
  assert.equal(await stored(api, "desk.jpg"), undefined);
});

scenario("scenes alone train a detector, whose estimate is not an accuracy", async (c) => {
  const { page, api } = c;
  const ids = Array.from({ length: 7 }, (_, i) => `desk${i}.jpg`);
  for (const [i, id] of ids.entries()) await api.add(id, await c.room(id, i));
  const boxes = [{ label: "nut", x: 1, y: 2.5, width: 90, height: 120 }];
  await api.post("/images:batchUpdate", { ids, annotation: { boxes } });
  await c.show("train");
  await see(page, "On the scenes with boxes.");
  await api.train(5);
  await page.reload();
  await see(page, "From 1 scene, each held out of training.");

  const { models } = await api.get("/models");
  const figures = await page.locator(".figures").first().textContent();
  assert.ok(figures.includes(`${models[0].detector.estimate.map50.toFixed(3)}estimated mAP`));
  assert.doesNotMatch(figures, /accuracy/);
});

scenario("a proposal is stored only once it is accepted", async (c) => {
  const { page, api } = c;
  await c.store(["gear", "nut"], 6);
  for (let i = 0; i < 4; ++i) {
    await api.add(`room${i}`, await c.room(`${i}.jpg`, i), { metadata: "use=background" });
  }
  await api.train(20);
  await api.add("desk.jpg", await c.room("desk.jpg", 9, ["nut"]));
  await c.show("images");
  await openEditor(page, "desk.jpg");
  await press(page, "Propose");
  await see(page, "left out unless accepted");
  await press(page, "Save");
  await see(page, "Saved: no objects.");

  await press(page, "Boxes");
  await press(page, "Propose");
  await press(page, "Accept all");
  await press(page, "Propose");
  await see(page, "The model finds nothing more.");
  await press(page, "Save");
  await see(page, /Saved: \d/);
  assert.equal((await stored(api, "desk.jpg"))[0][0], "nut");
});
