import { readFile } from "node:fs/promises";
import { choose, see, start } from "./harness.js";
import { setUp } from "./scenario.js";

const { scenario, server } = await setUp("--local-workers", "0", "--lease-seconds", "3600");

scenario("a search says how many images are not yet indexed", async (c) => {
  const { page, api } = c;
  await c.store(["gear"], 2);
  // A worker that is killed counts as connected until its lease ends.
  const worker = await start(["worker", "--coordinator", server.address], /worker starts/);
  await server.awaitLog(/a worker joined/);
  await worker.kill();
  const file = await c.part("new.jpg", "nut", 9);
  const content = (await readFile(file)).toString("base64");
  await api.post("/images:batchAdd", { images: [{ id: "later", content }], indexLater: true });
  await c.show("try");
  await choose(page, "Choose a picture", file);
  await see(page, "Not yet indexed, and so not searched: 1 image.");
});
