// Tests that share a browser and a server, each with a page and a collection of its own.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, newPage, scratch, serve } from "./harness.js";
import { writePart, writePoster, writeRoom } from "./pictures.js";

export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** A collection as another tab, or a command, would use it. */
function clientOf(url) {
  const request = async (path, init) => {
    const reply = await (await fetch(url + path, init)).json();
    assert.equal(reply.error, undefined);
    return reply;
  };
  const post = (path, body = {}) => request(path, { method: "POST", body: JSON.stringify(body) });
  const images = async () => (await request("/images")).images;
  const startRun = async (trees = 10) =>
    (await post("/trainingRuns", { options: { trees } })).trainingRun;
  return {
    get: request,
    post,
    images,
    startRun,
    exists: async () => (await fetch(url)).ok,
    deleteCollection: () => request("", { method: "DELETE" }),
    activeModel: async () => (await request("")).collection.activeModel.split("/").at(-1),
    /** Each image's label, by its id less any checksum. */
    labels: async () =>
      Object.fromEntries((await images()).map(({ id, label }) => [id.split("@")[0], label])),
    add: async (id, file, query = {}) =>
      request(`/images:add?${new URLSearchParams({ id, ...query })}`, {
        method: "POST",
        body: await readFile(file),
      }),
    async train(trees) {
      const { name } = await startRun(trees);
      await (await fetch(`${url}/trainingRuns/${name.split("/").at(-1)}:watch`)).text();
    },
  };
}

/**
 * Starts a server with these flags. Returns it, and `scenario`, which is like `test`. A scenario
 * fails on any error of the page, but for the failed requests whose codes are in its option `refusals`.
 */
export async function setUp(...flags) {
  const [server, browser] = await Promise.all([serve(...flags), launch()]);
  after(() => Promise.all([browser.close(), server.stop()]));
  const painter = await browser.newPage();
  let scenarios = 0;

  function scenario(name, act, { refusals = [], ...pageOptions } = {}) {
    const id = `case${++scenarios}`;
    test(name, async (t) => {
      const { url } = server;
      const api = clientOf(`${url}v1/collections/${id}`);
      const { page, problems } = await newPage(browser, url, pageOptions);
      t.after(() => page.unrouteAll({ behavior: "ignoreErrors" }).then(() => page.close()));
      const pathOf = (path) => join(scratch, id, path);
      const part = (path, kind, seed) => writePart(painter, pathOf(path), kind, seed);
      await act({
        t,
        id,
        page,
        api,
        pathOf,
        part,
        poster: (path, seed, options) => writePoster(painter, pathOf(path), seed, options),
        room: (path, seed, parts) => writeRoom(painter, pathOf(path), seed, parts),
        async show(view) {
          await page.goto(`${url}#/${id}/${view}`);
          await page.getByRole("main").waitFor();
        },
        /** Stores `each` images of every kind, with ids such as gear/0.jpg. */
        async store(kinds, each) {
          for (const label of kinds) {
            for (let i = 0; i < each; ++i) {
              const path = `${label}/${i}.jpg`;
              await api.add(path, await part(path, label, i), { label });
            }
          }
        },
      });
      const isExpected = (text) => refusals.some((code) => text.includes(code));
      assert.deepEqual(
        problems.filter((text) => !isExpected(text)),
        [],
      );
    });
  }
  return { scenario, server };
}
