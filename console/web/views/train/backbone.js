// Shows, changes and removes a collection's pretrained network.

import { button } from "../../components/controls.js";
import { chooseFiles } from "../../components/file-input.js";
import { toast } from "../../components/notices.js";
import { fill, h } from "../../lib/dom.js";
import { byteSize } from "../../lib/format.js";
import { call } from "../../lib/http.js";

/** @import { Picked } from "../../lib/files.js" */
/** @import { Workspace } from "../../lib/workspace.js" */

/** @param {Backbone} backbone */
export const backboneName = ({ title, digest }) => title || digest.slice(0, 12);

/**
 * @param {Workspace} workspace
 * @param {Picked[]} files Of a folder that is laid out as model hubs do.
 */
async function upload(workspace, files) {
  const shown = files.filter(({ path }) => !path.includes("/."));
  const named = (/** @type {string} */ name) => shown.find(({ file }) => file.name === name);
  const models = shown.filter(({ file }) => file.name.endsWith(".onnx"));
  const model = models.length === 1 ? models[0] : named("model.onnx");
  const config = named("preprocessor_config.json");
  if (!model || !config)
    return toast("The folder needs a model.onnx and a preprocessor_config.json.", "bad");
  const query = { title: model.path.split("/")[0], preprocessorConfig: await config.file.text() };
  await call(`${workspace.name}/backbone:set`, { query, body: model.file });
  await workspace.refresh();
}

/**
 * @param {Workspace} workspace
 * @param {AbortSignal} signal
 */
export function backboneRow(workspace, signal) {
  const row = h("div", { class: "backbone" });
  const choose = () => chooseFiles("folder", ({ files }) => upload(workspace, files));
  const remove = async () => {
    await call(`${workspace.name}/backbone`, { method: "DELETE" });
    await workspace.refresh();
  };
  /** @type {string | undefined} */
  let drawn;
  const draw = () => {
    const { backbone } = workspace.collection;
    const text = backbone
      ? `Backbone: ${backboneName(backbone)}, ${byteSize(Number(backbone.sizeBytes))}.`
      : "No backbone. A pretrained network in ONNX helps with photos of everyday things.";
    if (text === drawn) return;
    drawn = text;
    fill(
      row,
      h("span", {}, text),
      button("Choose a backbone", choose, { kind: "small" }),
      backbone && button("Remove the backbone", remove, { kind: "small" }),
    );
  };
  workspace.addEventListener("change", draw, { signal });
  draw();
  return row;
}
