// Looking at, relabelling and deleting stored images, from any view.

import { fill, h } from "../lib/dom.js";
import { count, fileFacts, pixels, sentences, shortName } from "../lib/format.js";
import { BACKGROUND, labelled } from "../lib/roles.js";
import { editBoxes } from "./box-editor.js";
import { button, choice, linkButton } from "./controls.js";
import { ask, openDialog, whileOpen } from "./dialog.js";
import { toast } from "./notices.js";
import { boxOverlay, imageLabel, picture } from "./picture.js";

/** @import { Workspace } from "../lib/workspace.js" */

const STORED_SIDE = 384;

/**
 * The ways to label images: by a typed label, with none, or as backgrounds. Other radio buttons
 * named "role" may join them.
 * @param {Workspace} workspace
 * @param {import("../lib/roles.js").Role} initial
 * @param {string} typedTitle
 */
export function roleChoices(workspace, initial, typedTitle) {
  /** @param {boolean} checked */
  const radio = (checked) => h("input", { type: "radio", name: "role", checked });
  const [typed, background] = [radio(Boolean(initial.label)), radio(initial.isBackground)];
  const none = radio(!initial.label && !initial.isBackground);
  const options = workspace.classes.map(({ label }) => h("option", { value: label }));
  const input = h("input", {
    value: initial.label,
    list: "known-labels",
    autocomplete: "off",
    placeholder: "Such as bolt",
    "aria-label": "Label",
    oninput: () => (typed.checked = true),
  });
  const element = h(
    "div",
    { class: "choices" },
    choice(typed, typedTitle),
    h("div", { class: "indented" }, input, h("datalist", { id: "known-labels" }, ...options)),
    choice(none, "No label: for search only, and left out of training"),
    choice(background, "Backgrounds: they show none of the objects, for finding those in scenes"),
  );
  /** Undefined if a label is to be typed and none is: a slip must not remove labels. */
  const read = () => {
    if (!typed.checked) return background.checked ? BACKGROUND : labelled("");
    return /[^\s\p{Cf}]/u.test(input.value) ? labelled(input.value.trim()) : undefined;
  };
  return { element, input, typed, read };
}

/** @param {string[]} missingIds */
export const missingNote = ({ length }) =>
  length > 0 && `${count(length, "image was", "images were")} already deleted.`;

/**
 * @param {Workspace} workspace
 * @param {string[]} ids
 */
export function askRelabel(workspace, ids, current = "") {
  const choices = roleChoices(workspace, labelled(current), "This label");
  choices.typed.checked = true;
  const act = async () => {
    const role = choices.read();
    if (!role) throw new Error("type a label, or choose “No label”");
    const { previous, missingIds } = await workspace.relabel(ids, role);
    const images = count(previous.length, "image");
    let done = role.label
      ? `Labelled ${images} as “${role.label}”.`
      : `Removed the label of ${images}.`;
    if (role.isBackground) done = `Made ${count(previous.length, "background")}.`;
    toast(sentences(done, missingNote(missingIds)));
  };
  ask({ title: `Relabel ${count(ids.length, "image")}`, verb: "Relabel", act }, choices.element);
  choices.input.focus();
  choices.input.select();
}

/**
 * @param {Workspace} workspace
 * @param {string[]} ids
 * @param {Child[]} warnings
 */
export function askDelete(workspace, ids, ...warnings) {
  const act = async () => {
    const missingIds = await workspace.deleteImages(ids);
    const done = `Deleted ${count(ids.length - missingIds.length, "image")}.`;
    toast(sentences(done, missingNote(missingIds)));
  };
  ask(
    { title: `Delete ${count(ids.length, "image")}?`, verb: "Delete", danger: true, act },
    h("p", {}, "This cannot be undone. Your original files are not touched."),
    ...warnings,
  );
}

/**
 * @param {Workspace} workspace
 * @param {StoredImage} image
 */
export function showImage(workspace, image) {
  /** @type {(name: string, value: Child) => HTMLElement[]} */
  const fact = (name, value) => [h("dt", {}, name), h("dd", {}, value)];
  const facts = h("dl");
  const showFacts = () =>
    fill(
      facts,
      ...fact("Label", imageLabel(image)),
      ...fact("Size", `${pixels(image)} pixels`),
      ...fact("File", fileFacts(image)),
      ...fact("Id", image.id),
      ...Object.entries(image.metadata).flatMap(([key, value]) => fact(key, value)),
    );
  showFacts();
  const actions = h(
    "div",
    { class: "actions" },
    linkButton("Find similar", workspace.link("try", { image: image.id }), "search"),
    button("Relabel", () => askRelabel(workspace, [image.id], image.label), { icon: "tag" }),
    button("Boxes", () => editBoxes(workspace, image), { icon: "box" }),
    button("Delete", () => askDelete(workspace, [image.id]), { icon: "trash" }),
  );
  const overlay = h("span", {}, boxOverlay(image, true));
  const content = h(
    "div",
    { class: "details" },
    picture(workspace, image, { side: STORED_SIDE, overlay }),
    h("div", { class: "stack" }, facts, actions),
  );
  const dialog = openDialog(shortName(image.id), content, "wide");
  workspace.onEdit((edits) => {
    if (!edits.has(image.id)) return;
    const edited = edits.get(image.id);
    if (!edited) return dialog.close();
    image = edited;
    fill(overlay, boxOverlay(image, true));
    showFacts();
  }, whileOpen(dialog));
}
