import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { assertOnScreen, choose, dragOver, returnToTab, see } from "./harness.js";
import { PHONE, setUp } from "./scenario.js";

const { scenario } = await setUp();

const card = (page, name) => page.getByRole("region", { name });

scenario("an open view learns of the first image, and of each new model", async (c) => {
  const { page, api } = c;
  await c.show("try");
  await see(page, "Nothing to compare with");
  await c.store(["gear", "nut"], 3);
  await returnToTab(page);
  await choose(page, "Choose a picture", await c.part("new.jpg", "nut", 9));
  await see(page, "No model yet");
  for (const version of [1, 2]) {
    await api.train();
    await returnToTab(page);
    await see(card(page, "Answer"), `Model ${version} says`);
  }
});

scenario("sliders decide when the answer is unknown", async (c) => {
  const { page, api } = c;
  await c.store(["gear", "nut"], 4);
  await api.train();
  await c.show("try");
  await choose(page, "Choose a picture", await c.part("new.jpg", "nut", 9));
  const answer = card(page, "Answer");
  await answer.getByText("When to say unknown").click();
  await answer.getByLabel("Strictness").fill("1");
  await see(answer, "Like nothing it was trained on");
  await answer.getByLabel("Strictness").fill("0");
  await answer.getByRole("heading", { name: "nut" }).waitFor();
});

scenario("Back returns to the picture, with its box", async (c) => {
  const { page } = c;
  const heading = (name) => page.getByRole("heading", { name }).waitFor();
  await c.store(["gear"], 2);
  await c.show("try");
  await choose(page, "Choose a picture", await c.part("first.jpg", "nut", 1));
  await heading("first.jpg");
  await choose(page, "Try another", await c.part("second.jpg", "gear", 9));
  await heading("second.jpg");
  await dragOver(page, page.getByRole("application"), [0.1, 0.1], [0.8, 0.8]);
  await see(page, "Like the boxed part");
  const box = await page.locator(".box").getAttribute("style");
  await card(page, "Similar").getByTitle("gear/0.jpg").click();
  await page.getByRole("link", { name: "Find similar" }).click();
  await see(page, "· stored");
  await page.goBack();
  await heading("second.jpg");
  await see(page, "Like the boxed part");
  assert.equal(await page.locator(".box").getAttribute("style"), box);
  await page.goBack();
  await heading("first.jpg");
});

scenario("a scene with objects is headed by them, and one with none is unknown", async (c) => {
  const { page, api } = c;
  await c.store(["gear", "nut"], 10);
  for (let i = 0; i < 5; ++i) {
    await api.add(`room${i}`, await c.room(`${i}.jpg`, i), { metadata: "use=background" });
  }
  await api.train(25);
  // Whether so small a model rejects a whole scene is not what is tested.
  await page.route(/:classify/, async (route) => {
    const json = await (await route.fetch({ postData: await readFile(scene) })).json();
    json.classification.unknown = true;
    await route.fulfill({ json });
  });
  let scene = await c.room("bench.jpg", 99, ["nut"]);
  await c.show("try");
  await choose(page, "Choose a picture", scene);
  await see(card(page, "Objects"), /objects? found/);
  assert.match(await card(page, "Answer").getByRole("heading").textContent(), /^A scene with/);
  await see(card(page, "Answer"), "nut · ");
  scene = c.pathOf("flat.pgm");
  await writeFile(scene, `P5 128 128 255\n${"x".repeat(128 * 128)}`);
  await choose(page, "Try another", scene);
  await see(card(page, "Answer"), "Unknown");
});

scenario(
  "on a phone, the results of a box come into view",
  async (c) => {
    const { page } = c;
    await c.store(["gear", "nut"], 3);
    await c.api.train();
    await c.show("try");
    await choose(page, "Choose a picture", await c.part("new.jpg", "nut", 9));
    await see(page, "What it looked at");
    await dragOver(page, page.getByRole("application"), [0.1, 0.1], [0.8, 0.8]);
    await page.waitForFunction(() => document.querySelector("main").scrollTop > 0);
    await assertOnScreen(card(page, "Copies"), page.locator(".trial .tile").first());
  },
  PHONE,
);

scenario("the same thing is outlined in both pictures, with its points", async (c) => {
  const { page } = c;
  for (const seed of [1, 2]) await c.api.add(`poster${seed}`, await c.poster(`${seed}.jpg`, seed));
  const askew = { size: { width: 800, height: 500 }, matrix: [0.9, 0.3, 0.15, 0.8, 340, 60] };
  await c.show("try");
  await choose(page, "Choose a picture", await c.poster("wall.jpg", 2, askew));
  const tile = card(page, "The same thing").getByTitle("poster2");
  const picture = page.getByRole("application");
  for (const scope of [tile, picture]) {
    assert.ok((await scope.locator(".sighting path").getAttribute("d")).split("M").length > 8);
  }
  const [outline, whole] = [
    await picture.locator("polygon").boundingBox(),
    await picture.boundingBox(),
  ];
  assert.ok(outline.x > whole.x + 0.38 * whole.width && outline.width > 0.3 * whole.width);
});
