import assert from "node:assert/strict";
import { press, see, visit } from "./harness.js";
import { PARTS } from "./pictures.js";
import { setUp } from "./scenario.js";

const { scenario } = await setUp();

/** Stores one picture of each kind twice, as KIND-a and KIND-b, and opens the view. */
async function showPairs({ page, api, part, show }, kinds) {
  for (const label of kinds) {
    const file = await part(`${label}.jpg`, label, 1);
    for (const copy of "ab") await api.add(`${label}-${copy}`, file, { label });
  }
  await show("duplicates");
  await see(page, "of duplicates");
}

async function marks(page) {
  await see(page, "of duplicates");
  const labels = (boxes) => boxes.map((box) => box.ariaLabel.replace("Mark ", "")).sort();
  return page.locator(".member :checked").evaluateAll(labels);
}

async function keepSecondGear(page) {
  await page.getByLabel("Mark gear-b").uncheck();
  await page.getByLabel("Mark gear-a").check();
}

scenario("relabelling a member leaves the marks", async (c) => {
  const { page } = c;
  await showPairs(c, ["gear"]);
  assert.deepEqual(await marks(page), ["gear-b"]);
  await keepSecondGear(page);
  for (const label of ["cog", "gear"]) {
    await page.getByTitle("gear-b").click();
    await press(page, "Relabel");
    await page.keyboard.type(`${label}\n`);
    await see(page, `as “${label}”`);
    await press(page, "Close");
    assert.deepEqual(await marks(page), ["gear-a"]);
  }
});

scenario(
  "marks and the place outlast Back, a new search and a reload",
  async (c) => {
    const { page } = c;
    await showPairs(c, PARTS);
    await keepSecondGear(page);
    const marked = await marks(page);
    const last = page.locator(".member .tile").last();
    await last.click();
    const before = await last.boundingBox();
    assert.ok((await page.getByRole("main").evaluate((main) => main.scrollTop)) > 0);
    await page.getByRole("link", { name: "Find similar" }).click();
    await see(page, "Similar images");
    await page.goBack();
    assert.deepEqual(await marks(page), marked);
    assert.deepEqual(await last.boundingBox(), before);
    await press(page, "Search again");
    assert.deepEqual(await marks(page), marked);
    await page.reload();
    assert.deepEqual(await marks(page), marked);
  },
  { viewport: { width: 800, height: 500 } },
);

scenario("all that is marked is deleted at once", async (c) => {
  const { page } = c;
  await showPairs(c, ["gear", "key", "screw"]);
  await keepSecondGear(page);
  await page.getByLabel("Mark key-b").uncheck();
  await see(page, "2 marked");
  await press(page, "Delete all marked");
  await see(page, "Delete 2 images?");
  await press(page, "Delete");
  await see(page, "1 group of duplicates");
  assert.deepEqual(Object.keys(await c.api.labels()), ["gear-b", "key-a", "key-b", "screw-a"]);
});

scenario("deleting every copy needs a second consent", async (c) => {
  const { page } = c;
  await showPairs(c, ["gear", "key"]);
  await page.getByLabel("Mark gear-a").check();
  await page.getByText("No copy would be left").filter({ visible: true }).waitFor();
  await press(page, "Delete all marked");
  await see(page, "Every copy of 1 picture is marked, so none would be left: gear-a.");
  await press(page, "Delete");
  await page.locator("dialog[open] :invalid:focus").waitFor();
  await page.getByLabel("Delete every copy").check();
  await press(page, "Delete");
  await see(page, "Deleted 3 images.");
  assert.deepEqual(Object.keys(await c.api.labels()), ["key-a"]);
});

scenario(
  "a spare is spared if another tab has deleted its original",
  async (c) => {
    const { page } = c;
    await showPairs(c, ["gear", "key"]);
    await c.api.post("/images:batchDelete", { ids: ["gear-a"] });
    await press(page, "Delete all marked");
    await see(page, "Delete 1 image?");
    await press(page, "Delete");
    await see(page, "Deleted 1 image.");
    assert.deepEqual(Object.keys(await c.api.labels()), ["gear-b", "key-a"]);
  },
  { refusals: [404] },
);

scenario("a copy with a label or metadata of its own starts unmarked", async (c) => {
  await showPairs(c, ["gear"]);
  await visit(c.page, "Images");
  await c.api.add("gear-c", c.pathOf("gear.jpg"), { label: "cog" });
  await c.api.add("gear-d", c.pathOf("gear.jpg"), { label: "gear", metadata: "lot=7" });
  await visit(c.page, "Duplicates");
  await see(c.page, "4 copies");
  assert.deepEqual(await marks(c.page), ["gear-b"]);
});

scenario("a dismissed pair leaves its group, and can be brought back", async (c) => {
  const { page } = c;
  await showPairs(c, ["gear"]);
  await see(page, /kB · JPEG quality 90 · colour/);
  await press(page, "Not a duplicate");
  await see(page, "No duplicate is left here.");
  assert.equal((await c.api.get("/dismissals")).dismissals.length, 1);
  await press(page, "Dismissed pairs");
  await see(page, "gear-a and gear-b");
  await press(page, "Undo");
  await see(page, "No pair has been dismissed.");
  await press(page, "Close");
  await see(page, "2 copies");
});

scenario("edited copies are shown on request, and marks end with the best", async (c) => {
  const { page, api } = c;
  const shrunk = (by) => ({
    size: { width: 400 * by, height: 300 * by },
    matrix: [by, 0, 0, by, 0, 0],
  });
  await api.add("best", await c.poster("best.jpg", 1));
  await api.add("small", await c.poster("small.jpg", 1, shrunk(0.75)));
  await api.add("sale", await c.poster("sale.jpg", 1, { ...shrunk(0.8), caption: "FOR SALE" }));
  await c.show("duplicates");
  await see(page, "2 copies");
  await see(page.locator(".member", { hasText: "small" }), "resized");
  await press(page, "Also edited");
  await see(page.locator(".member", { hasText: "sale" }), "Edited");

  await page.getByLabel("Mark small").check();
  await api.post("/images:batchDelete", { ids: ["best"] });
  await press(page, "Delete marked");
  await see(page, "compared only with an image that is deleted");
  assert.deepEqual(await marks(page), []);
});
