// A real server, and Chromium. BOCAGE names the binary, and CHROMIUM may name the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

// Long enough for a machine that is busy with other tests.
const PATIENCE_MILLISECONDS = 90_000;

/** The browser takes it for 127.0.0.1, but gives its pages only what plain HTTP gets elsewhere. */
export const INSECURE_HOST = "bocage.test";

export const scratch = mkdtempSync(join(tmpdir(), "bocage-console-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

/** Starts a command, and waits for its log to match. */
export async function start(flags, pattern) {
  const child = spawn(process.env.BOCAGE, flags, { stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "exit");
  children.add(child);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const awaitLog = (wanted) =>
    new Promise((resolve, reject) => {
      const look = () => wanted.test(log) && resolve(wanted.exec(log));
      child.stderr.on("data", look);
      look();
      ended.then(() => reject(new Error(`bocage ended: ${log}`)), reject);
    });
  const { groups } = await awaitLog(pattern);
  const ender = (signal) => () => child.kill(signal) && ended;
  return { ...groups, awaitLog, stop: ender("SIGTERM"), kill: ender("SIGKILL") };
}

/** `bocage serve` on free ports, with a new database. Returns its `url` and gRPC `address`. */
export function serve(...flags) {
  const database = join(mkdtempSync(join(scratch, "server-")), "db");
  return start(
    ["serve", "--db", database, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", ...flags],
    /url="(?<url>[^"]+)".*serving gRPC address="(?<address>[^"]+)"/s,
  );
}

export function launch() {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`,
    ],
  });
}

/** A blank page. `problems` gathers its errors, and its requests to any server but that of `url`. */
export async function newPage(browser, url, options = {}) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) problems.push(request.url());
  });
  return { page, problems };
}

/** Opens the console in a new page. */
export async function open(browser, url, options = {}) {
  const opened = await newPage(browser, url, options);
  await opened.page.goto(url);
  return opened;
}

export const see = (scope, text) => scope.getByText(text).first().waitFor();

/** As when the user comes back from another tab, which makes the page look for changes at once. */
export const returnToTab = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));

/** Each element is wholly within the window, and nothing covers its middle. */
export async function assertOnScreen(...elements) {
  for (const element of elements) {
    const isOnScreen = await element.evaluate((node) => {
      const { left, top, right, bottom } = node.getBoundingClientRect();
      const { width, height } = visualViewport;
      const middle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      return left >= 0 && top >= 0 && right <= width && bottom <= height && node.contains(middle);
    });
    assert.ok(isOnScreen, `${element} is off screen`);
  }
}

/** Clicks a button of the topmost dialog or, with none open, of the page. */
export async function press(page, name) {
  const dialogs = page.locator("dialog[open]");
  const scope = (await dialogs.count()) > 0 ? dialogs.last() : page;
  await scope.getByRole("button", { name, exact: true }).click();
}

/** Clicks a button that opens the file chooser, and chooses. */
export async function choose(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, name)]);
  await chooser.setFiles(files);
  return chooser;
}

/** Drops files or folders on the page, as from a file manager. */
export async function drop(page, files) {
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devTools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
}

export async function visit(page, view) {
  await page.getByRole("navigation", { name: "Views" }).getByText(view).click();
  await page.getByRole("heading", { name: view, level: 1 }).waitFor({ state: "attached" });
}

/** Drags between two points of an element, given as shares of its size. */
export async function dragOver(page, element, from, to) {
  const { x, y, width, height } = await element.boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 2 });
  await page.mouse.up();
}
