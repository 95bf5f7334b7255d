import { placement } from "../../components/picture.js";
import { ARROWS, areaOf, between, middleOf, moved, pointAt, resized } from "../../lib/boxes.js";
import { h, setStyle } from "../../lib/dom.js";

// A smaller drag, in the screen's pixels, is a click.
const LEAST_DRAG = 8;
// An arrow key's step, as a share of the picture.
const KEY_STEP = 0.05;

/**
 * A picture on which a box is drawn, by dragging or with the keyboard.
 * @param {HTMLImageElement} photo
 * @param {{width: number, height: number}} size The original's, in whose pixels the box is given.
 * @param {Region | undefined} region The box to start with.
 * @param {(region: Region | undefined, byPointer?: boolean) => void} onPick
 */
export function regionPicker(photo, size, region, onPick) {
  /** @type {PointerEvent | undefined} */
  let press;
  let keyTimer = 0;
  const box = h("span", { class: "box", hidden: true });
  const element = h(
    "div",
    {
      class: "picker",
      tabindex: 0,
      role: "application",
      "aria-label": "The picture. Arrows make and move a box, Shift and arrows resize it.",
      style: { "--ratio": size.width / size.height },
    },
    photo,
    box,
  );

  /** @param {Region | undefined} value */
  function draw(value) {
    region = value;
    box.hidden = !region;
    if (region) setStyle(box, placement(region, size));
  }

  function clear() {
    draw(undefined);
    onPick(undefined);
  }

  /** @type {(from: PointerEvent, to: PointerEvent) => Region | undefined} */
  function dragged(from, to) {
    const drawn = between(pointAt(from, element, size), pointAt(to, element, size));
    const drag = Math.min(Math.abs(from.clientX - to.clientX), Math.abs(from.clientY - to.clientY));
    return drag < LEAST_DRAG || areaOf(drawn) === 0 ? undefined : drawn;
  }

  /** @type {(arrow: [number, number], resizes: boolean) => Region} */
  function nudged([right, down], resizes) {
    if (!region) return middleOf(size);
    const [stepX, stepY] = [Math.ceil(KEY_STEP * size.width), Math.ceil(KEY_STEP * size.height)];
    return (resizes ? resized : moved)(region, right * stepX, down * stepY, size);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = event;
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => press && draw(dragged(press, event)));
  element.addEventListener("lostpointercapture", () => {
    press = undefined;
    onPick(region, true);
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear();
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    draw(nudged(ARROWS[event.key], event.shiftKey));
    clearTimeout(keyTimer);
    keyTimer = setTimeout(() => onPick(region), 250);
  });
  draw(region);
  return { element, clear };
}
