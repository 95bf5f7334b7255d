import { ARROWS, areaOf, between, holds, moved, pointAt, resized } from "../lib/boxes.js";
import { fill, h } from "../lib/dom.js";
import { placement } from "./picture.js";

/** @typedef {LabelledBox & {confidence?: number}} Draft A proposal has a confidence. */

/**
 * @typedef {object} Drafts
 * @property {Draft[]} boxes
 * @property {Draft} [selected]
 */

// A smaller drag, in the screen's pixels, is a click.
const MIN_DRAG = 4;
// An arrow key's step, as a share of the picture's longer side.
const KEY_STEP = 0.005;

const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

/**
 * A picture on which boxes are drawn, selected, moved and resized. Only the selected box moves, so
 * that a new one can start within another.
 * @param {HTMLImageElement} photo
 * @param {import("../lib/boxes.js").Size} size The original's.
 * @param {Drafts} drafts
 * @param {{onDraw: (region: Region) => void, onChange: () => void}} listeners
 */
export function boxCanvas(photo, size, drafts, { onDraw, onChange }) {
  /** @type {{press: PointerEvent, box?: Draft, placeAt: (to: Point) => Region, region?: Region} | undefined} */
  let drag;
  const layer = h("span");
  const element = h(
    "div",
    {
      class: "picker",
      tabindex: 0,
      role: "application",
      "aria-label":
        "The picture. Arrows move the selected box, Shift and arrows resize it, and Delete removes it.",
      style: { "--ratio": size.width / size.height },
    },
    photo,
    layer,
  );

  /** @param {Draft} box */
  function outline(box) {
    const isSelected = box === drafts.selected;
    const kinds = [isSelected && "selected", box.confidence !== undefined && "proposed"];
    const region = (drag?.box === box && drag.region) || box;
    const handles = CORNERS.map(([right, down], corner) =>
      h("i", { "data-corner": corner, style: { left: `${100 * right}%`, top: `${100 * down}%` } }),
    );
    return h(
      "span",
      {
        class: ["outline found", ...kinds.filter(Boolean)].join(" "),
        style: placement(region, size),
      },
      h("span", {}, box.label),
      ...(isSelected ? handles : []),
    );
  }

  function draw() {
    const drawn = !drag?.box && drag?.region;
    fill(
      layer,
      ...drafts.boxes.map(outline),
      drawn && h("span", { class: "outline", style: placement(drawn, size) }),
    );
  }

  /**
   * To correct a proposal is to accept it.
   * @type {(box: Draft, region: Region) => Draft}
   */
  const place = (box, region) => Object.assign(box, region, { confidence: undefined });

  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    const from = pointAt(press, element, size);
    const box = drafts.selected;
    const corner = /** @type {HTMLElement} */ (press.target).dataset.corner;
    if (box && corner) {
      const [right, down] = CORNERS[Number(corner)];
      const fixed = { x: box.x + (1 - right) * box.width, y: box.y + (1 - down) * box.height };
      drag = { press, box, placeAt: (to) => between(fixed, to) };
    } else if (box && holds(box, from)) {
      drag = { press, box, placeAt: (to) => moved(box, to.x - from.x, to.y - from.y, size) };
    } else {
      drag = { press, placeAt: (to) => between(from, to) };
    }
    element.setPointerCapture(press.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const distance = Math.hypot(
      event.clientX - drag.press.clientX,
      event.clientY - drag.press.clientY,
    );
    if (drag.region || distance >= MIN_DRAG)
      drag.region = drag.placeAt(pointAt(event, element, size));
    draw();
  });
  element.addEventListener("lostpointercapture", () => {
    if (!drag) return;
    const { press, box, region } = drag;
    drag = undefined;
    if (!region) {
      // Further clicks go on to the larger boxes at that place, and then to none.
      const under = drafts.boxes.filter((each) => holds(each, pointAt(press, element, size)));
      under.sort((a, b) => areaOf(a) - areaOf(b));
      drafts.selected = under[under.findIndex((each) => each === drafts.selected) + 1];
    } else if (areaOf(region) > 0) {
      if (!box) return onDraw(region);
      place(box, region);
    }
    onChange();
  });
  element.addEventListener("keydown", (event) => {
    const box = drafts.selected;
    if (!box) return;
    if (event.key in ARROWS) {
      const step = Math.ceil(KEY_STEP * Math.max(size.width, size.height));
      const [right, down] = ARROWS[event.key];
      place(box, (event.shiftKey ? resized : moved)(box, right * step, down * step, size));
    } else if (event.key === "Delete" || event.key === "Backspace") {
      drafts.boxes = drafts.boxes.filter((other) => other !== box);
      drafts.selected = undefined;
    } else if (event.key === "Escape") {
      drafts.selected = undefined;
    } else {
      return;
    }
    event.preventDefault();
    onChange();
  });
  return { element, draw };
}
