import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { assertOnScreen, choose, press, returnToTab, scratch, see, start } from "./harness.js";
import { pretendLarge } from "./made-up.js";
import { PHONE, setUp } from "./scenario.js";

// Runs wait until a scenario starts a worker.
const { scenario, server } = await setUp("--local-workers", "0");

async function startWorker(t) {
  const worker = await start(["worker", "--coordinator", server.address], /working/);
  t.after(worker.stop);
  return worker;
}

/** The second click comes once the page has answered the first, as it does with a hand. */
async function doubleClick(page, name, answer) {
  await page.getByRole("button", { name, exact: true }).click();
  await answer.waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

const buttonNamed = (page, name) => page.getByRole("button", { name, exact: true });

/** The changes that the page has asked of the server. */
function watchChanges(page) {
  const changes = [];
  page.on("request", (request) => {
    if (request.method() === "POST") changes.push(request.url().split(/[/:]/).at(-1));
  });
  return changes;
}

/** Trains on a screw that is filed as a gear. */
async function trainMisfiled({ t, api, store, part }) {
  await store(["gear", "screw"], 10);
  await api.add("misfiled", await part("misfiled.jpg", "screw", 50), { label: "gear" });
  await startWorker(t);
  await api.train(25);
}

scenario("a double click on Train starts one run, and does not cancel it", async (c) => {
  const { page } = c;
  await c.store(["gear", "nut"], 2);
  await c.show("train");
  const changes = watchChanges(page);
  await doubleClick(page, "Train", buttonNamed(page, "Cancel the run"));
  await startWorker(c.t);
  await see(page, "Model 1 is ready.");
  assert.deepEqual(changes, ["trainingRuns"]);
});

scenario(
  "a double tap on Train does not cancel the run",
  async (c) => {
    const { page } = c;
    await c.store(["gear", "nut"], 2);
    await c.show("train");
    const changes = watchChanges(page);
    const devTools = await page.context().newCDPSession(page);
    const { x, y } = await buttonNamed(page, "Train").boundingBox();
    const now = Date.now() / 1000;
    /** The taps carry their own times, so a slow machine does not part them. */
    const tap = async (seconds) => {
      const timestamp = now + seconds;
      const touch = (type, touchPoints) =>
        devTools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
      await touch("touchStart", [{ x: x + 10, y: y + 18 }]);
      await touch("touchEnd", []);
    };
    await tap(0);
    await buttonNamed(page, "Cancel the run").waitFor();
    await tap(0.2);
    await startWorker(c.t);
    await see(page, "Model 1 is ready.");
    assert.deepEqual(changes, ["trainingRuns"]);
  },
  { hasTouch: true },
);

scenario("a double click on Roll back goes back one model", async (c) => {
  const { page } = c;
  await c.store(["gear", "nut"], 2);
  await startWorker(c.t);
  for (let i = 0; i < 3; ++i) await c.api.train();
  await c.show("train");
  const changes = watchChanges(page);
  await doubleClick(page, "Roll back", buttonNamed(page, "Activate model 3"));
  await buttonNamed(page, "Roll back").dblclick();
  await see(page, "model 1 answers");
  assert.deepEqual(changes, ["rollBack", "rollBack"]);
});

scenario("a fix is not undone by a double click, and Undo restores the last label", async (c) => {
  const { page, api } = c;
  const label = async () => (await api.labels()).misfiled;
  await trainMisfiled(c);
  await c.show("train");
  await buttonNamed(page, "Relabel as screw").waitFor();
  await api.post("/images:batchUpdate", { ids: ["misfiled"], label: "bolt" });
  const changes = watchChanges(page);
  await doubleClick(page, "Relabel as screw", buttonNamed(page, "Undo"));
  assert.equal(await label(), "screw");
  await press(page, "Undo");
  await buttonNamed(page, "Relabel as screw").waitFor();
  assert.equal(await label(), "bolt");

  // Enter, held down.
  await page.keyboard.down("Enter");
  await buttonNamed(page, "Undo").waitFor();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.equal(await label(), "screw");
  assert.equal(changes.length, 3);
});

scenario(
  "on a phone, a cell of a wide matrix opens its dialog on screen",
  async (c) => {
    const { page } = c;
    const thumbnail = await c.part("1.jpg", "nut", 1);
    await pretendLarge(page, { imageCount: 1000, classCount: 200, thumbnail });
    await page.goto(`${server.url}#/large/train`);
    await press(page, "All 200");
    await page.locator(".matrix").getByLabel("of “part-099” taken").tap();
    const dialog = page.getByRole("dialog");
    await assertOnScreen(dialog, dialog.getByRole("heading"));
  },
  PHONE,
);

scenario("a run can leave the backgrounds out", async (c) => {
  const { page } = c;
  await c.store(["gear", "nut"], 2);
  await c.api.add("room", await c.room("room.jpg", 1), { metadata: "use=background" });
  await c.show("train");
  await see(page, "The collection has 1 background.");
  await page.getByText("Options").click();
  await page.getByLabel("Trees").fill("10");
  await page.getByLabel("Only classify").check();
  const [request] = await Promise.all([
    page.waitForRequest((sent) => sent.method() === "POST"),
    press(page, "Train"),
  ]);
  assert.equal(request.postDataJSON().noDetector, true);
  await press(page, "Cancel the run");
  await see(page, "Run 1 was cancelled.");
});

scenario("a model that is left inactive says so", async (c) => {
  const { page, api } = c;
  await c.store(["gear", "nut"], 2);
  const worker = await startWorker(c.t);
  await api.train();
  await worker.stop();
  await c.show("train");
  await see(page, "Train again");
  await api.startRun();
  await returnToTab(page);
  await see(page, "Training: run 2");
  await api.post("/models/1:activate");
  await startWorker(c.t);
  await see(page, "Model 2 is ready, but not active");
  await page.reload();
  await see(page, "Model 2 is the newest, but it is not active: model 1 answers.");
  await press(page, "Activate model 2");
  await see(page, "Model 2 is active.");
  assert.equal(await api.activeModel(), "2");
});

scenario("an interrupted run shows its cause, and is resumed or discarded", async (c) => {
  const { page, api } = c;
  await c.store(["gear", "nut"], 2);
  // Only a full disk interrupts a live server's run, so a waiting run is made to look like one.
  let looksInterrupted = true;
  await page.route(/trainingRuns/, async (route) => {
    if (route.request().method() === "POST") looksInterrupted = false;
    if (!looksInterrupted) return route.continue();
    const json = await (await route.fetch()).json();
    const error = { message: "the disk is full" };
    Object.assign(json.trainingRuns.at(-1), { state: "STATE_INTERRUPTED", error });
    await route.fulfill({ json });
  });
  await api.startRun();
  await c.show("train");
  await see(
    page,
    "Run 1 was interrupted with 0 of 10 trees grown, which are kept. The disk is full.",
  );
  await press(page, "Resume");
  await see(page, "Training: run 1");
  looksInterrupted = true;
  await page.reload();
  await press(page, "Discard");
  await page.getByText("was interrupted").waitFor({ state: "detached" });
  await see(page, "Train your first model");
  const { trainingRuns } = await api.get("/trainingRuns");
  assert.deepEqual(
    trainingRuns.map(({ state }) => state),
    ["STATE_CANCELLED"],
  );
});

scenario("a backbone is chosen as a folder, trained with, and removed", async (c) => {
  const { page } = c;
  const folder = join(scratch, "tiny<b>");
  execFileSync(join(dirname(process.env.BOCAGE), "bocage_make_backbone"), [folder]);
  await c.store(["gear", "nut"], 3);
  await c.show("train");
  await choose(page, "Choose a backbone", folder);
  await see(page, "Backbone: tiny<b>");
  await startWorker(c.t);
  await c.api.train(5);
  await returnToTab(page);
  await see(page, "5 trees and tiny<b>");
  await press(page, "Remove the backbone");
  await see(page, "No backbone.");
});
