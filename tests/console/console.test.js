import assert from "node:assert/strict";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  choose,
  dragOver,
  drop,
  INSECURE_HOST,
  launch,
  open,
  press,
  scratch,
  see,
  serve,
  start,
  visit,
} from "./harness.js";
import { pretendLarge } from "./made-up.js";
import { writePart, writeRoom } from "./pictures.js";

const HTML = `<img src=x onerror="alert(1)"><b>nut`;
const FOLDERS = { gear: "gear", nut: HTML, screw: "screw" };
const EACH = 12;

const folder = join(scratch, "parts");
const stored = join(folder, "gear/0.jpg");
const unseen = join(scratch, "unseen.jpg");
const rooms = join(scratch, "rooms");
const bench = join(scratch, "bench.jpg");

async function writeFolder(page) {
  for (const [part, label] of Object.entries(FOLDERS)) {
    for (let i = 0; i < EACH; ++i) await writePart(page, join(folder, label, `${i}.jpg`), part, i);
  }
  await writePart(page, join(folder, "gear/misfiled.jpg"), "screw", 50);
  await copyFile(stored, join(folder, "gear/again.jpg"));
  await writeFile(join(folder, "gear/broken.jpg"), "not a picture");
  await writeFile(join(folder, "gear/notes.txt"), "not meant to be one");
  await writePart(page, unseen, "nut", 99);
  for (let i = 0; i < 5; ++i) await writeRoom(page, join(rooms, `${i}.jpg`), i);
  await writeRoom(page, bench, 99, ["nut"]);
}

const card = (page, name) => page.getByRole("region", { name });
const refusals = (problems) =>
  problems.splice(0).map((text) => /status of (\d+)/.exec(text)?.[1] ?? text);

async function labelCounts(server, collection = "default") {
  const { collection: found } = await (
    await fetch(`${server.url}v1/collections/${collection}`)
  ).json();
  return Object.fromEntries(found.labels.map(({ label, imageCount }) => [label, imageCount]));
}

