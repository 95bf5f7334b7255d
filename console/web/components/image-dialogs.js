// Looking at, relabelling and deleting stored images, from any view.

import { fill, h } from "../lib/dom.js";
import { count, pixels, shortName } from "../lib/format.js";
import { button, choice, field, linkButton } from "./controls.js";
import { ask, openDialog } from "./dialog.js";
import { toast } from "./notices.js";
import { labelName, picture } from "./picture.js";

/** @import { Workspace } from "../lib/workspace.js" */

const STORED_SIDE = 384;

/**
 * A text box that suggests the collection's labels.
 * @param {Workspace} workspace
 */
export function labelInput(workspace, value = "") {
  const options = workspace.classes.map(({ label }) => h("option", { value: label }));
  const input = h("input", { value, list: "known-labels", autocomplete: "off" });
  return { input, suggestions: h("datalist", { id: "known-labels" }, ...options) };
}

/**
 * @param {Workspace} workspace
 * @param {string[]} ids
 */
export function askRelabel(workspace, ids, current = "") {
  const images = count(ids.length, "image");
  const { input, suggestions } = labelInput(workspace, current);
  /** @param {string} label */
  const relabel = async (label) => {
    await workspace.relabel(ids, label);
    toast(label ? `Labelled ${images} as “${label}”.` : `Removed the label of ${images}.`);
  };
  // An empty box must not remove labels by a slip of Enter.
  input.required = true;
  const remove = h("input", {
    type: "checkbox",
    onchange: () => (input.disabled = remove.checked),
  });
  const act = () => relabel(remove.checked ? "" : input.value.trim());
  ask(
    { title: `Relabel ${images}`, verb: "Relabel", act },
    field("New label", input, "Pick one of the collection’s labels, or type a new one."),
    suggestions,
    choice(remove, "No label: leave out of training"),
  );
  input.select();
}

/**
 * @param {Workspace} workspace
 * @param {string[]} ids
 */
export function askDelete(workspace, ids) {
  const images = count(ids.length, "image");
  const act = async () => {
    await workspace.deleteImages(ids);
    toast(`Deleted ${images}.`);
  };
  ask(
    { title: `Delete ${images}?`, verb: "Delete", danger: true, act },
    h("p", {}, "This cannot be undone. Your original files are not touched."),
  );
}

/**
 * @param {Workspace} workspace
 * @param {StoredImage} image
 */
export function showImage(workspace, image) {
  const label = h("dd", {}, labelName(image.label));
  /** @type {(name: string, value: string) => HTMLElement[]} */
  const fact = (name, value) => [h("dt", {}, name), h("dd", {}, value)];
  const facts = h(
    "dl",
    {},
    h("dt", {}, "Label"),
    label,
    ...fact("Size", `${pixels(image)} pixels`),
    ...fact("Id", image.id),
    ...Object.entries(image.metadata).flatMap(([key, value]) => fact(key, value)),
  );
  const actions = h(
    "div",
    { class: "actions" },
    linkButton("Find similar", workspace.link("try", { image: image.id }), "search"),
    button("Relabel", () => askRelabel(workspace, [image.id], image.label), { icon: "tag" }),
    button("Delete", () => askDelete(workspace, [image.id]), { icon: "trash" }),
  );
  const content = h(
    "div",
    { class: "details" },
    picture(workspace, image, { side: STORED_SIDE }),
    h("div", { class: "stack" }, facts, actions),
  );
  const dialog = openDialog(shortName(image.id), content, "wide");
  const open = new AbortController();
  dialog.addEventListener("close", () => open.abort());
  workspace.onEdit((ids, newLabel) => {
    if (!ids.has(image.id)) return;
    if (newLabel === undefined) dialog.close();
    else fill(label, labelName((image.label = newLabel)));
  }, open.signal);
}
