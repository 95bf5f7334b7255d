import { heading } from "../../components/controls.js";
import { labelName, placement } from "../../components/picture.js";
import { h } from "../../lib/dom.js";
import { count, percent } from "../../lib/format.js";
import { call } from "../../lib/http.js";

const SMALLEST_IN_THUMBNAIL = 32;

/** @type {(object: DetectedObject, scene: Detections) => HTMLElement} */
const outline = ({ label, box }, scene) =>
  h("span", { class: "outline found", style: placement(box, scene) }, h("span", {}, label));

/** @type {(object: DetectedObject, box: HTMLElement) => HTMLElement} */
const row = ({ label, confidence }, box) =>
  h(
    "li",
    {
      onpointerenter: () => box.classList.add("pointed"),
      onpointerleave: () => box.classList.remove("pointed"),
    },
    labelName(label),
    h("progress", { value: confidence, "aria-hidden": "true" }),
    h("small", {}, percent(confidence)),
  );

/**
 * @param {import("../../lib/workspace.js").Workspace} workspace
 * @param {import("./query-image.js").QueryImage} queryImage
 * @param {AbortSignal} signal
 * @returns {Promise<Detections | undefined>} Undefined if the active model cannot detect.
 */
export async function detect(workspace, queryImage, signal) {
  /** @type {{model: Model}} */
  const { model } = await call(workspace.collection.activeModel, { signal });
  if (!model.detector) return undefined;
  const query = queryImage.id ? { minSize: SMALLEST_IN_THUMBNAIL } : {};
  return (await call(`${workspace.name}:detect`, { query, body: queryImage.file, signal }))
    .detections;
}

/**
 * The objects that were found in a picture.
 * @param {Detections | undefined} detections
 * @param {import("./query-image.js").QueryImage} queryImage
 * @param {Element | null} stage The picture on the page, if it is shown, which gets their boxes.
 * @returns {Child[]}
 */
export function objectList(detections, queryImage, stage) {
  /** @type {(text: string) => Child[]} */
  const none = (text) => [heading("Objects", undefined), h("p", { class: "none" }, text)];
  if (!detections)
    return none("To find them in scenes, add backgrounds or draw boxes, and train again.");
  const advice = queryImage.id ? " For small ones, drop the original file here." : "";
  const { objects } = detections;
  if (objects.length === 0) return none(`None was found.${advice}`);
  const boxes = objects.map((object) => outline(object, detections));
  stage?.append(...boxes);
  return [
    heading("Objects", `${count(objects.length, "object")} found.${advice}`),
    h("ol", { class: "guesses" }, ...objects.map((object, i) => row(object, boxes[i]))),
  ];
}