async function firstJob(t, browser) {
  const server = await serve("--local-workers", "0");
  t.after(server.stop);
  const { page, problems } = await open(browser, server.url);
  const step = (name, act) =>
    t.test(name, async () => {
      await act();
      assert.deepEqual(problems.splice(0), []);
      assert.equal(await page.locator("b, img[src=x]").count(), 0);
    });

  await step(
    "a dropped folder is labelled by its sub-folders, and a bad file fails alone",
    async () => {
      await see(page, "Drop a folder of photos here");
      await drop(page, [folder]);
      await see(page, `${HTML} · ${EACH}`);
      await press(page, "Add");
      await see(page, "Added 38 images. 1 could not be read.");
      await see(page, "parts/gear/broken.jpg");
      await press(page, "Dismiss");
      await page.getByRole("option").locator("img[src^=blob]").first().waitFor();
      assert.deepEqual(await labelCounts(server), { gear: EACH + 2, [HTML]: EACH, screw: EACH });
      assert.deepEqual(refusals(problems), ["400"]);
    },
  );

  await step("a run waits for a worker, and can be cancelled", async () => {
    await page.getByRole("link", { name: "Next: train" }).click();
    await page.getByText("Options").click();
    await page.getByLabel("Trees").fill("25");
    await press(page, "Train");
    await see(page, "No worker is connected");
    await press(page, "Cancel the run");
    await see(page, "Train your first model");
  });

  await step("training finds the misfiled image, which is fixed in place", async () => {
    await press(page, "Train");
    await see(page, "No worker is connected");
    const worker = await start(["worker", "--coordinator", server.address], /working/);
    t.after(worker.stop);
    await see(page, "estimated accuracy");
    await page.locator(".matrix").getByLabel("of “gear” taken for “screw”").click();
    await page.getByRole("dialog").getByLabel("misfiled.jpg").waitFor();
    await press(page, "Close");
    await see(page, "Likely mislabelled");
    await press(page, "Relabel as screw");
    await see(page, "Relabelled");
    assert.equal((await labelCounts(server)).screw, EACH + 1);
  });

  await step("a second model can be rolled back and activated", async () => {
    await press(page, "Train");
    await see(page, "Model 2 is ready");
    await press(page, "Roll back");
    await see(page, "Model 1 is active again");
    await page.getByRole("link", { name: "Model 2" }).click();
    await press(page, "Activate");
    await see(page, "Model 2 is active");
  });

  await step("a new picture is classified, with evidence and similar images", async () => {
    await visit(page, "Try");
    await choose(page, "Choose a picture", unseen);
    assert.equal(await card(page, "Answer").getByRole("heading").textContent(), HTML);
    await card(page, "Answer")
      .getByAltText("evidence")
      .evaluate((image) => image.decode());
    await see(card(page, "Objects"), "add backgrounds");
    await see(card(page, "Copies"), "None is stored");
    await press(page, "By model");
    assert.equal(await card(page, "Similar").locator(".label").first().textContent(), HTML);
  });

  await step("a pasted picture finds its copies, and a box searches for a part", async () => {
    await page.evaluate(
      (bytes) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.jpg"));
        dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      },
      [...(await readFile(stored))],
    );
    await see(card(page, "Copies"), "Identical");
    assert.equal(await card(page, "Copies").getByText("Identical").count(), 2);

    const searchFor = async (region, act) => {
      const found = page.waitForResponse((response) => response.url().endsWith(region));
      await act();
      assert.ok((await found).ok());
    };
    const picture = page.getByRole("application");
    await searchFor("region.x=16&region.y=32&region.width=144&region.height=96", () =>
      dragOver(page, picture, [0.1, 0.8], [1.2, 0.2]),
    );
    await searchFor("region.x=16&region.y=40&region.width=144&region.height=96", () =>
      picture.press("ArrowDown"),
    );
  });

  await step("with backgrounds, a model outlines the objects of a scene", async () => {
    await visit(page, "Images");
    await drop(page, [rooms]);
    await page.getByLabel("Backgrounds").check();
    await press(page, "Add");
    await see(page, "Added 5 images");
    await visit(page, "Train");
    await page.getByLabel("Trees").fill("40");
    await press(page, "Train");
    await see(page, "backgrounds, to find objects in scenes");
    await visit(page, "Try");
    await choose(page, "Choose a picture", bench);
    await see(card(page, "Objects"), HTML);
    assert.equal(await page.locator(".found").first().textContent(), HTML);
  });

  await step("a duplicate is deleted, after a question", async () => {
    await visit(page, "Duplicates");
    const group = page.locator(".group", { hasText: "again.jpg" });
    await group.getByRole("button", { name: "Delete marked" }).click();
    await see(page, "Delete 1 image?");
    assert.equal((await labelCounts(server)).gear, EACH + 1);
    await press(page, "Delete");
    await see(page, "Deleted 1 image");
    assert.equal((await labelCounts(server)).gear, EACH);
  });

  await step("images are selected, relabelled and deleted with the keyboard", async () => {
    await visit(page, "Images");
    await page.getByRole("navigation", { name: "Labels" }).getByText("screw").click();
    await page.getByRole("option", { name: "screw" }).first().waitFor();
    for (const key of ["Space", "Shift+ArrowRight", "Shift+ArrowRight"]) {
      await page.getByRole("listbox").press(key);
    }
    await see(page, "3 selected");
    await page.keyboard.press("l");
    await page.keyboard.type("</option><script>alert(1)</script>\n");
    await see(page, "Labelled 3 images");
    assert.equal(await page.getByRole("option").count(), EACH + 1 - 3);
    await page.getByRole("listbox").press("Control+a");
    await see(page, "10 selected");
    await page.keyboard.press("Delete");
    await press(page, "Delete");
    await see(page, "Nothing here");
    const left = { "": 5, gear: EACH, [HTML]: EACH, "</option><script>alert(1)</script>": 3 };
    assert.deepEqual(await labelCounts(server), left);
  });

  await step(
    "an image's id and metadata are shown as text, and it can be searched by",
    async () => {
      const query = new URLSearchParams({ id: HTML, label: "odd", metadata: `<b>key=${HTML}` });
      const body = await readFile(unseen);
      await fetch(`${server.url}v1/collections/default/images:add?${query}`, {
        method: "POST",
        body,
      });
      await page.goto(`${server.url}#/default/images?label=odd`);
      await page.getByRole("option", { name: "odd" }).click();
      await see(page.getByRole("dialog"), "<b>key");
      assert.equal(await page.locator("b").count(), 0);
      await page.getByRole("link", { name: "Find similar" }).click();
      await see(card(page, "Similar"), "alike");
    },
  );

  await step("another collection is made, filled and deleted", async () => {
    await press(page, "Collection: default");
    await see(page, "Each collection has");
    await press(page, "New collection");
    await page.keyboard.type("spares\n");
    await see(page, "Drop a folder of photos here");
    await choose(page, "Choose files", [stored, unseen]);
    await page.getByLabel("Label", { exact: true }).fill("spare");
    await press(page, "Add");
    await see(page, "Added 2 images");
    await page.getByRole("option").first().waitFor();
    assert.deepEqual(await labelCounts(server, "spares"), { spare: 2 });
    await page.locator("img[src^=blob]").nth(1).waitFor();
    await press(page, "Collection: spares");
    await see(page, "2 images, 0 models");
    await press(page, "Delete this one");
    await see(page, "deleted for good");
    await page.keyboard.type("spares\n");
    await page.getByRole("button", { name: "Collection: default" }).waitFor();
    // A poll may have asked for it as it went.
    assert.ok(refusals(problems).every((status) => status === "404"));
  });

  await step("a replica shows its models, and says where changes go", async () => {
    const replica = await serve("--follow", server.address);
    t.after(replica.stop);
    while (!(await fetch(`${replica.url}v1/collections/default`)).ok) await page.waitForTimeout(50);
    const visitor = await open(browser, `${replica.url}#/default/train`);
    await see(visitor.page, "This server is a read replica");
    await see(visitor.page, "estimated accuracy");
    assert.deepEqual(refusals(visitor.problems), ["400"]);
    await visitor.page.close();
  });
  await page.close();
}

