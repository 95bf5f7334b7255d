// The geometry of drawing boxes, in the pixels of an original.

/** @typedef {{width: number, height: number}} Size */

/** @type {Record<string, [number, number]>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/**
 * The pixel under a pointer, on an element that shows the whole picture.
 * @type {(event: PointerEvent, element: Element, size: Size) => Point}
 */
export function pointAt({ clientX, clientY }, element, { width, height }) {
  const bounds = element.getBoundingClientRect();
  return {
    x: Math.round(clamp(((clientX - bounds.left) / bounds.width) * width, 0, width)),
    y: Math.round(clamp(((clientY - bounds.top) / bounds.height) * height, 0, height)),
  };
}

/** @type {(a: Point, b: Point) => Region} */
export const between = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** @type {(size: Size) => Region} */
export const middleOf = ({ width, height }) => ({
  x: Math.floor(width / 4),
  y: Math.floor(height / 4),
  width: Math.ceil(width / 2),
  height: Math.ceil(height / 2),
});

/** @type {(box: Region, right: number, down: number, size: Size) => Region} */
export const moved = ({ x, y, width, height }, right, down, size) => ({
  x: clamp(x + right, 0, size.width - width),
  y: clamp(y + down, 0, size.height - height),
  width,
  height,
});

/** @type {(box: Region, right: number, down: number, size: Size) => Region} */
export const resized = ({ x, y, width, height }, right, down, size) => ({
  x,
  y,
  width: Math.min(Math.max(width + right, 1), size.width - x),
  height: Math.min(Math.max(height + down, 1), size.height - y),
});

/** @type {(box: Region, point: Point) => boolean} */
export const holds = (box, { x, y }) =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

/** @param {Region} box */
export const areaOf = ({ width, height }) => width * height;

/** @type {(a: Region, b: Region) => number} */
export function iou(a, b) {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  const shared = Math.max(0, width) * Math.max(0, height);
  return shared / (areaOf(a) + areaOf(b) - shared);
}
