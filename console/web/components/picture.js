import { h } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { labelled, roleOf, roleText } from "../lib/roles.js";
import { icon } from "./icon.js";

/** @import { Workspace } from "../lib/workspace.js" */

const TILE_SIDE = devicePixelRatio > 1 ? 320 : 192;

/**
 * Where a part of a picture lies, as a style.
 * @param {Region} region
 * @param {{width: number, height: number}} whole
 */
export const placement = (region, whole) => ({
  left: `${(100 * region.x) / whole.width}%`,
  top: `${(100 * region.y) / whole.height}%`,
  width: `${(100 * region.width) / whole.width}%`,
  height: `${(100 * region.height) / whole.height}%`,
});

/**
 * A stored image, whole, in a square. Put it in the page at once, or it is not fetched.
 * @param {Workspace} workspace
 * @param {StoredImage} image
 * @param {{side?: number, overlay?: Child}} options `overlay` is laid on it.
 */
export function picture(workspace, image, { side = TILE_SIDE, overlay } = {}) {
  const photo = h("img", { alt: "", draggable: "false" });
  const frame = h(
    "span",
    { class: "frame", style: { "--ratio": image.width / image.height } },
    photo,
    overlay,
  );
  const square = h("span", { class: "picture" }, frame);
  const isWanted = () => square.isConnected;
  workspace.thumbnails.get(image, side, isWanted).then(
    (url) => url && (photo.src = url),
    () => square.replaceChildren(icon("alert")),
  );
  return square;
}

/** @param {import("../lib/roles.js").Role} role */
const roleName = (role) =>
  h("span", { class: role.label ? "label" : "label none", title: role.label }, roleText(role));

/** @param {string} label */
export const labelName = (label) => roleName(labelled(label));

/** @param {StoredImage} image */
export const imageLabel = (image) =>
  image.annotation && !image.label
    ? h("span", { class: "label none" }, boxCount(image.annotation))
    : roleName(roleOf(image));

/** @param {Annotation} annotation */
export const boxCount = ({ boxes }) =>
  boxes.length > 0 ? count(boxes.length, "box", "boxes") : "No objects";

/**
 * An image's boxes, to lay on its picture.
 * @param {StoredImage} image
 */
export const boxOverlay = (image, named = false) =>
  image.annotation &&
  h(
    "span",
    { class: named ? "boxes" : "boxes thin" },
    ...image.annotation.boxes.map((box) =>
      h(
        "span",
        { class: "outline found", style: placement(box, image) },
        named && h("span", {}, box.label),
      ),
    ),
  );

/**
 * A row of a list of `guesses`: a label, with a bar.
 * @param {string} label
 * @param {number} share
 */
export const shareRow = (label, share) =>
  h(
    "li",
    {},
    labelName(label),
    h("progress", { value: share, "aria-hidden": "true" }),
    h("small", {}, percent(share)),
  );