async function tokens(t, browser) {
  const [reader, writer] = ["reader", "writer"].map((role) => `${role}-0123456789abcdef`);
  for (const token of [reader, writer]) await writeFile(join(scratch, token), token);
  const server = await serve(
    "--reader-tokens",
    join(scratch, reader),
    "--writer-tokens",
    join(scratch, writer),
  );
  t.after(server.stop);
  const { page, problems } = await open(browser, server.url.replace("127.0.0.1", INSECURE_HOST));
  assert.equal(await page.evaluate(() => isSecureContext), false);
  const signIn = async (token) => {
    await page.getByLabel("Token").fill(token);
    await press(page, "Sign in");
  };
  const add = async () => {
    await choose(page, "Choose files", stored);
    await press(page, "Add");
  };
  await signIn("wrong");
  await see(page, "The server does not know this token");
  await signIn(reader);
  await add();
  await see(page, "Your token may only read");
  await press(page, "Sign out");
  await signIn(writer);
  await add();
  await page.getByRole("option").locator("img[src^=blob]").waitFor();
  assert.deepEqual(refusals(problems), ["401", "401", "403", "401"]);
  await page.close();
}

async function largeCollection(t, browser) {
  const server = await serve();
  t.after(server.stop);
  const { page, problems } = await open(browser, server.url);
  await see(page, "Drop a folder of photos here");
  const asked = await pretendLarge(page, {
    imageCount: 100_000,
    classCount: 200,
    thumbnail: stored,
  });
  await page.goto(`${server.url}#/large/images`);
  await page.getByRole("option").first().waitFor();
  assert.equal(asked.images, 1);
  await page.getByRole("listbox").press("End");
  await page.getByRole("option", { name: "photo-0099999" }).locator("img[src]").waitFor();
  assert.ok((await page.locator(".tile").count()) < 100);
  assert.ok(asked["images:thumbnail"] < 200);

  await visit(page, "Train");
  await press(page, "All 200");
  assert.equal(await page.locator(".cell").count(), 200 + 100);
  await page.locator(".matrix").getByLabel("of “part-099” taken").click();
  await page.getByRole("dialog").getByLabel("photo-0000299").waitFor();
  assert.deepEqual(problems, []);
  await page.close();
}

test("the console", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  await writeFolder(await browser.newPage());
  await t.test("takes a user through a first job", (t) => firstJob(t, browser));
  await t.test("asks for a token over plain HTTP, and tells a reader what it may not do", (t) =>
    tokens(t, browser),
  );
  await t.test("copes with 100,000 images and 200 labels", (t) => largeCollection(t, browser));
});
