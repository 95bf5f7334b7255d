// Drawing and correcting an image's boxes, and accepting those that the model proposes.

import { iou, middleOf } from "../lib/boxes.js";
import { fill, h } from "../lib/dom.js";
import { count, percent, shortName } from "../lib/format.js";
import { call } from "../lib/http.js";
import { boxCanvas } from "./box-canvas.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { reportError, toast } from "./notices.js";
import { boxCount } from "./picture.js";

/** @import { Workspace } from "../lib/workspace.js" */
/** @import { Draft, Drafts } from "./box-canvas.js" */

const SCENE_SIDE = 4096;
// Lower than usual, as to remove a box is quicker than to draw one.
const MIN_CONFIDENCE = 0.3;

/** A new box gets the label that was last typed or selected, on any image. */
let lastLabel = "";

/** @param {Draft} box */
const isProposed = ({ confidence }) => confidence !== undefined;

/**
 * The objects that the active model finds in the stored picture, in the original's pixels.
 * @param {Workspace} workspace
 * @param {StoredImage} image
 * @returns {Promise<Draft[]>}
 */
async function proposals(workspace, image) {
  const body = await workspace.thumbnails.fetch(image.id, SCENE_SIDE);
  /** @type {{detections: Detections}} */
  const { detections } = await call(`${workspace.name}:detect`, {
    query: { minConfidence: MIN_CONFIDENCE },
    body,
  });
  const [across, down] = [image.width / detections.width, image.height / detections.height];
  return detections.objects.map(({ label, confidence, box }) => ({
    label,
    confidence,
    x: box.x * across,
    y: box.y * down,
    width: box.width * across,
    height: box.height * down,
  }));
}

/**
 * @param {Workspace} workspace
 * @param {StoredImage} image
 */
export function editBoxes(workspace, image) {
  /** @type {Drafts} */
  const drafts = { boxes: structuredClone(image.annotation?.boxes ?? []) };
  const photo = h("img", { alt: "", draggable: "false" });
  const canvas = boxCanvas(photo, image, drafts, { onDraw: add, onChange: draw });
  const list = h("ol", { class: "drafts", "aria-label": "Boxes" });
  const known = h("datalist", { id: "box-labels" });
  const labels = new Set(workspace.classes.map(({ label }) => label));
  const acceptAll = button("Accept all", () => accept(drafts.boxes), { icon: "check" });
  const propose = button("Propose", addProposals, { icon: "search", disabled: true });

  /** @param {Region} region */
  function add(region) {
    drafts.selected = { label: lastLabel, ...region };
    drafts.boxes.push(drafts.selected);
    draw();
    const input = list.lastElementChild?.querySelector("input");
    input?.focus();
    input?.select();
  }

  /** @param {Draft[]} boxes */
  function accept(boxes) {
    for (const box of boxes) box.confidence = undefined;
    draw();
  }

  async function addProposals() {
    const found = await proposals(workspace, image);
    const fresh = found.filter((box) => drafts.boxes.every((other) => iou(box, other) < 0.5));
    drafts.boxes.push(...fresh);
    if (fresh.length === 0) toast("The model finds nothing more.");
    draw();
  }

  /** @type {(box: Draft, index: number) => HTMLElement} */
  function row(box, index) {
    const select = () => {
      drafts.selected = box;
      lastLabel = box.label = input.value.trim();
      for (const other of list.children) other.ariaCurrent = String(other === element);
      canvas.draw();
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      canvas.element.focus();
    };
    const input = h("input", {
      value: box.label,
      list: "box-labels",
      autocomplete: "off",
      placeholder: "Label",
      "aria-label": `Label of box ${index + 1}`,
      onfocus: select,
      oninput: select,
      onkeydown,
    });
    const remove = () => {
      drafts.boxes.splice(index, 1);
      drafts.selected = undefined;
      draw();
    };
    const kind = "quiet small icon-only";
    const element = h(
      "li",
      { "aria-current": String(box === drafts.selected) },
      input,
      box.confidence !== undefined && h("small", {}, percent(box.confidence)),
      isProposed(box) && button("Accept", () => accept([box]), { kind, icon: "check" }),
      button("Remove", remove, { kind, icon: "trash" }),
    );
    return element;
  }

  function offerLabels() {
    const names = new Set([...labels, ...drafts.boxes.map(({ label }) => label)]);
    fill(known, ...[...names].sort().map((value) => value && h("option", { value })));
  }

  function draw() {
    canvas.draw();
    fill(list, ...drafts.boxes.map(row));
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    offerLabels();
    const proposed = drafts.boxes.filter(isProposed).length;
    acceptAll.hidden = proposed === 0;
    note.textContent =
      proposed > 0
        ? `${count(proposed, "proposal")} will be left out unless accepted.`
        : drafts.boxes.length === 0
          ? "Saved with no boxes, it is a scene with no objects."
          : "Every object should have its box.";
  }

  async function act() {
    const boxes = drafts.boxes.filter((box) => !isProposed(box));
    if (boxes.some(({ label }) => !label)) throw new Error("give every box a label");
    const annotation = { boxes, crowds: image.annotation?.crowds ?? [] };
    await workspace.annotate(image.id, annotation);
    toast(`Saved: ${boxCount(annotation).toLowerCase()}.`);
  }

  const askClear = () =>
    ask(
      {
        title: "Remove the annotation?",
        verb: "Remove",
        danger: true,
        act: () => workspace.annotate(image.id, undefined).then(() => dialog.close()),
      },
      h("p", {}, "Its boxes are deleted, and it is no longer a scene to train on."),
    );
  const tools = h(
    "div",
    { class: "actions" },
    button("Add a box", () => add(middleOf(image)), { icon: "plus" }),
    propose,
    acceptAll,
    image.annotation && button("Remove annotation", askClear, { kind: "quiet" }),
  );
  const { dialog, note } = ask(
    { title: `Boxes of ${shortName(image.id)}`, verb: "Save", className: "box-editor", act },
    h("small", {}, "Drag to draw a box. Click one to select it, and then drag it or its corners."),
    tools,
    h("div", { class: "board" }, canvas.element, list),
    known,
  );
  // Esc also clears the selection, and one press too many must not lose the work.
  const opened = JSON.stringify(drafts.boxes);
  dialog.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && JSON.stringify(drafts.boxes) !== opened) event.preventDefault();
  });
  draw();

  async function load() {
    const url = await workspace.thumbnails.get(image, SCENE_SIDE, () => dialog.open);
    if (url) photo.src = url;
    if (!workspace.collection.activeModel) return;
    const { model } = await call(workspace.collection.activeModel);
    propose.disabled = !model.detector;
    for (const label of model.labels) labels.add(label);
    offerLabels();
  }
  load().catch(reportError);
}
