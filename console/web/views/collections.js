import { button, field } from "../components/controls.js";
import { ask, openDialog, whileOpen } from "../components/dialog.js";
import { toast } from "../components/notices.js";
import { h } from "../lib/dom.js";
import { count, lastPart } from "../lib/format.js";
import { call, stream } from "../lib/http.js";
import { listCollections } from "../lib/workspace.js";

/** @import { Workspace } from "../lib/workspace.js" */

/** @param {Collection} collection */
const contents = ({ imageCount, modelCount }) =>
  `${count(imageCount, "image")}, ${count(modelCount, "model")}`;

function askNew() {
  const input = h("input", { required: true, pattern: "[\\w\\-]{1,63}", autocomplete: "off" });
  const act = () => (location.hash = `#/${input.value}/images`);
  ask(
    { title: "New collection", verb: "Create", act },
    field("Name", input, "Letters, digits, - and _. It is stored with its first image."),
  );
}

/** @param {Workspace} workspace */
async function askDeleteCollection(workspace) {
  await workspace.refresh();
  const input = h("input", { required: true, pattern: workspace.id, autocomplete: "off" });
  const warning = h("p");
  const showContents = () => {
    warning.textContent = `All that it holds is deleted for good: ${contents(workspace.collection)}.`;
  };
  showContents();
  let wasWarned = false;
  const act = async () => {
    const shown = workspace.collection;
    await workspace.refresh();
    const { imageCount, modelCount } = workspace.collection;
    // Only once, or a collection that is being filled could never be deleted.
    if (!wasWarned && (imageCount > shown.imageCount || modelCount > shown.modelCount)) {
      wasWarned = true;
      throw new Error("more has just been added to it. Press Delete again to delete that too");
    }
    if (workspace.exists) await call(workspace.name, { method: "DELETE" });
    location.hash = "";
  };
  const { dialog } = ask(
    { title: `Delete “${workspace.id}”?`, verb: "Delete", danger: true, act },
    warning,
    field("Type its name to confirm", input),
  );
  workspace.addEventListener("change", showContents, { signal: whileOpen(dialog) });
}

/** @param {Workspace} workspace */
function askReindex(workspace) {
  const act = async () => {
    const options = { method: "POST", query: { verifyPictures: true }, signal: whileOpen(dialog) };
    const damaged = [];
    let mended = 0;
    for await (const progress of stream(`${workspace.name}:reindex`, options)) {
      note.textContent = `${count(progress.checkedImages, "image")} checked`;
      mended = progress.reindexedImages;
      damaged.push(...progress.damagedIds);
    }
    if (damaged.length > 0)
      throw new Error(`add these damaged images again: ${damaged.join(", ")}`);
    toast(`Reindexed ${count(mended, "image")}.`);
  };
  const { dialog, note } = ask(
    { title: `Reindex “${workspace.id}”?`, verb: "Reindex", act },
    h("p", {}, "Search features that are missing, outdated or damaged are computed again."),
  );
}

/** @param {Workspace} workspace */
export async function showCollections(workspace) {
  const [all] = await Promise.all([listCollections(), workspace.refresh()]);
  if (!all.some(({ name }) => name === workspace.name)) all.push(workspace.collection);
  const rows = all.map((collection) =>
    h(
      "a",
      {
        href: `#/${lastPart(collection.name)}/images`,
        "aria-current": collection.name === workspace.name && "true",
        onclick: () => dialog.close(),
      },
      h("span", { class: "label" }, lastPart(collection.name)),
      h("small", {}, contents(collection)),
    ),
  );
  const content = h(
    "div",
    { class: "stack" },
    h("p", {}, "Each collection has its own images and models."),
    h("div", { class: "rows" }, ...rows),
    h(
      "footer",
      { class: "actions" },
      workspace.exists && button("Reindex this one", () => askReindex(workspace)),
      workspace.exists && button("Delete this one", () => askDeleteCollection(workspace)),
      button("New collection", askNew, { kind: "primary", icon: "plus" }),
    ),
  );
  const dialog = openDialog("Collections", content);
}
