import { button, field } from "../components/controls.js";
import { ask, openDialog } from "../components/dialog.js";
import { h } from "../lib/dom.js";
import { count, lastPart } from "../lib/format.js";
import { call } from "../lib/http.js";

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
function askDeleteCollection(workspace) {
  const input = h("input", { required: true, pattern: workspace.id, autocomplete: "off" });
  const act = async () => {
    await call(workspace.name, { method: "DELETE" });
    location.hash = "";
  };
  ask(
    { title: `Delete “${workspace.id}”?`, verb: "Delete", danger: true, act },
    h("p", {}, `All that it holds is deleted for good: ${contents(workspace.collection)}.`),
    field("Type its name to confirm", input),
  );
}

/** @param {Workspace} workspace */
export function showCollections(workspace) {
  const all = [...workspace.collections, ...(workspace.exists ? [] : [workspace.collection])];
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
      workspace.exists && button("Delete this one", () => askDeleteCollection(workspace)),
      button("New collection", askNew, { kind: "primary", icon: "plus" }),
    ),
  );
  const dialog = openDialog("Collections", content);
}
